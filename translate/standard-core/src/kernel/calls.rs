//! Inlines every call, since what a memref or an id stands for is known only in the kernel.

use crate::{VERIFIED, refusal};
use koine_ir::analysis::SymbolTable;
use koine_ir::dialects::func;
use koine_ir::transform::{Mapping, Rewriter};
use koine_ir::{Block, BlockId, Diagnostic, Op, OpId, Text};

/// Calls that each make two more can multiply a short text without bound.
const MOST_OPS: usize = 1 << 20;

/// The body of a function.
pub(super) fn only_block(function: Op<'_>) -> Result<Block<'_>, Diagnostic> {
    let region = function.region(0);
    match region.entry() {
        Some(entry) if !region.has_many_blocks() => Ok(entry),
        Some(_) => Err(refusal(
            function,
            "a GPU needs structured control flow: use scf in place of branches",
        )),
        None => Err(refusal(function, "give it a body")),
    }
}

/// A call, and how many inlined ones it is inside.
struct Pending {
    call: OpId,
    depth: usize,
}

fn add_calls(op: Op<'_>, depth: usize, pending: &mut Vec<Pending>) {
    op.walk(&mut |inner| {
        if inner.is(func::Call::DEF) {
            pending.push(Pending {
                call: inner.id(),
                depth,
            });
        }
    });
}

pub(super) fn inline_all(
    rewriter: &mut Rewriter<'_>,
    block: BlockId,
    symbols: &SymbolTable<'_>,
) -> Result<(), Diagnostic> {
    let mut pending = Vec::new();
    for op in rewriter.block(block).ops() {
        add_calls(op, 0, &mut pending);
    }
    let mut callers: Vec<Text> = Vec::new();
    while let Some(Pending { call, depth }) = pending.pop() {
        let op = func::Call::of(rewriter.op(call)).expect(VERIFIED);
        callers.truncate(depth);
        if callers.contains(&op.callee()) {
            return Err(refusal(*op, "a GPU has no recursion: use a loop"));
        }
        if rewriter.body().op_capacity() > MOST_OPS {
            return Err(op.error(format_args!(
                "makes its kernel longer than {MOST_OPS} ops, once every call is inlined"
            )));
        }
        callers.push(op.callee());
        let body = only_block(symbols.get(op.callee()).expect(VERIFIED))?;
        let mut mapping = Mapping::new();
        for (parameter, argument) in body.arguments().zip(op.operands()) {
            mapping.map(parameter.id(), argument.id());
        }
        let end = body.last_op().expect(VERIFIED);
        end.require(
            end.is(func::Return::DEF),
            "cannot end a function on the GPU",
        )?;
        rewriter.before(call);
        for op in body.ops().filter(|&op| op != end) {
            let copy = rewriter.import_op(op, &mut mapping);
            add_calls(rewriter.op(copy), depth + 1, &mut pending);
        }
        rewriter.replace(
            call,
            end.operands()
                .map(|result| mapping.value(result.id()).expect(VERIFIED)),
        );
    }
    Ok(())
}
