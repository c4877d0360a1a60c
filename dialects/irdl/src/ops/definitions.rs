//! The ops that define a dialect and what it has.

use super::{Attributes, Operands, Parameters, Regions, Results};
use crate::load::check_dialect;
use koine_ir::definition::{OpDef, SYMBOL_NAME};
use koine_ir::print::{Printer, Style};
use koine_ir::syntax::{OpParser, Parsed, is_bare_identifier};
use koine_ir::{Attr, Body, Diagnostic, NewOp, Op, Text};

koine_ir::ops! {
    /// Defines a dialect.
    pub(crate) DialectOp = "irdl.dialect"() {
        properties(sym_name: Text),
        regions(body),
        traits(ISOLATED | SYMBOL | SYMBOL_TABLE | NO_TERMINATOR | SINGLE_BLOCK | NO_REGION_ARGUMENTS),
        syntax(parse, print),
        verify(|op, _| verify_dialect(op)),
        verify_regions(|op, scope| check_dialect(op, &|name| scope.lookup(name))),
    }

    /// Defines a type of the dialect around it.
    pub(crate) TypeOp = "irdl.type"() {
        properties(sym_name: Text),
        regions(body),
        traits(SYMBOL | NO_TERMINATOR | SINGLE_BLOCK | NO_REGION_ARGUMENTS),
        parents(&["irdl.dialect"]),
        syntax(parse, print),
        verify(|op, _| verify_body(*op, &[Parameters::DEF])),
    }

    /// Defines an attribute of the dialect around it.
    pub(crate) AttributeOp = "irdl.attribute"() {
        properties(sym_name: Text),
        regions(body),
        traits(SYMBOL | NO_TERMINATOR | SINGLE_BLOCK | NO_REGION_ARGUMENTS),
        parents(&["irdl.dialect"]),
        syntax(parse, print),
        verify(|op, _| verify_body(*op, &[Parameters::DEF])),
    }

    /// Defines an op of the dialect around it.
    pub(crate) OperationOp = "irdl.operation"() {
        properties(sym_name: Text),
        regions(body),
        traits(SYMBOL | NO_TERMINATOR | SINGLE_BLOCK | NO_REGION_ARGUMENTS),
        parents(&["irdl.dialect"]),
        syntax(parse, print),
        verify(|op, _| verify_body(*op, &[Operands::DEF, Results::DEF, Attributes::DEF, Regions::DEF])),
    }
}

fn verify_dialect(op: DialectOp<'_>) -> Result<(), Diagnostic> {
    let name = op.sym_name().as_str(op.context());
    op.require(
        is_bare_identifier(name) && !name.contains('.'),
        "needs a name of letters, digits and underscores",
    )?;
    verify_body(*op, &[])
}

/// The body has a block, and in that at most one op of each of `lists`.
fn verify_body(op: Op<'_>, lists: &[&OpDef]) -> Result<(), Diagnostic> {
    op.require(op.region(0).entry().is_some(), "needs a block")?;
    for list in lists {
        let mut found = op.children().filter(|child| child.is(list));
        if let Some(first) = found.next()
            && let Some(second) = found.next()
        {
            let error = second.error("may stand only once in a definition");
            return Err(error.with_label(first.location(), "the first is here"));
        }
    }
    Ok(())
}

/// `@name attributes {...} {...}`, where an empty body may be left out.
fn parse<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let name = parser.symbol_definition()?;
    op.attr(SYMBOL_NAME, Attr::text(parser.context(), name));
    parser.attr_dict_with_keyword(op)?;
    if parser.at("{") {
        return parser.region(op, &[]);
    }
    if op.is_isolated() {
        let mut body = Body::new();
        let region = body.add_root();
        body.add_block(region);
        op.inner(body);
    } else {
        let region = parser.body().create_region();
        parser.body().add_block(region);
        op.region(region);
    }
    Ok(())
}

fn print(printer: &mut Printer<'_>, op: Op<'_>) {
    printer
        .text(" ")
        .optional(op.symbol_name(), Printer::symbol);
    printer.attr_dict_with_keyword(op, &[SYMBOL_NAME]);
    if op.children().next().is_some() {
        printer.text(" ").region(op.region(0));
    } else if printer.style() == Style::Mlir {
        printer.text(" ");
    }
}
