//! Regions, and the scopes that they open.

use super::blocks::{read_label, report_undefined_blocks};
use super::deferred::{defer, run_jobs};
use super::op::read_op;
use super::{OpReader, OpenOp, Scope};
use crate::cursor::{Expected, Kind, Lexeme};
use koine_ir::definition::{OpDef, Traits};
use koine_ir::limits::{REGION_DEPTH, with_stack};
use koine_ir::syntax::{Argument, Failed, Parsed, Span};
use koine_ir::{Body, NewOp, RegionId};
use rustc_hash::FxHashSet;
use std::mem;
use std::sync::atomic::Ordering;

/// What an op says about one of its regions.
#[derive(Clone, Copy)]
pub(super) struct Opening<'a> {
    pub(super) arguments: &'a [Argument],
    /// Whether even `{}` has a block.
    pub(super) has_block: bool,
    pub(super) dialect: &'static str,
}

pub(crate) fn custom_region<'c>(
    reader: &mut OpReader<'c>,
    op: &mut NewOp<'c>,
    arguments: &[Argument],
) -> Parsed<()> {
    let def = op.name().def(reader.context);
    let has_block = def.is_some_and(|def| def.has(Traits::SINGLE_BLOCK));
    let dialect = def.map_or("", |def| def.inner_dialect());
    let opening = Opening {
        arguments,
        has_block,
        dialect,
    };
    region_of(reader, op, opening)?;
    if let Some(terminator) = def.and_then(OpDef::terminator)
        && let Some(region) = op.last_region()
    {
        reader
            .scope
            .body
            .ensure_terminator(reader.context, region, terminator, op.location());
    }
    Ok(())
}

pub(super) fn generic_region<'c>(reader: &mut OpReader<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let dialect = match op.name().def(reader.context) {
        Some(def) if !def.inner_dialect().is_empty() => def.inner_dialect(),
        _ => reader.nesting.dialect,
    };
    let opening = Opening {
        arguments: &[],
        has_block: false,
        dialect,
    };
    region_of(reader, op, opening)
}

pub(crate) fn add_empty_region<'c>(reader: &mut OpReader<'c>, op: &mut NewOp<'c>) {
    if op.is_isolated() {
        reader.nesting.op.inner.get_or_insert_default().add_root();
    } else {
        op.region(reader.scope.body.create_region());
    }
}

fn region_of<'c>(
    reader: &mut OpReader<'c>,
    op: &mut NewOp<'c>,
    opening: Opening<'_>,
) -> Parsed<()> {
    if !reader.cursor.at("{") {
        return region_without_brace(reader, opening);
    }
    if reader.nesting.op.first_region.is_none() {
        // The comments so far are the op's, which gets them when it is whole.
        reader.nesting.op.first_region = Some(reader.cursor.offset());
        reader.comments.take_before(reader.cursor.offset());
    }
    if !op.is_isolated() {
        let region = reader.scope.body.create_region();
        op.region(region);
        return nested_region(reader, region, opening, &[]);
    }
    if defer(reader, op, opening) {
        return Ok(());
    }
    let mut body = reader.nesting.op.inner.take().unwrap_or_default();
    let outcome = isolated_region(reader, &mut body, opening, 0);
    reader.nesting.op.inner = Some(body);
    outcome
}

/// Reports a missing `{`. If the next line is indented, it starts the region, whose `}` is then no second mistake.
#[cold]
fn region_without_brace(reader: &mut OpReader<'_>, opening: Opening<'_>) -> Parsed<()> {
    let end = reader.cursor.last_end;
    let indentation = reader.cursor.source.indentation(reader.nesting.op.start);
    let failed = reader.cursor.report_expected("`{`");
    if indentation.is_some() && reader.cursor.indentation() > indentation {
        reader.cursor.next = Lexeme {
            kind: Kind::Punctuation,
            span: Span { start: end, end },
        };
        let region = reader.scope.body.create_region();
        nested_region(reader, region, opening, &[])?;
    }
    Err(failed)
}

/// Reads a region whose names end with it. `unknown` names values of no known type.
pub(super) fn nested_region(
    reader: &mut OpReader<'_>,
    region: RegionId,
    opening: Opening<'_>,
    unknown: &[Span],
) -> Parsed<()> {
    let outside = reader.scope.values.enter_region(reader.cursor.offset());
    let outcome = read_braces(reader, region, opening, unknown);
    reader.scope.values.leave_region(outside);
    outcome
}

/// Reads a region of about `size` ops into `body`, where it sees no value from outside.
pub(super) fn isolated_region(
    reader: &mut OpReader<'_>,
    body: &mut Body,
    opening: Opening<'_>,
    size: usize,
) -> Parsed<()> {
    let region = body.add_root();
    body.reserve(size);
    let inner = Scope::new(mem::take(body), size);
    let outer = mem::replace(&mut reader.scope, inner);
    let outcome = read_braces(reader, region, opening, &[]);
    end_scope(reader);
    *body = mem::replace(&mut reader.scope, outer).body;
    outcome
}

