//! What Vulkan asks of a module, beyond the SPIR-V specification.

mod alignment;
mod built_ins;
mod locations;
mod resources;

use super::facts::{EntryPoint, Facts};
use super::findings::{Findings, Result, require};
use super::module::Calls;
use super::site::Uses;
use crate::grammar::{ExecutionMode, ExecutionModel};

pub(super) fn check(facts: &Facts<'_>, calls: &Calls<'_>, findings: &mut Findings) {
    alignment::check(facts, findings);
    for variable in facts.variables() {
        findings.add(resources::check_variable(facts, variable));
    }
    findings.add(refuse_recursion(facts, calls));
}

/// `functions` are those that `entry` reaches.
pub(super) fn check_entry_point(
    facts: &Facts<'_>,
    entry: &EntryPoint<'_>,
    functions: &[&Uses],
    findings: &mut Findings,
) {
    findings.add(check_modes(facts, entry));
    resources::check_used(facts, entry, functions, findings);
    locations::check(facts, entry, findings);
    built_ins::check(facts, entry, functions, findings);
}

fn check_modes(facts: &Facts<'_>, entry: &EntryPoint<'_>) -> Result {
    for mode in [
        ExecutionMode::OriginLowerLeft,
        ExecutionMode::PixelCenterInteger,
    ] {
        if let Some(inst) = entry.mode(mode) {
            require(inst, false, format_args!("Vulkan does not have `{mode:?}`"))?;
        }
    }
    let sizes = [
        ExecutionMode::LocalSize,
        ExecutionMode::LocalSizeId,
        ExecutionMode::TileShadingRateQCOM,
    ];
    let has_size = entry.count(&sizes) > 0 || facts.workgroup_size.is_some();
    require(
        entry.inst,
        has_size || entry.model != ExecutionModel::GLCompute,
        "a compute shader needs a `LocalSize` in Vulkan",
    )
}

fn refuse_recursion(facts: &Facts<'_>, calls: &Calls<'_>) -> Result {
    for circle in petgraph::algo::kosaraju_scc(&calls.graph) {
        let function = circle[0];
        if circle.len() == 1 && !calls.graph.contains_edge(function, function) {
            continue;
        }
        for entry in &facts.entry_points {
            let is_reached =
                petgraph::algo::has_path_connecting(&calls.graph, entry.function, function, None);
            require(
                facts.definition(function),
                !is_reached,
                "this function calls itself, directly or not, which Vulkan forbids",
            )?;
        }
    }
    Ok(())
}
