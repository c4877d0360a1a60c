//! The built-in variables of a kernel.

use super::module::ModuleBuilder;
use super::refusal::Refusal;
use crate::shape::Shape;
use crate::tree::{GlobalId, GlobalKind};
use koine_ir::{Attr, Context, NewOp, Text, Type};
use koine_spirv::attributes::decoration_key;
use koine_spirv::grammar::{BuiltIn, Decoration};
use koine_spirv::ops::GlobalVariable;

/// What the name of a built-in variable, or of a function that reads it, starts with.
pub(super) const PREFIX: &str = "__spirv_BuiltIn";

fn name(built_in: BuiltIn) -> &'static str {
    BuiltIn::DEF
        .name_of(built_in.0)
        .expect("built-ins are made only from their names")
}

pub(super) fn named(name: &str) -> Result<BuiltIn, Refusal> {
    match BuiltIn::DEF.value_of(name) {
        Some(value) => Ok(BuiltIn(value)),
        None => Err(Refusal::new(format!(
            "SPIR-V has no built-in variable `{name}`"
        ))),
    }
}

pub(super) fn symbol(context: &Context, built_in: BuiltIn) -> Text {
    Text::new(context, format!("{PREFIX}{}", name(built_in)))
}

/// A global of the input that stands for a built-in variable.
#[derive(Clone, Copy, Debug)]
pub(super) struct Declared<'a> {
    /// Without the prefix.
    pub(super) name: &'a str,
    pub(super) shape: Shape,
}

pub(super) fn declared_by<'a>(module: &ModuleBuilder<'a>, id: GlobalId) -> Option<Declared<'a>> {
    let global = &module.unit.globals[id.0];
    let GlobalKind::Variable(variable) = &global.kind else {
        return None;
    };
    Some(Declared {
        name: global.name.given(module.context)?.strip_prefix(PREFIX)?,
        shape: variable.ty.shape()?,
    })
}

/// The shape that OpenCL has for `built_in`. `size` is that of `size_t`.
pub(super) fn shape(built_in: BuiltIn, size: Shape) -> Result<Shape, Refusal> {
    Ok(match built_in {
        BuiltIn::GlobalInvocationId
        | BuiltIn::LocalInvocationId
        | BuiltIn::WorkgroupId
        | BuiltIn::GlobalOffset
        | BuiltIn::GlobalSize
        | BuiltIn::WorkgroupSize
        | BuiltIn::EnqueuedWorkgroupSize
        | BuiltIn::NumWorkgroups => size.times(3),
        BuiltIn::GlobalLinearId | BuiltIn::LocalInvocationIndex => size,
        BuiltIn::WorkDim
        | BuiltIn::SubgroupSize
        | BuiltIn::SubgroupMaxSize
        | BuiltIn::NumSubgroups
        | BuiltIn::NumEnqueuedSubgroups
        | BuiltIn::SubgroupId
        | BuiltIn::SubgroupLocalInvocationId => Shape::WORD,
        BuiltIn::SubgroupEqMask
        | BuiltIn::SubgroupGeMask
        | BuiltIn::SubgroupGtMask
        | BuiltIn::SubgroupLeMask
        | BuiltIn::SubgroupLtMask => Shape::WORD.times(4),
        _ => {
            return Err(Refusal::new(format!(
                "a kernel has no built-in variable `{}`",
                name(built_in)
            )));
        }
    })
}

/// Declares `built_in`, whose address has the type `ty`.
pub(super) fn declare(module: &mut ModuleBuilder, built_in: BuiltIn, ty: Type) {
    let context = module.context;
    let mut op = NewOp::new(context, GlobalVariable::DEF, module.location);
    GlobalVariable::SYM_NAME_KEY.set_on(&mut op, symbol(context, built_in));
    GlobalVariable::TYPE_KEY.set_on(&mut op, ty);
    GlobalVariable::BUILT_IN_KEY.set_on(&mut op, Some(Text::new(context, name(built_in))));
    op.attr(decoration_key(Decoration::Constant), Attr::UNIT);
    module.declarations.add_built_in(op);
}
