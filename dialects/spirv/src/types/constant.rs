//! Which values a constant of a type can have.

use super::aggregate::Array;
use super::composite::{constituent, constituent_count, has_open_constituents, may_be_empty};
use super::shaped::CooperativeMatrix;
use crate::attributes::ConstantValue;
use koine_ir::limits::with_stack;
use koine_ir::{Attr, AttrKind, Context, Dimension, Type};
use rustc_hash::FxHashSet;

/// The type that `value`, the constituent of a constant of type `composite` at `index`, must have.
pub(crate) fn constituent_type(
    context: &Context,
    composite: Type,
    index: usize,
    value: Attr,
) -> Option<Type> {
    let usual = constituent(context, composite, index as u64);
    if !has_open_constituents(context, composite) {
        return usual;
    }
    match ConstantValue::of(context, value)? {
        ConstantValue::Typed(constant) => Some(constant.ty),
        // A symbol's type is known where it is declared.
        ConstantValue::Symbol => usual.or(Some(Type::NONE)),
        _ => usual,
    }
}

/// Checks that a constant of type `ty` can have `value`. The error says why not.
pub(crate) fn check_value(context: &Context, value: Attr, ty: Type) -> Result<(), String> {
    ValueCheck {
        context,
        seen: FxHashSet::default(),
    }
    .check(value, ty)
}

struct ValueCheck<'c> {
    context: &'c Context,
    /// Aliases let a short text repeat a composite millions of times, so each is looked into once.
    seen: FxHashSet<(Attr, Type)>,
}

impl ValueCheck<'_> {
    fn check(&mut self, value: Attr, ty: Type) -> Result<(), String> {
        let context = self.context;
        match ConstantValue::of(context, value) {
            Some(ConstantValue::Null | ConstantValue::Undef | ConstantValue::Symbol) => Ok(()),
            Some(ConstantValue::Scalar) if value.ty(context) == Some(ty) => Ok(()),
            Some(ConstantValue::Dense) if dense_fits(context, value, ty) => Ok(()),
            Some(ConstantValue::Typed(constant)) if constant.ty == ty => {
                self.check_inner(constant.value, ty)
            }
            Some(ConstantValue::Replicated(part)) => self.check_parts(value, ty, &[part]),
            Some(ConstantValue::Composite(parts)) => match constituent_count(context, ty) {
                Some(count) if count != parts.len() as u64 => Err(format!(
                    "has {} values where `{}` needs {count}",
                    parts.len(),
                    ty.display(context)
                )),
                None if parts.is_empty() && !may_be_empty(context, ty) => {
                    Err(self.mismatch(value, ty))
                }
                _ => self.check_parts(value, ty, parts),
            },
            _ => Err(self.mismatch(value, ty)),
        }
    }

    fn check_parts(&mut self, whole: Attr, ty: Type, parts: &[Attr]) -> Result<(), String> {
        for (index, &part) in parts.iter().enumerate() {
            let Some(part_type) = constituent_type(self.context, ty, index, part) else {
                return Err(self.mismatch(whole, ty));
            };
            self.check_inner(part, part_type)?;
        }
        Ok(())
    }

    fn check_inner(&mut self, value: Attr, ty: Type) -> Result<(), String> {
        if value.as_array(self.context).is_some() && !self.seen.insert((value, ty)) {
            return Ok(());
        }
        with_stack(|| self.check(value, ty))
    }

    fn mismatch(&self, value: Attr, ty: Type) -> String {
        format!(
            "has `{}` where it needs a value of type `{}`",
            value.display(self.context),
            ty.display(self.context)
        )
    }
}

fn dense_fits(context: &Context, value: Attr, ty: Type) -> bool {
    let AttrKind::Dense {
        ty: dense_type,
        elements,
    } = value.kind(context)
    else {
        return false;
    };
    if *dense_type == ty {
        return CooperativeMatrix::of(context, ty).is_none() || elements.count(context) == 1;
    }
    let mut scalar = ty;
    let mut wanted = 1_u64;
    while let Some(array) = Array::of(context, scalar) {
        scalar = array.element;
        wanted = wanted.saturating_mul(array.fixed_length(context).unwrap_or(0));
    }
    let mut given = 1_u64;
    for extent in dense_type
        .as_shaped(context)
        .map(|(shape, _)| shape)
        .unwrap_or_default()
    {
        let Dimension::Fixed(extent) = extent else {
            return false;
        };
        given = given.saturating_mul(extent);
    }
    scalar != ty && scalar == elements.element_type() && wanted == given && given != 0
}
