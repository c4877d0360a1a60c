//! Structured control flow. Each region is one block, and values leave it only through its terminator.

use super::{BreakIf, ExitIf, NextIteration};
use crate::attributes::Unroll;
use crate::types::CoreType;
use koine_ir::definition::TypeConstraint;
use koine_ir::interfaces::{Exit, LoopLike, RegionFlow, Step};
use koine_ir::verify::expect_types;
use koine_ir::{Block, Diagnostic, Op, Type};

const BOOL: TypeConstraint = TypeConstraint::I1;

koine_ir::ops! {
    /// Runs one of two regions. Its results are the values of the `core.exit_if` that leaves it.
    /// Without results it needs no `else`.
    pub If = "core.if"(condition: BOOL) -> (variadic results) {
        regions(then, otherwise),
        traits(IN_FUNCTION | NO_REGION_ARGUMENTS),
        effects(NESTED),
        implements(RegionFlow::IF.filling(|builder| {
            ExitIf::build(builder, &[]);
        })),
        format("$condition (`->` type($results)^)? attr-dict-with-keyword $then (`else` $otherwise^)?"),
        verify(|op, _| {
            verify_construct(*op)?;
            let has_else = op.otherwise().entry().is_some();
            op.require(op.results().is_empty() || has_else, "has results, so it needs an `else`")
        }),
    }

    /// Runs `body` and then `continuing`, again and again, until a `core.exit_loop` or a `core.break_if` gives
    /// its results. The body's arguments start as `initial`.
    ///
    /// `continuing` may be left out. It sees the body's values only through its own arguments, and ends in
    /// `core.next_iteration` or `core.break_if`.
    ///
    /// The attribute `core.unroll` asks a target to unroll it: fully, or with a number so many times. 1 forbids that.
    pub Loop = "core.loop"(variadic initial) -> (variadic results) {
        regions(body, continuing),
        traits(IN_FUNCTION),
        implements(RegionFlow::new(&[Step::Region(0)], &[]).passing(0), LoopLike),
        format(
            "(` ` `(` $initial^ `:` type($initial) `)`)? (`->` type($results)^)? attr-dict-with-keyword $body \
             (`continuing` $continuing^)?"
        ),
        verify(|op, _| verify_loop(op)),
    }

    /// Turns a fragment into a helper invocation. It goes on running, for its neighbours' derivatives,
    /// but no longer writes to buffers, textures or outputs.
    pub Discard = "core.discard"() {
        traits(IN_FUNCTION),
        format("attr-dict"),
    }

    /// Ends a block whose end no invocation can reach.
    pub Unreachable = "core.unreachable"() {
        traits(TERMINATOR | IN_FUNCTION),
        implements(Exit::NOWHERE),
        format("attr-dict"),
    }
}

impl<'a> If<'a> {
    /// The block that runs if the condition is true.
    pub fn then_block(self) -> Block<'a> {
        first_block(*self)
    }
}

impl<'a> Loop<'a> {
    /// The block of the body.
    pub fn body_block(self) -> Block<'a> {
        first_block(*self)
    }
}

fn first_block(op: Op<'_>) -> Block<'_> {
    op.region(0)
        .entry()
        .expect("a verified construct has a block in its first region")
}

pub(super) fn verify_construct(op: Op<'_>) -> Result<(), Diagnostic> {
    op.require(
        op.regions()
            .next()
            .is_some_and(|first| first.entry().is_some()),
        "needs a block in its first region",
    )?;
    op.require(
        !op.regions().any(|region| region.has_many_blocks()),
        "must have a single block in each region",
    )?;
    verify_passed(op, op.results().types())
}

/// A target must know statically which variable or resource each pointer or handle stands for.
pub(super) fn verify_passed(
    op: Op<'_>,
    mut types: impl Iterator<Item = Type>,
) -> Result<(), Diagnostic> {
    let is_opaque = |ty| CoreType::of(op.context(), ty).is_some_and(CoreType::is_opaque);
    op.require(
        !types.any(is_opaque),
        "cannot pass on a pointer, a texture or a sampler",
    )
}

fn verify_loop(op: Loop<'_>) -> Result<(), Diagnostic> {
    verify_construct(*op)?;
    verify_passed(*op, op.initial().types())?;
    Unroll::verify(*op)?;
    expect_types(
        *op,
        "the arguments of its body",
        op.body_block().arguments().types(),
        op.initial().types(),
    )?;
    let Some(continuing) = op.continuing().entry() else {
        return Ok(());
    };
    verify_passed(*op, continuing.arguments().types())?;
    let goes_back = continuing
        .last_op()
        .is_some_and(|last| last.is(NextIteration::DEF) || last.is(BreakIf::DEF));
    op.require(
        goes_back,
        "needs its `continuing` to end in `core.next_iteration` or `core.break_if`",
    )
}
