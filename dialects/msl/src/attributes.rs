//! Metal's `[[attributes]]`, and what a module remembers for its host.

use crate::types::ResourceArray;
use koine_core::FunctionParameter;
use koine_core::ops::Func;
use koine_ir::declare::{Flag, Key, Parameter, Property};
use koine_ir::definition::ParamKind;
use koine_ir::syntax::function;
use koine_ir::{Attr, Context, Op, Param, Text, Type};

/// On a `core.module`: it has been converted to Metal.
pub const CONVERTED: Key<Flag> = Key::new("msl.converted");
/// On an entry point or a function constant: the name that it had before it was renamed.
pub const ORIGINAL_NAME: Key<Option<Text>> = Key::new("msl.original_name");
/// On a function constant: the id of its override, where that is past Metal's last index.
pub const ORIGINAL_ID: Key<Option<u32>> = Key::new("msl.original_id");
/// The greatest index that a function constant may have.
pub const LAST_CONSTANT_INDEX: u32 = 65_535;
/// On a function constant: the value that it has unless it is set, if that is a plain number.
pub const DEFAULT: Key<Option<Attr>> = Key::new("msl.default");

/// The name that an entry point or a function constant had in the core dialect.
pub fn original_name(symbol: Op<'_>) -> &str {
    match ORIGINAL_NAME.get(symbol).or(symbol.symbol_name()) {
        Some(name) => name.as_str(symbol.context()),
        None => "",
    }
}

koine_ir::enums! {
    /// The name of an attribute.
    pub Role = "msl.role" {
        Buffer as "buffer",
        Texture as "texture",
        Sampler as "sampler",
        StageIn as "stage_in",
        Attribute as "attribute",
        Color as "color",
        Index as "index",
        /// It is spelled `user(locn3)`, or `user(locn3_1)` with a component.
        Location as "location",
        /// A clip distance for the fragment stage. It is spelled `user(clip0)`.
        Clip as "clip",
        Position as "position",
        Invariant as "invariant",
        PointSize as "point_size",
        ClipDistance as "clip_distance",
        RenderTargetArrayIndex as "render_target_array_index",
        ViewportArrayIndex as "viewport_array_index",
        VertexId as "vertex_id",
        InstanceId as "instance_id",
        BaseVertex as "base_vertex",
        BaseInstance as "base_instance",
        AmplificationId as "amplification_id",
        FrontFacing as "front_facing",
        PointCoord as "point_coord",
        PrimitiveId as "primitive_id",
        BarycentricCoord as "barycentric_coord",
        SampleId as "sample_id",
        SampleMask as "sample_mask",
        DepthAny as "depth_any",
        DepthGreater as "depth_greater",
        DepthLess as "depth_less",
        Stencil as "stencil",
        Flat as "flat",
        CenterNoPerspective as "center_no_perspective",
        CentroidPerspective as "centroid_perspective",
        CentroidNoPerspective as "centroid_no_perspective",
        SamplePerspective as "sample_perspective",
        SampleNoPerspective as "sample_no_perspective",
        ThreadPositionInThreadgroup as "thread_position_in_threadgroup",
        ThreadIndexInThreadgroup as "thread_index_in_threadgroup",
        ThreadPositionInGrid as "thread_position_in_grid",
        ThreadgroupPositionInGrid as "threadgroup_position_in_grid",
        ThreadgroupsPerGrid as "threadgroups_per_grid",
        ThreadIndexInSimdgroup as "thread_index_in_simdgroup",
        ThreadsPerSimdgroup as "threads_per_simdgroup",
        SimdgroupIndexInThreadgroup as "simdgroup_index_in_threadgroup",
        SimdgroupsPerThreadgroup as "simdgroups_per_threadgroup",
        /// A cull distance for the fragment stage. It is spelled `user(cull0)`.
        Cull as "cull",
    }

    /// What the host binds to a parameter.
    pub ResourceKind = "msl.resource_kind" {
        Uniform as "uniform",
        Storage as "storage",
        PushConstants as "push_constants",
        /// The sizes in bytes of the buffers whose length the shader asks for.
        BufferSizes as "buffer_sizes",
        /// One `uint`: the place of the draw in a multi-draw.
        DrawIndex as "draw_index",
        Texture as "texture",
        Sampler as "sampler",
    }
}

koine_ir::flags! {
    /// A set of choices that Metal makes for a whole file.
    pub Modes = "msl.modes" {
        NONE as "none" = 0,
        /// No multiplication is fused with an addition.
        NO_CONTRACTION as "no_contraction" = 1,
        /// Writes to buffers and textures reach other threadgroups.
        COHERENT as "coherent" = 2,
        /// The compiler's flags decide how exact floats are. Without it the source asks for safe math itself.
        FAST_MATH as "fast_math" = 4,
        /// Each vertex function negates the y of its position.
        FLIPPED_Y as "flipped_y" = 8,
        /// The same `device` memory may be written as one type and read as another.
        ALIASING as "aliasing" = 16,
        /// The buffers at two slots may be the same memory.
        OVERLAPS as "overlaps" = 32,
    }
}

