//! Pointers, loads and stores. A pointer is remembered as a root and indices, and is built where it is used.

use super::Lifter;
use super::items::Item;
use super::locals::LocalId;
use super::routes::{Form, Index, Path, Route};
use crate::lift::Lifted;
use crate::lift::globals::{Global, Globals, VariableId};
use crate::lift::handles::is_handle;
use crate::lift::interface::Node;
use crate::lift::module::Implicit;
use crate::lift::notes::Notes;
use crate::lift::refusal::{VARIABLE_POINTERS, invalid, lacks};
use crate::lift::types::as_address;
use koine_core::attributes::Capabilities;
use koine_core::builtins::Resource;
use koine_core::ops::AddressOf;
use koine_ir::limits::DATA_DEPTH;
use koine_ir::{Type, ValueId};
use koine_spirv::grammar::{Decoration, MemoryAccess};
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
    /// What lies at a buffer device address.
    Address(Item),
}

/// What the variable and the memory operands say about an access.
#[derive(Clone, Copy, Default)]
pub(super) struct AccessOptions {
    pub(super) is_volatile: bool,
    /// These two matter only at an address. The alignment is 0 if none is given.
    pub(super) is_coherent: bool,
    pub(super) align: u32,
}

#[derive(Clone)]
pub(super) struct Place<'a> {
    pub(super) root: Root<'a>,
    /// The type in the source of what the root holds.
    pub(super) ty: Type,
    pub(super) indices: Path,
    pub(super) access: AccessOptions,
}

impl<'a> Place<'a> {
    pub(super) fn new(root: Root<'a>, ty: Type, is_volatile: bool) -> Self {
        Self {
            root,
            ty,
            indices: Path::new(),
            access: AccessOptions {
                is_volatile,
                ..AccessOptions::default()
            },
        }
    }
}

