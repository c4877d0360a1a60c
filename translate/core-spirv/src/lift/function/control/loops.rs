//! Loops. A continue construct that only one branch enters is lifted in its place, where it sees the body's values.

use super::constructs::{Kind, Role};
use super::graph::{Edge, LoopMerge};
use super::{Walk, returns};
use crate::lift::function::emit::Emitter;
use crate::lift::function::emit::blocks::{attach, exit_loop_if, insert_loop};
use koine_core::attributes::Unroll;
use koine_ir::{Block, Diagnostic, InsertPoint};

pub(super) fn lift<'a>(
    walk: &mut Walk<'a, '_, '_>,
    header: Block<'a>,
    source: LoopMerge<'a>,
) -> Result<Option<Edge<'a>>, Diagnostic> {
    let target = source.continue_target;
    let has_continuing =
        target != header && target != source.merge && walk.predecessors.count(target) > 1;
    walk.open(Kind::Loop { has_continuing }, Some(source.merge));
    walk.constructs.name(header, Role::Header);
    if has_continuing {
        walk.constructs.name(target, Role::ContinueTarget);
    }

    walk.out.scopes.enter_loop();
    let body = walk.nested(|walk| walk.lift_block(header))?;
    let mut continuing = None;
    if has_continuing && walk.constructs.top().is_continued {
        walk.constructs.start_continuing();
        continuing = Some(walk.nested(|walk| walk.start_at(target))?);
    }
    walk.out.scopes.leave_loop();

    if walk.constructs.top().may_be_killed {
        walk.out.at(InsertPoint::Start(body), exit_if_killed)?;
    }
    let op = insert_loop(walk.out, body, &[], &[]);
    if let Some(continuing) = continuing {
        attach(walk.out, op, 1, continuing);
    }
    if let Some(unroll) = source.unroll() {
        Unroll::KEY.set_in(
            walk.out.context,
            walk.out.builder.body_mut(),
            op,
            Some(unroll),
        );
    }
    walk.close(Some(source.merge))
}

fn exit_if_killed(out: &mut Emitter) -> Result<(), Diagnostic> {
    let is_killed = returns::is_killed(out)?;
    exit_loop_if(out, is_killed, &[]);
    Ok(())
}
