//! Reads and writes that may reorder dimensions and reach past the end.

use super::mask::Maskable;
use super::memory::{BASE, READS_UNLESS_TENSOR, effects_on};
use super::shapes::{MASK, expect_type, lanes_of};
use crate::common::checks::expect_indices;
use crate::common::constraints::{ELEMENT, INDEX, TENSOR, VECTOR};
use crate::common::syntax::{as_printed, parse_operand_list};
use crate::common::{Container, Shaped, element_type, vector_type};
use koine_ir::affine::{AffineExpr, AffineMap};
use koine_ir::declare::Key;
use koine_ir::definition::{Effects, EffectsOf, OPERAND_SEGMENTS};
use koine_ir::interfaces::Access;
use koine_ir::print::Printer;
use koine_ir::syntax::{OpParser, Parsed, Span};
use koine_ir::verify::expect_types;
use koine_ir::{Attr, Context, Diagnostic, Dimension, NewOp, Op, Type, Value, ValueId};

const MAP: Key<AffineMap> = TransferRead::PERMUTATION_MAP_KEY;
const IN_BOUNDS: Key<Vec<bool>> = TransferRead::IN_BOUNDS_KEY;

const MASKS_READ: Maskable = Maskable::over(|op| own_mask_shape(op, op.result(0))).with_pass_thru();
const MASKS_WRITE: Maskable = Maskable::over(|op| own_mask_shape(op, op.operand(0)));
const WRITES_UNLESS_TENSOR: EffectsOf = EffectsOf {
    effects: |op| effects_on(op, op.operand(1), Effects::WRITE),
};

koine_ir::ops! {
    /// Reads a vector from a memref or a tensor, from one element on.
    ///
    /// The map says along which dimension of the source each of the vector goes, or by 0 that it repeats. A lane that is
    /// past the end or masked off is `padding`. `in_bounds` promises, for each dimension, that none is past the end.
    pub TransferRead = "vector.transfer_read"(base: BASE, variadic indices: INDEX, padding = base via ELEMENT, optional mask: MASK) -> (vector: VECTOR) {
        properties(permutation_map: AffineMap, in_bounds: Vec<bool>),
        effects(READ), implements(Access::new(&[0], &[]), READS_UNLESS_TENSOR, MASKS_READ),
        syntax(parse_read, print_read),
        verify_types(|op| {
            expect_indices(*op, op.base(), op.indices())?;
            verify_transfer(*op, op.base(), op.vector(), op.mask())
        }),
    }

    /// Writes a vector as `vector.transfer_read` would read it, but for the lanes that are past the end or masked off.
    /// Of a tensor it gives a new one.
    pub TransferWrite = "vector.transfer_write"(vector: VECTOR, base: BASE, variadic indices: INDEX, optional mask: MASK) -> (optional result: TENSOR) {
        properties(permutation_map: AffineMap, in_bounds: Vec<bool>),
        effects(WRITE), implements(Access::new(&[], &[1]), WRITES_UNLESS_TENSOR, MASKS_WRITE),
        syntax(parse_write, print_write),
        verify_types(verify_write),
    }
}

/// The map that goes along the innermost `results` of so many `dimensions`.
fn innermost(dimensions: usize, results: usize) -> Option<AffineMap> {
    Some(AffineMap::projection(
        dimensions,
        dimensions.checked_sub(results)?..dimensions,
    ))
}

/// How many dimensions of `vector` are not those of the elements of `base`.
fn outer_rank(context: &Context, base: &Shaped<'_>, vector: &Shaped<'_>) -> Option<usize> {
    vector
        .rank()
        .checked_sub(Shaped::of(context, base.element).map_or(0, |element| element.rank()))
}

fn default_map(context: &Context, base: &Shaped<'_>, vector: &Shaped<'_>) -> Option<AffineMap> {
    if base.rank() == 0 && vector.shape == [Dimension::Fixed(1)] {
        return Some(AffineMap::new(0, [AffineExpr::Constant(0)]));
    }
    innermost(base.rank(), outer_rank(context, base, vector)?)
}

