//! Folds elementwise ops: by computing them where every operand is constant, and else by the laws that they declare.

use super::{Function, Scalar, ScalarType, constant_attr, constant_lanes};
use crate::common::constraints::lane_type;
use koine_ir::definition::{Folded, Folds, Interface, Traits};
use koine_ir::{Attr, Op};
use smallvec::SmallVec;

/// The identities of an op with two operands and a result of their type.
#[derive(Clone, Copy, Debug)]
pub struct Laws(pub &'static [Law]);

impl Interface for Laws {}

/// An identity. One about the right operand holds for the left too, if the op is commutative.
#[derive(Clone, Copy, Debug)]
pub enum Law {
    /// With this on the right, it gives its left operand.
    Keeps(Special),
    /// With this on the right, it gives that.
    Absorbs(Special),
    /// With this on the right, it gives zero.
    Vanishes(Special),
    /// With the same value twice, it gives that value.
    Idempotent,
    /// With the same value twice, it gives zero.
    Cancels,
}

/// A number that every type of its kind has.
#[derive(Clone, Copy, Debug)]
pub enum Special {
    /// The integer with these low bits.
    Int(i64),
    /// The least signed integer.
    Least,
    /// The greatest signed integer.
    Greatest,
    /// This float, with this sign. A NaN stands for any.
    Float(f64),
}

impl Special {
    fn is(self, number: Scalar) -> bool {
        match (self, number) {
            (Self::Int(value), Scalar::Int(int)) => int == int.with(value),
            (Self::Least, Scalar::Int(int)) => int.unsigned() == 1 << (int.width() - 1),
            (Self::Greatest, Scalar::Int(int)) => int.unsigned() == (1 << (int.width() - 1)) - 1,
            (Self::Float(value), Scalar::Float(float)) => {
                value.to_bits() == float.value().to_bits()
                    || value.is_nan() && float.value().is_nan()
            }
            _ => false,
        }
    }
}

/// A hook for `fold_with` that serves any [`Elementwise`](super::Elementwise) op, and uses its [`Laws`].
pub fn fold_elementwise(op: Op<'_>, constants: &[Option<Attr>]) -> Option<Folds> {
    if let Some(computed) = compute(op, constants) {
        return Some(computed);
    }
    let &[left, right] = constants else {
        return None;
    };
    let laws = op.interface::<Laws>()?;
    let mut folded = right.and_then(|right| with_constant(op, laws, 0, right));
    if folded.is_none() && op.has(Traits::COMMUTATIVE) {
        folded = left.and_then(|left| with_constant(op, laws, 1, left));
    }
    if folded.is_none() && op.operand(0) == op.operand(1) {
        folded = with_itself(op, laws);
    }
    Some(folded?.into())
}

fn compute(op: Op<'_>, constants: &[Option<Attr>]) -> Option<Folds> {
    if constants.contains(&None) {
        return None;
    }
    let context = op.context();
    let mut operands = SmallVec::<[_; 3]>::new();
    for &constant in constants {
        operands.push(constant_lanes(context, constant?)?);
    }
    let count = operands.iter().map(|lanes| lanes.len()).max()?;
    let has_poison = operands.iter().any(|lanes| lanes[..] == [Scalar::Poison]);
    let mut folds = Folds::new();
    for result in op.results() {
        let function = Function::of(op, result.position())?;
        let mut lanes = SmallVec::<[Scalar; 1]>::new();
        for lane in 0..count {
            let mut arguments = SmallVec::<[Scalar; 3]>::new();
            for operand in &operands {
                arguments.push(*operand.get(lane).or(operand.first())?);
            }
            let computed = function.apply(&arguments).ok()?;
            // As in MLIR, an op that would be the first to give poison stays for its author to find.
            if computed == Scalar::Poison && !has_poison {
                return None;
            }
            lanes.push(computed);
        }
        folds.push(Folded::Constant(constant_attr(
            context,
            result.ty(),
            &lanes,
        )?));
    }
    Some(folds)
}

/// `other` is the operand that is not at `kept`.
fn with_constant(op: Op<'_>, laws: &Laws, kept: usize, other: Attr) -> Option<Folded> {
    let [number] = constant_lanes(op.context(), other)?[..] else {
        return None;
    };
    for &law in laws.0 {
        match law {
            Law::Keeps(special) if special.is(number) => return Some(op.operand(kept).into()),
            Law::Absorbs(special) if special.is(number) => return Some(other.into()),
            Law::Vanishes(special) if special.is(number) => return zero(op),
            _ => {}
        }
    }
    None
}

fn with_itself(op: Op<'_>, laws: &Laws) -> Option<Folded> {
    for law in laws.0 {
        match law {
            Law::Idempotent => return Some(op.operand(0).into()),
            Law::Cancels => return zero(op),
            _ => {}
        }
    }
    None
}

fn zero(op: Op<'_>) -> Option<Folded> {
    let context = op.context();
    let ty = op.result(0).ty();
    let zero = ScalarType::of(context, lane_type(context, ty))?.with_bits(0);
    Some(constant_attr(context, ty, &[zero])?.into())
}
