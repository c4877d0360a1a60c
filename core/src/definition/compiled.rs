//! A definition with its names resolved to positions, so that using it looks nothing up.

use super::interface::InterfaceFilter;
use super::{
    Arity, CONSTANT_VALUE, Derivation, EffectsOf, OPERAND_SEGMENTS, OpDef, PartDef,
    RESULT_SEGMENTS, SYMBOL_NAME, Traits, TypedPart, ValueDef, allowed_counts,
};
use crate::format::OpFormat;
use crate::{Attr, Context, Op, Text};
use std::ops::RangeInclusive;
use std::sync::OnceLock;

/// The type at `target` follows from the type at `source`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TypeLink {
    pub(crate) target: TypedPart,
    pub(crate) source: TypedPart,
    pub(crate) derivation: Derivation,
    pub(crate) is_enforced: bool,
}

pub(crate) struct Compiled {
    pub(crate) def: OpDef,
    pub(crate) links: Vec<TypeLink>,
    /// Only text needs it.
    format: OnceLock<Option<OpFormat>>,
    pub(crate) segments_operands: bool,
    pub(crate) segments_results: bool,
    /// Whether creating an op may have to add segment sizes or defaults.
    pub(crate) has_implied_properties: bool,
    /// Whether the verifier must look beyond an op: at its neighbours, regions or successors, or by a hook.
    pub(crate) has_outward_rules: bool,
    /// Whether an op with no attributes lacks some.
    pub(crate) needs_properties: bool,
    /// The dictionary of an op that is given no attributes and has no segments: its defaults.
    pub(crate) default_attributes: OnceLock<Attr>,
    /// The first few dictionaries that were found to have the right properties. Most ops of a kind share a few.
    sound_attributes: [OnceLock<Attr>; 16],
    /// How many operands, results, regions and successors an op may have.
    pub(crate) counts: [RangeInclusive<usize>; 4],
    /// Those of the definition, and then those of the segment sizes. It is empty until [bound](Self::bind) to a context.
    property_names: Vec<Text>,
    /// Which interfaces it may have, attached ones included. It too is empty until bound.
    pub(super) interfaces: InterfaceFilter,
    pub(super) own_effects: Option<EffectsOf>,
}

impl Compiled {
    /// The error says what is wrong with the definition, apart from its format.
    pub(crate) fn new(def: &OpDef) -> Result<Self, String> {
        check_names(def)?;
        check_traits(def)?;
        let links = type_links(def)?;
        let segments_operands = def.has_operand_segments();
        let segments_results = def.has_result_segments();
        let has_defaults = def
            .property_defs()
            .iter()
            .any(|property| property.default.is_some());
        let has_implied_properties = segments_operands || segments_results || has_defaults;
        let has_required = def
            .property_defs()
            .iter()
            .any(|property| !property.is_optional);
        let values = |defs: &[ValueDef]| allowed_counts(defs.iter().map(|def| def.arity));
        let parts = |defs: &[PartDef]| allowed_counts(defs.iter().map(|def| def.arity));
        Ok(Self {
            def: def.clone(),
            links,
            format: OnceLock::new(),
            segments_operands,
            segments_results,
            has_implied_properties,
            has_outward_rules: has_outward_rules(def),
            needs_properties: segments_operands || segments_results || has_required,
            default_attributes: OnceLock::new(),
            sound_attributes: Default::default(),
            counts: [
                values(def.operand_defs()),
                values(def.result_defs()),
                parts(def.region_defs()),
                parts(def.successor_defs()),
            ],
            property_names: Vec::new(),
            interfaces: InterfaceFilter::default(),
            own_effects: None,
        })
    }

    /// The error says what is wrong with the definition or its format.
    pub(super) fn check(def: &OpDef) -> Result<(), String> {
        Self::new(def)?.compile_format()?;
        Ok(())
    }

    fn compile_format(&self) -> Result<Option<OpFormat>, String> {
        match self.def.format_text() {
            Some(text) => Ok(Some(OpFormat::compile(&self.def, text, &self.links)?)),
            None => Ok(None),
        }
    }

    /// The format, if there is one and it has no mistake.
    #[inline]
    pub(crate) fn format(&self) -> Option<&OpFormat> {
        let compile = || self.compile_format().unwrap_or_default();
        self.format.get_or_init(compile).as_ref()
    }

