//! The roles of inputs and outputs.

use crate::lower::types;
use koine_core::attributes::{BuiltinValue, Interpolation, Io, Sampling, Stage};
use koine_core::ops::Global;
use koine_core::types::AddressSpace;
use koine_ir::{Diagnostic, Type};
use koine_spirv::attributes::NewDecorations;
use koine_spirv::grammar::{BuiltIn, Decoration};
use koine_spirv::types::Array;

/// The type of the variable, if it is the sample mask. That is an array in SPIR-V, and core has its first word.
pub(super) fn sample_mask_type(global: Global<'_>) -> Option<Type> {
    if global.io()?.builtin != Some(BuiltinValue::SampleMask) {
        return None;
    }
    let context = global.context();
    let words = Array::new(context, Type::I32, 1, None).to_type(context);
    Some(types::pointer(context, words, global.pointer().space))
}

/// `stage` is that of a vertex or fragment shader that has `global` as an input or output, if any does.
pub(super) fn decorations(
    global: Global<'_>,
    stage: Option<Stage>,
) -> Result<NewDecorations<'_>, Diagnostic> {
    let Some(io) = global.io() else {
        return Err(global.error("is an input or output, so it needs an `io`"));
    };
    if io.color.is_some() {
        let error = global.error("reads a color attachment as an input, which Vulkan lacks");
        return Err(error.with_help("bind the attachment as an `input_attachment` texture"));
    }
    let scalar = global.io_shape().map(|shape| shape.scalar);
    if scalar.is_some_and(|scalar| scalar.width() == 8) {
        return Err(global.error("has 8 bits, which no input or output can in Vulkan"));
    }

    let space = global.pointer().space;
    let mut decorations = NewDecorations::new(global.context());
    if let Some(value) = io.builtin {
        decorations.built_in(builtin(value, io, space));
    }
    decorations.number(Decoration::Location, io.location);
    decorations.number(Decoration::Component, io.component);
    decorations.number(Decoration::Index, io.blend_source);

    let is_fragment_input = space == AddressSpace::In && stage == Some(Stage::Fragment);
    let is_vertex_output = space == AddressSpace::Out && stage == Some(Stage::Vertex);
    let is_interpolated = io.location.is_some() && (is_fragment_input || is_vertex_output);
    let interpolation = if is_interpolated {
        io.interpolation
    } else {
        None
    };
    let must_be_flat = is_fragment_input
        && interpolation != Some(Interpolation::PerVertex)
        && io.builtin != Some(BuiltinValue::SampleMask)
        && scalar.is_some_and(|scalar| scalar.is_integer() || scalar.width() == 64);
    decorations.flag(
        Decoration::Flat,
        must_be_flat || interpolation == Some(Interpolation::Flat),
    );
    decorations.flag(
        Decoration::NoPerspective,
        interpolation == Some(Interpolation::Linear),
    );
    decorations.flag(
        Decoration::PerVertexKHR,
        interpolation == Some(Interpolation::PerVertex),
    );
    if is_interpolated || io.builtin == Some(BuiltinValue::BarycentricCoord) {
        decorations.flag(
            Decoration::Centroid,
            io.sampling == Some(Sampling::Centroid),
        );
        decorations.flag(Decoration::Sample, io.sampling == Some(Sampling::Sample));
    }
    decorations.flag(Decoration::Invariant, io.invariant.is_some());
    Ok(decorations)
}

pub(crate) fn builtin(value: BuiltinValue, io: Io, space: AddressSpace) -> BuiltIn {
    match value {
        BuiltinValue::Position if space == AddressSpace::In => BuiltIn::FragCoord,
        BuiltinValue::BarycentricCoord if io.interpolation == Some(Interpolation::Linear) => {
            BuiltIn::BaryCoordNoPerspKHR
        }
        BuiltinValue::BarycentricCoord => BuiltIn::BaryCoordKHR,
        BuiltinValue::Position => BuiltIn::Position,
        BuiltinValue::VertexIndex => BuiltIn::VertexIndex,
        BuiltinValue::InstanceIndex => BuiltIn::InstanceIndex,
        BuiltinValue::BaseVertex => BuiltIn::BaseVertex,
        BuiltinValue::BaseInstance => BuiltIn::BaseInstance,
        BuiltinValue::DrawIndex => BuiltIn::DrawIndex,
        BuiltinValue::ViewIndex => BuiltIn::ViewIndex,
        BuiltinValue::PointSize => BuiltIn::PointSize,
        BuiltinValue::ClipDistances => BuiltIn::ClipDistance,
        BuiltinValue::CullDistances => BuiltIn::CullDistance,
        BuiltinValue::Layer => BuiltIn::Layer,
        BuiltinValue::ViewportIndex => BuiltIn::ViewportIndex,
        BuiltinValue::FrontFacing => BuiltIn::FrontFacing,
        BuiltinValue::PointCoord => BuiltIn::PointCoord,
        BuiltinValue::PrimitiveIndex => BuiltIn::PrimitiveId,
        BuiltinValue::HelperInvocation => BuiltIn::HelperInvocation,
        BuiltinValue::SampleIndex => BuiltIn::SampleId,
        BuiltinValue::SamplePosition => BuiltIn::SamplePosition,
        BuiltinValue::SampleMask => BuiltIn::SampleMask,
        BuiltinValue::FragDepth => BuiltIn::FragDepth,
        BuiltinValue::FragStencil => BuiltIn::FragStencilRefEXT,
        BuiltinValue::LocalInvocationId => BuiltIn::LocalInvocationId,
        BuiltinValue::LocalInvocationIndex => BuiltIn::LocalInvocationIndex,
        BuiltinValue::GlobalInvocationId => BuiltIn::GlobalInvocationId,
        BuiltinValue::WorkgroupId => BuiltIn::WorkgroupId,
        BuiltinValue::NumWorkgroups => BuiltIn::NumWorkgroups,
        BuiltinValue::SubgroupInvocationId => BuiltIn::SubgroupLocalInvocationId,
        BuiltinValue::SubgroupSize => BuiltIn::SubgroupSize,
        BuiltinValue::SubgroupId => BuiltIn::SubgroupId,
        BuiltinValue::NumSubgroups => BuiltIn::NumSubgroups,
        BuiltinValue::ShadingRate => BuiltIn::ShadingRateKHR,
        BuiltinValue::FragSize => BuiltIn::FragSizeEXT,
    }
}
