//! What a module declares that bears on how its functions may change.

use super::memory::{Sharing, sharing_of};
use crate::attributes::Version;
use crate::grammar::{self, Capability};
use crate::ops::{ExecutionMode, GlobalVariable, SpirvModule};
use koine_ir::Text;
use koine_ir::transform::Rewriter;
use rustc_hash::FxHashMap;

pub(super) struct Properties {
    /// Whether its control flow must be structured.
    pub(super) is_structured: bool,
    /// Whether one boolean can select between two vectors.
    pub(super) can_select_vectors: bool,
    /// Whether floats may be rounded to the nearest.
    pub(super) rounds_to_nearest: bool,
    /// Whether signed zeros, infinities and NaNs need not be kept, and ops may be regrouped, as Vulkan allows by default.
    pub(super) has_loose_floats: bool,
    pub(super) variables: FxHashMap<Text, Sharing>,
}

impl Properties {
    pub(super) fn of(table: &Rewriter<'_>, module: SpirvModule<'_>) -> Self {
        let requirements = module.requirements();
        let has = |capability| {
            requirements
                .as_ref()
                .is_some_and(|known| known.capabilities.contains(&capability))
        };
        let is_kernel =
            has(Capability::Kernel) || module.memory_model() == grammar::MemoryModel::OpenCL;
        let mut properties = Self {
            // Many capabilities imply `Shader`.
            is_structured: !is_kernel || has(Capability::Shader),
            can_select_vectors: requirements
                .as_ref()
                .is_some_and(|known| known.version.value() >= Version::V1_4.value()),
            rounds_to_nearest: !is_kernel,
            has_loose_floats: !is_kernel && !has(Capability::FloatControls2),
            variables: FxHashMap::default(),
        };
        for id in table.ops() {
            let op = table.op(id);
            if let Some(variable) = GlobalVariable::of(op) {
                properties
                    .variables
                    .insert(variable.sym_name(), sharing_of(variable));
            }
            match ExecutionMode::of(op).map(ExecutionMode::execution_mode) {
                Some(grammar::ExecutionMode::RoundingModeRTZ) => {
                    properties.rounds_to_nearest = false;
                    properties.has_loose_floats = false;
                }
                Some(
                    grammar::ExecutionMode::SignedZeroInfNanPreserve
                    | grammar::ExecutionMode::DenormFlushToZero,
                ) => {
                    properties.has_loose_floats = false;
                }
                _ => {}
            }
        }
        properties
    }
}
