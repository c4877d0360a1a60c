//! The definition of an op, and what can be asked of it.

mod builders;
mod run_time;

pub use run_time::OpParts;

use super::{
    Arity, Directive, Effects, Folded, Folds, Inputs, Interface, OPERAND_SEGMENTS, PartDef,
    PropertyDef, RESULT_SEGMENTS, Syntax, Traits, ValueDef,
};
use crate::print::Printer;
use crate::syntax::{OpParser, Parsed};
use crate::transform::Pattern;
use crate::verify::Scope;
use crate::{Attr, Diagnostic, NewOp, Op, Type, Value, Values};
use run_time::MadeOp;
use std::sync::Arc;

type Verify = fn(Op<'_>, &Scope<'_>) -> Result<(), Diagnostic>;
type VerifyTypes = fn(Op<'_>) -> Result<(), Diagnostic>;
type Parse = for<'c> fn(&mut dyn OpParser<'c>, &mut NewOp<'c>) -> Parsed<()>;
type Print = fn(&mut Printer<'_>, Op<'_>);
type SuccessorOperands = for<'a> fn(Op<'a>) -> Vec<Values<'a>>;
type InferResults = fn(&Inputs<'_>) -> Result<Vec<Type>, String>;
type FoldWith = fn(Op<'_>, &[Option<Attr>]) -> Option<Folds>;
type NameAt = fn(Op<'_>, usize) -> Option<&'static str>;
type ArgumentName = fn(Op<'_>, Value<'_>) -> Option<&'static str>;

/// How a definition suggests names for results.
#[derive(Clone, Copy)]
pub(crate) enum ResultNames {
    First(fn(Op<'_>, &mut String)),
    Listed(&'static [&'static str]),
    ByPosition(NameAt),
}

/// The definition of an op. Ops of one family can share a definition and differ only in
/// [`renamed`](Self::renamed).
///
/// ```
/// use koine_ir::definition::*;
///
/// static ADD: OpDef = OpDef::new("demo.add", "Adds two values.")
///     .operands(&[
///         ValueDef::new("lhs", TypeConstraint::ANY),
///         ValueDef::new("rhs", TypeConstraint::ANY).same_as("lhs"),
///     ])
///     .results(&[ValueDef::new("sum", TypeConstraint::ANY).same_as("lhs")])
///     .effects(Effects::PURE)
///     .format("$lhs `,` $rhs attr-dict `:` type($sum)");
///
/// static DEMO: Dialect = Dialect::new("demo", "An example.").ops(&[&ADD]);
/// Registry::new().register(&DEMO)?;
/// # Ok::<(), DefinitionError>(())
/// ```
#[derive(Clone)]
pub struct OpDef {
    name: &'static str,
    name_hash: u32,
    summary: &'static str,
    operands: &'static [ValueDef<'static>],
    results: &'static [ValueDef<'static>],
    properties: &'static [PropertyDef<'static>],
    regions: &'static [PartDef<'static>],
    successors: &'static [PartDef<'static>],
    traits: Traits,
    effects: Effects,
    parents: &'static [&'static str],
    pub(crate) default_dialect: &'static str,
    format: Option<&'static str>,
    pub(crate) directives: &'static [Directive],
    pub(crate) syntax: Option<Syntax<Parse, Print>>,
    pub(crate) fits_syntax: Option<fn(Op<'_>) -> bool>,
    pub(crate) fits_syntax_exactly: Option<fn(Op<'_>) -> bool>,
    pub(crate) fits_mlir_syntax: Option<fn(Op<'_>) -> bool>,
    pub(crate) is_beyond_mlir: Option<fn(Op<'_>) -> bool>,
    pub(crate) verify_types: Option<VerifyTypes>,
    pub(crate) verify: Option<Verify>,
    pub(crate) verify_regions: Option<Verify>,
    pub(crate) infer_results: Option<InferResults>,
    pub(crate) implicit_terminator: Option<&'static OpDef>,
    pub(crate) result_names: Option<ResultNames>,
    pub(crate) argument_name: Option<ArgumentName>,
    pub(crate) result_stem: Option<fn(Op<'_>, &mut String)>,
    pub(crate) successor_operands: Option<SuccessorOperands>,
    pub(crate) fold: Option<fn(Op<'_>) -> Option<Folded>>,
    pub(crate) fold_with: Option<FoldWith>,
    patterns: &'static [Pattern],
    interfaces: &'static [&'static dyn Interface],
    /// If it is there, its parts take the place of those above.
    made: Option<Arc<MadeOp>>,
}

super::identified_by_name!(OpDef);

/// Accessors.
impl OpDef {
    /// The full name.
    #[inline]
    pub fn name(&self) -> &str {
        match &self.made {
            Some(made) => made.borrow_dependent().name,
            None => self.name,
        }
    }

    #[inline]
    pub(crate) const fn name_hash(&self) -> u32 {
        self.name_hash
    }

    /// The documentation.
    #[inline]
    pub fn summary(&self) -> &str {
        match &self.made {
            Some(made) => made.borrow_dependent().summary,
            None => self.summary,
        }
    }

    /// The operands.
    #[inline]
    pub fn operand_defs(&self) -> &[ValueDef<'_>] {
        match &self.made {
            Some(made) => &made.borrow_dependent().operands,
            None => self.operands,
        }
    }

    /// The results.
    #[inline]
    pub fn result_defs(&self) -> &[ValueDef<'_>] {
        match &self.made {
            Some(made) => &made.borrow_dependent().results,
            None => self.results,
        }
    }

    /// The properties, without the segment sizes.
    #[inline]
    pub fn property_defs(&self) -> &[PropertyDef<'_>] {
        match &self.made {
            Some(made) => &made.borrow_dependent().properties,
            None => self.properties,
        }
    }

    /// The regions.
    #[inline]
    pub fn region_defs(&self) -> &[PartDef<'_>] {
        match &self.made {
            Some(made) => &made.borrow_dependent().regions,
            None => self.regions,
        }
    }

    /// The successors.
    #[inline]
    pub fn successor_defs(&self) -> &[PartDef<'_>] {
        match &self.made {
            Some(made) => &made.borrow_dependent().successors,
            None => self.successors,
        }
    }

    /// The names of the ops that it may stand directly in. With none, it may stand in any.
    pub fn parent_names(&self) -> &[&str] {
        match &self.made {
            Some(made) => &made.borrow_dependent().parents,
            None => self.parents,
        }
    }

    pub(crate) fn all_interfaces(&self) -> &[&dyn Interface] {
        match &self.made {
            Some(made) => &made.borrow_dependent().interfaces,
            None => self.interfaces,
        }
    }

    pub(crate) fn required_successors(&self) -> usize {
        self.successor_defs()
            .iter()
            .filter(|successor| successor.arity == Arity::One)
            .count()
    }

    /// Whether it has all of `traits`.
    #[inline]
    pub const fn has(&self, traits: Traits) -> bool {
        self.traits.contains(traits)
    }

    /// The traits.
    pub const fn all_traits(&self) -> Traits {
        self.traits
    }

    /// The effects.
    pub const fn all_effects(&self) -> Effects {
        self.effects
    }

    /// Whether it has a hook that folds.
    #[inline]
    pub const fn has_fold(&self) -> bool {
        self.fold.is_some() || self.fold_with.is_some()
    }

    /// The op that ends its regions, and that their text may leave out.
    pub const fn terminator(&self) -> Option<&'static OpDef> {
        self.implicit_terminator
    }

    /// The rewrites that `--canonicalize` tries.
    pub(crate) const fn all_patterns(&self) -> &'static [Pattern] {
        self.patterns
    }

    /// The format, if the syntax is given by one.
    #[inline]
    pub fn format_text(&self) -> Option<&str> {
        match &self.made {
            Some(made) => made.borrow_dependent().format,
            None => self.format,
        }
    }

    /// Whether it has a syntax besides the generic one.
    pub(crate) fn has_custom_syntax(&self) -> bool {
        self.format_text().is_some() || self.syntax.is_some()
    }

    /// The dialect whose prefix may be left out directly inside the op, or the empty string.
    pub const fn inner_dialect(&self) -> &'static str {
        self.default_dialect
    }

    /// Whether ops have the property [`OPERAND_SEGMENTS`].
    pub fn has_operand_segments(&self) -> bool {
        needs_segments(self.operand_defs())
    }

    /// Whether ops have the property [`RESULT_SEGMENTS`].
    pub fn has_result_segments(&self) -> bool {
        needs_segments(self.result_defs())
    }

    /// Whether an attribute of this name is a property, which prints as `<{...}>` in the generic form.
    pub fn is_property(&self, name: &str) -> bool {
        self.property_defs()
            .iter()
            .any(|property| property.name == name)
            || name == OPERAND_SEGMENTS && self.has_operand_segments()
            || name == RESULT_SEGMENTS && self.has_result_segments()
    }
}

fn needs_segments(values: &[ValueDef<'_>]) -> bool {
    let flexible = values.iter().filter(|value| value.arity != Arity::One);
    flexible.count() > 1
}
