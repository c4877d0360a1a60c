//! The row that defines an op.

use super::store::SET_PARTS_FIRST;
use super::{
    Arity, Effects, Folded, Interface, OPERAND_SEGMENTS, PropertyDef, RESULT_SEGMENTS, Store,
    Traits, ValueDef,
};
use crate::print::Printer;
use crate::syntax::{OpParser, Parsed, Parser};
use crate::transform::Pattern;
use crate::verify::Scope;
use crate::{Attr, Diagnostic, NewOp, Op, Values};
use std::sync::Arc;

type Verify = fn(Op<'_>, &Scope<'_>) -> Result<(), Diagnostic>;
type VerifyTypes = fn(Op<'_>) -> Result<(), Diagnostic>;
type Parse = for<'c> fn(&mut dyn OpParser<'c>, &mut NewOp<'c>) -> Parsed<()>;
type Print = fn(&mut Printer<'_>, Op<'_>);
type SuccessorOperands = for<'a> fn(Op<'a>) -> Vec<Values<'a>>;
type ParseProperty = fn(&mut dyn Parser<'_>) -> Parsed<Option<Attr>>;

/// A region or successor of a definition.
#[derive(Clone, Copy, Debug)]
pub struct PartDef<'d> {
    pub(crate) name: &'d str,
    pub(crate) arity: Arity,
}

impl<'d> PartDef<'d> {
    /// Exactly one.
    pub const fn new(name: &'d str) -> Self {
        Self {
            name,
            arity: Arity::One,
        }
    }

    /// Any number. Only the last region or successor can be variadic.
    pub const fn variadic(self) -> Self {
        Self {
            arity: Arity::Variadic,
            ..self
        }
    }

    /// The name.
    pub const fn name(&self) -> &'d str {
        self.name
    }

    /// How many it stands for.
    pub const fn arity(&self) -> Arity {
        self.arity
    }
}

/// The syntax of one property, which a format calls as `custom<Name>($property)`.
#[derive(Clone, Copy, Debug)]
pub struct Directive {
    pub(crate) name: &'static str,
    pub(crate) parse: ParseProperty,
    pub(crate) print: fn(&mut Printer<'_>, Attr),
}

impl Directive {
    /// `parse` gives `None` if the property is not there. `print` is called only if it is.
    pub const fn new(
        name: &'static str,
        parse: ParseProperty,
        print: fn(&mut Printer<'_>, Attr),
    ) -> Self {
        Self { name, parse, print }
    }
}

/// The definition of an op. Ops of one family can share a row and differ only in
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
    pub(crate) syntax: Option<(Parse, Print)>,
    pub(crate) fits_syntax: Option<fn(Op<'_>) -> bool>,
    pub(crate) verify_types: Option<VerifyTypes>,
    pub(crate) verify: Option<Verify>,
    pub(crate) verify_regions: Option<Verify>,
    pub(crate) result_name: Option<fn(Op<'_>, &mut String)>,
    pub(crate) successor_operands: Option<SuccessorOperands>,
    pub(crate) fold: Option<fn(Op<'_>) -> Option<Folded>>,
    patterns: &'static [Pattern],
    interfaces: &'static [&'static dyn Interface],
    /// If it is there, its parts take the place of those above.
    made: Option<Arc<MadeOp>>,
}

super::identified_by_name!(OpDef);

/// What an op's definition can be given [at run time](super#at-run-time). Each is as the builder of its name says.
#[derive(Debug)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the builders document them")]
pub struct OpParts<'d> {
    pub name: &'d str,
    pub summary: &'d str,
    pub operands: Vec<ValueDef<'d>>,
    pub results: Vec<ValueDef<'d>>,
    pub properties: Vec<PropertyDef<'d>>,
    pub regions: Vec<PartDef<'d>>,
    pub successors: Vec<PartDef<'d>>,
    pub parents: Vec<&'d str>,
    pub format: Option<&'d str>,
    pub interfaces: Vec<&'d dyn Interface>,
}

self_cell::self_cell!(
    struct MadeOp {
        owner: Store,
        #[covariant]
        dependent: OpParts,
    }
);

impl OpDef {
    /// Changes the parts [at run time](super#at-run-time). `change` gets those that the builders have set.
    ///
    /// # Panics
    /// If it is called twice, or a builder of one of those parts is called afterwards.
    pub fn with_parts(mut self, change: impl for<'d> FnOnce(&'d Store, &mut OpParts<'d>)) -> Self {
        assert!(self.made.is_none(), "{SET_PARTS_FIRST}");
        let made = MadeOp::new(Store::default(), |store| {
            let mut parts = OpParts {
                name: self.name,
                summary: self.summary,
                operands: self.operands.to_vec(),
                results: self.results.to_vec(),
                properties: self.properties.to_vec(),
                regions: self.regions.to_vec(),
                successors: self.successors.to_vec(),
                parents: self.parents.to_vec(),
                format: self.format,
                interfaces: self.interfaces.to_vec(),
            };
            change(store, &mut parts);
            parts
        });
        self.made = Some(Arc::new(made));
        self
    }
}

/// Builders.
impl OpDef {
    /// An op with no operands, results or properties, unknown effects, and only the generic syntax.
    /// The summary is its documentation, in Markdown.
    pub const fn new(name: &'static str, summary: &'static str) -> Self {
        Self {
            name,
            summary,
            operands: &[],
            results: &[],
            properties: &[],
            regions: &[],
            successors: &[],
            traits: Traits::empty(),
            effects: Effects::UNKNOWN,
            parents: &[],
            default_dialect: "",
            format: None,
            directives: &[],
            syntax: None,
            fits_syntax: None,
            verify_types: None,
            verify: None,
            verify_regions: None,
            result_name: None,
            successor_operands: None,
            fold: None,
            patterns: &[],
            interfaces: &[],
            made: None,
        }
    }

