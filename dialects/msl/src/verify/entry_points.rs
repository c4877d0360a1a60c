//! The attributes of an entry point: where each may stand, on which type, and that none is given twice.

use crate::attributes::{Attribute, Role};
use crate::types::{AddressSpace, Interface, Interpolant, ResourceArray};
use koine_core::attributes::Stage;
use koine_core::ops::Func;
use koine_core::types::{Array, CoreType, Scalar, Shape};
use koine_ir::{Context, Diagnostic, Type};
use rustc_hash::{FxHashMap, FxHashSet};

/// Where an attribute stands: on a parameter, or on a member of the struct of inputs or outputs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Site {
    Parameter,
    Input,
    Output,
}

/// What no two inputs, or two outputs, may share.
#[derive(PartialEq, Eq, Hash)]
struct Claim {
    role: Role,
    number: Option<u32>,
    /// The component or the blend source.
    part: u32,
}

/// The inputs of an entry point, or its outputs.
struct Side<'a> {
    entry: Func<'a>,
    stage: Stage,
    taken: FxHashSet<Claim>,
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
        inputs.add(Site::Parameter, &[attribute], ty)?;
        if attribute.role == Role::StageIn {
            inputs.add_members(Site::Input, ty)?;
        }
    }
    let Some(result) = entry.result_type() else {
        return Ok(());
    };
    let mut outputs = Side {
        taken: FxHashSet::default(),
        ..inputs
    };
    outputs.add_members(Site::Output, result)?;
    let has_stencil = outputs.has(Role::Stencil);
    entry.require(
        !(has_stencil && entry.early_fragment_tests()),
        "has early tests, so it cannot give a `stencil`",
    )?;
    let has_position = outputs.has(Role::Position);
    entry.require(
        stage != Stage::Vertex || has_position,
        "has outputs, so it needs a `position` among them",
    )
}

impl Side<'_> {
    fn has(&self, role: Role) -> bool {
        self.taken.iter().any(|claim| claim.role == role)
    }
    fn add_members(&mut self, site: Site, ty: Type) -> Result<(), Diagnostic> {
        let interface = Interface::of(self.entry.context(), ty);
        let interface = interface.ok_or_else(|| {
            self.entry
                .error("needs its inputs and outputs in a `!msl.interface`")
        })?;
        for member in interface.members.iter() {
            self.add(site, &member.attributes, member.ty)?;
        }
        Ok(())
    }

    /// The first attribute says what a value is, and the others qualify it.
    fn add(&mut self, site: Site, attributes: &[Attribute], ty: Type) -> Result<(), Diagnostic> {
        let entry = self.entry;
        let context = self.entry.context();
        let (first, others) = attributes
            .split_first()
            .ok_or_else(|| entry.error("has a member with no attribute"))?;
        let name = first.role.name();
        let may_qualify = |other: &Attribute| qualifies(other.role, first.role, self.stage, site);
        let is_allowed = may_stand(first.role, self.stage, site) && others.iter().all(may_qualify);
        entry.require(
            is_allowed,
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
        let part = first.component.or(source).unwrap_or(0);
        for offset in 0..count {
            let number = first.number.map(|start| start + offset);
            let is_new = self.taken.insert(Claim {
                role: first.role,
                number,
                part,
            });
            entry.require(is_new, format_args!("has the same `{name}` twice"))?;
        }
        Ok(())
    }
}

