//! The offsets and strides that a shader must spell out for what it shares with its host.

use crate::binary::Inst;
use crate::grammar::{Capability, Decoration, StorageClass, op};
use crate::validate::facts::{Facts, Ty, storage_class};
use crate::validate::findings::{Findings, Result, Violation};
use rustc_hash::FxHashSet;

/// Whether the bytes of what is in `class` mean something outside the shader.
fn is_laid_out(facts: &Facts<'_>, class: StorageClass) -> bool {
    match class {
        StorageClass::Uniform
        | StorageClass::StorageBuffer
        | StorageClass::PushConstant
        | StorageClass::PhysicalStorageBuffer => true,
        StorageClass::Workgroup => facts.has(Capability::WorkgroupMemoryExplicitLayoutKHR),
        _ => false,
    }
}

/// The block that a variable holds, or that a pointer type into physical memory points to, and where that is.
pub(in crate::validate) fn block_of<'f>(
    facts: &'f Facts<'_>,
    inst: Inst<'_>,
) -> Option<(Ty<'f>, StorageClass)> {
    let class = storage_class(inst);
    let data = match inst.opcode {
        op::Variable | op::UntypedVariableKHR => facts.data_type(inst).without_array(),
        op::TypePointer if class == StorageClass::PhysicalStorageBuffer && facts.is_vulkan() => {
            facts.ty(inst.word(1))
        }
        _ => return None,
    };
    let is_block = match class {
        StorageClass::Uniform => data.is_block(),
        _ => facts.is_decorated(data.id, Decoration::Block),
    };
    (is_block && is_laid_out(facts, class)).then_some((data, class))
}

/// A block, or a struct inside one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Nested {
    id: u32,
    /// Inside an array, `spirv-val` asks for strides only for Vulkan.
    needs_strides: bool,
}

pub(super) fn check(facts: &Facts<'_>, findings: &mut Findings) {
    if !facts.has(Capability::Shader) {
        return;
    }
    let mut seen = FxHashSet::default();
    for &inst in &facts.globals {
        let Some((block, _)) = block_of(facts, inst) else {
            continue;
        };
        let mut pending = vec![Nested {
            id: block.id,
            needs_strides: true,
        }];
        while let Some(nested) = pending.pop() {
            if seen.insert(nested) {
                findings.add(check_members(facts, inst, nested, &mut pending));
            }
        }
    }
}

/// Adds the structs inside `nested` to `pending`. `user` is the variable or pointer that holds it.
fn check_members(
    facts: &Facts<'_>,
    user: Inst<'_>,
    nested: Nested,
    pending: &mut Vec<Nested>,
) -> Result {
    let structure = facts.ty(nested.id);
    for member in 0..structure.inst().operands.len() {
        let has = |decoration| {
            facts
                .decoration(structure.id, Some(member as u32), decoration)
                .is_some()
        };
        let lacks = |what: &str| {
            let name = facts.name(structure.id, "a struct");
            Err(Violation::at(
                user.offset,
                format_args!("member {member} of {name} needs {what}, since it is in a block"),
            ))
        };
        if !has(Decoration::Offset) && !has(Decoration::OffsetIdEXT) {
            return lacks("an `Offset`");
        }
        let mut ty = structure.part(member);
        let mut needs_strides = nested.needs_strides;
        while ty.is_array() && ty.part(0).inst().offset < ty.inst().offset {
            let has_stride = facts.is_decorated(ty.id, Decoration::ArrayStride)
                || facts.is_decorated(ty.id, Decoration::ArrayStrideIdEXT);
            let needs_stride = needs_strides && ty.opcode() == op::TypeArray || facts.is_vulkan();
            if needs_stride && !has_stride && !ty.part(0).is_block() {
                return lacks("an `ArrayStride` on its array");
            }
            ty = ty.part(0);
            needs_strides = facts.is_vulkan();
        }
        match ty.opcode() {
            op::TypeMatrix if !nested.needs_strides => {}
            op::TypeMatrix if !has(Decoration::MatrixStride) => return lacks("a `MatrixStride`"),
            op::TypeMatrix if !has(Decoration::RowMajor) && !has(Decoration::ColMajor) => {
                return lacks("`RowMajor` or `ColMajor`");
            }
            op::TypeStruct => pending.push(Nested {
                id: ty.id,
                needs_strides,
            }),
            _ => {}
        }
    }
    Ok(())
}
