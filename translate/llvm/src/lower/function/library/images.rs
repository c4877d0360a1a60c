//! Images and samplers.

use super::Handler;
use crate::lower::Lowered;
use crate::lower::constants::word;
use crate::lower::function::calls::Call;
use crate::lower::function::{Lowerer, Num, Val};
use crate::tree::Sign;
use crate::types::{Shape, Ty};
use koine_ir::{Attr, Type};
use koine_spirv::grammar::{Dim, ImageOperands, SamplerAddressingMode, SamplerFilterMode, op};
use koine_spirv::instruction::Operand::Literal;
use koine_spirv::types::{Image, ImageArrayed, ImageSampling, SampledImage, regular};

/// What OpenCL's constants for a channel's type and order are above SPIR-V's.
const FIRST_DATA_TYPE: u64 = 0x10D0;
const FIRST_ORDER: u64 = 0x10B0;

pub(super) fn find(name: &str) -> Option<Handler> {
    Some(match name {
        "read_imagef" | "read_imageh" | "read_imagei" | "read_imageui" => read,
        "write_imagef" | "write_imageh" | "write_imagei" | "write_imageui" => write,
        _ if name.starts_with("get_image_") => query,
        _ => return None,
    })
}

fn sampler_type(f: &Lowerer<'_, '_>) -> Type {
    regular(f.context, op::TypeSampler, &[]).expect("a sampler has no operands")
}

/// The sampler that a sum of `CLK_` constants stands for.
pub(super) fn constant_sampler(f: &mut Lowerer<'_, '_>, call: &Call<'_>) -> Lowered<Option<Val>> {
    let context = f.context;
    let ty = sampler_type(f);
    let bits = call
        .arguments
        .first()
        .and_then(|bits| f.known(bits.id))
        .filter(|bits| bits >> 1 & 7 <= 4);
    let is_sampler = f.shared.ty(call.result())? == ty;
    let bits = bits.filter(|_| is_sampler).ok_or_else(|| call.misuse())? as u32;
    let filter = if bits & 0x20 == 0 {
        SamplerFilterMode::Nearest
    } else {
        SamplerFilterMode::Linear
    };
    let attrs = [
        (
            "sampler_addressing_mode",
            SamplerAddressingMode(bits >> 1 & 7).to_attr(context),
        ),
        ("param", word(context, bits & 1)),
        ("sampler_filter_mode", filter.to_attr(context)),
        ("result_type", Attr::of_type(context, ty)),
    ];
    let symbol = f.shared.declare_constant("spirv.ConstantSampler", &attrs);
    Ok(Some(Val {
        id: f.constant(symbol, ty),
        ty: call.result(),
    }))
}

/// The first argument, with its type, and the others.
fn image<'c>(f: &Lowerer<'_, '_>, call: &'c Call<'_>) -> Lowered<(Val, Image, &'c [Val])> {
    let found = call
        .arguments
        .split_first()
        .and_then(|(&value, rest)| Some((value, Image::of(f.context, f.type_of(value.id))?, rest)));
    let found = found.ok_or_else(|| call.misuse())?;
    f.shared
        .require(
            found.1.sampling == ImageSampling::SingleSampled,
            "multisampled images are not supported",
        )
        .map(|()| found)
}

/// Its dimensions, and one for its layers.
fn extent(image: Image) -> u32 {
    let dimensions = if image.dim == Dim::Buffer {
        1
    } else {
        image.dim.0 + 1
    };
    dimensions + u32::from(image.arrayed == ImageArrayed::Arrayed)
}

fn coordinate(f: &Lowerer<'_, '_>, call: &Call<'_>, image: Image, value: Val) -> Lowered<Num> {
    let value = f.as_number(value)?;
    (value.shape.width() == 32 && (extent(image)..=4).contains(&value.shape.lanes))
        .then_some(value)
        .ok_or_else(|| call.misuse())
}

