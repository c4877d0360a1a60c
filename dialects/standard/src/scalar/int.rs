//! Integers of 1 to 64 bits. The bits have no sign: each operation says how it reads them.

use super::{Scalar, Undefined};

/// An integer, with its width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Int {
    /// Those above the width are zero.
    bits: u64,
    /// A whole word, so that there is no padding to copy.
    width: u64,
}

impl Int {
    /// The bits in an `index`, where no target says otherwise.
    pub const INDEX_WIDTH: u32 = 64;

    /// The low `width` bits of `value`.
    #[inline]
    pub fn new(value: i64, width: u32) -> Self {
        Self {
            bits: value.cast_unsigned() & (u64::MAX >> (64 - width)),
            width: width.into(),
        }
    }

    /// How many bits it has.
    pub fn width(self) -> u32 {
        self.width as u32
    }

    /// Its value in two's complement.
    #[inline]
    pub fn signed(self) -> i64 {
        let unused = 64 - self.width;
        (self.bits << unused).cast_signed() >> unused
    }

    /// Its value without a sign.
    #[inline]
    pub fn unsigned(self) -> u64 {
        self.bits
    }

    /// Another value at the same width.
    #[inline]
    pub fn with(self, value: i64) -> Self {
        Self::new(value, self.width())
    }

    #[inline]
    fn with_bits(self, bits: u64) -> Self {
        self.with(bits.cast_signed())
    }
}

/// Operations that always have a result. Sums and products wrap.
impl Int {
    pub(crate) fn add(self, other: Self) -> Self {
        self.with_bits(self.bits.wrapping_add(other.bits))
    }

    pub(crate) fn subtract(self, other: Self) -> Self {
        self.with_bits(self.bits.wrapping_sub(other.bits))
    }

    pub(crate) fn multiply(self, other: Self) -> Self {
        self.with_bits(self.bits.wrapping_mul(other.bits))
    }

    pub(crate) fn and(self, other: Self) -> Self {
        self.with_bits(self.bits & other.bits)
    }

    pub(crate) fn or(self, other: Self) -> Self {
        self.with_bits(self.bits | other.bits)
    }

    pub(crate) fn xor(self, other: Self) -> Self {
        self.with_bits(self.bits ^ other.bits)
    }

    pub(crate) fn max_signed(self, other: Self) -> Self {
        self.with(self.signed().max(other.signed()))
    }

    pub(crate) fn min_signed(self, other: Self) -> Self {
        self.with(self.signed().min(other.signed()))
    }

    pub(crate) fn max_unsigned(self, other: Self) -> Self {
        self.with_bits(self.bits.max(other.bits))
    }

    pub(crate) fn min_unsigned(self, other: Self) -> Self {
        self.with_bits(self.bits.min(other.bits))
    }

    /// The upper half of the product at twice the width.
    pub(crate) fn high_signed(self, other: Self) -> Self {
        let product = i128::from(self.signed()) * i128::from(other.signed());
        self.with((product >> self.width) as i64)
    }

    pub(crate) fn high_unsigned(self, other: Self) -> Self {
        let product = u128::from(self.bits) * u128::from(other.bits);
        self.with_bits((product >> self.width) as u64)
    }

    pub(crate) fn carries(self, other: Self) -> bool {
        self.add(other).bits < self.bits
    }

    pub(crate) fn magnitude(self) -> Self {
        self.with(self.signed().wrapping_abs())
    }

    pub(crate) fn leading_zeros(self) -> Self {
        self.with((self.bits.leading_zeros() - (64 - self.width())).into())
    }

    pub(crate) fn trailing_zeros(self) -> Self {
        self.with(self.bits.trailing_zeros().min(self.width()).into())
    }

    pub(crate) fn ones(self) -> Self {
        self.with(self.bits.count_ones().into())
    }
}

/// Operations that are undefined, or give poison, for some operands.
impl Int {
    pub(crate) fn shift_left(self, amount: Self) -> Result<Scalar, Undefined> {
        Ok(self.shifted(amount, |value, amount| {
            value.with_bits(value.bits << amount)
        }))
    }

