//! Finds the id of any reference, and declares what it refers to.

use super::output::Section;
use super::writer::Progress;
use super::writer::Writer;
use crate::attributes::TypedConstant;
use crate::attributes::reference::IMPORTED_SET;
use crate::grammar::{Opcode, op};
use crate::instruction::Operand;
use koine_ir::limits::with_stack;
use koine_ir::{Attr, Diagnostic, Param, Text};
impl Writer<'_> {
    /// The words of operands that have no values among them. With `must_precede`, each symbol is declared first.
    pub(super) fn operand_words(
        &mut self,
        operands: &[Operand],
        must_precede: bool,
    ) -> Result<Vec<u32>, Diagnostic> {
        let mut words = Vec::with_capacity(operands.len());
        for &operand in operands {
            match operand {
                Operand::Literal(word) => words.push(word),
                Operand::Text(text) => words.extend(self.string_words(text)?),
                Operand::Reference(reference) => {
                    words.push(self.reference_id(reference, must_precede)?)
                }
                Operand::Value(_) => {
                    return Err(
                        self.error("an op outside a function can refer only to symbols, constants, types and strings")
                    );
                }
            }
        }
        Ok(words)
    }

    pub(super) fn reference_id(
        &mut self,
        reference: Attr,
        must_precede: bool,
    ) -> Result<u32, Diagnostic> {
        let context = self.context;
        if let Some(name) = reference.as_symbol(context) {
            return self.symbol_id(name, must_precede);
        }
        if let Some(ty) = reference.as_type(context) {
            return self.type_id(ty);
        }
        if let Some(text) = reference.as_text(context) {
            return self.string_id(text);
        }
        if let Some(&[Param::Text(name)]) = reference.params_of(context, &IMPORTED_SET) {
            return self.import_id(name);
        }
        if let Some(constant) = TypedConstant::of(context, reference) {
            return self.constant_id(constant, Attr::EMPTY_DICTIONARY);
        }
        Err(self.error(format!(
            "`{}` is not a constant, a symbol, a type or a string",
            reference.display(context)
        )))
    }

    fn symbol_id(&mut self, name: Text, must_precede: bool) -> Result<u32, Diagnostic> {
        let text = name.as_str(self.context);
        let symbol = self
            .symbols
            .get(&name)
            .ok_or_else(|| self.error(format!("`@{text}` is not defined")))?;
        let op = symbol.op;
        let id = symbol.id;
        let is_function = symbol.op.regions().len() != 0;
        match symbol.progress {
            Progress::Begun if must_precede => {
                Err(self.error(format!("`@{text}` is defined in terms of itself")))
            }
            Progress::Waiting if must_precede && !is_function => {
                with_stack(|| self.declare(op))?;
                Ok(id)
            }
            _ => Ok(id),
        }
    }

    fn string_id(&mut self, text: Text) -> Result<u32, Diagnostic> {
        if !self.strings.contains_key(&text) {
            let id = self.named_id(Section::Sources, op::String, text)?;
            self.strings.insert(text, id);
        }
        Ok(self.strings[&text])
    }

    pub(super) fn import_id(&mut self, name: Text) -> Result<u32, Diagnostic> {
        if !self.imports.contains_key(&name) {
            let id = self.named_id(Section::Imports, op::ExtInstImport, name)?;
            self.imports.insert(name, id);
        }
        Ok(self.imports[&name])
    }

    fn named_id(
        &mut self,
        section: Section,
        opcode: Opcode,
        text: Text,
    ) -> Result<u32, Diagnostic> {
        let id = self.output.new_id();
        let words: Vec<u32> = [id].into_iter().chain(self.string_words(text)?).collect();
        self.emit(section, opcode, &words)?;
        Ok(id)
    }
}
