//! The formatter. It changes only the space between tokens, so it needs no verified IR and can lose nothing.

mod layout;
mod opaque;
mod roles;
mod spacing;

use crate::Options;
use crate::editing::{SECTION_MARK, Section, sections};
use crate::file::read_file;
use crate::ops::OpReader;
use crate::source::Source;
use koine_ir::{Context, Diagnostic, Text};

/// Formats a file that parses, section by section. It may have ops, types and attributes of any dialect.
///
/// Ops, labels and the braces of regions get lines of their own, indented by their depth.
/// Comments, names, aliases, single blank lines, line breaks inside an op and CRLF are kept,
/// and so are the spaces inside what has no definition.
/// `context` gives the dialects and names the file in errors; nothing is read into it.
pub fn format(context: &Context, file_name: &str, text: &str) -> Result<String, Vec<Diagnostic>> {
    let file = Text::new(context, file_name);
    let text = text.strip_prefix(crate::BYTE_ORDER_MARK).unwrap_or(text);
    let text = &*koine_ir::input::without_lone_returns(text.into());
    let newline = match text.split_once('\n') {
        Some((first, _)) if first.ends_with('\r') => "\r\n",
        _ => "\n",
    };
    let mut registry = context.registry().clone();
    registry.allow_unregistered(true);
    let sections = sections(text);
    let mut errors = Vec::new();
    let mut parts = Vec::new();
    for (position, section) in sections.iter().enumerate() {
        let edges = layout::Edges {
            follows_mark: position != 0,
            precedes_mark: position + 1 != sections.len(),
            newline,
        };
        match format_section(&Context::new(&registry), file, section, edges) {
            Ok(part) => parts.push(part),
            Err(found) => errors.extend(found),
        }
    }
    if errors.is_empty() {
        Ok(parts.join(&format!("{SECTION_MARK}{newline}")))
    } else {
        Err(errors)
    }
}

/// `file` is of another context than `context`, which does no harm: only the errors are kept.
fn format_section(
    context: &Context,
    file: Text,
    section: &Section<'_>,
    edges: layout::Edges,
) -> Result<String, Vec<Diagnostic>> {
    let source = Source::new(context, file, section.text, section.first_line)
        .map_err(|error| vec![error])?
        .tolerant();
    let mut reader = OpReader::new(&source).recording();
    read_file(&mut reader, Options::new())?;
    Ok(layout::lay_out(reader.cursor, edges))
}
