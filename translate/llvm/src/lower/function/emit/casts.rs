//! Casts, and the rounding and saturation that a conversion can have.

use super::{Emitter, Num, Val, ints, lanes, pointers};
use crate::lower::refusal::{Refusal, require};
use crate::shape::{Scalar, Shape};
use crate::tree::{Cast, Instruction, Metadata, Sign, Unit};
use crate::types::Ty;
use koine_ir::Attr;
use koine_spirv::attributes::decoration_key;
use koine_spirv::grammar::{Decoration, FPRoundingMode, Opcode, op};

/// What a conversion does with a value that its result cannot hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Inexact {
    pub(crate) rounding: Option<FPRoundingMode>,
    pub(crate) saturates: bool,
}

impl Inexact {
    /// What the `!spirv.Decorations` of `instruction` say. Their other decorations are only hints.
    pub(crate) fn of(unit: &Unit, instruction: &Instruction) -> Result<Self, Refusal> {
        const MOST: usize = 64;
        let mut inexact = Self::default();
        let Some(list) = &instruction.decorations else {
            return Ok(inexact);
        };
        require(
            unit.items(list).len() <= MOST,
            "this instruction has too many decorations",
        )?;
        for node in unit.items(list) {
            let [Metadata::Number(decoration), operands @ ..] = unit.items(node) else {
                continue;
            };
            match (Decoration(*decoration), operands) {
                (Decoration::FPRoundingMode, &[Metadata::Number(mode @ 0..=3)]) => {
                    inexact.rounding = Some(FPRoundingMode(mode))
                }
                (Decoration::FPRoundingMode, _) => {
                    return Err(Refusal::new("this is not a rounding mode"));
                }
                (Decoration::SaturatedConversion, _) => inexact.saturates = true,
                _ => {}
            }
        }
        Ok(inexact)
    }
}

/// Casts `value` to the type of `instruction`.
pub(crate) fn cast(
    out: &mut Emitter,
    cast: Cast,
    value: Val,
    instruction: &Instruction,
) -> Result<Val, Refusal> {
    let to = instruction.ty;
    out.module.ty(to)?;
    if cast != Cast::AddressSpace {
        pointers::check_class(out, value)?;
    }
    match (cast, value.ty, to) {
        (Cast::Bits, from, _) if from == to => Ok(value),
        (Cast::AddressSpace, Ty::Pointer(_), Ty::Pointer(class)) => {
            pointers::move_to_class(out, value, class)
        }
        (Cast::PointerToInt, Ty::Pointer(_), Ty::Number(shape)) if shape.is_one_int() => {
            let whole = out.emit_number(
                op::ConvertPtrToU,
                Shape::int(shape.native_width()),
                &[value.id.into()],
            );
            Ok(ints::resize(out, whole, shape.width(), Sign::Unsigned).into())
        }
        (Cast::IntToPointer, Ty::Number(shape), Ty::Pointer(_)) if shape.is_one_int() => {
            let bits = ints::as_index(out, value)?;
            let lowered = out.deduced_result(to, instruction)?;
            let id = out.emit(op::ConvertUToPtr, lowered, &[bits.id.into()]);
            Ok(Val { id, ty: to })
        }
        (_, Ty::Number(_), Ty::Number(shape)) => {
            let inexact = Inexact::of(out.module.unit, instruction)?;
            match cast_number(out, cast, out.as_number(value)?, shape, inexact) {
                Some(result) => Ok(result.into()),
                None => Err(impossible(out, value.ty, to)),
            }
        }
        _ => Err(impossible(out, value.ty, to)),
    }
}

pub(crate) fn impossible(out: &Emitter, from: Ty, to: Ty) -> Refusal {
    Refusal::new(format!(
        "this cast cannot turn {} into {}",
        out.types.describe(from),
        out.types.describe(to)
    ))
}

