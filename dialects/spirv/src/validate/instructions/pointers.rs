//! Access chains, and what logical addressing lets a module do with a pointer.

use crate::binary::Inst;
use crate::grammar::{Capability, Decoration, RawAccessChainOperands, StorageClass, op};
use crate::validate::facts::{Contents, Facts, Scalar, Ty};
use crate::validate::findings::Result;
use crate::validate::shape::*;
use crate::validate::site::Site;

/// How many access chains and copies are followed back to find a variable.
const LONGEST_TRAIL: usize = 64;

pub(super) fn check(site: &mut Site<'_>) -> Result {
    match site.opcode() {
        op::AccessChain | op::InBoundsAccessChain => check_chain(site, 0, false),
        op::PtrAccessChain | op::InBoundsPtrAccessChain => check_chain(site, 0, true),
        op::UntypedAccessChainKHR | op::UntypedInBoundsAccessChainKHR => {
            check_chain(site, 1, false)
        }
        op::UntypedPtrAccessChainKHR | op::UntypedInBoundsPtrAccessChainKHR => {
            check_chain(site, 1, true)
        }
        op::RawAccessChainNV => check_raw_chain(site),
        op::ArrayLength => {
            site.expect(0, Shape::PointerTo(op::TypeStruct))?;
            check_array_length(site, site.operand(0).pointee(), 0)
        }
        op::UntypedArrayLengthKHR => {
            site.expect(1, Shape::Declared(op::TypeUntypedPointerKHR))?;
            check_array_length(site, site.facts.ty(site.word(0)), 1)
        }
        op::PtrEqual | op::PtrNotEqual | op::PtrDiff => check_comparison(site),
        op::Phi | op::Select | op::FunctionCall
            if site.facts.is_logical() && site.result().is_logical_pointer() =>
        {
            check_variable_pointer(site)
        }
        _ => Ok(()),
    }
}

/// The instruction that gives the pointer which `id` is a part or a copy of.
pub(super) fn root<'w>(facts: &Facts<'w>, id: u32) -> Inst<'w> {
    let mut inst = facts.definition(id);
    for _ in 0..LONGEST_TRAIL {
        inst = match inst.opcode {
            op::AccessChain | op::InBoundsAccessChain | op::CopyObject => {
                facts.definition(inst.word(0))
            }
            op::UntypedAccessChainKHR | op::UntypedInBoundsAccessChainKHR => {
                facts.definition(inst.word(1))
            }
            _ => break,
        };
    }
    inst
}

/// `base` is the position of the pointer. `has_element` says whether a step by whole elements follows it.
#[inline]
fn check_chain(site: &Site<'_>, base: usize, has_element: bool) -> Result {
    let pointer = site.operand(base);
    site.expect(base, Shape::Pointer)?;
    site.require(
        site.result().storage_class() == pointer.storage_class(),
        "needs a result in the storage class of its base",
    )?;
    let is_untyped = base == 1;
    let mut ty = if is_untyped {
        site.facts.ty(site.word(0))
    } else {
        pointer.pointee()
    };
    site.require(ty.exists(), "needs to be told what its base points to")?;
    site.require(
        !is_untyped || ty.storage_class().is_none(),
        "cannot have a pointer as its `base_type`",
    )?;
    let held = site.facts.data_type(site.facts.definition(site.word(base)));
    if is_untyped && held.exists() && site.facts.definition(site.word(base)).opcode.is_variable() {
        let is_block_array = |ty: Ty<'_>| ty.is_array() && ty.part(0).is_block();
        let agrees = held == ty || !is_block_array(held) && !is_block_array(ty);
        site.require(
            agrees,
            "needs its variable's own type as `base_type`, where either is an array of blocks",
        )?;
    }
    if has_element {
        check_element(site, base, ty)?;
    }
    for position in base + 1 + usize::from(has_element)..site.inst.operands.len() {
        site.expect(position, INT)?;
        let index = site.integer(position);
        if site.facts.is_logical()
            && index.is_some_and(|bits| is_negative(site.operand(position), bits))
        {
            return Err(site.violation("cannot have a negative index"));
        }
        ty = match ty.opcode() {
            op::TypeStruct => {
                let member = ty.part(index.map_or(usize::MAX, |index| index as usize));
                // A long struct goes on in the next instruction.
                if !member.exists() && site.facts.has(Capability::LongCompositesINTEL) {
                    return Ok(());
                }
                site.require(
                    member.exists(),
                    "needs the number of a member, as a constant, to index a struct",
                )?;
                member
            }
            op::TypeArray
            | op::TypeRuntimeArray
            | op::TypeVector
            | op::TypeMatrix
            | op::TypeVectorIdEXT
            | op::TypeCooperativeMatrixKHR
            | op::TypeCooperativeMatrixNV
            | op::TypeNodePayloadArrayAMDX => ty.part(0),
            _ => {
                return Err(
                    site.violation(format_args!("has an index for {ty}, which has no parts"))
                );
            }
        };
    }
    if is_untyped {
        Ok(())
    } else {
        site.expect_same("the pointee of its result", site.result().pointee(), ty)
    }
}

fn is_negative(ty: Ty<'_>, bits: u64) -> bool {
    ty.numeric().is_some_and(|int| {
        int.scalar == Scalar::Signed
            && (1..=64).contains(&int.width)
            && bits >> (int.width - 1) & 1 == 1
    })
}

