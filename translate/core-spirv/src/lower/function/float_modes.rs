//! Float controls. Only `no_contraction` belongs to one instruction: the others are modes of an entry point.

use super::emit::shape_of;
use koine_core::attributes::{FloatControls, Rounding};
use koine_core::builtins::{Binary, Math};
use koine_ir::{Diagnostic, Location, Op};
use koine_spirv::grammar::ExecutionMode;

/// A mode that the floats of one width must have, and an op that asks for it.
#[derive(Clone, Copy)]
pub(crate) struct FloatMode {
    pub(crate) mode: ExecutionMode,
    pub(crate) width: u32,
    pub(crate) location: Location,
}

impl FloatMode {
    pub(crate) fn governs_the_same_as(self, other: Self) -> bool {
        self.width == other.width && self.is_rounding() == other.is_rounding()
    }

    fn is_rounding(self) -> bool {
        self.mode != ExecutionMode::DenormFlushToZero
    }
}

/// The modes that the ops of one function ask for, each once.
#[derive(Default)]
pub(crate) struct FloatModes(Vec<FloatMode>);

impl FloatModes {
    pub(crate) fn all(&self) -> &[FloatMode] {
        &self.0
    }

    /// Notes the modes that `op` needs, and returns its controls.
    pub(super) fn ask_for(&mut self, op: Op<'_>) -> Result<FloatControls, Diagnostic> {
        if op.attrs().is_empty() {
            return Ok(FloatControls::default());
        }
        let controls = FloatControls::of(op);
        if let Some(rounding) = controls.rounding {
            let is_inexact = Binary::of(op) == Some(Binary::Div)
                || Math::of(op) == Some(Math::Fma) && !controls.no_contraction;
            if is_inexact {
                return Err(op.error(
                    "has a `rounding`, but Vulkan does not round this op correctly in any mode",
                ));
            }
            let mode = match rounding {
                Rounding::NearestEven => ExecutionMode::RoundingModeRTE,
                Rounding::TowardZero => ExecutionMode::RoundingModeRTZ,
                _ => return Err(op.error("rounds toward an infinity, but Vulkan has only `nearest_even` and `toward_zero`")),
            };
            self.add(op, mode, shape_of(op.result(0)).scalar.width());
        }
        if controls.flush_denormals {
            for value in [op.operand(0), op.result(0)] {
                let scalar = shape_of(value).scalar;
                if scalar.is_float() {
                    self.add(op, ExecutionMode::DenormFlushToZero, scalar.width());
                }
            }
        }
        Ok(controls)
    }

    fn add(&mut self, op: Op<'_>, mode: ExecutionMode, width: u32) {
        if !self
            .0
            .iter()
            .any(|asked| asked.mode == mode && asked.width == width)
        {
            self.0.push(FloatMode {
                mode,
                width,
                location: op.location(),
            });
        }
    }
}
