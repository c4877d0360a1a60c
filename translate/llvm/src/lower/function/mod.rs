//! Lowers the body of a function, an instruction at a time.

mod arithmetic;
mod atomics;
mod built_ins;
mod calls;
mod casts;
mod composites;
mod control;
mod emit;
mod intrinsics;
mod library;
mod memory;
mod operands;
mod order;
mod pointers;
mod split;
mod wide_integers;

use super::pointees::Node;
use super::{Lowered, Shared};
use crate::tree::{Function, GlobalId, GlobalKind, Instruction, Kind, Local};
use crate::types::{Shape, Ty, Types};
use built_ins::BuiltInPlace;
use control::Flow;
use indexmap::IndexMap;
use koine_ir::{
    Attr, BlockId, Body, Builder, Context, Diagnostic, InsertPoint, Location, NewOp, OpId, Type,
    ValueId,
};
use koine_spirv::attributes::NAME;
use koine_spirv::grammar::{Capability, LinkageType, op};
use koine_spirv::ops::Undef;
use rustc_hash::FxBuildHasher;
use split::SplitVectors;

/// A lowered value, with its type in LLVM.
#[derive(Clone, Copy, Debug)]
struct Val {
    id: ValueId,
    ty: Ty,
}

/// A lowered scalar or vector.
#[derive(Clone, Copy, Debug)]
struct Num {
    id: ValueId,
    shape: Shape,
}

impl From<Num> for Val {
    fn from(Num { id, shape }: Num) -> Self {
        Self {
            id,
            ty: Ty::Number(shape),
        }
    }
}

/// What a local has become.
#[derive(Clone, Copy, Debug)]
enum Binding<'a> {
    Value(Val),
    BuiltIn(BuiltInPlace<'a>),
    /// The low and the high 64 bits of an integer, with zeros above its width.
    Wide([Num; 2], Ty),
}

struct Lowerer<'f, 'a> {
    shared: &'f mut Shared<'a>,
    context: &'a Context,
    types: &'a Types,
    id: GlobalId,
    source: &'a Function,
    builder: Builder<'f>,
    /// The block that ops are added to.
    block: BlockId,
    flow: Flow<'a>,
    /// By local.
    bindings: Vec<Option<Binding<'a>>>,
    /// A stand-in at the start of the function, before which variables and constants go.
    anchor: OpId,
    /// The constants there, by their value and type.
    hoisted: IndexMap<(Attr, Type), ValueId, FxBuildHasher>,
    variable_count: usize,
    split: SplitVectors,
    /// The last result that the current instruction has emitted. Only that can take its name.
    newest: Option<ValueId>,
}

pub(super) fn lower<'a>(
    shared: &mut Shared<'a>,
    id: GlobalId,
    source: &'a Function,
) -> Lowered<NewOp<'a>> {
    let mut op = build(shared, id, source, |lowerer, arguments| {
        for (parameter, value) in source.parameters.iter().zip(arguments) {
            lowerer.bindings[parameter.local.0] = Some(Binding::Value(value));
        }
        lowerer.blocks()
    })?;
    let is_exported = shared.unit.globals[id.0].is_visible && !source.is_kernel;
    shared.identify(&mut op, id, is_exported.then_some(LinkageType::Export));
    Ok(op)
}

/// A function, as yet without a name, that stands for `id` and only calls `target`.
pub(super) fn forwarder<'a>(
    shared: &mut Shared<'a>,
    id: GlobalId,
    target: GlobalId,
) -> Lowered<NewOp<'a>> {
    let GlobalKind::Function(source) = &shared.unit.globals[target.0].kind else {
        return Err(shared.error("SPIR-V cannot export a variable under a second name"));
    };
    build(shared, target, source, |lowerer, arguments| {
        lowerer.id = id;
        match lowerer.call_function(target, source, &arguments)? {
            Some(result) => lowerer.act(op::ReturnValue, &[result.id.into()]),
            None => lowerer.act(op::Return, &[]),
        }
        Ok(())
    })
}

/// A function with the header of `id`. `fill` is given its parameters.
fn build<'a>(
    shared: &mut Shared<'a>,
    id: GlobalId,
    source: &'a Function,
    fill: impl FnOnce(&mut Lowerer<'_, 'a>, Vec<Val>) -> Lowered,
) -> Lowered<NewOp<'a>> {
    let context = shared.context;
    let location = shared.location;
    let unit = shared.unit;
    let mut op = shared.header(id, source)?;
    let (inputs, result) = shared.signature(id, source)?;
    let mut body = Body::new();
    let region = body.add_root();
    let block = body.add_block(region);
    let mut arguments = Vec::new();
    for (parameter, ty) in source.parameters.iter().zip(inputs) {
        let argument = body.add_argument(block, ty, location);
        body.set_value_name(argument, shared.plain_name(source.names[parameter.local.0]));
        arguments.push(Val {
            id: argument,
            ty: parameter.ty,
        });
    }
    let anchor = NewOp::new(context, Undef::DEF, location)
        .result(Type::I32)
        .append(&mut body, block);
    let mut lowerer = Lowerer {
        shared,
        context,
        types: &unit.types,
        id,
        source,
        builder: Builder::new(context, &mut body, InsertPoint::End(block)),
        block,
        flow: Flow::new(region, result),
        bindings: vec![None; source.names.len()],
        anchor,
        hoisted: IndexMap::default(),
        variable_count: 0,
        split: SplitVectors::default(),
        newest: None,
    };
    lowerer.move_to(location);
    fill(&mut lowerer, arguments)?;
    lowerer.erase_unused_structs();
    lowerer.erase_unused_constants();
    body.erase(anchor);
    op.inner(body);
    Ok(op)
}