fn check_element(site: &Site<'_>, base: usize, pointee: Ty<'_>) -> Result {
    site.expect(base + 1, INT)?;
    if pointee.is_block() {
        site.require(
            site.integer(base + 1).is_none_or(|element| element == 0),
            "cannot step from one block to another",
        )?;
    }
    let pointer = site.operand(base);
    let is_laid_out = match pointer.storage_class() {
        Some(
            StorageClass::Uniform
            | StorageClass::StorageBuffer
            | StorageClass::PhysicalStorageBuffer
            | StorageClass::PushConstant,
        ) => true,
        Some(StorageClass::Workgroup) => {
            site.facts.has(Capability::WorkgroupMemoryExplicitLayoutKHR)
        }
        _ => false,
    };
    if is_laid_out && site.facts.has(Capability::Shader) && pointer.opcode() == op::TypePointer {
        let has_stride = [Decoration::ArrayStride, Decoration::ArrayStrideIdEXT]
            .iter()
            .any(|&stride| site.facts.is_decorated(pointer.id, stride));
        site.require(
            has_stride,
            "needs the type of its base to have an `ArrayStride`",
        )?;
    }
    Ok(())
}

fn check_raw_chain(site: &Site<'_>) -> Result {
    let is_buffer = matches!(
        site.result().storage_class(),
        Some(
            StorageClass::StorageBuffer
                | StorageClass::PhysicalStorageBuffer
                | StorageClass::Uniform
        )
    );
    site.require(is_buffer, "needs a pointer into a buffer as its result")?;
    site.expect_constant(1, INT)?;
    site.expect(2, I32)?;
    site.expect(3, I32)?;
    let flags = RawAccessChainOperands(site.word(4));
    if flags.contains(RawAccessChainOperands::RobustnessPerElementNV) {
        site.require(
            site.integer(1) != Some(0),
            "needs a stride other than 0 to be robust by element",
        )?;
        site.require(
            !flags.contains(RawAccessChainOperands::RobustnessPerComponentNV),
            "cannot be robust both by element and by component",
        )?;
    }
    Ok(())
}

/// `pointer` is the position of the pointer to `block`.
fn check_array_length(site: &Site<'_>, block: Ty<'_>, pointer: usize) -> Result {
    site.expect_result(const { UINT.bits(&[32, 64]) })?;
    let member = site.word(pointer + 1) as usize;
    let is_last = block.opcode() == op::TypeStruct && member + 1 == block.inst().operands.len();
    site.require(
        is_last && block.part(member).opcode() == op::TypeRuntimeArray,
        "needs the last member of a struct, which is an array without a length",
    )?;
    let is_chosen = matches!(
        root(site.facts, site.word(pointer)).opcode,
        op::Phi | op::Select
    );
    site.require(
        !is_chosen || !site.operand(pointer).is_logical_pointer(),
        "cannot take a pointer that is chosen at run time",
    )
}

fn check_comparison(site: &Site<'_>) -> Result {
    site.expect_result(if site.opcode() == op::PtrDiff {
        INT
    } else {
        BOOL
    })?;
    site.expect(0, Shape::Pointer)?;
    let class = site.operand(0).storage_class();
    site.require(
        site.operand(1).storage_class() == class,
        "needs two pointers into the same storage class",
    )?;
    site.require(
        class != Some(StorageClass::PhysicalStorageBuffer),
        "cannot compare pointers into `PhysicalStorageBuffer`; convert them to integers",
    )
}

/// Notes the capability that lets `pointer` be chosen or computed at run time.
fn require_variable_pointers(site: &mut Site<'_>, pointer: Ty<'_>, verb: &str) -> Result {
    let opcode = site.opcode();
    let capability: &[Capability] = match pointer.storage_class() {
        Some(StorageClass::StorageBuffer) => &[Capability::VariablePointersStorageBuffer],
        Some(StorageClass::Workgroup) => &[Capability::VariablePointers],
        _ => {
            return Err(site.violation(format_args!(
                "cannot {verb} {pointer}, with logical addressing"
            )));
        }
    };
    site.needs_capability(capability, format_args!("to {verb} {pointer}, `{opcode}`"));
    Ok(())
}

fn check_variable_pointer(site: &mut Site<'_>) -> Result {
    let pointer = site.result();
    require_variable_pointers(site, pointer, "give")?;
    let pointee = pointer.pointee();
    site.require(
        !(pointee.is_array() && pointee.part(0).is_block()),
        "cannot choose a pointer to an array of blocks",
    )?;
    site.require(
        !pointee.contents().contains(Contents::MATRIX),
        "cannot choose a pointer to something that holds a matrix",
    )?;
    if site.opcode() == op::FunctionCall || site.facts.has(Capability::VariablePointers) {
        return Ok(());
    }
    let choices: Vec<u32> = match site.opcode() {
        op::Phi => site.inst.operands.iter().copied().step_by(2).collect(),
        _ => site.words_from(1).to_vec(),
    };
    let mut variables: Vec<_> = choices
        .iter()
        .map(|&choice| root(site.facts, choice))
        .collect();
    variables.retain(|variable| variable.opcode.is_variable());
    if variables
        .iter()
        .any(|variable| variable.id != variables[0].id)
    {
        site.needs_capability(
            &[Capability::VariablePointers],
            "a choice between pointers into two buffers",
        );
    }
    Ok(())
}

/// Checks that the instruction may take `used`, a pointer that has no bits.
#[inline]
pub(super) fn check_logical_operand(site: &mut Site<'_>, used: Inst<'_>) -> Result {
    let pointer = site.facts.ty(used.type_id);
    match site.opcode() {
        op::PtrAccessChain
        | op::InBoundsPtrAccessChain
        | op::PtrEqual
        | op::PtrNotEqual
        | op::PtrDiff
        | op::ReturnValue => require_variable_pointers(site, pointer, "take"),
        op::CompositeConstruct | op::CompositeInsert | op::ConvertPtrToU => Err(site.violation(
            format_args!("cannot take {pointer}, with logical addressing"),
        )),
        _ => Ok(()),
    }
}
