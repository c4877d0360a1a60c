//! Variables at module scope, with their bindings and their roles as inputs and outputs.

use crate::lower::decorations::Decorations;
use crate::lower::types::{self, Types};
use crate::lower::{Lowered, constants};
use koine_core::attributes::{BuiltinValue, Interpolation, Io, Sampling, Stage};
use koine_core::ops::Global;
use koine_core::types::{AddressSpace, CoreType, Shape, Texture, TextureKind, element};
use koine_ir::{Attr, Builder, Context, Type};
use koine_spirv::attributes::{ConstantValue, TypedConstant};
use koine_spirv::grammar::{BuiltIn, Decoration};
use koine_spirv::ops::GlobalVariable;
use koine_spirv::types::Array;

/// The type of the variable, if it is the sample mask. That is an array in SPIR-V, and core has its first word.
pub(crate) fn sample_mask_type(global: Global<'_>) -> Option<Type> {
    let context = global.context();
    let words = || Array::new(context, Type::I32, 1, None).to_type(context);
    let is_mask = global
        .io()
        .is_some_and(|io| io.builtin == Some(BuiltinValue::SampleMask));
    is_mask.then(|| types::pointer(context, words(), global.pointer().space))
}

/// `stage` is that of an entry point that uses `global`, if any does.
pub(crate) fn lower(
    builder: &mut Builder<'_>,
    types: &mut Types<'_>,
    global: Global<'_>,
    stage: Option<Stage>,
) -> Lowered {
    let context = global.context();
    let pointer = global.pointer();
    let mut lower = |ty| types.lower(ty).map_err(|why| global.error(why));
    let ty = sample_mask_type(global).map_or_else(|| lower(global.pointer_type()), Ok)?;
    let mut new = builder
        .set_location(global.location())
        .start(GlobalVariable::DEF);
    new.attr("sym_name", Attr::text(context, global.sym_name()))
        .attr("type", Attr::of_type(context, ty));
    if pointer.space == AddressSpace::Private && !global.uninitialized() {
        let value = global.value().map_or_else(
            || ConstantValue::null(context),
            |value| constants::lower(context, value, pointer.pointee),
        );
        new.attr(
            "initial_value",
            TypedConstant {
                value,
                ty: lower(pointer.pointee)?,
                names: None,
            }
            .to_reference(context),
        );
    }
    let mut decorations = Decorations::new(context);
    if matches!(pointer.space, AddressSpace::In | AddressSpace::Out) {
        let io = global
            .io()
            .ok_or_else(|| global.error("is an input or output, so it needs an `io`"))?;
        decorate_io(&mut decorations, global, io, stage)?;
    } else {
        decorate_resource(&mut decorations, global)?;
    }
    builder.insert(new.attrs(decorations.entries));
    Ok(())
}

fn texture(context: &Context, ty: Type) -> Option<Texture> {
    match CoreType::of(context, ty)? {
        CoreType::Texture(texture) => Some(texture),
        CoreType::BindingArray(array) => Texture::of(context, array.element),
        _ => None,
    }
}

fn decorate_resource(decorations: &mut Decorations<'_>, global: Global<'_>) -> Lowered {
    let pointer = global.pointer();
    let binding = global.binding();
    let texture = texture(global.context(), pointer.pointee);
    let is_attachment = texture.is_some_and(|texture| texture.kind.is_attachment());
    global.require(
        !is_attachment || global.input_attachment().is_some(),
        "needs an `input_attachment` index",
    )?;
    let access = match texture {
        Some(texture) => (texture.kind == TextureKind::Storage).then_some(texture.access),
        None => (pointer.space == AddressSpace::Storage).then_some(pointer.access),
    };
    decorations
        .number(
            Decoration::DescriptorSet,
            binding.map(|binding| binding.group),
        )
        .number(Decoration::Binding, binding.map(|binding| binding.number))
        .number(
            Decoration::InputAttachmentIndex,
            global.input_attachment().filter(|_| is_attachment),
        )
        .flag(
            Decoration::NonWritable,
            access.is_some_and(|access| !access.can_write()),
        )
        .flag(
            Decoration::NonReadable,
            access.is_some_and(|access| !access.can_read()),
        )
        .flag(Decoration::Coherent, access.is_some() && global.coherent());
    Ok(())
}

/// The scalar or vector that an input or output is, or has for each vertex.
pub(crate) fn located_shape(global: Global<'_>) -> Option<Shape> {
    let context = global.context();
    let mut ty = global.pointer().pointee;
    if global.io()?.interpolation == Some(Interpolation::PerVertex) {
        ty = element(context, ty, 0)?.ty;
    }
    Shape::of(context, ty)
}

