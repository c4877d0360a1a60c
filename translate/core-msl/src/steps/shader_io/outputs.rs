//! The result of an entry point.

use super::entry::{Addresses, Entry, Variable};
use super::members::Members;
use super::{distances, roles};
use koine_core::Build;
use koine_core::attributes::{BuiltinValue, Stage};
use koine_core::ops::{Return, Store, StoreElement, Var};
use koine_core::types::{AddressSpace, Pointer, Scalar, Shape};
use koine_ir::transform::Rewriter;
use koine_ir::{Builder, Context, Diagnostic, Text, Type, ValueId};
use koine_msl::attributes::Role;
use koine_msl::ops::MemberOf;

/// Where an output goes.
struct Target<'a> {
    output: &'a Variable,
    member: u32,
    /// The type of that member.
    ty: Type,
}

/// Makes `function` return its outputs, and gives their type.
pub(super) fn connect(
    function: &mut Rewriter<'_>,
    entry: &Entry,
    addresses: &Addresses,
) -> Result<Option<Type>, Diagnostic> {
    let context = function.context();
    let mut members = Members::default();
    let mut targets = Vec::new();
    for output in &entry.outputs {
        if !is_ignored(entry, output) && distances::role(output).is_none() {
            targets.push(target(context, entry, output, &mut members)?);
        }
    }
    let distances = distances::Outputs::add(context, entry, &mut members)?;
    let has_position = entry
        .outputs
        .iter()
        .any(|output| output.io.builtin == Some(BuiltinValue::Position));
    if entry.stage == Stage::Vertex && !has_position && !entry.outputs.is_empty() {
        members.add(
            Text::new(context, "position"),
            Scalar::F32.lanes(4).ty(context),
            vec![Role::Position.plain()],
        );
    }
    let Some(ty) = members.finish(function, entry, "out") else {
        return Ok(None);
    };
    let pointer = Pointer::new(AddressSpace::Private, ty).ty(context);
    let whole = Var::build(function, None, pointer, false);
    function.set_name(whole, "out");

    let mut copied = Vec::new();
    for target in targets {
        if target.output.is_shared || target.ty != target.output.ty {
            copied.push(target);
            continue;
        }
        for &address in target.output.uses(addresses) {
            let pointer = MemberOf::insert(function.before(address), whole, target.member);
            function.replace(address, [pointer]);
        }
    }
    for op in function.ops() {
        if function.op(op).is(Return::DEF) {
            function.before(op);
            for target in &copied {
                copy(function, target, whole);
            }
            if let Some(distances) = &distances {
                distances.copy(function, whole);
            }
            let result = function.load(whole);
            function.set_operands(op, &[result]);
        }
    }
    Ok(Some(ty))
}

/// Early tests ignore the depth and the stencil reference that a shader writes, and Metal refuses them together.
fn is_ignored(entry: &Entry, output: &Variable) -> bool {
    entry.has_early_tests
        && matches!(
            output.io.builtin,
            Some(BuiltinValue::FragDepth | BuiltinValue::FragStencil)
        )
}

fn target<'a>(
    context: &Context,
    entry: &Entry,
    output: &'a Variable,
    members: &mut Members,
) -> Result<Target<'a>, Diagnostic> {
    let location = output.io.location.unwrap_or(0);
    let mut ty = output.ty;
    let member = match output.io.builtin {
        Some(builtin) => {
            let mut attributes = vec![output.role(builtin, entry)?.plain()];
            if output.io.invariant.is_some() && builtin == BuiltinValue::Position {
                attributes.push(Role::Invariant.plain());
            }
            members.add(output.name, ty, attributes)
        }
        None if entry.stage == Stage::Vertex => {
            members.add(output.name, ty, vec![roles::varying(location, output.io)])
        }
        None => {
            let mut attributes = vec![Role::Color.at(location)];
            if let Some(source) = output.io.blend_source {
                attributes.push(Role::Index.at(source));
            }
            ty = entry.color_type(context, output, location);
            members.share(output.name, ty, attributes)
        }
    };
    Ok(Target { output, member, ty })
}

/// Copies an output from its private variable to its member, or to its lanes of that.
fn copy(builder: &mut Builder<'_>, target: &Target<'_>, whole: ValueId) {
    let context = builder.context();
    let address = target.output.address(builder);
    let mut value = builder.load(address);
    if let Some(shape) = Shape::of(context, target.ty) {
        value = builder.convert(value, shape.scalar);
    }
    let place = MemberOf::insert(builder, whole, target.member);
    if builder.type_of(value) == target.ty {
        Store::build(builder, place, value);
        return;
    }
    let lanes = target.output.lanes(context);
    for (&lane, index) in lanes.iter().zip(0..) {
        let part = if lanes.len() == 1 {
            value
        } else {
            builder.element(value, index)
        };
        let lane = builder.constant(lane);
        StoreElement::build(builder, place, lane, part);
    }
}
