//! Regions, and the scopes that they open.

use super::{OpenOp, Scope};
use crate::cursor::{Cursor, Expected, Kind, Lexeme};
use koine_ir::definition::Traits;
use koine_ir::limits::{REGION_DEPTH, with_stack};
use koine_ir::syntax::{Argument, Failed, Parsed, Parser, Span};
use koine_ir::{Body, NewOp, RegionId};
use std::mem;
use std::sync::atomic::Ordering;

/// What an op says about one of its regions.
#[derive(Clone, Copy)]
pub(super) struct Opening<'a> {
    pub(super) arguments: &'a [Argument],
    /// Whether even `{}` has a block.
    pub(super) has_block: bool,
    pub(super) dialect: &'static str,
}

impl<'c> Cursor<'c> {
    pub(crate) fn custom_region(
        &mut self,
        op: &mut NewOp<'c>,
        arguments: &[Argument],
    ) -> Parsed<()> {
        let def = op.name().def(self.context);
        let has_block = def.is_some_and(|def| def.has(Traits::SINGLE_BLOCK));
        self.region_of(
            op,
            Opening {
                arguments,
                has_block,
                dialect: def.map_or("", |def| def.inner_dialect()),
            },
        )
    }

    pub(super) fn generic_region(&mut self, op: &mut NewOp<'c>) -> Parsed<()> {
        let own = op
            .name()
            .def(self.context)
            .map(|def| def.inner_dialect())
            .filter(|dialect| !dialect.is_empty());
        self.region_of(
            op,
            Opening {
                arguments: &[],
                has_block: false,
                dialect: own.unwrap_or(self.nesting.dialect),
            },
        )
    }

    pub(crate) fn add_empty_region(&mut self, op: &mut NewOp<'c>) {
        if op.is_isolated() {
            self.nesting.op.inner.get_or_insert_default().add_root();
        } else {
            op.region(self.scope.body.create_region());
        }
    }

    fn region_of(&mut self, op: &mut NewOp<'c>, opening: Opening<'_>) -> Parsed<()> {
        if !self.at("{") {
            return self.region_without_brace(opening);
        }
        if self.nesting.op.first_region.is_none() {
            // The comments so far are the op's, which gets them when it is whole.
            self.nesting.op.first_region = Some(self.next.span.start);
            self.comments.take_before(self.next.span.start);
        }
        if !op.is_isolated() {
            let region = self.scope.body.create_region();
            op.region(region);
            return self.nested_region(region, opening, &[]);
        }
        if self.defer(op, opening) {
            return Ok(());
        }
        let body = self
            .nesting
            .op
            .inner
            .take()
            .map_or_else(Body::new, |body| *body);
        let (body, outcome) = self.isolated_region(body, opening, 0);
        self.nesting.op.inner = Some(Box::new(body));
        outcome
    }

    /// Reports a missing `{`. If the next line is indented, it starts the region, whose `}` is then no second mistake.
    #[cold]
    fn region_without_brace(&mut self, opening: Opening<'_>) -> Parsed<()> {
        let end = self.last_end;
        let indentation = self.source.indentation(self.nesting.op.start);
        let failed = self.report_expected("`{`");
        if indentation.is_some() && self.source.indentation(self.next.span.start) > indentation {
            self.next = Lexeme {
                kind: Kind::Punctuation,
                span: Span { start: end, end },
            };
            let region = self.scope.body.create_region();
            _ = self.nested_region(region, opening, &[]);
        }
        Err(failed)
    }

    /// Reads a region whose names end with it. `unknown` names values of no known type.
    pub(super) fn nested_region(
        &mut self,
        region: RegionId,
        opening: Opening<'_>,
        unknown: &[Span],
    ) -> Parsed<()> {
        let mark = self.scope.values.mark();
        let outcome = self.braces(region, opening, unknown);
        self.scope.values.forget_since(mark);
        outcome
    }

