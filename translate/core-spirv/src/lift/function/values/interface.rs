//! Loads and stores of inputs and outputs, which have been [taken apart](crate::lift::interface).
//!
//! Each `ty` here is the type that the node has in the source.

use super::composites::{compose, constituent, constituent_data};
use super::paths::{self, Index};
use super::routes::Route;
use crate::lift::function::emit::{Data, Emitter, ballots, blocks};
use crate::lift::globals::VariableId;
use crate::lift::interface::Node;
use koine_core::attributes::{BuiltinValue, Stage};
use koine_core::builtins::{Binary, Compare, Interpolate};
use koine_core::types::{AddressSpace, Array, Length, Shape};
use koine_core::{Build, ConstantValue};
use koine_ir::limits::with_stack;
use koine_ir::{Diagnostic, Type, ValueId};
use koine_spirv::types as spirv;

/// Where in its fragment an input is read.
#[derive(Clone, Copy)]
pub(crate) struct Interpolation {
    pub(crate) function: Interpolate,
    /// The sample or the offset.
    pub(crate) position: Option<ValueId>,
}

/// Part `index` of `nodes`, with its type.
fn part<'n>(
    out: &Emitter,
    nodes: &'n [Node],
    ty: Type,
    index: u32,
) -> Result<(&'n Node, Type), Diagnostic> {
    let mistake = "an index is out of bounds";
    let node = out.expect(nodes.get(index as usize), mistake)?;
    let ty = out.expect(spirv::constituent(out.context, ty, index.into()), mistake)?;
    Ok((node, ty))
}

pub(crate) fn read(
    out: &mut Emitter,
    node: &Node,
    ty: Type,
    indices: &[Index],
    interpolation: Option<Interpolation>,
) -> Result<ValueId, Diagnostic> {
    let base = match node {
        Node::Parts(nodes) => {
            return with_stack(|| read_parts(out, nodes, ty, indices, interpolation));
        }
        Node::Refused(why) => return Err(out.error(why)),
        Node::Helper => is_helper(out)?,
        &Node::SubgroupMask(mask) => ballots::mask(out, mask)?,
        &Node::Variable(id) => start_reading(out, id, interpolation)?,
    };
    let route = Route::follow(out, ty, indices)?;
    let value = route.read(out, base)?;
    let wanted = out.lift_type(route.ty)?;
    Ok(out.adapt(value, wanted))
}

/// The value of an input, or a pointer to an output.
fn start_reading(
    out: &mut Emitter,
    id: VariableId,
    interpolation: Option<Interpolation>,
) -> Result<ValueId, Diagnostic> {
    let pointer = out.global(id)?;
    if let Some(interpolation) = interpolation {
        let mut operands = vec![pointer];
        operands.extend(interpolation.position);
        return Ok(out.apply(interpolation.function, &operands));
    }
    // A back end can put its own value in the place of an input that is only loaded whole.
    if out.globals()?[id].new.pointer.space == AddressSpace::In {
        return out.load(pointer);
    }
    Ok(pointer)
}

fn read_parts(
    out: &mut Emitter,
    nodes: &[Node],
    ty: Type,
    indices: &[Index],
    interpolation: Option<Interpolation>,
) -> Result<ValueId, Diagnostic> {
    let rest = indices.get(1..).unwrap_or_default();
    if let Some(&Index::Fixed(index)) = indices.first() {
        let (node, ty) = part(out, nodes, ty, index)?;
        return read(out, node, ty, rest, interpolation);
    }
    let mut parts = Vec::new();
    for index in 0..nodes.len() as u32 {
        let (node, ty) = part(out, nodes, ty, index)?;
        parts.push(read(out, node, ty, rest, interpolation)?);
    }
    if indices.is_empty() || parts.is_empty() {
        return compose(out, ty, &parts);
    }
    // A computed index picks from an array of all that it might lead to.
    let array = Array::new(
        out.context,
        out.type_of(parts[0]),
        Length::Fixed(parts.len() as u32),
    );
    let all = out.builder.construct(array.ty(out.context), &parts);
    paths::access(out, all, &indices[..1])
}

