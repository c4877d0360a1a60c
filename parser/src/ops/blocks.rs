//! The labels of blocks, and their uses.

use super::OpReader;
use super::recovery::recover_label;
use crate::cursor::{Cursor, quote, suggest};
use crate::editing::Meaning;
use koine_ir::syntax::{Argument, OpParser, Parsed, Parser, Span, given_block_name};
use koine_ir::{BlockId, Body, RegionId, Text};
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

impl<'c> Labels<'c> {
    /// The label called `name`, which stands at `span`. Its block is made when it is first met.
    fn entry(&mut self, body: &mut Body, name: &'c str, span: Span) -> &mut Label {
        self.0.entry(name).or_insert_with(|| Label {
            block: body.create_block(),
            span,
            is_defined: false,
        })
    }

    /// The block that the label at `span` starts.
    fn define(&mut self, cursor: &mut Cursor<'c>, body: &mut Body, span: Span) -> BlockId {
        let label = self.entry(body, cursor.text(span), span);
        if label.is_defined {
            cursor.report_redefinition(span, label.span.start);
            return body.create_block();
        }
        label.span = span;
        label.is_defined = true;
        cursor.note_definition(Meaning::Block, span, Vec::new);
        label.block
    }

    /// Reports the first use of each label that the region never defined.
    fn report_undefined(self, cursor: &mut Cursor<'c>) {
        let mut undefined = Vec::new();
        for label in self.0.values() {
            if !label.is_defined {
                undefined.push(label.span);
            }
        }
        undefined.sort_unstable_by_key(|span| span.start);
        for span in undefined {
            if cursor.errors.has_stopped {
                return;
            }
            let name = cursor.text(span);
            let defined = self.0.iter().filter(|(_, label)| label.is_defined);
            let error = cursor.error(span, format!("this region has no block {}", quote(name)));
            cursor.report(suggest(
                error,
                "^",
                &name[1..],
                defined.map(|(name, _)| &name[1..]),
            ));
        }
    }
}

pub(crate) fn use_block(reader: &mut OpReader<'_>, span: Span) -> BlockId {
    let name = reader.cursor.text(span);
    reader
        .nesting
        .labels
        .entry(&mut reader.scope.body, name, span)
        .block
}

/// Reads `^name(arguments):`, and starts that block at the end of `region`.
pub(super) fn read_label(reader: &mut OpReader<'_>, region: RegionId) -> BlockId {
    let span = reader.cursor.advance();
    let block = reader
        .nesting
        .labels
        .define(&mut reader.cursor, &mut reader.scope.body, span);
    let name = given_block_name(&reader.cursor.text(span)[1..])
        .map(|name| Text::new(reader.context, name));
    reader.scope.body.set_block_name(block, name);
    reader.scope.body.insert_block(block, region, None);
    if read_block_arguments(reader, block).is_err() {
        recover_label(reader, span);
    }
    reader
        .comments
        .give_to_label(&reader.cursor, &mut reader.scope.body, block);
    block
}

fn read_block_arguments(reader: &mut OpReader<'_>, block: BlockId) -> Parsed<()> {
    if reader.cursor.eat("(") && !reader.cursor.eat(")") {
        loop {
            let name = reader.operand()?;
            reader.cursor.expect(":")?;
            let argument = Argument {
                name,
                ty: reader.ty()?,
                location: reader.optional_location()?,
            };
            reader
                .scope
                .define_argument(&mut reader.cursor, &mut reader.line, block, &argument);
            if !reader.cursor.eat(",") {
                break;
            }
        }
        reader.cursor.expect(")")?;
    }
    reader.cursor.expect(":")
}

pub(super) fn report_undefined_blocks(reader: &mut OpReader<'_>) {
    std::mem::take(&mut reader.nesting.labels).report_undefined(&mut reader.cursor);
}
