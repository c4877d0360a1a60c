//! What the locals of a function have become, and so the lowered value of any operand.

use super::built_in_reads::BuiltInAddress;
use super::wide_integers::Wide;
use crate::lower::function::emit::{Emitter, Num, Val, pointers, split};
use crate::lower::refusal::Refusal;
use crate::lower::{constants, variables};
use crate::tree::{Function, Local, Name, Operand, Value};
use crate::types::Ty;
use koine_ir::limits::with_stack;

/// What a local has become.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Binding {
    Value(Val),
    BuiltIn(BuiltInAddress),
    Wide(Wide, Ty),
}

pub(crate) struct Locals<'a> {
    /// Both go by local.
    names: &'a [Name],
    bindings: Vec<Option<Binding>>,
}

impl<'a> Locals<'a> {
    pub(crate) fn new(function: &'a Function) -> Self {
        Self {
            names: &function.names,
            bindings: vec![None; function.names.len()],
        }
    }

    pub(crate) fn name(&self, local: Local) -> Name {
        self.names[local.0]
    }

    pub(crate) fn define(&mut self, local: Local, binding: Binding) {
        self.bindings[local.0] = Some(binding);
    }

    pub(super) fn get(&self, local: Local) -> Option<Binding> {
        self.bindings[local.0]
    }

    /// A value that can go anywhere.
    pub(crate) fn operand(&self, out: &mut Emitter, operand: &Operand) -> Result<Val, Refusal> {
        let value = self.address(out, operand)?;
        pointers::check_class(out, value)?;
        Ok(value)
    }

    /// A value that, if it is a pointer, may be in another storage class than its type says.
    pub(super) fn address(&self, out: &mut Emitter, operand: &Operand) -> Result<Val, Refusal> {
        let ty = operand.ty;
        let lowered = out.module.ty(ty)?;
        out.note_value_of(ty);
        let value = match (&operand.value, ty) {
            (&Value::Local(local), _) => self.value_of(out, local, ty)?,
            (&Value::Global(id), _) => {
                let address = variables::address(out.module, id)?;
                Val {
                    id: out.address_of(address.symbol, address.lowered),
                    ty: address.ty,
                }
            }
            (Value::Expression(expression), _) => {
                let result = with_stack(|| super::compute(out, self, expression))?;
                result.ok_or_else(|| Refusal::new("expected a value"))?
            }
            (_, Ty::Split(shape)) => split::constant(out, operand, shape)?,
            _ => {
                let value = constants::lower(out.module, operand)?;
                Val {
                    id: out.constant(value, lowered),
                    ty,
                }
            }
        };
        out.expect(value.ty, ty)?;
        Ok(value)
    }

    /// The value of `local`, where a use says that it is a `ty`.
    fn value_of(&self, out: &Emitter, local: Local, ty: Ty) -> Result<Val, Refusal> {
        match self.get(local) {
            Some(Binding::Value(value)) => Ok(value),
            Some(Binding::Wide(_, found)) => Err(out.mismatch(found, &out.types.describe(ty))),
            Some(Binding::BuiltIn(_)) => Err(Refusal::new(
                "a built-in variable can only be loaded from, at a constant offset",
            )),
            None => {
                let name = self.name(local).spelled(out.context);
                Err(Refusal::new(format!(
                    "`%{name}` is not a value that is defined before this use"
                )))
            }
        }
    }

    pub(crate) fn number(&self, out: &mut Emitter, operand: &Operand) -> Result<Num, Refusal> {
        let value = self.operand(out, operand)?;
        out.as_number(value)
    }

    pub(crate) fn int(&self, out: &mut Emitter, operand: &Operand) -> Result<Num, Refusal> {
        let value = self.operand(out, operand)?;
        out.as_int(value)
    }

    /// The first two of `operands`, which must be of one type.
    pub(super) fn pair(
        &self,
        out: &mut Emitter,
        operands: &[Operand],
    ) -> Result<[Val; 2], Refusal> {
        let first = self.operand(out, &operands[0])?;
        let second = self.operand(out, &operands[1])?;
        out.expect(second.ty, first.ty)?;
        Ok([first, second])
    }
}
