//! Branches.

use super::debug_attrs::has_only;
use super::merges::Merges;
use koine_ir::definition::{AttrConstraint, TypeConstraint};
use koine_ir::interfaces::BranchLike;
use koine_ir::print::Printer;
use koine_ir::syntax::{OpParser, Parsed};
use koine_ir::{Attr, Diagnostic, NewOp, Op, Type, Values};

/// On the branch that enters a `spirv.mlir.loop`: the block that starts with the loop only forwards
/// its arguments, and branches to it go straight to the header.
pub(crate) const DIRECT: &str = "direct";

const WEIGHTS: &str = BranchConditional::BRANCH_WEIGHTS_KEY.name();

koine_ir::ops! {
    /// Goes to a block. Where a loop does not fit a `spirv.mlir.loop`, its header's branch ends in
    /// `merge(^block) continue(^block)`.
    pub Branch = "spirv.Branch"(variadic arguments) {
        successors(target, variadic merges),
        traits(TERMINATOR | IN_FUNCTION),
        effects(PURE),
        implements(BranchLike::JUMP),
        successor_operands(|op| vec![op.operands()]),
        syntax(parse_branch, print_branch),
        verify_types(|op| Merges::verify(*op, 1)),
    }

    /// Goes to one of two blocks. Where a selection does not fit a `spirv.mlir.selection`, as with
    /// an early exit, its branch ends in `merge(^block)`.
    pub BranchConditional = "spirv.BranchConditional"(condition: TypeConstraint::I1, variadic true_arguments, variadic false_arguments) {
        properties(branch_weights: Option<Attr> where AttrConstraint::I32_LIST),
        successors(if_true, if_false, variadic merges),
        traits(TERMINATOR | IN_FUNCTION),
        effects(PURE),
        implements(BranchLike::CONDITIONAL),
        successor_operands(|op| vec![op.operand_group(1), op.operand_group(2)]),
        syntax(parse_conditional, print_conditional),
        fits_mlir_syntax(|op| has_only(op, &Merges::ATTRS)),
        verify_types(verify_conditional),
    }
}

pub(super) fn parse_target<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let (block, arguments) = parser.successor_with_operands()?;
    op.successor(block).operands(arguments);
    Ok(())
}

fn print_targets<'a>(
    printer: &mut Printer<'_>,
    op: Op<'a>,
    arguments: impl IntoIterator<Item = Values<'a>>,
) {
    printer.list(
        op.successors().zip(arguments),
        |printer, (block, arguments)| printer.successor_with_operands(block, arguments),
    );
}

fn parse_branch<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    parse_target(parser, op)?;
    Merges::parse(parser, op)
}

fn print_branch(printer: &mut Printer<'_>, op: Op<'_>) {
    print_targets(printer.text(" "), op, [op.operands()]);
    Merges::print(printer, op, &[]);
}

fn parse_conditional<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let condition = parser.operand()?;
    op.operand(parser.resolve(condition, Type::I1)?);
    if parser.at("[") {
        let mut weights = Vec::new();
        parser.list("[", "]", &mut |parser| {
            weights.push(parser.attribute_of_type(Type::I32)?);
            Ok(())
        })?;
        op.attr(WEIGHTS, Attr::array(parser.context(), weights));
    }
    for _ in 0..2 {
        parser.expect(",")?;
        parse_target(parser, op)?;
    }
    Merges::parse(parser, op)
}

fn print_conditional(printer: &mut Printer<'_>, op: Op<'_>) {
    let weights = op
        .attr(WEIGHTS)
        .and_then(|weights| weights.as_array(op.context()));
    printer.text(" ").value(op.operand(0));
    if let Some(weights) = weights {
        printer
            .text(" [")
            .list(weights.iter().copied(), Printer::attr_without_type)
            .text("]");
    }
    print_targets(
        printer.text(", "),
        op,
        [op.operand_group(1), op.operand_group(2)],
    );
    Merges::print(
        printer,
        op,
        &[WEIGHTS, koine_ir::definition::OPERAND_SEGMENTS],
    );
}

fn verify_conditional(op: BranchConditional<'_>) -> Result<(), Diagnostic> {
    if let Some(weights) = op
        .branch_weights()
        .and_then(|weights| weights.as_array(op.context()))
    {
        op.require(weights.len() == 2, "needs two weights, or none")?;
        op.require(
            weights
                .iter()
                .any(|weight| weight.as_int(op.context()) != Some(0)),
            "cannot have both its weights zero",
        )?;
    }
    Merges::verify(*op, 2)
}