koine_ir::attrs! {
    /// An attribute of a parameter or a member, such as `[[buffer(0)]]`.
    pub Attribute = "msl.attribute"(role: Role, number: Option<u32>, component: Option<u32>) {
        verify(|attribute, _| match attribute.role {
            role if role.is_numbered() != attribute.number.is_some() => {
                Err(format!("`{}` {} number", role.name(), if role.is_numbered() { "needs a" } else { "takes no" }))
            }
            role if role != Role::Location && attribute.component.is_some() => Err("only a location has a component".into()),
            _ => Ok(()),
        }),
    }

    /// A member of a `!msl.interface`.
    pub Member = "msl.member"(name: Text, ty: Type, attributes: Vec<Attribute>) {}

    /// The resource that a parameter of an entry point stands for. `element` is its place in an array of buffers,
    /// and `size_index` the place of its size among the `buffer_sizes`.
    pub Resource = "msl.resource"(
        name: Text,
        kind: ResourceKind,
        group: Option<u32>,
        binding: Option<u32>,
        element: Option<u32>,
        size_index: Option<u32>,
    ) {}
}

impl Copy for Attribute {}
impl Copy for Resource {}

macro_rules! nested {
    ($($attribute:ty),*) => {$(
        impl Parameter for $attribute {
            const KIND: ParamKind = ParamKind::Attr;

            fn read(context: &Context, param: &Param) -> Option<Self> {
                Self::of(context, param.as_attr()?)
            }

            fn write(&self, context: &Context) -> Param {
                Param::Attr(self.build(context))
            }
        }
    )*};
}

nested!(Attribute, Member);

impl Role {
    /// Its name in the IR.
    pub fn name(self) -> &'static str {
        Self::DEF.name_of(self.value()).unwrap_or_default()
    }

    /// How many slots Metal has, if it names a table of resources.
    pub const fn slots(self) -> Option<u32> {
        match self {
            Self::Buffer => Some(31),
            Self::Texture => Some(128),
            Self::Sampler => Some(16),
            _ => None,
        }
    }

    const fn is_numbered(self) -> bool {
        self.slots().is_some()
            || matches!(
                self,
                Self::Attribute
                    | Self::Color
                    | Self::Index
                    | Self::Location
                    | Self::Clip
                    | Self::Cull
            )
    }

    /// Whether it says how an input of a fragment is interpolated.
    pub(crate) const fn is_interpolation(self) -> bool {
        matches!(
            self,
            Self::Flat
                | Self::CenterNoPerspective
                | Self::CentroidPerspective
                | Self::CentroidNoPerspective
                | Self::SamplePerspective
                | Self::SampleNoPerspective
        )
    }

    /// The attribute that has this name and no number.
    pub const fn plain(self) -> Attribute {
        Attribute {
            role: self,
            number: None,
            component: None,
        }
    }

    /// The attribute that has this name and `number`.
    pub const fn at(self, number: u32) -> Attribute {
        Attribute {
            number: Some(number),
            ..self.plain()
        }
    }
}

impl ResourceKind {
    /// The table in which a parameter of this kind and of the type `ty` has its slot.
    pub fn table(self, context: &Context, ty: Type) -> Role {
        match self {
            _ if ResourceArray::is_argument_buffer(context, ty) => Role::Buffer,
            Self::Texture => Role::Texture,
            Self::Sampler => Role::Sampler,
            Self::Uniform
            | Self::Storage
            | Self::PushConstants
            | Self::BufferSizes
            | Self::DrawIndex => Role::Buffer,
        }
    }
}

impl Modes {
    /// The name under which a `core.module` has them.
    pub const KEY: Key<Option<Self>> = Key::new("msl.modes");

    /// The modes of a `core.module`.
    pub fn of(module: Op<'_>) -> Self {
        Self::KEY.get(module).unwrap_or(Self::NONE)
    }
}

impl Attribute {
    /// The name under which a parameter has one.
    pub const KEY: &str = "msl.attribute";

    /// The attribute of parameter `index`.
    pub fn of_parameter(function: Func<'_>, index: usize) -> Option<Self> {
        of_parameter::<Self>(function, index, Self::KEY)
    }

    /// `parameter` with this attribute.
    pub fn attach(self, context: &Context, parameter: FunctionParameter) -> FunctionParameter {
        parameter.with(context, Self::KEY, self.build(context))
    }
}

impl Resource {
    /// The name under which a parameter has one.
    pub const KEY: &str = "msl.resource";

    /// `parameter`, standing for this resource.
    pub fn attach(self, context: &Context, parameter: FunctionParameter) -> FunctionParameter {
        parameter.with(context, Self::KEY, self.build(context))
    }

    /// The resource that parameter `index` stands for.
    pub fn of_parameter(function: Func<'_>, index: usize) -> Option<Self> {
        of_parameter::<Self>(function, index, Self::KEY)
    }
}

fn of_parameter<T: Property>(owner: Func<'_>, index: usize, key: &str) -> Option<T::Value> {
    let context = owner.context();
    let attrs = function::attrs_at(*owner, &function::ARGUMENT_ATTRS, index);
    T::read(context, attrs.get(context, key))
}
