//! The comments of a text. They are kept beside the IR, so nothing that compares or hashes it sees them.

use super::{BlockId, Body, OpId, RegionId};
use crate::input::without_lone_returns;
use rustc_hash::FxHashMap;

/// One or more lines of comment, perhaps in paragraphs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Comment(Box<str>);

impl Comment {
    /// The lines of `text`. Each that is not blank gets a `//`, unless it starts with one.
    pub fn new(text: &str) -> Self {
        let mut lines = String::with_capacity(text.len() + 1);
        for line in without_lone_returns(text.trim().into()).split('\n') {
            let line = line.trim_ascii();
            if !line.is_empty() && !line.starts_with("//") {
                lines.push_str("// ");
            }
            lines.push_str(line);
            lines.push('\n');
        }
        Self(lines.into())
    }

    /// Its lines, each of which is empty or starts with `//`.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.0.lines()
    }
}

/// Where in a [`Body`] a comment stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CommentAnchor {
    /// On the lines before an op.
    AboveOp(OpId),
    /// At the end of an op's last line.
    AfterOp(OpId),
    /// On the lines before a block's label.
    AboveLabel(BlockId),
    /// At the end of the label's line.
    AfterLabel(BlockId),
    /// At the end of the line with a region's `{`.
    RegionStart(RegionId),
    /// On the lines before a region's `}`.
    RegionEnd(RegionId),
}

pub(super) type Comments = FxHashMap<CommentAnchor, Comment>;

impl Body {
    /// The comment at `anchor`.
    #[inline]
    pub fn comment(&self, anchor: CommentAnchor) -> Option<&Comment> {
        self.comments.as_ref()?.get(&anchor)
    }

    /// Sets the comment at `anchor`. It moves with its op, block or region, and is gone once that is erased.
    pub fn set_comment(&mut self, anchor: CommentAnchor, comment: Comment) {
        self.comments
            .get_or_insert_default()
            .insert(anchor, comment);
    }

    #[inline]
    pub(crate) fn has_comments(&self) -> bool {
        self.comments.is_some()
    }
}

/// The comments of a file that stand by no op.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FileComments {
    /// What starts the file, and is set off by a blank line.
    pub header: Option<Comment>,
    /// Those of the aliases that have any, in order.
    pub aliases: Vec<AliasComments>,
    /// What follows the last op.
    pub footer: Option<Comment>,
}

/// The comments by the definition of an alias.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AliasComments {
    /// The alias, with its `!` or `#`.
    pub name: String,
    /// On the lines before the definition.
    pub above: Option<Comment>,
    /// At the end of its last line.
    pub after: Option<Comment>,
}
