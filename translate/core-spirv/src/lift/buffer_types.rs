//! The types whose bytes the host sees, and what their decorations and their neighbours say of each.

use crate::lift::layout::element_and_stride;
use crate::lift::notes::Notes;
use koine_ir::syntax::function::signature;
use koine_ir::{Context, Op, Type};
use koine_spirv::grammar::{AddressingModel, Decoration, StorageClass};
use koine_spirv::ops::{GlobalVariable, SpirvModule};
use koine_spirv::types as spirv;
use rustc_hash::{FxHashMap, FxHashSet};

/// The bytes that a struct may take in every place where a buffer holds it.
#[derive(Clone, Copy)]
pub(super) struct Room {
    pub(super) bytes: u32,
    /// Whether it is the element of an array somewhere, and so had better fill its room.
    pub(super) is_element: bool,
    /// The bytes before what follows it. The last element of an array may have fewer than the stride.
    pub(super) least_bytes: u32,
}

/// One type in a buffer.
#[derive(Clone, Copy, Default)]
pub(super) struct BufferType {
    /// A struct has no size in SPIR-V, so what follows it may stand in what core would take for its padding.
    pub(super) room: Option<Room>,
    /// Whether it holds no scalar, and so has no bytes.
    pub(super) is_empty: bool,
    /// Whether any member in it, at any depth, is `Volatile`.
    pub(super) is_volatile: bool,
    /// The same for `Coherent`, which a volatile member also is.
    pub(super) is_coherent: bool,
}

pub(super) struct BufferTypes(FxHashMap<Type, BufferType>);

impl BufferTypes {
    pub(super) fn of(module: SpirvModule<'_>) -> Self {
        let context = module.context();
        let order = parts_first(context, pointees(module));
        let mut types = Self(FxHashMap::default());
        for &ty in &order {
            let found = types.summarize(context, ty);
            types.0.insert(ty, found);
        }
        for &ty in order.iter().rev() {
            types.share_out_room(context, ty);
        }
        types
    }

    pub(super) fn contains(&self, ty: Type) -> bool {
        self.0.contains_key(&ty)
    }

    /// Nothing is said of a type that is in no buffer.
    pub(super) fn get(&self, ty: Type) -> BufferType {
        self.0.get(&ty).copied().unwrap_or_default()
    }

    /// What follows for `ty` from its parts.
    fn summarize(&self, context: &Context, ty: Type) -> BufferType {
        if let Some((element, _)) = element_and_stride(context, ty) {
            let each = self.get(element);
            // The length of a runtime-sized array can be asked for, so it must stay.
            return BufferType {
                is_empty: each.is_empty && spirv::Array::of(context, ty).is_some(),
                ..each
            };
        }
        let Some(structure) = spirv::Struct::of(context, ty) else {
            return BufferType::default();
        };
        let mut whole = BufferType {
            is_empty: true,
            ..BufferType::default()
        };
        for member in structure.members() {
            let notes = Notes::new(context, member.decorations);
            let part = self.get(member.ty);
            whole.is_empty &= part.is_empty;
            whole.is_volatile |= part.is_volatile || notes.has(Decoration::Volatile);
            whole.is_coherent |=
                part.is_coherent || notes.has(Decoration::Coherent) || whole.is_volatile;
        }
        whole
    }

    /// Limits the room of each part of `ty`.
    fn share_out_room(&mut self, context: &Context, ty: Type) {
        let own = self.get(ty).room;
        if let Some((element, Some(stride))) = element_and_stride(context, ty) {
            let mut least_bytes = stride;
            if let (Some(own), Some(length)) = (
                own,
                spirv::Array::of(context, ty).and_then(|it| it.fixed_length(context)),
            ) {
                let before_last = u64::from(stride).saturating_mul(length.saturating_sub(1));
                least_bytes = u64::from(own.least_bytes)
                    .saturating_sub(before_last)
                    .min(stride.into()) as u32;
            }
            self.limit(
                element,
                Room {
                    bytes: stride,
                    is_element: true,
                    least_bytes,
                },
            );
        }
        let Some(structure) = spirv::Struct::of(context, ty) else {
            return;
        };
        let mut members = Vec::new();
        for member in structure.members() {
            if let Some(offset) = Notes::new(context, member.decorations).number(Decoration::Offset)
            {
                members.push((offset, member.ty));
            }
        }
        members.sort_by_key(|&(offset, _)| offset);
        let mut next = own;
        for (offset, member) in members.into_iter().rev() {
            if let Some(end) = next {
                let bytes = end.bytes.saturating_sub(offset);
                let least_bytes = end.least_bytes.saturating_sub(offset);
                self.limit(
                    member,
                    Room {
                        bytes,
                        is_element: false,
                        least_bytes,
                    },
                );
            }
            if !self.get(member).is_empty {
                next = Some(Room {
                    bytes: offset,
                    is_element: false,
                    least_bytes: offset,
                });
            }
        }
    }

    fn limit(&mut self, ty: Type, new: Room) {
        let room = self.0.entry(ty).or_default().room.get_or_insert(new);
        room.bytes = room.bytes.min(new.bytes);
        room.least_bytes = room.least_bytes.min(new.least_bytes);
        room.is_element |= new.is_element;
    }
}

/// What each pointer into a buffer points to.
fn pointees(module: SpirvModule<'_>) -> Vec<Type> {
    use StorageClass as Class;
    let context = module.context();
    let mut types = FxHashSet::default();
    for symbol in module.children() {
        types.extend(GlobalVariable::of(symbol).map(|global| global.r#type()));
        types.extend(signature(symbol).unwrap_or_default().0);
    }
    // An address can be made anywhere. Whatever follows one is an op with a value of its type.
    if module.addressing_model() == AddressingModel::PhysicalStorageBuffer64 {
        module.walk(&mut |op: Op<'_>| types.extend(op.operands().types()));
    }
    let mut found = Vec::new();
    for pointer in types
        .into_iter()
        .filter_map(|ty| spirv::Pointer::of(context, ty))
    {
        let class = pointer.storage_class;
        if matches!(
            class,
            Class::Uniform
                | Class::StorageBuffer
                | Class::PushConstant
                | Class::PhysicalStorageBuffer
        ) {
            found.push(pointer.pointee);
        }
    }
    found
}

/// `roots` and all that they hold, each once and after its parts.
fn parts_first(context: &Context, roots: Vec<Type>) -> Vec<Type> {
    let mut order = Vec::new();
    let mut seen = FxHashSet::default();
    let mut pending: Vec<_> = roots.into_iter().map(|ty| (ty, false)).collect();
    while let Some((ty, has_parts)) = pending.pop() {
        if has_parts {
            order.push(ty);
        } else if seen.insert(ty) {
            pending.push((ty, true));
            pending.extend(element_and_stride(context, ty).map(|(element, _)| (element, false)));
            let members = spirv::Struct::of(context, ty)
                .into_iter()
                .flat_map(spirv::Struct::members);
            pending.extend(members.map(|member| (member.ty, false)));
        }
    }
    order
}
