//! Loads, stores and copies.

use super::memory_access::{self, Access, Direction};
use crate::grammar::{
    ANY, Capability as C, Decoration, ExecutionModel as Model, MemoryAccess, Needs, StorageClass,
    op,
};
use crate::validate::facts::{Contents, Ty};
use crate::validate::findings::Result;
use crate::validate::shape::{INT, Shape};
use crate::validate::site::{Demand, Site};

const OUTPUT_READERS: &[Model] = &[
    Model::Vertex,
    Model::TessellationControl,
    Model::TessellationEvaluation,
    Model::Geometry,
    Model::Fragment,
    Model::MeshNV,
    Model::TaskNV,
];

pub(super) fn check(site: &mut Site<'_>) -> Result {
    match site.opcode() {
        op::Load => check_transfer(site, site.result(), Direction::Read, 1),
        op::Store => {
            check_writable(site)?;
            check_transfer(site, site.operand(1), Direction::Write, 2)
        }
        op::CopyMemory => {
            let target = site.operand(0).pointee();
            let source = site.operand(1).pointee();
            if target.exists() && source.exists() {
                site.expect_same("the pointee of `source`", source, target)?;
            }
            site.require(
                target.exists() || source.exists(),
                "needs one of its pointers to have a type",
            )?;
            let data = if target.exists() { target } else { source };
            need_full_support(site, data, "copy");
            check_copy(site, Some(data), 2)
        }
        op::CopyMemorySized => {
            check_size(site)?;
            check_copy(site, None, 3)
        }
        op::LifetimeStart | op::LifetimeStop => {
            site.expect_pointer(0, &[StorageClass::Function])?;
            Ok(())
        }
        _ => Ok(()),
    }
}

/// `flags` is the position of the flags among the operands.
#[inline]
fn check_transfer(site: &mut Site<'_>, data: Ty<'_>, direction: Direction, flags: usize) -> Result {
    let pointer = site.operand(0);
    let pointee = pointer.pointee();
    if pointee.exists() {
        site.expect_same("its value", data, pointee)?;
    } else {
        site.expect(0, Shape::Pointer)?;
    }
    if direction == Direction::Read {
        if site.facts.has(C::MeshShadingEXT)
            && pointer.storage_class() == Some(StorageClass::Output)
        {
            site.demand_for(Demand::Model(OUTPUT_READERS), "a load from `Output`");
        }
        site.require(
            !data.contents().contains(Contents::RUNTIME_ARRAY),
            "cannot load an array that has no length",
        )?;
    }
    if data.numeric().is_none() && data.opcode() != op::TypeMatrix {
        need_full_support(site, data, "move a composite of");
    }
    memory_access::check(
        site,
        Access {
            direction,
            pointer,
            data: Some(data),
        },
        site.words_from(flags),
    )?;
    Ok(())
}

fn check_writable(site: &Site<'_>) -> Result {
    let Some(class) = site.operand(0).storage_class() else {
        return Ok(());
    };
    match class {
        StorageClass::UniformConstant
        | StorageClass::Input
        | StorageClass::PushConstant
        | StorageClass::ShaderRecordBufferKHR => Err(site.violation(format_args!(
            "cannot write to `{class:?}`, which is read-only"
        ))),
        StorageClass::Uniform if site.facts.is_vulkan() => {
            let block = site
                .facts
                .data_type(super::pointers::root(site.facts, site.word(0)))
                .without_array();
            let is_uniform = site.facts.is_decorated(block.id, Decoration::Block);
            site.require(
                !is_uniform,
                "cannot write to a uniform block; use `StorageBuffer`",
            )
        }
        _ => Ok(()),
    }
}

/// A shader may declare small numbers only to store them, and can then move them only as scalars and vectors.
pub(super) fn need_full_support(site: &mut Site<'_>, data: Ty<'_>, verb: &str) {
    let small: [(Contents, &[C], &str); 3] = [
        (Contents::INT8, &[C::Int8], "8-bit integers"),
        (Contents::INT16, &[C::Int16], "16-bit integers"),
        (Contents::FLOAT16, &[C::Float16], "`f16`"),
    ];
    for (contents, capability, noun) in small {
        if data.contents().contains(contents) && site.facts.has(C::Shader) {
            site.needs_capability(capability, format_args!("to {verb} {noun}, a shader"));
        }
    }
}

fn check_copy(site: &mut Site<'_>, data: Option<Ty<'_>>, flags: usize) -> Result {
    site.expect(0, Shape::Pointer)?;
    site.expect(1, Shape::Pointer)?;
    let words = site.words_from(flags);
    let first_length = 1 + MemoryAccess::ROWS.parameters(site.word(flags)).count();
    let has_two = words.len() > first_length;
    if has_two {
        site.needs(
            Needs {
                since: Some(4),
                ..ANY
            },
            "a copy with two sets of flags",
        );
    }
    let [to, from] = if has_two {
        [Direction::Write, Direction::Read]
    } else {
        [Direction::Both; 2]
    };
    let rest = memory_access::check(
        site,
        Access {
            direction: to,
            pointer: site.operand(0),
            data,
        },
        words,
    )?;
    let source = Access {
        direction: from,
        pointer: site.operand(1),
        data,
    };
    memory_access::check(site, source, if has_two { rest } else { words })?;
    Ok(())
}

fn check_size(site: &Site<'_>) -> Result {
    site.expect(2, INT)?;
    let Some(size) = site.integer(2) else {
        return Ok(());
    };
    site.require(size != 0, "cannot copy 0 bytes")?;
    if !site.facts.has(C::Shader) {
        return Ok(());
    }
    let unit = smallest_unit(site, site.operand(0)).max(smallest_unit(site, site.operand(1)));
    site.require(
        size.is_multiple_of(unit),
        format_args!("needs a size that is a multiple of {unit}, with these capabilities"),
    )
}

/// The fewest bytes that a shader can access through `pointer`.
fn smallest_unit(site: &Site<'_>, pointer: Ty<'_>) -> u64 {
    let [bytes, halves]: [&[C]; 2] = match pointer.storage_class() {
        Some(StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer) => [
            &[C::StorageBuffer8BitAccess],
            &[C::StorageBuffer16BitAccess],
        ],
        Some(StorageClass::Uniform) => [
            &[C::UniformAndStorageBuffer8BitAccess],
            &[C::StorageUniform16],
        ],
        Some(StorageClass::PushConstant) => {
            [&[C::StoragePushConstant8], &[C::StoragePushConstant16]]
        }
        Some(StorageClass::Input | StorageClass::Output) => [&[], &[C::StorageInputOutput16]],
        Some(StorageClass::Workgroup) => [
            &[C::WorkgroupMemoryExplicitLayout8BitAccessKHR],
            &[C::WorkgroupMemoryExplicitLayout16BitAccessKHR],
        ],
        _ => [&[], &[]],
    };
    if site.facts.has(C::Int8) || site.facts.has_any(bytes) {
        1
    } else if site.facts.has_any(&[C::Int16, C::Float16]) || site.facts.has_any(halves) {
        2
    } else {
        4
    }
}
