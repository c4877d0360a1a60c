//! The graphs of `SPV_ARM_graph`.

use super::debug_attrs::has_only_debug_attrs;
use super::entry_point::{parse_targets, print_targets, verify_targets};
use super::function::DICTIONARIES;
use crate::constraints::TENSOR;
use koine_ir::declare::Symbol;
use koine_ir::definition::AttrConstraint;
use koine_ir::print::Printer;
use koine_ir::syntax::{OpParser, Parsed, function};
use koine_ir::verify::{Scope, expect_types};
use koine_ir::{Attr, Diagnostic, NewOp, Op, Text, Type};

koine_ir::ops! {
    /// A dataflow graph over tensors. Its arguments are its inputs, each read once and in order. A graph
    /// that reads or sets them in another way has no arguments, and holds those instructions as ops.
    pub Graph = "spirv.ARM.Graph"() {
        properties(
            sym_name: Text,
            function_type: Type where AttrConstraint::FUNCTION_TYPE,
            entry_point: Option<bool>,
            arg_attrs: Option<Attr> where DICTIONARIES,
            res_attrs: Option<Attr> where DICTIONARIES,
        ),
        regions(body),
        traits(ISOLATED | SYMBOL | FUNCTION | SINGLE_BLOCK),
        syntax(parse, print),
        fits_syntax(|op| has_arguments(op) && function::fits_syntax(op)),
        verify(|op, _| verify(*op)),
    }

    /// A tensor that the client supplies, by its id.
    pub GraphConstant = "spirv.ARM.GraphConstant"() -> (output: TENSOR) {
        properties(graph_constant_id: u32),
        effects(PURE),
        format("attr-dict `:` type($output)"),
        verify(|op, scope| {
            enclosing_graph(*op, scope)?;
            Ok(())
        }),
    }

    /// Makes a graph an entry point, with a variable for each of its inputs and outputs.
    pub GraphEntryPoint = "spirv.ARM.GraphEntryPoint"() {
        properties(r#fn: Symbol, interface: Vec<Symbol>),
        traits(IN_SYMBOL_TABLE),
        syntax(parse_targets, print_targets),
        fits_mlir_syntax(has_only_debug_attrs),
        verify(|op, scope| verify_targets(*op, scope, Graph::DEF)),
    }

    /// Ends a graph, and sets each of its outputs.
    pub GraphOutputs = "spirv.ARM.GraphOutputs"(variadic values) {
        traits(TERMINATOR),
        format("$values attr-dict `:` type($values)"),
        verify(|op, scope| {
            let (_, results) = function::signature(enclosing_graph(*op, scope)?).unwrap_or_default();
            expect_types(*op, "its operands", op.operands().types(), results.iter().copied())
        }),
    }
}

fn enclosing_graph<'a>(op: Op<'_>, scope: &Scope<'a>) -> Result<Op<'a>, Diagnostic> {
    scope
        .function()
        .filter(|function| function.is(Graph::DEF))
        .ok_or_else(|| op.error("must be inside a `spirv.ARM.Graph`"))
}

fn has_arguments(op: Op<'_>) -> bool {
    let (inputs, _) = function::signature(op).unwrap_or_default();
    op.region(0)
        .entry()
        .is_none_or(|entry| inputs.is_empty() || !entry.arguments().is_empty())
}

fn verify(op: Op<'_>) -> Result<(), Diagnostic> {
    let (inputs, results) = function::signature(op).unwrap_or_default();
    op.require(!results.is_empty(), "needs at least one output")?;
    if has_arguments(op) {
        function::verify_signature(op, inputs, results)
    } else {
        Ok(())
    }
}

fn parse<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let context = parser.context();
    let signature = function::parse_signature(parser, op)?;
    Graph::FUNCTION_TYPE_KEY.set_on(
        op,
        Type::function(context, &signature.inputs, &signature.results),
    );
    function::parse_rest(parser, op, &signature)
}

fn print(printer: &mut Printer<'_>, op: Op<'_>) {
    let (inputs, results) = function::signature(op).unwrap_or_default();
    function::print_signature(printer, op, inputs, results);
    function::print_rest(printer, op, &[]);
}
