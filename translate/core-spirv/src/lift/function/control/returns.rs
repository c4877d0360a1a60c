//! The ways out of a function.
//!
//! `core.discard` lets a fragment run on, but `OpKill` ends it. So a function that kills also returns, and sets a
//! flag on which its callers return too.

use super::constructs::Constructs;
use crate::lift::function::emit::{Emitter, blocks};
use crate::lift::function::instructions::Instruction;
use crate::lift::globals::VariableId;
use crate::lift::instances::Instance;
use koine_core::Build;
use koine_core::ops::{Discard, Return, Store, Unreachable};
use koine_ir::{Diagnostic, ValueId};

pub(super) fn lift_return(out: &mut Emitter, inst: &mut Instruction) -> Result<(), Diagnostic> {
    let mut value = None;
    if inst.operand_count() > 0 {
        value = Some(inst.value(out, 0)?);
    }
    Return::build(&mut out.builder, value);
    Ok(())
}

/// Compilers end a block so after a demotion. Core may put off a discard until the return, so there must be one.
pub(super) fn unreachable(
    out: &mut Emitter,
    instance: &Instance<'_>,
    constructs: &Constructs<'_>,
) -> Result<(), Diagnostic> {
    if out.implicit()?.demotes && !constructs.is_in_continuing() {
        return return_anything(out, instance);
    }
    Unreachable::build(&mut out.builder);
    Ok(())
}

pub(super) fn kill(out: &mut Emitter, instance: &Instance<'_>) -> Result<(), Diagnostic> {
    Discard::build(&mut out.builder);
    let has_caller = instance.entry.is_none();
    if has_caller {
        set_flag(out, out.implicit()?.is_killed)?;
    }
    return_anything(out, instance)
}

pub(super) fn demote(out: &mut Emitter) -> Result<(), Diagnostic> {
    Discard::build(&mut out.builder);
    if let Some(flag) = out.implicit()?.is_demoted {
        set_flag(out, flag)?;
    }
    Ok(())
}

pub(super) fn is_killed(out: &mut Emitter) -> Result<ValueId, Diagnostic> {
    out.load_global(out.implicit()?.is_killed)
}

/// Returns if a callee has ended the invocation. No return can stand in a `continuing`, so there the loop sees to it.
pub(super) fn stop_if_killed(
    out: &mut Emitter,
    instance: &Instance<'_>,
    constructs: &mut Constructs<'_>,
) -> Result<(), Diagnostic> {
    if constructs.is_in_continuing()
        && let Some(position) = constructs.innermost_loop()
    {
        constructs.get(position).may_be_killed = true;
        return Ok(());
    }
    let is_killed = is_killed(out)?;
    blocks::if_then(out, is_killed, |out| return_anything(out, instance))
}

fn return_anything(out: &mut Emitter, instance: &Instance<'_>) -> Result<(), Diagnostic> {
    let mut value = None;
    if let Some(ty) = instance.result_type() {
        let ty = out.lift_type(ty)?;
        value = Some(out.builder.zero(ty));
    }
    Return::build(&mut out.builder, value);
    Ok(())
}

fn set_flag(out: &mut Emitter, flag: VariableId) -> Result<(), Diagnostic> {
    let flag = out.global(flag)?;
    let yes = out.builder.constant(true);
    Store::build(&mut out.builder, flag, yes);
    Ok(())
}
