//! One op: its result names, its custom or generic form, and its location.

use super::generic::read_generic_form;
use super::names::{bare_op_name, is_unknown_op, quoted_op_name};
use super::precedents::{follow_precedent, set_precedent};
use super::recovery::recover_op;
use super::unknown::read_unknown_op;
use super::values::{ResultGroup, ResultGroups};
use super::{OpReader, OpenOp};
use crate::cursor::{Cursor, Kind};
use crate::data::check_parts;
use koine_ir::syntax::{OpParser, Parsed, Parser, parse_custom_op};
use koine_ir::{BlockId, NewOp, OpId};

/// Reads an op onto the end of `block`. After an error it goes on at the next one.
#[inline]
pub(crate) fn read_op(reader: &mut OpReader<'_>, block: BlockId) {
    let start = reader.cursor.start_item();
    read_op_from(reader, start, block);
    reader.cursor.end_item();
}

#[inline]
fn read_op_from(reader: &mut OpReader<'_>, start: u32, block: BlockId) {
    let open = &mut reader.nesting.op;
    open.start = start;
    open.resume = start;
    open.has_wrong_type = false;
    open.needs_context = false;
    open.first_region = None;
    let comments = reader.comments;
    reader.cursor.tried.clear();
    let mut groups = ResultGroups::new();
    let outcome = if reader.follows_precedents() {
        read_op_by_precedent(reader, block, &mut groups)
    } else {
        match read_result_groups(reader, &mut groups) {
            Ok(()) if reader.cursor.source.is_tolerant && is_unknown_op(reader) => {
                return pass_unknown_op(reader, &groups);
            }
            Ok(()) => read_op_after_results(reader, block),
            Err(failed) => Err(failed),
        }
    };
    match outcome {
        Ok(_) if reader.nesting.op.has_wrong_type => {
            for group in &groups {
                reader.scope.define_unknown(&mut reader.cursor, group.name);
            }
        }
        Ok(op) => {
            reader.scope.define_results(&mut reader.cursor, op, &groups);
            if comments.has_any_before(reader.cursor.offset()) {
                let first_region = reader.nesting.op.first_region;
                reader.comments.give_to_op(
                    &reader.cursor,
                    &mut reader.scope.body,
                    op,
                    comments,
                    first_region,
                );
            }
        }
        Err(_) => recover_op(reader, &groups),
    }
}

/// Reads an op and the names of its results, unless the like of it has been read before.
#[inline]
fn read_op_by_precedent(
    reader: &mut OpReader<'_>,
    block: BlockId,
    groups: &mut ResultGroups,
) -> Parsed<OpId> {
    if let Some(op) = follow_precedent(reader, block, groups) {
        return Ok(op);
    }
    read_result_groups(reader, groups)?;
    let place = reader.cursor.offset();
    let unsettled = reader.data.unsettled();
    let op = read_op_after_results(reader, block)?;
    let open = &reader.nesting.op;
    if open.first_region.is_none() && !open.needs_context && reader.data.unsettled() == unsettled {
        set_precedent(reader, op, groups, place);
    }
    Ok(op)
}

fn pass_unknown_op(reader: &mut OpReader<'_>, groups: &[ResultGroup]) {
    let start = reader.nesting.op.start;
    if read_unknown_op(reader).is_err() {
        reader.cursor.note(|record| record.mark_broken(start));
    }
    for group in groups {
        reader.scope.define_untyped(&mut reader.cursor, group.name);
    }
}

#[inline]
fn read_result_groups(reader: &mut OpReader<'_>, groups: &mut ResultGroups) -> Parsed<()> {
    if reader.cursor.next.kind != Kind::Value {
        return Ok(());
    }
    loop {
        groups.push(ResultGroup {
            name: reader.operand()?,
            count: 1,
        });
        if reader.cursor.sees(":") {
            let last = groups.len() - 1;
            groups[last].count = group_size(reader)?;
        }
        if !reader.cursor.sees(",") {
            return reader.cursor.expect("=");
        }
        reader.cursor.advance();
    }
}

/// Whether a new line starts here with the names of results, as in `%a, %b:2 =`.
pub(super) fn starts_next_op(cursor: &mut Cursor<'_>) -> bool {
    if cursor.indentation().is_none() {
        return false;
    }
    let mut token = cursor.next;
    while matches!(token.kind, Kind::Value | Kind::Integer)
        || cursor.spells(token, ",")
        || cursor.spells(token, ":")
    {
        token = cursor.token_after(token.span.end);
    }
    cursor.spells(token, "=")
}

fn group_size(reader: &mut OpReader<'_>) -> Parsed<u32> {
    reader.cursor.advance();
    let place = reader.cursor.next.span;
    if reader.cursor.next.kind != Kind::Integer {
        return Err(reader.cursor.report_expected("the number of results"));
    }
    match reader.unsigned()? {
        0 => Err(reader.cursor.fail(place, "a group has at least one result")),
        count => Ok(count),
    }
}

/// Reads an op inside the syntax of another.
pub(crate) fn read_unnamed_op(reader: &mut OpReader<'_>, block: BlockId) -> Parsed<OpId> {
    let start = reader.cursor.offset();
    // The comments above both go to the outer op, and end at the first region of either.
    let inner = OpenOp {
        start,
        resume: start,
        first_region: reader.nesting.op.first_region,
        ..OpenOp::default()
    };
    let outer = std::mem::replace(&mut reader.nesting.op, inner);
    let op = read_op_after_results(reader, block);
    reader.nesting.op = OpenOp {
        first_region: reader.nesting.op.first_region,
        ..outer
    };
    op
}

#[inline]
fn read_op_after_results(reader: &mut OpReader<'_>, block: BlockId) -> Parsed<OpId> {
    let span = reader.cursor.next.span;
    let is_generic = reader.cursor.next.kind == Kind::String;
    let name = if is_generic {
        quoted_op_name(&mut reader.cursor)?
    } else {
        bare_op_name(reader)?
    };
    let context = reader.context;
    reader
        .cursor
        .note(|record| record.op_name(span, name, name.def(context)));
    let location = reader
        .cursor
        .source
        .location_after(&mut reader.line, span.start);
    let mut op = NewOp::named(context, name, location);
    if is_generic {
        read_generic_form(reader, &mut op)?;
    } else {
        reader.cursor.advance();
        parse_custom_op(reader, &mut op, span)?;
    }
    if let Some(location) = reader.optional_location()? {
        op.at(location);
    }
    if let Some(inner) = reader.nesting.op.inner.take() {
        op.inner(*inner);
    }
    let id = op.append(&mut reader.scope.body, block);
    // Custom syntax wraps what it reads, as a signature does its types.
    let attributes = reader.scope.body.op(context, id).attributes();
    check_parts(context, attributes.into())
        .map_err(|limit| reader.cursor.too_large(span, limit))?;
    if let Some(job) = reader.nesting.op.job.take() {
        reader.scope.jobs.push(job.of(id));
    }
    Ok(id)
}
