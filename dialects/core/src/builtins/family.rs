//! Turns a table of builtins into an enum, op definitions and overload rows.

use super::{Atomic, Builtin, TextureOp};
use crate::attributes::FloatControls;
use crate::interpreter::evaluate::fold;
use crate::ops::{AddressOf, Global};
use crate::overloads::list_types;
use koine_ir::definition::{Effects, OpDef, Traits, TypeConstraint, ValueDef};
use koine_ir::verify::{Scope, expect_types};
use koine_ir::{Attr, Diagnostic, Op};

const OPERANDS: ValueDef = ValueDef::new("operands", TypeConstraint::ANY).variadic();

/// An op of any signature that acts on memory or other invocations.
pub(super) const ACTION: OpDef = OpDef::new("", "")
    .operands(&[OPERANDS])
    .results(&[ValueDef::new("results", TypeConstraint::ANY).variadic()])
    .format("$operands attr-dict `:` functional-type($operands, $results)")
    .verify_types(verify_overload)
    .verify(verify_neighbours);

/// An op with no operands or results.
pub(super) const SIGNAL: OpDef = OpDef::new("", "").format("attr-dict");

/// An op with one result. Where its operands have that type too, the type is written once.
const COMPUTING: OpDef = ACTION
    .operands(&[OPERANDS.usually_as("result")])
    .results(&[ValueDef::new("result", TypeConstraint::ANY)])
    .effects(Effects::PURE)
    .format("$operands attr-dict `:` signature-or(type($result))")
    .fold_with(fold);

pub(super) const PURE: OpDef = COMPUTING.traits(Traits::SPECULATABLE);
/// With `undefined_edges` a division may be undefined, so it runs only where it stands.
pub(super) const QUOTIENT: OpDef = COMPUTING.properties(&FloatControls::PROPERTIES);
pub(super) const REMAINDER: OpDef = COMPUTING.properties(&[FloatControls::NO_CONTRACTION]);

/// A pure op with two results.
pub(super) const PAIR: OpDef = ACTION.effects(Effects::PURE);
pub(super) const COMMUTATIVE: OpDef = PURE.traits(Traits::COMMUTATIVE);
/// A pure op that takes [`FloatControls`].
pub(super) const ROUNDED: OpDef = PURE.properties(&FloatControls::PROPERTIES);
pub(super) const ROUNDED_COMMUTATIVE: OpDef = ROUNDED.traits(Traits::COMMUTATIVE);
/// A pure op made of several roundings, which may only be kept from being fused.
pub(super) const FUSIBLE: OpDef = PURE.properties(&[FloatControls::NO_CONTRACTION]);
pub(super) const READING: OpDef = COMPUTING.effects(Effects::READ);
pub(super) const CONVERGENT: OpDef = COMPUTING.effects(Effects::CONVERGENT);

fn verify_overload(op: Op<'_>) -> Result<(), Diagnostic> {
    let context = op.context();
    let Some(builtin) = Builtin::of(op) else {
        return Ok(());
    };
    let Some(results) = builtin.result_types(context, op.operands().types()) else {
        let found: Vec<_> = op.operands().types().collect();
        let found = list_types(context, &found);
        let rows: Vec<_> = builtin.overloads().iter().map(|row| row.text).collect();
        let help = format!(
            "its overloads are `{}`; `koine doc core` explains the letters",
            rows.join("` and `")
        );
        return Err(op
            .error(format_args!("has no overload for `({found})`"))
            .with_help(help));
    };
    expect_types(
        op,
        "its results",
        op.results().types(),
        results.iter().copied(),
    )?;
    FloatControls::verify(op)
}

fn verify_neighbours(op: Op<'_>, scope: &Scope<'_>) -> Result<(), Diagnostic> {
    match Builtin::of(op) {
        Some(Builtin::Texture(TextureOp::TexelPointer)) => op.require(
            op.result(0).users().all(|user| Atomic::of(user).is_some()),
            "can be used only by atomic ops",
        ),
        Some(Builtin::Interpolate(_)) => op.require(
            has_located_input(op, scope),
            "needs the `core.address_of` of an input at a location",
        ),
        _ => Ok(()),
    }
}

fn has_located_input(op: Op<'_>, scope: &Scope<'_>) -> bool {
    let Some(address) = AddressOf::defining(op.operand(0)) else {
        return false;
    };
    let Ok(global) = scope.resolve(op, Attr::symbol(op.context(), address.global())) else {
        return false;
    };
    Global::IO_KEY
        .get(global)
        .is_some_and(|io| io.location.is_some())
}

/// Each entry is `Variant = "name", SHAPE, "meaning" { SCALARS: (operands) -> (results); ... }`.
macro_rules! family {
    ($(#[$doc:meta])* $family:ident; $(
        $variant:ident = $name:literal, $shape:ident, $meaning:literal
        { $($overloads:tt)+ }
    )*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $family {
            $(#[doc = concat!("`core.", $name, "`. ", $meaning)] $variant,)*
        }

        const _: () = {
            static DEFINITIONS: [koine_ir::definition::OpDef; $family::ALL.len()] = [$($shape.renamed(
                concat!("core.", $name),
                concat!($meaning, "\n", crate::overloads_doc!($($overloads)+)),
            ).interfaces(&[&const { $family::$variant.to_builtin() }])),*];

            static OVERLOADS: [&[crate::overloads::Overload]; $family::ALL.len()] =
                [$(crate::overloads!($($overloads)+)),*];

            impl $family {
                /// Every member of the family.
                pub const ALL: &[Self] = &[$(Self::$variant),*];

                /// The op's definition.
                pub fn def(self) -> &'static koine_ir::definition::OpDef {
                    &DEFINITIONS[self as usize]
                }

                pub(super) fn overloads(self) -> &'static [crate::overloads::Overload] {
                    OVERLOADS[self as usize]
                }
            }
        };
    };
}
pub(super) use family;
