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
        use BuiltinValue::*;
        Some(match self {
            ClipDistances | CullDistances => return None,
            Position => Scalar::F32.lanes(4),
            BarycentricCoord => Scalar::F32.lanes(3),
            PointCoord | SamplePosition => Scalar::F32.lanes(2),
            PointSize | FragDepth => Scalar::F32.lanes(1),
            FragSize => Scalar::U32.lanes(2),
            FrontFacing | HelperInvocation => Scalar::Bool.lanes(1),
            LocalInvocationId | GlobalInvocationId | WorkgroupId | NumWorkgroups => {
                Scalar::U32.lanes(3)
            }
            _ => Scalar::U32.lanes(1),
        })
    }

    fn sides(self) -> &'static [Side] {
        use {BuiltinValue::*, Side::*};
        match self {
            VertexIndex | InstanceIndex | BaseVertex | BaseInstance | DrawIndex => &[VertexIn],
            ViewIndex => &[VertexIn, FragmentIn],
            PointSize => &[VertexOut],
            Position | ClipDistances | CullDistances | Layer | ViewportIndex => {
                &[VertexOut, FragmentIn]
            }
            FrontFacing | PointCoord | PrimitiveIndex | BarycentricCoord | HelperInvocation => {
                &[FragmentIn]
            }
            SampleIndex | SamplePosition | ShadingRate | FragSize => &[FragmentIn],
            SampleMask => &[FragmentIn, FragmentOut],
            FragDepth | FragStencil => &[FragmentOut],
            LocalInvocationId | LocalInvocationIndex | GlobalInvocationId | WorkgroupId
            | NumWorkgroups => &[ComputeIn],
            SubgroupId | NumSubgroups => &[ComputeIn],
            SubgroupInvocationId | SubgroupSize => &[VertexIn, FragmentIn, ComputeIn],
        }
    }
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
        for InterfaceValue {
            position,
            member,
            ty,
            io,
        } in values
        {
            let checked = io.ok_or("needs a `#core.io`").and_then(|io| {
                io.check()
                    .map_err(|_| "has a `#core.io` whose parts make up no role")?;
                check(context, side, ty, io)?;
                let slot = (
                    io.builtin,
                    io.location,
                    io.color,
                    io.component.unwrap_or(0),
                    io.blend_source.unwrap_or(0),
                );
                if taken.insert(slot) {
                    Ok(())
                } else {
                    Err("has the same role as an earlier one")
                }
            });
            checked.map_err(|mistake| {
                let whole = if side == input {
                    format!("parameter {position}")
                } else {
                    "result".into()
                };
                let part = member.map_or(String::new(), |(_, name)| {
                    format!("member `{}` of its ", name.as_str(context))
                });
                entry.error(format_args!(
                    "is an entry point, and its {part}{whole} {mistake}"
                ))
            })?;
        }
    }
    Ok(())
}

fn check(context: &Context, side: Side, ty: Type, io: Io) -> Result<(), &'static str> {
    let shape = Shape::of(context, ty);
    let (has_place, has_type) = match io.builtin {
        Some(builtin) => {
            let is_distances = |array: Array| {
                array.element == Type::F32 && matches!(array.length, Length::Fixed(1..=8))
            };
            let has_type = builtin
                .shape()
                .map_or(Array::of(context, ty).is_some_and(is_distances), |wanted| {
                    shape == Some(wanted)
                });
            (builtin.sides().contains(&side), has_type)
        }
        None if io.interpolation == Some(Interpolation::PerVertex) => {
            let vertices =
                Array::of(context, ty).filter(|array| matches!(array.length, Length::Fixed(1..=3)));
            let each = vertices.and_then(|array| Shape::of(context, array.element));
            (
                side == Side::FragmentIn && io.location.is_some(),
                each.is_some_and(|shape| !shape.scalar.is_bool()),
            )
        }
        None => {
            let has_place = match side {
                Side::ComputeIn | Side::ComputeOut => false,
                _ => {
                    (io.color.is_none() || side == Side::FragmentIn)
                        && (io.blend_source.is_none() || side == Side::FragmentOut)
                }
            };
            (
                has_place,
                shape.is_some_and(|shape| !shape.scalar.is_bool()),
            )
        }
    };
    match (has_place, has_type) {
        (false, _) => Err("has a role that this side of this stage lacks"),
        (_, false) => Err("has the wrong type for its role"),
        _ => Ok(()),
    }
}
