//! Sampling, reading, writing and querying images.

use super::*;
use crate::grammar::{ImageOperands, op::*};
use crate::instruction::verify_operands;
use crate::ops::constraints::*;
use crate::types::{self, Image as ImageType};
use koine_ir::definition::*;
use koine_ir::print::Printer;
use koine_ir::syntax::{Parsed, Parser};
use koine_ir::verify::Scope;
use koine_ir::{Attr, Op, Type};

const SAMPLED: ValueDef = ValueDef::new("image", SAMPLED_IMAGE);
const PLAIN: ValueDef = ValueDef::new("image", IMAGE);
const COORDINATE: ValueDef = ValueDef::new("coordinate", NUMBERS);
const DEPTH: ValueDef = ValueDef::new("third", FLOAT);
const ARGUMENTS: ValueDef = ValueDef::new("arguments", VALUE).variadic();
const TEXEL: &[ValueDef] = &[ValueDef::new("result", VALUE)];
const REQUIRED_FLAGS: &[PropertyDef] = &[PropertyDef::typed::<ImageOperands>("image_operands")];

const TWO: &str = "$image `,` $coordinate custom<Flags>($image_operands) (`,` $arguments^)? attr-dict \
    `:` type($image) `,` type($coordinate) (`,` type($arguments)^)? `->` type($result)";
const THREE: &str = "$image `,` $coordinate `,` $third custom<Flags>($image_operands) (`,` $arguments^)? attr-dict \
    `:` type($image) `,` type($coordinate) `,` type($third) (`,` type($arguments)^)? `->` type($result)";

const fn access(summary: &'static str, effects: Effects) -> OpDef {
    const FLAGS: &[PropertyDef] = &[REQUIRED_FLAGS[0].optional()];
    const DIRECTIVES: &[Directive] = &[Directive::new("Flags", parse_flags, print_flags)];
    row(summary)
        .effects(effects)
        .results(TEXEL)
        .properties(FLAGS)
        .directives(DIRECTIVES)
        .verify(verify_access)
}

const IMPLICIT: OpDef = access(
    "Samples an image at a level of detail that derivatives give.",
    Effects::READ.union(Effects::CONVERGENT),
);
const EXPLICIT: OpDef = access(
    "Samples an image at a given level of detail.",
    Effects::READ,
)
.properties(REQUIRED_FLAGS)
.verify(|op, scope| {
    let flags = op
        .attr("image_operands")
        .and_then(|flags| ImageOperands::from_attr(op.context(), flags));
    op.require(
        flags.is_some_and(|flags| {
            flags.contains(ImageOperands::Lod) || flags.contains(ImageOperands::Grad)
        }),
        "needs `Lod` or `Grad`",
    )?;
    verify_access(op, scope)
});
const GATHER: OpDef = access(
    "Gathers one component, or one depth comparison, from each of four texels.",
    Effects::READ,
)
.format(THREE);
/// Another invocation may write to a storage image at any time, so two reads are not the same.
const READ: OpDef = access(
    "Reads a texel without a sampler.",
    Effects::READ.union(Effects::ALLOCATE),
)
.operands(&[PLAIN, COORDINATE, ARGUMENTS])
.format(TWO);
const QUERY: OpDef = pure("Tells something about an image.")
    .results(&[ValueDef::new("result", INTS)])
    .format(ARROW);

