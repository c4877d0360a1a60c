//! The decorations and the name of an id or a member.

use koine_ir::syntax::without_suffix;
use koine_ir::{Attr, Context, Op};
use koine_spirv::attributes::{NAME, decoration_key};
use koine_spirv::grammar::{BuiltIn, Decoration};

#[derive(Clone, Copy)]
pub(super) struct Notes<'c> {
    context: &'c Context,
    dictionary: Attr,
}

impl<'c> Notes<'c> {
    pub(super) fn new(context: &'c Context, dictionary: Attr) -> Self {
        Self {
            context,
            dictionary,
        }
    }

    pub(super) fn of(op: Op<'c>) -> Self {
        Self::new(op.context(), op.attributes())
    }

    pub(super) fn get(self, decoration: Decoration) -> Option<Attr> {
        if self.dictionary == Attr::EMPTY_DICTIONARY {
            return None;
        }
        self.dictionary
            .get(self.context, decoration_key(decoration))
    }

    pub(super) fn has(self, decoration: Decoration) -> bool {
        self.get(decoration).is_some()
    }

    pub(super) fn number(self, decoration: Decoration) -> Option<u32> {
        Some(self.get(decoration)?.as_int(self.context)? as u32)
    }

    pub(super) fn builtin(self) -> Option<BuiltIn> {
        BuiltIn::DEF
            .value_of(self.get(Decoration::BuiltIn)?.as_str(self.context)?)
            .map(BuiltIn)
    }

    /// The first name that the attribute [`NAME`] gives, unless that is empty.
    pub(super) fn name(self) -> Option<&'c str> {
        let names = self.dictionary.get(self.context, NAME)?;
        let first = names
            .as_array(self.context)
            .map_or(Some(names), |all| all.first().copied())?;
        first.as_str(self.context).filter(|name| !name.is_empty())
    }
}

/// What the source calls `symbol`, if it gave it a name.
pub(super) fn given_name(symbol: Op<'_>) -> Option<&str> {
    koine_spirv::given_symbol_name(symbol.symbol_name()?.as_str(symbol.context()))
}

/// The same, or else the name that the reader made up.
pub(super) fn name_of(symbol: Op<'_>) -> &str {
    symbol
        .symbol_name()
        .map_or("", |name| without_suffix(name.as_str(symbol.context())))
}