/// A mask has the dimensions of the vector that do not repeat, in the order that they have in memory.
fn mask_shape(map: &AffineMap, vector: &[Dimension]) -> Vec<Dimension> {
    let mut moving = Vec::new();
    for (result, &size) in map.results.iter().zip(vector) {
        if let Some(position) = result.simplified().as_dimension() {
            moving.push((position, size));
        }
    }
    moving.sort_by_key(|&(position, _)| position);
    let mut shape: Vec<_> = moving.into_iter().map(|(_, size)| size).collect();
    if shape.is_empty() {
        shape.push(Dimension::Fixed(1));
    }
    shape
}

fn own_mask_shape(op: Op<'_>, vector: Value<'_>) -> Vec<Dimension> {
    MAP.read(op)
        .map(|map| mask_shape(&map, lanes_of(vector)))
        .unwrap_or_default()
}

/// The bits in the innermost row of a vector, or in a scalar.
fn row_bits(context: &Context, ty: Type) -> Option<u128> {
    let length = Shaped::of(context, ty).and_then(|vector| vector.shape.last()?.count());
    let width = element_type(context, ty).bit_width(context)?;
    Some(u128::from(width) * u128::from(length.unwrap_or(1)))
}

fn verify_transfer(
    op: Op<'_>,
    base: Value<'_>,
    vector: Value<'_>,
    mask: Option<Value<'_>>,
) -> Result<(), Diagnostic> {
    let context = op.context();
    let source = Shaped::of_value(base);
    let map = MAP
        .read(op)
        .unwrap_or_else(|| AffineMap::identity(0))
        .simplified();
    let is_whole = match (
        row_bits(context, vector.ty()),
        row_bits(context, source.element),
    ) {
        (Some(row), Some(element)) => row.is_multiple_of(element),
        _ => element_type(context, vector.ty()) == source.element,
    };
    op.require(
        is_whole,
        "needs each row of its vector to be a whole number of elements",
    )?;
    let rank = outer_rank(context, &source, &Shaped::of_value(vector));
    op.require(
        rank == Some(map.results.len()),
        "needs a result in its map for each dimension of its vector",
    )?;
    op.require(
        map.symbols == 0 && map.dimensions as usize == source.rank(),
        "needs its map to take just the dimensions of its source",
    )?;
    op.require(
        IN_BOUNDS.get(op).len() == map.results.len(),
        "needs an entry in `in_bounds` for each result of its map",
    )?;
    let moving = map
        .results
        .iter()
        .filter(|&result| *result != AffineExpr::Constant(0));
    let is_projection = AffineMap::new(source.rank(), moving.cloned())
        .as_projection()
        .is_some();
    op.require(
        is_projection,
        "needs each result of its map to be 0 or a dimension of its own",
    )?;
    let Some(mask) = mask else { return Ok(()) };
    op.require(
        !VECTOR.allows(context, source.element),
        "cannot have a mask where the elements are vectors",
    )?;
    expect_type(
        op,
        "its mask",
        mask,
        vector_type(context, &own_mask_shape(op, vector), Type::I1),
    )
}

fn verify_write(op: TransferWrite<'_>) -> Result<(), Diagnostic> {
    expect_indices(*op, op.base(), op.indices())?;
    let map = op.permutation_map().simplified();
    op.require(
        !map.results.contains(&AffineExpr::Constant(0)),
        "cannot write several lanes to one element",
    )?;
    verify_transfer(*op, op.base(), op.vector(), op.mask())?;
    let tensor = [op.base().ty()]
        .into_iter()
        .filter(|&ty| TENSOR.allows(op.context(), ty));
    expect_types(*op, "its results", op.results().types(), tensor)
}

/// Reads `, %mask` if that is next, the attributes, and two types.
fn parse_tail<'c>(
    parser: &mut dyn OpParser<'c>,
    op: &mut NewOp<'c>,
) -> Parsed<(Option<Span>, [Type; 2])> {
    let mask = if parser.eat(",") {
        Some(parser.operand()?)
    } else {
        None
    };
    parser.attr_dict(op)?;
    parser.expect(":")?;
    let first = parser.ty()?;
    parser.expect(",")?;
    Ok((mask, [first, parser.ty()?]))
}

