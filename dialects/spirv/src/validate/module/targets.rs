//! What each decoration may be put on.

use crate::binary::{Inst, Note};
use crate::grammar::{BuiltIn, Capability, Class, Decoration, StorageClass, op};
use crate::validate::facts::{Facts, storage_class};
use crate::validate::findings::{Result, require};
use crate::validate::shape::FLOAT;

/// The operand of an image type that says how it is used, and its value for a storage image.
const SAMPLED: usize = 5;
const FOR_STORAGE: u32 = 2;

const NOT_FOR_MEMBERS: &[Decoration] = &[
    Decoration::Aliased,
    Decoration::AliasedPointer,
    Decoration::Alignment,
    Decoration::ArrayStride,
    Decoration::Binding,
    Decoration::Block,
    Decoration::BufferBlock,
    Decoration::CPacked,
    Decoration::Constant,
    Decoration::DescriptorSet,
    Decoration::FPFastMathMode,
    Decoration::FPRoundingMode,
    Decoration::FuncParamAttr,
    Decoration::GLSLPacked,
    Decoration::GLSLShared,
    Decoration::Index,
    Decoration::InputAttachmentIndex,
    Decoration::LinkageAttributes,
    Decoration::MaxByteOffset,
    Decoration::NoContraction,
    Decoration::NoSignedWrap,
    Decoration::NoUnsignedWrap,
    Decoration::NonUniform,
    Decoration::RestrictPointer,
    Decoration::SaturatedConversion,
    Decoration::SpecId,
    Decoration::Uniform,
];

pub(super) fn check_member(note: &Note<'_>) -> Result {
    let decoration = note.decoration();
    require(
        note.inst,
        !NOT_FOR_MEMBERS.contains(&decoration),
        format_args!("`{decoration:?}` is not for a member of a struct"),
    )
}

pub(super) fn check_target(facts: &Facts<'_>, note: &Note<'_>, target: Inst<'_>) -> Result {
    let decoration = note.decoration();
    let opcode = target.opcode;
    let is_declaration = opcode.is_variable()
        || matches!(
            opcode,
            op::FunctionParameter | op::RawAccessChainNV | op::BufferPointerEXT
        );
    let (is_allowed, wanted) = match decoration {
        Decoration::SpecId => (
            matches!(
                opcode,
                op::SpecConstant
                    | op::SpecConstantTrue
                    | op::SpecConstantFalse
                    | op::SpecConstantDataKHR
            ),
            "a scalar spec constant",
        ),
        Decoration::Block
        | Decoration::BufferBlock
        | Decoration::GLSLShared
        | Decoration::GLSLPacked
        | Decoration::CPacked => (opcode == op::TypeStruct, "a struct"),
        Decoration::ArrayStride => (
            matches!(
                opcode,
                op::TypeArray | op::TypeRuntimeArray | op::TypePointer | op::TypeUntypedPointerKHR
            ),
            "an array or a pointer type",
        ),
        Decoration::RowMajor | Decoration::ColMajor | Decoration::MatrixStride => {
            (false, "a member of a struct")
        }
        Decoration::BuiltIn if is_shaders_size(facts, note) => (
            facts.is_constant(target.id),
            "a constant if it is `WorkgroupSize`",
        ),
        Decoration::BuiltIn => (opcode.is_variable(), "a variable or a member"),
        Decoration::NonWritable | Decoration::NonReadable if opcode == op::Variable => {
            return check_access_limit(facts, note, target);
        }
        Decoration::Component if opcode.is_variable() => (
            matches!(
                storage_class(target),
                StorageClass::Input | StorageClass::Output
            ),
            "an input or an output",
        ),
        Decoration::NoPerspective
        | Decoration::Flat
        | Decoration::Patch
        | Decoration::Centroid
        | Decoration::Sample
        | Decoration::Restrict
        | Decoration::Aliased
        | Decoration::Volatile
        | Decoration::Coherent
        | Decoration::NonWritable
        | Decoration::NonReadable
        | Decoration::XfbBuffer
        | Decoration::XfbStride
        | Decoration::Component
        | Decoration::Stream
        | Decoration::RestrictPointer
        | Decoration::AliasedPointer => (
            is_declaration && facts.ty(target.type_id).storage_class().is_some(),
            "a variable, a member, or a parameter that is a pointer",
        ),
        Decoration::Invariant
        | Decoration::Constant
        | Decoration::Location
        | Decoration::Index
        | Decoration::Binding
        | Decoration::DescriptorSet
        | Decoration::InputAttachmentIndex => (opcode.is_variable(), "a variable"),
        Decoration::Uniform | Decoration::UniformId => (
            target.type_id != 0 && facts.ty(target.type_id).opcode() != op::TypeVoid,
            "a value",
        ),
        Decoration::NoSignedWrap | Decoration::NoUnsignedWrap => (
            matches!(
                opcode,
                op::IAdd | op::ISub | op::IMul | op::ShiftLeftLogical | op::SNegate | op::ExtInst
            ),
            "a sum, a difference, a product, a negation or a left shift",
        ),
        Decoration::RelaxedPrecision => (opcode.row().class != Class::Type, "a value or a member"),
        Decoration::FPRoundingMode => (
            may_round(facts, target),
            "a conversion of floats, which in a shader gives `f16`",
        ),
        _ => return Ok(()),
    };
    require(
        note.inst,
        is_allowed,
        format_args!("`{decoration:?}` is for {wanted}, not for an `{opcode}`"),
    )
}

fn is_shaders_size(facts: &Facts<'_>, built_in: &Note<'_>) -> bool {
    facts.has(Capability::Shader) && built_in.words.get(1) == Some(&BuiltIn::WorkgroupSize.0)
}

/// `note` is a `NonWritable` or a `NonReadable`.
fn check_access_limit(facts: &Facts<'_>, note: &Note<'_>, variable: Inst<'_>) -> Result {
    let decoration = note.decoration();
    let data = facts.data_type(variable).without_arrays();
    let is_allowed = match storage_class(variable) {
        StorageClass::Function | StorageClass::Private => {
            decoration == Decoration::NonWritable && facts.minor_version >= 4
        }
        StorageClass::Input | StorageClass::Output | StorageClass::Workgroup => false,
        StorageClass::UniformConstant => match data.opcode() {
            op::TypeImage => data.inst().word(SAMPLED) == FOR_STORAGE,
            op::TypeSampler | op::TypeSampledImage => false,
            _ => true,
        },
        _ => true,
    };
    let others = if decoration == Decoration::NonWritable {
        ", or from version 1.4 on, a variable in `Function` or `Private`"
    } else {
        ""
    };
    require(
        note.inst,
        is_allowed,
        format_args!("`{decoration:?}` is for a buffer or a storage image{others}"),
    )
}

fn may_round(facts: &Facts<'_>, target: Inst<'_>) -> bool {
    if facts.has(Capability::Shader) {
        return target.opcode == op::FConvert
            && FLOAT
                .bits(&[8, 16])
                .or_cooperative()
                .has(facts.ty(target.type_id));
    }
    matches!(
        target.opcode,
        op::FConvert
            | op::ConvertFToU
            | op::ConvertFToS
            | op::ConvertSToF
            | op::ConvertUToF
            | op::ExtInst
    )
}
