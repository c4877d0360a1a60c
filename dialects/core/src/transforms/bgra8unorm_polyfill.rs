//! SPIR-V has no format for a `bgra8unorm` storage texture. Bound as `rgba8unorm`, red and blue change places.

use super::support::change_textures;
use crate::Build;
use crate::builtins::{TextureOp, TextureOperands};
use crate::types::{TexelFormat, Texture};
use koine_ir::transform::{Pass, PassOptions, Rewriter};
use koine_ir::{Diagnostic, Module, OpId};

/// `--bgra8unorm-polyfill`
pub static BGRA8UNORM_POLYFILL: Pass = Pass::new(
    "bgra8unorm-polyfill",
    "Makes `bgra8unorm` storage textures `rgba8unorm`, and swaps the channels.",
    run,
);

const SWAPPED: [u32; 4] = [2, 1, 0, 3];

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    change_textures(module, as_rgba, swap_channels)
}

fn as_rgba(texture: Texture) -> Option<Texture> {
    if texture.format != Some(TexelFormat::Bgra8Unorm) {
        return None;
    }
    Some(Texture {
        format: Some(TexelFormat::Rgba8Unorm),
        ..texture
    })
}

fn swap_channels(rewriter: &mut Rewriter<'_>, op: OpId) {
    let view = rewriter.op(op);
    let Some(found) = TextureOperands::of(view) else {
        return;
    };
    if found.ty.format != Some(TexelFormat::Bgra8Unorm) {
        return;
    }
    if let Some(texel) = found.texel.map(|texel| texel.id()) {
        let last = view.operands().len() - 1;
        let swapped = rewriter.swizzle(texel, &SWAPPED);
        rewriter.set_operand(op, last, swapped);
    } else if TextureOp::of(view) == Some(TextureOp::Load) {
        let operands = rewriter.operands(op);
        let texel = rewriter.builtin(TextureOp::Load, &operands);
        let swapped = rewriter.swizzle(texel, &SWAPPED);
        rewriter.replace(op, [swapped]);
    }
}
