//! Execution modes that say how floats behave. In core each op says that for itself.

use crate::lift::Unplaced;
use crate::lift::notes::Notes;
use crate::lift::refusal::invalid;
use koine_core::attributes::{FloatControls, Rounding};
use koine_core::types::Scalar;
use koine_ir::{Attr, Context};
use koine_spirv::attributes::TypedConstant;
use koine_spirv::grammar::{Decoration, ExecutionMode, FPFastMathMode, FPRoundingMode};

/// The controls of the ops on floats of 16, 32 and 64 bits.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct FloatModes([FloatControls; 3]);

fn position(width: u32) -> Option<usize> {
    [16, 32, 64].iter().position(|&known| known == width)
}

fn may_contract(flags: FPFastMathMode) -> bool {
    flags.contains(FPFastMathMode::AllowContract) || flags.contains(FPFastMathMode::Fast)
}

impl FloatModes {
    pub(super) fn add(
        &mut self,
        context: &Context,
        mode: ExecutionMode,
        values: &[Attr],
    ) -> Unplaced<()> {
        let word =
            |value: &Attr| Some(TypedConstant::of(context, *value)?.value.as_int(context)? as u32);
        let width = values
            .first()
            .and_then(|first| word(first).or_else(|| first.as_type(context)?.bit_width(context)));
        let controls = &mut self.0[width
            .and_then(position)
            .ok_or_else(|| invalid("it names no width of float"))?];
        match mode {
            ExecutionMode::RoundingModeRTE => controls.rounding = Some(Rounding::NearestEven),
            ExecutionMode::RoundingModeRTZ => controls.rounding = Some(Rounding::TowardZero),
            ExecutionMode::DenormFlushToZero => controls.flush_denormals = true,
            _ => {
                controls.no_contraction = !values
                    .get(1)
                    .and_then(word)
                    .map(FPFastMathMode)
                    .is_some_and(may_contract)
            }
        }
        Ok(())
    }

    /// The controls of an instruction that has `notes` and gives floats of the type `scalar`.
    pub(super) fn controls(
        self,
        context: &Context,
        notes: Notes<'_>,
        scalar: Scalar,
    ) -> FloatControls {
        let modes =
            position(scalar.width()).map_or(FloatControls::default(), |position| self.0[position]);
        let flags = notes
            .get(Decoration::FPFastMathMode)
            .and_then(|flags| FPFastMathMode::from_attr(context, flags));
        let rounding = notes
            .get(Decoration::FPRoundingMode)
            .and_then(|mode| FPRoundingMode::from_attr(context, mode));
        FloatControls {
            no_contraction: notes.has(Decoration::NoContraction)
                || flags.map_or(modes.no_contraction, |flags| !may_contract(flags)),
            rounding: match rounding {
                None => modes.rounding,
                Some(FPRoundingMode::RTZ) => Some(Rounding::TowardZero),
                Some(FPRoundingMode::RTP) => Some(Rounding::TowardPositive),
                Some(FPRoundingMode::RTN) => Some(Rounding::TowardNegative),
                Some(_) => Some(Rounding::NearestEven),
            },
            flush_denormals: modes.flush_denormals,
        }
    }
}
