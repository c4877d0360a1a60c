//! An input that is read at a place of the shader's choosing is an `interpolant`, and each read of it a method.

use super::entry::{Addresses, Variable};
use koine_core::Build;
use koine_core::attributes::{Interpolation, Sampling};
use koine_core::builtins::{Binary, Interpolate};
use koine_core::types::Scalar;
use koine_ir::transform::Rewriter;
use koine_ir::{Builder, OpId, Type, ValueId};
use koine_msl::Function;
use koine_msl::ops::MemberOf;
use koine_msl::types::Interpolant;

/// The ops that interpolate `input`.
fn reads(
    function: &Rewriter<'_>,
    input: &Variable,
    addresses: &Addresses,
) -> Vec<(OpId, Interpolate)> {
    let mut reads = Vec::new();
    for &address in input.uses(addresses) {
        for user in function.op(address).result(0).users() {
            if let Some(kind) = Interpolate::of(user) {
                reads.push((user.id(), kind));
            }
        }
    }
    reads
}

/// The type that `input` needs, if anything interpolates it and it is not flat.
pub(super) fn interpolant(
    function: &Rewriter<'_>,
    input: &Variable,
    addresses: &Addresses,
) -> Option<Type> {
    let interpolation = input.io.interpolation.unwrap_or(Interpolation::Perspective);
    if interpolation == Interpolation::Flat || reads(function, input, addresses).is_empty() {
        return None;
    }
    let value = input.ty;
    Some(
        Interpolant {
            value,
            interpolation,
        }
        .build(function.context()),
    )
}

/// The method by which a plain load reads `input`.
pub(super) fn usual_method(input: &Variable) -> Function {
    match input.io.sampling.unwrap_or(Sampling::Center) {
        Sampling::Center => Function::InterpolateAtCenter,
        Sampling::Centroid => Function::InterpolateAtCentroid,
        Sampling::Sample => Function::InterpolateAtSample,
    }
}

/// Replaces the ops that interpolate `input`, which is member `index` of `whole`.
pub(super) fn replace_reads(
    function: &mut Rewriter<'_>,
    input: &Variable,
    whole: ValueId,
    index: u32,
    addresses: &Addresses,
) {
    let start = function.point();
    for (op, kind) in reads(function, input, addresses) {
        let place = function.op(op).operands().ids().nth(1);
        let source = MemberOf::insert(function.before(op), whole, index);
        let is_flat = function.type_of(source) == input.ty;
        let value = if is_flat {
            source
        } else {
            call(function, kind, source, place, input.ty)
        };
        function.replace(op, [value]);
    }
    function.at(start);
}

fn call(
    builder: &mut Builder<'_>,
    kind: Interpolate,
    source: ValueId,
    place: Option<ValueId>,
    ty: Type,
) -> ValueId {
    match (kind, place) {
        (Interpolate::AtSample, Some(sample)) => {
            let sample = builder.convert(sample, Scalar::U32);
            builder.emit(Function::InterpolateAtSample.def(), &[source, sample], ty)
        }
        (Interpolate::AtOffset, Some(offset)) => {
            // Metal counts from the corner of the pixel.
            let center = builder.splat_float(builder.shape(offset), 0.5);
            let offset = builder.apply(Binary::Add, offset, center);
            builder.emit(Function::InterpolateAtOffset.def(), &[source, offset], ty)
        }
        _ => builder.emit(Function::InterpolateAtCentroid.def(), &[source], ty),
    }
}
