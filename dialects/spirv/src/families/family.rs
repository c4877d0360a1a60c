//! What a family of instructions is, and the macro that declares them.

use crate::grammar::Opcode;
use koine_ir::definition::{Derivation, OpDef};

/// Opcodes that share a definition.
pub(crate) struct Family {
    pub(crate) def: OpDef,
    pub(super) opcodes: &'static [Opcode],
    /// The positions, among the grammar's operands, of the ids that are properties.
    pub(crate) property_ids: &'static [usize],
    /// Whether its rules allow for the [regular](crate::types::regular) types.
    pub(crate) takes_regular_types: bool,
}

impl Family {
    pub(super) const fn new(def: OpDef, opcodes: &'static [Opcode]) -> Self {
        Self {
            def,
            opcodes,
            property_ids: &[],
            takes_regular_types: false,
        }
    }

    pub(super) const fn with_property_ids(mut self, positions: &'static [usize]) -> Self {
        self.property_ids = positions;
        self
    }

    pub(super) const fn for_any_type(mut self) -> Self {
        self.takes_regular_types = true;
        self
    }
}

/// Picks the member of a family that stands for one opcode.
#[derive(Debug)]
pub enum Coded<const KEY: u32> {}

/// [`koine_ir::families!`], with the opcodes of each family in brackets before it. They are of the
/// grammar's module that `in` names. Calls to the builders of [`Family`] may follow a family.
///
/// It also gives the list `FAMILIES`, and the module `members` with a view for each opcode.
macro_rules! instructions {
    (in $set:ident; $(
        $(#[doc = $doc:literal])+
        [$($opcode:ident),+ $(,)?]
        $view:ident $operands:tt $(-> ($($results:tt)*))? { $($clauses:tt)* } $(.$builder:ident $arguments:tt)*
    )*) => {
        koine_ir::families! {
            $($(#[doc = $doc])+ pub $view $operands $(-> ($($results)*))? { $($clauses)* })*
        }

        pub(super) static FAMILIES: &[$crate::families::Family] = &[$(
            $crate::families::Family::new($view::SHARED, &[$($crate::grammar::$set::$opcode),+]) $(.$builder $arguments)*
        ),*];

        #[allow(non_camel_case_types, reason = "these are the specification's names")]
        pub(crate) mod members {
            $($(
                #[doc = concat!("The instruction `", stringify!($opcode), "`.")]
                pub type $opcode<'a> = super::$view<'a, $crate::families::Coded<{ $crate::grammar::$set::$opcode.key() }>>;
            )+)*
        }
    };
}

pub(super) use instructions;

pub(super) const USUALLY: Derivation = Derivation::USUALLY;

/// `%a, %b : type`
pub(super) const RESULT_TYPED: &str = "operands attr-dict `:` type($result)";
/// The same, for integers that may differ in signedness.
pub(super) const USUALLY_RESULT_TYPED: &str = "operands attr-dict `:` signature-or(type($result))";
/// `%a : type`, with the attributes last.
pub(super) const UNARY: &str = "$operand `:` type($operand) attr-dict";
pub(super) const USUALLY_UNARY: &str = "$operand `:` signature-or(type($operand)) attr-dict";
/// `%a, %b : type, type -> type`
pub(super) const ARROW: &str = "operands attr-dict `:` type(operands) `->` type($result)";
