//! Describes each entry point, with the variables that it reaches.

use super::constants::extent;
use super::lookup::Lookup;
use super::schema::{EntryPoint, Extent, Interface, Member, Stage};
use super::shapes::Shapes;
use super::{interface, resources};
use crate::binary::{Fault, Inst, Item, Piece, instructions, string_bytes};
use crate::grammar::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, StorageClass, op};
use petgraph::graphmap::DiGraphMap;
use petgraph::visit::{Dfs, Walker};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Which function uses which function or global variable, by their ids.
type Uses = DiGraphMap<u32, (), FxBuildHasher>;

pub(super) fn describe_all<'w>(lookup: &'w Lookup<'w>) -> Result<Vec<EntryPoint>, Fault> {
    let uses = uses(lookup)?;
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

        let mut reached: Vec<u32> = Dfs::new(&uses, function).iter(&uses).collect();
        for variable in variables(lookup, &reached) {
            if let Some(resource) = resources::describe(&mut shapes, variable)? {
                entry.resources.push(resource);
            }
        }
        // An input that is listed and never read still takes its location.
        reached.extend(listed);
        for variable in variables(lookup, &reached) {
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

fn uses(lookup: &Lookup<'_>) -> Result<Uses, Fault> {
    let index = lookup.index;
    let mut uses = Uses::default();
    for item in &index.items {
        let Item::Function(span) = item else {
            continue;
        };
        uses.add_node(span.head.id);
        for inst in instructions(index.words, span.head.end, span.end) {
            // Debug information names a variable without using it.
            if index.resolve(inst)?.opcode.is_non_semantic() {
                continue;
            }
            index.for_each_piece(inst, &mut |piece| {
                if let Piece::Id(id) = piece {
                    let used = lookup.definition(id);
                    if used.opcode == op::Function || is_global_variable(used) {
                        uses.add_edge(span.head.id, id, ());
                    }
                }
                Ok(())
            })?;
        }
    }
    Ok(uses)
}

fn is_global_variable(inst: Inst<'_>) -> bool {
    inst.opcode.is_variable() && StorageClass(inst.word(0)) != StorageClass::Function
}

/// The variables among `ids`, each once, in the order of the module.
fn variables<'w>(lookup: &Lookup<'w>, ids: &[u32]) -> Vec<Inst<'w>> {
    let mut found: Vec<_> = ids.iter().map(|&id| lookup.definition(id)).collect();
    found.retain(|&inst| is_global_variable(inst));
    found.sort_by_key(|variable| variable.offset);
    found.dedup_by_key(|variable| variable.offset);
    found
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
