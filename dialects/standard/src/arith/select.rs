//! The choice between two values.

use super::reassociate::uniform_integer;
use super::{CmpI, IntPredicate, XOrI};
use crate::common::constraints::{BOOL_LIKE, lane_type, with_lanes};
use crate::scalar::Elementwise::Any;
use crate::scalar::{Scalar, constant_lanes, fold_elementwise};
use crate::ub;
use koine_ir::definition::{Directive, Folded, Folds, PrintedPart, ReadPart};
use koine_ir::print::Printer;
use koine_ir::syntax::{OpParser, Parsed};
use koine_ir::transform::Rewriter;
use koine_ir::{Attr, Diagnostic, NewOp, Op, OpId, Type, ops};

ops! {
    /// Gives its second operand where the condition is true, and its third elsewhere. The condition is
    /// one `i1`, or has one for each element.
    pub Select = "arith.select"(condition: BOOL_LIKE, true_value, false_value = true_value) -> (result = true_value) {
        traits(SPECULATABLE),
        effects(PURE),
        format("$condition `,` $true_value `,` $false_value attr-dict `:` custom<Types>(type($condition), type($result))"),
        directives(&[Directive::over_parts("Types", parse_types, print_types)]),
        verify_types(verify),
        implements(Any(|operands, _| Some(operands[if operands[0] == true.into() { 1 } else { 2 }]))),
        fold_with(fold_constants),
        fold(fold_by_shape),
        rewrite(undo_negation),
    }
}

fn parse_types<'c>(
    parser: &mut dyn OpParser<'c>,
    _: &mut NewOp<'c>,
    parts: &mut [ReadPart],
) -> Parsed<()> {
    let mut condition = Type::I1;
    let mut result = parser.ty()?;
    if parser.eat(",") {
        condition = result;
        result = parser.ty()?;
    }
    parts[0].types.push(condition);
    parts[1].types.push(result);
    Ok(())
}

fn print_types(printer: &mut Printer<'_>, op: Op<'_>, _: &[PrintedPart<'_>]) {
    let condition = op.operand(0).ty();
    if condition != Type::I1 {
        printer.ty(condition).text(", ");
    }
    printer.ty(op.result(0).ty());
}

fn verify(op: Select<'_>) -> Result<(), Diagnostic> {
    let context = op.context();
    let condition = op.condition().ty();
    let result = op.result().ty();
    let has_lanes = lane_type(context, result) != result;
    op.require(
        condition == Type::I1 || has_lanes && condition == with_lanes(context, result, Type::I1),
        "needs its condition to be `i1`, or to have the shape of its result",
    )
}

fn fold_constants(op: Select<'_>, constants: &[Option<Attr>]) -> Option<Folds> {
    let context = op.context();
    let choice = |position: usize| Some(Folded::from(op.operand(position)).into());
    let condition = constants[0].and_then(|constant| constant_lanes(context, constant));
    if let Some(&[Scalar::Int(truth)]) = condition.as_deref() {
        return choice(if truth.unsigned() == 1 { 1 } else { 2 });
    }
    let is_poison = |position: usize| {
        constants[position].is_some_and(|constant| ub::is_poison(context, constant))
    };
    if is_poison(1) {
        return choice(2);
    }
    if is_poison(2) || constants[1].is_some() && constants[1] == constants[2] {
        return choice(1);
    }
    if constants[1..] == [Some(Attr::TRUE), Some(Attr::FALSE)] {
        return choice(0);
    }
    fold_elementwise(*op, constants)
}

fn fold_by_shape(op: Select<'_>) -> Option<Folded> {
    let choices = [op.true_value(), op.false_value()];
    if choices[0] == choices[1] {
        return Some(choices[0].into());
    }
    // Where the two are equal it does not matter which is taken.
    let comparison = CmpI::defining(op.condition())?;
    if choices != [comparison.lhs(), comparison.rhs()]
        && choices != [comparison.rhs(), comparison.lhs()]
    {
        return None;
    }
    match comparison.predicate() {
        IntPredicate::Eq => Some(choices[1].into()),
        IntPredicate::Ne => Some(choices[0].into()),
        _ => None,
    }
}

fn undo_negation(rewriter: &mut Rewriter<'_>, id: OpId) -> Option<()> {
    let op = Select::of(rewriter.op(id))?;
    let negation = XOrI::defining(op.condition())?;
    if uniform_integer(negation.rhs())?.unsigned() != 1 {
        return None;
    }
    let operands = [
        negation.lhs().id(),
        op.false_value().id(),
        op.true_value().id(),
    ];
    rewriter.set_operands(id, &operands);
    Some(())
}
