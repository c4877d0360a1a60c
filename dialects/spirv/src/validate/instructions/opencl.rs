//! The instructions of `OpenCL.std`.

use super::signatures::{self, SAME, Signature, signature};
use crate::grammar::{AddressingModel, Capability, StorageClass, op, opencl as cl};
use crate::validate::facts::Ty;
use crate::validate::findings::Result;
use crate::validate::shape::*;
use crate::validate::site::Site;

const WRITABLE: &[StorageClass] = &[
    StorageClass::Generic,
    StorageClass::CrossWorkgroup,
    StorageClass::Workgroup,
    StorageClass::Function,
];
const READABLE: &[StorageClass] = &[
    StorageClass::UniformConstant,
    StorageClass::Generic,
    StorageClass::CrossWorkgroup,
    StorageClass::Workgroup,
    StorageClass::Function,
];

const EXPONENTS: Shape = I32.or_vector().as_long_as_result();
const BITS: Shape = INTS.as_long_as_result().as_wide_as_result();
const HALF: Shape = FLOAT.bits(&[16]);

pub(super) fn check(site: &mut Site<'_>) -> Result {
    let opcode = site.opcode();
    let signature: Signature = match opcode {
        cl::fract | cl::modf | cl::sincos => return check_second_result(site, SAME),
        cl::frexp | cl::lgamma_r | cl::remquo => return check_second_result(site, EXPONENTS),
        cl::ilogb => signature![I32.or_vector(), FLOATS.as_long_as_result()],
        cl::ldexp | cl::pown | cl::rootn => signature![FLOATS, SAME, EXPONENTS],
        cl::nan => signature![FLOATS, BITS],
        cl::cross => {
            let has_axes = matches!(site.result().lanes(), Some(3 | 4));
            site.require(has_axes, "needs vectors of 3 or 4 floats")?;
            signature![FLOATS, SAME, SAME]
        }
        cl::distance | cl::length | cl::fast_distance | cl::fast_length => {
            signature![FLOAT, FLOATS.as_wide_as_result(), Shape::Like(0)]
        }
        cl::s_mad24 | cl::u_mad24 | cl::s_mul24 | cl::u_mul24 => {
            signature![I32.or_vector(), SAME, SAME, SAME]
        }
        cl::u_upsample | cl::s_upsample => {
            site.require(
                site.result().largest_scalar() == 2 * site.operand(0).largest_scalar(),
                "needs a result twice as wide as its operands",
            )?;
            signature![INTS, INTS.as_long_as_result(), Shape::Like(0)]
        }
        cl::bitselect => signature![NUMBERS, SAME, SAME, SAME],
        cl::select => signature![NUMBERS, SAME, SAME, BITS],
        cl::shuffle | cl::shuffle2 => return check_shuffle(site),
        cl::printf => return check_printf(site),
        cl::prefetch => {
            site.expect_result(VOID)?;
            check_size(site, 1)?;
            return expect_pointee(site, 0, &[StorageClass::CrossWorkgroup], NUMBERS);
        }
        cl::vloadn => return check_load(site, NUMBER.vector(), Shape::ResultComponent),
        cl::vload_half => return check_load(site, FLOAT, HALF),
        cl::vload_halfn | cl::vloada_halfn => return check_load(site, FLOAT.vector(), HALF),
        cl::vstoren => return check_store(site, NUMBER.vector(), None),
        cl::vstore_half | cl::vstore_half_r => {
            return check_store(site, FLOAT.bits(&[32, 64]), Some(HALF));
        }
        cl::vstore_halfn | cl::vstore_halfn_r | cl::vstorea_halfn | cl::vstorea_halfn_r => {
            return check_store(site, FLOAT.bits(&[32, 64]).vector(), Some(HALF));
        }
        // The set has its functions of floats first, and then those of integers.
        _ if opcode.number() < cl::s_abs.number() => signature![FLOATS, SAME, SAME, SAME],
        _ => signature![INTS, SAME, SAME, SAME],
    };
    signatures::check(site, signature)
}

fn expect_pointee(
    site: &Site<'_>,
    position: usize,
    classes: &[StorageClass],
    shape: Shape,
) -> Result {
    let pointee = site.expect_pointer(position, classes)?;
    if pointee.exists() {
        site.expect_type("its pointee", pointee, shape)
    } else {
        Ok(())
    }
}

/// For an instruction that also stores a result, of `shape`, through its last operand.
fn check_second_result(site: &Site<'_>, shape: Shape) -> Result {
    site.expect_result(FLOATS)?;
    let last = site.inst.operands.len().saturating_sub(1);
    for position in 0..last {
        site.expect(position, SAME)?;
    }
    expect_pointee(site, last, WRITABLE, shape)
}

/// Requires a `size_t` at `position`.
pub(super) fn check_size(site: &Site<'_>, position: usize) -> Result {
    match site.facts.addressing_model {
        AddressingModel::Logical => Err(site.violation("needs a physical addressing model")),
        AddressingModel::Physical32 => site.expect(position, I32),
        _ => site.expect(position, INT.bits(&[64])),
    }
}

fn check_load(site: &Site<'_>, result: Shape, stored: Shape) -> Result {
    site.expect_result(result)?;
    check_size(site, 0)?;
    expect_pointee(site, 1, READABLE, stored)?;
    site.require(
        !site.has_operand(2) || site.result().lanes() == Some(site.word(2)),
        "needs `n` to be the length of its result",
    )
}

/// `stored` is what the data is converted to, if it is.
fn check_store(site: &Site<'_>, data: Shape, stored: Option<Shape>) -> Result {
    site.expect_result(VOID)?;
    site.expect(0, data)?;
    check_size(site, 1)?;
    let pointee = site.expect_pointer(2, WRITABLE)?;
    match stored {
        _ if !pointee.exists() => Ok(()),
        Some(shape) => site.expect_type("the pointee of `p`", pointee, shape),
        None => site.expect_same("the pointee of `p`", pointee, site.operand(0).component()),
    }
}

fn check_shuffle(site: &Site<'_>) -> Result {
    let has_usual_length = |ty: Ty<'_>| matches!(ty.lanes(), Some(2 | 4 | 8 | 16));
    site.expect_result(const { NUMBER.vector() })?;
    site.expect(0, const { NUMBER.vector() })?;
    site.require(
        has_usual_length(site.result()) && has_usual_length(site.operand(0)),
        "needs vectors of 2, 4, 8 or 16 components",
    )?;
    site.expect_same(
        "each component of `x`",
        site.operand(0).component(),
        site.result().component(),
    )?;
    if site.opcode() == cl::shuffle2 {
        site.expect(1, Shape::Like(0))?;
    }
    site.expect(site.inst.operands.len().saturating_sub(1), BITS)
}

fn check_printf(site: &Site<'_>) -> Result {
    site.expect_result(I32)?;
    let is_relaxed = site
        .facts
        .has_extension("SPV_EXT_relaxed_printf_string_address_space")
        || !site.facts.has(Capability::Kernel);
    let format = site.expect_pointer(
        0,
        if is_relaxed {
            READABLE
        } else {
            &[StorageClass::UniformConstant]
        },
    )?;
    let byte = if format.opcode() == op::TypeArray {
        format.part(0)
    } else {
        format
    };
    if format.exists() {
        site.expect_type("the pointee of `format`", byte, INT.bits(&[8]))
    } else {
        Ok(())
    }
}
