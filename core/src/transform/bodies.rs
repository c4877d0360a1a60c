//! Changes the bodies of a module on several threads.
//!
//! The bodies inside one body are lifted out of it while they change. What is left can be shared
//! by all the threads, and is what they look symbols up in.

use super::Rewriter;
use crate::definition::Traits;
use crate::limits::with_stack;
use crate::verify::Scope;
use crate::{Body, Context, Diagnostic, Module, Op, OpId, threads};

type Changed = Result<(), Diagnostic>;

/// Calls `change` on each function that has a body, on several threads. Errors come in the order
/// of the functions.
///
/// Through [`Rewriter::scope`] it can read the symbols of the module. Every function looks like a
/// declaration there, so no output can depend on which ran first.
pub fn for_each_function(
    module: &mut Module,
    change: impl Fn(&mut Rewriter<'_>) -> Changed + Sync,
) -> Result<(), Vec<Diagnostic>> {
    for_each_body(module, |rewriter| {
        let is_function = rewriter
            .owner()
            .is_some_and(|owner| owner.has(Traits::FUNCTION));
        if is_function && rewriter.entry().is_some() {
            change(rewriter)
        } else {
            Ok(())
        }
    })
}

/// Calls `change` on the body of each isolated op, modules included, after those inside it.
/// In a module's own body the scope has no symbols, since that body is the one being changed.
pub fn for_each_body(
    module: &mut Module,
    change: impl Fn(&mut Rewriter<'_>) -> Changed + Sync,
) -> Result<(), Vec<Diagnostic>> {
    let (context, body, top) = module.parts_mut();
    let mut ops = body.ops_inside(top);
    ops.insert(0, top);
    let mut lifted = lift(body, ops);
    let errors = visit_lifted(context, body, &mut lifted, &Scope::default(), &change);
    put_back(body, lifted);
    if errors.is_empty() {
        Ok(())
    } else {
        Err(errors)
    }
}

type Change<'f> = dyn Fn(&mut Rewriter<'_>) -> Changed + Sync + 'f;

fn visit<'a>(
    owner: Op<'a>,
    body: &mut Body,
    outer: &Scope<'a>,
    change: &Change<'_>,
) -> Vec<Diagnostic> {
    let context = owner.context();
    let mut errors = Vec::new();
    if body.inner_count() > 0 {
        let mut lifted = lift(body, body.all_ops());
        errors = with_stack(|| {
            visit_lifted(
                context,
                body,
                &mut lifted,
                &outer.inside_body(owner, body),
                change,
            )
        });
        put_back(body, lifted);
    }
    if errors.is_empty() {
        errors.extend(change(&mut Rewriter::within(owner, body, &outer.inside(owner))).err());
    }
    errors
}

fn visit_lifted<'a>(
    context: &'a Context,
    body: &'a Body,
    lifted: &mut [(OpId, Body)],
    scope: &Scope<'a>,
    change: &Change<'_>,
) -> Vec<Diagnostic> {
    let job = |(op, inner): &mut (OpId, Body)| visit(body.op(context, *op), inner, scope, change);
    threads::map(lifted, job).into_iter().flatten().collect()
}

fn lift(body: &mut Body, ops: Vec<OpId>) -> Vec<(OpId, Body)> {
    let take = |op| {
        let inner = body.inner_mut(op)?;
        Some((
            op,
            std::mem::replace(inner, Body::with_roots(inner.roots().len())),
        ))
    };
    ops.into_iter().filter_map(take).collect()
}

fn put_back(body: &mut Body, lifted: Vec<(OpId, Body)>) {
    for (op, inner) in lifted {
        body.replace_inner(op, inner);
    }
}
