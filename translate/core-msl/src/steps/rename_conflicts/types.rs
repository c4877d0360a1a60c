//! A struct's name is part of its type, so renaming one makes a new type of all that hold it.

use super::names::name_all;
use koine_core::types::{CoreType, Length, NewStruct, Struct};
use koine_ir::{Context, Namer, Text, Type};
use koine_msl::names::STYLE;
use koine_msl::types::{Interface, ResourceArray};
use rustc_hash::FxHashMap;

pub(super) struct TypeRenamer<'a> {
    context: &'a Context,
    /// The new name of each struct and interface.
    names: FxHashMap<Type, Text>,
    /// The same names, as a scope: a member that had one would hide the type.
    hidden: Namer<'static>,
    /// The overrides, which may be lengths, are among these.
    renamed_symbols: &'a FxHashMap<Text, Text>,
    changed: FxHashMap<Type, Type>,
}

impl<'a> TypeRenamer<'a> {
    pub(super) fn new(
        context: &'a Context,
        names: FxHashMap<Type, Text>,
        renamed_symbols: &'a FxHashMap<Text, Text>,
    ) -> Self {
        let mut hidden = Namer::new(STYLE);
        for &name in names.values() {
            hidden.reserve(name);
        }
        Self {
            context,
            names,
            hidden,
            renamed_symbols,
            changed: FxHashMap::default(),
        }
    }

    /// The new form of each of `types` that changes. Each must come after its parts.
    pub(super) fn rename(mut self, types: &[Type]) -> FxHashMap<Type, Type> {
        for &ty in types {
            let new = self.rebuild(ty);
            if new != ty {
                self.changed.insert(ty, new);
            }
        }
        self.changed
    }

    fn rebuild(&self, ty: Type) -> Type {
        let context = self.context;
        match CoreType::of(context, ty) {
            Some(CoreType::Pointer(pointer)) => pointer.to(self.part(pointer.pointee)).ty(context),
            Some(CoreType::Array(mut array)) => {
                array.element = self.part(array.element);
                array.length = self.length(array.length);
                array.ty(context)
            }
            Some(CoreType::BindingArray(mut array)) => {
                array.element = self.part(array.element);
                array.length = self.length(array.length);
                array.ty(context)
            }
            Some(CoreType::Struct(structure)) => self.structure(self.names[&ty], structure),
            None if let Some(interface) = Interface::of(context, ty) => {
                self.interface(self.names[&ty], interface)
            }
            None if let Some(mut array) = ResourceArray::of(context, ty) => {
                array.element = self.part(array.element);
                array.build(context)
            }
            _ => ty,
        }
    }

    fn structure(&self, name: Text, old: Struct<'_>) -> Type {
        let mut new = NewStruct::new(self.context, name);
        let names = self.member_names(old.members().map(|member| member.name));
        for (member, name) in old.members().zip(names) {
            new.member_at(name, self.part(member.ty), member.offset, member.io);
        }
        new.size(old.layout().size).align(old.layout().align);
        new.block(old.is_block()).ty()
    }

    fn interface(&self, name: Text, mut interface: Interface) -> Type {
        let names = self.member_names(interface.members.iter().map(|member| member.name));
        for (member, name) in interface.members.iter_mut().zip(names) {
            member.name = name;
        }
        interface.name = name;
        interface.build(self.context)
    }

    fn member_names(&self, old: impl Iterator<Item = Text>) -> Vec<Text> {
        let wanted: Vec<_> = old.map(Some).collect();
        name_all(self.context, &mut Namer::inside(&self.hidden), &wanted)
    }

    fn part(&self, ty: Type) -> Type {
        self.changed.get(&ty).copied().unwrap_or(ty)
    }

    fn length(&self, length: Length) -> Length {
        match length {
            Length::Override(name) if let Some(&new) = self.renamed_symbols.get(&name) => {
                Length::Override(new)
            }
            _ => length,
        }
    }
}
