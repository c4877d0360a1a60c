//! Core asks op by op for what Metal grants to a whole file, or not at all.
//!
//! This runs first, so that what Metal lacks is reported where the user wrote it.

use crate::input::portable_module;
use koine_core::References;
use koine_core::attributes::{FloatControls, Rounding};
use koine_core::builtins::{Atomic, Builtin};
use koine_core::ops::{CoreModule, CoreOp, Global, PointerAt};
use koine_core::types::{AddressSpace, CoreType, Pointer, Scalar};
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
    check_interlocks(found)?;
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

/// A raster order group holds only what is bound, so nothing would order the writes through an address.
fn check_interlocks(module: CoreModule<'_>) -> Result<(), Diagnostic> {
    let mut entries = Vec::new();
    for entry in module.entry_points() {
        if entry.interlocked() {
            entries.push(entry.sym_name());
        }
    }
    if entries.is_empty() {
        return Ok(());
    }
    let mut first = None;
    for symbol in References::of(module)?.reachable_from_all(&entries) {
        symbol.walk(&mut |op| {
            if first.is_none() && writes_at_address(op) {
                first = Some(op);
            }
        });
    }
    match first {
        Some(write) => Err(write.error(
            "writes through a device address, which Metal cannot order in an `interlocked` entry point",
        )),
        None => Ok(()),
    }
}

fn writes_at_address(op: Op<'_>) -> bool {
    let writes = match CoreOp::of(op) {
        Some(CoreOp::Builtin(Builtin::Atomic(atomic))) => atomic != Atomic::Load,
        Some(
            CoreOp::Store(_)
            | CoreOp::VolatileStore(_)
            | CoreOp::StoreElement(_)
            | CoreOp::StoreBytes(_),
        ) => true,
        _ => false,
    };
    writes
        && Pointer::of(op.context(), op.operand(0).ty())
            .is_some_and(|pointer| pointer.space == AddressSpace::Device)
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
