//! Any instruction as an op, and back.
//!
//! An opcode has up to two ops. One that a family gives a syntax and type rules is called after it,
//! as in `spirv.AtomicIAdd`. The other is derived from the grammar alone and can hold every use of
//! the opcode; it is `spirv.OpAtomicIAdd`, or takes the plain name if there is no family. Both have
//! a layout, which says where each operand of the binary goes.

mod catalog;
mod declaration_syntax;
mod derived;

pub use crate::operand::Operand;
pub(crate) use catalog::{Catalog, has_only_values, is_declaration};

use crate::attributes::TypedConstant;
use crate::form::{Form, NewInstruction};
use crate::grammar::Opcode;
use crate::structural::{Constant, IdOf};
use crate::types::is_regular;
use catalog::Entry;
use koine_ir::{Attr, Builder, Context, Location, NewOp, Op, OpId, OpName, Type, ValueId};
use rustc_hash::FxHashMap;

/// What an op stands for in a binary, without its names and decorations.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Instruction {
    /// The opcode.
    pub opcode: Opcode,
    /// The result type, if the opcode has one. `void` is `none`.
    pub result_type: Option<Type>,
    /// The operands after the result, in the order of the binary.
    pub operands: Vec<Operand>,
}

/// Makes and takes apart the ops that stand for one instruction each, where the opcode is known only
/// at run time. That is all of them but the structural ones in [`ops`](crate::ops). Keep one around: it remembers the opcodes that it has met.
///
/// ```
/// use koine_ir::{definition::Registry, *};
/// use koine_spirv::grammar::{Scope, op};
/// use koine_spirv::instruction::{Instructions, Operand};
///
/// let context = Context::new(Registry::new().register(&koine_spirv::DIALECT)?);
/// let mut body = Body::new();
/// let block = body.create_block();
/// let mut builder = Builder::new(&context, &mut body, InsertPoint::End(block));
/// let mut instructions = Instructions::new(&context);
///
/// let scope = Operand::unsigned(&context, Scope::Subgroup.0);
/// let elect = instructions.build(&mut builder, op::GroupNonUniformElect, Some(Type::I1), &[scope]).unwrap();
/// assert_eq!(builder.op(elect).name(), "spirv.GroupNonUniformElect");
/// assert_eq!(instructions.decode(builder.op(elect)).unwrap().operands, [scope]);
/// # Ok::<(), definition::DefinitionError>(())
/// ```
#[derive(Debug)]
pub struct Instructions<'c> {
    context: &'c Context,
    /// By the key of an entry of the catalog.
    names: FxHashMap<usize, OpName>,
}

impl<'c> Instructions<'c> {
    /// One for the ops of `context`.
    pub fn new(context: &'c Context) -> Self {
        Self {
            context,
            names: FxHashMap::default(),
        }
    }

    /// Inserts the op for an instruction, after a `spirv.Constant` for each reference to a constant
    /// that it needs as a value. `None` if the grammar does not allow these operands, or the opcode
    /// has a structural op instead.
    pub fn build(
        &mut self,
        builder: &mut Builder<'_>,
        opcode: Opcode,
        result_type: Option<Type>,
        operands: &[Operand],
    ) -> Option<OpId> {
        let context = self.context;
        let mut has_regular_type = result_type.is_some_and(|ty| is_regular(context, ty));
        for value in operands.iter().filter_map(|operand| operand.as_value()) {
            has_regular_type |= is_regular(context, builder.value(value).ty());
        }
        let instruction = NewInstruction {
            opcode,
            result_type,
            operands,
            has_regular_type,
            keeps_void_result: false,
        };
        let location = builder.location();
        let mut materialize = |_, reference| match TypedConstant::of(context, reference) {
            Some(constant) => Constant::materialize(builder, constant),
            None => IdOf::build(builder, reference),
        };
        let mut op = self.start(&instruction, location, &mut materialize)?;
        Some(builder.insert(&mut op))
    }

