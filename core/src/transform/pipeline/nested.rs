//! Runs a pass on the ops of one name inside a module, on several threads.
//!
//! The body of each is lent to a module of its own, under a copy of the op. What is left of the
//! outer module is shared by the threads, which look symbols up in it.

use crate::definition::Traits;
use crate::transform::bodies::give_back;
use crate::{Body, Diagnostic, InsertPoint, Location, Module, NewOp, Op, OpId, Text, threads};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The anchor that stands for every op that can be one.
const ANY: &str = "any";

type Change<'f> = dyn Fn(&mut Module) -> Result<(), Vec<Diagnostic>> + Sync + 'f;

/// A module whose top-level op has lent out some of the ops directly inside it.
#[derive(Clone, Debug)]
pub(crate) struct Surroundings {
    module: Module,
    symbols: FxHashMap<Text, OpId>,
}

impl Surroundings {
    fn new(module: Module) -> Self {
        let mut symbols = FxHashMap::default();
        for op in module.top().children() {
            if let Some(name) = op.symbol_name() {
                symbols.insert(name, op.id());
            }
        }
        Self { module, symbols }
    }

    /// The op around those that were lent.
    pub(crate) fn parent(&self) -> Op<'_> {
        self.module.top()
    }

    /// The nearest symbol table.
    pub(crate) fn symbol_table(&self) -> Option<Op<'_>> {
        Some(self.nearest_table()?.parent())
    }

    /// The op that defines `name` in the nearest symbol table.
    pub(crate) fn lookup(&self, name: Text) -> Option<Op<'_>> {
        let table = self.nearest_table()?;
        let symbol = *table.symbols.get(&name)?;
        let parent = table.parent();
        let body = parent.body().inner(parent.id()).unwrap_or(parent.body());
        Some(body.op(parent.context(), symbol))
    }

    fn nearest_table(&self) -> Option<&Self> {
        if self.parent().has(Traits::SYMBOL_TABLE) {
            return Some(self);
        }
        self.module.surroundings.as_ref()?.nearest_table()
    }
}

/// An error unless the top-level op is the one that a pipeline was written for.
pub(super) fn check_top(module: &Module, anchor: &str) -> Result<(), Diagnostic> {
    let top = module.top();
    if anchor == ANY || anchor == top.name() {
        return Ok(());
    }
    let name = top.name();
    let message = format!("the pipeline starts at `{anchor}`, and the top-level op is `{name}`");
    let help = format!("to reach the ops inside, write `{name}({anchor}(...))`");
    Err(Diagnostic::error(Location::Unknown, message).with_help(help))
}

/// Calls `change` on each op that `anchors` lead to. Errors come in the order of the ops.
pub(super) fn run(
    module: &mut Module,
    anchors: &[String],
    change: &Change<'_>,
) -> Result<(), Vec<Diagnostic>> {
    let Some((anchor, deeper)) = anchors.split_first() else {
        return change(module);
    };
    let targets = find_targets(module.top(), anchor).map_err(|error| vec![error])?;
    let targets: Vec<OpId> = targets.into_iter().map(Op::id).collect();
    let mut parts: Vec<Module> = targets.iter().map(|&op| lend(module, op)).collect();

    let stand_in = Module::build(module.context(), module.top().location(), |_, _| {});
    let surroundings = Arc::new(Surroundings::new(std::mem::replace(module, stand_in)));
    let outcomes = threads::map(&mut parts, |part| {
        part.surroundings = Some(Arc::clone(&surroundings));
        let outcome = run(part, deeper, change);
        part.surroundings = None;
        outcome
    });
    *module = Arc::unwrap_or_clone(surroundings).module;

    let mut errors: Vec<_> = outcomes
        .into_iter()
        .filter_map(Result::err)
        .flatten()
        .collect();
    for (op, part) in targets.into_iter().zip(parts) {
        if let Err(error) = take_back(module, op, part) {
            errors.push(error);
        }
    }
    if errors.is_empty() {
        Ok(())
    } else {
        Err(errors)
    }
}

/// A copy of each op that `anchors` lead to, as the top-level op of a module.
pub(super) fn copy_targets(module: &Module, anchors: &[String]) -> Vec<Module> {
    let mut targets = vec![module.top()];
    for anchor in anchors {
        let mut inside = Vec::new();
        for parent in targets {
            inside.extend(find_targets(parent, anchor).unwrap_or_default());
        }
        targets = inside;
    }
    let mut copies = Vec::new();
    for op in targets {
        let inner = op.body().inner(op.id()).expect("a target is isolated");
        copies.push(module_of(op, inner.clone()));
    }
    copies
}

fn find_targets<'a>(parent: Op<'a>, anchor: &str) -> Result<Vec<Op<'a>>, Diagnostic> {
    if anchor == ANY {
        return Ok(parent.children().filter(|&op| stands_alone(op)).collect());
    }
    if parent.context().registry().op(anchor).is_none() {
        let message = format!("a pipeline is nested in `{anchor}`, which is no registered op");
        return Err(Diagnostic::error(Location::Unknown, message));
    }
    let mut targets = Vec::new();
    for op in parent.children().filter(|op| op.name() == anchor) {
        op.require(
            stands_alone(op),
            "cannot have a pipeline nested in it: that needs an op which is isolated from above, and has no operands or results",
        )?;
        targets.push(op);
    }
    Ok(targets)
}

/// Whether nothing but symbols ties `op` to what is around it.
fn stands_alone(op: Op<'_>) -> bool {
    op.body().inner(op.id()).is_some()
        && op.operands().is_empty()
        && op.results().is_empty()
        && op.successors().len() == 0
}

/// An op like `op`, which [stands alone](stands_alone), around another body.
fn like(op: Op<'_>, inner: Body) -> NewOp<'_> {
    let mut new = NewOp::named(op.context(), op.op_name(), op.location());
    new.attrs(op.attrs().iter().copied()).inner(inner);
    new
}

fn module_of(op: Op<'_>, inner: Body) -> Module {
    let mut body = Body::new();
    let top = like(op, inner).create(&mut body);
    Module::new(op.context(), body, top)
}

/// The body that stores the ops directly inside `parent`.
fn body_inside(body: &mut Body, parent: OpId) -> &mut Body {
    if body.inner(parent).is_none() {
        return body;
    }
    body.inner_mut(parent).expect("the op is isolated")
}

fn lend(module: &mut Module, op: OpId) -> Module {
    let (context, body, top) = module.parts_mut();
    let body = body_inside(body, top);
    let inner = body.lend_inner(op).expect("a target is isolated");
    module_of(body.op(context, op), inner)
}

/// Makes `op` what the top-level op of `part` has become.
fn take_back(module: &mut Module, op: OpId, mut part: Module) -> Result<(), Diagnostic> {
    module.warn(part.take_warnings());
    module.aliases_mut().append(part.aliases_mut());
    module.resources_mut().append(part.resources_mut());
    part.top().require(
        stands_alone(part.top()),
        "cannot take the place of the op that a pipeline is nested in",
    )?;
    let (_, part_body, part_top) = part.parts_mut();
    let inner = part_body.lend_inner(part_top).expect("the op is isolated");
    let changed = part.top();

    let (context, body, top) = module.parts_mut();
    let body = body_inside(body, top);
    if body.op(context, op).op_name() != changed.op_name() {
        like(changed, inner).insert(body, InsertPoint::Before(op));
        body.erase(op);
        return Ok(());
    }
    body.set_attributes(op, changed.attributes());
    body.set_location(op, changed.location());
    give_back(context, body, op, inner)
}
