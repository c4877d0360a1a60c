//! The attributes and enumerations of the dialect.

mod derivative_group;
mod float_controls;
mod io;
mod unroll;

pub use derivative_group::DerivativeGroup;
pub use float_controls::{FloatControls, Rounding};
pub use io::{BuiltinValue, Interpolation, Invariant, Io, Sampling};
pub use unroll::Unroll;

use koine_ir::declare::{Flag, Key};

/// On a `core.global` that has a binding: it may share its memory with any other that has this too.
pub const ALIASED: Key<Flag> = Key::new("core.aliased");

/// On a `core.module`: a dictionary of the overrides that can no longer be set, with their values.
pub const FIXED_OVERRIDES: &str = "core.fixed_overrides";

koine_ir::flags! {
    /// A set of capabilities: what a module may hold beyond the portable default.
    pub Capabilities = "core.capabilities" {
        NONE as "none" = 0,
        /// 8-bit integers.
        INT8 as "int8" = 1,
        /// Pointers, textures and samplers as members of structs.
        POINTERS_IN_STRUCTS as "pointers_in_structs" = 2,
        /// A `core.access` that points to one lane of a vector.
        VECTOR_ELEMENT_POINTERS as "vector_element_pointers" = 4,
        /// The address spaces `in` and `out`.
        IO_VARIABLES as "io_variables" = 8,
        /// A `core.var` in the address space `private` or `workgroup`.
        LOCAL_GLOBALS as "local_globals" = 16,
        /// Entry points whose parameters and results follow the rules of a target, and not core's.
        TARGET_INTERFACE as "target_interface" = 32,
        /// A target may give any value where SPIR-V does: for a division by zero or one that overflows, a shift or a
        /// bit field past the width, a float that an integer cannot hold, bounds or edges out of order, a NaN in
        /// `clamp` or `step`, and a tie in packing.
        UNDEFINED_EDGES as "undefined_edges" = 64,
    }
}

koine_ir::enums! {
    /// A pipeline stage.
    pub Stage = "core.stage" { Vertex as "vertex", Fragment as "fragment", Compute as "compute" }

    /// A promise about the depth that a fragment shader writes.
    pub DepthMode = "core.depth_mode" { Greater as "greater", Less as "less" }
}

koine_ir::attrs! {
    /// The group and number that a resource is bound at. Vulkan calls a group a descriptor set.
    pub Binding = "core.binding"(group: u32, number: u32) {}
}

impl Copy for Binding {}
impl Eq for Binding {}

impl std::hash::Hash for Binding {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (self.group, self.number).hash(state);
    }
}

impl Binding {
    /// Reads `group.number`, as [`Display`](std::fmt::Display) writes it.
    pub fn from_dotted(text: &str) -> Option<Self> {
        let (group, number) = text.split_once('.')?;
        Some(Self {
            group: group.parse().ok()?,
            number: number.parse().ok()?,
        })
    }
}

impl std::fmt::Display for Binding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}.{}", self.group, self.number)
    }
}
