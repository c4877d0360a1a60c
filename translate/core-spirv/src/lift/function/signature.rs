//! The parameters and the result of a function.

use super::emit::Data;
use super::values::lvalues::{Lvalue, Root};
use super::values::{Item, Values};
use crate::lift::globals::space;
use crate::lift::handles::{self, Usage, is_handle};
use crate::lift::instances::Instance;
use crate::lift::layout::element_type;
use crate::lift::refusal::Refusal;
use crate::lift::types::{Types, logical_pointer};
use koine_core::NewFunction;
use koine_core::types::{AccessMode, AddressSpace, BindingArray, Pointer};
use koine_ir::{Block, Type, Value, ValueId};

/// Gives `function` the signature of `instance`, whose first block is `entry`. Returns the new parameters.
pub(super) fn declare(
    function: &mut NewFunction<'_>,
    types: &mut Types<'_>,
    instance: &Instance<'_>,
    entry: Block<'_>,
) -> Result<Vec<ValueId>, Refusal> {
    let mut parameters = Vec::new();
    for (index, parameter) in entry.arguments().enumerate() {
        let ty = parameter_type(types, parameter.ty(), instance.usage_of_parameter(index))?;
        parameters.push(function.parameter(parameter.name(), ty, None));
    }
    if let Some(ty) = instance.result_type() {
        function.result(types.lift(ty)?, None);
    }
    Ok(parameters)
}

/// One image or sampler is passed as a value, even where the source passes a pointer, and an array of them never.
fn parameter_type(types: &mut Types<'_>, ty: Type, usage: Usage) -> Result<Type, Refusal> {
    let context = types.surroundings.context;
    let pointer = logical_pointer(context, ty);
    let held = pointer.map_or(ty, |pointer| pointer.pointee);
    if is_handle(context, held) {
        let Some(element) = element_type(context, held) else {
            return handles::lift(context, held, usage);
        };
        let array = BindingArray {
            element: handles::lift(context, element, usage)?,
            length: types.length(held)?,
        };
        return Ok(Pointer::new(AddressSpace::Handle, array.ty(context)).ty(context));
    }
    let Some(pointer) = pointer else {
        return types.lift(ty);
    };
    let mut lifted = Pointer::new(space(pointer.storage_class)?, types.lift(held)?);
    if lifted.space == AddressSpace::Storage && !usage.writes {
        lifted.access = AccessMode::Read;
    }
    Ok(lifted.ty(context))
}

/// What the parameter `source` stands for, now that it has become `lifted`.
pub(super) fn parameter_item(
    values: &mut Values,
    source: Value<'_>,
    lifted: ValueId,
    usage: Usage,
) -> Item {
    let context = source.context();
    let held = match logical_pointer(context, source.ty()) {
        Some(pointer) => pointer.pointee,
        None if is_handle(context, source.ty()) => source.ty(),
        None => return Item::Data(Data::Value(lifted)),
    };
    values.add_lvalue(Lvalue::new(
        Root::Parameter(lifted),
        held,
        usage.is_volatile,
    ))
}
