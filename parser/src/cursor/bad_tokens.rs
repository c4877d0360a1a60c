//! Explains text that is no token at all, such as a curly quote.

use super::{Cursor, Kind};
use koine_ir::Diagnostic;
use koine_ir::syntax::Span;

const WRONG_QUOTES: [char; 5] = ['\u{201c}', '\u{201d}', '\u{2018}', '\u{2019}', '\''];
const ESCAPES: &str =
    r#"the escapes are `\\`, `\"`, `\n`, `\t`, and two hexadecimal digits such as `\1B`"#;

/// The error for the next token, if it is no token at all.
pub(crate) fn bad_token(cursor: &Cursor<'_>) -> Option<Diagnostic> {
    let span = cursor.next.span;
    let found = cursor.text(span);
    let error = |message: &str| cursor.error(span, message);
    let after = &cursor.source.text[span.end as usize..];
    let diagnostic = match (cursor.next.kind, found) {
        (Kind::BrokenString, _) if is_closed(found) => {
            error("this string has an unknown escape").with_help(ESCAPES)
        }
        (Kind::BrokenString, _) => error("this string has no closing `\"` on its line"),
        (Kind::Stray, _) if found.starts_with(WRONG_QUOTES) => wrong_quotes(cursor),
        (Kind::Stray, "\u{a0}") => error("this is a no-break space")
            .with_help("use a plain space")
            .with_fix(" "),
        (Kind::Stray, "\u{2013}" | "\u{2014}" | "\u{2212}") => error("this is a typographic dash")
            .with_help("use a plain `-`")
            .with_fix("-"),
        (Kind::Stray, ";") => error("`;` has no meaning here")
            .with_help("an op needs no terminator, and a comment starts with `//`"),
        (Kind::Stray, "#") if after.starts_with([' ', '\n']) => {
            error("a comment starts with `//`, not `#`").with_fix("//")
        }
        (Kind::Punctuation, "/") if after.starts_with('*') => {
            error("there are no `/* */` comments")
                .with_help("start each line of a comment with `//`")
        }
        (Kind::Stray, "%" | "^" | "@" | "!" | "#") => {
            error(&format!("expected a name after `{found}`"))
        }
        (Kind::Stray, _) if !found.starts_with(|c: char| c.is_ascii_graphic()) => {
            let code = found.chars().next().map_or(0, u32::from);
            error(&format!(
                "the character U+{code:04X} can stand only in a string or a comment"
            ))
        }
        _ => return None,
    };
    Some(diagnostic)
}

fn wrong_quotes(cursor: &Cursor<'_>) -> Diagnostic {
    let Span { start, end } = cursor.next.span;
    let kind = if cursor.sees("'") { "single" } else { "curly" };
    let message = format!("a string needs straight double quotes, not {kind} ones");
    let line = cursor.source.text[end as usize..]
        .lines()
        .next()
        .unwrap_or_default();
    match line.match_indices(WRONG_QUOTES).next() {
        Some((length, closer)) => {
            let span = Span {
                start,
                end: end + (length + closer.len()) as u32,
            };
            cursor
                .error(span, message)
                .with_fix(format!("\"{}\"", &line[..length]))
        }
        None => cursor.error(cursor.next.span, message).with_fix("\""),
    }
}

fn is_closed(string: &str) -> bool {
    let Some(inside) = string.trim_start_matches('@')[1..].strip_suffix('"') else {
        return false;
    };
    let backslashes = inside.len() - inside.trim_end_matches('\\').len();
    backslashes.is_multiple_of(2)
}
