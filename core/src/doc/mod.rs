//! Reference documentation in Markdown, from the definitions.

mod data;
mod op;

pub use data::{attr_def, enum_def, type_def};
pub use op::op;

use crate::definition::{Dialect, Registry};

/// A table of the registered dialects.
pub fn index(registry: &Registry) -> String {
    let mut page = Page::new("# Dialects", "");
    let row = |dialect: &Dialect| [code(dialect.name()), first_paragraph(dialect.summary())];
    page.table(["Dialect", "Summary"], registry.dialects().iter().map(row));
    page.0
}

/// A whole dialect: its types, attributes, enumerations and ops.
pub fn dialect(dialect: &Dialect) -> String {
    let mut page = Page::new(
        &format!("# The `{}` dialect", dialect.name()),
        dialect.summary(),
    );
    page.section("Types", dialect.type_defs().iter().map(|def| type_def(def)));
    page.section(
        "Attributes",
        dialect.attr_defs().iter().map(|def| attr_def(def)),
    );
    page.section(
        "Enumerations",
        dialect.enum_defs().iter().map(|def| enum_def(def)),
    );
    page.section("Operations", dialect.op_defs().into_iter().map(op));
    page.0
}

/// The dialect, op, type, attribute or enumeration called `name`. A leading `!` asks for a type and
/// a `#` for an attribute, where several have one name.
pub fn find(registry: &Registry, name: &str) -> Option<String> {
    let ty = |name| registry.type_def(name).map(type_def);
    let attr = |name| {
        registry
            .attr_def(name)
            .map(attr_def)
            .or_else(|| registry.enum_def(name).map(enum_def))
    };
    match name.split_at_checked(1)? {
        ("!", name) => ty(name),
        ("#", name) => attr(name),
        _ => (registry.dialect(name).map(dialect))
            .or_else(|| registry.op(name).map(op))
            .or_else(|| ty(name))
            .or_else(|| attr(name)),
    }
}

/// Every name that [`find`] knows.
pub fn names(registry: &Registry) -> Vec<&str> {
    let mut names = Vec::new();
    for dialect in registry.dialects() {
        names.push(dialect.name());
        names.extend(dialect.op_defs().iter().map(|def| def.name()));
        names.extend(
            dialect
                .type_defs()
                .iter()
                .chain(dialect.attr_defs())
                .map(|def| def.name()),
        );
        names.extend(dialect.enum_defs().iter().map(|def| def.name()));
    }
    names
}

/// Markdown that grows a block at a time.
struct Page(String);

impl Page {
    fn new(heading: &str, documentation: &str) -> Self {
        let mut page = Self(format!("{heading}\n"));
        page.block(&unindented(documentation));
        page
    }

    fn block(&mut self, text: &str) {
        if !text.is_empty() {
            self.0.extend(["\n", text.trim_end(), "\n"]);
        }
    }

    fn syntax(&mut self, name: &str, format: &str) {
        self.block(&format!(
            "```text\n{name} {}\n```",
            format.split_whitespace().collect::<Vec<_>>().join(" ")
        ));
    }

    /// `Label: a, b.`, if there are any items.
    fn fact(&mut self, label: &str, items: impl IntoIterator<Item = String>) {
        let items = Vec::from_iter(items);
        if !items.is_empty() {
            self.block(&format!("{label}: {}.", items.join(", ")));
        }
    }

    /// A table, if there are any rows.
    fn table<const COLUMNS: usize>(
        &mut self,
        head: [&str; COLUMNS],
        rows: impl Iterator<Item = [String; COLUMNS]>,
    ) {
        let line = |cells: [String; COLUMNS]| {
            format!(
                "| {} |\n",
                cells.map(|cell| cell.replace('|', "\\|")).join(" | ")
            )
        };
        let rows: String = rows.map(line).collect();
        if !rows.is_empty() {
            self.block(&format!(
                "{}|{}\n{rows}",
                line(head.map(String::from)),
                "---|".repeat(COLUMNS)
            ));
        }
    }

    fn section(&mut self, title: &str, entries: impl ExactSizeIterator<Item = String>) {
        if entries.len() > 0 {
            self.block(&format!("## {title}"));
            for entry in entries {
                self.block(&entry);
            }
        }
    }
}

fn code(text: &str) -> String {
    format!("`{text}`")
}

/// Takes off the space that follows `///`, where every line after the first has it.
fn unindented(text: &str) -> String {
    let is_doc_comment = text
        .lines()
        .skip(1)
        .all(|line| line.is_empty() || line.starts_with(' '));
    if is_doc_comment {
        text.replace("\n ", "\n")
    } else {
        text.into()
    }
}

fn first_paragraph(text: &str) -> String {
    text.lines()
        .map(str::trim)
        .take_while(|line| !line.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}
