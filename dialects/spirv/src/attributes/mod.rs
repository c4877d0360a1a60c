//! The attributes of the dialect, and the keys that any of its ops can have.
//!
//! # Decorations
//!
//! A decoration is an attribute named after it in snake case: `flat`, `location = 2 : i32`,
//! `built_in = "Position"`. Several parameters make an array, and one that an id has several times
//! is a `#spirv.repeated`. Where the op has a property of that name, the key starts with `decoration_`.
//! [`Decorations`] reads them, and [`NewDecorations`] writes them.
//!
//! # References
//!
//! Where an id stands in a type, a decoration or a declaration, an attribute says what it refers to.
//!
//! | Attribute | Refers to |
//! |---|---|
//! | `4 : i32`, `true`, `dense<1.0> : vector<2xf32>` | That constant. |
//! | `#spirv.constant<value, type>` | Any other constant: a [`TypedConstant`]. |
//! | `@name` | A variable, function, spec constant or other declaration. |
//! | A type | That type. |
//! | A string | An `OpString`. |
//! | `#spirv.import<"name">` | An imported set of instructions, which a non-semantic instruction may take as an operand. |

mod decoration;
mod decorations;
mod keys;
mod line;
mod position;
pub(crate) mod reference;
mod target;
mod vce;

pub(crate) use decoration::{
    CLASH_PREFIX, decoration_attr, decoration_named, decoration_operands, gather, repetitions,
    takes_one_number,
};
pub use decoration::{LinkageAttributes, decoration_key};
pub use decorations::{Decorations, NewDecorations};
pub(crate) use keys::{COPY, FORWARD_POINTER, FORWARD_REFS, GRAPH_TYPE, IMPORT, TARGET_ENV_KEY};
pub use keys::{LINE, NAME};
pub(crate) use line::copy_line;
pub(crate) use position::Position;
pub use reference::{ConstantValue, TypedConstant};
pub use target::{EntryPointAbi, InterfaceVarAbi};
pub(crate) use vce::VCE;
pub use vce::{Requirements, Version};

use koine_ir::definition::{DataDef, EnumDef};

pub(crate) const ALL: &[&DataDef] = &[
    &vce::VCE,
    &reference::CONSTANT,
    &reference::NULL,
    &reference::UNDEF,
    &reference::REPLICATED,
    &reference::IMPORTED_SET,
    &decoration::REPEATED,
    &decoration::LINKAGE,
    &decoration::LOAD_CACHE_CONTROL,
    &decoration::STORE_CACHE_CONTROL,
    &target::TARGET_ENV,
    &target::RESOURCE_LIMITS,
    EntryPointAbi::DEF,
    InterfaceVarAbi::DEF,
    &target::COOPERATIVE_MATRIX_KHR,
    &target::COOPERATIVE_MATRIX_NV,
];

pub(crate) const ENUMS: &[&EnumDef] = &[
    Version::DEF,
    target::ClientApi::DEF,
    target::Vendor::DEF,
    target::DeviceType::DEF,
];
