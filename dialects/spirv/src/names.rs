//! The rule that ties the names in text to `OpName`.
//!
//! A name that the reader would make up gives no `OpName`. Any other gives one, less a suffix such
//! as `$2`, on a symbol, struct, parameter, variable, phi or block. The attribute
//! [`NAME`](crate::attributes::NAME) overrides this.

use koine_ir::syntax::without_suffix;
use koine_ir::{Attr, Context, Text};
use rustc_hash::FxHashMap;

/// What an automatic name stands for. It is spelled `spirv_fn_0`, `spirv_var_1` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Automatic {
    Function,
    Graph,
    Variable,
    SpecConstant,
    Struct,
    Other,
}

impl Automatic {
    const ALL: [Self; 6] = [
        Self::Function,
        Self::Graph,
        Self::Variable,
        Self::SpecConstant,
        Self::Struct,
        Self::Other,
    ];

    fn prefix(self) -> &'static str {
        match self {
            Self::Function => "spirv_fn_",
            Self::Graph => "spirv_graph_",
            Self::Variable => "spirv_var_",
            Self::SpecConstant => "spirv_spec_const_",
            Self::Struct => "spirv_struct_",
            Self::Other => "spirv_id_",
        }
    }
}

/// The `OpName` that a symbol or a struct's identity gives, if it gives one.
pub fn given_symbol_name(written: &str) -> Option<&str> {
    let name = without_suffix(written);
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_automatic = Automatic::ALL
        .iter()
        .any(|kind| name.strip_prefix(kind.prefix()).is_some_and(is_number));
    (!is_automatic && !name.is_empty()).then_some(name)
}

/// The value of [`NAME`](crate::attributes::NAME): one string, or an array of none or several.
pub(crate) fn to_attr(context: &Context, names: &[Text]) -> Attr {
    match *names {
        [name] => Attr::text(context, name),
        _ => Attr::array(context, names.iter().map(|&name| Attr::text(context, name))),
    }
}

/// The names that a value of [`NAME`](crate::attributes::NAME) lists.
pub(crate) fn explicit(context: &Context, attr: Attr) -> Option<Vec<Text>> {
    attr.as_array(context)
        .unwrap_or(&[attr])
        .iter()
        .map(|name| name.as_text(context))
        .collect()
}

/// `name` with `_` for whatever an identifier cannot hold. `None` if nothing readable is left.
pub(crate) fn identifier_like(name: &str) -> Option<String> {
    let words: Vec<&str> = name
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '.')
        .filter(|word| !word.is_empty())
        .collect();
    let joined = words.join("_");
    let first = joined.chars().next()?;
    Some(if first.is_ascii_alphabetic() || first == '_' {
        joined
    } else {
        format!("_{joined}")
    })
}

/// Hands out names that differ from each other.
#[derive(Default)]
pub(crate) struct Namer {
    given: FxHashMap<String, u32>,
    automatic: FxHashMap<Automatic, u32>,
}

impl Namer {
    /// `name`, which must be [given](given_symbol_name) as it is, with a suffix if it is taken.
    pub(crate) fn unique(&mut self, context: &Context, name: &str) -> Text {
        match *self
            .given
            .entry(name.into())
            .and_modify(|count| *count += 1)
            .or_insert(1)
        {
            1 => Text::new(context, name),
            count => Text::new(context, format!("{name}${count}")),
        }
    }

    pub(crate) fn automatic(&mut self, context: &Context, kind: Automatic) -> Text {
        let number = *self
            .automatic
            .entry(kind)
            .and_modify(|count| *count += 1)
            .or_insert(0);
        Text::new(context, format!("{}{number}", kind.prefix()))
    }
}
