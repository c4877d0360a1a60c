//! The terminators that leave a construct, or go round a loop.

use super::{If, Loop, Switch};
use koine_ir::definition::TypeConstraint;
use koine_ir::interfaces::{Edge, Edges, Exit, Target};
use koine_ir::verify::expect_types;
use koine_ir::{Block, Diagnostic, Op, Region, Values};
use smallvec::smallvec;

const BOOL: TypeConstraint = TypeConstraint::I1;
const VALUES: &str = "attr-dict ($values^ `:` type($values))?";

koine_ir::ops! {
    /// Leaves the `core.if` that it stands directly in, and gives its results.
    pub ExitIf = "core.exit_if"(variadic values) {
        traits(TERMINATOR),
        effects(PURE),
        implements(Exit::YIELD),
        parents(&["core.if"]),
        format(VALUES),
        verify(|op, _| verify_exit(*op, "a `core.if`")),
    }

    /// Leaves the nearest `core.switch`, and gives its results. Only `core.if` may stand between the two.
    pub ExitSwitch = "core.exit_switch"(variadic values) {
        traits(TERMINATOR),
        implements(LEAVING),
        format(VALUES),
        verify(|op, _| verify_exit(*op, "a `core.switch`, with only `core.if` between")),
    }

    /// Leaves the nearest `core.loop` from its body, and gives its results. Only `core.if` may stand between the two.
    pub ExitLoop = "core.exit_loop"(variadic values) {
        traits(TERMINATOR),
        implements(LEAVING),
        format(VALUES),
        verify(|op, _| verify_exit(*op, "the body of a `core.loop`, with only `core.if` between")),
    }

    /// Goes from the body of the nearest `core.loop` to its `continuing`, or to the start of the body if it
    /// has none, and gives that block its arguments.
    pub Continue = "core.continue"(variadic values) {
        traits(TERMINATOR),
        implements(Exit::along(continue_edge)),
        format(VALUES),
        verify(|op, _| {
            let target = find_loop(*op, "the body of a `core.loop`")?;
            verify_arguments(*op, op.values(), target.continuing().entry().or(target.body().entry()))
        }),
    }

    /// Ends a loop's `continuing`, and gives the body its next arguments.
    pub NextIteration = "core.next_iteration"(variadic values) {
        traits(TERMINATOR),
        implements(Exit::along(|op| Some(smallvec![Edge::passing(op, 0, start_of_body(op)?)]))),
        format(VALUES),
        verify(|op, _| verify_arguments(*op, op.values(), find_loop(*op, CONTINUING)?.body().entry())),
    }

    /// Ends a loop's `continuing`. If the condition is true the loop ends, with the results `exit_values`.
    /// Otherwise the body runs again, with the arguments `next_values`.
    pub BreakIf = "core.break_if"(condition: BOOL, variadic next_values, variadic exit_values) {
        traits(TERMINATOR),
        implements(Exit::along(break_if_edges).choosing(|_, constants| Some(usize::from(!constants[0]?.as_bool()?)))),
        format(
            "$condition (`next` `(` $next_values^ `:` type($next_values) `)`)? \
             (`exit` `(` $exit_values^ `:` type($exit_values) `)`)? attr-dict"
        ),
        verify(|op, _| {
            let target = find_loop(*op, CONTINUING)?;
            verify_arguments(*op, op.next_values(), target.body().entry())?;
            expect_types(*op, "its exit values", op.exit_values().types(), target.results().types())
        }),
    }
}

const LEAVING: Exit = Exit::along(|op| {
    Some(smallvec![Edge::passing(
        op,
        0,
        Target::After(exit_target(op)?.id())
    )])
});

fn start_of_body(op: Op<'_>) -> Option<Target> {
    Some(Target::Block(exit_target(op)?.region(0).entry()?.id()))
}

fn continue_edge(op: Op<'_>) -> Option<Edges> {
    let target = match exit_target(op)?.region(1).entry() {
        Some(continuing) => Target::Block(continuing.id()),
        None => start_of_body(op)?,
    };
    Some(smallvec![Edge::passing(op, 0, target)])
}

fn break_if_edges(op: Op<'_>) -> Option<Edges> {
    let exit = Edge::passing(op, 2, Target::After(exit_target(op)?.id()));
    Some(smallvec![exit, Edge::passing(op, 1, start_of_body(op)?)])
}

const CONTINUING: &str = "the `continuing` of a `core.loop`, directly";

/// Each region around `op` within its function, innermost first, with the op that has it.
pub(super) fn surroundings(op: Op<'_>) -> impl Iterator<Item = (Region<'_>, Op<'_>)> {
    fn around(op: Op<'_>) -> Option<(Region<'_>, Op<'_>)> {
        let region = op.block()?.region()?;
        Some((region, region.op()?))
    }
    std::iter::successors(around(op), |&(_, owner)| around(owner))
}

/// The `core.if`, `core.switch` or `core.loop` that the terminator `op` leaves or goes round.
pub fn exit_target(op: Op<'_>) -> Option<Op<'_>> {
    let is_continue = op.is(Continue::DEF);
    let may_nest = is_continue || op.is(ExitSwitch::DEF) || op.is(ExitLoop::DEF);
    let is_passed =
        |owner: Op<'_>| may_nest && owner.is(If::DEF) || is_continue && owner.is(Switch::DEF);
    let (region, owner) = surroundings(op).find(|&(_, owner)| !is_passed(owner))?;
    let is_in = |index| owner.is(Loop::DEF) && owner.regions().nth(index) == Some(region);
    let is_right = if op.is(ExitIf::DEF) {
        owner.is(If::DEF)
    } else if op.is(ExitSwitch::DEF) {
        owner.is(Switch::DEF)
    } else if may_nest {
        is_in(0)
    } else {
        (op.is(NextIteration::DEF) || op.is(BreakIf::DEF)) && is_in(1)
    };
    if is_right { Some(owner) } else { None }
}

fn misplaced(op: Op<'_>, place: &str) -> Diagnostic {
    op.error(format_args!("must stand in {place}"))
}

fn find_loop<'a>(op: Op<'a>, place: &str) -> Result<Loop<'a>, Diagnostic> {
    exit_target(op)
        .and_then(Loop::of)
        .ok_or_else(|| misplaced(op, place))
}

fn verify_exit(op: Op<'_>, place: &str) -> Result<(), Diagnostic> {
    let target = exit_target(op).ok_or_else(|| misplaced(op, place))?;
    expect_types(
        op,
        "its values",
        op.operands().types(),
        target.results().types(),
    )
}

fn verify_arguments(
    op: Op<'_>,
    values: Values<'_>,
    block: Option<Block<'_>>,
) -> Result<(), Diagnostic> {
    let Some(block) = block else {
        return Ok(());
    };
    expect_types(op, "its values", values.types(), block.arguments().types())
}
