//! The capabilities that follow from how a shader uses its types.
//!
//! `--update-vce` adds those that an instruction or an enumerant names by itself.

use koine_core::attributes::{BuiltinValue, DerivativeGroup, Interpolation};
use koine_core::builtins::{Atomic, Interpolate, Subgroup, TextureOp};
use koine_core::ops::{Access, Constant, CoreModule, Func, Global, Override, PointerAt};
use koine_core::types::{
    AddressSpace, CoreType, Length, Pointer, Scalar, Texture, TextureDimension, TextureKind,
};
use koine_ir::limits::with_stack;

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
    fn add(&mut self, capability: Capability) {
        if !self.found.contains(&capability) {
            self.found.push(capability);
        }
    }

    fn add_if_any(&mut self, capability: Option<Capability>) {
        if let Some(capability) = capability {
            self.add(capability);
        }
    }

    fn op(&mut self, op: Op<'_>) {
        for ty in op.results().types() {
            self.ty(ty, AddressSpace::Function);
        }
        if let Some(global) = Global::of(op) {
            self.global(global);
        } else if let Some(found) = Override::of(op) {
            self.ty(found.value_type(), AddressSpace::Function);
        } else if let Some(function) = Func::of(op) {
            self.function(function);
        } else if let Some(access) = Access::of(op) {
            self.add_if_any(resource_indexing(access));
        } else if let Some(function) = Atomic::of(op) {
            self.add_if_any(atomic(op, function));
        } else if let Some(function) = TextureOp::of(op) {
            if let Some(texture) = Texture::of(self.context, op.operand(0).ty()) {
                self.add_if_any(texture_use(function, texture));
            }
        } else if Interpolate::of(op).is_some() {
            self.add(Capability::InterpolationFunction);
        } else if op.is(PointerAt::DEF) {
            self.add(Capability::PhysicalStorageBufferAddresses);
        } else if Subgroup::of(op).and_then(Subgroup::reduction).is_some() {
            self.add(Capability::GroupNonUniformClustered);
        }
    }

    fn global(&mut self, global: Global<'_>) {
        self.ty(global.pointer_type(), AddressSpace::Function);
        let Some(io) = global.io() else {
            return;
        };
        if let Some(value) = io.builtin {
            self.add_if_any(builtin(value, global.pointer().space));
        }
        if io.interpolation == Some(Interpolation::PerVertex) {
            self.add(Capability::FragmentBarycentricKHR);
        }
    }

    fn function(&mut self, function: Func<'_>) {
        for &ty in function.parameter_types() {
            self.ty(ty, AddressSpace::Function);
        }
        if let Some(ty) = function.result_type() {
            self.ty(ty, AddressSpace::Function);
        }
        match DerivativeGroup::of(function) {
            Some(DerivativeGroup::Quads) => self.add(Capability::ComputeDerivativeGroupQuadsNV),
            Some(DerivativeGroup::Linear) => self.add(Capability::ComputeDerivativeGroupLinearNV),
            None => {}
        }
    }

    /// `space` is where a value of the type lies.
    fn ty(&mut self, ty: Type, space: AddressSpace) {
        if self.seen.insert((ty, space))
            && let Some(view) = CoreType::of(self.context, ty)
        {
            with_stack(|| self.new_type(view, space));
        }
    }

    fn new_type(&mut self, view: CoreType<'_>, space: AddressSpace) {
        match view {
            CoreType::Scalar(scalar) | CoreType::Atomic(scalar) => self.scalar(scalar, space),
            CoreType::Vector(shape) => self.scalar(shape.scalar, space),
            CoreType::Matrix(matrix) => self.scalar(matrix.scalar, space),
            CoreType::Array(array) => self.ty(array.element, space),
            CoreType::BindingArray(array) => {
                if array.length == Length::Runtime {
                    self.add(Capability::RuntimeDescriptorArray);
                }
                self.ty(array.element, space);
            }
            CoreType::Struct(found) => {
                for member in found.members() {
                    self.ty(member.ty, space);
                }
            }
            CoreType::Pointer(pointer) => self.ty(pointer.pointee, pointer.space),
            CoreType::Texture(texture) | CoreType::Combined(texture) => {
                self.add_if_any(image(texture))
            }
            CoreType::Sampler(_) => {}
        }
    }

    /// A narrow type needs one capability to be computed with, and another to be where the host sees it.
    fn scalar(&mut self, scalar: Scalar, space: AddressSpace) {
        match scalar {
            Scalar::F16 => self.add(Capability::Float16),
            Scalar::I16 | Scalar::U16 => self.add(Capability::Int16),
            Scalar::I8 | Scalar::U8 => self.add(Capability::Int8),
            _ => {}
        }
        self.add_if_any(narrow_storage(scalar.width(), space));
    }
}

