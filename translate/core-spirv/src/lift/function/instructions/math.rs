//! The instructions that are one builtin, and the functions of `GLSL.std.450` that are not.

use super::Instruction;
use super::memory::pointee;
use crate::lift::function::emit::{Emitter, lanes};
use crate::lift::function::values::composites::compose;
use crate::lift::opcodes::Equivalent;
use koine_core::attributes::FloatControls;
use koine_core::builtins::{Binary, Bits, Builtin, Geometry, Math};
use koine_core::types::Scalar;
use koine_ir::{Diagnostic, Type, ValueId};
use koine_spirv::grammar::{glsl, op};
use koine_spirv::types::constituent;
use smallvec::SmallVec;

/// An instruction that does just what a builtin does.
pub(super) fn builtin(
    out: &mut Emitter,
    inst: &mut Instruction,
    equivalent: Equivalent<Builtin>,
) -> Result<ValueId, Diagnostic> {
    let builtin = equivalent.function;
    let is_signed = inst.reads_as_signed(out, equivalent.reading, 0)?;
    let mut operands = SmallVec::<[ValueId; 4]>::new();
    for index in 0..inst.operand_count() {
        operands.push(builtin_operand(out, inst, builtin, index, is_signed)?);
    }
    let needs_vectors = matches!(
        builtin,
        Builtin::Geometry(
            Geometry::Normalize | Geometry::FaceForward | Geometry::Reflect | Geometry::Refract
        )
    );
    let value = if needs_vectors && inst.result_shape(out)?.lanes == 1 {
        on_scalars(out, builtin, &mut operands)?
    } else {
        out.apply(builtin, &operands)
    };
    if inst.opcode == op::FmaKHR {
        let op = out
            .builder
            .value(value)
            .defining_op()
            .expect("it is a builtin");
        let controls = FloatControls {
            no_contraction: true,
            ..FloatControls::of(op)
        };
        let op = op.id();
        controls.apply(out.context, out.builder.body_mut(), op);
    }
    inst.as_result(out, value)
}

/// Most operands are read with one signedness. A few have a type of their own.
fn builtin_operand(
    out: &mut Emitter,
    inst: &mut Instruction,
    builtin: Builtin,
    index: usize,
    is_signed: bool,
) -> Result<ValueId, Diagnostic> {
    match builtin {
        Builtin::Binary(Binary::Shl | Binary::Shr) if index == 1 => inst.value(out, index),
        Builtin::Bits(Bits::ExtractBits | Bits::InsertBits)
            if index + 2 >= inst.operand_count() =>
        {
            inst.value_as(out, index, Scalar::U32)
        }
        Builtin::Math(Math::Ldexp) if index == 1 => {
            let exponent = inst.value_read_as(out, index, true)?;
            Ok(out.convert(exponent, Scalar::I32))
        }
        Builtin::Geometry(Geometry::Refract) if index == 2 => {
            let scalar = inst.result_shape(out)?.scalar;
            inst.value_as(out, index, scalar)
        }
        _ => inst.value_read_as(out, index, is_signed),
    }
}

/// Core has `function` only for vectors. A scalar is a vector that lies along the first axis.
fn on_scalars(
    out: &mut Emitter,
    function: Builtin,
    operands: &mut [ValueId],
) -> Result<ValueId, Diagnostic> {
    let vectors = if function == Builtin::Geometry(Geometry::Refract) {
        2
    } else {
        operands.len()
    };
    for operand in operands.iter_mut().take(vectors) {
        *operand = lanes::resize(out, *operand, 2)?;
    }
    let result = out.apply(function, operands);
    lanes::lane(out, result, 0)
}

/// Gives nothing if `inst` is of another kind.
pub(super) fn lift(
    out: &mut Emitter,
    inst: &mut Instruction,
) -> Result<Option<ValueId>, Diagnostic> {
    let value = match inst.opcode {
        glsl::NClamp => {
            let [x, low, high] = inst.first_values(out)?;
            let raised = out.apply(Math::Max, &[x, low]);
            out.apply(Math::Min, &[raised, high])
        }
        glsl::ModfStruct | glsl::FrexpStruct => {
            let second = out.expect(
                constituent(out.context, inst.ty, 1),
                "its result is no pair",
            )?;
            let parts = split(out, inst, second)?;
            compose(out, inst.ty, &parts)?
        }
        _ => return Ok(None),
    };
    Ok(Some(value))
}

/// `modf` or `frexp`, whose second result goes through a pointer.
pub(super) fn split_to_pointer(
    out: &mut Emitter,
    inst: &mut Instruction,
) -> Result<ValueId, Diagnostic> {
    let target = inst.lvalue(out, 1)?;
    let pointer = inst.typed(out, 1)?.ty;
    let [fraction, rest] = split(out, inst, pointee(out, pointer)?)?;
    target.store(out, rest)?;
    Ok(fraction)
}

/// The two results of `modf` or `frexp`. The second has the type `second` in the source.
fn split(
    out: &mut Emitter,
    inst: &mut Instruction,
    second: Type,
) -> Result<[ValueId; 2], Diagnostic> {
    let function = match inst.opcode {
        glsl::Modf | glsl::ModfStruct => Math::Modf,
        _ => Math::Frexp,
    };
    let x = inst.value(out, 0)?;
    let second = out.lift_type(second)?;
    let [fraction, rest] = out.apply_for_pair(function, &[x], "its operand is not of floats")?;
    Ok([fraction, out.adapt(rest, second)])
}