impl<'a> Lifter<'a, '_> {
    pub(super) fn globals(&self) -> Lifted<(&'a Globals<'a>, Implicit)> {
        self.expect(
            self.surroundings.globals,
            "a constant depends on a variable",
        )
    }

    pub(super) fn add_place(&mut self, place: Place<'a>) -> Item {
        self.places.push(place);
        Item::Place(PlaceId(self.places.len() as u32 - 1))
    }

    pub(super) fn add_root(&mut self, root: Root<'a>, ty: Type, is_volatile: bool) -> Item {
        self.add_place(Place::new(root, ty, is_volatile))
    }

    pub(super) fn place_of(&self, id: PlaceId) -> Place<'a> {
        self.places[id.0 as usize].clone()
    }

    pub(super) fn place_id(&mut self, index: usize) -> Lifted<PlaceId> {
        match self.typed(index)? {
            (Item::Place(id), _) => Ok(id),
            (_, ty) => self
                .lift_type(ty)
                .and_then(|_| self.expect(None, "an operand is no pointer or resource")),
        }
    }

    /// Operand `index`, which is a pointer or a handle.
    pub(super) fn place(&mut self, index: usize) -> Lifted<Place<'a>> {
        let (item, ty) = self.typed(index)?;
        match (item, as_address(self.context, ty)) {
            (Item::Place(id), _) => Ok(self.place_of(id)),
            (_, Some(pointer)) => Ok(Place::new(Root::Address(item), pointer.pointee, false)),
            (_, None) => self.place_id(index).map(|id| self.place_of(id)),
        }
    }

    /// The pointer in operand `index`, with the memory operands that start at `options`.
    fn accessed_place(&mut self, index: usize, options: usize) -> Lifted<Place<'a>> {
        let mut place = self.place(index)?;
        let flags = MemoryAccess(self.literal(options).unwrap_or(0));
        place.access.is_volatile |= flags.contains(MemoryAccess::Volatile);
        place.access.is_coherent = flags.contains(MemoryAccess::NonPrivatePointer);
        if flags.contains(MemoryAccess::Aligned) {
            place.access.align = self.literal(options + 1).unwrap_or(0);
        }
        Ok(place)
    }

    pub(super) fn pointee(&self, ty: Type) -> Lifted<Type> {
        self.expect(Pointer::of(self.context, ty), "an operand is no pointer")
            .map(|pointer| pointer.pointee)
    }

    pub(super) fn address_of(&mut self, source: source::AddressOf<'a>) -> Lifted<Item> {
        let mut is_volatile = false;
        let root = match self.globals()?.0.lifted.get(&source.variable()) {
            Some(&Ok(Global::Whole(variable, usage))) => {
                // Where only some members are volatile, the route to each tells.
                let declaration = || {
                    self.surroundings
                        .symbols
                        .get(source.variable())
                        .map(Notes::of)
                };
                is_volatile = usage.is_volatile
                    && declaration().is_some_and(|notes| notes.has(Decoration::Volatile));
                Root::Global(variable)
            }
            Some(Ok(Global::Interface(node))) => Root::Interface(node),
            // A debug instruction may name what cannot be lifted.
            Some(Err(_)) | None if source.pointer().users().all(|user| self.is_ignored(user)) => {
                return Ok(Item::Missing);
            }
            Some(Err(why)) => {
                let global = self
                    .surroundings
                    .symbols
                    .get(source.variable())
                    .unwrap_or(*source);
                return Err(global
                    .error(why)
                    .with_label(source.location(), "it is used here"));
            }
            None => return Err(self.error(invalid("it names no variable"))),
        };
        Ok(self.add_root(root, self.pointee(source.pointer().ty())?, is_volatile))
    }

    pub(super) fn variable(&mut self) -> Lifted<Item> {
        let source = self.current.op;
        let ty = self.pointee(self.current.ty)?;
        let pointee = self.lift_type(ty)?;
        let local = self.locals.add(
            pointee,
            source.results().next().and_then(|result| result.name()),
            source.location(),
        );
        if self.operand_count() > 1 {
            let initial = self.value(1)?;
            self.assign(local, initial);
        }
        Ok(self.add_root(Root::Local(local), ty, false))
    }

    /// The first operand, further indexed.
    pub(super) fn deeper(&mut self, indices: impl IntoIterator<Item = Index>) -> Lifted<Item> {
        let mut place = self.place(0)?;
        place.indices.extend(indices);
        self.expect(
            (place.indices.len() <= DATA_DEPTH as usize).then_some(()),
            "it has too many indices",
        )?;
        Ok(self.add_place(place))
    }

    /// The operands from `first` on.
    pub(super) fn indices(&mut self, first: usize) -> Lifted<Path> {
        let mut indices = Path::new();
        for position in first..self.operand_count() {
            let item = self.item(position)?;
            indices.push(self.index(item));
        }
        Ok(indices)
    }

    pub(super) fn access_chain(&mut self) -> Lifted<Item> {
        let indices = self.indices(1)?;
        self.deeper(indices)
    }

    pub(super) fn global(&mut self, id: VariableId) -> Lifted<ValueId> {
        let variable = &self.globals()?.0[id];
        // Reading first keeps the threads from taking the flag from each other.
        if !variable.is_used.load(Relaxed) {
            variable.is_used.store(true, Relaxed);
        }
        Ok(AddressOf::build(
            &mut self.builder,
            variable.ty,
            variable.new.name,
        ))
    }

    fn route_to(&mut self, place: &Place<'a>) -> Lifted<Route> {
        let mut route = self.route(place.ty, &place.indices)?;
        route.is_volatile |=
            place.access.is_volatile || self.surroundings.buffer_types.get(route.ty).is_volatile;
        Ok(route)
    }

    /// What `route` starts from.
    fn base(&mut self, place: &Place<'a>, route: &Route) -> Lifted<ValueId> {
        match place.root {
            Root::Local(local) => Ok(self.variable_of(local)),
            Root::Parameter(value) => Ok(value),
            Root::Global(id) => self.global(id),
            Root::Address(address) => self.pointer_at(address, place, route),
            Root::Interface(_) => {
                Err(self.error(lacks("passing on a pointer to an input or an output")))
            }
        }
    }

    /// A core pointer to `place`.
    pub(super) fn pointer(&mut self, place: &Place<'a>) -> Lifted<ValueId> {
        let route = self.route_to(place)?;
        match route.form {
            Form::Plain => {}
            // Nothing is ever read from it, so any variable will do.
            Form::Absent => {
                let ty = self.lift_type(route.ty)?;
                return Ok(self.new_variable(ty, None, None));
            }
            Form::Stored(_) | Form::Column(_) => {
                return Err(self.error(lacks(format_args!(
                    "{VARIABLE_POINTERS} to row-major or strided matrices"
                ))));
            }
        }
        if route.ends_in_lane {
            self.surroundings
                .allow(Capabilities::VECTOR_ELEMENT_POINTERS);
        }
        let base = self.base(place, &route)?;
        self.access(base, &route.path)
    }

    pub(super) fn load_place(&mut self, place: &Place<'a>) -> Lifted<ValueId> {
        if let Root::Interface(node) = place.root {
            return self.load_interface(node, place.ty, &place.indices);
        }
        let route = self.route_to(place)?;
        let base = self.base(place, &route)?;
        self.read(base, &route)
    }

    pub(super) fn store_place(&mut self, place: &Place<'a>, value: ValueId) -> Lifted {
        match place.root {
            Root::Interface(node) => {
                return self.store_interface(node, place.ty, &place.indices, value);
            }
            Root::Local(local) if place.indices.is_empty() => self.assign(local, value),
            _ => {
                let route = self.route_to(place)?;
                let base = self.base(place, &route)?;
                self.write(base, &route, value)?;
            }
        }
        Ok(())
    }

    pub(super) fn lift_load(&mut self) -> Lifted<Item> {
        if is_handle(self.context, self.current.ty) {
            return self.place_id(0).map(Item::Place);
        }
        let place = self.accessed_place(0, 1)?;
        self.load_place(&place).map(Item::Value)
    }

    pub(super) fn lift_store(&mut self) -> Lifted {
        let place = self.accessed_place(0, 2)?;
        let value = self.value(1)?;
        self.store_place(&place, value)
    }

    pub(super) fn copy_memory(&mut self) -> Lifted {
        // The source has memory operands of its own only if a second set follows those of the target.
        let flags = MemoryAccess::DEF.parts(self.literal(2).unwrap_or(0));
        let second = 3 + flags
            .map(|flag| MemoryAccess::ROWS.parameters(flag).count())
            .sum::<usize>();
        let target = self.accessed_place(0, 2)?;
        let source = self.accessed_place(
            1,
            if second < self.operand_count() {
                second
            } else {
                2
            },
        )?;
        let value = self.load_place(&source)?;
        self.store_place(&target, value)
    }

    pub(super) fn array_length(&mut self) -> Lifted<ValueId> {
        let mut place = self.place(0)?;
        if matches!(place.root, Root::Address(_)) {
            return Err(self.error(lacks("the length of an array at an address")));
        }
        place.indices.extend(self.literal(1).map(Index::Fixed));
        // However its matrices are stored, it is an array.
        let route = self.route_to(&place)?;
        let base = self.base(&place, &route)?;
        let array = self.access(base, &route.path)?;
        let length = self.apply(Resource::ArrayLength, &[array]);
        self.as_result(length)
    }
}