fn narrow_storage(width: u32, space: AddressSpace) -> Option<Capability> {
    Some(match (width, space) {
        (8, AddressSpace::Storage | AddressSpace::Device) => Capability::StorageBuffer8BitAccess,
        (8, AddressSpace::Uniform) => Capability::UniformAndStorageBuffer8BitAccess,
        (8, AddressSpace::PushConstant) => Capability::StoragePushConstant8,
        (16, AddressSpace::Storage | AddressSpace::Device) => Capability::StorageBuffer16BitAccess,
        (16, AddressSpace::Uniform) => Capability::UniformAndStorageBuffer16BitAccess,
        (16, AddressSpace::PushConstant) => Capability::StoragePushConstant16,
        (16, AddressSpace::In | AddressSpace::Out) => Capability::StorageInputOutput16,
        _ => return None,
    })
}

fn atomic(op: Op<'_>, function: Atomic) -> Option<Capability> {
    let mut types = op.operands().types().chain(op.results().types());
    let scalar = types.find_map(|ty| Scalar::of(op.context(), ty))?;
    Some(match (scalar, function) {
        (Scalar::I64 | Scalar::U64, _) => Capability::Int64Atomics,
        (Scalar::F32, Atomic::Add) => Capability::AtomicFloat32AddEXT,
        (Scalar::F64, Atomic::Add) => Capability::AtomicFloat64AddEXT,
        (Scalar::F32, Atomic::Min | Atomic::Max) => Capability::AtomicFloat32MinMaxEXT,
        (Scalar::F64, Atomic::Min | Atomic::Max) => Capability::AtomicFloat64MinMaxEXT,
        _ => return None,
    })
}

/// For a computed index into an array of resources.
fn resource_indexing(access: Access<'_>) -> Option<Capability> {
    let context = access.context();
    let pointer = Pointer::of(context, access.base().ty())?;
    let CoreType::BindingArray(array) = CoreType::of(context, pointer.pointee)? else {
        return None;
    };
    if Constant::number(access.operand(1)).is_some() {
        return None;
    }
    let Some(texture) = Texture::of(context, array.element) else {
        return Some(match pointer.space {
            AddressSpace::Uniform => Capability::UniformBufferArrayNonUniformIndexing,
            AddressSpace::Storage => Capability::StorageBufferArrayNonUniformIndexing,
            _ => Capability::SampledImageArrayNonUniformIndexing,
        });
    };
    Some(match (texture.kind, texture.dimension) {
        (TextureKind::Storage, TextureDimension::Buffer) => {
            Capability::StorageTexelBufferArrayNonUniformIndexing
        }
        (_, TextureDimension::Buffer) => Capability::UniformTexelBufferArrayNonUniformIndexing,
        (TextureKind::Storage, _) => Capability::StorageImageArrayNonUniformIndexing,
        (kind, _) if kind.is_attachment() => Capability::InputAttachmentArrayNonUniformIndexing,
        _ => Capability::SampledImageArrayNonUniformIndexing,
    })
}

fn texture_use(function: TextureOp, texture: Texture) -> Option<Capability> {
    let has_no_format = texture.kind == TextureKind::Storage && texture.format.is_none();
    match function {
        TextureOp::Dimensions
        | TextureOp::NumLayers
        | TextureOp::NumLevels
        | TextureOp::NumSamples
        | TextureOp::QueryLod => Some(Capability::ImageQuery),
        TextureOp::Load if has_no_format => Some(Capability::StorageImageReadWithoutFormat),
        TextureOp::Store if has_no_format => Some(Capability::StorageImageWriteWithoutFormat),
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
