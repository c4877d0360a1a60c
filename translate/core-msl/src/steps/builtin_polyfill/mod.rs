//! Core's operators and builtins become Metal's, with whatever it takes to keep their meaning at the edges.

mod atomics;
mod composites;
mod cooperation;
mod cube_gradients;
mod float_atomics;
mod helpers;
mod math;
mod operators;
mod textures;
mod unfused;

use crate::metal_ops::Metal;
use helpers::Helpers;
use koine_core::Build;
use koine_core::attributes::{Capabilities, FloatControls};
use koine_core::builtins::{Builtin, Resource, TextureOp};
use koine_core::ops::CoreOp;
use koine_core::transforms::support::{allow, has_defined_edges, sole_module};
use koine_core::transforms::{
    BINARY_POLYFILL, BUILTIN_POLYFILL, BYTE_ACCESS_POLYFILL, BuiltinPolyfills, CONVERSION_POLYFILL,
};
use koine_ir::transform::{Pass, PassManager, PassOptions, Rewriter, for_each_function};
use koine_ir::{Builder, Diagnostic, Module, OpId, ValueId};
use koine_msl::Function;

pub(crate) static PASS: Pass = Pass::pipeline(
    "msl-builtin-polyfill",
    "Replaces core's operators, builtins and conversions by Metal's.",
    plan,
)
.hidden();

static LIBRARY_CALLS: Pass = Pass::new(
    "msl-library-calls",
    "Replaces each operator and builtin that is left by Metal's.",
    run,
);

fn plan(module: &Module, _: &PassOptions) -> Result<PassManager, Vec<Diagnostic>> {
    sole_module(module)?;
    // Metal lacks these or defines them otherwise, and core can say them in simpler ops.
    let spelled_out = BuiltinPolyfills {
        sample_clamp_to_edge: true,
        workgroup_uniform_load: true,
        pack_normalized: true,
        pack_4x8: true,
        pack_bits: true,
        integer_dot: true,
        smoothstep: true,
        step: true,
        clamp: true,
        reciprocal: true,
        flags: true,
        bit_fields: true,
        ..BuiltinPolyfills::default()
    };
    let mut steps = PassManager::new();
    steps.add_with(&BUILTIN_POLYFILL, spelled_out.into());
    steps.add(&BYTE_ACCESS_POLYFILL);
    if has_defined_edges(module) {
        steps.add(&CONVERSION_POLYFILL).add(&BINARY_POLYFILL);
    }
    steps.add(&LIBRARY_CALLS);
    Ok(steps)
}

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    // Packed bytes are multiplied as vectors of bytes.
    allow(module, Capabilities::INT8)?;
    let helpers = Helpers::new(module)?;
    for_each_function(module, |function| {
        for op in function.ops() {
            rewrite(function, op, &helpers)?;
        }
        Ok(())
    })?;
    Ok(helpers.define(module)?)
}

fn rewrite(function: &mut Rewriter<'_>, op: OpId, helpers: &Helpers) -> Result<(), Diagnostic> {
    let view = function.op(op);
    let values = match CoreOp::of(view) {
        Some(CoreOp::Builtin(Builtin::Resource(Resource::TextureOf | Resource::SamplerOf))) => {
            return Ok(());
        }
        // The last atomic op that uses it erases it.
        Some(CoreOp::Builtin(Builtin::Texture(TextureOp::TexelPointer))) => {
            if !view.result(0).is_used() {
                function.erase(op);
            }
            return Ok(());
        }
        Some(CoreOp::Builtin(Builtin::Atomic(kind))) => {
            return atomics::rewrite(function, op, kind);
        }
        Some(CoreOp::Builtin(found)) => {
            let operands = function.operands(op);
            builtin(function.before(op), op, found, &operands, helpers)?
        }
        Some(CoreOp::Convert(convert)) => {
            let value = convert.value().id();
            let scalar = function.shape(convert.result().id()).scalar;
            vec![function.before(op).cast(value, scalar)]
        }
        // Between integers of one size a conversion keeps the bits, and is easier to read.
        Some(CoreOp::Bitcast(cast)) => {
            let value = cast.value().id();
            let to = function.shape(cast.result().id());
            let from = function.shape(value);
            if from.lanes != to.lanes || from.scalar.is_float() || to.scalar.is_float() {
                return Ok(());
            }
            vec![function.before(op).cast(value, to.scalar)]
        }
        Some(CoreOp::Insert(found)) => {
            let composite = found.composite().id();
            let value = found.value().id();
            let path = found.indices();
            function.before(op);
            vec![composites::insert(function, composite, &path, value)]
        }
        Some(CoreOp::Construct(_)) => {
            composites::join_lanes(function, op);
            return Ok(());
        }
        Some(CoreOp::Discard(_)) => function.before(op).act(Function::DiscardFragment, &[])?,
        _ => return Ok(()),
    };
    function.replace(op, values);
    Ok(())
}

fn builtin(
    builder: &mut Builder<'_>,
    op: OpId,
    builtin: Builtin,
    operands: &[ValueId],
    helpers: &Helpers,
) -> Result<Vec<ValueId>, Diagnostic> {
    if FloatControls::of(builder.op(op)).no_contraction
        && let Some(value) = unfused::spell_out(builder, builtin, operands)?
    {
        return Ok(vec![value]);
    }
    let value = match builtin {
        Builtin::Unary(kind) => operators::unary(builder, kind, operands[0]),
        Builtin::Binary(kind) => operators::binary(builder, kind, operands[0], operands[1]),
        Builtin::Compare(kind) => builder.call(operators::comparison(kind), operands),
        Builtin::Math(kind) => return math::math(builder, kind, operands),
        Builtin::Geometry(kind) => math::geometry(builder, kind, operands, helpers),
        Builtin::Bits(kind) => math::bits(builder, kind, operands),
        Builtin::Pack(kind) => math::pack(builder, kind, operands, helpers),
        Builtin::Derivative(kind) => builder.call(cooperation::derivative(kind), operands),
        Builtin::Subgroup(kind) => cooperation::subgroup(builder, kind, operands),
        Builtin::Barrier(kind) => return cooperation::barrier(builder, kind),
        Builtin::Texture(kind) => return textures::texture(builder, op, kind, helpers),
        Builtin::Flag(_) | Builtin::Resource(_) | Builtin::Atomic(_) | Builtin::Interpolate(_) => {
            Err(left_over(builder, builtin))
        }
    };
    Ok(vec![value?])
}

/// The error for a builtin that an earlier pass replaces.
fn left_over(builder: &Builder<'_>, builtin: impl Into<Builtin>) -> Diagnostic {
    Diagnostic::error(
        builder.location(),
        format!("Metal has no `{}`", builtin.into().name()),
    )
    .with_help("`--convert-core-to-msl` runs the passes that replace it")
}
