//! Variables at module scope, with their bindings.

use crate::lower::types::Types;
use crate::lower::{constants, io};
use koine_core::attributes::Stage;
use koine_core::ops::Global;
use koine_core::types::{AddressSpace, CoreType, Texture};
use koine_ir::{Attr, Builder, Context, Diagnostic, Type};
use koine_spirv::attributes::NewDecorations;
use koine_spirv::attributes::{ConstantValue, TypedConstant};
use koine_spirv::grammar::Decoration;
use koine_spirv::ops::{GlobalVariable, INITIAL_VALUE};

/// `stage` is that of a vertex or fragment shader that has `global` as an input or output, if any does.
pub(super) fn lower(
    builder: &mut Builder<'_>,
    types: &mut Types<'_>,
    global: Global<'_>,
    stage: Option<Stage>,
    is_aliased: bool,
) -> Result<(), Diagnostic> {
    let ty = match io::sample_mask_type(global) {
        Some(words) => words,
        None => types
            .lower(global.pointer_type())
            .map_err(|why| global.error(why))?,
    };
    let initial = initial_value(types, global)?;
    let mut decorations = match global.pointer().space {
        AddressSpace::In | AddressSpace::Out => io::decorations(global, stage)?,
        _ => resource_decorations(global)?,
    };
    decorations.flag(Decoration::Aliased, is_aliased);
    let mut new = builder
        .set_location(global.location())
        .start(GlobalVariable::DEF);
    GlobalVariable::SYM_NAME_KEY.set_on(&mut new, global.sym_name());
    GlobalVariable::TYPE_KEY.set_on(&mut new, ty);
    new.attr(INITIAL_VALUE, initial);
    decorations.add_to(&mut new);
    builder.insert(&mut new);
    Ok(())
}

/// A reference to the constant that a private variable starts as.
fn initial_value(types: &mut Types<'_>, global: Global<'_>) -> Result<Option<Attr>, Diagnostic> {
    let context = global.context();
    let pointer = global.pointer();
    if pointer.space != AddressSpace::Private || global.uninitialized() {
        return Ok(None);
    }
    let value = match global.value() {
        Some(value) => constants::lower(context, value, pointer.pointee),
        None => ConstantValue::null(context),
    };
    let ty = types
        .lower(pointer.pointee)
        .map_err(|why| global.error(why))?;
    Ok(Some(
        TypedConstant {
            value,
            ty,
            names: None,
        }
        .to_reference(context),
    ))
}

fn resource_decorations(global: Global<'_>) -> Result<NewDecorations<'_>, Diagnostic> {
    let pointer = global.pointer();
    let texture = texture(global.context(), pointer.pointee);
    let mut decorations = NewDecorations::new(global.context());
    if let Some(binding) = global.binding() {
        decorations.number(Decoration::DescriptorSet, binding.group);
        decorations.number(Decoration::Binding, binding.number);
    }
    if texture.is_some_and(|texture| texture.kind.is_attachment()) {
        let Some(index) = global.input_attachment() else {
            return Err(global.error("needs an `input_attachment` index"));
        };
        decorations.number(Decoration::InputAttachmentIndex, index);
    }
    let Some(access) = global.storage_access() else {
        return Ok(decorations);
    };
    decorations.flag(Decoration::NonWritable, !access.can_write());
    decorations.flag(Decoration::NonReadable, !access.can_read());
    decorations.flag(Decoration::Coherent, global.coherent());
    Ok(decorations)
}

/// The texture that `ty` is, or is an array of.
fn texture(context: &Context, ty: Type) -> Option<Texture> {
    match CoreType::of(context, ty)? {
        CoreType::Texture(texture) => Some(texture),
        CoreType::BindingArray(array) => Texture::of(context, array.element),
        _ => None,
    }
}
