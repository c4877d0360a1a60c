//! Arithmetic on integers.

use super::Overflow;
use super::reassociate;
use crate::common::constant_integer;
use crate::common::constraints::{BOOL_OF_SHAPE, INTEGER_LIKE};
use crate::scalar::Elementwise::{CheckedInts, IntTest, Ints, PerResult};
use crate::scalar::Law::{Absorbs, Cancels, Idempotent, Keeps, Vanishes};
use crate::scalar::{Int, Laws, Special, fold_elementwise};
use koine_ir::declare::Flag;
use koine_ir::interfaces::Speculation;
use koine_ir::{Op, families, members, ops};

const ZERO: Special = Special::Int(0);
const ONE: Special = Special::Int(1);
const ALL_ONES: Special = Special::Int(-1);

/// A division cannot fail if its divisor is a constant other than 0.
pub(crate) const UNSIGNED_DIVISION: Speculation = Speculation {
    is_safe: |op| constant_integer(op.operand(1)).is_some_and(|divisor| divisor != 0),
};
/// With a sign, dividing by -1 can overflow too.
pub(crate) const SIGNED_DIVISION: Speculation = Speculation {
    is_safe: |op| {
        constant_integer(op.operand(1)).is_some_and(|divisor| !(-1..=1).contains(&divisor))
    },
};

families! {
    /// An operation on two integers.
    pub IntBinary(lhs: INTEGER_LIKE, rhs = lhs) -> (result = lhs) {
        effects(PURE),
        format("$lhs `,` $rhs attr-dict `:` type($result)"),
        fold_with(|op, constants| fold_elementwise(*op, constants)),
    }

    /// An operation on two integers that wraps, unless its flags make an overflow poison.
    pub Wrapping(lhs: INTEGER_LIKE, rhs = lhs) -> (result = lhs) {
        properties(overflow as "overflowFlags": Overflow = Overflow::NONE),
        traits(SPECULATABLE),
        effects(PURE),
        format("$lhs `,` $rhs (`overflow` `` $overflowFlags^)? attr-dict `:` type($result)"),
        fold_with(|op, constants| fold_elementwise(*op, constants)),
    }

    /// An operation on two integers that drops bits. If it is `exact`, dropping a 1 gives poison.
    pub Truncating(lhs: INTEGER_LIKE, rhs = lhs) -> (result = lhs) {
        properties(is_exact as "isExact": Flag),
        effects(PURE),
        format("$lhs `,` $rhs (`exact` $isExact^)? attr-dict `:` type($result)"),
        fold_with(|op, constants| fold_elementwise(*op, constants)),
    }

    /// A product of two integers at twice their width.
    pub WideProduct(lhs: INTEGER_LIKE, rhs = lhs) -> (low = lhs, high = lhs) {
        traits(COMMUTATIVE | SPECULATABLE),
        effects(PURE),
        format("$lhs `,` $rhs attr-dict `:` type($lhs)"),
        result_names(&["low", "high"]),
        fold_with(|op, constants| fold_elementwise(*op, constants)),
    }
}

