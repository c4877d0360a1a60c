//! Encodes a function or graph, and the instructions in it.

use super::annotations::{has_empty_name, notes_of, refuse_notes};
use super::code::{Code, Line, Request, Word, import_of, line_of};
use super::control_flow::Flow;
use super::output::string_words;
use super::roles::{Role, Roles};
use super::strays::Strays;
use super::{WriteOptions, Written};
use crate::attributes::{FORWARD_REFS, NAME, decoration_key};
use crate::form::Form;
use crate::grammar::{Decoration, Opcode, Produces, op};
use crate::instruction::{Instructions, Operand};
use crate::ops::{self, OMITTED_PARAMETERS, PARAMETER_DECORATION, PARAMETER_DECORATIONS};
use crate::word::{attr_word, word_attr};
use koine_ir::limits::with_stack;
use koine_ir::syntax::function::{self, ARGUMENT_ATTRS, RESULT_ATTRS};
use koine_ir::syntax::without_suffix;
use koine_ir::{Attr, Context, Diagnostic, Location, Op, Text, Type, Value};

/// Marks a value whose id is being worked out. Only unreachable code can lead back to one.
const UNDER_WAY: u32 = u32::MAX;

pub(super) struct Encoder<'a> {
    pub(super) context: &'a Context,
    pub(super) function: Op<'a>,
    pub(super) code: Code,
    pub(super) flow: Flow,
    pub(super) strays: Strays<'a>,
    options: WriteOptions,
    pub(super) roles: &'a Roles<'a>,
    /// By value.
    ids: Vec<Option<u32>>,
    /// The line in force.
    pub(super) line: Option<Line>,
    operands: Vec<Operand>,
}

pub(super) fn encode(function: Op<'_>, options: WriteOptions, roles: &Roles<'_>) -> Written<Code> {
    check_signature_attrs(function)?;
    let context = function.context();
    let body = function.region(0).body();
    let code = Code::for_body(body);
    let flow = Flow::new(body);
    let ids = vec![None; body.value_capacity()];
    let mut encoder = Encoder {
        context,
        function,
        code,
        flow,
        strays: Strays::default(),
        options,
        roles,
        ids,
        line: None,
        operands: Vec::with_capacity(8),
    };
    match ops::Func::of(function) {
        Some(function) => encoder.encode_function(function)?,
        None => encoder.encode_graph()?,
    }
    Ok(encoder.code)
}

impl<'a> Encoder<'a> {
    #[inline]
    pub(super) fn type_word(&mut self, ty: Type, location: Location) -> Word {
        Word::Id(self.code.request_type(ty, location))
    }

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

    fn encode_function(&mut self, function: ops::Func<'a>) -> Written<()> {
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
    ) -> Written<&'t [Type]> {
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
                .is_some_and(|argument| argument.is_used() || argument.name().is_some())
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

    fn encode_graph(&mut self) -> Written<()> {
        let graph = self.function;
        let location = self.function.location();
        let (inputs, outputs) = function::signature(graph).unwrap_or_default();
        let entry = graph
            .region(0)
            .entry()
            .ok_or_else(|| graph.error("needs a body to be written"))?;
        let types: Vec<_> = inputs
            .iter()
            .chain(outputs)
            .map(|&ty| self.type_word(ty, location))
            .collect();
        let words = [Word::Literal(inputs.len() as u32)]
            .into_iter()
            .chain(types)
            .collect();
        let words = [
            Word::Id(self.code.request(
                Request::Declaration(op::TypeGraphARM, None, words, Attr::EMPTY_DICTIONARY),
                location,
            )),
            self.own_id(),
        ];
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
        let is_variable = |op: &Op<'_>| matches!(self.role(*op), Role::Instruction(form) if form.opcode.is_variable());
        entry.ops().find(is_variable).map_or(Ok(()), |variable| {
            Err(variable.error("cannot stand in a graph"))
        })?;
        self.encode_ops(entry, None)
    }

