//! The result of an entry point.

use super::{Addresses, Entry, Members, Variable, member, roles};
use koine_core::Build;
use koine_core::attributes::{BuiltinValue, Stage};
use koine_core::ops::{Return, Store, StoreElement, Var};
use koine_core::transforms::support::Shorthand;
use koine_core::types::{AddressSpace, Pointer, Scalar};
use koine_ir::transform::Rewriter;
use koine_ir::{Builder, Context, Diagnostic, Text, Type, ValueId};
use koine_msl::attributes::Role;

/// Where an output goes.
struct Target<'a> {
    output: &'a Variable,
    member: u32,
    /// The members that repeat each clip distance.
    distances: Vec<u32>,
}

/// Makes `function` return its outputs, and gives their type.
pub(super) fn connect(
    function: &mut Rewriter<'_>,
    entry: &Entry,
    addresses: &Addresses,
) -> Result<Option<Type>, Diagnostic> {
    let (context, mut members) = (function.context(), Members::default());
    // Early tests ignore the depth that a shader writes, and Metal refuses the two together.
    let is_ignored = |output: &&Variable| entry.has_early_tests && output.io.builtin == Some(BuiltinValue::FragDepth);
    let outputs = entry.outputs.iter().filter(|output| !is_ignored(output));
    let targets = outputs.map(|output| target(context, entry, output, &mut members)).collect::<Result<Vec<_>, _>>()?;
    let has_position = entry.outputs.iter().any(|output| output.io.builtin == Some(BuiltinValue::Position));
    if entry.stage == Stage::Vertex && !has_position && !targets.is_empty() {
        members.add(Text::new(context, "position"), Scalar::F32.lanes(4).ty(context), vec![Role::Position.plain()]);
    }
    let types: Vec<_> = members.0.iter().map(|member| member.ty).collect();
    let Some(ty) = members.finish(function, entry, "out") else { return Ok(None) };
    let whole = Var::build(function, None, Pointer::new(AddressSpace::Private, ty).ty(context), false);
    function.set_name(whole, "out");

    let (direct, copied): (Vec<_>, Vec<_>) = targets.into_iter().partition(|target| {
        !target.output.is_shared && target.distances.is_empty() && types[target.member as usize] == target.output.ty
    });
    for target in direct {
        for &address in target.output.uses(addresses) {
            let pointer = member(function.before(address), whole, target.member);
            function.replace(address, [pointer]);
        }
    }
    for op in function.ops() {
        if function.op(op).is(Return::DEF) {
            function.before(op);
            copied.iter().for_each(|target| copy(function, target, whole, types[target.member as usize]));
            let result = function.load(whole);
            function.set_operands(op, &[result]);
        }
    }
    Ok(Some(ty))
}

fn target<'a>(
    context: &Context,
    entry: &Entry,
    output: &'a Variable,
    members: &mut Members,
) -> Result<Target<'a>, Diagnostic> {
    let (io, location) = (output.io, output.io.location.unwrap_or(0));
    let member = match io.builtin {
        Some(builtin) => {
            let is_invariant = io.invariant.is_some() && builtin == BuiltinValue::Position;
            let roles = [output.role(builtin, entry)?].into_iter().chain(is_invariant.then_some(Role::Invariant));
            members.add(output.name, output.ty, roles.map(Role::plain).collect())
        }
        None if entry.stage == Stage::Vertex => members.add(output.name, output.ty, vec![roles::varying(location, io)]),
        None => {
            let attributes =
                [Role::Color.at(location)].into_iter().chain(io.blend_source.map(|source| Role::Index.at(source)));
            members.add_lanes(context, output, attributes.collect())
        }
    };
    let has_distances = io.builtin == Some(BuiltinValue::ClipDistances);
    Ok(Target {
        output,
        member,
        distances: if has_distances { members.add_distances(context, output) } else { Vec::new() },
    })
}

/// Copies an output from its private variable to its member, which has the type `ty`.
fn copy(builder: &mut Builder<'_>, target: &Target<'_>, whole: ValueId, ty: Type) {
    let address = target.output.address(builder);
    let (value, place) = (builder.load(address), member(builder, whole, target.member));
    for (&repeated, index) in target.distances.iter().zip(0..) {
        let distance = builder.element(value, index);
        for place in [builder.element(place, index), member(builder, whole, repeated)] {
            Store::build(builder, place, distance);
        }
    }
    if ty != target.output.ty {
        let lanes = target.output.lanes(builder.context());
        for (&lane, index) in lanes.iter().zip(0..) {
            let (part, lane) =
                (if lanes.len() == 1 { value } else { builder.element(value, index) }, builder.constant(lane));
            StoreElement::build(builder, place, lane, part);
        }
    } else if target.distances.is_empty() {
        Store::build(builder, place, value);
    }
}
