//! LLVM's atomic instructions.

use super::{Lowerer, Val};
use crate::lower::Lowered;
use crate::tree::{Instruction, Kind, Operand};
use crate::types::Ty;
use koine_spirv::grammar::{MemorySemantics, op};

/// The semantics that put the accesses to local and global memory in `order`.
pub(super) fn semantics(order: MemorySemantics) -> u32 {
    if order.0 == 0 {
        0
    } else {
        (order | MemorySemantics::WorkgroupMemory | MemorySemantics::CrossWorkgroupMemory).0
    }
}

/// The order of a compare-and-exchange that succeeds. SPIR-V wants it no weaker than that of one that fails.
pub(super) fn success_order(success: MemorySemantics, failure: MemorySemantics) -> MemorySemantics {
    match (success, failure) {
        (_, MemorySemantics::SequentiallyConsistent) | (MemorySemantics(0), _) => failure,
        (MemorySemantics::Release, MemorySemantics::Acquire) => MemorySemantics::AcquireRelease,
        _ => success,
    }
}

impl<'a> Lowerer<'_, 'a> {
    pub(super) fn atomic(&mut self, instruction: &'a Instruction) -> Lowered<Option<Val>> {
        let access = instruction.access;
        let relaxed = MemorySemantics(0);
        let failure = access.failure_order.unwrap_or(relaxed);
        let order = success_order(access.order.unwrap_or(relaxed), failure);
        let [scope, order, failure] = [access.scope.0, semantics(order), semantics(failure)]
            .map(|word| self.word(word).into());
        match (instruction.kind, &instruction.operands[..]) {
            (Kind::Load, [address]) => {
                let address = self.address(address)?;
                let moved = self.as_bits_type(instruction.ty);
                let value =
                    self.typed_instruction(op::AtomicLoad, moved, &[address, scope, order])?;
                self.restore_pointer(value, instruction.ty, instruction)
            }
            (Kind::Store, [value, address]) => {
                let value = self.atomic_operand(value)?;
                let address = self.address(address)?;
                self.typed_instruction(op::AtomicStore, Ty::Void, &[address, scope, order, value])
            }
            (Kind::Update(mut opcode), [address, operand]) => {
                let address = self.address(address)?;
                let mut value = self.atomic_operand(operand)?;
                if opcode == op::FSub {
                    value = self
                        .as_floats(value)
                        .map(|value| self.apply(op::FNegate, value.shape, &[value]))?
                        .into();
                    opcode = op::AtomicFAddEXT;
                }
                let old =
                    self.typed_instruction(opcode, value.ty, &[address, scope, order, value])?;
                self.restore_pointer(old, operand.ty, instruction)
            }
            (Kind::CompareExchange, [address, expected, new]) => {
                let address = self.address(address)?;
                let comparator = self.atomic_operand(expected)?;
                let value = self.atomic_operand(new)?;
                let operands = [address, scope, order, failure, value, comparator];
                let (old, is_equal) = self.compare_exchange(operands)?;
                let old = self
                    .restore_pointer(Some(old), expected.ty, instruction)?
                    .unwrap_or(old);
                self.construct(instruction.ty, &[old, is_equal]).map(Some)
            }
            _ => self.typed_instruction(op::MemoryBarrier, Ty::Void, &[scope, order]),
        }
    }

    /// What memory held, and whether that was the comparator, which is the last of `operands`.
    pub(super) fn compare_exchange(&mut self, operands: [Val; 6]) -> Lowered<(Val, Val)> {
        let comparator = self.as_int(operands[5])?;
        let old = self.typed_instruction(op::AtomicCompareExchange, operands[5].ty, &operands)?;
        let old = self.as_int(old.expect("the instruction has a result"))?;
        Ok((old.into(), self.compare(op::IEqual, old, comparator).into()))
    }

    /// SPIR-V has no atomic pointers, so they go as integers.
    fn as_bits_type(&self, ty: Ty) -> Ty {
        if ty.is_pointer() {
            Ty::Number(self.types.size)
        } else {
            ty
        }
    }

    fn atomic_operand(&mut self, operand: &'a Operand) -> Lowered<Val> {
        self.operand(operand).map(|value| {
            if value.ty.is_pointer() {
                self.address_bits(value).into()
            } else {
                value
            }
        })
    }

    /// `bits` as the `ty` that it went as an integer for.
    fn restore_pointer(
        &mut self,
        bits: Option<Val>,
        ty: Ty,
        instruction: &Instruction,
    ) -> Lowered<Option<Val>> {
        let Some(bits) = bits.filter(|_| ty.is_pointer()) else {
            return Ok(bits);
        };
        let lowered = self.shared.deduced(ty, self.node(instruction))?;
        Ok(Some(Val {
            id: self.emit(op::ConvertUToPtr, lowered, &[bits.id.into()]),
            ty,
        }))
    }
}
