//! `get_global_id` and the other functions that read a built-in variable.

use super::Handler;
use crate::lower::built_ins;
use crate::lower::function::call::Call;
use crate::lower::function::emit::{Emitter, Num, Val, ints, lanes};
use crate::lower::refusal::Refusal;
use crate::lower::types::{pointer_type, shape_type};
use koine_spirv::grammar::{BuiltIn, StorageClass, op};

pub(super) fn find(name: &str) -> Option<Handler> {
    built_in(name)?;
    Some(by_name)
}

fn by_name(out: &mut Emitter, call: &Call<'_>) -> Result<Option<Val>, Refusal> {
    let built_in = built_in(call.name).ok_or_else(|| call.unsupported())?;
    read(out, call, built_in)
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
    out: &mut Emitter,
    call: &Call<'_>,
    built_in: BuiltIn,
) -> Result<Option<Val>, Refusal> {
    let whole = load(out, built_in)?;
    let value = match call.arguments[..] {
        [] => whole,
        [dimension] if whole.shape.lanes != 1 => {
            let dimension = ints::as_index(out, dimension)?;
            in_dimension(out, built_in, whole, dimension)
        }
        _ => return Err(call.misuse()),
    };
    Ok(Some(call.resized_to_result(out, value)?))
}

/// The whole of `built_in`, in the shape that OpenCL has for it.
pub(crate) fn load(out: &mut Emitter, built_in: BuiltIn) -> Result<Num, Refusal> {
    let shape = built_ins::shape(built_in, out.types.size)?;
    let ty = pointer_type(
        out.context,
        shape_type(out.context, shape),
        StorageClass::Input,
    );
    let is_first_read = out.module.uses.add_read(built_in);
    if is_first_read {
        built_ins::declare(out.module, built_in, ty);
    }
    let address = out.address_of(built_ins::symbol(out.context, built_in), ty);
    Ok(out.emit_number(op::Load, shape, &[address.into()]))
}

/// Beyond the last dimension, a size is 1 and anything else is 0.
fn in_dimension(out: &mut Emitter, built_in: BuiltIn, whole: Num, dimension: Num) -> Num {
    let is_size = matches!(
        built_in,
        BuiltIn::GlobalSize
            | BuiltIn::WorkgroupSize
            | BuiltIn::EnqueuedWorkgroupSize
            | BuiltIn::NumWorkgroups
    );
    let count = whole.shape.lanes.into();
    let beyond = out.splat(whole.shape.lane(), is_size.into());
    match out.known(dimension.id) {
        Some(known) if known < count => lanes::lane_at(out, whole, dimension),
        Some(_) => beyond,
        None => {
            let is_inside = ints::compare_with(out, op::ULessThan, dimension, count);
            let zero = out.splat(dimension.shape, 0);
            let index = lanes::select(out, is_inside, dimension, zero);
            let lane = lanes::lane_at(out, whole, index);
            lanes::select(out, is_inside, lane, beyond)
        }
    }
}
