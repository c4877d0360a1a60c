//! Prints numbers, alone and in `dense<...>`.

use super::{Printer, Style};
use crate::{Attr, AttrKind, Elements, FloatKind, IntBits, Signedness, Type, TypeKind};
use num_bigint::{BigInt, Sign};

/// MLIR prints more elements than this as a string of their bytes.
const MOST_LISTED_ELEMENTS: usize = 100;

impl Printer<'_> {
    /// Prints the integer or float of type `ty` that has these bits, without the type.
    pub fn number(&mut self, ty: Type, bits: &IntBits) -> &mut Self {
        if let Some(kind) = ty.as_float(self.context()) {
            return self.float(kind, bits);
        }
        match ty
            .as_integer(self.context())
            .unwrap_or((64, Signedness::Signed))
        {
            (1, Signedness::Signless) => self.text(if bits.low_word() == 0 {
                "false"
            } else {
                "true"
            }),
            (..=64, Signedness::Unsigned) => self.integer(bits.low_word()),
            (width @ ..=64, _) => self.optional(bits.signed(width), Self::integer),
            (width, signedness) => {
                let bytes: Vec<u8> = bits.bytes(width).collect();
                let mut value = BigInt::from_bytes_le(Sign::Plus, &bytes);
                if signedness != Signedness::Unsigned && value.bit(u64::from(width) - 1) {
                    value -= BigInt::from(1) << width;
                }
                self.text(&value.to_string())
            }
        }
    }

    fn float(&mut self, kind: FloatKind, bits: &IntBits) -> &mut Self {
        let mut pattern = 0;
        for &word in bits.words().iter().rev() {
            pattern = pattern << 64 | u128::from(word);
        }
        match kind.to_decimal(pattern) {
            Some(decimal) => self.text(&decimal),
            None => self.text(&format!("0x{pattern:X}")),
        }
    }

    /// Prints what stands between the brackets of `dense<...>`.
    pub(super) fn dense_contents(&mut self, attr: Attr) -> &mut Self {
        match attr.kind(self.context()) {
            AttrKind::Dense { elements, .. }
                if self.style() == Style::Mlir
                    && elements.count(self.context()) > MOST_LISTED_ELEMENTS =>
            {
                self.packed(elements)
            }
            _ => self.listed(attr),
        }
    }

    fn packed(&mut self, elements: &Elements) -> &mut Self {
        if elements.element_type().bit_width(self.context()) != Some(1) {
            return self.hex_string(elements.bytes().iter().copied());
        }
        self.hex_string(
            elements
                .bytes()
                .chunks(8)
                .map(|bits| bits.iter().rev().fold(0, |byte, bit| byte << 1 | bit)),
        )
    }

    /// Prints what stands between the brackets of `sparse<...>`.
    pub(super) fn sparse_contents(&mut self, indices: Attr, values: Attr) -> &mut Self {
        let context = self.context();
        let AttrKind::Dense { ty, elements } = indices.kind(context) else {
            return self;
        };
        let shape = ty
            .as_fixed_shape(context)
            .map(|(shape, _)| shape)
            .unwrap_or_default();
        let count = shape.iter().copied().fold(1, u64::saturating_mul) as usize;
        match (&shape[..], elements.numbers().next()) {
            ([0, ..], _) => return self,
            // The indices of a type with no dimensions.
            (&[rows, 0], _) => self
                .text("[")
                .list(0..rows, |printer, _| printer.text("[]"))
                .text("]"),
            // A single number would read back as a single index.
            (_, Some(first)) if elements.count(context) == 1 && self.style() == Style::Readable => {
                self.nested(&shape, count, |printer, _| {
                    printer.number(Type::I64, &first)
                })
            }
            _ => self.listed(indices),
        };
        self.text(", ").dense_contents(values)
    }

    /// The shape to print `count` elements of `ty` in: none if one stands for all.
    fn listed_shape(&self, ty: Type, count: usize) -> Vec<u64> {
        match ty.as_fixed_shape(self.context()) {
            Some((shape, _)) if count > 1 => shape,
            _ => Vec::new(),
        }
    }

    fn listed(&mut self, attr: Attr) -> &mut Self {
        let context = self.context();
        match attr.kind(context) {
            AttrKind::DenseStrings { ty, strings } => self.nested(
                &self.listed_shape(*ty, strings.len()),
                strings.len(),
                |printer, index| printer.string(strings[index]),
            ),
            AttrKind::Dense { ty, elements } => {
                let element = elements.element_type();
                let mut numbers = elements.numbers();
                let count = elements.count(context);
                let shape = self.listed_shape(*ty, count);
                self.nested(&shape, count, |printer, _| {
                    printer.next_element(element, &mut numbers)
                })
            }
            _ => self,
        }
    }

    /// Prints one element, which takes two of `numbers` if it is complex.
    fn next_element(&mut self, ty: Type, numbers: &mut impl Iterator<Item = IntBits>) -> &mut Self {
        if let TypeKind::Complex(part) = *ty.kind(self.context()) {
            self.text("(").next_element(part, numbers);
            return self.text(",").next_element(part, numbers).text(")");
        }
        let is_boolean = self.style() == Style::Mlir && ty.bit_width(self.context()) == Some(1);
        match numbers.next() {
            Some(bits) if is_boolean => self.number(Type::I1, &bits),
            Some(bits) => self.number(ty, &bits),
            None => self,
        }
    }

    /// Prints `count` elements in the brackets of `shape`.
    fn nested(
        &mut self,
        shape: &[u64],
        count: usize,
        mut print: impl FnMut(&mut Self, usize) -> &mut Self,
    ) -> &mut Self {
        // How many elements each pair of brackets holds, innermost first.
        let mut sizes = Vec::new();
        let mut size = 1_usize;
        for &extent in shape.iter().rev() {
            size = size.saturating_mul(extent.max(1) as usize);
            sizes.push(size);
        }
        let brackets_at = |index: usize| {
            sizes
                .iter()
                .take_while(|&&size| index.is_multiple_of(size))
                .count()
        };
        self.list(0..count, |printer, index| {
            for _ in 0..brackets_at(index) {
                printer.out.push('[');
            }
            print(printer, index);
            for _ in 0..brackets_at(index + 1) {
                printer.out.push(']');
            }
            printer
        })
    }
}
