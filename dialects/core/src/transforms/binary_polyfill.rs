//! Core defines every shift and integer division. Targets leave the edges undefined, so this steers clear of them.

use super::support::{has_defined_edges, is_on, rewrite_ops};
use crate::builtins::{Binary, Compare};
use crate::ops::Constant;
use crate::{Build, ConstantValue};
use koine_ir::transform::{OptionKind, Pass, PassOption, PassOptions, Rewriter};
use koine_ir::{Builder, Diagnostic, Module, OpId, Value, ValueId};

const SHIFTS: &str = "bitshift-modulo";
const DIVISION: &str = "int-div-mod";

/// `--binary-polyfill`
pub static BINARY_POLYFILL: Pass = Pass::new(
    "binary-polyfill",
    "Keeps shifts and integer divisions where every target defines them. With no options, both are on.",
    run,
)
.options(&[
    PassOption::new(SHIFTS, OptionKind::Flag, "Masks the amount of a shift by the width less one."),
    PassOption::new(DIVISION, OptionKind::Flag, "Divides by 1 in place of 0, and of -1 under the least integer."),
]);

fn run(module: &mut Module, options: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    let guards = has_defined_edges(module);
    let shifts = guards && is_on(options, SHIFTS);
    let division = is_on(options, DIVISION);
    rewrite_ops(module, |rewriter, op| match Binary::of(rewriter.op(op)) {
        Some(Binary::Shl | Binary::Shr) if shifts => mask_amount(rewriter, op),
        Some(kind @ (Binary::Div | Binary::Rem)) if division => {
            guard_division(rewriter, op, kind, guards)
        }
        _ => {}
    })
}

fn mask_amount(rewriter: &mut Rewriter<'_>, op: OpId) {
    let [value, amount] = [0, 1].map(|index| rewriter.op(op).operand(index).id());
    let mask = rewriter.shape(value).scalar.width() - 1;
    let masked = rewriter.apply_int(Binary::And, amount, mask.into());
    rewriter.set_operand(op, 1, masked);
}

fn guard_division(rewriter: &mut Rewriter<'_>, op: OpId, kind: Binary, guards: bool) {
    let [dividend, mut divisor] = [0, 1].map(|index| rewriter.op(op).operand(index).id());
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
