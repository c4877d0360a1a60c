//! The merge instruction that a branch can carry.

use crate::grammar::{LoopControl, SelectionControl};
use koine_ir::definition::EnumDef;
use koine_ir::print::Printer;
use koine_ir::syntax::{OpParser, Parsed};
use koine_ir::transform::Rewriter;
use koine_ir::{BlockId, Diagnostic, NewOp, Op, OpId};

/// On a loop, or a branch that carries one: the numbers that its controls take.
pub const CONTROL_PARAMETERS: &str = "control_parameters";

const SELECTION_CONTROL: &str = "selection_control";
const LOOP_CONTROL: &str = "loop_control";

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

    /// The block at which the construct ends.
    pub fn merge_block(self) -> BlockId {
        match self {
            Self::Selection { merge, .. } | Self::Loop { merge, .. } => merge,
        }
    }

    /// Makes `branch` carry `merges`, in place of what it did. A loop's controls keep their parameters.
    pub(crate) fn set(rewriter: &mut Rewriter<'_>, branch: OpId, merges: Option<Self>) {
        let context = rewriter.context();
        let mut successors: Vec<_> = rewriter
            .op(branch)
            .successors()
            .map(|block| block.id())
            .collect();
        match Self::of(rewriter.op(branch)) {
            Some(Self::Selection { .. }) => successors.truncate(successors.len() - 1),
            Some(Self::Loop { .. }) => successors.truncate(successors.len() - 2),
            None => {}
        }
        let mut selection_control = None;
        let mut loop_control = None;
        match merges {
            Some(Self::Selection { merge, control }) => {
                successors.push(merge);
                selection_control = Some(control.to_attr(context));
            }
            Some(Self::Loop {
                merge,
                continue_target,
                control,
            }) => {
                successors.extend([merge, continue_target]);
                loop_control = Some(control.to_attr(context));
            }
            None => {}
        }
        rewriter.set_attr(branch, SELECTION_CONTROL, selection_control);
        rewriter.set_attr(branch, LOOP_CONTROL, loop_control);
        if loop_control.is_none() {
            rewriter.set_attr(branch, CONTROL_PARAMETERS, None);
        }
        rewriter.body_mut().set_successors(branch, &successors);
    }

    pub(super) fn verify(op: Op<'_>, targets: usize) -> Result<(), Diagnostic> {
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
        if let Some(merge) = clause(parser, "merge", |parser| parser.successor())? {
            let merges = match clause(parser, "continue", |parser| parser.successor())? {
                Some(continue_target) => Self::Loop {
                    merge,
                    continue_target,
                    control: LoopControl(parse_control(parser, LoopControl::DEF)?),
                },
                None => Self::Selection {
                    merge,
                    control: SelectionControl(parse_control(parser, SelectionControl::DEF)?),
                },
            };
            merges.add_to(op);
        }
        parser.attr_dict(op)
    }

    pub(super) fn print(printer: &mut Printer<'_>, op: Op<'_>, shown: &[&str]) {
        let block = |id| op.body().block(op.context(), id);
        match Self::of(op) {
            None => {}
            Some(Self::Selection { merge, control }) => {
                printer.text(" merge(").successor(block(merge)).text(")");
                print_control(printer, SelectionControl::DEF, control.0);
            }
            Some(Self::Loop {
                merge,
                continue_target,
                control,
            }) => {
                printer.text(" merge(").successor(block(merge)).text(")");
                printer
                    .text(" continue(")
                    .successor(block(continue_target))
                    .text(")");
                print_control(printer, LoopControl::DEF, control.0);
            }
        }
        if !op.attrs().is_empty() {
            printer.attr_dict(op, &[shown, &[SELECTION_CONTROL, LOOP_CONTROL]].concat());
        }
    }
}

/// Reads `keyword(...)`, if it is there.
fn clause<'c, T>(
    parser: &mut dyn OpParser<'c>,
    keyword: &str,
    read: impl FnOnce(&mut dyn OpParser<'c>) -> Parsed<T>,
) -> Parsed<Option<T>> {
    if !parser.eat(keyword) {
        return Ok(None);
    }
    parser.expect("(")?;
    let value = read(parser)?;
    parser.expect(")")?;
    Ok(Some(value))
}

fn parse_control(parser: &mut dyn OpParser<'_>, def: &'static EnumDef) -> Parsed<u32> {
    Ok(clause(parser, "control", |parser| parser.enumerant(def))?.unwrap_or(0))
}

fn print_control(printer: &mut Printer<'_>, def: &'static EnumDef, flags: u32) {
    if flags != 0 {
        printer.text(" control(").enumerant(def, flags).text(")");
    }
}
