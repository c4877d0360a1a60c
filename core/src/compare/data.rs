//! Pairs the types and attributes of one module with those of the other.

use super::kinds::Contexts;
use super::versus;
use crate::{Context, Location, Node};
use rustc_hash::{FxHashMap, FxHashSet};

/// Both sides are interned, so equality is one to one: each node is looked at once, and a second
/// partner is a difference. A pair counts as equal while its children are compared, which ends cycles.
pub(super) struct Pairing<'a> {
    pub(super) contexts: Contexts<'a>,
    partners: FxHashMap<Node, Node>,
    taken: FxHashSet<Node>,
}

impl<'a> Pairing<'a> {
    pub(super) fn new(contexts: Contexts<'a>) -> Self {
        Self {
            contexts,
            partners: FxHashMap::default(),
            taken: FxHashSet::default(),
        }
    }

    pub(super) fn are_paired(&self, left: impl Into<Node>, right: impl Into<Node>) -> bool {
        self.partners.get(&left.into()) == Some(&right.into())
    }

    /// The error shows both sides. After one, the pairing is of no further use.
    pub(super) fn compare(
        &mut self,
        left: impl Into<Node>,
        right: impl Into<Node>,
    ) -> Result<(), String> {
        let left = left.into();
        let right = right.into();
        if self.are_paired(left, right) {
            return Ok(());
        }
        let mut pending = vec![(left, right)];
        while let Some((inner_left, inner_right)) = pending.pop() {
            if !self.pair(inner_left, inner_right, &mut pending) {
                let difference = self
                    .describe(left, right)
                    .or_else(|| self.describe(inner_left, inner_right));
                return Err(difference.unwrap_or_else(|| {
                    let text = show(self.contexts.left, left);
                    format!("{text}, which stands for different things on the two sides")
                }));
            }
        }
        Ok(())
    }

    pub(super) fn compare_locations(
        &mut self,
        left: Location,
        right: Location,
    ) -> Result<(), String> {
        if !matches!(left, Location::Compound(_)) && self.contexts.same_location(left, right) {
            return Ok(());
        }
        self.compare(
            left.to_attr(self.contexts.left),
            right.to_attr(self.contexts.right),
        )
    }

    fn pair(&mut self, left: Node, right: Node, pending: &mut Vec<(Node, Node)>) -> bool {
        if let Some(partner) = self.partners.insert(left, right) {
            return partner == right;
        }
        let lefts = children(self.contexts.left, left);
        let rights = children(self.contexts.right, right);
        let is_alike = self.taken.insert(right)
            && lefts.len() == rights.len()
            && self.contexts.same_outside(left, right);
        pending.extend(lefts.into_iter().zip(rights).rev());
        is_alike
    }

    fn describe(&self, left: Node, right: Node) -> Option<String> {
        let left = show(self.contexts.left, left);
        let right = show(self.contexts.right, right);
        if left == right {
            return None;
        }
        Some(versus(left, right))
    }
}

fn children(context: &Context, node: Node) -> Vec<Node> {
    let mut children = Vec::new();
    node.for_each_child(context, |child| children.push(child));
    children
}

/// The text of `node`, kept short. Shared parts can make the whole of it exponentially long.
fn show(context: &Context, node: Node) -> String {
    const MOST_PARTS: usize = 1000;
    const MOST_CHARACTERS: usize = 200;
    let mut parts = vec![node];
    let mut identified = FxHashSet::default();
    for position in 0..=MOST_PARTS {
        let Some(&part) = parts.get(position) else {
            break;
        };
        if parts.len() > MOST_PARTS {
            return format!("something with over {MOST_PARTS} parts");
        }
        if let Node::Type(ty) = part
            && ty.identity(context).is_some()
            && !identified.insert(ty)
        {
            continue;
        }
        part.for_each_child(context, |child| parts.push(child));
    }
    let text = match node {
        Node::Type(ty) => ty.display(context),
        Node::Attr(attr) => attr.display(context),
    };
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None => format!("`{text}`"),
    }
}
