//! What the syntax of a global variable and of a function's variable share.

use crate::types::Pointer;
use koine_ir::print::Printer;
use koine_ir::syntax::{OpParser, Parsed};
use koine_ir::{Attr, NewOp, Op, Type};
use smallvec::SmallVec;

const DESCRIPTOR_SET: &str = "descriptor_set";
const BINDING: &str = "binding";
const BUILT_IN: &str = "built_in";

/// The decorations that MLIR refuses on a function's variable, where their keys need a prefix.
pub(crate) const ONLY_FOR_GLOBALS: [&str; 3] = [DESCRIPTOR_SET, BINDING, BUILT_IN];

/// Reads `bind(0, 1)`, `built_in("Position")` and the other attributes, and then the pointer type.
pub(crate) fn parse_variable_decorations<'c>(
    parser: &mut dyn OpParser<'c>,
    op: &mut NewOp<'c>,
) -> Parsed<(Type, Pointer)> {
    let context = parser.context();
    if parser.eat("bind") {
        parser.expect("(")?;
        op.attr(DESCRIPTOR_SET, parser.attribute_of_type(Type::I32)?);
        parser.expect(",")?;
        op.attr(BINDING, parser.attribute_of_type(Type::I32)?);
        parser.expect(")")?;
    }
    if parser.eat(BUILT_IN) {
        parser.expect("(")?;
        op.attr(BUILT_IN, Attr::text(context, parser.string()?));
        parser.expect(")")?;
    }
    parser.attr_dict(op)?;
    parser.expect(":")?;
    let start = parser.next_span();
    let ty = parser.ty()?;
    match Pointer::of(context, ty) {
        Some(pointer) => Ok((ty, pointer)),
        None => Err(parser.error(
            parser.span_from(start),
            "a variable's type must be a `!spirv.ptr`".into(),
        )),
    }
}

pub(crate) fn print_variable_decorations(
    printer: &mut Printer<'_>,
    op: Op<'_>,
    shown: &[&str],
    ty: Type,
) {
    let mut shown = SmallVec::<[&str; 8]>::from_slice(shown);
    if let (Some(set), Some(binding)) = (op.attr(DESCRIPTOR_SET), op.attr(BINDING)) {
        printer
            .text(" bind(")
            .attr_without_type(set)
            .text(", ")
            .attr_without_type(binding)
            .text(")");
        shown.extend([DESCRIPTOR_SET, BINDING]);
    }
    if let Some(name) = op
        .attr(BUILT_IN)
        .and_then(|name| name.as_text(op.context()))
    {
        printer.text(" built_in(").string(name).text(")");
        shown.push(BUILT_IN);
    }
    printer.attr_dict(op, &shown).text(" : ").ty(ty);
}
