//! Describes each entry point, with the variables that it reaches.

use super::constants::extent;
use super::lookup::Lookup;
use super::schema::{EntryPoint, Extent, Interface, Member, Stage};
use super::shapes::Shapes;
use super::{interface, resources};
use crate::binary::{Fault, Inst, Reach, instructions, string_bytes};
use crate::grammar::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, StorageClass, op};
use rustc_hash::FxHashMap;

pub(super) fn describe_all<'w>(lookup: &'w Lookup<'w>) -> Result<Vec<EntryPoint>, Fault> {
    let reach = Reach::new(lookup.index)?;
    let sizes = WorkgroupSizes::of(lookup);
    let mut shapes = Shapes::new(lookup);
    let mut entry_points = Vec::new();
    for &inst in &lookup.globals {
        let ((op::EntryPoint, &[model, function, ref rest @ ..])
        | (op::ConditionalEntryPointINTEL, &[_, model, function, ref rest @ ..])) =
            (inst.opcode, inst.operands)
        else {
            continue;
        };
        let Some(stage) = stage(ExecutionModel(model)) else {
            return Err(inst.fault("its execution model is not known"));
        };
        let name = string_bytes(rest);
        let listed = rest.get(name.len() / 4 + 1..).unwrap_or_default();
        let mut entry = EntryPoint {
            name: String::from_utf8_lossy(&name).into_owned(),
            stage,
            workgroup_size: sizes.get(stage, function),
            resources: Vec::new(),
            interface: Interface::default(),
            parameters: parameters(&mut shapes, lookup.definition(function))?,
        };

        for variable in reach.variables(function, &[]) {
            if let Some(resource) = resources::describe(&mut shapes, variable)? {
                entry.resources.push(resource);
            }
        }
        // An input that is listed and never read still takes its location.
        for variable in reach.variables(function, listed) {
            interface::add(&mut shapes, variable, &mut entry.interface)?;
        }
        entry_points.push(entry);
    }
    Ok(entry_points)
}

fn stage(model: ExecutionModel) -> Option<Stage> {
    Some(match model {
        ExecutionModel::Vertex => Stage::Vertex,
        ExecutionModel::TessellationControl => Stage::TessellationControl,
        ExecutionModel::TessellationEvaluation => Stage::TessellationEvaluation,
        ExecutionModel::Geometry => Stage::Geometry,
        ExecutionModel::Fragment => Stage::Fragment,
        ExecutionModel::GLCompute => Stage::Compute,
        ExecutionModel::Kernel => Stage::Kernel,
        ExecutionModel::TaskEXT | ExecutionModel::TaskNV => Stage::Task,
        ExecutionModel::MeshEXT | ExecutionModel::MeshNV => Stage::Mesh,
        ExecutionModel::RayGenerationKHR => Stage::RayGeneration,
        ExecutionModel::IntersectionKHR => Stage::Intersection,
        ExecutionModel::AnyHitKHR => Stage::AnyHit,
        ExecutionModel::ClosestHitKHR => Stage::ClosestHit,
        ExecutionModel::MissKHR => Stage::Miss,
        ExecutionModel::CallableKHR => Stage::Callable,
        _ => return None,
    })
}

/// The arguments of a kernel. A shader has none.
fn parameters<'w>(shapes: &mut Shapes<'w>, function: Inst<'w>) -> Result<Vec<Member>, Fault> {
    let lookup = shapes.lookup;
    let words = lookup.index.words;
    let mut parameters = Vec::new();
    for inst in instructions(words, function.end, words.len()) {
        match inst.opcode {
            op::FunctionParameter => {}
            op::Line | op::NoLine => continue,
            _ => break,
        }
        let ty = lookup.definition(inst.type_id);
        let mut parameter = shapes.describe(inst, ty)?;
        if matches!(ty.opcode, op::TypePointer | op::TypeUntypedPointerKHR) {
            parameter.storage_class = StorageClass::DEF.name_of(ty.word(0));
        }
        // OpenCL gives a vector of three the room of four, and no decoration says so.
        parameter.shape.size = None;
        parameters.push(parameter);
    }
    Ok(parameters)
}

#[derive(Default)]
struct WorkgroupSizes {
    /// What the constant that is the built-in `WorkgroupSize` gives. It outranks every mode.
    built_in: Option<Vec<Extent>>,
    by_function: FxHashMap<u32, Vec<Extent>>,
}

impl WorkgroupSizes {
    fn of(lookup: &Lookup<'_>) -> Self {
        let extents = |ids: &[u32]| -> Vec<Extent> {
            let constants = ids.iter().map(|&id| lookup.definition(id));
            constants.map(|constant| extent(lookup, constant)).collect()
        };
        let mut sizes = Self::default();
        for &inst in &lookup.globals {
            if let (op::ExecutionMode | op::ExecutionModeId, &[function, mode, ref values @ ..]) =
                (inst.opcode, inst.operands)
            {
                let size = match ExecutionMode(mode) {
                    ExecutionMode::LocalSize => values
                        .iter()
                        .map(|&value| Extent::Fixed(value.into()))
                        .collect(),
                    ExecutionMode::LocalSizeId => extents(values),
                    _ => continue,
                };
                sizes.by_function.insert(function, size);
            } else if lookup.number(inst, Decoration::BuiltIn) == Some(BuiltIn::WorkgroupSize.0)
                && !inst.opcode.is_variable()
            {
                sizes.built_in = Some(match inst.opcode {
                    op::ConstantComposite | op::SpecConstantComposite => extents(inst.operands),
                    op::ConstantCompositeReplicateEXT | op::SpecConstantCompositeReplicateEXT => {
                        extents(&[inst.word(0); 3])
                    }
                    _ => vec![Extent::Open; 3],
                });
            }
        }
        sizes
    }

    fn get(&self, stage: Stage, function: u32) -> Option<Vec<Extent>> {
        match stage {
            Stage::Compute | Stage::Kernel | Stage::Task | Stage::Mesh => {
                let own = self.by_function.get(&function);
                self.built_in.as_ref().or(own).cloned()
            }
            _ => None,
        }
    }
}
