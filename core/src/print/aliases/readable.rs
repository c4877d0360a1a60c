//! The aliases of the readable style: those that the input had, those that a definition asks for, and
//! those that keep a large constant from being repeated.

use super::Aliases;
use super::constants::repeated_constants;
use crate::limits::with_stack;
use crate::syntax::is_value_name;
use crate::{AttrKind, Context, Module, NameStyle, Namer, Node, Op, Text, Type, TypeKind};
use rustc_hash::FxHashMap;

/// How many parts the bodies of identified types that lead to a cycle may have in all, and still be spelled out in it.
const MOST_CYCLIC_PARTS: u32 = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Visit {
    Pending,
    Acyclic,
    /// It leads to a cycle, or is still being visited, in which case meeting it again closes one.
    Cyclic,
}

struct Collector<'a> {
    context: &'a Context,
    types: Vec<Visit>,
    attrs: Vec<Visit>,
    given: FxHashMap<Node, String>,
    /// The names of aliases, each with its `!` or `#`.
    namer: Namer<'static>,
    aliases: Aliases,
    /// How many aliases there are if all are used. The walk ends once it has found that many.
    most: usize,
    /// The identified types that lead to a cycle.
    cyclic: Vec<Node>,
    /// Whether each identified type gets an alias after all the others.
    postpones_bodies: bool,
    /// Whether the aliases that the input had are named by the caller, rather than where they are first met.
    leaves_given: bool,
}

/// An alias cannot be used in the cycle that it is part of, so what it stands for is spelled out there.
/// Where that would be vast, identified types come last, and those before them mention only their names.
pub(super) fn collect(module: &Module) -> Aliases {
    let mut collector = Collector::new(module);
    collector.op(module.top());
    let mut sizes = FxHashMap::default();
    let parts = collector
        .cyclic
        .iter()
        .map(|&node| parts_inside(module.context(), node, &mut sizes));
    if parts.fold(0, u32::saturating_add) > MOST_CYCLIC_PARTS {
        collector = Collector {
            postpones_bodies: true,
            most: usize::MAX,
            ..Collector::new(module)
        };
        collector.op(module.top());
        collector.postponed_bodies();
    }
    Aliases {
        leading: collector.aliases.names.len(),
        ..collector.aliases
    }
}

/// The aliases of `used` again, with those that the input had in its order.
pub(super) fn in_given_order(module: &Module, used: &Aliases) -> Aliases {
    let mut collector = Collector {
        leaves_given: true,
        ..Collector::new(module)
    };
    for alias in module.aliases() {
        if let Some(name) = used.names.get(&alias.target)
            && collector.given.contains_key(&alias.target)
        {
            collector.visit(alias.target);
            collector.aliases.names.insert(alias.target, name.clone());
        }
    }
    collector.op(module.top());
    Aliases {
        leading: collector.aliases.names.len(),
        ..collector.aliases
    }
}

fn as_identified(context: &Context, node: Node) -> Option<Type> {
    if let Node::Type(ty) = node {
        ty.identity(context).map(|_| ty)
    } else {
        None
    }
}

/// How many parts `node` holds, where an identified type is one.
fn parts_inside(context: &Context, node: Node, known: &mut FxHashMap<Node, u32>) -> u32 {
    if let Some(&parts) = known.get(&node) {
        return parts;
    }
    let mut parts = 0u32;
    node.for_each_child(context, |child| {
        let is_opened = as_identified(context, child).is_none();
        let inside = if is_opened {
            with_stack(|| parts_inside(context, child, known))
        } else {
            0
        };
        parts = parts.saturating_add(inside).saturating_add(1);
    });
    known.insert(node, parts);
    parts
}

/// An alias stands for every use of its target, so one for `f32` or `1` would spread everywhere.
fn deserves_alias(context: &Context, node: Node) -> bool {
    match node {
        Node::Type(ty) => {
            ty.bit_width(context).is_none()
                && !matches!(ty.kind(context), TypeKind::None | TypeKind::Function { .. })
        }
        Node::Attr(attr) => match attr.kind(context) {
            AttrKind::Array(items) => !items.is_empty(),
            AttrKind::Dictionary(entries) => !entries.is_empty(),
            AttrKind::Unit
            | AttrKind::Integer { .. }
            | AttrKind::Float { .. }
            | AttrKind::String { .. } => false,
            AttrKind::Type(_) | AttrKind::SymbolRef { .. } | AttrKind::Location(_) => false,
            _ => true,
        },
    }
}

fn with_sigil(node: Node, name: &str) -> String {
    match node {
        Node::Type(_) => format!("!{name}"),
        Node::Attr(_) => format!("#{name}"),
    }
}

