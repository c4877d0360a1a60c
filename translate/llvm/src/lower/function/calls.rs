//! Calls. A function that the module defines is always called, whatever its name.

use super::library::Callee;
use super::{Lowerer, Val};
use crate::lower::Lowered;
use crate::tree::{Function, GlobalId, GlobalKind, Instruction, Sign, Value};
use crate::types::{Shape, Ty};
use koine_ir::{Attr, Diagnostic, Type};
use koine_spirv::grammar::op;
use koine_spirv::instruction::Operand;

/// A call of an intrinsic or of a function of the library.
pub(super) struct Call<'a> {
    /// Without its mangling, or the types that end the name of an intrinsic.
    pub(super) name: &'a str,
    /// That of the first parameter, or of what that points to, as the mangling has it.
    pub(super) sign: Sign,
    /// The shape of the same.
    pub(super) element: Option<Shape>,
    pub(super) arguments: Vec<Val>,
    /// That of the instruction, or of the piece of it that this call computes.
    pub(super) result_type: Ty,
    pub(super) instruction: &'a Instruction,
}

impl Call<'_> {
    pub(super) fn result(&self) -> Ty {
        self.result_type
    }

    pub(super) fn misuse(&self) -> Diagnostic {
        Diagnostic::error(
            self.instruction.location,
            format!(
                "these are not the arguments and the result of `{}`",
                self.name
            ),
        )
    }

    pub(super) fn unsupported(&self) -> Diagnostic {
        Diagnostic::error(
            self.instruction.location,
            format!("`{}` is not supported", self.name),
        )
    }
}

impl<'a> Lowerer<'_, 'a> {
    pub(super) fn call(&mut self, instruction: &'a Instruction) -> Lowered<Option<Val>> {
        let unit = self.shared.unit;
        let operands = &instruction.operands[1..];
        let Value::Global(id) = instruction.operands[0].value else {
            return Err(self.error("SPIR-V has no calls through pointers"));
        };
        let id = unit.resolved(id);
        let global = &unit.globals[id.0];
        let name = unit.globals[id.0]
            .name
            .given(self.context)
            .unwrap_or_default();
        let result = match (&global.kind, Callee::named(name)) {
            (GlobalKind::Variable(_), _) => return Err(self.error("a variable cannot be called")),
            _ if name.starts_with("llvm.") => self.intrinsic(name, instruction)?,
            (GlobalKind::Function(source), Some(callee)) if source.blocks.is_empty() => {
                let arguments = operands
                    .iter()
                    .map(|operand| self.address(operand))
                    .collect::<Lowered<_>>()?;
                self.library_call(callee, arguments, instruction)?
            }
            (GlobalKind::Function(source), _) => {
                let arguments = operands
                    .iter()
                    .map(|operand| self.operand(operand))
                    .collect::<Lowered<Vec<_>>>()?;
                self.call_function(id, source, &arguments)?
            }
            _ => return Err(self.error("this function is not declared")),
        };
        self.expect(instruction.ty, result.map_or(Ty::Void, |result| result.ty))
            .map(|()| result)
    }

    pub(super) fn call_function(
        &mut self,
        id: GlobalId,
        callee: &Function,
        arguments: &[Val],
    ) -> Lowered<Option<Val>> {
        let (inputs, result) = self.shared.signature(id, callee)?;
        if arguments.len() != inputs.len() {
            return Err(self.error(format!(
                "the function takes {} arguments, not {}",
                inputs.len(),
                arguments.len()
            )));
        }
        let mut operands = vec![Operand::Reference(Attr::symbol(
            self.context,
            self.shared.symbol(id),
        ))];
        for ((&argument, parameter), ty) in arguments.iter().zip(&callee.parameters).zip(inputs) {
            self.expect(argument.ty, parameter.ty)?;
            operands.push(self.coerce(argument, ty).into());
        }
        self.shared.is_used[id.0] = true;
        self.shared.callers[id.0].push(self.id);
        self.try_insert(
            op::FunctionCall,
            Some(result.unwrap_or(Type::NONE)),
            &operands,
        );
        Ok(self.newest.map(|id| Val {
            id,
            ty: callee.result,
        }))
    }
}
