//! The type of each built-in variable, and the stages that read and write it.

use super::locations::is_arrayed;
use crate::binary::Inst;
use crate::grammar::{BuiltIn, Decoration, ExecutionModel as Model, StorageClass, op};
use crate::validate::facts::{EntryPoint, Facts, Ty, storage_class};
use crate::validate::findings::{Findings, Result, Violation, require};
use crate::validate::shape::{BOOL, F32, I32, Shape};
use crate::validate::site::Uses;

const VERTEX: &[Model] = &[Model::Vertex];
const FRAGMENT: &[Model] = &[Model::Fragment];
const EVALUATION: &[Model] = &[Model::TessellationEvaluation];
const WORKGROUPS: &[Model] = &[
    Model::GLCompute,
    Model::TaskNV,
    Model::MeshNV,
    Model::TaskEXT,
    Model::MeshEXT,
];
/// The stages that take vertices from an earlier one.
const TAKERS: &[Model] = &[
    Model::TessellationControl,
    Model::TessellationEvaluation,
    Model::Geometry,
];
const TAKERS_AND_FRAGMENT: &[Model] = &[
    Model::TessellationControl,
    Model::TessellationEvaluation,
    Model::Geometry,
    Model::Fragment,
];
/// The stages that give vertices.
const GIVERS: &[Model] = &[
    Model::Vertex,
    Model::TessellationControl,
    Model::TessellationEvaluation,
    Model::Geometry,
    Model::MeshNV,
    Model::MeshEXT,
];

struct Rule {
    element: Shape,
    is_array: bool,
    readers: &'static [Model],
    writers: &'static [Model],
}

fn rule(built_in: BuiltIn) -> Option<Rule> {
    let input = |element, readers| Rule {
        element,
        is_array: false,
        readers,
        writers: &[],
    };
    Some(match built_in {
        BuiltIn::Position => Rule {
            writers: GIVERS,
            ..input(F32.times(4), TAKERS)
        },
        BuiltIn::PointSize => Rule {
            writers: GIVERS,
            ..input(F32, TAKERS)
        },
        BuiltIn::ClipDistance | BuiltIn::CullDistance => Rule {
            is_array: true,
            writers: GIVERS,
            ..input(F32, TAKERS_AND_FRAGMENT)
        },
        BuiltIn::Layer | BuiltIn::ViewportIndex => Rule {
            writers: GIVERS,
            ..input(I32, FRAGMENT)
        },
        BuiltIn::VertexIndex
        | BuiltIn::InstanceIndex
        | BuiltIn::BaseVertex
        | BuiltIn::BaseInstance => input(I32, VERTEX),
        BuiltIn::InvocationId => input(I32, &[Model::TessellationControl, Model::Geometry]),
        BuiltIn::PatchVertices => input(
            I32,
            &[Model::TessellationControl, Model::TessellationEvaluation],
        ),
        BuiltIn::TessCoord => input(F32.times(3), EVALUATION),
        BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner => Rule {
            is_array: true,
            writers: &[Model::TessellationControl],
            ..input(F32, EVALUATION)
        },
        BuiltIn::FragCoord => input(F32.times(4), FRAGMENT),
        BuiltIn::PointCoord | BuiltIn::SamplePosition => input(F32.times(2), FRAGMENT),
        BuiltIn::FrontFacing | BuiltIn::HelperInvocation | BuiltIn::FullyCoveredEXT => {
            input(BOOL, FRAGMENT)
        }
        BuiltIn::SampleId | BuiltIn::ShadingRateKHR => input(I32, FRAGMENT),
        BuiltIn::SampleMask => Rule {
            is_array: true,
            writers: FRAGMENT,
            ..input(I32, FRAGMENT)
        },
        BuiltIn::FragDepth => Rule {
            writers: FRAGMENT,
            ..input(F32, &[])
        },
        BuiltIn::NumWorkgroups
        | BuiltIn::WorkgroupId
        | BuiltIn::LocalInvocationId
        | BuiltIn::GlobalInvocationId => input(I32.times(3), WORKGROUPS),
        BuiltIn::LocalInvocationIndex | BuiltIn::NumSubgroups | BuiltIn::SubgroupId => {
            input(I32, WORKGROUPS)
        }
        BuiltIn::VertexId => input(I32, &[]),
        _ => return None,
    })
}

/// A built-in that the entry point lists but never uses may be anything.
pub(super) fn check(
    facts: &Facts<'_>,
    entry: &EntryPoint<'_>,
    functions: &[&Uses],
    findings: &mut Findings,
) {
    for used in functions.iter().flat_map(|uses| &uses.variables) {
        let id = used.target;
        let variable = facts.definition(id);
        let data = facts.data_type(variable);
        if let Some(built_in) = facts.number(id, None, Decoration::BuiltIn) {
            findings.add(check_one(facts, entry, variable, BuiltIn(built_in), data));
        }
        let block = data.without_array();
        for note in facts.decorations(block.id) {
            if let (Decoration::BuiltIn, Some(member), Some(&built_in)) =
                (note.decoration(), note.member, note.words.get(1))
            {
                findings.add(check_one(
                    facts,
                    entry,
                    variable,
                    BuiltIn(built_in),
                    block.part(member as usize),
                ));
            }
        }
    }
}

fn check_one(
    facts: &Facts<'_>,
    entry: &EntryPoint<'_>,
    variable: Inst<'_>,
    built_in: BuiltIn,
    ty: Ty<'_>,
) -> Result {
    let Some(rule) = rule(built_in) else {
        return Ok(());
    };
    let class = storage_class(variable);
    let stages = match class {
        StorageClass::Input => rule.readers,
        StorageClass::Output => rule.writers,
        _ => &[],
    };
    require(
        variable,
        stages.contains(&entry.model),
        format_args!(
            "in Vulkan, a `{:?}` shader cannot have `{built_in:?}` in `{class:?}`",
            entry.model
        ),
    )?;
    let fits = |ty: Ty<'_>| ty.is_array() == rule.is_array && rule.element.has(ty.without_array());
    if !(fits(ty)
        || is_arrayed(facts, entry.model, variable)
            && ty.opcode() == op::TypeArray
            && fits(ty.part(0)))
    {
        let container = if rule.is_array {
            "an array, with each element "
        } else {
            ""
        };
        return Err(Violation::at(
            variable.offset,
            format_args!(
                "in Vulkan, `{built_in:?}` must be {container}{}, not {ty}",
                rule.element.numbers()
            ),
        ));
    }
    Ok(())
}