impl<'a> Collector<'a> {
    fn new(module: &'a Module) -> Self {
        let context = module.context();
        let mut given = FxHashMap::default();
        let mut namer = Namer::new(NameStyle::suffixed(2));
        let mut claim = |node: Node, name: &str| {
            namer.claim(context, Text::new(context, with_sigil(node, name)))
        };
        for alias in module.aliases() {
            let name = alias.name.as_str(context);
            let is_usable =
                deserves_alias(context, alias.target) && is_value_name(name) && !name.contains('.');
            if is_usable && claim(alias.target, name) {
                given.entry(alias.target).or_insert_with(|| name.to_owned());
            }
        }
        let mut number = 0;
        for constant in repeated_constants(module) {
            while !given.contains_key(&constant.into()) {
                let name = if number == 0 {
                    "cst".to_owned()
                } else {
                    format!("cst{number}")
                };
                number += 1;
                if claim(constant.into(), &name) {
                    given.insert(constant.into(), name);
                }
            }
        }
        let asks = |&ty: &Type| {
            ty.as_dialect(context)
                .is_some_and(|(def, _)| def.alias.is_some())
        };
        let asking = context
            .types()
            .filter(asks)
            .filter(|&ty| !given.contains_key(&ty.into()))
            .count();
        Self {
            context,
            types: vec![Visit::Pending; context.tables.types.len()],
            attrs: vec![Visit::Pending; context.tables.attrs.len()],
            most: given.len() + asking,
            given,
            namer,
            aliases: Aliases::default(),
            cyclic: Vec::new(),
            postpones_bodies: false,
            leaves_given: false,
        }
    }

    #[inline]
    fn op(&mut self, op: Op<'_>) {
        for entry in op.attrs().iter() {
            self.visit(entry.value.into());
        }
        for ty in op.results().types() {
            self.visit(ty.into());
        }
        if let Some(properties) = op.opaque_properties() {
            self.visit(properties.into());
        }
        if op.regions().len() != 0 {
            with_stack(|| self.inside(op));
        }
    }

    fn inside(&mut self, op: Op<'_>) {
        for block in op.regions().flat_map(|region| region.blocks()) {
            for ty in block.arguments().types() {
                self.visit(ty.into());
            }
            for op in block.ops() {
                if self.aliases.names.len() == self.most {
                    return;
                }
                self.op(op);
            }
        }
    }

    #[inline]
    fn state(&mut self, node: Node) -> &mut Visit {
        match node {
            Node::Type(ty) => &mut self.types[ty.index()],
            Node::Attr(attr) => &mut self.attrs[attr.index()],
        }
    }

    #[inline]
    fn visit(&mut self, node: Node) {
        if *self.state(node) == Visit::Pending {
            *self.state(node) = Visit::Cyclic;
            if self.postpones_bodies
                && let Some(ty) = as_identified(self.context, node)
            {
                self.aliases.postponed.push(ty);
            } else {
                self.visit_children_and_name(node);
            }
        }
    }

    fn visit_children_and_name(&mut self, node: Node) {
        let context = self.context;
        let mut is_cyclic = false;
        with_stack(|| {
            node.for_each_child(context, |child| {
                self.visit(child);
                is_cyclic |= *self.state(child) == Visit::Cyclic;
            })
        });
        if !is_cyclic {
            *self.state(node) = Visit::Acyclic;
        } else if as_identified(context, node).is_some() {
            self.cyclic.push(node);
        }
        let name = match self.given.get(&node) {
            Some(_) if self.leaves_given => None,
            Some(name) => Some(with_sigil(node, name)),
            None => self.suggested(node),
        };
        if let Some(name) = name {
            self.aliases.names.insert(node, name);
        }
    }

    /// Each body may add more to the list.
    fn postponed_bodies(&mut self) {
        let mut next = 0;
        while let Some(&ty) = self.aliases.postponed.get(next) {
            self.visit_children_and_name(ty.into());
            next += 1;
        }
    }

    fn suggested(&mut self, node: Node) -> Option<String> {
        let Node::Type(ty) = node else { return None };
        let (def, _) = ty.as_dialect(self.context)?;
        let suggestion = match def.alias {
            Some(suggest) => suggest(self.context, ty),
            None if self.postpones_bodies => ty.identity(self.context)?.as_str(self.context).into(),
            None => return None,
        };
        let mut name: String = suggestion
            .chars()
            .map(|c| if c.is_ascii_alphanumeric() { c } else { '_' })
            .collect();
        if !name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
            name.insert(0, '_');
        }
        let unique = self.namer.fresh(self.context, &with_sigil(node, &name));
        Some(unique.as_str(self.context).to_owned())
    }
}
