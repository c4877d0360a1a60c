//! The pieces of syntax that the ops share.
//!
//! Each stands directly after what comes before it, and prints its own space.

use super::AsyncToken;
use crate::common::syntax::{parse_operand_list, print_stray_space};
use koine_ir::definition::Directive;
use koine_ir::print::Printer;
use koine_ir::syntax::{OpParser, Parsed, Span};
use koine_ir::{Type, Values};

/// `custom<Gap>()`, where MLIR prints a second space before a keyword.
pub(super) const GAP: Directive = Directive::over_parts(
    "Gap",
    |_, _, _| Ok(()),
    |printer, _, _| print_stray_space(printer),
);

/// `custom<Async>(type($token), $after)`, which is written `async [%token]`.
pub(super) const ASYNC: Directive = Directive::over_parts(
    "Async",
    |parser, _, parts| {
        let text = parse_async(parser)?;
        parts[0].types.extend(text.token);
        parts[1].operands = text.after;
        Ok(())
    },
    |printer, _, parts| {
        if parts.iter().all(|part| part.values.is_empty()) {
            print_stray_space(printer);
        }
        print_async(
            printer,
            !parts[0].values.is_empty(),
            parts[1].values.clone(),
        );
    },
);

/// Whether an op gives a token, and which it waits for.
pub(super) struct AsyncText {
    pub(super) token: Option<Type>,
    pub(super) after: Vec<Span>,
}

pub(super) fn parse_async(parser: &mut dyn OpParser<'_>) -> Parsed<AsyncText> {
    let token = if parser.eat("async") {
        Some(AsyncToken {}.build(parser.context()))
    } else {
        None
    };
    let after = if parser.at("[") {
        parse_operand_list(parser, "[", "]")?
    } else {
        Vec::new()
    };
    Ok(AsyncText { token, after })
}

pub(super) fn print_async(printer: &mut Printer<'_>, has_token: bool, after: Values<'_>) {
    if has_token {
        printer.text(" async");
    }
    if !after.is_empty() {
        printer.text(" [").values(after).text("]");
    }
}
