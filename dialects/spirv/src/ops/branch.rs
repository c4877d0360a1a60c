//! Branches, and the merge instruction that one can carry.

use super::constraints::Checked;
use super::has_only;
use crate::grammar::{LoopControl, SelectionControl};
use koine_ir::definition::{AttrConstraint, TypeConstraint};
use koine_ir::print::Printer;
use koine_ir::syntax::{OpParser, Parsed};
use koine_ir::{Attr, BlockId, NewOp, Op, Type, Values};

/// On a loop, or a branch that carries one: the numbers that its controls take.
pub const CONTROL_PARAMETERS: &str = "control_parameters";

/// On the branch that enters a `spirv.mlir.loop`: the block that starts with the loop only forwards
/// its arguments, and branches to it go straight to the header.
pub(crate) const DIRECT: &str = "direct";

const SELECTION_CONTROL: &str = "selection_control";
const LOOP_CONTROL: &str = "loop_control";

koine_ir::ops! {
    /// Goes to a block. Where a loop does not fit a `spirv.mlir.loop`, its header's branch ends in
    /// `merge(^block) continue(^block)`.
    pub Branch = "spirv.Branch"(variadic arguments) {
        successors(target, variadic merges),
        traits(TERMINATOR | IN_FUNCTION),
        effects(PURE),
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
        successor_operands(|op| vec![op.operand_group(1), op.operand_group(2)]),
        syntax(parse_conditional, print_conditional),
        fits_syntax(|op| has_only(op, &Merges::ATTRS)),
        verify_types(verify_conditional),
    }
}

/// The merge instruction of a header that is a plain block. Its branch names these blocks after its
/// targets, and does not go to them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(
    missing_docs,
    reason = "these are the operands of the two instructions"
)]
pub enum Merges {
    /// `OpSelectionMerge`
    Selection {
        merge: BlockId,
        control: SelectionControl,
    },
    /// `OpLoopMerge`
    Loop {
        merge: BlockId,
        continue_target: BlockId,
        control: LoopControl,
    },
}

impl Merges {
    pub(crate) const ATTRS: [&'static str; 3] =
        [SELECTION_CONTROL, LOOP_CONTROL, CONTROL_PARAMETERS];

    /// What the verified branch `op` carries.
    pub fn of(op: Op<'_>) -> Option<Self> {
        let context = op.context();
        let mut last = op.successors().rev().map(|block| block.id());
        if let Some(control) = op.attr(SELECTION_CONTROL) {
            return Some(Self::Selection {
                merge: last.next()?,
                control: SelectionControl::from_attr(context, control)?,
            });
        }
        let control = LoopControl::from_attr(context, op.attr(LOOP_CONTROL)?)?;
        Some(Self::Loop {
            continue_target: last.next()?,
            merge: last.next()?,
            control,
        })
    }

    /// Makes `branch`, which already has its targets, carry this.
    pub fn add_to(self, branch: &mut NewOp<'_>) {
        let context = branch.context();
        match self {
            Self::Selection { merge, control } => branch
                .successor(merge)
                .attr(SELECTION_CONTROL, control.to_attr(context)),
            Self::Loop {
                merge,
                continue_target,
                control,
            } => branch
                .successor(merge)
                .successor(continue_target)
                .attr(LOOP_CONTROL, control.to_attr(context)),
        };
    }

    pub(super) fn verify(op: Op<'_>, targets: usize) -> Checked {
        let named = match (
            Self::of(op),
            op.attr(SELECTION_CONTROL).or(op.attr(LOOP_CONTROL)),
        ) {
            (Some(Self::Selection { .. }), _) if op.attr(LOOP_CONTROL).is_none() => 1,
            (Some(Self::Loop { .. }), _) => 2,
            (None, None) => 0,
            _ => {
                return Err(op.error(
                    "needs either a `selection_control` or a `loop_control`, with its blocks",
                ));
            }
        };
        op.require(
            op.successors().len() == targets + named,
            format_args!(
                "needs {} successors, not {}",
                targets + named,
                op.successors().len()
            ),
        )
    }

    /// Reads `merge(^block) continue(^block) control(flags)` as far as it is there, and the attributes.
    pub(super) fn parse<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
        fn clause<'c, T>(
            parser: &mut dyn OpParser<'c>,
            keyword: &'static str,
            read: impl FnOnce(&mut dyn OpParser<'c>) -> Parsed<T>,
        ) -> Parsed<Option<T>> {
            if !parser.eat(keyword) {
                return Ok(None);
            }
            let value = parser.expect("(").and_then(|()| read(parser))?;
            parser.expect(")").map(|()| Some(value))
        }
        if let Some(merge) = clause(parser, "merge", |parser| parser.successor())? {
            let continue_target = clause(parser, "continue", |parser| parser.successor())?;
            let def = if continue_target.is_some() {
                LoopControl::DEF
            } else {
                SelectionControl::DEF
            };
            let control = clause(parser, "control", |parser| parser.enumerant(def))?.unwrap_or(0);
            match continue_target {
                Some(continue_target) => Self::Loop {
                    merge,
                    continue_target,
                    control: LoopControl(control),
                }
                .add_to(op),
                None => Self::Selection {
                    merge,
                    control: SelectionControl(control),
                }
                .add_to(op),
            }
        }
        parser.attr_dict(op)
    }

    pub(super) fn print(printer: &mut Printer<'_>, op: Op<'_>, shown: &[&str]) {
        let block = |id| op.body().block(op.context(), id);
        let control = match Self::of(op) {
            None => None,
            Some(Self::Selection { merge, control }) => {
                printer.text(" merge(").successor(block(merge)).text(")");
                Some((SelectionControl::DEF, control.0))
            }
            Some(Self::Loop {
                merge,
                continue_target,
                control,
            }) => {
                printer
                    .text(" merge(")
                    .successor(block(merge))
                    .text(") continue(")
                    .successor(block(continue_target))
                    .text(")");
                Some((LoopControl::DEF, control.0))
            }
        };
        printer.optional(
            control.filter(|&(_, flags)| flags != 0),
            |printer, (def, flags)| printer.text(" control(").enumerant(def, flags).text(")"),
        );
        if !op.attrs().is_empty() {
            printer.attr_dict(op, &[shown, &[SELECTION_CONTROL, LOOP_CONTROL]].concat());
        }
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
            parser
                .attribute_of_type(Type::I32)
                .map(|weight| weights.push(weight))
        })?;
        op.attr("branch_weights", Attr::array(parser.context(), weights));
    }
    for _ in 0..2 {
        parser.expect(",").and_then(|()| parse_target(parser, op))?;
    }
    Merges::parse(parser, op)
}

fn print_conditional(printer: &mut Printer<'_>, op: Op<'_>) {
    let weights = op
        .attr("branch_weights")
        .and_then(|weights| weights.as_array(op.context()));
    printer.text(" ").value(op.operand(0));
    printer.optional(weights, |printer, weights| {
        printer
            .text(" [")
            .list(weights.iter().copied(), Printer::attr_without_type)
            .text("]")
    });
    print_targets(
        printer.text(", "),
        op,
        [op.operand_group(1), op.operand_group(2)],
    );
    Merges::print(
        printer,
        op,
        &["branch_weights", koine_ir::definition::OPERAND_SEGMENTS],
    );
}

fn verify_conditional(op: BranchConditional<'_>) -> Checked {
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
