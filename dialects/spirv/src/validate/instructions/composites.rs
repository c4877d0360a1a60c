//! Building, copying and choosing composites.

use super::memory::need_full_support;
use crate::grammar::{ANY, Capability, Needs, op};
use crate::validate::facts::{Container, Ty};
use crate::validate::findings::Result;
use crate::validate::shape::*;
use crate::validate::site::Site;
use rustc_hash::FxHashSet;

pub(super) fn check(site: &mut Site<'_>) -> Result {
    match site.opcode() {
        op::CompositeConstruct => {
            check_array_length(site)?;
            check_vector_construction(site)
        }
        op::ConstantComposite | op::SpecConstantComposite => check_array_length(site),
        op::CompositeExtract => check_array_indices(site, 0),
        op::CompositeInsert => check_array_indices(site, 1),
        op::CompositeConstructReplicateEXT => check_replication(site),
        op::VectorExtractDynamic | op::VectorInsertDynamic | op::VectorShuffle => {
            site.expect(0, const { SCALAR.vector() })
        }
        op::Transpose => {
            need_full_support(site, site.result(), "transpose a matrix of");
            Ok(())
        }
        op::CopyObject => {
            site.require(site.result().opcode() != op::TypeVoid, "cannot copy `void`")?;
            site.expect(0, Shape::Result)
        }
        op::CopyLogical => {
            site.require(
                site.result() != site.operand(0),
                "needs a result of another type; use `OpCopyObject`",
            )?;
            site.require(
                match_logically(site.result(), site.operand(0)),
                "needs its operand and result to have the same parts",
            )
        }
        op::AbortKHR => site.require(
            match_logically(site.facts.ty(site.word(0)), site.operand(1)),
            "needs a `message` with the parts of `message_type`",
        ),
        op::Select => check_select(site),
        op::Phi if is_handle(site.result()) && !site.facts.has(Capability::BindlessTextureNV) => {
            Err(site.violation(format_args!("cannot choose {}", site.result())))
        }
        _ => Ok(()),
    }
}

fn is_handle(ty: Ty<'_>) -> bool {
    matches!(
        ty.opcode(),
        op::TypeImage | op::TypeSampler | op::TypeSampledImage
    )
}

/// The verifier does not know a length that a symbol gives, as it does once a spec constant is fixed.
fn check_array_length(site: &Site<'_>) -> Result {
    let array = site.result();
    // With this capability, the constituents may go on in other instructions.
    if array.opcode() != op::TypeArray || site.facts.has(Capability::LongCompositesINTEL) {
        return Ok(());
    }
    let Some(length) = array.size(1) else {
        return Ok(());
    };
    let given = site.inst.operands.len();
    site.require(
        given as u64 == length,
        format_args!(
            "needs as many constituents as its array has elements, {length}, but has {given}"
        ),
    )
}

/// The composite is the operand at `position`, and the indices follow it.
fn check_array_indices(site: &Site<'_>, position: usize) -> Result {
    let mut ty = site.operand(position);
    for &index in site.words_from(position + 1) {
        match ty.opcode() {
            op::TypeArray => {
                if let Some(length) = ty.size(1) {
                    site.require(
                        u64::from(index) < length,
                        format_args!("has the index {index}, but its array has {length} elements"),
                    )?;
                }
                ty = ty.part(0);
            }
            op::TypeStruct => ty = ty.part(index as usize),
            _ => break,
        }
    }
    Ok(())
}

fn check_vector_construction(site: &Site<'_>) -> Result {
    let Some(result) = site.result().numeric() else {
        return Ok(());
    };
    for position in 0..site.inst.operands.len() {
        let part = site.operand(position);
        let found = if result.container == Container::Vector {
            part.component()
        } else {
            part
        };
        site.expect_same("each constituent", found, site.result().component())?;
    }
    Ok(())
}

fn check_replication(site: &Site<'_>) -> Result {
    let result = site.result();
    let parts = match result.opcode() {
        op::TypeStruct => result.inst().operands.len(),
        op::TypeVector
        | op::TypeVectorIdEXT
        | op::TypeMatrix
        | op::TypeArray
        | op::TypeCooperativeMatrixKHR
        | op::TypeCooperativeMatrixNV => 1,
        op::TypeTensorARM => 0,
        _ => return Err(site.violation(format_args!("cannot build {result}"))),
    };
    for position in 0..parts {
        site.expect_same("`value`", site.operand(0), result.part(position))?;
    }
    Ok(())
}

fn check_select(site: &mut Site<'_>) -> Result {
    let result = site.result();
    site.expect(0, BOOLS)?;
    site.expect(1, Shape::Result)?;
    site.expect(2, Shape::Result)?;
    let late = Needs {
        since: Some(4),
        ..ANY
    };
    if is_handle(result) {
        site.needs_capability(
            &[Capability::BindlessTextureNV],
            "a choice between images or samplers",
        );
    } else if result.numeric().is_none() && result.storage_class().is_none() {
        site.needs(late, "`OpSelect` of a composite");
    } else if site.operand(0).lanes() == Some(1) && result.lanes().is_some_and(|lanes| lanes > 1) {
        site.needs(late, "`OpSelect` of vectors by one condition");
    }
    Ok(())
}

/// Whether the types differ only in the identities and decorations of arrays and structs.
fn match_logically(left: Ty<'_>, right: Ty<'_>) -> bool {
    let mut seen = FxHashSet::default();
    let mut pending = vec![(left, right)];
    while let Some((left, right)) = pending.pop() {
        if left == right || !seen.insert((left.id, right.id)) {
            continue;
        }
        let [first, second] = [left.inst(), right.inst()];
        let parts = match (first.opcode, second.opcode) {
            (op::TypeArray, op::TypeArray)
                if first.word(1) == second.word(1)
                    || left.size(1).is_some() && left.size(1) == right.size(1) =>
            {
                1
            }
            (op::TypeStruct, op::TypeStruct) if first.operands.len() == second.operands.len() => {
                first.operands.len()
            }
            _ => return false,
        };
        for position in 0..parts {
            pending.push((left.part(position), right.part(position)));
        }
    }
    true
}
