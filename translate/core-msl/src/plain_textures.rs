//! Metal has no external textures or input attachments, so each becomes a plain 2D texture.
//!
//! An attachment is read at the position of the fragment.

use crate::step::{self, step};
use koine_core::attributes::{BuiltinValue, Io};
use koine_core::builtins::TextureOp;
use koine_core::ops::{AddressOf, CoreModule};
use koine_core::transforms::EXTERNAL_TEXTURE_POLYFILL;
use koine_core::transforms::support::{Symbols, retype, rewrite_ops};
use koine_core::types::{
    AddressSpace, BindingArray, CoreType, Pointer, Scalar, Texture, TextureKind,
};
use koine_core::{Build, NewGlobal};
use koine_ir::{Context, Diagnostic, Module, Type};
use koine_msl::ops::Cast;
use koine_msl::types::used_in;

step!(
    "msl-plain-textures",
    "Turns external textures and input attachments into 2D textures.",
    accepts(INT8 | VECTOR_ELEMENT_POINTERS | IO_VARIABLES),
    adds(IO_VARIABLES),
    |module, _| run(module)
);

fn plain(context: &Context, ty: Type) -> Option<Type> {
    let sampled = |texture: Texture| match texture.kind {
        TextureKind::InputAttachment => Some(Texture {
            kind: TextureKind::Sampled,
            ..texture
        }),
        TextureKind::MultisampledInputAttachment => Some(Texture {
            kind: TextureKind::Multisampled,
            ..texture
        }),
        _ => None,
    };
    Some(match CoreType::of(context, ty)? {
        CoreType::Texture(texture) => sampled(texture)?.ty(context),
        CoreType::Combined(texture) => sampled(texture)?.combined(context),
        CoreType::BindingArray(array) => BindingArray {
            element: plain(context, array.element)?,
            ..array
        }
        .ty(context),
        CoreType::Pointer(pointer) => pointer.to(plain(context, pointer.pointee)?).ty(context),
        _ => return None,
    })
}

fn run(module: &mut Module) -> Result<(), Vec<Diagnostic>> {
    step::run(&EXTERNAL_TEXTURE_POLYFILL, module)?;
    let found = CoreModule::find(module)?;
    let has_attachments = used_in(found)
        .into_iter()
        .any(|(ty, _)| plain(found.context(), ty).is_some());
    let Some(first) = found
        .children()
        .next()
        .filter(|_| has_attachments)
        .map(|first| first.id())
    else {
        return Ok(());
    };
    let mut symbols = Symbols::of(module)?;
    let pointer = Pointer::new(AddressSpace::In, Scalar::F32.lanes(4).ty(symbols.context));
    let mut position = NewGlobal::new(symbols.fresh_name("frag_coord"), pointer);
    position.io = Some(Io::builtin(BuiltinValue::Position));
    position.insert(&mut symbols.before(first));

    rewrite_ops(module, |function, op| {
        let view = function.op(op);
        if TextureOp::of(view) != Some(TextureOp::InputAttachmentLoad) {
            return;
        }
        let texture = view.operand(0).id();
        let texel = view.result(0).ty();
        let ty = pointer.ty(view.context());
        let sample = view.operands().ids().nth(1);
        let address = AddressOf::build(function, ty, position.name);
        let whole = function.load(address);
        let place = function.swizzle(whole, &[0, 1]);
        let pair = Scalar::U32.lanes(2).ty(function.context());
        let coords = Cast::build(function, place, pair);
        let last = sample.unwrap_or_else(|| function.constant(0_u32));
        let read = function.emit(TextureOp::Load.def(), &[texture, coords, last], texel);
        function.replace(op, [read]);
    })?;
    retype(module, plain)
}
