//! Pointers, loads and stores. A pointer is remembered as a root and indices, and is built where it is used.

use super::Lifter;
use super::items::Item;
use super::locals::LocalId;
use super::routes::{Form, Index, Path};
use crate::lift::Lifted;
use crate::lift::globals::{Global, Globals, VariableId};
use crate::lift::handles::is_handle;
use crate::lift::interface::Node;
use crate::lift::module::Implicit;
use crate::lift::refusal::{VARIABLE_POINTERS, invalid, lacks};
use koine_core::attributes::Capabilities;
use koine_core::builtins::Resource;
use koine_core::ops::AddressOf;
use koine_ir::limits::DATA_DEPTH;
use koine_ir::{Type, ValueId};
use koine_spirv::ops as source;
use koine_spirv::types::Pointer;
use std::sync::atomic::Ordering::Relaxed;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct PlaceId(u32);

#[derive(Clone, Copy)]
pub(super) enum Root<'a> {
    Local(LocalId),
    /// A parameter: a pointer, or a handle.
    Parameter(ValueId),
    Global(VariableId),
    Interface(&'a Node),
}

#[derive(Clone)]
pub(super) struct Place<'a> {
    pub(super) root: Root<'a>,
    /// The type in the source of what the root holds.
    pub(super) ty: Type,
    pub(super) indices: Path,
}

