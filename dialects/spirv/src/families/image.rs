//! Sampling, reading, writing and querying images.

use super::family::*;
use crate::constraints::*;
use crate::form::verify_operands;
use crate::grammar::ImageOperands;
use crate::types::{self, Image, SampledImage};
use koine_ir::definition::{Derivation, Directive};
use koine_ir::print::Printer;
use koine_ir::syntax::{Parsed, Parser};
use koine_ir::verify::Scope;
use koine_ir::{Attr, Diagnostic, Op};

const TWO: &str = "$image `,` $coordinate custom<Flags>($image_operands) (`,` $arguments^)? attr-dict \
    `:` type($image) `,` type($coordinate) (`,` type($arguments)^)? `->` type($result)";
const THREE: &str = "$image `,` $coordinate `,` $third custom<Flags>($image_operands) (`,` $arguments^)? attr-dict \
    `:` type($image) `,` type($coordinate) `,` type($third) (`,` type($arguments)^)? `->` type($result)";

const FLAGS: &[Directive] = &[Directive::new("Flags", parse_flags, print_flags)];

const IMAGE_OF: Derivation = Derivation::new("the image type of", |context, ty| {
    Some(SampledImage::of(context, ty)?.image)
});

instructions! {
    in op;

    /// Samples an image at a level of detail that derivatives give.
    [ImageSampleImplicitLod, ImageSampleProjImplicitLod, ImageSparseSampleImplicitLod]
    SampleImplicit(
        image: SAMPLED_IMAGE,
        coordinate: NUMBERS,
        variadic arguments: VALUE,
    ) -> (result: VALUE) {
        properties(image_operands: Option<ImageOperands>),
        effects(READ | CONVERGENT),
        directives(FLAGS),
        format(TWO),
        verify(|op, scope| verify_access(*op, scope)),
    }

    /// Samples an image at a given level of detail.
    [ImageSampleExplicitLod, ImageSampleProjExplicitLod, ImageSparseSampleExplicitLod]
    SampleExplicit(
        image: SAMPLED_IMAGE,
        coordinate: NUMBERS,
        variadic arguments: VALUE,
    ) -> (result: VALUE) {
        properties(image_operands: ImageOperands),
        effects(READ),
        directives(FLAGS),
        format(TWO),
        verify(|op, scope| verify_explicit(*op, scope, op.image_operands())),
    }

    /// Samples an image at a level of detail that derivatives give.
    [ImageSampleDrefImplicitLod, ImageSampleProjDrefImplicitLod, ImageSparseSampleDrefImplicitLod]
    CompareImplicit(
        image: SAMPLED_IMAGE,
        coordinate: NUMBERS,
        third: FLOAT,
        variadic arguments: VALUE,
    ) -> (result: VALUE) {
        properties(image_operands: Option<ImageOperands>),
        effects(READ | CONVERGENT),
        directives(FLAGS),
        format(THREE),
        verify(|op, scope| verify_access(*op, scope)),
    }

    /// Samples an image at a given level of detail.
    [ImageSampleDrefExplicitLod, ImageSampleProjDrefExplicitLod, ImageSparseSampleDrefExplicitLod]
    CompareExplicit(
        image: SAMPLED_IMAGE,
        coordinate: NUMBERS,
        third: FLOAT,
        variadic arguments: VALUE,
    ) -> (result: VALUE) {
        properties(image_operands: ImageOperands),
        effects(READ),
        directives(FLAGS),
        format(THREE),
        verify(|op, scope| verify_explicit(*op, scope, op.image_operands())),
    }

    /// Gathers one component, or one depth comparison, from each of four texels.
    [ImageGather, ImageSparseGather]
    Gather(
        image: SAMPLED_IMAGE,
        coordinate: NUMBERS,
        third: INT,
        variadic arguments: VALUE,
    ) -> (result: VALUE) {
        properties(image_operands: Option<ImageOperands>),
        effects(READ),
        directives(FLAGS),
        format(THREE),
        verify(|op, scope| verify_access(*op, scope)),
    }

    /// Gathers one component, or one depth comparison, from each of four texels.
    [ImageDrefGather, ImageSparseDrefGather]
    GatherCompare(
        image: SAMPLED_IMAGE,
        coordinate: NUMBERS,
        third: FLOAT,
        variadic arguments: VALUE,
    ) -> (result: VALUE) {
        properties(image_operands: Option<ImageOperands>),
        effects(READ),
        directives(FLAGS),
        format(THREE),
        verify(|op, scope| verify_access(*op, scope)),
    }

    /// Reads a texel without a sampler.
    [ImageFetch, ImageSparseFetch]
    Fetch(image: IMAGE, coordinate: NUMBERS, variadic arguments: VALUE) -> (result: VALUE) {
        properties(image_operands: Option<ImageOperands>),
        effects(READ),
        directives(FLAGS),
        format(TWO),
        verify(|op, scope| verify_access(*op, scope)),
    }

    /// Reads a texel without a sampler.
    [ImageRead, ImageSparseRead]
    Read(image: IMAGE, coordinate: NUMBERS, variadic arguments: VALUE) -> (result: VALUE) {
        properties(image_operands: Option<ImageOperands>),
        // Another invocation may write to a storage image at any time, so two reads are not the same.
        effects(READ | ALLOCATE),
        directives(FLAGS),
        format(TWO),
        verify(|op, scope| verify_access(*op, scope)),
    }

    /// Writes a texel.
    [ImageWrite]
    Write(image: IMAGE, coordinate: NUMBERS, texel: NUMBERS, variadic arguments: VALUE) {
        properties(image_operands: Option<ImageOperands>),
        effects(WRITE),
        directives(FLAGS),
        format("$image `,` $coordinate `,` $texel custom<Flags>($image_operands) (`,` $arguments^)? attr-dict \
            `:` type($image) `,` type($coordinate) `,` type($texel) (`,` type($arguments)^)?"),
        verify(|op, scope| verify_access(*op, scope)),
    }

    /// The image of a sampled image.
    [Image]
    WithoutSampler(image: SAMPLED_IMAGE) -> (result: IMAGE = image via IMAGE_OF) {
        effects(PURE),
        format("$image attr-dict `:` type($image)"),
    }

    /// Pairs an image with a sampler. The result can be used only in the same block.
    [SampledImage]
    WithSampler(image: IMAGE, sampler: VALUE) -> (result: SAMPLED_IMAGE) {
        traits(BLOCK_LOCAL),
        effects(PURE),
        format(ARROW),
    }.for_any_type()

    /// Tells something about an image.
    [ImageQuerySize, ImageQueryLevels, ImageQuerySamples, ImageQueryFormat, ImageQueryOrder]
    Query(image: IMAGE) -> (result: INTS) {
        effects(PURE),
        format(ARROW),
    }

    /// Tells something about an image.
    [ImageQuerySizeLod]
    QueryAtLevel(image: IMAGE, level: INT) -> (result: INTS) {
        effects(PURE),
        format(ARROW),
    }

    /// The level of detail that sampling would use.
    [ImageQueryLod]
    QueryLevel(image: SAMPLED_IMAGE, coordinate: NUMBERS) -> (result: VALUE) {
        effects(CONVERGENT),
        format(ARROW),
    }
}

