//! Entry points and their execution modes.

use super::constraints::Checked;
use super::{Func, SpirvModule, has_only_debug_attrs};
use crate::attributes::reference::{parse_reference, print_reference};
use crate::grammar::{self, ExecutionModel};
use koine_ir::declare::Symbol;
use koine_ir::definition::AttrConstraint;
use koine_ir::print::Printer;
use koine_ir::syntax::{OpParser, Parsed};
use koine_ir::verify::Scope;
use koine_ir::{Attr, NewOp, Op};

/// On an entry point: its name, where that is not its function's.
pub const ENTRY_NAME: &str = "entry_name";

koine_ir::ops! {
    /// Makes a function an entry point, with the global variables that it uses. Its name is the
    /// function's, unless the attribute `entry_name` gives another.
    pub EntryPoint = "spirv.EntryPoint"() {
        properties(execution_model: ExecutionModel, r#fn: Symbol, interface: Vec<Symbol>),
        traits(IN_SYMBOL_TABLE),
        syntax(parse_entry_point, print_entry_point),
        fits_syntax(has_only_debug_attrs),
        verify(|op, scope| verify_targets(*op, scope, Func::DEF.name())),
    }

    /// Gives an entry point an execution mode whose parameters are numbers.
    pub ExecutionMode = "spirv.ExecutionMode"() {
        properties(r#fn: Symbol, execution_mode: grammar::ExecutionMode, values: Attr where AttrConstraint::I32_LIST),
        traits(IN_SYMBOL_TABLE),
        syntax(parse_mode, print_mode),
        fits_syntax(has_only_debug_attrs),
    }

    /// Gives an entry point an execution mode whose parameters are references to constants or types.
    pub ExecutionModeId = "spirv.ExecutionModeId"() {
        properties(r#fn: Symbol, execution_mode: grammar::ExecutionMode, values: Vec<Attr>),
        traits(IN_SYMBOL_TABLE),
        syntax(parse_mode, print_mode),
    }
}

/// Reads `@function, @variable, ...`.
pub(super) fn parse_targets<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let context = parser.context();
    let mut interface = Vec::new();
    op.attr("fn", Attr::symbol(context, parser.symbol()?));
    while parser.eat(",") {
        interface.push(Attr::symbol(context, parser.symbol()?));
    }
    parser.attr_dict(op.attr("interface", Attr::array(context, interface)))
}

fn items<'a>(op: Op<'a>, property: &str) -> impl Iterator<Item = Attr> + use<'a> {
    op.attr(property)
        .and_then(|items| items.as_array(op.context()))
        .unwrap_or(&[])
        .iter()
        .copied()
}

pub(super) fn print_targets(printer: &mut Printer<'_>, op: Op<'_>) {
    printer.text(" ").list(
        op.attr("fn").into_iter().chain(items(op, "interface")),
        Printer::attr,
    );
    printer.attr_dict(op, &["execution_model", "fn", "interface"]);
}

pub(super) fn verify_targets(op: Op<'_>, scope: &Scope<'_>, function: &str) -> Checked {
    if !scope
        .symbol_table()
        .is_some_and(|table| table.is(SpirvModule::DEF))
    {
        return Ok(());
    }
    let target = scope.resolve(op, op.attr("fn").unwrap_or(Attr::UNIT))?;
    op.require(
        target.name() == function,
        format_args!("must name a `{function}`"),
    )?;
    for variable in items(op, "interface") {
        let is_variable = matches!(
            scope.resolve(op, variable)?.name(),
            "spirv.GlobalVariable" | "spirv.KHR.UntypedVariable"
        );
        op.require(
            is_variable,
            format_args!(
                "lists `{}`, which is not a global variable",
                variable.display(op.context())
            ),
        )?;
    }
    Ok(())
}

fn parse_entry_point<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    op.attr(
        "execution_model",
        ExecutionModel(parser.enumerant(ExecutionModel::DEF)?).to_attr(parser.context()),
    );
    parse_targets(parser, op)
}

fn print_entry_point(printer: &mut Printer<'_>, op: Op<'_>) {
    printer.optional(EntryPoint::of(op), |printer, op| {
        printer
            .text(" ")
            .quoted_enumerant(ExecutionModel::DEF, op.execution_model().0)
    });
    print_targets(printer, op);
}

fn parse_mode<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let context = parser.context();
    let mut values = Vec::new();
    op.attr("fn", Attr::symbol(context, parser.symbol()?));
    op.attr(
        "execution_mode",
        grammar::ExecutionMode(parser.enumerant(grammar::ExecutionMode::DEF)?).to_attr(context),
    );
    let has_numbers = op.name().def(context) == Some(ExecutionMode::DEF);
    while parser.eat(",") {
        values.push(if has_numbers {
            parser.attribute_of_type(koine_ir::Type::I32)?
        } else {
            parse_reference(parser)?
        });
    }
    parser.attr_dict(op.attr("values", Attr::array(context, values)))
}

fn print_mode(printer: &mut Printer<'_>, op: Op<'_>) {
    let mode = op
        .attr("execution_mode")
        .and_then(|mode| mode.as_enum(op.context(), grammar::ExecutionMode::DEF));
    printer
        .text(" ")
        .optional(op.attr("fn"), Printer::attr)
        .text(" ");
    printer.optional(mode, |printer, mode| {
        printer.quoted_enumerant(grammar::ExecutionMode::DEF, mode)
    });
    for value in items(op, "values") {
        if op.is(ExecutionMode::DEF) {
            printer.text(", ").attr_without_type(value)
        } else {
            print_reference(printer.text(", "), value)
        };
    }
    printer.attr_dict(op, &["fn", "execution_mode", "values"]);
}
