//! The entries for types, attributes and enumerations.

use super::{Page, code};
use crate::definition::{DataDef, EnumDef, ParamDef, ParamKind};

/// One type: its summary, syntax and parameters.
pub fn type_def(def: &DataDef) -> String {
    data('!', def)
}

/// One attribute: its summary, syntax and parameters.
pub fn attr_def(def: &DataDef) -> String {
    data('#', def)
}

/// One enumeration, with its cases.
pub fn enum_def(def: &EnumDef) -> String {
    let mut page = Page::new(&format!("### `#{}`", def.name()), &sentence(def.summary()));
    let label = if def.is_flags() {
        "Flags, joined by `|`"
    } else {
        "Cases"
    };
    page.fact(
        label,
        def.cases()
            .iter()
            .map(|case| format!("`{}` ({})", case.name(), case.value())),
    );
    page.0
}

fn data(sigil: char, def: &DataDef) -> String {
    let documentation = match def.documentation() {
        "" => sentence(def.summary()),
        text => text.to_owned(),
    };
    let mut page = Page::new(&format!("### `{sigil}{}`", def.name()), &documentation);
    if let Some(format) = def.format_text() {
        page.syntax(&format!("{sigil}{}", def.name()), format);
    }
    page.table(
        ["Parameter", "Must be"],
        def.param_defs().iter().map(param_row),
    );
    page.0
}

fn param_row(param: &ParamDef) -> [String; 2] {
    let mut kind = describe(param, param.kind());
    if param.is_optional() {
        kind.push_str(", or absent");
    }
    [code(param.name()), kind]
}

fn describe(param: &ParamDef, kind: ParamKind) -> String {
    match kind {
        ParamKind::Int => "an integer".into(),
        ParamKind::Enum(def) => format!("{} (`#{}`)", def.summary(), def.name()),
        ParamKind::Text => "a string".into(),
        ParamKind::Type => "a type".into(),
        ParamKind::Attr if param.number.is_some() => "a number".into(),
        ParamKind::Attr => "an attribute".into(),
        ParamKind::List(item) => format!("a list, each item {}", describe(param, *item)),
    }
}

/// "a pointer" gives "A pointer."
fn sentence(phrase: &str) -> String {
    let mut letters = phrase.chars();
    match letters.next() {
        Some(first) => format!("{}{}.", first.to_uppercase(), letters.as_str()),
        None => String::new(),
    }
}