/// Reads a region of an unknown op. It may be isolated or not, and may have any of `arguments`.
pub(super) fn open_region<'c>(
    reader: &mut OpReader<'c>,
    opening: Opening<'_>,
    arguments: &FxHashSet<&'c str>,
) -> Parsed<()> {
    let mut body = Body::new();
    let region = body.add_root();
    let outer = mem::replace(&mut reader.scope, Scope::new(body, 0));
    let outcome = read_braces(reader, region, opening, &[]);
    run_jobs(reader);
    let mut inner = mem::replace(&mut reader.scope, outer);
    let Scope { body, values, .. } = &mut reader.scope;
    for (name, ty) in inner.values.take_free_uses(&inner.body, arguments) {
        values.resolve(&mut reader.cursor, body, name, ty, &mut false);
    }
    outcome
}

fn end_scope(reader: &mut OpReader<'_>) {
    run_jobs(reader);
    reader.scope.values.report_undefined(&mut reader.cursor);
}

pub(crate) fn end_top_region(reader: &mut OpReader<'_>) {
    report_undefined_blocks(reader);
    end_scope(reader);
}

fn read_braces(
    reader: &mut OpReader<'_>,
    region: RegionId,
    opening: Opening<'_>,
    unknown: &[Span],
) -> Parsed<()> {
    let open = reader.cursor.advance();
    match REGION_DEPTH - reader.nesting.depth {
        0 => return Err(reader.cursor.too_deep(open)),
        1 => {
            let deepest = &reader.cursor.source.deepest_region;
            deepest.fetch_min(open.start, Ordering::Relaxed);
        }
        _ => {}
    }
    let outer = reader.nesting.enter(opening.dialect);
    reader
        .cursor
        .note(|record| record.start_region(open, opening.dialect));
    for &name in unknown {
        reader.scope.define_unknown(&mut reader.cursor, name);
    }
    reader
        .comments
        .give_to_region_start(&reader.cursor, &mut reader.scope.body, region);
    with_stack(|| read_blocks(reader, region, opening));
    reader
        .comments
        .give_to_region_end(&reader.cursor, &mut reader.scope.body, region);
    let outcome = close_brace(reader, open, &outer.op);
    let end = if outcome.is_ok() {
        Some(reader.cursor.last_end)
    } else {
        None
    };
    reader.cursor.note(|record| record.end_region(end));
    report_undefined_blocks(reader);
    reader.nesting.leave(outer, reader.cursor.last_end);
    outcome
}

fn read_blocks(reader: &mut OpReader<'_>, region: RegionId, opening: Opening<'_>) {
    let has_entry = !opening.arguments.is_empty() || opening.has_block && reader.cursor.sees("}");
    let mut block = None;
    if has_entry {
        let entry = reader.scope.body.add_block(region);
        block = Some(entry);
        for argument in opening.arguments {
            reader
                .scope
                .define_argument(&mut reader.cursor, &mut reader.line, entry, argument);
        }
        if reader.cursor.next.kind == Kind::Block {
            reader.cursor.fail(
                reader.cursor.next.span,
                "the first block cannot have a label, since the op names its arguments",
            );
        }
    }
    loop {
        match reader.cursor.next.kind {
            Kind::Block => block = Some(read_label(reader, region)),
            Kind::End => return reader.cursor.note_expected(Some(Expected::Op)),
            Kind::Punctuation if reader.cursor.sees("}") => return,
            _ => {
                let block = *block.get_or_insert_with(|| reader.scope.body.add_block(region));
                read_op(reader, block);
            }
        }
    }
}

fn close_brace(reader: &mut OpReader<'_>, open: Span, op: &OpenOp) -> Parsed<()> {
    if reader.cursor.next.kind == Kind::End {
        return Err(report_unclosed(reader, open));
    }
    let close = reader.cursor.advance();
    if let Some(closer) = reader.cursor.source.indentation(close.start)
        && let Some(opener) = reader.cursor.source.indentation(op.start)
        && closer < opener
    {
        reader.nesting.suspect_brace.get_or_insert(open);
    }
    Ok(())
}

#[cold]
fn report_unclosed(reader: &mut OpReader<'_>, open: Span) -> Failed {
    run_jobs(reader);
    let end = reader.cursor.end_of_last();
    let brace = reader.nesting.suspect_brace.unwrap_or(open);
    let opener = reader.cursor.source.location(brace.start);
    let error = reader
        .cursor
        .error(end, "a `}` is missing")
        .with_label(opener, "this `{` seems not to be closed");
    reader.cursor.stop(error)
}
