//! Declares types.

use super::annotations::Target;
use super::output::Section;
use super::type_operands::{TypeInstruction, instruction};
use super::writer::Writer;
use crate::binary::MAX_INSTRUCTION_WORDS;
use crate::grammar::{Capability, Opcode, op};
use crate::names::given_symbol_name;
use crate::types::Struct;
use koine_ir::limits::with_stack;
use koine_ir::{Attr, Diagnostic, Text, Type};

impl Writer<'_> {
    pub(super) fn type_id(&mut self, ty: Type) -> Result<u32, Diagnostic> {
        if let Some(&id) = self.types.get(&ty) {
            return Ok(id);
        }
        let id = with_stack(|| self.declare_type(ty))?;
        Ok(*self.types.entry(ty).or_insert(id))
    }

    pub(super) fn graph_type_id(
        &mut self,
        inputs: &[Type],
        outputs: &[Type],
    ) -> Result<u32, Diagnostic> {
        let mut words = vec![inputs.len() as u32];
        for &ty in inputs.iter().chain(outputs) {
            words.push(self.type_id(ty)?);
        }
        self.declare_once(op::TypeGraphARM, None, words, Attr::EMPTY_DICTIONARY)
    }

    fn declare_type(&mut self, ty: Type) -> Result<u32, Diagnostic> {
        let context = self.context;
        if let Some(structure) = Struct::of(context, ty) {
            return self.declare_struct(ty, structure);
        }
        if let Some(id) = self.declare_if_forward(ty)? {
            return Ok(id);
        }
        let TypeInstruction {
            opcode,
            operands,
            notes,
        } = instruction(context, ty)
            .ok_or_else(|| self.error(format!("`{}` is not a SPIR-V type", ty.display(context))))?;
        let words = self.operand_words(&operands, true)?;
        match self.types.get(&ty) {
            // A struct that it leads to has led back to it.
            Some(&id) => Ok(id),
            None => self.declare_once(opcode, None, words, notes),
        }
    }

    /// Declares a type or constant, unless one with the same words and notes has been.
    pub(super) fn declare_once(
        &mut self,
        opcode: Opcode,
        type_id: Option<u32>,
        words: Vec<u32>,
        notes: Attr,
    ) -> Result<u32, Diagnostic> {
        let mut key_words = Vec::with_capacity(words.len() + 2);
        key_words.push(opcode.number().into());
        key_words.extend(type_id);
        key_words.extend_from_slice(&words);
        let key = (key_words, notes);
        if let Some(&id) = self.declared.get(&key) {
            return Ok(id);
        }
        self.prepare_notes(notes)?;
        let id = self.output.new_id();
        self.declared.insert(key, id);
        self.emit_long(
            opcode,
            type_id.into_iter().chain([id]).chain(words).collect(),
        )?;
        self.annotate(Target::id(id), notes, None)?;
        Ok(id)
    }

    /// Writes a declaration, in several instructions if it is too long and the module allows that.
    pub(super) fn emit_long(&mut self, opcode: Opcode, words: Vec<u32>) -> Result<(), Diagnostic> {
        let continuation = match opcode {
            _ if !self
                .requirements
                .capabilities
                .contains(&Capability::LongCompositesINTEL) =>
            {
                None
            }
            op::TypeStruct => Some(op::TypeStructContinuedINTEL),
            op::ConstantComposite => Some(op::ConstantCompositeContinuedINTEL),
            op::SpecConstantComposite => Some(op::SpecConstantCompositeContinuedINTEL),
            _ => None,
        };
        let Some(continuation) = continuation else {
            return self.emit(Section::Globals, opcode, &words);
        };
        let opcodes = [opcode].into_iter().chain(std::iter::repeat(continuation));
        for (words, opcode) in words.chunks(MAX_INSTRUCTION_WORDS - 1).zip(opcodes) {
            self.emit(Section::Globals, opcode, words)?;
        }
        Ok(())
    }

    fn declare_struct(&mut self, ty: Type, structure: Struct<'_>) -> Result<u32, Diagnostic> {
        let context = self.context;
        if structure.identity.is_some() && !self.open_structs.insert(ty) {
            return Err(self.error(format!(
                "`{}` holds itself, which it can do only through a pointer",
                ty.display(context)
            )));
        }
        let members = structure
            .members()
            .map(|member| self.type_id(member.ty))
            .collect::<Result<Vec<_>, Diagnostic>>()?;
        if let Some(&id) = self.types.get(&ty) {
            return Ok(id);
        }
        for member in structure.members() {
            self.prepare_notes(member.decorations)?;
        }
        self.prepare_notes(structure.decorations)?;
        let id = self.output.new_id();
        self.emit_long(op::TypeStruct, [id].into_iter().chain(members).collect())?;
        let name = structure
            .identity
            .and_then(|identity| given_symbol_name(identity.as_str(context)));
        self.annotate(
            Target::id(id),
            structure.decorations,
            name.map(|name| Text::new(context, name)),
        )?;
        for (index, member) in (0..).zip(structure.members()) {
            self.annotate(Target::member(id, index), member.decorations, None)?;
        }
        self.types.insert(ty, id);
        self.open_structs.remove(&ty);
        self.complete_waiting_pointers()?;
        Ok(id)
    }
}
