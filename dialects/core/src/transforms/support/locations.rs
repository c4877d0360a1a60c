//! The rule that the inputs of an entry point, and its outputs, keep apart.

use crate::ops::{Func, Global};
use crate::types::AddressSpace;
use koine_ir::Diagnostic;
use rustc_hash::FxHashMap;

/// 32 bits of a location.
#[derive(PartialEq, Eq, Hash)]
struct Slot {
    space: AddressSpace,
    blend_source: u32,
    /// Counted through all locations.
    component: u64,
}

/// A location has four components of 32 bits, and no two of the `globals` of `entry` may share one.
pub fn check_locations<'a>(
    entry: Func<'_>,
    globals: impl Iterator<Item = Global<'a>>,
) -> Result<(), Diagnostic> {
    let mut taken = FxHashMap::default();
    for global in globals {
        let Some(io) = global.io() else {
            continue;
        };
        let (Some(location), Some(shape)) = (io.location, global.io_shape()) else {
            continue;
        };
        let first = u64::from(io.component.unwrap_or(0));
        let each = u64::from(shape.scalar.width().div_ceil(32));
        let end = first + each * u64::from(shape.lanes);
        if first != 0 && (end > 4 || first % each != 0) {
            let name = global.sym_name().as_str(global.context());
            return Err(Diagnostic::error(
                global.location(),
                format!("`{name}` does not fit its location from component {first} on"),
            ));
        }
        for component in first..end {
            let slot = Slot {
                space: global.pointer().space,
                blend_source: io.blend_source.unwrap_or(0),
                component: u64::from(location) * 4 + component,
            };
            if let Some(other) = taken.insert(slot, global) {
                let other = other.sym_name().as_str(global.context());
                return Err(entry.error(format_args!(
                    "has a value at location {location} that overlaps `{other}`"
                )));
            }
        }
    }
    Ok(())
}
