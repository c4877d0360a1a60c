//! `spirv.SpecConstantOperation`: an expression over constants, written where a function uses it.

use super::constant::Constant;
use super::debug_attrs::has_only_debug_attrs;
use super::global::ReferenceOf;
use crate::constraints::{VALUE, expect_type};
use crate::form::Form;
use crate::grammar::{Opcode, op};
use koine_ir::print::{Printer, Style};
use koine_ir::syntax::{OpParser, Parsed};
use koine_ir::{Diagnostic, NewOp, Op, Type};
koine_ir::ops! {
    /// An instruction over constants that is computed when the module is loaded, as a value.
    pub SpecConstantOperation = "spirv.SpecConstantOperation"() -> (result: VALUE) {
        regions(body),
        traits(IN_FUNCTION | SINGLE_BLOCK | NO_REGION_ARGUMENTS | FIXED_BLOCKS),
        effects(PURE),
        syntax(parse_wrapper, print_wrapper),
        fits_mlir_syntax(has_only_debug_attrs),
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
            | op::ShiftLeftLogical
            | op::ShiftRightLogical
            | op::ShiftRightArithmetic
            | op::SConvert
            | op::UConvert
            | op::FConvert
            | op::Select
            | op::IEqual
            | op::INotEqual
            | op::SLessThan
            | op::SLessThanEqual
            | op::SGreaterThan
            | op::SGreaterThanEqual
            | op::CompositeInsert
            | op::ULessThan
            | op::ULessThanEqual
            | op::UGreaterThan
            | op::UGreaterThanEqual
            | op::CompositeExtract
            | op::LogicalAnd
            | op::LogicalOr
            | op::LogicalNot
            | op::LogicalEqual
            | op::LogicalNotEqual
    )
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
        None => {
            let location = parser.body().op(context, wrapped).location();
            op.at(location);
            location
        }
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

fn verify_wrapper(op: SpecConstantOperation<'_>) -> Result<(), Diagnostic> {
    let ops: Vec<_> = op.children().collect();
    let [wrapped, end] = *ops else {
        return Err(op.error("needs one op, and a `spirv.mlir.yield` of its result"));
    };
    op.require(
        end.is(Yield::DEF) && end.operands().eq(wrapped.results()),
        "must yield the result of the op that it wraps",
    )?;
    op.require(
        Form::of(wrapped).is_some_and(|form| can_wrap(form.opcode)),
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
