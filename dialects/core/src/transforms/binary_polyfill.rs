//! Core defines every shift and integer division. Targets leave the edges undefined, so this steers clear of them.

use super::support::{has_defined_edges, rewrite_ops};
use crate::builtins::{Binary, Compare};
use crate::ops::Constant;
use crate::{Build, ConstantValue};
use koine_ir::transform::{Pass, PassOptions, Rewriter};
use koine_ir::{Builder, Diagnostic, Module, OpId, Value, ValueId};

koine_ir::pass_options! {
    /// Which operators [`BINARY_POLYFILL`] guards.
    pub BinaryPolyfills {
        /// Masks the amount of a shift by the width less one.
        bitshift_modulo as "bitshift-modulo": bool,
        /// Divides by 1 in place of 0, and of -1 under the least integer.
        int_div_mod as "int-div-mod": bool,
    }
}

/// `--binary-polyfill`
pub static BINARY_POLYFILL: Pass = Pass::new(
    "binary-polyfill",
    "Keeps shifts and integer divisions where every target defines them. With no options, both are on.",
    run,
)
.options(BinaryPolyfills::OPTIONS);

fn run(module: &mut Module, options: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    let guards = has_defined_edges(module);
    let wants_all = *options == PassOptions::default();
    let wanted = BinaryPolyfills::from(options);
    let shifts = guards && (wants_all || wanted.bitshift_modulo);
    let division = wants_all || wanted.int_div_mod;
    rewrite_ops(module, |rewriter, op| match Binary::of(rewriter.op(op)) {
        Some(Binary::Shl | Binary::Shr) if shifts => mask_amount(rewriter, op),
        Some(kind @ (Binary::Div | Binary::Rem)) if division => {
            guard_division(rewriter, op, kind, guards)
        }
        _ => {}
    })
}

fn mask_amount(rewriter: &mut Rewriter<'_>, op: OpId) {
    let value = rewriter.op(op).operand(0).id();
    let amount = rewriter.op(op).operand(1).id();
    let mask = rewriter.shape(value).scalar.width() - 1;
    let masked = rewriter.apply_int(Binary::And, amount, mask.into());
    rewriter.set_operand(op, 1, masked);
}

fn guard_division(rewriter: &mut Rewriter<'_>, op: OpId, kind: Binary, guards: bool) {
    let dividend = rewriter.op(op).operand(0).id();
    let mut divisor = rewriter.op(op).operand(1).id();
    let scalar = rewriter.shape(dividend).scalar;
    if scalar.is_float() {
        return;
    }
    if guards && !is_harmless(rewriter.value(divisor)) {
        divisor = safe_divisor(rewriter, dividend, divisor);
    }
    if kind == Binary::Rem && scalar.is_signed() {
        // Vulkan does not define the remainder of a negative number.
        let quotient = rewriter.apply(Binary::Div, dividend, divisor);
        let whole = rewriter.apply(Binary::Mul, quotient, divisor);
        let remainder = rewriter.apply(Binary::Sub, dividend, whole);
        rewriter.replace(op, [remainder]);
    } else {
        rewriter.set_operand(op, 1, divisor);
    }
}

/// Whether `divisor` is a constant by which anything can be divided.
fn is_harmless(divisor: Value<'_>) -> bool {
    let lanes = match Constant::defining(divisor).map(Constant::parts) {
        Some(ConstantValue::Scalar(number)) => vec![number],
        Some(ConstantValue::Vector(lanes)) => lanes,
        _ => return false,
    };
    lanes.iter().all(|lane| !matches!(lane.as_int(), 0 | -1))
}

fn safe_divisor(builder: &mut Builder<'_>, dividend: ValueId, divisor: ValueId) -> ValueId {
    let shape = builder.shape(divisor);
    let mut is_undefined = builder.apply_int(Compare::Eq, divisor, 0);
    if shape.scalar.is_signed() {
        let is_least = builder.apply_int(Compare::Eq, dividend, shape.scalar.range().0);
        let is_minus_one = builder.apply_int(Compare::Eq, divisor, -1);
        let overflows = builder.apply(Binary::And, is_least, is_minus_one);
        is_undefined = builder.apply(Binary::Or, is_undefined, overflows);
    }
    let one = builder.splat_int(shape, 1);
    builder.select(is_undefined, one, divisor)
}