members! {
    /// Adds integers.
    pub AddI: Wrapping = "arith.addi" {
        traits(COMMUTATIVE),
        implements(Ints(Int::add), Laws(&[Keeps(ZERO)])),
        fold(|op| reassociate::undo_subtraction(op.lhs(), op.rhs())),
        rewrite(reassociate::join_offsets, reassociate::subtract_negated),
    }

    /// Subtracts integers.
    pub SubI: Wrapping = "arith.subi" {
        implements(Ints(Int::subtract), Laws(&[Keeps(ZERO), Cancels])),
        fold(|op| reassociate::undo_addition(op.lhs(), op.rhs())),
        rewrite(reassociate::join_offsets),
    }

    /// Multiplies integers.
    pub MulI: Wrapping = "arith.muli" {
        traits(COMMUTATIVE),
        result_name(name_scaled_constant),
        implements(Ints(Int::multiply), Laws(&[Keeps(ONE), Absorbs(ZERO)])),
        rewrite(reassociate::join_constants),
    }

    /// Shifts left. A shift by the width or more gives poison.
    pub ShLI: Wrapping = "arith.shli" { implements(CheckedInts(Int::shift_left), Laws(&[Keeps(ZERO)])) }

    /// Shifts right, and fills with the sign. A shift by the width or more gives poison.
    pub ShRSI: Truncating = "arith.shrsi" {
        traits(SPECULATABLE),
        implements(CheckedInts(Int::shift_right_signed), Laws(&[Keeps(ZERO)])),
    }

    /// Shifts right, and fills with zeros. A shift by the width or more gives poison.
    pub ShRUI: Truncating = "arith.shrui" {
        traits(SPECULATABLE),
        implements(CheckedInts(Int::shift_right_unsigned), Laws(&[Keeps(ZERO)])),
    }

    /// Divides signed integers, rounding toward zero. A divisor of zero or an overflow is undefined.
    pub DivSI: Truncating = "arith.divsi" {
        implements(CheckedInts(Int::divide_signed), Laws(&[Keeps(ONE)]), SIGNED_DIVISION),
    }

    /// Divides unsigned integers, rounding down. A divisor of zero is undefined.
    pub DivUI: Truncating = "arith.divui" {
        implements(CheckedInts(Int::divide_unsigned), Laws(&[Keeps(ONE)]), UNSIGNED_DIVISION),
    }

    /// Divides signed integers, rounding up.
    pub CeilDivSI: IntBinary = "arith.ceildivsi" {
        implements(CheckedInts(Int::divide_signed_up), Laws(&[Keeps(ONE)]), SIGNED_DIVISION),
    }

    /// Divides unsigned integers, rounding up.
    pub CeilDivUI: IntBinary = "arith.ceildivui" {
        implements(CheckedInts(Int::divide_unsigned_up), Laws(&[Keeps(ONE)]), UNSIGNED_DIVISION),
    }

    /// Divides signed integers, rounding down.
    pub FloorDivSI: IntBinary = "arith.floordivsi" {
        implements(CheckedInts(Int::divide_signed_down), Laws(&[Keeps(ONE)]), SIGNED_DIVISION),
    }

    /// Gives what `arith.divsi` leaves over, which has the sign of the dividend.
    pub RemSI: IntBinary = "arith.remsi" {
        implements(CheckedInts(Int::remainder_signed), Laws(&[Vanishes(ONE)]), SIGNED_DIVISION),
    }

    /// Gives what `arith.divui` leaves over.
    pub RemUI: IntBinary = "arith.remui" {
        implements(CheckedInts(Int::remainder_unsigned), Laws(&[Vanishes(ONE)]), UNSIGNED_DIVISION),
    }

    /// Keeps the bits that both operands have.
    pub AndI: IntBinary = "arith.andi" {
        traits(COMMUTATIVE | SPECULATABLE),
        implements(Ints(Int::and), Laws(&[Keeps(ALL_ONES), Absorbs(ZERO), Idempotent])),
        fold(|op| reassociate::repeat_operand(*op)),
        rewrite(reassociate::join_constants),
    }

    /// Keeps the bits that either operand has.
    pub OrI: IntBinary = "arith.ori" {
        traits(COMMUTATIVE | SPECULATABLE),
        implements(Ints(Int::or), Laws(&[Keeps(ZERO), Absorbs(ALL_ONES), Idempotent])),
        fold(|op| reassociate::repeat_operand(*op)),
        rewrite(reassociate::join_constants),
    }

    /// Keeps the bits that just one operand has.
    pub XOrI: IntBinary = "arith.xori" {
        traits(COMMUTATIVE | SPECULATABLE),
        implements(Ints(Int::xor), Laws(&[Keeps(ZERO), Cancels])),
        fold(|op| reassociate::undo_xor(op.lhs(), op.rhs())),
        rewrite(reassociate::join_constants, super::compare::absorb_negation),
    }

    /// Gives the greater of two signed integers.
    pub MaxSI: IntBinary = "arith.maxsi" {
        traits(COMMUTATIVE | SPECULATABLE),
        implements(Ints(Int::max_signed), Laws(&[Keeps(Special::Least), Absorbs(Special::Greatest), Idempotent])),
    }

    /// Gives the lesser of two signed integers.
    pub MinSI: IntBinary = "arith.minsi" {
        traits(COMMUTATIVE | SPECULATABLE),
        implements(Ints(Int::min_signed), Laws(&[Keeps(Special::Greatest), Absorbs(Special::Least), Idempotent])),
    }

    /// Gives the greater of two unsigned integers.
    pub MaxUI: IntBinary = "arith.maxui" {
        traits(COMMUTATIVE | SPECULATABLE),
        implements(Ints(Int::max_unsigned), Laws(&[Keeps(ZERO), Absorbs(ALL_ONES), Idempotent])),
    }

    /// Gives the lesser of two unsigned integers.
    pub MinUI: IntBinary = "arith.minui" {
        traits(COMMUTATIVE | SPECULATABLE),
        implements(Ints(Int::min_unsigned), Laws(&[Keeps(ALL_ONES), Absorbs(ZERO), Idempotent])),
    }

    /// Multiplies signed integers, and gives both halves of the product.
    pub MulSIExtended: WideProduct = "arith.mulsi_extended" {
        implements(PerResult(&[Ints(Int::multiply), Ints(Int::high_signed)])),
    }

    /// Multiplies unsigned integers, and gives both halves of the product.
    pub MulUIExtended: WideProduct = "arith.mului_extended" {
        implements(PerResult(&[Ints(Int::multiply), Ints(Int::high_unsigned)])),
    }
}

ops! {
    /// Adds unsigned integers, and also says whether the sum wrapped.
    pub AddUIExtended = "arith.addui_extended"(lhs: INTEGER_LIKE, rhs = lhs) -> (sum = lhs, overflow = lhs via BOOL_OF_SHAPE) {
        traits(COMMUTATIVE | SPECULATABLE),
        effects(PURE),
        format("$lhs `,` $rhs attr-dict `:` type($sum) `,` type($overflow)"),
        result_names(&["sum", "overflow"]),
        implements(PerResult(&[Ints(Int::add), IntTest(Int::carries)])),
        fold_with(|op, constants| fold_elementwise(*op, constants)),
    }
}

/// `%c4_vscale`, for a constant times `vector.vscale`.
fn name_scaled_constant(op: Op<'_>, name: &mut String) {
    let is_scale = |source: Op<'_>| source.name() == "vector.vscale";
    if op
        .operands()
        .any(|operand| operand.defining_op().is_some_and(is_scale))
        && let Some(factor) = op.operands().find_map(constant_integer)
    {
        name.push_str(&format!("c{factor}_vscale"));
    }
}
