//! The words for what cannot be lifted.

use koine_ir::{Context, Op, Type};
use koine_spirv::grammar::{Capability, ExecutionModel, Opcode, StorageClass, op};
use std::fmt::{self, Debug, Display};

/// Why something cannot be lifted, from work that knows no op to blame. It ends a sentence that starts with one.
pub(crate) struct Refusal(String);

impl Refusal {
    pub(super) fn new(predicate: impl Display) -> Self {
        Self(predicate.to_string())
    }
}

impl Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A part of SPIR-V that core lacks, as its users know it.
#[derive(Clone, Copy)]
pub(super) enum Feature {
    Cooperative,
    Geometry,
    Kernels,
    MeshShading,
    RayQueries,
    RayTracing,
    SparseImages,
    Tensors,
    Tessellation,
    UntypedPointers,
    VariablePointers,
}

impl Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Cooperative => "cooperative matrices and vectors",
            Self::Geometry => "geometry shading",
            Self::Kernels => "OpenCL kernels",
            Self::MeshShading => "mesh shading",
            Self::RayQueries => "ray queries",
            Self::RayTracing => "ray tracing",
            Self::SparseImages => "sparse images",
            Self::Tensors => "tensors",
            Self::Tessellation => "tessellation",
            Self::UntypedPointers => "untyped pointers",
            Self::VariablePointers => "variable pointers",
        })
    }
}

impl Feature {
    fn of_stage(stage: ExecutionModel) -> Option<Self> {
        use ExecutionModel as Model;
        match stage {
            Model::TessellationControl | Model::TessellationEvaluation => Some(Self::Tessellation),
            Model::Geometry => Some(Self::Geometry),
            Model::Kernel => Some(Self::Kernels),
            Model::TaskNV | Model::MeshNV | Model::TaskEXT | Model::MeshEXT => {
                Some(Self::MeshShading)
            }
            Model::RayGenerationKHR
            | Model::IntersectionKHR
            | Model::AnyHitKHR
            | Model::ClosestHitKHR
            | Model::MissKHR
            | Model::CallableKHR => Some(Self::RayTracing),
            _ => None,
        }
    }

    fn of_storage_class(class: StorageClass) -> Option<Self> {
        match class {
            StorageClass::CallableDataKHR
            | StorageClass::IncomingCallableDataKHR
            | StorageClass::RayPayloadKHR
            | StorageClass::IncomingRayPayloadKHR
            | StorageClass::HitAttributeKHR => Some(Self::RayTracing),
            StorageClass::TaskPayloadWorkgroupEXT => Some(Self::MeshShading),
            _ => None,
        }
    }

    /// That of an instruction or a type. Most follow from the capabilities that allow it.
    fn of_opcode(opcode: Opcode) -> Option<Self> {
        match opcode {
            op::PtrEqual | op::PtrNotEqual => Some(Self::VariablePointers),
            _ => opcode
                .capabilities()
                .iter()
                .copied()
                .find_map(Self::of_capability),
        }
    }

    fn of_capability(capability: Capability) -> Option<Self> {
        use Capability as C;
        match capability {
            C::RayQueryKHR | C::RayQueryPositionFetchKHR => Some(Self::RayQueries),
            C::RayTracingKHR
            | C::RayTracingNV
            | C::RayTracingMotionBlurNV
            | C::ShaderInvocationReorderNV
            | C::ShaderInvocationReorderEXT => Some(Self::RayTracing),
            C::MeshShadingNV | C::MeshShadingEXT => Some(Self::MeshShading),
            C::CooperativeMatrixKHR
            | C::CooperativeMatrixNV
            | C::CooperativeVectorNV
            | C::CooperativeVectorTrainingNV => Some(Self::Cooperative),
            C::SparseResidency => Some(Self::SparseImages),
            C::UntypedPointersKHR => Some(Self::UntypedPointers),
            C::VariablePointers => Some(Self::VariablePointers),
            C::TensorsARM | C::TensorAddressingNV => Some(Self::Tensors),
            _ => None,
        }
    }
}

/// For an op that needs `feature`.
pub(super) fn lacks(feature: impl Display) -> Refusal {
    Refusal(format!("needs {feature}, which the core dialect lacks"))
}

/// For an enumerant of the given `kind`, which prints as SPIR-V's name for it.
pub(super) fn lacks_named(kind: &str, enumerant: impl Debug) -> Refusal {
    lacks_part_of(None, kind, format_args!("{enumerant:?}"))
}

pub(super) fn lacks_stage(stage: ExecutionModel) -> Refusal {
    lacks_part_of(Feature::of_stage(stage), "stage", format_args!("{stage:?}"))
}

pub(super) fn lacks_storage_class(class: StorageClass) -> Refusal {
    lacks_part_of(
        Feature::of_storage_class(class),
        "storage class",
        format_args!("{class:?}"),
    )
}

pub(super) fn lacks_instruction(opcode: Opcode) -> Refusal {
    lacks_part_of(Feature::of_opcode(opcode), "instruction", opcode)
}

/// For an op at module scope, which may stand for an `opcode`.
pub(super) fn lacks_declaration(symbol: Op<'_>, opcode: Option<Opcode>) -> Refusal {
    lacks_part_of(
        opcode.and_then(Feature::of_opcode),
        "instruction",
        symbol.name(),
    )
}

pub(super) fn lacks_type(context: &Context, ty: Type) -> Refusal {
    let feature = koine_spirv::types::opcode_of(context, ty).and_then(Feature::of_opcode);
    match ty.as_dialect(context) {
        Some((def, _)) => lacks_part_of(feature, "type", def.name()),
        None => lacks_part_of(feature, "type", ty.display(context)),
    }
}

fn lacks_part_of(feature: Option<Feature>, kind: &str, name: impl Display) -> Refusal {
    match feature {
        Some(feature) => lacks(format_args!("{feature} (the {kind} `{name}`)")),
        None => lacks(format_args!("the {kind} `{name}`")),
    }
}

/// For an op that breaks a rule of SPIR-V which the dialect does not check.
pub(super) fn invalid(mistake: impl Display) -> Refusal {
    Refusal(format!("is not valid SPIR-V: {mistake}"))
}