    fn index_word(&mut self, index: usize, location: Location) -> Word {
        Word::Id(self.code.request(
            Request::Reference(word_attr(self.context, index as u32)),
            location,
        ))
    }

    pub(super) fn encode_graph_outputs(&mut self, op: Op<'a>) -> Written<()> {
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

    #[inline]
    pub(super) fn role(&self, op: Op<'_>) -> Role<'a> {
        self.roles.of(op.op_name())
    }

    pub(super) fn name_of(&self, value: Value<'_>) -> Option<Text> {
        value.name().map(|name| self.without_suffix(name))
    }

    pub(super) fn without_suffix(&self, name: Text) -> Text {
        let whole = name.as_str(self.context);
        Some(without_suffix(whole))
            .filter(|base| base.len() < whole.len())
            .map_or(name, |base| Text::new(self.context, base))
    }

    #[inline(always)]
    pub(super) fn id(&mut self, value: Value<'a>) -> Written<u32> {
        match self.ids[value.id().index()] {
            Some(id) if id != UNDER_WAY => Ok(id),
            _ => self.first_id(value),
        }
    }

    #[inline(never)]
    fn first_id(&mut self, value: Value<'a>) -> Written<u32> {
        if self.ids[value.id().index()].replace(UNDER_WAY).is_some() {
            return Err(Diagnostic::error(
                value.location(),
                "this value is defined in terms of itself",
            ));
        }
        self.new_id(value)
            .inspect(|&id| self.ids[value.id().index()] = Some(id))
    }

    /// The id of `value`, or a new one for a result that has no value in the IR.
    fn id_or_new(&mut self, value: Option<Value<'a>>) -> Written<u32> {
        match value {
            Some(value) => self.id(value),
            None => Ok(self.code.local()),
        }
    }

    fn new_id(&mut self, value: Value<'a>) -> Written<u32> {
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

    pub(super) fn global_id(&mut self, op: Op<'a>) -> Written<u32> {
        let context = self.context;
        let request = if let Some(constant) = ops::Constant::stood_for_by(op) {
            let has_decorations = ops::Constant::has_decorations(op);
            Request::Constant(
                constant,
                if has_decorations {
                    notes_of(op).with_entry(context, NAME, None)
                } else {
                    Attr::EMPTY_DICTIONARY
                },
            )
        } else if let Some(constant) = ops::GraphConstant::of(op) {
            Request::Declaration(
                op::GraphConstantARM,
                Some(op.result(0).ty()),
                vec![Word::Literal(constant.graph_constant_id())],
                notes_of(op),
            )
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

    fn expression(&mut self, op: Op<'a>, wrapped: Op<'a>) -> Written<Request> {
        for inner in op.children() {
            refuse_notes(inner, notes_of(inner))?;
        }
        let instruction = Instructions::new(self.context)
            .decode(wrapped)
            .ok_or_else(|| op.error("has not been verified"))?;
        let mut words = vec![Word::Literal(instruction.opcode.number().into())];
        for operand in instruction.operands {
            let source = if let Operand::Value(value) = operand {
                wrapped.body().value(self.context, value).defining_op()
            } else {
                None
            };
            match source.filter(|source| source.is(ops::ReferenceOf::DEF)) {
                Some(source) => words.push(Word::Id(
                    self.code
                        .request(Request::Preceding(reference_of(source)), op.location()),
                )),
                None => with_stack(|| self.push_operand(wrapped, operand, &mut words))?,
            }
        }
        Ok(Request::Declaration(
            op::SpecConstantOp,
            Some(op.result(0).ty()),
            words,
            notes_of(op),
        ))
    }

    #[inline(always)]
    fn push_operand(&mut self, op: Op<'a>, operand: Operand, words: &mut Vec<Word>) -> Written<()> {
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
    pub(super) fn set_line(&mut self, op: Op<'_>) -> Written<()> {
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
        let Some((file, line, column)) = self.line else {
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

    #[inline(always)]
    pub(super) fn encode_instruction(&mut self, op: Op<'a>, form: &Form) -> Written<()> {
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
        let id = (form.produces != Produces::Nothing).then(|| match op.results().next() {
            Some(result) => *self.ids[result.id().index()].get_or_insert_with(|| self.code.local()),
            None => self.code.local(),
        });
        if let Some(ty) = form.result_type(op) {
            let word = self.type_word(ty, op.location());
            self.code.words.push(word);
        }
        self.code.words.extend(id.map(Word::Id));
        id
    }

    #[inline(never)]
    fn encode_any_instruction(&mut self, op: Op<'a>, form: &Form) -> Written<()> {
        let location = op.location();
        let mut operands = std::mem::take(&mut self.operands);
        operands.clear();
        form.layout
            .decode(op, &mut operands)
            .ok_or_else(|| op.error("does not have the operands that its properties call for"))?;
        let import = import_of(op, &mut operands, form.opcode)?;
        let id = self.encode_result(op, form);
        let mut words = std::mem::take(&mut self.code.words);
        if let Some((name, number)) = import {
            words.extend([
                Word::Id(self.code.request(Request::Import(name), location)),
                Word::Literal(number),
            ]);
        }
        for &operand in operands.iter() {
            self.push_operand(op, operand, &mut words)?;
        }
        self.code.words = words;
        self.operands = operands;
        self.code
            .end(written_opcode(op, form.opcode, import.is_some()), location);

        let notes = notes_of(op);
        if form.opcode == op::FunctionCall {
            check_signature_attrs(op)?;
        }
        let takes_name = form.opcode.is_variable() || has_empty_name(self.context, notes);
        let name = op
            .results()
            .next()
            .filter(|_| takes_name)
            .and_then(|result| self.name_of(result));
        match id {
            Some(id) => self.code.note(id, notes, name, location),
            None => refuse_notes(op, notes)?,
        }
        Ok(())
    }
}

/// Refuses what a function, or a call, says of its parameters and results that a binary has no place for.
fn check_signature_attrs(op: Op<'_>) -> Written<()> {
    let context = op.context();
    for property in [ARGUMENT_ATTRS.name(), RESULT_ATTRS.name()] {
        let is_of_parameters = property == ARGUMENT_ATTRS.name() && op.regions().len() != 0;
        for dictionary in op
            .attr(property)
            .and_then(|all| all.as_array(context))
            .unwrap_or(&[])
        {
            for entry in dictionary.as_dictionary(context).unwrap_or(&[]) {
                let key = entry.name.as_str(context);
                let is_held = match key {
                    PARAMETER_DECORATION => Decoration::from_attr(context, entry.value).is_some(),
                    PARAMETER_DECORATIONS => entry.value.as_dictionary(context).is_some(),
                    _ => false,
                };
                if !is_held || !is_of_parameters {
                    let error = op.error(format_args!(
                        "has `{key}` in its signature, which a binary cannot hold"
                    ));
                    let help = format!(
                        "a function's parameter takes decorations in the dictionary `{PARAMETER_DECORATIONS}`"
                    );
                    return Err(error.with_help(help));
                }
            }
        }
    }
    Ok(())
}

fn written_opcode(op: Op<'_>, opcode: Opcode, is_extended: bool) -> Opcode {
    match is_extended {
        true if op.attr(FORWARD_REFS).is_some() => op::ExtInstWithForwardRefsKHR,
        true => op::ExtInst,
        false => opcode,
    }
}

/// What a `spirv.mlir.addressof`, `referenceof` or `idof` refers to: its one property.
fn reference_of(op: Op<'_>) -> Attr {
    op.def()
        .and_then(|def| op.attr(def.property_defs().first()?.name()))
        .unwrap_or(Attr::UNIT)
}
