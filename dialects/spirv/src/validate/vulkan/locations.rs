//! The locations of a stage's own inputs and outputs, and how they are interpolated.

use crate::binary::Inst;
use crate::grammar::{Decoration, ExecutionModel as Model, StorageClass, op};
use crate::validate::facts::{Contents, EntryPoint, Facts, Ty, storage_class};
use crate::validate::findings::{Findings, Result, Violation, require};
use rustc_hash::{FxHashMap, FxHashSet};

/// Locations past this are not looked at, which bounds the work. No device has as many.
const LAST_LOCATION: u64 = 4096;

const INTERPOLATIONS: [Decoration; 4] = [
    Decoration::Flat,
    Decoration::NoPerspective,
    Decoration::Sample,
    Decoration::Centroid,
];

/// Variables compete for locations only within one of these.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Space {
    class: StorageClass,
    is_patch: bool,
    /// Which of the two sources of blending.
    index: u32,
}

/// A place for 32 bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Slot {
    space: Space,
    location: u64,
    component: u32,
}

pub(super) fn check(facts: &Facts<'_>, entry: &EntryPoint<'_>, findings: &mut Findings) {
    if !matches!(
        entry.model,
        Model::Vertex
            | Model::TessellationControl
            | Model::TessellationEvaluation
            | Model::Geometry
            | Model::Fragment
    ) {
        return;
    }
    let mut owners = FxHashMap::default();
    let mut seen = FxHashSet::default();
    for &id in entry.interface {
        let variable = facts.definition(id);
        if matches!(
            storage_class(variable),
            StorageClass::Input | StorageClass::Output
        ) && seen.insert(id)
        {
            findings.add(check_interpolation(facts, entry.model, variable));
            findings.add(place(facts, entry.model, variable, &mut owners));
        }
    }
}

/// Whether the variable has an element for each vertex, or primitive.
pub(super) fn is_arrayed(facts: &Facts<'_>, model: Model, variable: Inst<'_>) -> bool {
    let is_input = storage_class(variable) == StorageClass::Input;
    let is_patch = facts.is_decorated(variable.id, Decoration::Patch);
    match model {
        Model::TessellationControl => !is_patch,
        Model::TessellationEvaluation => is_input && !is_patch,
        Model::Geometry => is_input,
        Model::Fragment => is_input && facts.is_decorated(variable.id, Decoration::PerVertexKHR),
        Model::MeshEXT | Model::MeshNV => !is_input,
        _ => false,
    }
}

fn check_interpolation(facts: &Facts<'_>, model: Model, variable: Inst<'_>) -> Result {
    let is_input = storage_class(variable) == StorageClass::Input;
    let has = |decoration| facts.is_decorated(variable.id, decoration);
    let data = facts.data_type(variable);
    if model == Model::Fragment && is_input {
        let is_whole =
            data.numeric().is_some() && data.contents().contains(Contents::INT_OR_DOUBLE);
        if is_whole && !has(Decoration::Flat) {
            return Err(Violation::at(
                variable.offset,
                format_args!("a fragment shader's input of {data} cannot be interpolated"),
            )
            .with_help("add `flat`"));
        }
    } else if model == Model::Fragment || model == Model::Vertex && is_input {
        for decoration in INTERPOLATIONS {
            require(
                variable,
                !has(decoration),
                format_args!("`{decoration:?}` is only for what passes between stages"),
            )?;
        }
    }
    Ok(())
}

fn place<'w>(
    facts: &Facts<'_>,
    model: Model,
    variable: Inst<'w>,
    owners: &mut FxHashMap<Slot, Inst<'w>>,
) -> Result {
    let id = variable.id;
    let mut data = facts.data_type(variable);
    if is_arrayed(facts, model, variable) {
        data = data.without_array();
    }
    let has_built_ins = facts
        .decorations(data.id)
        .any(|note| note.decoration() == Decoration::BuiltIn);
    if has_built_ins || facts.is_decorated(id, Decoration::BuiltIn) {
        return require(
            variable,
            !facts.is_decorated(id, Decoration::Location),
            "a built-in cannot have a `location`",
        );
    }
    let space = Space {
        class: storage_class(variable),
        is_patch: facts.is_decorated(id, Decoration::Patch),
        index: facts.number(id, None, Decoration::Index).unwrap_or(0),
    };
    let mut claim = Claim {
        space,
        variable,
        owners,
    };
    if let Some(location) = facts.number(id, None, Decoration::Location) {
        let component = facts.number(id, None, Decoration::Component).unwrap_or(0);
        claim.take(data, location.into(), component, 0)?;
        return Ok(());
    }
    let block = data.without_array();
    for member in 0..block.inst().operands.len() as u32 {
        let (true, Some(location)) = (
            block.is_block(),
            facts.number(block.id, Some(member), Decoration::Location),
        ) else {
            let error = Violation::at(
                variable.offset,
                "in Vulkan, an input or output needs a location, or one on each member of its block",
            );
            return Err(error.with_help("add it, as in `{location = 0 : i32}`"));
        };
        let component = facts
            .number(block.id, Some(member), Decoration::Component)
            .unwrap_or(0);
        claim.take(block.part(member as usize), location.into(), component, 0)?;
    }
    Ok(())
}

/// One variable, taking its slots.
struct Claim<'c, 'w> {
    space: Space,
    variable: Inst<'w>,
    owners: &'c mut FxHashMap<Slot, Inst<'w>>,
}

impl Claim<'_, '_> {
    /// Takes the slots of `ty` from `location` on, and returns the next free location. `depth` counts the types around it.
    fn take(&mut self, ty: Ty<'_>, mut location: u64, component: u32, depth: u32) -> Result<u64> {
        const DEEPEST_TYPE: u32 = 255;
        let count = match ty.opcode() {
            op::TypeStruct => ty.inst().operands.len() as u64,
            op::TypeArray => ty.size(1).unwrap_or(1),
            op::TypeMatrix => ty.inst().word(1).into(),
            _ => return self.take_vector(ty, location, component),
        };
        for position in 0..count {
            if location > LAST_LOCATION || depth > DEEPEST_TYPE {
                break;
            }
            let part = ty.part(if ty.opcode() == op::TypeStruct {
                position as usize
            } else {
                0
            });
            location = self
                .take(part, location, component, depth + 1)?
                .max(location + 1);
        }
        Ok(location)
    }

    fn take_vector(&mut self, ty: Ty<'_>, location: u64, first: u32) -> Result<u64> {
        let words = ty.lanes().unwrap_or(1).min(4) * ty.largest_scalar().div_ceil(4).clamp(1, 2);
        require(
            self.variable,
            first == 0 || first.saturating_add(words) <= 4,
            format_args!("{ty} does not fit in a location from component {first} on"),
        )?;
        for word in first..first + words {
            let slot = Slot {
                space: self.space,
                location: location + u64::from(word / 4),
                component: word % 4,
            };
            if let Some(owner) = self.owners.insert(slot, self.variable) {
                let error = Violation::at(
                    self.variable.offset,
                    format_args!(
                        "component {} of location {} is already taken",
                        slot.component, slot.location
                    ),
                );
                return Err(error.with_related(owner, "by this"));
            }
        }
        Ok(location + u64::from(words.div_ceil(4)))
    }
}
