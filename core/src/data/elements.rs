//! Packed numbers: the contents of `dense<...>` and `array<...>`.

use super::{Attr, AttrKind, IntBits, Type, TypeKind};
use crate::Context;

/// Numbers of one type, packed little-endian. Each takes whole bytes, so an `i1` takes one.
/// A complex number is two in a row.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Elements {
    element: Type,
    /// The bits in one number, which is half of a complex element.
    width: u32,
    bytes: Box<[u8]>,
}

/// How an element is made of numbers.
struct Layout {
    /// The bits in one number.
    width: u32,
    parts: usize,
}

fn layout(context: &Context, element: Type) -> Option<Layout> {
    match *element.kind(context) {
        TypeKind::Complex(part) => Some(Layout {
            width: part.bit_width(context)?,
            parts: 2,
        }),
        _ => Some(Layout {
            width: element.bit_width(context)?,
            parts: 1,
        }),
    }
}

/// Even a number of no bits takes a byte, so that the bytes tell how many there are.
fn stride(width: u32) -> usize {
    width.div_ceil(8).max(1) as usize
}

impl Elements {
    /// Packs numbers. `None` if `element` is not a number type, or a complex number lacks a part.
    pub fn new(
        context: &Context,
        element: Type,
        numbers: impl IntoIterator<Item = IntBits>,
    ) -> Option<Self> {
        let width = layout(context, element)?.width;
        let mut bytes = Vec::new();
        for number in numbers {
            bytes.extend(number.bytes(width.max(1)));
        }
        Self::from_bytes(context, element, bytes)
    }

    /// Takes numbers that are already packed. `None` if the bytes are not a whole number of elements.
    pub fn from_bytes(context: &Context, element: Type, mut bytes: Vec<u8>) -> Option<Self> {
        let Layout { width, parts } = layout(context, element)?;
        let stride = stride(width);
        if !bytes.len().is_multiple_of(stride * parts) {
            return None;
        }
        let unused = stride as u32 * 8 - width;
        if unused != 0 {
            for number in bytes.chunks_mut(stride) {
                number[stride - 1] &= (0xff_u32 >> unused) as u8;
            }
        }
        Some(Self {
            element,
            width,
            bytes: bytes.into(),
        })
    }

    /// The type of each element.
    pub fn element_type(&self) -> Type {
        self.element
    }

    /// The packed bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The stored numbers. A complex element gives two.
    pub fn numbers(&self) -> impl ExactSizeIterator<Item = IntBits> + Clone {
        self.bytes
            .chunks(stride(self.width))
            .map(|bytes| IntBits::from_bytes(bytes, self.width))
    }

    /// How many elements are stored.
    pub fn count(&self, context: &Context) -> usize {
        self.bytes.len() / self.element_size(context)
    }

    fn element_size(&self, context: &Context) -> usize {
        stride(self.width) * layout(context, self.element).map_or(1, |layout| layout.parts)
    }
}

impl Attr {
    /// `dense<elements> : ty`, from one element for every position or a single one for all.
    pub fn dense(context: &Context, ty: Type, mut elements: Elements) -> Self {
        let mut each = elements.bytes.chunks(elements.element_size(context));
        if let Some(first) = each.next()
            && each.all(|element| element == first)
        {
            elements.bytes = first.into();
        }
        Self::new(context, AttrKind::Dense { ty, elements })
    }

    /// `array<i32: values>`
    pub fn i32_array(context: &Context, values: impl IntoIterator<Item = i32>) -> Self {
        let bytes = values.into_iter().flat_map(i32::to_le_bytes).collect();
        Self::new(
            context,
            AttrKind::DenseArray(Elements {
                element: Type::I32,
                width: 32,
                bytes,
            }),
        )
    }

    /// The values of an `array<i32: ...>`.
    pub fn as_i32_array(
        self,
        context: &Context,
    ) -> Option<impl ExactSizeIterator<Item = i32> + Clone> {
        let AttrKind::DenseArray(elements) = self.kind(context) else {
            return None;
        };
        if elements.element != Type::I32 {
            return None;
        }
        let (words, _) = elements.bytes.as_chunks();
        Some(words.iter().map(|&bytes| i32::from_le_bytes(bytes)))
    }
}
