//! The variables that an entry point lists.

use crate::binary::{self, Inst, Piece};
use crate::grammar::{Capability, Decoration, ExecutionModel, StorageClass, op};
use crate::validate::facts::{EntryPoint, Facts, storage_class};
use crate::validate::findings::{Findings, Result, Violation, require};
use crate::validate::site::Uses;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

pub(super) fn check(
    facts: &Facts<'_>,
    entry: &EntryPoint<'_>,
    functions: &[&Uses],
    findings: &mut Findings,
) {
    findings.add(check_list(facts, entry));
    findings.add(check_workgroup_blocks(facts, entry));
    let listed: FxHashSet<u32> = entry.interface.iter().copied().collect();
    let used = match used_variables(facts, functions) {
        Ok(used) => used,
        Err(violation) => return findings.add(Err(violation)),
    };
    for variable in used {
        if must_be_listed(facts, storage_class(variable)) && !listed.contains(&variable.id) {
            let name = facts.name(variable.id, "a variable");
            let error = Violation::at(
                entry.inst.offset,
                format_args!(
                    "the entry point `{}` uses {name}, but does not list it",
                    entry.name
                ),
            );
            let error = error.with_related(variable, "the variable is here");
            findings.add(Err(
                error.with_help("add it after the function, or use `--update-vce`")
            ));
        }
    }
}

/// The variables that `functions` name, then those whose addresses are in the initializers and spec constants that they name.
fn used_variables<'w>(facts: &Facts<'w>, functions: &[&Uses]) -> Result<Vec<Inst<'w>>> {
    let mut reached = IndexSet::with_hasher(FxBuildHasher);
    for uses in functions {
        reached.extend(uses.variables.iter().map(|used| used.target));
        reached.extend(&uses.spec_constants);
    }
    let mut variables = Vec::new();
    let mut next = 0;
    while let Some(&id) = reached.get_index(next) {
        next += 1;
        let inst = facts.definition(id);
        if inst.opcode.is_variable() {
            variables.push(inst);
        }
        facts.index.for_each_piece(inst, &mut |piece| {
            if let Piece::Id(operand) = piece
                && binary::may_lead_to_variable(facts.definition(operand))
            {
                reached.insert(operand);
            }
            Ok(())
        })?;
    }
    Ok(variables)
}

fn must_be_listed(facts: &Facts<'_>, class: StorageClass) -> bool {
    binary::must_be_listed(class, facts.minor_version.into())
}

fn check_list(facts: &Facts<'_>, entry: &EntryPoint<'_>) -> Result {
    let mut listed = FxHashSet::default();
    let mut payloads = 0;
    for &id in entry.interface {
        let variable = facts.definition(id);
        let class = storage_class(variable);
        let data = facts.data_type(variable);
        let name = std::fmt::from_fn(|f| f.write_str(&facts.name(id, "a variable")));
        require(
            entry.inst,
            must_be_listed(facts, class),
            format_args!(
                "before v1.4 an entry point lists only inputs and outputs, and {name} is in `{class:?}`"
            ),
        )?;
        require(
            entry.inst,
            listed.insert(id) || facts.minor_version < 4,
            format_args!("this entry point lists {name} twice"),
        )?;
        payloads += usize::from(class == StorageClass::TaskPayloadWorkgroupEXT);
        require(
            entry.inst,
            payloads <= 1,
            "an entry point can list only one variable in `TaskPayloadWorkgroupEXT`",
        )?;
        if entry.model == ExecutionModel::MeshEXT && class == StorageClass::Output {
            require(
                variable,
                data.is_array(),
                "an output of a mesh shader must be an array",
            )?;
        }
        let has_built_ins = data.opcode() == op::TypeStruct
            && facts
                .decorations(data.id)
                .any(|note| note.decoration() == Decoration::BuiltIn);
        if has_built_ins && matches!(class, StorageClass::Input | StorageClass::Output) {
            require(
                variable,
                data.is_block(),
                "a struct of built-ins must be a `Block`",
            )?;
        }
    }
    Ok(())
}

/// Blocks in workgroup memory all stand for the same bytes.
fn check_workgroup_blocks(facts: &Facts<'_>, entry: &EntryPoint<'_>) -> Result {
    if !facts.has(Capability::WorkgroupMemoryExplicitLayoutKHR) {
        return Ok(());
    }
    let mut variables: Vec<_> = entry
        .interface
        .iter()
        .map(|&id| facts.definition(id))
        .collect();
    variables.retain(|&variable| storage_class(variable) == StorageClass::Workgroup);
    for &variable in &variables {
        let is_typed = variable.opcode == op::Variable;
        require(
            variable,
            is_typed || facts.data_type(variable).is_block(),
            "an untyped variable in `Workgroup` must hold a `Block`",
        )?;
    }
    variables.retain(|variable| variable.opcode == op::Variable);
    let blocks = variables
        .iter()
        .filter(|&&variable| facts.data_type(variable).is_block())
        .count();
    require(
        entry.inst,
        blocks == 0 || blocks == variables.len(),
        "either all of an entry point's workgroup variables are blocks, or none",
    )?;
    let are_aliased = variables
        .iter()
        .all(|variable| facts.is_decorated(variable.id, Decoration::Aliased));
    require(
        entry.inst,
        blocks <= 1 || are_aliased || facts.has(Capability::UntypedPointersKHR),
        "several blocks in workgroup memory must each be `Aliased`",
    )
}
