//! The top level of a file: aliases, ops and resources.

use crate::Options;
use crate::cursor::{Cursor, Expected, Kind};
use koine_ir::dialects::builtin;
use koine_ir::syntax::{Parsed, Span};
use koine_ir::{BlockId, Body, Diagnostic, FileComments, Location, Module, NewOp, OpId};
use std::sync::atomic::Ordering;

impl Cursor<'_> {
    pub(crate) fn file(&mut self, options: Options) -> Result<Module, Vec<Diagnostic>> {
        let region = self.scope.body.add_root();
        let block = self.scope.body.add_block(region);
        let mut resources = Vec::new();
        self.nesting.dialect = builtin::DIALECT.name();
        let mut comments = FileComments {
            header: self.header_comment(),
            ..FileComments::default()
        };
        let mut has_commented_op = false;
        while self.next.kind != Kind::End {
            match self.next.kind {
                Kind::TypeName | Kind::AttrName => self.item(|cursor, start| {
                    cursor.run_jobs();
                    let name = cursor.next.span;
                    cursor
                        .alias_definition()
                        .unwrap_or_else(|_| cursor.skip_rest(start, start));
                    // Aliases are printed before all ops, and their comments must not overtake those of one.
                    if !has_commented_op {
                        cursor.comment_alias(name, &mut comments);
                    }
                }),
                _ if self.sees("{-#") => {
                    self.item(|cursor, _| cursor.resource_section(&mut resources))
                }
                _ if self.sees("}") => {
                    let brace = self.advance();
                    self.note(|record| {
                        record.broken.insert(brace.start);
                    });
                    self.fail(brace, "this `}` closes nothing");
                }
                _ => {
                    let left = self.comments_left();
                    self.op(block);
                    has_commented_op |= self.comments_left() != left;
                }
            }
        }
        comments.footer = self.footer_comment();
        self.note_expected(Some(Expected::Op));
        self.end_top_region();
        self.check_identified_types();
        let top = self.top_op(block, options);
        let top = self.outcome(top).map_err(|errors| {
            crate::foreign::recognise(self.source).map_or(errors, |error| vec![error])
        })?;
        let mut module = Module::new(self.context, std::mem::take(&mut self.scope.body), top);
        *module.aliases_mut() = self.aliases.for_module(self.context);
        *module.resources_mut() = resources;
        *module.comments_mut() = comments;
        Ok(module)
    }

    /// Runs `read`, which gets the offset, on an op, an alias definition or a resource section.
    #[inline]
    pub(crate) fn item(&mut self, read: impl FnOnce(&mut Self, u32)) {
        let first = self.next.span;
        self.note(|record| record.start_item(first));
        read(self, first.start);
        let end = self.last_end;
        self.note(|record| record.end_item(end));
    }

    fn top_op(&mut self, block: BlockId, options: Options) -> Parsed<OpId> {
        let has_errors = self.has_errors();
        let context = self.context;
        let body = &mut self.scope.body;
        let ops: Vec<OpId> = body.op_ids(block).take(2).collect();
        let deepest = self.source.deepest_region.load(Ordering::Relaxed);
        match ops[..] {
            [only]
                if !options.has_implicit_module
                    || body.op(context, only).is(builtin::Module::DEF) =>
            {
                body.detach(only);
                Ok(only)
            }
            _ if options.has_implicit_module && deepest != u32::MAX && !has_errors => Err(self
                .too_deep(Span {
                    start: deepest,
                    end: deepest + 1,
                })),
            _ if options.has_implicit_module => {
                let inner = std::mem::replace(body, Body::new());
                Ok(NewOp::new(
                    context,
                    builtin::Module::DEF,
                    Location::point(self.source.file, 0, 0),
                )
                .inner(inner)
                .create(body))
            }
            _ if has_errors => Err(koine_ir::syntax::Failed),
            [_, second, ..] => {
                let message =
                    "without an implicit module the text must hold one op, and this is a second";
                let error = Diagnostic::error(body.op(context, second).location(), message);
                Err(self.report(error))
            }
            _ => Err(self.fail(Span::default(), "the text is empty: it holds no op")),
        }
    }
}
