//! The labels of blocks, and their uses.

use crate::cursor::{Cursor, quote, suggest};
use crate::editing::Meaning;
use koine_ir::syntax::{Argument, OpParser, Parsed, Parser, Span, given_block_name};
use koine_ir::{BlockId, RegionId, Text};
use rustc_hash::FxHashMap;

/// The blocks of one region, by their names with the `^`.
#[derive(Default)]
pub(super) struct Labels<'c>(FxHashMap<&'c str, Label>);

#[derive(Clone, Copy)]
struct Label {
    block: BlockId,
    /// Its definition, or else its first use.
    span: Span,
    is_defined: bool,
}

impl<'c> Cursor<'c> {
    fn label_entry(&mut self, span: Span) -> &mut Label {
        let new = || Label {
            block: self.scope.body.create_block(),
            span,
            is_defined: false,
        };
        self.nesting
            .labels
            .0
            .entry(self.source.slice(span))
            .or_insert_with(new)
    }

    pub(crate) fn use_block(&mut self, span: Span) -> BlockId {
        self.label_entry(span).block
    }

    /// Reads `^name(arguments):`, and starts that block at the end of `region`.
    pub(super) fn label(&mut self, region: RegionId) -> BlockId {
        let span = self.advance();
        let block = match *self.label_entry(span) {
            Label {
                is_defined: true,
                span: first,
                ..
            } => {
                self.report_redefinition(span, first);
                self.scope.body.create_block()
            }
            Label { block, .. } => {
                *self.label_entry(span) = Label {
                    block,
                    span,
                    is_defined: true,
                };
                self.note_definition(Meaning::Block, span, |_| Vec::new());
                block
            }
        };
        let name =
            given_block_name(&self.text(span)[1..]).map(|name| Text::new(self.context, name));
        self.scope.body.set_block_name(block, name);
        self.scope.body.insert_block(block, region, None);
        if self.block_arguments(block).is_err() {
            self.recover_label(span);
        }
        self.comment_label(block);
        block
    }

    fn block_arguments(&mut self, block: BlockId) -> Parsed<()> {
        if self.eat("(") && !self.eat(")") {
            loop {
                let name = self.operand()?;
                self.expect(":")?;
                let argument = Argument {
                    name,
                    ty: self.ty()?,
                    location: self.optional_location()?,
                };
                self.define_argument(block, &argument);
                if !self.eat(",") {
                    break self.expect(")")?;
                }
            }
        }
        self.expect(":")
    }

    pub(super) fn report_undefined_blocks(&mut self) {
        let labels = std::mem::take(&mut self.nesting.labels).0;
        let mut undefined: Vec<Span> = labels
            .values()
            .filter(|label| !label.is_defined)
            .map(|label| label.span)
            .collect();
        undefined.sort_unstable_by_key(|span| span.start);
        for span in undefined {
            if self.has_stopped {
                return;
            }
            let name = self.text(span);
            let defined = labels
                .iter()
                .filter(|(_, label)| label.is_defined)
                .map(|(name, _)| &name[1..]);
            let error = self
                .source
                .error(span, format!("this region has no block {}", quote(name)));
            self.report(suggest(error, "^", &name[1..], defined));
        }
    }
}
