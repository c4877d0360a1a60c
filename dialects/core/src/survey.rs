//! Questions about a whole module, which are asked of its symbols on several threads.

use crate::ops::{CoreModule, CoreOp};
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
        let mut types = self.survey(types_in).concat();
        types.retain(|&(ty, _)| seen.insert(ty));
        types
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
    if let Some(ty) = declared_type(symbol) {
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

/// The type that a symbol has apart from those of its values.
fn declared_type(symbol: Op<'_>) -> Option<Type> {
    match CoreOp::of(symbol)? {
        CoreOp::Global(global) => Some(global.pointer_type()),
        CoreOp::Override(source) => Some(source.value_type()),
        CoreOp::Func(function) => function.result_type(),
        _ => None,
    }
}
