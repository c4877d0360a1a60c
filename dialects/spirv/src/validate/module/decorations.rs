//! What each decoration may be put on, and which exclude each other.

use crate::binary::{Inst, Note, Piece, instructions};
use crate::grammar::{
    Capability, Class, Decoration, FPFastMathMode, MemoryModel, Scope, StorageClass, op,
};
use crate::validate::facts::{Facts, storage_class};
use crate::validate::findings::{Findings, Result, require};
use crate::validate::shape::{FLOAT, I32};
use rustc_hash::FxHashSet;

/// The pairs that one target cannot have together.
const RIVALS: [[Decoration; 2]; 6] = [
    [Decoration::Offset, Decoration::OffsetIdEXT],
    [Decoration::Block, Decoration::BufferBlock],
    [Decoration::RowMajor, Decoration::ColMajor],
    [Decoration::Restrict, Decoration::Aliased],
    [Decoration::RestrictPointer, Decoration::AliasedPointer],
    [Decoration::FPFastMathMode, Decoration::NoContraction],
];

/// Those that one target can have only once.
const SINGLE: [Decoration; 12] = [
    Decoration::DescriptorSet,
    Decoration::Binding,
    Decoration::BuiltIn,
    Decoration::SpecId,
    Decoration::Location,
    Decoration::Component,
    Decoration::ArrayStride,
    Decoration::MatrixStride,
    Decoration::Offset,
    Decoration::OffsetIdEXT,
    Decoration::RowMajor,
    Decoration::ColMajor,
];

pub(super) fn check(facts: &Facts<'_>, findings: &mut Findings) {
    let mut seen = FxHashSet::default();
    let mut rounded = FxHashSet::default();
    for note in facts.index.all_notes() {
        let target = facts.definition(note.target);
        if note.is_name() || target.opcode == op::DecorationGroup {
            continue;
        }
        let decoration = note.decoration();
        // What a group gives may also be given directly.
        let is_from_group = note.inst.word(0) != note.target;
        let is_new = is_from_group || seen.insert((note.target, note.member, decoration));
        findings.add(require(
            note.inst,
            is_new || !SINGLE.contains(&decoration),
            format_args!("`{decoration:?}` is given twice"),
        ));
        for [first, second] in RIVALS {
            let has_both = [first, second]
                .iter()
                .all(|&rival| seen.contains(&(note.target, note.member, rival)));
            findings.add(require(
                note.inst,
                !has_both,
                format_args!("`{first:?}` and `{second:?}` cannot go together"),
            ));
        }
        findings.add(check_parameters(facts, note));
        if note.member.is_none() {
            findings.add(check_target(facts, note, target));
        }
        if decoration == Decoration::FPRoundingMode && facts.has(Capability::Shader) {
            rounded.insert(note.target);
        }
    }
    if !rounded.is_empty() {
        findings.add(check_rounded_uses(facts, &rounded));
    }
}

/// In a shader, a rounding mode says how a value is narrowed on its way to memory.
fn check_rounded_uses(facts: &Facts<'_>, rounded: &FxHashSet<u32>) -> Result {
    for function in facts.index.functions() {
        for inst in instructions(facts.index.words, function.head.offset, function.end) {
            if matches!(inst.opcode, op::Store | op::FConvert | op::ExtInst) {
                continue;
            }
            let mut uses_rounded = false;
            facts.index.for_each_piece(inst, &mut |piece| {
                uses_rounded |= matches!(piece, Piece::Id(id) if rounded.contains(&id));
                Ok(())
            })?;
            require(
                inst,
                !uses_rounded,
                "in a shader, a value with `FPRoundingMode` can only be stored",
            )?;
        }
    }
    Ok(())
}

fn check_parameters(facts: &Facts<'_>, note: &Note<'_>) -> Result {
    let decoration = note.decoration();
    let parameter = note.words.get(1).copied().unwrap_or(0);
    match decoration {
        Decoration::FPFastMathMode => check_fast_math(note.inst, FPFastMathMode(parameter)),
        Decoration::Coherent | Decoration::Volatile
            if facts.memory_model == MemoryModel::Vulkan =>
        {
            require(
                note.inst,
                false,
                format_args!(
                    "`{decoration:?}` is not for the memory model `Vulkan`, where each access says so itself"
                ),
            )
        }
        Decoration::UniformId => {
            let is_scope = I32.has(facts.type_of(parameter))
                && facts
                    .integer(parameter)
                    .is_none_or(|scope| Scope::DEF.holds(scope as u32));
            require(note.inst, is_scope, "`UniformId` needs a scope")
        }
        Decoration::ArrayStrideIdEXT | Decoration::OffsetIdEXT => require(
            note.inst,
            I32.has(facts.type_of(parameter)),
            format_args!("`{decoration:?}` needs a 32-bit integer"),
        ),
        _ => Ok(()),
    }
}

pub(super) fn check_fast_math(inst: Inst<'_>, flags: FPFastMathMode) -> Result {
    let is_whole = !flags.contains(FPFastMathMode::AllowTransform)
        || flags.contains(FPFastMathMode::AllowContract | FPFastMathMode::AllowReassoc);
    require(
        inst,
        is_whole,
        "`AllowTransform` needs `AllowContract` and `AllowReassoc` with it",
    )
}

fn check_target(facts: &Facts<'_>, note: &Note<'_>, target: Inst<'_>) -> Result {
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
        Decoration::BuiltIn => (
            opcode.is_variable() || facts.is_constant(target.id),
            "a variable, a member or a constant",
        ),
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
