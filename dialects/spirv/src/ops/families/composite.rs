//! Building composites and taking them apart.

use super::*;
use crate::grammar::op::*;
use crate::ops::constraints::*;
use crate::ops::has_only_debug_attrs;
use crate::types::{CooperativeMatrix, component, constituent, constituent_count, is_regular};
use koine_ir::definition::*;
use koine_ir::print::Printer;
use koine_ir::syntax::{OpParser, Parsed};
use koine_ir::{Attr, Context, NewOp, Op, Type};

const INDICES: &[PropertyDef] = &[PropertyDef::new("indices", AttrConstraint::I32_LIST)];
const COMPOSITE: ValueDef = ValueDef::new("composite", VALUE);
const RESULT: &[ValueDef] = &[ValueDef::new("result", VALUE)];
const VECTOR_OPERAND: ValueDef = ValueDef::new("vector", VECTOR);
const INDEX: ValueDef = ValueDef::new("index", INT);

pub(super) static FAMILIES: &[Family] = &[
    family(
        pure("Builds a composite from its constituents. A vector can also be built from shorter ones.")
            .operands(&[ValueDef::new("constituents", VALUE).variadic()])
            .results(RESULT)
            .format("$constituents attr-dict `:` `(` type(operands) `)` `->` type($result)")
            .verify_types(verify_construct),
        &[CompositeConstruct],
    ),
    family(
        pure("The part of a composite that the indices lead to.")
            .operands(&[COMPOSITE])
            .results(RESULT)
            .properties(INDICES)
            .syntax(parse_extract, print_extract)
            .fits_syntax(|op| {
                has_only_debug_attrs(op)
                    && (!is_regular(op.context(), op.operand(0).ty()) || indexed_type(op, op.operand(0).ty()).is_ok())
            })
            .verify_types(|op| verify_part(op, op.operand(0).ty(), "its result", op.result(0).ty())),
        &[CompositeExtract],
    ),
    family(
        pure("A copy of a composite, with the part that the indices lead to replaced.")
            .operands(&[ValueDef::new("object", VALUE), COMPOSITE])
            .results(&[ValueDef::new("result", VALUE).same_as("composite")])
            .properties(INDICES)
            .format("$object `,` $composite `` $indices attr-dict `:` type($object) `into` type($composite)")
            .fits_syntax(has_only_debug_attrs)
            .verify_types(|op| verify_part(op, op.operand(1).ty(), "`object`", op.operand(0).ty())),
        &[CompositeInsert],
    ),
    family(uniform!("The same value under a new id.", VALUE, ["operand"], same_as).format(RESULT_TYPED), &[CopyObject])
        .for_any_type(),
    family(
        pure("The component of a vector at an index that is known only at run time.")
            .operands(&[VECTOR_OPERAND, INDEX])
            .results(&[ValueDef::new("result", VALUE).derived(COMPONENT, "vector")])
            .format("$vector `[` $index `]` attr-dict `:` type($vector) `,` type($index)"),
        &[VectorExtractDynamic],
    ),
    family(
        pure("A copy of a vector, with the component at a run-time index replaced.")
            .operands(&[VECTOR_OPERAND, ValueDef::new("component", VALUE).derived(COMPONENT, "vector"), INDEX])
            .results(&[ValueDef::new("result", VECTOR).same_as("vector")])
            .format("$component `,` $vector `[` $index `]` attr-dict `:` type($vector) `,` type($index)"),
        &[VectorInsertDynamic],
    ),
    family(
        pure("Picks components from two vectors, which are numbered as if joined. -1 picks an undefined one.")
            .operands(&[ValueDef::new("first", VECTOR), ValueDef::new("second", VECTOR)])
            .results(&[ValueDef::new("result", VECTOR)])
            .properties(&[PropertyDef::new("components", AttrConstraint::I32_LIST)])
            .format("attr-dict $components $first `,` $second `:` type($first) `,` type($second) `->` type($result)")
            .verify_types(verify_shuffle),
        &[VectorShuffle],
    ),
];

