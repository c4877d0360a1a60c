//! Finds where pieces of text end, from brackets, strings and comments alone.
//!
//! It knows no tokens. Its answers bound the text that pest is given and key the caches; what the
//! text means is left to the grammar.

use koine_ir::limits::DATA_DEPTH;
use memchr::{memchr, memchr2, memchr3, memrchr};

/// The first position from `at` that is neither a space nor in a comment.
#[inline(always)]
pub(crate) fn skip_trivia(text: &[u8], at: usize) -> usize {
    // Most tokens follow the last at once, or after one space.
    let starts_token = |byte: u8| byte > b' ' && byte != b'/';
    match text.get(at..at + 2) {
        Some(&[first, _]) if starts_token(first) => at,
        Some(&[b' ', second]) if starts_token(second) => at + 1,
        _ => skip_any_trivia(text, at),
    }
}

fn skip_any_trivia(text: &[u8], mut at: usize) -> usize {
    loop {
        match text.get(at) {
            Some(b' ' | b'\t' | b'\r') => at += 1,
            Some(b'\n') => at += 1 + leading_spaces(&text[at + 1..]),
            Some(b'/') if text.get(at + 1) == Some(&b'/') => at = line_end(text, at),
            _ => return at,
        }
    }
}

/// How many spaces `line` starts with, up to 16, and perhaps fewer at the end of the text.
#[inline]
fn leading_spaces(line: &[u8]) -> usize {
    const SPACES: u128 = u128::from_le_bytes([b' '; 16]);
    line.first_chunk().map_or(0, |&bytes| {
        (u128::from_le_bytes(bytes) ^ SPACES).trailing_zeros() as usize / 8
    })
}

pub(crate) fn line_end(text: &[u8], at: usize) -> usize {
    memchr2(b'\n', b'\r', &text[at..]).map_or(text.len(), |length| at + length)
}

/// The text from `at` to the end of its line, unless that is far.
#[inline]
pub(crate) fn rest_of_line(text: &[u8], at: usize) -> Option<&[u8]> {
    const FAR: usize = 256;
    let near = &text[at..text.len().min(at + FAR)];
    memchr(b'\n', near).map(|length| &near[..length])
}

/// The position after the string that opens at `at`, or the end of its line if it never closes.
pub(crate) fn string_end(text: &[u8], mut at: usize) -> usize {
    at += 1;
    while let Some(length) = text
        .get(at..)
        .and_then(|rest| memchr3(b'"', b'\\', b'\n', rest))
    {
        at += length;
        match text[at] {
            b'"' => return at + 1,
            b'\\' if text.get(at + 1) == Some(&b'\n') => at += 1,
            b'\\' => at += 2,
            _ => return at,
        }
    }
    text.len()
}

/// The position after the brace that closes the one at `at`.
pub(crate) fn region_end(text: &[u8], mut at: usize) -> Option<usize> {
    let mut depth = 0_usize;
    loop {
        let brace = at + memchr2(b'{', b'}', text.get(at..)?)?;
        // No string or comment outlasts its line, so only the line of the brace can hide it.
        at += memrchr(b'\n', &text[at..brace]).unwrap_or(0);
        at = skip_strings_and_comments(text, at, brace);
        if at > brace {
            continue;
        }
        at += 1;
        match text[brace] {
            b'{' => depth += 1,
            _ if depth <= 1 => return Some(at),
            _ => depth -= 1,
        }
    }
}

/// Goes from `at` to `end`, or past that if a string or a comment holds it.
fn skip_strings_and_comments(text: &[u8], mut at: usize, end: usize) -> usize {
    while at < end {
        let Some(length) = memchr2(b'"', b'/', &text[at..end]) else {
            return end;
        };
        at += length;
        at = match text[at..] {
            [b'"', ..] => string_end(text, at),
            [b'/', b'/', ..] => line_end(text, at),
            _ => at + 1,
        };
    }
    at
}

/// The positions of each `#` and `!` that is outside strings.
pub(crate) fn sigils(text: &[u8]) -> impl Iterator<Item = usize> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            at += memchr3(b'#', b'!', b'"', text.get(at..)?)?;
            if text[at] != b'"' {
                at += 1;
                return Some(at - 1);
            }
            at = string_end(text, at);
        }
    })
}

/// The positions of each `#` that is outside strings and comments, and before an `=` on its line.
pub(crate) fn possible_alias_definitions(text: &[u8]) -> impl Iterator<Item = usize> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            at += memchr3(b'#', b'/', b'"', text.get(at..)?)?;
            let found = at;
            match text[found] {
                b'"' => at = string_end(text, at),
                b'/' => at = skip_trivia(text, at).max(at + 1),
                _ => {
                    at += 1;
                    let rest = &text[at..];
                    if memchr2(b'=', b')', &rest[..rest.len().min(256)])
                        .is_none_or(|next| rest[next] == b'=')
                    {
                        return Some(found);
                    }
                }
            }
        }
    })
}

