//! Copies that run beside the program.
//!
//! As in MLIR, all the operands are one list, which the maps divide, and the maps are plain attributes.

use super::numbering::{is_numbered_as_read, renumber};
use super::scope::{NEEDS_SCOPE, verify_inputs};
use super::syntax::{parse_subscripts, print_subscripts};
use crate::common::constraints::MEMREF;
use koine_ir::affine::AffineMap;
use koine_ir::declare::Key;
use koine_ir::print::Printer;
use koine_ir::syntax::{OpParser, Parsed};
use koine_ir::transform::Rewriter;
use koine_ir::verify::Scope;
use koine_ir::{Diagnostic, NewOp, Op, OpId, Type, Value, Values};

const TAG: Key<AffineMap> = Key::new("tag_map");
const START_MAPS: &[Key<AffineMap>] = &[Key::new("src_map"), Key::new("dst_map"), TAG];

koine_ir::ops! {
    /// Starts to copy elements from one memref to another, and marks an element of a third when it is done.
    /// After the number of elements may come a stride, and how many elements to copy at each.
    pub DmaStart = "affine.dma_start"(variadic operands) {
        effects(READ | WRITE), implements(NEEDS_SCOPE),
        syntax(|parser, op| parse_dma(parser, op, START_MAPS), |printer, op| print_dma(printer, op, START_MAPS)),
        verify(|op, scope| verify_dma(*op, scope, START_MAPS, &[1, 3])),
        fits_syntax_exactly(has_accesses_as_read), rewrite(|rewriter, op| renumber_accesses(rewriter, op, START_MAPS)),
    }

    /// Waits for the copy that marks an element of a memref, and takes the number of elements that it moves.
    pub DmaWait = "affine.dma_wait"(variadic operands) {
        effects(READ | WRITE), implements(NEEDS_SCOPE),
        syntax(|parser, op| parse_dma(parser, op, &[TAG]), |printer, op| print_dma(printer, op, &[TAG])),
        verify(|op, scope| verify_dma(*op, scope, &[TAG], &[1])),
        fits_syntax_exactly(has_accesses_as_read), rewrite(|rewriter, op| renumber_accesses(rewriter, op, &[TAG])),
    }
}

/// An element that a copy names.
pub(super) struct DmaAccess<'a> {
    pub(super) memref: Value<'a>,
    pub(super) map: AffineMap,
    pub(super) inputs: Values<'a>,
}

/// The elements that a copy names, and the sizes after them.
pub(super) struct DmaParts<'a> {
    pub(super) accesses: Vec<DmaAccess<'a>>,
    pub(super) sizes: Values<'a>,
}

impl<'a> DmaParts<'a> {
    pub(super) fn of(op: Op<'a>) -> Option<Self> {
        let mut rest = op.operands();
        let mut accesses = Vec::new();
        for key in if op.is(DmaStart::DEF) {
            START_MAPS
        } else {
            &[TAG]
        } {
            let map = key.read(op)?;
            let memref = rest.next()?;
            let inputs = rest.slice(0..map.input_count());
            rest = rest.slice(map.input_count()..usize::MAX);
            accesses.push(DmaAccess {
                memref,
                map,
                inputs,
            });
        }
        Some(Self {
            accesses,
            sizes: rest,
        })
    }
}

fn verify_dma(
    op: Op<'_>,
    scope: &Scope<'_>,
    keys: &[Key<AffineMap>],
    size_counts: &[usize],
) -> Result<(), Diagnostic> {
    let Some(parts) = DmaParts::of(op) else {
        let names: Vec<_> = keys.iter().map(|key| key.name()).collect();
        return Err(op.error(format_args!(
            "needs a memref and a map for each of `{}`",
            names.join("`, `")
        )));
    };
    for access in parts.accesses {
        op.require(
            MEMREF.allows(op.context(), access.memref.ty()),
            "takes only elements of ranked memrefs",
        )?;
        verify_inputs(
            op,
            scope,
            access.inputs,
            access.map.dimensions.saturating_add(access.map.symbols),
            0,
        )?;
    }
    let has_sizes =
        size_counts.contains(&parts.sizes.len()) && parts.sizes.types().all(|ty| ty == Type::INDEX);
    op.require(
        has_sizes,
        "needs an `index` for the number of elements, and for a stride two more",
    )
}

fn has_accesses_as_read(op: Op<'_>) -> bool {
    let Some(parts) = DmaParts::of(op) else {
        return false;
    };
    parts
        .accesses
        .iter()
        .all(|access| is_numbered_as_read(&access.map, &access.inputs))
}

fn renumber_accesses(rewriter: &mut Rewriter<'_>, op: OpId, keys: &[Key<AffineMap>]) -> Option<()> {
    let mut memref = 0;
    for &key in keys {
        if renumber(rewriter, op, key, memref + 1).is_some() {
            return Some(());
        }
        memref += 1 + key.read(rewriter.op(op))?.input_count();
    }
    None
}

fn parse_dma<'c>(
    parser: &mut dyn OpParser<'c>,
    op: &mut NewOp<'c>,
    keys: &[Key<AffineMap>],
) -> Parsed<()> {
    let mut memrefs = Vec::new();
    let mut inputs = Vec::new();
    for key in keys {
        memrefs.push(parser.operand()?);
        let subscripts = parse_subscripts(parser)?;
        op.attr(key.name(), subscripts.map);
        inputs.push(subscripts.resolve(parser)?);
        parser.expect(",")?;
    }
    let sizes = parser.operands()?;
    parser.attr_dict(op)?;
    parser.expect(":")?;
    let types = parser.types()?;
    for (memref, inputs) in parser
        .resolve_all(&memrefs, &types)?
        .into_iter()
        .zip(inputs)
    {
        op.operand(memref).operands(inputs);
    }
    op.operands(parser.resolve_all(&sizes, &vec![Type::INDEX; sizes.len()])?);
    Ok(())
}

fn print_dma(printer: &mut Printer<'_>, op: Op<'_>, keys: &[Key<AffineMap>]) {
    let Some(parts) = DmaParts::of(op) else {
        return;
    };
    printer.text(" ");
    for access in &parts.accesses {
        print_subscripts(
            printer.value(access.memref),
            &access.map,
            access.inputs.clone(),
        );
        printer.text(", ");
    }
    let shown: Vec<_> = keys.iter().map(|key| key.name()).collect();
    printer
        .values(parts.sizes)
        .attr_dict(op, &shown)
        .text(" : ");
    printer.types(parts.accesses.iter().map(|access| access.memref.ty()));
}
