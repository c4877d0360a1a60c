//! Constants, as core's attributes.

use crate::lift::refusal::{Refusal, invalid};
use crate::lift::types::{Types, constituent_count};
use koine_core::types::{Layout, Shape, element_types};
use koine_core::{ConstantValue, Number};
use koine_ir::limits::with_stack;
use koine_ir::{Attr, AttrKind, Context, IntBits, Node, Type};
use koine_spirv::attributes::ConstantValue as Source;
use koine_spirv::types::{Struct, constituent};
use rustc_hash::FxHashMap;

/// How large a constant may be that the source gives as one value for every place.
const REPLICATED_BYTES: u32 = 1 << 20;

/// Lifts constants, and remembers them.
#[derive(Default)]
pub(crate) struct Constants {
    known: FxHashMap<Constant, Option<Attr>>,
}

/// A constant of the source.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Constant {
    pub(super) value: Attr,
    pub(super) ty: Type,
}

impl Constants {
    /// The core constant for `value`, whose type in the source is `ty`. There is none if ops must build it,
    /// since it holds a symbol, or a matrix that is stored in another form. What is undefined is zero.
    pub(super) fn lift(
        &mut self,
        types: &mut Types<'_>,
        value: Attr,
        ty: Type,
    ) -> Result<Option<Attr>, Refusal> {
        if let Some(&known) = self.known.get(&Constant { value, ty }) {
            return Ok(known);
        }
        let lifted = with_stack(|| self.lift_new(types, value, ty))?;
        if let Some(attr) = lifted
            && Node::from(attr)
                .check_limits(types.surroundings.context)
                .is_err()
        {
            return Err(too_large());
        }
        self.known.insert(Constant { value, ty }, lifted);
        Ok(lifted)
    }

    fn lift_new(
        &mut self,
        types: &mut Types<'_>,
        value: Attr,
        ty: Type,
    ) -> Result<Option<Attr>, Refusal> {
        let context = types.surroundings.context;
        let lifted = types.lift(ty)?;
        match Source::of(context, value) {
            Some(Source::Null | Source::Undef) => Ok(Some(ConstantValue::zero(context, lifted))),
            Some(Source::Symbol) => Ok(None),
            Some(Source::Typed(constant)) => self.lift(types, constant.value, ty),
            Some(Source::Scalar | Source::Dense) => Ok(Some(from_numbers(context, value, lifted)?)),
            _ => self.composite(types, value, ty),
        }
    }

    fn composite(
        &mut self,
        types: &mut Types<'_>,
        value: Attr,
        ty: Type,
    ) -> Result<Option<Attr>, Refusal> {
        let context = types.surroundings.context;
        let lifted = types.lift(ty)?;
        let mut elements = Vec::new();
        for part in parts(types, value, ty)? {
            let Some(element) = self.lift(types, part.value, part.ty)? else {
                return Ok(None);
            };
            elements.push(element);
        }
        if Struct::of(context, ty).is_some() {
            for (field, index) in types.fields(ty)?.iter().zip(0..) {
                if field.layout.is_some() || field.position != Some(index) {
                    return Ok(None);
                }
            }
            if elements.is_empty() {
                return Ok(Some(ConstantValue::zero(context, lifted)));
            }
        }
        Ok(Some(ConstantValue::composite(context, lifted, &elements)))
    }
}

/// The constituents of a constant that lists or replicates them.
pub(super) fn parts(
    types: &mut Types<'_>,
    value: Attr,
    ty: Type,
) -> Result<Vec<Constant>, Refusal> {
    let context = types.surroundings.context;
    let lifted = types.lift(ty)?;
    let values = match (
        Source::of(context, value),
        constituent_count(context, ty, lifted),
    ) {
        (Some(Source::Composite(items)), Some(count)) if items.len() == count as usize => {
            items.to_vec()
        }
        (Some(Source::Replicated(_)), _) if Layout::of(context, lifted).size > REPLICATED_BYTES => {
            return Err(too_large());
        }
        (Some(Source::Replicated(item)), Some(count)) => vec![item; count as usize],
        _ => return Err(mistyped()),
    };
    let mut parts = Vec::new();
    for (value, index) in values.into_iter().zip(0..) {
        let ty = constituent(context, ty, index).ok_or_else(mistyped)?;
        parts.push(Constant { value, ty });
    }
    Ok(parts)
}

/// A constant of the core type `ty` from a number, or from a `dense` that has all its scalars in a row.
fn from_numbers(context: &Context, value: Attr, ty: Type) -> Result<Attr, Refusal> {
    let numbers = match value.kind(context) {
        AttrKind::Dense { elements, .. } => elements.numbers().collect(),
        _ => Vec::from_iter(value.as_bits(context).cloned()),
    };
    let constant = if let [only] = numbers.as_slice() {
        if Layout::of(context, ty).size > REPLICATED_BYTES {
            return Err(too_large());
        }
        take(context, ty, &mut std::iter::repeat(only))
    } else {
        take(context, ty, &mut numbers.iter())
    };
    constant.ok_or_else(mistyped)
}

/// A constant of the core type `ty`, of the next `numbers`.
fn take(context: &Context, ty: Type, numbers: &mut dyn Iterator<Item = &IntBits>) -> Option<Attr> {
    if let Some(shape) = Shape::of(context, ty) {
        let mut lanes = Vec::new();
        for _ in 0..shape.lanes {
            lanes.push(Number::from_bits(shape.scalar, numbers.next()?.low_word()));
        }
        return Some(ConstantValue::lanes(context, &lanes));
    }
    let mut elements = Vec::new();
    for element in element_types(context, ty) {
        elements.push(with_stack(|| take(context, element, numbers))?);
    }
    Some(Attr::array(context, elements))
}

fn too_large() -> Refusal {
    Refusal::new("has a constant that is too large to spell out")
}

fn mistyped() -> Refusal {
    invalid("a constant is not of its type")
}
