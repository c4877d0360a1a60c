//! Finds the lowered value of an operand, and checks its type.

use super::{Binding, Lowerer, Num, Val};
use crate::lower::Lowered;
use crate::tree::{Instruction, Operand, Value};
use crate::types::Ty;
use koine_ir::Diagnostic;
use koine_ir::limits::with_stack;

impl<'a> Lowerer<'_, 'a> {
    /// A value that can go anywhere.
    pub(super) fn operand(&mut self, operand: &'a Operand) -> Lowered<Val> {
        self.address(operand)
            .and_then(|value| self.well_placed(value))
    }

    /// Refuses a pointer that is in another storage class than its type says.
    pub(super) fn well_placed(&self, value: Val) -> Lowered<Val> {
        let is_misplaced = value.ty.is_pointer()
            && self
                .pointer_type(value)
                .is_ok_and(|pointer| Ty::Pointer(pointer.storage_class) != value.ty);
        self.shared.require(
            !is_misplaced,
            "a pointer to a global variable in address space 0 cannot be passed on",
        )?;
        Ok(value)
    }

    /// A value that, if it is a pointer, may be in another storage class than its type says.
    pub(super) fn address(&mut self, operand: &'a Operand) -> Lowered<Val> {
        let ty = operand.ty;
        self.shared.ty(ty)?;
        self.note_type(ty);
        let value = match &operand.value {
            Value::Local(local) => {
                let name = || self.source.names[local.0].spelled(self.context);
                match self.bindings[local.0] {
                    Some(Binding::Value(value)) => value,
                    Some(Binding::Wide(_, found)) => {
                        return Err(self.mismatch(found, &self.types.describe(ty)));
                    }
                    Some(Binding::BuiltIn(_)) => {
                        return Err(self.error(
                            "a built-in variable can only be loaded from, at a constant offset",
                        ));
                    }
                    None => {
                        return Err(self.error(format!(
                            "`%{}` is not a value that is defined before this use",
                            name()
                        )));
                    }
                }
            }
            &Value::Global(id) => {
                let (symbol, own, declared) = self.shared.variable_address(id)?;
                Val {
                    id: self.address_of(symbol, own),
                    ty: declared,
                }
            }
            Value::Expression(expression) => with_stack(|| self.compute(expression))?
                .ok_or_else(|| self.error("expected a value"))?,
            _ if let Ty::Split(shape) = ty => self.split_constant(operand, shape)?,
            _ => {
                let value = self.shared.constant(operand)?;
                let lowered = self.shared.ty(ty)?;
                Val {
                    id: self.constant(value, lowered),
                    ty,
                }
            }
        };
        self.expect(value.ty, ty).map(|()| value)
    }

    pub(super) fn expect(&self, found: Ty, expected: Ty) -> Lowered {
        if found == expected {
            Ok(())
        } else {
            Err(self.mismatch(found, &self.types.describe(expected)))
        }
    }

    pub(super) fn mismatch(&self, found: Ty, expected: &str) -> Diagnostic {
        self.error(format!(
            "expected {expected}, found {}",
            self.types.describe(found)
        ))
    }

    pub(super) fn as_number(&self, Val { id, ty }: Val) -> Lowered<Num> {
        ty.shape()
            .map(|shape| Num { id, shape })
            .ok_or_else(|| self.mismatch(ty, "a number or a vector"))
    }

    pub(super) fn as_ints(&self, value: Val) -> Lowered<Num> {
        self.as_number(value)
            .ok()
            .filter(|number| !number.shape.is_float())
            .ok_or_else(|| self.mismatch(value.ty, "integers"))
    }

    pub(super) fn as_int(&self, value: Val) -> Lowered<Num> {
        self.as_ints(value)
            .ok()
            .filter(|number| number.shape.lanes == 1)
            .ok_or_else(|| self.mismatch(value.ty, "one integer"))
    }

    pub(super) fn as_floats(&self, value: Val) -> Lowered<Num> {
        self.as_number(value)
            .ok()
            .filter(|number| number.shape.is_float())
            .ok_or_else(|| self.mismatch(value.ty, "floats"))
    }

    pub(super) fn number(&mut self, operand: &'a Operand) -> Lowered<Num> {
        self.operand(operand)
            .and_then(|value| self.as_number(value))
    }

    pub(super) fn int(&mut self, operand: &'a Operand) -> Lowered<Num> {
        self.operand(operand).and_then(|value| self.as_int(value))
    }

    pub(super) fn floats(&mut self, operand: &'a Operand) -> Lowered<Num> {
        self.operand(operand)
            .and_then(|value| self.as_floats(value))
    }

    /// The two operands of `instruction`, which are of one type.
    pub(super) fn pair(&mut self, instruction: &'a Instruction) -> Lowered<[Val; 2]> {
        let first = self.operand(&instruction.operands[0])?;
        let second = self.operand(&instruction.operands[1])?;
        self.expect(second.ty, first.ty).map(|()| [first, second])
    }

    pub(super) fn int_pair(&mut self, instruction: &'a Instruction) -> Lowered<[Num; 2]> {
        let [first, second] = self.pair(instruction)?;
        Ok([self.as_ints(first)?, self.as_ints(second)?])
    }

    pub(super) fn float_pair(&mut self, instruction: &'a Instruction) -> Lowered<[Num; 2]> {
        let [first, second] = self.pair(instruction)?;
        Ok([self.as_floats(first)?, self.as_floats(second)?])
    }
}