    /// Reads a region of about `size` ops into `body`, where it sees no value from outside.
    pub(super) fn isolated_region(
        &mut self,
        mut body: Body,
        opening: Opening<'_>,
        size: usize,
    ) -> (Body, Parsed<()>) {
        let region = body.add_root();
        body.reserve(size);
        let outer = mem::replace(
            &mut self.scope,
            Scope {
                body,
                values: Default::default(),
                jobs: Vec::new(),
            },
        );
        self.scope.values.reserve(size);
        let outcome = self.braces(region, opening, &[]);
        self.end_scope();
        (mem::replace(&mut self.scope, outer).body, outcome)
    }

    pub(crate) fn end_scope(&mut self) {
        self.run_jobs();
        self.report_undefined_values();
    }

    pub(crate) fn end_top_region(&mut self) {
        self.report_undefined_blocks();
        self.end_scope();
    }

    fn braces(&mut self, region: RegionId, opening: Opening<'_>, unknown: &[Span]) -> Parsed<()> {
        let open = self.advance();
        match REGION_DEPTH - self.nesting.depth {
            0 => return Err(self.too_deep(open)),
            1 => {
                self.source
                    .deepest_region
                    .fetch_min(open.start, Ordering::Relaxed);
            }
            _ => {}
        }
        let nesting = &mut self.nesting;
        let outer = (
            mem::take(&mut nesting.op),
            mem::take(&mut nesting.labels),
            nesting.dialect,
        );
        nesting.depth += 1;
        nesting.dialect = opening.dialect;
        self.note(|record| record.start_region(open, opening.dialect));
        for &name in unknown.iter() {
            self.define_unknown(name);
        }
        self.comment_region_start(region);
        with_stack(|| self.blocks(region, opening));
        self.comment_region_end(region);
        let outcome = self.close_brace(open, &outer.0);
        let end = outcome.ok().map(|()| self.last_end);
        self.note(|record| record.end_region(end));
        self.report_undefined_blocks();
        let nesting = &mut self.nesting;
        (nesting.op, nesting.labels, nesting.dialect) = outer;
        nesting.depth -= 1;
        nesting.op.resume = self.last_end;
        outcome
    }

    #[cold]
    pub(crate) fn too_deep(&mut self, brace: Span) -> Failed {
        self.stop(self.source.error(
            brace,
            format!("regions nest more than {REGION_DEPTH} deep here"),
        ))
    }

    fn blocks(&mut self, region: RegionId, opening: Opening<'_>) {
        let has_entry = !opening.arguments.is_empty() || opening.has_block && self.sees("}");
        let mut block = has_entry.then(|| self.scope.body.add_block(region));
        if let Some(entry) = block {
            for argument in opening.arguments.iter() {
                self.define_argument(entry, argument);
            }
            if self.next.kind == Kind::Block {
                self.fail(
                    self.next.span,
                    "the first block cannot have a label, since the op names its arguments",
                );
            }
        }
        loop {
            match self.next.kind {
                Kind::Block => block = Some(self.label(region)),
                Kind::End => return self.note_expected(Some(Expected::Op)),
                Kind::Punctuation if self.sees("}") => return,
                _ => {
                    let block = *block.get_or_insert_with(|| self.scope.body.add_block(region));
                    self.op(block);
                }
            }
        }
    }

    fn close_brace(&mut self, open: Span, op: &OpenOp) -> Parsed<()> {
        if self.next.kind == Kind::End {
            return Err(self.report_unclosed(open));
        }
        let close = self.advance();
        if let (Some(closer), Some(opener)) = (
            self.source.indentation(close.start),
            self.source.indentation(op.start),
        ) && closer < opener
        {
            self.nesting.suspect_brace.get_or_insert(open);
        }
        Ok(())
    }

    #[cold]
    fn report_unclosed(&mut self, open: Span) -> Failed {
        self.run_jobs();
        let end = Span {
            start: self.last_end,
            end: self.last_end,
        };
        let opener = self
            .source
            .location(self.nesting.suspect_brace.unwrap_or(open).start);
        self.stop(
            self.source
                .error(end, "a `}` is missing")
                .with_label(opener, "this `{` seems not to be closed"),
        )
    }
}
