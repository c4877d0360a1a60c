//! Prints ops, regions and blocks.

use super::names::Names;
use super::spelling::Spelled;
use super::{Printer, Style};
use crate::definition::OpDef;
use crate::limits::{PARALLEL_FROM, with_stack};
use crate::threads::pipeline;
use crate::{Attr, Block, BlockId, Body, CommentAnchor, NamedAttr, Op, Region, Value, Values};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// How many ops of a module are printed before their text is written, which bounds the memory used.
const BATCH: usize = 128;
/// How many ops of a batch one thread takes at a time.
const CHUNK: usize = 8;
/// A little more than the line of an ordinary op takes.
const BYTES_PER_OP: usize = 72;

/// What a region shows of its entry block's label.
#[derive(Clone, Copy, PartialEq, Eq)]
enum EntryLabel {
    /// The op has printed the arguments itself.
    WithoutArguments,
    IfNeeded,
    /// Also for an empty block, which would otherwise read back as no block.
    EvenIfEmpty,
}

impl Printer<'_> {
    /// Prints `%name`.
    #[inline]
    pub fn value(&mut self, value: Value<'_>) -> &mut Self {
        let member = self.value_name(value);
        self.optional(member, |printer, member| printer.text("#").integer(member))
    }

    #[inline]
    fn value_name(&mut self, value: Value<'_>) -> Option<u32> {
        let (name, member) = self
            .names
            .as_ref()
            .map_or((Spelled::NOTHING, None), |names| names.value(value));
        name.write('%', &mut self.out);
        member
    }

    /// Prints values, with commas between them.
    #[inline]
    pub fn values(&mut self, values: Values<'_>) -> &mut Self {
        self.list(values, Self::value)
    }

    /// Prints `^name`.
    pub fn successor(&mut self, block: Block<'_>) -> &mut Self {
        self.names
            .as_ref()
            .map_or(Spelled::NOTHING, |names| names.block(block))
            .write('^', &mut self.out);
        self
    }

    /// Prints `^name`, and `(%a, %b : types)` if there are any operands.
    pub fn successor_with_operands(&mut self, block: Block<'_>, operands: Values<'_>) -> &mut Self {
        self.successor(block);
        if operands.is_empty() {
            self
        } else {
            self.text("(")
                .values(operands.clone())
                .text(" : ")
                .types(operands.types())
                .text(")")
        }
    }

    /// Prints a space and `{...}` with the attributes of `op` that are not `shown` or at their default,
    /// if there are any.
    #[inline]
    pub fn attr_dict(&mut self, op: Op<'_>, shown: &[&str]) -> &mut Self {
        self.remaining_attrs(op, shown, " ")
    }

    /// Prints as [`attr_dict`](Self::attr_dict) does, with `attributes` before the brace.
    pub fn attr_dict_with_keyword(&mut self, op: Op<'_>, shown: &[&str]) -> &mut Self {
        self.remaining_attrs(op, shown, " attributes ")
    }

    /// Prints `before` and the attributes that are neither `shown` nor at their defaults, if there are any.
    pub(crate) fn remaining_attrs(
        &mut self,
        op: Op<'_>,
        shown: &[impl AsRef<str>],
        before: &str,
    ) -> &mut Self {
        if op.attributes() == Attr::EMPTY_DICTIONARY {
            return self;
        }
        let context = op.context();
        let properties = op.def().map_or(&[][..], |def| def.property_defs());
        let remains = |entry: &&NamedAttr| {
            let name = entry.name.as_str(context);
            let default = || {
                properties
                    .iter()
                    .find_map(|property| property.default.filter(|_| property.name == name))
            };
            !shown.iter().any(|shown| shown.as_ref() == name)
                && default().is_none_or(|default| default(context) != entry.value)
        };
        self.dictionary_if_any(before, op.attrs().iter().filter(remains), "")
    }

    fn dictionary_if_any<'e>(
        &mut self,
        before: &str,
        entries: impl Iterator<Item = &'e NamedAttr>,
        after: &str,
    ) -> &mut Self {
        let mut entries = entries.peekable();
        if entries.peek().is_none() {
            self
        } else {
            self.text(before).dictionary(entries).text(after)
        }
    }

    /// Prints `{ ... }`, with a label for the entry block if that has arguments.
    pub fn region(&mut self, region: Region<'_>) -> &mut Self {
        self.region_with(region, EntryLabel::IfNeeded)
    }

    /// Prints `{ ... }` for a region whose entry block's arguments the op has printed itself.
    pub fn region_without_arguments(&mut self, region: Region<'_>) -> &mut Self {
        self.region_with(region, EntryLabel::WithoutArguments)
    }

    fn region_with(&mut self, region: Region<'_>, entry: EntryLabel) -> &mut Self {
        let is_readable = self.style() == Style::Readable;
        let predecessors = if is_readable {
            FxHashMap::default()
        } else {
            predecessors(region)
        };
        let is_parallel = self.sink.is_some()
            && region.op().is_none()
            && region.body().inner_count() >= PARALLEL_FROM;
        self.text("{")
            .comment_after(region.body(), CommentAnchor::RegionStart(region.id()));
        for block in region.blocks() {
            let has_label = match (entry, block.arguments().is_empty()) {
                _ if !block.is_entry() => true,
                (_, false) => entry != EntryLabel::WithoutArguments,
                (_, true) => {
                    is_readable && block.name().is_some()
                        || entry == EntryLabel::EvenIfEmpty && block.first_op().is_none()
                }
            };
            if has_label {
                self.label(block);
                if !is_readable && !block.is_entry() {
                    self.predecessor_comment(
                        predecessors.get(&block.id()).map_or(&[], Vec::as_slice),
                    );
                }
            } else {
                self.hold_label_comments(block);
            }
            self.indent += 2;
            if is_parallel {
                self.ops_in_parallel(block)
            } else {
                with_stack(|| self.ops(block.ops()))
            }
            self.indent -= 2;
        }
        if self.shared.options.shows_comments() {
            self.indent += 2;
            self.comment_above(region.body(), CommentAnchor::RegionEnd(region.id()));
            self.indent -= 2;
            self.printed_regions.push(region.id());
        }
        self.newline().text("}")
    }

    fn label(&mut self, block: Block<'_>) {
        self.comment_above(block.body(), CommentAnchor::AboveLabel(block.id()));
        self.newline().successor(block);
        if !block.arguments().is_empty() {
            self.text("(").list(block.arguments(), |printer, argument| {
                printer
                    .value(argument)
                    .text(": ")
                    .ty(argument.ty())
                    .argument_location(argument.location())
            });
            self.text(")");
        }
        self.text(":")
            .comment_after(block.body(), CommentAnchor::AfterLabel(block.id()));
    }

    fn predecessor_comment(&mut self, predecessors: &[Block<'_>]) {
        match predecessors.len() {
            0 => self.text("  // no predecessors"),
            1 => self.text("  // pred: "),
            count => self.text("  // ").integer(count as u64).text(" preds: "),
        };
        self.list(predecessors.iter().copied(), Self::successor);
    }

    fn ops<'o>(&mut self, ops: impl Iterator<Item = Op<'o>>) {
        for op in ops {
            if op.body().has_comments() {
                self.comment_above(op.body(), CommentAnchor::AboveOp(op.id()));
                self.newline()
                    .op(op)
                    .comment_after(op.body(), CommentAnchor::AfterOp(op.id()));
            } else {
                self.release_comments();
                self.newline().op(op);
            }
            self.flush_if_full();
        }
    }

    fn ops_in_parallel(&mut self, block: Block<'_>) {
        let shared = self.shared;
        let indent = self.indent;
        let names = self.names.clone();
        let default_dialect = self.default_dialect;
        let print_chunk = |ops: &[Op<'_>]| {
            let mut printer = Printer::new(shared);
            printer.indent = indent;
            printer.names = names.clone();
            printer.default_dialect = default_dialect;
            let inside = ops
                .iter()
                .filter_map(|op| op.body().inner(op.id()))
                .map(Body::op_capacity);
            printer
                .out
                .reserve((ops.len() + inside.sum::<usize>()) * BYTES_PER_OP);
            printer.ops(ops.iter().copied());
            printer.release_comments();
            printer.into_text()
        };
        self.release_comments();
        let ops: Vec<Op<'_>> = block.ops().collect();
        let print_batch =
            |batch: &[Op<'_>]| batch.par_chunks(CHUNK).map(print_chunk).collect::<Vec<_>>();
        // The printer keeps its own error, so this one only says to stop.
        _ = pipeline(ops.chunks(BATCH), print_batch, |texts| {
            for text in texts.iter() {
                self.flush_with(text);
            }
            if self.has_failed() { Err(()) } else { Ok(()) }
        });
    }

    /// Prints an op that no other encloses in the text.
    pub(super) fn top(&mut self, op: Op<'_>) -> &mut Self {
        self.names = Some(Arc::new(Names::around(op, self.shared.options)));
        self.hold_comment(op.body(), CommentAnchor::AboveOp(op.id()));
        self.release_comments_at_top();
        self.op(op)
            .comment_after(op.body(), CommentAnchor::AfterOp(op.id()));
        self
    }

    fn op(&mut self, op: Op<'_>) -> &mut Self {
        self.result_names(op);
        let inner = op.body().inner(op.id());
        if let Some(inner) = inner {
            self.names = self
                .names
                .take()
                .map(|outer| Arc::new(Names::of_inner(op, inner, outer)));
        }
        let regions_before = self.printed_regions.len();
        self.custom_or_generic(op);
        if self.shared.options.shows_comments() {
            self.hold_comments_of_hidden_regions(op, regions_before);
        }
        if inner.is_some() {
            self.names = self.names.take().and_then(|names| names.outer.clone());
        }
        self.trailing_location(op.location())
    }

    fn result_names(&mut self, op: Op<'_>) {
        let mut results = op.results();
        if results.len() == 1 {
            self.value_name(op.result(0));
            self.text(" = ");
            return;
        }
        while let Some(leader) = results.next() {
            if self.value_name(leader).is_some() {
                let is_member = |result: &Value<'_>| {
                    self.names
                        .as_ref()
                        .is_some_and(|names| names.value(*result).1 > Some(0))
                };
                let members = results.clone().take_while(is_member).count();
                results = results.slice(members..usize::MAX);
                self.text(":").integer(members as u64 + 1);
            }
            self.text(if results.is_empty() { " = " } else { ", " });
        }
    }

    fn custom_or_generic(&mut self, op: Op<'_>) {
        let fits =
            |def: &OpDef| def.has_custom_syntax() && def.fits_syntax.is_none_or(|fits| fits(op));
        let compiled = op.op_name().compiled(op.context());
        let outer_dialect = std::mem::replace(
            &mut self.default_dialect,
            compiled.map_or("", |compiled| compiled.def.default_dialect),
        );
        match compiled.filter(|compiled| !self.shared.options.is_generic && fits(&compiled.def)) {
            None => {
                self.generic_op(op);
            }
            Some(compiled) => {
                self.text(short_name(compiled.def.name(), outer_dialect));
                match (&compiled.format, compiled.def.syntax) {
                    (Some(format), _) => format.print(compiled, self, op),
                    (None, syntax) => {
                        if let Some((_, print)) = syntax {
                            print(self, op);
                        }
                    }
                }
            }
        }
        self.default_dialect = outer_dialect;
    }

    /// Prints an op in the generic form, without its result names and location.
    pub fn generic_op(&mut self, op: Op<'_>) -> &mut Self {
        let context = op.context();
        let is_property = |entry: &&NamedAttr| {
            op.def()
                .is_some_and(|def| def.is_property(entry.name.as_str(context)))
        };
        self.quoted_bytes(op.name().as_bytes())
            .text("(")
            .values(op.operands())
            .text(")");
        if op.successors().len() != 0 {
            self.text("[")
                .list(op.successors(), Self::successor)
                .text("]");
        }
        self.optional(op.opaque_properties(), |printer, properties| {
            printer.text(" <").attr(properties).text(">")
        });
        self.dictionary_if_any(" <", op.attrs().iter().filter(is_property), ">");
        if op.regions().len() != 0 {
            self.text(" (")
                .list(op.regions(), |printer, region| {
                    printer.region_with(region, EntryLabel::EvenIfEmpty)
                })
                .text(")");
        }
        self.dictionary_if_any(" ", op.other_attrs(), "");
        self.text(" : ")
            .function_type(op.operands().types(), op.results().types())
    }
}

/// The name of an op in a region whose ops are of `default_dialect`, if that is not empty.
#[inline]
fn short_name<'a>(name: &'a str, default_dialect: &str) -> &'a str {
    let rest = if default_dialect.is_empty() {
        None
    } else {
        name.strip_prefix(default_dialect)
    };
    rest.and_then(|rest| rest.strip_prefix('.'))
        .filter(|rest| !rest.contains('.'))
        .unwrap_or(name)
}

/// The blocks that branch to each block, in order, once for each edge.
fn predecessors(region: Region<'_>) -> FxHashMap<BlockId, Vec<Block<'_>>> {
    let mut predecessors: FxHashMap<BlockId, Vec<Block<'_>>> = FxHashMap::default();
    for block in region.blocks() {
        let targets = block.last_op().into_iter().flat_map(Op::branch_targets);
        for target in targets {
            predecessors.entry(target.id()).or_default().push(block);
        }
    }
    predecessors
}
