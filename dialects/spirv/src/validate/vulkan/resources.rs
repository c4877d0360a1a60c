//! The variables that a host binds: buffers, images and push constants.

use crate::binary::Inst;
use crate::grammar::{Capability, Decoration, StorageClass, op};
use crate::validate::facts::{EntryPoint, Facts, storage_class};
use crate::validate::findings::{Findings, Result, require};
use crate::validate::site::Uses;
use rustc_hash::FxHashSet;

pub(super) fn check_variable(facts: &Facts<'_>, variable: Inst<'_>) -> Result {
    let class = storage_class(variable);
    let data = facts.data_type(variable);
    let is_known = !matches!(
        class,
        StorageClass::CrossWorkgroup | StorageClass::AtomicCounter
    );
    require(
        variable,
        is_known,
        format_args!("Vulkan does not have the storage class `{class:?}`"),
    )?;
    if variable.opcode == op::UntypedVariableKHR {
        return Ok(());
    }
    if variable.operands.len() > 1 {
        let is_zeroed = class == StorageClass::Workgroup
            && facts.definition(variable.word(1)).opcode == op::ConstantNull;
        let is_allowed = is_zeroed || matches!(class, StorageClass::Output | StorageClass::Private);
        require(
            variable,
            is_allowed,
            format_args!("in Vulkan, a variable in `{class:?}` cannot have this initializer"),
        )?;
    }
    if data.opcode() == op::TypeRuntimeArray {
        require(
            variable,
            facts.has(Capability::RuntimeDescriptorArray),
            "an array of resources without a length needs the capability `RuntimeDescriptorArray`",
        )?;
    }
    let resource = data.without_array();
    match class {
        StorageClass::UniformConstant => {
            let is_handle = matches!(
                resource.opcode(),
                op::TypeImage
                    | op::TypeSampler
                    | op::TypeSampledImage
                    | op::TypeAccelerationStructureKHR
                    | op::TypeTensorARM
            );
            require(
                variable,
                is_handle,
                "in Vulkan, `UniformConstant` holds only images, samplers and the like, or arrays of them",
            )
        }
        StorageClass::Uniform => require(
            variable,
            resource.is_block(),
            "in Vulkan, `Uniform` holds a `Block` or a `BufferBlock`, or an array of them",
        ),
        StorageClass::StorageBuffer => require(
            variable,
            facts.is_decorated(resource.id, Decoration::Block),
            "in Vulkan, `StorageBuffer` holds a `Block`, or an array of them",
        ),
        StorageClass::PushConstant => require(
            variable,
            facts.is_decorated(data.id, Decoration::Block),
            "in Vulkan, `PushConstant` holds a `Block`",
        ),
        _ => Ok(()),
    }
}

pub(super) fn check_used(
    facts: &Facts<'_>,
    entry: &EntryPoint<'_>,
    functions: &[&Uses],
    findings: &mut Findings,
) {
    let mut push_constants = FxHashSet::default();
    for uses in functions {
        for used in &uses.variables {
            let variable = facts.definition(used.target);
            match storage_class(variable) {
                StorageClass::Uniform
                | StorageClass::UniformConstant
                | StorageClass::StorageBuffer => {
                    let has = |decoration| facts.is_decorated(variable.id, decoration);
                    let is_bound = has(Decoration::DescriptorSet) && has(Decoration::Binding)
                        || has(Decoration::BuiltIn);
                    findings.add(require(
                        variable,
                        is_bound,
                        "in Vulkan, a resource needs a set and a binding, as in `bind(0, 1)`",
                    ));
                }
                StorageClass::PushConstant if !facts.has(Capability::PushConstantBanksNV) => {
                    push_constants.insert(variable.id);
                }
                _ => {}
            }
        }
    }
    findings.add(require(
        entry.inst,
        push_constants.len() <= 1,
        "in Vulkan, an entry point can use only one block of push constants",
    ));
}
