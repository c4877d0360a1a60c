//! Decides the lines: where they break, how far they are indented, and which stay blank.

use super::spacing::{Bracket, Surroundings, Word, needs_space};
use crate::cursor::{Cursor, Kind, Lexeme};
use crate::editing::{Meaning, Record};
use crate::scan;
use koine_ir::definition::dialect_of;
use koine_ir::syntax::Span;
use rustc_hash::FxHashMap;

const STEP: usize = 2;

/// What stands around a section.
#[derive(Clone, Copy)]
pub(super) struct Edges {
    pub(super) follows_mark: bool,
    pub(super) precedes_mark: bool,
    pub(super) newline: &'static str,
}

/// What the parser found a token to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// The first token of an op, an alias definition or a resource section.
    Item,
    Label,
    RegionStart,
    RegionEnd,
    /// The name of a value, where it is defined.
    Definition,
    Other,
}

struct Layout<'t> {
    out: String,
    edges: Edges,
    /// The brackets that are open in the current op, and in each op around it.
    brackets: Vec<Bracket>,
    outer_brackets: Vec<Vec<Bracket>>,
    line_indent: usize,
    is_in_label: bool,
    last: Option<Word<'t>>,
    before_last: Option<Word<'t>>,
}

fn roles(record: &Record) -> FxHashMap<u32, Role> {
    let mut roles = FxHashMap::default();
    for definition in &record.definitions {
        let role = match definition.meaning {
            Meaning::Value => Role::Definition,
            Meaning::Block => Role::Label,
            _ => continue,
        };
        roles.insert(definition.span.start, role);
    }
    for region in &record.regions[1..] {
        roles.insert(region.span.start, Role::RegionStart);
        roles.insert(region.span.end - 1, Role::RegionEnd);
    }
    for item in &record.items {
        roles.insert(item.span.start, Role::Item);
    }
    roles
}

/// Lays out the text that `cursor` has read without an error.
pub(super) fn lay_out(mut cursor: Cursor<'_>, edges: Edges) -> String {
    let text = cursor.source.text;
    let roles = cursor.record.as_deref().map(roles).unwrap_or_default();
    let out = String::with_capacity(text.len());
    let mut layout = Layout {
        out,
        edges,
        brackets: Vec::new(),
        outer_brackets: Vec::new(),
        line_indent: 0,
        is_in_label: false,
        last: None,
        before_last: None,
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
        end = opaque_end(&cursor, kind, span).unwrap_or(span.end);
        let role = roles.get(&span.start).copied().unwrap_or(Role::Other);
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

/// Where the type or attribute that starts with `name` ends, if it is unregistered: its spaces are part of it.
fn opaque_end(cursor: &Cursor<'_>, kind: Kind, name: Span) -> Option<u32> {
    let text = cursor.source.text.as_bytes();
    let has_body = matches!(kind, Kind::TypeName | Kind::AttrName)
        && text.get(name.end as usize) == Some(&b'<');
    if !has_body {
        return None;
    }
    let dialect = dialect_of(&cursor.text(name)[1..]);
    if cursor.context.registry().dialect(dialect).is_some() {
        return None;
    }
    Some(scan::group_end(text, name.end as usize, &mut 0) as u32)
}

impl<'t> Layout<'t> {
    fn word(&mut self, gap: &str, word: Word<'t>) {
        let inside = self.outer_brackets.len() * STEP;
        let closes = word.role == Role::Other
            && self
                .brackets
                .last()
                .is_some_and(|bracket| bracket.is_closed_by(word.text));
        let indent = match (word.role, self.brackets.last()) {
            (Role::Item, _) | (Role::RegionStart, None) => inside,
            (Role::Label | Role::RegionEnd, _) => inside - STEP,
            (_, Some(bracket)) => bracket.indent + if closes { 0 } else { STEP },
            (_, None) => inside + STEP,
        };
        let starts_line = matches!(word.role, Role::Item | Role::Label | Role::RegionEnd);
        match self.last {
            Some(last) if !starts_line && !gap.contains('\n') => {
                let around = Surroundings {
                    bracket: self.brackets.last(),
                    is_in_label: self.is_in_label,
                    before_last: self.before_last,
                    closes,
                    had_space: !gap.is_empty(),
                };
                if needs_space(last, word, &around) {
                    self.out.push(' ');
                }
            }
            _ => {
                let is_last = closes || word.role == Role::RegionEnd;
                let is_blank_due = self.comments(gap, indent + if is_last { STEP } else { 0 });
                self.start_line(indent, is_blank_due && !is_last);
            }
        }
        self.out.push_str(word.text);
        self.enter(word, closes);
    }

    fn enter(&mut self, word: Word<'t>, closes: bool) {
        match word.role {
            Role::Item | Role::Label => {
                self.brackets.clear();
                self.is_in_label = word.role == Role::Label;
            }
            Role::RegionStart => self.outer_brackets.push(std::mem::take(&mut self.brackets)),
            Role::RegionEnd => {
                self.brackets = self.outer_brackets.pop().unwrap_or_default();
                self.is_in_label = false;
            }
            Role::Definition | Role::Other => {}
        }
        if closes {
            self.brackets.pop();
        } else if word.role != Role::RegionStart
            && let Some(bracket) =
                Bracket::opened_by(word, self.last, self.brackets.last(), self.line_indent)
        {
            self.brackets.push(bracket);
        }
        self.before_last = self.last.replace(word);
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
