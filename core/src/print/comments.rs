//! Prints comments.
//!
//! Some have no place in the text: custom syntax may leave out a label or a region, and an alias may be dropped.
//! Those wait for the next line that starts, which is where reading the text again would put them.

use super::Printer;
use crate::limits::with_stack;
use crate::{Block, Body, Comment, CommentAnchor, FileComments, Op, Region};

impl Printer<'_> {
    #[inline]
    fn shown_comment<'b>(&self, body: &'b Body, anchor: CommentAnchor) -> Option<&'b Comment> {
        if self.shared.options.shows_comments() {
            body.comment(anchor)
        } else {
            None
        }
    }

    /// Has the comment at `anchor` wait for the next line.
    #[inline(always)]
    pub(super) fn hold_comment(&mut self, body: &Body, anchor: CommentAnchor) {
        if let Some(comment) = self.shown_comment(body, anchor) {
            self.hold(comment);
        }
    }

    /// Prints the comments that wait, each line on a new one.
    #[inline(always)]
    pub(super) fn release_comments(&mut self) {
        if !self.held_comments.is_empty() {
            self.print_held_comments();
        }
    }

    fn print_held_comments(&mut self) {
        for comment in std::mem::take(&mut self.held_comments) {
            self.on_new_lines(comment.lines());
        }
    }

    fn on_new_lines<'l>(&mut self, lines: impl Iterator<Item = &'l str>) {
        for line in lines {
            if line.is_empty() {
                self.text("\n");
            } else {
                self.newline().text(line);
            }
        }
    }

    /// Prints the comment at `anchor` on lines of its own, after those that wait.
    pub(super) fn comment_above(&mut self, body: &Body, anchor: CommentAnchor) {
        self.hold_comment(body, anchor);
        self.release_comments();
    }

    /// Prints the comment at `anchor` at the end of this line, unless earlier ones wait.
    #[inline(always)]
    pub(super) fn comment_after(&mut self, body: &Body, anchor: CommentAnchor) {
        match self.shown_comment(body, anchor) {
            Some(comment) if self.held_comments.is_empty() => self.at_end_of_line(comment),
            Some(comment) => self.hold(comment),
            None => {}
        }
    }

    #[cold]
    fn hold(&mut self, comment: &Comment) {
        self.held_comments.push(comment.clone());
    }

    #[cold]
    fn at_end_of_line(&mut self, comment: &Comment) {
        let mut lines = comment.lines();
        self.text(" ").text(lines.next().unwrap_or(""));
        self.on_new_lines(lines);
    }

    pub(super) fn hold_label_comments(&mut self, block: Block<'_>) {
        self.hold_comment(block.body(), CommentAnchor::AboveLabel(block.id()));
        self.hold_comment(block.body(), CommentAnchor::AfterLabel(block.id()));
    }

    /// Holds all comments in the regions of `op` that its syntax has not printed since `mark`.
    pub(super) fn hold_comments_of_hidden_regions(&mut self, op: Op<'_>, mark: usize) {
        if self.printed_regions.len() - mark < op.regions().len() {
            for region in op.regions() {
                if !self.printed_regions[mark..].contains(&region.id()) {
                    self.hold_comments_inside(region);
                }
            }
        }
        self.printed_regions.truncate(mark);
    }

    fn hold_comments_inside(&mut self, region: Region<'_>) {
        let body = region.body();
        self.hold_comment(body, CommentAnchor::RegionStart(region.id()));
        for block in region.blocks() {
            self.hold_label_comments(block);
            for op in block.ops() {
                self.hold_comment(body, CommentAnchor::AboveOp(op.id()));
                for inner in op.regions() {
                    with_stack(|| self.hold_comments_inside(inner));
                }
                self.hold_comment(body, CommentAnchor::AfterOp(op.id()));
            }
        }
        self.hold_comment(body, CommentAnchor::RegionEnd(region.id()));
    }

    /// Prints the comments that wait as whole lines, at the top level of the file.
    pub(super) fn release_comments_at_top(&mut self) {
        for comment in std::mem::take(&mut self.held_comments) {
            for line in comment.lines() {
                self.text(line).text("\n");
            }
        }
    }

    pub(super) fn header(&mut self, comments: &FileComments) {
        if let Some(header) = &comments.header {
            self.held_comments.push(header.clone());
            self.release_comments_at_top();
            self.text("\n");
        }
    }

    pub(super) fn footer(&mut self, comments: &FileComments) {
        self.held_comments.extend(comments.footer.clone());
        self.release_comments_at_top();
    }

    /// Prints the definition of an alias with `define`, and around it the comments that it has.
    /// Those of earlier aliases that are not printed yet come first, so that comments stay in order.
    pub(super) fn with_alias_comments(&mut self, name: &str, define: impl FnOnce(&mut Self)) {
        let comments = &self.shared.aliases.comments;
        let Some((position, _, own)) = comments.get_full(name) else {
            return define(self);
        };
        if position < self.next_alias_comment {
            return define(self);
        }
        self.hold_alias_comments_before(position);
        self.next_alias_comment = position + 1;
        self.held_comments.extend(own.above.clone());
        self.release_comments_at_top();
        define(self);
        if let Some(after) = &own.after {
            self.at_end_of_line(after);
        }
    }

    pub(super) fn hold_alias_comments_before(&mut self, position: usize) {
        for passed in self.shared.aliases.comments[self.next_alias_comment..position].values() {
            self.held_comments.extend(passed.above.clone());
            self.held_comments.extend(passed.after.clone());
        }
        self.next_alias_comment = position;
    }
}
