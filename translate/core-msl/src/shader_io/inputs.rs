//! The parameters of an entry point.

use super::{Addresses, Entry, Members, Variable, distances, interpolation, member, roles};
use crate::metal_ops::Metal;
use crate::step::add_parameter;
use koine_core::attributes::{BuiltinValue, Interpolation, Stage};
use koine_core::ops::{AddressOf, Load, Store};
use koine_core::types::{Scalar, Shape};
use koine_core::{Build, NewGlobal};
use koine_ir::transform::Rewriter;
use koine_ir::{Attr, Diagnostic, Type, ValueId};
use koine_msl::Function;
use koine_msl::attributes::{Attribute, Role};

/// Where an input comes from.
enum Source {
    Parameter(Attribute),
    /// A color attachment, with the type that it has in Metal.
    Color(u32, Type),
    Constant(u32),
    Member(u32),
    Interpolant(u32),
    Distances(Vec<u32>),
    DrawIndex,
    SamplePosition,
    IsHelper,
}

#[derive(Default)]
struct Parameters(Vec<(Attribute, ValueId)>);

impl Parameters {
    /// The parameter that has `attribute`, which is added if there is none yet.
    fn get(
        &mut self,
        function: &mut Rewriter<'_>,
        attribute: Attribute,
        name: &str,
        ty: Type,
    ) -> ValueId {
        if let Some(&(_, known)) = self.0.iter().find(|(known, _)| *known == attribute) {
            return known;
        }
        let added = add_parameter(function, name, ty);
        self.0.push((attribute, added));
        added
    }

    fn sample(&mut self, function: &mut Rewriter<'_>) -> ValueId {
        self.get(function, Role::SampleId.plain(), "sample_index", Type::UI32)
    }
}

/// Reads the inputs at the start of `function`, and gives its new parameters.
pub(super) fn connect(
    function: &mut Rewriter<'_>,
    entry: &Entry,
    addresses: &Addresses,
    draw_index: Option<NewGlobal>,
) -> Result<Vec<(Type, Attr)>, Diagnostic> {
    let context = function.context();
    let mut members = Members::default();
    let mut parameters = Parameters::default();
    let sources = entry
        .inputs
        .iter()
        .map(|input| source(function, entry, input, addresses, &mut members))
        .collect::<Result<Vec<_>, _>>()?;
    let whole = members
        .finish(function, entry, "in")
        .map(|ty| parameters.get(function, Role::StageIn.plain(), "in", ty));
    let read = |function: &mut Rewriter<'_>, index| {
        member(function, whole.expect("there is a member"), index)
    };
    let mut values = Vec::new();
    let mut members = Vec::new();
    for (input, source) in entry.inputs.iter().zip(sources) {
        let mut value = match source {
            Source::Parameter(attribute) => {
                parameters.get(function, attribute, input.name.as_str(context), input.ty)
            }
            Source::Color(number, ty) => {
                let color = parameters.get(
                    function,
                    Role::Color.at(number),
                    input.name.as_str(context),
                    ty,
                );
                function.convert(color, input.scalar(context))
            }
            Source::Constant(number) => {
                let lane = function.constant(number);
                function.broadcast(
                    lane,
                    Shape::of(context, input.ty).map_or(1, |shape| shape.lanes),
                )
            }
            Source::Member(index) => {
                members.push((input, index));
                read(function, index)
            }
            Source::Interpolant(index) => {
                members.push((input, index));
                let method = interpolation::usual_method(input);
                let mut arguments = vec![read(function, index)];
                if method == Function::InterpolateAtSample {
                    arguments.push(parameters.sample(function));
                }
                function.emit(method.def(), &arguments, input.ty)
            }
            Source::DrawIndex => {
                let global = draw_index.expect("an input needs it");
                let address = AddressOf::build(function, global.pointer.ty(context), global.name);
                Load::build(function, address)
            }
            Source::Distances(indices) => {
                let distances: Vec<_> = indices
                    .into_iter()
                    .map(|index| read(function, index))
                    .collect();
                function.construct(input.ty, &distances)
            }
            Source::SamplePosition => {
                let sample = parameters.sample(function);
                function.emit(
                    Function::GetSamplePosition.def(),
                    &[sample],
                    Scalar::F32.lanes(2).ty(context),
                )
            }
            Source::IsHelper => function.emit(Function::SimdIsHelperThread.def(), &[], Type::I1),
        };
        if input.io.builtin.is_none() && function.type_of(value) != input.ty {
            value = function.swizzle(value, &input.lanes(context));
        }
        match input.io.builtin {
            Some(BuiltinValue::Position) if entry.is_per_sample() => {
                let sample = parameters.sample(function);
                value = position_of_sample(function, value, sample)?;
            }
            Some(BuiltinValue::SampleMask) if entry.is_per_sample() => {
                let sample = parameters.sample(function);
                value = mask_of_sample(function, value, sample)?;
            }
            _ => {}
        }
        values.push(value);
    }
    for ((input, index), whole) in members.into_iter().zip(whole.into_iter().cycle()) {
        interpolation::replace_reads(function, input, (whole, index), addresses);
    }
    for (input, value) in entry.inputs.iter().zip(values) {
        give(function, input, value, addresses);
    }
    Ok(parameters
        .0
        .into_iter()
        .map(|(attribute, value)| (function.type_of(value), attribute.dictionary(context)))
        .collect())
}

