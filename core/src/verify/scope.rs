//! What an op's rule can see beyond the op's own body.

use crate::OpId;
use crate::analysis::SymbolTable;
use crate::definition::Traits;
use crate::transform::Surroundings;
use crate::{Attr, Block, Body, Diagnostic, Op, Region, Text, closest_name};
use rustc_hash::FxHashMap;
use std::any::Any;
use std::sync::{Mutex, OnceLock, PoisonError};

/// Each unknown name is compared with this many ops at most, so that many errors stay linear.
const SUGGEST_AMONG: usize = 1024;

/// The isolated ops and symbol tables around an op, innermost first.
#[derive(Debug, Default)]
pub struct Scope<'a> {
    outer: Option<&'a Scope<'a>>,
    owner: Option<Op<'a>>,
    function: Option<Op<'a>>,
    pub(super) symbols: Option<SymbolTable<'a>>,
    /// The symbols of the tables among those, by the names of the table and the symbol.
    nested_symbols: OnceLock<FxHashMap<[Text; 2], OpId>>,
    notes: Mutex<Vec<Box<dyn Any + Send>>>,
    /// Whether it serves unrelated bodies, where a note on one would be wrong for the next.
    is_shared: bool,
    surroundings: Option<&'a Surroundings>,
}

/// The scope that has nothing around it.
pub(crate) static EMPTY_SCOPE: Scope<'static> = Scope {
    outer: None,
    owner: None,
    function: None,
    symbols: None,
    nested_symbols: OnceLock::new(),
    notes: Mutex::new(Vec::new()),
    is_shared: true,
    surroundings: None,
};

impl<'a> Scope<'a> {
    /// The scope of a module's top-level op.
    pub(crate) fn of_top(surroundings: Option<&'a Surroundings>) -> Self {
        Self {
            owner: surroundings.map(Surroundings::parent),
            surroundings,
            ..Self::default()
        }
    }

    /// The scope of the ops inside `owner`, which is in this scope.
    pub fn inside(&'a self, owner: Op<'a>) -> Self {
        self.nested(owner, || SymbolTable::of(owner))
    }

    /// The same as [`inside`](Self::inside), for an `owner` whose body has been lifted out of it.
    pub(crate) fn inside_body(&'a self, owner: Op<'a>, body: &'a Body) -> Self {
        let regions = body
            .roots()
            .iter()
            .map(|&region| body.region(owner.context(), region));
        let ops = regions.flat_map(Region::blocks).flat_map(Block::ops);
        self.nested(owner, || ops.collect())
    }

    fn nested(&'a self, owner: Op<'a>, symbols: impl FnOnce() -> SymbolTable<'a>) -> Self {
        let mut scope = Self {
            outer: Some(self),
            owner: Some(owner),
            function: self.function,
            surroundings: self.surroundings,
            ..Self::default()
        };
        if owner.has(Traits::SYMBOL_TABLE) {
            scope.symbols = Some(symbols());
            scope.function = None;
        } else if owner.has(Traits::FUNCTION) {
            scope.function = Some(owner);
        }
        scope
    }

    fn chain(&self) -> impl Iterator<Item = &Scope<'a>> {
        std::iter::successors(Some(self), |scope| scope.outer)
    }

    /// The op directly around `op`, which is in this scope.
    pub fn parent_of(&self, op: Op<'a>) -> Option<Op<'a>> {
        op.parent().or_else(|| {
            self.chain()
                .filter_map(|scope| scope.owner)
                .find(|owner| owner.has(Traits::ISOLATED))
        })
    }

    /// The nearest function, unless a symbol table is nearer.
    pub fn function(&self) -> Option<Op<'a>> {
        self.function
    }

    /// The nearest symbol table.
    pub fn symbol_table(&self) -> Option<Op<'a>> {
        match self.chain().find(|scope| scope.symbols.is_some()) {
            Some(scope) => scope.owner,
            None => self.surroundings?.symbol_table(),
        }
    }

    /// The op that defines `name` in the nearest symbol table.
    pub fn lookup(&self, name: Text) -> Option<Op<'a>> {
        match self.chain().find_map(|scope| scope.symbols.as_ref()) {
            Some(symbols) => symbols.get(name),
            None => self.surroundings?.lookup(name),
        }
    }

    /// The op that `@table::@name` stands for.
    pub fn lookup_nested(&self, table: Text, name: Text) -> Option<Op<'a>> {
        let holder = self.lookup(table)?;
        let Some(scope) = self.chain().find(|scope| scope.symbols.is_some()) else {
            return SymbolTable::of(holder).get(name);
        };
        let nested = scope
            .nested_symbols
            .get_or_init(|| scope.find_nested_symbols());
        let id = *nested.get(&[table, name])?;
        Some(holder.children().next()?.body().op(holder.context(), id))
    }

    fn find_nested_symbols(&self) -> FxHashMap<[Text; 2], OpId> {
        let mut nested = FxHashMap::default();
        for (table, holder) in self.symbols.iter().flat_map(SymbolTable::iter) {
            if !holder.has(Traits::SYMBOL_TABLE) {
                continue;
            }
            for child in holder.children() {
                if let Some(name) = child.symbol_name() {
                    nested.entry([table, name]).or_insert(child.id());
                }
            }
        }
        nested
    }

    /// Lends a rule the `T` that the rules of earlier ops in this scope have left, so that it need not repeat their work.
    /// The scope of [`Rewriter::new`](crate::transform::Rewriter::new) keeps none, and lends a new one each time.
    pub fn with_notes<T: Any + Send + Default, R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        if self.is_shared {
            return work(&mut T::default());
        }
        let mut notes = self.notes.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(own) = notes.iter_mut().find_map(|own| own.downcast_mut()) {
            return work(own);
        }
        let mut own = T::default();
        let result = work(&mut own);
        notes.push(Box::new(own));
        result
    }

    /// The op that `reference`, a symbol reference in `op`, stands for, or an error at `op`.
    pub fn resolve(&self, op: Op<'_>, reference: Attr) -> Result<Op<'a>, Diagnostic> {
        let context = op.context();
        let name = reference.as_symbol(context);
        if let Some(name) = name
            && let Some(target) = self.lookup(name)
        {
            return Ok(target);
        }
        let written = reference.display(context);
        let mut error = op
            .error(format_args!("refers to `{written}`, which is not defined"))
            .with_token(written);
        if let Some(name) = name
            && let Some(near) = self.closest_symbol(name)
        {
            let near = Attr::symbol(context, near).display(context);
            error = error
                .with_help(format!("did you mean `{near}`?"))
                .with_fix(near);
        }
        Err(error)
    }

    /// The symbol in the nearest table that `name` most likely misspells.
    fn closest_symbol(&self, name: Text) -> Option<Text> {
        let table = self.symbol_table()?;
        let context = table.context();
        let symbols = table
            .children()
            .take(SUGGEST_AMONG)
            .filter_map(Op::symbol_name);
        let known = symbols.map(|symbol| symbol.as_str(context));
        let near = closest_name(name.as_str(context), known)?;
        Some(Text::new(context, near))
    }
}