    /// Makes it ready for the ops of `context`.
    pub(crate) fn bind(mut self, context: &Context) -> Self {
        self.interfaces = InterfaceFilter::of(&self.def, context.registry());
        self.own_effects = self.def.interface_in(context.registry()).copied();
        let names = &mut self.property_names;
        for property in self.def.property_defs() {
            names.push(Text::new(context, property.name));
        }
        if self.segments_operands {
            names.push(Text::new(context, OPERAND_SEGMENTS));
        }
        if self.segments_results {
            names.push(Text::new(context, RESULT_SEGMENTS));
        }
        self
    }

    /// Whether each operand of the definition stands for one value.
    #[inline]
    pub(crate) fn has_single_operands(&self) -> bool {
        self.counts[0].start() == self.counts[0].end()
    }

    #[inline]
    pub(crate) fn has_single_results(&self) -> bool {
        self.counts[1].start() == self.counts[1].end()
    }

    /// The place where `attributes` are noted if they are sound, unless others have taken it.
    #[inline]
    pub(crate) fn note_of(&self, attributes: Attr) -> &OnceLock<Attr> {
        &self.sound_attributes[attributes.index() % self.sound_attributes.len()]
    }

    #[inline]
    pub(crate) fn is_property(&self, name: Text) -> bool {
        self.property_names.contains(&name)
    }

    #[inline]
    pub(crate) fn property_name(&self, index: usize) -> Text {
        self.property_names[index]
    }

    /// The value that `op` has for property `index`, found without comparing strings.
    #[inline]
    pub(crate) fn property(&self, op: Op<'_>, index: usize) -> Option<Attr> {
        op.attrs()
            .iter()
            .find(|entry| entry.name == self.property_names[index])
            .map(|entry| entry.value)
    }
}

fn has_outward_rules(def: &OpDef) -> bool {
    let placing = Traits::TERMINATOR | Traits::SYMBOL | Traits::IN_SYMBOL_TABLE;
    def.all_traits().intersects(placing)
        || def.verify.is_some()
        || !def.parent_names().is_empty()
        || !def.region_defs().is_empty()
        || !def.successor_defs().is_empty()
}

fn check_names(def: &OpDef) -> Result<(), String> {
    let values = def.operand_defs().iter().chain(def.result_defs());
    let parts = def.region_defs().iter().chain(def.successor_defs());
    let mut names: Vec<&str> = values.map(|value| value.name).collect();
    names.extend(def.property_defs().iter().map(|property| property.name));
    names.extend(parts.map(|part| part.name));
    if let Some(name) = super::first_repeated(names.into_iter()) {
        return Err(format!("it has two parts called `{name}`"));
    }
    for parts in [def.region_defs(), def.successor_defs()] {
        for part in parts.iter().rev().skip(1) {
            if part.arity != Arity::One {
                return Err(format!("`{}` is variadic, so it must come last", part.name));
            }
        }
    }
    Ok(())
}

/// Generic code reads the parts that a trait promises.
fn check_traits(def: &OpDef) -> Result<(), String> {
    let is_one = |values: &[ValueDef]| matches!(values, [only] if only.arity == Arity::One);
    let is_constant = def.operand_defs().is_empty()
        && is_one(def.result_defs())
        && def.is_property(CONSTANT_VALUE);
    if def.has(Traits::CONSTANT) && !is_constant {
        return Err(
            "it is a constant, so it needs no operands, one result and a property `value`".into(),
        );
    }
    // A function may hold its name as a plain attribute, as MLIR's `gpu.func` does.
    if def.has(Traits::SYMBOL) && !def.has(Traits::FUNCTION) && !def.is_property(SYMBOL_NAME) {
        return Err(format!(
            "it is a symbol, so it needs a property `{SYMBOL_NAME}`"
        ));
    }
    if def.has_fold() && def.result_defs().is_empty() {
        return Err("it has a fold, but no result".into());
    }
    if def.terminator().is_some() && def.has(Traits::ISOLATED) {
        return Err("it is isolated, so its terminator cannot be implicit".into());
    }
    if def.infer_results.is_some() && def.has_result_segments() {
        return Err(
            "it infers its results, so only one of them can be optional or variadic".into(),
        );
    }
    Ok(())
}

fn type_links(def: &OpDef) -> Result<Vec<TypeLink>, String> {
    let mut links = Vec::new();
    for (target, value) in TypedPart::values(def) {
        let Some((derivation, name)) = value.derivation else {
            continue;
        };
        let source = TypedPart::named(def, name)
            .filter(|&source| source != target && source.arity(def) == Arity::One);
        let source = source.ok_or_else(|| {
            format!(
                "`{}` takes its type from `{name}`, which is not another single operand, result or property",
                value.name
            )
        })?;
        links.push(TypeLink {
            target,
            source,
            derivation,
            is_enforced: derivation.is_enforced,
        });
    }
    Ok(links)
}
