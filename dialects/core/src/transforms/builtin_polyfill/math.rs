//! Polyfills of numeric functions.

use super::Site;
use crate::Build;
use crate::attributes::FloatControls;
use crate::builtins::{Binary, Builtin, Compare, Geometry, Math};
use koine_ir::{Builder, ValueId};

pub(super) fn integer_dot(builder: &mut Builder<'_>, site: &Site<'_>) -> Option<ValueId> {
    let (Builtin::Geometry(Geometry::Dot), &[left, right]) = (site.builtin, site.operands) else {
        return None;
    };
    if !builder.shape(left).scalar.is_integer() {
        return None;
    }
    let products = builder.apply(Binary::Mul, left, right);
    Some(reduce(builder, Binary::Add, products))
}

/// Combines the lanes of `vector`.
pub(super) fn reduce(builder: &mut Builder<'_>, operator: Binary, vector: ValueId) -> ValueId {
    let mut total = builder.element(vector, 0);
    for lane in 1..builder.shape(vector).lanes {
        let lane = builder.element(vector, lane);
        total = builder.apply(operator, total, lane);
    }
    total
}

pub(super) fn smoothstep(builder: &mut Builder<'_>, site: &Site<'_>) -> Option<ValueId> {
    let (Builtin::Math(Math::Smoothstep), &[low, high, x]) = (site.builtin, site.operands) else {
        return None;
    };
    let [part, whole] = [x, high].map(|end| builder.apply(Binary::Sub, end, low));
    let ratio = builder.apply(Binary::Div, part, whole);
    let t = builder.builtin(Math::Saturate, &[ratio]);
    let square = builder.apply(Binary::Mul, t, t);
    let double = builder.apply_int(Binary::Mul, t, 2);
    let three = builder.splat_int(builder.shape(t), 3);
    let factor = builder.apply(Binary::Sub, three, double);
    Some(builder.apply(Binary::Mul, square, factor))
}

pub(super) fn step(builder: &mut Builder<'_>, site: &Site<'_>) -> Option<ValueId> {
    let (Builtin::Math(Math::Step), &[edge, x]) = (site.builtin, site.operands) else {
        return None;
    };
    let is_past = builder.apply(Compare::Le, edge, x);
    Some(builder.convert(is_past, builder.shape(x).scalar))
}

pub(super) fn saturate(builder: &mut Builder<'_>, site: &Site<'_>) -> Option<ValueId> {
    let (Builtin::Math(Math::Saturate), &[x]) = (site.builtin, site.operands) else {
        return None;
    };
    let raised = builder.apply_int(Math::Max, x, 0);
    Some(builder.apply_int(Math::Min, raised, 1))
}

pub(super) fn clamp(builder: &mut Builder<'_>, site: &Site<'_>) -> Option<ValueId> {
    let (Builtin::Math(Math::Clamp), &[x, low, high]) = (site.builtin, site.operands) else {
        return None;
    };
    Some(builder.between(x, low, high))
}

pub(super) fn reciprocal(builder: &mut Builder<'_>, site: &Site<'_>) -> Option<ValueId> {
    let (Builtin::Math(Math::Reciprocal), &[x]) = (site.builtin, site.operands) else {
        return None;
    };
    let one = builder.splat_int(builder.shape(x), 1);
    let division = builder.builtin_op(Binary::Div, &[one, x]);
    FloatControls::of(builder.op(site.op)).apply(builder.context(), builder.body_mut(), division);
    Some(builder.body().result(division, 0))
}
