//! Conversions between numbers, and between pointers.

use super::cooperative::check_same_size;
use super::memory::need_full_support;
use super::signatures::{self, Signature, signature};
use crate::grammar::{Capability, StorageClass, op::*};
use crate::validate::facts::{Container, Ty};
use crate::validate::findings::Result;
use crate::validate::shape::*;
use crate::validate::site::Site;

const FROM_FLOATS: Shape = FLOAT.or_cooperative().as_long_as_result();
const FROM_INTS: Shape = INT.or_cooperative().as_long_as_result();

pub(super) fn check(site: &mut Site<'_>) -> Result {
    let signature: Signature = match site.opcode() {
        ConvertFToU => signature![UINT.or_cooperative(), FROM_FLOATS],
        ConvertFToS => signature![INT.or_cooperative(), FROM_FLOATS],
        ConvertSToF | ConvertUToF => signature![FLOAT.or_cooperative(), FROM_INTS],
        UConvert => signature![UINT.or_cooperative(), FROM_INTS],
        SConvert => signature![INT.or_cooperative(), FROM_INTS],
        FConvert => signature![FLOAT.or_cooperative(), FROM_FLOATS],
        SatConvertSToU | SatConvertUToS => signature![INTS, FROM_INTS],
        QuantizeToF16 => signature![F32.or_vector(), Shape::Result],
        ConvertPtrToU => return check_address(site, site.operand(0), site.result(), UINTS),
        ConvertUToPtr => return check_address(site, site.result(), site.operand(0), INTS),
        GenericCastToPtrExplicit => {
            let class = StorageClass(site.word(1));
            site.expect_pointer(0, &[StorageClass::Generic])?;
            return site.require(
                site.result().storage_class() == Some(class),
                format_args!("needs a pointer into `{class:?}` as its result"),
            );
        }
        Bitcast => return check_bitcast(site),
        _ => return Ok(()),
    };
    signatures::check(site, signature)?;
    if !matches!(site.opcode(), UConvert | SConvert | FConvert) {
        need_full_support(site, site.result(), "compute");
        need_full_support(site, site.operand(0), "compute with");
    }
    if site
        .result()
        .numeric()
        .is_some_and(|result| result.container == Container::CooperativeMatrix)
    {
        check_same_size(site, site.operand(0), site.result())?;
    }
    Ok(())
}

fn check_address(site: &Site<'_>, pointer: Ty<'_>, address: Ty<'_>, shape: Shape) -> Result {
    site.expect_type("the address", address, shape)?;
    let is_vector = pointer.opcode() == TypeVector;
    site.expect_type(
        "the pointer",
        if is_vector { pointer.part(0) } else { pointer },
        Shape::Pointer,
    )?;
    let count = if is_vector { pointer.inst().word(1) } else { 1 };
    site.require(
        address.lanes() == Some(count),
        "needs as many addresses as pointers",
    )
}

fn check_bitcast(site: &Site<'_>) -> Result {
    let has_opaque_pointers =
        site.facts.is_logical() && !site.facts.has(Capability::UntypedPointersKHR);
    for (pointer, other) in [
        (site.result(), site.operand(0)),
        (site.operand(0), site.result()),
    ] {
        site.require(
            !has_opaque_pointers || !pointer.is_logical_pointer(),
            format_args!("cannot cast from or to {pointer}, with logical addressing"),
        )?;
        if pointer.storage_class().is_none() || other.storage_class().is_some() {
            continue;
        }
        let takes_vectors = site.facts.minor_version >= 5
            || site.facts.has_extension("SPV_KHR_physical_storage_buffer");
        let is_address = INT.has(other) || takes_vectors && I32.vector().has(other);
        site.require(
            is_address,
            format_args!("cannot cast between a pointer and {other}"),
        )?;
    }
    Ok(())
}
