//! Constants, as core's attributes.

use crate::lift::Unplaced;
use crate::lift::refusal::invalid;
use crate::lift::types::Types;
use koine_core::types::{Layout, Shape, element_count, element_types};
use koine_core::{ConstantValue, Number};
use koine_ir::limits::with_stack;
use koine_ir::{Attr, AttrKind, Context, IntBits, Node, Type};
use koine_spirv::attributes::ConstantValue as Source;
use koine_spirv::types::{Struct, constituent};
use rustc_hash::FxHashMap;

/// How large a constant may be that the source gives as one value for every place.
const REPLICATED_BYTES: u32 = 1 << 20;

#[derive(Default)]
pub(super) struct Constants {
    known: FxHashMap<(Attr, Type), Option<Attr>>,
}

impl Constants {
    /// The core constant for `value`, whose type in the source is `ty`. There is none if ops must build it,
    /// since it holds a symbol, or a matrix that is stored in another form. What is undefined is zero.
    pub(super) fn lift(
        &mut self,
        types: &mut Types<'_>,
        value: Attr,
        ty: Type,
    ) -> Unplaced<Option<Attr>> {
        if let Some(&known) = self.known.get(&(value, ty)) {
            return Ok(known);
        }
        let lifted = with_stack(|| self.lift_new(types, value, ty))?;
        let context = types.surroundings.context;
        lifted
            .map_or(Ok(()), |attr| Node::from(attr).check_limits(context))
            .map_err(|_| too_large())?;
        self.known.insert((value, ty), lifted);
        Ok(lifted)
    }

    fn lift_new(&mut self, types: &mut Types<'_>, value: Attr, ty: Type) -> Unplaced<Option<Attr>> {
        let context = types.surroundings.context;
        let lifted = types.lift(ty)?;
        match Source::of(context, value) {
            Some(Source::Null | Source::Undef) => {
                return Ok(Some(ConstantValue::zero(context, lifted)));
            }
            Some(Source::Symbol) => return Ok(None),
            Some(Source::Typed(constant)) => return self.lift(types, constant.value, ty),
            Some(Source::Scalar | Source::Dense) => {
                return numbers(context, value, lifted).map(Some);
            }
            _ => {}
        }
        let mut elements = Vec::new();
        for (part, ty) in parts(types, value, ty)? {
            let Some(element) = self.lift(types, part, ty)? else {
                return Ok(None);
            };
            elements.push(element);
        }
        if Struct::of(context, ty).is_some() {
            let fields = types.fields(ty)?;
            if fields
                .iter()
                .zip(0..)
                .any(|(field, index)| field.layout.is_some() || field.position != Some(index))
            {
                return Ok(None);
            } else if fields.is_empty() {
                return Ok(Some(ConstantValue::zero(context, lifted)));
            }
        }
        Ok(Some(ConstantValue::composite(context, lifted, &elements)))
    }
}

fn too_large() -> String {
    "has a constant that is too large to spell out".into()
}

/// The value and type of each constituent of a constant that lists or replicates them.
pub(super) fn parts(types: &mut Types<'_>, value: Attr, ty: Type) -> Unplaced<Vec<(Attr, Type)>> {
    let context = types.surroundings.context;
    let lifted = types.lift(ty)?;
    let count = Struct::of(context, ty)
        .map(|found| found.members().len() as u32)
        .or(element_count(context, lifted));
    let values = match (Source::of(context, value), count) {
        (Some(Source::Composite(items)), Some(count)) if items.len() == count as usize => {
            items.to_vec()
        }
        (Some(Source::Replicated(_)), _) if Layout::of(context, lifted).size > REPLICATED_BYTES => {
            return Err(too_large());
        }
        (Some(Source::Replicated(item)), Some(count)) => vec![item; count as usize],
        _ => return Err(mistyped()),
    };
    let typed = |(value, index)| Some((value, constituent(context, ty, index)?));
    values
        .into_iter()
        .zip(0..)
        .map(typed)
        .collect::<Option<_>>()
        .ok_or_else(mistyped)
}

fn mistyped() -> String {
    invalid("a constant is not of its type")
}

/// A constant of the core type `ty` from a number, or from a `dense` that has all its scalars in a row.
fn numbers(context: &Context, value: Attr, ty: Type) -> Unplaced<Attr> {
    fn take(context: &Context, ty: Type, bits: &mut dyn Iterator<Item = IntBits>) -> Option<Attr> {
        if let Some(Shape { scalar, lanes }) = Shape::of(context, ty) {
            let lane = |_| Some(Number::from_bits(scalar, bits.next()?.low_word()));
            return Some(ConstantValue::lanes(
                context,
                &(0..lanes).map(lane).collect::<Option<Vec<_>>>()?,
            ));
        }
        let elements =
            element_types(context, ty).map(|element| with_stack(|| take(context, element, bits)));
        Some(Attr::array(context, elements.collect::<Option<Vec<_>>>()?))
    }
    let bits: Vec<_> = match value.kind(context) {
        AttrKind::Dense { elements, .. } => elements.numbers().collect(),
        _ => value.as_bits(context).cloned().into_iter().collect(),
    };
    if bits.len() == 1 && Layout::of(context, ty).size > REPLICATED_BYTES {
        return Err(too_large());
    }
    let repeats = if bits.len() == 1 { usize::MAX } else { 1 };
    take(
        context,
        ty,
        &mut std::iter::repeat_n(&bits, repeats).flatten().cloned(),
    )
    .ok_or_else(mistyped)
}
