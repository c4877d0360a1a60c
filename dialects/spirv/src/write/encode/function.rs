//! Encodes a function or graph from its signature on.

use super::encoder::Encoder;
use super::roles::{Role, Roles};
use super::signature_attrs::check_signature_attrs;
use crate::attributes::decoration_key;
use crate::grammar::{Decoration, op};
use crate::ops::{self, OMITTED_PARAMETERS, PARAMETER_DECORATION, PARAMETER_DECORATIONS};
use crate::word::{attr_word, word_attr};
use crate::write::code::{Code, Request, Word};
use crate::write::notes::{notes_of, refuse_notes};
use crate::write::options::WriteOptions;
use koine_ir::syntax::function::{self, ARGUMENT_ATTRS};
use koine_ir::{Attr, Diagnostic, Location, Op, Type};

pub(crate) fn encode(
    function: Op<'_>,
    options: WriteOptions,
    roles: &Roles<'_>,
) -> Result<Code, Diagnostic> {
    check_signature_attrs(function)?;

    let mut encoder = Encoder::new(function, options, roles);
    match ops::Func::of(function) {
        Some(function) => encoder.encode_function(function)?,
        None => encoder.encode_graph()?,
    }
    Ok(encoder.code)
}

impl<'a> Encoder<'a> {
    fn own_id(&mut self) -> Word {
        let symbol = self
            .function
            .symbol_name()
            .map_or(Attr::UNIT, |name| Attr::symbol(self.context, name));
        Word::Id(
            self.code
                .request(Request::Reference(symbol), self.function.location()),
        )
    }

    fn encode_function(&mut self, function: ops::Func<'a>) -> Result<(), Diagnostic> {
        let location = function.location();
        let (inputs, results) = function::signature(*function).unwrap_or_default();
        let result = self.type_word(results.first().copied().unwrap_or(Type::NONE), location);
        let words = [
            result,
            self.own_id(),
            Word::Literal(function.function_control().0),
            self.type_word(function.function_type(), location),
        ];
        self.set_line(*function)?;
        self.code.emit(op::Function, words, location);
        let inputs = self.written_parameters(function, inputs)?;
        self.find_strays_before_label();
        for (position, &ty) in inputs.iter().enumerate() {
            self.encode_strays_before_parameters(inputs.len() - position)?;
            let argument = function
                .body()
                .entry()
                .and_then(|entry| entry.arguments().get(position));
            let id = self.id_or_new(argument)?;
            let words = [self.type_word(ty, location), Word::Id(id)];
            self.code.emit(op::FunctionParameter, words, location);
            self.code.note(
                id,
                self.parameter_notes(position),
                argument.and_then(|argument| self.name_of(argument)),
                location,
            );
        }
        self.encode_strays_before_parameters(0)?;
        self.encode_blocks()?;
        self.encode_strays_after_terminator()?;
        self.code.emit(op::FunctionEnd, [], location);
        Ok(())
    }

    /// The types of the parameters that get an `OpFunctionParameter`.
    fn written_parameters<'t>(
        &self,
        function: ops::Func<'a>,
        inputs: &'t [Type],
    ) -> Result<&'t [Type], Diagnostic> {
        let Some(omitted) = function.attr(OMITTED_PARAMETERS) else {
            return Ok(inputs);
        };
        let written = attr_word(self.context, omitted)
            .and_then(|omitted| inputs.len().checked_sub(omitted as usize));
        let written = written.ok_or_else(|| {
            function.error("needs `omitted_parameters` to count some of its parameters")
        })?;
        for position in written..inputs.len() {
            let argument = function
                .body()
                .entry()
                .and_then(|entry| entry.arguments().get(position));
            let is_needed = argument
                .is_some_and(|argument| argument.is_used() || argument.has_name())
                || self.parameter_notes(position) != Attr::EMPTY_DICTIONARY;
            function.require(
                !is_needed,
                "uses, names or decorates one of its `omitted_parameters`",
            )?;
        }
        Ok(&inputs[..written])
    }

    fn parameter_notes(&self, position: usize) -> Attr {
        let context = self.context;
        let attrs = function::attrs_at(self.function, &ARGUMENT_ATTRS, position);
        let notes = attrs
            .get(context, PARAMETER_DECORATIONS)
            .unwrap_or(Attr::EMPTY_DICTIONARY);
        let single = attrs
            .get(context, PARAMETER_DECORATION)
            .and_then(|decoration| Decoration::from_attr(context, decoration));
        single.map_or(notes, |decoration| {
            notes.with_entry(context, decoration_key(decoration), Some(Attr::UNIT))
        })
    }

    fn encode_graph(&mut self) -> Result<(), Diagnostic> {
        let graph = self.function;
        let location = self.function.location();
        let (inputs, outputs) = function::signature(graph).unwrap_or_default();
        let entry = graph
            .region(0)
            .entry()
            .ok_or_else(|| graph.error("needs a body to be written"))?;
        let mut words = vec![Word::Literal(inputs.len() as u32)];
        for &ty in inputs.iter().chain(outputs) {
            words.push(self.type_word(ty, location));
        }
        let ty = Request::Declaration {
            opcode: op::TypeGraphARM,
            ty: None,
            words,
            notes: Attr::EMPTY_DICTIONARY,
        };
        let words = [Word::Id(self.code.request(ty, location)), self.own_id()];
        self.code.emit(op::GraphARM, words, location);
        for (position, input) in entry.arguments().enumerate() {
            let id = self.id(input)?;
            let index = self.index_word(position, location);
            let words = [self.type_word(input.ty(), location), Word::Id(id), index];
            self.code.emit(op::GraphInputARM, words, location);
            self.code.note(
                id,
                self.parameter_notes(position),
                self.name_of(input),
                location,
            );
        }
        for op in entry.ops() {
            if let Role::Instruction(form) = self.role(op)
                && form.opcode.is_variable()
            {
                return Err(op.error("cannot stand in a graph"));
            }
        }
        self.encode_ops(entry, None)
    }

    fn index_word(&mut self, index: usize, location: Location) -> Word {
        Word::Id(self.code.request(
            Request::Reference(word_attr(self.context, index as u32)),
            location,
        ))
    }

    pub(crate) fn encode_graph_outputs(&mut self, op: Op<'a>) -> Result<(), Diagnostic> {
        refuse_notes(op, notes_of(op))?;
        for (position, value) in op.operands().enumerate() {
            let words = [
                Word::Id(self.id(value)?),
                self.index_word(position, op.location()),
            ];
            self.code.emit(op::GraphSetOutputARM, words, op.location());
        }
        self.code.emit(op::GraphEndARM, [], op.location());
        Ok(())
    }
}
