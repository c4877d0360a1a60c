//! The steps that each function goes through.

use super::control::{self, Structure};
use super::decorations::prepare_op;
use super::hoisting::{hoist_globals, hoist_variables};
use super::properties::Properties;
use super::{floats, memory};
use crate::structural::inlining::{Contents, declared_inlining, returns_outside_constructs};
use koine_ir::interfaces::Inlining;
use koine_ir::transform::{Patterns, Rewriter};
use koine_ir::{Diagnostic, Op, Text};
use koine_passes::{forward_stores, keep_block_locals, propagate_constants};

/// Each round can undo one more level of nesting, and the last few seldom find anything.
const MOST_ROUNDS: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    /// Calls may still be inlined, so none may move into a loop's header or its continue construct.
    Inlining,
    Last,
}

pub(super) struct Optimizer<'p> {
    properties: &'p Properties,
    patterns: Patterns<'p>,
}

impl<'p> Optimizer<'p> {
    pub(super) fn new(properties: &'p Properties) -> Self {
        Self {
            properties,
            patterns: Patterns::canonical()
                .on_any(|rewriter, op| floats::simplify(rewriter, op, properties))
                .on_any(memory::erase_empty_copy),
        }
    }

    /// Brings a function to the form that the other steps expect. Returns the functions that its continue constructs call.
    pub(super) fn prepare(&self, function: &mut Rewriter<'_>, is_called: bool) -> Vec<Text> {
        control::flatten(function);
        for op in function.ops() {
            prepare_op(function, op);
        }
        hoist_globals(function);
        let Some(structure) = control::prune(function) else {
            return function
                .ops()
                .into_iter()
                .filter_map(|op| function.op(op).callee_name())
                .collect();
        };
        let mut callees = Vec::new();
        for &block in structure
            .order()
            .iter()
            .filter(|&&block| structure[block].is_in_continue)
        {
            callees.extend(function.block(block).ops().filter_map(Op::callee_name));
        }
        if is_called && self.properties.is_structured && needs_one_return(function) {
            control::merge_returns(function, &structure);
        }
        callees
    }

    pub(super) fn simplify(
        &self,
        function: &mut Rewriter<'_>,
        stage: Stage,
    ) -> Result<(), Diagnostic> {
        if control::prune(function).is_none() {
            return Ok(());
        }
        for _ in 0..MOST_ROUNDS {
            let mut has_changed = memory::promote(function);
            memory::mark_accesses(function, self.properties);
            has_changed |= function.merge_equal_ops();
            has_changed |= self.apply_patterns(function)?;
            if self.properties.is_structured {
                has_changed |= control::erase_dead_constructs(function);
            }
            hoist_globals(function);
            has_changed |= forward_stores(function);
            has_changed |= function.simplify_passed_values();
            has_changed |= control::simplify(function, self.properties, stage);
            if !has_changed && !propagate_constants(function) {
                break;
            }
        }
        Ok(())
    }

    /// Says whether they have made or erased any op.
    fn apply_patterns(&self, function: &mut Rewriter<'_>) -> Result<bool, Diagnostic> {
        let made = function.body().op_capacity();
        let count = function.ops().len();
        self.patterns.apply(function)?;
        Ok(function.body().op_capacity() != made || function.ops().len() != count)
    }

    pub(super) fn finish(&self, function: &mut Rewriter<'_>) -> Result<(), Diagnostic> {
        self.simplify(function, Stage::Last)?;
        memory::use_initializers(function);
        hoist_globals(function);
        hoist_variables(function);
        keep_block_locals(function);
        memory::unmark_accesses(function);
        if let Some(structure) = Structure::of(function) {
            control::order_blocks(function, &structure);
            control::nest(function, &structure);
        }
        Ok(())
    }
}

fn needs_one_return(function: &Rewriter<'_>) -> bool {
    let Some(entry) = function.entry().map(|entry| function.block(entry)) else {
        return false;
    };
    let contents = Contents::of(entry);
    let may_inline = function
        .owner()
        .is_some_and(|owner| declared_inlining(owner) != Inlining::Never);
    let has_early_return =
        contents.returns > 1 || contents.returns == 1 && !returns_outside_constructs(entry);
    may_inline && has_early_return && !contents.has_debug_info
}
