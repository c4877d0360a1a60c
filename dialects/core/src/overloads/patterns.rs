//! The words in which overloads on numbers are written. `koine doc` shows them as they stand in a table.

#![expect(missing_docs, reason = "`koine doc core` has the table of them")]

use super::{Extent, Lane, Pattern, Scalars};
use crate::types::Scalar;

pub const ANY: Scalars = |_| true;
pub const BOOL: Scalars = Scalar::is_bool;
pub const FLOAT: Scalars = Scalar::is_float;
pub const INTEGER: Scalars = Scalar::is_integer;
pub const NUMBER: Scalars = |scalar| !scalar.is_bool();
pub const SIGNED_OR_FLOAT: Scalars = |scalar| scalar.is_signed() || scalar.is_float();
pub const INTEGER_OR_BOOL: Scalars = |scalar| !scalar.is_float();
pub const F16_OR_F32: Scalars = |scalar| matches!(scalar, Scalar::F16 | Scalar::F32);
pub const ONLY_F32: Scalars = |scalar| scalar == Scalar::F32;

const N: Extent = Extent::Variable { index: 0, least: 1 };
pub const C: Extent = Extent::Variable { index: 1, least: 2 };
pub const R: Extent = Extent::Variable { index: 2, least: 2 };
pub const K: Extent = Extent::Variable { index: 3, least: 2 };

pub const fn vector(length: Extent) -> Pattern {
    Pattern::Lanes(Lane::Chosen, length)
}

pub const fn matrix(columns: Extent, rows: Extent) -> Pattern {
    Pattern::Matrix(columns, rows)
}

const fn fixed(scalar: Scalar, lanes: u32) -> Pattern {
    Pattern::Lanes(Lane::Only(scalar), Extent::Only(lanes))
}

pub const S: Pattern = vector(Extent::Only(1));
pub const T: Pattern = vector(N);
pub const V: Pattern = vector(R);
pub const V3: Pattern = vector(Extent::Only(3));
pub const BOOLS: Pattern = Pattern::Lanes(Lane::Only(Scalar::Bool), N);
pub const I32S: Pattern = Pattern::Lanes(Lane::Only(Scalar::I32), N);
pub const INTEGERS: Pattern = Pattern::Lanes(Lane::AnyInteger, N);
pub const INDEX: Pattern = Pattern::Lanes(Lane::AnyInteger, Extent::Only(1));
pub const I1: Pattern = fixed(Scalar::Bool, 1);
pub const U16: Pattern = fixed(Scalar::U16, 1);
pub const I32: Pattern = fixed(Scalar::I32, 1);
pub const U32: Pattern = fixed(Scalar::U32, 1);
pub const U64: Pattern = fixed(Scalar::U64, 1);
pub const F32: Pattern = fixed(Scalar::F32, 1);
pub const F64: Pattern = fixed(Scalar::F64, 1);
pub const F16X2: Pattern = fixed(Scalar::F16, 2);
pub const F32X2: Pattern = fixed(Scalar::F32, 2);
pub const F32X3: Pattern = fixed(Scalar::F32, 3);
pub const F32X4: Pattern = fixed(Scalar::F32, 4);
pub const I32X4: Pattern = fixed(Scalar::I32, 4);
pub const U32X2: Pattern = fixed(Scalar::U32, 2);
pub const U32X4: Pattern = fixed(Scalar::U32, 4);
