//! The `llvm.*` intrinsics.

mod floats;
mod integers;
mod memory;
mod reductions;

use super::call::Call;
use super::emit::{Emitter, Val, split};
use crate::lower::refusal::Refusal;
use crate::shape::Shape;
use crate::types::Ty;

/// They, and those whose names go on from theirs, only inform the optimizer, a debugger or a profiler.
const HINTS: [&str; 14] = [
    "assume",
    "codeview.annotation",
    "dbg",
    "debugtrap",
    "donothing",
    "experimental.noalias.scope.decl",
    "fake.use",
    "instrprof",
    "invariant",
    "lifetime",
    "prefetch",
    "pseudoprobe",
    "sideeffect",
    "var.annotation",
];

/// They give their first argument back.
const IDENTITIES: [&str; 8] = [
    "annotation",
    "arithmetic.fence",
    "expect",
    "expect.with.probability",
    "launder.invariant.group",
    "ptr.annotation",
    "ssa.copy",
    "strip.invariant.group",
];

/// `name` is without `llvm.`.
pub(super) fn is_hint(name: &str) -> bool {
    let mut rests = HINTS.iter().filter_map(|hint| name.strip_prefix(hint));
    rests.any(|rest| rest.is_empty() || rest.starts_with('.'))
}

pub(super) fn is_identity(name: &str) -> bool {
    IDENTITIES.contains(&name)
}

/// `symbol` without the types that end it, as in `llvm.fabs.v4f32`.
pub(super) fn without_types(symbol: &str) -> &str {
    for (at, _) in symbol.match_indices('.') {
        if let [b'i' | b'f' | b'v' | b'p', b'0'..=b'9', ..] = symbol.as_bytes()[at + 1..] {
            return &symbol[..at];
        }
    }
    symbol
}

/// An intrinsic that computes with its arguments.
pub(super) fn lower(out: &mut Emitter, call: &Call<'_>) -> Result<Option<Val>, Refusal> {
    let name = call.name.trim_start_matches("llvm.");
    if call.result_type == Ty::Void {
        memory::lower(out, call, name)?;
        return Ok(None);
    }
    out.module.ty(call.result_type)?;
    let result = if let Some(name) = name.strip_prefix("vector.reduce.") {
        reductions::lower(out, call, name)?.into()
    } else if let Ty::Split(shape) = call.result_type {
        split::piece_by_piece(out, shape, &call.arguments, |out, piece, arguments| {
            let call = Call {
                arguments: arguments.to_vec(),
                result_type: Ty::Number(piece),
                ..*call
            };
            let result = on_each_lane(out, &call, name)?;
            out.as_number(result)
        })?
    } else {
        on_each_lane(out, call, name)?
    };
    Ok(Some(result))
}

/// An intrinsic that works on each lane of a vector by itself.
fn on_each_lane(out: &mut Emitter, call: &Call<'_>, name: &str) -> Result<Val, Refusal> {
    let first = call
        .arguments
        .first()
        .and_then(|first| first.ty.whole_shape());
    if let Some(name) = name.strip_prefix("experimental.constrained.") {
        floats::constrained(out, call, name)
    } else if name == "ptrmask" {
        memory::mask_pointer(out, call)
    } else if first.is_some_and(Shape::is_float) {
        floats::lower(out, call, name)
    } else {
        integers::lower(out, call, name)
    }
}
