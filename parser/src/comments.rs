//! Gives each comment to the op, label, region or alias that it stands by.
//!
//! The comments are found before reading starts, since pest and the caches pass over those inside a type. The cursor
//! takes them in order: whatever it reads takes all that are left before it, so none is lost and none overtakes another.

use crate::cursor::Cursor;
use crate::scan;
use koine_ir::definition::{Registry, dialect_of};
use koine_ir::syntax::Span;
use koine_ir::{AliasComments, BlockId, Comment, CommentAnchor, FileComments, OpId, RegionId};
use memchr::{memchr2, memchr3, memmem};
use std::ops::Range;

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

/// Whether `before` ends with the name of a type or attribute of a dialect that is not registered.
fn is_unregistered(before: &str, registry: &Registry) -> bool {
    let ahead = before.trim_end_matches(|c: char| {
        c.is_ascii_alphanumeric() || matches!(c, '_' | '$' | '.' | '-')
    });
    ahead.ends_with(['!', '#'])
        && registry
            .dialect(dialect_of(&before[ahead.len()..]))
            .is_none()
}

/// The comments that nothing has taken yet.
#[derive(Clone, Copy)]
pub(crate) struct Untaken<'c>(&'c [Span]);

impl<'c> Untaken<'c> {
    /// Those of `all` from `offset` on.
    pub(crate) fn from(all: &'c [Span], offset: u32) -> Self {
        Self(&all[all.partition_point(|comment| comment.start < offset)..])
    }

    #[inline]
    pub(crate) fn has_any_before(self, offset: u32) -> bool {
        self.0.first().is_some_and(|comment| comment.start < offset)
    }

    pub(crate) fn take_before(&mut self, offset: u32) -> &'c [Span] {
        let count = self
            .0
            .iter()
            .take_while(|comment| comment.start < offset)
            .count();
        self.take(count)
    }

    fn take(&mut self, count: usize) -> &'c [Span] {
        let (taken, rest) = self.0.split_at(count);
        self.0 = rest;
        taken
    }
}

impl Cursor<'_> {
    /// `spans` as one comment, with a blank line where one stood between two of them.
    fn joined(&self, spans: &[Span]) -> Option<Comment> {
        let mut text = self.text(*spans.first()?).to_owned();
        for pair in spans.windows(2) {
            text.push_str(if self.is_blank_line(pair[0].end..pair[1].start) {
                "\n\n"
            } else {
                "\n"
            });
            text.push_str(self.text(pair[1]));
        }
        Some(Comment::new(&text))
    }

    /// Whether `gap` has only spaces, and a whole line of them.
    fn is_blank_line(&self, gap: Range<u32>) -> bool {
        let gap = self.text(Span {
            start: gap.start,
            end: gap.end,
        });
        gap.trim_ascii_start().is_empty() && gap.matches('\n').count() > 1
    }

    fn comments_before(&mut self, offset: u32) -> Option<Comment> {
        let spans = self.comments.take_before(offset);
        self.joined(spans)
    }

    /// Takes the next comment, if only spaces on one line are between the last token and it.
    fn comment_on_this_line(&mut self) -> Option<Comment> {
        let next = *self.comments.0.first()?;
        let after = &self.source.text[self.last_end as usize..];
        let spaces = after.len() - after.trim_start_matches([' ', '\t']).len();
        if next.start != self.last_end + spaces as u32 {
            return None;
        }
        let spans = self.comments.take(1);
        self.joined(spans)
    }

    fn attach(&mut self, anchor: CommentAnchor, comment: Option<Comment>) {
        if let Some(comment) = comment {
            self.scope.body.set_comment(anchor, comment);
        }
    }

    /// Gives the op that has just been read its comments. `at_start` were untaken when it began.
    /// Those inside it, up to its first region, go above it.
    pub(crate) fn comment_op(
        &mut self,
        op: OpId,
        mut at_start: Untaken<'_>,
        first_region: Option<u32>,
    ) {
        let above = match first_region {
            Some(brace) => self.joined(at_start.take_before(brace)),
            None => self.comments_before(self.last_end),
        };
        self.attach(CommentAnchor::AboveOp(op), above);
        let after = self.comment_on_this_line();
        self.attach(CommentAnchor::AfterOp(op), after);
    }

    /// Gives the block whose label has just been read its comments.
    pub(crate) fn comment_label(&mut self, block: BlockId) {
        let above = self.comments_before(self.last_end);
        self.attach(CommentAnchor::AboveLabel(block), above);
        let after = self.comment_on_this_line();
        self.attach(CommentAnchor::AfterLabel(block), after);
    }

    /// Gives the region whose `{` has just been read the comment after that.
    pub(crate) fn comment_region_start(&mut self, region: RegionId) {
        let comment = self.comment_on_this_line();
        self.attach(CommentAnchor::RegionStart(region), comment);
    }

    /// Gives the region whose `}` is next the comments before that.
    pub(crate) fn comment_region_end(&mut self, region: RegionId) {
        let comment = self.comments_before(self.next.span.start);
        self.attach(CommentAnchor::RegionEnd(region), comment);
    }

    /// Takes the comments that start the file, as far as the last blank line among or after them.
    pub(crate) fn header_comment(&mut self) -> Option<Comment> {
        let mut untaken = self.comments;
        let mut leading = untaken.take_before(self.next.span.start);
        let mut next_start = self.next.span.start;
        while let [rest @ .., last] = leading
            && !self.is_blank_line(last.end..next_start)
        {
            next_start = last.start;
            leading = rest;
        }
        self.comments_before(next_start)
    }

    /// Gives the alias whose definition has just been read its comments.
    pub(crate) fn comment_alias(&mut self, name: Span, comments: &mut FileComments) {
        let above = self.comments_before(self.last_end);
        let after = self.comment_on_this_line();
        if above.is_some() || after.is_some() {
            comments.aliases.push(AliasComments {
                name: self.text(name).into(),
                above,
                after,
            });
        }
    }

    /// Takes all the comments that are left.
    pub(crate) fn footer_comment(&mut self) -> Option<Comment> {
        self.comments_before(u32::MAX)
    }

    /// How many comments are not taken.
    pub(crate) fn comments_left(&self) -> usize {
        self.comments.0.len()
    }
}
