//! Building and taking apart vectors, matrices, arrays and structs.

use super::{Constant, INTEGER, slots};
use crate::attributes::Capabilities;
use crate::interpreter::evaluate::fold;
use crate::types::{Pointer, Scalar, Shape, Struct, element, element_count, element_types};
use koine_ir::declare::Property;
use koine_ir::definition::{AttrConstraint, Directive, TypeConstraint};
use koine_ir::interfaces::PointsInto;
use koine_ir::print::Printer;
use koine_ir::syntax::{Parsed, Parser};
use koine_ir::verify::{Scope, expect_types};
use koine_ir::{Attr, Context, Diagnostic, Op, Type, Value};

const VECTOR: TypeConstraint = TypeConstraint::new("a vector", |context, ty| {
    Shape::of(context, ty).is_some_and(|shape| shape.lanes > 1)
});
const NUMBERS: AttrConstraint = AttrConstraint::I32_LIST;
const LIST: &[Directive] = &[Directive::new("List", parse_list, print_list)];

koine_ir::ops! {
    /// An element of a composite, or a pointer to one if `base` is a pointer. Each index goes one level in.
    /// That of a struct is a `core.constant`, and every index must be in bounds.
    pub Access = "core.access"(base, variadic indices: INTEGER) -> (result) {
        effects(PURE),
        implements(PointsInto { base: 0 }, slots::SPLIT_ACCESS),
        fold_with(|op, constants| fold(*op, constants)),
        format("$base `[` $indices `]` attr-dict `:` functional-type(operands, results)"),
        verify(verify_access),
    }

    /// Builds a composite from its elements; those of a matrix are its columns. A vector can also be
    /// joined from scalars and vectors, or have one scalar in every lane.
    pub Construct = "core.construct"(variadic elements) -> (result) {
        effects(PURE),
        traits(SPECULATABLE),
        fold_with(|op, constants| fold(*op, constants)),
        format("$elements attr-dict `:` functional-type($elements, results)"),
        verify_types(verify_construct),
    }

    /// The element of a composite at a fixed path.
    pub Extract = "core.extract"(composite) -> (result) {
        properties(indices: Vec<u32> where NUMBERS),
        effects(PURE),
        traits(SPECULATABLE),
        fold_with(|op, constants| fold(*op, constants)),
        directives(LIST),
        format("$composite `` custom<List>($indices) attr-dict `:` type($composite) `->` type($result)"),
        verify_types(|op| verify_path(*op, &op.indices(), op.result())),
    }

    /// A copy of a composite, with another element at a fixed path.
    pub Insert = "core.insert"(composite, value) -> (result = composite) {
        properties(indices: Vec<u32> where NUMBERS),
        effects(PURE),
        traits(SPECULATABLE),
        fold_with(|op, constants| fold(*op, constants)),
        directives(LIST),
        format("$composite `` custom<List>($indices) `,` $value attr-dict `:` type($composite) `,` type($value)"),
        verify_types(|op| verify_path(*op, &op.indices(), op.value())),
    }

    /// A vector of two to four lanes picked from another.
    pub Swizzle = "core.swizzle"(vector: VECTOR) -> (result: VECTOR) {
        properties(lanes: Vec<u32> where NUMBERS),
        effects(PURE),
        traits(SPECULATABLE),
        fold_with(|op, constants| fold(*op, constants)),
        directives(LIST),
        format("$vector `` custom<List>($lanes) attr-dict `:` type($vector) `->` type($result)"),
        verify_types(verify_swizzle),
    }
}

impl Access<'_> {
    /// The type that indexing a value or pointer of the type `base` gives, if the indices fit it.
    pub fn result_type<'a>(
        context: &Context,
        base: Type,
        indices: impl IntoIterator<Item = Value<'a>>,
    ) -> Option<Type> {
        let pointer = Pointer::of(context, base);
        let mut ty = pointer.map_or(base, |pointer| pointer.pointee);
        for index in indices {
            ty = step(ty, index)?;
        }
        match pointer {
            Some(pointer) => Some(pointer.to(ty).ty(context)),
            None => Some(ty),
        }
    }
}

impl Extract<'_> {
    /// The type at a fixed path in `composite`, if the path is in bounds.
    pub fn result_type(context: &Context, composite: Type, indices: &[u32]) -> Option<Type> {
        let mut ty = composite;
        for &index in indices {
            if index >= element_count(context, ty)? {
                return None;
            }
            ty = element(context, ty, index)?.ty;
        }
        Some(ty)
    }
}

