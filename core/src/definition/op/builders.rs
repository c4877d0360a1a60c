//! The `const` builders of an op's definition.

use super::{
    ArgumentName, FoldWith, InferResults, NameAt, OpDef, Parse, Print, ResultNames,
    SuccessorOperands, Verify, VerifyTypes,
};
use crate::Op;
use crate::definition::store::SET_PARTS_FIRST;
use crate::definition::{
    Directive, Effects, Folded, Interface, PartDef, PropertyDef, Syntax, Traits, ValueDef,
    name_hash,
};
use crate::transform::Pattern;

/// Builders.
impl OpDef {
    /// An op with no operands, results or properties, unknown effects, and only the generic syntax.
    /// The summary is its documentation, in Markdown.
    pub const fn new(name: &'static str, summary: &'static str) -> Self {
        Self {
            name,
            name_hash: name_hash(name),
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
            fits_syntax_exactly: None,
            fits_mlir_syntax: None,
            is_beyond_mlir: None,
            verify_types: None,
            verify: None,
            verify_regions: None,
            infer_results: None,
            implicit_terminator: None,
            result_names: None,
            argument_name: None,
            result_stem: None,
            successor_operands: None,
            fold: None,
            fold_with: None,
            patterns: &[],
            interfaces: &[],
            made: None,
        }
    }

    /// The same definition under another name.
    pub const fn renamed(mut self, name: &'static str, summary: &'static str) -> Self {
        assert!(self.made.is_none(), "{}", SET_PARTS_FIRST);
        self.name = name;
        self.name_hash = name_hash(name);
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
    ///
    /// `parse` is not called for a line that differs from an earlier one only in the names of its values, so what it
    /// gives must follow from the text alone. One that asks for the [`body`](crate::syntax::OpParser::body) is always called.
    pub const fn syntax(mut self, parse: Parse, print: Print) -> Self {
        assert!(self.made.is_none(), "{}", SET_PARTS_FIRST);
        self.syntax = Some(Syntax { parse, print });
        self.format = None;
        self
    }

    /// Prints the generic form for each op that the custom syntax could not bring back whole.
    pub const fn fits_syntax(mut self, fits: fn(Op<'_>) -> bool) -> Self {
        self.fits_syntax = Some(fits);
        self
    }

    /// For a custom syntax that brings some ops back as others with the same meaning. The default style prints those
    /// in the generic form. [MLIR's](crate::print::Style::Mlir) does not, since MLIR does not.
    pub const fn fits_syntax_exactly(mut self, fits: fn(Op<'_>) -> bool) -> Self {
        self.fits_syntax_exactly = Some(fits);
        self
    }

    /// For a custom syntax that holds more than MLIR's does. An op that does not fit MLIR's prints in the
    /// generic form, which MLIR reads, unless an op around it [is beyond MLIR](Self::is_beyond_mlir) anyway.
    pub const fn fits_mlir_syntax(mut self, fits: fn(Op<'_>) -> bool) -> Self {
        self.fits_mlir_syntax = Some(fits);
        self
    }

    /// Tells whether an isolated op holds something that MLIR cannot read in any form.
    pub const fn is_beyond_mlir(mut self, is_beyond: fn(Op<'_>) -> bool) -> Self {
        self.is_beyond_mlir = Some(is_beyond);
        self
    }

    /// Adds a rule that looks only at the op's attributes, the types of its operands and results, and how
    /// many regions and successors it has. It runs once the op is known to match this definition, and the verifier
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

    /// Works out the types of all the results, so that neither a format nor `build` needs them. The verifier
    /// demands exactly these. The error is the rest of a sentence that starts with the op's name.
    pub const fn infer_results(mut self, infer: InferResults) -> Self {
        self.infer_results = Some(infer);
        self
    }

    /// Gives each region at most one block, which ends in `terminator`. The custom syntax may leave
    /// out one that has no operands.
    pub const fn implicit_terminator(mut self, terminator: &'static OpDef) -> Self {
        self.implicit_terminator = Some(terminator);
        self.traits(Traits::SINGLE_BLOCK)
    }

    /// Suggests a name for a first result that has none, by appending to the string.
    /// The op may not have been verified.
    pub const fn result_name(mut self, suggest: fn(Op<'_>, &mut String)) -> Self {
        self.result_names = Some(ResultNames::First(suggest));
        self
    }

    /// Suggests names for the first results. Those after them join the last, as in `%name#1`.
    pub const fn result_names(mut self, names: &'static [&'static str]) -> Self {
        self.result_names = Some(ResultNames::Listed(names));
        self
    }

    /// Suggests a name for the result at a position. One with none joins the result before it.
    /// The op may not have been verified.
    pub const fn result_name_at(mut self, suggest: NameAt) -> Self {
        self.result_names = Some(ResultNames::ByPosition(suggest));
        self
    }

    /// Names an argument of an entry block in MLIR's style, in place of `%arg0`.
    pub const fn argument_name(mut self, suggest: ArgumentName) -> Self {
        self.argument_name = Some(suggest);
        self
    }

    /// Suggests a word to go before the number of a result that has no name, by appending to the string:
    /// `%color_7` for `%7`. MLIR's style keeps the bare number. The op may not have been verified.
    pub const fn result_stem(mut self, suggest: fn(Op<'_>, &mut String)) -> Self {
        self.result_stem = Some(suggest);
        self
    }

    /// Says which operands go to each successor, so that the verifier can match them to its arguments.
    ///
    /// If it gives fewer lists than there are successors, the rest are only mentioned: control never
    /// goes from the op to them, but they must stay. The first is always a target, and so is each that is
    /// not variadic. The op matches this definition, but may break its rules.
    pub const fn successor_operands(mut self, find: SuccessorOperands) -> Self {
        self.successor_operands = Some(find);
        self
    }

    /// Says what the op's one result is, where that is a value that exists or a constant.
    pub const fn fold(mut self, fold: fn(Op<'_>) -> Option<Folded>) -> Self {
        self.fold = Some(fold);
        self
    }

    /// Says what each result is, given the constant that each operand is known to be. The caller may only
    /// suppose those, so the hook must not look for them in the IR. It is tried before [`fold`](Self::fold).
    pub const fn fold_with(mut self, fold: FoldWith) -> Self {
        self.fold_with = Some(fold);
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
