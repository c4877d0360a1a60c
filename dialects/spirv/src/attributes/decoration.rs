//! Decorations as attributes.

use super::target::{parse_fields, print_fields};
use crate::grammar::{BuiltIn, Decoration, Kind, LinkageType, LoadCacheControl, StoreCacheControl};
use crate::operand::{Operand, attrs_to_operands, operands_to_attrs};
use indexmap::{IndexMap, IndexSet};
use koine_ir::definition::{Arity, DataDef, ParamDef, ParamKind};
use koine_ir::{Attr, Context, NamedAttr, Param, Text};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// Starts the key of a decoration whose plain key is one of the op's properties.
pub(crate) const CLASH_PREFIX: &str = "decoration_";

pub(super) static REPEATED: DataDef = DataDef::new(
    "spirv.repeated",
    "the values of a decoration that an id has several times",
)
.params(&[ParamDef::new("values", ParamKind::List(&ParamKind::Attr))]);

pub(super) static LINKAGE: DataDef = DataDef::new(
    "spirv.linkage_attributes",
    "a `LinkageAttributes` decoration",
)
.params(&[
    ParamDef::new("linkage_name", ParamKind::Text),
    ParamDef::new("linkage_type", ParamKind::Enum(LinkageType::DEF)),
])
.syntax(
    |parser| parse_fields(parser, &LINKAGE),
    |printer, params| print_fields(printer, &LINKAGE, params),
);

const CACHE_LEVEL: ParamDef = ParamDef::new("cache_level", ParamKind::Int);

pub(super) static LOAD_CACHE_CONTROL: DataDef = DataDef::new(
    "spirv.cache_control_load_intel",
    "a `CacheControlLoadINTEL` decoration",
)
.params(&[
    CACHE_LEVEL,
    ParamDef::new("load_cache_control", ParamKind::Enum(LoadCacheControl::DEF)),
])
.format("`<` struct(params) `>`");

pub(super) static STORE_CACHE_CONTROL: DataDef = DataDef::new(
    "spirv.cache_control_store_intel",
    "a `CacheControlStoreINTEL` decoration",
)
.params(&[
    CACHE_LEVEL,
    ParamDef::new(
        "store_cache_control",
        ParamKind::Enum(StoreCacheControl::DEF),
    ),
])
.format("`<` struct(params) `>`");

/// `#spirv.linkage_attributes`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LinkageAttributes {
    /// The name that other modules know.
    pub name: Text,
    /// Whether it is imported or exported.
    pub linkage: LinkageType,
}

impl LinkageAttributes {
    pub(crate) const DEF: &'static DataDef = &LINKAGE;

    /// The parts of `attr`, if it is one of these.
    pub fn of(context: &Context, attr: Attr) -> Option<Self> {
        let &[Param::Text(name), Param::Enum(linkage)] = attr.params_of(context, &LINKAGE)? else {
            return None;
        };
        Some(Self {
            name,
            linkage: LinkageType(linkage),
        })
    }

    /// The attribute.
    pub fn to_attr(self, context: &Context) -> Attr {
        Attr::dialect(
            context,
            &LINKAGE,
            [Param::Text(self.name), Param::Enum(self.linkage.0)],
        )
    }
}

struct Keys {
    by_key: FxHashMap<String, Decoration>,
    by_value: FxHashMap<Decoration, String>,
}

static KEYS: LazyLock<Keys> = LazyLock::new(|| {
    let mut keys = Keys {
        by_key: FxHashMap::default(),
        by_value: FxHashMap::default(),
    };
    for case in Decoration::DEF.cases() {
        let key = snake_case(case.name());
        let decoration = Decoration(case.value());
        // The first name of each value is the one that prints.
        keys.by_value
            .entry(decoration)
            .or_insert_with(|| key.clone());
        keys.by_key.insert(key, decoration);
    }
    keys
});

fn snake_case(name: &str) -> String {
    let letters = name.as_bytes();
    let mut key = String::with_capacity(name.len() + 4);
    for (at, letter) in letters.iter().enumerate() {
        let starts_word = at > 0
            && (!letters[at - 1].is_ascii_uppercase()
                || letters.get(at + 1).is_some_and(u8::is_ascii_lowercase));
        if letter.is_ascii_uppercase() && starts_word {
            key.push('_');
        }
        key.push(char::from(letter.to_ascii_lowercase()));
    }
    key
}

/// The key of `decoration` in a dictionary, such as `descriptor_set`. It is empty for an unknown one.
pub fn decoration_key(decoration: Decoration) -> &'static str {
    KEYS.by_value.get(&decoration).map_or("", String::as_str)
}

/// The decoration that has the key `key`.
pub(crate) fn decoration_named(key: &str) -> Option<Decoration> {
    KEYS.by_key.get(key).copied()
}

pub(crate) fn takes_one_number(decoration: Decoration) -> bool {
    let mut parameters = Decoration::ROWS.parameters(decoration.0);
    parameters
        .next()
        .is_some_and(|only| matches!(only.kind, Kind::Integer) && only.arity == Arity::One)
        && parameters.next().is_none()
}

