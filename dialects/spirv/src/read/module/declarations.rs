//! Makes the ops that stand directly in the module.

use super::opcodes::is_constant;
use super::resolver::Resolver;
use crate::attributes::{IMPORT, NAME};
use crate::binary::{Fault, Index, Inst, Item, Line, string_bytes};
use crate::form::{NewInstruction, RESULT_TYPE};
use crate::grammar::op;
use crate::instruction::{Instructions, is_declaration};
use crate::names;
use crate::operand::{Operand, operands_to_attrs};
use crate::ops::{self, INITIAL_VALUE};
use crate::read::extended::mark_extended;
use crate::read::globals::Global;
use crate::read::layout::Plan;
use crate::read::notes::is_plain_symbol;
use crate::types::Pointer;
use crate::word::attr_word;
use koine_ir::definition::{OpDef, SYMBOL_NAME};
use koine_ir::syntax::without_suffix;
use koine_ir::{Attr, NewOp, OpId, Text, Type};
use rustc_hash::FxHashSet;

/// What stands among the functions.
enum Later<'p, 'w> {
    Declaration(Inst<'w>),
    Function(&'p Plan<'w>),
}

impl<'a> Resolver<'a> {
    /// Declares everything, and returns the op of each function, which has no body yet.
    ///
    /// Declarations come first and entry points last. An extended instruction stays among the
    /// functions if it was there, since it may refer to those before it.
    pub(crate) fn declare_all(&mut self, plans: &[Plan<'a>]) -> Result<Vec<OpId>, Fault> {
        self.decorate_imports()?;
        for plan in plans {
            self.resolve(plan.span.head, plan.span.head.id)?;
            self.inline_graph_constants(plan);
        }
        let mut plans_left = plans.iter();
        let mut later = Vec::new();
        let mut last = Vec::new();
        let mut graph_entries = FxHashSet::<u32>::default();
        for &item in &self.index.items {
            let Item::Global(inst, line) = item else {
                later.extend(plans_left.next().map(Later::Function));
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
                    later.push(Later::Declaration(inst));
                }
                op::ExtInst | op::ExtInstWithForwardRefsKHR if !later.is_empty() => {
                    later.push(Later::Declaration(inst))
                }
                _ if self.is_root(inst) => self.declare_root(inst, line)?,
                _ => {}
            }
        }
        for plan in plans.iter() {
            self.resolve_uses(plan)?;
        }
        let mut functions = Vec::new();
        for item in later {
            match item {
                Later::Declaration(inst) => self.declare_root(inst, None)?,
                Later::Function(plan) => {
                    let is_graph_entry = graph_entries.contains(&plan.span.head.id);
                    functions.push(self.declare_function(plan, is_graph_entry)?);
                }
            }
        }
        for inst in last {
            self.declare_root(inst, None)?;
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
        for (&id, import) in imports {
            let Some(inst) = index.definition(id) else {
                continue;
            };
            let mut op = self.start(ops::Decorate::DEF, inst);
            ops::Decorate::TARGET_KEY
                .set_on(&mut op, Some(Attr::string(self.context, &import.name)));
            op.attr(IMPORT, Attr::UNIT);
            self.notes(inst.id)?.apply(&mut op, false);
            self.append(&mut op);
        }
        Ok(())
    }

    fn declare_root(&mut self, inst: Inst<'a>, line: Option<Line>) -> Result<(), Fault> {
        let symbol = if inst.id == 0 {
            Attr::UNIT
        } else {
            self.resolve_anywhere(inst, inst.id)?.reference
        };
        self.declare(inst, symbol, line.filter(|_| inst.opcode.is_variable()))
    }

    /// Appends the op of an instruction. `symbol` refers to it if it has a result.
    pub(crate) fn declare(
        &mut self,
        inst: Inst<'a>,
        symbol: Attr,
        line: Option<Line>,
    ) -> Result<(), Fault> {
        let mut op = match inst.opcode {
            op::Variable => self.variable(inst)?,
            op::SpecConstant | op::SpecConstantTrue | op::SpecConstantFalse => {
                let mut op = self.start(ops::SpecConstant::DEF, inst);
                let (constant, _) = self.constant(inst)?;
                ops::SpecConstant::DEFAULT_VALUE_KEY.set_on(&mut op, constant.value);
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
                ops::Constant::VALUE_KEY.set_on(&mut op, constant.value);
                op.result(constant.ty);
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

    pub(crate) fn start(&self, def: &OpDef, inst: Inst<'_>) -> NewOp<'a> {
        NewOp::new(self.context, def, self.globals.location(inst))
    }

    pub(crate) fn finish_symbol(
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
            // A symbol that is called after its type must not give a name.
            if notes.names.is_empty() && is_plain_symbol(without_suffix(name.as_str(context))) {
                op.attr(NAME, names::to_attr(context, &[]));
            }
        }
        if let Some([file, ..]) = line {
            self.resolve(inst, file)?;
        }
        self.globals.add_line(op, inst, line)
    }

    fn variable(&mut self, inst: Inst<'a>) -> Result<NewOp<'a>, Fault> {
        let context = self.context;
        let ty = self.ty(inst, inst.type_id)?;
        let ([class], initializer) = inst.split()?;
        let pointer = match Pointer::of(context, ty) {
            Some(pointer) if pointer.storage_class.0 == class => pointer,
            _ => return Err(inst.fault("its type is not a pointer of its storage class")),
        };
        let mut op = self.start(ops::GlobalVariable::DEF, inst);
        ops::GlobalVariable::TYPE_KEY.set_on(&mut op, ty);
        let id = match *initializer {
            [] => return Ok(op),
            [id] => id,
            _ => return Err(inst.fault("it has too many operands")),
        };
        let initializer = self.resolve(inst, id)?;
        match initializer.global {
            Global::Constant(constant, _) if constant.ty == pointer.pointee => {
                op.attr(INITIAL_VALUE, constant.to_constituent(context));
            }
            Global::Variable(_) | Global::Symbol(Some(_)) => {
                op.attr(
                    ops::GlobalVariable::INITIALIZER_KEY.name(),
                    initializer.reference,
                );
            }
            _ => {
                return Err(inst.fault(format_args!(
                    "%{id} is not a constant of the variable's type"
                )));
            }
        }
        Ok(op)
    }

    fn spec_composite(&mut self, inst: Inst<'a>) -> Result<NewOp<'a>, Fault> {
        let context = self.context;
        let ty = self.ty(inst, inst.type_id)?;
        let (opcode, words) = match inst.opcode {
            op::SpecConstantOp => Index::wrapped(inst)?,
            opcode => (opcode, inst.operands),
        };
        let words = self
            .index
            .continued(inst, words, op::SpecConstantCompositeContinuedINTEL);
        let operands = self.operands(inst, opcode, &words)?;
        let parts = operands_to_attrs(context, opcode.operands().iter(), &operands);
        let def = match inst.opcode {
            op::SpecConstantOp => ops::SpecConstantOp::DEF,
            op::SpecConstantComposite => ops::SpecConstantComposite::DEF,
            _ => ops::SpecConstantReplicate::DEF,
        };
        // The three ops have the same keys for the properties that they share.
        let mut op = self.start(def, inst);
        ops::SpecConstantOp::TYPE_KEY.set_on(&mut op, ty);
        if opcode != inst.opcode {
            ops::SpecConstantOp::OPCODE_KEY.set_on(&mut op, Text::new(context, opcode.name()));
        }
        if def == ops::SpecConstantReplicate::DEF {
            ops::SpecConstantReplicate::CONSTITUENT_KEY.set_on(&mut op, parts[0]);
        } else {
            ops::SpecConstantOp::CONSTITUENTS_KEY.set_on(&mut op, parts);
        }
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
        if inst.opcode == op::Source
            && let Some(Operand::Text(text)) = operands.last_mut()
        {
            let mut whole = text.as_bytes(context).to_vec();
            for words in self.index.continuations(inst, op::SourceContinued) {
                whole.extend_from_slice(&string_bytes(words));
            }
            *text = Text::new(context, whole);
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
}
