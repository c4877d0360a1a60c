//! The instructions of extended sets, but for OpenCL's.

use super::signatures::{self, SAME, Signature, refuse_encoded_result, signature};
use crate::grammar::{ExecutionModel, StorageClass, clspv, glsl::*, op};
use crate::validate::findings::Result;
use crate::validate::shape::*;
use crate::validate::site::{Demand, Site};

const ALIKE: Shape = INTS.as_long_as_result().as_wide_as_result();

pub(super) fn check(site: &mut Site<'_>) -> Result {
    match site.opcode().import() {
        Some("GLSL.std.450") => check_glsl(site),
        Some("OpenCL.std") => super::opencl::check(site),
        _ if site.opcode().set().prefix == clspv::Kernel.set().prefix => {
            super::reflection::check(site)
        }
        _ if site.opcode().set().is_debug_info() => check_debug_placement(site),
        _ => Ok(()),
    }
}

fn check_glsl(site: &mut Site<'_>) -> Result {
    let signature: Signature = match site.opcode() {
        Round | RoundEven | Trunc | FAbs | FSign | Floor | Ceil | Fract | Sqrt | InverseSqrt
        | FMin | FMax | FClamp | FMix | Step | SmoothStep | Fma | Normalize | FaceForward
        | Reflect | NMin | NMax | NClamp => signature![FLOATS, SAME, SAME, SAME],
        Radians | Degrees | Sin | Cos | Tan | Asin | Acos | Atan | Sinh | Cosh | Tanh | Asinh
        | Acosh | Atanh | Atan2 | Pow | Exp | Log | Exp2 | Log2 => {
            signature![FLOATS.bits(&[16, 32]), SAME, SAME]
        }
        SAbs | SSign | UMin | SMin | UMax | SMax | UClamp | SClamp | FindILsb | FindSMsb
        | FindUMsb => signature![INTS, ALIKE, ALIKE, ALIKE],
        Length | Distance => signature![FLOAT, FLOATS.as_wide_as_result(), Shape::Like(0)],
        Cross => signature![FLOAT.times(3), SAME, SAME],
        Refract => signature![FLOATS, SAME, SAME, FLOAT],
        Ldexp => signature![FLOATS, SAME, INTS.as_long_as_result()],
        PackDouble2x32 => signature![FLOAT.bits(&[64]), I32.times(2)],
        UnpackDouble2x32 => signature![I32.times(2), FLOAT.bits(&[64])],
        Determinant | MatrixInverse => {
            let matrix = site.operand(0);
            let is_square = matrix.opcode() == op::TypeMatrix
                && matrix.part(0).lanes() == Some(matrix.inst().word(1));
            return site.require(is_square, "needs a square matrix");
        }
        Modf | Frexp => return check_split_to_memory(site),
        FrexpStruct => {
            let exponents = site.result().part(1);
            let widths: &[u32] = if site.facts.has_extension("SPV_AMD_gpu_shader_int16") {
                &[16, 32]
            } else {
                &[32]
            };
            return site.expect_type(
                "the second member of its result",
                exponents,
                INTS.bits(widths),
            );
        }
        InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset => {
            return check_interpolation(site);
        }
        IMix => return Err(site.violation("is reserved, and no module may use it")),
        _ => return Ok(()),
    };
    signatures::check(site, signature)?;
    refuse_encoded_result(site)
}

fn check_split_to_memory(site: &Site<'_>) -> Result {
    signatures::check(site, signature![FLOATS, SAME, Shape::Pointer])?;
    let pointee = site.operand(1).pointee();
    if !pointee.exists() {
        return Ok(());
    }
    site.expect_type(
        "its pointee",
        pointee,
        if site.opcode() == Modf {
            SAME
        } else {
            INTS.as_long_as_result()
        },
    )
}

fn check_interpolation(site: &mut Site<'_>) -> Result {
    site.demand(Demand::Model(&[ExecutionModel::Fragment]));
    let has_halves = site.facts.has_extension("SPV_AMD_gpu_shader_half_float");
    site.expect_result(FLOATS.bits(if has_halves { &[16, 32] } else { &[32] }))?;
    let pointee = site.expect_pointer(0, &[StorageClass::Input])?;
    if pointee.exists() {
        site.expect_same("the pointee of `interpolant`", pointee, site.result())?;
    }
    match site.opcode() {
        InterpolateAtSample => site.expect(1, I32),
        InterpolateAtOffset => site.expect(
            1,
            FLOAT
                .bits(if has_halves { &[16, 32] } else { &[32] })
                .times(2),
        ),
        _ => Ok(()),
    }
}

fn check_debug_placement(site: &Site<'_>) -> Result {
    let is_of_a_block = matches!(
        site.opcode().name(),
        "DebugScope" | "DebugNoScope" | "DebugDeclare" | "DebugValue"
    );
    site.require(
        !is_of_a_block || site.uses.function != 0,
        "must be inside a function",
    )
}
