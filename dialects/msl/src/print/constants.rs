//! The spelling of constants. Each has exactly the type and the bits that the IR gives it.

use super::Printer;
use crate::types::is_vector;
use koine_core::types::{Matrix, Scalar};
use koine_core::{ConstantValue, Number};
use koine_ir::limits::with_stack;
use koine_ir::{Attr, Type};

impl Printer<'_> {
    pub(super) fn constant(&mut self, value: Attr, ty: Type) -> &mut Self {
        match ConstantValue::of(self.context, value, ty) {
            Some(ConstantValue::Scalar(number)) => self.number(number),
            Some(ConstantValue::Vector(mut lanes)) => {
                if lanes.iter().all(|&lane| lane == lanes[0]) {
                    lanes.truncate(1);
                }
                self.ty(ty).text("(").list(lanes, Self::number).text(")")
            }
            Some(ConstantValue::Composite(elements)) => {
                self.open_composite(ty);
                with_stack(|| {
                    self.list(elements, |printer, (element, ty)| {
                        printer.constant(element, ty)
                    });
                });
                self.close_composite(ty)
            }
            Some(ConstantValue::Zero) | None => self.zero(ty),
        }
    }

    fn zero(&mut self, ty: Type) -> &mut Self {
        let Some(matrix) = Matrix::of(self.context, ty) else {
            return self.ty(ty).text("{}");
        };
        let diagonal = Number::from_bits(matrix.scalar, 0);
        self.ty(ty).text("(").number(diagonal).text(")")
    }

    /// What stands before the elements of a new `ty`.
    pub(super) fn open_composite(&mut self, ty: Type) -> &mut Self {
        let bracket = if self.has_constructor(ty) { "(" } else { "{" };
        self.ty(ty).text(bracket)
    }

    pub(super) fn close_composite(&mut self, ty: Type) -> &mut Self {
        self.text(if self.has_constructor(ty) { ")" } else { "}" })
    }

    fn has_constructor(&self, ty: Type) -> bool {
        is_vector(self.context, ty) || Matrix::of(self.context, ty).is_some()
    }

    pub(super) fn number(&mut self, number: Number) -> &mut Self {
        let scalar = number.scalar();
        let suffix = match scalar {
            Scalar::Bool => return self.text(if number.as_bool() { "true" } else { "false" }),
            Scalar::F16 | Scalar::F32 | Scalar::F64 => return self.float(number),
            Scalar::I8 | Scalar::U8 | Scalar::I16 | Scalar::U16 => {
                return self
                    .scalar(scalar)
                    .text("(")
                    .integer(number.as_int())
                    .text(")");
            }
            Scalar::I32 => "",
            Scalar::U32 => "u",
            Scalar::I64 => "L",
            Scalar::U64 => "UL",
        };
        // The least integer is the negation of a literal that is too large for its type.
        if scalar.is_signed() && number.as_int() == scalar.range().0 {
            return self
                .text("(")
                .integer(number.as_int() + 1)
                .text(suffix)
                .text(" - 1)");
        }
        self.integer(number.as_int()).text(suffix)
    }

    fn float(&mut self, number: Number) -> &mut Self {
        let scalar = number.scalar();
        let value = number.as_float() as f32;
        if value.is_finite() {
            return self
                .text(&format!("{value:?}"))
                .text(if scalar == Scalar::F16 { "h" } else { "f" });
        }
        let bits = if scalar == Scalar::F16 {
            format!("ushort({:#x})", number.bits())
        } else {
            format!("{:#x}u", number.bits())
        };
        self.text("as_type<")
            .scalar(scalar)
            .text(">(")
            .text(&bits)
            .text(")")
    }
}
