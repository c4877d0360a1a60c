//! Changes types in place, for passes whose new types take the same ops as the old.

use super::{check_capabilities, rewrite_ops};
use crate::attributes::Capabilities;
use crate::ops::{Func, Global};
use crate::types::{BindingArray, CoreType, Texture};
use koine_ir::definition::Traits;
use koine_ir::transform::{Rewriter, for_each_body};
use koine_ir::{Attr, Context, Diagnostic, Module, OpId, Region, Type};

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
                rewriter.set_attr(op, "pointer_type", Attr::of_type(context, ty));
            } else if let Some(function) = Func::of(rewriter.op(op)) {
                let inputs: Vec<_> = function
                    .parameter_types()
                    .iter()
                    .copied()
                    .map(changed)
                    .collect();
                let ty = Type::function(
                    context,
                    &inputs,
                    function.result_type().map(changed).as_slice(),
                );
                rewriter.set_attr(op, "function_type", Attr::of_type(context, ty));
            }
        }
        retype_values(rewriter, &change);
        Ok(())
    })
}

/// The like of [`retype`] for the values of one body alone.
pub fn retype_values(rewriter: &mut Rewriter<'_>, change: impl Fn(&Context, Type) -> Option<Type>) {
    let mut values = Vec::from_iter(
        rewriter
            .entry()
            .into_iter()
            .flat_map(|entry| rewriter.block(entry).arguments().ids()),
    );
    for op in rewriter.ops().into_iter().map(|op| rewriter.op(op)) {
        values.extend(op.results().ids());
        // The blocks of an isolated op are in a body of their own.
        if !op.has(Traits::ISOLATED) {
            values.extend(
                op.regions()
                    .flat_map(Region::blocks)
                    .flat_map(|block| block.arguments().ids()),
            );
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
    fn changed(
        context: &Context,
        ty: Type,
        change: fn(Texture) -> Option<Texture>,
    ) -> Option<Type> {
        Some(match CoreType::of(context, ty)? {
            CoreType::Texture(texture) => change(texture)?.ty(context),
            CoreType::Combined(texture) => change(texture)?.combined(context),
            CoreType::Pointer(pointer) => pointer
                .to(changed(context, pointer.pointee, change)?)
                .ty(context),
            CoreType::BindingArray(array) => BindingArray {
                element: changed(context, array.element, change)?,
                ..array
            }
            .ty(context),
            _ => return None,
        })
    }
    let found = check_capabilities(module, Capabilities::POINTERS_IN_STRUCTS)?;
    if !found
        .value_types()
        .into_iter()
        .any(|(ty, _)| changed(found.context(), ty, change).is_some())
    {
        return Ok(());
    }
    rewrite_ops(module, adapt)?;
    retype(module, |context, ty| changed(context, ty, change))
}
