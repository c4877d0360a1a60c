//! The attributes of an entry point: where each may stand, on which type, and that none is given twice.

use crate::attributes::{Attribute, Role};
use crate::types::{AddressSpace, Interface, Interpolant, ResourceArray};
use koine_core::attributes::Stage;
use koine_core::ops::Func;
use koine_core::types::{Array, CoreType, Scalar, Shape};
use koine_ir::{Context, Diagnostic, Type};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Parameter,
    Input,
    Output,
}

struct Side<'a> {
    entry: Func<'a>,
    stage: Stage,
    taken: FxHashSet<(Role, Option<u32>, Option<u32>)>,
    /// The type of each color attachment.
    colors: FxHashMap<Option<u32>, Type>,
}

pub(super) fn verify(entry: Func<'_>) -> Result<(), Diagnostic> {
    let Some(stage) = entry.stage() else {
        return Ok(());
    };
    let mut inputs = Side {
        entry,
        stage,
        taken: FxHashSet::default(),
        colors: FxHashMap::default(),
    };
    for (index, &ty) in entry.parameter_types().iter().enumerate() {
        let attribute = Attribute::of_parameter(entry, index);
        let attribute = attribute.ok_or_else(|| {
            entry.error(format_args!(
                "needs an `msl.attribute` on parameter {index}"
            ))
        })?;
        inputs.add(Place::Parameter, &[attribute], ty)?;
        if attribute.role == Role::StageIn {
            inputs.add_members(Place::Input, ty)?;
        }
    }
    let Some(result) = entry.result_type() else {
        return Ok(());
    };
    let mut outputs = Side {
        taken: FxHashSet::default(),
        ..inputs
    };
    outputs.add_members(Place::Output, result)?;
    let has_stencil = outputs.taken.contains(&(Role::Stencil, None, None));
    entry.require(
        !(has_stencil && entry.early_fragment_tests()),
        "has early tests, so it cannot give a `stencil`",
    )?;
    let has_position = outputs.taken.contains(&(Role::Position, None, None));
    entry.require(
        stage != Stage::Vertex || has_position,
        "has outputs, so it needs a `position` among them",
    )
}

impl Side<'_> {
    fn add_members(&mut self, place: Place, ty: Type) -> Result<(), Diagnostic> {
        let interface = Interface::of(self.entry.context(), ty);
        let interface = interface.ok_or_else(|| {
            self.entry
                .error("needs its inputs and outputs in a `!msl.interface`")
        })?;
        for member in interface.members.iter() {
            self.add(place, &member.attributes, member.ty)?;
        }
        Ok(())
    }

    /// The first attribute says what a value is, and the others qualify it.
    fn add(&mut self, place: Place, attributes: &[Attribute], ty: Type) -> Result<(), Diagnostic> {
        let entry = self.entry;
        let context = self.entry.context();
        let (first, others) = attributes
            .split_first()
            .ok_or_else(|| entry.error("has a member with no attribute"))?;
        let name = first.role.name();
        let may_qualify = |other: &Attribute| qualifies(other.role, first.role, self.stage, place);
        let has_place = may_stand(first.role, self.stage, place) && others.iter().all(may_qualify);
        entry.require(
            has_place,
            format_args!("has `{name}` where Metal does not allow it in this stage"),
        )?;
        entry.require(
            fits(context, first.role, ty),
            format_args!("cannot have `{name}` on `{}` in Metal", ty.display(context)),
        )?;

        if first.role == Role::Color {
            let known = *self.colors.entry(first.number).or_insert(ty);
            entry.require(
                known == ty,
                "has two types for one `color`, which Metal does not allow",
            )?;
        }

        let count = ResourceArray::slot_count(context, ty);
        let limit = match first.role {
            Role::Attribute => Some(31),
            Role::Color => Some(8),
            role => role.slots(),
        };
        if let Some((start, limit)) = first.number.zip(limit) {
            entry.require(
                start.saturating_add(count) <= limit,
                format_args!("goes past the {limit} `{name}` slots of Metal"),
            )?;
        }
        let source = others
            .iter()
            .find(|other| other.role == Role::Index)
            .and_then(|index| index.number);
        let part = first.component.or(source).filter(|&part| part != 0);
        let is_new = (0..count).all(|offset| {
            self.taken
                .insert((first.role, first.number.map(|start| start + offset), part))
        });
        entry.require(is_new, format_args!("has the same `{name}` twice"))
    }
}

