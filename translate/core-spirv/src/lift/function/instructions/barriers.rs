//! Barriers, and the fences that memory semantics ask for.

use super::Instruction;
use crate::lift::function::emit::Emitter;
use crate::lift::refusal::lacks_named;
use koine_core::Build;
use koine_core::builtins::Barrier;
use koine_ir::Diagnostic;
use koine_spirv::grammar::{MemorySemantics, Scope};

/// A kind of memory, and the ops of core that order it.
struct Memory {
    flag: MemorySemantics,
    barrier: Barrier,
    fence: Barrier,
}

const MEMORIES: [Memory; 3] = [
    Memory {
        flag: MemorySemantics::WorkgroupMemory,
        barrier: Barrier::Workgroup,
        fence: Barrier::WorkgroupFence,
    },
    Memory {
        flag: MemorySemantics::UniformMemory,
        barrier: Barrier::Storage,
        fence: Barrier::StorageFence,
    },
    Memory {
        flag: MemorySemantics::ImageMemory,
        barrier: Barrier::Texture,
        fence: Barrier::TextureFence,
    },
];

/// A fence for each kind of memory that `semantics` names.
pub(super) fn fences(out: &mut Emitter, semantics: MemorySemantics) -> Result<(), Diagnostic> {
    // GLSL's `memoryBarrier` names workgroup memory even in the stages that have none.
    let has_workgroup_memory = out.implicit()?.has_workgroup_memory;
    for memory in MEMORIES {
        let exists = has_workgroup_memory || memory.flag != MemorySemantics::WorkgroupMemory;
        if exists && semantics.contains(memory.flag) {
            out.builder.builtin_op(memory.fence, &[]);
        }
    }
    Ok(())
}

pub(super) fn memory_barrier(out: &mut Emitter, inst: &mut Instruction) -> Result<(), Diagnostic> {
    let semantics = MemorySemantics(inst.word(out, 1)?);
    fences(out, semantics)
}

pub(super) fn control_barrier(out: &mut Emitter, inst: &mut Instruction) -> Result<(), Diagnostic> {
    let waiters = Scope(inst.word(out, 0)?);
    let observers = Scope(inst.word(out, 1)?);
    let semantics = MemorySemantics(inst.word(out, 2)?);
    let is_seen_further =
        observers != waiters && !matches!(observers, Scope::Subgroup | Scope::Invocation);
    if is_seen_further {
        fences(out, semantics)?;
    }
    match waiters {
        Scope::Subgroup => {
            out.builder.builtin_op(Barrier::Subgroup, &[]);
        }
        Scope::Workgroup => workgroup_barriers(out, semantics),
        other => return Err(out.error(lacks_named("barrier scope", other))),
    }
    if is_seen_further {
        fences(out, semantics)?;
    }
    Ok(())
}

/// A barrier for each kind of memory that `semantics` names, and at least one.
fn workgroup_barriers(out: &mut Emitter, semantics: MemorySemantics) {
    let mut has_waited = false;
    for memory in MEMORIES {
        if semantics.contains(memory.flag) {
            out.builder.builtin_op(memory.barrier, &[]);
            has_waited = true;
        }
    }
    if !has_waited {
        out.builder.builtin_op(Barrier::Workgroup, &[]);
    }
}