    /// The same row under another name.
    pub const fn renamed(mut self, name: &'static str, summary: &'static str) -> Self {
        assert!(self.made.is_none(), "{}", SET_PARTS_FIRST);
        self.name = name;
        self.summary = summary;
        self
    }

    /// Sets the operands.
    pub const fn operands(mut self, operands: &'static [ValueDef<'static>]) -> Self {
        assert!(self.made.is_none(), "{}", SET_PARTS_FIRST);
        self.operands = operands;
        self
    }

    /// Sets the results.
    pub const fn results(mut self, results: &'static [ValueDef<'static>]) -> Self {
        assert!(self.made.is_none(), "{}", SET_PARTS_FIRST);
        self.results = results;
        self
    }

    /// Sets the properties.
    pub const fn properties(mut self, properties: &'static [PropertyDef<'static>]) -> Self {
        assert!(self.made.is_none(), "{}", SET_PARTS_FIRST);
        self.properties = properties;
        self
    }

    /// Sets the regions.
    pub const fn regions(mut self, regions: &'static [PartDef<'static>]) -> Self {
        assert!(self.made.is_none(), "{}", SET_PARTS_FIRST);
        self.regions = regions;
        self
    }

    /// Sets the successors.
    pub const fn successors(mut self, successors: &'static [PartDef<'static>]) -> Self {
        assert!(self.made.is_none(), "{}", SET_PARTS_FIRST);
        self.successors = successors;
        self
    }

    /// Adds traits.
    pub const fn traits(mut self, traits: Traits) -> Self {
        self.traits = self.traits.union(traits);
        self
    }

    /// Sets the effects.
    pub const fn effects(mut self, effects: Effects) -> Self {
        self.effects = effects;
        self
    }

    /// Allows the op only directly inside ops of these names.
    pub const fn parents(mut self, parents: &'static [&'static str]) -> Self {
        assert!(self.made.is_none(), "{}", SET_PARTS_FIRST);
        self.parents = parents;
        self
    }

    /// Lets ops of `dialect` be written without their prefix directly inside this one.
    pub const fn default_dialect(mut self, dialect: &'static str) -> Self {
        self.default_dialect = dialect;
        self
    }

    /// Gives the op a custom syntax, in the [format language](crate::syntax#formats).
    pub const fn format(mut self, format: &'static str) -> Self {
        assert!(self.made.is_none(), "{}", SET_PARTS_FIRST);
        self.format = Some(format);
        self.syntax = None;
        self
    }

    /// Sets the directives that the format may call.
    pub const fn directives(mut self, directives: &'static [Directive]) -> Self {
        self.directives = directives;
        self
    }

    /// Gives the op a custom syntax in code. Both hooks handle what follows the op's name,
    /// and `print` sees only verified ops.
    pub const fn syntax(mut self, parse: Parse, print: Print) -> Self {
        assert!(self.made.is_none(), "{}", SET_PARTS_FIRST);
        self.syntax = Some((parse, print));
        self.format = None;
        self
    }

    /// Prints the generic form for each op that the custom syntax could not bring back whole.
    pub const fn fits_syntax(mut self, fits: fn(Op<'_>) -> bool) -> Self {
        self.fits_syntax = Some(fits);
        self
    }

    /// Adds a rule that looks only at the op's attributes, the types of its operands and results, and how
    /// many regions and successors it has. It runs once the op is known to match this row, and the verifier
    /// may skip it for an op that has all these in common with one that passed.
    pub const fn verify_types(mut self, verify: VerifyTypes) -> Self {
        self.verify_types = Some(verify);
        self
    }

    /// Adds any other rule. It runs after that one, before the op's regions are verified.
    /// Other ops, such as those that it refers to, may not have been verified yet.
    pub const fn verify(mut self, verify: Verify) -> Self {
        self.verify = Some(verify);
        self
    }

    /// Adds a rule that runs once everything inside the op has passed.
    pub const fn verify_regions(mut self, verify: Verify) -> Self {
        self.verify_regions = Some(verify);
        self
    }

    /// Suggests a name for a result that has none, by appending to the string.
    /// The op may not have been verified.
    pub const fn result_name(mut self, suggest: fn(Op<'_>, &mut String)) -> Self {
        self.result_name = Some(suggest);
        self
    }

    /// Says which operands go to each successor, so that the verifier can match them to its arguments.
    ///
    /// If it gives fewer lists than there are successors, the rest are only mentioned: control never
    /// goes from the op to them, but they must stay. The first is always a target, and so is each that is
    /// not variadic. The op matches this row, but may break its rules.
    pub const fn successor_operands(mut self, find: SuccessorOperands) -> Self {
        self.successor_operands = Some(find);
        self
    }

    /// Says what the op's one result is, where that is a value that exists or a constant.
    pub const fn fold(mut self, fold: fn(Op<'_>) -> Option<Folded>) -> Self {
        self.fold = Some(fold);
        self
    }

    /// Sets the rewrites that `--canonicalize` tries on the op, in order. Each must bring the IR
    /// nearer to one form, so that they come to an end.
    pub const fn patterns(mut self, patterns: &'static [Pattern]) -> Self {
        self.patterns = patterns;
        self
    }

    /// Sets the interfaces that the op implements.
    pub const fn interfaces(mut self, interfaces: &'static [&'static dyn Interface]) -> Self {
        assert!(self.made.is_none(), "{}", SET_PARTS_FIRST);
        self.interfaces = interfaces;
        self
    }
}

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

    pub(crate) fn parent_names(&self) -> &[&str] {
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
    values
        .iter()
        .filter(|value| value.arity != Arity::One)
        .count()
        > 1
}