fn decorate_io(
    decorations: &mut Decorations<'_>,
    global: Global<'_>,
    io: Io,
    stage: Option<Stage>,
) -> Lowered {
    let context = global.context();
    let pointer = global.pointer();
    if io.color.is_some() {
        let error = global.error("reads a color attachment as an input, which Vulkan lacks");
        return Err(error.with_help("bind the attachment as an `input_attachment` texture"));
    }
    let is_input = pointer.space == AddressSpace::In;
    let builtin = io.builtin.map(|value| builtin(value, io, is_input));
    let builtin = builtin
        .and_then(|builtin| BuiltIn::DEF.name_of(builtin.0))
        .map(|name| Attr::string(context, name));
    let is_interpolated = io.location.is_some()
        && stage
            == Some(if is_input {
                Stage::Fragment
            } else {
                Stage::Vertex
            });
    let interpolation = io.interpolation.filter(|_| is_interpolated);
    let sampling = io
        .sampling
        .filter(|_| is_interpolated || io.builtin == Some(BuiltinValue::BarycentricCoord));
    let is_per_vertex = interpolation == Some(Interpolation::PerVertex);
    let scalar = located_shape(global).map(|shape| shape.scalar);
    global.require(
        scalar.is_none_or(|scalar| scalar.width() != 8),
        "has 8 bits, which no input or output can in Vulkan",
    )?;
    let must_be_flat = is_input
        && !is_per_vertex
        && stage == Some(Stage::Fragment)
        && sample_mask_type(global).is_none()
        && scalar.is_some_and(|scalar| scalar.is_integer() || scalar.width() == 64);
    decorations
        .add(Decoration::BuiltIn, builtin)
        .number(Decoration::Location, io.location)
        .number(Decoration::Component, io.component)
        .number(Decoration::Index, io.blend_source)
        .flag(
            Decoration::Flat,
            must_be_flat || interpolation == Some(Interpolation::Flat),
        )
        .flag(
            Decoration::NoPerspective,
            interpolation == Some(Interpolation::Linear),
        )
        .flag(Decoration::PerVertexKHR, is_per_vertex)
        .flag(Decoration::Centroid, sampling == Some(Sampling::Centroid))
        .flag(Decoration::Sample, sampling == Some(Sampling::Sample))
        .flag(Decoration::Invariant, io.invariant.is_some());
    Ok(())
}

pub(crate) fn builtin(value: BuiltinValue, io: Io, is_input: bool) -> BuiltIn {
    use BuiltinValue::*;
    match value {
        Position if is_input => BuiltIn::FragCoord,
        BarycentricCoord if io.interpolation == Some(Interpolation::Linear) => {
            BuiltIn::BaryCoordNoPerspKHR
        }
        BarycentricCoord => BuiltIn::BaryCoordKHR,
        Position => BuiltIn::Position,
        VertexIndex => BuiltIn::VertexIndex,
        InstanceIndex => BuiltIn::InstanceIndex,
        BaseVertex => BuiltIn::BaseVertex,
        BaseInstance => BuiltIn::BaseInstance,
        DrawIndex => BuiltIn::DrawIndex,
        ViewIndex => BuiltIn::ViewIndex,
        PointSize => BuiltIn::PointSize,
        ClipDistances => BuiltIn::ClipDistance,
        CullDistances => BuiltIn::CullDistance,
        Layer => BuiltIn::Layer,
        ViewportIndex => BuiltIn::ViewportIndex,
        FrontFacing => BuiltIn::FrontFacing,
        PointCoord => BuiltIn::PointCoord,
        PrimitiveIndex => BuiltIn::PrimitiveId,
        HelperInvocation => BuiltIn::HelperInvocation,
        SampleIndex => BuiltIn::SampleId,
        SamplePosition => BuiltIn::SamplePosition,
        SampleMask => BuiltIn::SampleMask,
        FragDepth => BuiltIn::FragDepth,
        FragStencil => BuiltIn::FragStencilRefEXT,
        LocalInvocationId => BuiltIn::LocalInvocationId,
        LocalInvocationIndex => BuiltIn::LocalInvocationIndex,
        GlobalInvocationId => BuiltIn::GlobalInvocationId,
        WorkgroupId => BuiltIn::WorkgroupId,
        NumWorkgroups => BuiltIn::NumWorkgroups,
        SubgroupInvocationId => BuiltIn::SubgroupLocalInvocationId,
        SubgroupSize => BuiltIn::SubgroupSize,
        SubgroupId => BuiltIn::SubgroupId,
        NumSubgroups => BuiltIn::NumSubgroups,
        ShadingRate => BuiltIn::ShadingRateKHR,
        FragSize => BuiltIn::FragSizeEXT,
    }
}
