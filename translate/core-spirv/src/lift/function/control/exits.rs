//! Branches to a block that an open construct names.

use super::constructs::{Constructs, Escape, Exit, Kind, Role};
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
        return escape(out, constructs, target, obstacle);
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

fn leave(out: &mut Emitter, kind: Kind) -> Result<(), Diagnostic> {
    match kind {
        Kind::If => ExitIf::build(&mut out.builder, &[]),
        Kind::Switch => ExitSwitch::build(&mut out.builder, &[]),
        Kind::Loop { .. } => ExitLoop::build(&mut out.builder, &[]),
        Kind::Continuing => return Err(unstructured(out)),
    };
    Ok(())
}

/// Goes to `target` by way of the end of the construct at `position`, as a loop's `break` in a switch must.
fn escape<'a>(
    out: &mut Emitter,
    constructs: &mut Constructs<'a>,
    target: Block<'a>,
    position: usize,
) -> Result<(), Diagnostic> {
    let construct = constructs.get(position);
    let flag = match construct.escape {
        Some(earlier) if earlier.target == target => earlier.flag,
        Some(_) => return Err(unstructured(out)),
        None => out.at(construct.outside, new_flag),
    };
    construct.escape = Some(Escape { target, flag });
    let yes = out.builder.constant(true);
    Store::build(&mut out.builder, flag, yes);
    leave(out, construct.kind)
}

fn new_flag(out: &mut Emitter) -> ValueId {
    let no = out.builder.constant(false);
    let flag = out.temporary(Type::I1, Some(no));
    let name = Text::new(out.context, "breaks_out");
    out.builder.body_mut().set_value_name(flag, Some(name));
    flag
}
