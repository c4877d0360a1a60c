//! Properties that are packed arrays of numbers.

use super::Property;
use crate::definition::AttrConstraint;
use crate::{Attr, AttrKind, Context, Elements, Type};
use std::marker::PhantomData;

/// A property that is an `array<i64: ...>`, an `array<i32: ...>` or an `array<i1: ...>`. Its value is a `Vec<T>`.
#[derive(Debug)]
pub struct DenseArray<T>(PhantomData<T>);

fn packed_bytes(context: &Context, attr: Option<Attr>, element: Type) -> Option<&[u8]> {
    match attr?.kind(context) {
        AttrKind::DenseArray(elements) if elements.element_type() == element => {
            Some(elements.bytes())
        }
        _ => None,
    }
}

fn packed(context: &Context, element: Type, bytes: Vec<u8>) -> Option<Attr> {
    let elements = Elements::from_bytes(context, element, bytes)?;
    Some(Attr::new(context, AttrKind::DenseArray(elements)))
}

impl Property for DenseArray<i64> {
    type Value = Vec<i64>;
    const CONSTRAINT: AttrConstraint<'static> =
        AttrConstraint::dense_array("an `array<i64>`", Type::I64);

    fn read(context: &Context, attr: Option<Attr>) -> Option<Vec<i64>> {
        let (words, _) = packed_bytes(context, attr, Type::I64)?.as_chunks();
        Some(words.iter().copied().map(i64::from_le_bytes).collect())
    }

    fn write(context: &Context, values: Vec<i64>) -> Option<Attr> {
        let bytes = values.into_iter().flat_map(i64::to_le_bytes);
        packed(context, Type::I64, bytes.collect())
    }
}

impl Property for DenseArray<i32> {
    type Value = Vec<i32>;
    const CONSTRAINT: AttrConstraint<'static> =
        AttrConstraint::dense_array("an `array<i32>`", Type::I32);

    fn read(context: &Context, attr: Option<Attr>) -> Option<Vec<i32>> {
        Some(attr?.as_i32_array(context)?.collect())
    }

    fn write(context: &Context, values: Vec<i32>) -> Option<Attr> {
        Some(Attr::i32_array(context, values))
    }
}

impl Property for DenseArray<bool> {
    type Value = Vec<bool>;
    const CONSTRAINT: AttrConstraint<'static> =
        AttrConstraint::dense_array("an `array<i1>`", Type::I1);

    fn read(context: &Context, attr: Option<Attr>) -> Option<Vec<bool>> {
        let bytes = packed_bytes(context, attr, Type::I1)?;
        Some(bytes.iter().map(|&byte| byte != 0).collect())
    }

    fn write(context: &Context, values: Vec<bool>) -> Option<Attr> {
        packed(
            context,
            Type::I1,
            values.into_iter().map(u8::from).collect(),
        )
    }
}