/// Four channels, or one depth.
fn texel(call: &Call<'_>, ty: Ty) -> Lowered<Shape> {
    ty.shape()
        .filter(|shape| shape.is_native() && matches!(shape.lanes, 1 | 4))
        .ok_or_else(|| call.misuse())
}

fn read(f: &mut Lowerer<'_, '_>, call: &Call<'_>) -> Lowered<Option<Val>> {
    let (value, image, rest) = image(f, call)?;
    let shape = texel(call, call.result())?;
    match *rest {
        [position] => {
            let position = coordinate(f, call, image, f.as_ints(position)?.into())?;
            Ok(Some(
                f.emit_number(op::ImageRead, shape, &[value.id.into(), position.id.into()])
                    .into(),
            ))
        }
        [sampler, position, ref level @ ..]
            if f.type_of(sampler.id) == sampler_type(f) && image.dim != Dim::Buffer =>
        {
            let position = coordinate(f, call, image, position)?;
            let float = Shape::float(32);
            let level = match *level {
                [] => f.splat(float, 0).id,
                [level] if level.ty == Ty::Number(float) => level.id,
                _ => return Err(f.error("sampling with gradients is not supported")),
            };
            let combined = SampledImage {
                image: f.type_of(value.id),
            }
            .to_type(f.context);
            let combined = f.emit(
                op::SampledImage,
                combined,
                &[value.id.into(), sampler.id.into()],
            );
            let operands = [
                combined.into(),
                position.id.into(),
                Literal(ImageOperands::Lod.0),
                level.into(),
            ];
            let channels = f.emit_number(op::ImageSampleExplicitLod, shape.times(4), &operands);
            Ok(Some(
                if shape.lanes == 1 {
                    f.lane(channels, 0)
                } else {
                    channels
                }
                .into(),
            ))
        }
        _ => Err(call.misuse()),
    }
}

fn write(f: &mut Lowerer<'_, '_>, call: &Call<'_>) -> Lowered<Option<Val>> {
    let (value, image, &[position, color]) = image(f, call)? else {
        return Err(call.misuse());
    };
    let position = coordinate(f, call, image, f.as_ints(position)?.into())?;
    texel(call, color.ty)?;
    f.act(
        op::ImageWrite,
        &[value.id.into(), position.id.into(), color.id.into()],
    );
    Ok(None)
}

fn query(f: &mut Lowerer<'_, '_>, call: &Call<'_>) -> Lowered<Option<Val>> {
    let (value, image, _) = image(f, call)?;
    let shape = call.result().shape().ok_or_else(|| call.misuse())?;
    let mut channel = |opcode, first| {
        let position = f.emit_number(opcode, Shape::WORD, &[value.id.into()]);
        Ok(Some(f.arithmetic_with(op::IAdd, position, first).into()))
    };
    let positions: Vec<u32> = match &call.name["get_image_".len()..] {
        "channel_data_type" => return channel(op::ImageQueryFormat, FIRST_DATA_TYPE),
        "channel_order" => return channel(op::ImageQueryOrder, FIRST_ORDER),
        "width" => vec![0],
        "height" => vec![1],
        "depth" => vec![2],
        "array_size" => vec![extent(image) - 1],
        // What lies beyond the image's dimensions is taken from the zeros.
        "dim" => (0..shape.lanes).collect(),
        _ => return Err(call.unsupported()),
    };
    let all = Shape::WORD.times(extent(image));
    let level = f.word(0);
    let sizes = match image.dim {
        Dim::Buffer => f.emit_number(op::ImageQuerySize, all, &[value.id.into()]),
        _ => f.emit_number(
            op::ImageQuerySizeLod,
            all,
            &[value.id.into(), level.id.into()],
        ),
    };
    let zeros = f.splat(all, 0);
    let chosen = f.shuffle(sizes, zeros, &positions);
    Ok(Some(f.resize(chosen, shape.width(), Sign::Unsigned).into()))
}
