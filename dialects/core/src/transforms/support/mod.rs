//! What the passes share.

mod shorthand;
mod symbols;

pub(super) use shorthand::{Shorthand, unsigned};
pub(super) use symbols::{Symbols, set_signature};

use crate::attributes::Capabilities;
use crate::ops::{CoreModule, Func, Global};
use koine_ir::transform::{PassOptions, Rewriter, for_each_body};
use koine_ir::{Attr, Context, Diagnostic, Module, OpId, Type};

pub(super) type Outcome = Result<(), Vec<Diagnostic>>;

/// Checks that a pass can work on `module`, which may not allow any capability of `refused`.
///
/// A pass's input must verify. Debug builds make sure, so that a fault is caught before it spreads.
pub(super) fn check_input(module: &Module, refused: Capabilities) -> Result<CoreModule<'_>, Vec<Diagnostic>> {
    if cfg!(debug_assertions) {
        koine_ir::verify::verify(module)?;
    }
    let found = CoreModule::find(module).map_err(|error| vec![error])?;
    let mut each = (0..u32::BITS).map(|bit| 1 << bit & refused.value() & found.allowed().value());
    match each.find(|&bit| bit != 0).and_then(|bit| Capabilities::DEF.name_of(bit)) {
        Some(name) => Err(vec![found.error(format_args!("allows `{name}`, which this pass cannot work with"))]),
        None => Ok(found),
    }
}

/// Calls `rewrite` on each op that the module has now, with new ops going before that op.
pub(super) fn rewrite_ops(module: &mut Module, rewrite: impl Fn(&mut Rewriter<'_>, OpId) + Sync) -> Outcome {
    check_input(module, Capabilities::NONE)?;
    for_each_body(module, |rewriter| {
        for op in rewriter.ops() {
            rewriter.before(op);
            rewrite(rewriter, op);
        }
        Ok(())
    })
}

/// Whether the switch `name` is on. With no options at all, every switch is.
pub(super) fn is_on(options: &PassOptions, name: &str) -> bool {
    options.flag(name) || *options == PassOptions::default()
}

/// Puts the type that `change` gives in place of the type of each value, global, parameter and result.
pub(super) fn retype(module: &mut Module, change: impl Fn(&Context, Type) -> Option<Type> + Sync) -> Outcome {
    for_each_body(module, |rewriter| {
        let context = rewriter.context();
        let changed = |ty| change(context, ty).unwrap_or(ty);
        let mut values =
            Vec::from_iter(rewriter.entry().into_iter().flat_map(|entry| rewriter.block(entry).arguments().ids()));
        for op in rewriter.ops() {
            values.extend(rewriter.op(op).results().ids());
            if let Some(global) = Global::of(rewriter.op(op)) {
                let ty = changed(global.pointer_type());
                rewriter.set_attr(op, "pointer_type", Attr::of_type(context, ty));
            } else if let Some(function) = Func::of(rewriter.op(op)) {
                let inputs: Vec<_> = function.parameter_types().iter().copied().map(changed).collect();
                let ty = Type::function(context, &inputs, function.result_type().map(changed).as_slice());
                rewriter.set_attr(op, "function_type", Attr::of_type(context, ty));
            }
        }
        for value in values {
            let ty = changed(rewriter.value(value).ty());
            rewriter.body_mut().set_value_type(value, ty);
        }
        Ok(())
    })
}
