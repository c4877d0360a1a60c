//! Builds an op from an earlier one that was written alike.
//!
//! Most lines of a large text differ from some other only in the names of their values. What such a line
//! means is found once on each thread. Any doubt, and so every error, is left to the usual reading.

use super::OpReader;
use super::values::{ResultGroup, ResultGroups};
use crate::cursor::{Cursor, Kind, Lexeme, remember};
use koine_ir::syntax::Span;
use koine_ir::{Attr, BlockId, OpId, OpName, Type, ValueId};
use memchr::memchr2;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A longer line is always read as usual. This also keeps a text of one line from taking quadratic time.
const LONGEST_LINE: usize = 1024;

/// The ops that have been read, by the [patterns](Line::pattern) of their lines.
#[derive(Default)]
pub(super) struct Precedents {
    known: FxHashMap<Box<[u8]>, Precedent>,
    last_line: Line,
}

/// An op without regions or successors.
struct Precedent {
    name: OpName,
    /// How far that is from the [end of the names of results](Line::end_of_names).
    gap: u32,
    attributes: Attr,
    results: SmallVec<[Type; 2]>,
    /// How many results each name before the `=` stands for.
    group_sizes: SmallVec<[u32; 2]>,
    /// The type of each value that the rest of the line names.
    types: SmallVec<[Type; 4]>,
    /// For each operand, which of those it is.
    operands: SmallVec<[usize; 4]>,
}

/// The text from the start of an op to the end of its line.
#[derive(Default)]
struct Line {
    /// That text with only the `%` of each value, and then the next token, which syntax may look at.
    pattern: Vec<u8>,
    names: Vec<Span>,
    start: u32,
    end: u32,
    /// `None` if the line cannot have a precedent, or be one.
    next: Option<Lexeme>,
}

impl Line {
    /// Where the first `count` names end.
    #[inline]
    fn end_of_names(&self, count: usize) -> u32 {
        match self.names[..count].last() {
            Some(name) => name.end,
            None => self.start,
        }
    }
}

/// Builds the op that is next at the end of `block`, if it has a precedent, and fills `groups` with its names.
#[inline]
pub(super) fn follow_precedent(
    reader: &mut OpReader<'_>,
    block: BlockId,
    groups: &mut ResultGroups,
) -> Option<OpId> {
    let line = &mut reader.precedents.last_line;
    line.next = scan_line(&mut reader.cursor, line);
    let next = line.next?;
    let line = &reader.precedents.last_line;
    let precedent = reader.precedents.known.get(line.pattern.as_slice())?;
    let (defined, used) = line.names.split_at(precedent.group_sizes.len());
    let values = named_values(reader, used)?;
    for (&value, &ty) in values.iter().zip(&precedent.types) {
        if reader.scope.body.value_type(value) != ty {
            return None;
        }
    }
    let mut operands = SmallVec::<[ValueId; 4]>::new();
    for &position in &precedent.operands {
        operands.push(values[position]);
    }
    for (&name, &count) in defined.iter().zip(&precedent.group_sizes) {
        groups.push(ResultGroup { name, count });
    }
    let place = line.end_of_names(defined.len()) + precedent.gap;
    let location = reader.cursor.source.location_after(&mut reader.line, place);
    reader.cursor.move_to(line.end, next);
    Some(reader.scope.body.append_op(
        block,
        precedent.name,
        location,
        &operands,
        &precedent.results,
        precedent.attributes,
    ))
}

/// Keeps `op`, which has just been read as usual and has its name at `place`, if it is all that its line says.
pub(super) fn set_precedent(
    reader: &mut OpReader<'_>,
    op: OpId,
    groups: &[ResultGroup],
    place: u32,
) {
    let line = &reader.precedents.last_line;
    if line.next.is_none() || line.end != reader.cursor.last_end || reader.cursor.has_errors() {
        return;
    }
    if let Some(precedent) = precedent_of(reader, op, groups, place) {
        let pattern = line.pattern.as_slice().into();
        remember(&mut reader.precedents.known, pattern, precedent);
    }
}

/// `None` if `op` has more than a precedent keeps, or its operands are not just the values that its line uses.
fn precedent_of(
    reader: &OpReader<'_>,
    op: OpId,
    groups: &[ResultGroup],
    place: u32,
) -> Option<Precedent> {
    let op = reader.scope.body.op(reader.context, op);
    if op.regions().len() != 0 || op.successors().len() != 0 || op.opaque_properties().is_some() {
        return None;
    }
    let source = reader.cursor.source;
    // A name without its dialect means another op in another region.
    let written = source.text[place as usize..].trim_start_matches('"');
    let mut near_line = reader.line;
    if !written.starts_with(op.name())
        || op.location() != source.location_after(&mut near_line, place)
    {
        return None;
    }
    let line = &reader.precedents.last_line;
    let values = named_values(reader, line.names.get(groups.len()..)?)?;
    let mut operands = SmallVec::new();
    for operand in op.operands() {
        operands.push(values.iter().position(|&value| value == operand.id())?);
    }
    let mut types = SmallVec::new();
    for (position, &value) in values.iter().enumerate() {
        if !operands.contains(&position) {
            return None;
        }
        types.push(op.body().value_type(value));
    }
    Some(Precedent {
        name: op.op_name(),
        gap: place - line.end_of_names(groups.len()),
        attributes: op.attributes(),
        results: op.results().types().collect(),
        group_sizes: groups.iter().map(|group| group.count).collect(),
        types,
        operands,
    })
}

/// The values of `names`, if each is defined and none comes twice. Syntax may merge those that do.
#[inline(always)]
fn named_values(reader: &OpReader<'_>, names: &[Span]) -> Option<SmallVec<[ValueId; 4]>> {
    let mut values = SmallVec::new();
    for &name in names {
        let value = reader.scope.values.get(reader.cursor.text(name))?;
        if values.contains(&value) {
            return None;
        }
        values.push(value);
    }
    Some(values)
}

/// Fills `line` from the next token on, and gives the token after it, if that can start what follows an op.
#[inline]
fn scan_line(cursor: &mut Cursor<'_>, line: &mut Line) -> Option<Lexeme> {
    let text = cursor.source.text.as_bytes();
    line.start = cursor.offset();
    line.pattern.clear();
    line.names.clear();
    let mut at = line.start as usize;
    let near = &text[..text.len().min(at + LONGEST_LINE)];
    if cursor.next.kind == Kind::Value {
        line.pattern.push(b'%');
        line.names.push(cursor.next.span);
        at = cursor.next.span.end as usize;
    }
    loop {
        let found = at + memchr2(b'%', b'\n', near.get(at..)?)?;
        line.pattern.extend_from_slice(&text[at..=found]);
        if text[found] == b'\n' {
            line.end = text[..found].trim_ascii_end().len() as u32;
            break;
        }
        let name = cursor.token_after(found as u32);
        if name.kind != Kind::Value {
            return None;
        }
        line.names.push(name.span);
        at = name.span.end as usize;
    }
    let next = cursor.token_after(line.end);
    match next.kind {
        // Without the `=`, it might be one more operand.
        Kind::Value if text[next.span.end as usize..].starts_with(b" =") => line.pattern.push(b'%'),
        Kind::Block => line.pattern.push(b'^'),
        Kind::Identifier | Kind::String => line.pattern.extend(cursor.text(next.span).as_bytes()),
        Kind::Punctuation if cursor.spells(next, "}") => line.pattern.push(b'}'),
        _ => return None,
    }
    Some(next)
}
