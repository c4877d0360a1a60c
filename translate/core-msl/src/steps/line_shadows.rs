//! Metal has no 1D depth textures, so each becomes a 2D one of a single row.

use crate::input::portable_module;
use koine_core::Build;
use koine_core::builtins::{TextureOp, TextureOperands};
use koine_core::transforms::support::change_textures;
use koine_core::types::{Scalar, Texture, TextureDimension, TextureKind};
use koine_ir::transform::{Pass, PassOptions, Rewriter};
use koine_ir::{Diagnostic, Module, OpId, ValueId};

pub(crate) static PASS: Pass = Pass::new(
    "msl-line-shadows",
    "Turns 1D depth textures into 2D ones of a single row.",
    run,
)
.hidden();

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    portable_module(module)?;
    change_textures(module, as_row, adapt)
}

fn as_row(texture: Texture) -> Option<Texture> {
    let dimension = match (texture.kind, texture.dimension) {
        (TextureKind::Depth, TextureDimension::D1) => TextureDimension::D2,
        (TextureKind::Depth, TextureDimension::D1Array) => TextureDimension::D2Array,
        _ => return None,
    };
    Some(Texture {
        dimension,
        ..texture
    })
}

fn adapt(function: &mut Rewriter<'_>, op: OpId) {
    let view = function.op(op);
    let Some(found) = TextureOperands::of(view) else {
        return;
    };
    if as_row(found.ty).is_none() {
        return;
    }
    let mut operands = function.operands(op);
    if TextureOp::of(view) == Some(TextureOp::Dimensions) {
        let pair = Scalar::U32.lanes(2).ty(function.context());
        let size = function.emit(TextureOp::Dimensions.def(), &operands, pair);
        let width = function.element(size, 0);
        function.replace(op, [width]);
        return;
    }
    if found.coords.is_none() {
        return;
    }
    // The gradients and then the offset are the last operands.
    let changes = 2 * usize::from(found.gradients.is_some()) + usize::from(found.offset.is_some());
    let (coords, middle_of_row) = if found.sampler.is_some() {
        (2, 0.5)
    } else {
        (1, 0.0)
    };
    operands[coords] = with_y(function, operands[coords], middle_of_row);
    let first_change = operands.len() - changes;
    for change in &mut operands[first_change..] {
        *change = with_y(function, *change, 0.0);
    }
    function.set_operands(op, &operands);
}

fn with_y(function: &mut Rewriter<'_>, x: ValueId, y: f64) -> ValueId {
    let shape = function.shape(x);
    let y = function.splat_float(shape, y);
    let pair = shape.scalar.lanes(2).ty(function.context());
    function.construct(pair, &[x, y])
}
