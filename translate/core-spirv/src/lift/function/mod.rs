//! Lifts one function or initializer. It reads the source and builds a new body, so any thread can do it.

mod addresses;
mod arithmetic;
mod atomics;
mod blocks;
mod calls;
mod composites;
mod conditionals;
mod control;
mod emit;
mod frames;
mod images;
mod instructions;
mod integers;
mod interface;
mod items;
mod lanes;
mod locals;
mod loops;
mod math;
mod memory;
mod routes;
mod sampling;
mod scans;
mod sparse;
mod subgroups;
mod switches;
mod symbols;
mod volatile;

use crate::lift::Lifted;
use crate::lift::constants::Constants;
use crate::lift::globals::initializer;
use crate::lift::module::Surroundings;
use crate::lift::plan::Instance;
use crate::lift::types::Types;
use items::Item;
use koine_core::ops::{Constant, Construct, Convert, Extract, Swizzle, Yield};
use koine_core::{Build, NewFunction};
use koine_ir::syntax::function::signature;
use koine_ir::{Attr, Body, Builder, Context, InsertPoint, Op, OpId, Text, Type};
use koine_spirv::grammar::{Opcode, op};
use koine_spirv::instruction::{Instructions, Operand};
use rustc_hash::FxHashMap;

/// What one thread keeps from one function to the next.
pub(super) struct Workbench<'a> {
    pub(super) types: Types<'a>,
    constants: Constants,
    instructions: Instructions<'a>,
}

/// The instruction that is being lifted.
struct Current<'a> {
    /// The op that errors are reported at.
    op: Op<'a>,
    opcode: Opcode,
    /// The type of its result in the source.
    ty: Type,
    operands: Vec<Operand>,
}

/// The state of one body's lifting. A view such as [`Op`] is of the source, and an id mostly of the new body.
struct Lifter<'a, 'w> {
    context: &'a Context,
    surroundings: &'a Surroundings<'a>,
    bench: &'w mut Workbench<'a>,
    /// An initializer has none.
    instance: Option<&'w Instance<'a>>,
    builder: Builder<'w>,
    /// What goes before this op is in scope everywhere. The op itself is erased at the end.
    prelude_end: OpId,
    /// How many ops the new body may have.
    budget: usize,
    current: Current<'a>,
    /// By the index of a value of the source.
    items: Vec<Item>,
    /// The composite constants and spec constants that the prelude builds.
    symbols: FxHashMap<Text, Item>,
    places: Vec<memory::Place<'a>>,
    locals: locals::Locals,
    flow: frames::Flow<'a>,
}

/// One instruction can stand for many ops, as when it copies nested structs. These bound how many.
const OPS_FOR_EACH: usize = 256;
const SPARE_OPS: usize = 1 << 16;

impl<'a> Workbench<'a> {
    pub(super) fn new(surroundings: &'a Surroundings<'a>) -> Self {
        let instructions = Instructions::new(surroundings.context);
        Self {
            types: Types::new(surroundings),
            constants: Constants::default(),
            instructions,
        }
    }

    pub(super) fn function(&mut self, instance: &Instance<'a>) -> Lifted<NewFunction<'a>> {
        let source = instance.source;
        let block = source
            .region(0)
            .entry()
            .expect("the plan holds only functions with a body");
        let mut function = NewFunction::new(source.context(), instance.name, source.location());
        let mut parameters = Vec::new();
        for (index, parameter) in block.arguments().enumerate() {
            let usage = instance.usages.get(index).copied().unwrap_or_default();
            let ty = calls::parameter_type(&mut self.types, parameter.ty(), usage)
                .map_err(|why| source.error(why))?;
            parameters.push(function.parameter(parameter.name(), ty, None));
        }
        if let Some(ty) = result_type(source) {
            function.result(self.types.lift(ty).map_err(|why| source.error(why))?, None);
        }
        instance.entry.inspect(|entry| entry.mark(&mut function));
        let mut lifter = Lifter::new(self, source, Some(instance), function.builder());
        for (index, (source, value)) in block.arguments().zip(parameters).enumerate() {
            lifter.define_parameter(
                source,
                value,
                instance.usages.get(index).copied().unwrap_or_default(),
            );
        }
        instance
            .entry
            .map_or(Ok(()), |entry| lifter.start_outputs(entry))?;
        lifter.lift_body(block)?;
        lifter.finish();
        Ok(function)
    }

    /// What a spec constant or a global starts as: a constant, or else the body that computes it.
    pub(super) fn default_of(&mut self, symbol: Op<'a>) -> Lifted<(Option<Attr>, Body)> {
        let context = symbol.context();
        let mut body = Body::with_roots(1);
        let block = body.add_block(body.roots()[0]);
        let mut builder = Builder::new(context, &mut body, InsertPoint::End(block));
        builder.set_location(symbol.location());
        let mut lifter = Lifter::new(self, symbol, None, builder);
        let item = match (
            initializer(symbol),
            koine_spirv::ops::GlobalVariable::of(symbol),
        ) {
            (Some(start), Some(global)) => {
                lifter.constant(start, crate::lift::globals::pointer_of(global).pointee)?
            }
            _ => lifter.evaluate(symbol)?,
        };
        let value = lifter.materialize(item)?;
        if let Some(constant) = Constant::defining(lifter.builder.value(value)) {
            return Ok((Some(constant.value()), Body::with_roots(1)));
        }
        Yield::build(&mut lifter.builder, value);
        lifter.finish();
        Ok((None, body))
    }
}

fn result_type(function: Op<'_>) -> Option<Type> {
    signature(function)?
        .1
        .first()
        .copied()
        .filter(|&ty| ty != Type::NONE)
}

impl<'a, 'w> Lifter<'a, 'w> {
    fn new(
        bench: &'w mut Workbench<'a>,
        owner: Op<'a>,
        instance: Option<&'w Instance<'a>>,
        mut builder: Builder<'w>,
    ) -> Self {
        let source = instance.map(|instance| instance.source.region(0).body());
        let size = |capacity: fn(&Body) -> usize| source.map_or(0, capacity);
        builder.body_mut().reserve(size(Body::op_capacity));
        let marker = builder.constant(false);
        let prelude_end = builder
            .value(marker)
            .defining_op()
            .expect("a constant is an op");
        let root = prelude_end.block().expect("it has been inserted").id();
        let prelude_end = prelude_end.id();
        Self {
            context: owner.context(),
            surroundings: bench.types.surroundings,
            bench,
            instance,
            builder,
            prelude_end,
            budget: SPARE_OPS + OPS_FOR_EACH * size(Body::op_capacity),
            current: Current {
                op: owner,
                opcode: op::Nop,
                ty: Type::NONE,
                operands: Vec::new(),
            },
            items: vec![Item::Missing; size(Body::value_capacity)],
            symbols: FxHashMap::default(),
            places: Vec::new(),
            locals: locals::Locals::new(root),
            flow: frames::Flow::new(size(Body::block_capacity)),
        }
    }

    /// Erases the copies that have been traced past, and the end of the prelude.
    fn finish(mut self) {
        let copies = [
            Constant::DEF,
            Construct::DEF,
            Extract::DEF,
            Swizzle::DEF,
            Convert::DEF,
        ];
        for id in self.builder.body().all_ops().into_iter().rev() {
            let op = self.builder.op(id);
            if op.results().next().is_some_and(|first| !first.is_used())
                && copies.iter().any(|def| op.is(def))
            {
                self.builder.body_mut().erase(id);
            }
        }
    }
}
