//! How control goes into, between and out of the regions of an op.

use super::edges::{FIRST_IF_TRUE, UNDECIDED};
use super::{Choose, Edge, Edges, Target};
use crate::{Builder, Op, Region};

/// A place that control can go next, within one op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// The start of the region at this position. An empty region leads straight out of the op.
    Region(usize),
    /// Out of the op.
    After,
}

/// An op that runs its regions itself, one at a time, and has finished with them when it ends.
/// Their terminators declare an [`Exit`](super::Exit).
///
/// Passes add and remove the values that its edges pass, along with its results and its regions'
/// arguments, so it must allow any number of those.
#[derive(Clone, Copy, Debug)]
pub struct RegionFlow {
    shape: Shape,
    initial: Option<usize>,
    pub(super) choose: Choose,
    pub(crate) build_yield: Option<fn(&mut Builder<'_>)>,
}

#[derive(Clone, Copy, Debug)]
enum Shape {
    /// It runs one of its regions, however many it has, and then ends.
    Choice,
    Table {
        enter: &'static [Step],
        leave: &'static [&'static [Step]],
    },
}

impl RegionFlow {
    /// It runs one of its regions. Its edges are in the order of those.
    pub const CHOICE: Self = Self::of_shape(Shape::Choice);

    /// It runs its one region once.
    pub const ONCE: Self = Self::CHOICE;

    /// It runs its first region if its first operand is true, and otherwise its second.
    pub const IF: Self = Self::CHOICE.choosing(FIRST_IF_TRUE);

    /// It runs its one region any number of times. Edge 0 enters it, and edge 1 skips it.
    pub const FOR: Self = Self::new(
        &[Step::Region(0), Step::After],
        &[&[Step::Region(0), Step::After]],
    );

    /// Its first region ends in an [`Exit::CONDITION`](super::Exit::CONDITION), and its second leads back to the first.
    pub const WHILE: Self = Self::new(
        &[Step::Region(0)],
        &[&[Step::Region(1), Step::After], &[Step::Region(0)]],
    );

    /// Control starts at one of `enter`, and a yield in region `n` goes to one of `leave[n]`.
    pub const fn new(enter: &'static [Step], leave: &'static [&'static [Step]]) -> Self {
        Self::of_shape(Shape::Table { enter, leave })
    }

    const fn of_shape(shape: Shape) -> Self {
        Self {
            shape,
            initial: None,
            choose: UNDECIDED,
            build_yield: None,
        }
    }

    /// It passes this group of its operands to wherever control starts, as a loop does its initial values.
    pub const fn passing(mut self, group: usize) -> Self {
        self.initial = Some(group);
        self
    }

    /// Says where control starts, if constant operands decide that.
    pub const fn choosing(mut self, choose: Choose) -> Self {
        self.choose = choose;
        self
    }

    /// Builds a yield with no operands. With that, an op that lacks its `else` can be given one, and then results.
    pub const fn filling(mut self, build_yield: fn(&mut Builder<'_>)) -> Self {
        self.build_yield = Some(build_yield);
        self
    }

    /// Whether no region runs more than once each time that the op does.
    pub fn is_choice(&self) -> bool {
        matches!(self.shape, Shape::Choice)
    }

    /// Whether each of its edges is that of one region, which can be [filled](Self::filling) if it is empty.
    pub fn can_fill(&self) -> bool {
        self.is_choice() && self.build_yield.is_some()
    }

    pub(super) fn edges_in(&self, op: Op<'_>) -> Edges {
        let edge = |target| match self.initial {
            Some(group) => Edge::passing(op, group, target),
            None => Edge::to(target),
        };
        match self.shape {
            Shape::Choice => op
                .regions()
                .map(|region| edge(start_of(op, region)))
                .collect(),
            Shape::Table { enter, .. } => {
                enter.iter().map(|&step| edge(target(op, step))).collect()
            }
        }
    }

    /// The edges of `terminator`, which yields to `op`.
    pub(super) fn edges_out(&self, op: Op<'_>, terminator: Op<'_>) -> Option<Edges> {
        let steps = match self.shape {
            Shape::Choice => &[Step::After],
            Shape::Table { leave, .. } => {
                let region = terminator.block()?.region()?;
                *leave.get(op.regions().position(|other| other == region)?)?
            }
        };
        let edge = |&step| Edge::passing_last(terminator, target(op, step));
        Some(steps.iter().map(edge).collect())
    }
}

fn target(op: Op<'_>, step: Step) -> Target {
    match step {
        Step::Region(index) => start_of(op, op.region(index)),
        Step::After => Target::After(op.id()),
    }
}

fn start_of(op: Op<'_>, region: Region<'_>) -> Target {
    match region.entry() {
        Some(entry) => Target::Block(entry.id()),
        None => Target::After(op.id()),
    }
}
