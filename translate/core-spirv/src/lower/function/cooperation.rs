//! Atomics, barriers and subgroup functions.

use super::emit::{Ids, origin, shape_of};
use super::{Lowerer, unsupported};
use crate::lower::Lowered;
use crate::lower::opcodes::{atomic_opcode, group_operation, subgroup_opcode};
use koine_core::builtins::{Atomic, Barrier, Subgroup};
use koine_core::ops::{Constant, OverrideValue};
use koine_core::types::{AddressSpace, Pointer, Scalar};
use koine_ir::{Type, ValueId};
use koine_spirv::grammar::{MemorySemantics, Scope, op};
use koine_spirv::instruction::Operand;

impl Lowerer<'_, '_> {
    pub(super) fn atomic(&mut self, function: Atomic) -> Lowered<Ids> {
        let source = self.op;
        let values = self.operands()?;
        let is_in_workgroup = Pointer::of(self.context, source.operand(0).ty())
            .is_some_and(|to| to.space == AddressSpace::Workgroup);
        let scope = self.unsigned(if is_in_workgroup {
            Scope::Workgroup.0
        } else {
            Scope::Device.0
        });
        let relaxed = self.unsigned(MemorySemantics::None.0);
        let mut operands = vec![values[0].into(), scope, relaxed];
        // A comparison has semantics for its failure too, and takes the new value before the expected one.
        if values.len() == 3 {
            operands.push(relaxed);
        }
        operands.extend(values[1..].iter().rev().copied().map(Operand::Value));
        let Some(result) = source.results().next() else {
            self.act(op::AtomicStore, &operands);
            return Ok(Ids::new());
        };
        let ty = self.result_type()?;
        let opcode = atomic_opcode(function, shape_of(result).scalar);
        let mut results = Ids::from_slice(&[self.emit(opcode, ty, &operands)]);
        if opcode == op::AtomicCompareExchange {
            results.push(self.apply(op::IEqual, Type::I1, &[results[0], values[1]]));
        }
        Ok(results)
    }

    pub(super) fn barrier(&mut self, barrier: Barrier) -> Lowered {
        use MemorySemantics as Memory;
        let (waits, scope, memory) = match barrier {
            Barrier::Workgroup => (true, Scope::Workgroup, Memory::WorkgroupMemory),
            Barrier::Storage => (true, Scope::Workgroup, Memory::UniformMemory),
            Barrier::Texture => (true, Scope::Workgroup, Memory::ImageMemory),
            Barrier::Subgroup => (
                true,
                Scope::Subgroup,
                Memory::WorkgroupMemory | Memory::UniformMemory | Memory::ImageMemory,
            ),
            Barrier::WorkgroupFence => (false, Scope::Workgroup, Memory::WorkgroupMemory),
            Barrier::StorageFence => (false, Scope::Device, Memory::UniformMemory),
            Barrier::TextureFence => (false, Scope::Device, Memory::ImageMemory),
            Barrier::WorkgroupUniformLoad => return Err(unsupported(self.op)),
        };
        let [scope, semantics] =
            [scope.0, (Memory::AcquireRelease | memory).0].map(|word| self.unsigned(word));
        if waits {
            self.act(op::ControlBarrier, &[scope, scope, semantics]);
        } else {
            self.act(op::MemoryBarrier, &[scope, semantics]);
        }
        Ok(())
    }

    pub(super) fn subgroup(&mut self, function: Subgroup, ty: Type) -> Lowered<ValueId> {
        use Subgroup::*;
        let source = self.op;
        let mut operands = vec![self.unsigned(Scope::Subgroup.0)];
        operands.extend(group_operation(function).map(|operation| Operand::Literal(operation.0)));
        operands.extend(self.operands()?.first().copied().map(Operand::Value));
        let other = source.operands().get(1);
        let fixed = match function {
            QuadSwapX => Some(0),
            QuadSwapY => Some(1),
            QuadSwapDiagonal => Some(2),
            _ => other
                .and_then(|other| Constant::number(origin(other)))
                .map(|number| number.as_int() as u32),
        };
        if function.reduction().is_some() {
            source.require(
                fixed.is_none_or(u32::is_power_of_two),
                "needs a power of two as the size of its clusters",
            )?;
        }
        let mut opcode = subgroup_opcode(function, shape_of(source.result(0)).scalar);
        // Before SPIR-V 1.5, a broadcast is from a constant invocation.
        match (fixed, other) {
            (Some(fixed), _) => operands.push(self.unsigned(fixed)),
            (None, Some(other)) => {
                let is_cluster_size = function.reduction().is_some();
                source.require(
                    !is_cluster_size || OverrideValue::defining(origin(other)).is_some(),
                    "needs a constant or an override as the size of its clusters in SPIR-V",
                )?;
                let other = self.converted(other, Scalar::U32)?;
                if function == QuadBroadcast {
                    let from = |lowerer: &mut Self, place| {
                        lowerer.emit(opcode, ty, &[&operands[..], &[place]].concat())
                    };
                    return Ok(self.pick_of_four(other, from));
                }
                opcode = if function == Broadcast {
                    op::GroupNonUniformShuffle
                } else {
                    opcode
                };
                operands.push(other.into());
            }
            (None, None) => {}
        }
        Ok(self.emit(opcode, ty, &operands))
    }
}
