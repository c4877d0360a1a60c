//! The inputs and outputs of an entry point.

use crate::attributes::{BuiltinValue, Interpolation, Io, Stage};
use crate::ops::{Func, InterfaceValue};
use crate::types::{Array, Length, Scalar, Shape};
use koine_ir::{Context, Diagnostic, Type};
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    VertexIn,
    VertexOut,
    FragmentIn,
    FragmentOut,
    ComputeIn,
    ComputeOut,
}

impl BuiltinValue {
    /// Its type. Clip and cull distances have none here: they are arrays of 1 to 8 `f32`.
    pub const fn shape(self) -> Option<Shape> {
        Some(match self {
            Self::ClipDistances | Self::CullDistances => return None,
            Self::Position => Scalar::F32.lanes(4),
            Self::BarycentricCoord => Scalar::F32.lanes(3),
            Self::PointCoord | Self::SamplePosition => Scalar::F32.lanes(2),
            Self::PointSize | Self::FragDepth => Scalar::F32.lanes(1),
            Self::FragSize => Scalar::U32.lanes(2),
            Self::FrontFacing | Self::HelperInvocation => Scalar::Bool.lanes(1),
            Self::LocalInvocationId
            | Self::GlobalInvocationId
            | Self::WorkgroupId
            | Self::NumWorkgroups => Scalar::U32.lanes(3),
            _ => Scalar::U32.lanes(1),
        })
    }

    /// Whether it can have the type `ty`.
    pub fn has_type(self, context: &Context, ty: Type) -> bool {
        if let Some(shape) = self.shape() {
            return Shape::of(context, ty) == Some(shape);
        }
        matches!(
            Array::of(context, ty),
            Some(Array {
                element: Type::F32,
                length: Length::Fixed(1..=8),
                ..
            })
        )
    }

    fn sides(self) -> &'static [Side] {
        use Side::{ComputeIn, FragmentIn, FragmentOut, VertexIn, VertexOut};
        match self {
            Self::VertexIndex
            | Self::InstanceIndex
            | Self::BaseVertex
            | Self::BaseInstance
            | Self::DrawIndex => &[VertexIn],
            Self::ViewIndex => &[VertexIn, FragmentIn],
            Self::PointSize => &[VertexOut],
            Self::Position
            | Self::ClipDistances
            | Self::CullDistances
            | Self::Layer
            | Self::ViewportIndex => &[VertexOut, FragmentIn],
            Self::FrontFacing
            | Self::PointCoord
            | Self::PrimitiveIndex
            | Self::BarycentricCoord
            | Self::HelperInvocation => &[FragmentIn],
            Self::SampleIndex | Self::SamplePosition | Self::ShadingRate | Self::FragSize => {
                &[FragmentIn]
            }
            Self::SampleMask => &[FragmentIn, FragmentOut],
            Self::FragDepth | Self::FragStencil => &[FragmentOut],
            Self::LocalInvocationId
            | Self::LocalInvocationIndex
            | Self::GlobalInvocationId
            | Self::WorkgroupId
            | Self::NumWorkgroups => &[ComputeIn],
            Self::SubgroupId | Self::NumSubgroups => &[ComputeIn],
            Self::SubgroupInvocationId | Self::SubgroupSize => &[VertexIn, FragmentIn, ComputeIn],
        }
    }
}

/// What no two inputs, or two outputs, of an entry point may share.
#[derive(PartialEq, Eq, Hash)]
struct Slot {
    builtin: Option<BuiltinValue>,
    location: Option<u32>,
    color: Option<u32>,
    component: u32,
    blend_source: u32,
}

pub(crate) fn interface(entry: Func<'_>, stage: Stage) -> Result<(), Diagnostic> {
    let context = entry.context();
    let (input, output) = match stage {
        Stage::Vertex => (Side::VertexIn, Side::VertexOut),
        Stage::Fragment => (Side::FragmentIn, Side::FragmentOut),
        Stage::Compute => (Side::ComputeIn, Side::ComputeOut),
    };
    for (side, values) in [(input, entry.inputs()), (output, entry.outputs())] {
        let mut taken = FxHashSet::default();
        for value in values {
            if let Err(mistake) = check(context, side, value, &mut taken) {
                let subject = describe(context, value, side == input);
                return Err(entry.error(format_args!(
                    "is an entry point, and its {subject} {mistake}"
                )));
            }
        }
    }
    Ok(())
}

fn describe(context: &Context, value: InterfaceValue, is_input: bool) -> String {
    let whole = if is_input {
        format!("parameter {}", value.position)
    } else {
        "result".into()
    };
    match value.member {
        Some((_, name)) => format!("member `{}` of its {whole}", name.as_str(context)),
        None => whole,
    }
}

fn check(
    context: &Context,
    side: Side,
    value: InterfaceValue,
    taken: &mut FxHashSet<Slot>,
) -> Result<(), &'static str> {
    let io = value.io.ok_or("needs a `#core.io`")?;
    if io.check().is_err() {
        return Err("has a `#core.io` whose parts make up no role");
    }
    if !has_role(side, io) {
        return Err("has a role that this side of this stage lacks");
    }
    if !has_type(context, io, value.ty) {
        return Err("has the wrong type for its role");
    }
    let slot = Slot {
        builtin: io.builtin,
        location: io.location,
        color: io.color,
        component: io.component.unwrap_or(0),
        blend_source: io.blend_source.unwrap_or(0),
    };
    if !taken.insert(slot) {
        return Err("has the same role as an earlier one");
    }
    Ok(())
}

fn has_role(side: Side, io: Io) -> bool {
    if let Some(builtin) = io.builtin {
        return builtin.sides().contains(&side);
    }
    if io.interpolation == Some(Interpolation::PerVertex) {
        return side == Side::FragmentIn && io.location.is_some();
    }
    match side {
        Side::ComputeIn | Side::ComputeOut => false,
        Side::VertexIn | Side::VertexOut => io.color.is_none() && io.blend_source.is_none(),
        Side::FragmentIn => io.blend_source.is_none(),
        Side::FragmentOut => io.color.is_none(),
    }
}

fn has_type(context: &Context, io: Io, mut ty: Type) -> bool {
    if let Some(builtin) = io.builtin {
        return builtin.has_type(context, ty);
    }
    if io.interpolation == Some(Interpolation::PerVertex) {
        let Some(Array {
            element,
            length: Length::Fixed(1..=3),
            ..
        }) = Array::of(context, ty)
        else {
            return false;
        };
        ty = element;
    }
    Shape::of(context, ty).is_some_and(|shape| !shape.scalar.is_bool())
}
