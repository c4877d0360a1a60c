//! Makes the ops that stand directly in the module.

use super::constants::is_constant;
use super::function::mark_extended;
use super::globals::{Global, Resolver, is_plain_symbol};
use super::notes::is_plain_value_name;
use super::uses::Plan;
use crate::attributes::{IMPORT, decoration_named};
use crate::binary::{Fault, Index, Inst, Item, Line, string_bytes};
use crate::form::{NewInstruction, RESULT_TYPE};
use crate::grammar::{self, Decoration, ExecutionModel, FunctionControl, op};
use crate::instruction::{Instructions, is_declaration};
use crate::operand::{Operand, operands_to_attrs};
use crate::ops::{
    self, ENTRY_NAME, INITIAL_VALUE, OMITTED_PARAMETERS, PARAMETER_DECORATION,
    PARAMETER_DECORATIONS,
};
use crate::types::Pointer;
use crate::word::{attr_word, word_attr};
use koine_ir::definition::SYMBOL_NAME;
use koine_ir::syntax::without_suffix;
use koine_ir::{Attr, Body, NamedAttr, NewOp, OpId, Text, Type};
use rustc_hash::FxHashSet;

impl<'a> Resolver<'a> {
    /// Declares everything, and returns the op of each function, which has no body yet.
    ///
    /// Declarations come first and entry points last. An extended instruction stays among the
    /// functions if it was there, since it may refer to those before it.
    pub(super) fn declare_all(&mut self, plans: &[Plan<'a>]) -> Result<Vec<OpId>, Fault> {
        self.decorate_imports()?;
        for plan in plans {
            self.resolve(plan.span.head, plan.span.head.id)?;
            self.inline_graph_constants(plan);
        }
        let mut later = Vec::new();
        let mut last = Vec::new();
        let mut graph_entries = FxHashSet::<u32>::default();
        for &item in &self.index.items {
            let Item::Global(inst, line) = item else {
                later.push(None);
                continue;
            };
            // One that nothing uses is never read, and must be well formed all the same.
            self.index.for_each_piece(inst, &mut |_| Ok(()))?;
            match inst.opcode {
                op::Capability | op::Extension | op::MemoryModel => {}
                op::TypeStructContinuedINTEL
                | op::ConstantCompositeContinuedINTEL
                | op::SpecConstantCompositeContinuedINTEL => {}
                op::EntryPoint | op::ExecutionMode | op::ExecutionModeId => last.push(inst),
                op::GraphEntryPointARM => {
                    graph_entries.extend(inst.operands.first());
                    later.push(Some(inst));
                }
                op::ExtInst | op::ExtInstWithForwardRefsKHR if !later.is_empty() => {
                    later.push(Some(inst))
                }
                _ if self.is_root(inst) => self.declare_root(inst, line)?,
                _ => {}
            }
        }
        for plan in plans.iter() {
            self.resolve_uses(plan)?;
        }
        let mut plans = plans.iter();
        let mut functions = Vec::new();
        for inst in later.into_iter().chain(last.into_iter().map(Some)) {
            match inst {
                Some(inst) => self.declare_root(inst, None)?,
                None => functions.extend(
                    plans
                        .next()
                        .map(|plan| {
                            self.declare_function(plan, graph_entries.contains(&plan.span.head.id))
                        })
                        .transpose()?,
                ),
            }
        }
        Ok(functions)
    }

    fn decorate_imports(&mut self) -> Result<(), Fault> {
        let index = self.index;
        let mut imports: Vec<_> = index
            .imports
            .iter()
            .filter(|&(&id, _)| !index.notes(id).is_empty())
            .collect();
        imports.sort_by_key(|&(&id, _)| index.offset_of(id));
        for (inst, import) in imports
            .into_iter()
            .filter_map(|(&id, import)| Some((index.definition(id)?, import)))
        {
            let mut op = self.start(ops::Decorate::DEF, inst);
            op.attr("target", Attr::string(self.context, &import.name))
                .attr(IMPORT, Attr::UNIT);
            self.notes(inst.id)?.apply(&mut op, false);
            self.append(&mut op);
        }
        Ok(())
    }

    fn declare_root(&mut self, inst: Inst<'a>, line: Option<Line>) -> Result<(), Fault> {
        let symbol = if inst.id == 0 {
            Attr::UNIT
        } else {
            self.resolve_anywhere(inst, inst.id)?.1
        };
        self.declare(inst, symbol, line.filter(|_| inst.opcode.is_variable()))
    }

    /// Appends the op of an instruction. `symbol` refers to it if it has a result.
    pub(super) fn declare(
        &mut self,
        inst: Inst<'a>,
        symbol: Attr,
        line: Option<Line>,
    ) -> Result<(), Fault> {
        let mut op = match inst.opcode {
            op::Variable => self.variable(inst)?,
            op::SpecConstant | op::SpecConstantTrue | op::SpecConstantFalse => {
                let mut op = self.start(ops::SpecConstant::DEF, inst);
                op.attr("default_value", self.constant(inst)?.0.value);
                op
            }
            op::SpecConstantComposite
            | op::SpecConstantCompositeReplicateEXT
            | op::SpecConstantOp => self.spec_composite(inst)?,
            op::EntryPoint | op::GraphEntryPointARM => self.entry_point(inst)?,
            op::ExecutionMode | op::ExecutionModeId => self.execution_mode(inst)?,
            opcode if is_constant(opcode) => {
                let mut op = self.start(ops::Constant::DEF, inst);
                let (constant, _) = self.constant(inst)?;
                op.attr("value", constant.value).result(constant.ty);
                op
            }
            _ => self.declaration(inst)?,
        };
        self.finish_symbol(&mut op, inst, symbol, line)?;
        if op.name().def(self.context) == Some(ops::SpecConstant::DEF) {
            let id = op
                .get_attr(ops::SPEC_ID)
                .and_then(|id| attr_word(self.context, id));
            op.attr(
                ops::SPEC_ID,
                id.map(|id| Attr::integer(self.context, Type::I64, id.into())),
            );
        }
        self.append(&mut op);
        Ok(())
    }

    fn start(&self, def: &koine_ir::definition::OpDef, inst: Inst<'_>) -> NewOp<'a> {
        NewOp::new(self.context, def, self.globals.location(inst))
    }

    fn finish_symbol(
        &mut self,
        op: &mut NewOp<'_>,
        inst: Inst<'_>,
        symbol: Attr,
        line: Option<Line>,
    ) -> Result<(), Fault> {
        let context = self.context;
        if let Some(name) = symbol.as_symbol(context) {
            let notes = self.notes(inst.id)?;
            notes.apply(
                op.attr(SYMBOL_NAME, Attr::text(context, name)),
                notes.plain_name(context, is_plain_symbol).is_some(),
            );
        }
        line.map(|[file, ..]| self.resolve(inst, file))
            .transpose()?;
        self.globals.add_line(op, inst, line)
    }

    fn variable(&mut self, inst: Inst<'a>) -> Result<NewOp<'a>, Fault> {
        let context = self.context;
        let ty = self.ty(inst, inst.type_id)?;
        let ([class], initializer) = inst.split()?;
        let pointer = Pointer::of(context, ty).filter(|pointer| pointer.storage_class.0 == class);
        let pointer =
            pointer.ok_or_else(|| inst.fault("its type is not a pointer of its storage class"))?;
        let mut op = self.start(ops::GlobalVariable::DEF, inst);
        op.attr("type", Attr::of_type(context, ty));
        match *initializer {
            [] => &mut op,
            [id] => match self.resolve(inst, id)? {
                (Global::Constant(constant, _), _) if constant.ty == pointer.pointee => {
                    op.attr(INITIAL_VALUE, constant.to_constituent(context))
                }
                (Global::Variable(_) | Global::Symbol(Some(_)), symbol) => {
                    op.attr("initializer", symbol)
                }
                _ => {
                    return Err(inst.fault(format_args!(
                        "%{id} is not a constant of the variable's type"
                    )));
                }
            },
            _ => return Err(inst.fault("it has too many operands")),
        };
        Ok(op)
    }

    fn spec_composite(&mut self, inst: Inst<'a>) -> Result<NewOp<'a>, Fault> {
        let context = self.context;
        let ty = Attr::of_type(context, self.ty(inst, inst.type_id)?);
        let (def, (opcode, words)) = match inst.opcode {
            op::SpecConstantOp => (ops::SpecConstantOp::DEF, Index::wrapped(inst)?),
            op::SpecConstantComposite => (
                ops::SpecConstantComposite::DEF,
                (inst.opcode, inst.operands),
            ),
            _ => (
                ops::SpecConstantReplicate::DEF,
                (inst.opcode, inst.operands),
            ),
        };
        let words: Vec<u32> = [words]
            .into_iter()
            .chain(
                self.index
                    .continuations(inst, op::SpecConstantCompositeContinuedINTEL),
            )
            .flatten()
            .copied()
            .collect();
        let parts = operands_to_attrs(
            context,
            opcode.operands().iter(),
            &self.operands(inst, opcode, &words)?,
        );
        let mut op = self.start(def, inst);
        op.attr("type", ty).attr(
            "opcode",
            (opcode != inst.opcode).then(|| Attr::string(context, opcode.name())),
        );
        if def == ops::SpecConstantReplicate::DEF {
            op.attr("constituent", parts[0])
        } else {
            op.attr("constituents", Attr::array(context, parts))
        };
        Ok(op)
    }

    fn entry_point(&mut self, inst: Inst<'a>) -> Result<NewOp<'a>, Fault> {
        let context = self.context;
        let operands = self.operands(inst, inst.opcode, inst.operands)?;
        let mut op = self.start(
            if inst.opcode == op::EntryPoint {
                ops::EntryPoint::DEF
            } else {
                ops::GraphEntryPoint::DEF
            },
            inst,
        );
        op.attr(
            "execution_model",
            (inst.opcode == op::EntryPoint)
                .then(|| ExecutionModel(inst.operands[0]).to_attr(context)),
        );
        let attrs = operands_to_attrs(context, inst.opcode.operands().iter(), &operands);
        let [function, name, ref interface @ ..] =
            attrs[usize::from(inst.opcode == op::EntryPoint)..]
        else {
            return Err(inst.fault("it has too few operands"));
        };
        let implied = function
            .as_symbol(context)
            .map(|symbol| Attr::string(context, without_suffix(symbol.as_str(context))));
        op.attr("fn", function)
            .attr("interface", Attr::array(context, interface.iter().copied()))
            .attr(ENTRY_NAME, Some(name).filter(|&name| implied != Some(name)));
        Ok(op)
    }

    fn execution_mode(&mut self, inst: Inst<'a>) -> Result<NewOp<'a>, Fault> {
        let context = self.context;
        let [
            Operand::Reference(function),
            Operand::Literal(mode),
            ref parameters @ ..,
        ] = *self.operands(inst, inst.opcode, inst.operands)?
        else {
            return Err(inst.fault("it has too few operands"));
        };
        let values = parameters
            .iter()
            .map(|parameter| match (*parameter, inst.opcode) {
                (Operand::Reference(reference), op::ExecutionModeId) => Ok(reference),
                (Operand::Literal(word), op::ExecutionMode) => Ok(word_attr(context, word)),
                _ => Err(inst
                    .fault("this mode needs the other of OpExecutionMode and OpExecutionModeId")),
            });
        let values = Attr::array(context, values.collect::<Result<Vec<_>, _>>()?);
        let mut op = self.start(
            if inst.opcode == op::ExecutionMode {
                ops::ExecutionMode::DEF
            } else {
                ops::ExecutionModeId::DEF
            },
            inst,
        );
        op.attr("fn", function)
            .attr(
                "execution_mode",
                grammar::ExecutionMode(mode).to_attr(context),
            )
            .attr("values", values);
        Ok(op)
    }

    /// Any other instruction that can stand outside a function.
    fn declaration(&mut self, inst: Inst<'a>) -> Result<NewOp<'a>, Fault> {
        let context = self.context;
        let resolved = self.index.resolve(inst)?;
        let misplaced = || inst.fault("it cannot stand outside a function");
        if !is_declaration(resolved.opcode) {
            return Err(misplaced());
        }
        let ty = if inst.type_id == 0 {
            Type::NONE
        } else {
            self.ty(inst, inst.type_id)?
        };
        let mut operands = self.operands(inst, resolved.opcode, resolved.operands)?;
        if let (op::Source, Some(Operand::Text(text))) = (inst.opcode, operands.last_mut()) {
            let rest = self
                .index
                .continuations(inst, op::SourceContinued)
                .flat_map(|words| string_bytes(words).into_owned());
            *text = Text::new(
                context,
                text.as_bytes(context)
                    .iter()
                    .copied()
                    .chain(rest)
                    .collect::<Vec<u8>>(),
            );
        }
        let instruction = NewInstruction {
            opcode: resolved.opcode,
            result_type: None,
            operands: &operands,
            has_regular_type: false,
            keeps_void_result: false,
        };
        let op = Instructions::new(context).start(
            &instruction,
            self.globals.location(inst),
            &mut |_, _| unreachable!("a declaration takes references as they are"),
        );
        let mut op = op.ok_or_else(misplaced)?;
        mark_extended(&mut op, inst, &resolved);
        if ty != Type::NONE {
            RESULT_TYPE.set_on(&mut op, Some(ty));
        }
        Ok(op)
    }

    fn declare_function(&mut self, plan: &Plan<'a>, is_graph_entry: bool) -> Result<OpId, Fault> {
        let context = self.context;
        let inst = plan.span.head;
        let mut op = self.start(
            if inst.opcode == op::Function {
                ops::Func::DEF
            } else {
                ops::Graph::DEF
            },
            inst,
        );
        let ty = match *self.operands(inst, inst.opcode, inst.operands)? {
            [Operand::Literal(control), _] => {
                op.attr(
                    "function_control",
                    FunctionControl(control).to_attr(context),
                );
                self.ty(inst, inst.operands[1])?
            }
            _ => {
                op.attr("entry_point", Attr::bool(is_graph_entry));
                self.graph_type(inst)?
            }
        };
        let (inputs, results) = ty
            .as_function(context)
            .ok_or_else(|| inst.fault("its type is not a function type"))?;
        if inst.opcode == op::Function {
            let found = plan
                .blocks
                .parameters
                .iter()
                .map(|&parameter| self.ty(parameter, parameter.type_id))
                .collect::<Result<Vec<_>, _>>()?;
            if !inputs.starts_with(&found)
                || self.ty(inst, inst.type_id)? != results.first().copied().unwrap_or(Type::NONE)
            {
                return Err(
                    inst.fault("its result and parameters are not those of its function type")
                );
            }
            if found.len() < inputs.len() {
                op.attr(
                    OMITTED_PARAMETERS,
                    word_attr(context, (inputs.len() - found.len()) as u32),
                );
            }
        }
        let has_body = !plan.blocks.all.is_empty();
        let mut attrs = plan
            .blocks
            .parameters
            .iter()
            .map(|parameter| self.parameter_attrs(parameter.id, has_body))
            .collect::<Result<Vec<_>, _>>()?;
        attrs.resize(inputs.len(), Attr::EMPTY_DICTIONARY);
        op.attr(
            "arg_attrs",
            attrs
                .iter()
                .any(|&attrs| attrs != Attr::EMPTY_DICTIONARY)
                .then(|| Attr::array(context, attrs)),
        );
        let symbol = self.reference(inst, inst.id)?;
        self.finish_symbol(
            op.attr("function_type", Attr::of_type(context, ty))
                .inner(Body::new()),
            inst,
            symbol,
            plan.span.line,
        )?;
        Ok(self.append(&mut op))
    }

    fn parameter_attrs(&mut self, id: u32, has_body: bool) -> Result<Attr, Fault> {
        let context = self.context;
        let notes = self.notes(id)?;
        let mut rest = notes.to_dictionary(
            context,
            has_body && notes.plain_name(context, is_plain_value_name).is_some(),
        );
        let mut entries = Vec::new();
        if let Some(
            &[
                NamedAttr {
                    name,
                    value: Attr::UNIT,
                },
            ],
        ) = notes.decorations.as_dictionary(context)
        {
            let decoration: Option<Decoration> = decoration_named(name.as_str(context));
            entries.extend(decoration.map(|decoration| {
                NamedAttr::new(context, PARAMETER_DECORATION, decoration.to_attr(context))
            }));
            rest = rest.with_entry(context, name.as_str(context), None);
        }
        if rest != Attr::EMPTY_DICTIONARY {
            entries.push(NamedAttr::new(context, PARAMETER_DECORATIONS, rest));
        }
        Ok(Attr::dictionary(context, entries))
    }
}
