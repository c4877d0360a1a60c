//! What an input or output of an entry point is.

use koine_ir::declare::Parameter;
use koine_ir::definition::ParamKind;
use koine_ir::{Attr, Context, Param};

koine_ir::enums! {
    /// A value that the pipeline gives or takes.
    pub BuiltinValue = "core.builtin_value" {
        /// The clip-space position out of a vertex shader, and the framebuffer position into a fragment shader.
        Position as "position",
        /// It counts from the draw's base vertex.
        VertexIndex as "vertex_index",
        /// It counts from the draw's base instance.
        InstanceIndex as "instance_index",
        BaseVertex as "base_vertex",
        BaseInstance as "base_instance",
        DrawIndex as "draw_index",
        ViewIndex as "view_index",
        PointSize as "point_size",
        ClipDistances as "clip_distances",
        CullDistances as "cull_distances",
        Layer as "layer",
        ViewportIndex as "viewport_index",
        FrontFacing as "front_facing",
        PointCoord as "point_coord",
        PrimitiveIndex as "primitive_index",
        BarycentricCoord as "barycentric_coord",
        HelperInvocation as "helper_invocation",
        SampleIndex as "sample_index",
        SamplePosition as "sample_position",
        SampleMask as "sample_mask",
        FragDepth as "frag_depth",
        FragStencil as "frag_stencil",
        LocalInvocationId as "local_invocation_id",
        LocalInvocationIndex as "local_invocation_index",
        GlobalInvocationId as "global_invocation_id",
        WorkgroupId as "workgroup_id",
        NumWorkgroups as "num_workgroups",
        SubgroupInvocationId as "subgroup_invocation_id",
        SubgroupSize as "subgroup_size",
        SubgroupId as "subgroup_id",
        NumSubgroups as "num_subgroups",
        /// The size of the fragment: the logarithm of its height in pixels, plus 4 times that of its width.
        ShadingRate as "shading_rate",
        /// The width and height of the fragment in pixels, under a map of densities.
        FragSize as "frag_size",
    }

    /// A way to interpolate. Without one, floats are `perspective`, and integers are always `flat`.
    pub Interpolation = "core.interpolation" {
        Perspective as "perspective",
        Linear as "linear",
        Flat as "flat",
        /// None at all: the input of a fragment is an array of the values at the vertices of its primitive.
        PerVertex as "per_vertex",
    }

    /// A place to interpolate at.
    pub Sampling = "core.sampling" { Center as "center", Centroid as "centroid", Sample as "sample" }
}

/// `invariant = true`: every shader that computes the value in the same way gets the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Invariant;

impl Parameter for Invariant {
    const KIND: ParamKind = ParamKind::Attr;

    fn read(_: &Context, param: &Param) -> Option<Self> {
        match *param {
            Param::Attr(Attr::TRUE) => Some(Self),
            _ => None,
        }
    }

    fn write(&self, _: &Context) -> Param {
        Param::Attr(Attr::TRUE)
    }
}

koine_ir::attrs! {
    /// The role of an input or output. It is a `builtin`, or stands at a `location`, or reads the
    /// attachment `color`. `blend_source` is 0 or 1, for dual-source blending.
    ///
    /// A parameter or result has it under the name `core.io`, and a member of a struct after its type.
    pub Io = "core.io"(
        builtin: Option<BuiltinValue>,
        location: Option<u32>,
        component: Option<u32>,
        blend_source: Option<u32>,
        color: Option<u32>,
        interpolation: Option<Interpolation>,
        sampling: Option<Sampling>,
        invariant: Option<Invariant>,
    ) {
        verify(|io, _| io.check().map_err(String::from)),
    }
}

impl Copy for Io {}
impl Eq for Io {}

impl Io {
    /// The name under which a parameter or result has it.
    pub const KEY: &str = "core.io";

    /// Nothing set: the base for the other fields.
    pub const NONE: Self = Self {
        builtin: None,
        location: None,
        component: None,
        blend_source: None,
        color: None,
        interpolation: None,
        sampling: None,
        invariant: None,
    };

    /// Whether its parts make up one role.
    pub fn check(self) -> Result<(), &'static str> {
        if self.blend_source.is_some_and(|source| source > 1) {
            return Err("a blend source is 0 or 1");
        }
        match (self.builtin, self.location, self.color) {
            (None, Some(_), None) => Ok(()),
            (Some(_), None, None) | (None, None, Some(_))
                if self.component.or(self.blend_source).is_none() =>
            {
                Ok(())
            }
            (Some(_), None, None) | (None, None, Some(_)) => {
                Err("a component or a blend source needs a location")
            }
            _ => Err("an input or output needs exactly one of a builtin, a location and a color"),
        }
    }

    /// A builtin value.
    pub const fn builtin(value: BuiltinValue) -> Self {
        Self {
            builtin: Some(value),
            ..Self::NONE
        }
    }

    /// A value at a location.
    pub const fn location(location: u32) -> Self {
        Self {
            location: Some(location),
            ..Self::NONE
        }
    }
}
