//! Gives each comment to the op, label, region or alias that it stands by.
//!
//! The comments are found before reading starts, since pest and the caches pass over those inside a type. The reader
//! takes them in order: whatever it reads takes all that are left before it, so none is lost and none overtakes another.

use crate::cursor::Cursor;
use crate::scan;
use koine_ir::definition::{Registry, dialect_of};
use koine_ir::syntax::Span;
use koine_ir::{
    AliasComments, BlockId, Body, Comment, CommentAnchor, FileComments, OpId, RegionId,
};
use memchr::{memchr2, memchr3, memmem};

/// Every comment of `text`, in order.
pub(crate) fn find(text: &str, registry: &Registry) -> Vec<Span> {
    let bytes = text.as_bytes();
    let mut comments = Vec::new();
    if memmem::find(bytes, b"//").is_none() {
        return comments;
    }
    let next_mark = |rest| {
        if registry.allows_unregistered() {
            memchr3(b'/', b'"', b'<', rest)
        } else {
            memchr2(b'/', b'"', rest)
        }
    };
    let mut at = 0;
    while let Some(length) = bytes.get(at..).and_then(next_mark) {
        let start = at + length;
        at = match bytes[start..] {
            [b'"', ..] => scan::string_end(bytes, start),
            [b'/', b'/', ..] => {
                let end = scan::line_end(bytes, start);
                comments.push(Span {
                    start: start as u32,
                    end: end as u32,
                });
                end
            }
            // An unregistered type or attribute keeps all its text, and a `//` is part of that.
            [b'<', ..] if is_unregistered(&text[..start], registry) => {
                scan::group_end(bytes, start, &mut 0)
            }
            _ => start + 1,
        };
    }
    comments
}

/// Whether `before` ends with the name of a type or attribute that has no definition.
fn is_unregistered(before: &str, registry: &Registry) -> bool {
    let ahead = before.trim_end_matches(|c: char| {
        c.is_ascii_alphanumeric() || matches!(c, '_' | '$' | '.' | '-')
    });
    if !ahead.ends_with(['!', '#']) {
        return false;
    }
    let name = &before[ahead.len()..];
    let is_defined = registry.type_def(name).is_some()
        || registry.attr_def(name).is_some()
        || registry.enum_def(name).is_some();
    // In `#gpu<dim x>` the name that counts is inside the brackets.
    registry.dialect(dialect_of(name)).is_none() || name.contains('.') && !is_defined
}

/// The comments that nothing has taken yet.
#[derive(Clone, Copy)]
pub(crate) struct Comments<'c>(&'c [Span]);

impl<'c> Comments<'c> {
    /// Those of `all` from `offset` on.
    pub(crate) fn starting_at(all: &'c [Span], offset: u32) -> Self {
        Self(&all[all.partition_point(|comment| comment.start < offset)..])
    }

    pub(crate) fn len(self) -> usize {
        self.0.len()
    }

    #[inline]
    pub(crate) fn has_any_before(self, offset: u32) -> bool {
        self.0.first().is_some_and(|comment| comment.start < offset)
    }

