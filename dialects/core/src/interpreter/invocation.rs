//! One invocation. Its whole state is a stack of frames, so it can stop at a barrier and go on later.

use super::dispatch::Position;
use super::evaluate::unsupported;
use super::world::{Results, Variables, World};
use super::{Address, Datum, memory_ops};
use crate::builtins::{Barrier, Builtin};
use crate::ops::{CoreOp, Func, Loop, exit_target};
use crate::types::{AddressSpace, Pointer};
use koine_ir::{Block, Diagnostic, Op, OpId, Values};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

struct Frame<'a> {
    /// The op to run next, or the call that is under way.
    op: Op<'a>,
    /// By value.
    values: Vec<Datum>,
    /// The variable that each `core.var` made when it last ran.
    variables: FxHashMap<OpId, Address>,
}

impl<'a> Frame<'a> {
    fn set(&mut self, targets: Values<'_>, values: &[Datum]) {
        for (target, value) in targets.zip(values) {
            self.values[target.id().index()] = value.clone();
        }
    }

    fn enter(&mut self, block: Option<Block<'a>>, arguments: &[Datum]) {
        let block = block.expect("a verified construct has this block");
        self.set(block.arguments(), arguments);
        self.op = block.first_op().expect("a verified block has a terminator");
    }

    /// Gives `op` its results, and goes to the op after it.
    fn finish(&mut self, op: Op<'a>, results: &[Datum]) {
        self.set(op.results(), results);
        self.op = op.next().expect("a verified block ends in a terminator");
    }
}

pub(super) struct Invocation<'a> {
    frames: Vec<Frame<'a>>,
    position: Position,
    private: Variables,
    is_helper: bool,
    /// Whether it has waited once at the `workgroup_uniform_load` that it stands at.
    has_waited: bool,
    result: Option<Datum>,
}

impl<'a> Invocation<'a> {
    pub(super) fn new(
        world: &mut World<'_, 'a>,
        function: Func<'a>,
        arguments: Vec<Datum>,
        position: Position,
    ) -> Result<Self, Diagnostic> {
        let mut invocation = Self {
            frames: Vec::new(),
            position,
            private: Variables::default(),
            is_helper: false,
            has_waited: false,
            result: None,
        };
        invocation.push(world, function, &arguments)?;
        Ok(invocation)
    }

    pub(super) fn into_result(self) -> Option<Datum> {
        if self.is_helper { None } else { self.result }
    }

