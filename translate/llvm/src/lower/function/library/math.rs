//! The functions that compute: mostly the instructions of `OpenCL.std`, and the relations.

use super::{Handler, memory, transfers, typed};
use crate::lower::function::call::Call;
use crate::lower::function::emit::{Emitter, Val, ints};
use crate::lower::refusal::Refusal;
use crate::shape::Shape;
use crate::tree::Sign;
use koine_spirv::grammar::{Opcode, op, opencl as cl};

pub(super) fn extended(name: &str) -> Option<Opcode> {
    Opcode::extended("OpenCL.std", name)
}

pub(super) fn find(name: &str) -> Option<Handler> {
    match name {
        "any" | "all" => Some(top_bits),
        "dot" => Some(dot),
        _ if opcode_named(name, Sign::Signed).is_some() => Some(by_name),
        _ => None,
    }
}

/// `sign` is that of the arguments, where there are instructions for both.
fn opcode_named(name: &str, sign: Sign) -> Option<Opcode> {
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
        _ => {
            return extended(name).or_else(|| extended(&format!("{}_{name}", sign.pick('s', 'u'))));
        }
    })
}

fn by_name(out: &mut Emitter, call: &Call<'_>) -> Result<Option<Val>, Refusal> {
    let opcode = match call.name {
        "min" if call.gives_floats() => cl::fmin_common,
        "max" if call.gives_floats() => cl::fmax_common,
        "clamp" if call.gives_floats() => cl::fclamp,
        name => opcode_named(name, call.sign).ok_or_else(|| call.unsupported())?,
    };
    extended_instruction(out, call, opcode)
}

/// Emits `opcode` on the arguments of `call`.
pub(super) fn extended_instruction(
    out: &mut Emitter,
    call: &Call<'_>,
    opcode: Opcode,
) -> Result<Option<Val>, Refusal> {
    match opcode {
        cl::printf => memory::print(out, call),
        // It is only a hint.
        cl::prefetch => Ok(None),
        cl::shuffle | cl::shuffle2 => shuffle(out, call, opcode),
        _ if opcode.name().starts_with('v') => transfers::spelled_out(out, call, opcode),
        _ => typed::instruction(out, opcode, call.result_type, &call.arguments),
    }
}

fn shuffle(out: &mut Emitter, call: &Call<'_>, opcode: Opcode) -> Result<Option<Val>, Refusal> {
    let operands = call.numbers(out)?;
    let shape = call.result_shape()?;
    call.require(operands.len() == opcode.operands().len())?;
    for operand in &operands {
        call.require(operand.shape.is_native() && operand.shape.lanes.is_multiple_of(2))?;
    }
    let (mask, sources) = operands.split_last().expect("the instruction has operands");
    call.require(mask.shape == shape.ints(shape.width()))?;
    for source in sources {
        call.require(source.shape == shape.times(sources[0].shape.lanes))?;
    }
    Ok(Some(out.apply(opcode, shape, &operands).into()))
}

/// `any` and `all`, which test the top bit of each lane.
fn top_bits(out: &mut Emitter, call: &Call<'_>) -> Result<Option<Val>, Refusal> {
    let [value] = call.exactly()?;
    let mut is_set = ints::compare_with(out, op::SLessThan, out.as_ints(value)?, 0);
    if is_set.shape.lanes != 1 {
        let opcode = if call.name == "any" { op::Any } else { op::All };
        is_set = out.apply(opcode, Shape::BOOL, &[is_set]);
    }
    Ok(Some(call.resized_to_result(out, is_set)?))
}

/// That of two scalars is their product.
fn dot(out: &mut Emitter, call: &Call<'_>) -> Result<Option<Val>, Refusal> {
    if let [first, second] = call.arguments[..]
        && first.ty == call.result_type
        && second.ty == call.result_type
    {
        let product = out.binary(op::FMul, out.as_floats(first)?, out.as_floats(second)?);
        return Ok(Some(product.into()));
    }
    typed::instruction(out, op::Dot, call.result_type, &call.arguments)
}
