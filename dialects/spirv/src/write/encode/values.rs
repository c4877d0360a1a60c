//! Gives each value an id. One that stands for something outside the function asks for it.

use super::encoder::Encoder;
use super::roles::Role;
use crate::attributes::NAME;
use crate::grammar::op;
use crate::instruction::{Instructions, Operand};
use crate::ops::{self};
use crate::write::code::{Request, Word};
use crate::write::notes::{notes_of, refuse_notes};
use koine_ir::limits::with_stack;
use koine_ir::{Attr, Diagnostic, Op, Value};
/// Marks a value whose id is being worked out. Only unreachable code can lead back to one.
const UNDER_WAY: u32 = u32::MAX;

impl<'a> Encoder<'a> {
    #[inline(always)]
    pub(crate) fn id(&mut self, value: Value<'a>) -> Result<u32, Diagnostic> {
        match self.ids[value.id().index()] {
            Some(id) if id != UNDER_WAY => Ok(id),
            _ => self.first_id(value),
        }
    }

    #[inline(never)]
    fn first_id(&mut self, value: Value<'a>) -> Result<u32, Diagnostic> {
        if self.ids[value.id().index()].replace(UNDER_WAY).is_some() {
            return Err(Diagnostic::error(
                value.location(),
                "this value is defined in terms of itself",
            ));
        }
        let id = self.new_id(value)?;
        self.ids[value.id().index()] = Some(id);
        Ok(id)
    }

    /// The id of `value`, or a new one for a result that has no value in the IR.
    pub(crate) fn id_or_new(&mut self, value: Option<Value<'a>>) -> Result<u32, Diagnostic> {
        match value {
            Some(value) => self.id(value),
            None => Ok(self.code.local()),
        }
    }

    fn new_id(&mut self, value: Value<'a>) -> Result<u32, Diagnostic> {
        let Some(op) = value.defining_op() else {
            return Ok(self.code.local());
        };
        match self.role(op) {
            Role::Global => self.global_id(op),
            Role::Selection | Role::Loop => {
                let merge = op.region(0).last_block().and_then(|block| block.first_op());
                let output = merge
                    .and_then(|merge| merge.operands().get(value.position()))
                    .ok_or_else(|| op.error("has not been verified"))?;
                with_stack(|| self.id(output))
            }
            _ => Ok(self.code.local()),
        }
    }

    pub(crate) fn global_id(&mut self, op: Op<'a>) -> Result<u32, Diagnostic> {
        let context = self.context;
        let request = if let Some(constant) = ops::Constant::stood_for_by(op) {
            let mut decorations = Attr::EMPTY_DICTIONARY;
            if ops::Constant::has_decorations(op) {
                decorations = notes_of(op).with_entry(context, NAME, None);
            }
            Request::Constant(constant, decorations)
        } else if let Some(constant) = ops::GraphConstant::of(op) {
            Request::Declaration {
                opcode: op::GraphConstantARM,
                ty: Some(op.result(0).ty()),
                words: vec![Word::Literal(constant.graph_constant_id())],
                notes: notes_of(op),
            }
        } else if let Some(wrapped) = op.children().next() {
            self.expression(op, wrapped)?
        } else {
            if op.attrs().len() > 1 {
                refuse_notes(op, notes_of(op))?;
            }
            Request::Reference(reference_of(op))
        };
        Ok(self.code.request(request, op.location()))
    }

    fn expression(&mut self, op: Op<'a>, wrapped: Op<'a>) -> Result<Request, Diagnostic> {
        for inner in op.children() {
            refuse_notes(inner, notes_of(inner))?;
        }
        let instruction = Instructions::new(self.context)
            .decode(wrapped)
            .ok_or_else(|| op.error("has not been verified"))?;
        let mut words = vec![Word::Literal(instruction.opcode.number().into())];
        for operand in instruction.operands {
            if let Operand::Value(value) = operand
                && let Some(source) =
                    ops::ReferenceOf::defining(wrapped.body().value(self.context, value))
            {
                let request = Request::Preceding(reference_of(*source));
                words.push(Word::Id(self.code.request(request, op.location())));
            } else {
                with_stack(|| self.push_operand(wrapped, operand, &mut words))?;
            }
        }
        Ok(Request::Declaration {
            opcode: op::SpecConstantOp,
            ty: Some(op.result(0).ty()),
            words,
            notes: notes_of(op),
        })
    }
}

/// What a `spirv.mlir.addressof`, `referenceof` or `idof` refers to: its one property.
fn reference_of(op: Op<'_>) -> Attr {
    op.def()
        .and_then(|def| op.attr(def.property_defs().first()?.name()))
        .unwrap_or(Attr::UNIT)
}
