//! Scopes and memory semantics, which are given as the ids of constants.

use crate::grammar::{Capability, ExecutionModel as Model, MemoryModel, MemorySemantics, Scope};
use crate::validate::findings::Result;
use crate::validate::shape::I32;
use crate::validate::site::{Demand, Site};

/// The stages that have workgroups.
pub(super) const WORKGROUP_STAGES: &[Model] = &[
    Model::GLCompute,
    Model::TessellationControl,
    Model::TaskNV,
    Model::MeshNV,
    Model::TaskEXT,
    Model::MeshEXT,
];

/// The value of the constant `id`, unless it is known only later.
fn value(site: &Site<'_>, id: u32, what: &str) -> Result<Option<u32>> {
    site.expect_type(what, site.facts.type_of(id), I32)?;
    let value = site.facts.integer(id);
    if value.is_none() && site.facts.has(Capability::Shader) {
        let allows_spec_constants = site.facts.has_any(&[
            Capability::CooperativeMatrixNV,
            Capability::CooperativeMatrixKHR,
        ]);
        site.require(
            allows_spec_constants && site.facts.is_constant(id),
            format_args!("needs {what} to be a constant"),
        )?;
    }
    Ok(value.map(|value| value as u32))
}

pub(super) fn scope(site: &Site<'_>, id: u32, what: &str) -> Result<Option<Scope>> {
    let Some(value) = value(site, id, what)? else {
        return Ok(None);
    };
    site.require(
        Scope::DEF.holds(value),
        format_args!("has {value} as {what}, which is no scope"),
    )?;
    Ok(Some(Scope(value)))
}

pub(super) fn check_execution_scope(site: &mut Site<'_>, id: u32) -> Result {
    let Some(scope) = scope(site, id, "its execution scope")? else {
        return Ok(());
    };
    let is_non_uniform = super::is_named(site.opcode(), "GroupNonUniform");
    if is_non_uniform && site.facts.is_vulkan() {
        site.require(
            scope == Scope::Subgroup,
            "needs the execution scope `Subgroup` in Vulkan",
        )?;
    }
    if is_non_uniform || site.facts.is_vulkan() {
        site.require(
            matches!(scope, Scope::Subgroup | Scope::Workgroup),
            "needs the execution scope `Subgroup` or `Workgroup`",
        )?;
    }
    if scope == Scope::Workgroup && site.facts.is_vulkan() {
        site.demand_for(
            Demand::Model(WORKGROUP_STAGES),
            "the execution scope `Workgroup`",
        );
    }
    Ok(())
}

pub(super) fn check_memory_scope(site: &mut Site<'_>, id: u32) -> Result {
    match scope(site, id, "its memory scope")? {
        Some(Scope::QueueFamily) => {
            site.needs_capability(&[Capability::VulkanMemoryModel], "the scope `QueueFamily`")
        }
        Some(Scope::Device) if site.facts.has(Capability::VulkanMemoryModel) => {
            site.needs_capability(
                &[Capability::VulkanMemoryModelDeviceScope],
                "the scope `Device`, in Vulkan's memory model,",
            );
        }
        Some(Scope::CrossDevice) => site.require(
            !site.facts.is_vulkan(),
            "cannot have the scope `CrossDevice` in Vulkan",
        )?,
        Some(Scope::Workgroup) if site.facts.is_vulkan() => site.demand_for(
            Demand::Model(WORKGROUP_STAGES),
            "the memory scope `Workgroup`",
        ),
        _ => {}
    }
    Ok(())
}

/// Checks the semantics `id`, and gives them if they are known.
pub(super) fn check_semantics(site: &mut Site<'_>, id: u32) -> Result<Option<MemorySemantics>> {
    let Some(value) = value(site, id, "its memory semantics")? else {
        return Ok(None);
    };
    let semantics = MemorySemantics(value);
    let orders = MemorySemantics::Acquire
        | MemorySemantics::Release
        | MemorySemantics::AcquireRelease
        | MemorySemantics::SequentiallyConsistent;
    site.require(
        (value & orders.0).count_ones() <= 1,
        "can have only one memory order in its semantics",
    )?;
    if semantics.contains(MemorySemantics::UniformMemory) {
        site.needs_capability(&[Capability::Shader], "`UniformMemory`");
    }
    for flag in [
        MemorySemantics::OutputMemory,
        MemorySemantics::MakeAvailable,
        MemorySemantics::MakeVisible,
        MemorySemantics::Volatile,
    ] {
        if semantics.contains(flag) {
            site.needs_capability(
                &[Capability::VulkanMemoryModel],
                format_args!("the semantics `{flag:?}`"),
            );
        }
    }
    if site.facts.memory_model == MemoryModel::Vulkan && site.facts.is_vulkan() {
        let is_sequential = semantics.contains(MemorySemantics::SequentiallyConsistent);
        site.require(
            !is_sequential,
            "cannot be `SequentiallyConsistent` in Vulkan's memory model",
        )?;
    }
    Ok(Some(semantics))
}
