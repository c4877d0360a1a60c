//! Decides the lines: where they break, how far they are indented, and which stay blank.

use super::opaque;
use super::roles::{Role, roles};
use super::spacing::{Bracket, Surroundings, Word, needs_space};
use crate::cursor::{Cursor, Kind, Lexeme};
use crate::data::has_body;
use crate::scan;
use koine_ir::limits::DATA_DEPTH;
use koine_ir::syntax::Span;
use rustc_hash::FxHashMap;
use std::ops::Range;

pub(super) const STEP: usize = 2;

/// How much further than its op a region may be indented, for hanging from a later line.
const MOST_HANGING: usize = 4 * STEP;

/// What stands around a section.
#[derive(Clone, Copy)]
pub(super) struct Edges {
    pub(super) follows_mark: bool,
    pub(super) precedes_mark: bool,
    pub(super) newline: &'static str,
}

struct Layout<'t> {
    out: String,
    edges: Edges,
    op: OpenOp,
    /// The regions that are open, outermost first.
    regions: Vec<OpenRegion>,
    line_indent: usize,
    /// How many brackets were open at the start of this line, if a region that opens on it may hang from it.
    clause_depth: Option<usize>,
    is_in_label: bool,
    last: Option<Word<'t>>,
    before_last: Option<Word<'t>>,
    /// How each type or attribute of several lines that has no definition was first written.
    spellings: FxHashMap<&'t str, Spelling>,
}

struct Spelling {
    /// Where it is in the output.
    range: Range<usize>,
    /// That of its last line.
    indent: usize,
}

/// The op or label that is being written.
#[derive(Default)]
struct OpenOp {
    brackets: Vec<Bracket>,
    /// Whether its name has passed, and its syntax is not known.
    is_unknown: bool,
}

struct OpenRegion {
    owner: OpenOp,
    /// That of its labels and its `}`.
    indent: usize,
}

/// Lays out the text that `cursor` has read without an error.
pub(super) fn lay_out(mut cursor: Cursor<'_>, edges: Edges) -> String {
    let text = cursor.source.text;
    let roles = match &cursor.record {
        Some(record) => roles(record, text),
        None => Default::default(),
    };
    let out = String::with_capacity(text.len());
    let mut layout = Layout {
        out,
        edges,
        op: OpenOp::default(),
        regions: Vec::new(),
        line_indent: 0,
        clause_depth: None,
        is_in_label: false,
        last: None,
        before_last: None,
        spellings: FxHashMap::default(),
    };
    let mut end = 0;
    loop {
        let Lexeme { kind, span } = cursor.token_after(end);
        let gap = cursor.text(Span {
            start: end,
            end: span.start,
        });
        if kind == Kind::End {
            return layout.finish(gap);
        }
        let role = roles.get(&span.start).copied().unwrap_or(Role::Other);
        end = opaque_end(&cursor, kind, span, layout.op.is_unknown).unwrap_or(span.end);
        layout.word(
            gap,
            Word {
                text: cursor.text(Span { end, ..span }),
                kind,
                role,
                after: &text[end as usize..],
            },
        );
    }
}

/// Where the type or attribute that starts with `name` ends, if it has not been read by a definition: its spaces may matter.
fn opaque_end(cursor: &Cursor<'_>, kind: Kind, name: Span, is_in_unknown_op: bool) -> Option<u32> {
    let registry = cursor.context.registry();
    if !matches!(kind, Kind::TypeName | Kind::AttrName) || !has_body(cursor, name) {
        return None;
    }
    let bare = &cursor.text(name)[1..];
    let is_defined = match kind {
        Kind::TypeName => registry.type_def(bare).is_some(),
        _ => registry.attr_def(bare).is_some() || registry.enum_def(bare).is_some(),
    };
    if is_defined && !is_in_unknown_op {
        return None;
    }
    let text = cursor.source.text.as_bytes();
    Some(scan::group_end(text, name.end as usize, &mut 0) as u32)
}

impl<'t> Layout<'t> {
    /// The indentation of the ops in the innermost region.
    fn op_indent(&self) -> usize {
        self.regions.last().map_or(0, |region| region.indent + STEP)
    }

    fn word(&mut self, gap: &str, word: Word<'t>) {
        // An unknown op may have compared with `<`.
        while self.op.is_unknown
            && word.role == Role::Other
            && matches!(word.text, ")" | "]" | "}")
            && self
                .op
                .brackets
                .pop_if(|last| last.is_closed_by(">"))
                .is_some()
        {}
        let bracket = self.op.brackets.last();
        let closes = word.role == Role::Other
            && bracket.is_some_and(|bracket| bracket.is_closed_by(word.text));
        let inside = self.op_indent();
        let indent = match (word.role, bracket) {
            _ if word.role.is_item() => inside,
            (Role::RegionStart, None) => inside,
            (Role::Label | Role::RegionEnd, _) => inside.saturating_sub(STEP),
            (_, Some(bracket)) => bracket.indent + if closes { 0 } else { STEP },
            (_, None) if !self.op.is_unknown && matches!(word.text, "case" | "default") => inside,
            (_, None) => inside + STEP,
        };
        let starts_line = word.role.is_item() || matches!(word.role, Role::Label | Role::RegionEnd);
        match self.last {
            Some(last) if !starts_line && !gap.contains('\n') => {
                let around = Surroundings {
                    bracket,
                    is_in_label: self.is_in_label,
                    before_last: self.before_last,
                    closes,
                    had_space: !gap.is_empty(),
                };
                if self.op.is_unknown {
                    self.out.push_str(gap);
                } else if needs_space(last, word, &around) {
                    self.out.push(' ');
                }
            }
            _ => {
                let is_last = closes || word.role == Role::RegionEnd;
                let is_blank_due = self.comments(gap, indent + if is_last { STEP } else { 0 });
                self.start_line(indent, is_blank_due && !is_last);
                self.clause_depth = self.clause_depth_at(word);
            }
        }
        if matches!(word.kind, Kind::TypeName | Kind::AttrName) {
            self.data(word.text);
        } else {
            self.out.push_str(word.text);
        }
        self.enter(word, closes);
    }

