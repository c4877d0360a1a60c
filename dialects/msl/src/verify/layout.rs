//! How Metal lays types out. It knows nothing of core's offsets and strides, so in a buffer the two must agree.

use crate::types::Packed;
use koine_core::types::{CoreType, Length, Scalar, Shape};
use koine_ir::{Context, Type};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
struct Layout {
    /// `None` where it runs to the end of the buffer.
    size: Option<u64>,
    align: u64,
    is_as_declared: bool,
}

/// The layouts of the types that are data. A type is added after its parts.
#[derive(Default)]
pub(super) struct Layouts(FxHashMap<Type, Layout>);

impl Layouts {
    pub(super) fn add(&mut self, context: &Context, ty: Type) {
        if let Some(layout) = self.compute(context, ty) {
            self.0.insert(ty, layout);
        }
    }

    pub(super) fn is_data(&self, ty: Type) -> bool {
        self.0.contains_key(&ty)
    }

    /// Whether Metal puts every part of `ty` where the type says.
    pub(super) fn is_as_declared(&self, ty: Type) -> bool {
        self.0.get(&ty).is_some_and(|layout| layout.is_as_declared)
    }

    fn compute(&self, context: &Context, ty: Type) -> Option<Layout> {
        let repeated = |align: u32, count: u32| Layout {
            size: Some((align * count).into()),
            align: align.into(),
            is_as_declared: true,
        };
        let vector = |shape: Shape| repeated(shape.layout().align, 1);
        let Some(view) = CoreType::of(context, ty) else {
            return Packed::shape(context, ty)
                .map(|shape| repeated(shape.scalar.size(), shape.lanes));
        };
        Some(match view {
            CoreType::Scalar(scalar) | CoreType::Atomic(scalar) => Layout {
                is_as_declared: scalar != Scalar::Bool,
                ..vector(scalar.lanes(1))
            },
            CoreType::Vector(shape) => vector(shape),
            CoreType::Matrix(matrix) => repeated(matrix.column_stride(), matrix.columns),
            CoreType::Array(array) => {
                let element = *self.0.get(&array.element)?;
                let size = match (element.size, array.length) {
                    (Some(size), Length::Fixed(count)) => Some(size.saturating_mul(count.into())),
                    _ => None,
                };
                Layout {
                    size,
                    is_as_declared: element.is_as_declared
                        && element.size == Some(array.stride.into()),
                    ..element
                }
            }
            CoreType::Struct(structure) => {
                let mut whole = Layout {
                    size: Some(0),
                    align: 1,
                    is_as_declared: true,
                };
                for member in structure.members() {
                    let part = self.0.get(&member.ty)?;
                    let offset = whole.size?.checked_next_multiple_of(part.align)?;
                    whole.is_as_declared &=
                        part.is_as_declared && offset == u64::from(member.offset);
                    whole.size = part.size.map(|size| offset.saturating_add(size));
                    whole.align = whole.align.max(part.align);
                }
                Layout {
                    size: whole
                        .size
                        .and_then(|size| size.checked_next_multiple_of(whole.align)),
                    ..whole
                }
            }
            _ => return None,
        })
    }
}
