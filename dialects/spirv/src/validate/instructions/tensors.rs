//! Reading, writing and querying the tensors of `SPV_ARM_tensors`.

use crate::grammar::{TensorOperands, op};
use crate::validate::facts::Ty;
use crate::validate::findings::Result;
use crate::validate::shape::INT;
use crate::validate::site::Site;

pub(super) fn check(site: &mut Site<'_>) -> Result {
    match site.opcode() {
        op::TensorReadARM => check_access(site, site.result(), 2),
        op::TensorWriteARM => check_access(site, site.operand(2), 3),
        op::TensorQuerySizeARM => {
            site.expect_result(INT)?;
            let rank = rank(site)?;
            site.expect_constant(1, INT)?;
            let is_inside = rank
                .zip(site.integer(1))
                .is_none_or(|(rank, dimension)| dimension < rank);
            site.require(is_inside, "needs a `dimension` below the tensor's rank")
        }
        _ => Ok(()),
    }
}

/// The rank of the tensor, unless a spec constant gives it.
fn rank(site: &Site<'_>) -> Result<Option<u64>> {
    let tensor = site.operand(0);
    site.require(
        tensor.opcode() == op::TypeTensorARM && tensor.inst().operands.len() > 1,
        "needs a tensor that has a rank",
    )?;
    Ok(tensor.size(1))
}

/// `flags` is the position of the flags of the access.
fn check_access(site: &Site<'_>, data: Ty<'_>, flags: usize) -> Result {
    let rank = rank(site)?;
    let element = site.operand(0).part(0);
    site.expect_same(
        "its value, or each element of that,",
        data.without_array(),
        element,
    )?;
    let coordinates = site.operand(1);
    let has_length = rank
        .zip(coordinates.size(1))
        .is_none_or(|(rank, length)| rank == length);
    let is_array = coordinates.opcode() == op::TypeArray && INT.has(coordinates.part(0));
    site.require(
        is_array && has_length,
        "needs `coordinates` to be an array with an integer for each dimension",
    )?;
    let is_read = site.opcode() == op::TensorReadARM;
    let given = TensorOperands(site.word(flags));
    if given.contains(TensorOperands::OutOfBoundsValueARM) {
        site.require(is_read, "cannot have `OutOfBoundsValueARM`")?;
        site.expect_same("`OutOfBoundsValueARM`", site.operand(flags + 1), element)?;
    }
    let [own, other] = match is_read {
        true => [
            TensorOperands::MakeElementVisibleARM,
            TensorOperands::MakeElementAvailableARM,
        ],
        false => [
            TensorOperands::MakeElementAvailableARM,
            TensorOperands::MakeElementVisibleARM,
        ],
    };
    site.require(
        !given.contains(other),
        format_args!("cannot have `{other:?}`"),
    )?;
    site.require(
        !given.contains(own) || given.contains(TensorOperands::NonPrivateElementARM),
        format_args!("needs `NonPrivateElementARM` with `{own:?}`"),
    )
}
