//! Moves to the start of a function what a binary has outside it, or at its start.

use crate::ops::{self, Variable};
use koine_ir::definition::OpDef;
use koine_ir::transform::Rewriter;
use koine_ir::{InsertPoint, Op, OpId};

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
pub(super) fn hoist_globals(function: &mut Rewriter<'_>) {
    let is_global =
        |op: Op<'_>| op.operands().is_empty() && op.def().is_some_and(|def| GLOBALS.contains(&def));
    let mut globals = function.ops();
    globals.retain(|&op| is_global(function.op(op)));
    // An expression over constants must follow them, wherever they stood.
    globals.sort_by_key(|&op| function.op(op).regions().len());
    move_to_start(function, &globals);
}

pub(super) fn hoist_variables(function: &mut Rewriter<'_>) {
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
