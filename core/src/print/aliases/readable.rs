//! The aliases of the readable style: those that the input had, and those that a definition asks for.

use super::Aliases;
use crate::limits::with_stack;
use crate::syntax::is_value_name;
use crate::{Attr, AttrKind, Context, Module, Node, Op, Type, TypeKind};
use rustc_hash::{FxHashMap, FxHashSet};

struct Collector<'a> {
    context: &'a Context,
    seen_types: Vec<bool>,
    seen_attrs: Vec<bool>,
    given: FxHashMap<Node, &'a str>,
    taken: FxHashSet<String>,
    /// How many types have been named after each suggestion.
    counts: FxHashMap<String, u32>,
    aliases: Aliases,
    /// How many aliases there are if all are used. The walk ends once it has found that many.
    most: usize,
}

pub(super) fn collect(module: &Module) -> Aliases {
    let context = module.context();
    let mut collector = Collector {
        context,
        seen_types: vec![false; context.tables.types.len()],
        seen_attrs: vec![false; context.tables.attrs.len()],
        given: FxHashMap::default(),
        taken: FxHashSet::default(),
        counts: FxHashMap::default(),
        aliases: Aliases::default(),
        most: 0,
    };
    for alias in module.aliases().iter().filter(|alias| deserves_alias(context, alias.target)) {
        let name = alias.name.as_str(context);
        if is_value_name(name) && !name.contains('.') && collector.taken.insert(with_sigil(alias.target, name)) {
            collector.given.entry(alias.target).or_insert(name);
        }
    }
    let asks = |&ty: &Type| ty.as_dialect(context).is_some_and(|(def, _)| def.alias.is_some());
    let asking = context.types().filter(asks).filter(|&ty| !collector.given.contains_key(&ty.into())).count();
    collector.most = collector.given.len() + asking;
    collector.op(module.top());
    Aliases { leading: collector.aliases.names.len(), ..collector.aliases }
}

/// An alias stands for every use of its target, so one for `f32` or `1` would spread everywhere.
fn deserves_alias(context: &Context, node: Node) -> bool {
    match node {
        Node::Type(ty) => {
            ty.bit_width(context).is_none() && !matches!(ty.kind(context), TypeKind::None | TypeKind::Function { .. })
        }
        Node::Attr(attr) => match attr.kind(context) {
            AttrKind::Array(items) => !items.is_empty(),
            AttrKind::Dictionary(entries) => !entries.is_empty(),
            AttrKind::Unit | AttrKind::Integer { .. } | AttrKind::Float { .. } | AttrKind::String { .. } => false,
            AttrKind::Type(_) | AttrKind::SymbolRef { .. } | AttrKind::Location(_) => false,
            _ => true,
        },
    }
}

fn with_sigil(node: Node, name: &str) -> String {
    format!("{}{name}", if matches!(node, Node::Type(_)) { '!' } else { '#' })
}

impl Collector<'_> {
    #[inline]
    fn op(&mut self, op: Op<'_>) {
        op.attrs().iter().for_each(|entry| self.visit(entry.value.into()));
        op.results().types().for_each(|ty| self.visit(ty.into()));
        op.opaque_properties().into_iter().for_each(|properties: Attr| self.visit(properties.into()));
        if op.regions().len() != 0 {
            with_stack(|| self.inside(op));
        }
    }

    fn inside(&mut self, op: Op<'_>) {
        for block in op.regions().flat_map(|region| region.blocks()) {
            block.arguments().types().for_each(|ty| self.visit(ty.into()));
            for op in block.ops() {
                if self.aliases.names.len() == self.most {
                    return;
                }
                self.op(op);
            }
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
        if let Some(name) = self.given.get(&node).map(|name| with_sigil(node, name)).or_else(|| self.suggested(node)) {
            self.aliases.names.insert(node, name);
        }
    }

    fn suggested(&mut self, node: Node) -> Option<String> {
        let Node::Type(ty) = node else { return None };
        let suggestion = ty.as_dialect(self.context)?.0.alias?(self.context, ty);
        let mut name: String = suggestion.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
        if !name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
            name.insert(0, '_');
        }
        let count = self.counts.entry(name.clone()).or_default();
        let mut numbered = std::iter::repeat_with(|| {
            *count += 1;
            if *count == 1 { format!("!{name}") } else { format!("!{name}${count}") }
        });
        numbered.find(|name| !self.taken.contains(name))
    }
}
