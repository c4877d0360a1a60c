//! Scalars and vectors.

use std::fmt;

/// A number, with its width in bits. An integer has 1 to 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scalar {
    Int(u32),
    Float(u32),
}

/// A scalar, which has one lane, or a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    pub(crate) scalar: Scalar,
    pub(crate) lanes: u32,
}

impl Shape {
    pub(crate) const BOOL: Self = Self::int(1);
    pub(crate) const BYTE: Self = Self::int(8);
    pub(crate) const WORD: Self = Self::int(32);
    pub(crate) const HALF: Self = Self::float(16);
    /// The lengths that SPIR-V has.
    pub(crate) const LANES: [u32; 6] = [1, 2, 3, 4, 8, 16];

    pub(crate) const fn int(width: u32) -> Self {
        Self {
            scalar: Scalar::Int(width),
            lanes: 1,
        }
    }

    pub(crate) const fn float(width: u32) -> Self {
        Self {
            scalar: Scalar::Float(width),
            lanes: 1,
        }
    }

    pub(crate) const fn times(self, lanes: u32) -> Self {
        Self { lanes, ..self }
    }

    pub(crate) fn lane(self) -> Self {
        self.times(1)
    }

    /// The scalars and vectors of SPIR-V that hold its lanes, longest first. Each starts at a multiple of its length.
    pub(crate) fn pieces(self) -> Vec<Self> {
        if Self::LANES.contains(&self.lanes) {
            vec![self]
        } else {
            self.pieces_of_exact_size()
        }
    }

    /// The same without a vector of three lanes, which takes the room of four in memory.
    pub(crate) fn pieces_of_exact_size(self) -> Vec<Self> {
        let mut pieces = Vec::new();
        let mut left = self.lanes;
        while left != 0 {
            let lanes = 1 << left.min(16).ilog2();
            pieces.push(self.times(lanes));
            left -= lanes;
        }
        pieces
    }

    /// Integers of `width` bits, in as many lanes.
    pub(crate) fn ints(self, width: u32) -> Self {
        Self::int(width).times(self.lanes)
    }

    pub(crate) fn bools(self) -> Self {
        self.ints(1)
    }

    pub(crate) fn width(self) -> u32 {
        let (Scalar::Int(width) | Scalar::Float(width)) = self.scalar;
        width
    }

    /// The bits of all its lanes.
    pub(crate) fn bits(self) -> u32 {
        self.width() * self.lanes
    }

    /// A lane with every bit set.
    pub(crate) fn mask(self) -> u64 {
        u64::MAX >> (64 - self.width())
    }

    /// The number that the bits of a lane stand for, as a signed integer.
    pub(crate) fn signed(self, bits: u64) -> i64 {
        (bits << (64 - self.width())).cast_signed() >> (64 - self.width())
    }

    pub(crate) fn is_float(self) -> bool {
        matches!(self.scalar, Scalar::Float(_))
    }

    pub(crate) fn is_one_int(self) -> bool {
        self.lanes == 1 && !self.is_float()
    }

    /// Whether it is kept in a wider type, with zeros above it.
    pub(crate) fn has_odd_width(self) -> bool {
        !self.is_native() && !self.is_bool()
    }

    pub(crate) fn is_bool(self) -> bool {
        self.width() == 1
    }

    /// The narrowest width that SPIR-V computes in and that holds a lane.
    pub(crate) fn native_width(self) -> u32 {
        self.width().next_power_of_two().max(8)
    }

    pub(crate) fn is_native(self) -> bool {
        self.width() == self.native_width()
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.scalar {
            _ if self.lanes != 1 => write!(f, "<{} x {}>", self.lanes, self.lane()),
            Scalar::Int(width) => write!(f, "i{width}"),
            Scalar::Float(16) => f.write_str("half"),
            Scalar::Float(32) => f.write_str("float"),
            Scalar::Float(_) => f.write_str("double"),
        }
    }
}
