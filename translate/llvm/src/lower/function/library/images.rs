//! Images and samplers.

use super::Handler;
use crate::lower::function::call::Call;
use crate::lower::function::emit::{Emitter, Num, Val, ints, lanes};
use crate::lower::refusal::{Refusal, require};
use crate::shape::Shape;
use crate::types::Ty;
use koine_ir::{Context, Type, ValueId};
use koine_spirv::grammar::{
    Dim, ImageOperands, Opcode, SamplerAddressingMode, SamplerFilterMode, op,
};
use koine_spirv::instruction::Operand::Literal;
use koine_spirv::types::{Image, ImageArrayed, ImageSampling, SampledImage, regular};

/// What OpenCL's constants for a channel's type and order are above SPIR-V's.
const FIRST_DATA_TYPE: u64 = 0x10D0;
const FIRST_ORDER: u64 = 0x10B0;

/// The first argument of an image function.
#[derive(Clone, Copy)]
struct ImageArgument {
    id: ValueId,
    ty: Image,
}

impl ImageArgument {
    fn of(out: &Emitter, call: &Call<'_>) -> Result<Self, Refusal> {
        let (first, _) = call.split_first()?;
        let ty = Image::of(out.context, out.type_of(first.id)).ok_or_else(|| call.misuse())?;
        require(
            ty.sampling == ImageSampling::SingleSampled,
            "multisampled images are not supported",
        )?;
        Ok(Self { id: first.id, ty })
    }

    /// Its dimensions, and one for its layers.
    fn extent(self) -> u32 {
        let dimensions = if self.ty.dim == Dim::Buffer {
            1
        } else {
            self.ty.dim.0 + 1
        };
        dimensions + u32::from(self.ty.arrayed == ImageArrayed::Arrayed)
    }

    fn check_position(self, call: &Call<'_>, position: Num) -> Result<(), Refusal> {
        call.require(
            position.shape.width() == 32 && (self.extent()..=4).contains(&position.shape.lanes),
        )
    }
}

pub(super) fn find(name: &str) -> Option<Handler> {
    Some(match name {
        "read_imagef" | "read_imageh" | "read_imagei" | "read_imageui" => read,
        "write_imagef" | "write_imageh" | "write_imagei" | "write_imageui" => write,
        _ if name.starts_with("get_image_") => query,
        _ => return None,
    })
}

fn sampler_type(context: &Context) -> Type {
    regular(context, op::TypeSampler, &[]).expect("a sampler has no operands")
}

/// The sampler that a sum of `CLK_` constants stands for.
pub(super) fn constant_sampler(out: &mut Emitter, call: &Call<'_>) -> Result<Option<Val>, Refusal> {
    let ty = sampler_type(out.context);
    call.require(out.module.ty(call.result_type)? == ty)?;
    let (flags, _) = call.split_first()?;
    let flags = out.known(flags.id).ok_or_else(|| call.misuse())? as u32;
    let is_normalized = flags & 1;
    let addressing = SamplerAddressingMode((flags >> 1) & 7);
    call.require(addressing.0 <= SamplerAddressingMode::RepeatMirrored.0)?;
    let filter = if flags & 0x20 == 0 {
        SamplerFilterMode::Nearest
    } else {
        SamplerFilterMode::Linear
    };
    let operands = [
        Literal(addressing.0),
        Literal(is_normalized),
        Literal(filter.0),
    ];
    let declaration = out.module.instructions.declaration(
        op::ConstantSampler,
        ty,
        &operands,
        out.module.location,
    );
    let symbol = out
        .module
        .declarations
        .constant(declaration.expect("the grammar allows these operands"));
    Ok(Some(Val {
        id: out.constant(symbol, ty),
        ty: call.result_type,
    }))
}

/// Four channels, or one depth.
fn texel_shape(call: &Call<'_>, ty: Ty) -> Result<Shape, Refusal> {
    match ty {
        Ty::Number(shape) if shape.is_native() && matches!(shape.lanes, 1 | 4) => Ok(shape),
        _ => Err(call.misuse()),
    }
}

