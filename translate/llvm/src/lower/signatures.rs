//! The parameters and results of functions.

use super::module::ModuleBuilder;
use super::refusal::{Refusal, limit, require};
use super::types::pointer_type;
use crate::tree::{Function, GlobalId, Parameter};
use crate::types::Ty;
use koine_ir::{Attr, NewOp, Type};
use koine_spirv::attributes::{NAME, NewDecorations};
use koine_spirv::grammar::{Decoration, FunctionControl};
use koine_spirv::ops::{Func, PARAMETER_DECORATIONS};

/// The types of a function in SPIR-V.
pub(super) struct Signature {
    pub(super) inputs: Vec<Type>,
    pub(super) result: Option<Type>,
}

impl Signature {
    /// That of the function `id`.
    pub(super) fn of(
        module: &mut ModuleBuilder,
        id: GlobalId,
        source: &Function,
    ) -> Result<Self, Refusal> {
        require(
            !source.is_variadic,
            "SPIR-V has no functions with a variable number of arguments",
        )?;
        limit(source.parameters.len(), 255, "parameters")?;
        let mut inputs = Vec::new();
        for parameter in &source.parameters {
            inputs.push(parameter_type(module, id, parameter)?);
        }
        let result = match source.result {
            Ty::Void => None,
            ty => Some(module.deduced(ty, Some(module.pointees.global(id)))?),
        };
        Ok(Self { inputs, result })
    }

    /// The op of a function like `source`, without its name or its body.
    pub(super) fn header<'a>(&self, module: &ModuleBuilder<'a>, source: &Function) -> NewOp<'a> {
        let context = module.context;
        let ty = Type::function(context, &self.inputs, self.result.as_slice());
        let mut op = NewOp::new(context, Func::DEF, module.location);
        Func::FUNCTION_TYPE_KEY.set_on(&mut op, ty);
        Func::FUNCTION_CONTROL_KEY.set_on(&mut op, FunctionControl::None);
        let mut attrs = Vec::new();
        for parameter in &source.parameters {
            attrs.push(parameter_attrs(module, source, parameter));
        }
        if attrs.iter().any(|&one| one != Attr::EMPTY_DICTIONARY) {
            Func::ARG_ATTRS_KEY.set_on(&mut op, Some(Attr::array(context, attrs)));
        }
        op
    }
}

fn parameter_type(
    module: &mut ModuleBuilder,
    function: GlobalId,
    parameter: &Parameter,
) -> Result<Type, Refusal> {
    if let (Ty::Pointer(class), Some(pointee)) = (parameter.ty, parameter.pointee) {
        module.ty(parameter.ty)?;
        let pointee = module.deduced_contents(pointee, None)?;
        return Ok(pointer_type(module.context, pointee, class));
    }
    module.deduced(
        parameter.ty,
        Some(module.pointees.local(function, parameter.local)),
    )
}

fn parameter_attrs(module: &ModuleBuilder, source: &Function, parameter: &Parameter) -> Attr {
    let context = module.context;
    let can_be_extended = parameter
        .ty
        .shape()
        .is_some_and(|shape| shape.is_native() && !shape.is_float());
    let mut decorations = NewDecorations::new(context);
    if let Some(passing) = parameter.passing
        && (can_be_extended || parameter.pointee.is_some())
    {
        decorations.add(Decoration::FuncParamAttr, passing.to_attr(context));
    }
    if parameter.pointee.is_some() {
        decorations.number(Decoration::Alignment, parameter.align);
    }
    let mut notes = decorations.to_dictionary();
    if source.is_defined() {
        notes = notes.with_entry(
            context,
            NAME,
            module.names.explicit(source.names[parameter.local.0]),
        );
    }
    if notes == Attr::EMPTY_DICTIONARY {
        return notes;
    }
    Attr::EMPTY_DICTIONARY.with_entry(context, PARAMETER_DECORATIONS, Some(notes))
}
