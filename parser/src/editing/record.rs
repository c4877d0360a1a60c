//! What the cursor notes as it reads: the shape of the text, and where names are defined.
//!
//! Uses are not noted. They are found afterwards from the tokens, so those in a broken op count too.

use super::{Definition, Item, Meaning};
use crate::cursor::{Cursor, Expected, Kind};
use koine_ir::OpName;
use koine_ir::Type;
use koine_ir::definition::{OpDef, Traits};
use koine_ir::syntax::Span;
use std::collections::BTreeSet;

pub(crate) struct Region {
    /// From its `{` to its `}`, or to the greatest offset if it has none.
    pub(crate) span: Span,
    /// `None` for the first region, which is the whole text.
    pub(super) parent: Option<usize>,
    pub(super) owner: Option<usize>,
    pub(super) is_isolated: bool,
    pub(super) dialect: &'static str,
}

pub(crate) struct Record {
    pub(crate) regions: Vec<Region>,
    pub(crate) items: Vec<Item>,
    pub(crate) definitions: Vec<Definition>,
    /// The words whose meaning only the syntax around them shows.
    pub(crate) words: Vec<(Span, Meaning)>,
    /// Where each item or label starts that could not be read.
    pub(crate) broken: BTreeSet<u32>,
    pub(super) expected_at_end: Option<Vec<Expected>>,
    region: usize,
    item: Option<usize>,
}

impl Record {
    pub(crate) fn new() -> Self {
        let span = Span {
            start: 0,
            end: u32::MAX,
        };
        let regions = vec![Region {
            span,
            parent: None,
            owner: None,
            is_isolated: true,
            dialect: "builtin",
        }];
        Self {
            regions,
            items: Vec::new(),
            definitions: Vec::new(),
            words: Vec::new(),
            broken: BTreeSet::new(),
            expected_at_end: None,
            region: 0,
            item: None,
        }
    }

    pub(crate) fn start_item(&mut self, first: Span) {
        self.items.push(Item {
            span: first,
            name: first,
            op: None,
            traits: Traits::empty(),
            symbol: None,
            parent: self.item,
            region: self.region,
        });
        self.item = Some(self.items.len() - 1);
    }

    pub(crate) fn end_item(&mut self, end: u32) {
        if let Some(item) = self.item.map(|item| &mut self.items[item]) {
            item.span.end = end.max(item.span.end);
            self.item = item.parent;
        }
    }

    /// Notes the name of an op, which is the open item unless it stands inside that one's syntax.
    pub(crate) fn op_name(&mut self, span: Span, name: OpName, def: Option<&OpDef>) {
        if let Some(item) = self.item
            && self.items[item].op.is_none()
        {
            let item = &mut self.items[item];
            item.name = span;
            if let Some(def) = def {
                item.op = Some(name);
                item.traits = def.all_traits();
            }
        }
        self.words.push((span, Meaning::Op(name)));
    }

    pub(crate) fn start_region(&mut self, brace: Span, dialect: &'static str) {
        let is_isolated = self.item.is_some_and(|item| {
            self.items[item]
                .traits
                .contains(koine_ir::definition::Traits::ISOLATED)
        });
        let span = Span {
            start: brace.start,
            end: u32::MAX,
        };
        self.regions.push(Region {
            span,
            parent: Some(self.region),
            owner: self.item,
            is_isolated,
            dialect,
        });
        self.region = self.regions.len() - 1;
    }

    pub(crate) fn end_region(&mut self, end: Option<u32>) {
        let region = &mut self.regions[self.region];
        (region.span.end, self.region) = (end.unwrap_or(u32::MAX), region.parent.unwrap_or(0));
    }

    /// Whether all that is in `region` could be read, so that it ends where it seems to.
    pub(super) fn is_whole(&self, region: usize) -> bool {
        let Region { span, parent, .. } = self.regions[region];
        let is_closed = span.end != u32::MAX || parent.is_none();
        is_closed && self.broken.range(span.start..span.end).next().is_none()
    }

    /// Notes a definition in the open region.
    pub(crate) fn define(&mut self, meaning: Meaning, span: Span, name: String, types: Vec<Type>) {
        self.define_in(
            self.item,
            self.region,
            Definition {
                span,
                name,
                meaning,
                types,
                item: None,
                region: 0,
            },
        );
    }

    pub(super) fn define_in(&mut self, item: Option<usize>, region: usize, definition: Definition) {
        if let Some(item) =
            item.filter(|_| matches!(definition.meaning, Meaning::Symbol | Meaning::Alias))
        {
            self.items[item]
                .symbol
                .get_or_insert(self.definitions.len());
        }
        self.definitions.push(Definition {
            item,
            region,
            ..definition
        });
    }
}

impl Cursor<'_> {
    pub(crate) fn recording(self) -> Self {
        Self {
            record: Some(Box::new(Record::new())),
            ..self
        }
    }

    #[inline]
    pub(crate) fn note(&mut self, note: impl FnOnce(&mut Record)) {
        if let Some(record) = &mut self.record {
            note(record);
        }
    }

    /// Notes that the name at `span` is defined there.
    #[inline]
    pub(crate) fn note_definition(
        &mut self,
        meaning: Meaning,
        span: Span,
        types: impl FnOnce(&Self) -> Vec<Type>,
    ) {
        if self.record.is_some() {
            let name = self.full_name(meaning, span);
            let types = types(self);
            self.note(|record| record.define(meaning, span, name, types));
        }
    }

    /// The name at `span` with its sigil, and for a symbol without quotes.
    pub(super) fn full_name(&self, meaning: Meaning, span: Span) -> String {
        match meaning {
            Meaning::Symbol => format!("@{}", self.name_at(span).as_str(self.context)),
            _ => self.text(span).into(),
        }
    }

    /// Notes what could stand here, if this is the first time that the end of the text is met.
    pub(crate) fn note_expected(&mut self, last: Option<Expected>) {
        if let Some(record) = self
            .record
            .as_mut()
            .filter(|_| self.next.kind == Kind::End && !self.has_stopped)
        {
            record
                .expected_at_end
                .get_or_insert_with(|| self.tried.iter().copied().chain(last).collect());
        }
    }
}
