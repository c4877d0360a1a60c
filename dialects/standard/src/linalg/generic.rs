//! `linalg.generic`, and the ops that stand in the region of any nest.

use super::structured::{EFFECTS, point_type, sizes_of, verify_body, verify_structure};
use super::syntax::{name_argument, parse_operands, print_operands};
use super::{IteratorKind, Loops, Structure, Structured};
use crate::common::constraints::{INDEX, SHAPED, TENSOR};
use crate::common::syntax::{parse_arrow_types, print_arrow_types};
use crate::common::traits_dictionary::{parse_traits, print_traits};
use koine_ir::affine::AffineMap;
use koine_ir::definition::{Folded, OPERAND_SEGMENTS};
use koine_ir::print::{Printer, Style};
use koine_ir::syntax::{OpParser, Parsed};
use koine_ir::verify::expect_types;
use koine_ir::{Attr, Diagnostic, NewOp, Op, Text, Type};

const STRUCTURE: Structure = Structure::new(|op| {
    Some(Loops {
        kinds: Generic::ITERATOR_TYPES_KEY.read(op)?,
        maps: Generic::INDEXING_MAPS_KEY.read(op)?,
    })
});

koine_ir::ops! {
    /// A nest of loops that spells out its maps, the kinds of its loops and its region.
    pub Generic = "linalg.generic"(variadic inputs, variadic inits: SHAPED) -> (variadic results: TENSOR) {
        properties(indexing_maps: Vec<AffineMap>, iterator_types: Vec<IteratorKind>, doc: Option<Text>, library_call: Option<Text>),
        regions(body), implicit_terminator(Yield::DEF),
        implements(STRUCTURE, EFFECTS),
        syntax(parse_generic, print_generic),
        argument_name(|op, argument| name_argument(op, argument, "out")),
        verify_types(|op| verify_structure(*op)), verify(|op, _| verify_body(*op)),
    }

    /// Ends the region of a nest, and gives the new element of each init.
    pub Yield = "linalg.yield"(variadic values) {
        traits(TERMINATOR | SPECULATABLE), effects(PURE),
        format("$values attr-dict (`:` type($values)^)?"),
        verify(|op, _| {
            let inits = nest_around(*op)?.inits.types();
            expect_types(*op, "its operands", op.values().types(), inits.map(|ty| point_type(op.context(), ty)))
        }),
    }

    /// Gives the counter of one loop of the nest that it stands in.
    pub Index = "linalg.index"() -> (result: INDEX = _) {
        properties(dim: u64),
        // That of a nest inside another is not the same as the outer one's.
        effects(CONVERGENT),
        format("$dim attr-dict `:` type($result)"),
        verify(|op, _| {
            let count = nest_around(*op)?.loops.kinds.len();
            op.require(op.dim() < count as u64, format_args!("asks for loop {} of {count}", op.dim()))
        }),
        fold(fold_index),
    }
}

fn nest_around(op: Op<'_>) -> Result<Structured<'_>, Diagnostic> {
    op.parent()
        .and_then(Structured::of)
        .ok_or_else(|| op.error("must be directly inside a nest of linalg"))
}

/// A loop with one round counts only to 0.
fn fold_index(op: Index<'_>) -> Option<Folded> {
    let nest = Generic::of(op.parent()?)?;
    let source = *Structured::of(*nest)?
        .size_sources()?
        .get(op.dim() as usize)?;
    if *sizes_of(nest.operand(source.operand)).get(source.dimension)? != Some(1) {
        return None;
    }
    Some(Attr::integer(op.context(), Type::INDEX, 0).into())
}

const TRAITS: &[&str] = &[
    Generic::DOC_KEY.name(),
    Generic::INDEXING_MAPS_KEY.name(),
    Generic::ITERATOR_TYPES_KEY.name(),
    Generic::LIBRARY_CALL_KEY.name(),
];

fn parse_generic<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    parse_traits(parser, op, IteratorKind::DEF)?;
    parse_operands(parser, op)?;
    if parser.eat("attrs") {
        parser.expect("=")?;
        parser.attr_dict(op)?;
    }
    parser.region(op, &[])?;
    op.results(parse_arrow_types(parser)?);
    Ok(())
}

fn print_generic(printer: &mut Printer<'_>, op: Op<'_>) {
    print_traits(printer, op, TRAITS, IteratorKind::DEF);
    print_operands(printer, op);
    if op.other_attrs().next().is_some() {
        printer.text(if printer.style() == Style::Mlir {
            " attrs = "
        } else {
            " attrs ="
        });
        printer.attr_dict(op, &[TRAITS, &[OPERAND_SEGMENTS]].concat());
    }
    printer.text(" ").region(op.region(0));
    print_arrow_types(printer, op.results());
}
