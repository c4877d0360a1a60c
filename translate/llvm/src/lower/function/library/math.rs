//! The functions that compute: mostly the instructions of `OpenCL.std`, and the relations.

use super::{Handler, memory};
use crate::lower::Lowered;
use crate::lower::function::calls::Call;
use crate::lower::function::{Lowerer, Val};
use crate::tree::Sign;
use koine_spirv::grammar::{Opcode, op, opencl as cl};

pub(super) fn extended(name: &str) -> Option<Opcode> {
    Opcode::extended("OpenCL.std", name)
}

pub(super) fn find(name: &str) -> Option<Handler> {
    Some(match name {
        "any" | "all" => top_bits,
        "dot" => dot,
        _ => relation(name)
            .or_else(|| extended(name))
            .or_else(|| extended(&format!("s_{name}")))
            .map(|_| by_name as Handler)?,
    })
}

fn relation(name: &str) -> Option<Opcode> {
    Some(match name {
        "isequal" => op::FOrdEqual,
        "isnotequal" => op::FUnordNotEqual,
        "isgreater" => op::FOrdGreaterThan,
        "isgreaterequal" => op::FOrdGreaterThanEqual,
        "isless" => op::FOrdLessThan,
        "islessequal" => op::FOrdLessThanEqual,
        "islessgreater" => op::FOrdNotEqual,
        "isordered" => op::Ordered,
        "isunordered" => op::Unordered,
        "isfinite" => op::IsFinite,
        "isinf" => op::IsInf,
        "isnan" => op::IsNan,
        "isnormal" => op::IsNormal,
        "signbit" => op::SignBitSet,
        _ => return None,
    })
}

fn by_name(f: &mut Lowerer<'_, '_>, call: &Call<'_>) -> Lowered<Option<Val>> {
    let has_floats = call.result().shape().is_some_and(|shape| shape.is_float());
    let opcode = match call.name {
        "min" if has_floats => Some(cl::fmin_common),
        "max" if has_floats => Some(cl::fmax_common),
        "clamp" if has_floats => Some(cl::fclamp),
        name => relation(name)
            .or_else(|| extended(name))
            .or_else(|| extended(&format!("{}_{name}", call.sign.pick('s', 'u')))),
    };
    extended_instruction(f, call, opcode.ok_or_else(|| call.unsupported())?)
}

/// Emits `opcode` on the arguments of `call`.
pub(super) fn extended_instruction(
    f: &mut Lowerer<'_, '_>,
    call: &Call<'_>,
    opcode: Opcode,
) -> Lowered<Option<Val>> {
    match opcode {
        cl::printf => memory::print(f, call),
        // It is only a hint.
        cl::prefetch => Ok(None),
        cl::shuffle | cl::shuffle2 => shuffle(f, call, opcode),
        _ if opcode.name().starts_with('v') => memory::spelled_transfer(f, call, opcode),
        _ => f.typed_instruction(opcode, call.result(), &call.arguments),
    }
}

fn shuffle(f: &mut Lowerer<'_, '_>, call: &Call<'_>, opcode: Opcode) -> Lowered<Option<Val>> {
    let operands = call
        .arguments
        .iter()
        .map(|&argument| f.as_number(argument))
        .collect::<Lowered<Vec<_>>>()?;
    let (Some((mask, sources)), Some(shape)) = (operands.split_last(), call.result().shape())
    else {
        return Err(call.misuse());
    };
    let fits = operands.len() == opcode.operands().len()
        && operands
            .iter()
            .all(|operand| operand.shape.is_native() && operand.shape.lanes.is_multiple_of(2))
        && sources
            .iter()
            .all(|source| source.shape == shape.times(sources[0].shape.lanes))
        && mask.shape == shape.ints(shape.width());
    if fits {
        Ok(Some(f.apply(opcode, shape, &operands).into()))
    } else {
        Err(call.misuse())
    }
}

/// `any` and `all`, which test the top bit of each lane.
fn top_bits(f: &mut Lowerer<'_, '_>, call: &Call<'_>) -> Lowered<Option<Val>> {
    let (&[value], Some(shape)) = (&call.arguments[..], call.result().shape()) else {
        return Err(call.misuse());
    };
    let mut is_set = f
        .as_ints(value)
        .map(|value| f.compare_with(op::SLessThan, value, 0))?;
    if is_set.shape.lanes != 1 {
        is_set = f.apply(
            if call.name == "any" { op::Any } else { op::All },
            is_set.shape.lane(),
            &[is_set],
        );
    }
    Ok(Some(f.resize(is_set, shape.width(), Sign::Unsigned).into()))
}

fn dot(f: &mut Lowerer<'_, '_>, call: &Call<'_>) -> Lowered<Option<Val>> {
    match call.arguments[..] {
        [first, second] if first.ty == call.result() && second.ty == first.ty => Ok(Some(
            f.binary(op::FMul, f.as_floats(first)?, f.as_floats(second)?)
                .into(),
        )),
        _ => f.typed_instruction(op::Dot, call.result(), &call.arguments),
    }
}
