//! The entry points of a module, with their modes.

use crate::binary::{Inst, string_bytes};
use crate::grammar::{ExecutionMode, ExecutionModel, op};
use rustc_hash::FxHashMap;

pub(in crate::validate) struct EntryPoint<'w> {
    pub(in crate::validate) inst: Inst<'w>,
    pub(in crate::validate) model: ExecutionModel,
    pub(in crate::validate) function: u32,
    pub(in crate::validate) name: String,
    pub(in crate::validate) interface: &'w [u32],
    /// The instructions that give its function a mode.
    pub(in crate::validate) modes: Vec<Inst<'w>>,
}

impl<'w> EntryPoint<'w> {
    pub(in crate::validate) fn mode(&self, mode: ExecutionMode) -> Option<Inst<'w>> {
        self.modes
            .iter()
            .copied()
            .find(|inst| inst.word(1) == mode.0)
    }

    /// How many of `modes` it has.
    pub(in crate::validate) fn count(&self, modes: &[ExecutionMode]) -> usize {
        modes
            .iter()
            .filter(|&&mode| self.mode(mode).is_some())
            .count()
    }
}

pub(super) fn gather<'w>(globals: &[Inst<'w>]) -> Vec<EntryPoint<'w>> {
    let mut modes = FxHashMap::<u32, Vec<Inst<'w>>>::default();
    for &inst in globals {
        if matches!(inst.opcode, op::ExecutionMode | op::ExecutionModeId) {
            modes.entry(inst.word(0)).or_default().push(inst);
        }
    }
    let mut entry_points = Vec::new();
    for &inst in globals {
        let ((op::EntryPoint, &[model, function, ref rest @ ..])
        | (op::ConditionalEntryPointINTEL, &[_, model, function, ref rest @ ..])) =
            (inst.opcode, inst.operands)
        else {
            continue;
        };
        let name = string_bytes(rest);
        entry_points.push(EntryPoint {
            inst,
            model: ExecutionModel(model),
            function,
            interface: rest.get(name.len() / 4 + 1..).unwrap_or_default(),
            name: String::from_utf8_lossy(&name).escape_debug().to_string(),
            modes: modes.get(&function).cloned().unwrap_or_default(),
        });
    }
    entry_points
}
