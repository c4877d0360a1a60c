//! Encodes an instruction and its line.

use super::encoder::Encoder;
use super::signature_attrs::check_signature_attrs;
use crate::attributes::FORWARD_REFS;
use crate::form::Form;
use crate::grammar::{Opcode, Produces, op};
use crate::instruction::Operand;
use crate::write::code::{Request, Word};
use crate::write::extended::extended_of;
use crate::write::lines::{Line, line_of};
use crate::write::notes::{has_empty_name, notes_of, refuse_notes};
use crate::write::output::string_words;
use koine_ir::{Attr, Diagnostic, Location, Op};
impl<'a> Encoder<'a> {
    #[inline(always)]
    pub(crate) fn encode_instruction(&mut self, op: Op<'a>, form: &Form) -> Result<(), Diagnostic> {
        self.set_line(op)?;
        if !form.is_bare(op) || form.opcode.import().is_some() {
            return self.encode_any_instruction(op, form);
        }
        self.encode_result(op, form);
        for operand in op.operands() {
            let id = self.id(operand)?;
            self.code.words.push(Word::Id(id));
        }
        self.code.end(form.opcode, op.location());
        Ok(())
    }

    /// Starts an instruction with its result type and its result, where it has them. Returns the result.
    #[inline(always)]
    fn encode_result(&mut self, op: Op<'a>, form: &Form) -> Option<u32> {
        if form.produces == Produces::Nothing {
            return None;
        }
        let id = match op.results().next() {
            Some(result) => *self.ids[result.id().index()].get_or_insert_with(|| self.code.local()),
            None => self.code.local(),
        };
        if let Some(ty) = form.result_type(op) {
            let word = self.type_word(ty, op.location());
            self.code.words.push(word);
        }
        self.code.words.push(Word::Id(id));
        Some(id)
    }

    #[inline(never)]
    fn encode_any_instruction(&mut self, op: Op<'a>, form: &Form) -> Result<(), Diagnostic> {
        let location = op.location();
        let mut operands = std::mem::take(&mut self.operands);
        operands.clear();
        form.layout
            .decode(op, &mut operands)
            .ok_or_else(|| op.error("does not have the operands that its properties call for"))?;
        let extended = extended_of(op, &mut operands, form.opcode)?;
        let id = self.encode_result(op, form);
        let mut words = std::mem::take(&mut self.code.words);
        if let Some(extended) = extended {
            let set = self.code.request(Request::Import(extended.set), location);
            words.extend([Word::Id(set), Word::Literal(extended.number)]);
        }
        for &operand in operands.iter() {
            self.push_operand(op, operand, &mut words)?;
        }
        self.code.words = words;
        self.operands = operands;
        self.code.end(
            written_opcode(op, form.opcode, extended.is_some()),
            location,
        );

        let notes = notes_of(op);
        if form.opcode == op::FunctionCall {
            check_signature_attrs(op)?;
        }
        let takes_name = form.opcode.is_variable() || has_empty_name(self.context, notes);
        let name = match op.results().next() {
            Some(result) if takes_name => self.name_of(result),
            _ => None,
        };
        match id {
            Some(id) => self.code.note(id, notes, name, location),
            None => refuse_notes(op, notes)?,
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn push_operand(
        &mut self,
        op: Op<'a>,
        operand: Operand,
        words: &mut Vec<Word>,
    ) -> Result<(), Diagnostic> {
        match operand {
            Operand::Value(value) => {
                words.push(Word::Id(self.id(op.body().value(self.context, value))?))
            }
            Operand::Reference(reference) => words.push(Word::Id(
                self.code
                    .request(Request::Reference(reference), op.location()),
            )),
            Operand::Literal(word) => words.push(Word::Literal(word)),
            Operand::Text(text) => words.extend(
                string_words(text.as_bytes(self.context), op.location())?.map(Word::Literal),
            ),
        }
        Ok(())
    }

    /// Makes the line of `op` the one in force.
    #[inline(always)]
    pub(crate) fn set_line(&mut self, op: Op<'_>) -> Result<(), Diagnostic> {
        let may_have_line =
            op.other_attrs().next().is_some() || self.options.has_locations_as_lines;
        let line = if may_have_line {
            line_of(op, self.options)?
        } else {
            None
        };
        if self.line != line {
            self.line = line;
            self.emit_line(op.location());
        }
        Ok(())
    }

    fn emit_line(&mut self, location: Location) {
        let Some(Line { file, line, column }) = self.line else {
            return self.code.emit(op::NoLine, [], location);
        };
        let file = self
            .code
            .request(Request::Reference(Attr::text(self.context, file)), location);
        self.code.emit(
            op::Line,
            [Word::Id(file), Word::Literal(line), Word::Literal(column)],
            location,
        );
    }
}

fn written_opcode(op: Op<'_>, opcode: Opcode, is_extended: bool) -> Opcode {
    if !is_extended {
        opcode
    } else if op.attr(FORWARD_REFS).is_some() {
        op::ExtInstWithForwardRefsKHR
    } else {
        op::ExtInst
    }
}
