//! Metal has no external textures or input attachments, so each becomes a plain 2D texture.
//!
//! An attachment is read at the position of the fragment.

use crate::input::portable_module;
use koine_core::attributes::{BuiltinValue, Capabilities, Io};
use koine_core::builtins::TextureOp;
use koine_core::ops::CoreModule;
use koine_core::transforms::EXTERNAL_TEXTURE_POLYFILL;
use koine_core::transforms::support::{Symbols, allow, retype, rewrite_ops, with_changed_texture};
use koine_core::types::{AddressSpace, Pointer, Scalar, Texture, TextureKind};
use koine_core::{Build, NewGlobal};
use koine_ir::transform::{Pass, PassManager, PassOptions, Rewriter};
use koine_ir::{Context, Diagnostic, Module, OpId, Type};
use koine_msl::ops::Cast;
use koine_msl::types::used_in;

pub(crate) static PASS: Pass = Pass::pipeline(
    "msl-plain-textures",
    "Turns external textures and input attachments into 2D textures.",
    plan,
)
.hidden();

static ATTACHMENTS: Pass = Pass::new(
    "msl-plain-attachments",
    "Turns input attachments into 2D textures.",
    run,
);

fn plan(module: &Module, _: &PassOptions) -> Result<PassManager, Vec<Diagnostic>> {
    portable_module(module)?;
    let mut steps = PassManager::new();
    steps.add(&EXTERNAL_TEXTURE_POLYFILL).add(&ATTACHMENTS);
    Ok(steps)
}

fn as_sampled(texture: Texture) -> Option<Texture> {
    let kind = match texture.kind {
        TextureKind::InputAttachment => TextureKind::Sampled,
        TextureKind::MultisampledInputAttachment => TextureKind::Multisampled,
        _ => return None,
    };
    Some(Texture { kind, ..texture })
}

fn plain(context: &Context, ty: Type) -> Option<Type> {
    with_changed_texture(context, ty, as_sampled)
}

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    allow(module, Capabilities::IO_VARIABLES)?;
    let found = CoreModule::find(module)?;
    let has_attachments = used_in(found)
        .into_iter()
        .any(|(ty, _)| plain(found.context(), ty).is_some());
    if !has_attachments {
        return Ok(());
    }
    let mut symbols = Symbols::of(module)?;
    let pointer = Pointer::new(AddressSpace::In, Scalar::F32.lanes(4).ty(symbols.context));
    let mut position = NewGlobal::new(symbols.fresh_name("frag_coord"), pointer);
    position.io = Some(Io::builtin(BuiltinValue::Position));
    position.insert(&mut symbols.at_start());

    rewrite_ops(module, |function, op| {
        if TextureOp::of(function.op(op)) == Some(TextureOp::InputAttachmentLoad) {
            load_at(function, op, position);
        }
    })?;
    retype(module, plain)
}

fn load_at(function: &mut Rewriter<'_>, op: OpId, position: NewGlobal) {
    let operands = function.operands(op);
    let texel = function.op(op).result(0).ty();
    let whole = position.load(function);
    let pixel = function.swizzle(whole, &[0, 1]);
    let pair = Scalar::U32.lanes(2).ty(function.context());
    let coords = Cast::build(function, pixel, pair);
    let sample_or_level = match operands.get(1) {
        Some(&sample) => sample,
        None => function.constant(0_u32),
    };
    let read = function.emit(
        TextureOp::Load.def(),
        &[operands[0], coords, sample_or_level],
        texel,
    );
    function.replace(op, [read]);
}
