//! In Metal a texture, a sampler or an array of resources is a value, where core points to one.
//!
//! A combined texture and sampler is a struct of the two, and an array of those a struct of two arrays.

use koine_core::Build;
use koine_core::builtins::Resource;
use koine_core::ops::{Access, Construct, Load};
use koine_core::types::{AddressSpace, CoreType, Length, NewStruct, Pointer, Sampler, Struct};
use koine_ir::transform::Rewriter;
use koine_ir::{Builder, Context, OpId, Text, Type, ValueId};
use koine_msl::attributes::Role;
use koine_msl::ops::Subscript;
use koine_msl::types::ResourceArray;

/// The type of the value that stands for one of `ty`, if that is another.
pub(super) fn as_value(context: &Context, ty: Type) -> Option<Type> {
    let pointer = Pointer::of(context, ty);
    let whole = pointer.map_or(ty, |pointer| pointer.pointee);
    match CoreType::of(context, whole)? {
        CoreType::BindingArray(array) => {
            resources(context, pointer, array.element, Some(array.length))
        }
        CoreType::Combined(_) if pointer.is_none() => resources(context, None, whole, None),
        _ if pointer?.space == AddressSpace::Handle => resources(context, pointer, whole, None),
        _ => None,
    }
}

/// The type of one resource that holds `element`, or of an array of them. A buffer stays a `pointer`.
fn resources(
    context: &Context,
    pointer: Option<Pointer>,
    element: Type,
    length: Option<Length>,
) -> Option<Type> {
    let repeated = |one| match length {
        Some(length) => array_of(context, one, length),
        None => one,
    };
    match CoreType::of(context, element) {
        Some(CoreType::Combined(texture)) => {
            let textures = repeated(texture.ty(context));
            let samplers = repeated(Sampler::Plain.ty(context));
            let mut both = NewStruct::new(context, Text::new(context, "Combined"));
            both.member(Text::new(context, "texture"), textures, None);
            both.member(Text::new(context, "state"), samplers, None);
            Some(both.ty())
        }
        Some(view) if view.is_handle() => Some(repeated(element)),
        _ => Some(repeated(pointer?.to(element).ty(context))),
    }
}

/// An array that would leave less than half of its table to other resources is an argument buffer.
fn array_of(context: &Context, element: Type, length: Length) -> Type {
    let table = match CoreType::of(context, element) {
        Some(CoreType::Texture(_)) => Role::Texture,
        Some(CoreType::Sampler(_)) => Role::Sampler,
        _ => Role::Buffer,
    };
    let length = match (length, table.slots()) {
        (Length::Fixed(length), Some(slots)) if length <= slots / 2 => Some(length),
        _ => None,
    };
    ResourceArray { element, length }.build(context)
}

/// The ops that take such a value apart. They are found while the types are still core's.
pub(super) fn users(function: &Rewriter<'_>) -> Vec<OpId> {
    let mut ops = function.ops();
    ops.retain(|&op| {
        let op = function.op(op);
        let takes_apart = op.is(Load::DEF) || op.is(Access::DEF) || Resource::of(op).is_some();
        takes_apart && as_value(op.context(), op.operand(0).ty()).is_some()
    });
    ops
}

/// Rewrites one of the [`users`], once its first operand has its new type.
pub(super) fn rewrite(function: &mut Rewriter<'_>, op: OpId) {
    let operands = function.operands(op);
    let kind = Resource::of(function.op(op));
    function.before(op);
    let value = match (kind, &operands[..]) {
        (Some(Resource::SamplerOf), &[both]) => half(function, both, 1),
        (Some(_), &[both]) => half(function, both, 0),
        (None, &[array, index, ref rest @ ..]) => {
            let element = subscript(function, array, index);
            function.access(element, rest)
        }
        _ => operands[0],
    };
    function.replace(op, [value]);
}

/// The texture or the sampler in `both`, by its position.
fn half(builder: &mut Builder<'_>, both: ValueId, position: u32) -> ValueId {
    match Construct::defining(builder.value(both)) {
        Some(pair) => pair.operand(position as usize).id(),
        None => builder.element(both, position),
    }
}

fn subscript(builder: &mut Builder<'_>, array: ValueId, index: ValueId) -> ValueId {
    let context = builder.context();
    let ty = builder.type_of(array);
    if let Some(found) = ResourceArray::of(context, ty) {
        return Subscript::build(builder, array, index, found.element);
    }
    let pair =
        Struct::of(context, ty).expect("an array of combined textures and samplers is a struct");
    let mut both = NewStruct::new(context, pair.name());
    let mut parts = Vec::new();
    for (member, position) in pair.members().zip(0..) {
        let array = half(builder, array, position);
        let part = subscript(builder, array, index);
        both.member(member.name, builder.type_of(part), None);
        parts.push(part);
    }
    builder.construct(both.ty(), &parts)
}
