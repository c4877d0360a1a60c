//! Sums of products.

use super::CombiningKind;
use super::mask::{Maskable, PURE_UNLESS_MASKED};
use super::shapes::{RANKED_VECTOR, expect_type, is_scalable, lanes_of, vector_or_scalar};
use crate::common::checks::expect_same_elements;
use crate::common::constraints::{VECTOR, is_integer, is_signless};
use crate::common::traits_dictionary::{parse_traits, print_traits};
use crate::common::{Shaped, element_type, vector_type};
use koine_ir::affine::AffineMap;
use koine_ir::print::Printer;
use koine_ir::syntax::{OpParser, Parsed};
use koine_ir::{Diagnostic, Dimension, NewOp, Op};
use rustc_hash::FxHashSet;

koine_ir::enums! {
    /// What a loop of a contraction does.
    pub IteratorKind = "vector.iterator_type" {
        /// Each round has a lane of the result to itself.
        Parallel as "parallel",
        /// Its rounds are combined.
        Reduction as "reduction",
    }
}

const MASKS_LOOPS: Maskable = Maskable::over(|op| {
    Contract::of(op)
        .and_then(Contract::loop_sizes)
        .unwrap_or_default()
});
const MASKS_RESULT: Maskable = Maskable::over(|op| lanes_of(op.result(0)).to_vec());

koine_ir::ops! {
    /// Runs a nest of loops that multiplies a lane of each operand, and combines the product into a lane of `acc`.
    /// The three maps say which lanes those are. The operands are first widened to the type of `acc`.
    pub Contract = "vector.contract"(lhs: RANKED_VECTOR, rhs: RANKED_VECTOR, acc) -> (result = acc) {
        properties(indexing_maps: Vec<AffineMap>, iterator_types: Vec<IteratorKind>, kind: CombiningKind = CombiningKind::Add),
        traits(SPECULATABLE), effects(PURE), implements(MASKS_LOOPS, PURE_UNLESS_MASKED),
        syntax(parse_contract, print_contract),
        verify_types(verify_contract),
    }

    /// Multiplies each lane of a vector by each of another, or by a scalar, and combines the products into `acc`.
    pub OuterProduct = "vector.outerproduct"(lhs: RANKED_VECTOR, rhs, optional acc = result) -> (result: RANKED_VECTOR) {
        properties(kind: CombiningKind = CombiningKind::Add),
        traits(SPECULATABLE), effects(PURE), implements(MASKS_RESULT, PURE_UNLESS_MASKED),
        syntax(parse_outer_product, print_outer_product),
        verify_types(verify_outer_product),
    }
}

impl Contract<'_> {
    /// How many rounds each loop has, if the two operands say that and agree on it.
    pub fn loop_sizes(self) -> Option<Vec<Dimension>> {
        let mut sizes: Vec<Option<Dimension>> = vec![None; self.iterator_types().len()];
        for (map, operand) in self.indexing_maps().iter().zip([self.lhs(), self.rhs()]) {
            for (position, &size) in map.as_projection()?.into_iter().zip(lanes_of(operand)) {
                if sizes.get_mut(position)?.get_or_insert(size).count() != size.count() {
                    return None;
                }
            }
        }
        sizes.into_iter().collect()
    }
}

