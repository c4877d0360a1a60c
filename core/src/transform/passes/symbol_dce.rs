//! Erases the symbols that nothing outside can see and nothing that stays refers to.

use crate::analysis::{References, nested_references};
use crate::definition::{Interface, Traits};
use crate::dialects::builtin::VISIBILITY;
use crate::transform::{Pass, PassOptions, Rewriter, for_each_body};
use crate::{Block, Diagnostic, Module, Op, OpId, Text};
use rustc_hash::{FxHashMap, FxHashSet};

/// `--symbol-dce`
pub static SYMBOL_DCE: Pass = Pass::new(
    "symbol-dce",
    "Erases the private symbols that nothing refers to.",
    run,
)
.group(super::GROUP);

/// Says which symbols may be erased once nothing refers to them. For an op without this
/// interface, those are the ones whose `sym_visibility` is `"private"`.
#[derive(Clone, Copy, Debug)]
pub struct Linkage {
    /// Whether nothing outside the symbol's table can tell that it is gone.
    pub is_discardable: fn(Op<'_>) -> bool,
}

impl Interface for Linkage {
    fn name(&self) -> &'static str {
        "Linkage"
    }
}

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    let reached_into = nested_references(module.top());
    for_each_body(module, |rewriter| {
        if let Some(table) = rewriter.owner()
            && table.has(Traits::SYMBOL_TABLE)
        {
            for op in unreferenced(rewriter, table, &reached_into) {
                rewriter.erase(op);
            }
        }
        Ok(())
    })
}

impl Op<'_> {
    /// Whether the op is a symbol that may be erased once nothing refers to it.
    pub fn is_discardable(self) -> bool {
        if !self.has(Traits::SYMBOL) || self.results().any(|result| result.is_used()) {
            return false;
        }
        if let Some(linkage) = self.interface::<Linkage>() {
            return (linkage.is_discardable)(self);
        }
        let visibility = self.attr(VISIBILITY.name());
        visibility.and_then(|value| value.as_str(self.context())) == Some("private")
    }
}

fn unreferenced(
    rewriter: &Rewriter<'_>,
    table: Op<'_>,
    reached_into: &FxHashSet<Text>,
) -> Vec<OpId> {
    let mut children = Vec::new();
    for &root in rewriter.body().roots() {
        children.extend(rewriter.region(root).blocks().flat_map(Block::ops));
    }
    // The discardable symbols that nothing is yet known to refer to, and the ops that stay.
    let mut unproven: FxHashMap<Text, Op<'_>> = FxHashMap::default();
    let mut pending = Vec::new();
    for &op in &children {
        match op.symbol_name() {
            Some(name) if op.is_discardable() && !reached_into.contains(&name) => {
                unproven.insert(name, op);
            }
            _ => pending.push(op),
        }
    }
    let mut references = References::new(rewriter.context());
    references.add(table);
    loop {
        for name in references.take_names() {
            if let Some(symbol) = unproven.remove(&name) {
                pending.push(symbol);
            }
        }
        let Some(op) = pending.pop() else { break };
        references.add(op);
        if !op.has(Traits::SYMBOL_TABLE) {
            pending.extend(op.children());
        }
    }
    children.retain(|op| {
        op.symbol_name()
            .is_some_and(|name| unproven.contains_key(&name))
    });
    children.into_iter().map(Op::id).collect()
}
