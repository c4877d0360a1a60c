//! Changes the bodies of a module on several threads.
//!
//! The bodies inside one body are lent out of it while they change. What is left can be shared
//! by all the threads, and is what they look symbols up in.

use super::Rewriter;
use crate::definition::Traits;
use crate::limits::with_stack;
use crate::verify::Scope;
use crate::{Body, Context, Diagnostic, Module, Op, OpId, threads};

type Change<'f> = dyn Fn(&mut Rewriter<'_>) -> Result<(), Diagnostic> + Sync + 'f;

/// Calls `change` on each function that has a body, on several threads. Errors come in the order
/// of the functions.
///
/// Through [`Rewriter::scope`] it can read the symbols of the module, with their attributes. Looking
/// inside a function there is an error, since another thread may be changing them. To read
/// a callee, use [`for_each_body`] or a clone of the module.
pub fn for_each_function(
    module: &mut Module,
    change: impl Fn(&mut Rewriter<'_>) -> Result<(), Diagnostic> + Sync,
) -> Result<(), Vec<Diagnostic>> {
    for_each_isolated(module, |rewriter| {
        let is_function = rewriter
            .owner()
            .is_some_and(|owner| owner.has(Traits::FUNCTION));
        if is_function && rewriter.entry().is_some() {
            change(rewriter)?;
        }
        Ok(())
    })
}

/// Calls `change` on the body of each isolated op, modules included, after those inside it.
/// In a module's own body the scope has no symbols, since that body is the one being changed.
///
/// It is an error if the top-level op holds ops and is not isolated, since those are in no such body.
pub fn for_each_body(
    module: &mut Module,
    change: impl Fn(&mut Rewriter<'_>) -> Result<(), Diagnostic> + Sync,
) -> Result<(), Vec<Diagnostic>> {
    let top = module.top();
    if top.body().inner(top.id()).is_none() && top.children().next().is_some() {
        let error = top.error("is not isolated from above, so this pass cannot start at it");
        return Err(vec![
            error.with_help("put it inside a module or a function"),
        ]);
    }
    for_each_isolated(module, change)
}

/// The same as [`for_each_body`], for a caller that misses nothing outside the isolated ops.
pub(super) fn for_each_isolated(
    module: &mut Module,
    change: impl Fn(&mut Rewriter<'_>) -> Result<(), Diagnostic> + Sync,
) -> Result<(), Vec<Diagnostic>> {
    let surroundings = module.surroundings.clone();
    let scope = Scope::of_top(surroundings.as_deref());
    let (context, body, top) = module.parts_mut();
    let mut ops = body.ops_inside(top);
    ops.insert(0, top);
    let mut loans = lend(body, ops);
    let mut errors = visit_each(context, body, &mut loans, &scope, &change);
    end_loans(context, body, loans, &mut errors);
    if errors.is_empty() {
        Ok(())
    } else {
        Err(errors)
    }
}

impl Rewriter<'_> {
    /// Calls `change` on the body of each of `ops`, which are isolated ops of this body, on several
    /// threads. It also gets the op's position in `ops`. The results are in order.
    ///
    /// The rest of this body can be read through the [owner](Self::owner), other functions included.
    pub fn for_each_inner<R: Send>(
        &mut self,
        ops: &[OpId],
        change: impl Fn(usize, &mut Rewriter<'_>) -> R + Sync + Send,
    ) -> Vec<R> {
        let context = self.context();
        let outer = self.scope();
        let mut loans = lend(self.body_mut(), ops.to_vec());
        assert_eq!(loans.len(), ops.len(), "each op must be isolated");
        let body = self.body();
        let results = threads::map(loans.iter_mut().enumerate(), |(index, loan)| {
            let owner = body.op(context, loan.owner);
            let scope = outer.inside(owner);
            change(index, &mut Rewriter::within(owner, &mut loan.body, &scope))
        });
        for loan in loans {
            self.body_mut().replace_inner(loan.owner, loan.body);
        }
        results
    }
}

/// The body of an isolated op, while it is out of that op.
struct Loan {
    owner: OpId,
    body: Body,
}

fn visit<'a>(
    owner: Op<'a>,
    body: &mut Body,
    outer: &Scope<'a>,
    change: &Change<'_>,
) -> Vec<Diagnostic> {
    let context = owner.context();
    if body.inner_count() > 0 {
        let mut loans = lend(body, body.all_ops());
        let scope = outer.inside_body(owner, body);
        let mut errors = with_stack(|| visit_each(context, body, &mut loans, &scope, change));
        end_loans(context, body, loans, &mut errors);
        if !errors.is_empty() {
            return errors;
        }
    }
    let scope = outer.inside(owner);
    match change(&mut Rewriter::within(owner, body, &scope)) {
        Ok(()) => Vec::new(),
        Err(error) => vec![error],
    }
}

fn visit_each<'a>(
    context: &'a Context,
    body: &'a Body,
    loans: &mut [Loan],
    scope: &Scope<'a>,
    change: &Change<'_>,
) -> Vec<Diagnostic> {
    let errors = threads::map(loans, |loan| {
        visit(body.op(context, loan.owner), &mut loan.body, scope, change)
    });
    errors.into_iter().flatten().collect()
}

fn lend(body: &mut Body, ops: Vec<OpId>) -> Vec<Loan> {
    let mut loans = Vec::new();
    for owner in ops {
        if let Some(body) = body.lend_inner(owner) {
            loans.push(Loan { owner, body });
        }
    }
    loans
}

fn end_loans(context: &Context, body: &mut Body, loans: Vec<Loan>, errors: &mut Vec<Diagnostic>) {
    for loan in loans {
        if let Err(error) = give_back(context, body, loan.owner, loan.body) {
            errors.push(error);
        }
    }
}

/// Gives `owner` the body that it lent. It is an error if a pass has meanwhile taken it for a declaration.
pub(super) fn give_back(
    context: &Context,
    body: &mut Body,
    owner: OpId,
    inner: Body,
) -> Result<(), Diagnostic> {
    let stand_in = body.replace_inner(owner, inner);
    let owner = body.op(context, owner);
    if owner.has(Traits::FUNCTION) && stand_in.is_some_and(|stand_in| stand_in.has_misled()) {
        let error = owner.error("is looked into by a pass that changes each function on its own");
        return Err(error.with_help(
            "such a pass can read only the attributes of other functions; to see inside them, it must use `for_each_body` on the whole module, or a clone of that",
        ));
    }
    Ok(())
}
