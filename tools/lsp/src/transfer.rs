//! Carries a change between two printed texts over to the user's text, which is laid out in its own way.
//!
//! The texts are compared token by token, so comments and spacing neither count nor change.

use koine_parser::editing::token_length;
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices_deadline};
use std::ops::Range;
use std::time::{Duration, Instant};

/// After this long, a comparison settles for a coarser answer.
const PATIENCE: Duration = Duration::from_secs(1);

/// Puts `text` in the place of some bytes.
pub(crate) struct Edit {
    pub(crate) range: Range<usize>,
    pub(crate) text: String,
}

struct Tokens<'t> {
    text: &'t str,
    spellings: Vec<&'t str>,
    ranges: Vec<Range<usize>>,
}

impl<'t> Tokens<'t> {
    fn of(text: &'t str) -> Self {
        let mut tokens = Self {
            text,
            spellings: Vec::new(),
            ranges: Vec::new(),
        };
        let mut rest = text.trim_start();
        while let Some(first) = rest.chars().next() {
            let start = text.len() - rest.len();
            if rest.starts_with("//") {
                rest = rest.split_once('\n').unwrap_or_default().1;
            } else {
                let length = token_length(rest).max(first.len_utf8());
                tokens.spellings.push(&rest[..length]);
                tokens.ranges.push(start..start + length);
                rest = &rest[length..];
            }
            rest = rest.trim_start();
        }
        tokens
    }

    fn compare(&self, other: &Self) -> Vec<DiffOp> {
        let deadline = Some(Instant::now() + PATIENCE);
        capture_diff_slices_deadline(
            Algorithm::Myers,
            &self.spellings,
            &other.spellings,
            deadline,
        )
    }

    /// The bytes from the first of some tokens to the last. There is at least one.
    fn extent(&self, tokens: &Range<usize>) -> Range<usize> {
        self.ranges[tokens.start].start..self.ranges[tokens.end - 1].end
    }

    /// All that stands between the token before `tokens` and the one after.
    fn between_neighbours(&self, tokens: &Range<usize>) -> Option<&'t str> {
        let previous = self.ranges.get(tokens.start.checked_sub(1)?)?;
        let next = self.ranges.get(tokens.end)?;
        Some(&self.text[previous.end..next.start])
    }
}

/// The edits, in order, that do to `written` what turns `before` into `after`.
/// There are none if `written` spells a place that changes in another way.
pub(crate) fn transfer(before: &str, after: &str, written: &str) -> Option<Vec<Edit>> {
    let before = Tokens::of(before);
    let after = Tokens::of(after);
    let written = Tokens::of(written);

    // For each token of `before`, the bytes of the same token in `written`.
    let mut places = vec![None; before.ranges.len()];
    for step in before.compare(&written) {
        if step.tag() == DiffTag::Equal {
            for (printed, own) in step.old_range().zip(step.new_range()) {
                places[printed] = Some(&written.ranges[own]);
            }
        }
    }

    let mut edits = Vec::new();
    // How many tokens of `before` the steps so far have covered.
    let mut covered = 0;
    for step in before.compare(&after) {
        let old = covered..covered + step.old_range().len();
        covered = old.end;
        match step.tag() {
            DiffTag::Equal => {}
            DiffTag::Insert => {
                let end = places[old.start.checked_sub(1)?]?.end;
                let spacing = before.between_neighbours(&old)?;
                let added = after.between_neighbours(&step.new_range())?;
                edits.push(Edit {
                    range: end..end,
                    text: added.strip_suffix(spacing).unwrap_or(added).to_owned(),
                });
            }
            DiffTag::Replace => {
                let range = places[old.start]?.start..places[old.end - 1]?.end;
                // A comment among the tokens would be lost.
                if written.text[range.clone()].contains("//") {
                    return None;
                }
                let text = after.text[after.extent(&step.new_range())].to_owned();
                edits.push(Edit { range, text });
            }
            DiffTag::Delete => return None,
        }
    }
    Some(edits)
}

/// `text` with `edits`, which are in order.
pub(crate) fn apply(text: &str, edits: &[Edit]) -> String {
    let mut edited = String::new();
    let mut copied = 0;
    for edit in edits {
        edited += &text[copied..edit.range.start];
        edited += &edit.text;
        copied = edit.range.end;
    }
    edited + &text[copied..]
}
