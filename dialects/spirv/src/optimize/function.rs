//! The steps that each function goes through.

use super::control::{self, Structure};
use super::properties::Properties;
use super::{floats, memory};
use crate::attributes::{Decorations, decoration_key};
use crate::grammar::Decoration;
use crate::ops::{self, CopyObject, Decorate, FunctionCall, Load, Variable};
use crate::structural::inlining::{Contents, declared_inlining, returns_outside_constructs};
use koine_ir::definition::{Effects, OpDef};
use koine_ir::interfaces::Inlining;
use koine_ir::transform::{Patterns, Rewriter};
use koine_ir::{Attr, Diagnostic, InsertPoint, Op, OpId, Text, Type, ValueId};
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
                .on_any(|rewriter, op| floats::simplify(rewriter, op, properties)),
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
            if self.properties.is_structured {
                has_changed |= control::erase_dead_constructs(function);
            }
            self.patterns.apply(function)?;
            hoist_globals(function);
            memory::mark_accesses(function, self.properties);
            has_changed |= function.merge_equal_ops();
            has_changed |= forward_stores(function);
            has_changed |= function.simplify_passed_values();
            has_changed |= control::simplify(function, self.properties, stage);
            if !has_changed && !propagate_constants(function) {
                break;
            }
        }
        Ok(())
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

fn prepare_op(function: &mut Rewriter<'_>, id: OpId) {
    let op = function.op(id);
    if let Some(note) = Decorate::of(op) {
        if note.target().is_some() {
            return;
        }
        // The block or the phi that it is about may go.
        if let Some(phi) = note.value().map(|phi| phi.id())
            && Decorations::of(op).has(Decoration::NonUniform)
        {
            keep_non_uniform(function, id, phi);
        }
        function.erase(id);
    } else if Variable::of(op).is_some() {
        memory::store_initializer(function, id);
    } else if !op.attrs().is_empty() && Decorations::of(op).has(Decoration::NonUniform) {
        let is_own_load = Load::of(op).is_some() && op.effects() == Effects::READ;
        if let Some(result) = op.results().next().map(|result| result.id())
            && op.result(0).ty() != Type::NONE
            && (is_own_load || FunctionCall::of(op).is_some())
        {
            keep_non_uniform(function, id, result);
            function.set_attr(id, decoration_key(Decoration::NonUniform), None);
        }
    }
}

/// Has the uses of `value` go through a copy after `op` that is `NonUniform`, and stays when the value is replaced.
fn keep_non_uniform(function: &mut Rewriter<'_>, op: OpId, value: ValueId) {
    let point = match function.value(value).block() {
        Some(block) if function.value(value).defining_op().is_none() => {
            InsertPoint::Start(block.id())
        }
        _ => InsertPoint::After(op),
    };
    let copy = CopyObject::build(function.before(op).at(point), value);
    let Some(copier) = function.value(copy).defining_op().map(Op::id) else {
        return;
    };
    function.set_attr(copier, decoration_key(Decoration::NonUniform), Attr::UNIT);
    function.replace_uses_if(value, copy, |user| user.id() != copier);
}

/// The ops that stand for something outside the function, and are no instructions.
const GLOBALS: [&OpDef; 8] = [
    ops::Constant::DEF,
    ops::AddressOf::DEF,
    ops::Undef::DEF,
    ops::ConstantNull::DEF,
    ops::ConstantReplicate::DEF,
    ops::ReferenceOf::DEF,
    ops::IdOf::DEF,
    ops::SpecConstantOperation::DEF,
];

/// Moves those to the start of the function, where equal ones can be merged and keep no block from being empty.
fn hoist_globals(function: &mut Rewriter<'_>) {
    let is_global =
        |op: Op<'_>| op.operands().is_empty() && op.def().is_some_and(|def| GLOBALS.contains(&def));
    let mut globals = function.ops();
    globals.retain(|&op| is_global(function.op(op)));
    // An expression over constants must follow them, wherever they stood.
    globals.sort_by_key(|&op| function.op(op).regions().len());
    move_to_start(function, &globals);
}

fn hoist_variables(function: &mut Rewriter<'_>) {
    let mut globals = function.ops();
    let mut variables = globals.clone();
    globals.retain(|&op| {
        function
            .op(op)
            .def()
            .is_some_and(|def| GLOBALS.contains(&def))
    });
    variables.retain(|&op| Variable::of(function.op(op)).is_some());
    let entry = function.entry();
    if variables.iter().any(|&op| {
        function.op(op).block().map(|block| block.id()) != entry
            || !function.op(op).operands().is_empty()
    }) {
        globals.append(&mut variables);
        move_to_start(function, &globals);
    }
}

fn move_to_start(function: &mut Rewriter<'_>, ops: &[OpId]) {
    if let Some(entry) = function.entry() {
        for &op in ops.iter().rev() {
            function.body_mut().insert(op, InsertPoint::Start(entry));
        }
    }
}
