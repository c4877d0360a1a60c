//! Building composites and taking them apart.

use super::family::*;
use crate::constraints::*;
use crate::structural::has_only_debug_attrs;
use crate::types::{CooperativeMatrix, component, constituent, constituent_count, is_regular};
use koine_ir::definition::AttrConstraint;
use koine_ir::print::Printer;
use koine_ir::syntax::{OpParser, Parsed};
use koine_ir::{Attr, Context, Diagnostic, NewOp, Op, Type};

const INDICES: &str = <Extract>::INDICES_KEY.name();

instructions! {
    in op;

    /// Builds a composite from its constituents. A vector can also be built from shorter ones.
    [CompositeConstruct]
    Construct(variadic constituents: VALUE) -> (result: VALUE) {
        effects(PURE),
        format("$constituents attr-dict `:` `(` type(operands) `)` `->` type($result)"),
        verify_types(verify_construct),
    }

    /// The part of a composite that the indices lead to.
    [CompositeExtract]
    Extract(composite: VALUE) -> (result: VALUE) {
        properties(indices: Vec<u32> where AttrConstraint::I32_LIST),
        effects(PURE),
        syntax(parse_extract, print_extract),
        fits_syntax(extract_fits),
        fits_mlir_syntax(has_only_debug_attrs),
        verify_types(|op| verify_part(*op, op.composite().ty(), "its result", op.result().ty())),
    }

    /// A copy of a composite, with the part that the indices lead to replaced.
    [CompositeInsert]
    Insert(object: VALUE, composite: VALUE) -> (result: VALUE = composite) {
        properties(indices: Vec<u32> where AttrConstraint::I32_LIST),
        effects(PURE),
        format("$object `,` $composite `` $indices attr-dict `:` type($object) `into` type($composite)"),
        fits_mlir_syntax(has_only_debug_attrs),
        verify_types(|op| verify_part(*op, op.composite().ty(), "`object`", op.object().ty())),
    }

    /// The same value under a new id.
    [CopyObject]
    CopyObject(operand: VALUE) -> (result: VALUE = operand) {
        effects(PURE),
        format(RESULT_TYPED),
    }.for_any_type()

    /// The component of a vector at an index that is known only at run time.
    [VectorExtractDynamic]
    ExtractDynamic(vector: VECTOR, index: INT) -> (result: VALUE = vector via COMPONENT) {
        effects(PURE),
        format("$vector `[` $index `]` attr-dict `:` type($vector) `,` type($index)"),
    }

    /// A copy of a vector, with the component at a run-time index replaced.
    [VectorInsertDynamic]
    InsertDynamic(
        vector: VECTOR,
        component: VALUE = vector via COMPONENT,
        index: INT,
    ) -> (result: VECTOR = vector) {
        effects(PURE),
        format("$component `,` $vector `[` $index `]` attr-dict `:` type($vector) `,` type($index)"),
    }

    /// Picks components from two vectors, which are numbered as if joined. -1 picks an undefined one.
    [VectorShuffle]
    Shuffle(first: VECTOR, second: VECTOR) -> (result: VECTOR) {
        properties(components: Vec<u32> where AttrConstraint::I32_LIST),
        effects(PURE),
        format("attr-dict $components $first `,` $second \
            `:` type($first) `,` type($second) `->` type($result)"),
        verify_types(verify_shuffle),
    }
}

fn verify_construct(op: Construct<'_>) -> Result<(), Diagnostic> {
    let context = op.context();
    let ty = op.result().ty();
    let is_vector = ty.as_vector(context).is_some();
    let mut given = 0;
    for operand in op.operands().types() {
        let (count, found) = match operand.as_vector(context) {
            Some(shorter) if is_vector => shorter,
            _ => (1, operand),
        };
        match constituent(context, ty, given) {
            Some(wanted) => expect_type(*op, "each constituent", found, wanted)?,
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
    let indices = indices.as_array(context).unwrap_or_default();
    if indices.is_empty() {
        return Err("needs at least one index, as in `[0 : i32]`".into());
    }
    let mut ty = composite;
    for index in indices {
        let index = index
            .as_bits(context)
            .ok_or("needs integer indices")?
            .low_word();
        let is_in_range = constituent_count(context, ty).is_none_or(|count| index < count);
        ty = match constituent(context, ty, index) {
            Some(part) if is_in_range => part,
            _ => {
                return Err(format!(
                    "has the index {index}, but `{}` has no such part",
                    ty.display(context)
                ));
            }
        };
    }
    Ok(ty)
}

fn indexed_type(op: Op<'_>, composite: Type) -> Result<Type, String> {
    part_type(
        op.context(),
        composite,
        op.attr(INDICES).unwrap_or(Attr::UNIT),
    )
}

fn verify_part(op: Op<'_>, composite: Type, what: &str, found: Type) -> Result<(), Diagnostic> {
    match indexed_type(op, composite) {
        Ok(wanted) => expect_type(op, what, found, wanted),
        Err(_) if is_regular(op.context(), composite) => Ok(()),
        Err(mistake) => Err(op.error(mistake)),
    }
}

/// The syntax leaves out the result's type, so that must follow from the composite's.
fn extract_fits(op: Op<'_>) -> bool {
    let composite = op.operand(0).ty();
    !is_regular(op.context(), composite) || indexed_type(op, composite).is_ok()
}

fn parse_extract<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let composite = parser.operand()?;
    let start = parser.next_span();
    let indices = parser.attribute()?;
    let span = parser.span_from(start);
    op.attr(INDICES, indices);
    parser.attr_dict(op)?;
    parser.expect(":")?;
    let ty = parser.ty()?;
    op.operand(parser.resolve(composite, ty)?);
    match part_type(op.context(), ty, indices) {
        Ok(part) => op.result(part),
        Err(mistake) => {
            return Err(parser.error(span, format!("`spirv.CompositeExtract` {mistake}")));
        }
    };
    Ok(())
}

fn print_extract(printer: &mut Printer<'_>, op: Op<'_>) {
    printer.text(" ").value(op.operand(0));
    printer.optional(op.attr(INDICES), Printer::attr);
    printer.attr_dict(op, &[INDICES]);
    printer.text(" : ").ty(op.operand(0).ty());
}

fn verify_shuffle(op: Shuffle<'_>) -> Result<(), Diagnostic> {
    let context = op.context();
    let result = op.result().ty();
    let mut available = 0;
    for ty in op.operands().types() {
        expect_type(
            *op,
            "each component",
            component(context, ty),
            component(context, result),
        )?;
        available += u64::from(extent(context, ty).rows);
    }
    let picks = op.components();
    let wanted = extent(context, result).rows;
    op.require(
        picks.len() == wanted as usize,
        format_args!(
            "picks {} components, but its result has {wanted}",
            picks.len()
        ),
    )?;
    for pick in picks {
        op.require(
            pick == u32::MAX || u64::from(pick) < available,
            format_args!("picks component {pick}, but its operands have only {available}"),
        )?;
    }
    Ok(())
}
