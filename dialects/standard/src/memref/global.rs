//! Buffers that last as long as the program.

use crate::common::constraints::{ALIGNMENT, MEMREF};
use crate::common::{Shaped, tensor_type};
use koine_ir::declare::{Flag, Symbol};
use koine_ir::definition::{AttrConstraint, Directive, PrintedPart, ReadPart};
use koine_ir::print::Printer;
use koine_ir::syntax::{OpParser, Parsed};
use koine_ir::verify::{Scope, expect_types};
use koine_ir::{Attr, AttrKind, Context, Diagnostic, NewOp, Op, Text, Type, ops};

const STATIC_MEMREF: AttrConstraint =
    AttrConstraint::new("a memref with a static shape", |context, attr| {
        let memref = attr
            .as_type(context)
            .filter(|&ty| MEMREF.allows(context, ty));
        memref
            .and_then(|ty| Shaped::of(context, ty))
            .is_some_and(|memref| memref.is_static())
    });
const VISIBILITY: AttrConstraint = AttrConstraint::STRING.such_that(
    "`\"public\"`, `\"private\"` or `\"nested\"`",
    |context, attr| matches!(attr.as_str(context), Some("public" | "private" | "nested")),
);

ops! {
    /// Defines a buffer, with its elements or `uninitialized`. With neither, it is defined elsewhere.
    pub Global = "memref.global"() {
        properties(
            sym_name: Text,
            sym_visibility: Option<Text> where VISIBILITY,
            ty as "type": Type where STATIC_MEMREF,
            initial_value: Option<Attr>,
            is_constant as "constant": Flag,
            alignment: Option<i64> where ALIGNMENT,
        ),
        traits(SYMBOL),
        effects(PURE),
        format("($sym_visibility^)? (`constant` $constant^)? symbol($sym_name) `:` custom<Contents>($type, $initial_value) attr-dict"),
        directives(&[Directive::over_parts("Contents", parse_contents, print_contents)]),
        fits_syntax(fits_syntax),
        verify_types(verify_global),
    }

    /// Gives the buffer of a `memref.global`.
    pub GetGlobal = "memref.get_global"() -> (result: MEMREF) {
        properties(global as "name": Symbol),
        traits(SPECULATABLE),
        effects(PURE),
        format("$name `:` type($result) attr-dict"),
        verify(verify_use),
    }
}

/// The type of the elements that a buffer of type `memref` starts with.
fn contents_type(context: &Context, memref: Type) -> Option<Type> {
    let memref = Shaped::of(context, memref)?;
    Some(tensor_type(context, &memref.sizes(), memref.element))
}

fn parse_contents<'c>(
    parser: &mut dyn OpParser<'c>,
    _: &mut NewOp<'c>,
    parts: &mut [ReadPart],
) -> Parsed<()> {
    let context = parser.context();
    let ty = parser.ty()?;
    parts[0].attr = Some(Attr::of_type(context, ty));
    if !parser.eat("=") {
        return Ok(());
    }
    parts[1].attr = Some(if parser.eat("uninitialized") {
        Attr::UNIT
    } else {
        parser.attribute_of_type(contents_type(context, ty).unwrap_or(ty))?
    });
    Ok(())
}

fn print_contents(printer: &mut Printer<'_>, op: Op<'_>, parts: &[PrintedPart<'_>]) {
    printer.optional(Global::TY_KEY.read(op), Printer::ty);
    match parts[1].attr {
        Some(Attr::UNIT) => printer.text(" = uninitialized"),
        Some(elements) => printer.text(" = ").attr_without_type(elements),
        None => printer,
    };
}

/// The text has no place for elements that are typed as anything but a plain tensor.
fn fits_syntax(op: Op<'_>) -> bool {
    let context = op.context();
    let Some(ty) = Global::INITIAL_VALUE_KEY
        .get(op)
        .and_then(|elements| elements.ty(context))
    else {
        return true;
    };
    Global::TY_KEY
        .read(op)
        .and_then(|memref| contents_type(context, memref))
        == Some(ty)
}

fn verify_global(op: Global<'_>) -> Result<(), Diagnostic> {
    let context = op.context();
    let Some(elements) = op.initial_value() else {
        return Ok(());
    };
    let given = elements
        .ty(context)
        .and_then(|ty| contents_type(context, ty));
    let is_string = matches!(elements.kind(context), AttrKind::String { .. });
    op.require(
        elements == Attr::UNIT || !is_string && given == contents_type(context, op.ty()),
        "needs its initial value to have its shape and type of element",
    )
}

fn verify_use(op: GetGlobal<'_>, scope: &Scope<'_>) -> Result<(), Diagnostic> {
    let target = scope.resolve(*op, Attr::symbol(op.context(), op.global()))?;
    let Some(global) = Global::of(target) else {
        let error = op.error("refers to something that is not a `memref.global`");
        return Err(error.with_label(target.location(), "it is defined here"));
    };
    expect_types(
        *op,
        "its result",
        op.results().types(),
        [global.ty()].into_iter(),
    )
}
