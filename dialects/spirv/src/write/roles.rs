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
        let constants = [Constant::DEF, ConstantNull::DEF, ConstantReplicate::DEF, Undef::DEF, GraphConstant::DEF];
        let typed: [(&[&OpDef], Self); 8] = [
            (&constants, Self::Global),
            (&[AddressOf::DEF, ReferenceOf::DEF, IdOf::DEF, SpecConstantOperation::DEF], Self::Global),
            (&[Branch::DEF, BranchConditional::DEF, Switch::DEF], Self::Branch),
            (&[Selection::DEF], Self::Selection),
            (&[Loop::DEF], Self::Loop),
            (&[Merge::DEF], Self::Merge),
            (&[Decorate::DEF], Self::Decorate),
            (&[GraphOutputs::DEF], Self::GraphOutputs),
        ];
        let found = typed.into_iter().find(|(defs, _)| defs.contains(&def));
        found.map(|(_, role)| role).or_else(|| Form::of(def).map(Self::Instruction)).unwrap_or(Self::Foreign)
    }
}

/// The role of each op name that has been met, by its index. A thread keeps it from one function to the next.
#[derive(Default)]
pub(super) struct Roles(Vec<Option<Role>>);

impl Roles {
    #[inline(always)]
    pub(super) fn of(&mut self, context: &Context, name: OpName) -> Role {
        self.0.get(name.index()).copied().flatten().unwrap_or_else(|| self.learn(context, name))
    }

    #[cold]
    fn learn(&mut self, context: &Context, name: OpName) -> Role {
        let index = name.index();
        self.0.resize(self.0.len().max(index + 1), None);
        *self.0[index].insert(name.def(context).map_or(Role::Foreign, Role::of))
    }
}
