//! Loads and stores of inputs and outputs, which have been [taken apart](crate::lift::interface).

use super::Lifter;
use super::items::Item;
use super::memory::Root;
use super::routes::Index;
use crate::lift::Lifted;
use crate::lift::entry_points::Entry;
use crate::lift::globals::{Global, initializer, pointer_of};
use crate::lift::interface::Node;
use crate::lift::refusal::lacks;
use koine_core::attributes::{BuiltinValue, Stage};
use koine_core::builtins::{Binary, Compare, Interpolate};
use koine_core::types::{AddressSpace, Array, Length, Scalar, Shape};
use koine_core::{Build, ConstantValue};
use koine_ir::limits::with_stack;
use koine_ir::{Type, ValueId};
use koine_spirv::grammar::glsl;
use koine_spirv::ops::GlobalVariable;
use koine_spirv::types::constituent;

/// Reads a part that is a variable, from a pointer to it.
type Reader<'r, L> = &'r dyn Fn(&mut L, ValueId) -> Lifted<ValueId>;

impl<'a> Lifter<'a, '_> {
    /// Part `index` of `nodes`, with its type in the source.
    fn part(&self, nodes: &'a [Node], ty: Type, index: u32) -> Lifted<(&'a Node, Type)> {
        let found = nodes
            .get(index as usize)
            .zip(constituent(self.context, ty, index.into()));
        self.expect(found, "an index is out of bounds")
    }

    pub(super) fn load_interface(
        &mut self,
        node: &'a Node,
        ty: Type,
        indices: &[Index],
    ) -> Lifted<ValueId> {
        self.read_interface(node, ty, indices, None)
    }

    fn read_interface(
        &mut self,
        node: &'a Node,
        ty: Type,
        indices: &[Index],
        reader: Option<Reader<'_, Self>>,
    ) -> Lifted<ValueId> {
        let base = match node {
            Node::Parts(nodes) => {
                return with_stack(|| self.read_parts(nodes, ty, indices, reader));
            }
            Node::Refused(why) => return Err(self.error(why)),
            Node::Helper => self.is_helper()?,
            &Node::SubgroupMask(mask) => self.subgroup_mask(mask)?,
            &Node::Variable(id) => {
                let pointer = self.global(id)?;
                match reader {
                    Some(reader) => reader(self, pointer)?,
                    // A back end can put its own value in the place of an input that is only loaded whole.
                    None if self.globals()?.0[id].new.pointer.space == AddressSpace::In => {
                        self.load(pointer)?
                    }
                    None => pointer,
                }
            }
        };
        let route = self.route(ty, indices)?;
        let value = self.read(base, &route)?;
        let wanted = self.lift_type(route.ty)?;
        Ok(self.adapt(value, wanted))
    }

    fn read_parts(
        &mut self,
        nodes: &'a [Node],
        ty: Type,
        indices: &[Index],
        reader: Option<Reader<'_, Self>>,
    ) -> Lifted<ValueId> {
        let rest = indices.get(1..).unwrap_or_default();
        let mut read = |index| {
            let (node, ty) = self.part(nodes, ty, index)?;
            self.read_interface(node, ty, rest, reader)
        };
        if let Some(&Index::Fixed(index)) = indices.first() {
            return read(index);
        }
        let parts = (0..nodes.len() as u32)
            .map(read)
            .collect::<Lifted<Vec<_>>>()?;
        let Some((&index, &first)) = indices.first().zip(parts.first()) else {
            return self.compose(ty, &parts);
        };
        let ty = Array::new(
            self.context,
            self.type_of(first),
            Length::Fixed(parts.len() as u32),
        )
        .ty(self.context);
        let all = self.builder.construct(ty, &parts);
        self.access(all, &[index])
    }

    pub(super) fn store_interface(
        &mut self,
        node: &'a Node,
        ty: Type,
        indices: &[Index],
        value: ValueId,
    ) -> Lifted {
        match node {
            Node::Parts(nodes) => with_stack(|| self.store_parts(nodes, ty, indices, value)),
            Node::Refused(why) => Err(self.error(why)),
            Node::Helper | Node::SubgroupMask(_) => self.expect(None, "it writes an input"),
            &Node::Variable(id) => {
                let own = Shape::of(self.context, self.globals()?.0[id].new.pointer.pointee);
                let value = own.map_or(value, |shape| self.convert(value, shape.scalar));
                let route = self.route(ty, indices)?;
                let pointer = self.global(id)?;
                self.write(pointer, &route, value).map(drop)
            }
        }
    }

    fn store_parts(
        &mut self,
        nodes: &'a [Node],
        ty: Type,
        indices: &[Index],
        value: ValueId,
    ) -> Lifted {
        let rest = indices.get(1..).unwrap_or_default();
        if let Some(&Index::Fixed(index)) = indices.first() {
            let (node, ty) = self.part(nodes, ty, index)?;
            return self.store_interface(node, ty, rest, value);
        }
        let chosen = indices
            .first()
            .map(|&index| self.index_value(index))
            .transpose()?;
        for index in 0..nodes.len() as u32 {
            let (node, part) = self.part(nodes, ty, index)?;
            if let Some(chosen) = chosen {
                let is_chosen = self.apply_with(Compare::Eq, chosen, index.into())?;
                self.if_then(is_chosen, |this| {
                    this.store_interface(node, part, rest, value)
                })?;
            } else {
                let element = self.constituent(value, ty, index)?;
                self.store_interface(node, part, &[], element)?;
            }
        }
        Ok(())
    }

    pub(super) fn interpolate(&mut self) -> Lifted<ValueId> {
        let place = self.place(0)?;
        let Root::Interface(node) = place.root else {
            return Err(self.error(lacks("interpolating what is no input")));
        };
        let (function, extra) = match self.current.opcode {
            glsl::InterpolateAtCentroid => (Interpolate::AtCentroid, None),
            glsl::InterpolateAtSample => (Interpolate::AtSample, Some(self.value(1)?)),
            _ => (Interpolate::AtOffset, Some(self.value_as(1, Scalar::F32)?)),
        };
        let reader = |this: &mut Self, input| {
            Ok(this.apply(function, &Vec::from_iter([input].into_iter().chain(extra))))
        };
        self.read_interface(node, place.ty, &place.indices, Some(&reader))
    }

    pub(super) fn is_helper(&mut self) -> Lifted<ValueId> {
        let (_, implicit) = self.globals()?;
        let at_start = self
            .global(implicit.helper_invocation)
            .and_then(|input| self.load(input))?;
        let Some(flag) = implicit.is_demoted else {
            return Ok(at_start);
        };
        let is_demoted = self.global(flag).and_then(|flag| self.load(flag))?;
        Ok(self.apply(Binary::Or, &[at_start, is_demoted]))
    }

    /// Gives the outputs of `entry` their initial values.
    pub(super) fn start_outputs(&mut self, entry: &Entry<'a>) -> Lifted {
        let (globals, _) = self.globals()?;
        for name in &entry.outputs {
            let source = self
                .surroundings
                .symbols
                .get(*name)
                .and_then(GlobalVariable::of);
            let (Some(source), Some(Ok(Global::Interface(node)))) =
                (source, globals.lifted.get(name))
            else {
                continue;
            };
            let ty = pointer_of(source).pointee;
            let is_vertex = entry.stage == Stage::Vertex;
            let start = initializer(*source)
                .map(|start| self.constant(start, ty))
                .transpose()?;
            self.start_output(node, ty, start, is_vertex)?;
        }
        Ok(())
    }

    fn start_output(
        &mut self,
        node: &'a Node,
        ty: Type,
        start: Option<Item>,
        is_vertex: bool,
    ) -> Lifted {
        let io = if let &Node::Variable(id) = node {
            self.globals()?.0[id].new.io
        } else {
            None
        };
        let is_zero = matches!(start, Some(Item::Constant(value, ty)) if value == ConstantValue::zero(self.context, ty));
        // Distances of zero remove nothing, and a target may lack them.
        let is_idle = is_zero
            && io.and_then(|io| io.builtin).is_some_and(|value| {
                matches!(
                    value,
                    BuiltinValue::ClipDistances | BuiltinValue::CullDistances
                )
            });
        match (node, start) {
            (Node::Parts(nodes), _) => (0..nodes.len() as u32).try_for_each(|index| {
                let (node, part) = self.part(nodes, ty, index)?;
                let start = start
                    .map(|whole| self.constituent_item(whole, ty, index))
                    .transpose()?;
                with_stack(|| self.start_output(node, part, start, is_vertex))
            }),
            (_, Some(start)) if !is_idle => {
                let value = self.materialize(start)?;
                self.store_interface(node, ty, &[], value)
            }
            // The next stage may declare it even if nothing writes it, so the entry point must reach it.
            (&Node::Variable(id), _) if is_vertex && io.is_some_and(|io| io.location.is_some()) => {
                self.global(id).map(drop)
            }
            _ => Ok(()),
        }
    }
}