/// Text that holds a whole type or attribute, and perhaps a little more.
pub(crate) struct Piece {
    pub(crate) end: usize,
    /// How deep its brackets go. The scan gives up just past the limit.
    pub(crate) depth: usize,
}

/// Finds the piece that starts at `start`. With `has_type`, a `: type` after a literal is part of it.
pub(crate) fn piece(text: &[u8], start: usize, has_type: bool) -> Piece {
    let has_type = has_type && !matches!(text.get(start), Some(b'[' | b'{' | b'('));
    let mut piece = Piece {
        end: start,
        depth: 0,
    };
    let mut at = start;
    loop {
        let term = at;
        at = match text.get(at) {
            Some(b'"') => string_end(text, at),
            Some(b'(' | b'[' | b'{' | b'<') => group_end(text, at, &mut piece.depth),
            Some(b'-') if text.get(at + 1) == Some(&b'>') => at + 2,
            Some(b':' | b'-' | b'@') => at + 1,
            _ => at + run_length(&text[at..], &IS_IN_WORD),
        };
        if at == term || piece.depth > DATA_DEPTH as usize {
            return piece;
        }
        piece.end = at;
        at = skip_trivia(text, at);
        let goes_on = match (&text[term..piece.end], &text[at..]) {
            ([b':' | b'-' | b'@'] | b"->", _) => true,
            (_, [b':', ..]) => has_type || text[at..].starts_with(b"::"),
            ([b'(', ..], [b'-', b'>', ..]) | (b"loc", [b'(', ..]) | (b"distinct", [b'[', ..]) => {
                true
            }
            ([first, ..], [b'<', ..]) => !matches!(first, b'<' | b'(' | b'{' | b'"'),
            _ => false,
        };
        if !goes_on {
            return piece;
        }
    }
}

/// The bytes that neither separate nor enclose anything.
const IS_IN_WORD: [bool; 256] = all_but(b" \t\r\n()[]{}<>\",:=/%^@|");

/// The bytes that the scan of a group passes over.
const IS_PLAIN: [bool; 256] = all_but(b"()[]{}<>\"/");

const fn all_but(bytes: &[u8]) -> [bool; 256] {
    let mut table = [true; 256];
    let mut index = 0;
    while index < bytes.len() {
        table[bytes[index] as usize] = false;
        index += 1;
    }
    table
}

/// The position after the bracket that closes the one at `at`, or that of one which closes nothing.
pub(crate) fn group_end(text: &[u8], mut at: usize, deepest: &mut usize) -> usize {
    let mut closers = smallvec::SmallVec::<[u8; 32]>::new();
    // As in MLIR, `//` starts no comment between the brackets of a dialect's type or attribute.
    let mut dialect_depth = None;
    // A struct has its members in `<(...)>`, which is one level of types.
    let mut member_lists = 0;
    while let Some(&byte) = text.get(at) {
        let mut next = at + 1;
        match byte {
            b'"' => next = string_end(text, at),
            b'/' if dialect_depth.is_none() => next = skip_trivia(text, at).max(next),
            b'(' | b'[' | b'{' | b'<' => {
                if byte == b'<' && dialect_depth.is_none() && follows_dialect_name(&text[..at]) {
                    dialect_depth = Some(closers.len());
                }
                if byte == b'(' && dialect_depth.is_some() && closers.last() == Some(&b'>') {
                    member_lists += 1;
                }
                closers.push(if byte == b'(' { b')' } else { byte + 2 });
                *deepest = (*deepest).max(closers.len() - member_lists);
            }
            b'>' if text[at - 1] == b'-' || closers.last() != Some(&b'>') => {}
            b')' | b']' | b'}' | b'>' => {
                // The `<` of a `<=` in an affine set is never closed.
                while byte == b')' && closers.last() == Some(&b'>') {
                    closers.pop();
                }
                if closers.pop() != Some(byte) {
                    return at;
                }
                let ends_members =
                    byte == b')' && dialect_depth.is_some() && closers.last() == Some(&b'>');
                member_lists = member_lists
                    .saturating_sub(ends_members.into())
                    .min(closers.len());
                dialect_depth = dialect_depth.filter(|&depth| depth < closers.len());
            }
            _ => {}
        }
        if closers.is_empty() || *deepest > DATA_DEPTH as usize {
            return next;
        }
        at = next + run_length(&text[next..], &IS_PLAIN);
    }
    text.len()
}

/// How many bytes at the start of `text` are in `class`.
#[inline]
fn run_length(text: &[u8], class: &[bool; 256]) -> usize {
    text.iter()
        .take_while(|&&byte| class[usize::from(byte)])
        .count()
}

fn follows_dialect_name(before: &[u8]) -> bool {
    before
        .iter()
        .rev()
        .take_while(|&&byte| IS_IN_WORD[usize::from(byte)])
        .any(|byte| matches!(byte, b'!' | b'#'))
}
