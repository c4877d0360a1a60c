//! Execution modes that say how floats behave. In core each op says that for itself.

use crate::lift::refusal::{Refusal, invalid};
use koine_core::attributes::{FloatControls, Rounding};
use koine_core::types::Scalar;
use koine_ir::{Attr, Context, Op};
use koine_spirv::attributes::Decorations;
use koine_spirv::attributes::TypedConstant;
use koine_spirv::grammar::{Decoration, ExecutionMode, FPFastMathMode, FPRoundingMode};

/// The controls of the ops on floats of 16, 32 and 64 bits.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct FloatModes([FloatControls; 3]);

impl FloatModes {
    /// Adds an execution mode whose operands are `values`. The first of those is a width or a type.
    pub(super) fn add(
        &mut self,
        context: &Context,
        mode: ExecutionMode,
        values: &[Attr],
    ) -> Result<(), Refusal> {
        let width = values
            .first()
            .and_then(|&first| width_named_by(context, first));
        let Some(position) = width.and_then(position) else {
            return Err(invalid("it names no width of float"));
        };
        let controls = &mut self.0[position];
        match mode {
            ExecutionMode::RoundingModeRTE => controls.rounding = Some(Rounding::NearestEven),
            ExecutionMode::RoundingModeRTZ => controls.rounding = Some(Rounding::TowardZero),
            ExecutionMode::DenormFlushToZero => controls.flush_denormals = true,
            _ => {
                let flags = values.get(1).and_then(|&flags| word(context, flags));
                controls.no_contraction = !may_contract(FPFastMathMode(flags.unwrap_or(0)));
            }
        }
        Ok(())
    }

    /// The controls of the instruction `source`, which gives floats of the type `scalar`. Its decorations come first.
    pub(super) fn controls(self, source: Op<'_>, scalar: Scalar) -> FloatControls {
        let context = source.context();
        let decorations = Decorations::of(source);
        let mut controls = match position(scalar.width()) {
            Some(position) => self.0[position],
            None => FloatControls::default(),
        };
        if let Some(flags) = decorations.get(Decoration::FPFastMathMode)
            && let Some(flags) = FPFastMathMode::from_attr(context, flags)
        {
            controls.no_contraction = !may_contract(flags);
        }
        controls.no_contraction |= decorations.has(Decoration::NoContraction);
        if let Some(mode) = decorations.get(Decoration::FPRoundingMode)
            && let Some(mode) = FPRoundingMode::from_attr(context, mode)
        {
            controls.rounding = Some(match mode {
                FPRoundingMode::RTZ => Rounding::TowardZero,
                FPRoundingMode::RTP => Rounding::TowardPositive,
                FPRoundingMode::RTN => Rounding::TowardNegative,
                _ => Rounding::NearestEven,
            });
        }
        controls
    }
}

fn position(width: u32) -> Option<usize> {
    [16, 32, 64].iter().position(|&known| known == width)
}

fn may_contract(flags: FPFastMathMode) -> bool {
    flags.contains(FPFastMathMode::AllowContract) || flags.contains(FPFastMathMode::Fast)
}

fn word(context: &Context, operand: Attr) -> Option<u32> {
    Some(TypedConstant::of(context, operand)?.value.as_int(context)? as u32)
}

fn width_named_by(context: &Context, operand: Attr) -> Option<u32> {
    match operand.as_type(context) {
        Some(ty) => ty.bit_width(context),
        None => word(context, operand),
    }
}
