//! Functions and calls over any types.

use super::builtin::{VISIBILITIES, VISIBILITY};
use crate::declare::{Flag, Symbol};
use crate::definition::{AttrConstraint, TypeConstraint};
use crate::print::Printer;
use crate::syntax::{OpParser, Parsed, function};
use crate::verify::{Scope, expect_types};
use crate::{Attr, Diagnostic, NewOp, Op, Text, Type, Values};

crate::dialect! {
    /// Functions and calls over any types.
    pub DIALECT = "func" { ops(Func, Return, Call, CallIndirect, Constant) }
}

const FUNCTION: TypeConstraint = TypeConstraint::new("a function", |context, ty| {
    ty.as_function(context).is_some()
});
const DICTIONARIES: AttrConstraint = AttrConstraint::DICTIONARIES;

crate::ops! {
    /// Defines a function, or declares one if it has no body.
    pub Func = "func.func"() {
        properties(
            sym_name: Text,
            function_type: Type where AttrConstraint::FUNCTION_TYPE,
            sym_visibility: Option<Text> where VISIBILITIES,
            arg_attrs: Option<Attr> where DICTIONARIES,
            res_attrs: Option<Attr> where DICTIONARIES,
            no_inline: Flag,
        ),
        regions(body),
        traits(ISOLATED | SYMBOL | FUNCTION),
        default_dialect("func"),
        syntax(parse_func, print_func),
        fits_syntax(function::fits_syntax),
        verify(|op, _| verify_func(*op)),
    }

    /// Ends a function, and gives its results.
    pub Return = "func.return"(variadic operands) {
        traits(TERMINATOR),
        effects(PURE),
        parents(&["func.func"]),
        format("attr-dict ($operands^ `:` type($operands))?"),
        verify(|op, scope| match scope.function().and_then(function::signature) {
            Some((_, results)) => expect_types(*op, "its operands", op.operands().types(), results.iter().copied()),
            None => Ok(()),
        }),
    }

    /// Calls a function by name.
    pub Call = "func.call"(variadic operands) -> (variadic results) {
        properties(
            callee: Symbol,
            arg_attrs: Option<Attr> where DICTIONARIES,
            res_attrs: Option<Attr> where DICTIONARIES,
            no_inline: Flag,
        ),
        format("$callee `(` $operands `)` attr-dict `:` functional-type($operands, results)"),
        verify(|op, scope| check_call(*op, op.operands(), referenced_type(*op, scope, "callee")?)),
    }

    /// Calls a function value.
    pub CallIndirect = "func.call_indirect"(callee: FUNCTION, variadic operands) -> (variadic results) {
        properties(arg_attrs: Option<Attr> where DICTIONARIES, res_attrs: Option<Attr> where DICTIONARIES),
        syntax(parse_call_indirect, print_call_indirect),
        verify(|op, _| check_call(*op, op.operands(), op.callee().ty())),
    }

    /// Gives a function as a value.
    pub Constant = "func.constant"() -> (result: FUNCTION) {
        properties(value: Symbol),
        traits(CONSTANT),
        effects(PURE),
        format("attr-dict $value `:` type($result)"),
        result_name(|_, name| name.push('f')),
        verify(|op, scope| {
            expect_types(*op, "its result", op.results().types(), [referenced_type(*op, scope, "value")?].into_iter())
        }),
    }
}

fn parse_func<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let context = parser.context();
    let visibility = ["public", "private", "nested"]
        .into_iter()
        .find(|keyword| parser.eat(keyword));
    op.attr(
        VISIBILITY.name(),
        visibility.map(|keyword| Attr::string(context, keyword)),
    );
    let signature = function::parse_signature(parser, op)?;
    op.attr(
        function::TYPE.name(),
        Attr::of_type(
            context,
            Type::function(context, &signature.inputs, &signature.results),
        ),
    );
    function::parse_rest(parser, op, &signature)
}

fn visibility<'a>(op: Op<'a>) -> Option<&'a str> {
    op.attr(VISIBILITY.name())?.as_str(op.context())
}

fn print_func(printer: &mut Printer<'_>, op: Op<'_>) {
    let (inputs, results) = function::signature(op).unwrap_or_default();
    printer.optional(visibility(op), |printer, keyword| {
        printer.text(" ").text(keyword)
    });
    function::print_signature(printer, op, inputs, results);
    function::print_rest(printer, op, &[VISIBILITY.name()]);
}

fn verify_func(op: Op<'_>) -> Result<(), Diagnostic> {
    if op.region(0).entry().is_none() && visibility(op).is_none_or(|keyword| keyword == "public") {
        return Err(op
            .error("has no body, so it cannot be public")
            .with_help("write `func.func private`"));
    }
    let (inputs, results) = function::signature(op).unwrap_or_default();
    function::verify_signature(op, inputs, results)
}

fn parse_call_indirect<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let callee = parser.operand()?;
    parser.expect("(")?;
    let arguments = parser.operands()?;
    parser.expect(")")?;
    parser.attr_dict(op)?;
    parser.expect(":")?;
    let (inputs, results) = parser.function_type()?;
    op.operand(parser.resolve(callee, Type::function(parser.context(), inputs, results))?);
    op.operands(parser.resolve_all(&arguments, inputs)?)
        .results(results.iter().copied());
    Ok(())
}

fn print_call_indirect(printer: &mut Printer<'_>, op: Op<'_>) {
    printer
        .text(" ")
        .value(op.operand(0))
        .text("(")
        .values(op.operand_group(1))
        .text(")");
    printer
        .attr_dict(op, &[])
        .text(" : ")
        .ty(op.operand(0).ty());
}

/// The type of the function that a property of `op` names.
fn referenced_type(op: Op<'_>, scope: &Scope<'_>, property: &str) -> Result<Type, Diagnostic> {
    let target = scope.resolve(op, op.attr(property).unwrap_or(Attr::UNIT))?;
    let ty = target
        .attr(function::TYPE.name())
        .and_then(|ty| ty.as_type(op.context()))
        .filter(|_| target.is(Func::DEF));
    ty.ok_or_else(|| {
        op.error("refers to something that is not a `func.func`")
            .with_label(target.location(), "it is defined here")
    })
}

fn check_call(op: Op<'_>, arguments: Values<'_>, callee: Type) -> Result<(), Diagnostic> {
    let (inputs, results) = callee.as_function(op.context()).unwrap_or_default();
    expect_types(
        op,
        "its arguments",
        arguments.types(),
        inputs.iter().copied(),
    )?;
    expect_types(
        op,
        "its results",
        op.results().types(),
        results.iter().copied(),
    )
}
