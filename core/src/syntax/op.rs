//! The way into an op's custom syntax.

use super::{OpParser, Parsed, Span};
use crate::NewOp;

/// Reads what follows the name of `op`, which stands at `name`, by its format or its hook.
#[inline]
pub fn parse_custom_op<'c, P: OpParser<'c>>(
    parser: &mut P,
    op: &mut NewOp<'c>,
    name: Span,
) -> Parsed<()> {
    let context = op.context();
    if let Some(compiled) = op.name().compiled(context) {
        if let Some(format) = compiled.format() {
            return format.parse(compiled, parser, op, name);
        }
        if let Some(syntax) = compiled.def.syntax {
            return (syntax.parse)(parser, op);
        }
    }
    let text = op.name().as_str(context);
    Err(parser.error(
        name,
        format!(
            "`{text}` has no custom syntax; write it as `\"{text}\"(operands) : (types) -> types`"
        ),
    ))
}

/// The message for a list of operands and a list of types that differ in length.
pub fn count_mismatch(operands: usize, types: usize) -> String {
    let plural = |count: usize| if count == 1 { "" } else { "s" };
    format!(
        "found {operands} operand{} but {types} type{}",
        plural(operands),
        plural(types)
    )
}
