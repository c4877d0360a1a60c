//! What ties an op to the instruction that it stands for.

mod decode;
mod layout;
mod place;

pub(crate) use layout::{IdHomes, has_ids, has_number};
pub(crate) use place::NewInstruction;

use crate::grammar::{Opcode, Produces, op};
use koine_ir::declare::Key;
use koine_ir::definition::{Arity, Interface, OpParts, PropertyDef};
use koine_ir::verify::Scope;
use koine_ir::{Attr, Diagnostic, Op, Type};
use layout::Layout;
use std::ops::RangeInclusive;

/// The property of a declaration that holds the type of the symbol it defines.
pub(crate) const RESULT_TYPE: Key<Option<Type>> = Key::new("result_type");

/// The interface of an op that stands for one instruction: its opcode, and where its operands are kept.
#[derive(Debug)]
pub(crate) struct Form {
    pub(crate) opcode: Opcode,
    pub(crate) layout: Layout,
    pub(crate) produces: Produces,
    pub(crate) has_optional_result: bool,
    /// With this many values as its only operands, an instruction is an op with no attributes.
    bare_counts: Option<RangeInclusive<usize>>,
}

impl Interface for Form {}

impl Form {
    pub(crate) fn new(opcode: Opcode, parts: &OpParts<'_>, homes: IdHomes) -> Self {
        let layout = Layout::new(parts, opcode.operands(), homes);
        let has_optional_result = parts
            .results
            .iter()
            .any(|result| result.arity() == Arity::Optional);
        let open_groups = parts
            .operands
            .iter()
            .filter(|group| group.arity() != Arity::One)
            .count();
        let has_implied_properties =
            open_groups > 1 || parts.properties.iter().any(PropertyDef::has_default);
        let bare_counts = if has_optional_result || has_implied_properties || opcode == op::ExtInst
        {
            None
        } else {
            layout.counts_of_values()
        };
        Self {
            opcode,
            layout,
            produces: opcode.row().produces,
            has_optional_result,
            bare_counts,
        }
    }

    /// The form of `op`, if it stands for one instruction.
    #[inline]
    pub(crate) fn of(op: Op<'_>) -> Option<&Self> {
        op.def()?.interface()
    }

    /// Whether an instruction whose operands are `count` values is an op with no attributes.
    #[inline]
    pub(crate) fn is_bare_with(&self, count: usize) -> bool {
        self.bare_counts
            .as_ref()
            .is_some_and(|counts| counts.contains(&count))
    }

    /// Whether the operands of `op` are those of its instruction, and it says no more.
    #[inline]
    pub(crate) fn is_bare(&self, op: Op<'_>) -> bool {
        op.attributes() == Attr::EMPTY_DICTIONARY && self.is_bare_with(op.operands().len())
    }

    /// The result type of the instruction that `op` stands for. `void` is `none`.
    #[inline(always)]
    pub(crate) fn result_type(&self, op: Op<'_>) -> Option<Type> {
        if self.produces != Produces::Typed {
            return None;
        }
        match op.results().types().next() {
            Some(ty) => Some(ty),
            None => Some(RESULT_TYPE.get(op).unwrap_or(Type::NONE)),
        }
    }
}

/// The rule for any op whose flags call for more operands, or that has several optional ones.
pub(crate) fn verify_operands(op: Op<'_>, _: &Scope<'_>) -> Result<(), Diagnostic> {
    let agrees = Form::of(op).is_none_or(|form| form.layout.decode(op, &mut Vec::new()).is_some());
    op.require(agrees, "does not have the operands that its properties call for, or leaves out one before the last")
}
