//! Prints numbers, alone and in `dense<...>`.

use super::Printer;
use crate::{Attr, AttrKind, Dimension, FloatKind, IntBits, Signedness, Type, TypeKind};
use num_bigint::{BigInt, Sign};

impl Printer<'_> {
    /// Prints the integer or float of type `ty` that has these bits, without the type.
    pub fn number(&mut self, ty: Type, bits: &IntBits) -> &mut Self {
        if let Some(kind) = ty.as_float(self.context()) {
            return self.float(kind, bits);
        }
        match ty.as_integer(self.context()).unwrap_or((64, Signedness::Signed)) {
            (1, Signedness::Signless) => self.text(if bits.low_word() == 0 { "false" } else { "true" }),
            (..=64, Signedness::Unsigned) => self.integer(bits.low_word()),
            (width @ ..=64, _) => self.optional(bits.signed(width), Self::integer),
            (width, signedness) => {
                let value = BigInt::from_bytes_le(Sign::Plus, &bits.bytes(width).collect::<Vec<_>>());
                let is_negative = signedness != Signedness::Unsigned && value.bit(u64::from(width) - 1);
                self.text(&if is_negative { value - (BigInt::from(1) << width) } else { value }.to_string())
            }
        }
    }

    fn float(&mut self, kind: FloatKind, bits: &IntBits) -> &mut Self {
        let bits = bits.words().iter().rev().fold(0, |high, &word| high << 64 | u128::from(word));
        self.text(&kind.to_decimal(bits).unwrap_or_else(|| format!("0x{bits:X}")))
    }

    /// Prints what stands between the brackets of `dense<...>`.
    pub(super) fn dense_contents(&mut self, attr: Attr) -> &mut Self {
        let context = self.context();
        match attr.kind(context) {
            AttrKind::DenseStrings { ty, strings } => {
                self.nested(*ty, strings.len(), |printer, index| printer.string(strings[index]))
            }
            AttrKind::Dense { ty, elements } => {
                let (element, mut numbers) = (elements.element_type(), elements.numbers());
                self.nested(*ty, elements.count(context), |printer, _| match *element.kind(context) {
                    TypeKind::Complex(part) => {
                        printer
                            .text("(")
                            .optional(numbers.next(), |printer, bits| printer.number(part, &bits))
                            .text(",");
                        printer.optional(numbers.next(), |printer, bits| printer.number(part, &bits)).text(")")
                    }
                    _ => printer.optional(numbers.next(), |printer, bits| printer.number(element, &bits)),
                })
            }
            _ => self,
        }
    }

    /// Prints `count` elements in the brackets of the shape of `ty`, or a single one without any.
    fn nested(&mut self, ty: Type, count: usize, mut print: impl FnMut(&mut Self, usize) -> &mut Self) -> &mut Self {
        let shape = ty.as_shaped(self.context()).filter(|_| count > 1).map(|(shape, _)| shape).unwrap_or_default();
        let mut size = 1_usize;
        let sizes = shape.iter().rev().map(|dimension| {
            if let Dimension::Fixed(extent) | Dimension::Scalable(extent) = *dimension {
                size = size.saturating_mul(extent.max(1) as usize);
            }
            size
        });
        let sizes: Vec<usize> = sizes.collect();
        let brackets_at = |index: usize| sizes.iter().take_while(|&&size| index.is_multiple_of(size)).count();
        self.list(0..count, |printer, index| {
            (0..brackets_at(index)).for_each(|_| printer.out.push('['));
            print(printer, index);
            (0..brackets_at(index + 1)).for_each(|_| printer.out.push(']'));
            printer
        })
    }
}
