//! A definition with its names resolved to positions, so that using it looks nothing up.

use super::{
    Arity, Derivation, OPERAND_SEGMENTS, OpDef, PartDef, RESULT_SEGMENTS, SYMBOL_NAME, Traits,
    ValueDef,
};
use crate::format::Format;
use crate::{Attr, Context, Op, Text, Type, Values};
use std::ops::{Range, RangeInclusive};

/// An operand, result or property of a definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Operand(usize),
    Result(usize),
    Property(usize),
}

impl Place {
    pub(crate) fn named(def: &OpDef, name: &str) -> Option<Self> {
        let among = |values: &[ValueDef]| values.iter().position(|value| value.name == name);
        let property = || {
            def.property_defs()
                .iter()
                .position(|property| property.name == name)
                .map(Self::Property)
        };
        among(def.operand_defs())
            .map(Self::Operand)
            .or_else(|| among(def.result_defs()).map(Self::Result))
            .or_else(property)
    }

    /// Every operand and result, with its definition.
    pub(crate) fn values(def: &OpDef) -> impl Iterator<Item = (Self, &ValueDef<'_>)> {
        let operands = def
            .operand_defs()
            .iter()
            .enumerate()
            .map(|(index, value)| (Self::Operand(index), value));
        operands.chain(
            def.result_defs()
                .iter()
                .enumerate()
                .map(|(index, value)| (Self::Result(index), value)),
        )
    }

    pub(crate) fn name(self, def: &OpDef) -> &str {
        match self {
            Self::Operand(index) => def.operand_defs()[index].name,
            Self::Result(index) => def.result_defs()[index].name,
            Self::Property(index) => def.property_defs()[index].name,
        }
    }

    pub(crate) fn arity(self, def: &OpDef) -> Arity {
        match self {
            Self::Operand(index) => def.operand_defs()[index].arity,
            Self::Result(index) => def.result_defs()[index].arity,
            Self::Property(index) if def.property_defs()[index].is_optional => Arity::Optional,
            Self::Property(_) => Arity::One,
        }
    }

    /// The operands or results that stand here. A property has none.
    #[inline]
    pub(crate) fn values_in(self, op: Op<'_>) -> Values<'_> {
        match self {
            Self::Operand(index) => op.operand_group(index),
            Self::Result(index) => op.result_group(index),
            Self::Property(_) => op.results().slice(0..0),
        }
    }

    #[inline]
    pub(crate) fn type_in(self, def: &OpDef, op: Op<'_>) -> Option<Type> {
        match self {
            Self::Property(index) => {
                Self::property_type(op.context(), op.attr(def.property_defs()[index].name)?)
            }
            _ => self.values_in(op).types().next(),
        }
    }

    /// The type that a property holds, or else the type that it has.
    pub(crate) fn property_type(context: &Context, value: Attr) -> Option<Type> {
        value.as_type(context).or_else(|| value.ty(context))
    }
}

/// The type at `target` follows from the type at `source`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TypeLink {
    pub(crate) target: Place,
    pub(crate) source: Place,
    pub(crate) derivation: Derivation,
    pub(crate) is_enforced: bool,
}

pub(crate) struct Compiled {
    pub(crate) def: OpDef,
    pub(crate) links: Vec<TypeLink>,
    pub(crate) format: Option<Format>,
    pub(crate) segments_operands: bool,
    pub(crate) segments_results: bool,
    /// Whether creating an op may have to add segment sizes or defaults.
    pub(crate) has_implied_properties: bool,
    /// How many operands, results, regions and successors an op may have.
    pub(crate) counts: [RangeInclusive<usize>; 4],
    /// Those of the row, and then those of the segment sizes. It is empty until [bound](Self::bind) to a context.
    property_names: Vec<Text>,
}

/// How many values or parts these entries of a definition may stand for together.
pub(crate) fn allowed_counts(arities: impl Iterator<Item = Arity>) -> RangeInclusive<usize> {
    let (least, most) = arities.fold((0, 0_usize), |(least, most), arity| match arity {
        Arity::One => (least + 1, most.saturating_add(1)),
        Arity::Optional => (least, most.saturating_add(1)),
        Arity::Variadic => (least, usize::MAX),
    });
    least..=most
}

