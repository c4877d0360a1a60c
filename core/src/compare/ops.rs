//! Walks two ops in step.

use super::data::Pairing;
use super::kinds::Contexts;
use super::{Difference, Options, versus};
use crate::limits::with_stack;
use crate::{Block, Body, Context, Location, Op, Region, Text, Value, Values};
use std::fmt::Display;

type Compared = Result<(), Difference>;

pub(super) fn compare(left: Op<'_>, right: Op<'_>, options: Options) -> Compared {
    let mut data = Pairing::new(Contexts {
        left: left.context(),
        right: right.context(),
    });
    let mut walk = Walk::new(&mut data, options, left.body());
    walk.op(Ops { left, right })?;
    walk.finish()
}

/// Two ops at the same position.
#[derive(Clone, Copy)]
struct Ops<'a> {
    left: Op<'a>,
    right: Op<'a>,
}

impl Ops<'_> {
    fn difference(self, description: String) -> Difference {
        Difference {
            description,
            left: self.left.location(),
            right: self.right.location(),
        }
    }

    /// `how` is the rest of a sentence that starts with `part`.
    fn part_differs(self, part: impl Display, how: impl Display) -> Difference {
        self.difference(format!("in `{}`, {part} is {how}", self.left.name()))
    }

    fn same_count(self, noun: &str, left: usize, right: usize) -> Compared {
        if left == right {
            return Ok(());
        }
        Err(self.part_differs(format_args!("the number of {noun}"), versus(left, right)))
    }
}

/// The state for one body of the left module.
struct Walk<'w, 'a> {
    data: &'w mut Pairing<'a>,
    options: Options,
    /// By value and by block on the left: what stands at the same position on the right.
    values: Vec<Option<Value<'a>>>,
    blocks: Vec<Option<Block<'a>>>,
    /// The operands that came before their definitions.
    postponed: Vec<(Ops<'a>, usize)>,
}

impl<'w, 'a> Walk<'w, 'a> {
    fn new(data: &'w mut Pairing<'a>, options: Options, body: &Body) -> Self {
        let values = vec![None; body.value_capacity()];
        let blocks = vec![None; body.block_capacity()];
        Self {
            data,
            options,
            values,
            blocks,
            postponed: Vec::new(),
        }
    }

    fn finish(self) -> Compared {
        for &(ops, index) in self.postponed.iter() {
            self.operand(ops, index)?;
        }
        Ok(())
    }

    fn op(&mut self, ops: Ops<'a>) -> Compared {
        let Ops { left, right } = ops;
        if left.name() != right.name() {
            let names = versus(
                format_args!("`{}`", left.name()),
                format_args!("`{}`", right.name()),
            );
            return Err(ops.difference(format!("the op is {names}")));
        }
        self.operands(ops)?;
        self.definitions(ops, "result", left.results(), right.results())?;
        self.attributes(ops)?;
        self.successors(ops)?;
        self.location(left.location(), right.location())
            .map_err(|how| ops.part_differs("the location", how))?;
        ops.same_count("regions", left.regions().len(), right.regions().len())?;
        let Some(inner) = left.body().inner(left.id()) else {
            return self.regions(ops);
        };
        let mut walk = Walk::new(self.data, self.options, inner);
        walk.regions(ops)?;
        walk.finish()
    }

    fn operands(&mut self, ops: Ops<'a>) -> Compared {
        ops.same_count(
            "operands",
            ops.left.operands().len(),
            ops.right.operands().len(),
        )?;
        for (index, operand) in ops.left.operands().enumerate() {
            match self.values[operand.id().index()] {
                Some(_) => self.operand(ops, index)?,
                None => self.postponed.push((ops, index)),
            }
        }
        Ok(())
    }

    fn operand(&self, ops: Ops<'a>, index: usize) -> Compared {
        if self.values[ops.left.operand(index).id().index()] == Some(ops.right.operand(index)) {
            return Ok(());
        }
        Err(ops.part_differs(format_args!("operand {index}"), "a different value"))
    }

    fn successors(&self, ops: Ops<'a>) -> Compared {
        ops.same_count(
            "successors",
            ops.left.successors().len(),
            ops.right.successors().len(),
        )?;
        let mut pairs = ops.left.successors().zip(ops.right.successors());
        match pairs.position(|(left, right)| self.blocks[left.id().index()] != Some(right)) {
            Some(index) => {
                Err(ops.part_differs(format_args!("successor {index}"), "a different block"))
            }
            None => Ok(()),
        }
    }

