//! Polyfills of packing and unpacking.

use super::Site;
use super::math::reduce;
use crate::builtins::{Binary, Builtin, Geometry, Math, Pack};
use crate::ops::Constant;
use crate::types::Scalar;
use crate::{Build, ConstantValue, Number};
use koine_ir::{Builder, ValueId};

/// Targets round a tie to even, or as they like.
pub(super) fn normalized(builder: &mut Builder<'_>, site: &Site<'_>) -> Option<ValueId> {
    let (Builtin::Pack(function), &[x]) = (site.builtin, site.operands) else {
        return None;
    };
    let (least, scale) = match function {
        Pack::Pack4x8Snorm => (-1, 127),
        Pack::Pack4x8Unorm => (0, 255),
        Pack::Pack2x16Snorm => (-1, 32767),
        Pack::Pack2x16Unorm => (0, 65535),
        _ => return None,
    };
    let clamped = clamp(builder, x, least, 1);
    let scaled = builder.apply_int(Binary::Mul, clamped, scale);
    let half = builder.splat_float(builder.shape(x), 0.5);
    let raised = builder.apply(Binary::Add, scaled, half);
    let rounded = builder.builtin(Math::Floor, &[raised]);
    let integers = builder.convert(rounded, Scalar::I32);
    Some(pack(builder, integers))
}

pub(super) fn dot(builder: &mut Builder<'_>, site: &Site<'_>) -> Option<ValueId> {
    let unpack = match site.builtin {
        Builtin::Pack(Pack::Dot4I8Packed) => Pack::Unpack4xI8,
        Builtin::Pack(Pack::Dot4U8Packed) => Pack::Unpack4xU8,
        _ => return None,
    };
    let [left, right] = [0, 1].map(|index| builder.builtin(unpack, &[site.operands[index]]));
    Some(builder.apply(Geometry::Dot, left, right))
}

pub(super) fn bytes(builder: &mut Builder<'_>, site: &Site<'_>) -> Option<ValueId> {
    let (Builtin::Pack(function), &[x]) = (site.builtin, site.operands) else {
        return None;
    };
    let lanes = match function {
        Pack::Pack4xI8 | Pack::Pack4xU8 => x,
        Pack::Pack4xI8Clamp => clamp(builder, x, -128, 127),
        Pack::Pack4xU8Clamp => builder.apply_int(Math::Min, x, 255),
        Pack::Unpack4xI8 => return Some(unpack(builder, x, Scalar::I32)),
        Pack::Unpack4xU8 => return Some(unpack(builder, x, Scalar::U32)),
        _ => return None,
    };
    Some(pack(builder, lanes))
}

pub(super) fn bits(builder: &mut Builder<'_>, site: &Site<'_>) -> Option<ValueId> {
    use Pack::{Pack2x16, Pack2x32, Pack2x32Double, Unpack2x16, Unpack2x32, Unpack2x32Double};
    let Builtin::Pack(
        Pack2x16 | Pack2x32 | Pack2x32Double | Unpack2x16 | Unpack2x32 | Unpack2x32Double,
    ) = site.builtin
    else {
        return None;
    };
    let shape = builder.shape(builder.body().result(site.op, 0));
    Some(builder.bitcast(site.operands[0], shape))
}

fn clamp(builder: &mut Builder<'_>, x: ValueId, least: i128, greatest: i128) -> ValueId {
    let raised = builder.apply_int(Math::Max, x, least);
    builder.apply_int(Math::Min, raised, greatest)
}

fn amounts(builder: &mut Builder<'_>, amounts: impl IntoIterator<Item = u32>) -> ValueId {
    let context = builder.context();
    let lanes: Vec<_> = amounts.into_iter().map(Number::from).collect();
    let ty = Scalar::U32.lanes(lanes.len() as u32).ty(context);
    Constant::build(builder, ty, ConstantValue::lanes(context, &lanes))
}

/// One word with the low bits of each lane.
fn pack(builder: &mut Builder<'_>, vector: ValueId) -> ValueId {
    let lanes = builder.shape(vector).lanes;
    let bits = builder.bits(vector);
    let width = 32 / lanes;
    let low_bits = builder.apply_int(Binary::And, bits, (1 << width) - 1);
    let places = amounts(builder, (0..lanes).map(|lane| lane * width));
    let placed = builder.apply(Binary::Shl, low_bits, places);
    reduce(builder, Binary::Or, placed)
}

/// The bytes of `word`, each extended to `scalar`.
fn unpack(builder: &mut Builder<'_>, word: ValueId, scalar: Scalar) -> ValueId {
    let copies = builder.broadcast(word, 4);
    let distances = amounts(builder, [24, 16, 8, 0]);
    let at_top = builder.apply(Binary::Shl, copies, distances);
    let at_top = builder.bitcast(at_top, scalar.lanes(4));
    builder.apply_int(Binary::Shr, at_top, 24)
}
