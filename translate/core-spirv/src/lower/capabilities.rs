//! The capabilities that follow from how a shader uses its types.
//!
//! `--update-vce` adds those that an instruction or an enumerant names by itself.

use koine_core::attributes::{BuiltinValue, DerivativeGroup, Interpolation};
use koine_core::builtins::{Atomic, Interpolate, Subgroup, TextureOp};
use koine_core::ops::{Access, Constant, CoreModule, Func, Global, Override, PointerAt};
use koine_core::types::{
    AddressSpace, CoreType, Length, Pointer, Scalar, Shape, Texture, TextureDimension, TextureKind,
};
use koine_ir::limits::with_stack;
use koine_ir::syntax::function::signature;
use koine_ir::{Context, Op, Text, Type};
use koine_spirv::grammar::Capability;
use rustc_hash::FxHashSet;

struct Survey<'c> {
    context: &'c Context,
    seen: FxHashSet<(Type, AddressSpace)>,
    found: Vec<Capability>,
}

pub(crate) fn needed(module: CoreModule<'_>) -> Vec<Capability> {
    let mut survey = Survey {
        context: module.context(),
        seen: FxHashSet::default(),
        found: vec![Capability::Shader],
    };
    module.walk(&mut |op| survey.op(op));
    survey.found
}

/// Khronos's extension for each of `capabilities` that a vendor's older one also has. That one needs its vendor's driver.
pub(crate) fn extensions(context: &Context, capabilities: &[Capability]) -> Vec<Text> {
    let mut extensions = Vec::new();
    for &capability in capabilities {
        let name = match capability {
            Capability::PhysicalStorageBufferAddresses => "SPV_KHR_physical_storage_buffer",
            Capability::FragmentBarycentricKHR => "SPV_KHR_fragment_shader_barycentric",
            Capability::ComputeDerivativeGroupQuadsNV
            | Capability::ComputeDerivativeGroupLinearNV => "SPV_KHR_compute_shader_derivatives",
            _ => continue,
        };
        let name = Text::new(context, name);
        if !extensions.contains(&name) {
            extensions.push(name);
        }
    }
    extensions
}

