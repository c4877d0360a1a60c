//! Specialization constants, and expressions over them.

use super::constraints::{Checked, VALUE, expect_type};
use super::{Constant, ReferenceOf, SpirvModule, has_only, has_only_debug_attrs, symbol_type};
use crate::attributes::TypedConstant;
use crate::attributes::reference::{parse_reference, print_reference};
use crate::grammar::{Capability, Opcode, op};
use crate::instruction::{Form, attrs_to_operands};
use crate::types::{self, constituent, constituent_count};
use koine_ir::definition::AttrConstraint;
use koine_ir::print::{Printer, Style};
use koine_ir::syntax::{OpParser, Parsed};
use koine_ir::verify::Scope;
use koine_ir::{Attr, NewOp, Op, Text, Type};

/// MLIR reads `spec_id(1)` as an `i64`, unlike any other decoration.
pub(crate) const SPEC_ID: &str = "spec_id";
const SCALAR: AttrConstraint =
    AttrConstraint::new("a number, `true` or `false`", |context, attr| {
        attr.as_bits(context).is_some()
    });

koine_ir::ops! {
    /// A scalar constant whose value can be replaced, by its `spec_id`, when the module is loaded.
    pub SpecConstant = "spirv.SpecConstant"() {
        properties(sym_name: Text, default_value: Attr where SCALAR),
        traits(SYMBOL),
        syntax(parse_scalar, print_scalar),
        fits_syntax(|op| has_only(op, &[SPEC_ID])),
        verify(verify_scalar),
    }

    /// A composite of spec constants and other constants.
    pub SpecConstantComposite = "spirv.SpecConstantComposite"() {
        properties(sym_name: Text, r#type: Type, constituents: Vec<Attr>),
        traits(SYMBOL),
        syntax(parse_composite, print_composite),
        fits_syntax(has_only_debug_attrs),
        verify(|op, scope| verify_composite(*op, scope, op.r#type(), &op.constituents())),
    }

    /// A composite that has one spec constant in every place.
    pub SpecConstantReplicate = "spirv.EXT.SpecConstantCompositeReplicate"() {
        properties(sym_name: Text, r#type: Type, constituent: Attr),
        traits(SYMBOL),
        syntax(parse_composite, print_composite),
        fits_syntax(has_only_debug_attrs),
        verify(|op, scope| verify_constituent(*op, scope, op.r#type(), 0, op.constituent())),
    }

    /// An instruction over constants that is computed when the module is loaded, as a symbol, so
    /// that types and other declarations can refer to it.
    pub SpecConstantOp = "spirv.SpecConstantOp"() {
        properties(sym_name: Text, r#type: Type, opcode: Text, constituents: Vec<Attr>),
        traits(SYMBOL),
        syntax(parse_composite, print_composite),
        verify(verify_expression),
    }

    /// An instruction over constants that is computed when the module is loaded, as a value.
    pub SpecConstantOperation = "spirv.SpecConstantOperation"() -> (result: VALUE) {
        regions(body),
        traits(IN_FUNCTION | SINGLE_BLOCK | NO_REGION_ARGUMENTS),
        effects(PURE),
        syntax(parse_wrapper, print_wrapper),
        fits_syntax(has_only_debug_attrs),
        verify_regions(|op, _| verify_wrapper(op)),
    }

    /// Ends a `spirv.SpecConstantOperation`, with its value.
    pub Yield = "spirv.mlir.yield"(value) {
        traits(TERMINATOR),
        effects(PURE),
        parents(&["spirv.SpecConstantOperation"]),
        format("attr-dict $value `:` type($value)"),
    }
}

/// Whether MLIR lets a `spirv.SpecConstantOperation` hold this instruction.
pub(crate) fn can_wrap(opcode: Opcode) -> bool {
    matches!(
        opcode,
        op::IAdd
            | op::ISub
            | op::IMul
            | op::SDiv
            | op::UDiv
            | op::SMod
            | op::SRem
            | op::UMod
            | op::SNegate
            | op::Not
            | op::BitwiseAnd
            | op::BitwiseOr
            | op::BitwiseXor
    ) || matches!(
        opcode,
        op::ShiftLeftLogical
            | op::ShiftRightLogical
            | op::ShiftRightArithmetic
            | op::SConvert
            | op::UConvert
            | op::FConvert
            | op::Select
    ) || matches!(
        opcode,
        op::IEqual
            | op::INotEqual
            | op::SLessThan
            | op::SLessThanEqual
            | op::SGreaterThan
            | op::SGreaterThanEqual
            | op::CompositeInsert
    ) || matches!(
        opcode,
        op::ULessThan
            | op::ULessThanEqual
            | op::UGreaterThan
            | op::UGreaterThanEqual
            | op::CompositeExtract
    ) || matches!(
        opcode,
        op::LogicalAnd | op::LogicalOr | op::LogicalNot | op::LogicalEqual | op::LogicalNotEqual
    )
}

fn parse_scalar<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    op.attr(
        "sym_name",
        Attr::text(parser.context(), parser.symbol_definition()?),
    );
    if parser.eat(SPEC_ID) {
        parser.expect("(")?;
        op.attr(SPEC_ID, parser.attribute()?);
        parser.expect(")")?;
    }
    parser.expect("=")?;
    op.attr("default_value", parser.attribute()?);
    parser.attr_dict(op)
}

fn print_scalar(printer: &mut Printer<'_>, op: Op<'_>) {
    let id = op
        .attr(SPEC_ID)
        .filter(|id| id.as_int(op.context()).is_some());
    printer
        .text(" ")
        .optional(op.symbol_name(), Printer::symbol);
    let hides_type =
        printer.style() == Style::Mlir || id.and_then(|id| id.ty(op.context())) == Some(Type::I64);
    let print_id = if hides_type {
        Printer::attr_without_type
    } else {
        Printer::attr
    };
    printer.optional(id, |printer, id| {
        print_id(printer.text(" spec_id("), id).text(")")
    });
    printer
        .text(" = ")
        .optional(op.attr("default_value"), Printer::attr);
    printer.attr_dict(
        op,
        &[
            "sym_name",
            "default_value",
            if id.is_some() { SPEC_ID } else { "" },
        ],
    );
}

fn verify_scalar(op: SpecConstant<'_>, scope: &Scope<'_>) -> Checked {
    let context = op.context();
    let ty = symbol_type(*op).unwrap_or(Type::NONE);
    let declared = || {
        scope
            .symbol_table()
            .and_then(SpirvModule::of)
            .and_then(SpirvModule::requirements)
            .into_iter()
            .flat_map(|found| found.capabilities)
    };
    let has_width = matches!(ty.bit_width(context), Some(1 | 8 | 16 | 32 | 64))
        || declared().any(|capability| {
            matches!(
                capability,
                Capability::ArbitraryPrecisionIntegersINTEL | Capability::Int4TypeINTEL
            )
        });
    op.require(
        types::is_scalar(context, ty) && has_width,
        format_args!("cannot have the type `{}`", ty.display(context)),
    )
}

/// `@name (a, b) : type`, with the opcode before the bracket for an expression.
fn parse_composite<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let context = parser.context();
    let def = op.name().def(parser.context());
    let mut parts = Vec::new();
    op.attr("sym_name", Attr::text(context, parser.symbol_definition()?));
    if def == Some(SpecConstantOp::DEF) {
        op.attr("opcode", Attr::string(context, parser.keyword()?));
    }
    parser.list("(", ")", &mut |parser| {
        parse_reference(parser).map(|part| parts.push(part))
    })?;
    match *parts {
        [only] if def == Some(SpecConstantReplicate::DEF) => op.attr("constituent", only),
        _ => op.attr("constituents", Attr::array(context, parts)),
    };
    parser.attr_dict(op)?;
    op.attr(
        "type",
        Attr::of_type(context, parser.expect(":").and_then(|()| parser.ty())?),
    );
    Ok(())
}

fn print_composite(printer: &mut Printer<'_>, op: Op<'_>) {
    let context = op.context();
    let own = op.def().into_iter().flat_map(|def| def.property_defs());
    let opcode = op.attr("opcode").filter(|_| op.is(SpecConstantOp::DEF));
    let parts = if op.is(SpecConstantReplicate::DEF) {
        Vec::from_iter(op.attr("constituent"))
    } else {
        op.attr("constituents")
            .and_then(|parts| parts.as_array(context))
            .unwrap_or(&[])
            .to_vec()
    };
    printer
        .text(" ")
        .optional(op.symbol_name(), Printer::symbol)
        .text(" ")
        .optional(opcode.and_then(|name| name.as_str(context)), Printer::text);
    printer
        .text("(")
        .list(parts, print_reference)
        .text(")")
        .attr_dict(op, &own.map(|property| property.name()).collect::<Vec<_>>());
    printer.text(" : ").optional(symbol_type(op), Printer::ty);
}

fn verify_composite(op: Op<'_>, scope: &Scope<'_>, ty: Type, parts: &[Attr]) -> Checked {
    let context = op.context();
    let least = usize::from(!types::may_be_empty(context, ty));
    let wanted = constituent_count(context, ty).unwrap_or(parts.len().max(least) as u64);
    op.require(
        wanted == parts.len() as u64,
        format_args!(
            "has {} constituents, but its type needs {wanted}",
            parts.len()
        ),
    )?;
    for (index, &part) in parts.iter().enumerate() {
        verify_constituent(op, scope, ty, index, part)?;
    }
    Ok(())
}

fn verify_constituent(
    op: Op<'_>,
    scope: &Scope<'_>,
    ty: Type,
    index: usize,
    part: Attr,
) -> Checked {
    let context = op.context();
    let found = match TypedConstant::of(context, part) {
        Some(constant) => Some(constant.ty),
        None => symbol_type(scope.resolve(op, part)?),
    };
    if types::has_open_constituents(context, ty) {
        return op.require(found.is_some(), "needs constants as constituents");
    }
    let wanted =
        constituent(context, ty, index as u64).ok_or_else(|| op.error("needs a composite type"))?;
    expect_type(op, "each constituent", found.unwrap_or(Type::NONE), wanted)
}

fn verify_expression(op: SpecConstantOp<'_>, scope: &Scope<'_>) -> Checked {
    let context = op.context();
    let operands = op.constituents();
    let opcode = Opcode::named(op.opcode().as_str(context))
        .ok_or_else(|| op.error("needs the name of an instruction, such as `IAdd`"))?;
    op.require(
        attrs_to_operands(context, opcode.operands().iter(), &operands).is_some(),
        format_args!("does not have the operands of `{opcode}`"),
    )?;
    for &symbol in operands
        .iter()
        .filter(|operand| operand.as_symbol(context).is_some())
    {
        scope.resolve(*op, symbol).map(drop)?;
    }
    Ok(())
}

fn parse_wrapper<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    parser.expect("wraps")?;
    let context = parser.context();
    let start = parser.next_span();
    let region = parser.body().create_region();
    let block = parser.body().add_block(region);
    let wrapped = parser.generic_op(block)?;
    let result = parser
        .body()
        .op(context, wrapped)
        .results()
        .map(|result| (result.id(), result.ty()))
        .next();
    let (value, ty) =
        result.ok_or_else(|| parser.error(start, "the wrapped op needs a result".into()))?;
    // The wrapped op has taken the first location. If no other follows, all three ops have it.
    let location = match parser.optional_location()? {
        Some(location) => location,
        None => op
            .at(parser.body().op(context, wrapped).location())
            .location(),
    };
    NewOp::new(context, Yield::DEF, location)
        .operand(value)
        .append(parser.body(), block);
    parser.attr_dict(op.region(region).result(ty))
}

fn print_wrapper(printer: &mut Printer<'_>, op: Op<'_>) {
    printer
        .text(" wraps ")
        .optional(op.children().next(), Printer::generic_op);
    let has_one_location =
        op.attrs().is_empty() && op.children().all(|inner| inner.location() == op.location());
    if !has_one_location && printer.style() != Style::Mlir {
        for inner in op.children() {
            printer.trailing_location(inner.location());
        }
    }
    printer.attr_dict(op, &[]);
}

fn verify_wrapper(op: SpecConstantOperation<'_>) -> Checked {
    let ops: Vec<_> = op.children().collect();
    let [wrapped, end] = *ops else {
        return Err(op.error("needs one op, and a `spirv.mlir.yield` of its result"));
    };
    op.require(
        end.is(Yield::DEF) && end.operands().eq(wrapped.results()),
        "must yield the result of the op that it wraps",
    )?;
    op.require(
        wrapped
            .def()
            .and_then(Form::of)
            .is_some_and(|form| can_wrap(form.opcode)),
        format_args!("cannot wrap `{}`", wrapped.name()),
    )
    .map_err(|error| error.with_help("`spirv.SpecConstantOp` can hold any instruction"))?;
    let is_constant = |from: Op<'_>| {
        Constant::stood_for_by(from).is_some()
            || from.is(ReferenceOf::DEF)
            || from.is(SpecConstantOperation::DEF)
    };
    op.require(
        wrapped
            .operands()
            .all(|operand| operand.defining_op().is_some_and(is_constant)),
        "needs constants as operands",
    )?;
    expect_type(
        *op,
        "its result",
        op.results().types().next().unwrap_or(Type::NONE),
        wrapped.result(0).ty(),
    )
}
