//! `get_global_id` and the other functions that read a built-in variable.

use super::Handler;
use crate::lower::Lowered;
use crate::lower::function::calls::Call;
use crate::lower::function::{Lowerer, Num, Val};
use crate::tree::Sign;
use koine_spirv::grammar::{BuiltIn, op};

pub(super) fn find(name: &str) -> Option<Handler> {
    built_in(name)?;
    Some(|f, call| {
        read(
            f,
            call,
            built_in(call.name).ok_or_else(|| call.unsupported())?,
        )
    })
}

fn built_in(name: &str) -> Option<BuiltIn> {
    Some(match name.strip_prefix("get_")? {
        "work_dim" => BuiltIn::WorkDim,
        "global_id" => BuiltIn::GlobalInvocationId,
        "global_size" => BuiltIn::GlobalSize,
        "global_offset" => BuiltIn::GlobalOffset,
        "global_linear_id" => BuiltIn::GlobalLinearId,
        "local_id" => BuiltIn::LocalInvocationId,
        "local_size" => BuiltIn::WorkgroupSize,
        "enqueued_local_size" => BuiltIn::EnqueuedWorkgroupSize,
        "local_linear_id" => BuiltIn::LocalInvocationIndex,
        "group_id" => BuiltIn::WorkgroupId,
        "num_groups" => BuiltIn::NumWorkgroups,
        "sub_group_size" => BuiltIn::SubgroupSize,
        "max_sub_group_size" => BuiltIn::SubgroupMaxSize,
        "num_sub_groups" => BuiltIn::NumSubgroups,
        "enqueued_num_sub_groups" => BuiltIn::NumEnqueuedSubgroups,
        "sub_group_id" => BuiltIn::SubgroupId,
        "sub_group_local_id" => BuiltIn::SubgroupLocalInvocationId,
        "sub_group_eq_mask" => BuiltIn::SubgroupEqMask,
        "sub_group_ge_mask" => BuiltIn::SubgroupGeMask,
        "sub_group_gt_mask" => BuiltIn::SubgroupGtMask,
        "sub_group_le_mask" => BuiltIn::SubgroupLeMask,
        "sub_group_lt_mask" => BuiltIn::SubgroupLtMask,
        _ => return None,
    })
}

/// The whole of `built_in`, or the dimension of it that the call asks for.
pub(super) fn read(
    f: &mut Lowerer<'_, '_>,
    call: &Call<'_>,
    built_in: BuiltIn,
) -> Lowered<Option<Val>> {
    let whole = f.read_built_in(built_in)?;
    let value = match call.arguments[..] {
        [] => whole,
        [dimension] if whole.shape.lanes != 1 => {
            let dimension = f
                .as_int(dimension)
                .map(|dimension| f.native(dimension, Sign::Unsigned))?;
            in_dimension(f, built_in, whole, dimension)
        }
        _ => return Err(call.misuse()),
    };
    let width = call.result().shape().ok_or_else(|| call.misuse())?.width();
    Ok(Some(f.resize(value, width, Sign::Unsigned).into()))
}

/// Beyond the last dimension, a size is 1 and anything else is 0.
fn in_dimension(f: &mut Lowerer<'_, '_>, built_in: BuiltIn, whole: Num, dimension: Num) -> Num {
    let is_size = matches!(
        built_in,
        BuiltIn::GlobalSize
            | BuiltIn::WorkgroupSize
            | BuiltIn::EnqueuedWorkgroupSize
            | BuiltIn::NumWorkgroups
    );
    let count = whole.shape.lanes.into();
    let beyond = f.splat(whole.shape.lane(), is_size.into());
    match f.known(dimension.id) {
        Some(known) if known < count => f.lane_at(whole, dimension),
        Some(_) => beyond,
        None => {
            let is_inside = f.compare_with(op::ULessThan, dimension, count);
            let zero = f.splat(dimension.shape, 0);
            let index = f.select(is_inside, dimension, zero);
            let lane = f.lane_at(whole, index);
            f.select(is_inside, lane, beyond)
        }
    }
}