    /// The op for an instruction that defines a symbol outside functions, such as `OpConstantSampler`, as yet
    /// without a name. `None` if the grammar does not allow these operands, or the opcode is no declaration.
    pub fn declaration(
        &mut self,
        opcode: Opcode,
        result_type: Type,
        operands: &[Operand],
        location: Location,
    ) -> Option<NewOp<'c>> {
        let entry = Entry::derived(opcode)?;
        let instruction = NewInstruction {
            opcode,
            result_type: None,
            operands,
            has_regular_type: true,
            keeps_void_result: false,
        };
        if !entry.form.layout.is_declaration()
            || operands.iter().any(|operand| operand.as_value().is_some())
        {
            return None;
        }
        let mut op = self.start(&instruction, location, &mut |_, _| {
            unreachable!("a declaration keeps its references")
        })?;
        crate::form::RESULT_TYPE.set_on(&mut op, Some(result_type));
        Some(op)
    }

    /// The opcode of the instruction that `op` stands for, if it stands for one.
    #[inline]
    pub fn opcode(&self, op: Op<'_>) -> Option<Opcode> {
        Form::of(op).map(|form| form.opcode)
    }

    /// The instruction that a verified `op` stands for, if it stands for one.
    pub fn decode(&self, op: Op<'_>) -> Option<Instruction> {
        let form = Form::of(op)?;
        let mut operands = Vec::new();
        if form.is_bare(op) {
            operands.extend(op.operands().ids().map(Operand::Value));
        } else {
            form.layout.decode(op, &mut operands)?;
        }
        Some(Instruction {
            opcode: form.opcode,
            result_type: form.result_type(op),
            operands,
        })
    }

    #[inline(always)]
    fn name(&mut self, entry: &Entry) -> OpName {
        match self.names.get(&entry.key) {
            Some(&name) => name,
            None => self.new_name(entry),
        }
    }

    #[cold]
    fn new_name(&mut self, entry: &Entry) -> OpName {
        let name = OpName::new(self.context, entry.def.name());
        self.names.insert(entry.key, name);
        name
    }

    /// The op for an instruction whose operands are `count` values of ordinary types, if that op has no attributes.
    #[inline(always)]
    pub(crate) fn of_values(&mut self, opcode: Opcode, count: usize) -> Option<OpName> {
        let entry = Entry::styled(opcode)?;
        entry.form.is_bare_with(count).then(|| self.name(entry))
    }

    /// The op for `instruction`: its family's if that can hold it, and otherwise the derived one.
    /// `materialize` gives a value for the reference at a position among the operands.
    pub(crate) fn start(
        &mut self,
        instruction: &NewInstruction<'_>,
        location: Location,
        materialize: &mut dyn FnMut(usize, Attr) -> ValueId,
    ) -> Option<NewOp<'c>> {
        let context = self.context;
        for find in [Entry::styled, Entry::derived] {
            let Some(entry) = find(instruction.opcode) else {
                continue;
            };
            if !entry.takes_types_of(context, instruction) {
                continue;
            }
            let Some(placement) = entry.form.layout.place(context, instruction) else {
                continue;
            };
            let mut op = NewOp::named(context, self.name(entry), location);
            placement.fill(&mut op, instruction.operands, materialize);
            let drops_void = entry.form.has_optional_result && !instruction.keeps_void_result;
            op.results(
                instruction
                    .result_type
                    .filter(|&ty| ty != Type::NONE || !drops_void),
            );
            return Some(op);
        }
        None
    }
}

/// Whether a module means the same without `op`, which stands for an `opcode`. For `OpExtInst` its set decides.
pub fn is_non_semantic(opcode: Opcode, op: Op<'_>) -> bool {
    if opcode != crate::grammar::op::ExtInst {
        return opcode.is_non_semantic();
    }
    let set = op.attr("set").and_then(|set| set.as_str(op.context()));
    set.is_some_and(|set| set.starts_with("NonSemantic.") || set.contains("DebugInfo"))
}
