//! Core asks op by op for what Metal grants to a whole file, or not at all.
//!
//! This runs first, so that what Metal lacks is reported where the user wrote it.

use crate::input::portable_module;
use koine_core::attributes::{FloatControls, Rounding};
use koine_core::ops::{CoreModule, Global, PointerAt};
use koine_core::types::{CoreType, Scalar};
use koine_ir::definition::Traits;
use koine_ir::transform::{Pass, PassOptions};
use koine_ir::{Context, Diagnostic, Module, Op, Type};
use koine_msl::attributes::Modes;
use koine_msl::types::used_in;

pub(crate) static PASS: Pass = Pass::new("msl-modes", "Turns float controls, coherence and aliasing into modes of the module, and refuses `f64` and the controls that Metal lacks.", run).hidden();

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    let found = portable_module(module)?;
    for (ty, user) in used_in(found) {
        user.require(
            !is_double(found.context(), ty),
            "uses `f64`, which Metal lacks",
        )?;
    }
    let mut modes = Modes::NONE;
    let mut errors = Vec::new();
    let needs_nothing = |op| matches!(needed_by(op), Ok(Modes::NONE));
    for op in found.find_ops(|op| !needs_nothing(op)) {
        match needed_by(op) {
            Ok(needed) => modes = modes | needed,
            Err(error) => errors.push(error),
        }
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    add_mode(module, modes)
}

fn is_double(context: &Context, ty: Type) -> bool {
    match CoreType::of(context, ty) {
        Some(CoreType::Scalar(scalar) | CoreType::Atomic(scalar)) => scalar == Scalar::F64,
        Some(CoreType::Vector(shape)) => shape.scalar == Scalar::F64,
        Some(CoreType::Matrix(matrix)) => matrix.scalar == Scalar::F64,
        _ => false,
    }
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
    let (context, body, op) = CoreModule::find_mut(module)?;
    let modes = Modes::of(body.op(context, op)) | mode;
    if modes != Modes::NONE {
        Modes::KEY.set_in(context, body, op, Some(modes));
    }
    Ok(())
}
