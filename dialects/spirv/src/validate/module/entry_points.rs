//! What an entry point's function must be, and what its stage may reach.

use super::Calls;
use crate::grammar::{
    Decoration, ExecutionMode as Mode, ExecutionModel as Model, StorageClass, op,
};
use crate::validate::facts::{EntryPoint, Facts, storage_class};
use crate::validate::findings::{Result, Violation, require};
use crate::validate::site::{Demand, Uses, any_of};
use rustc_hash::{FxHashMap, FxHashSet};

const HIT_STAGES: &[Model] = &[
    Model::IntersectionKHR,
    Model::AnyHitKHR,
    Model::ClosestHitKHR,
];
const DERIVATIVE_GROUPS: &[Mode] = &[Mode::DerivativeGroupQuadsNV, Mode::DerivativeGroupLinearNV];

pub(super) fn check_together(facts: &Facts<'_>, calls: &Calls<'_>) -> Result {
    let mut names = FxHashSet::default();
    let mut by_function = FxHashMap::default();
    for entry in &facts.entry_points {
        let is_new =
            names.insert((entry.model, &entry.name)) || entry.inst.opcode != op::EntryPoint;
        require(
            entry.inst,
            is_new,
            format_args!(
                "another `{:?}` entry point is called `{}`",
                entry.model, entry.name
            ),
        )?;
        by_function.insert(entry.function, entry);
    }
    for &inst in &facts.globals {
        if matches!(inst.opcode, op::ExecutionMode | op::ExecutionModeId) {
            require(
                inst,
                by_function.contains_key(&inst.word(0)),
                "an execution mode needs a function that is an entry point",
            )?;
        }
    }
    for uses in calls.functions {
        for call in &uses.calls {
            if let Some(entry) = by_function.get(&call.target) {
                let error = Violation::at(
                    call.offset,
                    format_args!(
                        "this calls `{}`, and nothing may call an entry point",
                        entry.name
                    ),
                );
                return Err(error.with_related(entry.inst, "it is made one here"));
            }
        }
    }
    Ok(())
}

pub(super) fn check(facts: &Facts<'_>, entry: &EntryPoint<'_>, functions: &[&Uses]) -> Result {
    let function = facts.definition(entry.function);
    require(
        entry.inst,
        facts.ty(function.type_id).opcode() == op::TypeVoid,
        "an entry point's function cannot give a result",
    )?;
    let has_parameters = facts.definition(function.word(1)).operands.len() > 1;
    require(
        entry.inst,
        entry.model == Model::Kernel || !has_parameters,
        "a shader's entry point cannot have parameters",
    )?;
    require(
        entry.inst,
        !facts.is_decorated(entry.function, Decoration::LinkageAttributes),
        "an entry point's function cannot be imported or exported",
    )?;
    for uses in functions {
        for limit in &uses.limits {
            if let Some(lack) = lack(entry, limit.demand) {
                return Err(unreachable_from(
                    entry,
                    limit.offset,
                    format!("{} {lack}", limit.subject),
                ));
            }
        }
        for variable in &uses.variables {
            let class = storage_class(facts.definition(variable.target));
            if let Some(lack) =
                stages_of(facts, class).and_then(|stages| lack(entry, Demand::Model(stages)))
            {
                return Err(unreachable_from(
                    entry,
                    variable.offset,
                    format!("the storage class `{class:?}` {lack}"),
                ));
            }
        }
    }
    Ok(())
}

fn unreachable_from(entry: &EntryPoint<'_>, offset: usize, message: String) -> Violation {
    let message = format!(
        "{message}, but the `{:?}` entry point `{}` reaches it",
        entry.model, entry.name
    );
    Violation::at(offset, message).with_related(entry.inst, "the entry point is here")
}

/// The rest of a sentence that says why `entry` does not meet `demand`, if it does not.
fn lack(entry: &EntryPoint<'_>, demand: Demand) -> Option<String> {
    let is_met = match demand {
        Demand::Model(models) => models.contains(&entry.model),
        Demand::Mode(modes) => entry.count(modes) > 0,
        Demand::Without(mode) => entry.mode(mode).is_none(),
        Demand::Derivatives => match entry.model {
            Model::GLCompute | Model::MeshEXT | Model::TaskEXT => {
                entry.count(DERIVATIVE_GROUPS) > 0
            }
            model => model == Model::Fragment,
        },
    };
    if is_met {
        return None;
    }
    Some(match demand {
        Demand::Model(models) => format!("is only for {}", any_of(models)),
        Demand::Mode(modes) => format!("needs the execution mode {}", any_of(modes)),
        Demand::Without(mode) => format!("cannot go with the execution mode `{mode:?}`"),
        Demand::Derivatives => format!(
            "needs a fragment shader, or a compute, mesh or task shader with {}",
            any_of(DERIVATIVE_GROUPS)
        ),
    })
}

/// The stages that may use a storage class, if not all may.
fn stages_of(facts: &Facts<'_>, class: StorageClass) -> Option<&'static [Model]> {
    Some(match class {
        StorageClass::CallableDataKHR => &[
            Model::RayGenerationKHR,
            Model::ClosestHitKHR,
            Model::CallableKHR,
            Model::MissKHR,
        ],
        StorageClass::IncomingCallableDataKHR => &[Model::CallableKHR],
        StorageClass::RayPayloadKHR => &[
            Model::RayGenerationKHR,
            Model::ClosestHitKHR,
            Model::MissKHR,
        ],
        StorageClass::HitAttributeKHR => HIT_STAGES,
        StorageClass::IncomingRayPayloadKHR => {
            &[Model::AnyHitKHR, Model::ClosestHitKHR, Model::MissKHR]
        }
        StorageClass::TaskPayloadWorkgroupEXT => &[Model::TaskEXT, Model::MeshEXT],
        StorageClass::Workgroup if facts.is_vulkan() => &[
            Model::GLCompute,
            Model::TaskNV,
            Model::MeshNV,
            Model::TaskEXT,
            Model::MeshEXT,
        ],
        StorageClass::Output if facts.is_vulkan() => &[
            Model::Vertex,
            Model::TessellationControl,
            Model::TessellationEvaluation,
            Model::Geometry,
            Model::Fragment,
            Model::TaskNV,
            Model::MeshNV,
            Model::TaskEXT,
            Model::MeshEXT,
        ],
        _ => return None,
    })
}