fn may_stand(role: Role, stage: Stage, place: Place) -> bool {
    use {Place::*, Role::*, Stage::*};
    let places: &[(Stage, Place)] = match role {
        Buffer | Texture | Sampler => return place == Parameter,
        StageIn | AmplificationId => &[(Vertex, Parameter), (Fragment, Parameter)],
        Role::Attribute => &[(Vertex, Input)],
        Color => &[(Fragment, Parameter), (Fragment, Output)],
        Location | Clip | Cull => &[(Vertex, Output), (Fragment, Input)],
        Position | RenderTargetArrayIndex | ViewportArrayIndex => {
            &[(Vertex, Output), (Fragment, Parameter)]
        }
        PointSize | ClipDistance => &[(Vertex, Output)],
        VertexId | InstanceId | BaseVertex | BaseInstance => &[(Vertex, Parameter)],
        FrontFacing | PointCoord | PrimitiveId | SampleId => &[(Fragment, Parameter)],
        BarycentricCoord => &[(Fragment, Parameter), (Fragment, Input)],
        SampleMask => &[(Fragment, Parameter), (Fragment, Output)],
        DepthAny | DepthGreater | DepthLess | Stencil => &[(Fragment, Output)],
        ThreadIndexInSimdgroup | ThreadsPerSimdgroup => {
            &[(Fragment, Parameter), (Compute, Parameter)]
        }
        ThreadPositionInThreadgroup
        | ThreadIndexInThreadgroup
        | ThreadPositionInGrid
        | ThreadgroupPositionInGrid
        | ThreadgroupsPerGrid
        | SimdgroupIndexInThreadgroup
        | SimdgroupsPerThreadgroup => &[(Compute, Parameter)],
        Index
        | Invariant
        | Flat
        | CenterNoPerspective
        | CentroidPerspective
        | CentroidNoPerspective
        | SamplePerspective
        | SampleNoPerspective => &[],
    };
    places.contains(&(stage, place))
}

fn qualifies(qualifier: Role, role: Role, stage: Stage, place: Place) -> bool {
    use Role::*;
    match qualifier {
        Index => (role, place) == (Color, Place::Output),
        Invariant => (role, stage) == (Position, Stage::Vertex),
        _ => {
            qualifier.is_interpolation()
                && matches!(role, Location | BarycentricCoord)
                && place == Place::Input
        }
    }
}

fn fits(context: &Context, role: Role, ty: Type) -> bool {
    use Role::*;
    let resource = CoreType::of(
        context,
        ResourceArray::of(context, ty).map_or(ty, |array| array.element),
    );
    let wanted = match role {
        _ if ResourceArray::is_argument_buffer(context, ty) => return role == Buffer,
        Location if Interpolant::of(context, ty).is_some() => return true,
        Buffer => {
            let Some(CoreType::Pointer(pointer)) = CoreType::of(context, ty) else {
                return false;
            };
            return matches!(
                AddressSpace::of(pointer.space),
                Some(AddressSpace::Device | AddressSpace::Constant)
            );
        }
        Texture => return matches!(resource, Some(CoreType::Texture(_))),
        Sampler => return matches!(resource, Some(CoreType::Sampler(_))),
        StageIn => return true,
        ClipDistance => {
            return Array::of(context, ty).is_some_and(|array| array.element == Type::F32);
        }
        Role::Attribute | Color | Location => {
            return Shape::of(context, ty)
                .is_some_and(|shape| (8..=32).contains(&shape.scalar.width()));
        }
        Position => Scalar::F32.lanes(4),
        BarycentricCoord => Scalar::F32.lanes(3),
        PointCoord => Scalar::F32.lanes(2),
        Clip | Cull | PointSize | DepthAny | DepthGreater | DepthLess => Scalar::F32.lanes(1),
        FrontFacing => Scalar::Bool.lanes(1),
        ThreadPositionInThreadgroup
        | ThreadPositionInGrid
        | ThreadgroupPositionInGrid
        | ThreadgroupsPerGrid => Scalar::U32.lanes(3),
        _ => Scalar::U32.lanes(1),
    };
    Shape::of(context, ty) == Some(wanted)
}
