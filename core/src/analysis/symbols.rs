//! The symbols that one op defines.

use crate::{Op, Text};
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;

/// The ops directly inside one op that have a `sym_name`, by that name.
#[derive(Clone, Debug, Default)]
pub struct SymbolTable<'a> {
    symbols: FxHashMap<Text, Op<'a>>,
    /// Each op that repeats a name, with the op that had it first.
    pub(crate) clashes: Vec<(Op<'a>, Op<'a>)>,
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
}

impl<'a> FromIterator<Op<'a>> for SymbolTable<'a> {
    fn from_iter<I: IntoIterator<Item = Op<'a>>>(ops: I) -> Self {
        let mut table = Self::default();
        for op in ops {
            match op.symbol_name().map(|name| table.symbols.entry(name)) {
                Some(Entry::Occupied(first)) => table.clashes.push((op, *first.get())),
                Some(Entry::Vacant(free)) => {
                    free.insert(op);
                }
                None => {}
            }
        }
        table
    }
}
