//! `llvm.vector.reduce.*`, a lane at a time and in order.

use super::floats::{maximum, minimum};
use crate::lower::function::call::Call;
use crate::lower::function::emit::{Emitter, Num, ints, lanes, split};
use crate::lower::refusal::Refusal;
use crate::tree::Sign;
use koine_spirv::grammar::{op, opencl as cl};

pub(super) fn lower(out: &mut Emitter, call: &Call<'_>, name: &str) -> Result<Num, Refusal> {
    let mut total = None;
    let vector = match (name, &call.arguments[..]) {
        ("fadd" | "fmul", &[start, vector]) => {
            total = Some(out.as_number(start)?);
            vector
        }
        (_, &[vector]) => vector,
        _ => return Err(call.misuse()),
    };
    for piece in split::pieces(out, vector)? {
        let fits_total = total.is_none_or(|total| total.shape == piece.shape.lane());
        if piece.shape.is_float() != name.starts_with('f') || !fits_total {
            return Err(call.misuse());
        }
        for position in 0..piece.shape.lanes {
            let lane = lanes::lane(out, piece, position);
            total = match total {
                Some(total) => {
                    Some(combine(out, name, total, lane).ok_or_else(|| call.unsupported())?)
                }
                None => Some(lane),
            };
        }
    }
    total.ok_or_else(|| call.misuse())
}

fn combine(out: &mut Emitter, name: &str, a: Num, b: Num) -> Option<Num> {
    Some(match name {
        "add" => ints::arithmetic(out, op::IAdd, a, b),
        "mul" => ints::arithmetic(out, op::IMul, a, b),
        "and" => ints::arithmetic(out, op::BitwiseAnd, a, b),
        "or" => ints::arithmetic(out, op::BitwiseOr, a, b),
        "xor" => ints::arithmetic(out, op::BitwiseXor, a, b),
        "smin" => ints::in_native_width(out, cl::s_min, Sign::Signed, &[a, b]),
        "smax" => ints::in_native_width(out, cl::s_max, Sign::Signed, &[a, b]),
        "umin" => ints::in_native_width(out, cl::u_min, Sign::Unsigned, &[a, b]),
        "umax" => ints::in_native_width(out, cl::u_max, Sign::Unsigned, &[a, b]),
        "fadd" => out.binary(op::FAdd, a, b),
        "fmul" => out.binary(op::FMul, a, b),
        "fmin" => out.binary(cl::fmin, a, b),
        "fmax" => out.binary(cl::fmax, a, b),
        "fminimum" => minimum(out, a, b),
        "fmaximum" => maximum(out, a, b),
        _ => return None,
    })
}
