//! What the parser found each token to be.

use super::spacing::starts_with_op;
use crate::editing::{Meaning, Record};
use koine_ir::syntax::Span;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// The first token of an op, an alias definition or a resource section.
    Item,
    /// The name of an op whose syntax is not known.
    UnknownOp {
        /// Whether it is also the op's first token.
        is_item: bool,
    },
    Label,
    RegionStart,
    RegionEnd,
    /// The name of a value, where it is defined.
    Definition,
    Other,
}

impl Role {
    pub(super) fn is_item(self) -> bool {
        matches!(self, Self::Item | Self::UnknownOp { is_item: true })
    }
}

/// By their offsets, the tokens whose role is not [`Role::Other`].
pub(super) fn roles(record: &Record, text: &str) -> FxHashMap<u32, Role> {
    let mut roles = FxHashMap::default();
    for definition in &record.definitions {
        let role = match definition.meaning {
            Meaning::Value => Role::Definition,
            Meaning::Block => Role::Label,
            _ => continue,
        };
        roles.insert(definition.span.start, role);
    }
    for region in &record.regions[1..] {
        roles.insert(region.span.start, Role::RegionStart);
        roles.insert(region.span.end - 1, Role::RegionEnd);
    }
    for item in &record.items {
        if !item.is_unknown && is_inline(item.span, text) {
            roles.remove(&(item.span.start - 2));
            roles.remove(&(item.span.end + 1));
            continue;
        }
        roles.insert(item.span.start, Role::Item);
        if item.is_unknown {
            let is_item = item.name.start == item.span.start;
            roles.insert(item.name.start, Role::UnknownOp { is_item });
        }
    }
    roles
}

/// Whether an op is all of a region in the middle of a line, as in `vector.mask %m { the.op } : type`.
fn is_inline(op: Span, text: &str) -> bool {
    let start = op.start as usize;
    let end = op.end as usize;
    text[..start].ends_with("{ ")
        && (text[end..].starts_with(" } :") || text[end..].starts_with(" } {"))
        && starts_with_op(&text[start - 1..])
        && !text[start..end].contains('\n')
}
