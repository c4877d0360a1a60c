//! The rule that ties the names in text to `OpName`.
//!
//! A name that the reader would make up gives no `OpName`. Any other gives one, less a suffix such
//! as `$2`, on a symbol, struct, parameter, variable, phi or block. The attribute
//! [`NAME`] overrides this. An anonymous block is called after its struct, as in `@Camera.block`, and
//! that attribute says that it has an empty name or none.

use crate::attributes::{Decorations, NAME};
use koine_ir::syntax::without_suffix;
use koine_ir::{Attr, Context, NameStyle, Namer, Op, Text};
use rustc_hash::FxHashMap;

/// Follows the name of a struct in the symbol of a variable that has no name of its own.
pub(crate) const BLOCK_SUFFIX: &str = ".block";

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
    if is_automatic || name.is_empty() {
        None
    } else {
        Some(name)
    }
}

/// The name that the symbol of `op` gives it, unless the reader made that up.
pub fn given_name(op: Op<'_>) -> Option<&str> {
    let name = given_symbol_name(op.symbol_name()?.as_str(op.context()))?;
    let is_anonymous = name.ends_with(BLOCK_SUFFIX)
        && op.attr(NAME).is_some()
        && Decorations::of(op).name().is_none();
    if is_anonymous { None } else { Some(name) }
}

/// The value of [`NAME`]: one string, or an array of none or several.
pub(crate) fn to_attr(context: &Context, names: &[Text]) -> Attr {
    match *names {
        [name] => Attr::text(context, name),
        _ => Attr::array(context, names.iter().map(|&name| Attr::text(context, name))),
    }
}

/// The names that a value of [`NAME`] lists.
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

/// Hands out the names of symbols or of structs, which differ from each other.
pub(crate) struct SymbolNames {
    given: Namer<'static>,
    /// How many of each kind there are.
    automatic: FxHashMap<Automatic, u32>,
}

impl Default for SymbolNames {
    fn default() -> Self {
        Self {
            given: Namer::new(NameStyle::suffixed(2)),
            automatic: FxHashMap::default(),
        }
    }
}

impl SymbolNames {
    /// `name`, which must be [given](given_symbol_name) as it is, with a suffix if it is taken.
    pub(crate) fn unique(&mut self, context: &Context, name: &str) -> Text {
        self.given.fresh(context, name)
    }

    pub(crate) fn automatic(&mut self, context: &Context, kind: Automatic) -> Text {
        let count = self.automatic.entry(kind).or_default();
        let name = Text::new(context, format!("{}{count}", kind.prefix()));
        *count += 1;
        name
    }
}
