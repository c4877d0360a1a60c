//! Builds the ops of a function's instructions.

use super::cursor::{Cursor, GlobalOps};
use crate::attributes::Position;
use crate::binary::{Fault, Index, Inst, Line, Resolved, for_each_piece};
use crate::form::NewInstruction;
use crate::grammar::{Opcode, op};
use crate::instruction::{Instructions, Operand};
use crate::ops::{GraphConstant, SpecConstantOperation, Yield};
use crate::read::extended::mark_extended;
use crate::read::globals::{Globals, Referent};
use crate::read::layout::Plan;
use crate::read::notes::{Notes, is_plain_value_name, name_value, operand};
use crate::types::is_regular;
use koine_ir::{Attr, Body, Context, NewOp, OpName, Type, ValueId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A little less than an ordinary instruction takes.
const WORDS_PER_OP: usize = 4;

/// What a thread keeps from one function to the next.
pub(crate) struct Known<'c> {
    instructions: Instructions<'c>,
    global_ops: GlobalOps,
}

impl<'c> Known<'c> {
    pub(crate) fn new(context: &'c Context) -> Self {
        Self {
            instructions: Instructions::new(context),
            global_ops: FxHashMap::default(),
        }
    }
}

pub(crate) fn read_body<'c>(
    globals: &Globals<'c>,
    plan: &Plan<'_>,
    known: &mut Known<'c>,
) -> Result<Body, Fault> {
    let mut body = Body::new();
    let length = plan.span.end - plan.span.head.offset;
    body.reserve(length / WORDS_PER_OP + plan.blocks.all.len());
    let region = body.add_root();
    let Known {
        instructions,
        global_ops,
    } = known;
    let context = globals.context;
    let cursor = Cursor::new(globals, body, plan.globals.len(), global_ops);
    let mut reader = FunctionReader {
        context,
        globals,
        plan,
        cursor,
        instructions,
        values: vec![None; length],
        pending: FxHashMap::default(),
        line: None,
        operands: Vec::new(),
    };
    if plan.span.head.opcode == op::Function {
        reader.read_blocks(region)?
    } else {
        reader.read_graph(region)?
    }
    let unresolved = reader.pending.values().map(|early| early.first_user);
    match unresolved.min_by_key(|user| user.offset) {
        Some(user) => Err(user.fault("one of its operands is not a value")),
        None => Ok(reader.cursor.body),
    }
}

/// A result that is used before it is built.
#[derive(Clone, Copy)]
struct EarlyUse<'w> {
    placeholder: ValueId,
    first_user: Inst<'w>,
}

/// An operand that refers to a global, which its op may need as a value.
#[derive(Clone, Copy)]
struct GlobalOperand {
    position: usize,
    id: u32,
    referent: Referent,
}

pub(crate) struct FunctionReader<'a, 'c> {
    pub(crate) context: &'a Context,
    pub(crate) globals: &'a Globals<'a>,
    pub(crate) plan: &'a Plan<'a>,
    pub(crate) cursor: Cursor<'a>,
    instructions: &'a mut Instructions<'c>,
    /// By place: the value that stands for each result from here on.
    values: Vec<Option<ValueId>>,
    /// By id.
    pending: FxHashMap<u32, EarlyUse<'a>>,
    pub(crate) line: Option<Line>,
    /// Only saves an allocation for each op.
    operands: Vec<ValueId>,
}

