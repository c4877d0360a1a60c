//! Core asks op by op for what Metal grants to a whole file, or not at all.
//!
//! This runs first, so that what Metal lacks is reported where the user wrote it.

use crate::step::{set_module_attr, step};
use koine_core::attributes::{FloatControls, Rounding};
use koine_core::ops::{CoreModule, Global, PointerAt};
use koine_core::types::{CoreType, Matrix, Scalar, Shape};
use koine_ir::declare::Property;
use koine_ir::definition::Traits;
use koine_ir::{Diagnostic, Module, Op};
use koine_msl::attributes::Modes;
use koine_msl::types::used_in;

step!(
    "msl-modes",
    "Turns float controls, coherence and aliasing into modes of the module, and refuses `f64` and the controls that Metal lacks.",
    accepts(INT8 | VECTOR_ELEMENT_POINTERS | IO_VARIABLES),
    adds(NONE),
    |module, _| run(module)
);

fn run(module: &mut Module) -> Result<(), Vec<Diagnostic>> {
    let found = CoreModule::find(module)?;
    let context = found.context();
    let is_double = |ty| match CoreType::of(context, ty) {
        Some(CoreType::Scalar(scalar) | CoreType::Atomic(scalar)) => scalar == Scalar::F64,
        Some(CoreType::Vector(Shape { scalar, .. }) | CoreType::Matrix(Matrix { scalar, .. })) => {
            scalar == Scalar::F64
        }
        _ => false,
    };
    if let Some((_, user)) = used_in(found).into_iter().find(|&(ty, _)| is_double(ty)) {
        return Err(Vec::from(user.error("uses `f64`, which Metal lacks")));
    }
    let mut modes = Modes::of(*found);
    let mut errors = Vec::new();
    for op in found.find_ops(|op| !needed_by(op).is_ok_and(|needed| needed == Modes::NONE)) {
        match needed_by(op) {
            Ok(needed) => modes = modes | needed,
            Err(error) => errors.push(error),
        }
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    let value = Modes::write(context, modes).filter(|_| modes != Modes::NONE);
    set_module_attr(module, Modes::KEY, value)
}

fn needed_by(op: Op<'_>) -> Result<Modes, Diagnostic> {
    if op.attrs().is_empty() || op.has(Traits::CONSTANT) {
        return Ok(Modes::NONE);
    }
    if Global::of(op).is_some_and(Global::coherent) {
        return Ok(Modes::COHERENT);
    }
    // Any two addresses may lead to the same memory.
    if let Some(pointer) = PointerAt::of(op) {
        return Ok(if pointer.coherent() {
            Modes::ALIASING | Modes::COHERENT
        } else {
            Modes::ALIASING
        });
    }
    let controls = FloatControls::of(op);
    let rounds_to_nearest = controls
        .rounding
        .is_none_or(|mode| mode == Rounding::NearestEven);
    op.require(
        rounds_to_nearest,
        "has a `rounding` that Metal cannot promise",
    )?;
    op.require(
        !controls.flush_denormals,
        "has `flush_denormals`, which Metal cannot promise",
    )?;
    Ok(if controls.no_contraction {
        Modes::NO_CONTRACTION
    } else {
        Modes::NONE
    })
}

/// Adds `mode` to those of the module.
pub(crate) fn add_mode(module: &mut Module, mode: Modes) -> Result<(), Vec<Diagnostic>> {
    let found = CoreModule::find(module)?;
    let value = Modes::write(found.context(), Modes::of(*found) | mode);
    set_module_attr(module, Modes::KEY, value)
}
