//! The rules about a module as a whole.

mod calls;
mod decorations;
mod entry_points;
mod explicit_layout;
mod interfaces;
mod modes;
mod order;
mod targets;

pub(super) use calls::Calls;
pub(super) use explicit_layout::block_of;

use super::facts::{EntryPoint, Facts};
use super::findings::{Findings, Result, Violation, require};
use super::site::Uses;
use crate::binary::Inst;
use crate::grammar::{ANY, AddressingModel, Capability, ExecutionModel, MemoryModel, op};
use rustc_hash::FxHashSet;

pub(super) fn check(facts: &Facts<'_>, calls: &Calls<'_>, findings: &mut Findings) {
    let header = check_header(facts, findings);
    findings.add(header);
    findings.add(order::check(facts));
    findings.add(check_graphs(facts));
    decorations::check(facts, findings);
    explicit_layout::check(facts, findings);
    findings.add(entry_points::check_together(facts, calls));
}

/// `functions` are those that `entry` reaches.
pub(super) fn check_entry_point(
    facts: &Facts<'_>,
    entry: &EntryPoint<'_>,
    functions: &[&Uses],
    findings: &mut Findings,
) {
    findings.add(entry_points::check(facts, entry, functions));
    findings.add(modes::check(facts, entry));
    interfaces::check(facts, entry, functions, findings);
}

fn check_header(facts: &Facts<'_>, findings: &mut Findings) -> Result {
    let header = facts.header;
    let environment = facts.options.environment;
    let latest = environment.version().value();
    require(
        header,
        u32::from(facts.minor_version) <= latest,
        format_args!(
            "the module is v1.{}, but `{environment}` takes nothing later than v1.{latest}",
            facts.minor_version
        ),
    )?;
    if !facts.options.allows_fragment && facts.is_fragment {
        let error = Violation::at(header.offset, "the module has no entry point");
        return Err(
            error.with_help("add a `spirv.EntryPoint`, or the capability `Linkage` for a library")
        );
    }
    if facts.has(Capability::VulkanMemoryModel) {
        require(
            header,
            facts.memory_model == MemoryModel::Vulkan,
            "the capability `VulkanMemoryModel` needs the memory model `Vulkan`",
        )?;
    }
    let is_declared = |inst: &Inst<'_>| {
        inst.opcode == op::Capability && inst.word(0) == Capability::CooperativeMatrixKHR.0
    };
    if facts.has(Capability::Shader) && facts.globals.iter().any(is_declared) {
        let needs = ANY.with(&[Capability::VulkanMemoryModel]);
        super::needs::check(
            facts,
            header,
            needs,
            "a shader with cooperative matrices",
            findings,
        );
    }
    if facts.is_vulkan() {
        let is_allowed = matches!(
            facts.addressing_model,
            AddressingModel::Logical | AddressingModel::PhysicalStorageBuffer64
        );
        require(
            header,
            is_allowed && !facts.has(Capability::Kernel),
            "Vulkan takes shaders with logical addressing, and no kernels",
        )?;
    }
    if facts.has(Capability::BindlessTextureNV) {
        let has_mode = facts
            .globals
            .iter()
            .any(|inst| inst.opcode == op::SamplerImageAddressingModeNV);
        require(
            header,
            has_mode,
            "the capability `BindlessTextureNV` needs an `OpSamplerImageAddressingModeNV`",
        )?;
    }
    let has_model = |models: [ExecutionModel; 2]| {
        facts
            .entry_points
            .iter()
            .any(|entry| models.contains(&entry.model))
    };
    let has_both = has_model([ExecutionModel::MeshEXT, ExecutionModel::TaskEXT])
        && has_model([ExecutionModel::MeshNV, ExecutionModel::TaskNV]);
    require(
        header,
        !has_both,
        "a module cannot have mesh or task shaders of both the `EXT` and the `NV` kind",
    )
}

fn check_graphs(facts: &Facts<'_>) -> Result {
    if !facts.has(Capability::GraphARM) {
        return Ok(());
    }
    let has_entry = facts
        .globals
        .iter()
        .any(|inst| inst.opcode == op::GraphEntryPointARM);
    require(
        facts.header,
        has_entry,
        "the capability `GraphARM` needs a graph that is an entry point",
    )?;
    let mut ids = FxHashSet::default();
    for &inst in &facts.globals {
        if inst.opcode == op::GraphConstantARM {
            require(
                inst,
                ids.insert(inst.word(0)),
                format_args!("another graph constant has the id {}", inst.word(0)),
            )?;
        }
    }
    Ok(())
}
