//! The whole definition of the dialect.

use crate::transfer::Transfer;
use koine_ir::definition::{Folded, TypeConstraint};
use koine_ir::verify::{Scope, expect_types};
use koine_ir::{Attr, Builder, Context, Diagnostic, Type, ValueId};
use koine_ir::{attrs, dialect, enums, ops, types};

dialect! {
    /// Colours that know their colour space.
    pub DIALECT = "color" {
        ops(Constant, FromVector, ToVector, Convert, Luminance, Scale, Map, Yield),
        types(Rgb),
        attrs(Channels),
        enums(Space),
        constants(build_constant),
    }
}

enums! {
    /// A colour space.
    pub Space = "color.space" {
        /// Proportional to light.
        Linear as "linear",
        /// Encoded for a display.
        Srgb as "srgb",
    }
}

types! {
    /// A colour: red, green and blue as `f32`, in some space.
    pub Rgb = "color.rgb"(space: Space) {}
}

attrs! {
    /// The channels of a colour.
    pub Channels = "color.channels"(red: f32, green: f32, blue: f32) {
        format("`<` `r` $red `g` $green `b` $blue `>`"),
    }
}

const FLOAT: TypeConstraint = TypeConstraint::only("`f32`", |_| Type::F32);
const VECTOR: TypeConstraint = TypeConstraint::only("`vector<3xf32>`", vector_type);
const LINEAR: TypeConstraint = TypeConstraint::only("a linear colour", |cx| {
    Rgb {
        space: Space::Linear,
    }
    .build(cx)
});

ops! {
    /// Gives the brightness that the eye sees in a colour.
    pub Luminance = "color.luminance"(color: LINEAR) -> (luminance: FLOAT = _) {
        effects(PURE),
        format("$color attr-dict"),
    }
}

ops! {
    /// Multiplies the light in a colour, as a change of exposure does.
    pub Scale = "color.scale"(color: LINEAR) -> (scaled = color) {
        properties(factor: f32),
        effects(PURE),
        format("$color `by` $factor attr-dict"),
        verify(|op, _| op.require(op.factor() >= 0.0, "needs a factor that is not negative")),
        rewrite(|rewriter, op| {
            let outer = Scale::of(rewriter.op(op))?;
            let inner = Scale::defining(outer.color())?;
            let color = inner.color().id();
            let factor = inner.factor() * outer.factor();
            if !factor.is_finite() {
                return None;
            }
            let scaled = Scale::build(rewriter, color, factor);
            rewriter.replace(op, [scaled]);
            Some(())
        }),
    }
}

ops! {
    /// Gives a fixed colour.
    pub Constant = "color.constant"() -> (color: Rgb::ANY) {
        properties(value: Channels),
        traits(CONSTANT),
        effects(PURE),
        format("` ` $value attr-dict `:` type($color)"),
    }

    /// Says which space the channels in a vector are in.
    pub FromVector = "color.from_vector"(vector: VECTOR) -> (color: Rgb::ANY) {
        effects(PURE),
        format("$vector attr-dict `:` type($color)"),
    }

    /// Gives the channels of a colour.
    pub ToVector = "color.to_vector"(color: Rgb::ANY) -> (vector: VECTOR = _) {
        effects(PURE),
        format("$color attr-dict `:` type($color)"),
        fold(|op| Some(FromVector::defining(op.color())?.vector().into())),
    }

    /// Gives the same colour in another space.
    pub Convert = "color.convert"(color: Rgb::ANY) -> (converted: Rgb::ANY) {
        effects(PURE),
        format("$color attr-dict `:` type($color) `to` type($converted)"),
        fold(fold_convert),
    }

    /// Runs its region on each channel of a colour.
    pub Map = "color.map"(color: Rgb::ANY) -> (mapped = color) {
        regions(body),
        traits(SINGLE_BLOCK),
        effects(NESTED),
        format("$color `:` type($color) attr-dict-with-keyword $body"),
        verify_regions(verify_map),
    }

    /// Gives the new value of a channel.
    pub Yield = "color.yield"(channel: FLOAT) {
        traits(TERMINATOR),
        effects(PURE),
        parents(&["color.map"]),
        format("$channel attr-dict"),
    }
}

fn verify_map(op: Map<'_>, _: &Scope<'_>) -> Result<(), Diagnostic> {
    let body = op.body().entry().ok_or_else(|| op.error("needs a block"))?;
    op.require(
        body.last_op().and_then(Yield::of).is_some(),
        "must end in `color.yield`",
    )?;
    expect_types(
        *op,
        "the arguments of its block",
        body.arguments().types(),
        [Type::F32].into_iter(),
    )
}

fn fold_convert(op: Convert<'_>) -> Option<Folded> {
    let context = op.context();
    let color = op.color();
    let original = Convert::defining(color).map(Convert::color);
    if let Some(same) = [color]
        .into_iter()
        .chain(original)
        .find(|value| value.ty() == op.converted().ty())
    {
        return Some(same.into());
    }
    let Channels { red, green, blue } = Constant::defining(color)?.value();
    let transfer = Transfer::towards(Rgb::of(context, op.converted().ty())?.space);
    let [red, green, blue] = [red, green, blue].map(|channel| transfer.apply(channel));
    Some(Channels { red, green, blue }.build(context).into())
}

fn build_constant(builder: &mut Builder<'_>, value: Attr, ty: Type) -> Option<ValueId> {
    let channels = Channels::of(builder.context(), value)?;
    Some(Constant::build(builder, ty, channels))
}

pub(crate) fn vector_type(context: &Context) -> Type {
    Type::vector(context, 3, Type::F32)
}
