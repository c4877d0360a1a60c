//! The aliases that MLIR makes up: `#map`, `#set`, `#loc`, `#distinct` and `!tuple`.
//!
//! It sorts them by depth, then types first, then by name, then by first use, and numbers them
//! in that order. A location that only ops use is defined after them.

use super::Aliases;
use crate::limits::with_stack;
use crate::print::Options;
use crate::print::rehearsal::{Mention, mentions, mentions_inside};
use crate::{Attr, AttrKind, Context, Location, LocationKind, Module, Node, Op, Region, TypeKind};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// A tuple gets an alias if it is longer than this.
const LONGEST_INLINE_TUPLE: usize = 16;

#[derive(Clone, Copy)]
struct Visit {
    /// 0 if neither the node nor anything inside it has an alias.
    depth: u32,
    can_trail: bool,
}

struct Collector<'a> {
    context: &'a Context,
    options: Options,
    visits: IndexMap<Node, Visit, FxBuildHasher>,
    /// Whether each node is, or holds, one that gets an alias.
    holders: FxHashMap<Node, bool>,
}

pub(super) fn collect(module: &Module, options: Options) -> Aliases {
    let context = module.context();
    let mut collector = Collector {
        context,
        options,
        visits: IndexMap::default(),
        holders: FxHashMap::default(),
    };
    if options.has_locations || !module.resources().is_empty() || has_anything_to_number(context) {
        collector.op(module.top());
    }
    let mut aliases = if options.is_local {
        Aliases::default()
    } else {
        collector.named()
    };
    let mut resource_keys = FxHashSet::default();
    let fixed_ids = distinct_ids_in_text(context, collector.visits.keys().copied());
    let mut free_ids = (0..).filter(|id| !fixed_ids.contains(id));
    for node in aliases.names.keys().chain(collector.visits.keys()) {
        let Node::Attr(attr) = node else { continue };
        match *attr.kind(context) {
            AttrKind::Distinct { id, .. } if !fixed_ids.contains(&id) => {
                aliases
                    .distinct_ids
                    .entry(id)
                    .or_insert_with(|| free_ids.next().expect("the numbers have no end"));
            }
            AttrKind::DenseResource { key, .. } => {
                resource_keys.insert(key);
            }
            _ => {}
        }
    }
    Aliases {
        resource_keys: Some(resource_keys),
        ..aliases
    }
}

/// Most modules have nothing, and need no walk.
fn has_anything_to_number(context: &Context) -> bool {
    let is_named = |node: Node| base_name(context, node).is_some();
    let is_distinct = |attr: Attr| matches!(attr.kind(context), AttrKind::Distinct { .. });
    context.types().any(|ty| is_named(ty.into()))
        || context
            .attrs()
            .any(|attr| is_named(attr.into()) || is_distinct(attr))
}

/// The numbers of the `distinct[N]` inside unregistered types and attributes. Their text is printed as it is,
/// so those identities keep their numbers, and no other may take one.
fn distinct_ids_in_text(context: &Context, nodes: impl Iterator<Item = Node>) -> FxHashSet<u64> {
    let mut ids = FxHashSet::default();
    for node in nodes {
        let text = match node {
            Node::Type(ty) if let TypeKind::Opaque { body, .. } = ty.kind(context) => {
                body.as_str(context)
            }
            Node::Attr(attr) if let AttrKind::Opaque { body, .. } = attr.kind(context) => {
                body.as_str(context)
            }
            _ => continue,
        };
        for rest in text.split("distinct").skip(1) {
            if let Some(id) = bracketed_number(rest) {
                ids.insert(id);
            }
        }
    }
    ids
}

/// The number of the `[N]` that `text` starts with.
fn bracketed_number(text: &str) -> Option<u64> {
    let (inside, _) = text.trim_start().strip_prefix('[')?.split_once(']')?;
    match inside.trim().strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => inside.trim().parse().ok(),
    }
}

fn base_name(context: &Context, node: Node) -> Option<&'static str> {
    match node {
        Node::Type(ty) => match ty.kind(context) {
            TypeKind::Tuple(types) if types.len() > LONGEST_INLINE_TUPLE => Some("!tuple"),
            _ => None,
        },
        Node::Attr(attr) => match attr.kind(context) {
            AttrKind::AffineMap(_) => Some("#map"),
            AttrKind::IntegerSet(_) => Some("#set"),
            AttrKind::Location(_) => Some("#loc"),
            AttrKind::Distinct { value, .. } if *value != Attr::UNIT => Some("#distinct"),
            _ => None,
        },
    }
}

