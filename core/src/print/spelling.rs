//! How the name of one value or block is spelled.

use crate::Op;
use crate::definition::ResultNames;
use crate::syntax::is_value_name;
use std::borrow::Cow;
use std::ops::Range;

/// A name: a run of a text that the names of a body share, and a number after it. Most are only a number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Spelling {
    start: u32,
    end: u32,
    number: Option<u32>,
}

impl Spelling {
    #[inline]
    pub(super) fn new(run: Range<usize>, number: Option<u32>) -> Self {
        Self {
            start: run.start as u32,
            end: run.end as u32,
            number,
        }
    }

    pub(super) fn number(self) -> Option<u32> {
        self.number
    }

    #[inline]
    pub(super) fn of(self, text: &str) -> &str {
        &text[self.start as usize..self.end as usize]
    }
}

/// A name that is ready to print.
#[derive(Clone, Copy)]
pub(super) struct Spelled<'a> {
    pub(super) text: &'a str,
    pub(super) spelling: Spelling,
}

impl Spelled<'_> {
    /// The name of what nothing defines.
    pub(super) const NOTHING: Self = Self {
        text: "",
        spelling: Spelling {
            start: 0,
            end: 0,
            number: None,
        },
    };

    #[inline(always)]
    pub(super) fn write(self, sigil: char, out: &mut String) {
        out.push(sigil);
        if self.spelling.start != self.spelling.end {
            out.push_str(self.spelling.of(self.text));
        } else if self.spelling.number.is_none() {
            out.push_str("<undefined>");
        }
        if let Some(number) = self.spelling.number {
            push_number(number, out);
        }
    }
}

/// Digit by digit, which is faster than a call to copy so few.
#[inline(always)]
fn push_number(number: u32, out: &mut String) {
    let digit = |place: u32| char::from(b'0' + (number / place % 10) as u8);
    match number {
        0..10 => out.push(digit(1)),
        10..100 => {
            out.push(digit(10));
            out.push(digit(1));
        }
        _ => out.push_str(itoa::Buffer::new().format(number)),
    }
}

/// Fills `name` with what the definition of `op` suggests for the result at `position`, or with nothing.
pub(crate) fn suggest_result_name(op: Op<'_>, position: usize, name: &mut String) {
    name.clear();
    match op.def().and_then(|def| def.result_names) {
        Some(ResultNames::First(suggest)) if position == 0 => suggest(op, name),
        Some(ResultNames::Listed(names)) => name.push_str(names.get(position).unwrap_or(&"")),
        Some(ResultNames::ByPosition(suggest)) => {
            name.push_str(suggest(op, position).unwrap_or(""))
        }
        Some(ResultNames::First(_)) | None => {}
    }
    if let Cow::Owned(clean) = sanitized(name) {
        *name = clean;
    }
}

/// Fills `stem` with what the definition of `op` puts before the number of its first result, or with nothing.
pub(crate) fn suggest_result_stem(op: Op<'_>, stem: &mut String) {
    stem.clear();
    if let Some(suggest) = op.def().and_then(|def| def.result_stem) {
        suggest(op, stem);
        if !is_value_name(stem) {
            stem.clear();
        }
    }
}

/// Makes a name that can follow `%`, as MLIR does.
#[inline]
pub(super) fn sanitized(name: &str) -> Cow<'_, str> {
    if name.is_empty() || is_value_name(name) {
        name.into()
    } else {
        escaped(name).into()
    }
}

fn escaped(name: &str) -> String {
    let mut clean = String::new();
    for byte in name.bytes() {
        match byte {
            b' ' => clean.push('_'),
            _ if byte.is_ascii_alphanumeric() || b"_$.-".contains(&byte) => {
                clean.push(char::from(byte))
            }
            _ => clean.push_str(&format!("{byte:X}")),
        }
    }
    if clean.starts_with(|c: char| c.is_ascii_digit()) {
        format!("_{clean}")
    } else {
        clean
    }
}