pub(super) fn write(
    out: &mut Emitter,
    node: &Node,
    ty: Type,
    indices: &[Index],
    value: ValueId,
) -> Result<(), Diagnostic> {
    match node {
        Node::Parts(nodes) => with_stack(|| write_parts(out, nodes, ty, indices, value)),
        Node::Refused(why) => Err(out.error(why)),
        Node::Helper | Node::SubgroupMask(_) => Err(out.invalid("it writes an input")),
        &Node::Variable(id) => {
            let value = match Shape::of(out.context, out.globals()?[id].new.pointer.pointee) {
                Some(shape) => out.convert(value, shape.scalar),
                None => value,
            };
            let route = Route::follow(out, ty, indices)?;
            let pointer = out.global(id)?;
            route.write(out, pointer, value)?;
            Ok(())
        }
    }
}

fn write_parts(
    out: &mut Emitter,
    nodes: &[Node],
    ty: Type,
    indices: &[Index],
    value: ValueId,
) -> Result<(), Diagnostic> {
    match indices {
        [] => {
            for index in 0..nodes.len() as u32 {
                let (node, part_type) = part(out, nodes, ty, index)?;
                let element = constituent(out, value, ty, index)?;
                write(out, node, part_type, &[], element)?;
            }
        }
        [Index::Fixed(index), rest @ ..] => {
            let (node, part_type) = part(out, nodes, ty, *index)?;
            write(out, node, part_type, rest, value)?;
        }
        [Index::Computed(chosen), rest @ ..] => {
            let chosen = out.materialize(*chosen)?;
            for index in 0..nodes.len() as u32 {
                let (node, part_type) = part(out, nodes, ty, index)?;
                let is_chosen = out.apply_with(Compare::Eq, chosen, index.into())?;
                blocks::if_then(out, is_chosen, |out| {
                    write(out, node, part_type, rest, value)
                })?;
            }
        }
    }
    Ok(())
}

/// Whether the invocation started as a helper, or has been demoted to one.
pub(crate) fn is_helper(out: &mut Emitter) -> Result<ValueId, Diagnostic> {
    let implicit = out.implicit()?;
    let at_start = out.load_global(implicit.helper_invocation)?;
    let Some(flag) = implicit.is_demoted else {
        return Ok(at_start);
    };
    let is_demoted = out.load_global(flag)?;
    Ok(out.apply(Binary::Or, &[at_start, is_demoted]))
}

/// Gives an output its initial value, if it has one, at the start of an entry point of `stage`.
pub(crate) fn start_output(
    out: &mut Emitter,
    node: &Node,
    ty: Type,
    start: Option<Data>,
    stage: Stage,
) -> Result<(), Diagnostic> {
    if let Node::Parts(nodes) = node {
        for index in 0..nodes.len() as u32 {
            let (node, part_type) = part(out, nodes, ty, index)?;
            let part_start = match start {
                Some(whole) => Some(constituent_data(out, whole, ty, index)?),
                None => None,
            };
            with_stack(|| start_output(out, node, part_type, part_start, stage))?;
        }
        return Ok(());
    }
    if let Some(start) = start
        && !is_zero_distance(out, node, start)?
    {
        let value = out.materialize(start)?;
        return write(out, node, ty, &[], value);
    }
    // The next stage may declare it even if nothing writes it, so the entry point must reach it.
    if stage == Stage::Vertex
        && let &Node::Variable(id) = node
        && out.globals()?[id]
            .new
            .io
            .is_some_and(|io| io.location.is_some())
    {
        out.global(id)?;
    }
    Ok(())
}

/// Clip and cull distances of zero remove nothing, and a target may lack them.
fn is_zero_distance(out: &Emitter, node: &Node, start: Data) -> Result<bool, Diagnostic> {
    let (&Node::Variable(id), Data::Constant(value, ty)) = (node, start) else {
        return Ok(false);
    };
    let builtin = out.globals()?[id].new.io.and_then(|io| io.builtin);
    let is_distance = matches!(
        builtin,
        Some(BuiltinValue::ClipDistances | BuiltinValue::CullDistances)
    );
    Ok(is_distance && value == ConstantValue::zero(out.context, ty))
}