    /// Writes a type or an attribute. Those without a definition are compared by their text, so two that were alike stay so.
    fn data(&mut self, text: &'t str) {
        let is_compared = !self.op.is_unknown && text.contains('\n');
        if is_compared && let Some(first) = self.spellings.get(text) {
            self.out.extend_from_within(first.range.clone());
            self.line_indent = first.indent;
            return;
        }
        let start = self.out.len();
        self.line_indent = opaque::write(&mut self.out, text, self.line_indent, self.edges.newline);
        if is_compared {
            let spelling = Spelling {
                range: start..self.out.len(),
                indent: self.line_indent,
            };
            self.spellings.insert(text, spelling);
        }
    }

    /// A clause is a line such as `case 1: {` or `} else {`, which starts with `first`.
    /// In a known op it is only a line of the region's arguments, such as `(%in: f32) {`.
    fn clause_depth_at(&self, first: Word<'_>) -> Option<usize> {
        let depth = self.op.brackets.len();
        if !self.op.is_unknown && first.role != Role::RegionEnd {
            let lists_arguments = first.text == "("
                && self
                    .last
                    .is_some_and(|last| matches!(last.text, ")" | "]" | "}"));
            return lists_arguments.then_some(0);
        }
        match first.kind {
            _ if first.role == Role::RegionEnd => Some(0),
            Kind::Identifier if first.text != "attributes" => Some(depth),
            Kind::AttrName if depth > 0 => Some(depth),
            _ => None,
        }
    }

    fn enter(&mut self, word: Word<'t>, closes: bool) {
        if word.role.is_item() || word.role == Role::Label {
            self.op.brackets.clear();
            self.op.is_unknown = false;
            self.is_in_label = word.role == Role::Label;
        }
        match word.role {
            Role::UnknownOp { .. } => self.op.is_unknown = true,
            Role::RegionStart => self.open_region(),
            Role::RegionEnd => {
                self.op = self
                    .regions
                    .pop()
                    .map(|region| region.owner)
                    .unwrap_or_default();
                self.is_in_label = false;
            }
            _ if closes => {
                self.op.brackets.pop();
            }
            _ => {
                let outer = self.op.brackets.last();
                if let Some(bracket) = Bracket::opened_by(word, self.last, outer, self.line_indent)
                    && self.op.brackets.len() < 2 * DATA_DEPTH as usize
                {
                    self.op.brackets.push(bracket);
                }
            }
        }
        self.before_last = self.last.replace(word);
    }

    fn open_region(&mut self) {
        let mut indent = self.op_indent();
        let is_in_clause = self
            .clause_depth
            .is_some_and(|depth| depth <= self.op.brackets.len());
        if is_in_clause {
            indent = self.line_indent.clamp(indent, indent + MOST_HANGING);
        }
        let owner = std::mem::take(&mut self.op);
        self.regions.push(OpenRegion { owner, indent });
    }

    /// Writes the comments in `gap`. Says whether a blank line should stand before what follows it.
    fn comments(&mut self, gap: &str, indent: usize) -> bool {
        let mut lines = gap.split_inclusive('\n');
        if self.last.is_some()
            && let Some(rest) = lines.next()
            && rest.contains("//")
        {
            // MLIR sets its own comments off by two spaces.
            self.out
                .push_str(if rest.starts_with("  ") { "  " } else { " " });
            self.out.push_str(rest.trim_ascii());
        }
        let mut may_be_blank = match self.last {
            Some(last) => last.role != Role::RegionStart,
            None => self.edges.follows_mark,
        };
        let mut is_blank_due = false;
        for line in lines {
            match line.trim_ascii() {
                "" => is_blank_due |= may_be_blank && line.ends_with('\n'),
                comment => {
                    self.start_line(indent, std::mem::take(&mut is_blank_due));
                    self.out.push_str(comment);
                    may_be_blank = true;
                }
            }
        }
        is_blank_due
    }

    fn start_line(&mut self, indent: usize, after_blank: bool) {
        let breaks = usize::from(!self.out.is_empty()) + usize::from(after_blank);
        self.out
            .extend(std::iter::repeat_n(self.edges.newline, breaks));
        self.out.extend(std::iter::repeat_n(' ', indent));
        self.line_indent = indent;
    }

    fn finish(mut self, gap: &str) -> String {
        let is_blank_due = self.comments(gap, 0);
        self.start_line(0, is_blank_due && self.edges.precedes_mark);
        self.out
    }
}
