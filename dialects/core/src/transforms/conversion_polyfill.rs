//! A float that an integer cannot hold converts to the nearest that it can, and a NaN to 0. Targets define neither.

use super::support::{has_defined_edges, rewrite_ops};
use crate::builtins::Math;
use crate::ops::Convert;
use crate::{Build, Number};
use koine_ir::transform::{Pass, PassOptions};
use koine_ir::{Diagnostic, Module};

/// `--conversion-polyfill`
pub static CONVERSION_POLYFILL: Pass = Pass::new(
    "conversion-polyfill",
    "Brings each float into range before it is converted to an integer.",
    run,
);

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    if !has_defined_edges(module) {
        return Ok(());
    }
    rewrite_ops(module, |rewriter, op| {
        let Some(convert) = Convert::of(rewriter.op(op)) else {
            return;
        };
        let value = convert.value().id();
        let from = rewriter.shape(value);
        let to = rewriter.shape(convert.result().id());
        if !(from.scalar.is_float() && to.scalar.is_integer()) {
            return;
        }
        let (least, greatest) = Number::conversion_limits(from.scalar, to.scalar);
        let [zero, least, greatest] = [0.0, least.as_float(), greatest.as_float()]
            .map(|limit| rewriter.splat_float(from, limit));
        let is_nan = rewriter.builtin(Math::IsNan, &[value]);
        let number = rewriter.select(is_nan, zero, value);
        let clamped = rewriter.between(number, least, greatest);
        rewriter.set_operand(op, 0, clamped);
    })
}
