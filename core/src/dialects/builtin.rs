//! The ops of the builtin dialect. Its types and attributes are [`TypeKind`](crate::TypeKind) and
//! [`AttrKind`](crate::AttrKind).

use crate::definition::*;
use crate::verify::Scope;
use crate::{Diagnostic, Op};

/// The builtin dialect.
pub static DIALECT: Dialect =
    Dialect::new("builtin", "The module, and the types and attributes that all dialects share.")
        .ops(&[&MODULE, &UNREALIZED_CONVERSION_CAST]);

/// The property that says who may refer to a symbol.
pub const VISIBILITY: PropertyDef = PropertyDef::new(
    "sym_visibility",
    AttrConstraint::new("\"public\", \"private\" or \"nested\"", |context, attr| {
        matches!(attr.as_str(context), Some("public" | "private" | "nested"))
    }),
)
.optional();

/// `builtin.module`
pub static MODULE: OpDef =
    OpDef::new("builtin.module", "Holds the top-level ops of a file, and the symbols that they define.")
        .properties(&[PropertyDef::new(SYMBOL_NAME, AttrConstraint::STRING).optional(), VISIBILITY])
        .regions(&[PartDef::new("body")])
        .traits(Traits::ISOLATED.union(Traits::SYMBOL).union(Traits::SYMBOL_TABLE))
        .traits(
            Traits::NO_TERMINATOR
                .union(Traits::SINGLE_BLOCK)
                .union(Traits::GRAPH_REGIONS)
                .union(Traits::NO_REGION_ARGUMENTS),
        )
        .default_dialect("builtin")
        .format("(symbol($sym_name)^)? attr-dict-with-keyword $body")
        .verify(verify_module);

fn verify_module(op: Op<'_>, _: &Scope<'_>) -> Result<(), Diagnostic> {
    if op.region(0).entry().is_none() {
        return Err(op.error("needs a block"));
    }
    let mut names = op.attrs().iter().map(|entry| entry.name.as_str(op.context()));
    match names.find(|name| !name.contains('.') && !MODULE.is_property(name)) {
        Some(name) => Err(op.error(format_args!("has `{name}`, where an attribute needs a dialect's prefix"))),
        None => Ok(()),
    }
}

/// `builtin.unrealized_conversion_cast`
pub static UNREALIZED_CONVERSION_CAST: OpDef = OpDef::new(
    "builtin.unrealized_conversion_cast",
    "Stands between values of old and new types while a conversion is under way.",
)
.operands(&[ValueDef::new("inputs", TypeConstraint::ANY).variadic()])
.results(&[ValueDef::new("outputs", TypeConstraint::ANY).variadic()])
.effects(Effects::PURE)
.format("($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict")
.verify(|op, _| if op.results().is_empty() { Err(op.error("needs at least one result")) } else { Ok(()) });
