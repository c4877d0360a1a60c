//! The types whose bytes the host sees, and what their decorations and their neighbours say of each.

use crate::lift::layout::{Elements, element_type};
use koine_ir::syntax::function::signature;
use koine_ir::{Context, Op, Type};
use koine_spirv::attributes::Decorations;
use koine_spirv::grammar::{AddressingModel, Decoration, StorageClass};
use koine_spirv::ops::{GlobalVariable, SpirvModule};
use koine_spirv::types as spirv;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;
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
    /// The same for `Aliased`.
    pub(super) is_aliased: bool,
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
        if let Some(element) = element_type(context, ty) {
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
            let decorations = Decorations::new(context, member.decorations);
            let part = self.get(member.ty);
            whole.is_empty &= part.is_empty;
            whole.is_volatile |= part.is_volatile || decorations.has(Decoration::Volatile);
            whole.is_coherent |=
                part.is_coherent || decorations.has(Decoration::Coherent) || whole.is_volatile;
            whole.is_aliased |= part.is_aliased || decorations.has(Decoration::Aliased);
        }
        whole
    }

    /// Limits the room of each part of `ty`.
    fn share_out_room(&mut self, context: &Context, ty: Type) {
        if let Some(structure) = spirv::Struct::of(context, ty) {
            self.share_among_members(context, structure, self.get(ty).room);
        } else if let Some(elements) = Elements::of(context, ty)
            && let Some(stride) = elements.stride
        {
            let mut room = Room {
                bytes: stride,
                is_element: true,
                least_bytes: stride,
            };
            if let Some(whole) = self.get(ty).room
                && let Some(array) = spirv::Array::of(context, ty)
                && let Some(length) = array.fixed_length(context)
            {
                let before_last = u64::from(stride).saturating_mul(length.saturating_sub(1));
                let left_for_last = u64::from(whole.least_bytes).saturating_sub(before_last);
                room.least_bytes = stride.min(left_for_last as u32);
            }
            self.limit(elements.ty, room);
        }
    }

    /// Each member has the bytes up to the next one that has any, and the last what is left of the `whole`.
    fn share_among_members(
        &mut self,
        context: &Context,
        structure: spirv::Struct<'_>,
        whole: Option<Room>,
    ) {
        let mut members = Vec::new();
        for member in structure.members() {
            if let Some(offset) =
                Decorations::new(context, member.decorations).number(Decoration::Offset)
            {
                members.push((offset, member.ty));
            }
        }
        members.sort_by_key(|&(offset, _)| offset);
        let mut available = whole;
        for (offset, member) in members.into_iter().rev() {
            if let Some(available) = available {
                let room = Room {
                    bytes: available.bytes.saturating_sub(offset),
                    is_element: false,
                    least_bytes: available.least_bytes.saturating_sub(offset),
                };
                self.limit(member, room);
            }
            if !self.get(member).is_empty {
                available = Some(Room {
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
    let context = module.context();
    let mut types = FxHashSet::default();
    for symbol in module.children() {
        if let Some(global) = GlobalVariable::of(symbol) {
            types.insert(global.r#type());
        } else if let Some((parameters, _)) = signature(symbol) {
            types.extend(parameters);
        }
    }
    // An address can be made anywhere. Whatever follows one is an op with a value of its type.
    if module.addressing_model() == AddressingModel::PhysicalStorageBuffer64 {
        module.walk(&mut |op: Op<'_>| types.extend(op.operands().types()));
    }
    let mut pointees = Vec::new();
    for ty in types {
        if let Some(pointer) = spirv::Pointer::of(context, ty)
            && is_buffer(pointer.storage_class)
        {
            pointees.push(pointer.pointee);
        }
    }
    pointees
}

fn is_buffer(class: StorageClass) -> bool {
    matches!(
        class,
        StorageClass::Uniform
            | StorageClass::StorageBuffer
            | StorageClass::PushConstant
            | StorageClass::PhysicalStorageBuffer
    )
}

/// `roots` and all that they hold, each once and after its parts.
fn parts_first(context: &Context, roots: Vec<Type>) -> Vec<Type> {
    let mut graph = DiGraph::<Type, ()>::new();
    let mut nodes = FxHashMap::default();
    for root in roots {
        nodes.entry(root).or_insert_with(|| graph.add_node(root));
    }
    let mut next = 0;
    while next < graph.node_count() {
        let whole = NodeIndex::new(next);
        for part in parts(context, graph[whole]) {
            let part = *nodes.entry(part).or_insert_with(|| graph.add_node(part));
            graph.add_edge(whole, part, ());
        }
        next += 1;
    }

    let mut order = Vec::new();
    let mut walk = DfsPostOrder::empty(&graph);
    for start in graph.node_indices() {
        walk.move_to(start);
        while let Some(node) = walk.next(&graph) {
            order.push(graph[node]);
        }
    }
    order
}

fn parts(context: &Context, ty: Type) -> Vec<Type> {
    match spirv::Struct::of(context, ty) {
        Some(structure) => structure.members().map(|member| member.ty).collect(),
        None => Vec::from_iter(element_type(context, ty)),
    }
}
