//! Writes the ops that stand directly in the module.

use super::annotations::Target;
use super::extended::extended_of;
use super::lines::{Line, line_of};
use super::notes::{notes_of, refuse_notes};
use super::output::Section;
use super::own_instructions::{check_mode, own_instruction};
use super::writer::Progress;
use super::writer::Writer;
use crate::attributes::{FORWARD_REFS, GRAPH_TYPE, IMPORT, TypedConstant};
use crate::binary::{MAX_INSTRUCTION_WORDS, string_to_words};
use crate::form::Form;
use crate::grammar::{self, Opcode, op};
use crate::instruction::Operand::Literal;
use crate::names::given_name;
use crate::ops::{self, symbol_type};
use koine_ir::{Attr, Diagnostic, Op, Text, Type};

/// What an op in the module stands for. Its type and its id come before `words`.
struct Declaration {
    opcode: Opcode,
    ty: Option<Type>,
    words: Vec<u32>,
}

impl<'a> Writer<'a> {
    /// Writes `op`, unless something before it has needed it already.
    pub(super) fn declare(&mut self, op: Op<'a>) -> Result<(), Diagnostic> {
        let mut id = None;
        if let Some(name) = op.symbol_name()
            && let Some(symbol) = self.symbols.get_mut(&name)
        {
            if symbol.progress != Progress::Waiting {
                return Ok(());
            }
            symbol.progress = Progress::Begun;
            id = Some(symbol.id);
        }
        let outer = std::mem::replace(&mut self.location, op.location());
        let notes = notes_of(op);
        if let Some(decorate) = ops::Decorate::of(op) {
            let id = self.decorated_id(decorate)?;
            self.annotate(Target::id(id), notes, None)?;
        } else {
            self.prepare_notes(notes)?;
            let declaration = self.declaration(op)?;
            self.emit_declaration(op, declaration, id, notes)?;
        }
        if let Some(symbol) = op
            .symbol_name()
            .and_then(|name| self.symbols.get_mut(&name))
        {
            symbol.progress = Progress::Done;
        }
        self.location = outer;
        Ok(())
    }

    fn decorated_id(&mut self, op: ops::Decorate<'_>) -> Result<u32, Diagnostic> {
        let context = self.context;
        let Some(target) = op.target() else {
            return Err(op.error("needs a target outside a function"));
        };
        if op.attr(IMPORT).is_some()
            && let Some(name) = target.as_text(context)
        {
            return self.import_id(name);
        }
        if op.attr(GRAPH_TYPE).is_some()
            && let Some(ty) = target.as_type(context)
            && let Some((inputs, outputs)) = ty.as_function(context)
        {
            return self.graph_type_id(inputs, outputs);
        }
        self.reference_id(target, true)
    }

    fn emit_declaration(
        &mut self,
        op: Op<'_>,
        Declaration { opcode, ty, words }: Declaration,
        id: Option<u32>,
        notes: Attr,
    ) -> Result<(), Diagnostic> {
        let type_id = match ty {
            Some(ty) => Some(self.type_id(ty)?),
            None => None,
        };
        let id = if opcode.has_result() {
            Some(id.unwrap_or_else(|| self.output.new_id()))
        } else {
            None
        };
        let words: Vec<u32> = type_id.into_iter().chain(id).chain(words).collect();
        let line = line_of(op, self.options)?.filter(|_| opcode.is_variable());
        if let Some(Line { file, line, column }) = line {
            let file = self.reference_id(Attr::text(self.context, file), true)?;
            self.emit(Section::Globals, op::Line, &[file, line, column])?;
        }
        match self.section_of(opcode) {
            Section::Globals => self.emit_long(opcode, words)?,
            _ if opcode == op::Source => self.emit_source(&words)?,
            section => self.emit(section, opcode, &words)?,
        }
        if line.is_some() {
            self.emit(Section::Globals, op::NoLine, &[])?;
        }
        match id {
            Some(id) => self.annotate(Target::id(id), notes, self.implied_name(op)),
            None => refuse_notes(op, notes),
        }
    }

    pub(super) fn implied_name(&self, op: Op<'_>) -> Option<Text> {
        Some(Text::new(self.context, given_name(op)?))
    }

