//! A vertex function has no SIMD-group functions, so each vertex is a subgroup of its own.

use super::needs_subgroup;
use koine_core::attributes::Stage;
use koine_core::builtins::Subgroup;
use koine_core::ops::{CoreModule, Func};
use koine_core::types::Scalar;
use koine_core::{Build, References};
use koine_ir::transform::Rewriter;
use koine_ir::{Diagnostic, Op, OpId, Text};
use rustc_hash::FxHashSet;

/// The symbols that a vertex entry point reaches.
///
/// # Errors
/// If one of them needs a subgroup, and another stage reaches it too.
pub(super) fn functions(module: CoreModule<'_>) -> Result<FxHashSet<Text>, Diagnostic> {
    let references = References::of(module)?;
    let mut vertex_entries = Vec::new();
    let mut other_entries = Vec::new();
    for entry in module.entry_points() {
        if entry.stage() == Some(Stage::Vertex) {
            vertex_entries.push(entry.sym_name());
        } else {
            other_entries.push(entry.sym_name());
        }
    }
    let of_vertices = reached_names(&references, &vertex_entries);
    let of_others = reached_names(&references, &other_entries);
    for function in references.in_order().rev().filter_map(Func::of) {
        let name = function.sym_name();
        if of_vertices.contains(&name) && of_others.contains(&name) {
            check_shared(function)?;
        }
    }
    Ok(of_vertices)
}

fn reached_names(references: &References<'_>, entries: &[Text]) -> FxHashSet<Text> {
    let reached = references.reachable_from_all(entries);
    reached.into_iter().filter_map(Op::symbol_name).collect()
}

fn check_shared(function: Func<'_>) -> Result<(), Diagnostic> {
    let mut first = None;
    function.walk(&mut |op| {
        if first.is_none() && needs_subgroup(op) {
            first = Some(op);
        }
    });
    let Some(op) = first else {
        return Ok(());
    };
    let why = "is shared by a vertex function, which has no SIMD-group in Metal, and another stage";
    Err(op
        .error(why)
        .with_help("give each stage a function of its own"))
}

/// Replaces `op`, if it needs a subgroup, by what it gives in a subgroup of one.
pub(super) fn rewrite(function: &mut Rewriter<'_>, op: OpId) -> Result<(), Diagnostic> {
    let view = function.op(op);
    let Some(kind) = Subgroup::of(view) else {
        if needs_subgroup(view) {
            function.erase(op);
        }
        return Ok(());
    };
    view.require(
        !kind.is_of_quad(),
        "needs a quad, which a vertex function lacks in Metal",
    )?;
    let operands = function.operands(op);
    let shape = function.shape(view.result(0).id());
    function.before(op);
    let value = match kind {
        Subgroup::Elect => function.constant(true),
        Subgroup::Ballot => {
            let lanes = [
                function.convert(operands[0], Scalar::U32),
                function.splat_int(Scalar::U32.lanes(3), 0),
            ];
            let ty = shape.ty(function.context());
            function.construct(ty, &lanes)
        }
        Subgroup::ExclusiveAdd => function.splat_int(shape, 0),
        Subgroup::ExclusiveMul => function.splat_int(shape, 1),
        _ => operands[0],
    };
    function.replace(op, [value]);
    Ok(())
}
