//! What the host chooses about its Metal.

mod entry_names;
mod flip_y;

pub use entry_names::EntryName;

use crate::steps::modes::add_mode;
use crate::steps::slots::{SlotChoice, assign_slots};
use entry_names::rename_entry_points;
use flip_y::flip_y;
use koine_ir::{Diagnostic, Module};
use koine_msl::attributes::Modes;

/// Choices that are made once a module has been converted to Metal. The default changes nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Slots for resources.
    pub slots: Vec<SlotChoice>,
    /// Names for entry points.
    pub names: Vec<EntryName>,
    /// Leaves it to the compiler's flags how exact floats are. Its default is to assume no NaNs or infinities.
    pub fast_math: bool,
    /// Negates the y of each vertex's position, so that y points down as it does in Vulkan.
    pub flip_y: bool,
}

impl Options {
    /// Changes `module`, which has been converted to Metal, to follow these choices.
    ///
    /// # Errors
    /// If a slot or a name cannot be had.
    pub fn apply(&self, module: &mut Module) -> Result<(), Vec<Diagnostic>> {
        if !self.slots.is_empty() {
            assign_slots(module, &self.slots)?;
        }
        if !self.names.is_empty() {
            rename_entry_points(module, &self.names)?;
        }
        if self.fast_math {
            add_mode(module, Modes::FAST_MATH)?;
        }
        if self.flip_y {
            flip_y(module)?;
        }
        Ok(())
    }
}