impl Collector<'_> {
    fn op(&mut self, op: Op<'_>) {
        self.location(op.location(), true);
        if self.options.is_generic || op.def().is_none_or(|def| !def.has_custom_syntax()) {
            self.regions(op);
            self.types(op);
            self.attrs(op);
        } else if self.has_own_alias(op) {
            self.as_printed(op);
        } else {
            self.attrs(op);
            self.types(op);
            self.regions(op);
        }
    }

    /// Whether an attribute or a type of `op` holds something that gets an alias.
    fn has_own_alias(&mut self, op: Op<'_>) -> bool {
        let mut types = op.operands().types().chain(op.results().types());
        self.holds_alias(op.attributes().into()) || types.any(|ty| self.holds_alias(ty.into()))
    }

    fn holds_alias(&mut self, node: Node) -> bool {
        if let Some(&known) = self.holders.get(&node) {
            return known;
        }
        // A type may hold itself.
        let mut holds = base_name(self.context, node).is_some();
        self.holders.insert(node, holds);
        for child in children(self.context, node) {
            holds |= with_stack(|| self.holds_alias(child));
        }
        self.holders.insert(node, holds);
        holds
    }

    /// A custom syntax may spell out a map in its own way, or leave it out, and then that needs no alias.
    fn as_printed(&mut self, op: Op<'_>) {
        for mention in mentions(op, self.options) {
            match mention {
                Mention::Data(node) => {
                    self.visit(node, false);
                }
                Mention::Region(id) => {
                    if let Some(region) = op.regions().find(|region| region.id() == id) {
                        self.region(region);
                    }
                }
            }
        }
    }

    fn types(&mut self, op: Op<'_>) {
        for ty in op.operands().types().chain(op.results().types()) {
            self.visit(ty.into(), false);
        }
    }

    fn attrs(&mut self, op: Op<'_>) {
        if let Some(properties) = op.opaque_properties() {
            self.visit(properties.into(), false);
        }
        for entry in op.attrs() {
            self.visit(entry.value.into(), false);
        }
    }

    fn regions(&mut self, op: Op<'_>) {
        for region in op.regions() {
            self.region(region);
        }
    }

    fn region(&mut self, region: Region<'_>) {
        for block in region.blocks() {
            for argument in block.arguments() {
                self.visit(argument.ty().into(), false);
                self.location(argument.location(), false);
            }
            with_stack(|| {
                for op in block.ops() {
                    self.op(op);
                }
            });
        }
    }

    fn location(&mut self, location: Location, can_trail: bool) {
        if self.options.has_locations {
            self.visit(location.to_attr(self.context).into(), can_trail);
        }
    }

    /// Gives the depth of `node`.
    fn visit(&mut self, node: Node, can_trail: bool) -> u32 {
        let own = u32::from(base_name(self.context, node).is_some());
        let can_trail = can_trail
            && matches!(node, Node::Attr(attr) if Location::from_attr(self.context, attr).is_some());
        if let Some(seen) = self.visits.get(&node)
            && (can_trail || !seen.can_trail)
        {
            return seen.depth;
        }
        let (index, _) = self.visits.insert_full(
            node,
            Visit {
                depth: own,
                can_trail,
            },
        );
        let mut inner = 0;
        for child in children(self.context, node) {
            inner = inner.max(with_stack(|| self.visit(child, can_trail)));
        }
        if inner != 0 {
            self.visits[index].depth = inner + 1;
        }
        self.visits[index].depth
    }

    fn named(&self) -> Aliases {
        struct Found {
            node: Node,
            visit: Visit,
            base: &'static str,
        }
        let mut found = Vec::new();
        for (&node, &visit) in &self.visits {
            if let Some(base) = base_name(self.context, node) {
                found.push(Found { node, visit, base });
            }
        }
        found.sort_by_key(|found| (found.visit.depth, found.base));
        let mut counts = FxHashMap::default();
        let mut aliases = Aliases::default();
        let mut trailing = IndexMap::<Node, String, FxBuildHasher>::default();
        let mut first_spellings = FxHashMap::default();
        for Found { node, visit, base } in found {
            let first = *first_spellings
                .entry(as_mlir_holds(self.context, node))
                .or_insert(node);
            if first != node {
                aliases.synonyms.insert(node, first);
                continue;
            }
            let count: &mut u32 = counts.entry(base).or_default();
            let name = if *count == 0 {
                base.to_owned()
            } else {
                format!("{base}{count}")
            };
            *count += 1;
            if visit.can_trail {
                trailing.insert(node, name);
            } else {
                aliases.names.insert(node, name);
            }
        }
        aliases.leading = aliases.names.len();
        aliases.names.extend(trailing);
        aliases
    }
}

/// MLIR simplifies a map or a set as it reads it, so two spellings may be one attribute there.
fn as_mlir_holds(context: &Context, node: Node) -> Node {
    if let Node::Attr(attr) = node
        && let Some(map) = attr.as_affine_map(context)
    {
        return Attr::affine_map(context, map.simplified()).into();
    }
    if let Node::Attr(attr) = node
        && let Some(set) = attr.as_integer_set(context)
    {
        let mut set = set.clone();
        for constraint in set.constraints.iter_mut() {
            constraint.expr = constraint.expr.simplified();
        }
        return Attr::integer_set(context, set).into();
    }
    node
}

/// What prints inside `node`, with the plain locations that are not otherwise interned.
fn children(context: &Context, node: Node) -> Vec<Node> {
    let place = |location: &Location| Node::Attr(location.to_attr(context));
    if let Node::Attr(attr) = node
        && let AttrKind::Location(kind) = attr.kind(context)
    {
        return match kind {
            LocationKind::Name { child, .. } if *child != Location::Unknown => vec![place(child)],
            LocationKind::CallSite { callee, caller } => vec![place(callee), place(caller)],
            LocationKind::Fused {
                metadata,
                locations,
            } => {
                let mut children = Vec::new();
                if let Some(metadata) = *metadata {
                    children.push(Node::Attr(metadata));
                }
                children.extend(locations.iter().map(place));
                children
            }
            _ => Vec::new(),
        };
    }
    let mut children = Vec::new();
    node.for_each_child(context, |child| children.push(child));
    // The syntax of an attribute may spell out a map in its own way.
    let is_map =
        |child: &Node| matches!(child, Node::Attr(attr) if attr.as_affine_map(context).is_some());
    match node {
        Node::Attr(attr) if children.iter().any(is_map) => {
            mentions_inside(context, attr).unwrap_or(children)
        }
        _ => children,
    }
}
