//! The spelling of constants. Each has exactly the type and the bits that the IR gives it.

use super::Printer;
use koine_core::types::{Matrix, Scalar};
use koine_core::{ConstantValue, Number};
use koine_ir::limits::with_stack;
use koine_ir::{Attr, Type};

impl Printer<'_> {
    pub(super) fn constant(&mut self, value: Attr, ty: Type) -> &mut Self {
        match (
            ConstantValue::of(self.context, value, ty),
            Matrix::of(self.context, ty),
        ) {
            (Some(ConstantValue::Scalar(number)), _) => self.number(number),
            (Some(ConstantValue::Vector(lanes)), _) => {
                let shown = if lanes.iter().all(|&lane| lane == lanes[0]) {
                    1
                } else {
                    lanes.len()
                };
                self.ty(ty)
                    .text("(")
                    .list(lanes.into_iter().take(shown), Self::number)
                    .text(")")
            }
            (Some(ConstantValue::Composite(elements)), _) => self.composite(ty, |printer| {
                with_stack(|| {
                    printer.list(elements, |printer, (element, ty)| {
                        printer.constant(element, ty)
                    });
                });
            }),
            (_, Some(matrix)) => self
                .ty(ty)
                .text("(")
                .number(Number::from_bits(matrix.scalar, 0))
                .text(")"),
            (_, None) => self.ty(ty).text("{}"),
        }
    }

    /// A constructor of `ty`, whose arguments `elements` writes.
    pub(super) fn composite(&mut self, ty: Type, elements: impl FnOnce(&mut Self)) -> &mut Self {
        let is_class = ty.as_vector(self.context).is_some()
            || Matrix::of(self.context, ty).is_some()
            || crate::types::Packed::of(self.context, ty).is_some();
        elements(self.ty(ty).text(if is_class { "(" } else { "{" }));
        self.text(if is_class { ")" } else { "}" })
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
