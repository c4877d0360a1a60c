//! Float controls. Only `no_contraction` belongs to one instruction: the others are modes of an entry point.

use super::Lowerer;
use super::emit::shape_of;
use crate::lower::Lowered;
use koine_core::attributes::{FloatControls, Rounding};
use koine_core::builtins::{Binary, Math};
use koine_ir::Location;
use koine_spirv::grammar::ExecutionMode;

/// A mode that the floats of one width must have, and an op that asks for it.
#[derive(Clone, Copy)]
pub(crate) struct FloatMode {
    pub(crate) mode: ExecutionMode,
    pub(crate) width: u32,
    pub(crate) location: Location,
}

impl FloatMode {
    pub(crate) fn is_rounding(self) -> bool {
        self.mode != ExecutionMode::DenormFlushToZero
    }
}

impl Lowerer<'_, '_> {
    /// Notes the modes that the op needs, and returns whether it has `no_contraction`.
    pub(super) fn ask_for_float_modes(&mut self) -> Lowered<bool> {
        let op = self.op;
        if op.attrs().is_empty() {
            return Ok(false);
        }
        let controls = FloatControls::of(op);
        if let Some(rounding) = controls.rounding {
            let is_inexact = Binary::of(op) == Some(Binary::Div)
                || Math::of(op) == Some(Math::Fma) && !controls.no_contraction;
            op.require(
                !is_inexact,
                "has a `rounding`, but Vulkan does not round this op correctly in any mode",
            )?;
            let mode = match rounding {
                Rounding::NearestEven => ExecutionMode::RoundingModeRTE,
                Rounding::TowardZero => ExecutionMode::RoundingModeRTZ,
                _ => {
                    return Err(
                        op.error("rounds toward an infinity, but Vulkan has only `nearest_even` and `toward_zero`")
                    );
                }
            };
            self.ask_for(mode, shape_of(op.result(0)).scalar.width());
        }
        if controls.flush_denormals {
            let scalars = [op.operand(0), op.result(0)].map(|value| shape_of(value).scalar);
            for float in scalars.iter().filter(|scalar| scalar.is_float()) {
                self.ask_for(ExecutionMode::DenormFlushToZero, float.width());
            }
        }
        Ok(controls.no_contraction)
    }

    fn ask_for(&mut self, mode: ExecutionMode, width: u32) {
        if !self
            .float_modes
            .iter()
            .any(|asked| (asked.mode, asked.width) == (mode, width))
        {
            self.float_modes.push(FloatMode {
                mode,
                width,
                location: self.op.location(),
            });
        }
    }
}
