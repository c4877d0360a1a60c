//! `llvm.vector.reduce.*`, a lane at a time and in order.

use super::floats::extremum;
use crate::lower::Lowered;
use crate::lower::function::calls::Call;
use crate::lower::function::{Lowerer, Num};
use crate::tree::Sign;
use koine_spirv::grammar::{op, opencl as cl};

pub(super) fn lower(f: &mut Lowerer<'_, '_>, call: &Call<'_>, name: &str) -> Lowered<Num> {
    let (mut total, vector) = match (name, &call.arguments[..]) {
        ("fadd" | "fmul", &[start, vector]) => (Some(f.as_number(start)?), vector),
        (_, &[vector]) => (None, vector),
        _ => return Err(call.misuse()),
    };
    for piece in f.pieces(vector)? {
        let fits_total = total.is_none_or(|total| total.shape == piece.shape.lane());
        if piece.shape.is_float() != name.starts_with('f') || !fits_total {
            return Err(call.misuse());
        }
        for position in 0..piece.shape.lanes {
            let lane = f.lane(piece, position);
            total = Some(match total {
                Some(total) => combine(f, name, total, lane).ok_or_else(|| call.unsupported())?,
                None => lane,
            });
        }
    }
    total.ok_or_else(|| call.misuse())
}

fn combine(f: &mut Lowerer<'_, '_>, name: &str, a: Num, b: Num) -> Option<Num> {
    Some(match name {
        "add" => f.arithmetic(op::IAdd, a, b),
        "mul" => f.arithmetic(op::IMul, a, b),
        "and" => f.arithmetic(op::BitwiseAnd, a, b),
        "or" => f.arithmetic(op::BitwiseOr, a, b),
        "xor" => f.arithmetic(op::BitwiseXor, a, b),
        "smin" => f.in_native_width(cl::s_min, Sign::Signed, &[a, b]),
        "smax" => f.in_native_width(cl::s_max, Sign::Signed, &[a, b]),
        "umin" => f.in_native_width(cl::u_min, Sign::Unsigned, &[a, b]),
        "umax" => f.in_native_width(cl::u_max, Sign::Unsigned, &[a, b]),
        "fadd" => f.binary(op::FAdd, a, b),
        "fmul" => f.binary(op::FMul, a, b),
        "fmin" => f.binary(cl::fmin, a, b),
        "fmax" => f.binary(cl::fmax, a, b),
        "fminimum" | "fmaximum" => extremum(f, name == "fminimum", a, b),
        _ => return None,
    })
}