fn step(ty: Type, index: Value<'_>) -> Option<Type> {
    let context = index.context();
    let position = if Struct::of(context, ty).is_some() {
        Constant::number(index)?.as_int().try_into().ok()?
    } else {
        0
    };
    Some(element(context, ty, position)?.ty)
}

fn verify_access(op: Access<'_>, scope: &Scope<'_>) -> Result<(), Diagnostic> {
    let context = op.context();
    op.require(!op.indices().is_empty(), "needs at least one index")?;
    let pointer = Pointer::of(context, op.base().ty());
    let mut ty = pointer.map_or(op.base().ty(), |pointer| pointer.pointee);
    for index in op.indices() {
        if pointer.is_some() && ty.as_vector(context).is_some() {
            super::module::require(
                *op,
                scope,
                Capabilities::VECTOR_ELEMENT_POINTERS,
                "points to a lane of a vector",
            )?;
        }
        ty = step(ty, index).ok_or_else(|| match Struct::of(context, ty) {
            Some(found) => op.error(format_args!(
                "needs a constant below {} to index the struct `{}`",
                found.member_count(),
                found.name().as_str(context)
            )),
            None => op.error(format_args!("cannot index `{}`", ty.display(context))),
        })?;
    }
    let wanted = pointer.map_or(ty, |pointer| pointer.to(ty).ty(context));
    expect_types(
        *op,
        "its result",
        op.results().types(),
        [wanted].into_iter(),
    )
}

fn verify_construct(op: Construct<'_>) -> Result<(), Diagnostic> {
    let context = op.context();
    let ty = op.result().ty();
    if let Some(vector) = Shape::of(context, ty)
        && vector.lanes > 1
    {
        let total = total_lanes(op, vector.scalar);
        let rule = format_args!(
            "needs {} lanes of the result's scalar type, or a single one",
            vector.lanes
        );
        return op.require(total == Some(1) || total == Some(vector.lanes.into()), rule);
    }
    let count = element_count(context, ty)
        .ok_or_else(|| op.error(format_args!("cannot build `{}`", ty.display(context))))?;
    let found = op.elements().len();
    op.require(
        found == count as usize,
        format_args!("needs {count} elements, not {found}"),
    )?;
    expect_types(
        *op,
        "its elements",
        op.elements().types(),
        element_types(context, ty),
    )
}

/// How many lanes the elements have together, if all are of `scalar`.
fn total_lanes(op: Construct<'_>, scalar: Scalar) -> Option<u64> {
    let mut total = 0;
    for ty in op.elements().types() {
        let part = Shape::of(op.context(), ty)?;
        if part.scalar != scalar {
            return None;
        }
        total += u64::from(part.lanes);
    }
    Some(total)
}

fn verify_path(op: Op<'_>, indices: &[u32], element: Value<'_>) -> Result<(), Diagnostic> {
    let context = op.context();
    let composite = op.operand(0).ty();
    let ([_, ..], Some(wanted)) = (indices, Extract::result_type(context, composite, indices))
    else {
        let composite = composite.display(context);
        return Err(op.error(format_args!(
            "finds no element {indices:?} in `{composite}`"
        )));
    };
    expect_types(
        op,
        "the element",
        [element.ty()].into_iter(),
        [wanted].into_iter(),
    )
}

fn verify_swizzle(op: Swizzle<'_>) -> Result<(), Diagnostic> {
    let context = op.context();
    let lanes = op.lanes();
    let Some(source) = Shape::of(context, op.vector().ty()) else {
        return Ok(());
    };
    op.require(
        (2..=4).contains(&lanes.len()),
        "must pick two to four lanes",
    )?;
    op.require(
        lanes.iter().all(|&lane| lane < source.lanes),
        format_args!("can pick only lanes below {}", source.lanes),
    )?;
    let wanted = source.scalar.lanes(lanes.len() as u32).ty(context);
    expect_types(
        *op,
        "its result",
        op.results().types(),
        [wanted].into_iter(),
    )
}

fn parse_list(parser: &mut dyn Parser<'_>) -> Parsed<Option<Attr>> {
    let mut numbers = Vec::new();
    parser.list("[", "]", &mut |parser| {
        numbers.push(parser.unsigned()?);
        Ok(())
    })?;
    Ok(<Vec<u32>>::write(parser.context(), numbers))
}

fn print_list(printer: &mut Printer<'_>, list: Attr) {
    let numbers = <Vec<u32>>::read(printer.context(), Some(list)).unwrap_or_default();
    printer.text("[").list(numbers, Printer::integer).text("]");
}
