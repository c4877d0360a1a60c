//! Atomic accesses and barriers.

use super::scopes::{check_execution_scope, check_memory_scope, check_semantics};
use super::signatures::refuse_encoded_result;
use crate::grammar::{Capability as C, ExecutionModel as Model, MemorySemantics, StorageClass, op};
use crate::validate::facts::{Container, Ty};
use crate::validate::findings::Result;
use crate::validate::shape::*;
use crate::validate::site::{Demand, Site};

/// Where an atomic access may go.
const CLASSES: &[StorageClass] = &[
    StorageClass::Uniform,
    StorageClass::StorageBuffer,
    StorageClass::Workgroup,
    StorageClass::CrossWorkgroup,
    StorageClass::Generic,
    StorageClass::AtomicCounter,
    StorageClass::Image,
    StorageClass::Function,
    StorageClass::PhysicalStorageBuffer,
    StorageClass::TaskPayloadWorkgroupEXT,
];

/// The stages that may have a control barrier before version 1.3.
const EARLY_BARRIER_STAGES: &[Model] = &[
    Model::TessellationControl,
    Model::GLCompute,
    Model::Kernel,
    Model::TaskNV,
    Model::MeshNV,
];

pub(super) fn check(site: &mut Site<'_>) -> Result {
    match site.opcode() {
        op::ControlBarrier => {
            if site.facts.minor_version < 3 {
                site.demand_for(
                    Demand::Model(EARLY_BARRIER_STAGES),
                    "before v1.3, `OpControlBarrier`",
                );
            }
            check_execution_scope(site, site.word(0))?;
            check_ordering(site, 1)
        }
        op::MemoryBarrier => check_ordering(site, 0),
        op::MemoryNamedBarrier => {
            site.expect(0, Shape::Declared(op::TypeNamedBarrier))?;
            check_ordering(site, 1)
        }
        op::NamedBarrierInitialize => {
            site.expect_result(Shape::Declared(op::TypeNamedBarrier))?;
            site.expect(0, I32)
        }
        op::AtomicFlagTestAndSet | op::AtomicFlagClear => check_flag(site),
        op::AtomicStore => check_access(site, site.operand(3), NUMBER),
        op::AtomicLoad => check_access(site, site.result(), NUMBER),
        op::AtomicExchange => check_access(site, site.result(), NUMBER),
        op::AtomicFAddEXT | op::AtomicFMinEXT | op::AtomicFMaxEXT => {
            refuse_encoded_result(site)?;
            check_access(site, site.result(), FLOAT)?;
            check_float_update(site);
            Ok(())
        }
        opcode
            if (op::AtomicCompareExchange.number()..=op::AtomicXor.number())
                .contains(&opcode.number()) =>
        {
            check_access(site, site.result(), INT)
        }
        _ => Ok(()),
    }
}

/// Checks the memory scope at `position`, and the semantics after it.
fn check_ordering(site: &mut Site<'_>, position: usize) -> Result {
    check_memory_scope(site, site.word(position))?;
    let Some(semantics) = check_semantics(site, site.word(position + 1))? else {
        return Ok(());
    };
    let wrong_order = match site.opcode() {
        op::AtomicLoad => MemorySemantics::Release,
        op::AtomicStore | op::AtomicFlagClear => MemorySemantics::Acquire,
        _ => return Ok(()),
    };
    for order in [wrong_order, MemorySemantics::AcquireRelease] {
        site.require(
            !semantics.contains(order),
            format_args!("cannot have the memory order `{order:?}`"),
        )?;
    }
    Ok(())
}

fn check_pointer<'s>(site: &Site<'s>) -> Result<Ty<'s>> {
    let pointee = site.expect_pointer(0, CLASSES)?;
    let is_local = site.operand(0).storage_class() == Some(StorageClass::Function);
    site.require(
        !is_local || !site.facts.has(C::Shader),
        "cannot access `Function` memory in a shader",
    )?;
    Ok(pointee)
}

fn check_flag(site: &mut Site<'_>) -> Result {
    if site.opcode() == op::AtomicFlagTestAndSet {
        site.expect_result(BOOL)?;
    }
    site.expect_type("the flag", check_pointer(site)?, I32)?;
    check_ordering(site, 1)
}

fn is_vector_of_halves(ty: Ty<'_>) -> bool {
    const { FLOAT.bits(&[16]).vector() }.has(ty) && matches!(ty.lanes(), Some(2 | 4))
}

/// `data` is the type of what is read or written.
fn check_access(site: &mut Site<'_>, data: Ty<'_>, shape: Shape) -> Result {
    let takes_vectors = matches!(
        site.opcode(),
        op::AtomicExchange | op::AtomicFAddEXT | op::AtomicFMinEXT | op::AtomicFMaxEXT
    );
    if takes_vectors && is_vector_of_halves(data) {
        site.needs_capability(&[C::AtomicFloat16VectorNV], "an atomic access to a vector");
    } else {
        site.expect_type("its value", data, shape)?;
    }
    let pointee = check_pointer(site)?;
    if pointee.exists() {
        site.expect_same("its value", data, pointee)?;
    }
    if data
        .numeric()
        .is_some_and(|data| data.is_integer() && data.width == 64)
    {
        site.needs_capability(&[C::Int64Atomics], "an atomic access to a 64-bit integer");
    }
    check_ordering(site, 1)?;
    let mut first_value = 3;
    if matches!(
        site.opcode(),
        op::AtomicCompareExchange | op::AtomicCompareExchangeWeak
    ) {
        check_semantics(site, site.word(3))?;
        first_value = 4;
    }
    for &value in site.words_from(first_value) {
        site.expect_same("its value", site.facts.type_of(value), data)?;
    }
    Ok(())
}

fn check_float_update(site: &mut Site<'_>) {
    let Some(float) = site.result().numeric() else {
        return;
    };
    if float.container != Container::Scalar {
        return;
    }
    let capability: &[C] = match (site.opcode() == op::AtomicFAddEXT, float.width) {
        (true, 16) => &[C::AtomicFloat16AddEXT],
        (true, 32) => &[C::AtomicFloat32AddEXT],
        (true, _) => &[C::AtomicFloat64AddEXT],
        (false, 16) => &[C::AtomicFloat16MinMaxEXT],
        (false, 32) => &[C::AtomicFloat32MinMaxEXT],
        (false, _) => &[C::AtomicFloat64MinMaxEXT],
    };
    let opcode = site.opcode();
    site.needs_capability(capability, format_args!("`{opcode}` of `f{}`", float.width));
}
