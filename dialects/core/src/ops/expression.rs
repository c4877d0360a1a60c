//! How ops read once they are written as expressions and statements, as in any language like C.

use super::{Access, Extract, Let, NextIteration, OverrideValue, Var};
use crate::types::{CoreType, Layout, Shape, Struct};
use koine_ir::definition::{Interface, Traits};
use koine_ir::{Block, Context, Op, Type};

/// What a back end's own op is as an expression. The passes that prepare for text ask this of the ops
/// that they do not know, and take one that does not say for a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Expression {
    /// It evaluates all its operands, as a call does.
    Call,
    /// It only names something, so it can be written out again at each use.
    Name,
    /// It names a part of its first operand, or of what that points to.
    Member,
    /// It may skip its second operand, as `&&` does.
    ShortCircuit,
}

impl Interface for Expression {
    fn name(&self) -> &'static str {
        "Expression"
    }
}

impl Expression {
    /// What `op` says that it is.
    pub fn of(op: Op<'_>) -> Option<Self> {
        op.interface::<Self>().copied()
    }
}

/// Whether `op` gives its result a name.
pub fn is_declaration(op: Op<'_>) -> bool {
    op.is(Let::DEF) || op.is(Var::DEF)
}

/// Whether `op` only names something, so that it can be written out again at each use.
pub fn is_repeatable(op: Op<'_>) -> bool {
    let Some(ty) = op.results().types().next() else {
        return false;
    };
    if op.has(Traits::CONSTANT) {
        return Shape::of(op.context(), ty).is_some();
    }
    if op.is(Access::DEF) || op.is(Extract::DEF) {
        return is_resource(op.context(), ty);
    }
    op.is(OverrideValue::DEF)
        || matches!(
            Expression::of(op),
            Some(Expression::Name | Expression::Member)
        )
}

/// Whether `ty` has no bytes to copy: a pointer, a handle, a back end's array of those, or a texture with its sampler.
fn is_resource(context: &Context, mut ty: Type) -> bool {
    if let Some(first) = Struct::of(context, ty).and_then(|pair| pair.member(0)) {
        ty = first.ty;
    }
    match CoreType::of(context, ty) {
        Some(known) => known.is_opaque(),
        None => Layout::of(context, ty).size == 0,
    }
}

/// Whether the `continuing` of a loop is a list of expressions, so that it can be the step of a `for`.
pub fn is_step(continuing: Block<'_>) -> bool {
    let always_repeats = continuing
        .last_op()
        .is_some_and(|last| last.is(NextIteration::DEF));
    always_repeats
        && continuing
            .ops()
            .all(|op| op.regions().len() == 0 && !is_declaration(op))
}
