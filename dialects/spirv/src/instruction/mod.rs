//! Any instruction as an op, and back.
//!
//! An opcode has up to two ops. One that a family gives a syntax and type rules is called after it,
//! as in `spirv.AtomicIAdd`. The other is derived from the grammar alone and can hold every use of
//! the opcode; it is `spirv.OpAtomicIAdd`, or takes the plain name if there is no family. Both have
//! a layout, which says where each operand of the binary goes.

mod catalog;
mod declaration_syntax;
mod derived;
mod layout;
mod operand;

pub(crate) use catalog::{Catalog, Form, Forms};
pub(crate) use derived::verify_operands;
pub use operand::Operand;
pub(crate) use operand::{attrs_to_operands, operands_to_attrs};

use crate::attributes::TypedConstant;
use crate::grammar::Opcode;
use crate::ops::Constant;
use crate::types::is_regular;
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

/// Makes and takes apart the ops that stand for one instruction each. That is all of them but the
/// typed ones in [`ops`](crate::ops). Keep one around: it remembers the opcodes that it has met.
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
    /// By the key of a form.
    names: FxHashMap<usize, OpName>,
    forms: FxHashMap<OpName, Option<&'static Form>>,
}

impl<'c> Instructions<'c> {
    /// One for the ops of `context`.
    pub fn new(context: &'c Context) -> Self {
        Self {
            context,
            names: FxHashMap::default(),
            forms: FxHashMap::default(),
        }
    }

    /// Inserts the op for an instruction, after a `spirv.Constant` for each reference to a constant
    /// that it needs as a value. `None` if the grammar does not allow these operands, or the opcode
    /// has a typed op instead.
    pub fn build(
        &mut self,
        builder: &mut Builder<'_>,
        opcode: Opcode,
        result_type: Option<Type>,
        operands: &[Operand],
    ) -> Option<OpId> {
        let context = self.context;
        let values = operands.iter().filter_map(|operand| {
            if let Operand::Value(value) = *operand {
                Some(value)
            } else {
                None
            }
        });
        let has_regular_type = values
            .map(|value| builder.value(value).ty())
            .chain(result_type)
            .any(|ty| is_regular(context, ty));
        let shape = Shape {
            opcode,
            result_type,
            operands,
            has_regular_type,
            keeps_void_result: false,
        };
        let mut op =
            self.start(
                &shape,
                builder.location(),
                &mut |_, reference| match TypedConstant::of(context, reference) {
                    Some(constant) => Constant::materialize(builder, constant),
                    None => crate::ops::IdOf::build(builder, reference),
                },
            )?;
        Some(builder.insert(&mut op))
    }

    /// The opcode of the instruction that `op` stands for, if it stands for one.
    #[inline]
    pub fn opcode(&mut self, op: Op<'_>) -> Option<Opcode> {
        self.form(op).map(|form| form.opcode)
    }

    /// The instruction that a verified `op` stands for, if it stands for one.
    pub fn decode(&mut self, op: Op<'_>) -> Option<Instruction> {
        let form = self.form(op)?;
        let mut operands = Vec::new();
        if form.is_bare(op) {
            operands.extend(op.operands().ids().map(Operand::Value))
        } else {
            form.layout.decode(op, &mut operands)?
        }
        Some(Instruction {
            opcode: form.opcode,
            result_type: form.result_type(op),
            operands,
        })
    }

    #[inline]
    pub(crate) fn form(&mut self, op: Op<'_>) -> Option<&'static Form> {
        *self
            .forms
            .entry(op.op_name())
            .or_insert_with(|| op.def().and_then(Form::of))
    }

    #[inline(always)]
    fn name(&mut self, form: &Form) -> OpName {
        match self.names.get(&form.key) {
            Some(&name) => name,
            None => self.new_name(form),
        }
    }

    #[cold]
    fn new_name(&mut self, form: &Form) -> OpName {
        *self
            .names
            .entry(form.key)
            .or_insert(OpName::new(self.context, form.def.name()))
    }

    /// The op for an instruction whose operands are `count` values of ordinary types, if that op has no attributes.
    #[inline(always)]
    pub(crate) fn of_values(&mut self, opcode: Opcode, count: usize) -> Option<OpName> {
        let form = Forms::of(opcode).styled()?;
        form.is_bare_with(count).then(|| self.name(form))
    }

    /// The op for `shape`. `materialize` gives a value for the reference at a position among the operands.
    pub(crate) fn start(
        &mut self,
        shape: &Shape<'_>,
        location: Location,
        materialize: &mut dyn FnMut(usize, Attr) -> ValueId,
    ) -> Option<NewOp<'c>> {
        let context = self.context;
        let forms = Forms::of(shape.opcode);
        let preferred = forms
            .styled()
            .filter(|form| form.takes_types_of(context, shape));
        let placed = preferred.and_then(|form| Some((form, form.layout.place(context, shape)?)));
        let (form, placement) = placed.or_else(|| {
            forms
                .derived()
                .and_then(|form| Some((form, form.layout.place(context, shape)?)))
        })?;
        let mut op = NewOp::named(context, self.name(form), location);
        placement.fill(&mut op, shape.operands, materialize);
        let drops_void = form.has_optional_result && !shape.keeps_void_result;
        op.results(
            shape
                .result_type
                .filter(|&ty| ty != Type::NONE || !drops_void),
        );
        Some(op)
    }
}

/// An instruction that is about to become an op.
pub(crate) struct Shape<'a> {
    pub(crate) opcode: Opcode,
    pub(crate) result_type: Option<Type>,
    pub(crate) operands: &'a [Operand],
    /// Whether its result or an operand has a type that the families' rules know nothing of.
    pub(crate) has_regular_type: bool,
    /// Whether something uses its result, though that is `void`.
    pub(crate) keeps_void_result: bool,
}