impl Compiled {
    /// The error says what is wrong with the definition.
    pub(crate) fn new(def: &OpDef) -> Result<Self, String> {
        check_names(def)?;
        check_traits(def)?;
        let links = type_links(def)?;
        let format = def
            .format_text()
            .map(|text| Format::compile(def, text, &links))
            .transpose()?;
        let segments_operands = def.has_operand_segments();
        let segments_results = def.has_result_segments();
        let has_defaults = def
            .property_defs()
            .iter()
            .any(|property| property.default.is_some());
        let has_implied_properties = segments_operands || segments_results || has_defaults;
        let values = |defs: &[ValueDef]| allowed_counts(defs.iter().map(|def| def.arity));
        let parts = |defs: &[PartDef]| allowed_counts(defs.iter().map(|def| def.arity));
        Ok(Self {
            def: def.clone(),
            links,
            format,
            segments_operands,
            segments_results,
            has_implied_properties,
            counts: [
                values(def.operand_defs()),
                values(def.result_defs()),
                parts(def.region_defs()),
                parts(def.successor_defs()),
            ],
            property_names: Vec::new(),
        })
    }

    /// Makes it ready for the ops of `context`.
    pub(crate) fn bind(self, context: &Context) -> Self {
        let names = (self.def.property_defs().iter().map(|def| def.name()))
            .chain(self.segments_operands.then_some(OPERAND_SEGMENTS))
            .chain(self.segments_results.then_some(RESULT_SEGMENTS));
        Self {
            property_names: names.map(|name| Text::new(context, name)).collect(),
            ..self
        }
    }

    #[inline]
    pub(crate) fn is_property(&self, name: Text) -> bool {
        self.property_names.contains(&name)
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

fn check_names(def: &OpDef) -> Result<(), String> {
    let names = (def
        .operand_defs()
        .iter()
        .chain(def.result_defs())
        .map(|value| value.name))
    .chain(def.property_defs().iter().map(|property| property.name))
    .chain(
        def.region_defs()
            .iter()
            .chain(def.successor_defs())
            .map(|part| part.name),
    );
    if let Some(name) = super::first_repeated(names) {
        return Err(format!("it has two parts called `{name}`"));
    }
    for parts in [def.region_defs(), def.successor_defs()] {
        if let Some(part) = parts
            .iter()
            .rev()
            .skip(1)
            .find(|part| part.arity != Arity::One)
        {
            return Err(format!("`{}` is variadic, so it must come last", part.name));
        }
    }
    Ok(())
}

/// Generic code reads the parts that a trait promises.
fn check_traits(def: &OpDef) -> Result<(), String> {
    let is_one = |values: &[ValueDef]| matches!(values, [only] if only.arity == Arity::One);
    let is_constant =
        def.operand_defs().is_empty() && is_one(def.result_defs()) && def.is_property("value");
    if def.has(Traits::CONSTANT) && !is_constant {
        return Err(
            "it is a constant, so it needs no operands, one result and a property `value`".into(),
        );
    }
    if def.has(Traits::SYMBOL) && !def.is_property(SYMBOL_NAME) {
        return Err(format!(
            "it is a symbol, so it needs a property `{SYMBOL_NAME}`"
        ));
    }
    if def.fold.is_some() && def.result_defs().is_empty() {
        return Err("it has a fold, but no result".into());
    }
    Ok(())
}

fn type_links(def: &OpDef) -> Result<Vec<TypeLink>, String> {
    let mut links = Vec::new();
    for (target, value) in Place::values(def) {
        let Some((derivation, name)) = value.derivation else {
            continue;
        };
        let source = Place::named(def, name)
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

/// Which of an op's `total` operands or results stand for `groups[index]`.
/// For an op that does not match its definition, the range is meaningless but harmless.
#[inline]
pub(crate) fn group_range(
    op: Op<'_>,
    groups: &[ValueDef],
    segments: &str,
    total: usize,
    index: usize,
) -> Range<usize> {
    let mut flexible = (0..groups.len()).filter(|&group| groups[group].arity != Arity::One);
    let Some(only) = flexible.next() else {
        return index..index + 1;
    };
    if flexible.next().is_none() {
        let size = (total + 1).saturating_sub(groups.len());
        let start = |group: usize| {
            if group <= only {
                group
            } else {
                group - 1 + size
            }
        };
        return start(index)..start(index + 1);
    }
    let sizes = op
        .attr(segments)
        .and_then(|sizes| sizes.as_i32_array(op.context()));
    sizes
        .into_iter()
        .flatten()
        .take(index + 1)
        .fold(0..0, |before, size| {
            before.end..before.end + size.max(0) as usize
        })
}
