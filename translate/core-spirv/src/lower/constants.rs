//! Constants, as the spirv dialect's attributes.

use crate::lower::types;
use koine_core::{ConstantValue, Number};
use koine_ir::limits::with_stack;
use koine_ir::{Attr, Context, Elements, IntBits, Type};
use koine_spirv::attributes as spirv;
use rustc_hash::FxHashMap;

pub(crate) fn word(context: &Context, value: u32) -> Attr {
    Attr::integer(context, Type::I32, value.into())
}

pub(crate) fn bits(number: Number) -> IntBits {
    IntBits::from_words([number.bits()], number.scalar().width())
}

pub(crate) fn scalar(context: &Context, number: Number) -> Attr {
    Attr::number(
        context,
        types::scalar(context, number.scalar()),
        bits(number),
    )
}

/// A scalar, or a vector of several numbers. It knows its type, so it is also a reference to the constant.
pub(crate) fn lanes(context: &Context, lanes: &[Number]) -> Attr {
    let first = lanes[0];
    let count = lanes.len() as u32;
    if count == 1 {
        return scalar(context, first);
    }
    let elements = Elements::new(
        context,
        types::scalar(context, first.scalar()),
        lanes.iter().copied().map(bits),
    );
    Attr::dense(
        context,
        types::shape(context, first.scalar().lanes(count)),
        elements.expect("lanes are numbers"),
    )
}

/// The value of the core constant `value`, whose core type is `ty`.
pub(crate) fn lower(context: &Context, value: Attr, ty: Type) -> Attr {
    lower_part(context, value, ty, &mut FxHashMap::default())
}

/// `known` has the composites that have been lowered, since a constant may repeat one millions of times.
fn lower_part(
    context: &Context,
    value: Attr,
    ty: Type,
    known: &mut FxHashMap<(Attr, Type), Attr>,
) -> Attr {
    if let Some(&lowered) = known.get(&(value, ty)) {
        return lowered;
    }
    match ConstantValue::of(context, value, ty).expect("a verified constant is of its type") {
        ConstantValue::Scalar(number) => scalar(context, number),
        ConstantValue::Vector(numbers) => lanes(context, &numbers),
        ConstantValue::Composite(items) => {
            let mut parts = Vec::with_capacity(items.len());
            for (item, item_type) in items {
                parts.push(with_stack(|| lower_part(context, item, item_type, known)));
            }
            let lowered = Attr::array(context, parts);
            known.insert((value, ty), lowered);
            lowered
        }
        ConstantValue::Zero => spirv::ConstantValue::null(context),
    }
}