impl Survey<'_> {
    fn add(&mut self, capability: impl Into<Option<Capability>>) {
        self.found.extend(
            capability
                .into()
                .filter(|capability| !self.found.contains(capability)),
        );
    }

    fn op(&mut self, op: Op<'_>) {
        for ty in op.results().types() {
            self.ty(ty, AddressSpace::Function);
        }
        if let Some(global) = Global::of(op) {
            self.ty(global.pointer_type(), AddressSpace::Function);
            self.add(
                global
                    .io()
                    .and_then(|io| builtin(io.builtin?, global.pointer().space)),
            );
            if global
                .io()
                .is_some_and(|io| io.interpolation == Some(Interpolation::PerVertex))
            {
                self.add(Capability::FragmentBarycentricKHR);
            }
        } else if let Some(found) = Override::of(op) {
            self.ty(found.value_type(), AddressSpace::Function);
        } else if let Some((inputs, results)) = op.symbol_name().and_then(|_| signature(op)) {
            for &ty in inputs.iter().chain(results) {
                self.ty(ty, AddressSpace::Function);
            }
            self.add(
                Func::of(op)
                    .and_then(DerivativeGroup::of)
                    .map(|group| match group {
                        DerivativeGroup::Quads => Capability::ComputeDerivativeGroupQuadsNV,
                        DerivativeGroup::Linear => Capability::ComputeDerivativeGroupLinearNV,
                    }),
            );
        } else if let Some(access) = Access::of(op) {
            self.add(self.resource_indexing(access));
        } else if let Some(function) = Atomic::of(op) {
            self.atomic(op, function);
        } else if let Some(function) = TextureOp::of(op) {
            self.add(
                Texture::of(self.context, op.operand(0).ty())
                    .and_then(|texture| texture_use(function, texture)),
            );
        } else if Interpolate::of(op).is_some() {
            self.add(Capability::InterpolationFunction);
        } else if op.is(PointerAt::DEF) {
            self.add(Capability::PhysicalStorageBufferAddresses);
        } else if Subgroup::of(op).and_then(Subgroup::reduction).is_some() {
            self.add(Capability::GroupNonUniformClustered);
        }
    }

    fn ty(&mut self, ty: Type, space: AddressSpace) {
        let Some(view) = self
            .seen
            .insert((ty, space))
            .then(|| CoreType::of(self.context, ty))
            .flatten()
        else {
            return;
        };
        with_stack(|| match view {
            CoreType::Scalar(scalar)
            | CoreType::Atomic(scalar)
            | CoreType::Vector(Shape { scalar, .. }) => self.scalar(scalar, space),
            CoreType::Matrix(matrix) => self.scalar(matrix.scalar, space),
            CoreType::Array(array) => self.ty(array.element, space),
            CoreType::BindingArray(array) => {
                self.add(
                    (array.length == Length::Runtime).then_some(Capability::RuntimeDescriptorArray),
                );
                self.ty(array.element, space);
            }
            CoreType::Struct(found) => {
                for member in found.members() {
                    self.ty(member.ty, space);
                }
            }
            CoreType::Pointer(pointer) => self.ty(pointer.pointee, pointer.space),
            CoreType::Texture(texture) | CoreType::Combined(texture) => self.add(image(texture)),
            CoreType::Sampler(_) => {}
        });
    }

    /// A narrow type needs one capability to be computed with, and another to be where the host sees it.
    fn scalar(&mut self, scalar: Scalar, space: AddressSpace) {
        self.add(match scalar {
            Scalar::F16 => Some(Capability::Float16),
            Scalar::I16 | Scalar::U16 => Some(Capability::Int16),
            Scalar::I8 | Scalar::U8 => Some(Capability::Int8),
            _ => None,
        });
        self.add(match (scalar.width(), space) {
            (8, AddressSpace::Storage | AddressSpace::Device) => {
                Some(Capability::StorageBuffer8BitAccess)
            }
            (8, AddressSpace::Uniform) => Some(Capability::UniformAndStorageBuffer8BitAccess),
            (8, AddressSpace::PushConstant) => Some(Capability::StoragePushConstant8),
            (16, AddressSpace::Storage | AddressSpace::Device) => {
                Some(Capability::StorageBuffer16BitAccess)
            }
            (16, AddressSpace::Uniform) => Some(Capability::UniformAndStorageBuffer16BitAccess),
            (16, AddressSpace::PushConstant) => Some(Capability::StoragePushConstant16),
            (16, AddressSpace::In | AddressSpace::Out) => Some(Capability::StorageInputOutput16),
            _ => None,
        });
    }

    fn atomic(&mut self, op: Op<'_>, function: Atomic) {
        let scalar = op
            .operands()
            .chain(op.results())
            .find_map(|value| Scalar::of(self.context, value.ty()));
        self.add(match (scalar, function) {
            (Some(Scalar::I64 | Scalar::U64), _) => Some(Capability::Int64Atomics),
            (Some(Scalar::F32), Atomic::Add) => Some(Capability::AtomicFloat32AddEXT),
            (Some(Scalar::F64), Atomic::Add) => Some(Capability::AtomicFloat64AddEXT),
            (Some(Scalar::F32), Atomic::Min | Atomic::Max) => {
                Some(Capability::AtomicFloat32MinMaxEXT)
            }
            (Some(Scalar::F64), Atomic::Min | Atomic::Max) => {
                Some(Capability::AtomicFloat64MinMaxEXT)
            }
            _ => None,
        });
    }

    fn resource_indexing(&self, access: Access<'_>) -> Option<Capability> {
        let pointer = Pointer::of(self.context, access.base().ty())?;
        let CoreType::BindingArray(array) = CoreType::of(self.context, pointer.pointee)? else {
            return None;
        };
        let texture = Texture::of(self.context, array.element)
            .map(|texture| (texture.kind, texture.dimension));
        Constant::number(access.operand(1))
            .is_none()
            .then_some(match (pointer.space, texture) {
                (AddressSpace::Uniform, _) => Capability::UniformBufferArrayNonUniformIndexing,
                (AddressSpace::Storage, _) => Capability::StorageBufferArrayNonUniformIndexing,
                (_, Some((TextureKind::Storage, TextureDimension::Buffer))) => {
                    Capability::StorageTexelBufferArrayNonUniformIndexing
                }
                (_, Some((_, TextureDimension::Buffer))) => {
                    Capability::UniformTexelBufferArrayNonUniformIndexing
                }
                (_, Some((TextureKind::Storage, _))) => {
                    Capability::StorageImageArrayNonUniformIndexing
                }
                (_, Some((kind, _))) if kind.is_attachment() => {
                    Capability::InputAttachmentArrayNonUniformIndexing
                }
                _ => Capability::SampledImageArrayNonUniformIndexing,
            })
    }
}

fn texture_use(function: TextureOp, texture: Texture) -> Option<Capability> {
    use TextureOp::*;
    let has_no_format = texture.kind == TextureKind::Storage && texture.format.is_none();
    match function {
        Dimensions | NumLayers | NumLevels | NumSamples | QueryLod => Some(Capability::ImageQuery),
        Load if has_no_format => Some(Capability::StorageImageReadWithoutFormat),
        Store if has_no_format => Some(Capability::StorageImageWriteWithoutFormat),
        _ => None,
    }
}

fn image(texture: Texture) -> Option<Capability> {
    match (texture.dimension, texture.kind == TextureKind::Storage) {
        (TextureDimension::D1 | TextureDimension::D1Array, true) => Some(Capability::Image1D),
        (TextureDimension::Buffer, true) => Some(Capability::ImageBuffer),
        (TextureDimension::CubeArray, true) => Some(Capability::ImageCubeArray),
        (TextureDimension::CubeArray, false) => Some(Capability::SampledCubeArray),
        _ => None,
    }
}

/// For the builtins that several capabilities allow, or that a block may hold without using.
fn builtin(value: BuiltinValue, space: AddressSpace) -> Option<Capability> {
    Some(match value {
        BuiltinValue::ClipDistances => Capability::ClipDistance,
        BuiltinValue::BarycentricCoord => Capability::FragmentBarycentricKHR,
        BuiltinValue::CullDistances => Capability::CullDistance,
        BuiltinValue::Layer | BuiltinValue::ViewportIndex if space == AddressSpace::Out => {
            Capability::ShaderViewportIndexLayerEXT
        }
        BuiltinValue::Layer | BuiltinValue::PrimitiveIndex => Capability::Geometry,
        BuiltinValue::ViewportIndex => Capability::MultiViewport,
        BuiltinValue::SubgroupInvocationId
        | BuiltinValue::SubgroupSize
        | BuiltinValue::SubgroupId
        | BuiltinValue::NumSubgroups => Capability::GroupNonUniform,
        _ => return None,
    })
}