fn verify_construct(op: Op<'_>) -> Checked {
    let context = op.context();
    let ty = op.result(0).ty();
    let is_vector = ty.as_vector(context).is_some();
    let mut given = 0;
    for operand in op.operands().types() {
        let (count, found) = operand
            .as_vector(context)
            .filter(|_| is_vector)
            .unwrap_or((1, operand));
        match constituent(context, ty, given) {
            Some(wanted) => expect_type(op, "each constituent", found, wanted)?,
            None if given == 0 => {
                return Err(op.error(format_args!("cannot build `{}`", ty.display(context))));
            }
            None => {}
        }
        given += u64::from(count);
    }
    let wanted = if CooperativeMatrix::of(context, ty).is_some() {
        1
    } else {
        constituent_count(context, ty).unwrap_or(given)
    };
    op.require(
        given == wanted,
        format_args!("has {given} constituents, but its result needs {wanted}"),
    )
}

/// The type that `indices` lead to. The error is the rest of a sentence about the op.
fn part_type(context: &Context, composite: Type, indices: Attr) -> Result<Type, String> {
    let indices = indices
        .as_array(context)
        .filter(|indices| !indices.is_empty())
        .ok_or("needs at least one index, as in `[0 : i32]`")?;
    indices.iter().try_fold(composite, |ty, index| {
        let index = index
            .as_bits(context)
            .ok_or("needs integer indices")?
            .low_word();
        let part = constituent(context, ty, index)
            .filter(|_| constituent_count(context, ty).is_none_or(|count| index < count));
        part.ok_or_else(|| {
            format!(
                "has the index {index}, but `{}` has no such part",
                ty.display(context)
            )
        })
    })
}

fn indexed_type(op: Op<'_>, composite: Type) -> Result<Type, String> {
    part_type(
        op.context(),
        composite,
        op.attr("indices").unwrap_or(Attr::UNIT),
    )
}

fn verify_part(op: Op<'_>, composite: Type, what: &str, found: Type) -> Checked {
    match indexed_type(op, composite) {
        Ok(wanted) => expect_type(op, what, found, wanted),
        Err(_) if is_regular(op.context(), composite) => Ok(()),
        Err(mistake) => Err(op.error(mistake)),
    }
}

fn parse_extract<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let composite = parser.operand()?;
    let start = parser.next_span();
    let indices = parser.attribute()?;
    let place = parser.span_from(start);
    parser.attr_dict(op.attr("indices", indices))?;
    parser.expect(":")?;
    let ty = parser.ty()?;
    op.operand(parser.resolve(composite, ty)?);
    let part = part_type(op.context(), ty, indices);
    op.result(
        part.map_err(|mistake| parser.error(place, format!("`spirv.CompositeExtract` {mistake}")))?,
    );
    Ok(())
}

fn print_extract(printer: &mut Printer<'_>, op: Op<'_>) {
    printer
        .text(" ")
        .value(op.operand(0))
        .optional(op.attr("indices"), Printer::attr);
    printer
        .attr_dict(op, &["indices"])
        .text(" : ")
        .ty(op.operand(0).ty());
}

fn verify_shuffle(op: Op<'_>) -> Checked {
    let context = op.context();
    let result = op.result(0).ty();
    for ty in op.operands().types() {
        expect_type(
            op,
            "each component",
            component(context, ty),
            component(context, result),
        )?;
    }
    let picks = op
        .attr("components")
        .and_then(|picks| picks.as_array(context))
        .unwrap_or(&[]);
    let wanted = extent(context, result).0;
    let available = op
        .operands()
        .types()
        .map(|ty| u64::from(extent(context, ty).0))
        .sum();
    op.require(
        picks.len() == wanted as usize,
        format_args!(
            "picks {} components, but its result has {wanted}",
            picks.len()
        ),
    )?;
    match picks
        .iter()
        .filter_map(|&pick| crate::attr_word(context, pick))
        .find(|&pick| pick != u32::MAX && u64::from(pick) >= available)
    {
        Some(pick) => Err(op.error(format_args!(
            "picks component {pick}, but its operands have only {available}"
        ))),
        None => Ok(()),
    }
}
