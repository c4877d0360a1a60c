//! Describes what a host binds: buffers, textures, samplers and push constants.

use super::lookup::{Lookup, Target, is_array};
use super::schema::{Access, Dimension, Extent, Resource, ResourceKind, Texture, Usage};
use super::shapes::{Shapes, array_length, product, type_text};
use crate::binary::{Fault, Inst};
use crate::grammar::{Decoration, Dim, ImageFormat, StorageClass, op};

/// The resource that `variable` is, if it is one.
pub(super) fn describe<'w>(
    shapes: &mut Shapes<'w>,
    variable: Inst<'w>,
) -> Result<Option<Resource>, Fault> {
    let lookup = shapes.lookup;
    let ty = lookup.data_type(variable);
    let element = lookup.without_arrays(ty);
    let Some(kind) = kind(lookup, variable, element) else {
        return Ok(None);
    };
    let mut resource = Resource {
        name: lookup.variable_name(variable),
        kind,
        group: lookup.number(variable, Decoration::DescriptorSet),
        binding: lookup.number(variable, Decoration::Binding),
        count: descriptor_count(lookup, ty),
        access: None,
        texture: None,
        contents: None,
    };
    shapes.count(variable, &resource.name, 0)?;
    if let Extent::Specialized { spec_constant, .. } = &resource.count {
        shapes.count(variable, spec_constant, 0)?;
    }
    match kind {
        ResourceKind::Texture => resource.texture = Some(texture(lookup, variable, element)),
        ResourceKind::TextureAndSampler => {
            resource.texture = Some(texture(lookup, variable, lookup.operand(element, 0)));
        }
        ResourceKind::Sampler | ResourceKind::AccelerationStructure | ResourceKind::Tensor => {}
        // An untyped variable need not say what it holds.
        _ if element.id == 0 => {}
        _ => resource.contents = Some(shapes.describe(variable, element)?.shape),
    }
    let usage = resource.texture.as_ref().map(|texture| texture.usage);
    if kind == ResourceKind::Storage || usage == Some(Usage::Storage) {
        resource.access = Some(access(lookup, variable, element));
    }
    Ok(Some(resource))
}

fn kind(lookup: &Lookup<'_>, variable: Inst<'_>, element: Inst<'_>) -> Option<ResourceKind> {
    Some(match StorageClass(variable.word(0)) {
        StorageClass::Uniform if lookup.has(element, Decoration::BufferBlock) => {
            ResourceKind::Storage
        }
        StorageClass::Uniform => ResourceKind::Uniform,
        StorageClass::StorageBuffer => ResourceKind::Storage,
        StorageClass::PushConstant => ResourceKind::PushConstants,
        StorageClass::ShaderRecordBufferKHR => ResourceKind::ShaderRecord,
        StorageClass::AtomicCounter => ResourceKind::AtomicCounter,
        StorageClass::UniformConstant | StorageClass::TileAttachmentQCOM => match element.opcode {
            op::TypeImage => ResourceKind::Texture,
            op::TypeSampler => ResourceKind::Sampler,
            op::TypeSampledImage => ResourceKind::TextureAndSampler,
            op::TypeAccelerationStructureKHR => ResourceKind::AccelerationStructure,
            op::TypeTensorARM => ResourceKind::Tensor,
            // OpenGL's loose uniforms have a location. A kernel's constant data is no resource.
            _ if lookup.has(variable, Decoration::Location) => ResourceKind::Uniform,
            _ => return None,
        },
        _ => return None,
    })
}

fn descriptor_count<'w>(lookup: &Lookup<'w>, mut ty: Inst<'w>) -> Extent {
    let mut count = Extent::Fixed(1);
    while is_array(ty) {
        count = match (count, array_length(lookup, ty)) {
            (Extent::Fixed(1), length) => length,
            (Extent::Fixed(outer), Extent::Fixed(inner)) => {
                product(Some(outer), Some(inner)).map_or(Extent::Open, Extent::Fixed)
            }
            _ => Extent::Open,
        };
        ty = lookup.operand(ty, 0);
    }
    count
}

fn texture(lookup: &Lookup<'_>, variable: Inst<'_>, image: Inst<'_>) -> Texture {
    let [_, dim, depth, arrayed, multisampled, sampled, format] =
        std::array::from_fn(|position| image.word(position));
    let dimension = match (Dim(dim), arrayed == 1) {
        (Dim::Dim1D, false) => Dimension::D1,
        (Dim::Dim1D, true) => Dimension::D1Array,
        (Dim::Dim3D, _) => Dimension::D3,
        (Dim::Cube, false) => Dimension::Cube,
        (Dim::Cube, true) => Dimension::CubeArray,
        (Dim::Rect, _) => Dimension::Rect,
        (Dim::Buffer, _) => Dimension::Buffer,
        (_, false) => Dimension::D2,
        (_, true) => Dimension::D2Array,
    };
    let usage = match (Dim(dim), sampled) {
        (Dim::SubpassData, _) => Usage::InputAttachment,
        (_, 2) => Usage::Storage,
        _ => Usage::Sampled,
    };
    Texture {
        dimension,
        usage,
        sampled_type: type_text(lookup, lookup.operand(image, 0)),
        depth: depth == 1,
        multisampled: multisampled == 1,
        format: match ImageFormat(format) {
            ImageFormat::Unknown => None,
            _ => ImageFormat::DEF.name_of(format),
        },
        input_attachment_index: lookup.number(variable, Decoration::InputAttachmentIndex),
    }
}

/// A limit holds if the variable has it, or every member of its block.
fn access(lookup: &Lookup<'_>, variable: Inst<'_>, element: Inst<'_>) -> Access {
    let has = |decoration| {
        let mut positions = 0..element.operands.len();
        let is_on_members = element.opcode == op::TypeStruct
            && !positions.is_empty()
            && positions
                .all(|position| lookup.has(Target::member(element.id, position), decoration));
        is_on_members || lookup.has(variable, decoration)
    };
    match (has(Decoration::NonReadable), has(Decoration::NonWritable)) {
        (false, false) => Access::ReadWrite,
        (false, true) => Access::Read,
        (true, false) => Access::Write,
        (true, true) => Access::None,
    }
}
