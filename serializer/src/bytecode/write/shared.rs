//! Stores the types and attributes that have no builtin encoding.
//!
//! MLIR reads them only as text, and text cannot refer to another entry. Types that share their
//! parts can so take exponential space. Past a budget they are stored as their parameters instead,
//! which only Koine reads.

use super::buffer::Buffer;
use super::entries::Stored;
use super::tables::Tables;
use crate::bytecode::format::{BUILTIN, EXTRAS, ParamCode, SharedCode};
use koine_ir::definition::{DataDef, dialect_of};
use koine_ir::limits::DATA_DEPTH;
use koine_ir::{Attr, AttrKind, Context, Node, Param, Type};
use rustc_hash::FxHashSet;

/// How many more types and attributes may be spelled out inside others.
pub(super) struct TextBudget {
    left: usize,
    per_entry: usize,
    pub(super) has_refused: bool,
}

impl TextBudget {
    /// Far more than real modules need.
    pub(super) const GENEROUS: Self = Self {
        left: 1 << 18,
        per_entry: 256,
        has_refused: false,
    };

    /// For a file that MLIR cannot read anyway: only what has no parts is text.
    pub(super) const NONE: Self = Self {
        left: 0,
        per_entry: 0,
        has_refused: false,
    };

    fn allows(&mut self, context: &Context, node: Node) -> bool {
        self.left += self.per_entry;
        let is_allowed = node.fits_inline(context) && self.pay(context, node);
        self.has_refused |= !is_allowed;
        is_allowed
    }

    /// Pays for the text of `node`, unless that is too long or too deep.
    fn pay(&mut self, context: &Context, node: Node) -> bool {
        let mut pending = vec![(node, 1)];
        let mut spelled = FxHashSet::default();
        while let Some((node, depth)) = pending.pop() {
            if depth > DATA_DEPTH {
                return false;
            }
            if let Node::Type(ty) = node
                && ty.identity(context).is_some()
                && !spelled.insert(ty)
            {
                continue;
            }
            let before = pending.len();
            node.for_each_child(context, |child| pending.push((child, depth + 1)));
            pending[before..].reverse();
            let Some(left) = self.left.checked_sub(pending.len() - before) else {
                return false;
            };
            self.left = left;
        }
        true
    }
}

impl Tables<'_> {
    pub(super) fn encode_dialect_type(&mut self, ty: Type, out: &mut Buffer) -> Stored {
        let context = self.context;
        match ty.as_dialect(context) {
            Some((def, params)) if !self.budget.allows(context, ty.into()) => {
                match ty.identity(context) {
                    Some(name) => out.code(SharedCode::Identified).index(self.text(name)),
                    None => out.code(SharedCode::Dialect),
                };
                self.encode_shared(def, params, out)
            }
            found => self.encode_text(
                found.map_or(BUILTIN, |(def, _)| dialect_of(def.name())),
                &ty.display(context),
                out,
            ),
        }
    }

    pub(super) fn encode_spelled_attr(&mut self, attr: Attr, out: &mut Buffer) -> Stored {
        let context = self.context;
        let is_allowed = self.budget.allows(context, attr.into());
        let dialect = match *attr.kind(context) {
            AttrKind::Dialect {
                ref def,
                ref params,
            } if !is_allowed => {
                return self.encode_shared(def, params, out.code(SharedCode::Dialect));
            }
            AttrKind::Opaque {
                dialect,
                body,
                ty: Some(ty),
            } if !is_allowed => {
                let untyped = Attr::new(
                    context,
                    AttrKind::Opaque {
                        dialect,
                        body,
                        ty: None,
                    },
                );
                out.code(SharedCode::Typed)
                    .index(self.attr(untyped))
                    .index(self.ty(ty));
                return Stored::Encoded(self.dialect(EXTRAS));
            }
            AttrKind::Dialect { ref def, .. } => dialect_of(def.name()),
            AttrKind::Enum { def, .. } => dialect_of(def.name()),
            AttrKind::Opaque { dialect, .. } => dialect.as_str(context),
            _ => BUILTIN,
        };
        self.encode_text(dialect, &attr.display(context), out)
    }

    fn encode_shared(&mut self, def: &DataDef, params: &[Param], out: &mut Buffer) -> Stored {
        out.index(self.string(def.name()));
        self.params(params, out);
        Stored::Encoded(self.dialect(EXTRAS))
    }

    fn params<'b>(&mut self, params: &[Param], out: &'b mut Buffer) -> &'b mut Buffer {
        out.index(params.len());
        for param in params {
            match *param {
                Param::Int(value) => out.code(ParamCode::Int).signed(value),
                Param::Enum(value) => out.code(ParamCode::Enum).number(value.into()),
                Param::Text(text) => out.code(ParamCode::Text).index(self.text(text)),
                Param::Type(ty) => out.code(ParamCode::Type).index(self.ty(ty)),
                Param::Attr(attr) => out.code(ParamCode::Attr).index(self.attr(attr)),
                Param::List(ref items) => self.params(items, out.code(ParamCode::List)),
                _ => out.code(ParamCode::Absent),
            };
        }
        out
    }
}
