//! The JSON, as types. docs/cli.md says what each key means.

use serde::Serialize;
use serde_json::Value;
use std::ops::Not;

#[derive(Serialize)]
pub(super) struct Reflection {
    pub(super) entry_points: Vec<EntryPoint>,
    pub(super) spec_constants: Vec<SpecConstant>,
}

#[derive(Serialize)]
pub(super) struct EntryPoint {
    pub(super) name: String,
    pub(super) stage: Stage,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) workgroup_size: Option<Vec<Extent>>,
    pub(super) resources: Vec<Resource>,
    #[serde(flatten)]
    pub(super) interface: Interface,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) parameters: Vec<Member>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Stage {
    Vertex,
    TessellationControl,
    TessellationEvaluation,
    Geometry,
    Fragment,
    Compute,
    Kernel,
    Task,
    Mesh,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
}

/// The length of an array, or one extent of a workgroup.
#[derive(Clone, Serialize)]
#[serde(untagged)]
pub(super) enum Extent {
    Fixed(u64),
    Specialized {
        spec_constant: String,
        id: u32,
        default: u64,
    },
    /// It is computed from spec constants, or left to the host.
    Open,
}

impl Extent {
    /// Its value where the host sets no spec constant.
    pub(super) fn default_value(&self) -> Option<u64> {
        match *self {
            Self::Fixed(value) | Self::Specialized { default: value, .. } => Some(value),
            Self::Open => None,
        }
    }
}

#[derive(Serialize)]
pub(super) struct Resource {
    pub(super) name: String,
    pub(super) kind: ResourceKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) group: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) binding: Option<u32>,
    pub(super) count: Extent,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) access: Option<Access>,
    #[serde(flatten)]
    pub(super) texture: Option<Texture>,
    #[serde(flatten)]
    pub(super) contents: Option<Shape>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum ResourceKind {
    Uniform,
    Storage,
    PushConstants,
    ShaderRecord,
    AtomicCounter,
    Texture,
    Sampler,
    TextureAndSampler,
    AccelerationStructure,
    Tensor,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Access {
    None,
    Read,
    Write,
    ReadWrite,
}

#[derive(Serialize)]
pub(super) struct Texture {
    pub(super) dimension: Dimension,
    pub(super) usage: Usage,
    pub(super) sampled_type: String,
    #[serde(skip_serializing_if = "Not::not")]
    pub(super) depth: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub(super) multisampled: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) format: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) input_attachment_index: Option<u32>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Dimension {
    D1,
    D1Array,
    D2,
    D2Array,
    D3,
    Cube,
    CubeArray,
    Rect,
    Buffer,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Usage {
    Sampled,
    Storage,
    InputAttachment,
}

#[derive(Default, Serialize)]
pub(super) struct Interface {
    pub(super) inputs: Vec<Member>,
    pub(super) outputs: Vec<Member>,
    pub(super) built_in_inputs: Vec<Member>,
    pub(super) built_in_outputs: Vec<Member>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) payloads: Vec<Member>,
}

/// Something with a name and a type: a member of a struct, a variable or a parameter.
#[derive(Default, Serialize)]
pub(super) struct Member {
    pub(super) name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) built_in: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) storage_class: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) location: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) component: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) blend_source: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) offset: Option<u32>,
    #[serde(flatten)]
    pub(super) shape: Shape,
}

/// A type, and how it lies in memory. All but `array` and `size` speak of an array's element.
#[derive(Default, Serialize)]
pub(super) struct Shape {
    #[serde(rename = "type")]
    pub(super) ty: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) type_name: Option<String>,
    /// The outermost comes first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) array: Vec<ArrayLevel>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) matrix_stride: Option<u32>,
    #[serde(skip_serializing_if = "Not::not")]
    pub(super) row_major: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) size: Option<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) members: Vec<Member>,
    /// How many locations it takes as an input or output.
    #[serde(skip)]
    pub(super) locations: Option<u64>,
}

#[derive(Serialize)]
pub(super) struct ArrayLevel {
    pub(super) count: Extent,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) stride: Option<u32>,
}

#[derive(Serialize)]
pub(super) struct SpecConstant {
    pub(super) name: String,
    pub(super) id: Option<u32>,
    #[serde(rename = "type")]
    pub(super) ty: String,
    pub(super) default: Value,
}