/// `None` if `cast` is not between these shapes.
pub(crate) fn cast_number(
    out: &mut Emitter,
    cast: Cast,
    value: Num,
    to: Shape,
    inexact: Inexact,
) -> Option<Num> {
    if cast == Cast::Bits {
        return reinterpret(out, value, to);
    }
    let from = value.shape;
    if from.lanes != to.lanes || inexact.saturates && !to.is_native() {
        return None;
    }
    let narrows = to.width() < from.width();
    let widens = to.width() > from.width();
    Some(match (cast, from.scalar, to.scalar) {
        (Cast::Truncate, Scalar::Int(_), Scalar::Int(_)) if narrows && inexact.saturates => {
            let value = ints::native(out, value, Sign::Unsigned);
            convert(out, op::UConvert, value, to, inexact)
        }
        (Cast::Truncate, Scalar::Int(_), Scalar::Int(width)) if narrows => {
            ints::resize(out, value, width, Sign::Unsigned)
        }
        (Cast::Extend(sign), Scalar::Int(_), Scalar::Int(width)) if widens => {
            ints::resize(out, value, width, sign)
        }
        (Cast::FloatTruncate, Scalar::Float(_), Scalar::Float(_)) if narrows => {
            convert(out, op::FConvert, value, to, inexact)
        }
        (Cast::FloatExtend, Scalar::Float(_), Scalar::Float(_)) if widens => {
            convert(out, op::FConvert, value, to, inexact)
        }
        (Cast::FloatToInt(sign), Scalar::Float(_), Scalar::Int(width)) => {
            let opcode = sign.pick(op::ConvertFToS, op::ConvertFToU);
            let whole = convert(out, opcode, value, to.ints(to.native_width()), inexact);
            ints::resize(out, whole, width, Sign::Unsigned)
        }
        (Cast::IntToFloat(sign), Scalar::Int(_), Scalar::Float(_)) => {
            let opcode = sign.pick(op::ConvertSToF, op::ConvertUToF);
            let value = ints::native(out, value, sign);
            convert(out, opcode, value, to, inexact)
        }
        _ => return None,
    })
}

/// A conversion, with the decorations that mean something for it.
pub(crate) fn convert(
    out: &mut Emitter,
    opcode: Opcode,
    value: Num,
    to: Shape,
    inexact: Inexact,
) -> Num {
    let result = out.apply(opcode, to, &[value]);
    if let Some(mode) = inexact.rounding
        && (to.is_float() || value.shape.is_float())
    {
        out.annotate(
            result.id,
            decoration_key(Decoration::FPRoundingMode),
            mode.to_attr(out.context),
        );
    }
    let always_saturates = matches!(opcode, op::SatConvertSToU | op::SatConvertUToS);
    if inexact.saturates && !to.is_float() && !always_saturates {
        out.annotate(
            result.id,
            decoration_key(Decoration::SaturatedConversion),
            Attr::UNIT,
        );
    }
    result
}

/// The same bits as another shape. `None` if they are not as many, or are too many of an odd width.
pub(super) fn reinterpret(out: &mut Emitter, value: Num, to: Shape) -> Option<Num> {
    let from = value.shape;
    if from.bits() != to.bits() {
        return None;
    }
    if from == to || from.is_native() && to.is_native() {
        return Some(bitcast(out, value, to));
    }
    // SPIR-V's bitcast would take in the spare bits, so the lanes go through one integer.
    if from.bits() > 64 {
        return None;
    }
    let packed = pack(out, value);
    Some(unpack(out, packed, to))
}

/// The bits of floats, or floats from their bits.
pub(crate) fn bitcast(out: &mut Emitter, value: Num, to: Shape) -> Num {
    if value.shape == to {
        return value;
    }
    out.apply(op::Bitcast, to, &[value])
}

/// Integers with the bits of each lane of `value`.
pub(crate) fn to_bits(out: &mut Emitter, value: Num) -> Num {
    bitcast(out, value, value.shape.ints(value.shape.width()))
}

/// One integer with the bits of all lanes, the first one lowest.
fn pack(out: &mut Emitter, value: Num) -> Num {
    let shape = value.shape;
    let bits = to_bits(out, value);
    let mut packed = None;
    for position in 0..shape.lanes {
        let lane = lanes::lane(out, bits, position);
        packed = Some(ints::append_bits(
            out,
            packed,
            lane,
            position * shape.width(),
            Shape::int(shape.bits()),
        ));
    }
    packed.expect("a shape has a lane")
}

fn unpack(out: &mut Emitter, packed: Num, to: Shape) -> Num {
    let mut fields = Vec::new();
    for position in 0..to.lanes {
        fields.push(ints::bit_field(
            out,
            packed,
            position * to.width(),
            to.width(),
        ));
    }
    let bits = lanes::vector(out, &fields);
    bitcast(out, bits, to)
}
