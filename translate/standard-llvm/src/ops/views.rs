//! The ops of memref that make one descriptor out of another, or ask about one.

use super::Rule::{Custom, Same};
use super::memory::{head, result_sizes};
use super::{Table, VERIFIED};
use crate::code::Operand;
use crate::descriptor::{Descriptor, Unranked};
use crate::function::{Function, result_type};
use crate::types::{I8, I64};
use koine_ir::dialects::func;
use koine_ir::{Diagnostic, Op};
use koine_standard::common::{Shaped, constant_integer};
use koine_standard::memref;

pub(super) const RULES: Table = &[
    (memref::MemorySpaceCast::DEF, Same),
    (memref::AssumeAlignment::DEF, Same),
    (memref::DistinctObjects::DEF, Same),
    (memref::Cast::DEF, Custom(cast)),
    (memref::SubView::DEF, Custom(changed_view)),
    (memref::ReinterpretCast::DEF, Custom(changed_view)),
    (memref::View::DEF, Custom(view)),
    (memref::Transpose::DEF, Custom(changed_view)),
    (memref::ExpandShape::DEF, Custom(changed_view)),
    (memref::CollapseShape::DEF, Custom(changed_view)),
    (memref::Reshape::DEF, Custom(reshape)),
    (memref::Dim::DEF, Custom(size)),
    (memref::Rank::DEF, Custom(rank)),
    (memref::ExtractStridedMetadata::DEF, Custom(metadata)),
    (
        memref::ExtractAlignedPointerAsIndex::DEF,
        Custom(|function, op| {
            let aligned = head(function, op, op.operand(0))?.aligned;
            Ok(vec![function.code.cast("ptrtoint", &aligned, I64)])
        }),
    ),
];

fn cast(function: &mut Function<'_, '_>, op: Op<'_>) -> Result<Vec<Operand>, Diagnostic> {
    let value = function.get(op.operand(0));
    let source = Shaped::of_value(op.operand(0));
    let code = &mut function.code;
    Ok(vec![
        match (source.is_ranked, Shaped::of_value(op.result(0)).is_ranked) {
            (true, false) => Unranked {
                rank: Operand::index(source.rank() as i64),
                pointer: if op.result(0).users().any(may_keep) {
                    code.spill(&value)
                } else {
                    code.spill_in_place(&value)
                },
            }
            .pack(code),
            (false, true) => {
                let pointer = Unranked::unpack(code, &value).pointer;
                code.load(&result_type(op)?, &pointer)
            }
            _ => value,
        },
    ])
}

/// Whether an unranked memref that `user` takes may still be there when the cast that gave it runs again.
fn may_keep(user: Op<'_>) -> bool {
    let only_reads = [
        func::Call::DEF,
        memref::Rank::DEF,
        memref::Dim::DEF,
        memref::Copy::DEF,
    ];
    let gives_ranked = user.is(memref::Cast::DEF) && Shaped::of_value(user.result(0)).is_ranked;
    !gives_ranked && !only_reads.iter().any(|def| user.is(def))
}

fn changed_view(function: &mut Function<'_, '_>, op: Op<'_>) -> Result<Vec<Operand>, Diagnostic> {
    let mut view = head(function, op, op.operand(0))?;
    let change = memref::ViewChange::of(op, |entry| function.mixed(entry)).expect(VERIFIED);
    view.layout = change.apply(&mut function.code, &view.layout);
    Ok(vec![view.pack(&mut function.code)])
}

fn view(function: &mut Function<'_, '_>, op: Op<'_>) -> Result<Vec<Operand>, Diagnostic> {
    let source = head(function, op, op.operand(0))?;
    let shift = function.get(op.operand(1));
    let sizes = result_sizes(function, op, op.operand_group(2));
    let code = &mut function.code;
    let aligned = code.advance(&source.aligned, &I8, &shift);
    Ok(vec![
        Descriptor::contiguous(code, source.allocated, aligned, sizes).pack(code),
    ])
}

fn reshape(function: &mut Function<'_, '_>, op: Op<'_>) -> Result<Vec<Operand>, Diagnostic> {
    let result = Shaped::of_value(op.result(0));
    op.require(
        result.is_ranked,
        "can be written as LLVM IR only if its result is ranked",
    )?;
    let source = head(function, op, op.operand(0))?;
    let shape = function.memref(op, op.operand(1))?;
    let code = &mut function.code;
    let mut sizes = Vec::new();
    for (dimension, size) in (0..).zip(result.sizes()) {
        sizes.push(size.map(Operand::index).unwrap_or_else(|| {
            let address = shape.address(code, &[Operand::index(dimension)]);
            let size = code.load(&shape.element, &address);
            code.resize("sext", &size, I64)
        }));
    }
    Ok(vec![
        Descriptor::contiguous(code, source.allocated, source.aligned, sizes).pack(code),
    ])
}

fn size(function: &mut Function<'_, '_>, op: Op<'_>) -> Result<Vec<Operand>, Diagnostic> {
    let source = Shaped::of_value(op.operand(0));
    let dimension = function.get(op.operand(1));
    if !source.is_ranked {
        let value = function.get(op.operand(0));
        return Ok(vec![
            Unranked::unpack(&mut function.code, &value).size(&mut function.code, &dimension),
        ]);
    }
    let memref = function.memref(op, op.operand(0))?;
    let code = &mut function.code;
    if let Some(known) =
        constant_integer(op.operand(1)).filter(|&known| (0..source.rank() as i64).contains(&known))
    {
        return Ok(vec![memref.size(code, known as usize)]);
    }
    let mut size = Operand::poison(I64);
    for candidate in 0..source.rank() {
        let is_asked = code.compare("icmp eq", &dimension, &Operand::index(candidate as i64));
        let own = memref.size(code, candidate);
        size = code.select(&is_asked, &own, &size);
    }
    Ok(vec![size])
}

fn rank(function: &mut Function<'_, '_>, op: Op<'_>) -> Result<Vec<Operand>, Diagnostic> {
    let source = Shaped::of_value(op.operand(0));
    if source.is_ranked {
        return Ok(vec![Operand::index(source.rank() as i64)]);
    }
    let value = function.get(op.operand(0));
    Ok(vec![Unranked::unpack(&mut function.code, &value).rank])
}

fn metadata(function: &mut Function<'_, '_>, op: Op<'_>) -> Result<Vec<Operand>, Diagnostic> {
    let source = head(function, op, op.operand(0))?;
    let code = &mut function.code;
    let base =
        Descriptor::contiguous(code, source.allocated, source.aligned, Vec::new()).pack(code);
    let layout = source.layout;
    Ok([vec![base, layout.offset], layout.sizes, layout.strides].concat())
}