/// MLIR writes these decorations as an array, with one attribute for each time that an id has one.
fn cache_control(decoration: Decoration) -> Option<&'static DataDef> {
    match decoration {
        Decoration::CacheControlLoadINTEL => Some(&LOAD_CACHE_CONTROL),
        Decoration::CacheControlStoreINTEL => Some(&STORE_CACHE_CONTROL),
        _ => None,
    }
}

fn is_single(decoration: Decoration) -> bool {
    Decoration::ROWS
        .parameters(decoration.0)
        .map(|parameter| parameter.arity)
        .eq([Arity::One])
}

/// The value of one decoration whose parameters are `operands`.
pub(crate) fn decoration_attr(
    context: &Context,
    decoration: Decoration,
    operands: &[Operand],
) -> Attr {
    match (decoration, operands, cache_control(decoration)) {
        (_, [], _) => Attr::UNIT,
        (Decoration::BuiltIn, &[Operand::Literal(value)], _) => {
            Attr::string(context, BuiltIn::DEF.name_of(value).unwrap_or_default())
        }
        (Decoration::LinkageAttributes, &[Operand::Text(name), Operand::Literal(linkage)], _) => {
            LinkageAttributes {
                name,
                linkage: LinkageType(linkage),
            }
            .to_attr(context)
        }
        (_, &[Operand::Literal(level), Operand::Literal(control)], Some(def)) => Attr::array(
            context,
            [Attr::dialect(
                context,
                def,
                [Param::Int(level.into()), Param::Enum(control)],
            )],
        ),
        _ => {
            match operands_to_attrs(context, Decoration::ROWS.parameters(decoration.0), operands) {
                values if is_single(decoration) => values[0],
                values => Attr::array(context, values),
            }
        }
    }
}

/// The parameters of each instruction that `value` stands for. `None` if it is not of the right form.
pub(crate) fn decoration_operands(
    context: &Context,
    decoration: Decoration,
    value: Attr,
) -> Option<Vec<Vec<Operand>>> {
    let mut instructions = Vec::new();
    for value in repetitions(context, value) {
        match value.as_array(context) {
            Some(items) if cache_control(decoration).is_some() => {
                for &item in items {
                    instructions.push(parameters(context, decoration, item)?);
                }
            }
            _ => instructions.push(parameters(context, decoration, value)?),
        }
    }
    Some(instructions)
}

/// The parameters of the one instruction that `value` stands for.
fn parameters(context: &Context, decoration: Decoration, value: Attr) -> Option<Vec<Operand>> {
    if decoration == Decoration::BuiltIn {
        return Some(vec![Operand::Literal(
            BuiltIn::DEF.value_of(value.as_str(context)?)?,
        )]);
    }
    if decoration == Decoration::LinkageAttributes {
        let linkage = LinkageAttributes::of(context, value)?;
        return Some(vec![
            Operand::Text(linkage.name),
            Operand::Literal(linkage.linkage.0),
        ]);
    }
    if let Some(def) = cache_control(decoration) {
        let [Param::Int(level), Param::Enum(control)] = *value.params_of(context, def)? else {
            return None;
        };
        return Some(vec![
            Operand::Literal(level.try_into().ok()?),
            Operand::Literal(control),
        ]);
    }
    let attrs = if value == Attr::UNIT {
        &[]
    } else if is_single(decoration) {
        std::slice::from_ref(&value)
    } else {
        value.as_array(context)?
    };
    attrs_to_operands(context, Decoration::ROWS.parameters(decoration.0), attrs)
}

/// The values in a `#spirv.repeated`, or else `value` alone.
pub(crate) fn repetitions(context: &Context, value: Attr) -> Vec<Attr> {
    match value.params_of(context, &REPEATED) {
        Some([values]) => values.items().iter().filter_map(Param::as_attr).collect(),
        _ => vec![value],
    }
}

/// A dictionary of `entries`, where the different values of one key are joined.
pub(crate) fn gather(context: &Context, entries: Vec<NamedAttr>) -> Attr {
    if entries.len() < 2 {
        return Attr::dictionary(context, entries);
    }
    let mut by_key = IndexMap::<Text, IndexSet<Attr>>::new();
    for entry in entries {
        by_key.entry(entry.name).or_default().insert(entry.value);
    }
    let mut joined = Vec::new();
    for (name, values) in by_key {
        let value = if values.len() == 1 {
            values[0]
        } else if decoration_named(name.as_str(context))
            .and_then(cache_control)
            .is_some()
        {
            let lists = values
                .iter()
                .flat_map(|value| value.as_array(context).unwrap_or(&[]));
            Attr::array(context, lists.copied())
        } else {
            Attr::dialect(
                context,
                &REPEATED,
                [values.into_iter().map(Param::Attr).collect()],
            )
        };
        joined.push(NamedAttr { name, value });
    }
    Attr::dictionary(context, joined)
}
