//! Functions and calls over any types.

use super::builtin::VISIBILITY;
use crate::definition::*;
use crate::print::Printer;
use crate::syntax::{OpParser, Parsed, function};
use crate::verify::{Scope, expect_types};
use crate::{Attr, Diagnostic, NewOp, Op, Type};

/// The func dialect.
pub static DIALECT: Dialect = Dialect::new("func", "Functions and calls over any types.").ops(&[
    &FUNC,
    &RETURN,
    &CALL,
    &CALL_INDIRECT,
    &CONSTANT,
]);

const OPERANDS: ValueDef = ValueDef::new("operands", TypeConstraint::ANY).variadic();
const RESULTS: ValueDef = ValueDef::new("results", TypeConstraint::ANY).variadic();
const NO_INLINE: PropertyDef = PropertyDef::new("no_inline", AttrConstraint::UNIT);
const FUNCTION: TypeConstraint = TypeConstraint::new("a function", |context, ty| ty.as_function(context).is_some());

/// `func.func`
pub static FUNC: OpDef = OpDef::new("func.func", "Defines a function, or declares one if it has no body.")
    .properties(&[
        function::NAME,
        function::TYPE,
        VISIBILITY,
        function::ARGUMENT_ATTRS,
        function::RESULT_ATTRS,
        NO_INLINE,
    ])
    .regions(&[PartDef::new("body")])
    .traits(Traits::ISOLATED.union(Traits::SYMBOL).union(Traits::FUNCTION))
    .default_dialect("func")
    .syntax(parse_func, print_func)
    .fits_syntax(function::fits_syntax)
    .verify(verify_func);

fn parse_func<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let context = parser.context();
    let visibility = ["public", "private", "nested"].into_iter().find(|keyword| parser.eat(keyword));
    op.attr(VISIBILITY.name(), visibility.map(|keyword| Attr::string(context, keyword)));
    let signature = function::parse_signature(parser, op)?;
    op.attr(
        function::TYPE.name(),
        Attr::of_type(context, Type::function(context, &signature.inputs, &signature.results)),
    );
    function::parse_rest(parser, op, &signature)
}

fn visibility<'a>(op: Op<'a>) -> Option<&'a str> {
    op.attr(VISIBILITY.name())?.as_str(op.context())
}

fn print_func(printer: &mut Printer<'_>, op: Op<'_>) {
    let (inputs, results) = function::signature(op).unwrap_or_default();
    printer.optional(visibility(op), |printer, keyword| printer.text(" ").text(keyword));
    function::print_signature(printer, op, inputs, results);
    function::print_rest(printer, op, &[VISIBILITY.name()]);
}

fn verify_func(op: Op<'_>, _: &Scope<'_>) -> Result<(), Diagnostic> {
    if op.region(0).entry().is_none() && visibility(op).is_none_or(|keyword| keyword == "public") {
        return Err(op.error("has no body, so it cannot be public").with_help("write `func.func private`"));
    }
    let (inputs, results) = function::signature(op).unwrap_or_default();
    function::verify_signature(op, inputs, results)
}

/// `func.return`
pub static RETURN: OpDef = OpDef::new("func.return", "Ends a function, and gives its results.")
    .operands(&[OPERANDS])
    .traits(Traits::TERMINATOR)
    .effects(Effects::PURE)
    .parents(&["func.func"])
    .format("attr-dict ($operands^ `:` type($operands))?")
    .verify(|op, scope| match scope.function().and_then(function::signature) {
        Some((_, results)) => expect_types(op, "its operands", op.operands().types(), results.iter().copied()),
        None => Ok(()),
    });

/// `func.call`
pub static CALL: OpDef = OpDef::new("func.call", "Calls a function by name.")
    .operands(&[OPERANDS])
    .results(&[RESULTS])
    .properties(&[
        PropertyDef::new("callee", AttrConstraint::SYMBOL),
        function::ARGUMENT_ATTRS,
        function::RESULT_ATTRS,
        NO_INLINE,
    ])
    .format("$callee `(` $operands `)` attr-dict `:` functional-type($operands, results)")
    .verify(|op, scope| check_call(op, 0, referenced_type(op, scope, "callee")?));

/// `func.call_indirect`
pub static CALL_INDIRECT: OpDef = OpDef::new("func.call_indirect", "Calls a function value.")
    .operands(&[ValueDef::new("callee", FUNCTION), OPERANDS])
    .results(&[RESULTS])
    .properties(&[function::ARGUMENT_ATTRS, function::RESULT_ATTRS])
    .syntax(parse_call_indirect, print_call_indirect)
    .verify(|op, _| check_call(op, 1, op.operand(0).ty()));

fn parse_call_indirect<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let callee = parser.operand()?;
    parser.expect("(")?;
    let arguments = parser.operands()?;
    parser.expect(")")?;
    parser.attr_dict(op)?;
    parser.expect(":")?;
    let (inputs, results) = parser.function_type()?;
    op.operand(parser.resolve(callee, Type::function(parser.context(), inputs, results))?);
    op.operands(parser.resolve_all(&arguments, inputs)?).results(results.iter().copied());
    Ok(())
}

fn print_call_indirect(printer: &mut Printer<'_>, op: Op<'_>) {
    printer.text(" ").value(op.operand(0)).text("(").values(op.operand_group(1)).text(")");
    printer.attr_dict(op, &[]).text(" : ").ty(op.operand(0).ty());
}

/// `func.constant`
pub static CONSTANT: OpDef = OpDef::new("func.constant", "Gives a function as a value.")
    .results(&[ValueDef::new("result", FUNCTION)])
    .properties(&[PropertyDef::new("value", AttrConstraint::SYMBOL)])
    .traits(Traits::CONSTANT)
    .effects(Effects::PURE)
    .format("attr-dict $value `:` type($result)")
    .result_name(|_, name| name.push('f'))
    .verify(|op, scope| {
        expect_types(op, "its result", op.results().types(), [referenced_type(op, scope, "value")?].into_iter())
    });

/// The type of the function that a property of `op` names.
fn referenced_type(op: Op<'_>, scope: &Scope<'_>, property: &str) -> Result<Type, Diagnostic> {
    let target = scope.resolve(op, op.attr(property).unwrap_or(Attr::UNIT))?;
    let ty = target.attr(function::TYPE.name()).and_then(|ty| ty.as_type(op.context())).filter(|_| target.is(&FUNC));
    ty.ok_or_else(|| {
        op.error("refers to something that is not a `func.func`").with_label(target.location(), "it is defined here")
    })
}

fn check_call(op: Op<'_>, group: usize, callee: Type) -> Result<(), Diagnostic> {
    let (inputs, results) = callee.as_function(op.context()).unwrap_or_default();
    expect_types(op, "its arguments", op.operand_group(group).types(), inputs.iter().copied())?;
    expect_types(op, "its results", op.results().types(), results.iter().copied())
}
