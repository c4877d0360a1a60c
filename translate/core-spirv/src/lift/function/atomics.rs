//! Atomics and barriers. Core's atomics are relaxed, so any stronger ordering becomes fences around them.

use super::Lifter;
use super::emit::with_sign;
use super::items::Item;
use crate::lift::Lifted;
use crate::lift::opcodes::Reading;
use crate::lift::refusal::lacks_named;
use koine_core::Build;
use koine_core::builtins::{Atomic, Barrier, Math, TextureOp};
use koine_core::ops::{Continue, ExitLoop, Loop};
use koine_core::types::{Pointer, Scalar};
use koine_ir::ValueId;
use koine_spirv::grammar::{MemorySemantics as Memory, Scope, op};

/// Each kind of memory, with its barrier and its fence.
const MEMORIES: [(Memory, Barrier, Barrier); 3] = [
    (
        Memory::WorkgroupMemory,
        Barrier::Workgroup,
        Barrier::WorkgroupFence,
    ),
    (
        Memory::UniformMemory,
        Barrier::Storage,
        Barrier::StorageFence,
    ),
    (Memory::ImageMemory, Barrier::Texture, Barrier::TextureFence),
];

impl Lifter<'_, '_> {
    /// The pointer in the first operand, and the number that it points to.
    fn atomic_pointer(&mut self) -> Lifted<(ValueId, Scalar)> {
        let pointer = if let Item::Texel(source) = self.item(0)? {
            let user = self.current.op;
            self.enter(user.body().op(self.context, source));
            let (operands, _) = self.texel_operands(None)?;
            self.enter(user);
            self.apply(TextureOp::TexelPointer, &operands)
        } else {
            self.place(0).and_then(|place| self.pointer(&place))?
        };
        let scalar = Pointer::of(self.context, self.type_of(pointer))
            .and_then(|to| Scalar::of(self.context, to.pointee));
        let rule = "needs a number in memory, or an image with one channel of 32 bits";
        Ok((pointer, scalar.ok_or_else(|| self.error(rule))?))
    }

    /// Runs `access` between the fences that its semantics ask for.
    fn ordered<T>(&mut self, access: impl FnOnce(&mut Self) -> Lifted<T>) -> Lifted<T> {
        let semantics = Memory(self.word(2)?);
        let both = semantics.contains(Memory::AcquireRelease)
            || semantics.contains(Memory::SequentiallyConsistent);
        if both || semantics.contains(Memory::Release) {
            self.fences(semantics)?;
        }
        let result = access(self)?;
        if both || semantics.contains(Memory::Acquire) {
            self.fences(semantics)?;
        }
        Ok(result)
    }

    pub(super) fn atomic_store(&mut self) -> Lifted {
        let (pointer, scalar) = self.atomic_pointer()?;
        let value = self.value_as(3, scalar)?;
        self.ordered(|this| Ok(this.builder.builtin_op(Atomic::Store, &[pointer, value])))
            .map(drop)
    }

    pub(super) fn atomic(&mut self, function: Atomic, reading: Reading) -> Lifted<ValueId> {
        let (pointer, scalar) = self.atomic_pointer()?;
        let mut operands = vec![pointer];
        match (self.current.opcode, function) {
            (op::AtomicIIncrement | op::AtomicIDecrement, _) => {
                operands.push(self.builder.splat_int(scalar.lanes(1), 1))
            }
            (_, Atomic::Load) => {}
            (_, Atomic::CompareExchange) => {
                operands.extend([self.value_as(5, scalar)?, self.value_as(4, scalar)?])
            }
            (_, Atomic::Store) => return self.expect(None, "it gives no value"),
            _ => operands.push(self.value_as(3, scalar)?),
        }
        let is_foreign =
            reading != Reading::Either && scalar.is_signed() != (reading == Reading::Signed);
        let old = self.ordered(|this| match *operands {
            [pointer, value] if is_foreign => this.extreme_by_exchange(function, pointer, value),
            _ => Ok(this.apply(function, &operands)),
        })?;
        self.as_result(old)
    }

    /// An atomic minimum or maximum that reads the numbers with the other signedness than their type has.
    fn extreme_by_exchange(
        &mut self,
        function: Atomic,
        pointer: ValueId,
        value: ValueId,
    ) -> Lifted<ValueId> {
        let ty = self.type_of(value);
        let own = self.shape(value)?.scalar;
        let first = self.apply(Atomic::Load, &[pointer]);
        let (block, ()) = self.nested(|this, block| {
            let seen = this
                .builder
                .body_mut()
                .add_argument(block, ty, this.current.op.location());
            let both = [seen, value].map(|number| {
                this.builder
                    .convert(number, with_sign(own, !own.is_signed()))
            });
            let extreme = this.apply(
                if function == Atomic::Min {
                    Math::Min
                } else {
                    Math::Max
                },
                &both,
            );
            let extreme = this.builder.convert(extreme, own);
            let exchange = this
                .builder
                .builtin_op(Atomic::CompareExchangeWeak, &[pointer, seen, extreme]);
            let results = Vec::from_iter(this.builder.op(exchange).results().ids())
                .try_into()
                .ok();
            let [found, is_done] = this.expect(
                results,
                "its pointer is not to an integer that invocations share",
            )?;
            this.builder.if_then(is_done, |builder| {
                ExitLoop::build(builder, &[found]);
            });
            Continue::build(&mut this.builder, &[found]);
            Ok(())
        })?;
        let op = Loop::build(&mut self.builder, &[first], &[ty]);
        self.attach(op, 0, block);
        Ok(self.builder.body().result(op, 0))
    }

    fn fences(&mut self, semantics: Memory) -> Lifted {
        // GLSL's `memoryBarrier` names workgroup memory even in the stages that have none.
        let has_workgroup_memory = self.globals()?.1.has_workgroup_memory;
        for (memory, _, fence) in MEMORIES {
            if semantics.contains(memory)
                && (has_workgroup_memory || memory != Memory::WorkgroupMemory)
            {
                self.builder.builtin_op(fence, &[]);
            }
        }
        Ok(())
    }

    pub(super) fn memory_barrier(&mut self) -> Lifted {
        self.word(1)
            .and_then(|semantics| self.fences(Memory(semantics)))
    }

    pub(super) fn control_barrier(&mut self) -> Lifted {
        let waiters = Scope(self.word(0)?);
        let observers = Scope(self.word(1)?);
        let semantics = Memory(self.word(2)?);
        let is_wider =
            observers != waiters && !matches!(observers, Scope::Subgroup | Scope::Invocation);
        if is_wider {
            self.fences(semantics)?;
        }
        let mut barriers = match waiters {
            Scope::Subgroup => vec![Barrier::Subgroup],
            Scope::Workgroup => MEMORIES
                .iter()
                .filter(|row| semantics.contains(row.0))
                .map(|row| row.1)
                .collect(),
            other => return Err(self.error(lacks_named("barrier scope", other))),
        };
        if barriers.is_empty() {
            barriers.push(Barrier::Workgroup);
        }
        for barrier in barriers {
            self.builder.builtin_op(barrier, &[]);
        }
        if is_wider {
            self.fences(semantics)
        } else {
            Ok(())
        }
    }
}