impl<'a> Lifter<'a, '_> {
    pub(super) fn globals(&self) -> Lifted<(&'a Globals<'a>, Implicit)> {
        self.expect(self.surroundings.globals, "a constant depends on a variable")
    }

    fn add_place(&mut self, place: Place<'a>) -> Item {
        self.places.push(place);
        Item::Place(PlaceId(self.places.len() as u32 - 1))
    }

    pub(super) fn add_root(&mut self, root: Root<'a>, ty: Type) -> Item {
        self.add_place(Place { root, ty, indices: Path::new() })
    }

    pub(super) fn place_of(&self, id: PlaceId) -> Place<'a> {
        self.places[id.0 as usize].clone()
    }

    pub(super) fn place_id(&mut self, index: usize) -> Lifted<PlaceId> {
        match self.typed(index)? {
            (Item::Place(id), _) => Ok(id),
            (_, ty) => self.lift_type(ty).and_then(|_| self.expect(None, "an operand is no pointer or resource")),
        }
    }

    /// Operand `index`, which is a pointer or a handle.
    pub(super) fn place(&mut self, index: usize) -> Lifted<Place<'a>> {
        self.place_id(index).map(|id| self.place_of(id))
    }

    pub(super) fn pointee(&self, ty: Type) -> Lifted<Type> {
        self.expect(Pointer::of(self.context, ty), "an operand is no pointer").map(|pointer| pointer.pointee)
    }

    pub(super) fn address_of(&mut self, source: source::AddressOf<'a>) -> Lifted<Item> {
        let root = match self.globals()?.0.lifted.get(&source.variable()) {
            Some(&Ok(Global::Whole(variable, _))) => Root::Global(variable),
            Some(Ok(Global::Interface(node))) => Root::Interface(node),
            // A debug instruction may name what cannot be lifted.
            Some(Err(_)) | None if source.pointer().users().all(|user| self.is_ignored(user)) => {
                return Ok(Item::Missing);
            }
            Some(Err(why)) => {
                let global = self.surroundings.symbols.get(source.variable()).unwrap_or(*source);
                return Err(global.error(why).with_label(source.location(), "it is used here"));
            }
            None => return Err(self.error(invalid("it names no variable"))),
        };
        Ok(self.add_root(root, self.pointee(source.pointer().ty())?))
    }

    pub(super) fn variable(&mut self) -> Lifted<Item> {
        let (source, ty) = (self.current.op, self.pointee(self.current.ty)?);
        let pointee = self.lift_type(ty)?;
        let local =
            self.locals.add(pointee, source.results().next().and_then(|result| result.name()), source.location());
        if self.operand_count() > 1 {
            let initial = self.value(1)?;
            self.assign(local, initial);
        }
        Ok(self.add_root(Root::Local(local), ty))
    }

    /// The first operand, further indexed.
    pub(super) fn deeper(&mut self, indices: impl IntoIterator<Item = Index>) -> Lifted<Item> {
        let mut place = self.place(0)?;
        place.indices.extend(indices);
        self.expect((place.indices.len() <= DATA_DEPTH as usize).then_some(()), "it has too many indices")?;
        Ok(self.add_place(place))
    }

    pub(super) fn access_chain(&mut self) -> Lifted<Item> {
        let indices = (1..self.operand_count()).map(|index| self.item(index).map(|item| self.index(item)));
        let indices = indices.collect::<Lifted<Path>>()?;
        self.deeper(indices)
    }

    pub(super) fn global(&mut self, id: VariableId) -> Lifted<ValueId> {
        let variable = &self.globals()?.0[id];
        // Reading first keeps the threads from taking the flag from each other.
        if !variable.is_used.load(Relaxed) {
            variable.is_used.store(true, Relaxed);
        }
        Ok(AddressOf::build(&mut self.builder, variable.ty, variable.new.name))
    }

    fn base(&mut self, root: Root<'a>) -> Lifted<ValueId> {
        match root {
            Root::Local(local) => Ok(self.variable_of(local)),
            Root::Parameter(value) => Ok(value),
            Root::Global(id) => self.global(id),
            Root::Interface(_) => Err(self.error(lacks("passing on a pointer to an input or an output"))),
        }
    }

    /// A core pointer to `place`.
    pub(super) fn pointer(&mut self, place: &Place<'a>) -> Lifted<ValueId> {
        let route = self.route(place.ty, &place.indices)?;
        if !matches!(route.form, Form::Plain) {
            return Err(self.error(lacks(format_args!("{VARIABLE_POINTERS} to row-major or strided matrices"))));
        } else if route.ends_in_lane {
            self.surroundings.allow(Capabilities::VECTOR_ELEMENT_POINTERS);
        }
        let base = self.base(place.root)?;
        self.access(base, &route.path)
    }

    pub(super) fn load_place(&mut self, place: &Place<'a>) -> Lifted<ValueId> {
        if let Root::Interface(node) = place.root {
            return self.load_interface(node, place.ty, &place.indices);
        }
        let (route, base) = (self.route(place.ty, &place.indices)?, self.base(place.root)?);
        self.read(base, &route)
    }

    pub(super) fn store_place(&mut self, place: &Place<'a>, value: ValueId) -> Lifted {
        match place.root {
            Root::Interface(node) => return self.store_interface(node, place.ty, &place.indices, value),
            Root::Local(local) if place.indices.is_empty() => self.assign(local, value),
            root => {
                let (route, base) = (self.route(place.ty, &place.indices)?, self.base(root)?);
                self.write(base, &route, value)?;
            }
        }
        Ok(())
    }

    pub(super) fn lift_load(&mut self) -> Lifted<Item> {
        if is_handle(self.context, self.current.ty) {
            return self.place_id(0).map(Item::Place);
        }
        let place = self.place(0)?;
        self.load_place(&place).map(Item::Value)
    }

    pub(super) fn lift_store(&mut self) -> Lifted {
        let (place, value) = (self.place(0)?, self.value(1)?);
        self.store_place(&place, value)
    }

    pub(super) fn copy_memory(&mut self) -> Lifted {
        let (target, source) = (self.place(0)?, self.place(1)?);
        let value = self.load_place(&source)?;
        self.store_place(&target, value)
    }

    pub(super) fn array_length(&mut self) -> Lifted<ValueId> {
        let mut place = self.place(0)?;
        place.indices.extend(self.literal(1).map(Index::Fixed));
        // However its matrices are stored, it is an array.
        let (route, base) = (self.route(place.ty, &place.indices)?, self.base(place.root)?);
        let array = self.access(base, &route.path)?;
        let length = self.apply(Resource::ArrayLength, &[array]);
        self.as_result(length)
    }
}