impl<'a> Lowerer<'_, 'a> {
    fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.shared.error(message)
    }

    fn move_to(&mut self, location: Location) {
        self.shared.location = location;
        self.builder.set_location(location);
    }

    /// Where the pointee of the result of `instruction` has been deduced.
    fn node(&self, instruction: &Instruction) -> Option<Node> {
        instruction
            .result
            .map(|local| self.shared.pointees.local(self.id, local))
    }

    /// Lowers an instruction that is neither a phi nor a terminator.
    fn instruction(&mut self, instruction: &'a Instruction) -> Lowered {
        self.newest = None;
        let binding = match self
            .wide_integer(instruction)?
            .or_else(|| self.built_in_derived_by(instruction).map(Binding::BuiltIn))
        {
            Some(binding) => Some(binding),
            None => self.compute(instruction)?.map(Binding::Value),
        };
        let Some(local) = instruction.result else {
            return Ok(());
        };
        self.bindings[local.0] = binding;
        if let Some(Binding::Value(value)) = binding {
            self.note_type(value.ty);
            self.name_result(local, value.id, instruction.kind == Kind::Alloca);
        }
        Ok(())
    }

    /// `Float16Buffer` is enough only as long as no value is a `half`.
    fn note_type(&mut self, ty: Ty) {
        if ty
            .whole_shape()
            .is_some_and(|shape| shape.lane() == Shape::HALF)
        {
            self.shared.need(Capability::Float16);
        }
    }

    fn name_result(&mut self, local: Local, value: ValueId, is_variable: bool) {
        if self.newest == Some(value) {
            let shared = &*self.shared;
            let name = self.source.names[local.0];
            let explicit = if is_variable {
                shared.explicit_name(name)
            } else {
                shared.intermediate_name(name)
            };
            self.builder
                .body_mut()
                .set_value_name(value, shared.plain_name(name));
            if let Some(explicit) = explicit {
                self.annotate(value, NAME, explicit);
            }
        }
    }

    /// Emits an instruction or a constant expression, and gives its result.
    fn compute(&mut self, instruction: &'a Instruction) -> Lowered<Option<Val>> {
        if split::is_needed(instruction) {
            return self.compute_in_pieces(instruction);
        }
        Ok(Some(match instruction.kind {
            Kind::IntBinary(opcode) => self
                .int_pair(instruction)
                .map(|[a, b]| self.int_binary(opcode, a, b))?
                .into(),
            Kind::FloatBinary(opcode) => self
                .float_pair(instruction)
                .map(|[a, b]| self.binary(opcode, a, b))?
                .into(),
            Kind::FloatCompare(opcode) => self
                .float_pair(instruction)
                .map(|[a, b]| self.compare_floats(opcode, a, b))?
                .into(),
            Kind::IntCompare(opcode) => self.int_comparison(opcode, instruction)?.into(),
            Kind::Negate => self
                .floats(&instruction.operands[0])
                .map(|x| self.apply(op::FNegate, x.shape, &[x]))?
                .into(),
            Kind::Cast(cast) => self.cast(cast, instruction)?,
            Kind::Select => self.selection(instruction)?,
            // See `Shared::has_freeze`.
            Kind::Freeze => self.operand(&instruction.operands[0])?,
            Kind::ExtractElement => self.extract_element(instruction)?.into(),
            Kind::InsertElement => self.insert_element(instruction)?.into(),
            Kind::Shuffle => self.shuffle_vector(instruction)?.into(),
            Kind::ExtractValue => self.extract_value(instruction)?,
            Kind::InsertValue => self.insert_value(instruction)?,
            Kind::Alloca => self.alloca(instruction)?,
            Kind::ElementPointer => self.element_pointer(instruction)?,
            Kind::Load | Kind::Store if instruction.access.order.is_some() => {
                return self.atomic(instruction);
            }
            Kind::Fence | Kind::CompareExchange | Kind::Update(_) => {
                return self.atomic(instruction);
            }
            Kind::Load => self.load_instruction(instruction)?,
            Kind::Store => return self.store_instruction(instruction).map(|()| None),
            Kind::Call => return self.call(instruction),
            Kind::Phi | Kind::Return | Kind::Branch | Kind::Switch | Kind::Unreachable => {
                return Err(
                    self.error("a `phi` must come before the other instructions of its block")
                );
            }
        }))
    }
}
