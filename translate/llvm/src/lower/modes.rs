//! The execution modes of a kernel, from metadata.

use super::module::ModuleBuilder;
use super::refusal::Refusal;
use crate::tree::{Function, GlobalId, Metadata};
use indexmap::IndexMap;
use koine_ir::Text;
use koine_spirv::grammar::ExecutionMode;
use rustc_hash::FxHashMap;

/// The operands of each mode.
#[derive(Default)]
pub(super) struct Modes(IndexMap<Key, Vec<u32>>);

#[derive(PartialEq, Eq, Hash)]
struct Key {
    mode: ExecutionMode,
    /// A float control is given once for each width.
    width: Option<u32>,
}

impl Modes {
    /// Those of `!spirv.ExecutionMode`, whose nodes are a function, a mode and its operands.
    pub(super) fn listed(module: &mut ModuleBuilder) -> Result<FxHashMap<GlobalId, Self>, Refusal> {
        let unit = module.unit;
        let mut all = FxHashMap::<GlobalId, Self>::default();
        let Some(list) = unit
            .metadata
            .get(&Text::new(module.context, "spirv.ExecutionMode"))
        else {
            return Ok(all);
        };
        module.location = list.location;
        for node in &list.items {
            let [Metadata::Global(id), Metadata::Number(mode), operands @ ..] = unit.items(node)
            else {
                return Err(Refusal::new(
                    "an execution mode must start with a function and a number",
                ));
            };
            let mode = ExecutionMode(*mode);
            if !is_supported(mode) {
                return Err(Refusal::new(format!(
                    "the execution mode {} is not supported",
                    mode.0
                )));
            }
            all.entry(*id)
                .or_default()
                .add(mode, numbers(mode, operands)?)?;
        }
        Ok(all)
    }

    /// Adds those that `kernel` has attached, and those that LLVM's meaning needs.
    pub(super) fn complete(
        &mut self,
        module: &ModuleBuilder,
        kernel: &Function,
    ) -> Result<(), Refusal> {
        for attachment in &kernel.attachments {
            let mode = match attachment.name.as_str(module.context) {
                "reqd_work_group_size" => ExecutionMode::LocalSize,
                "work_group_size_hint" => ExecutionMode::LocalSizeHint,
                "intel_reqd_sub_group_size" => ExecutionMode::SubgroupSize,
                _ => continue,
            };
            let mut sizes = numbers(mode, module.unit.items(&attachment.node))?;
            // The sizes that are left out are 1.
            sizes.resize(sizes.len().max(operand_count(mode)), 1);
            self.add(mode, sizes)?;
        }
        // LLVM fuses only what is marked as fusable, but SPIR-V may fuse any product and sum.
        if !module
            .unit
            .metadata
            .contains_key(&Text::new(module.context, "opencl.enable.FP_CONTRACT"))
        {
            self.add(ExecutionMode::ContractionOff, Vec::new())?;
        }
        Ok(())
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (ExecutionMode, &[u32])> {
        self.0
            .iter()
            .map(|(key, operands)| (key.mode, operands.as_slice()))
    }

    fn add(&mut self, mode: ExecutionMode, operands: Vec<u32>) -> Result<(), Refusal> {
        if operands.len() != operand_count(mode)
            || mode == ExecutionMode::LocalSize && operands.contains(&0)
        {
            return Err(wrong_operands(mode));
        }
        let width = if is_float_control(mode) {
            Some(operands[0])
        } else {
            None
        };
        self.0.insert(Key { mode, width }, operands);
        Ok(())
    }
}

fn numbers(mode: ExecutionMode, operands: &[Metadata]) -> Result<Vec<u32>, Refusal> {
    let mut numbers = Vec::new();
    for operand in operands {
        let &Metadata::Number(number) = operand else {
            return Err(wrong_operands(mode));
        };
        numbers.push(number);
    }
    Ok(numbers)
}

fn wrong_operands(mode: ExecutionMode) -> Refusal {
    Refusal::new(format!(
        "these are not the operands of the execution mode `{mode:?}`"
    ))
}

fn operand_count(mode: ExecutionMode) -> usize {
    ExecutionMode::ROWS.parameters(mode.0).count()
}

fn is_float_control(mode: ExecutionMode) -> bool {
    matches!(
        mode,
        ExecutionMode::DenormPreserve
            | ExecutionMode::DenormFlushToZero
            | ExecutionMode::SignedZeroInfNanPreserve
            | ExecutionMode::RoundingModeRTE
            | ExecutionMode::RoundingModeRTZ
    )
}

fn is_supported(mode: ExecutionMode) -> bool {
    match mode {
        ExecutionMode::LocalSize
        | ExecutionMode::LocalSizeHint
        | ExecutionMode::SubgroupSize
        | ExecutionMode::VecTypeHint
        | ExecutionMode::ContractionOff
        | ExecutionMode::Initializer
        | ExecutionMode::Finalizer
        | ExecutionMode::SubgroupsPerWorkgroup => true,
        _ => is_float_control(mode),
    }
}
