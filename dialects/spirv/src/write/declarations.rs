//! Writes the ops that stand directly in the module.

use super::annotations::{Target, notes_of, refuse_notes};
use super::code::{Code, Request, Word, import_of, line_of};
use super::output::Section;
use super::{Progress, Writer, Written};
use crate::attributes::{FORWARD_REFS, GRAPH_TYPE, IMPORT, TypedConstant};
use crate::binary::{MAX_INSTRUCTION_WORDS, string_to_words};
use crate::form::Form;
use crate::grammar::{self, Kind, Opcode, op};
use crate::instruction::Operand::{self, Literal, Reference};
use crate::names::given_symbol_name;
use crate::operand::attrs_to_operands;
use crate::ops::{self, ENTRY_NAME, INITIAL_VALUE, symbol_type};
use crate::types::Pointer;
use crate::word::attr_word;
use koine_ir::syntax::without_suffix;
use koine_ir::{Attr, Op, Text, Type};

/// What an op in the module stands for. Its type and its id come before `words`.
struct Declaration {
    opcode: Opcode,
    ty: Option<Type>,
    words: Vec<u32>,
}

impl<'a> Writer<'a> {
    /// Writes `op`, unless something before it has needed it already.
    pub(super) fn declare(&mut self, op: Op<'a>) -> Written<()> {
        let symbol = op
            .symbol_name()
            .and_then(|name| self.symbols.get_mut(&name));
        if symbol
            .as_ref()
            .is_some_and(|symbol| symbol.progress != Progress::Waiting)
        {
            return Ok(());
        }
        let id = symbol.map(|symbol| {
            symbol.progress = Progress::Begun;
            symbol.id
        });
        let outer = std::mem::replace(&mut self.location, op.location());
        let notes = notes_of(op);
        if let Some(decorate) = ops::Decorate::of(op) {
            let target = decorate
                .target()
                .ok_or_else(|| op.error("needs a target outside a function"))?;
            let signature = target
                .as_type(self.context)
                .and_then(|ty| ty.as_function(self.context));
            let id = match (target.as_text(self.context), signature) {
                (Some(name), _) if op.attr(IMPORT).is_some() => self.import_id(name)?,
                (_, Some((inputs, outputs))) if op.attr(GRAPH_TYPE).is_some() => {
                    self.graph_type_id(inputs, outputs)?
                }
                _ => self.reference_id(target, true)?,
            };
            self.annotate(Target(id, None), notes, None)?;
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

    fn emit_declaration(
        &mut self,
        op: Op<'_>,
        Declaration { opcode, ty, words }: Declaration,
        id: Option<u32>,
        notes: Attr,
    ) -> Written<()> {
        let type_id = ty.map(|ty| self.type_id(ty)).transpose()?;
        let id = opcode
            .has_result()
            .then(|| id.unwrap_or_else(|| self.output.new_id()));
        let words: Vec<u32> = type_id.into_iter().chain(id).chain(words).collect();
        let line = line_of(op, self.options)?.filter(|_| opcode.is_variable());
        if let Some((file, line, column)) = line {
            let file = self.reference_id(Attr::text(self.context, file), true)?;
            self.emit(Section::Globals, op::Line, &[file, line, column])?;
        }
        match self.section_of(opcode) {
            Section::Globals => self.emit_long(opcode, words)?,
            _ if opcode == op::Source => self.emit_source(&words)?,
            section => self.emit(section, opcode, &words)?,
        }
        line.map_or(Ok(()), |_| self.emit(Section::Globals, op::NoLine, &[]))?;
        match id {
            Some(id) => self.annotate(Target(id, None), notes, self.implied_name(op)),
            None => refuse_notes(op, notes),
        }
    }

    fn implied_name(&self, op: Op<'_>) -> Option<Text> {
        given_symbol_name(op.symbol_name()?.as_str(self.context))
            .map(|name| Text::new(self.context, name))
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
    fn emit_source(&mut self, words: &[u32]) -> Written<()> {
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

    fn declaration(&mut self, op: Op<'a>) -> Written<Declaration> {
        let ty = symbol_type(op);
        if let Some(constant) = ops::Constant::stood_for_by(op) {
            return self
                .constant_words(constant)
                .map(|(opcode, words)| Declaration {
                    opcode,
                    ty: Some(constant.ty),
                    words,
                });
        }
        if let (Some(constant), Some(ty)) = (ops::SpecConstant::of(op), ty) {
            let (opcode, words) = self.constant_words(TypedConstant {
                value: constant.default_value(),
                ty,
                names: None,
            })?;
            let opcode = [
                (op::ConstantTrue, op::SpecConstantTrue),
                (op::ConstantFalse, op::SpecConstantFalse),
            ]
            .into_iter()
            .find(|pair| pair.0 == opcode);
            return Ok(Declaration {
                opcode: opcode.map_or(op::SpecConstant, |pair| pair.1),
                ty: Some(ty),
                words,
            });
        }
        let Some((opcode, operands)) = own_instruction(op) else {
            return self.regular_declaration(op);
        };
        if let (op::ExecutionMode | op::ExecutionModeId, [_, Literal(mode), values @ ..]) =
            (opcode, &operands[..])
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

    fn regular_declaration(&mut self, op: Op<'a>) -> Written<Declaration> {
        let is_declaration = Form::of(op).is_some_and(|form| form.layout.is_declaration());
        let instruction = self.instructions.decode(op).filter(|_| is_declaration);
        let mut instruction =
            instruction.ok_or_else(|| op.error("cannot be written outside a function"))?;
        let Some((import, number)) = import_of(op, &mut instruction.operands, instruction.opcode)?
        else {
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
        let must_precede =
            !has_forward_refs && import.as_str(self.context).starts_with("NonSemantic.");
        let words = [self.import_id(import)?, number]
            .into_iter()
            .chain(self.operand_words(&instruction.operands, must_precede)?)
            .collect();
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

    /// Numbers the ids of an encoded function or graph, and writes it.
    pub(super) fn function(&mut self, op: Op<'a>, code: Code) -> Written<()> {
        let section = match op.region(0).entry() {
            _ if op.is(ops::Graph::DEF) => Section::Graphs,
            Some(_) => Section::Functions,
            None => Section::FunctionDeclarations,
        };
        self.has_written_function = true;
        let mut ids: Vec<u32> = Vec::with_capacity(code.id_count as usize);
        for (own_id, request, location) in code.requests {
            ids.resize_with(own_id as usize, || self.output.new_id());
            self.location = location;
            let id = self.requested_id(request, &ids)?;
            ids.push(id);
        }
        ids.resize_with(code.id_count as usize, || self.output.new_id());
        for note in code.notes {
            self.location = note.location;
            self.annotate(
                Target(ids[note.id as usize], None),
                note.dictionary,
                note.implied_name,
            )?;
        }
        self.location = op.location();
        let own_id = self.reference_id(
            Attr::symbol(
                self.context,
                op.symbol_name().ok_or_else(|| op.error("needs a name"))?,
            ),
            false,
        )?;
        self.annotate(Target(own_id, None), notes_of(op), self.implied_name(op))?;
        self.output.append(section, &code.words, &code.places, &ids)
    }

    /// `ids` are those of the function's earlier requests.
    fn requested_id(&mut self, request: Request, ids: &[u32]) -> Written<u32> {
        match request {
            Request::Type(ty) => self.type_id(ty),
            Request::Reference(reference) => self.reference_id(reference, false),
            Request::Import(name) => self.import_id(name),
            Request::Constant(constant, decorations) => self.constant_id(constant, decorations),
            Request::Declaration(opcode, ty, words, notes) => {
                let mut resolved = Vec::with_capacity(words.len());
                for word in words {
                    resolved.extend(match word {
                        Word::Literal(word) => Some(word),
                        Word::Id(id) => Some(ids[id as usize]),
                        Word::End(_) => None,
                    });
                }
                let type_id = ty.map(|ty| self.type_id(ty)).transpose()?;
                self.declare_once(opcode, type_id, resolved, notes)
            }
            Request::Preceding(reference) => self.reference_id(reference, true),
        }
    }
}

/// MLIR lets a mode have any values, and a binary has only those of the grammar.
fn check_mode(op: Op<'_>, mode: grammar::ExecutionMode, values: &[Operand]) -> Written<()> {
    let are_ids: Vec<_> = grammar::ExecutionMode::ROWS
        .parameters(mode.0)
        .map(|parameter| matches!(parameter.kind, Kind::Id))
        .collect();
    let wanted = are_ids.len();
    let found = values.len();
    op.require(
        wanted == found,
        format_args!("has {found} values for `{mode:?}`, which takes {wanted}"),
    )?;
    let other = if op.is(ops::ExecutionMode::DEF) {
        ops::ExecutionModeId::DEF
    } else {
        ops::ExecutionMode::DEF
    };
    let fits = values.iter().map(|value| value.is_id()).eq(are_ids);
    op.require(
        fits,
        format_args!("cannot hold `{mode:?}`, which is for `{}`", other.name()),
    )
}

/// The instruction of a typed op that refers only to symbols and constants.
fn own_instruction(op: Op<'_>) -> Option<(Opcode, Vec<Operand>)> {
    let context = op.context();
    let list = |property: &str| {
        op.attr(property)
            .and_then(|items| items.as_array(context))
            .unwrap_or(&[])
    };
    let references = |property: &str| list(property).iter().copied().map(Reference);
    let function = op.attr("fn").map(Reference);
    let entry = || {
        let own = op
            .attr("fn")?
            .as_symbol(context)
            .map(|symbol| Text::new(context, without_suffix(symbol.as_str(context))));
        let name = op
            .attr(ENTRY_NAME)
            .map_or(own, |name| name.as_text(context))?;
        Some(
            [function?, Operand::Text(name)]
                .into_iter()
                .chain(references("interface")),
        )
    };
    let mode = op
        .attr("execution_mode")
        .and_then(|mode| grammar::ExecutionMode::from_attr(context, mode))
        .map(|mode| Literal(mode.0));
    Some(match op.def()? {
        def if def == ops::GlobalVariable::DEF => {
            let pointer = Pointer::of(context, symbol_type(op)?)?;
            let value = op.attr(INITIAL_VALUE).map(|value| {
                TypedConstant {
                    value,
                    ty: pointer.pointee,
                    names: None,
                }
                .to_reference(context)
            });
            (
                op::Variable,
                [Literal(pointer.storage_class.0)]
                    .into_iter()
                    .chain(op.attr("initializer").or(value).map(Reference))
                    .collect(),
            )
        }
        def if def == ops::SpecConstantComposite::DEF => (
            op::SpecConstantComposite,
            references("constituents").collect(),
        ),
        def if def == ops::SpecConstantReplicate::DEF => (
            op::SpecConstantCompositeReplicateEXT,
            vec![Reference(op.attr("constituent")?)],
        ),
        def if def == ops::SpecConstantOp::DEF => {
            let opcode = Opcode::named(op.attr("opcode")?.as_str(context)?)?;
            let operands =
                attrs_to_operands(context, opcode.operands().iter(), list("constituents"))?;
            (
                op::SpecConstantOp,
                [Literal(opcode.number().into())]
                    .into_iter()
                    .chain(operands)
                    .collect(),
            )
        }
        def if def == ops::EntryPoint::DEF => (
            op::EntryPoint,
            [Literal(ops::EntryPoint::of(op)?.execution_model().0)]
                .into_iter()
                .chain(entry()?)
                .collect(),
        ),
        def if def == ops::GraphEntryPoint::DEF => (op::GraphEntryPointARM, entry()?.collect()),
        def if def == ops::ExecutionModeId::DEF => (
            op::ExecutionModeId,
            [function?, mode?]
                .into_iter()
                .chain(references("values"))
                .collect(),
        ),
        def if def == ops::ExecutionMode::DEF => {
            let values = list("values")
                .iter()
                .filter_map(|&value| attr_word(context, value))
                .map(Literal);
            (
                op::ExecutionMode,
                [function?, mode?].into_iter().chain(values).collect(),
            )
        }
        _ => return None,
    })
}
