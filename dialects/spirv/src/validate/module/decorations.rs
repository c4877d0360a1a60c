//! The parameters of decorations, and which exclude each other.

use super::targets::{check_member, check_target};
use crate::binary::{Inst, Note, Piece, instructions};
use crate::grammar::{Capability, Decoration, FPFastMathMode, MemoryModel, Scope, op};
use crate::validate::facts::Facts;
use crate::validate::findings::{Findings, Result, require};
use crate::validate::shape::I32;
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
            is_new || may_repeat(note),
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
        } else if !is_from_group {
            findings.add(check_member(note));
        }
        if decoration == Decoration::FPRoundingMode && facts.has(Capability::Shader) {
            rounded.insert(note.target);
        }
    }
    if !rounded.is_empty() {
        findings.add(check_rounded_uses(facts, &rounded));
    }
}

fn may_repeat(note: &Note<'_>) -> bool {
    match note.decoration() {
        Decoration::UserSemantic
        | Decoration::FuncParamAttr
        | Decoration::CacheControlLoadINTEL
        | Decoration::CacheControlStoreINTEL => true,
        Decoration::OffsetIdEXT => false,
        _ => !matches!(note.inst.opcode, op::Decorate | op::MemberDecorate),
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
