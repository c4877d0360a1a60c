//! The parameters of an entry point.

use super::entry::{Addresses, Entry, Variable};
use super::members::Members;
use super::{distances, interpolation, roles};
use crate::metal_ops::Metal;
use koine_core::attributes::{BuiltinValue, Interpolation, Stage};
use koine_core::ops::{Load, Store};
use koine_core::transforms::support::add_parameter;
use koine_core::types::Shape;
use koine_core::{Build, FunctionParameter, NewGlobal};
use koine_ir::transform::Rewriter;
use koine_ir::{Diagnostic, Op, Type, ValueId};
use koine_msl::Function;
use koine_msl::attributes::{Attribute, Role};
use koine_msl::ops::MemberOf;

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

impl Source {
    /// The member of the struct of inputs, if it is one.
    fn member(&self) -> Option<u32> {
        match *self {
            Self::Member(index) | Self::Interpolant(index) => Some(index),
            _ => None,
        }
    }
}

/// Reads the inputs at the start of `function`, and gives its new parameters.
pub(super) fn connect(
    function: &mut Rewriter<'_>,
    entry: &Entry,
    addresses: &Addresses,
    draw_index: Option<NewGlobal>,
) -> Result<Vec<FunctionParameter>, Diagnostic> {
    let mut members = Members::default();
    let mut sources = Vec::new();
    for input in &entry.inputs {
        sources.push(source(function, entry, input, addresses, &mut members)?);
    }
    let mut reader = Reader {
        entry,
        draw_index,
        whole: None,
        parameters: Vec::new(),
    };
    if let Some(ty) = members.finish(function, entry, "in") {
        reader.whole = Some(reader.parameter(function, Role::StageIn.plain(), "in", ty));
    }
    let mut values = Vec::new();
    for (input, source) in entry.inputs.iter().zip(&sources) {
        let value = reader.read(function, input, source);
        values.push(reader.adjust(function, input, value)?);
    }
    for (input, source) in entry.inputs.iter().zip(&sources) {
        if let Some(whole) = reader.whole
            && let Some(index) = source.member()
        {
            interpolation::replace_reads(function, input, whole, index, addresses);
        }
    }
    for (input, value) in entry.inputs.iter().zip(values) {
        give(function, input, value, addresses);
    }
    let mut parameters = Vec::new();
    for Parameter { attribute, value } in reader.parameters {
        let parameter = FunctionParameter::new(function.type_of(value));
        parameters.push(attribute.attach(function.context(), parameter));
    }
    Ok(parameters)
}

struct Parameter {
    attribute: Attribute,
    value: ValueId,
}

/// Reads the inputs of one entry point, and adds the parameters that this takes.
struct Reader<'a> {
    entry: &'a Entry,
    draw_index: Option<NewGlobal>,
    /// The struct of inputs, if it has any member.
    whole: Option<ValueId>,
    parameters: Vec<Parameter>,
}

impl Reader<'_> {
    /// The parameter that has `attribute`, which is added if there is none yet.
    fn parameter(
        &mut self,
        function: &mut Rewriter<'_>,
        attribute: Attribute,
        name: &str,
        ty: Type,
    ) -> ValueId {
        for known in &self.parameters {
            if known.attribute == attribute {
                return known.value;
            }
        }
        let value = add_parameter(function, name, ty);
        self.parameters.push(Parameter { attribute, value });
        value
    }

    fn sample(&mut self, function: &mut Rewriter<'_>) -> ValueId {
        self.parameter(function, Role::SampleId.plain(), "sample_index", Type::UI32)
    }

    fn member(&self, function: &mut Rewriter<'_>, index: u32) -> ValueId {
        MemberOf::insert(function, self.whole.expect("there is a member"), index)
    }

    /// What Metal gives for `input`.
    fn read(&mut self, function: &mut Rewriter<'_>, input: &Variable, source: &Source) -> ValueId {
        let context = function.context();
        let name = input.name.as_str(context);
        match *source {
            Source::Parameter(attribute) => self.parameter(function, attribute, name, input.ty),
            Source::Color(number, ty) => {
                let color = self.parameter(function, Role::Color.at(number), name, ty);
                function.convert(color, input.scalar(context))
            }
            Source::Constant(number) => {
                let lanes = Shape::of(context, input.ty).map_or(1, |shape| shape.lanes);
                let lane = function.constant(number);
                function.broadcast(lane, lanes)
            }
            Source::Member(index) => self.member(function, index),
            Source::Interpolant(index) => {
                let method = interpolation::usual_method(input);
                let mut arguments = vec![self.member(function, index)];
                if method == Function::InterpolateAtSample {
                    arguments.push(self.sample(function));
                }
                function.emit(method.def(), &arguments, input.ty)
            }
            Source::DrawIndex => self.draw_index.expect("an input needs it").load(function),
            Source::Distances(ref indices) => {
                let mut distances = Vec::new();
                for &index in indices {
                    distances.push(self.member(function, index));
                }
                function.construct(input.ty, &distances)
            }
            Source::SamplePosition => {
                let sample = self.sample(function);
                function.emit(Function::GetSamplePosition.def(), &[sample], input.ty)
            }
            Source::IsHelper => function.emit(Function::SimdIsHelperThread.def(), &[], Type::I1),
        }
    }

    /// What core means by `input`, where Metal gives `value`.
    fn adjust(
        &mut self,
        function: &mut Rewriter<'_>,
        input: &Variable,
        value: ValueId,
    ) -> Result<ValueId, Diagnostic> {
        match input.io.builtin {
            None if function.type_of(value) != input.ty => {
                let lanes = input.lanes(function.context());
                Ok(function.swizzle(value, &lanes))
            }
            Some(BuiltinValue::Position) if self.entry.is_per_sample() => {
                let sample = self.sample(function);
                position_of_sample(function, value, sample)
            }
            Some(BuiltinValue::SampleMask) if self.entry.is_per_sample() => {
                let sample = self.sample(function);
                mask_of_sample(function, value, sample)
            }
            _ => Ok(value),
        }
    }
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
            let mut attributes = vec![roles::varying(location, io)];
            if let Some(role) = roles::interpolation(io, is_float) {
                attributes.push(role.plain());
            }
            Source::Member(members.add(input.name, input.ty, attributes))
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
    let mut users = Vec::new();
    for &address in uses {
        users.extend(function.op(address).result(0).users().map(Op::id));
    }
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
