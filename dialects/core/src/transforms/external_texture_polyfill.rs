//! For a target that has no video frames: the host converts each to RGBA, and binds it as a plain 2D texture.

use super::support::change_textures;
use crate::Build;
use crate::builtins::{TextureOp, TextureOperands};
use crate::types::{Texture, TextureKind};
use koine_ir::transform::{Pass, PassOptions, Rewriter};
use koine_ir::{Diagnostic, Module, OpId};

/// `--external-texture-polyfill`
pub static EXTERNAL_TEXTURE_POLYFILL: Pass = Pass::new(
    "external-texture-polyfill",
    "Makes external textures sampled 2D textures.",
    run,
);

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    let plain = |texture: Texture| {
        (texture.kind == TextureKind::External).then_some(Texture {
            kind: TextureKind::Sampled,
            ..texture
        })
    };
    change_textures(module, plain, add_level)
}

fn add_level(rewriter: &mut Rewriter<'_>, op: OpId) {
    let load = Some(rewriter.op(op)).filter(|&op| TextureOp::of(op) == Some(TextureOp::Load));
    if load
        .and_then(TextureOperands::of)
        .is_some_and(|found| found.ty.kind == TextureKind::External)
    {
        let operands = [rewriter.operands(op), vec![rewriter.constant(0_u32)]].concat();
        rewriter.set_operands(op, &operands);
    }
}
