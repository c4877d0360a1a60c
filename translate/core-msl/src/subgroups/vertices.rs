//! A vertex function has no SIMD-group functions, so each vertex is a subgroup of its own.

use super::needs_subgroup;
use koine_core::attributes::Stage;
use koine_core::builtins::Subgroup;
use koine_core::ops::{CoreModule, Func};
use koine_core::types::Scalar;
use koine_core::{Build, References};
use koine_ir::transform::Rewriter;
use koine_ir::{Diagnostic, OpId, Text};
use rustc_hash::FxHashSet;

/// The symbols that a vertex entry point reaches.
///
/// # Errors
/// If one of them needs a subgroup, and another stage reaches it too.
pub(super) fn functions(module: CoreModule<'_>) -> Result<FxHashSet<Text>, Diagnostic> {
    let references = References::of(module)?;
    let mut of_vertices = FxHashSet::default();
    let mut of_others = FxHashSet::default();
    for symbol in references.in_order().rev() {
        let Some(name) = symbol.symbol_name() else {
            continue;
        };
        match Func::of(symbol).and_then(Func::stage) {
            Some(Stage::Vertex) => {
                of_vertices.insert(name);
            }
            Some(_) => {
                of_others.insert(name);
            }
            None => {}
        }
        for reached in [&mut of_vertices, &mut of_others] {
            if reached.contains(&name) {
                reached.extend(
                    references
                        .used_by(name)
                        .filter_map(|used| used.symbol_name()),
                );
            }
        }
        if of_vertices.contains(&name) && of_others.contains(&name) {
            let mut uses = Vec::new();
            symbol.walk(&mut |op| {
                if needs_subgroup(op) {
                    uses.push(op);
                }
            });
            if let Some(first) = uses.first() {
                let error =
                    first.error("is shared by a vertex function, which has no SIMD-group in Metal, and another stage");
                return Err(error.with_help("give each stage a function of its own"));
            }
        }
    }
    Ok(of_vertices)
}

/// Replaces `op`, if it needs a subgroup, by what it gives in a subgroup of one.
pub(super) fn rewrite(function: &mut Rewriter<'_>, op: OpId) -> Result<(), Diagnostic> {
    use Subgroup::*;
    let view = function.op(op);
    let Some(kind) = Subgroup::of(view) else {
        if needs_subgroup(view) {
            function.erase(op);
        }
        return Ok(());
    };
    let is_quad = matches!(
        kind,
        QuadBroadcast | QuadSwapX | QuadSwapY | QuadSwapDiagonal
    );
    view.require(
        !is_quad,
        "needs a quad, which a vertex function lacks in Metal",
    )?;
    let operands = function.operands(op);
    let shape = function.shape(view.result(0).id());
    function.before(op);
    let value = match kind {
        Elect => function.constant(true),
        Ballot => {
            let lanes = [
                function.convert(operands[0], Scalar::U32),
                function.splat_int(Scalar::U32.lanes(3), 0),
            ];
            let ty = shape.ty(function.context());
            function.construct(ty, &lanes)
        }
        ExclusiveAdd => function.splat_int(shape, 0),
        ExclusiveMul => function.splat_int(shape, 1),
        _ => operands[0],
    };
    function.replace(op, [value]);
    Ok(())
}
