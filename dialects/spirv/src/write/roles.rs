//! Tells what each op of a function is to the writer.

use crate::instruction::Form;
use crate::ops::*;
use koine_ir::definition::OpDef;
use koine_ir::{Context, OpName};

/// What an op is to the writer.
#[derive(Clone, Copy, Debug)]
pub(super) enum Role {
    Instruction(&'static Form),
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

impl Role {
    fn of(def: &OpDef) -> Self {
        let constants = [
            Constant::DEF,
            ConstantNull::DEF,
            ConstantReplicate::DEF,
            Undef::DEF,
            GraphConstant::DEF,
        ];
        let typed: [(&[&OpDef], Self); 8] = [
            (&constants, Self::Global),
            (
                &[
                    AddressOf::DEF,
                    ReferenceOf::DEF,
                    IdOf::DEF,
                    SpecConstantOperation::DEF,
                ],
                Self::Global,
            ),
            (
                &[Branch::DEF, BranchConditional::DEF, Switch::DEF],
                Self::Branch,
            ),
            (&[Selection::DEF], Self::Selection),
            (&[Loop::DEF], Self::Loop),
            (&[Merge::DEF], Self::Merge),
            (&[Decorate::DEF], Self::Decorate),
            (&[GraphOutputs::DEF], Self::GraphOutputs),
        ];
        let found = typed.into_iter().find(|(defs, _)| defs.contains(&def));
        found
            .map(|(_, role)| role)
            .or_else(|| Form::of(def).map(Self::Instruction))
            .unwrap_or(Self::Foreign)
    }
}

/// The role of each op name of a context, by its index.
pub(super) struct Roles(Vec<Role>);

impl Roles {
    pub(super) fn new(context: &Context) -> Self {
        let mut roles = Vec::new();
        for name in context.op_names() {
            roles.resize(roles.len().max(name.index() + 1), Role::Foreign);
            roles[name.index()] = name.def(context).map_or(Role::Foreign, Role::of);
        }
        Self(roles)
    }

    #[inline]
    pub(super) fn of(&self, name: OpName) -> Role {
        self.0[name.index()]
    }
}
