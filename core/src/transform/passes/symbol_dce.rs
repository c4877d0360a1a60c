//! Erases the symbols that nothing outside can see and nothing that stays refers to.

use crate::definition::{Interface, Traits};
use crate::dialects::builtin::VISIBILITY;
use crate::transform::{Pass, PassOptions, Rewriter, for_each_body};
use crate::{AttrKind, Block, Context, Diagnostic, Location, Module, Node, Op, OpId, Text};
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
    // `@table::@symbol` reaches into a table from outside, so such a name stays wherever it is defined.
    let mut everywhere = References::new(module.context());
    module.top().walk(&mut |op| everywhere.add(op));
    let reached_into = everywhere.nested;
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

fn is_discardable(op: Op<'_>) -> bool {
    if !op.has(Traits::SYMBOL) || op.results().any(|result| result.is_used()) {
        return false;
    }
    if let Some(linkage) = op.interface::<Linkage>() {
        return (linkage.is_discardable)(op);
    }
    let visibility = op.attr(VISIBILITY.name());
    visibility.and_then(|value| value.as_str(op.context())) == Some("private")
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
            Some(name) if is_discardable(op) && !reached_into.contains(&name) => {
                unproven.insert(name, op);
            }
            _ => pending.push(op),
        }
    }
    let mut references = References::new(rewriter.context());
    references.add(table);
    loop {
        for name in references.roots.drain(..) {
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

/// The symbol references in some ops, however deep in their attributes and types.
struct References<'a> {
    context: &'a Context,
    seen: FxHashSet<Node>,
    /// The first name of each reference.
    roots: Vec<Text>,
    /// The names after a `::`.
    nested: FxHashSet<Text>,
}

impl<'a> References<'a> {
    fn new(context: &'a Context) -> Self {
        Self {
            context,
            seen: FxHashSet::default(),
            roots: Vec::new(),
            nested: FxHashSet::default(),
        }
    }

    /// Adds what `op` holds itself, without the ops inside it.
    fn add(&mut self, op: Op<'_>) {
        let arguments = op
            .regions()
            .flat_map(|region| region.blocks())
            .flat_map(|block| block.arguments());
        for value in op.results().chain(arguments) {
            self.add_node(value.ty().into());
        }
        if let Some(properties) = op.opaque_properties() {
            self.add_node(properties.into());
        }
        self.add_node(op.attributes().into());
        if let Location::Compound(location) = op.location() {
            self.add_node(location.into());
        }
    }

    fn add_node(&mut self, node: Node) {
        if !self.seen.insert(node) {
            return;
        }
        let mut pending = vec![node];
        while let Some(node) = pending.pop() {
            if let Node::Attr(attr) = node
                && let AttrKind::SymbolRef { root, nested } = attr.kind(self.context)
            {
                self.roots.push(*root);
                self.nested.extend(nested);
            }
            node.for_each_child(self.context, |child| {
                if self.seen.insert(child) {
                    pending.push(child);
                }
            });
        }
    }
}
