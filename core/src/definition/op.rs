//! The row that defines an op.

use super::{
    Arity, Effects, Folded, Interface, OPERAND_SEGMENTS, PropertyDef, RESULT_SEGMENTS, Traits,
    ValueDef,
};
use crate::print::Printer;
use crate::syntax::{OpParser, Parsed, Parser};
use crate::transform::Pattern;
use crate::verify::Scope;
use crate::{Attr, Diagnostic, NewOp, Op, Values};

type Verify = fn(Op<'_>, &Scope<'_>) -> Result<(), Diagnostic>;
type VerifyTypes = fn(Op<'_>) -> Result<(), Diagnostic>;
type Parse = for<'c> fn(&mut dyn OpParser<'c>, &mut NewOp<'c>) -> Parsed<()>;
type Print = fn(&mut Printer<'_>, Op<'_>);
type SuccessorOperands = for<'a> fn(Op<'a>) -> Vec<Values<'a>>;
type ParseProperty = fn(&mut dyn Parser<'_>) -> Parsed<Option<Attr>>;

/// A region or successor of a definition.
#[derive(Clone, Copy, Debug)]
pub struct PartDef {
    pub(crate) name: &'static str,
    pub(crate) arity: Arity,
}

impl PartDef {
    /// Exactly one.
    pub const fn new(name: &'static str) -> Self {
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
    pub const fn name(&self) -> &'static str {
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
#[derive(Clone, Copy)]
pub struct OpDef {
    pub(crate) name: &'static str,
    summary: &'static str,
    pub(crate) operands: &'static [ValueDef],
    pub(crate) results: &'static [ValueDef],
    pub(crate) properties: &'static [PropertyDef],
    pub(crate) regions: &'static [PartDef],
    pub(crate) successors: &'static [PartDef],
    traits: Traits,
    effects: Effects,
    pub(crate) parents: &'static [&'static str],
    pub(crate) default_dialect: &'static str,
    pub(crate) format: Option<&'static str>,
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
    pub(crate) interfaces: &'static [&'static dyn Interface],
}

super::identified_by_name!(OpDef);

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
        }
    }

    /// The same row under another name.
    pub const fn renamed(self, name: &'static str, summary: &'static str) -> Self {
        Self {
            name,
            summary,
            ..self
        }
    }

    /// Sets the operands.
    pub const fn operands(self, operands: &'static [ValueDef]) -> Self {
        Self { operands, ..self }
    }

    /// Sets the results.
    pub const fn results(self, results: &'static [ValueDef]) -> Self {
        Self { results, ..self }
    }

    /// Sets the properties.
    pub const fn properties(self, properties: &'static [PropertyDef]) -> Self {
        Self { properties, ..self }
    }

    /// Sets the regions.
    pub const fn regions(self, regions: &'static [PartDef]) -> Self {
        Self { regions, ..self }
    }

    /// Sets the successors.
    pub const fn successors(self, successors: &'static [PartDef]) -> Self {
        Self { successors, ..self }
    }

    /// Adds traits.
    pub const fn traits(self, traits: Traits) -> Self {
        Self {
            traits: self.traits.union(traits),
            ..self
        }
    }

    /// Sets the effects.
    pub const fn effects(self, effects: Effects) -> Self {
        Self { effects, ..self }
    }

    /// Allows the op only directly inside ops of these names.
    pub const fn parents(self, parents: &'static [&'static str]) -> Self {
        Self { parents, ..self }
    }

    /// Lets ops of `dialect` be written without their prefix directly inside this one.
    pub const fn default_dialect(self, dialect: &'static str) -> Self {
        Self {
            default_dialect: dialect,
            ..self
        }
    }

    /// Gives the op a custom syntax, in the [format language](crate::syntax#formats).
    pub const fn format(self, format: &'static str) -> Self {
        Self {
            format: Some(format),
            syntax: None,
            ..self
        }
    }

    /// Sets the directives that the format may call.
    pub const fn directives(self, directives: &'static [Directive]) -> Self {
        Self { directives, ..self }
    }

    /// Gives the op a custom syntax in code. Both hooks handle what follows the op's name,
    /// and `print` sees only verified ops.
    pub const fn syntax(self, parse: Parse, print: Print) -> Self {
        Self {
            syntax: Some((parse, print)),
            format: None,
            ..self
        }
    }

    /// Prints the generic form for each op that the custom syntax could not bring back whole.
    pub const fn fits_syntax(self, fits: fn(Op<'_>) -> bool) -> Self {
        Self {
            fits_syntax: Some(fits),
            ..self
        }
    }

    /// Adds a rule that looks only at the op's attributes, the types of its operands and results, and how
    /// many regions and successors it has. It runs once the op is known to match this row, and the verifier
    /// may skip it for an op that has all these in common with one that passed.
    pub const fn verify_types(self, verify: VerifyTypes) -> Self {
        Self {
            verify_types: Some(verify),
            ..self
        }
    }

    /// Adds any other rule. It runs after that one, before the op's regions are verified.
    /// Other ops, such as those that it refers to, may not have been verified yet.
    pub const fn verify(self, verify: Verify) -> Self {
        Self {
            verify: Some(verify),
            ..self
        }
    }

    /// Adds a rule that runs once everything inside the op has passed.
    pub const fn verify_regions(self, verify: Verify) -> Self {
        Self {
            verify_regions: Some(verify),
            ..self
        }
    }

    /// Suggests a name for a result that has none, by appending to the string.
    /// The op may not have been verified.
    pub const fn result_name(self, suggest: fn(Op<'_>, &mut String)) -> Self {
        Self {
            result_name: Some(suggest),
            ..self
        }
    }

    /// Says which operands go to each successor, so that the verifier can match them to its arguments.
    ///
    /// If it gives fewer lists than there are successors, the rest are only mentioned: control never
    /// goes from the op to them, but they must stay. The first is always a target, and so is each that is
    /// not variadic. The op matches this row, but may break its rules.
    pub const fn successor_operands(self, find: SuccessorOperands) -> Self {
        Self {
            successor_operands: Some(find),
            ..self
        }
    }

    /// Says what the op's one result is, where that is a value that exists or a constant.
    pub const fn fold(self, fold: fn(Op<'_>) -> Option<Folded>) -> Self {
        Self {
            fold: Some(fold),
            ..self
        }
    }

    /// Sets the rewrites that `--canonicalize` tries on the op, in order. Each must bring the IR
    /// nearer to one form, so that they come to an end.
    pub const fn patterns(self, patterns: &'static [Pattern]) -> Self {
        Self { patterns, ..self }
    }

    /// Sets the interfaces that the op implements.
    pub const fn interfaces(self, interfaces: &'static [&'static dyn Interface]) -> Self {
        Self { interfaces, ..self }
    }
}

/// Accessors.
impl OpDef {
    /// The full name.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// The documentation.
    pub const fn summary(&self) -> &'static str {
        self.summary
    }

    /// The operands.
    pub const fn operand_defs(&self) -> &'static [ValueDef] {
        self.operands
    }

    /// The results.
    pub const fn result_defs(&self) -> &'static [ValueDef] {
        self.results
    }

    /// The properties, without the segment sizes.
    pub const fn property_defs(&self) -> &'static [PropertyDef] {
        self.properties
    }

    /// The regions.
    pub const fn region_defs(&self) -> &'static [PartDef] {
        self.regions
    }

    /// The successors.
    pub const fn successor_defs(&self) -> &'static [PartDef] {
        self.successors
    }

    pub(crate) fn required_successors(&self) -> usize {
        self.successors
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
    pub(crate) const fn all_traits(&self) -> Traits {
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
    pub const fn format_text(&self) -> Option<&'static str> {
        self.format
    }

    /// Whether it has a syntax besides the generic one.
    pub(crate) const fn has_custom_syntax(&self) -> bool {
        self.format.is_some() || self.syntax.is_some()
    }

    /// The dialect whose prefix may be left out directly inside the op, or the empty string.
    pub const fn inner_dialect(&self) -> &'static str {
        self.default_dialect
    }

    /// Whether ops have the property [`OPERAND_SEGMENTS`].
    pub fn has_operand_segments(&self) -> bool {
        needs_segments(self.operands)
    }

    /// Whether ops have the property [`RESULT_SEGMENTS`].
    pub fn has_result_segments(&self) -> bool {
        needs_segments(self.results)
    }

    /// Whether an attribute of this name is a property, which prints as `<{...}>` in the generic form.
    pub fn is_property(&self, name: &str) -> bool {
        self.properties.iter().any(|property| property.name == name)
            || name == OPERAND_SEGMENTS && self.has_operand_segments()
            || name == RESULT_SEGMENTS && self.has_result_segments()
    }
}

fn needs_segments(values: &[ValueDef]) -> bool {
    values
        .iter()
        .filter(|value| value.arity != Arity::One)
        .count()
        > 1
}
