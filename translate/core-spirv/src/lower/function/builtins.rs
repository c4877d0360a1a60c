//! Operators and builtin functions. Most are [one instruction](crate::lower::opcodes), and the rest are here.

use super::emit::{Emitter, shape_of};
use super::{
    FloatModes, atomics, composites, conversions, memory, subgroups, textures, unsupported,
};
use crate::lower::{opcodes, types};
use koine_core::builtins::{Bits, Builtin, Geometry, Interpolate, Math, Resource};
use koine_core::types::{Matrix, Scalar, Shape};
use koine_ir::{Diagnostic, Op, ValueId};
use koine_spirv::grammar::{Decoration, Opcode, glsl, op};

pub(super) fn lower(
    out: &mut Emitter,
    float_modes: &mut FloatModes,
    builtin: Builtin,
) -> Result<(), Diagnostic> {
    let value = match builtin {
        Builtin::Texture(function) => return textures::lower(out, function),
        Builtin::Atomic(function) => return atomics::lower(out, function),
        Builtin::Barrier(barrier) => return atomics::barrier(out, barrier),
        // Whatever samples with it takes the combined texture instead.
        Builtin::Resource(Resource::SamplerOf) => return Ok(()),
        Builtin::Math(Math::Modf) => return split(out, glsl::ModfStruct),
        Builtin::Math(Math::Frexp) => return split(out, glsl::FrexpStruct),
        Builtin::Subgroup(function) => subgroups::lower(out, function)?,
        Builtin::Resource(Resource::ArrayLength) => memory::array_length(out)?,
        _ => computation(out, float_modes, builtin)?,
    };
    out.define(out.source.result(0), value);
    Ok(())
}

fn computation(
    out: &mut Emitter,
    float_modes: &mut FloatModes,
    builtin: Builtin,
) -> Result<ValueId, Diagnostic> {
    let source = out.source;
    let ty = out.result_type()?;
    let mut operands = out.operands()?;
    let controls = float_modes.ask_for(source)?;
    // An op whose first operand is a matrix works on floats.
    let first = source
        .operands()
        .types()
        .next()
        .and_then(|ty| Shape::of(out.context, ty));
    let Shape { scalar, lanes } = first.unwrap_or(Scalar::F32.lanes(1));
    let opcode = match builtin {
        Builtin::Resource(Resource::TextureOf) => {
            let image = out.apply(op::Image, ty, &operands);
            out.inherit_non_uniform(image, &operands);
            return Ok(image);
        }
        Builtin::Math(Math::Abs) if scalar.is_integer() && !scalar.is_signed() => {
            return Ok(operands[0]);
        }
        Builtin::Geometry(Geometry::All | Geometry::Any) if lanes == 1 => return Ok(operands[0]),
        Builtin::Bits(Bits::MulHigh) => {
            let opcode = if scalar.is_signed() {
                op::SMulExtended
            } else {
                op::UMulExtended
            };
            let halves = out.apply(opcode, types::pair(out.context, ty, ty), &operands);
            return Ok(out.extract(halves, 1, ty));
        }
        Builtin::Math(Math::Select) => {
            // Before SPIR-V 1.4, each lane needs a condition of its own.
            operands[0] = composites::broadcast(out, operands[0], shape_of(source.result(0)).lanes);
            op::Select
        }
        Builtin::Interpolate(_) if shape_of(source.result(0)).scalar != Scalar::F32 => {
            return Err(source.error("needs an input of `f32` in Vulkan"));
        }
        Builtin::Interpolate(Interpolate::AtSample) => {
            operands[1] = conversions::convert(out, source.operand(1), Scalar::U32)?;
            glsl::InterpolateAtSample
        }
        // GLSL's `Fma` may round twice, even with `NoContraction`.
        Builtin::Math(Math::Fma) if controls.no_contraction => op::FmaKHR,
        Builtin::Geometry(Geometry::MatrixMultiply) => matrix_product(source),
        _ => opcodes::direct(builtin, scalar).ok_or_else(|| unsupported(source))?,
    };
    let value = out.apply(opcode, ty, &operands);
    if controls.no_contraction {
        out.decorate(value, Decoration::NoContraction);
    }
    Ok(value)
}

fn matrix_product(source: Op<'_>) -> Opcode {
    let context = source.context();
    let right = source.operand(1).ty();
    if Matrix::of(context, source.operand(0).ty()).is_none() {
        op::VectorTimesMatrix
    } else if Matrix::of(context, right).is_some() {
        op::MatrixTimesMatrix
    } else if right.as_vector(context).is_some() {
        op::MatrixTimesVector
    } else {
        op::MatrixTimesScalar
    }
}

/// An instruction that gives the two parts of a float in a struct.
fn split(out: &mut Emitter, opcode: Opcode) -> Result<(), Diagnostic> {
    let source = out.source;
    let fraction_type = out.result_type()?;
    let rest_type = out.lower_type(source.result(1).ty())?;
    let both = out.apply(
        opcode,
        types::pair(out.context, fraction_type, rest_type),
        &out.operands()?,
    );
    let fraction = out.extract(both, 0, fraction_type);
    let rest = out.extract(both, 1, rest_type);
    out.define(source.result(0), fraction);
    out.define(source.result(1), rest);
    Ok(())
}
