//! Walks two ops in step.

use super::data::Pairing;
use super::kinds::Contexts;
use super::{Difference, Options, versus};
use crate::limits::with_stack;
use crate::{Block, Body, Context, Location, Op, Region, Text, Value, Values};
use std::fmt::Display;

const ONLY_LEFT: &str = "only on the left";
const ONLY_RIGHT: &str = "only on the right";

pub(super) fn compare(left: Op<'_>, right: Op<'_>, options: Options) -> Result<(), Difference> {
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

    fn same_count(self, noun: &str, left: usize, right: usize) -> Result<(), Difference> {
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
    postponed: Vec<Operand<'a>>,
}

/// The operand at one position of two ops.
struct Operand<'a> {
    ops: Ops<'a>,
    index: usize,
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

    fn finish(self) -> Result<(), Difference> {
        for operand in &self.postponed {
            self.operand(operand.ops, operand.index)?;
        }
        Ok(())
    }

    fn op(&mut self, ops: Ops<'a>) -> Result<(), Difference> {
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

    fn operands(&mut self, ops: Ops<'a>) -> Result<(), Difference> {
        ops.same_count(
            "operands",
            ops.left.operands().len(),
            ops.right.operands().len(),
        )?;
        for (index, operand) in ops.left.operands().enumerate() {
            match self.values[operand.id().index()] {
                Some(_) => self.operand(ops, index)?,
                None => self.postponed.push(Operand { ops, index }),
            }
        }
        Ok(())
    }

    fn operand(&self, ops: Ops<'a>, index: usize) -> Result<(), Difference> {
        if self.values[ops.left.operand(index).id().index()] == Some(ops.right.operand(index)) {
            return Ok(());
        }
        Err(ops.part_differs(format_args!("operand {index}"), "a different value"))
    }

    fn successors(&self, ops: Ops<'a>) -> Result<(), Difference> {
        ops.same_count(
            "successors",
            ops.left.successors().len(),
            ops.right.successors().len(),
        )?;
        let pairs = ops.left.successors().zip(ops.right.successors());
        for (index, (left, right)) in pairs.enumerate() {
            if self.blocks[left.id().index()] != Some(right) {
                return Err(
                    ops.part_differs(format_args!("successor {index}"), "a different block")
                );
            }
        }
        Ok(())
    }

    fn definitions(
        &mut self,
        ops: Ops<'a>,
        noun: &str,
        left: Values<'a>,
        right: Values<'a>,
    ) -> Result<(), Difference> {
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

    fn attributes(&mut self, ops: Ops<'a>) -> Result<(), Difference> {
        let Ops { left, right } = ops;
        let properties = match (left.opaque_properties(), right.opaque_properties()) {
            (None, None) => Ok(()),
            (Some(left), Some(right)) => self.data.compare(left, right),
            (Some(_), None) => Err(ONLY_LEFT.to_owned()),
            (None, Some(_)) => Err(ONLY_RIGHT.to_owned()),
        };
        properties.map_err(|how| ops.part_differs("the `<...>`", how))?;
        if self.data.are_paired(left.attributes(), right.attributes()) {
            return Ok(());
        }
        let differs = |name: &[u8], how: &str| {
            ops.part_differs(format_args!("`{}`", String::from_utf8_lossy(name)), how)
        };
        for (left_entry, right_entry) in left.attrs().iter().zip(right.attrs()) {
            let left_name = left_entry.name.as_bytes(left.context());
            let right_name = right_entry.name.as_bytes(right.context());
            // Entries are sorted, so the side with the earlier name has one that the other lacks.
            if left_name < right_name {
                return Err(differs(left_name, ONLY_LEFT));
            }
            if right_name < left_name {
                return Err(differs(right_name, ONLY_RIGHT));
            }
            if let Err(how) = self.data.compare(left_entry.value, right_entry.value) {
                return Err(differs(left_name, &how));
            }
        }
        if let Some(extra) = left.attrs().get(right.attrs().len()) {
            return Err(differs(extra.name.as_bytes(left.context()), ONLY_LEFT));
        }
        if let Some(extra) = right.attrs().get(left.attrs().len()) {
            return Err(differs(extra.name.as_bytes(right.context()), ONLY_RIGHT));
        }
        self.data
            .compare(left.attributes(), right.attributes())
            .map_err(|how| ops.part_differs("the dictionary", how))
    }

    fn name(&self, left: Option<Text>, right: Option<Text>) -> Result<(), String> {
        let contexts = self.data.contexts;
        let is_same = match (left, right) {
            (Some(left), Some(right)) => contexts.same_text(left, right),
            _ => left.is_none() && right.is_none(),
        };
        if is_same || !self.options.has_names {
            return Ok(());
        }
        let show = |name: Option<Text>, context: &Context| match name {
            Some(name) => format!("`{}`", name.as_str(context)),
            None => "none".to_owned(),
        };
        Err(versus(
            show(left, contexts.left),
            show(right, contexts.right),
        ))
    }

    fn location(&mut self, left: Location, right: Location) -> Result<(), String> {
        if self.options.has_locations {
            self.data.compare_locations(left, right)
        } else {
            Ok(())
        }
    }

    fn regions(&mut self, ops: Ops<'a>) -> Result<(), Difference> {
        let pairs = ops.left.regions().zip(ops.right.regions());
        for (left, right) in pairs {
            with_stack(|| self.region(ops, left, right))?;
        }
        Ok(())
    }

    fn region(
        &mut self,
        owners: Ops<'a>,
        left: Region<'a>,
        right: Region<'a>,
    ) -> Result<(), Difference> {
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

    fn block(
        &mut self,
        owners: Ops<'a>,
        left: Block<'a>,
        right: Block<'a>,
    ) -> Result<(), Difference> {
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
            match (lefts.next(), rights.next()) {
                (None, None) => return Ok(()),
                (Some(left), Some(right)) => self.op(Ops { left, right })?,
                (Some(left), None) => {
                    let description = format!("`{}` is {ONLY_LEFT}", left.name());
                    return Err(Ops { left, ..owners }.difference(description));
                }
                (None, Some(right)) => {
                    let description = format!("`{}` is {ONLY_RIGHT}", right.name());
                    return Err(Ops { right, ..owners }.difference(description));
                }
            }
        }
    }
}
