//! An input that is read at a place of the shader's choosing is an `interpolant`, and each read of it a method.

use super::{Addresses, Variable, member};
use koine_core::Build;
use koine_core::attributes::{Interpolation, Sampling};
use koine_core::builtins::{Binary, Interpolate};
use koine_core::ops::{CoreModule, Func};
use koine_core::types::Scalar;
use koine_ir::transform::Rewriter;
use koine_ir::{Builder, Diagnostic, OpId, Type, ValueId};
use koine_msl::Function;
use koine_msl::types::Interpolant;

/// Only the entry point has the struct of inputs.
pub(super) fn check_helpers(module: CoreModule<'_>) -> Result<(), Diagnostic> {
    let check = |symbol| {
        let mut first = None;
        Func::of(symbol)
            .filter(|helper| helper.stage().is_none())?
            .walk(&mut |op| first = first.or(Interpolate::of(op).map(|_| op)));
        first.map(|op| op.error("must stand in the entry point itself for Metal"))
    };
    module
        .survey(check)
        .into_iter()
        .flatten()
        .next()
        .map_or(Ok(()), Err)
}

/// The ops that interpolate `input`.
fn reads(
    function: &Rewriter<'_>,
    input: &Variable,
    addresses: &Addresses,
) -> Vec<(OpId, Interpolate)> {
    let users = input
        .uses(addresses)
        .iter()
        .flat_map(|&address| function.op(address).result(0).users());
    users
        .filter_map(|user| Some((user.id(), Interpolate::of(user)?)))
        .collect()
}

/// The type that `input` needs, if anything interpolates it and it is not flat.
pub(super) fn interpolant(
    function: &Rewriter<'_>,
    input: &Variable,
    addresses: &Addresses,
) -> Option<Type> {
    let interpolation = input.io.interpolation.unwrap_or(Interpolation::Perspective);
    let is_needed =
        interpolation != Interpolation::Flat && !reads(function, input, addresses).is_empty();
    is_needed.then(|| {
        Interpolant {
            value: input.ty,
            interpolation,
        }
        .build(function.context())
    })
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
    (whole, index): (ValueId, u32),
    addresses: &Addresses,
) {
    let start = function.point();
    for (op, kind) in reads(function, input, addresses) {
        let place = function.op(op).operands().ids().nth(1);
        let source = member(function.before(op), whole, index);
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
    let (method, place) = match (kind, place) {
        (Interpolate::AtSample, Some(sample)) => (
            Function::InterpolateAtSample,
            Some(builder.convert(sample, Scalar::U32)),
        ),
        // Metal counts from the corner of the pixel.
        (Interpolate::AtOffset, Some(offset)) => {
            let center = builder.splat_float(builder.shape(offset), 0.5);
            (
                Function::InterpolateAtOffset,
                Some(builder.apply(Binary::Add, offset, center)),
            )
        }
        _ => (Function::InterpolateAtCentroid, None),
    };
    builder.emit(method.def(), &[&[source], place.as_slice()].concat(), ty)
}
