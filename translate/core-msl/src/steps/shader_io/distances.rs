//! Clip and cull distances. A fragment function reads them as varyings, one for each distance.
//!
//! Metal cannot cull, so each cull distance becomes one more clip distance: 1 if it is not negative, and otherwise
//! barely below 0. A primitive is then clipped whole if all its vertices are outside, and else loses a part that is
//! too thin for a float to measure.

use super::entry::{Entry, Variable};
use super::members::Members;
use koine_core::Build;
use koine_core::attributes::BuiltinValue;
use koine_core::builtins::Compare;
use koine_core::ops::Store;
use koine_core::types::{Array, Length, element_count};
use koine_ir::{Builder, Context, Diagnostic, Type, ValueId};
use koine_msl::attributes::Role;
use koine_msl::ops::MemberOf;

/// The most clip distances that a vertex may have.
const MOST: u32 = 8;
const BARELY_OUTSIDE: f32 = -1e-12;

/// The attribute of the varyings of `variable`, if it holds distances.
pub(super) fn role(variable: &Variable) -> Option<Role> {
    match variable.io.builtin? {
        BuiltinValue::ClipDistances => Some(Role::Clip),
        BuiltinValue::CullDistances => Some(Role::Cull),
        _ => None,
    }
}

fn count(context: &Context, variable: &Variable) -> u32 {
    element_count(context, variable.ty).unwrap_or(0)
}

/// Adds a member for each distance of `variable`, and gives their places.
pub(super) fn add_varyings(
    context: &Context,
    variable: &Variable,
    role: Role,
    members: &mut Members,
) -> Vec<u32> {
    let mut places = Vec::new();
    for index in 0..count(context, variable) {
        places.push(members.add(variable.name, Type::F32, vec![role.at(index)]));
    }
    places
}

/// The distances that a vertex function gives.
pub(super) struct Outputs<'a> {
    /// The member that the rasterizer clips by.
    array: u32,
    sources: Vec<Source<'a>>,
}

struct Source<'a> {
    output: &'a Variable,
    role: Role,
    varyings: Vec<u32>,
}

impl<'a> Outputs<'a> {
    /// Adds their members, if `entry` has any.
    pub(super) fn add(
        context: &Context,
        entry: &'a Entry,
        members: &mut Members,
    ) -> Result<Option<Self>, Diagnostic> {
        let mut outputs = Vec::new();
        let mut total = 0;
        for output in &entry.outputs {
            if let Some(role) = role(output) {
                outputs.push((output, role));
                total += count(context, output);
            }
        }
        let Some(&(first, _)) = outputs.first() else {
            return Ok(None);
        };
        if total > MOST {
            let rule =
                format!("there are {total} clip and cull distances, and Metal has {MOST} in all");
            return Err(Diagnostic::error(first.location, rule));
        }
        let ty = Array::new(context, Type::F32, Length::Fixed(total)).ty(context);
        let array = members.add(first.name, ty, vec![Role::ClipDistance.plain()]);
        let mut sources = Vec::new();
        for (output, role) in outputs {
            sources.push(Source {
                output,
                role,
                varyings: add_varyings(context, output, role, members),
            });
        }
        Ok(Some(Self { array, sources }))
    }

    /// Copies them from their private variables into the struct that `whole` points to.
    pub(super) fn copy(&self, builder: &mut Builder<'_>, whole: ValueId) {
        let mut plane = 0;
        for source in &self.sources {
            let address = source.output.address(builder);
            let distances = builder.load(address);
            let array = MemberOf::insert(builder, whole, self.array);
            for (&varying, index) in source.varyings.iter().zip(0..) {
                let distance = builder.element(distances, index);
                let clipped_by = if source.role == Role::Cull {
                    as_clip_distance(builder, distance)
                } else {
                    distance
                };
                let place = builder.element(array, plane);
                Store::build(builder, place, clipped_by);
                let place = MemberOf::insert(builder, whole, varying);
                Store::build(builder, place, distance);
                plane += 1;
            }
        }
    }
}

fn as_clip_distance(builder: &mut Builder<'_>, cull_distance: ValueId) -> ValueId {
    let is_outside = builder.apply_int(Compare::Lt, cull_distance, 0);
    let outside = builder.constant(BARELY_OUTSIDE);
    let inside = builder.constant(1.0_f32);
    builder.select(is_outside, outside, inside)
}
