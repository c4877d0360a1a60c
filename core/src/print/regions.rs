//! Prints regions and blocks, and shares the functions of a module out between threads.

use super::rehearsal::Mention;
use super::{Printer, Style};
use crate::analysis::ControlFlow;
use crate::limits::{PARALLEL_FROM, with_stack};
use crate::threads::pipeline;
use crate::{Block, Body, CommentAnchor, Op, OpId, Region};
use rayon::prelude::*;
use smallvec::SmallVec;

/// How many ops of a module are printed before their text is written, which bounds the memory used.
const BATCH: usize = 128;
/// How many ops of a batch one thread takes at a time.
const CHUNK: usize = 8;
/// A little more than the line of an ordinary op takes.
const BYTES_PER_OP: usize = 72;

/// What a region shows of its entry block's label.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum EntryLabel {
    /// The op has printed the arguments itself.
    WithoutArguments,
    IfNeeded,
    /// Also for an empty block, which would otherwise read back as no block.
    EvenIfEmpty,
}

bitflags::bitflags! {
    /// What an op's custom syntax leaves out of a region.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Hidden: u8 {
        /// The arguments of the entry block, which the op has printed itself.
        const ARGUMENTS = 1 << 0;
        /// The [implicit terminator](crate::definition::OpDef::implicit_terminator), unless it holds anything.
        const TERMINATOR = 1 << 1;
    }
}

impl Printer<'_> {
    /// Prints `{ ... }`, with a label for the entry block if that has arguments.
    pub fn region(&mut self, region: Region<'_>) -> &mut Self {
        self.region_hiding(region, Hidden::empty())
    }

    /// Prints `{ ... }` for a region whose entry block's arguments the op has printed itself.
    pub fn region_without_arguments(&mut self, region: Region<'_>) -> &mut Self {
        self.region_hiding(region, Hidden::ARGUMENTS)
    }

    /// Prints `{ ... }`, less what is `hidden`.
    pub fn region_hiding(&mut self, region: Region<'_>, hidden: Hidden) -> &mut Self {
        let entry = if hidden.contains(Hidden::ARGUMENTS) {
            EntryLabel::WithoutArguments
        } else {
            EntryLabel::IfNeeded
        };
        let mut left_out = None;
        if hidden.contains(Hidden::TERMINATOR)
            && let Some(terminator) = region.entry().and_then(Block::last_op)
            && self.goes_without_saying(terminator)
        {
            left_out = Some(terminator.id());
        }
        self.region_with(region, entry, left_out)
    }

    /// Whether the parser would put back just this terminator.
    fn goes_without_saying(&self, terminator: Op<'_>) -> bool {
        let options = self.shared.options;
        let anchors = [
            CommentAnchor::AboveOp(terminator.id()),
            CommentAnchor::AfterOp(terminator.id()),
        ];
        let has_comments = options.shows_comments()
            && anchors
                .into_iter()
                .any(|anchor| terminator.body().comment(anchor).is_some());
        terminator.operands().is_empty()
            && terminator.attrs().is_empty()
            && terminator.children().next().is_none()
            && !has_comments
            && !self.keeps_locations()
    }

    pub(super) fn region_with(
        &mut self,
        region: Region<'_>,
        entry: EntryLabel,
        left_out: Option<OpId>,
    ) -> &mut Self {
        if self.rehearse(Mention::Region(region.id())) {
            return self;
        }
        let is_readable = self.style() == Style::Readable;
        // MLIR says in a comment where each block is reached from.
        let mut flow = None;
        if !is_readable && region.has_many_blocks() {
            flow = Some(ControlFlow::of(region));
        }
        let is_parallel = self.sink.is_some()
            && region.op().is_none()
            && region.body().inner_count() >= PARALLEL_FROM;
        self.text("{")
            .comment_after(region.body(), CommentAnchor::RegionStart(region.id()));
        for block in region.blocks() {
            let has_label = if !block.is_entry() {
                true
            } else if !block.arguments().is_empty() {
                entry != EntryLabel::WithoutArguments
            } else {
                is_readable && block.name().is_some()
                    || entry == EntryLabel::EvenIfEmpty && block.first_op().is_none()
            };
            if has_label {
                self.label(block);
                if let Some(flow) = &flow
                    && !block.is_entry()
                {
                    self.predecessor_comment(block, flow);
                }
            } else {
                self.hold_label_comments(block);
            }
            self.indent += 2;
            if is_parallel {
                self.ops_in_parallel(block)
            } else {
                with_stack(|| self.ops(block.ops().filter(|op| Some(op.id()) != left_out)))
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

    fn predecessor_comment(&mut self, block: Block<'_>, flow: &ControlFlow) {
        let mut predecessors = SmallVec::<[Block<'_>; 4]>::new();
        for id in flow.predecessors(block.id()) {
            predecessors.push(block.body().block(block.context(), id));
        }
        predecessors.reverse();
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
        let is_beyond_mlir = self.is_beyond_mlir;
        let print_chunk = |ops: &[Op<'_>]| {
            let mut printer = Printer::new(shared);
            printer.indent = indent;
            printer.names = names.clone();
            printer.default_dialect = default_dialect;
            printer.is_beyond_mlir = is_beyond_mlir;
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
        let written = pipeline(ops.chunks(BATCH), print_batch, |texts| {
            for text in &texts {
                self.flush_with(text);
            }
            self.take_error()
        });
        if let Err(error) = written {
            self.error = Some(error);
        }
    }
}
