//! Which functions can take the place of their calls, and leave valid SPIR-V.

use super::branch::Branch;
use super::function::{Func, PARAMETER_DECORATION, PARAMETER_DECORATIONS};
use super::merges::Merges;
use crate::attributes::Decorations;
use crate::form::Form;
use crate::grammar::{Decoration, FunctionControl, op};
use koine_ir::interfaces::{Callable, Inlining};
use koine_ir::syntax::function::{ARGUMENT_ATTRS, attrs_at, signature};
use koine_ir::{Block, Op};

/// How control leaves a function, and what else in it matters to inlining.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Contents {
    pub(crate) returns: usize,
    /// Whether a block ends with neither a branch nor a return, which no continue construct may hold.
    pub(crate) has_dead_end: bool,
    /// Whether it has debug instructions, which would describe the wrong function in a copy.
    pub(crate) has_debug_info: bool,
    /// Whether a variable has an initializer, which would run once for all the calls.
    pub(crate) has_initializer: bool,
}

impl Contents {
    /// Those of the function whose first block is `entry`.
    pub(crate) fn of(entry: Block<'_>) -> Self {
        let mut contents = Self::default();
        for id in entry.body().all_ops() {
            let inner = entry.body().op(entry.context(), id);
            let Some(form) = Form::of(inner) else {
                continue;
            };
            match form.opcode {
                op::Return | op::ReturnValue => contents.returns += 1,
                op::Variable => contents.has_initializer |= !inner.operands().is_empty(),
                op::UntypedVariableKHR => contents.has_initializer = true,
                opcode if opcode.is_terminator() => contents.has_dead_end = true,
                opcode => contents.has_debug_info |= opcode.set().is_debug_info(),
            }
        }
        contents
    }
}

/// Whether the path from `entry` that steps over every construct ends in a return.
pub(crate) fn returns_outside_constructs(entry: Block<'_>) -> bool {
    let mut block = entry;
    for _ in 0..entry.body().block_capacity() {
        let Some(last) = block.last_op() else { break };
        let next = match Merges::of(last) {
            Some(merges) => Some(entry.body().block(entry.context(), merges.merge_block())),
            None if last.is(Branch::DEF) => last.successors().next(),
            None => None,
        };
        match next {
            Some(next) => block = next,
            None => {
                return Form::of(last)
                    .is_some_and(|form| matches!(form.opcode, op::Return | op::ReturnValue));
            }
        }
    }
    false
}

/// What the function's controls and parameters say, whatever its body is.
pub(crate) fn declared_inlining(function: Op<'_>) -> Inlining {
    let control = Func::FUNCTION_CONTROL_KEY
        .read(function)
        .map_or(0, |control| control.0);
    let count = signature(function).map_or(0, |(inputs, _)| inputs.len());
    if control & FunctionControl::DontInline.0 != 0
        || (0..count).any(|index| changes_meaning(function, index))
    {
        Inlining::Never
    } else if control & FunctionControl::Inline.0 != 0 {
        Inlining::Wanted
    } else {
        Inlining::Allowed
    }
}

/// Whether the parameter has a decoration that its uses would lose, such as one that makes it a copy.
fn changes_meaning(function: Op<'_>, index: usize) -> bool {
    let context = function.context();
    let attrs = attrs_at(function, &ARGUMENT_ATTRS, index);
    let single = attrs.get(context, PARAMETER_DECORATION);
    let single = single.and_then(|single| Decoration::from_attr(context, single));
    let others = attrs.get(context, PARAMETER_DECORATIONS);
    let binding = [
        Decoration::FuncParamAttr,
        Decoration::Volatile,
        Decoration::Coherent,
        Decoration::NonUniform,
    ];
    binding.into_iter().any(|decoration| {
        single == Some(decoration)
            || others.is_some_and(|others| Decorations::new(context, others).has(decoration))
    })
}

pub(super) const CALLABLE: Callable = Callable::new()
    .jumping_with(|_| Some(Branch::DEF))
    .inlining(|function| {
        let Some(entry) = function.region(0).entry() else {
            return Inlining::Never;
        };
        let contents = Contents::of(entry);
        let is_plain =
            !contents.has_dead_end && !contents.has_debug_info && !contents.has_initializer;
        if is_plain && contents.returns == 1 && returns_outside_constructs(entry) {
            declared_inlining(function)
        } else {
            Inlining::Never
        }
    });

/// A loop's header cannot be split, since its merge instruction must stay in the block that the back edge leads to.
pub(crate) fn may_inline(call: Op<'_>, callee: Op<'_>) -> bool {
    let end = call.block().and_then(Block::last_op);
    let is_in_header = matches!(end.and_then(Merges::of), Some(Merges::Loop { .. }));
    let has_control_flow =
        || callee.region(0).has_many_blocks() || callee.children().any(|op| op.regions().len() > 0);
    let is_decorated = Decorations::of(call).has(Decoration::NonUniform);
    !(is_decorated || is_in_header && has_control_flow())
}
