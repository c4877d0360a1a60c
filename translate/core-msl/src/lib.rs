//! Raises the core dialect, in small passes, until it is Metal in all but spelling.
//!
//! [`CONVERT_CORE_TO_MSL`] runs them all. Each keeps the module's meaning and leaves IR that verifies.

mod array_length;
mod buffer_layout;
mod builtin_polyfill;
mod constant_indices;
mod counting_loops;
mod entry_names;
mod flip_y;
mod function_constants;
mod inline_continuing;
mod line_shadows;
mod metal_ops;
mod modes;
mod module_variables;
mod options;
mod pass_by_value;
mod plain_textures;
mod readers;
mod reload_variables;
mod remove_terminator_args;
mod rename_conflicts;
mod sealed;
mod shader_io;
mod shared_bindings;
mod slots;
mod step;
mod strip_debug;
mod subgroups;
mod tables;
mod value_to_let;

pub use entry_names::EntryName;
pub use options::Options;
pub use slots::{SlotChoice, assign_slots};
pub use strip_debug::STRIP_DEBUG;

use koine_core::ops::CoreModule;
use koine_core::overrides::FREEZE_SIZES;
use koine_core::transforms::{COMPUTE_DERIVATIVES_POLYFILL, ZERO_WORKGROUP_MEMORY};
use koine_ir::transform::{Pass, PassOptions};
use koine_ir::{Attr, Diagnostic, Module};
use koine_msl::attributes::CONVERTED;

/// `--convert-core-to-msl`
pub static CONVERT_CORE_TO_MSL: Pass = Pass::new(
    "convert-core-to-msl",
    "Raises the core dialect until it can be printed as Metal.",
    convert,
)
.options(&[FREEZE_SIZES]);

/// The passes of this crate that [`CONVERT_CORE_TO_MSL`] runs, in order.
pub static STEPS: &[&Pass] = &[
    &modes::PASS,
    &pass_by_value::PASS,
    &reload_variables::PASS,
    &counting_loops::PASS,
    &subgroups::PASS,
    &function_constants::PASS,
    &constant_indices::PASS,
    &array_length::PASS,
    &plain_textures::PASS,
    &line_shadows::PASS,
    &shader_io::PASS,
    &buffer_layout::PASS,
    &builtin_polyfill::PASS,
    &module_variables::PASS,
    &shared_bindings::PASS,
    &slots::PASS,
    &tables::PASS,
    &remove_terminator_args::PASS,
    &value_to_let::PASS,
    &inline_continuing::PASS,
    &rename_conflicts::PASS,
];

fn convert(module: &mut Module, options: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    if CoreModule::find(module)?.attr(CONVERTED).is_some() {
        return Ok(());
    }
    for pass in [&COMPUTE_DERIVATIVES_POLYFILL, &ZERO_WORKGROUP_MEMORY]
        .iter()
        .chain(STEPS)
    {
        pass.run(module, options)?;
    }
    step::set_module_attr(module, CONVERTED, Attr::UNIT)
}
