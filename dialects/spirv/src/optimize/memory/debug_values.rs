//! Keeps a debugger's view of a variable that is about to leave memory.

use crate::attributes::{IMPORT, LINE};
use crate::form::Form;
use crate::grammar::Opcode;
use crate::instruction::{Instructions, Operand};
use crate::ops::Store;
use koine_ir::transform::Rewriter;
use koine_ir::{Op, OpId};

/// The `DebugValue` of the set whose `DebugDeclare` `op` is. The two have the same operands.
fn value_opcode(op: Op<'_>) -> Option<Opcode> {
    let opcode = Form::of(op)?.opcode;
    if !opcode.set().is_debug_info() || opcode.name() != "DebugDeclare" || op.operands().len() != 1
    {
        return None;
    }
    opcode.set().named("DebugValue")
}

/// Whether `op` says that a variable of the source lives in its operand.
pub(super) fn is_declaration(op: Op<'_>) -> bool {
    value_opcode(op).is_some() && !op.results().any(|result| result.is_used())
}

/// Replaces each `DebugDeclare` of `variable` by a `DebugValue` after each store to it.
pub(super) fn describe_by_values(function: &mut Rewriter<'_>, variable: OpId) {
    let pointer = function.op(variable).result(0);
    let declarations: Vec<OpId> = pointer
        .users()
        .filter(|&user| is_declaration(user))
        .map(Op::id)
        .collect();
    if declarations.is_empty() {
        return;
    }
    let stores: Vec<OpId> = pointer
        .users()
        .filter(|&user| Store::of(user).is_some())
        .map(Op::id)
        .collect();
    let mut instructions = Instructions::new(function.context());
    for declaration in declarations {
        let op = function.op(declaration);
        let import = op.attr(IMPORT);
        let (Some(opcode), Some(mut instruction)) = (value_opcode(op), instructions.decode(op))
        else {
            continue;
        };
        for &store in &stores {
            let stored = function.op(store).operand(1).id();
            let line = function.op(store).attr(LINE);
            for operand in &mut instruction.operands {
                if operand.as_value().is_some() {
                    *operand = Operand::Value(stored);
                }
            }
            let new = instructions.build(
                function.after(store),
                opcode,
                instruction.result_type,
                &instruction.operands,
            );
            if let Some(new) = new {
                function.set_attr(new, IMPORT, import);
                function.set_attr(new, LINE, line);
            }
        }
        function.erase(declaration);
    }
}
