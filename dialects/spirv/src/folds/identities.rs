//! The integer and boolean ops whose result is known from one operand, or from their being the same.

use crate::attributes::TypedConstant;
use crate::evaluate::uniform_bits;
use crate::form::Form;
use crate::grammar::{Opcode, op};
use crate::structural::zero;
use crate::types::{Pointer, component};
use koine_ir::definition::{Folded, Traits};
use koine_ir::{Attr, Op, Type, Value};

/// A constant whose lanes all have one of these values.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Special {
    Zero,
    One,
    /// Every bit is set, as it is in `true`.
    Ones,
}

fn special(op: Op<'_>, constant: Option<TypedConstant>) -> Option<Special> {
    let constant = constant?;
    let (width, _) = component(op.context(), constant.ty).as_integer(op.context())?;
    match uniform_bits(op.context(), constant)? {
        0 => Some(Special::Zero),
        bits if bits.count_ones() == width => Some(Special::Ones),
        1 => Some(Special::One),
        _ => None,
    }
}

pub(super) fn simplify(
    op: Op<'_>,
    opcode: Opcode,
    constants: &[Option<TypedConstant>],
) -> Option<Folded> {
    let folded = match *constants {
        [_] => unary(op, opcode)?.into(),
        [left, right] => binary(op, opcode, 0, 1, special(op, right)).or_else(|| {
            if op.has(Traits::COMMUTATIVE) {
                binary(op, opcode, 1, 0, special(op, left))
            } else {
                None
            }
        })?,
        [condition, if_true, if_false] if opcode == op::Select => {
            let is_condition = special(op, if_true) == Some(Special::Ones)
                && special(op, if_false) == Some(Special::Zero);
            match special(op, condition) {
                Some(Special::Zero) => op.operand(2).into(),
                Some(_) => op.operand(1).into(),
                None if op.operand(1) == op.operand(2) => op.operand(1).into(),
                None if is_condition && op.operand(0).ty() == op.result(0).ty() => {
                    op.operand(0).into()
                }
                None => return None,
            }
        }
        _ => return None,
    };
    Some(folded)
}

fn unary(op: Op<'_>, opcode: Opcode) -> Option<Value<'_>> {
    let operand = op.operand(0);
    match opcode {
        op::CopyObject | op::AccessChain | op::InBoundsAccessChain => Some(operand),
        op::Bitcast if operand.ty() == op.result(0).ty() => Some(operand),
        op::LogicalNot | op::Not | op::SNegate | op::Bitcast | op::Transpose => {
            let inner = operand.defining_op()?;
            let is_undone = Form::of(inner)?.opcode == opcode && super::can_rewrite(inner);
            // An address that has been a number may have another meaning than the one it came from.
            let is_pointer = Pointer::of(op.context(), op.result(0).ty()).is_some();
            if is_undone && !is_pointer {
                Some(inner.operand(0))
            } else {
                None
            }
        }
        _ => None,
    }
}

/// `known` is what the operand at `other` is.
fn binary(
    op: Op<'_>,
    opcode: Opcode,
    this: usize,
    other: usize,
    known: Option<Special>,
) -> Option<Folded> {
    use Special::{One, Ones, Zero};
    let is_same = op.operand(this) == op.operand(other);
    let is_scalar_test = op.result(0).ty() == Type::I1;
    let kept = match (opcode, known) {
        (
            op::IAdd
            | op::ISub
            | op::BitwiseOr
            | op::BitwiseXor
            | op::LogicalOr
            | op::LogicalNotEqual,
            Some(Zero),
        )
        | (op::ShiftLeftLogical | op::ShiftRightLogical | op::ShiftRightArithmetic, Some(Zero))
        | (op::IMul | op::SDiv | op::UDiv, Some(One))
        | (op::BitwiseAnd | op::LogicalAnd | op::LogicalEqual, Some(Ones)) => this,
        (op::IMul | op::BitwiseAnd | op::LogicalAnd, Some(Zero))
        | (op::BitwiseOr | op::LogicalOr, Some(Ones)) => other,
        (op::BitwiseAnd | op::BitwiseOr | op::LogicalAnd | op::LogicalOr, _) if is_same => this,
        (op::ISub | op::BitwiseXor, _) if is_same => {
            return Some(zero(op.context(), op.result(0).ty())?.into());
        }
        (op::IEqual | op::LogicalEqual, _) if is_same && is_scalar_test => {
            return Some(Attr::bool(true).into());
        }
        (op::INotEqual | op::LogicalNotEqual, _) if is_same && is_scalar_test => {
            return Some(Attr::bool(false).into());
        }
        _ => return None,
    };
    Some(op.operand(kept).into())
}
