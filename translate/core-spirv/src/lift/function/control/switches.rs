//! `OpSwitch`.
//!
//! No case of core falls through. Cases that do become one, in which each part but the last is in an `if` that
//! asks whether the selector came in there or earlier. Nothing is copied.

use super::constructs::{Kind, Role};
use super::graph::Edge;
use super::{Walk, unstructured};
use crate::lift::function::emit::Emitter;
use crate::lift::function::emit::blocks::{OpenBlock, attach};
use koine_core::builtins::{Binary, Compare};
use koine_core::ops::{If, Switch};
use koine_core::{Build, Number};
use koine_ir::{Block, BlockId, Diagnostic, ValueId};
use koine_spirv::ops as spirv;
use rustc_hash::FxHashMap;

/// The values that go to one block.
struct Case<'a> {
    edge: Edge<'a>,
    values: Vec<Number>,
    is_default: bool,
    /// Whether the block is in the switch, and not the exit of some construct.
    is_own: bool,
}

/// The cases of a switch. The default comes last, unless it has values too.
#[derive(Default)]
struct Cases<'a> {
    all: Vec<Case<'a>>,
    /// By the block that a case goes to.
    positions: FxHashMap<BlockId, usize>,
}

/// A case that has been lifted.
struct Arm {
    values: Vec<Number>,
    is_default: bool,
    block: BlockId,
    /// The position of the one that it falls through to.
    next: Option<usize>,
}

impl<'a> Cases<'a> {
    fn of(out: &Emitter, source: spirv::Switch<'a>, selector: ValueId) -> Result<Self, Diagnostic> {
        let scalar = out.shape(selector)?.scalar;
        let mut edges = Edge::all_from(*source);
        let default = edges.remove(0);
        let mut cases = Self::default();
        for (edge, bits) in edges.into_iter().zip(source.case_literals()) {
            cases
                .case_for(out, edge)?
                .values
                .push(Number::from_bits(scalar, bits.low_word()));
        }
        cases.case_for(out, default)?.is_default = true;
        Ok(cases)
    }

    fn case_for(&mut self, out: &Emitter, edge: Edge<'a>) -> Result<&mut Case<'a>, Diagnostic> {
        let position = *self
            .positions
            .entry(edge.target.id())
            .or_insert(self.all.len());
        if position == self.all.len() {
            self.all.push(Case {
                edge,
                values: Vec::new(),
                is_default: false,
                is_own: false,
            });
        } else if !self.all[position].edge.is_same(&edge) {
            return Err(out.invalid("it gives one phi two values"));
        }
        Ok(&mut self.all[position])
    }
}

pub(super) fn lift<'a>(
    walk: &mut Walk<'a, '_, '_>,
    source: spirv::Switch<'a>,
    merge: Option<Block<'a>>,
) -> Result<Option<Edge<'a>>, Diagnostic> {
    let selector = walk.values.get(source.selector().id());
    let selector = walk.values.materialize(walk.out, selector)?;
    let mut cases = Cases::of(walk.out, source, selector)?;
    walk.open(Kind::Switch, merge);
    for case in &mut cases.all {
        case.is_own = walk.constructs.exit(case.edge.target).is_none();
        if case.is_own {
            // A case that is fallen into is not entered at its start, so its phis are set beforehand.
            walk.constructs.name(case.edge.target, Role::Case);
            walk.set_phis(&case.edge)?;
        }
    }
    let mut arms = Vec::new();
    for case in cases.all {
        let block = if case.is_own {
            walk.nested(|walk| walk.start_at(case.edge.target))?
        } else {
            walk.nested_edge(case.edge)?
        };
        let falls_to = walk.constructs.top().falls_to.take();
        arms.push(Arm {
            values: case.values,
            is_default: case.is_default,
            block,
            next: falls_to.map(|target| cases.positions[&target.id()]),
        });
    }
    insert_switch(walk.out, selector, &arms)?;
    walk.close(merge)
}

fn insert_switch(out: &mut Emitter, selector: ValueId, arms: &[Arm]) -> Result<(), Diagnostic> {
    let chains = chains(arms).ok_or_else(|| unstructured(out))?;
    let mut blocks = Vec::new();
    let mut values = Vec::new();
    let mut default = 0;
    for (position, chain) in chains.iter().enumerate() {
        blocks.push(join_arms(out, selector, chain)?);
        values.push(
            values_of(chain)
                .map(|value| value.attr(out.context))
                .collect(),
        );
        if chain.iter().any(|arm| arm.is_default) {
            default = position as u32;
        }
    }
    let op = Switch::build(&mut out.builder, selector, &[], values, default);
    for block in blocks {
        let region = out.builder.body_mut().add_region(op);
        out.builder.body_mut().insert_block(block, region, None);
    }
    Ok(())
}

/// The runs of arms in which each falls through to the next. There are none if two fall into one, or some in a circle.
fn chains(arms: &[Arm]) -> Option<Vec<Vec<&Arm>>> {
    let mut is_fallen_into = vec![false; arms.len()];
    for next in arms.iter().filter_map(|arm| arm.next) {
        if is_fallen_into[next] {
            return None;
        }
        is_fallen_into[next] = true;
    }
    let mut chains = Vec::new();
    let mut chained = 0;
    for (position, mut arm) in arms.iter().enumerate() {
        if is_fallen_into[position] {
            continue;
        }
        let mut chain = vec![arm];
        while let Some(next) = arm.next {
            arm = &arms[next];
            chain.push(arm);
        }
        chained += chain.len();
        chains.push(chain);
    }
    if chained == arms.len() {
        Some(chains)
    } else {
        None
    }
}

fn values_of(arms: &[&Arm]) -> impl Iterator<Item = Number> {
    arms.iter().flat_map(|arm| arm.values.iter().copied())
}

/// One block for arms of which each falls through to the next.
fn join_arms(out: &mut Emitter, selector: ValueId, chain: &[&Arm]) -> Result<BlockId, Diagnostic> {
    let (last, earlier) = chain.split_last().expect("a chain has an arm");
    if earlier.is_empty() {
        return Ok(last.block);
    }
    let block = OpenBlock::open(out)?;
    let mut has_entered = None;
    for (position, arm) in earlier.iter().enumerate() {
        let condition = if arm.is_default {
            let enters_later = is_among(out, selector, None, values_of(&chain[position + 1..]));
            out.not(enters_later)
        } else {
            is_among(out, selector, has_entered, arm.values.iter().copied())
        };
        has_entered = Some(condition);
        let op = If::build(&mut out.builder, condition, &[]);
        attach(out, op, 0, arm.block);
    }
    let first = out
        .builder
        .block(last.block)
        .first_op()
        .expect("the block has been ended")
        .id();
    out.builder.body_mut().move_tail(first, block.id());
    Ok(block.close(out))
}

/// Whether `already` holds, or `selector` is one of `values`.
fn is_among(
    out: &mut Emitter,
    selector: ValueId,
    already: Option<ValueId>,
    values: impl Iterator<Item = Number>,
) -> ValueId {
    let mut found = already;
    for value in values {
        let value = out.builder.constant(value);
        let is_equal = out.builder.builtin(Compare::Eq, &[selector, value]);
        found = match found {
            Some(earlier) => Some(out.builder.builtin(Binary::Or, &[earlier, is_equal])),
            None => Some(is_equal),
        };
    }
    match found {
        Some(found) => found,
        None => out.builder.constant(false),
    }
}
