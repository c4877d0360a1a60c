//! The symbols that one op defines.

use crate::{Op, Text};
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;

/// The ops directly inside one op that have a `sym_name`, by that name.
#[derive(Clone, Debug, Default)]
pub struct SymbolTable<'a> {
    symbols: FxHashMap<Text, Op<'a>>,
    pub(crate) clashes: Vec<Clash<'a>>,
}

/// An op that repeats a name, and the op that had it first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clash<'a> {
    pub(crate) name: Text,
    pub(crate) first: Op<'a>,
    pub(crate) second: Op<'a>,
}

impl<'a> SymbolTable<'a> {
    /// The table of `owner`. Where a name is repeated, the first op has it.
    pub fn of(owner: Op<'a>) -> Self {
        owner.children().collect()
    }

    /// The op that defines `name`.
    #[inline]
    pub fn get(&self, name: Text) -> Option<Op<'a>> {
        self.symbols.get(&name).copied()
    }

    /// Each name with its op, in no set order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Text, Op<'a>)> {
        self.symbols.iter().map(|(&name, &op)| (name, op))
    }
}

impl<'a> FromIterator<Op<'a>> for SymbolTable<'a> {
    fn from_iter<I: IntoIterator<Item = Op<'a>>>(ops: I) -> Self {
        let mut table = Self::default();
        for op in ops {
            let Some(name) = op.symbol_name() else {
                continue;
            };
            match table.symbols.entry(name) {
                Entry::Occupied(first) => table.clashes.push(Clash {
                    name,
                    first: *first.get(),
                    second: op,
                }),
                Entry::Vacant(free) => {
                    free.insert(op);
                }
            }
        }
        table
    }
}