/// Gives `op` the properties that the text leaves out, and finds its mask.
fn complete<'c>(
    parser: &mut dyn OpParser<'c>,
    op: &mut NewOp<'c>,
    start: Span,
    base: Type,
    vector: Type,
    mask: Option<Span>,
) -> Parsed<Option<ValueId>> {
    let context = parser.context();
    let (Some(base), Some(vector)) = (Shaped::of(context, base), Shaped::of(context, vector))
    else {
        return Err(parser.error(
            parser.span_from(start),
            "expected a vector, and a memref or a tensor".into(),
        ));
    };
    if op.get_attr(MAP.name()).is_none() {
        op.attr(
            MAP.name(),
            default_map(context, &base, &vector).map(|map| Attr::affine_map(context, map)),
        );
    }
    let Some(map) = op
        .get_attr(MAP.name())
        .and_then(|map| map.as_affine_map(context))
    else {
        let message = "a vector with more dimensions than its source needs a `permutation_map`";
        return Err(parser.error(parser.span_from(start), message.into()));
    };
    if op.get_attr(IN_BOUNDS.name()).is_none() {
        IN_BOUNDS.set_on(op, vec![false; map.results.len()]);
    }
    let mask_type = vector_type(context, &mask_shape(map, vector.shape), Type::I1);
    mask.map(|mask| parser.resolve(mask, mask_type)).transpose()
}

fn parse_read<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let base = parser.operand()?;
    let indices = parse_operand_list(parser, "[", "]")?;
    parser.expect(",")?;
    let padding = parser.operand()?;
    let (mask, [base_type, vector]) = parse_tail(parser, op)?;
    let mask = complete(parser, op, base, base_type, vector, mask)?;
    op.operand(parser.resolve(base, base_type)?);
    op.operands(parser.resolve_all(&indices, &vec![Type::INDEX; indices.len()])?);
    op.operand(parser.resolve(padding, element_type(parser.context(), base_type))?);
    op.operands(mask).result(vector);
    Ok(())
}

fn parse_write<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let vector = parser.operand()?;
    parser.expect(",")?;
    let base = parser.operand()?;
    let indices = parse_operand_list(parser, "[", "]")?;
    let (mask, [vector_type, base_type]) = parse_tail(parser, op)?;
    let mask = complete(parser, op, vector, base_type, vector_type, mask)?;
    op.operand(parser.resolve(vector, vector_type)?)
        .operand(parser.resolve(base, base_type)?);
    op.operands(parser.resolve_all(&indices, &vec![Type::INDEX; indices.len()])?)
        .operands(mask);
    if Shaped::of(parser.context(), base_type)
        .is_some_and(|base| base.container == Container::Tensor)
    {
        op.result(base_type);
    }
    Ok(())
}

fn print_tail(printer: &mut Printer<'_>, op: Op<'_>, types: [Type; 2]) {
    for mask in op.operand_group(3) {
        printer.text(", ").value(mask);
    }
    let mut shown = vec![OPERAND_SEGMENTS];
    if let Some(map) = MAP.read(op)
        && innermost(map.dimensions as usize, map.results.len()) == Some(as_printed(printer, map))
    {
        shown.push(MAP.name());
    }
    if !IN_BOUNDS.get(op).contains(&true) {
        shown.push(IN_BOUNDS.name());
    }
    printer.attr_dict(op, &shown).text(" : ").types(types);
}

fn print_read(printer: &mut Printer<'_>, op: Op<'_>) {
    printer
        .text(" ")
        .value(op.operand(0))
        .text("[")
        .values(op.operand_group(1));
    printer.text("], ").values(op.operand_group(2));
    print_tail(printer, op, [op.operand(0).ty(), op.result(0).ty()]);
}

fn print_write(printer: &mut Printer<'_>, op: Op<'_>) {
    printer
        .text(" ")
        .values(op.operands().slice(0..2))
        .text("[")
        .values(op.operand_group(2))
        .text("]");
    print_tail(printer, op, [op.operand(0).ty(), op.operand(1).ty()]);
}
