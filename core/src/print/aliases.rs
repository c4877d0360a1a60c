//! Chooses the types that are declared once, at the top, and names them.

use super::{Options, Printer, Style};
use crate::limits::with_stack;
use crate::{Attr, Context, Module, Node, Op};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Each alias comes after those inside it.
#[derive(Default)]
pub(super) struct Aliases(IndexMap<Node, String, FxBuildHasher>);

struct Collector<'a> {
    context: &'a Context,
    seen_types: Vec<bool>,
    seen_attrs: Vec<bool>,
    name_counts: FxHashMap<String, u32>,
    aliases: Aliases,
}

impl Aliases {
    pub(super) fn collect(module: &Module, options: Options) -> Self {
        if options.is_local || options.style == Style::Mlir {
            return Self::default();
        }
        let context = module.context();
        let (seen_types, seen_attrs) =
            (vec![false; context.tables.types.len()], vec![false; context.tables.attrs.len()]);
        let mut collector =
            Collector { context, seen_types, seen_attrs, name_counts: FxHashMap::default(), aliases: Self::default() };
        module.top().walk(&mut |op| collector.op(op));
        collector.aliases
    }
}

impl Collector<'_> {
    fn op(&mut self, op: Op<'_>) {
        if op.attributes() != Attr::EMPTY_DICTIONARY {
            self.visit(op.attributes().into());
        }
        op.results().types().for_each(|ty| self.visit(ty.into()));
        op.opaque_properties().into_iter().for_each(|properties| self.visit(properties.into()));
        for block in op.regions().flat_map(|region| region.blocks()) {
            block.arguments().types().for_each(|ty| self.visit(ty.into()));
        }
    }

    #[inline]
    fn visit(&mut self, node: Node) {
        let seen = match node {
            Node::Type(ty) => &mut self.seen_types[ty.index()],
            Node::Attr(attr) => &mut self.seen_attrs[attr.index()],
        };
        if !std::mem::replace(seen, true) {
            self.first_visit(node);
        }
    }

    fn first_visit(&mut self, node: Node) {
        let context = self.context;
        with_stack(|| node.for_each_child(context, |child| self.visit(child)));
        let Node::Type(ty) = node else { return };
        let Some(suggest) = ty.as_dialect(context).and_then(|(def, _)| def.alias) else { return };
        let mut name: String =
            suggest(context, ty).chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
        if !name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
            name.insert(0, '_');
        }
        let count = *self.name_counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        self.aliases.0.insert(node, if count == 1 { format!("!{name}") } else { format!("!{name}${count}") });
    }
}

impl Printer<'_> {
    /// Prints the alias of `node`, if it has one that is already defined.
    pub(super) fn alias(&mut self, node: Node) -> bool {
        let found = self
            .shared
            .aliases
            .0
            .get_full(&node)
            .filter(|&(index, ..)| self.defined_aliases.is_none_or(|defined| index < defined));
        found.map(|(.., name)| self.text(name)).is_some()
    }

    pub(super) fn alias_definitions(&mut self) {
        for (index, (&node, name)) in self.shared.aliases.0.iter().enumerate() {
            self.defined_aliases = Some(index);
            self.text(name).text(" = ");
            match node {
                Node::Type(ty) => self.ty(ty),
                Node::Attr(attr) => self.attr(attr),
            };
            self.text("\n").flush_if_full();
        }
        self.defined_aliases = None;
    }
}
