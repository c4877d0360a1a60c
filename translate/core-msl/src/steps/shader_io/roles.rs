//! Which of Metal's attributes each input and output of core gets.

use koine_core::attributes::{BuiltinValue, DepthMode, Interpolation, Io, Sampling};
use koine_msl::attributes::{Attribute, Role};

/// The attribute of a builtin value, if Metal has one.
pub(super) fn of_builtin(builtin: BuiltinValue, depth_mode: Option<DepthMode>) -> Option<Role> {
    Some(match builtin {
        BuiltinValue::Position => Role::Position,
        BuiltinValue::VertexIndex => Role::VertexId,
        BuiltinValue::InstanceIndex => Role::InstanceId,
        BuiltinValue::BaseVertex => Role::BaseVertex,
        BuiltinValue::BaseInstance => Role::BaseInstance,
        BuiltinValue::ViewIndex => Role::AmplificationId,
        BuiltinValue::PointSize => Role::PointSize,
        BuiltinValue::Layer => Role::RenderTargetArrayIndex,
        BuiltinValue::ViewportIndex => Role::ViewportArrayIndex,
        BuiltinValue::FrontFacing => Role::FrontFacing,
        BuiltinValue::PointCoord => Role::PointCoord,
        BuiltinValue::PrimitiveIndex => Role::PrimitiveId,
        BuiltinValue::BarycentricCoord => Role::BarycentricCoord,
        BuiltinValue::SampleIndex => Role::SampleId,
        BuiltinValue::SampleMask => Role::SampleMask,
        BuiltinValue::FragDepth => match depth_mode {
            None => Role::DepthAny,
            Some(DepthMode::Greater) => Role::DepthGreater,
            Some(DepthMode::Less) => Role::DepthLess,
        },
        BuiltinValue::FragStencil => Role::Stencil,
        BuiltinValue::LocalInvocationId => Role::ThreadPositionInThreadgroup,
        BuiltinValue::LocalInvocationIndex => Role::ThreadIndexInThreadgroup,
        BuiltinValue::GlobalInvocationId => Role::ThreadPositionInGrid,
        BuiltinValue::WorkgroupId => Role::ThreadgroupPositionInGrid,
        BuiltinValue::NumWorkgroups => Role::ThreadgroupsPerGrid,
        BuiltinValue::SubgroupInvocationId => Role::ThreadIndexInSimdgroup,
        BuiltinValue::SubgroupSize => Role::ThreadsPerSimdgroup,
        BuiltinValue::SubgroupId => Role::SimdgroupIndexInThreadgroup,
        BuiltinValue::NumSubgroups => Role::SimdgroupsPerThreadgroup,
        BuiltinValue::DrawIndex
        | BuiltinValue::ClipDistances
        | BuiltinValue::CullDistances
        | BuiltinValue::HelperInvocation
        | BuiltinValue::SamplePosition => {
            return None;
        }
        BuiltinValue::ShadingRate | BuiltinValue::FragSize => return None,
    })
}

/// The attribute by which a vertex output and a fragment input find each other.
pub(super) fn varying(location: u32, io: Io) -> Attribute {
    Attribute {
        component: io.component.filter(|&component| component != 0),
        ..Role::Location.at(location)
    }
}

/// How a fragment input is interpolated, unless that is Metal's default.
pub(super) fn interpolation(io: Io, is_float: bool) -> Option<Role> {
    let kind = if is_float {
        io.interpolation.unwrap_or(Interpolation::Perspective)
    } else {
        Interpolation::Flat
    };
    Some(match (kind, io.sampling.unwrap_or(Sampling::Center)) {
        (Interpolation::Flat | Interpolation::PerVertex, _) => Role::Flat,
        (Interpolation::Perspective, Sampling::Center) => return None,
        (Interpolation::Perspective, Sampling::Centroid) => Role::CentroidPerspective,
        (Interpolation::Perspective, Sampling::Sample) => Role::SamplePerspective,
        (Interpolation::Linear, Sampling::Center) => Role::CenterNoPerspective,
        (Interpolation::Linear, Sampling::Centroid) => Role::CentroidNoPerspective,
        (Interpolation::Linear, Sampling::Sample) => Role::SampleNoPerspective,
    })
}
