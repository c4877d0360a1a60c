//! Branches to a block that an open construct names.

use super::constructs::{Construct, Constructs, Escape, Exit, Kind, Role};
use super::unstructured;
use crate::lift::function::emit::Emitter;
use koine_core::Build;
use koine_core::ops::{Continue, ExitIf, ExitLoop, ExitSwitch, NextIteration, Store};
use koine_ir::{Block, Diagnostic, Text, Type, ValueId};

/// Ends the new block with the op that goes to `target`.
pub(super) fn take<'a>(
    out: &mut Emitter,
    constructs: &mut Constructs<'a>,
    target: Block<'a>,
    exit: Exit,
) -> Result<(), Diagnostic> {
    if let Some(obstacle) = constructs.obstacle(exit) {
        let construct = constructs.get(obstacle);
        let flag = escape_flag(out, construct, target)?;
        let yes = out.builder.constant(true);
        Store::build(&mut out.builder, flag, yes);
        return leave(out, construct.kind);
    }
    let construct = constructs.get(exit.construct);
    match (exit.role, construct.kind) {
        (Role::Merge, kind) => {
            construct.is_left = true;
            leave(out, kind)?;
        }
        (Role::Case, _) if construct.falls_to.is_none_or(|other| other == target) => {
            construct.falls_to = Some(target);
            ExitIf::build(&mut out.builder, &[]);
        }
        (Role::ContinueTarget, Kind::Loop { .. })
        | (
            Role::Header,
            Kind::Loop {
                has_continuing: false,
            },
        ) => {
            construct.is_continued = true;
            Continue::build(&mut out.builder, &[]);
        }
        (Role::Header, Kind::Continuing) => {
            NextIteration::build(&mut out.builder, &[]);
        }
        _ => return Err(unstructured(out)),
    }
    Ok(())
}

/// Goes to `yes` if `condition` holds, and else to `no`. One ends the innermost `if`, and the other lies beyond it.
pub(super) fn take_either<'a>(
    out: &mut Emitter,
    constructs: &mut Constructs<'a>,
    condition: ValueId,
    yes: Block<'a>,
    no: Block<'a>,
) -> Result<(), Diagnostic> {
    if let Some(position) = constructs.if_that_ends_at(no) {
        let construct = constructs.get(position);
        let flag = escape_flag(out, construct, yes)?;
        Store::build(&mut out.builder, flag, condition);
        construct.is_left = true;
        leave(out, Kind::If)
    } else if constructs.if_that_ends_at(yes).is_some() {
        let opposite = out.not(condition);
        take_either(out, constructs, opposite, no, yes)
    } else {
        Err(unstructured(out))
    }
}

fn leave(out: &mut Emitter, kind: Kind) -> Result<(), Diagnostic> {
    match kind {
        Kind::If => ExitIf::build(&mut out.builder, &[]),
        Kind::Switch => ExitSwitch::build(&mut out.builder, &[]),
        Kind::Loop { .. } => ExitLoop::build(&mut out.builder, &[]),
        Kind::Continuing => return Err(unstructured(out)),
    };
    Ok(())
}

/// The variable that says to go on to `target` at the end of `construct`, as a loop's `break` in a switch must.
fn escape_flag<'a>(
    out: &mut Emitter,
    construct: &mut Construct<'a>,
    target: Block<'a>,
) -> Result<ValueId, Diagnostic> {
    let flag = match construct.escape {
        Some(earlier) if earlier.target == target => earlier.flag,
        Some(_) => return Err(unstructured(out)),
        None => out.at(construct.outside, new_flag),
    };
    construct.escape = Some(Escape { target, flag });
    Ok(flag)
}

fn new_flag(out: &mut Emitter) -> ValueId {
    let no = out.builder.constant(false);
    let flag = out.temporary(Type::I1, Some(no));
    let name = Text::new(out.context, "breaks_out");
    out.builder.body_mut().set_value_name(flag, Some(name));
    flag
}
