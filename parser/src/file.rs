//! The top level of a file: aliases, ops and resources.

use crate::cursor::{Expected, Kind};
use crate::data::{check_identified_types, judge_strangers, outcome, read_alias_definition};
use crate::ops::{OpReader, end_top_region, read_op, run_jobs, skip_rest};
use crate::resources::read_resource_section;
use crate::{Options, foreign};
use koine_ir::dialects::builtin;
use koine_ir::syntax::{Parsed, Span};
use koine_ir::{BlockId, Body, Diagnostic, FileComments, Location, Module, NewOp, OpId, Severity};
use std::sync::atomic::Ordering;

pub(crate) fn read_file(
    reader: &mut OpReader<'_>,
    options: Options,
) -> Result<Module, Vec<Diagnostic>> {
    let region = reader.scope.body.add_root();
    let block = reader.scope.body.add_block(region);
    let mut resources = Vec::new();
    reader.nesting.dialect = builtin::DIALECT.name();
    let mut comments = FileComments {
        header: reader.comments.take_header(&reader.cursor),
        ..FileComments::default()
    };
    let mut has_commented_op = false;
    while reader.cursor.next.kind != Kind::End {
        match reader.cursor.next.kind {
            Kind::TypeName | Kind::AttrName => {
                let name = reader.cursor.next.span;
                read_alias_item(reader);
                // Aliases are printed before all ops, and their comments must not overtake those of one.
                if !has_commented_op {
                    reader
                        .comments
                        .give_to_alias(&reader.cursor, name, &mut comments);
                }
            }
            _ if reader.cursor.sees("{-#") => {
                reader.cursor.start_item();
                read_resource_section(&mut reader.data(), &mut resources);
                reader.cursor.end_item();
            }
            _ if reader.cursor.sees("}") => {
                let brace = reader.cursor.advance();
                reader.cursor.note(|record| record.mark_broken(brace.start));
                reader.cursor.fail(brace, "this `}` closes nothing");
            }
            _ => {
                let left = reader.comments.len();
                read_op(reader, block);
                has_commented_op |= reader.comments.len() != left;
            }
        }
    }
    comments.footer = reader.comments.take_footer(&reader.cursor);
    reader.cursor.note_expected(Some(Expected::Op));
    end_top_region(reader);
    check_identified_types(&mut reader.data());
    let mut warnings = judge_strangers(&mut reader.cursor);
    let mistakes = warnings.extract_if(.., |found| found.severity() == Severity::Error);
    reader.cursor.errors.found.extend(mistakes);
    reader.warnings = warnings;
    let top = top_op(reader, block, options);
    let top = match outcome(&mut reader.data(), top) {
        Ok(top) => top,
        Err(errors) => match foreign::recognise(reader.cursor.source) {
            Some(error) => return Err(vec![error]),
            None => return Err(errors),
        },
    };
    let mut module = Module::new(reader.context, std::mem::take(&mut reader.scope.body), top);
    *module.aliases_mut() = reader.data.aliases.for_module(reader.context);
    *module.resources_mut() = resources;
    *module.comments_mut() = comments;
    Ok(module)
}

fn read_alias_item(reader: &mut OpReader<'_>) {
    let start = reader.cursor.start_item();
    run_jobs(reader);
    if read_alias_definition(&mut reader.data()).is_err() {
        skip_rest(reader, start, start);
    }
    reader.cursor.end_item();
}

fn top_op(reader: &mut OpReader<'_>, block: BlockId, options: Options) -> Parsed<OpId> {
    let has_errors = reader.cursor.has_errors();
    let context = reader.context;
    let body = &mut reader.scope.body;
    let ops: Vec<OpId> = body.op_ids(block).take(2).collect();
    let deepest = reader.cursor.source.deepest_region.load(Ordering::Relaxed);
    match ops[..] {
        [only]
            if !options.has_implicit_module || body.op(context, only).is(builtin::Module::DEF) =>
        {
            body.detach(only);
            Ok(only)
        }
        _ if options.has_implicit_module && deepest != u32::MAX && !has_errors => {
            let brace = Span {
                start: deepest,
                end: deepest + 1,
            };
            Err(reader.cursor.too_deep(brace))
        }
        _ if options.has_implicit_module => {
            let inner = std::mem::replace(body, Body::new());
            let location = Location::point(reader.cursor.source.file, 0, 0);
            Ok(NewOp::new(context, builtin::Module::DEF, location)
                .inner(inner)
                .create(body))
        }
        _ if has_errors => Err(koine_ir::syntax::Failed),
        [_, second, ..] => {
            let message =
                "without an implicit module the text must hold one op, and this is a second";
            let error = Diagnostic::error(body.op(context, second).location(), message);
            Err(reader.cursor.report(error))
        }
        _ => Err(reader
            .cursor
            .fail(Span::default(), "the text is empty: it holds no op")),
    }
}
