//! Reads as much of an Itanium-mangled name as LLVM's types do not tell.

use crate::shape::Shape;
use crate::tree::Sign;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Demangled<'a> {
    pub(super) name: &'a str,
    /// That of the first parameter, or of what that points to.
    pub(super) sign: Sign,
    /// The shape of the same.
    pub(super) element: Option<Shape>,
}

impl<'a> Demangled<'a> {
    /// A symbol that is not the mangling of a plain function is its own name.
    pub(super) fn of(symbol: &'a str) -> Self {
        let mut demangled = Self {
            name: symbol,
            sign: Sign::Signed,
            element: None,
        };
        let Some((name, mut parameters)) = symbol.strip_prefix("_Z").and_then(counted) else {
            return demangled;
        };
        demangled.name = name;
        if name == "__spirv_GroupAsyncCopy" {
            // Its scope comes first.
            parameters = parameters.trim_start_matches(|letter| letter != 'P');
        }
        if let Some((element, sign)) = first_number(parameters) {
            demangled.element = Some(element);
            demangled.sign = sign;
        }
        demangled
    }
}

/// The number that `text` starts with, and the rest.
fn number(text: &str) -> Option<(u32, &str)> {
    let (digits, rest) = text.split_at(text.find(|letter: char| !letter.is_ascii_digit())?);
    Some((digits.parse().ok()?, rest))
}

/// A name that follows its length, and the rest.
fn counted(text: &str) -> Option<(&str, &str)> {
    let (length, rest) = number(text)?;
    rest.split_at_checked(length as usize)
}

fn first_number(mut text: &str) -> Option<(Shape, Sign)> {
    // Pointers, and qualifiers such as `U3AS1` and `U7_Atomic`.
    loop {
        text = text.trim_start_matches(['P', 'K', 'V', 'r']);
        let Some(qualified) = text.strip_prefix('U') else {
            break;
        };
        text = counted(qualified)?.1;
    }
    let (lanes, text) = match text.strip_prefix("Dv") {
        Some(vector) => number(vector)?,
        None => (1, text),
    };
    let (lane, sign) = match text.trim_start_matches('_').as_bytes() {
        [b'a' | b'c', ..] => (Shape::int(8), Sign::Signed),
        [b'h', ..] => (Shape::int(8), Sign::Unsigned),
        [b's', ..] => (Shape::int(16), Sign::Signed),
        [b't', ..] => (Shape::int(16), Sign::Unsigned),
        [b'i', ..] => (Shape::int(32), Sign::Signed),
        [b'j', ..] => (Shape::int(32), Sign::Unsigned),
        [b'l' | b'x', ..] => (Shape::int(64), Sign::Signed),
        [b'm' | b'y', ..] => (Shape::int(64), Sign::Unsigned),
        [b'D', b'h', ..] | [b'D', b'F', b'1', b'6', ..] => (Shape::HALF, Sign::Signed),
        [b'f', ..] => (Shape::float(32), Sign::Signed),
        [b'd', ..] => (Shape::float(64), Sign::Signed),
        _ => return None,
    };
    if !Shape::LANES.contains(&lanes) {
        return None;
    }
    Some((lane.times(lanes), sign))
}

#[cfg(test)]
mod tests {
    use super::{Demangled, Shape, Sign};

    #[test]
    fn the_first_parameter_is_found_behind_pointers_and_qualifiers() {
        let found = |symbol| Demangled::of(symbol);
        let expected = |name, sign, element| Demangled {
            name,
            sign,
            element,
        };
        assert_eq!(
            found("_Z3maxDv4_tS_"),
            expected("max", Sign::Unsigned, Some(Shape::int(16).times(4)))
        );
        assert_eq!(
            found("_Z11atomic_loadPU3AS4VU7_Atomicm"),
            expected("atomic_load", Sign::Unsigned, Some(Shape::int(64)))
        );
        assert_eq!(
            found("_Z99short"),
            expected("_Z99short", Sign::Signed, None)
        );
    }
}
