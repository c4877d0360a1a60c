//! The casts that stand between old and new types while a body is being converted.

use super::Converter;
use crate::dialects::builtin::UnrealizedConversionCast as Cast;
use crate::{Builder, Diagnostic, OpId, Type, Value, ValueId};

/// `value` as a value of type `ty`, without a new cast if it has that type or was cast from it.
pub(super) fn cast(builder: &mut Builder<'_>, value: ValueId, ty: Type) -> ValueId {
    if let Some(known) = origins(builder.value(value)).find(|origin| origin.ty() == ty) {
        return known.id();
    }
    builder.emit(Cast::DEF, &[value], ty)
}

/// `value`, and what it is a cast of, and so on.
fn origins(value: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    // Casts in a graph region can form a cycle. Those that a conversion makes are at most two deep.
    const DEEPEST: usize = 8;
    std::iter::successors(Some(value), |&value| cast_input(value)).take(DEEPEST)
}

/// The value that `value` is a cast of, one to one.
fn cast_input(value: Value<'_>) -> Option<Value<'_>> {
    let cast = Cast::defining(value)?;
    if cast.inputs().len() != 1 || cast.outputs().len() != 1 {
        return None;
    }
    cast.inputs().next()
}

/// Removes the casts that were made after the body had `first_new` ops.
pub(super) fn reconcile(
    converter: &mut Converter<'_, '_>,
    first_new: usize,
) -> Result<(), Diagnostic> {
    let is_cast = |&op: &OpId| !converter.is_erased(op) && Cast::of(converter.op(op)).is_some();
    let casts: Vec<_> = converter
        .body()
        .ops_since(first_new)
        .filter(is_cast)
        .collect();
    for &cast in &casts {
        let result = converter.op(cast).result(0);
        let origin = origins(result)
            .skip(1)
            .find(|origin| origin.ty() == result.ty());
        if let Some(origin) = origin.map(Value::id) {
            let result = result.id();
            converter.body_mut().replace_uses(result, origin);
        }
    }
    // Erasing one cast can leave unused the cast that it reads, whichever was made first.
    let mut pending = casts.clone();
    while let Some(cast) = pending.pop() {
        if !converter.is_erased(cast) && !converter.op(cast).result(0).is_used() {
            for source in converter.op(cast).operands().filter_map(Cast::defining) {
                if source.id().index() >= first_new {
                    pending.push(source.id());
                }
            }
            converter.erase(cast);
        }
    }
    for cast in casts {
        if !converter.is_erased(cast) {
            bridge(converter, cast)?;
        }
    }
    Ok(())
}

fn bridge(converter: &mut Converter<'_, '_>, cast: OpId) -> Result<(), Diagnostic> {
    let input = converter.op(cast).operand(0).id();
    let ty = converter.op(cast).result(0).ty();
    if let Some(build) = &converter.conversion.bridge
        && let Some(bridged) = build(converter.before(cast), input, ty)
    {
        converter.rewriter.replace(cast, [bridged]);
        return Ok(());
    }
    let context = converter.context();
    let cast = converter.op(cast);
    let wanted = ty.display(context);
    let found = cast.operand(0).ty().display(context);
    let user = cast.result(0).users().next().unwrap_or(cast);
    let error = user.error(format_args!(
        "needs a value of type `{wanted}`, but the conversion leaves it `{found}`"
    ));
    Err(error.with_label(cast.operand(0).location(), "the value is defined here"))
}
