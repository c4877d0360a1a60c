//! What SPIR-V says about bytes in another way than core does.

use crate::lift::notes::Notes;
use koine_core::types::{Array, Length, Matrix};
use koine_ir::{Context, Type};
use koine_spirv::grammar::Decoration;
use koine_spirv::types as spirv;
use rustc_hash::{FxHashMap, FxHashSet};

/// How the matrices in one member of a struct lie in memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct MatrixLayout {
    pub(super) is_row_major: bool,
    stride: u32,
}

impl MatrixLayout {
    pub(super) fn of(member: Notes<'_>) -> Option<Self> {
        Some(Self { is_row_major: member.has(Decoration::RowMajor), stride: member.number(Decoration::MatrixStride)? })
    }

    /// The matrix whose columns are the vectors that lie in memory.
    pub(super) fn oriented(self, matrix: Matrix) -> Matrix {
        if self.is_row_major { Matrix { columns: matrix.rows, rows: matrix.columns, ..matrix } } else { matrix }
    }

    /// The type that has the bytes of `matrix`: itself, its transpose, or an array of the vectors of either.
    pub(super) fn stored(self, context: &Context, matrix: Matrix) -> Type {
        let stored = self.oriented(matrix);
        if stored.column_stride() == self.stride {
            return stored.ty(context);
        }
        let (element, length) = (stored.column().ty(context), Length::Fixed(stored.columns));
        Array { element, length, stride: self.stride }.ty(context)
    }
}

/// The bytes that a struct may take in every place where a buffer holds it.
#[derive(Clone, Copy)]
pub(super) struct Room {
    pub(super) bytes: u32,
    /// Whether it is the element of an array somewhere, and so had better fill its room.
    pub(super) is_element: bool,
}

/// A struct has no size in SPIR-V, so what follows it may stand in what core would take for its padding.
pub(super) fn rooms(context: &Context, buffers: impl Iterator<Item = Type>) -> FxHashMap<Type, Room> {
    let mut rooms = FxHashMap::<Type, Room>::default();
    for ty in parts_first(context, buffers).into_iter().rev() {
        let own = rooms.get(&ty).map(|room| room.bytes);
        let mut limit = |part: Type, bytes: Option<u32>, is_element: bool| {
            let Some(bytes) = bytes else { return };
            let room = rooms.entry(part).or_insert(Room { bytes, is_element });
            *room = Room { bytes: room.bytes.min(bytes), is_element: room.is_element || is_element };
        };
        if let Some((element, stride)) = element_and_stride(context, ty) {
            limit(element, stride, true);
        } else if let Some(structure) = spirv::Struct::of(context, ty) {
            let placed = |member: spirv::Member| {
                Some((Notes::new(context, member.decorations).number(Decoration::Offset)?, member.ty))
            };
            let mut members: Vec<_> = structure.members().filter_map(placed).collect();
            members.sort_by_key(|&(offset, _)| offset);
            let ends = members.iter().skip(1).map(|&(offset, _)| Some(offset)).chain([own]);
            for (&(offset, member), end) in members.iter().zip(ends) {
                limit(member, end.map(|end| end.saturating_sub(offset)), false);
            }
        }
    }
    rooms
}

/// The parts of either kind of array.
pub(super) fn element_and_stride(context: &Context, ty: Type) -> Option<(Type, Option<u32>)> {
    let sized = spirv::Array::of(context, ty).map(|array| (array.element, array.stride(context)));
    sized.or_else(|| spirv::RuntimeArray::of(context, ty).map(|array| (array.element, array.stride(context))))
}

/// `roots` and all that they hold, each once and after its parts.
pub(super) fn parts_first(context: &Context, roots: impl Iterator<Item = Type>) -> Vec<Type> {
    let (mut order, mut seen) = (Vec::new(), FxHashSet::default());
    let mut pending: Vec<_> = roots.map(|ty| (ty, false)).collect();
    while let Some((ty, has_parts)) = pending.pop() {
        if has_parts {
            order.push(ty);
        } else if seen.insert(ty) {
            pending.push((ty, true));
            pending.extend(element_and_stride(context, ty).map(|(element, _)| (element, false)));
            let members = spirv::Struct::of(context, ty).into_iter().flat_map(spirv::Struct::members);
            pending.extend(members.map(|member| (member.ty, false)));
        }
    }
    order
}
