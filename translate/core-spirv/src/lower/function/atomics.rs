//! Atomics and barriers.

use super::emit::{Emitter, pointer_of, shape_of};
use super::unsupported;
use crate::lower::opcodes::atomic_opcode;
use koine_core::builtins::{Atomic, Barrier};
use koine_core::types::AddressSpace;
use koine_ir::{Diagnostic, Type};
use koine_spirv::grammar::{MemorySemantics as Memory, Scope, op};
use koine_spirv::instruction::Operand;

pub(super) fn lower(out: &mut Emitter, function: Atomic) -> Result<(), Diagnostic> {
    let source = out.source;
    let values = out.operands()?;
    let scope = match pointer_of(source.operand(0)).space {
        AddressSpace::Workgroup => Scope::Workgroup,
        _ => Scope::Device,
    };
    let relaxed = out.unsigned(Memory::None.0);
    let mut operands = vec![values[0].into(), out.unsigned(scope.0), relaxed];
    match values[1..] {
        // A comparison has semantics for its failure too.
        [expected, new] => operands.extend([relaxed, new.into(), expected.into()]),
        [value] => operands.push(Operand::Value(value)),
        _ => {}
    }
    if function == Atomic::Store {
        out.act(op::AtomicStore, &operands);
        return Ok(());
    }
    let ty = out.result_type()?;
    let opcode = atomic_opcode(function, shape_of(source.result(0)).scalar);
    let old = out.emit(opcode, ty, &operands);
    out.define(source.result(0), old);
    if opcode == op::AtomicCompareExchange {
        let is_exchanged = out.apply(op::IEqual, Type::I1, &[old, values[1]]);
        if let Some(result) = source.results().get(1) {
            out.define(result, is_exchanged);
        }
    }
    Ok(())
}

pub(super) fn barrier(out: &mut Emitter, barrier: Barrier) -> Result<(), Diagnostic> {
    match barrier {
        Barrier::Workgroup => wait(out, Scope::Workgroup, Memory::WorkgroupMemory),
        Barrier::Storage => wait(out, Scope::Workgroup, Memory::UniformMemory),
        Barrier::Texture => wait(out, Scope::Workgroup, Memory::ImageMemory),
        Barrier::Subgroup => wait(
            out,
            Scope::Subgroup,
            Memory::WorkgroupMemory | Memory::UniformMemory | Memory::ImageMemory,
        ),
        Barrier::WorkgroupFence => fence(out, Scope::Workgroup, Memory::WorkgroupMemory),
        Barrier::StorageFence => fence(out, Scope::Device, Memory::UniformMemory),
        Barrier::TextureFence => fence(out, Scope::Device, Memory::ImageMemory),
        Barrier::WorkgroupUniformLoad => return Err(unsupported(out.source)),
    }
    Ok(())
}

fn wait(out: &mut Emitter, scope: Scope, memory: Memory) {
    let scope = out.unsigned(scope.0);
    let semantics = out.unsigned((Memory::AcquireRelease | memory).0);
    out.act(op::ControlBarrier, &[scope, scope, semantics]);
}

fn fence(out: &mut Emitter, scope: Scope, memory: Memory) {
    let scope = out.unsigned(scope.0);
    let semantics = out.unsigned((Memory::AcquireRelease | memory).0);
    out.act(op::MemoryBarrier, &[scope, semantics]);
}
