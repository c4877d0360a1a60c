//! Constants.

use crate::common::Shaped;
use crate::{complex, ub};
use koine_ir::definition::AttrConstraint;
use koine_ir::{Attr, AttrKind, Builder, Diagnostic, Op, Signedness, Type, ValueId, ops};

const NUMBERS: AttrConstraint = AttrConstraint::new(
    "a number, or the elements of a shaped type",
    |context, attr| {
        attr.ty(context).is_some() && !matches!(attr.kind(context), AttrKind::String { .. })
    },
);

ops! {
    /// Gives a number, or a vector or tensor of numbers.
    pub Constant = "arith.constant"() -> (result = value) {
        properties(value: Attr where NUMBERS),
        traits(CONSTANT),
        effects(PURE),
        format("attr-dict $value"),
        result_name(suggest_name),
        verify_types(verify),
    }
}

fn verify(op: Constant<'_>) -> Result<(), Diagnostic> {
    let context = op.context();
    let ty = op.result().ty();
    let has_sign = ty
        .as_integer(context)
        .is_some_and(|(_, sign)| sign != Signedness::Signless);
    op.require(!has_sign, "needs its integer to be signless")?;
    if Shaped::of(context, ty).is_some_and(|shaped| shaped.is_scalable()) {
        let is_uniform = matches!(op.value().kind(context), AttrKind::Dense { elements, .. } if elements.count(context) == 1);
        op.require(
            is_uniform,
            "needs all the elements of a scalable vector to be the same",
        )?;
    }
    Ok(())
}

/// `%true`, `%c4`, `%c4_i32` or `%cst`.
fn suggest_name(op: Op<'_>, name: &mut String) {
    let context = op.context();
    let Some(value) = Constant::VALUE_KEY.read(op) else {
        return;
    };
    let AttrKind::Integer { ty, .. } = *value.kind(context) else {
        return name.push_str("cst");
    };
    if let Some(truth) = value.as_bool() {
        return name.push_str(if truth { "true" } else { "false" });
    }
    name.push('c');
    match value.as_int(context) {
        Some(number) => name.push_str(itoa::Buffer::new().format(number as i64)),
        None => name.extend(value.display(context).split(' ').next()),
    }
    if let Some((width, _)) = ty.as_integer(context) {
        name.push_str("_i");
        name.push_str(itoa::Buffer::new().format(width));
    }
}

/// Builds the op for a constant that a fold has given: poison, a complex number, or an `arith.constant`.
pub fn build_constant(builder: &mut Builder<'_>, value: Attr, ty: Type) -> Option<ValueId> {
    let context = builder.context();
    if ub::is_poison(context, value) {
        return Some(ub::Poison::build(builder, ty, ub::PoisonAttr {}));
    }
    if let Some(parts) = value.as_array(context) {
        return Some(complex::Constant::build(builder, ty, parts.to_vec()));
    }
    let has_sign = ty
        .as_integer(context)
        .is_some_and(|(_, sign)| sign != Signedness::Signless);
    if has_sign || value.ty(context) != Some(ty) {
        return None;
    }
    Some(Constant::build(builder, value))
}

/// Builds a constant `index`.
pub fn index_constant(builder: &mut Builder<'_>, value: i64) -> ValueId {
    integer_constant(builder, Type::INDEX, value)
}

/// Builds a constant integer or index.
pub fn integer_constant(builder: &mut Builder<'_>, ty: Type, value: i64) -> ValueId {
    let value = Attr::integer(builder.context(), ty, value.into());
    Constant::build(builder, value)
}
