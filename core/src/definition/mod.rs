//! Static rows that define dialects, ops, types, attributes and enumerations.
//!
//! Every builder is `const`, so a definition is data in a `static`. The verifier, the parser,
//! the printer and the serializers interpret it; hooks cover what a row cannot say.

mod compiled;
mod data;
mod dialect;
mod effects;
mod enumeration;
mod fold;
mod format_text;
mod interface;
mod op;
mod property;
mod registry;
mod traits;
mod value;

pub(crate) use compiled::{Compiled, Place, TypeLink, allowed_counts, group_range};
pub use data::{DataDef, ParamDef, ParamKind};
pub use dialect::{DefinitionError, Dialect, OpCatalog};
pub use effects::EffectsOf;
pub use enumeration::{EnumCase, EnumDef};
pub use fold::Folded;
pub(crate) use format_text::FormatText;
pub use interface::Interface;
pub use op::{Directive, OpDef, PartDef};
pub(crate) use property::Bare;
pub use property::{AttrConstraint, PropertyDef};
pub use registry::Registry;
pub use traits::{Effects, Traits};
pub use value::{Arity, Derivation, TypeConstraint, ValueDef};

/// The property that says how many operands each operand of the definition stands for.
/// An op has it if more than one of those is optional or variadic.
pub const OPERAND_SEGMENTS: &str = "operandSegmentSizes";

/// The like of [`OPERAND_SEGMENTS`], for results.
pub const RESULT_SEGMENTS: &str = "resultSegmentSizes";

/// The property that names a symbol.
pub const SYMBOL_NAME: &str = "sym_name";

/// The dialect of an op, type or attribute: its full name up to the first dot.
pub fn dialect_of(name: &str) -> &str {
    name.split_once('.').map_or(name, |(dialect, _)| dialect)
}

/// The first name that has come before. A definition has too few for this to need a table.
fn first_repeated(names: impl Iterator<Item = &'static str> + Clone) -> Option<&'static str> {
    names
        .clone()
        .enumerate()
        .find(|&(at, name)| names.clone().take(at).any(|seen| seen == name))
        .map(|(_, name)| name)
}

/// A registry holds one definition of each kind under a name, so the name is its identity.
macro_rules! identified_by_name {
    ($def:ty) => {
        impl PartialEq for $def {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                std::ptr::eq(self, other) || self.name == other.name
            }
        }

        impl Eq for $def {}

        impl std::hash::Hash for $def {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.name.hash(state);
            }
        }

        impl std::fmt::Debug for $def {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.name)
            }
        }
    };
}
use identified_by_name;
