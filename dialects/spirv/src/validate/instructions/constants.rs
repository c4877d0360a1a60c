//! The constants that the dialect has no rule for.

use super::memory::need_full_support;
use crate::binary::{Index, Inst};
use crate::grammar::op;
use crate::validate::findings::Result;
use crate::validate::shape::{BOOL, INT, Shape};
use crate::validate::site::Site;

pub(super) fn check(site: &mut Site<'_>) -> Result {
    match site.opcode() {
        op::Undef => {
            site.require(site.result().opcode() != op::TypeVoid, "cannot be `void`")?;
            need_full_support(site, site.result(), "have undefined");
            Ok(())
        }
        op::ConstantComposite | op::ConstantCompositeReplicateEXT => check_composite(site),
        op::Constant | op::SpecConstant => {
            need_full_support(site, site.result(), "have constant");
            Ok(())
        }
        op::ConstantTrue | op::ConstantFalse | op::SpecConstantTrue | op::SpecConstantFalse => {
            site.expect_result(BOOL)
        }
        op::SpecConstantOp => check_expression(site),
        op::ConstantSampler => site.expect_result(Shape::Declared(op::TypeSampler)),
        op::ConstantDataKHR | op::SpecConstantDataKHR => check_data(site),
        op::ConstantSizeOfEXT => {
            site.expect_result(const { INT.bits(&[32, 64]) })?;
            let is_descriptor = matches!(
                site.facts.definition(site.word(0)).opcode,
                op::TypeBufferEXT
                    | op::TypeImage
                    | op::TypeSampler
                    | op::TypeAccelerationStructureKHR
                    | op::TypeTensorARM
            );
            site.require(is_descriptor, "needs the type of a descriptor")
        }
        _ => Ok(()),
    }
}

fn check_data(site: &Site<'_>) -> Result {
    let array = site.result();
    site.expect_result(Shape::Declared(op::TypeArray))?;
    site.expect_type("the elements of its result", array.part(0), INT)?;
    let (Some(length), Some(element)) = (array.size(1), array.part(0).numeric()) else {
        return Ok(());
    };
    let wanted = length.saturating_mul(element.width.into()).div_ceil(32);
    let given = site.inst.operands.len();
    site.require(
        given as u64 == wanted,
        format_args!("has {given} words, but its type needs {wanted}"),
    )
}

fn check_composite(site: &Site<'_>) -> Result {
    let result = site.result();
    for position in 0..site.inst.operands.len() {
        let is_open = super::is_named(
            site.facts.definition(site.word(position)).opcode,
            "SpecConstant",
        );
        site.require(
            !is_open,
            "cannot hold a spec constant; use `OpSpecConstantComposite`",
        )?;
        if result.numeric().is_some() {
            site.expect(position, Shape::ResultComponent)?;
        }
        let part = match result.opcode() {
            op::TypeStruct => result.part(position),
            op::TypeArray | op::TypeMatrix => result.part(0),
            _ => continue,
        };
        site.expect_same("each constituent", site.operand(position), part)?;
    }
    Ok(())
}

/// The instruction inside has the rules that it has alone.
fn check_expression(site: &mut Site<'_>) -> Result {
    let (opcode, operands) = Index::wrapped(site.inst)?;
    site.inst = Inst {
        opcode,
        operands,
        ..site.inst
    };
    if let Some(signature) = super::signatures::of_arithmetic(opcode) {
        return super::signatures::check(site, signature);
    }
    super::conversions::check(site)?;
    super::cooperative::check(site)
}
