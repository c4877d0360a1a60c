//! Casts, and the rounding and saturation that a conversion can have.

use super::{Lowerer, Num, Val};
use crate::lower::Lowered;
use crate::tree::{Cast, Instruction, Metadata, Sign};
use crate::types::{Shape, Ty};
use koine_ir::Attr;
use koine_spirv::attributes::decoration_key;
use koine_spirv::grammar::{Decoration, FPRoundingMode, Opcode, op};

/// What a conversion does with a value that its result cannot hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Inexact {
    pub(super) rounding: Option<FPRoundingMode>,
    pub(super) saturates: bool,
}

impl<'a> Lowerer<'_, 'a> {
    pub(super) fn cast(&mut self, cast: Cast, instruction: &'a Instruction) -> Lowered<Val> {
        let value = self.address(&instruction.operands[0])?;
        self.cast_value(cast, value, instruction)
    }

    /// Casts `value` to the type of `instruction`.
    pub(super) fn cast_value(
        &mut self,
        cast: Cast,
        value: Val,
        instruction: &Instruction,
    ) -> Lowered<Val> {
        let to = instruction.ty;
        self.shared.ty(to)?;
        if cast != Cast::AddressSpace {
            self.well_placed(value)?;
        }
        let is_int = |shape: Shape| shape.lanes == 1 && !shape.is_float();
        let result = match (cast, value.ty, to) {
            (Cast::Bits, from, _) if from == to => Some(value),
            (Cast::AddressSpace, Ty::Pointer(_), Ty::Pointer(class)) => {
                Some(self.move_pointer(value, class)?)
            }
            (Cast::PointerToInt, Ty::Pointer(_), Ty::Number(shape)) if is_int(shape) => {
                let whole = self.emit_number(
                    op::ConvertPtrToU,
                    Shape::int(shape.native_width()),
                    &[value.id.into()],
                );
                Some(self.resize(whole, shape.width(), Sign::Unsigned).into())
            }
            (Cast::IntToPointer, Ty::Number(shape), Ty::Pointer(_)) if is_int(shape) => {
                let bits = self.native(
                    Num {
                        id: value.id,
                        shape,
                    },
                    Sign::Unsigned,
                );
                let ty = self.shared.deduced(to, self.node(instruction))?;
                Some(Val {
                    id: self.emit(op::ConvertUToPtr, ty, &[bits.id.into()]),
                    ty: to,
                })
            }
            (_, Ty::Number(shape), Ty::Number(to)) => {
                let inexact = self.decorated_inexact(instruction)?;
                self.cast_number(
                    cast,
                    Num {
                        id: value.id,
                        shape,
                    },
                    to,
                    inexact,
                )
                .map(Val::from)
            }
            _ => None,
        };
        result.ok_or_else(|| {
            self.error(format!(
                "this cast cannot turn {} into {}",
                self.types.describe(value.ty),
                self.types.describe(to)
            ))
        })
    }

    /// `None` if `cast` is not between these shapes.
    pub(super) fn cast_number(
        &mut self,
        cast: Cast,
        value: Num,
        to: Shape,
        inexact: Inexact,
    ) -> Option<Num> {
        let from = value.shape;
        if cast == Cast::Bits {
            return self.reinterpret(value, to);
        }
        let order = to.width().cmp(&from.width());
        Some(match (cast, from.is_float(), to.is_float()) {
            _ if from.lanes != to.lanes || inexact.saturates && !to.is_native() => return None,
            (Cast::Truncate, false, false) if order.is_lt() && inexact.saturates => {
                let value = self.native(value, Sign::Unsigned);
                self.convert(op::UConvert, value, to, inexact)
            }
            (Cast::Truncate, false, false) if order.is_lt() => {
                self.resize(value, to.width(), Sign::Unsigned)
            }
            (Cast::Extend(sign), false, false) if order.is_gt() => {
                self.resize(value, to.width(), sign)
            }
            (Cast::FloatTruncate, true, true) if order.is_lt() => {
                self.convert(op::FConvert, value, to, inexact)
            }
            (Cast::FloatExtend, true, true) if order.is_gt() => {
                self.convert(op::FConvert, value, to, inexact)
            }
            (Cast::FloatToInt(sign), true, false) => {
                let whole = self.convert(
                    sign.pick(op::ConvertFToS, op::ConvertFToU),
                    value,
                    to.ints(to.native_width()),
                    inexact,
                );
                self.resize(whole, to.width(), Sign::Unsigned)
            }
            (Cast::IntToFloat(sign), false, true) => {
                let value = self.native(value, sign);
                self.convert(
                    sign.pick(op::ConvertSToF, op::ConvertUToF),
                    value,
                    to,
                    inexact,
                )
            }
            _ => return None,
        })
    }

    /// A conversion, with the decorations that mean something for it.
    pub(super) fn convert(
        &mut self,
        opcode: Opcode,
        value: Num,
        to: Shape,
        inexact: Inexact,
    ) -> Num {
        let result = self.apply(opcode, to, &[value]);
        let has_floats = to.is_float() || value.shape.is_float();
        if let Some(mode) = inexact.rounding.filter(|_| has_floats) {
            self.annotate(
                result.id,
                decoration_key(Decoration::FPRoundingMode),
                mode.to_attr(self.context),
            );
        }
        if inexact.saturates
            && !to.is_float()
            && !matches!(opcode, op::SatConvertSToU | op::SatConvertUToS)
        {
            self.annotate(
                result.id,
                decoration_key(Decoration::SaturatedConversion),
                Attr::UNIT,
            );
        }
        result
    }

    /// What `!spirv.Decorations` says. Its other decorations are only hints.
    pub(super) fn decorated_inexact(&self, instruction: &Instruction) -> Lowered<Inexact> {
        const MOST: usize = 64;
        let unit = self.shared.unit;
        let mut inexact = Inexact::default();
        let nodes = instruction
            .decorations
            .as_ref()
            .map_or(&[][..], |list| unit.items(list));
        self.shared.require(
            nodes.len() <= MOST,
            "this instruction has too many decorations",
        )?;
        for node in nodes {
            let [Metadata::Number(decoration), operands @ ..] = unit.items(node) else {
                continue;
            };
            match (Decoration(*decoration), operands) {
                (Decoration::FPRoundingMode, &[Metadata::Number(mode @ 0..=3)]) => {
                    inexact.rounding = Some(FPRoundingMode(mode))
                }
                (Decoration::FPRoundingMode, _) => {
                    return Err(self.error("this is not a rounding mode"));
                }
                (Decoration::SaturatedConversion, _) => inexact.saturates = true,
                _ => {}
            }
        }
        Ok(inexact)
    }

    /// The same bits as another shape. `None` if they are not as many, or are too many of an odd width.
    pub(super) fn reinterpret(&mut self, value: Num, to: Shape) -> Option<Num> {
        let from = value.shape;
        if from == to || from.bits() != to.bits() {
            return Some(value).filter(|_| from == to);
        }
        if from.is_native() && to.is_native() {
            return Some(self.apply(op::Bitcast, to, &[value]));
        }
        // SPIR-V's bitcast would take in the spare bits, so the lanes go through one integer.
        let whole = Some(Shape::int(from.bits())).filter(|whole| whole.width() <= 64)?;
        let packed = self.pack(value, whole);
        Some(self.unpack(packed, to))
    }

    /// The bits of floats, or floats from their bits.
    pub(super) fn bitcast(&mut self, value: Num, to: Shape) -> Num {
        if value.shape == to {
            value
        } else {
            self.apply(op::Bitcast, to, &[value])
        }
    }

    fn pack(&mut self, value: Num, whole: Shape) -> Num {
        let width = value.shape.width();
        let mut packed = None;
        let value = self.bitcast(value, value.shape.ints(width));
        for position in 0..value.shape.lanes {
            let lane = self.lane(value, position);
            packed = Some(self.append_bits(packed, lane, position * width, whole));
        }
        packed.unwrap_or(value)
    }

    /// `low`, if there is one, with `part` put in from bit `offset` on.
    pub(super) fn append_bits(
        &mut self,
        low: Option<Num>,
        part: Num,
        offset: u32,
        whole: Shape,
    ) -> Num {
        let part = self.resize(part, whole.width(), Sign::Unsigned);
        let Some(low) = low else { return part };
        let part = self.arithmetic_with(op::ShiftLeftLogical, part, offset.into());
        self.arithmetic(op::BitwiseOr, low, part)
    }

    /// The `width` bits of `whole` from bit `offset` on.
    pub(super) fn bit_field(&mut self, whole: Num, offset: u32, width: u32) -> Num {
        let shifted = if offset == 0 {
            whole
        } else {
            self.arithmetic_with(op::ShiftRightLogical, whole, offset.into())
        };
        self.resize(shifted, width, Sign::Unsigned)
    }

    fn unpack(&mut self, packed: Num, to: Shape) -> Num {
        let lanes: Vec<_> = (0..to.lanes)
            .map(|position| self.bit_field(packed, position * to.width(), to.width()))
            .collect();
        let bits = self.vector(&lanes);
        self.bitcast(bits, to)
    }
}
