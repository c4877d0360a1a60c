//! The ops of memref that make one descriptor out of another, or ask about one.

use super::Rule::{Custom, Same};
use super::memory::{head, result_sizes};
use super::{Table, VERIFIED};
use crate::code::Operand;
use crate::descriptor::{Descriptor, Unranked};
use crate::function::{Function, result_type};
use crate::types::{I8, I64};
use koine_ir::{Diagnostic, Op};
use koine_standard::common::mixed::Mixed;
use koine_standard::common::{Shaped, Slice, constant_integer};
use koine_standard::memref;

pub(super) const RULES: Table = &[
    (memref::MemorySpaceCast::DEF, Same),
    (memref::AssumeAlignment::DEF, Same),
    (memref::DistinctObjects::DEF, Same),
    (memref::Cast::DEF, Custom(cast)),
    (memref::SubView::DEF, Custom(subview)),
    (memref::ReinterpretCast::DEF, Custom(reinterpret)),
    (memref::View::DEF, Custom(view)),
    (memref::Transpose::DEF, Custom(transpose)),
    (memref::ExpandShape::DEF, Custom(expand)),
    (memref::CollapseShape::DEF, Custom(collapse)),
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
                pointer: code.spill(&value),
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

fn subview(function: &mut Function<'_, '_>, op: Op<'_>) -> Result<Vec<Operand>, Diagnostic> {
    let source = head(function, op, op.operand(0))?;
    let slice = Slice::of(op);
    let offsets = function.mixed(slice.offsets.entries());
    let sizes = function.mixed(slice.sizes.entries());
    let steps = function.mixed(slice.strides.entries());
    let code = &mut function.code;
    let mut view = Descriptor {
        sizes: Vec::new(),
        strides: Vec::new(),
        ..source.clone()
    };
    for (offset, stride) in offsets.iter().zip(&source.strides) {
        let distance = code.multiply(offset, stride);
        view.offset = code.add(&view.offset, &distance);
    }
    for dimension in memref::SubView::of(op)
        .and_then(memref::SubView::kept_dimensions)
        .expect(VERIFIED)
    {
        view.sizes.push(sizes[dimension].clone());
        view.strides
            .push(code.multiply(&steps[dimension], &source.strides[dimension]));
    }
    Ok(vec![view.pack(code)])
}

fn reinterpret(function: &mut Function<'_, '_>, op: Op<'_>) -> Result<Vec<Operand>, Diagnostic> {
    let slice = Slice::of(op);
    let view = Descriptor {
        offset: function.mixed(slice.offsets.entries()).remove(0),
        sizes: function.mixed(slice.sizes.entries()),
        strides: function.mixed(slice.strides.entries()),
        ..head(function, op, op.operand(0))?
    };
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

fn transpose(function: &mut Function<'_, '_>, op: Op<'_>) -> Result<Vec<Operand>, Diagnostic> {
    let order = memref::Transpose::of(op)
        .and_then(|op| op.permutation().as_projection())
        .expect(VERIFIED);
    let mut view = head(function, op, op.operand(0))?;
    for list in [&mut view.sizes, &mut view.strides] {
        *list = order.iter().map(|&from| list[from].clone()).collect();
    }
    Ok(vec![view.pack(&mut function.code)])
}

fn expand(function: &mut Function<'_, '_>, op: Op<'_>) -> Result<Vec<Operand>, Diagnostic> {
    let op = memref::ExpandShape::of(op).expect(VERIFIED);
    let source = head(function, *op, op.source())?;
    let sizes = function.mixed(Mixed::list(&op.static_output_shape(), op.output_shape()));
    let mut strides = vec![Operand::index(1); sizes.len()];
    for (group, stride) in op.reassociation().into_iter().zip(&source.strides) {
        let mut stride = stride.clone();
        for dimension in group.into_iter().rev() {
            strides[dimension as usize] = stride.clone();
            stride = function.code.multiply(&stride, &sizes[dimension as usize]);
        }
    }
    Ok(vec![
        Descriptor {
            sizes,
            strides,
            ..source
        }
        .pack(&mut function.code),
    ])
}

fn collapse(function: &mut Function<'_, '_>, op: Op<'_>) -> Result<Vec<Operand>, Diagnostic> {
    let op = memref::CollapseShape::of(op).expect(VERIFIED);
    let source = head(function, *op, op.source())?;
    let code = &mut function.code;
    let mut view = Descriptor {
        sizes: Vec::new(),
        strides: Vec::new(),
        ..source.clone()
    };
    for group in op.reassociation() {
        let mut size = source.sizes[group[0] as usize].clone();
        let mut stride = source.strides[group[0] as usize].clone();
        for &inner in &group[1..] {
            // The stride of a dimension of size 1 can be anything.
            let inner_size = &source.sizes[inner as usize];
            let is_unit = code.compare("icmp eq", inner_size, &Operand::index(1));
            stride = code.select(&is_unit, &stride, &source.strides[inner as usize]);
            size = code.multiply(&size, inner_size);
        }
        view.sizes.push(size);
        view.strides.push(stride);
    }
    Ok(vec![view.pack(code)])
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
    Ok([vec![base, source.offset], source.sizes, source.strides].concat())
}