impl<'a> FunctionReader<'a, '_> {
    pub(crate) fn notes(&self, id: u32) -> Result<Option<Notes>, Fault> {
        let notes = self.globals.index.notes(id);
        if notes.is_empty() {
            return Ok(None);
        }
        let notes = Notes::read(self.context, notes, |note, id| {
            Ok(self.globals.get(note.inst, id)?.reference)
        })?;
        Ok(Some(notes))
    }

    /// Makes `value` stand for the result `id` from here on.
    #[inline(always)]
    pub(crate) fn define(&mut self, id: u32, value: ValueId) {
        if let Some(place) = self.plan.local(self.globals.index, id) {
            self.values[place] = Some(value);
        }
        if !self.pending.is_empty()
            && let Some(early) = self.pending.remove(&id)
        {
            self.cursor.body.replace_uses(early.placeholder, value);
        }
    }

    /// The value of any id.
    #[inline(always)]
    pub(crate) fn value(&mut self, user: Inst<'a>, id: u32) -> Result<ValueId, Fault> {
        match self.own_value(user, id)? {
            Some(value) => Ok(value),
            None => Ok(self.cursor.materialize(id, self.globals.get(user, id)?)),
        }
    }

    /// The value of an id that no reference can stand for.
    #[inline(always)]
    fn own_value(&mut self, user: Inst<'a>, id: u32) -> Result<Option<ValueId>, Fault> {
        let index = self.globals.index;
        let Some(place) = self.plan.local(index, id) else {
            let is_inlined = !self.globals.inlined.is_empty() && self.globals.inlined.contains(&id);
            if !is_inlined {
                return Ok(None);
            }
            return Ok(Some(self.inline(index.require(user, id)?)?));
        };
        match self.values[place] {
            Some(value) => Ok(Some(value)),
            None => Ok(Some(self.placeholder(user, id)?)),
        }
    }

    #[cold]
    fn placeholder(&mut self, user: Inst<'a>, id: u32) -> Result<ValueId, Fault> {
        if let Some(early) = self.pending.get(&id) {
            return Ok(early.placeholder);
        }
        let ty = self
            .globals
            .ty(user, self.globals.index.require(user, id)?.type_id)
            .map_err(|_| user.fault(format_args!("%{id} is not a value")))?;
        let placeholder = self.cursor.body.create_placeholder(ty);
        self.pending.insert(
            id,
            EarlyUse {
                placeholder,
                first_user: user,
            },
        );
        Ok(placeholder)
    }

    #[cold]
    fn inline(&mut self, inst: Inst<'a>) -> Result<ValueId, Fault> {
        let context = self.context;
        let ty = self.globals.ty(inst, inst.type_id)?;
        let location = self.globals.location(inst);
        if inst.opcode == op::GraphConstantARM {
            let ([number], _) = inst.split()?;
            let mut op = NewOp::new(context, GraphConstant::DEF, location);
            GraphConstant::GRAPH_CONSTANT_ID_KEY.set_on(&mut op, number);
            return Ok(self.cursor.append_value(op.result(ty)));
        }
        let (opcode, words) = Index::wrapped(inst)?;
        let mut wrapped = self.start(inst, opcode, words, true)?;
        let body = &mut self.cursor.body;
        let region = body.create_region();
        let block = body.add_block(region);
        let wrapped = wrapped.append(body, block);
        NewOp::new(context, Yield::DEF, location)
            .operand(body.result(wrapped, 0))
            .append(body, block);
        Ok(self.cursor.append_value(
            NewOp::new(context, SpecConstantOperation::DEF, location)
                .region(region)
                .result(ty),
        ))
    }

    /// The op of an instruction, after those of the globals that it needs as values.
    fn start(
        &mut self,
        inst: Inst<'a>,
        opcode: Opcode,
        words: &'a [u32],
        is_used: bool,
    ) -> Result<NewOp<'a>, Fault> {
        let context = self.context;
        let globals = self.globals;
        let mut operands = SmallVec::<[Operand; 8]>::new();
        let mut references = SmallVec::<[GlobalOperand; 4]>::new();
        for_each_piece(inst, opcode.operands(), words, &mut |piece| {
            let found = operand(context, piece, |id| {
                if opcode == op::ExtInst
                    && operands.is_empty()
                    && let Some(import) = globals.index.imports.get(&id)
                {
                    return Ok(Operand::Reference(Attr::string(context, &import.name)));
                }
                if let Some(value) = self.own_value(inst, id)? {
                    return Ok(Operand::Value(value));
                }
                let referent = globals.get(inst, id)?;
                references.push(GlobalOperand {
                    position: operands.len(),
                    id,
                    referent,
                });
                Ok(Operand::Reference(referent.reference))
            })?;
            operands.push(found);
            Ok(())
        })?;
        let result_type = self.result_type(inst)?;
        let has_regular_type = globals.index.has_regular_types && {
            let values = operands
                .iter()
                .filter_map(|operand| Some(self.cursor.body.value_type(operand.as_value()?)));
            let others = references
                .iter()
                .filter_map(|operand| operand.referent.global.ty());
            values
                .chain(others)
                .chain(result_type)
                .any(|ty| is_regular(context, ty))
        };
        let shape = NewInstruction {
            opcode,
            result_type,
            operands: &operands,
            has_regular_type,
            keeps_void_result: is_used,
        };
        let location = globals.location(inst);
        let cursor = &mut self.cursor;
        let op = self
            .instructions
            .start(&shape, location, &mut |position, reference| {
                let operand =
                    references[references.partition_point(|operand| operand.position < position)];
                cursor.materialize(
                    operand.id,
                    Referent {
                        reference,
                        ..operand.referent
                    },
                )
            });
        op.ok_or_else(|| inst.fault("it cannot stand inside a function"))
    }

    /// Reads any instruction but a branch, a phi or a merge.
    #[inline(always)]
    pub(crate) fn instruction(&mut self, inst: Inst<'a>, position: Position) -> Result<(), Fault> {
        let index = self.globals.index;
        let Resolved {
            opcode,
            operands,
            import,
        } = index.resolve(inst)?;
        // Most instructions are a few values and a result, and so give an op with no attributes.
        let is_bare = position == Position::InPlace
            && self.line.is_none()
            && !index.has_regular_types
            && index.notes(inst.id).is_empty()
            && import
                .is_none_or(|import| inst.opcode == op::ExtInst && import.is_usual_for(opcode));
        match self.instructions.of_values(opcode, operands.len()) {
            Some(name) if is_bare => self.bare_instruction(inst, name, operands),
            _ => self.any_instruction(inst, position),
        }
    }

    #[inline(always)]
    fn bare_instruction(&mut self, inst: Inst<'a>, name: OpName, ids: &[u32]) -> Result<(), Fault> {
        self.operands.clear();
        for &id in ids {
            let value = self.value(inst, id)?;
            self.operands.push(value);
        }
        let ty = self.result_type(inst)?;
        let location = self.globals.location(inst);
        let op = self.cursor.append_parts(
            name,
            location,
            &self.operands,
            ty.as_slice(),
            Attr::EMPTY_DICTIONARY,
        );
        if ty.is_some() {
            self.define(inst.id, self.cursor.body.result(op, 0));
        }
        Ok(())
    }

    #[inline]
    fn result_type(&self, inst: Inst<'_>) -> Result<Option<Type>, Fault> {
        if inst.type_id != 0 {
            Ok(Some(self.globals.ty(inst, inst.type_id)?))
        } else if inst.id != 0 {
            Ok(Some(Type::NONE))
        } else {
            Ok(None)
        }
    }

    #[inline(never)]
    fn any_instruction(&mut self, inst: Inst<'a>, position: Position) -> Result<(), Fault> {
        match inst.opcode {
            op::Line => self.line = Some(inst.split()?.0),
            op::NoLine => self.line = None,
            _ => {}
        }
        if matches!(inst.opcode, op::Line | op::NoLine | op::Undef) {
            return Ok(());
        }
        let context = self.context;
        let resolved = self.globals.index.resolve(inst)?;
        let mut op = self.start(
            inst,
            resolved.opcode,
            resolved.operands,
            self.plan.is_used(inst),
        )?;
        if resolved.import.is_some() {
            mark_extended(&mut op, inst, &resolved);
        }
        position.add_to(&mut op);
        self.globals.add_line(&mut op, inst, self.line)?;
        let notes = self.notes(inst.id)?;
        if let Some(notes) = &notes {
            notes.apply(
                &mut op,
                inst.opcode.is_variable()
                    && notes.plain_name(context, is_plain_value_name).is_some(),
            );
        }
        let op = self.cursor.append(&mut op);
        let result = self.cursor.body.op(context, op).results().ids().next();
        if let Some(value) = result {
            if let Some(notes) = &notes {
                name_value(context, &mut self.cursor.body, value, notes);
            }
            self.define(inst.id, value);
        }
        Ok(())
    }
}
