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
    change_textures(module, as_sampled, add_level)
}

fn as_sampled(texture: Texture) -> Option<Texture> {
    if texture.kind != TextureKind::External {
        return None;
    }
    Some(Texture {
        kind: TextureKind::Sampled,
        ..texture
    })
}

/// A load from a sampled texture names its mip level.
fn add_level(rewriter: &mut Rewriter<'_>, op: OpId) {
    let view = rewriter.op(op);
    if TextureOp::of(view) == Some(TextureOp::Load)
        && let Some(found) = TextureOperands::of(view)
        && found.ty.kind == TextureKind::External
    {
        let mut operands = rewriter.operands(op);
        operands.push(rewriter.constant(0_u32));
        rewriter.set_operands(op, &operands);
    }
}
