//! Turns colours into vectors, and their ops into SPIR-V's.

use crate::dialect::{
    Channels, Constant, Convert, DIALECT, FromVector, Luminance, Map, Rgb, Scale, ToVector,
    vector_type,
};
use crate::transfer::{Affine, Transfer};
use koine_ir::transform::{Conversion, Converter, Mapping, Pass};
use koine_ir::{Attr, Builder, Diagnostic, Elements, OpId, Type, ValueId};
use koine_spirv::ops as spirv;

/// `--lower-color`
pub static LOWER: Pass = Pass::new(
    "lower-color",
    "Turns colours into SPIR-V vectors.",
    |module, _| {
        Conversion::new()
            .illegal_dialect(&DIALECT)
            .types(|context, ty| Rgb::of(context, ty).map(|_| vector_type(context)))
            .rule(Constant::DEF, lower_constant)
            .rule(FromVector::DEF, forward)
            .rule(ToVector::DEF, forward)
            .rule(Convert::DEF, lower_convert)
            .rule(Luminance::DEF, lower_luminance)
            .rule(Scale::DEF, lower_scale)
            .rule(Map::DEF, lower_map)
            .run(module)
    },
);

const RULE: &str = "a rule gets a verified op of its own definition";

fn lower_luminance(converter: &mut Converter<'_, '_>, op: OpId) -> Result<(), Diagnostic> {
    let color = converter.new_operands(op)[0];
    let weights = vector(converter, [0.2126, 0.7152, 0.0722]);
    let luminance = spirv::Dot::build(converter, color, weights);
    converter.replace(op, [luminance]);
    Ok(())
}

fn forward(converter: &mut Converter<'_, '_>, op: OpId) -> Result<(), Diagnostic> {
    let operands = converter.new_operands(op);
    converter.replace(op, operands);
    Ok(())
}

fn lower_constant(converter: &mut Converter<'_, '_>, op: OpId) -> Result<(), Diagnostic> {
    let Channels { red, green, blue } = Constant::of(converter.op(op)).expect(RULE).value();
    let constant = vector(converter, [red, green, blue]);
    converter.replace(op, [constant]);
    Ok(())
}

fn lower_scale(converter: &mut Converter<'_, '_>, op: OpId) -> Result<(), Diagnostic> {
    let factor = Scale::of(converter.op(op)).expect(RULE).factor();
    let color = converter.new_operands(op)[0];
    let scaled = affine(converter, color, Affine::scale(factor));
    converter.replace(op, [scaled]);
    Ok(())
}

fn lower_convert(converter: &mut Converter<'_, '_>, op: OpId) -> Result<(), Diagnostic> {
    let context = converter.context();
    let convert = Convert::of(converter.op(op)).expect(RULE);
    if convert.color().ty() == convert.converted().ty() {
        return forward(converter, op);
    }
    let target = Rgb::of(context, convert.converted().ty()).expect(RULE);
    let transfer = Transfer::towards(target.space);
    let color = converter.new_operands(op)[0];
    let dark = affine(converter, color, Affine::scale(transfer.slope));
    let base = affine(converter, color, transfer.before);
    let exponent = vector(converter, [transfer.exponent; 3]);
    let power = spirv::glsl::Pow::build(converter, base, exponent);
    let bright = affine(converter, power, transfer.after);
    let knee = vector(converter, [transfer.knee; 3]);
    let is_dark = spirv::FOrdLessThanEqual::build(converter, color, knee);
    let converted = spirv::Select::build(converter, is_dark, dark, bright);
    converter.replace(op, [converted]);
    Ok(())
}

/// Inlines a copy of the region for each channel. Any colour ops in the copies are lowered next.
fn lower_map(converter: &mut Converter<'_, '_>, op: OpId) -> Result<(), Diagnostic> {
    let context = converter.context();
    let color = converter.new_operands(op)[0];
    let body = Map::of(converter.op(op)).expect(RULE).body().id();
    let mut channels = Vec::new();
    for index in 0..3 {
        let channel = spirv::CompositeExtract::build(converter, color, Type::F32, vec![index]);
        let copy = converter.clone_region(body, &mut Mapping::new());
        let block = converter.region(copy).entry().expect(RULE).id();
        channels.push(converter.inline_yielding(block, &[channel])[0]);
    }
    let mapped = spirv::CompositeConstruct::build(converter, &channels, vector_type(context));
    converter.replace(op, [mapped]);
    Ok(())
}

/// `color * factor + offset`, without the steps that change nothing.
fn affine(builder: &mut Builder<'_>, mut color: ValueId, line: Affine) -> ValueId {
    if line.factor != 1.0 {
        let factor = vector(builder, [line.factor; 3]);
        color = spirv::FMul::build(builder, color, factor);
    }
    if line.offset != 0.0 {
        let offset = vector(builder, [line.offset; 3]);
        color = spirv::FAdd::build(builder, color, offset);
    }
    color
}

fn vector(builder: &mut Builder<'_>, channels: [f32; 3]) -> ValueId {
    let context = builder.context();
    let bytes = channels.into_iter().flat_map(f32::to_le_bytes).collect();
    let ty = vector_type(context);
    let elements = Elements::from_bytes(context, Type::F32, bytes).expect("three floats");
    spirv::Constant::build(builder, ty, Attr::dense(context, ty, elements))
}