    pub(crate) fn take_before(&mut self, offset: u32) -> &'c [Span] {
        let before = self.0.iter().take_while(|comment| comment.start < offset);
        self.take(before.count())
    }

    fn take(&mut self, count: usize) -> &'c [Span] {
        let (taken, rest) = self.0.split_at(count);
        self.0 = rest;
        taken
    }

    /// Takes the next comment, if only spaces on one line are between the last token and it.
    fn take_on_this_line(&mut self, cursor: &Cursor<'_>) -> Option<Comment> {
        let next = *self.0.first()?;
        let after = &cursor.source.text[cursor.last_end as usize..];
        let spaces = after.len() - after.trim_start_matches([' ', '\t']).len();
        if next.start != cursor.last_end + spaces as u32 {
            return None;
        }
        joined(cursor, self.take(1))
    }

    /// Gives the op that has just been read its comments. `at_start` were untaken when it began.
    /// Those inside it, up to its first region, go above it.
    pub(crate) fn give_to_op(
        &mut self,
        cursor: &Cursor<'_>,
        body: &mut Body,
        op: OpId,
        mut at_start: Self,
        first_region: Option<u32>,
    ) {
        let above = match first_region {
            Some(brace) => at_start.take_before(brace),
            None => self.take_before(cursor.last_end),
        };
        attach(body, CommentAnchor::AboveOp(op), joined(cursor, above));
        let after = self.take_on_this_line(cursor);
        attach(body, CommentAnchor::AfterOp(op), after);
    }

    /// Gives the block whose label has just been read its comments.
    pub(crate) fn give_to_label(&mut self, cursor: &Cursor<'_>, body: &mut Body, block: BlockId) {
        let above = joined(cursor, self.take_before(cursor.last_end));
        attach(body, CommentAnchor::AboveLabel(block), above);
        let after = self.take_on_this_line(cursor);
        attach(body, CommentAnchor::AfterLabel(block), after);
    }

    /// Gives the region whose `{` has just been read the comment after that.
    pub(crate) fn give_to_region_start(
        &mut self,
        cursor: &Cursor<'_>,
        body: &mut Body,
        region: RegionId,
    ) {
        let comment = self.take_on_this_line(cursor);
        attach(body, CommentAnchor::RegionStart(region), comment);
    }

    /// Gives the region whose `}` is next the comments before that.
    pub(crate) fn give_to_region_end(
        &mut self,
        cursor: &Cursor<'_>,
        body: &mut Body,
        region: RegionId,
    ) {
        let comment = joined(cursor, self.take_before(cursor.offset()));
        attach(body, CommentAnchor::RegionEnd(region), comment);
    }

    /// Gives the alias whose definition has just been read its comments.
    pub(crate) fn give_to_alias(
        &mut self,
        cursor: &Cursor<'_>,
        name: Span,
        file: &mut FileComments,
    ) {
        let above = joined(cursor, self.take_before(cursor.last_end));
        let after = self.take_on_this_line(cursor);
        if above.is_some() || after.is_some() {
            file.aliases.push(AliasComments {
                name: cursor.text(name).into(),
                above,
                after,
            });
        }
    }

    /// Takes the comments that start the file, as far as the last blank line among or after them.
    pub(crate) fn take_header(&mut self, cursor: &Cursor<'_>) -> Option<Comment> {
        let mut next_start = cursor.offset();
        let mut untaken = *self;
        for comment in untaken.take_before(next_start).iter().rev() {
            if is_blank_line(cursor, comment.end, next_start) {
                break;
            }
            next_start = comment.start;
        }
        joined(cursor, self.take_before(next_start))
    }

    /// Takes all the comments that are left.
    pub(crate) fn take_footer(&mut self, cursor: &Cursor<'_>) -> Option<Comment> {
        joined(cursor, self.take_before(u32::MAX))
    }
}

/// `spans` as one comment, with a blank line where one stood between two of them.
fn joined(cursor: &Cursor<'_>, spans: &[Span]) -> Option<Comment> {
    let first = cursor.text(*spans.first()?);
    if spans.len() == 1 {
        return Some(Comment::new(first));
    }
    let mut text = first.to_owned();
    for pair in spans.windows(2) {
        text.push('\n');
        if is_blank_line(cursor, pair[0].end, pair[1].start) {
            text.push('\n');
        }
        text.push_str(cursor.text(pair[1]));
    }
    Some(Comment::new(&text))
}

/// Whether there are only spaces from `start` to `end`, and a whole line of them.
fn is_blank_line(cursor: &Cursor<'_>, start: u32, end: u32) -> bool {
    let gap = cursor.text(Span { start, end });
    gap.trim_ascii_start().is_empty() && gap.matches('\n').count() > 1
}

fn attach(body: &mut Body, anchor: CommentAnchor, comment: Option<Comment>) {
    if let Some(comment) = comment {
        body.set_comment(anchor, comment);
    }
}
