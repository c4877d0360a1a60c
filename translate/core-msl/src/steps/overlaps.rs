//! Resources that are `core.aliased` may be the same memory, but Metal takes those at two slots to be apart.
//!
//! This marks the buffers whose parameters must be hidden from the compiler, behind a `msl.may_overlap`.
//! Nothing does that for a texture.

use crate::input::portable_module;
use crate::steps::modes::add_mode;
use koine_core::References;
use koine_core::attributes::ALIASED;
use koine_core::ops::{CoreModule, Func, Global, PointerAt};
use koine_core::transforms::support::Symbols;
use koine_core::types::{AccessMode, AddressSpace, BindingArray};
use koine_ir::declare::{Flag, Key};
use koine_ir::transform::{Pass, PassOptions};
use koine_ir::{Diagnostic, Module, OpId};
use koine_msl::attributes::Modes;

pub(crate) static PASS: Pass = Pass::new(
    "msl-overlaps",
    "Marks the buffers that may overlap one at another slot, and refuses textures that may.",
    run,
)
.hidden();

/// On the global of a buffer that something else may overlap.
pub(crate) const MAY_OVERLAP: Key<Flag> = Key::new("msl.may_overlap");

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    let buffers = overlapping_buffers(portable_module(module)?)?;
    if buffers.is_empty() {
        return Ok(());
    }
    let mut symbols = Symbols::of(module)?;
    for buffer in buffers {
        symbols.set(buffer, MAY_OVERLAP, true);
    }
    // Their types may differ too.
    add_mode(module, Modes::OVERLAPS | Modes::ALIASING)
}

fn overlapping_buffers(module: CoreModule<'_>) -> Result<Vec<OpId>, Diagnostic> {
    let mut buffers = Vec::new();
    if !module.globals().any(is_aliased_storage) {
        return Ok(buffers);
    }
    let references = References::of(module)?;
    let address_users = references.functions_reaching(|op| op.is(PointerAt::DEF));
    for entry in module.entry_points() {
        let mut aliased = references.globals_of(entry);
        aliased.retain(|&global| is_aliased_storage(global));
        let is_written = aliased.iter().any(|&global| is_writable(global));
        let has_two_bindings = aliased
            .iter()
            .any(|global| global.binding() != aliased[0].binding());
        let has_addresses = address_users.contains(&entry.sym_name());
        for global in aliased {
            if global.pointer().space != AddressSpace::Storage {
                if is_written && has_two_bindings {
                    return Err(overlapping_texture(global, entry));
                }
            } else if has_addresses || is_written && (has_two_bindings || is_array(global)) {
                buffers.push(global.id());
            }
        }
    }
    Ok(buffers)
}

/// Any other kind of resource stays the same while a shader runs.
fn is_aliased_storage(global: Global<'_>) -> bool {
    ALIASED.get(*global) && global.storage_access().is_some()
}

fn is_writable(global: Global<'_>) -> bool {
    global.storage_access().is_some_and(AccessMode::can_write)
}

/// Each element may get a slot of its own.
fn is_array(global: Global<'_>) -> bool {
    BindingArray::of(global.context(), global.pointer().pointee).is_some()
}

fn overlapping_texture(texture: Global<'_>, entry: Func<'_>) -> Diagnostic {
    texture
        .error("may share its memory with a resource at another binding, which no texture can in Metal")
        .with_label(entry.location(), "this entry point uses both")
        .with_help("if they are always apart, remove `Aliased` in SPIR-V, or `core.aliased` in core")
}
