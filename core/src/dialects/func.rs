//! Functions and calls over any types.

use super::builtin::VISIBILITIES;
use crate::declare::{Flag, Key, Symbol};
use crate::definition::{AttrConstraint, TypeConstraint};
use crate::interfaces::{CallLike, Callable, Exit, Inlining};
use crate::print::Printer;
use crate::syntax::{OpParser, Parsed, function};
use crate::verify::{Scope, expect_types};
use crate::{Attr, Builder, Diagnostic, NewOp, Op, OpId, Text, Type, ValueId, Values};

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
        implements(Callable::new().inlining(inlining).jumping_with(|context| context.registry().op("cf.br"))),
        default_dialect("func"),
        syntax(parse_func, print_func),
        fits_syntax(function::fits_syntax),
        verify(|op, _| verify_func(*op)),
    }

    /// Ends a function, and gives its results.
    pub Return = "func.return"(variadic operands) {
        traits(TERMINATOR),
        effects(PURE),
        implements(Exit::RETURN),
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
        implements(CallLike::to(Call::CALLEE_KEY).inlined_if(|call, _| !Call::NO_INLINE_KEY.get(call))),
        format("$callee `(` $operands `)` attr-dict `:` functional-type($operands, results)"),
        verify(|op, scope| check_call(*op, op.operands(), referenced_type(*op, scope, Call::CALLEE_KEY)?)),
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
            let ty = referenced_type(*op, scope, Constant::VALUE_KEY)?;
            expect_types(*op, "its result", op.results().types(), [ty].into_iter())
        }),
    }
}

impl Func<'_> {
    /// Inserts a public function. `fill` builds its body from the parameters, and gives the values to return.
    pub fn define(
        builder: &mut Builder<'_>,
        name: &str,
        inputs: &[Type],
        fill: impl FnOnce(&mut Builder<'_>, &[ValueId]) -> Result<Vec<ValueId>, Diagnostic>,
    ) -> Result<OpId, Diagnostic> {
        let context = builder.context();
        let name = Text::new(context, name);
        // The type is known only once the body is.
        let op = Self::build(builder, name, Type::NONE, None, None, None, false);
        let mut results = Vec::new();
        builder.fill(op, inputs, |body, parameters| {
            let returned = fill(body, parameters)?;
            results.extend(returned.iter().map(|&value| body.value(value).ty()));
            Return::build(body, &returned);
            Ok::<(), Diagnostic>(())
        })?;
        let ty = Type::function(context, inputs, &results);
        Self::FUNCTION_TYPE_KEY.set_in(context, builder.body_mut(), op, ty);
        Ok(op)
    }
}

fn inlining(op: Op<'_>) -> Inlining {
    if Func::NO_INLINE_KEY.get(op) {
        Inlining::Never
    } else {
        Inlining::Allowed
    }
}

fn parse_func<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let context = parser.context();
    for keyword in ["public", "private", "nested"] {
        if parser.eat(keyword) {
            Func::SYM_VISIBILITY_KEY.set_on(op, Some(Text::new(context, keyword)));
            break;
        }
    }
    let signature = function::parse_signature(parser, op)?;
    let ty = Type::function(context, &signature.inputs, &signature.results);
    Func::FUNCTION_TYPE_KEY.set_on(op, ty);
    function::parse_rest(parser, op, &signature)
}

fn visibility<'a>(op: Op<'a>) -> Option<&'a str> {
    let keyword = Func::SYM_VISIBILITY_KEY.get(op)?;
    Some(keyword.as_str(op.context()))
}

fn print_func(printer: &mut Printer<'_>, op: Op<'_>) {
    let (inputs, results) = function::signature(op).unwrap_or_default();
    if let Some(keyword) = visibility(op) {
        printer.text(" ").text(keyword);
    }
    function::print_signature(printer, op, inputs, results);
    function::print_rest(printer, op, &[Func::SYM_VISIBILITY_KEY.name()]);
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
fn referenced_type(
    op: Op<'_>,
    scope: &Scope<'_>,
    property: Key<Symbol>,
) -> Result<Type, Diagnostic> {
    let target = scope.resolve(op, op.attr(property.name()).unwrap_or(Attr::UNIT))?;
    if target.is(Func::DEF)
        && let Some(ty) = Func::FUNCTION_TYPE_KEY.read(target)
    {
        return Ok(ty);
    }
    let error = op.error("refers to something that is not a `func.func`");
    Err(error.with_label(target.location(), "it is defined here"))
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
