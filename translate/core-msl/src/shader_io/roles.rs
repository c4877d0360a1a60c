//! Which of Metal's attributes each input and output of core gets.

use koine_core::attributes::{BuiltinValue, DepthMode, Interpolation, Io, Sampling};
use koine_msl::attributes::{Attribute, Role};

/// The attribute of a builtin value, if Metal has one.
pub(super) fn of_builtin(builtin: BuiltinValue, depth_mode: Option<DepthMode>) -> Option<Role> {
    use BuiltinValue::*;
    Some(match builtin {
        Position => Role::Position,
        VertexIndex => Role::VertexId,
        InstanceIndex => Role::InstanceId,
        BaseVertex => Role::BaseVertex,
        BaseInstance => Role::BaseInstance,
        ViewIndex => Role::AmplificationId,
        PointSize => Role::PointSize,
        Layer => Role::RenderTargetArrayIndex,
        ViewportIndex => Role::ViewportArrayIndex,
        FrontFacing => Role::FrontFacing,
        PointCoord => Role::PointCoord,
        PrimitiveIndex => Role::PrimitiveId,
        BarycentricCoord => Role::BarycentricCoord,
        SampleIndex => Role::SampleId,
        SampleMask => Role::SampleMask,
        FragDepth => match depth_mode {
            None => Role::DepthAny,
            Some(DepthMode::Greater) => Role::DepthGreater,
            Some(DepthMode::Less) => Role::DepthLess,
        },
        FragStencil => Role::Stencil,
        LocalInvocationId => Role::ThreadPositionInThreadgroup,
        LocalInvocationIndex => Role::ThreadIndexInThreadgroup,
        GlobalInvocationId => Role::ThreadPositionInGrid,
        WorkgroupId => Role::ThreadgroupPositionInGrid,
        NumWorkgroups => Role::ThreadgroupsPerGrid,
        SubgroupInvocationId => Role::ThreadIndexInSimdgroup,
        SubgroupSize => Role::ThreadsPerSimdgroup,
        SubgroupId => Role::SimdgroupIndexInThreadgroup,
        NumSubgroups => Role::SimdgroupsPerThreadgroup,
        DrawIndex | ClipDistances | CullDistances | HelperInvocation | SamplePosition => {
            return None;
        }
        ShadingRate | FragSize => return None,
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