    /// Runs until it has passed a barrier, which it returns, or to its end.
    pub(super) fn run(&mut self, world: &mut World<'_, 'a>) -> Result<Option<Op<'a>>, Diagnostic> {
        while let Some(op) = self.frames.last().map(|frame| frame.op) {
            world.spend(op, 1)?;
            let kind = CoreOp::of(op).ok_or_else(|| unsupported(op))?;
            if let CoreOp::Builtin(Builtin::Barrier(barrier)) = kind {
                if self.barrier(world, op, barrier)? {
                    return Ok(Some(op));
                }
            } else {
                self.step(world, op, kind)?;
            }
        }
        for (_, address) in self.private.drain() {
            world.memory.release(address);
        }
        Ok(None)
    }

    /// Whether the invocation must now wait.
    fn barrier(
        &mut self,
        world: &mut World<'_, 'a>,
        op: Op<'a>,
        barrier: Barrier,
    ) -> Result<bool, Diagnostic> {
        match barrier {
            Barrier::WorkgroupUniformLoad => {
                if std::mem::take(&mut self.has_waited) {
                    self.step(world, op, CoreOp::Builtin(barrier.into()))?;
                } else {
                    self.has_waited = true;
                }
            }
            _ => {
                if let Some(frame) = self.frames.last_mut() {
                    frame.finish(op, &[]);
                }
            }
        }
        // Invocations take turns, so memory is always in order and a fence has nothing to do.
        Ok(!matches!(
            barrier,
            Barrier::Subgroup
                | Barrier::WorkgroupFence
                | Barrier::StorageFence
                | Barrier::TextureFence
        ))
    }

    fn push(
        &mut self,
        world: &mut World<'_, 'a>,
        function: Func<'a>,
        arguments: &[Datum],
    ) -> Result<(), Diagnostic> {
        let count = function.block().body().value_capacity();
        world.spend(*function, count as u64 / 4)?;
        let mut frame = Frame {
            op: *function,
            values: vec![false.into(); count],
            variables: FxHashMap::default(),
        };
        frame.enter(Some(function.block()), arguments);
        self.frames.push(frame);
        Ok(())
    }

    fn pop(
        &mut self,
        world: &mut World<'_, 'a>,
        op: Op<'a>,
        results: &[Datum],
    ) -> Result<(), Diagnostic> {
        if let Some(frame) = self.frames.pop() {
            for address in frame.variables.into_values() {
                world.memory.release(address);
            }
        }
        if let Some(caller) = self.frames.last_mut() {
            caller.finish(caller.op, results);
        } else if let Some(result) = results.first() {
            self.result = Some(result.defined(op)?.clone());
        }
        Ok(())
    }

    fn step(
        &mut self,
        world: &mut World<'_, 'a>,
        op: Op<'a>,
        kind: CoreOp<'a>,
    ) -> Result<(), Diagnostic> {
        let Some(frame) = self.frames.last_mut() else {
            return Ok(());
        };
        let operands: SmallVec<[Datum; 4]> = op
            .operands()
            .map(|operand| frame.values[operand.id().index()].clone())
            .collect();

        match kind {
            CoreOp::Call(call) => {
                let callee = world
                    .symbols
                    .get(call.callee())
                    .and_then(Func::of)
                    .ok_or_else(|| unsupported(op))?;
                self.push(world, callee, &operands)?;
            }
            CoreOp::Return(_) => self.pop(world, op, &operands)?,
            CoreOp::Unreachable(_) => return Err(op.error("was reached")),
            CoreOp::If(branch) => {
                let region = if operands[0].number(op)?.as_bool() {
                    branch.then()
                } else {
                    branch.otherwise()
                };
                match region.entry() {
                    None => frame.finish(op, &[]),
                    block => frame.enter(block, &[]),
                }
            }
            CoreOp::Switch(switch) => {
                let selector = operands[0].number(op)?;
                let case = switch
                    .cases()
                    .find(|case| case.values.contains(&selector))
                    .or_else(|| switch.cases().find(|case| case.is_default));
                world.spend(op, switch.bodies().len() as u64)?;
                frame.enter(case.map(|case| case.block), &[]);
            }
            CoreOp::Loop(repeat) => frame.enter(repeat.body().entry(), &operands),
            CoreOp::ExitIf(_) | CoreOp::ExitSwitch(_) | CoreOp::ExitLoop(_) => {
                frame.finish(target(op)?, &operands)
            }
            CoreOp::Continue(_) => {
                let repeat = target_loop(op)?;
                frame.enter(
                    repeat.continuing().entry().or(repeat.body().entry()),
                    &operands,
                );
            }
            CoreOp::NextIteration(_) => frame.enter(target_loop(op)?.body().entry(), &operands),
            CoreOp::BreakIf(branch) => {
                let (next, exit) = operands[1..].split_at(branch.next_values().len());
                if operands[0].number(op)?.as_bool() {
                    frame.finish(target(op)?, exit)
                } else {
                    frame.enter(target_loop(op)?.body().entry(), next)
                }
            }
            CoreOp::Discard(_) => {
                self.is_helper = true;
                frame.finish(op, &[]);
            }
            CoreOp::Var(var) => {
                let pointer =
                    Pointer::of(op.context(), var.pointer().ty()).ok_or_else(|| unsupported(op))?;
                op.require(
                    pointer.space != AddressSpace::Workgroup,
                    "is shared, which only a global can be in a run",
                )?;
                let address = world.variable(op, pointer.pointee, operands.first())?;
                if let Some(earlier) = frame.variables.insert(op.id(), address) {
                    world.memory.release(earlier);
                }
                frame.finish(op, &[Datum::Pointer(address)]);
            }
            CoreOp::PointerAt(cast) => {
                let address = world
                    .memory
                    .at(operands[0].number(op)?.bits(), cast.align());
                frame.finish(op, &[Datum::Pointer(address)]);
            }
            CoreOp::AddressOf(user) => {
                let address = world.global(op, user.global(), &mut self.private, self.position)?;
                frame.finish(op, &[Datum::Pointer(address)]);
            }
            _ => {
                let results: Results = match operands.first() {
                    Some(&Datum::Pointer(address)) if !matches!(kind, CoreOp::Construct(_)) => {
                        memory_ops::run(world, op, kind, address, &operands, self.is_helper)?
                    }
                    _ => world.pure(op, kind, &operands)?,
                };
                frame.finish(op, &results);
            }
        }
        Ok(())
    }
}

fn target(exit: Op<'_>) -> Result<Op<'_>, Diagnostic> {
    exit_target(exit).ok_or_else(|| exit.error("has nothing to leave"))
}

fn target_loop(exit: Op<'_>) -> Result<Loop<'_>, Diagnostic> {
    Loop::of(target(exit)?).ok_or_else(|| exit.error("is in no loop"))
}