fn read(out: &mut Emitter, call: &Call<'_>) -> Result<Option<Val>, Refusal> {
    let image = ImageArgument::of(out, call)?;
    let shape = texel_shape(call, call.result_type)?;
    let texel = match call.arguments[1..] {
        [position] => {
            let position = out.as_ints(position)?;
            image.check_position(call, position)?;
            out.emit_number(op::ImageRead, shape, &[image.id.into(), position.id.into()])
        }
        [sampler, position, ref level @ ..] => {
            call.require(
                out.type_of(sampler.id) == sampler_type(out.context) && image.ty.dim != Dim::Buffer,
            )?;
            let position = out.as_number(position)?;
            image.check_position(call, position)?;
            let level = level_of_detail(out, level)?;
            let ty = SampledImage {
                image: out.type_of(image.id),
            }
            .to_type(out.context);
            let combined = out.emit(op::SampledImage, ty, &[image.id.into(), sampler.id.into()]);
            let operands = [
                combined.into(),
                position.id.into(),
                Literal(ImageOperands::Lod.0),
                level.into(),
            ];
            let channels = out.emit_number(op::ImageSampleExplicitLod, shape.times(4), &operands);
            if shape.lanes == 1 {
                lanes::lane(out, channels, 0)
            } else {
                channels
            }
        }
        [] => return Err(call.misuse()),
    };
    Ok(Some(texel.into()))
}

/// `arguments` are those after the position.
fn level_of_detail(out: &mut Emitter, arguments: &[Val]) -> Result<ValueId, Refusal> {
    let float = Shape::float(32);
    match *arguments {
        [] => Ok(out.splat(float, 0).id),
        [level] if level.ty == Ty::Number(float) => Ok(level.id),
        _ => Err(Refusal::new("sampling with gradients is not supported")),
    }
}

fn write(out: &mut Emitter, call: &Call<'_>) -> Result<Option<Val>, Refusal> {
    let image = ImageArgument::of(out, call)?;
    let [_, position, color] = call.exactly()?;
    image.check_position(call, out.as_ints(position)?)?;
    texel_shape(call, color.ty)?;
    out.act(
        op::ImageWrite,
        &[image.id.into(), position.id.into(), color.id.into()],
    );
    Ok(None)
}

fn query(out: &mut Emitter, call: &Call<'_>) -> Result<Option<Val>, Refusal> {
    let image = ImageArgument::of(out, call)?;
    let shape = call.result_shape()?;
    let positions: Vec<u32> = match &call.name["get_image_".len()..] {
        "channel_data_type" => {
            return Ok(Some(channel(
                out,
                image,
                op::ImageQueryFormat,
                FIRST_DATA_TYPE,
            )));
        }
        "channel_order" => return Ok(Some(channel(out, image, op::ImageQueryOrder, FIRST_ORDER))),
        "width" => vec![0],
        "height" => vec![1],
        "depth" => vec![2],
        "array_size" => vec![image.extent() - 1],
        // What lies beyond the image's dimensions is taken from the zeros.
        "dim" => (0..shape.lanes).collect(),
        _ => return Err(call.unsupported()),
    };
    let all = Shape::WORD.times(image.extent());
    let level = out.word(0);
    let sizes = match image.ty.dim {
        Dim::Buffer => out.emit_number(op::ImageQuerySize, all, &[image.id.into()]),
        _ => out.emit_number(
            op::ImageQuerySizeLod,
            all,
            &[image.id.into(), level.id.into()],
        ),
    };
    let zeros = out.splat(all, 0);
    let chosen = lanes::shuffle(out, sizes, zeros, &positions);
    Ok(Some(call.resized_to_result(out, chosen)?))
}

/// The answer to the query `opcode`, as one of OpenCL's constants from `first` on.
fn channel(out: &mut Emitter, image: ImageArgument, opcode: Opcode, first: u64) -> Val {
    let position = out.emit_number(opcode, Shape::WORD, &[image.id.into()]);
    ints::arithmetic_with(out, op::IAdd, position, first).into()
}
