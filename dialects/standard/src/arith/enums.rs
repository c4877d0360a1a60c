//! The flags and predicates of arithmetic, which other dialects use too.

use crate::scalar::{Elementwise, Float, Int, Scalar, ScalarType, float};
use koine_ir::{Type, enums, flags};

flags! {
    /// A set of liberties with floats.
    pub FastMath = "arith.fastmath".separated_by(",") {
        NONE as "none" = 0,
        /// Operations may be regrouped.
        REASSOCIATE as "reassoc" = 1,
        /// A NaN gives poison.
        NO_NAN as "nnan" = 2,
        /// An infinity gives poison.
        NO_INFINITY as "ninf" = 4,
        /// The sign of a zero does not matter.
        NO_SIGNED_ZERO as "nsz" = 8,
        /// A division may become a product.
        RECIPROCAL as "arcp" = 16,
        /// A product and a sum may be fused.
        CONTRACT as "contract" = 32,
        /// Functions may be approximated.
        APPROXIMATE as "afn" = 64,
        /// All of these.
        FAST as "fast" = 127,
    }

    /// A set of overflows that give poison.
    pub Overflow = "arith.overflow".separated_by(", ") {
        NONE as "none" = 0,
        /// Of signed integers.
        SIGNED as "nsw" = 1,
        /// Of unsigned integers.
        UNSIGNED as "nuw" = 2,
    }
}

enums! {
    /// A comparison of integers.
    pub IntPredicate = "arith.int_predicate".stored_as(Type::I64) {
        Eq as "eq", Ne as "ne",
        Slt as "slt", Sle as "sle", Sgt as "sgt", Sge as "sge",
        Ult as "ult", Ule as "ule", Ugt as "ugt", Uge as "uge",
    }

    /// A comparison of floats. With a NaN, those that start with `o` are false and those with `u` are true.
    pub FloatPredicate = "arith.float_predicate".stored_as(Type::I64) {
        False as "false",
        Oeq as "oeq", Ogt as "ogt", Oge as "oge", Olt as "olt", Ole as "ole", One as "one", Ord as "ord",
        Ueq as "ueq", Ugt as "ugt", Uge as "uge", Ult as "ult", Ule as "ule", Une as "une", Uno as "uno",
        True as "true",
    }

    /// A way to round.
    pub Rounding = "arith.rounding".stored_as(Type::I32) {
        NearestEven as "to_nearest_even",
        Down as "downward",
        Up as "upward",
        TowardZero as "toward_zero",
        NearestAway as "to_nearest_away",
    }

    /// A way to combine a value with the one that is there.
    pub AtomicKind = "arith.atomic_kind".stored_as(Type::I64) {
        AddF as "addf", AddI as "addi", AndI as "andi", Assign as "assign",
        MaximumF as "maximumf", MaxNumF as "maxnumf", MaxS as "maxs", MaxU as "maxu",
        MinimumF as "minimumf", MinNumF as "minnumf", MinS as "mins", MinU as "minu",
        MulF as "mulf", MulI as "muli", OrI as "ori", XOrI as "xori",
    }
}

impl IntPredicate {
    /// The comparison itself.
    pub fn test(self) -> fn(Int, Int) -> bool {
        match self {
            Self::Eq => |left, right| left == right,
            Self::Ne => |left, right| left != right,
            Self::Slt => |left, right| left.signed() < right.signed(),
            Self::Sle => |left, right| left.signed() <= right.signed(),
            Self::Sgt => |left, right| left.signed() > right.signed(),
            Self::Sge => |left, right| left.signed() >= right.signed(),
            Self::Ult => |left, right| left.unsigned() < right.unsigned(),
            Self::Ule => |left, right| left.unsigned() <= right.unsigned(),
            Self::Ugt => |left, right| left.unsigned() > right.unsigned(),
            Self::Uge => |left, right| left.unsigned() >= right.unsigned(),
        }
    }

    /// Whether it holds between a value and itself.
    pub fn is_reflexive(self) -> bool {
        matches!(
            self,
            Self::Eq | Self::Sle | Self::Sge | Self::Ule | Self::Uge
        )
    }

    /// The one that holds where this does not.
    pub fn negated(self) -> Self {
        match self {
            Self::Eq => Self::Ne,
            Self::Ne => Self::Eq,
            Self::Slt => Self::Sge,
            Self::Sle => Self::Sgt,
            Self::Sgt => Self::Sle,
            Self::Sge => Self::Slt,
            Self::Ult => Self::Uge,
            Self::Ule => Self::Ugt,
            Self::Ugt => Self::Ule,
            Self::Uge => Self::Ult,
        }
    }