/// Metal's position need not be the sample's, even where each sample is shaded.
fn position_of_sample(
    function: &mut Rewriter<'_>,
    position: ValueId,
    sample: ValueId,
) -> Result<ValueId, Diagnostic> {
    let place = function.swizzle(position, &[0, 1]);
    let corner = function.call(Function::Floor, &[place])?;
    let offset = function.call(Function::GetSamplePosition, &[sample])?;
    let parts = [
        function.call(Function::Add, &[corner, offset])?,
        function.swizzle(position, &[2, 3]),
    ];
    let ty = function.type_of(position);
    let moved = function.construct(ty, &parts);
    function.set_name(moved, "position_at_sample");
    Ok(moved)
}

/// Metal's mask has every sample of the pixel that is covered.
fn mask_of_sample(
    function: &mut Rewriter<'_>,
    mask: ValueId,
    sample: ValueId,
) -> Result<ValueId, Diagnostic> {
    let one = function.constant(1_u32);
    let own = function.call(Function::Shl, &[one, sample])?;
    function.call(Function::And, &[mask, own])
}

fn source(
    function: &Rewriter<'_>,
    entry: &Entry,
    input: &Variable,
    addresses: &Addresses,
    members: &mut Members,
) -> Result<Source, Diagnostic> {
    let context = function.context();
    let io = input.io;
    Ok(match (io.builtin, io.location) {
        (Some(BuiltinValue::HelperInvocation), _) => Source::IsHelper,
        (Some(BuiltinValue::SamplePosition), _) => Source::SamplePosition,
        _ if let Some(role) = distances::role(input) => {
            Source::Distances(distances::add_varyings(context, input, role, members))
        }
        // Each vertex is a subgroup of its own.
        (Some(BuiltinValue::SubgroupSize), _) if entry.stage == Stage::Vertex => {
            Source::Constant(1)
        }
        (Some(BuiltinValue::SubgroupInvocationId), _) if entry.stage == Stage::Vertex => {
            Source::Constant(0)
        }
        // Each fragment is one pixel of its render target.
        (Some(BuiltinValue::ShadingRate), _) => Source::Constant(0),
        (Some(BuiltinValue::FragSize), _) => Source::Constant(1),
        (Some(BuiltinValue::DrawIndex), _) => Source::DrawIndex,
        (Some(BuiltinValue::BarycentricCoord), _)
            if io.interpolation == Some(Interpolation::Linear) =>
        {
            let attributes = [Role::BarycentricCoord, Role::CenterNoPerspective].map(Role::plain);
            Source::Member(members.add(input.name, input.ty, attributes.into()))
        }
        (Some(builtin), _) => Source::Parameter(input.role(builtin, entry)?.plain()),
        (None, Some(location)) if entry.stage == Stage::Vertex => {
            Source::Member(members.add_lanes(context, input, vec![Role::Attribute.at(location)]))
        }
        (None, Some(location))
            if let Some(ty) = interpolation::interpolant(function, input, addresses) =>
        {
            Source::Interpolant(members.add(input.name, ty, vec![roles::varying(location, io)]))
        }
        (None, Some(location)) => {
            let is_float =
                Shape::of(context, input.ty).is_some_and(|shape| shape.scalar.is_float());
            let attributes = [roles::varying(location, io)]
                .into_iter()
                .chain(roles::interpolation(io, is_float).map(Role::plain));
            Source::Member(members.add(input.name, input.ty, attributes.collect()))
        }
        (None, None) => {
            let number = io.color.unwrap_or(0);
            Source::Color(number, entry.color_type(context, input, number))
        }
    })
}

/// Puts `value` in place of each load of `input`, or stores it there if anything else uses the variable.
fn give(function: &mut Rewriter<'_>, input: &Variable, value: ValueId, addresses: &Addresses) {
    let uses = input.uses(addresses);
    let users: Vec<_> = uses
        .iter()
        .flat_map(|&address| function.op(address).result(0).users())
        .map(|user| user.id())
        .collect();
    if input.is_shared || !users.iter().all(|&user| function.op(user).is(Load::DEF)) {
        let address = input.address(function);
        Store::build(function, address, value);
        return;
    }
    for load in users {
        let loaded = function.body().result(load, 0);
        function.body_mut().replace_uses(loaded, value);
        function.erase(load);
    }
    for &address in uses.iter() {
        function.erase(address);
    }
}
