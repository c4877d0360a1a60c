//! Indents a type or attribute that has no definition. Its brackets are all that is known of it.

use super::layout::STEP;
use crate::scan;

/// Appends `text` to `out`, whose last line is indented by `indent`. Only the ends of its lines change.
/// It returns the indentation of the last line.
pub(super) fn write(out: &mut String, text: &str, mut indent: usize, newline: &str) -> usize {
    // The indentation of the line that opened each bracket.
    let mut open: Vec<usize> = Vec::new();
    let mut was_blank = false;
    for (number, line) in text.split('\n').enumerate() {
        let line = line.trim_ascii();
        if line.is_empty() {
            was_blank = true;
            continue;
        }
        if number > 0 {
            indent = open.last().copied().unwrap_or(indent);
            if !line.starts_with([')', ']', '}', '>']) {
                indent += STEP;
            }
            if std::mem::take(&mut was_blank) {
                out.push_str(newline);
            }
            out.push_str(newline);
            out.extend(std::iter::repeat_n(' ', indent));
        }
        out.push_str(line);
        track_brackets(line.as_bytes(), indent, &mut open);
    }
    indent
}

fn track_brackets(line: &[u8], indent: usize, open: &mut Vec<usize>) {
    let mut at = 0;
    while at < line.len() {
        match line[at..] {
            [b'"', ..] => at = scan::string_end(line, at) - 1,
            [b'-', b'>', ..] | [b'<' | b'>', b'=', ..] => at += 1,
            [b'(' | b'[' | b'{' | b'<', ..] => open.push(indent),
            [b')' | b']' | b'}' | b'>', ..] => {
                open.pop();
            }
            _ => {}
        }
        at += 1;
    }
}