/// `["Lod|ConstOffset"]`
fn parse_flags(parser: &mut dyn Parser<'_>) -> Parsed<Option<Attr>> {
    if !parser.eat("[") {
        return Ok(None);
    }
    let flags = ImageOperands(parser.enumerant(ImageOperands::DEF)?);
    parser.expect("]")?;
    Ok(Some(flags.to_attr(parser.context())))
}

fn print_flags(printer: &mut Printer<'_>, flags: Attr) {
    if let Some(flags) = flags.as_enum(printer.context(), ImageOperands::DEF) {
        printer
            .text("[")
            .quoted_enumerant(ImageOperands::DEF, flags)
            .text("]");
    }
}

fn verify_explicit(op: Op<'_>, scope: &Scope<'_>, flags: ImageOperands) -> Result<(), Diagnostic> {
    let has_level = flags.contains(ImageOperands::Lod) || flags.contains(ImageOperands::Grad);
    op.require(has_level, "needs `Lod` or `Grad`")?;
    verify_access(op, scope)
}

fn verify_access(op: Op<'_>, scope: &Scope<'_>) -> Result<(), Diagnostic> {
    verify_operands(op, scope)?;
    let context = op.context();
    let handle = op.operand(0).ty();
    let image = SampledImage::of(context, handle).map_or(handle, |sampled| sampled.image);
    let Some(image) = Image::of(context, image) else {
        return Ok(());
    };
    let texel = op.results().next().unwrap_or_else(|| op.operand(2));
    let channel = types::component(context, texel.ty());
    if !types::is_scalar(context, image.sampled_type) || !types::is_scalar(context, channel) {
        return Ok(());
    }
    let agrees = types::is_float(context, image.sampled_type) == types::is_float(context, channel);
    op.require(agrees, "needs texels of its image's sampled type")
}
