//! Numbers and arrays as MLIR's runner prints them.

use super::datum::defined;
use super::{Array, Fault, MemRef};
use crate::scalar::Scalar;

/// A float as C's `%g` has it: six digits, with an exponent only where it is very large or small.
pub fn short_float(value: f64) -> String {
    if value.is_nan() {
        return if value.is_sign_negative() {
            "-nan"
        } else {
            "nan"
        }
        .into();
    }
    let scientific = format!("{value:.5e}");
    let Some((digits, exponent)) = scientific.split_once('e') else {
        return scientific;
    };
    let exponent: i32 = exponent.parse().unwrap_or(0);
    if !(-4..6).contains(&exponent) {
        return format!("{}e{exponent:+03}", without_zeros(digits));
    }
    without_zeros(&format!("{value:.*}", (5 - exponent) as usize)).into()
}

fn without_zeros(number: &str) -> &str {
    if number.contains('.') {
        number.trim_end_matches('0').trim_end_matches('.')
    } else {
        number
    }
}

/// A number. A truth value is 0 or 1.
pub(super) fn number(scalar: Scalar, is_unsigned: bool) -> Result<String, Fault> {
    Ok(match defined(scalar)? {
        Scalar::Int(int) if is_unsigned || int.width() == 1 => int.unsigned().to_string(),
        Scalar::Int(int) => int.signed().to_string(),
        Scalar::Float(float) => short_float(float.value()),
        Scalar::Complex(z) => format!(
            "({},{})",
            short_float(z.real().value()),
            short_float(z.imaginary().value())
        ),
        Scalar::Poison | Scalar::Unwritten => String::new(),
    })
}

/// How the dimensions of an array are marked.
pub(super) struct Brackets<'a> {
    pub(super) open: &'a str,
    pub(super) close: &'a str,
    /// What stands between two items of a dimension.
    pub(super) between: &'a dyn Fn(usize) -> String,
}

/// An array in nested brackets, with each element as `item` gives it.
pub(super) fn nested(
    array: &Array,
    brackets: &Brackets<'_>,
    item: impl Fn(Scalar) -> Result<Vec<u8>, Fault>,
) -> Result<Vec<u8>, Fault> {
    let shape = array.shape();
    let depth = shape.len().max(1);
    let mut text = brackets.open.repeat(depth).into_bytes();
    let mut elements = array.elements().iter();
    super::for_each_point(shape, |point| {
        if let Some(stepped) = point.iter().rposition(|&index| index != 0) {
            let inner = depth - 1 - stepped;
            text.extend(brackets.close.repeat(inner).bytes());
            text.extend((brackets.between)(stepped).bytes());
            text.extend(brackets.open.repeat(inner).bytes());
        }
        text.extend(item(elements.next().copied().unwrap_or(Scalar::Unwritten))?);
        Ok(())
    })?;
    text.extend(brackets.close.repeat(depth).bytes());
    Ok(text)
}

/// `rank = 2 offset = 0 sizes = [2, 3] strides = [3, 1]`
pub(super) fn layout(memref: &MemRef) -> String {
    format!(
        "rank = {} offset = {} sizes = {:?} strides = {:?}",
        memref.sizes.len(),
        memref.offset,
        memref.sizes,
        memref.strides
    )
}

/// The elements of a memref, a row to a line. Bytes are characters.
pub(super) fn rows(array: &Array, is_unsigned: bool) -> Result<Vec<u8>, Fault> {
    let rank = array.shape().len();
    let between = |dimension: usize| {
        if dimension + 1 == rank {
            format!(", {}", " ".repeat(rank))
        } else {
            format!(", \n{}", " ".repeat(dimension + 1))
        }
    };
    nested(
        array,
        &Brackets {
            open: "[",
            close: "]",
            between: &between,
        },
        |element| match element {
            Scalar::Int(byte) if byte.width() == 8 => Ok(vec![byte.unsigned() as u8]),
            _ => Ok(number(element, is_unsigned)?.into_bytes()),
        },
    )
}

#[cfg(test)]
mod tests {
    use super::short_float;

    #[test]
    fn floats_have_six_digits_and_an_exponent_only_at_the_ends() {
        let values = [
            0.0,
            -0.0,
            0.1,
            100_000.0,
            999_999.5,
            1.0e-4,
            1.0e-5,
            123_456_789.0,
            f64::NEG_INFINITY,
        ];
        assert_eq!(
            values.map(short_float),
            [
                "0",
                "-0",
                "0.1",
                "100000",
                "1e+06",
                "0.0001",
                "1e-05",
                "1.23457e+08",
                "-inf"
            ]
        );
    }
}
