//! Turns colours into vectors, and their ops into SPIR-V's.

use crate::dialect::*;
use crate::transfer::Transfer;
use koine_ir::transform::{Conversion, Converter, Mapping, Pass};
use koine_ir::{Attr, Builder, Diagnostic, Elements, NewOp, OpId, OpName, Type, ValueId};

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
    let luminance = emit(converter, "spirv.Dot", &[color, weights], Type::F32);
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
    let scaled = affine(converter, color, (factor, 0.0));
    converter.replace(op, [scaled]);
    Ok(())
}

fn lower_convert(converter: &mut Converter<'_, '_>, op: OpId) -> Result<(), Diagnostic> {
    let context = converter.context();
    let convert = Convert::of(converter.op(op)).expect(RULE);
    if convert.color().ty() == convert.converted().ty() {
        return forward(converter, op);
    }
    let transfer = Transfer::towards(
        Rgb::of(context, convert.converted().ty())
            .expect(RULE)
            .space,
    );
    let color = converter.new_operands(op)[0];
    let dark = affine(converter, color, (transfer.slope, 0.0));
    let base = affine(converter, color, transfer.before);
    let power = with_scalar(converter, "spirv.GL.Pow", base, transfer.exponent);
    let bright = affine(converter, power, transfer.after);
    let knee = vector(converter, [transfer.knee; 3]);
    let is_dark = emit(
        converter,
        "spirv.FOrdLessThanEqual",
        &[color, knee],
        Type::vector(context, 3, Type::I1),
    );
    let converted = emit(
        converter,
        "spirv.Select",
        &[is_dark, dark, bright],
        vector_type(context),
    );
    converter.replace(op, [converted]);
    Ok(())
}

/// Inlines a copy of the region for each channel. Any colour ops in the copies are lowered next.
fn lower_map(converter: &mut Converter<'_, '_>, op: OpId) -> Result<(), Diagnostic> {
    let context = converter.context();
    let color = converter.new_operands(op)[0];
    let body = Map::of(converter.op(op)).expect(RULE).body().id();
    let channels = [0, 1, 2].map(|index| {
        let indices = Attr::array(context, [Attr::integer(context, Type::I32, index)]);
        let mut extract = start(converter, "spirv.CompositeExtract");
        let channel = converter.insert_value(
            extract
                .operand(color)
                .attr("indices", indices)
                .result(Type::F32),
        );
        let copy = converter.clone_region(body, &mut Mapping::new());
        let block = converter.region(copy).entry().expect(RULE).id();
        converter.inline_yielding(block, &[channel])[0]
    });
    let mapped = emit(
        converter,
        "spirv.CompositeConstruct",
        &channels,
        vector_type(context),
    );
    converter.replace(op, [mapped]);
    Ok(())
}

/// `color * factor + offset`, without the steps that change nothing.
fn affine(builder: &mut Builder<'_>, color: ValueId, (factor, offset): (f32, f32)) -> ValueId {
    let product = if factor == 1.0 {
        color
    } else {
        with_scalar(builder, "spirv.FMul", color, factor)
    };
    if offset == 0.0 {
        product
    } else {
        with_scalar(builder, "spirv.FAdd", product, offset)
    }
}

fn with_scalar(builder: &mut Builder<'_>, name: &str, color: ValueId, scalar: f32) -> ValueId {
    let splat = vector(builder, [scalar; 3]);
    emit(
        builder,
        name,
        &[color, splat],
        vector_type(builder.context()),
    )
}

fn vector(builder: &mut Builder<'_>, channels: [f32; 3]) -> ValueId {
    let context = builder.context();
    let bytes = channels.into_iter().flat_map(f32::to_le_bytes).collect();
    let ty = vector_type(context);
    let elements = Elements::from_bytes(context, Type::F32, bytes).expect("three floats");
    builder.insert_value(
        start(builder, "spirv.Constant")
            .attr("value", Attr::dense(context, ty, elements))
            .result(ty),
    )
}

fn emit(builder: &mut Builder<'_>, name: &str, operands: &[ValueId], ty: Type) -> ValueId {
    builder.insert_value(
        start(builder, name)
            .operands(operands.iter().copied())
            .result(ty),
    )
}

fn start<'c>(builder: &Builder<'c>, name: &str) -> NewOp<'c> {
    NewOp::named(
        builder.context(),
        OpName::new(builder.context(), name),
        builder.location(),
    )
}
