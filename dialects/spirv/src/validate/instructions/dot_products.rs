//! The dot products of small integers and floats.

use crate::grammar::{Capability as C, FPEncoding, op};
use crate::validate::facts::Scalar;
use crate::validate::findings::Result;
use crate::validate::shape::*;
use crate::validate::site::Site;

pub(super) fn check(site: &mut Site<'_>) -> Result {
    match site.opcode() {
        op::SDot | op::SUDot | op::SDotAccSat | op::SUDotAccSat => check_integers(site, INT),
        op::UDot | op::UDotAccSat => check_integers(site, UINT),
        op::FDot2MixAcc32VALVE | op::FDot2MixAcc16VALVE => check_halves(site),
        op::FDot4MixAcc32VALVE => {
            site.expect_result(F32)?;
            site.expect(0, const { FLOAT.bits(&[8]).times(4) })?;
            site.expect(1, const { FLOAT.bits(&[8]).times(4) })?;
            site.expect(2, Shape::Result)
        }
        _ => Ok(()),
    }
}

fn check_integers(site: &mut Site<'_>, shape: Shape) -> Result {
    site.expect_result(shape)?;
    let Some(vectors) = site.operand(0).numeric() else {
        return site.expect(0, INTS);
    };
    if vectors.lanes == Some(1) {
        site.needs_capability(
            &[C::DotProductInput4x8BitPacked],
            "a dot product of packed integers",
        );
        return site.expect(1, I32);
    }
    site.expect(0, shape.vector())?;
    site.expect(1, shape.vector())?;
    let is_alike = site
        .operand(1)
        .numeric()
        .is_some_and(|other| other.width == vectors.width && other.lanes == vectors.lanes);
    site.require(is_alike, "needs vectors of the same length and width")?;
    site.require(
        site.result().largest_scalar() >= site.operand(0).largest_scalar(),
        "needs a result at least as wide as the components of its vectors",
    )?;
    if vectors.lanes == Some(4) && vectors.width == 8 {
        site.needs_capability(
            &[C::DotProductInput4x8Bit, C::DotProductInputAll],
            "a dot product of four bytes",
        );
    } else {
        site.needs_capability(&[C::DotProductInputAll], "a dot product of such vectors");
    }
    Ok(())
}

fn check_halves(site: &mut Site<'_>) -> Result {
    let is_wide = site.opcode() == op::FDot2MixAcc32VALVE;
    site.expect(0, const { FLOAT.bits(&[16]).times(2) })?;
    site.expect(1, Shape::Like(0))?;
    site.expect(2, Shape::Result)?;
    let half = site.operand(0).component();
    if is_wide {
        site.expect_result(F32)?;
    } else {
        site.expect_same("its result", site.result(), half)?;
    }
    let is_bf16 = half
        .numeric()
        .is_some_and(|half| half.scalar == Scalar::Encoded(FPEncoding::BFloat16KHR));
    let capability: &[C] = match (is_bf16, is_wide) {
        (true, _) => &[C::DotProductBFloat16AccVALVE],
        (false, true) => &[C::DotProductFloat16AccFloat32VALVE],
        (false, false) => &[C::DotProductFloat16AccFloat16VALVE],
    };
    site.needs_capability(capability, format_args!("this dot product of {half}"));
    Ok(())
}
