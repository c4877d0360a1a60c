//! Sets of types that an operand or a result may be asked to be in, each with words for it.

use super::facts::{Container, Numeric, Scalar, Ty};
use crate::grammar::{Opcode, op};
use std::fmt;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Components {
    Bool,
    Int,
    Unsigned,
    Float,
    Number,
    IntOrBool,
    Any,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Count {
    One,
    Exactly(u32),
    Vector,
    /// A scalar or a vector.
    Any,
    /// Those, or a cooperative matrix.
    Cells,
}

/// A set of numeric types.
#[derive(Clone, Copy)]
pub(super) struct Numbers {
    components: Components,
    count: Count,
    /// Empty for any.
    widths: &'static [u32],
    has_result_count: bool,
    has_result_width: bool,
}

/// A set of types.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    /// That of any value.
    Any,
    Numbers(Numbers),
    /// The result's type.
    Result,
    /// The type of the result's components.
    ResultComponent,
    /// The type of the operand at this position.
    Like(usize),
    /// A type that this instruction declares.
    Declared(Opcode),
    Pointer,
    /// A pointer to a type that this instruction declares.
    PointerTo(Opcode),
}

const fn scalar(components: Components) -> Shape {
    Shape::Numbers(Numbers {
        components,
        count: Count::One,
        widths: &[],
        has_result_count: false,
        has_result_width: false,
    })
}

pub(super) const BOOL: Shape = scalar(Components::Bool);
pub(super) const INT: Shape = scalar(Components::Int);
pub(super) const UINT: Shape = scalar(Components::Unsigned);
pub(super) const FLOAT: Shape = scalar(Components::Float);
pub(super) const NUMBER: Shape = scalar(Components::Number);
pub(super) const SCALAR: Shape = scalar(Components::Any);
pub(super) const BOOLS: Shape = BOOL.or_vector();
pub(super) const INTS: Shape = INT.or_vector();
pub(super) const UINTS: Shape = UINT.or_vector();
pub(super) const FLOATS: Shape = FLOAT.or_vector();
pub(super) const NUMBERS: Shape = NUMBER.or_vector();
pub(super) const SCALARS: Shape = SCALAR.or_vector();
pub(super) const INTS_OR_BOOLS: Shape = scalar(Components::IntOrBool).or_vector();
pub(super) const I32: Shape = INT.bits(&[32]);
pub(super) const U32: Shape = UINT.bits(&[32]);
pub(super) const F32: Shape = FLOAT.bits(&[32]);
pub(super) const VOID: Shape = Shape::Declared(op::TypeVoid);

/// Builders, for a set of numeric types.
impl Shape {
    pub(super) const fn numbers(self) -> Numbers {
        match self {
            Self::Numbers(numbers) => numbers,
            _ => panic!("only a set of numeric types has widths and counts"),
        }
    }

    const fn with_count(self, count: Count) -> Self {
        Self::Numbers(Numbers {
            count,
            ..self.numbers()
        })
    }

    pub(super) const fn or_vector(self) -> Self {
        self.with_count(Count::Any)
    }

    pub(super) const fn or_cooperative(self) -> Self {
        self.with_count(Count::Cells)
    }

    pub(super) const fn vector(self) -> Self {
        self.with_count(Count::Vector)
    }

    /// A scalar for 1, and otherwise a vector.
    pub(super) const fn times(self, count: u32) -> Self {
        self.with_count(if count == 1 {
            Count::One
        } else {
            Count::Exactly(count)
        })
    }

    pub(super) const fn bits(self, widths: &'static [u32]) -> Self {
        Self::Numbers(Numbers {
            widths,
            ..self.numbers()
        })
    }

    pub(super) const fn as_long_as_result(self) -> Self {
        Self::Numbers(Numbers {
            has_result_count: true,
            ..self.numbers()
        })
    }

    pub(super) const fn as_wide_as_result(self) -> Self {
        Self::Numbers(Numbers {
            has_result_width: true,
            ..self.numbers()
        })
    }

    /// Whether a set of numeric types has `ty`, where the result plays no part.
    pub(super) fn has(self, ty: Ty<'_>) -> bool {
        self.numbers().has(ty, ty)
    }
}

impl Numbers {
    #[inline]
    pub(super) fn has(self, ty: Ty<'_>, result: Ty<'_>) -> bool {
        let Some(found) = ty.numeric() else {
            return false;
        };
        let has_components = match self.components {
            Components::Bool => found.scalar == Scalar::Bool,
            Components::Int => found.is_integer(),
            Components::Unsigned => found.scalar == Scalar::Unsigned,
            Components::Float => found.is_float(),
            Components::Number => found.scalar != Scalar::Bool,
            Components::IntOrBool => !found.is_float(),
            Components::Any => true,
        };
        let has_count = match self.count {
            Count::One => found.container == Container::Scalar,
            Count::Exactly(count) => {
                found.container == Container::Vector
                    && found.lanes.is_none_or(|lanes| lanes == count)
            }
            Count::Vector => found.container == Container::Vector,
            Count::Any => found.container != Container::CooperativeMatrix,
            Count::Cells => true,
        };
        let has_width = self.widths.is_empty() || self.widths.contains(&found.width);
        has_components
            && has_count
            && has_width
            && (ty == result || self.fits_result(found, result))
    }

    fn fits_result(self, found: Numeric, result: Ty<'_>) -> bool {
        let Some(wanted) = result.numeric() else {
            return true;
        };
        let is_matrix = |numeric: Numeric| numeric.container == Container::CooperativeMatrix;
        let is_as_long = match (found.lanes, wanted.lanes) {
            (Some(found), Some(wanted)) => found == wanted,
            _ => is_matrix(found) == is_matrix(wanted),
        };
        (is_as_long || !self.has_result_count)
            && (found.width == wanted.width || !self.has_result_width)
    }
}

impl fmt::Display for Numbers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (article, noun) = match self.components {
            Components::Bool => ("a", "boolean"),
            Components::Int => ("an", "integer"),
            Components::Unsigned => ("an", "unsigned integer"),
            Components::Float => ("a", "float"),
            Components::Number => ("a", "number"),
            Components::IntOrBool => ("an", "integer or boolean"),
            Components::Any => ("a", "scalar"),
        };
        let widths: Vec<_> = self.widths.iter().map(u32::to_string).collect();
        let bits = if widths.is_empty() {
            String::new()
        } else {
            format!(" of {} bits", widths.join(" or "))
        };
        match self.count {
            Count::One => write!(f, "{article} {noun}{bits}")?,
            Count::Exactly(count) => write!(f, "a vector of {count} {noun}s{bits}")?,
            Count::Vector => write!(f, "a vector of {noun}s{bits}")?,
            Count::Any => write!(f, "{article} {noun}{bits} or a vector of them")?,
            Count::Cells => write!(
                f,
                "{article} {noun}{bits}, or a vector or cooperative matrix of them"
            )?,
        }
        match (self.has_result_count, self.has_result_width) {
            (true, true) => f.write_str(", as long and as wide as its result"),
            (true, false) => f.write_str(", as long as its result"),
            (false, true) => f.write_str(", as wide as its result"),
            (false, false) => Ok(()),
        }
    }
}
