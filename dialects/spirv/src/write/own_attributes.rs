//! The attributes that are part of an op's instruction. Any other must be a name or a decoration.

use crate::attributes::{
    FORWARD_POINTER, FORWARD_REFS, GRAPH_TYPE, IMPORT, LINE, Position, TARGET_ENV_KEY,
};
use crate::form::Form;
use crate::grammar::{Opcode, op};
use crate::ops::{
    self, CONTROL_PARAMETERS, DIRECT, ENTRY_NAME, INITIAL_VALUE, Merges, OMITTED_PARAMETERS,
};
use koine_ir::Op;
use koine_ir::dialects::builtin;

/// Whether the writer has a use for the attribute `key` of `op`, other than as a name or a decoration.
pub(super) fn is_own_attribute(op: Op<'_>, key: &str) -> bool {
    let is_branch =
        || op.is(ops::Branch::DEF) || op.is(ops::BranchConditional::DEF) || op.is(ops::Switch::DEF);
    match key {
        LINE => true,
        // It describes the device that the module is for, and not the module.
        TARGET_ENV_KEY => op.is(builtin::Module::DEF) || op.is(ops::SpirvModule::DEF),
        IMPORT => op.is(ops::Decorate::DEF) || opcode(op).is_some_and(is_extended),
        FORWARD_REFS => opcode(op).is_some_and(is_extended),
        GRAPH_TYPE | FORWARD_POINTER => op.is(ops::Decorate::DEF),
        INITIAL_VALUE => op.is(ops::GlobalVariable::DEF),
        ENTRY_NAME => op.is(ops::EntryPoint::DEF) || op.is(ops::GraphEntryPoint::DEF),
        OMITTED_PARAMETERS => op.is(ops::Func::DEF),
        DIRECT => op.is(ops::Branch::DEF),
        CONTROL_PARAMETERS => op.is(ops::Loop::DEF) || is_branch(),
        _ if Merges::ATTRS.contains(&key) => is_branch(),
        _ if ops::Constant::OWN_ATTRS.contains(&key) => ops::Constant::stood_for_by(op).is_some(),
        _ if Position::ATTRS.contains(&key) => opcode(op).is_some_and(|opcode| {
            opcode.is_non_semantic() || matches!(Position::of(op), Position::BeforePhis(_))
        }),
        _ => false,
    }
}

fn opcode(op: Op<'_>) -> Option<Opcode> {
    Form::of(op).map(|form| form.opcode)
}

fn is_extended(opcode: Opcode) -> bool {
    opcode == op::ExtInst || opcode.import().is_some()
}
