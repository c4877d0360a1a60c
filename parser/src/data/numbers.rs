//! Gives a literal the bits of its type, if it fits.

use crate::cursor::{Cursor, magnitude, quote};
use crate::grammar::{Rule, Tree};
use koine_ir::syntax::Parsed;
use koine_ir::{Attr, FloatKind, IntBits, Signedness, Type};
use num_bigint::BigUint;

/// A number as it is written.
struct Literal<'t> {
    is_negative: bool,
    digits: &'t str,
}

impl<'t> Literal<'t> {
    fn new(tree: &Tree<'t>) -> Self {
        let size = tree.text().strip_prefix('-');
        Self {
            is_negative: size.is_some(),
            digits: size.map_or(tree.text(), str::trim_ascii_start),
        }
    }

    fn is_hexadecimal(&self) -> bool {
        self.digits.starts_with("0x")
    }

    fn is_float(&self) -> bool {
        self.digits.contains('.')
    }

    fn integer(&self, width: u32, signedness: Signedness) -> Option<IntBits> {
        if width > 64 {
            return self.wide_integer(width, signedness);
        }
        let size = i128::try_from(magnitude(self.digits)?).ok()?;
        let value = if self.is_negative { -size } else { size };
        let half = (1_i128 << width) / 2;
        let range = match signedness {
            Signedness::Signless => -half..1 << width,
            Signedness::Signed => -half..half.max(1),
            Signedness::Unsigned => 0..1 << width,
        };
        if !range.contains(&value) {
            return None;
        }
        Some(IntBits::wrapping(value, width))
    }

    fn wide_integer(&self, width: u32, signedness: Signedness) -> Option<IntBits> {
        let digits = self.digits.strip_prefix("0x").unwrap_or(self.digits);
        let radix = if self.is_hexadecimal() { 16 } else { 10 };
        // Each digit is more than three bits, so a literal that is far too long is never converted.
        if digits.trim_start_matches('0').len() > width as usize / 3 + 1 {
            return None;
        }
        let size = BigUint::parse_bytes(digits.as_bytes(), radix)?;
        if !self.is_negative || size.bits() == 0 {
            let room = width - u32::from(signedness == Signedness::Signed);
            if size.bits() > room.into() {
                return None;
            }
            return Some(IntBits::from_words(size.iter_u64_digits(), width));
        }
        let complement = size - 1_u8;
        if signedness == Signedness::Unsigned || complement.bits() >= width.into() {
            return None;
        }
        let words = complement.iter_u64_digits().chain(std::iter::repeat(0));
        Some(IntBits::from_words(words.map(|word| !word), width))
    }

    fn float(&self, kind: FloatKind) -> Option<IntBits> {
        if !self.is_hexadecimal() {
            return kind.from_decimal(self.is_negative, self.digits);
        }
        if self.is_negative {
            return None;
        }
        self.integer(kind.width(), Signedness::Unsigned)
    }
}

pub(super) fn number_attribute(
    cursor: &mut Cursor<'_>,
    tree: &Tree<'_>,
    ty: Option<Type>,
) -> Parsed<Attr> {
    let ty = match ty {
        Some(ty) => ty,
        None if Literal::new(tree).is_float() => Type::F64,
        None => Type::I64,
    };
    let bits = number_bits(cursor, tree, ty)?;
    Ok(Attr::number(cursor.context, ty, bits))
}

/// The bits of a number, `true` or `false` as a value of `ty`.
pub(super) fn number_bits(cursor: &mut Cursor<'_>, tree: &Tree<'_>, ty: Type) -> Parsed<IntBits> {
    let context = cursor.context;
    let literal = Literal::new(tree);
    let source = cursor.source;
    let error = |fault: &str| {
        source.error(
            tree.span(),
            format!("{} {fault} `{}`", quote(tree.text()), ty.display(context)),
        )
    };
    let integer = if ty == Type::INDEX {
        Some((64, Signedness::Signed))
    } else {
        ty.as_integer(context)
    };
    let bits = match (tree.rule(), integer, ty.as_float(context)) {
        (Rule::boolean, Some((1, _)), _) => {
            Ok(IntBits::wrapping((tree.text() == "true").into(), 1))
        }
        (Rule::number, Some((width, signedness)), _) if !literal.is_float() => literal
            .integer(width, signedness)
            .ok_or_else(|| error("does not fit in")),
        (Rule::number, _, Some(kind)) if literal.is_float() || literal.is_hexadecimal() => {
            literal.float(kind).ok_or_else(|| error("does not fit in"))
        }
        (Rule::number, _, Some(_)) => {
            let float = format!("{}.0", tree.text());
            Err(error("is an integer, but its type is")
                .with_help(format!("write {}", quote(&float)))
                .with_fix(float))
        }
        _ => Err(error("is not a value of")),
    };
    bits.map_err(|error| cursor.report(error))
}
