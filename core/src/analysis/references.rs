//! Finds the symbols that ops name.

use crate::definition::Traits;
use crate::{Attr, AttrKind, Context, Location, Node, Op, Text};
use rustc_hash::FxHashSet;

/// The names that follow a `::` anywhere in `top`. Such a reference reaches into a table from
/// outside, so no table can see all the uses of a symbol with one of these names.
pub fn nested_references(top: Op<'_>) -> FxHashSet<Text> {
    let mut references = References::new(top.context());
    if holds_named_table(top) {
        top.walk(&mut |op| references.add(op));
    }
    references.nested
}

fn holds_named_table(top: Op<'_>) -> bool {
    let mut pending = vec![top];
    while let Some(table) = pending.pop() {
        for child in table.children() {
            let may_be_table = child.def().is_none_or(|def| def.has(Traits::SYMBOL_TABLE));
            if may_be_table && child.symbol_name().is_some() {
                return true;
            }
            if may_be_table {
                pending.push(child);
            }
        }
    }
    false
}

/// The symbol references in some ops, however deep in their attributes and types. Each is found once.
#[derive(Debug)]
pub struct References<'a> {
    context: &'a Context,
    seen: FxHashSet<Node>,
    /// The first name of each reference.
    roots: Vec<Text>,
    /// The names after a `::`.
    nested: FxHashSet<Text>,
}

impl<'a> References<'a> {
    /// None so far.
    pub fn new(context: &'a Context) -> Self {
        Self {
            context,
            seen: FxHashSet::default(),
            roots: Vec::new(),
            nested: FxHashSet::default(),
        }
    }

    /// Adds what `op` holds itself, without the ops inside it.
    pub fn add(&mut self, op: Op<'_>) {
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

    /// Takes the first name of each reference that has been found since the last call.
    pub fn take_names(&mut self) -> Vec<Text> {
        std::mem::take(&mut self.roots)
    }

    pub(crate) fn add_attr(&mut self, attr: Attr) {
        self.add_node(attr.into());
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
