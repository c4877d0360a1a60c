//! How many bytes a type takes, and where it may stand.

use super::{CoreType, Shape};
use koine_ir::limits::with_stack;
use koine_ir::{Context, Type};
use rustc_hash::FxHashSet;

/// The size and natural alignment of a type, in bytes. These are WGSL's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The size. An array whose length is not fixed counts as one element.
    pub size: u32,
    /// The alignment, a power of two.
    pub align: u32,
}

impl Layout {
    const OPAQUE: Self = Self { size: 0, align: 1 };

    /// The layout of `ty`. Pointers and handles take no bytes. Another dialect's type takes none
    /// either, unless it is [shaped](koine_ir::definition::DataDef::shaped): then its scalars are packed.
    pub fn of(context: &Context, ty: Type) -> Self {
        match CoreType::of(context, ty) {
            Some(CoreType::Scalar(scalar) | CoreType::Atomic(scalar)) => scalar.lanes(1).layout(),
            Some(CoreType::Vector(shape)) => shape.layout(),
            Some(CoreType::Matrix(matrix)) => Self {
                size: matrix.column_stride() * matrix.columns,
                align: matrix.column_stride(),
            },
            Some(CoreType::Array(array)) => Self {
                size: array
                    .stride
                    .saturating_mul(array.length.fixed().unwrap_or(1)),
                ..with_stack(|| Self::of(context, array.element))
            },
            Some(CoreType::Struct(structure)) => structure.layout(),
            Some(_) => Self::OPAQUE,
            None => match super::foreign_vector(context, ty) {
                Some(Shape { scalar, lanes }) => Self {
                    size: scalar.size().saturating_mul(lanes),
                    align: scalar.size(),
                },
                None => Self::OPAQUE,
            },
        }
    }

    /// The natural distance between the elements of an array.
    pub fn stride(self) -> u32 {
        round_up(self.size, self.align)
    }
}

impl Shape {
    /// The layout: three lanes are aligned as four.
    pub const fn layout(self) -> Layout {
        let scalar = self.scalar.size();
        Layout {
            size: scalar * self.lanes,
            align: scalar * self.lanes.next_power_of_two(),
        }
    }
}

pub(super) fn round_up(offset: u32, align: u32) -> u32 {
    offset.checked_next_multiple_of(align).unwrap_or(u32::MAX)
}

/// The least alignment that any layout must give `ty`: that of its scalars, short of those in a struct.
pub(super) fn least_align(context: &Context, ty: Type) -> u32 {
    match CoreType::of(context, ty) {
        Some(CoreType::Scalar(found) | CoreType::Atomic(found)) => found.size(),
        Some(CoreType::Vector(shape)) => shape.scalar.size(),
        Some(CoreType::Matrix(matrix)) => matrix.scalar.size(),
        Some(CoreType::Array(array)) => with_stack(|| least_align(context, array.element)),
        _ => 1,
    }
}

/// The size of the widest scalar in `ty`. Even the tightest layout of a target aligns `ty` to that.
pub fn scalar_align(context: &Context, ty: Type) -> u32 {
    let mut widest = 1;
    let mut seen = FxHashSet::default();
    let mut pending = vec![ty];
    while let Some(ty) = pending.pop() {
        if !seen.insert(ty) {
            continue;
        }
        match CoreType::of(context, ty) {
            Some(CoreType::Struct(structure)) => {
                pending.extend(structure.members().map(|member| member.ty))
            }
            Some(CoreType::Array(array)) => pending.push(array.element),
            _ => widest = widest.max(least_align(context, ty)),
        }
    }
    widest
}

/// The size of `ty` without the padding at its end, in which the next member of a struct may stand.
/// A matrix keeps its padding, as in SPIR-V.
pub fn data_size(context: &Context, mut ty: Type) -> u64 {
    let mut before = 0;
    loop {
        let last_index = match CoreType::of(context, ty) {
            Some(CoreType::Array(array)) => array
                .length
                .fixed()
                .and_then(|length| length.checked_sub(1)),
            Some(CoreType::Struct(structure)) => structure.member_count().checked_sub(1),
            _ => None,
        };
        let Some(last) = last_index.and_then(|index| super::element(context, ty, index)) else {
            return before + u64::from(Layout::of(context, ty).size);
        };
        before += last.offset;
        ty = last.ty;
    }
}
