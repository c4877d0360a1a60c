//! Takes a module from some ops and types to others.
//!
//! Ops are converted one at a time, in order, and nothing is rolled back. Wherever
//! a value of a new type meets a use of the old one, or the other way round, a cast stands between
//! them. So a rule sees its op as it was. The casts cancel once both sides have been converted.

mod casts;
mod converter;
mod driver;

pub use converter::Converter;

use super::bodies::for_each_isolated;
use crate::definition::{Dialect, OpDef, dialect_of};
use crate::limits::with_stack;
use crate::{Builder, Context, Diagnostic, Module, Op, OpId, Type, ValueId};
use rustc_hash::FxHashMap;

type Rule<'r> = Box<dyn Fn(&mut Converter<'_, '_>, OpId) -> Result<(), Diagnostic> + Sync + 'r>;
type OpTest<'r> = Box<dyn Fn(Op<'_>) -> bool + Sync + 'r>;
type TypeRule<'r> = Box<dyn Fn(&Context, Type) -> Option<Type> + Sync + 'r>;
type Bridge<'r> = Box<dyn Fn(&mut Builder<'_>, ValueId, Type) -> Option<ValueId> + Sync + 'r>;

/// Which ops and types must go, and what becomes of them.
///
/// An illegal op is replaced by its rule, and is an error if it has none. Any other op stays, with
/// the types of its values, block arguments and type attributes converted in place. That covers
/// functions, calls, returns and branches.
#[derive(Default)]
pub struct Conversion<'r> {
    rules: FxHashMap<String, Rule<'r>>,
    illegal: Vec<OpTest<'r>>,
    kept: Vec<OpTest<'r>>,
    types: Vec<TypeRule<'r>>,
    bridge: Option<Bridge<'r>>,
}

impl<'r> Conversion<'r> {
    /// A conversion that changes nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes the ops of `def` illegal, and says how to replace one. The rule may build other illegal ops,
    /// which are converted in their turn.
    pub fn rule(
        mut self,
        def: &OpDef,
        rule: impl Fn(&mut Converter<'_, '_>, OpId) -> Result<(), Diagnostic> + Sync + 'r,
    ) -> Self {
        self.rules.insert(def.name().to_owned(), Box::new(rule));
        self
    }

    /// Makes every op of `dialect` illegal.
    pub fn illegal_dialect(self, dialect: &'r Dialect) -> Self {
        self.illegal_if(|op| dialect_of(op.name()) == dialect.name())
    }

    /// Makes the ops that pass `test` illegal.
    pub fn illegal_if(mut self, test: impl Fn(Op<'_>) -> bool + Sync + 'r) -> Self {
        self.illegal.push(Box::new(test));
        self
    }

    /// Leaves the ops that pass `test` exactly as they are, types included, even if they have a rule.
    pub fn keep_if(mut self, test: impl Fn(Op<'_>) -> bool + Sync + 'r) -> Self {
        self.kept.push(Box::new(test));
        self
    }

    /// Adds a rule for types, which gives `None` for those it leaves alone, its own outputs among them.
    /// A function type that no rule takes is converted part by part.
    pub fn types(mut self, convert: impl Fn(&Context, Type) -> Option<Type> + Sync + 'r) -> Self {
        self.types.push(Box::new(convert));
        self
    }

    /// Says how to turn a value into one of another type, where an op that was kept meets one that
    /// was converted. Without it, or where it gives `None`, such a meeting is an error.
    pub fn bridge(
        mut self,
        build: impl Fn(&mut Builder<'_>, ValueId, Type) -> Option<ValueId> + Sync + 'r,
    ) -> Self {
        self.bridge = Some(Box::new(build));
        self
    }

    /// Converts the module, functions on several threads. A rule may replace the top-level op by one other.
    pub fn run(&self, module: &mut Module) -> Result<(), Vec<Diagnostic>> {
        for_each_isolated(module, |rewriter| driver::convert_body(self, rewriter))?;
        driver::convert_top(self, module).map_err(|error| vec![error])
    }

    fn is_kept(&self, op: Op<'_>) -> bool {
        self.kept.iter().any(|test| test(op))
    }

    fn is_illegal(&self, op: Op<'_>) -> bool {
        !self.is_kept(op)
            && (self.rules.contains_key(op.name()) || self.illegal.iter().any(|test| test(op)))
    }

    fn convert_type(&self, context: &Context, ty: Type) -> Type {
        for convert in &self.types {
            if let Some(new) = convert(context, ty) {
                return new;
            }
        }
        let Some((inputs, results)) = ty.as_function(context) else {
            return ty;
        };
        let convert_each = |types: &[Type]| -> Vec<Type> {
            types
                .iter()
                .map(|&ty| self.convert_type(context, ty))
                .collect()
        };
        with_stack(|| Type::function(context, &convert_each(inputs), &convert_each(results)))
    }
}