fn verify_contract(op: Contract<'_>) -> Result<(), Diagnostic> {
    let context = op.context();
    expect_same_elements(*op, op.lhs(), op.rhs())?;
    let element = Shaped::of_value(op.lhs()).element;
    op.require(
        !is_integer(context, element) || is_signless(context, element),
        "takes only signless integers",
    )?;
    let kinds = op.iterator_types();
    let maps = op.indexing_maps();
    op.require(
        maps.len() == 3,
        "needs a map for each of its three operands",
    )?;
    let mut loops = Vec::new();
    for (map, operand) in maps.iter().zip(op.operands()) {
        match map.as_projection() {
            Some(picked)
                if map.dimensions as usize == kinds.len()
                    && picked.len() == lanes_of(operand).len() =>
            {
                loops.push(picked)
            }
            _ => {
                return Err(op.error(
                    "needs each map to pick a different loop for each dimension of its operand",
                ));
            }
        }
    }
    let of_left: FxHashSet<usize> = loops[0].iter().copied().collect();
    let mut contracted = 0;
    for &position in &loops[1] {
        if of_left.contains(&position) && kinds[position] == IteratorKind::Reduction {
            contracted += 1;
        }
    }
    op.require(
        contracted > 0,
        "needs a reduction that runs over both operands",
    )?;
    let Some(sizes) = op.loop_sizes() else {
        return Err(op.error("needs its operands to give each loop one size"));
    };
    let shape: Vec<_> = loops[2].iter().map(|&position| sizes[position]).collect();
    op.require(
        shape.is_empty() == (contracted == kinds.len()),
        "gives a scalar exactly if all its loops are reductions over both operands",
    )?;
    let element = element_type(context, op.acc().ty());
    expect_type(
        *op,
        "its result",
        op.result(),
        vector_or_scalar(context, &shape, element),
    )?;
    op.kind().expect_for(*op, element)
}

const TRAITS: &[&str] = &[
    Contract::INDEXING_MAPS_KEY.name(),
    Contract::ITERATOR_TYPES_KEY.name(),
    Contract::KIND_KEY.name(),
];

fn parse_contract<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    parse_traits(parser, op, IteratorKind::DEF)?;
    let operands = parser.operands()?;
    parser.attr_dict(op)?;
    parser.expect(":")?;
    let mut types = parser.types()?;
    parser.expect("into")?;
    let result = parser.ty()?;
    types.push(result);
    op.operands(parser.resolve_all(&operands, &types)?)
        .result(result);
    Ok(())
}

fn print_contract(printer: &mut Printer<'_>, op: Op<'_>) {
    print_traits(printer, op, TRAITS, IteratorKind::DEF);
    printer
        .text(" ")
        .values(op.operands())
        .attr_dict(op, TRAITS);
    printer
        .text(" : ")
        .types(op.operands().slice(0..2).types())
        .text(" into ")
        .ty(op.result(0).ty());
}

fn verify_outer_product(op: OuterProduct<'_>) -> Result<(), Diagnostic> {
    expect_same_elements(*op, op.lhs(), op.rhs())?;
    let lhs = Shaped::of_value(op.lhs());
    let rhs = lanes_of(op.rhs());
    let is_scalar = !VECTOR.allows(op.context(), op.rhs().ty());
    op.require(
        lhs.rank() == 1 && (is_scalar || rhs.len() == 1),
        "takes vectors of one dimension",
    )?;
    op.require(
        is_scalar || !lhs.is_scalable() || is_scalable(rhs[0]),
        "cannot have only its first operand scalable",
    )?;
    expect_type(
        *op,
        "its result",
        op.result(),
        lhs.with_shape(op.context(), &[lhs.shape, rhs].concat()),
    )?;
    op.kind().expect_for(*op, lhs.element)
}

fn parse_outer_product<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let context = parser.context();
    let operands = parser.operands()?;
    parser.attr_dict(op)?;
    parser.expect(":")?;
    let start = parser.next_span();
    let lhs = parser.ty()?;
    parser.expect(",")?;
    let rhs = parser.ty()?;
    let Some(vector) = Shaped::of(context, lhs).filter(|_| VECTOR.allows(context, lhs)) else {
        return Err(parser.error(start, "expected a vector type".into()));
    };
    let mut shape = vector.shape.to_vec();
    if VECTOR.allows(context, rhs) {
        shape.extend(Shaped::of(context, rhs).map_or(&[][..], |rhs| rhs.shape));
    }
    let result = vector_type(context, &shape, vector.element);
    let types = [lhs, rhs, result];
    op.operands(parser.resolve_all(&operands, &types[..operands.len().clamp(2, 3)])?)
        .result(result);
    Ok(())
}

fn print_outer_product(printer: &mut Printer<'_>, op: Op<'_>) {
    printer.text(" ").values(op.operands());
    // MLIR shows the kind whenever there is something to combine with.
    if op.operands().len() == 3 {
        printer.text(" ").attr(op.attributes());
    } else {
        printer.attr_dict(op, &[]);
    }
    printer.text(" : ").types(op.operands().slice(0..2).types());
}
