//! The regions that the syntax of named ops leaves out.

use super::scalars::{apply, convert};
use super::{ElementwiseKind, Index, TypeFn, Yield};
use crate::arith;
use koine_ir::{
    Attr, Block, Body, Builder, Context, InsertPoint, Location, Op, RegionId, Type, Value, ValueId,
};

/// What a named op does with an element of each input, and that of its one init.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Computation {
    /// Converts the input.
    Convert,
    /// Applies a function to the inputs.
    Apply(ElementwiseKind),
    /// Adds the product of two inputs to the init.
    MultiplyAdd,
    /// The same, after two more inputs are taken from those.
    Quantized,
    /// Combines the first of two inputs into the init.
    Pool(ElementwiseKind),
    /// Makes a number between two inputs from the position and a seed.
    Random,
}

impl Computation {
    pub(super) fn input_count(self) -> usize {
        match self {
            Self::Convert => 1,
            Self::Apply(kind) => kind.arity(),
            Self::MultiplyAdd | Self::Pool(_) => 2,
            Self::Random => 3,
            Self::Quantized => 4,
        }
    }

    /// Builds a region whose arguments have the types `points`. The error follows the op's name in a sentence.
    pub(super) fn region(
        self,
        context: &Context,
        body: &mut Body,
        location: Location,
        points: &[Type],
        cast: TypeFn,
    ) -> Result<RegionId, String> {
        if points.len() != self.input_count() + 1 {
            return Err(format!("takes {} inputs and one init", self.input_count()));
        }
        build_region(context, body, location, points, |builder, arguments| {
            self.compute(builder, arguments, cast)
        })
    }

    fn compute(
        self,
        builder: &mut Builder<'_>,
        arguments: &[ValueId],
        cast: TypeFn,
    ) -> Result<ValueId, String> {
        use ElementwiseKind::{Add, MaxUnsigned, MinUnsigned, Mul, Sub};
        let inputs = &arguments[..self.input_count()];
        let init = arguments[self.input_count()];
        let ty = builder.value(init).ty();
        let mut factors = Vec::new();
        match self {
            Self::Convert => return convert(builder, inputs[0], ty, cast),
            Self::Apply(kind) => return apply(builder, kind, inputs),
            Self::Random => return random(builder, inputs, ty),
            Self::Pool(kind) => {
                let cast = if matches!(kind, MaxUnsigned | MinUnsigned) {
                    TypeFn::CastUnsigned
                } else {
                    cast
                };
                let value = convert(builder, inputs[0], ty, cast)?;
                return apply(builder, kind, &[init, value]);
            }
            Self::MultiplyAdd => {
                for &input in inputs {
                    factors.push(convert(builder, input, ty, cast)?);
                }
            }
            Self::Quantized => {
                for side in 0..2 {
                    let value = convert(builder, inputs[side], ty, cast)?;
                    let zero_point = convert(builder, inputs[side + 2], ty, cast)?;
                    factors.push(apply(builder, Sub, &[value, zero_point])?);
                }
            }
        }
        let product = apply(builder, Mul, &factors)?;
        apply(builder, Add, &[init, product])
    }

    /// Whether the region of `op` computes just this, so that nothing is lost if it is left out.
    pub(super) fn is_region_of(self, op: Op<'_>, cast: TypeFn) -> bool {
        let Some(found) = op.region(0).entry() else {
            return false;
        };
        let points: Vec<_> = found.arguments().types().collect();
        let mut body = Body::new();
        let Ok(region) = self.region(op.context(), &mut body, Location::Unknown, &points, cast)
        else {
            return false;
        };
        body.region(op.context(), region)
            .entry()
            .is_some_and(|wanted| is_same_block(wanted, found))
    }
}

/// A region with one block, which yields what `compute` makes of its arguments.
pub(super) fn build_region(
    context: &Context,
    body: &mut Body,
    location: Location,
    points: &[Type],
    compute: impl FnOnce(&mut Builder<'_>, &[ValueId]) -> Result<ValueId, String>,
) -> Result<RegionId, String> {
    let region = body.create_region();
    let block = body.add_block(region);
    let arguments: Vec<_> = points
        .iter()
        .map(|&ty| body.add_argument(block, ty, location))
        .collect();
    let mut builder = Builder::new(context, body, InsertPoint::End(block));
    let result = compute(builder.set_location(location), &arguments)?;
    Yield::build(&mut builder, &[result]);
    Ok(region)
}

fn is_same_block(wanted: Block<'_>, found: Block<'_>) -> bool {
    let (Some(wanted_end), Some(found_end)) = (wanted.last_op(), found.last_op()) else {
        return false;
    };
    found.ops().count() <= wanted.ops().count() && is_same_op(wanted_end, found_end, found)
}

/// A constant may have moved out of `block`.
fn is_same_op(wanted: Op<'_>, found: Op<'_>, block: Block<'_>) -> bool {
    let is_same_value =
        |(wanted, found): (Value<'_>, Value<'_>)| match (wanted.defining_op(), found.defining_op())
        {
            (Some(wanted), Some(found)) => is_same_op(wanted, found, block),
            (None, None) => found.block() == Some(block) && wanted.position() == found.position(),
            _ => false,
        };
    wanted.op_name() == found.op_name()
        && wanted.attributes() == found.attributes()
        && wanted.results().types().eq(found.results().types())
        && wanted.operands().len() == found.operands().len()
        && wanted.operands().zip(found.operands()).all(is_same_value)
}

/// Two rounds of a linear congruential generator, one for each subscript, scaled to the range.
fn random(builder: &mut Builder<'_>, inputs: &[ValueId], ty: Type) -> Result<ValueId, String> {
    use ElementwiseKind::{Add, Mul, Sub};
    const SIGNED: TypeFn = TypeFn::CastSigned;
    let context = builder.context();
    let [low, high, mut state] = [inputs[0], inputs[1], inputs[2]];
    let number = |builder: &mut Builder<'_>, value: i128, ty: Type| {
        let wide = arith::Constant::build(builder, Attr::integer(context, Type::I64, value));
        convert(builder, wide, ty, SIGNED)
    };
    let offset = number(builder, i32::MAX.into(), Type::F64)?;
    let mut subscripts = Vec::new();
    for dimension in [1, 0] {
        let subscript = Index::build(builder, dimension);
        subscripts.push(convert(builder, subscript, Type::I32, SIGNED)?);
    }
    for subscript in subscripts.into_iter().rev() {
        state = apply(builder, Add, &[subscript, state])?;
        let multiplier = number(builder, 1_103_515_245, Type::I32)?;
        state = apply(builder, Mul, &[state, multiplier])?;
        let increment = number(builder, 12_345, Type::I32)?;
        state = apply(builder, Add, &[state, increment])?;
    }
    let drawn = convert(builder, state, Type::F64, SIGNED)?;
    let drawn = apply(builder, Add, &[offset, drawn])?;
    let range = apply(builder, Sub, &[high, low])?;
    let unit = arith::Constant::build(builder, Attr::f64(context, 2.328_306_4e-10));
    let step = apply(builder, Mul, &[range, unit])?;
    let scaled = apply(builder, Mul, &[drawn, step])?;
    let result = apply(builder, Add, &[scaled, low])?;
    convert(builder, result, ty, SIGNED)
}
