//! `convert_uchar4_sat_rte` and its kin.

use super::Handler;
use crate::lower::Lowered;
use crate::lower::function::calls::Call;
use crate::lower::function::casts::Inexact;
use crate::lower::function::{Lowerer, Val};
use crate::tree::Sign;
use koine_spirv::grammar::{FPRoundingMode, op};

pub(super) fn find(name: &str) -> Option<Handler> {
    parse(name).map(|_| convert as Handler)
}

/// What the suffixes `words` ask for. `None` if one is unknown.
pub(super) fn inexact<'w>(mut words: impl Iterator<Item = &'w str>) -> Option<Inexact> {
    words.try_fold(Inexact::default(), |inexact, word| {
        let rounding = match word {
            "sat" => {
                return Some(Inexact {
                    saturates: true,
                    ..inexact
                });
            }
            "rte" => FPRoundingMode::RTE,
            "rtz" => FPRoundingMode::RTZ,
            "rtp" => FPRoundingMode::RTP,
            "rtn" => FPRoundingMode::RTN,
            _ => return None,
        };
        Some(Inexact {
            rounding: Some(rounding),
            ..inexact
        })
    })
}

/// The sign of the result, and the suffixes.
fn parse(name: &str) -> Option<(Sign, Inexact)> {
    let mut words = name.strip_prefix("convert_")?.split('_');
    let sign = match words
        .next()?
        .trim_end_matches(|letter: char| letter.is_ascii_digit())
    {
        "char" | "short" | "int" | "long" | "half" | "float" | "double" => Sign::Signed,
        "uchar" | "ushort" | "uint" | "ulong" => Sign::Unsigned,
        _ => return None,
    };
    Some((sign, inexact(words)?))
}

fn convert(f: &mut Lowerer<'_, '_>, call: &Call<'_>) -> Lowered<Option<Val>> {
    let (&[value], Some(to), Some((sign, inexact))) =
        (&call.arguments[..], call.result().shape(), parse(call.name))
    else {
        return Err(call.misuse());
    };
    let value = f.as_number(value)?;
    let from = value.shape;
    let opcode = match (from.is_float(), to.is_float()) {
        _ if from.lanes != to.lanes || !from.is_native() || !to.is_native() => {
            return Err(call.misuse());
        }
        (false, false) if inexact.saturates && sign != call.sign => {
            sign.pick(op::SatConvertUToS, op::SatConvertSToU)
        }
        _ if from == to => return Ok(Some(value.into())),
        (false, false) => call.sign.pick(op::SConvert, op::UConvert),
        (false, true) => call.sign.pick(op::ConvertSToF, op::ConvertUToF),
        (true, false) => sign.pick(op::ConvertFToS, op::ConvertFToU),
        (true, true) => op::FConvert,
    };
    Ok(Some(f.convert(opcode, value, to, inexact).into()))
}