    fn definitions(
        &mut self,
        ops: Ops<'a>,
        noun: &str,
        left: Values<'a>,
        right: Values<'a>,
    ) -> Compared {
        if left.len() != right.len() {
            return ops.same_count(&format!("{noun}s"), left.len(), right.len());
        }
        for (index, (left, right)) in left.zip(right).enumerate() {
            let differs = |part: &str, how| {
                ops.part_differs(format_args!("the {part} of {noun} {index}"), how)
            };
            self.values[left.id().index()] = Some(right);
            self.data
                .compare(left.ty(), right.ty())
                .map_err(|how| differs("type", how))?;
            self.name(left.name(), right.name())
                .map_err(|how| differs("name", how))?;
            if left.defining_op().is_none() {
                self.location(left.location(), right.location())
                    .map_err(|how| differs("location", how))?;
            }
        }
        Ok(())
    }

    fn attributes(&mut self, ops: Ops<'a>) -> Compared {
        let Ops { left, right } = ops;
        match (left.opaque_properties(), right.opaque_properties()) {
            (None, None) => Ok(()),
            (Some(left), Some(right)) => self.data.compare(left, right),
            (left, _) => Err(only_on(left.is_some())),
        }
        .map_err(|how| ops.part_differs("the `<...>`", how))?;
        if self.data.are_paired(left.attributes(), right.attributes()) {
            return Ok(());
        }
        let entry = |op: Op<'a>, index: usize| {
            op.attrs()
                .get(index)
                .map(|entry| (entry.name.as_bytes(op.context()), entry.value))
        };
        let differs =
            |name, how| ops.part_differs(format_args!("`{}`", String::from_utf8_lossy(name)), how);
        for index in 0.. {
            // Entries are sorted, so the side with the earlier name has one that the other lacks.
            match (entry(left, index), entry(right, index)) {
                (None, None) => break,
                (Some((name, left)), Some((other, right))) if name == other => {
                    self.data
                        .compare(left, right)
                        .map_err(|how| differs(name, how))?;
                }
                (Some((name, _)), other) if other.is_none_or(|(other, _)| name < other) => {
                    return Err(differs(name, only_on(true)));
                }
                (Some((name, _)), None) | (_, Some((name, _))) => {
                    return Err(differs(name, only_on(false)));
                }
            }
        }
        self.data
            .compare(left.attributes(), right.attributes())
            .map_err(|how| ops.part_differs("the dictionary", how))
    }

    fn name(&self, left: Option<Text>, right: Option<Text>) -> Result<(), String> {
        let Contexts {
            left: left_context,
            right: right_context,
        } = self.data.contexts;
        let bytes =
            |name: Option<Text>, context: &'a Context| name.map(|name| name.as_bytes(context));
        if !self.options.has_names || bytes(left, left_context) == bytes(right, right_context) {
            return Ok(());
        }
        let show = |name: Option<Text>, context| {
            name.map_or("none".into(), |name| format!("`{}`", name.as_str(context)))
        };
        Err(versus(show(left, left_context), show(right, right_context)))
    }

    fn location(&mut self, left: Location, right: Location) -> Result<(), String> {
        if self.options.has_locations {
            self.data.compare_locations(left, right)
        } else {
            Ok(())
        }
    }

    fn regions(&mut self, ops: Ops<'a>) -> Compared {
        let pairs = ops.left.regions().zip(ops.right.regions());
        for (left, right) in pairs {
            with_stack(|| self.region(ops, left, right))?;
        }
        Ok(())
    }

    fn region(&mut self, owners: Ops<'a>, left: Region<'a>, right: Region<'a>) -> Compared {
        owners.same_count(
            "blocks in a region",
            left.blocks().count(),
            right.blocks().count(),
        )?;
        let pairs = left.blocks().zip(right.blocks());
        for (left, right) in pairs.clone() {
            self.blocks[left.id().index()] = Some(right);
        }
        for (left, right) in pairs {
            self.block(owners, left, right)?;
        }
        Ok(())
    }

    fn block(&mut self, owners: Ops<'a>, left: Block<'a>, right: Block<'a>) -> Compared {
        self.name(left.name(), right.name())
            .map_err(|how| owners.part_differs("the name of a block", how))?;
        self.definitions(
            owners,
            "block argument",
            left.arguments(),
            right.arguments(),
        )?;
        let mut lefts = left.ops();
        let mut rights = right.ops();
        loop {
            let (extra, places, is_left) = match (lefts.next(), rights.next()) {
                (None, None) => return Ok(()),
                (Some(left), Some(right)) => {
                    self.op(Ops { left, right })?;
                    continue;
                }
                (Some(left), None) => (left, Ops { left, ..owners }, true),
                (None, Some(right)) => (right, Ops { right, ..owners }, false),
            };
            return Err(places.difference(format!("`{}` is {}", extra.name(), only_on(is_left))));
        }
    }
}

fn only_on(is_left: bool) -> String {
    format!("only on the {}", if is_left { "left" } else { "right" })
}
