//! Changes types in place, for passes whose new types take the same ops as the old.

use super::{check_capabilities, parameter_values, rewrite_ops};
use crate::attributes::Capabilities;
use crate::ops::{Func, Global};
use crate::types::{BindingArray, CoreType, Texture};
use koine_ir::definition::Traits;
use koine_ir::transform::{Rewriter, for_each_body};
use koine_ir::{Context, Diagnostic, Module, OpId, Region, Type};

/// Puts the type that `change` gives in place of the type of each value, global, parameter and result.
pub fn retype(
    module: &mut Module,
    change: impl Fn(&Context, Type) -> Option<Type> + Sync,
) -> Result<(), Vec<Diagnostic>> {
    for_each_body(module, |rewriter| {
        let context = rewriter.context();
        let changed = |ty| change(context, ty).unwrap_or(ty);
        for op in rewriter.ops() {
            if let Some(global) = Global::of(rewriter.op(op)) {
                let ty = changed(global.pointer_type());
                Global::POINTER_TYPE_KEY.set(rewriter, op, ty);
            } else if let Some(function) = Func::of(rewriter.op(op)) {
                let inputs: Vec<_> = function
                    .parameter_types()
                    .iter()
                    .copied()
                    .map(changed)
                    .collect();
                let result = function.result_type().map(changed);
                let ty = Type::function(context, &inputs, result.as_slice());
                Func::FUNCTION_TYPE_KEY.set(rewriter, op, ty);
            }
        }
        retype_values(rewriter, &change);
        Ok(())
    })
}

/// The like of [`retype`] for the values of one body alone.
pub fn retype_values(rewriter: &mut Rewriter<'_>, change: impl Fn(&Context, Type) -> Option<Type>) {
    let mut values = parameter_values(rewriter);
    for op in rewriter.ops() {
        let op = rewriter.op(op);
        values.extend(op.results().ids());
        // The blocks of an isolated op are in a body of their own.
        if !op.has(Traits::ISOLATED) {
            for block in op.regions().flat_map(Region::blocks) {
                values.extend(block.arguments().ids());
            }
        }
    }
    for value in values {
        if let Some(ty) = change(rewriter.context(), rewriter.value(value).ty()) {
            rewriter.body_mut().set_value_type(value, ty);
        }
    }
}

/// Puts the texture type that `change` gives in place of each, also behind pointers.
/// If there is any to change, `adapt` first gets each op.
pub fn change_textures(
    module: &mut Module,
    change: fn(Texture) -> Option<Texture>,
    adapt: fn(&mut Rewriter<'_>, OpId),
) -> Result<(), Vec<Diagnostic>> {
    let found = check_capabilities(module, Capabilities::POINTERS_IN_STRUCTS)?;
    let changed = |context: &Context, ty| with_changed_texture(context, ty, change);
    let types = found.value_types();
    if types
        .iter()
        .all(|&(ty, _)| changed(found.context(), ty).is_none())
    {
        return Ok(());
    }
    rewrite_ops(module, adapt)?;
    retype(module, changed)
}

/// `ty` with the texture that `change` gives in place of the one that it is, holds or points to.
pub fn with_changed_texture(
    context: &Context,
    ty: Type,
    change: fn(Texture) -> Option<Texture>,
) -> Option<Type> {
    match CoreType::of(context, ty)? {
        CoreType::Texture(texture) => Some(change(texture)?.ty(context)),
        CoreType::Combined(texture) => Some(change(texture)?.combined(context)),
        CoreType::Pointer(pointer) => {
            let pointee = with_changed_texture(context, pointer.pointee, change)?;
            Some(pointer.to(pointee).ty(context))
        }
        CoreType::BindingArray(array) => {
            let element = with_changed_texture(context, array.element, change)?;
            Some(BindingArray { element, ..array }.ty(context))
        }
        _ => None,
    }
}
