//! The globals of the module, with their names and linkage.

use super::module::ModuleBuilder;
use super::refusal::Refusal;
use super::signatures::Signature;
use super::{built_ins, function, variables};
use crate::tree::{GlobalId, GlobalKind, Name};
use koine_ir::definition::SYMBOL_NAME;
use koine_ir::syntax::without_suffix;
use koine_ir::{Attr, Body, NewOp, Text};
use koine_spirv::attributes::{LinkageAttributes, NAME};
use koine_spirv::grammar::LinkageType;
use koine_spirv::ops::Func;

/// Declares the variables, and returns the functions. Only what is used is imported.
pub(super) fn lower_all<'a>(module: &mut ModuleBuilder<'a>) -> Result<Vec<NewOp<'a>>, Refusal> {
    let definitions = define(module)?;
    let mut functions = import(module)?;
    functions.extend(definitions);
    Ok(functions)
}

fn define<'a>(module: &mut ModuleBuilder<'a>) -> Result<Vec<NewOp<'a>>, Refusal> {
    let unit = module.unit;
    let mut functions = Vec::new();
    for &id in &unit.order {
        let global = &unit.globals[id.0];
        module.location = global.location;
        match &global.kind {
            GlobalKind::Function(source) if source.is_defined() => {
                let mut op = function::lower(module, id, source)?;
                let linkage = if global.is_visible && !source.is_kernel {
                    Some(LinkageType::Export)
                } else {
                    None
                };
                identify(module, &mut op, id, linkage);
                functions.push(op);
            }
            GlobalKind::Variable(variable) if variable.initializer.is_some() => {
                variables::declare(module, id, variable)?
            }
            &GlobalKind::Alias(target) if global.is_visible => {
                let mut op = function::forwarder(module, target)?;
                identify(module, &mut op, id, Some(LinkageType::Export));
                functions.push(op);
            }
            _ => {}
        }
    }
    Ok(functions)
}

fn import<'a>(module: &mut ModuleBuilder<'a>) -> Result<Vec<NewOp<'a>>, Refusal> {
    let unit = module.unit;
    let mut functions = Vec::new();
    for &id in &unit.order {
        if !module.uses.is_used(id) {
            continue;
        }
        module.location = unit.globals[id.0].location;
        match &unit.globals[id.0].kind {
            GlobalKind::Variable(variable) if variable.initializer.is_none() => {
                variables::declare(module, id, variable)?
            }
            GlobalKind::Function(source) if !source.is_defined() => {
                let signature = Signature::of(module, id, source)?;
                let mut op = signature.header(module, source);
                op.inner(Body::with_roots(1));
                identify(module, &mut op, id, Some(LinkageType::Import));
                functions.push(op);
            }
            _ => {}
        }
    }
    Ok(functions)
}

/// The name of `id`, if the spirv dialect takes that as it is, and otherwise an automatic one.
pub(super) fn symbol(module: &ModuleBuilder, id: GlobalId) -> Text {
    let global = &module.unit.globals[id.0];
    match (global.name, &global.kind) {
        (Name::Given(name), _) if is_plain(name.as_str(module.context)) => name,
        (_, GlobalKind::Variable(_)) => Text::new(module.context, format!("spirv_var_{}", id.0)),
        _ => Text::new(module.context, format!("spirv_fn_{}", id.0)),
    }
}

fn is_plain(name: &str) -> bool {
    without_suffix(name) == name
        && !name.starts_with("spirv_")
        && !name.starts_with(built_ins::PREFIX)
}

/// Gives `op` the name of `id`. What has none cannot be exported.
pub(super) fn identify(
    module: &ModuleBuilder,
    op: &mut NewOp<'_>,
    id: GlobalId,
    linkage: Option<LinkageType>,
) {
    let context = module.context;
    let symbol = symbol(module, id);
    op.attr(SYMBOL_NAME, Attr::text(context, symbol));
    let name = match module.unit.globals[id.0].name {
        Name::Given(name) => name,
        Name::Number(_) if linkage == Some(LinkageType::Import) => symbol,
        Name::Number(_) => return,
    };
    if name != symbol {
        op.attr(NAME, Attr::text(context, name));
    }
    if let Some(linkage) = linkage {
        // A variable has the same key.
        Func::LINKAGE_ATTRIBUTES_KEY.set_on(
            op,
            Some(LinkageAttributes { name, linkage }.to_attr(context)),
        );
    }
}
