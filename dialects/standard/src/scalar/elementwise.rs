//! The interface of ops that compute each element of a result from the same element of their operands.

use super::{Complex, Float, Int, Scalar, ScalarType};
use crate::common::constraints::lane_type;
use koine_ir::Op;
use koine_ir::definition::Interface;
use num_complex::Complex64;
use std::fmt;

/// Why an op has no result, not even poison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Undefined {
    /// An integer is divided by zero.
    DivisionByZero,
    /// A quotient does not fit.
    Overflow,
    /// An operand comes from memory that was never written.
    Unwritten,
    /// The operands are not of the kind that the function takes.
    WrongOperands,
}

/// The rest of a sentence that starts with the op's name.
impl fmt::Display for Undefined {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::DivisionByZero => "divides by zero",
            Self::Overflow => "has a quotient that does not fit",
            Self::Unwritten => "uses an element that was never written",
            Self::WrongOperands => "cannot be computed for these types",
        })
    }
}

/// What an op computes from one element of each operand. With it the op can be run, on vectors and tensors
/// too, and [`fold_elementwise`](super::fold_elementwise) folds it.
///
/// Floats are widened to `f64`, and the result is rounded to the op's type.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Elementwise {
    /// Of one integer.
    Int(fn(Int) -> Int),
    /// Of two integers.
    Ints(fn(Int, Int) -> Int),
    /// Of two integers, for some of which it is poison or undefined.
    CheckedInts(fn(Int, Int) -> Result<Scalar, Undefined>),
    /// A test of two integers.
    IntTest(fn(Int, Int) -> bool),
    /// Of one float.
    Float(fn(f64) -> f64),
    /// Of two floats.
    Floats(fn(f64, f64) -> f64),
    /// A test of two floats.
    FloatTest(fn(f64, f64) -> bool),
    /// Of one complex number.
    Complex(fn(Complex64) -> Complex64),
    /// Of two complex numbers.
    Complexes(fn(Complex64, Complex64) -> Complex64),
    /// Of any numbers, given the type of the result. `None` says that they are of the wrong kind.
    Any(fn(&[Scalar], ScalarType) -> Option<Scalar>),
    /// The one that the op's properties pick.
    Chosen(fn(Op<'_>) -> Option<Elementwise>),
    /// One for each result.
    PerResult(&'static [Elementwise]),
}

impl Interface for Elementwise {
    fn name(&self) -> &'static str {
        "Elementwise"
    }
}

/// What one result of one op is computed by.
#[derive(Clone, Copy, Debug)]
pub struct Function {
    /// Neither `Chosen` nor `PerResult`.
    elementwise: Elementwise,
    result: ScalarType,
}

impl Function {
    /// That of the result at `position`, if the op is [`Elementwise`] and the result's type is a [`ScalarType`].
    pub fn of(op: Op<'_>, position: usize) -> Option<Self> {
        let mut elementwise = *op.interface::<Elementwise>()?;
        if let Elementwise::Chosen(choose) = elementwise {
            elementwise = choose(op)?;
        }
        if let Elementwise::PerResult(each) = elementwise {
            elementwise = *each.get(position)?;
        }
        let lane = lane_type(op.context(), op.results().get(position)?.ty());
        Some(Self::new(elementwise, ScalarType::of(op.context(), lane)?))
    }

    /// One that gives a `result`, apart from any op.
    pub fn new(elementwise: Elementwise, result: ScalarType) -> Self {
        Self {
            elementwise,
            result,
        }
    }

    /// The result for one element of each operand.
    #[inline(always)]
    pub fn apply(&self, operands: &[Scalar]) -> Result<Scalar, Undefined> {
        use Elementwise as Of;
        Ok(match (self.elementwise, operands) {
            (Of::Floats(compute), &[Scalar::Float(left), Scalar::Float(right)]) => {
                let result = compute(left.value(), right.value());
                Float::nearest(with_usual_nan(result, &[left, right]), left.kind())
            }
            (Of::Ints(compute), &[Scalar::Int(left), Scalar::Int(right)]) => {
                Scalar::Int(compute(left, right))
            }
            (Of::CheckedInts(compute), &[Scalar::Int(left), Scalar::Int(right)]) => {
                compute(left, right)?
            }
            (Of::IntTest(test), &[Scalar::Int(left), Scalar::Int(right)]) => {
                test(left, right).into()
            }
            (Of::FloatTest(test), &[Scalar::Float(left), Scalar::Float(right)]) => {
                test(left.value(), right.value()).into()
            }
            (Of::Int(compute), &[Scalar::Int(only)]) => Scalar::Int(compute(only)),
            (Of::Float(compute), &[Scalar::Float(only)]) => {
                Float::nearest(with_usual_nan(compute(only.value()), &[only]), only.kind())
            }
            (Of::Complex(compute), &[Scalar::Complex(only)]) => {
                Complex::nearest(compute(only.value()), only.real().kind())
            }
            (Of::Complexes(compute), &[Scalar::Complex(left), Scalar::Complex(right)]) => {
                Complex::nearest(compute(left.value(), right.value()), left.real().kind())
            }
            (Of::Any(compute), _) if operands.iter().all(|operand| operand.is_defined()) => {
                compute(operands, self.result).ok_or(Undefined::WrongOperands)?
            }
            _ if operands.contains(&Scalar::Unwritten) => return Err(Undefined::Unwritten),
            _ if operands.contains(&Scalar::Poison) => Scalar::Poison,
            _ => return Err(Undefined::WrongOperands),
        })
    }
}

/// Processors differ in the sign of a new NaN, and a folded constant must not.
#[inline]
fn with_usual_nan(result: f64, operands: &[Float]) -> f64 {
    const QUIET_NAN: u64 = 0x7ff8 << 48;
    if result.is_nan() && !operands.iter().any(|operand| operand.value().is_nan()) {
        return f64::from_bits(QUIET_NAN);
    }
    result
}
