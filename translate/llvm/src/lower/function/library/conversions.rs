//! `convert_uchar4_sat_rte` and its kin.

use super::Handler;
use crate::lower::function::call::Call;
use crate::lower::function::emit::casts::Inexact;
use crate::lower::function::emit::{Emitter, Val, casts};
use crate::lower::refusal::Refusal;
use crate::shape::Scalar;
use crate::tree::Sign;
use koine_spirv::grammar::{FPRoundingMode, op};

/// What the name of a conversion says.
struct Request {
    /// That of the result.
    sign: Sign,
    inexact: Inexact,
}

impl Request {
    fn of(name: &str) -> Option<Self> {
        let mut words = name.strip_prefix("convert_")?.split('_');
        let ty = words
            .next()?
            .trim_end_matches(|letter: char| letter.is_ascii_digit());
        let sign = match ty {
            "char" | "short" | "int" | "long" | "half" | "float" | "double" => Sign::Signed,
            "uchar" | "ushort" | "uint" | "ulong" => Sign::Unsigned,
            _ => return None,
        };
        Some(Self {
            sign,
            inexact: inexact(words)?,
        })
    }
}

pub(super) fn find(name: &str) -> Option<Handler> {
    Request::of(name)?;
    Some(convert)
}

/// What `suffixes` ask for. `None` if one is unknown.
pub(super) fn inexact<'w>(suffixes: impl Iterator<Item = &'w str>) -> Option<Inexact> {
    let mut inexact = Inexact::default();
    for suffix in suffixes {
        match suffix {
            "sat" => inexact.saturates = true,
            _ => inexact.rounding = Some(rounding(suffix)?),
        }
    }
    Some(inexact)
}

pub(super) fn rounding(suffix: &str) -> Option<FPRoundingMode> {
    match suffix {
        "rte" => Some(FPRoundingMode::RTE),
        "rtz" => Some(FPRoundingMode::RTZ),
        "rtp" => Some(FPRoundingMode::RTP),
        "rtn" => Some(FPRoundingMode::RTN),
        _ => None,
    }
}

fn convert(out: &mut Emitter, call: &Call<'_>) -> Result<Option<Val>, Refusal> {
    let Request { sign, inexact } = Request::of(call.name).ok_or_else(|| call.unsupported())?;
    let [value] = call.exactly()?;
    let to = call.result_shape()?;
    let value = out.as_number(value)?;
    let from = value.shape;
    if from.lanes != to.lanes || !from.is_native() || !to.is_native() {
        return Err(call.misuse());
    }
    let opcode = match (from.scalar, to.scalar) {
        (Scalar::Int(_), Scalar::Int(_)) if inexact.saturates && sign != call.sign => {
            sign.pick(op::SatConvertUToS, op::SatConvertSToU)
        }
        _ if from == to => return Ok(Some(value.into())),
        (Scalar::Int(_), Scalar::Int(_)) => call.sign.pick(op::SConvert, op::UConvert),
        (Scalar::Int(_), Scalar::Float(_)) => call.sign.pick(op::ConvertSToF, op::ConvertUToF),
        (Scalar::Float(_), Scalar::Int(_)) => sign.pick(op::ConvertFToS, op::ConvertFToU),
        (Scalar::Float(_), Scalar::Float(_)) => op::FConvert,
    };
    Ok(Some(casts::convert(out, opcode, value, to, inexact).into()))
}
