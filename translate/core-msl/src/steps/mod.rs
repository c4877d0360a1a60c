//! The steps from core to Metal, one to a file or a folder.

mod array_length;
mod buffer_layout;
mod builtin_polyfill;
mod constant_indices;
mod counting_loops;
mod function_constants;
mod line_shadows;
pub(crate) mod modes;
mod module_variables;
mod overlaps;
mod plain_textures;
pub(crate) mod rename_conflicts;
mod shader_io;
mod shared_bindings;
pub(crate) mod slots;
mod subgroups;
mod tables;

use koine_core::transforms::{
    INLINE_CONTINUING, PASS_BY_VALUE, RELOAD_VARIABLES, REMOVE_TERMINATOR_ARGS, VALUE_TO_LET,
};
use koine_ir::transform::Pass;

/// The passes that [`CONVERT_CORE_TO_MSL`](crate::CONVERT_CORE_TO_MSL) runs in order, once
/// derivatives and workgroup memory have been dealt with.
pub static STEPS: &[&Pass] = &[
    // These see only what is portable.
    &modes::PASS,
    &overlaps::PASS,
    &PASS_BY_VALUE,
    &RELOAD_VARIABLES,
    &counting_loops::PASS,
    &subgroups::PASS,
    &function_constants::PASS,
    &constant_indices::PASS,
    &array_length::PASS,
    &plain_textures::PASS,
    &line_shadows::PASS,
    // These give it Metal's interface, types and functions.
    &shader_io::PASS,
    &buffer_layout::PASS,
    &builtin_polyfill::PASS,
    &module_variables::PASS,
    &shared_bindings::PASS,
    &slots::PASS,
    // These make it statements, expressions and names.
    &tables::PASS,
    &REMOVE_TERMINATOR_ARGS,
    &VALUE_TO_LET,
    &INLINE_CONTINUING,
    &rename_conflicts::PASS,
];
