//! Which types Metal has, and which may be in each address space.

use super::layout::Layouts;
use super::{SCOPE_RULES, bad_name, declare};
use crate::types::{
    AddressSpace, Declaration, Interface, Interpolant, Packed, ResourceArray, Tag, parts, used_in,
};
use koine_core::ops::CoreModule;
use koine_core::types::{CoreType, Length, Matrix, Scalar, Shape};
use koine_ir::{Context, Diagnostic, Namer, Type};
use rustc_hash::FxHashSet;

pub(super) fn verify(
    module: CoreModule<'_>,
    globals: &mut Namer<'_>,
) -> Result<Vec<Type>, Diagnostic> {
    let context = module.context();
    let mut declared = Vec::new();
    let mut layouts = Layouts::default();
    let mut type_names = FxHashSet::default();
    for (ty, user) in used_in(module) {
        layouts.add(context, ty);
        if let Err(rule) = check(context, ty, &layouts) {
            let ty = ty.display(context);
            return Err(user.error(format_args!("has the type `{ty}`, but {rule}")));
        }
        if ResourceArray::is_argument_buffer(context, ty) {
            declared.push(ty);
        }
        let Some(Declaration { name, members }) = Declaration::of(context, ty) else {
            continue;
        };
        declare(globals, user, Some(name))?;
        let mut scope = Namer::new(SCOPE_RULES);
        for member in members {
            // A member would hide a type of its name from the members after it.
            if type_names.contains(&member) {
                return Err(bad_name(user, Some(member)));
            }
            declare(&mut scope, user, Some(member))?;
        }
        type_names.insert(name);
        declared.push(ty);
    }
    Ok(declared)
}

fn check(context: &Context, ty: Type, layouts: &Layouts) -> Result<(), &'static str> {
    let require = |holds: bool, rule| if holds { Ok(()) } else { Err(rule) };
    let has_scalar = |scalar| require(scalar != Scalar::F64, "Metal has no `f64`");
    match CoreType::of(context, ty) {
        Some(
            CoreType::Scalar(scalar)
            | CoreType::Vector(Shape { scalar, .. })
            | CoreType::Matrix(Matrix { scalar, .. }),
        ) => has_scalar(scalar),
        Some(CoreType::Atomic(scalar)) => require(
            !matches!(scalar, Scalar::F64 | Scalar::I64),
            "Metal has no such atomic",
        ),
        Some(CoreType::Array(array)) => require(
            !matches!(array.length, Length::Override(_)),
            "Metal's arrays have a fixed length",
        ),
        Some(CoreType::Pointer(pointer)) => {
            match AddressSpace::of(pointer.space).ok_or("Metal has no such address space")? {
                AddressSpace::Thread => Ok(()),
                AddressSpace::Threadgroup => require(
                    layouts.is_data(pointer.pointee),
                    "`threadgroup` memory holds only data",
                ),
                AddressSpace::Device | AddressSpace::Constant => require(
                    layouts.is_as_declared(pointer.pointee),
                    "Metal would lay that out differently in a buffer",
                ),
            }
        }
        Some(CoreType::Combined(_) | CoreType::BindingArray(_)) => {
            Err("Metal binds textures and samplers apart, as values")
        }
        Some(CoreType::Struct(_) | CoreType::Texture(_) | CoreType::Sampler(_)) => Ok(()),
        None if Interface::of(context, ty).is_some() => {
            let is_plain = |part| {
                matches!(
                    CoreType::of(context, part),
                    Some(CoreType::Scalar(_) | CoreType::Vector(_) | CoreType::Array(_))
                ) || Interpolant::of(context, part).is_some()
            };
            require(
                parts(context, ty).into_iter().all(is_plain),
                "inputs and outputs are scalars, vectors or arrays",
            )
        }
        None => match Packed::shape(context, ty) {
            Some(shape) => has_scalar(shape.scalar),
            None => require(
                Tag::of(context, ty).is_some()
                    || Interpolant::of(context, ty).is_some()
                    || ResourceArray::of(context, ty).is_some(),
                "Metal has no such type",
            ),
        },
    }
}
