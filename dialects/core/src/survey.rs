//! Questions about a whole module, which are asked of its symbols on several threads.

use crate::ops::{CoreModule, CoreOp};
use koine_ir::definition::OpDef;
use koine_ir::{Op, Type, threads};

impl<'a> CoreModule<'a> {
    /// What `ask` gives for each symbol, in order.
    pub fn survey<R: Send>(self, ask: impl Fn(Op<'a>) -> R + Send + Sync) -> Vec<R> {
        threads::map(self.children(), ask)
    }

    /// It is false if there is surely no op whose definition `is_wanted` accepts. That needs no walk.
    pub fn may_have(self, is_wanted: impl Fn(&OpDef) -> bool) -> bool {
        let context = self.context();
        context
            .op_names()
            .filter_map(|name| name.def(context))
            .any(is_wanted)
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

    /// The like of [`find_ops`](Self::find_ops), by their definitions. It walks only if there [may be](Self::may_have) any.
    pub fn find_ops_of(self, is_wanted: impl Fn(&OpDef) -> bool + Sync) -> Vec<Op<'a>> {
        if !self.may_have(&is_wanted) {
            return Vec::new();
        }
        self.find_ops(|op| op.def().is_some_and(&is_wanted))
    }

    /// Each type that a symbol or a value has, once, with the first op that has it.
    pub fn value_types(self) -> Vec<(Type, Op<'a>)> {
        let mut types = threads::map_with(self.children(), TypeSet::default, new_types_in).concat();
        let mut seen = TypeSet::default();
        types.retain(|&(ty, _)| seen.insert(ty));
        types
    }
}

/// By the index of each type, since nearly every op asks.
#[derive(Default)]
struct TypeSet(Vec<bool>);

impl TypeSet {
    #[inline]
    fn contains(&self, ty: Type) -> bool {
        self.0.get(ty.index()) == Some(&true)
    }

    /// Returns whether `ty` is new.
    #[inline]
    fn insert(&mut self, ty: Type) -> bool {
        if ty.index() >= self.0.len() {
            self.0.resize(ty.index() + 1, false);
        }
        !std::mem::replace(&mut self.0[ty.index()], true)
    }
}

/// `seen` has the types of some symbols before this one.
fn new_types_in<'a>(seen: &mut TypeSet, symbol: Op<'a>) -> Vec<(Type, Op<'a>)> {
    let mut found = Vec::new();
    // Most functions bring no new type, which their storage tells faster than a walk.
    let is_known = symbol.body().inner(symbol.id()).is_some_and(|body| {
        body.inner_count() == 0 && body.value_types().all(|ty| seen.contains(ty))
    });
    let mut add = |ty, op| {
        if seen.insert(ty) {
            found.push((ty, op));
        }
    };
    if let Some(ty) = declared_type(symbol) {
        add(ty, symbol);
    }
    if is_known && symbol.results().is_empty() {
        return found;
    }
    symbol.walk(&mut |op| {
        for ty in op.results().types() {
            add(ty, op);
        }
        for region in op.regions() {
            for block in region.blocks() {
                for ty in block.arguments().types() {
                    add(ty, op);
                }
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
