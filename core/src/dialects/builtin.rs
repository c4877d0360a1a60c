//! The ops of the builtin dialect. Its types and attributes are [`TypeKind`](crate::TypeKind) and
//! [`AttrKind`](crate::AttrKind).

use crate::definition::{AttrConstraint, Folded, PropertyDef};
use crate::verify::Scope;
use crate::{Diagnostic, Text, Value};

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
    for entry in op.attrs() {
        let name = entry.name.as_str(op.context());
        if !name.contains('.') && !Module::DEF.is_property(name) {
            return Err(op.error(format_args!(
                "has `{name}`, where an attribute needs a dialect's prefix"
            )));
        }
    }
    Ok(())
}

/// A cast to the type that its input has, or had before another cast, is that value.
fn fold_cast(op: UnrealizedConversionCast<'_>) -> Option<Folded> {
    let input = only_input(op)?;
    let wanted = op.result(0).ty();
    if input.ty() == wanted {
        return Some(input.into());
    }
    let earlier = only_input(UnrealizedConversionCast::defining(input)?)?;
    if earlier.ty() == wanted {
        return Some(earlier.into());
    }
    None
}

/// The input of a cast from one value to one value.
fn only_input(cast: UnrealizedConversionCast<'_>) -> Option<Value<'_>> {
    if cast.inputs().len() != 1 || cast.outputs().len() != 1 {
        return None;
    }
    cast.inputs().next()
}
