//! Reads entry points and their execution modes.

use super::resolver::Resolver;
use crate::binary::{Fault, Inst};
use crate::grammar::{self, ExecutionModel, op};
use crate::operand::{Operand, operands_to_attrs};
use crate::ops::{self, ENTRY_NAME};
use crate::word::word_attr;
use koine_ir::syntax::without_suffix;
use koine_ir::{Attr, NewOp};
impl<'a> Resolver<'a> {
    pub(crate) fn entry_point(&mut self, inst: Inst<'a>) -> Result<NewOp<'a>, Fault> {
        let context = self.context;
        let operands = self.operands(inst, inst.opcode, inst.operands)?;
        let attrs = operands_to_attrs(context, inst.opcode.operands().iter(), &operands);
        let has_model = inst.opcode == op::EntryPoint;
        let [function, name, ref interface @ ..] = attrs[usize::from(has_model)..] else {
            return Err(inst.fault("it has too few operands"));
        };
        let def = if has_model {
            ops::EntryPoint::DEF
        } else {
            ops::GraphEntryPoint::DEF
        };
        let mut op = self.start(def, inst);
        if has_model {
            ops::EntryPoint::EXECUTION_MODEL_KEY.set_on(&mut op, ExecutionModel(inst.operands[0]));
        }
        // A reference that is no symbol is kept, for the verifier to refuse.
        op.attr(ops::EntryPoint::FN_KEY.name(), function);
        op.attr(
            ops::EntryPoint::INTERFACE_KEY.name(),
            Attr::array(context, interface.iter().copied()),
        );
        let implied = function
            .as_symbol(context)
            .map(|symbol| Attr::string(context, without_suffix(symbol.as_str(context))));
        if implied != Some(name) {
            op.attr(ENTRY_NAME, name);
        }
        Ok(op)
    }

    pub(crate) fn execution_mode(&mut self, inst: Inst<'a>) -> Result<NewOp<'a>, Fault> {
        let context = self.context;
        let [
            Operand::Reference(function),
            Operand::Literal(mode),
            ref parameters @ ..,
        ] = *self.operands(inst, inst.opcode, inst.operands)?
        else {
            return Err(inst.fault("it has too few operands"));
        };
        let mut values = Vec::new();
        for &parameter in parameters {
            match (inst.opcode, parameter) {
                (op::ExecutionModeId, Operand::Reference(reference)) => values.push(reference),
                (op::ExecutionMode, Operand::Literal(word)) => {
                    values.push(word_attr(context, word))
                }
                _ => {
                    let message =
                        "this mode needs the other of OpExecutionMode and OpExecutionModeId";
                    return Err(inst.fault(message));
                }
            }
        }
        let def = if inst.opcode == op::ExecutionMode {
            ops::ExecutionMode::DEF
        } else {
            ops::ExecutionModeId::DEF
        };
        let mut op = self.start(def, inst);
        op.attr(ops::ExecutionMode::FN_KEY.name(), function);
        ops::ExecutionMode::EXECUTION_MODE_KEY.set_on(&mut op, grammar::ExecutionMode(mode));
        ops::ExecutionMode::VALUES_KEY.set_on(&mut op, Attr::array(context, values));
        Ok(op)
    }
}
