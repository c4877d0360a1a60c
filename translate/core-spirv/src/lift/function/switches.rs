//! `OpSwitch`.
//!
//! No case of core falls through. Cases that do become one, in which each part but the last is in an `if` that
//! asks whether the selector came in there or earlier. Nothing is copied.

use super::Lifter;
use super::blocks::edges;
use super::control::Edge;
use super::frames::{Kind, Role};
use crate::lift::Lifted;
use koine_core::builtins::{Binary, Compare};
use koine_core::ops::{If, Switch};
use koine_core::{Build, Number};
use koine_ir::{Block, BlockId, ValueId};
use koine_spirv::ops as source;
use rustc_hash::FxHashMap;

/// The values that go to one block.
struct Case<'a> {
    edge: Edge<'a>,
    values: Vec<Number>,
    is_default: bool,
}

/// A case that has been lifted.
struct Arm {
    values: Vec<Number>,
    is_default: bool,
    block: BlockId,
    /// The position of the one that it falls through to.
    next: Option<usize>,
}

impl<'a> Lifter<'a, '_> {
    pub(super) fn switch(
        &mut self,
        source: source::Switch<'a>,
        merge: Option<Block<'a>>,
    ) -> Lifted<Option<Edge<'a>>> {
        let selector = self.materialize(self.item_of(source.selector()))?;
        let (cases, positions) = self.cases(source, selector)?;
        self.open(Kind::Switch, merge);
        let mut are_own = Vec::new();
        for case in &cases {
            let is_own = *are_own.push_mut(self.flow.exit(case.edge.target).is_none());
            if is_own {
                // A case that is fallen into is not entered at its start, so its phis are set beforehand.
                self.flow.name(case.edge.target, Role::Case);
                self.set_phis(&case.edge)?;
            }
        }
        let mut arms = Vec::new();
        for (
            Case {
                edge,
                values,
                is_default,
            },
            is_own,
        ) in cases.into_iter().zip(are_own)
        {
            let (block, ()) = self.nested(|this, _| {
                let next = if is_own {
                    this.start_at(edge.target)?
                } else {
                    Some(edge)
                };
                this.follow(next)
            })?;
            let next = self
                .flow
                .top()
                .falls_to
                .take()
                .map(|target| positions[&target.id()]);
            arms.push(Arm {
                values,
                is_default,
                block,
                next,
            });
        }
        self.insert_switch(selector, &arms)?;
        self.close(merge)
    }

    /// The cases, and the position of each by its block. The default comes last, unless it has values too.
    fn cases(
        &self,
        source: source::Switch<'a>,
        selector: ValueId,
    ) -> Lifted<(Vec<Case<'a>>, FxHashMap<BlockId, usize>)> {
        let scalar = self.shape(selector)?.scalar;
        let values = source
            .case_literals()
            .into_iter()
            .map(|bits| Some(Number::from_bits(scalar, bits.low_word())));
        let mut cases = Vec::<Case<'a>>::new();
        let mut positions = FxHashMap::default();
        let mut edges = edges(*source);
        edges.rotate_left(1);
        for (edge, value) in edges.into_iter().zip(values.chain([None])) {
            let position = *positions.entry(edge.target.id()).or_insert(cases.len());
            if position == cases.len() {
                cases.push(Case {
                    edge,
                    values: Vec::new(),
                    is_default: false,
                });
            } else if !cases[position].edge.is_same(&edge) {
                return self.expect(None, "it gives one phi two values");
            }
            cases[position].values.extend(value);
            cases[position].is_default |= value.is_none();
        }
        Ok((cases, positions))
    }

    fn insert_switch(&mut self, selector: ValueId, arms: &[Arm]) -> Lifted {
        let mut is_fallen_into = vec![false; arms.len()];
        if arms
            .iter()
            .filter_map(|arm| arm.next)
            .any(|next| std::mem::replace(&mut is_fallen_into[next], true))
        {
            return Err(self.unstructured());
        }
        let firsts = arms
            .iter()
            .zip(is_fallen_into)
            .filter(|(_, is_fallen_into)| !is_fallen_into);
        let chain = |(first, _)| {
            std::iter::successors(Some(first), |arm: &&Arm| Some(&arms[arm.next?])).collect()
        };
        let chains: Vec<Vec<&Arm>> = firsts.map(chain).collect();
        // What no chain reaches falls through in a circle.
        if chains.iter().map(Vec::len).sum::<usize>() != arms.len() {
            return Err(self.unstructured());
        }
        let blocks = chains
            .iter()
            .map(|chain| self.join_arms(selector, chain))
            .collect::<Lifted<Vec<_>>>()?;
        let attrs = |chain: &Vec<&Arm>| {
            chain
                .iter()
                .flat_map(|arm| &arm.values)
                .map(|value| value.attr(self.context))
                .collect()
        };
        let values = chains.iter().map(attrs).collect();
        let default = chains
            .iter()
            .position(|chain| chain.iter().any(|arm| arm.is_default))
            .unwrap_or(0);
        let op = Switch::build(&mut self.builder, selector, &[], values, default as u32);
        for block in blocks {
            let region = self.builder.body_mut().add_region(op);
            self.builder.body_mut().insert_block(block, region, None);
        }
        Ok(())
    }

    /// One block for arms of which each falls through to the next.
    fn join_arms(&mut self, selector: ValueId, chain: &[&Arm]) -> Lifted<BlockId> {
        let (last, earlier) = chain.split_last().expect("a chain has an arm");
        if earlier.is_empty() {
            return Ok(last.block);
        }
        let (block, ()) = self.nested(|this, block| {
            let mut has_entered = None;
            for (position, arm) in earlier.iter().enumerate() {
                let condition = if arm.is_default {
                    let is_later = this.is_among(
                        selector,
                        None,
                        chain[position + 1..].iter().flat_map(|arm| &arm.values),
                    );
                    this.not(is_later)
                } else {
                    this.is_among(selector, has_entered, &arm.values)
                };
                has_entered = Some(condition);
                let op = If::build(&mut this.builder, condition, &[]);
                this.attach(op, 0, arm.block);
            }
            let first = this
                .builder
                .block(last.block)
                .first_op()
                .expect("the block has been ended")
                .id();
            this.builder.body_mut().move_tail(first, block);
            Ok(())
        })?;
        Ok(block)
    }

    /// Whether `already` holds, or `selector` is one of `values`.
    fn is_among<'n>(
        &mut self,
        selector: ValueId,
        already: Option<ValueId>,
        values: impl IntoIterator<Item = &'n Number>,
    ) -> ValueId {
        let found = values.into_iter().fold(already, |found, &value| {
            let value = self.builder.constant(value);
            let is_equal = self.builder.builtin(Compare::Eq, &[selector, value]);
            Some(found.map_or(is_equal, |found| {
                self.builder.builtin(Binary::Or, &[found, is_equal])
            }))
        });
        found.unwrap_or_else(|| self.builder.constant(false))
    }
}
