//! The definitions of dialects, ops, types, attributes and enumerations.
//!
//! A definition is data. The verifier, the parser, the printer and the serializers interpret it, and
//! hooks cover what data cannot say. Every builder is `const`, so a definition can be a `static`.
//!
//! # At run time
//!
//! `with_parts` gives a definition names, lists and constraints that are known only at run time.
//! It owns them in a [`Store`], and a clone shares that, so nothing has to be leaked.
//!
//! ```
//! use koine_ir::{Context, OpName, Type, definition::*};
//!
//! let name = String::from("demo.narrow");
//! let width = 8;
//! let op = OpDef::new("", "").effects(Effects::PURE).with_parts(|store, parts| {
//!     let fits = move |context: &Context, ty: Type| ty.bit_width(context) == Some(width);
//!     let words = store.text(format!("a type of {width} bits"));
//!     parts.name = store.text(name);
//!     parts.operands.push(ValueDef::new("input", TypeConstraint::matching(words, store.keep(fits))));
//! });
//! let dialect = Dialect::new("demo", "").with_parts(|store, parts| parts.ops.push(store.keep(op)));
//!
//! let context = Context::new(Registry::new().register(&dialect)?);
//! drop(dialect);
//! let input = OpName::new(&context, "demo.narrow").def(&context).unwrap().operand_defs()[0];
//! assert!(!input.constraint().allows(&context, Type::F32));
//! # Ok::<(), DefinitionError>(())
//! ```

mod attr_constraint;
mod compiled;
mod data;
mod dialect;
mod directive;
mod effects;
mod enumeration;
mod error;
mod fold;
mod format_text;
mod groups;
mod inference;
mod interface;
mod op;
mod param;
mod part;
mod property;
mod registry;
mod store;
mod traits;
mod typed_part;
mod value;

pub use attr_constraint::AttrConstraint;
pub(crate) use attr_constraint::Bare;
pub(crate) use compiled::{Compiled, TypeLink};
pub use data::{DataDef, DataParts};
pub use dialect::{Dialect, DialectParts, OpCatalog};
pub(crate) use directive::Hooks;
pub use directive::{Directive, PrintedPart, ReadPart};
pub use effects::EffectsOf;
pub use enumeration::{EnumCase, EnumDef};
pub use error::DefinitionError;
pub use fold::{Folded, Folds};
pub(crate) use format_text::FormatText;
pub(crate) use groups::{allowed_counts, group_range};
pub use inference::Inputs;
pub use interface::Interface;
pub(crate) use op::ResultNames;
pub use op::{OpDef, OpParts};
pub use param::{ParamDef, ParamKind};
pub use part::PartDef;
pub use property::PropertyDef;
pub use registry::Registry;
pub use store::Store;
pub use traits::{Effects, Traits};
pub(crate) use typed_part::TypedPart;
pub use value::{Arity, Derivation, TypeConstraint, ValueDef};

/// The property that says how many operands each operand of the definition stands for.
/// An op has it if more than one of those is optional or variadic.
pub const OPERAND_SEGMENTS: &str = "operandSegmentSizes";

/// The like of [`OPERAND_SEGMENTS`], for results.
pub const RESULT_SEGMENTS: &str = "resultSegmentSizes";

/// The property that names a symbol.
pub const SYMBOL_NAME: &str = "sym_name";

/// The property that holds the result of an op with [`Traits::CONSTANT`].
pub(crate) const CONSTANT_VALUE: &str = "value";

/// The dialect of an op, type or attribute: its full name up to the first dot.
pub fn dialect_of(name: &str) -> &str {
    name.split_once('.').map_or(name, |(dialect, _)| dialect)
}

/// The two hooks of a syntax that is given in code.
#[derive(Clone, Copy)]
pub(crate) struct Syntax<Parse, Print> {
    pub(crate) parse: Parse,
    pub(crate) print: Print,
}

/// The first name that has come before. A definition has too few for this to need a table.
fn first_repeated<'a>(names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let mut seen = Vec::new();
    for name in names {
        if seen.contains(&name) {
            return Some(name);
        }
        seen.push(name);
    }
    None
}

/// Tells nearly any two names apart in one comparison. It is FNV-1a, which a `const` can work out.
pub(crate) const fn name_hash(name: &str) -> u32 {
    let mut hash: u32 = 0x811c_9dc5;
    let mut rest = name.as_bytes();
    while let [byte, others @ ..] = rest {
        hash = (hash ^ *byte as u32).wrapping_mul(0x0100_0193);
        rest = others;
    }
    hash
}

/// A registry holds one definition of each kind under a name, so the name is its identity.
macro_rules! identified_by_name {
    ($def:ty) => {
        impl PartialEq for $def {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                self.name_hash == other.name_hash
                    && (std::ptr::eq(self.name(), other.name()) || self.name() == other.name())
            }
        }

        impl Eq for $def {}

        impl std::hash::Hash for $def {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.name_hash.hash(state);
            }
        }

        impl std::fmt::Debug for $def {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.name())
            }
        }
    };
}
use identified_by_name;