    pub(crate) fn shift_right_signed(self, amount: Self) -> Result<Scalar, Undefined> {
        Ok(self.shifted(amount, |value, amount| value.with(value.signed() >> amount)))
    }

    pub(crate) fn shift_right_unsigned(self, amount: Self) -> Result<Scalar, Undefined> {
        Ok(self.shifted(amount, |value, amount| {
            value.with_bits(value.bits >> amount)
        }))
    }

    fn shifted(self, amount: Self, shift: fn(Self, u64) -> Self) -> Scalar {
        if amount.bits >= self.width {
            return Scalar::Poison;
        }
        Scalar::Int(shift(self, amount.bits))
    }

    pub(crate) fn divide_unsigned(self, divisor: Self) -> Result<Scalar, Undefined> {
        Ok(Scalar::Int(
            self.with_bits(self.bits / divisor.nonzero()?.bits),
        ))
    }

    pub(crate) fn divide_unsigned_up(self, divisor: Self) -> Result<Scalar, Undefined> {
        Ok(Scalar::Int(
            self.with_bits(self.bits.div_ceil(divisor.nonzero()?.bits)),
        ))
    }

    pub(crate) fn remainder_unsigned(self, divisor: Self) -> Result<Scalar, Undefined> {
        Ok(Scalar::Int(
            self.with_bits(self.bits % divisor.nonzero()?.bits),
        ))
    }

    pub(crate) fn divide_signed(self, divisor: Self) -> Result<Scalar, Undefined> {
        Ok(Scalar::Int(self.with(self.quotient(divisor)?)))
    }

    pub(crate) fn divide_signed_up(self, divisor: Self) -> Result<Scalar, Undefined> {
        let quotient = self.quotient(divisor)?;
        let was_rounded_down = self.fraction_sign(divisor) > 0;
        Ok(Scalar::Int(
            self.with(quotient + i64::from(was_rounded_down)),
        ))
    }

    pub(crate) fn divide_signed_down(self, divisor: Self) -> Result<Scalar, Undefined> {
        let quotient = self.quotient(divisor)?;
        let was_rounded_up = self.fraction_sign(divisor) < 0;
        Ok(Scalar::Int(self.with(quotient - i64::from(was_rounded_up))))
    }

    pub(crate) fn remainder_signed(self, divisor: Self) -> Result<Scalar, Undefined> {
        Ok(Scalar::Int(self.with(
            self.signed().wrapping_rem(divisor.nonzero()?.signed()),
        )))
    }

    /// A negative exponent gives the reciprocal, rounded toward zero.
    pub(crate) fn power(self, exponent: Self) -> Result<Scalar, Undefined> {
        if exponent.signed() < 0 && self.nonzero()?.signed().unsigned_abs() != 1 {
            return Ok(Scalar::Int(self.with(0)));
        }
        let mut power = self.with(1);
        let mut square = self;
        let mut remaining = exponent.signed().unsigned_abs();
        while remaining != 0 {
            if remaining % 2 == 1 {
                power = power.multiply(square);
            }
            square = square.multiply(square);
            remaining /= 2;
        }
        Ok(Scalar::Int(power))
    }

    fn nonzero(self) -> Result<Self, Undefined> {
        if self.bits == 0 {
            Err(Undefined::DivisionByZero)
        } else {
            Ok(self)
        }
    }

    /// Rounded toward zero.
    fn quotient(self, divisor: Self) -> Result<i64, Undefined> {
        match self.signed().checked_div(divisor.nonzero()?.signed()) {
            Some(quotient) if self.with(quotient).signed() == quotient => Ok(quotient),
            _ => Err(Undefined::Overflow),
        }
    }

    /// The sign of what `quotient` has dropped.
    fn fraction_sign(self, divisor: Self) -> i64 {
        (self.signed() % divisor.signed()).signum() * divisor.signed().signum()
    }
}
