//! Lowers each nest on memrefs to loops of `scf.for`, with loads and stores.

use super::structured::{as_array, has_operand_in};
use super::{Index, Structure, Structured};
use crate::affine::expand_map;
use crate::arith::index_constant;
use crate::common::Container;
use crate::{memref, scf};
use koine_ir::transform::{Pass, Rewriter, for_each_body};
use koine_ir::{InsertPoint, OpId, ValueId};

/// `--convert-linalg-to-loops`
pub static CONVERT_LINALG_TO_LOOPS: Pass = Pass::new(
    "convert-linalg-to-loops",
    "Turns the linalg ops that work on memrefs into loops of scf.",
    |module, _| {
        for_each_body(module, |rewriter| {
            for op in rewriter.ops() {
                let is_nest = |op: koine_ir::Op<'_>| {
                    op.interface::<Structure>().is_some() && has_operand_in(op, Container::MemRef)
                };
                if !rewriter.is_erased(op) && is_nest(rewriter.op(op)) {
                    lower(rewriter, op).expect("the op is verified");
                }
            }
            Ok(())
        })
    },
)
.group(crate::LOWERINGS);

fn size_of(rewriter: &mut Rewriter<'_>, memref: ValueId, dimension: usize) -> Option<ValueId> {
    if let Some(size) = as_array(rewriter.context(), rewriter.value(memref).ty())?.size(dimension) {
        return Some(index_constant(rewriter, size));
    }
    let dimension = index_constant(rewriter, dimension as i64);
    Some(memref::Dim::build(rewriter, memref, dimension))
}

/// Builds a loop for each size, and gives their counters. New ops then go in the innermost.
fn build_loops(rewriter: &mut Rewriter<'_>, sizes: &[ValueId]) -> Option<Vec<ValueId>> {
    let mut counters = Vec::new();
    if sizes.is_empty() {
        return Some(counters);
    }
    let zero = index_constant(rewriter, 0);
    let one = index_constant(rewriter, 1);
    for &size in sizes {
        let new = scf::For::build_with(rewriter, [zero, size, one], &[], |_, counter, _| {
            counters.push(counter);
            Vec::new()
        });
        let end = rewriter.op(new).children().next()?.id();
        rewriter.at(InsertPoint::Before(end));
    }
    Some(counters)
}

fn lower(rewriter: &mut Rewriter<'_>, op: OpId) -> Option<()> {
    let nest = Structured::of(rewriter.op(op))?;
    let sources = nest.size_sources()?;
    let input_count = nest.inputs.len();
    let body = nest.body()?;
    let arguments: Vec<_> = body.arguments().ids().collect();
    let counter_reads: Vec<_> = body
        .ops()
        .filter_map(Index::of)
        .map(|read| (read.id(), read.dim() as usize))
        .collect();
    let body = body.id();
    let maps = nest.loops.maps;
    let operands = rewriter.operands(op);

    rewriter.before(op);
    let mut sizes = Vec::new();
    for source in sources {
        sizes.push(size_of(
            rewriter,
            operands[source.operand],
            source.dimension,
        )?);
    }
    let counters = build_loops(rewriter, &sizes)?;
    for (read, position) in counter_reads {
        rewriter.replace(read, [counters[position]]);
    }
    let mut elements = operands.clone();
    for (position, element) in elements.iter_mut().enumerate() {
        // An init that the region does not use may never have been written.
        let is_array = as_array(rewriter.context(), rewriter.value(*element).ty()).is_some();
        if is_array && rewriter.value(arguments[position]).is_used() {
            let subscripts = expand_map(rewriter, &maps[position], &counters);
            *element = memref::Load::build(rewriter, *element, &subscripts, None, None);
        }
    }
    for (position, value) in (input_count..).zip(rewriter.inline_yielding(body, &elements)) {
        let subscripts = expand_map(rewriter, &maps[position], &counters);
        memref::Store::build(rewriter, value, operands[position], &subscripts, None, None);
    }
    rewriter.erase(op);
    Some(())
}
