//! The ops of the builtin dialect. Its types and attributes are [`TypeKind`](crate::TypeKind) and
//! [`AttrKind`](crate::AttrKind).

use crate::definition::{AttrConstraint, Folded, PropertyDef};
use crate::verify::Scope;
use crate::{Diagnostic, Text};

crate::dialect! {
    /// The module, and the types and attributes that all dialects share.
    pub DIALECT = "builtin" { ops(Module, UnrealizedConversionCast) }
}

pub(super) const VISIBILITIES: AttrConstraint =
    AttrConstraint::new("\"public\", \"private\" or \"nested\"", |context, attr| {
        matches!(attr.as_str(context), Some("public" | "private" | "nested"))
    });

/// The property that says who may refer to a symbol.
pub const VISIBILITY: PropertyDef = PropertyDef::new("sym_visibility", VISIBILITIES).optional();

crate::ops! {
    /// Holds the top-level ops of a file, and the symbols that they define.
    pub Module = "builtin.module"() {
        properties(sym_name: Option<Text>, sym_visibility: Option<Text> where VISIBILITIES),
        regions(body),
        traits(ISOLATED | SYMBOL | SYMBOL_TABLE | NO_TERMINATOR | SINGLE_BLOCK | GRAPH_REGIONS | NO_REGION_ARGUMENTS),
        default_dialect("builtin"),
        format("(symbol($sym_name)^)? attr-dict-with-keyword $body"),
        verify(verify_module),
    }

    /// Stands between values of old and new types while a conversion is under way.
    pub UnrealizedConversionCast = "builtin.unrealized_conversion_cast"(variadic inputs) -> (variadic outputs) {
        effects(PURE),
        format("($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict"),
        verify(|op, _| op.require(!op.outputs().is_empty(), "needs at least one result")),
        fold(fold_cast),
    }
}

fn verify_module(op: Module<'_>, _: &Scope<'_>) -> Result<(), Diagnostic> {
    op.require(op.body().entry().is_some(), "needs a block")?;
    let mut names = op
        .attrs()
        .iter()
        .map(|entry| entry.name.as_str(op.context()));
    match names.find(|name| !name.contains('.') && !Module::DEF.is_property(name)) {
        Some(name) => Err(op.error(format_args!(
            "has `{name}`, where an attribute needs a dialect's prefix"
        ))),
        None => Ok(()),
    }
}

/// A cast to the type that its input has, or had before another cast, is that value.
fn fold_cast(op: UnrealizedConversionCast<'_>) -> Option<Folded> {
    fn only_input(cast: UnrealizedConversionCast<'_>) -> Option<crate::Value<'_>> {
        cast.inputs()
            .next()
            .filter(|_| cast.inputs().len() == 1 && cast.outputs().len() == 1)
    }
    let input = only_input(op)?;
    let earlier = UnrealizedConversionCast::defining(input).and_then(only_input);
    [input]
        .into_iter()
        .chain(earlier)
        .find(|value| value.ty() == op.result(0).ty())
        .map(Folded::from)
}
