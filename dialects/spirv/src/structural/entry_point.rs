//! Entry points and their execution modes.

use super::debug_attrs::has_only_debug_attrs;
use super::function::Func;
use super::global::GlobalVariable;
use super::module::SpirvModule;
use crate::attributes::reference::{parse_reference, print_reference};
use crate::form::Form;
use crate::grammar::{self, ExecutionModel, op};
use koine_ir::declare::Symbol;
use koine_ir::definition::{AttrConstraint, OpDef};
use koine_ir::print::Printer;
use koine_ir::syntax::{OpParser, Parsed};
use koine_ir::verify::Scope;
use koine_ir::{Attr, Diagnostic, NewOp, Op, Type};

/// On an entry point: its name, where that is not its function's.
pub const ENTRY_NAME: &str = "entry_name";

koine_ir::ops! {
    /// Makes a function an entry point, with the global variables that it uses. Its name is the
    /// function's, unless the attribute `entry_name` gives another.
    pub EntryPoint = "spirv.EntryPoint"() {
        properties(execution_model: ExecutionModel, r#fn: Symbol, interface: Vec<Symbol>),
        traits(IN_SYMBOL_TABLE),
        syntax(parse_entry_point, print_entry_point),
        fits_mlir_syntax(has_only_debug_attrs),
        verify(|op, scope| verify_targets(*op, scope, Func::DEF)),
    }

    /// Gives an entry point an execution mode whose parameters are numbers.
    pub ExecutionMode = "spirv.ExecutionMode"() {
        properties(r#fn: Symbol, execution_mode: grammar::ExecutionMode, values: Attr where AttrConstraint::I32_LIST),
        traits(IN_SYMBOL_TABLE),
        syntax(parse_mode, print_mode),
        fits_mlir_syntax(has_only_debug_attrs),
    }

    /// Gives an entry point an execution mode whose parameters are references to constants or types.
    pub ExecutionModeId = "spirv.ExecutionModeId"() {
        properties(r#fn: Symbol, execution_mode: grammar::ExecutionMode, values: Vec<Attr>),
        traits(IN_SYMBOL_TABLE),
        syntax(parse_mode, print_mode),
    }
}

const FUNCTION: &str = EntryPoint::FN_KEY.name();
const INTERFACE: &str = EntryPoint::INTERFACE_KEY.name();
const VALUES: &str = ExecutionMode::VALUES_KEY.name();

/// Reads `@function, @variable, ...`.
pub(super) fn parse_targets<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    EntryPoint::FN_KEY.set_on(op, parser.symbol()?);
    let mut interface = Vec::new();
    while parser.eat(",") {
        interface.push(parser.symbol()?);
    }
    EntryPoint::INTERFACE_KEY.set_on(op, interface);
    parser.attr_dict(op)
}

fn items<'a>(op: Op<'a>, property: &str) -> &'a [Attr] {
    op.attr(property)
        .and_then(|items| items.as_array(op.context()))
        .unwrap_or_default()
}

pub(super) fn print_targets(printer: &mut Printer<'_>, op: Op<'_>) {
    printer.text(" ").optional(op.attr(FUNCTION), Printer::attr);
    for &variable in items(op, INTERFACE) {
        printer.text(", ").attr(variable);
    }
    printer.attr_dict(
        op,
        &[EntryPoint::EXECUTION_MODEL_KEY.name(), FUNCTION, INTERFACE],
    );
}

/// `function` is the kind of op that the entry point must name.
pub(super) fn verify_targets(
    op: Op<'_>,
    scope: &Scope<'_>,
    function: &OpDef,
) -> Result<(), Diagnostic> {
    if !scope
        .symbol_table()
        .is_some_and(|table| table.is(SpirvModule::DEF))
    {
        return Ok(());
    }
    let target = scope.resolve(op, op.attr(FUNCTION).unwrap_or(Attr::UNIT))?;
    op.require(
        target.is(function),
        format_args!("must name a `{}`", function.name()),
    )?;
    for &variable in items(op, INTERFACE) {
        let found = scope.resolve(op, variable)?;
        let is_untyped = Form::of(found).is_some_and(|form| form.opcode == op::UntypedVariableKHR);
        op.require(
            found.is(GlobalVariable::DEF) || is_untyped,
            format_args!(
                "lists `{}`, which is not a global variable",
                variable.display(op.context())
            ),
        )?;
    }
    Ok(())
}

fn parse_entry_point<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    EntryPoint::EXECUTION_MODEL_KEY
        .set_on(op, ExecutionModel(parser.enumerant(ExecutionModel::DEF)?));
    parse_targets(parser, op)
}

fn print_entry_point(printer: &mut Printer<'_>, op: Op<'_>) {
    if let Some(model) = EntryPoint::EXECUTION_MODEL_KEY.read(op) {
        printer
            .text(" ")
            .quoted_enumerant(ExecutionModel::DEF, model.0);
    }
    print_targets(printer, op);
}

fn parse_mode<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let context = parser.context();
    ExecutionMode::FN_KEY.set_on(op, parser.symbol()?);
    let mode = grammar::ExecutionMode(parser.enumerant(grammar::ExecutionMode::DEF)?);
    ExecutionMode::EXECUTION_MODE_KEY.set_on(op, mode);
    let has_numbers = op.name().def(context) == Some(ExecutionMode::DEF);
    let mut values = Vec::new();
    while parser.eat(",") {
        values.push(if has_numbers {
            parser.attribute_of_type(Type::I32)?
        } else {
            parse_reference(parser)?
        });
    }
    op.attr(VALUES, Attr::array(context, values));
    parser.attr_dict(op)
}

fn print_mode(printer: &mut Printer<'_>, op: Op<'_>) {
    printer
        .text(" ")
        .optional(op.attr(FUNCTION), Printer::attr)
        .text(" ");
    if let Some(mode) = ExecutionMode::EXECUTION_MODE_KEY.read(op) {
        printer.quoted_enumerant(grammar::ExecutionMode::DEF, mode.0);
    }
    for &value in items(op, VALUES) {
        printer.text(", ");
        if op.is(ExecutionMode::DEF) {
            printer.attr_without_type(value);
        } else {
            print_reference(printer, value);
        }
    }
    printer.attr_dict(
        op,
        &[FUNCTION, ExecutionMode::EXECUTION_MODE_KEY.name(), VALUES],
    );
}