pub(super) static FAMILIES: &[Family] = &[
    family(
        IMPLICIT.operands(&[SAMPLED, COORDINATE, ARGUMENTS]).format(TWO),
        &[ImageSampleImplicitLod, ImageSampleProjImplicitLod, ImageSparseSampleImplicitLod],
    ),
    family(
        EXPLICIT.operands(&[SAMPLED, COORDINATE, ARGUMENTS]).format(TWO),
        &[ImageSampleExplicitLod, ImageSampleProjExplicitLod, ImageSparseSampleExplicitLod],
    ),
    family(
        IMPLICIT.operands(&[SAMPLED, COORDINATE, DEPTH, ARGUMENTS]).format(THREE),
        &[ImageSampleDrefImplicitLod, ImageSampleProjDrefImplicitLod, ImageSparseSampleDrefImplicitLod],
    ),
    family(
        EXPLICIT.operands(&[SAMPLED, COORDINATE, DEPTH, ARGUMENTS]).format(THREE),
        &[ImageSampleDrefExplicitLod, ImageSampleProjDrefExplicitLod, ImageSparseSampleDrefExplicitLod],
    ),
    family(
        GATHER.operands(&[SAMPLED, COORDINATE, ValueDef::new("third", INT), ARGUMENTS]),
        &[ImageGather, ImageSparseGather],
    ),
    family(GATHER.operands(&[SAMPLED, COORDINATE, DEPTH, ARGUMENTS]), &[ImageDrefGather, ImageSparseDrefGather]),
    family(READ.effects(Effects::READ), &[ImageFetch, ImageSparseFetch]),
    family(READ, &[ImageRead, ImageSparseRead]),
    family(
        access("Writes a texel.", Effects::WRITE)
            .operands(&[PLAIN, COORDINATE, ValueDef::new("texel", NUMBERS), ARGUMENTS])
            .results(&[])
            .format(
                "$image `,` $coordinate `,` $texel custom<Flags>($image_operands) (`,` $arguments^)? attr-dict \
             `:` type($image) `,` type($coordinate) `,` type($texel) (`,` type($arguments)^)?",
            ),
        &[ImageWrite],
    ),
    family(
        pure("The image of a sampled image.")
            .operands(&[SAMPLED])
            .results(&[ValueDef::new("result", IMAGE).derived(
                Derivation::new("the image type of", |context, ty| Some(types::SampledImage::of(context, ty)?.image)),
                "image",
            )])
            .format("$image attr-dict `:` type($image)"),
        &[Image],
    ),
    family(
        pure("Pairs an image with a sampler. The result can be used only in the same block.")
            .traits(Traits::BLOCK_LOCAL)
            .operands(&[PLAIN, ValueDef::new("sampler", VALUE)])
            .results(&[ValueDef::new("result", SAMPLED_IMAGE)])
            .format(ARROW),
        &[SampledImage],
    )
    .for_any_type(),
    family(
        QUERY.operands(&[PLAIN]),
        &[ImageQuerySize, ImageQueryLevels, ImageQuerySamples, ImageQueryFormat, ImageQueryOrder],
    ),
    family(QUERY.operands(&[PLAIN, ValueDef::new("level", INT)]), &[ImageQuerySizeLod]),
    family(
        row("The level of detail that sampling would use.")
            .effects(Effects::CONVERGENT)
            .operands(&[SAMPLED, COORDINATE])
            .results(TEXEL)
            .format(ARROW),
        &[ImageQueryLod],
    ),
];

/// `["Lod|ConstOffset"]`
fn parse_flags(parser: &mut dyn Parser<'_>) -> Parsed<Option<Attr>> {
    if !parser.eat("[") {
        return Ok(None);
    }
    let flags = ImageOperands(parser.enumerant(ImageOperands::DEF)?);
    parser
        .expect("]")
        .map(|()| Some(flags.to_attr(parser.context())))
}

fn print_flags(printer: &mut Printer<'_>, flags: Attr) {
    let flags = flags.as_enum(printer.context(), ImageOperands::DEF);
    printer.optional(flags, |printer, flags| {
        printer
            .text("[")
            .quoted_enumerant(ImageOperands::DEF, flags)
            .text("]")
    });
}

fn verify_access(op: Op<'_>, scope: &Scope<'_>) -> Checked {
    verify_operands(op, scope)?;
    let context = op.context();
    let image = op.operand(0).ty();
    let image = ImageType::of(
        context,
        types::SampledImage::of(context, image).map_or(image, |sampled| sampled.image),
    );
    let texel = types::component(
        context,
        op.results().next().unwrap_or_else(|| op.operand(2)).ty(),
    );
    let is_float = |ty: Type| types::is_scalar(context, ty).then(|| types::is_float(context, ty));
    match (
        image.and_then(|image| is_float(image.sampled_type)),
        is_float(texel),
    ) {
        (Some(holds_floats), Some(gets_floats)) => op.require(
            holds_floats == gets_floats,
            "needs texels of its image's sampled type",
        ),
        _ => Ok(()),
    }
}
