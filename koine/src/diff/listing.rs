//! The text of a module, with the names that do not count taken out of its lines.

use super::tokens::{Kind, Token, tokens};
use super::{local_names, spirv};
use koine_ir::Module;
use koine_ir::print::{self, module_to_string};
use std::collections::{HashMap, HashSet};

/// Marks the place of a name in a line.
const HOLE: char = '\0';

pub(super) struct Listing {
    pub(super) lines: Vec<Line>,
    pub(super) names: Vec<Name>,
}

pub(super) struct Line {
    pub(super) indent: usize,
    /// All that counts of the line by itself. In the place of each name is its label, between two [`HOLE`]s.
    pub(super) shape: String,
    /// What it mentions, as positions in [`Listing::names`].
    pub(super) names: Vec<usize>,
}

/// One thing that lines mention by a name which could be another.
pub(super) struct Name {
    pub(super) kind: Kind,
    /// What the module's readable text calls it.
    pub(super) spelling: String,
    /// The first of the least indented lines that mention it. This only guides the alignment.
    pub(super) definition: usize,
}

impl Listing {
    /// The module is printed twice: with names to show, and with names that tell every value from the others.
    pub(super) fn of(mut module: Module) -> Self {
        module.aliases_mut().clear();
        local_names::regularize(&mut module);
        let readable = text_of(&module);
        let local_labels = local_names::number(&mut module);
        let numbered = text_of(&module);
        let mut builder = Builder {
            local_labels,
            spirv_symbols: spirv::symbols(&module),
            aliases: defined_aliases(&numbered),
            positions: HashMap::new(),
            listing: Self {
                lines: Vec::new(),
                names: Vec::new(),
            },
        };
        let mut readable_lines = readable.split_terminator('\n');
        for line in numbered.split_terminator('\n') {
            builder.add_line(line, readable_lines.next().unwrap_or(line));
        }
        builder.listing
    }
}

fn text_of(module: &Module) -> String {
    without_holes(&module_to_string(module, print::Options::new()))
}

/// The types and attributes of an unregistered dialect may hold any character.
fn without_holes(text: &str) -> String {
    text.replace(HOLE, "\\00")
}

impl Line {
    /// Adds the line to `out`, with a spelling for each of the listing's names.
    pub(super) fn write(&self, spellings: &[String], out: &mut String) {
        out.push_str(&" ".repeat(self.indent));
        for (position, piece) in self.shape.split(HOLE).enumerate() {
            if position % 2 == 0 {
                out.push_str(piece);
            } else {
                out.push_str(&spellings[self.names[position / 2]]);
            }
        }
        out.push('\n');
    }
}

/// A name as it is written in the numbered text.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Written<'t> {
    kind: Kind,
    text: &'t str,
}

impl<'t> Written<'t> {
    fn new(line: &'t str, token: &Token) -> Self {
        Self {
            kind: token.kind,
            text: &line[token.range.clone()],
        }
    }
}

fn defined_aliases(text: &str) -> HashSet<Written<'_>> {
    let mut aliases = HashSet::new();
    for line in text.lines() {
        if line.starts_with(['!', '#'])
            && let Some(first) = tokens(line).first()
            && line[first.range.end..].starts_with(" = ")
        {
            aliases.insert(Written::new(line, first));
        }
    }
    aliases
}

struct Builder<'t> {
    local_labels: Vec<String>,
    spirv_symbols: HashSet<String>,
    aliases: HashSet<Written<'t>>,
    positions: HashMap<Written<'t>, usize>,
    listing: Listing,
}

impl<'t> Builder<'t> {
    /// `readable` is the same line with other names. It has no say in what is compared.
    fn add_line(&mut self, numbered: &'t str, readable: &str) {
        let text = numbered.trim_start_matches(' ');
        let mut line = Line {
            indent: numbered.len() - text.len(),
            shape: String::new(),
            names: Vec::new(),
        };
        let mut readable_tokens = tokens(readable).into_iter();
        let mut copied = 0;
        for token in tokens(text) {
            let written = Written::new(text, &token);
            let spelling = match readable_tokens.next() {
                Some(other) if other.kind == token.kind => &readable[other.range],
                _ => written.text,
            };
            let Some(label) = self.label(written) else {
                continue;
            };
            line.shape.push_str(&text[copied..token.range.start]);
            line.shape.push(HOLE);
            line.shape.push_str(&without_holes(label));
            line.shape.push(HOLE);
            copied = token.range.end;
            line.names
                .push(self.mention(written, spelling, line.indent));
        }
        line.shape.push_str(&text[copied..]);
        self.listing.lines.push(line);
    }

    /// The part of a name that counts, or `None` if it is text like any other.
    fn label<'a>(&'a self, written: Written<'a>) -> Option<&'a str> {
        let given = || spirv::given_symbol_name(written.text).unwrap_or_default();
        match written.kind {
            Kind::Value | Kind::Block => {
                let number = local_names::number_in(written.text)?;
                self.local_labels.get(number).map(String::as_str)
            }
            Kind::TypeAlias | Kind::AttributeAlias if self.aliases.contains(&written) => Some(""),
            Kind::Symbol if self.spirv_symbols.contains(written.text) => Some(given()),
            Kind::StructIdentity => Some(given()),
            Kind::Distinct => Some(""),
            Kind::TypeAlias | Kind::AttributeAlias | Kind::Symbol => None,
        }
    }

    /// The position of a name that the next line mentions.
    fn mention(&mut self, written: Written<'t>, spelling: &str, indent: usize) -> usize {
        let Listing { lines, names } = &mut self.listing;
        let position = *self.positions.entry(written).or_insert(names.len());
        if position == names.len() {
            names.push(Name {
                kind: written.kind,
                spelling: spelling.to_owned(),
                definition: lines.len(),
            });
        }
        let name = &mut names[position];
        if lines
            .get(name.definition)
            .is_some_and(|earlier| indent < earlier.indent)
        {
            name.definition = lines.len();
        }
        position
    }
}
