//! Tells what each op of a function is to the writer.

use crate::form::Form;
use crate::structural::*;
use koine_ir::definition::OpDef;
use koine_ir::{Context, OpName};

/// What an op is to the writer.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Role<'a> {
    Instruction(&'a Form),
    /// It stands for something outside the function, which is declared if it is used.
    Global,
    Decorate,
    Branch,
    Selection,
    Loop,
    Merge,
    GraphOutputs,
    Foreign,
}

impl<'a> Role<'a> {
    fn of(def: &'a OpDef) -> Self {
        let globals = [
            Constant::DEF,
            ConstantNull::DEF,
            ConstantReplicate::DEF,
            Undef::DEF,
            GraphConstant::DEF,
            AddressOf::DEF,
            ReferenceOf::DEF,
            IdOf::DEF,
            SpecConstantOperation::DEF,
        ];
        let branches = [Branch::DEF, BranchConditional::DEF, Switch::DEF];
        if let Some(form) = def.interface() {
            Self::Instruction(form)
        } else if globals.contains(&def) {
            Self::Global
        } else if branches.contains(&def) {
            Self::Branch
        } else if def == Selection::DEF {
            Self::Selection
        } else if def == Loop::DEF {
            Self::Loop
        } else if def == Merge::DEF {
            Self::Merge
        } else if def == Decorate::DEF {
            Self::Decorate
        } else if def == GraphOutputs::DEF {
            Self::GraphOutputs
        } else {
            Self::Foreign
        }
    }
}

/// The role of each op name of a context, by its index.
pub(crate) struct Roles<'a>(Vec<Role<'a>>);

impl<'a> Roles<'a> {
    pub(crate) fn new(context: &'a Context) -> Self {
        let mut roles = Vec::new();
        for name in context.op_names() {
            roles.resize(roles.len().max(name.index() + 1), Role::Foreign);
            roles[name.index()] = name.def(context).map_or(Role::Foreign, Role::of);
        }
        Self(roles)
    }

    #[inline]
    pub(crate) fn of(&self, name: OpName) -> Role<'a> {
        self.0[name.index()]
    }
}

/// Whether an op of this role can stand before a function's variables.
pub(crate) fn precedes_variables(role: Role<'_>) -> bool {
    match role {
        Role::Instruction(form) => form.opcode.may_precede_variables(),
        role => matches!(role, Role::Global | Role::Decorate),
    }
}
