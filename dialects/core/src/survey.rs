//! Questions about a whole module, which are asked of its symbols on several threads.

use crate::ops::{CoreModule, Func, Global, Override};
use koine_ir::{Op, Type, threads};
use rustc_hash::FxHashSet;

impl<'a> CoreModule<'a> {
    /// What `ask` gives for each symbol, in order.
    pub fn survey<R: Send>(self, ask: impl Fn(Op<'a>) -> R + Send + Sync) -> Vec<R> {
        threads::map(self.children(), ask)
    }

    /// The symbols and the ops inside them that `is_wanted` accepts, in order.
    pub fn find_ops(self, is_wanted: impl Fn(Op<'a>) -> bool + Sync) -> Vec<Op<'a>> {
        let find = |symbol: Op<'a>| {
            let mut found = Vec::new();
            symbol.walk(&mut |op| {
                if is_wanted(op) {
                    found.push(op);
                }
            });
            found
        };
        self.survey(find).concat()
    }

    /// Each type that a symbol or a value has, once, with the first op that has it.
    pub fn value_types(self) -> Vec<(Type, Op<'a>)> {
        let mut seen = FxHashSet::default();
        self.survey(types_in)
            .into_iter()
            .flatten()
            .filter(|&(ty, _)| seen.insert(ty))
            .collect()
    }
}

fn types_in(symbol: Op<'_>) -> Vec<(Type, Op<'_>)> {
    let mut seen = FxHashSet::default();
    let mut found = Vec::new();
    let mut add = |ty, op| {
        if seen.insert(ty) {
            found.push((ty, op));
        }
    };
    let declared = Global::of(symbol)
        .map(Global::pointer_type)
        .or(Override::of(symbol).map(Override::value_type));
    if let Some(ty) = declared.or(Func::of(symbol).and_then(Func::result_type)) {
        add(ty, symbol);
    }
    symbol.walk(&mut |op| {
        for ty in op.results().types() {
            add(ty, op);
        }
        for block in op.regions().flat_map(|region| region.blocks()) {
            for ty in block.arguments().types() {
                add(ty, op);
            }
        }
    });
    found
}