fn may_stand(role: Role, stage: Stage, site: Site) -> bool {
    use Site::{Input, Output, Parameter};
    use Stage::{Compute, Fragment, Vertex};
    let sites: &[(Stage, Site)] = match role {
        Role::Buffer | Role::Texture | Role::Sampler => return site == Parameter,
        Role::StageIn | Role::AmplificationId => &[(Vertex, Parameter), (Fragment, Parameter)],
        Role::Attribute => &[(Vertex, Input)],
        Role::Color => &[(Fragment, Parameter), (Fragment, Output)],
        Role::Location | Role::Clip | Role::Cull => &[(Vertex, Output), (Fragment, Input)],
        Role::Position | Role::RenderTargetArrayIndex | Role::ViewportArrayIndex => {
            &[(Vertex, Output), (Fragment, Parameter)]
        }
        Role::PointSize | Role::ClipDistance => &[(Vertex, Output)],
        Role::VertexId | Role::InstanceId | Role::BaseVertex | Role::BaseInstance => {
            &[(Vertex, Parameter)]
        }
        Role::FrontFacing | Role::PointCoord | Role::PrimitiveId | Role::SampleId => {
            &[(Fragment, Parameter)]
        }
        Role::BarycentricCoord => &[(Fragment, Parameter), (Fragment, Input)],
        Role::SampleMask => &[(Fragment, Parameter), (Fragment, Output)],
        Role::DepthAny | Role::DepthGreater | Role::DepthLess | Role::Stencil => {
            &[(Fragment, Output)]
        }
        Role::ThreadIndexInSimdgroup | Role::ThreadsPerSimdgroup => {
            &[(Fragment, Parameter), (Compute, Parameter)]
        }
        Role::ThreadPositionInThreadgroup
        | Role::ThreadIndexInThreadgroup
        | Role::ThreadPositionInGrid
        | Role::ThreadgroupPositionInGrid
        | Role::ThreadgroupsPerGrid
        | Role::SimdgroupIndexInThreadgroup
        | Role::SimdgroupsPerThreadgroup => &[(Compute, Parameter)],
        Role::Index
        | Role::Invariant
        | Role::Flat
        | Role::CenterNoPerspective
        | Role::CentroidPerspective
        | Role::CentroidNoPerspective
        | Role::SamplePerspective
        | Role::SampleNoPerspective => &[],
    };
    sites.contains(&(stage, site))
}

fn qualifies(qualifier: Role, role: Role, stage: Stage, site: Site) -> bool {
    match qualifier {
        Role::Index => (role, site) == (Role::Color, Site::Output),
        Role::Invariant => (role, stage) == (Role::Position, Stage::Vertex),
        _ => {
            qualifier.is_interpolation()
                && matches!(role, Role::Location | Role::BarycentricCoord)
                && site == Site::Input
        }
    }
}

fn fits(context: &Context, role: Role, ty: Type) -> bool {
    let resource = CoreType::of(context, ResourceArray::element_or_self(context, ty));
    let wanted = match role {
        _ if ResourceArray::is_argument_buffer(context, ty) => return role == Role::Buffer,
        Role::Location if Interpolant::of(context, ty).is_some() => return true,
        Role::Buffer => {
            let Some(CoreType::Pointer(pointer)) = CoreType::of(context, ty) else {
                return false;
            };
            return matches!(
                AddressSpace::of(pointer.space),
                Some(AddressSpace::Device | AddressSpace::Constant)
            );
        }
        Role::Texture => return matches!(resource, Some(CoreType::Texture(_))),
        Role::Sampler => return matches!(resource, Some(CoreType::Sampler(_))),
        Role::StageIn => return true,
        Role::ClipDistance => {
            return Array::of(context, ty).is_some_and(|array| array.element == Type::F32);
        }
        Role::Attribute | Role::Color | Role::Location => {
            return Shape::of(context, ty)
                .is_some_and(|shape| (8..=32).contains(&shape.scalar.width()));
        }
        Role::Position => Scalar::F32.lanes(4),
        Role::BarycentricCoord => Scalar::F32.lanes(3),
        Role::PointCoord => Scalar::F32.lanes(2),
        Role::Clip
        | Role::Cull
        | Role::PointSize
        | Role::DepthAny
        | Role::DepthGreater
        | Role::DepthLess => Scalar::F32.lanes(1),
        Role::FrontFacing => Scalar::Bool.lanes(1),
        Role::ThreadPositionInThreadgroup
        | Role::ThreadPositionInGrid
        | Role::ThreadgroupPositionInGrid
        | Role::ThreadgroupsPerGrid => Scalar::U32.lanes(3),
        _ => Scalar::U32.lanes(1),
    };
    Shape::of(context, ty) == Some(wanted)
}