    /// The one that says the same of swapped operands.
    pub fn swapped(self) -> Self {
        match self {
            Self::Eq | Self::Ne => self,
            Self::Slt => Self::Sgt,
            Self::Sle => Self::Sge,
            Self::Sgt => Self::Slt,
            Self::Sge => Self::Sle,
            Self::Ult => Self::Ugt,
            Self::Ule => Self::Uge,
            Self::Ugt => Self::Ult,
            Self::Uge => Self::Ule,
        }
    }
}

impl FloatPredicate {
    /// The comparison itself.
    #[expect(
        clippy::neg_cmp_op_on_partial_ord,
        reason = "that is how a NaN gives true"
    )]
    pub fn test(self) -> fn(f64, f64) -> bool {
        match self {
            Self::False => |_, _| false,
            Self::Oeq => |left, right| left == right,
            Self::Ogt => |left, right| left > right,
            Self::Oge => |left, right| left >= right,
            Self::Olt => |left, right| left < right,
            Self::Ole => |left, right| left <= right,
            Self::One => |left, right| left.partial_cmp(&right).is_some_and(|order| order.is_ne()),
            Self::Ord => |left, right| !left.is_nan() && !right.is_nan(),
            Self::Ueq => |left, right| left.partial_cmp(&right).is_none_or(|order| order.is_eq()),
            Self::Ugt => |left, right| !(left <= right),
            Self::Uge => |left, right| !(left < right),
            Self::Ult => |left, right| !(left >= right),
            Self::Ule => |left, right| !(left > right),
            Self::Une => |left, right| left != right,
            Self::Uno => |left, right| left.is_nan() || right.is_nan(),
            Self::True => |_, _| true,
        }
    }
}

impl AtomicKind {
    /// What it makes of the value that is there and the new one.
    pub fn combination(self) -> Elementwise {
        match self {
            Self::AddF => Elementwise::Floats(|left, right| left + right),
            Self::MulF => Elementwise::Floats(|left, right| left * right),
            Self::MaximumF => Elementwise::Floats(float::maximum),
            Self::MinimumF => Elementwise::Floats(float::minimum),
            Self::MaxNumF => Elementwise::Floats(float::maximum_number),
            Self::MinNumF => Elementwise::Floats(float::minimum_number),
            Self::AddI => Elementwise::Ints(Int::add),
            Self::MulI => Elementwise::Ints(Int::multiply),
            Self::AndI => Elementwise::Ints(Int::and),
            Self::OrI => Elementwise::Ints(Int::or),
            Self::XOrI => Elementwise::Ints(Int::xor),
            Self::MaxS => Elementwise::Ints(Int::max_signed),
            Self::MaxU => Elementwise::Ints(Int::max_unsigned),
            Self::MinS => Elementwise::Ints(Int::min_signed),
            Self::MinU => Elementwise::Ints(Int::min_unsigned),
            Self::Assign => Elementwise::Any(|operands, _| operands.last().copied()),
        }
    }

    /// What it makes of no values at all.
    pub fn identity(self, ty: ScalarType) -> Scalar {
        let float = |value| match ty {
            ScalarType::Float(kind) => Float::nearest(value, kind),
            _ => Scalar::Poison,
        };
        let sign = 1 << (ty.width() - 1);
        match self {
            Self::AddF | Self::AddI | Self::OrI | Self::XOrI | Self::MaxU => ty.with_bits(0),
            Self::MulI => ty.with_bits(1),
            Self::AndI | Self::MinU => ty.with_bits(u128::MAX),
            Self::MaxS => ty.with_bits(sign),
            Self::MinS => ty.with_bits(sign - 1),
            Self::MulF => float(1.0),
            Self::MaximumF => float(f64::NEG_INFINITY),
            Self::MinimumF => float(f64::INFINITY),
            Self::MaxNumF | Self::MinNumF => float(f64::NAN),
            Self::Assign => Scalar::Poison,
        }
    }

    /// Whether it takes floats only.
    pub fn is_for_floats(self) -> bool {
        matches!(self.combination(), Elementwise::Floats(_))
    }

    /// Whether it takes integers only.
    pub fn is_for_integers(self) -> bool {
        matches!(self.combination(), Elementwise::Ints(_))
    }
}
