//! What Koine's own attribute adds to a definition.

use koine_ir::definition::{Effects, Traits};
use koine_ir::{Attr, Diagnostic, Op, closest_name};

/// The optional dictionary that gives a definition a `summary` and a `format`, and an op its `effects` and `traits`.
pub const DETAILS: &str = "koine.details";

const EFFECTS: [(&str, Effects); 5] = [
    ("read", Effects::READ),
    ("write", Effects::WRITE),
    ("allocate", Effects::ALLOCATE),
    ("convergent", Effects::CONVERGENT),
    ("nested", Effects::NESTED),
];

const TRAITS: [(&str, Traits); 9] = [
    ("commutative", Traits::COMMUTATIVE),
    ("speculatable", Traits::SPECULATABLE),
    ("terminator", Traits::TERMINATOR),
    ("no_terminator", Traits::NO_TERMINATOR),
    ("single_block", Traits::SINGLE_BLOCK),
    ("graph_regions", Traits::GRAPH_REGIONS),
    ("isolated", Traits::ISOLATED),
    ("symbol", Traits::SYMBOL),
    ("symbol_table", Traits::SYMBOL_TABLE),
];

#[derive(Clone, Copy)]
pub(super) enum Key {
    Summary,
    Format,
    Effects,
    Traits,
}

impl Key {
    fn name(self) -> &'static str {
        match self {
            Self::Summary => "summary",
            Self::Format => "format",
            Self::Effects => "effects",
            Self::Traits => "traits",
        }
    }
}

pub(super) struct Details<'a> {
    pub(super) summary: Option<&'a str>,
    pub(super) format: Option<&'a str>,
    pub(super) effects: Effects,
    pub(super) traits: Traits,
}

impl<'a> Details<'a> {
    /// Those of `definition`, which may have `keys`.
    pub(super) fn of(definition: Op<'a>, keys: &[Key]) -> Result<Self, Diagnostic> {
        let context = definition.context();
        let mut details = Self {
            summary: None,
            format: None,
            effects: Effects::UNKNOWN,
            traits: Traits::empty(),
        };
        let Some(dictionary) = definition.attr(DETAILS) else {
            return Ok(details);
        };
        let Some(entries) = dictionary.as_dictionary(context) else {
            return Err(definition.error(format_args!("needs `{DETAILS}` to be a dictionary")));
        };
        let keys: Vec<_> = keys.iter().map(|&key| (key.name(), key)).collect();
        for entry in entries {
            let key = choose(definition, entry.name.as_str(context), &keys)?;
            match key {
                Key::Summary => details.summary = Some(string(definition, key, entry.value)?),
                Key::Format => details.format = Some(string(definition, key, entry.value)?),
                Key::Effects => details.effects = flags(definition, key, entry.value, &EFFECTS)?,
                Key::Traits => details.traits = flags(definition, key, entry.value, &TRAITS)?,
            }
        }
        Ok(details)
    }
}

fn string(definition: Op<'_>, key: Key, value: Attr) -> Result<&str, Diagnostic> {
    value
        .as_str(definition.context())
        .ok_or_else(|| definition.error(format_args!("needs `{}` to be a string", key.name())))
}

fn flags<T: Copy + FromIterator<T>>(
    definition: Op<'_>,
    key: Key,
    value: Attr,
    choices: &[(&str, T)],
) -> Result<T, Diagnostic> {
    let context = definition.context();
    let mistake = || {
        definition.error(format_args!(
            "needs `{}` to be an array of strings",
            key.name()
        ))
    };
    let items = value.as_array(context).ok_or_else(mistake)?;
    let flag = |item: &Attr| {
        choose(
            definition,
            item.as_str(context).ok_or_else(mistake)?,
            choices,
        )
    };
    items.iter().map(flag).collect()
}

fn choose<T: Copy>(definition: Op<'_>, word: &str, choices: &[(&str, T)]) -> Result<T, Diagnostic> {
    if let Some(&(_, choice)) = choices.iter().find(|&&(name, _)| name == word) {
        return Ok(choice);
    }
    let names: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
    let help = match closest_name(word, names.iter().copied()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("it can be `{}`", names.join("`, `")),
    };
    let error = definition.error(format_args!(
        "has `{}` in its `{DETAILS}`, which means nothing there",
        word.escape_debug()
    ));
    Err(error.with_help(help))
}