    fn section_of(&self, opcode: Opcode) -> Section {
        match opcode {
            op::ConditionalCapabilityINTEL => Section::Capabilities,
            op::ConditionalExtensionINTEL => Section::Extensions,
            op::SamplerImageAddressingModeNV => Section::MemoryModel,
            op::EntryPoint | op::ConditionalEntryPointINTEL => Section::EntryPoints,
            op::ExecutionMode | op::ExecutionModeId => Section::ExecutionModes,
            op::Source | op::SourceContinued | op::SourceExtension => Section::Sources,
            op::ModuleProcessed => Section::Processes,
            op::GraphEntryPointARM => Section::Graphs,
            // It may refer to the functions before it.
            op::ExtInst | op::ExtInstWithForwardRefsKHR if self.has_written_function => {
                Section::Functions
            }
            _ => Section::Globals,
        }
    }

    /// A source text that is too long for one instruction goes on in others.
    fn emit_source(&mut self, words: &[u32]) -> Result<(), Diagnostic> {
        if words.len() < MAX_INSTRUCTION_WORDS {
            return self.emit(Section::Sources, op::Source, words);
        }
        const LONGEST_PART: usize = (MAX_INSTRUCTION_WORDS - 5) * 4;
        let text = crate::binary::string_bytes(&words[3..]);
        let mut rest = &*text;
        let mut opcode = op::Source;
        let mut part = words[..3].to_vec();
        while !rest.is_empty() {
            // Each part must be UTF-8 by itself, so none ends inside a character.
            let starts_character =
                |&end: &usize| rest.get(end).is_none_or(|byte| byte & 0xc0 != 0x80);
            let end = (LONGEST_PART - 3..=LONGEST_PART)
                .rfind(starts_character)
                .unwrap_or(LONGEST_PART)
                .min(rest.len());
            part.extend(string_to_words(&rest[..end]));
            self.emit(Section::Sources, opcode, &part)?;
            rest = &rest[end..];
            opcode = op::SourceContinued;
            part.clear();
        }
        Ok(())
    }

    fn declaration(&mut self, op: Op<'a>) -> Result<Declaration, Diagnostic> {
        let ty = symbol_type(op);
        if let Some(constant) = ops::Constant::stood_for_by(op) {
            let (opcode, words) = self.constant_words(constant)?;
            return Ok(Declaration {
                opcode,
                ty: Some(constant.ty),
                words,
            });
        }
        if let Some(constant) = ops::SpecConstant::of(op)
            && let Some(ty) = ty
        {
            let (opcode, words) = self.constant_words(TypedConstant {
                value: constant.default_value(),
                ty,
                names: None,
            })?;
            let opcode = match opcode {
                op::ConstantTrue => op::SpecConstantTrue,
                op::ConstantFalse => op::SpecConstantFalse,
                _ => op::SpecConstant,
            };
            return Ok(Declaration {
                opcode,
                ty: Some(ty),
                words,
            });
        }
        let Some((opcode, operands)) = own_instruction(op) else {
            return self.regular_declaration(op);
        };
        if matches!(opcode, op::ExecutionMode | op::ExecutionModeId)
            && let [_, Literal(mode), values @ ..] = &operands[..]
        {
            check_mode(op, grammar::ExecutionMode(*mode), values)?;
        }
        let words = self.operand_words(&operands, opcode.has_result())?;
        Ok(Declaration {
            opcode,
            ty: ty.filter(|_| opcode.has_result()),
            words,
        })
    }

    fn regular_declaration(&mut self, op: Op<'a>) -> Result<Declaration, Diagnostic> {
        let is_declaration = Form::of(op).is_some_and(|form| form.layout.is_declaration());
        let instruction = self.instructions.decode(op).filter(|_| is_declaration);
        let mut instruction =
            instruction.ok_or_else(|| op.error("cannot be written outside a function"))?;
        let Some(extended) = extended_of(op, &mut instruction.operands, instruction.opcode)? else {
            let words =
                self.operand_words(&instruction.operands, instruction.opcode.has_result())?;
            return Ok(Declaration {
                opcode: instruction.opcode,
                ty: instruction.result_type,
                words,
            });
        };
        // The sets from before non-semantic ones may refer forward without saying so.
        let has_forward_refs = op.attr(FORWARD_REFS).is_some();
        let must_precede = !has_forward_refs
            && extended
                .set
                .as_str(self.context)
                .starts_with("NonSemantic.");
        let mut words = vec![self.import_id(extended.set)?, extended.number];
        words.extend(self.operand_words(&instruction.operands, must_precede)?);
        Ok(Declaration {
            opcode: if has_forward_refs {
                op::ExtInstWithForwardRefsKHR
            } else {
                op::ExtInst
            },
            ty: instruction.result_type,
            words,
        })
    }
}
