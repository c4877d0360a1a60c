//! `llvm.vector.reduce.*`, a lane at a time and in order.

use super::floats::extremum;
use crate::lower::Lowered;
use crate::lower::function::calls::Call;
use crate::lower::function::{Lowerer, Num};
use crate::tree::Sign;
use koine_spirv::grammar::{op, opencl as cl};

pub(super) fn lower(f: &mut Lowerer<'_, '_>, call: &Call<'_>, name: &str) -> Lowered<Num> {
    let arguments = call.arguments.iter().map(|&argument| f.as_number(argument)).collect::<Lowered<Vec<_>>>()?;
    let (start, vector) = match (name, &arguments[..]) {
        ("fadd" | "fmul", &[start, vector]) if start.shape == vector.shape.lane() => (Some(start), vector),
        (_, &[vector]) => (None, vector),
        _ => return Err(call.misuse()),
    };
    if vector.shape.is_float() != name.starts_with('f') {
        return Err(call.misuse());
    }
    let first = u32::from(start.is_none());
    let mut total = start.unwrap_or_else(|| f.lane(vector, 0));
    for position in first..vector.shape.lanes {
        let lane = f.lane(vector, position);
        total = combine(f, name, total, lane).ok_or_else(|| call.unsupported())?;
    }
    Ok(total)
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
