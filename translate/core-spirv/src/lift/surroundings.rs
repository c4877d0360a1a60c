//! What every function may know of its module. Threads share it.

use crate::lift::buffer_types::BufferTypes;
use crate::lift::float_modes::FloatModes;
use crate::lift::globals::{Globals, VariableId};
use crate::lift::overrides::Overrides;
use koine_core::attributes::Capabilities;
use koine_ir::Context;
use koine_ir::analysis::SymbolTable;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub(super) context: &'a Context,
    pub(super) symbols: &'a SymbolTable<'a>,
    pub(super) buffer_types: &'a BufferTypes,
    pub(super) overrides: &'a Overrides<'a>,
    /// These two are absent while overrides and globals are being declared.
    pub(super) globals: Option<&'a Globals<'a>>,
    pub(super) implicit: Option<Implicit>,
    pub(super) float_modes: FloatModes,
    /// The bits of the [`Capabilities`] that the result has turned out to need.
    pub(super) capabilities: &'a AtomicU32,
}

/// The variables that the source does without, and what else only the whole module tells.
#[derive(Clone, Copy)]
pub(crate) struct Implicit {
    /// Whether a function that was called has ended the invocation.
    pub(super) is_killed: VariableId,
    /// Whether the invocation has been demoted. There is none unless the module asks that.
    pub(super) is_demoted: Option<VariableId>,
    pub(super) helper_invocation: VariableId,
    pub(super) subgroup_invocation: VariableId,
    pub(super) subgroup_size: VariableId,
    pub(super) has_workgroup_memory: bool,
    /// Whether any function has `OpDemoteToHelperInvocation`.
    pub(super) demotes: bool,
}

impl Surroundings<'_> {
    /// Makes the result allow `capability`.
    pub(super) fn allow(&self, capability: Capabilities) {
        self.capabilities.fetch_or(capability.value(), Relaxed);
    }

    pub(super) fn allowed(&self) -> Capabilities {
        Capabilities::from_value(self.capabilities.load(Relaxed)).unwrap_or(Capabilities::NONE)
    }
}
