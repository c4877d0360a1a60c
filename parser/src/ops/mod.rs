//! Ops, regions and blocks, and the names that tie them together.

mod blocks;
mod deferred;
mod generic;
mod name_map;
mod names;
mod nesting;
mod op;
mod precedents;
mod recovery;
mod regions;
mod scope;
mod syntax;
mod unknown;
mod values;

pub(crate) use deferred::{DEFER_FROM, run_jobs};
pub(crate) use op::read_op;
pub(crate) use recovery::skip_rest;
pub(crate) use regions::end_top_region;

use crate::comments::Comments;
use crate::cursor::{Cursor, Tokens, text_start};
use crate::data::{Aliases, DataCache, DataReader, DataState};
use crate::editing::Record;
use crate::key::TextKey;
use crate::source::Source;
use koine_ir::{Context, Diagnostic, OpName};
use nesting::{Nesting, OpenOp};
use precedents::Precedents;
use rustc_hash::FxHashMap;
use scope::Scope;
use std::mem;
use std::sync::Arc;

/// What each distinct piece of text was found to be. It is handed from one function to the next.
#[derive(Default)]
struct Memo<'c> {
    tokens: Tokens,
    data: DataCache<'c>,
    op_names: FxHashMap<TextKey<'c>, OpName>,
    precedents: Precedents,
}

/// Reads one file, or one function of it.
pub(crate) struct OpReader<'c> {
    pub(crate) context: &'c Context,
    pub(crate) cursor: Cursor<'c>,
    pub(crate) data: DataState<'c>,
    pub(crate) comments: Comments<'c>,
    pub(crate) scope: Scope<'c>,
    pub(crate) nesting: Nesting<'c>,
    /// What tolerant reading has doubted, once it has ended.
    pub(crate) warnings: Vec<Diagnostic>,
    /// Registered ops, by their full names.
    op_names: FxHashMap<TextKey<'c>, OpName>,
    precedents: Precedents,
    /// The line of the last op or argument, from 0.
    line: u32,
    /// Whether the bodies of functions are left for several threads to read.
    defers: bool,
}

impl<'c> OpReader<'c> {
    pub(crate) fn new(source: &'c Source<'c>) -> Self {
        Self::starting_at(
            source,
            text_start(source.text),
            Memo::default(),
            Arc::default(),
        )
    }

    fn starting_at(
        source: &'c Source<'c>,
        start: u32,
        memo: Memo<'c>,
        aliases: Arc<Aliases<'c>>,
    ) -> Self {
        Self {
            context: source.context,
            cursor: Cursor::starting_at(source, start, memo.tokens),
            data: DataState::new(memo.data, aliases),
            comments: Comments::starting_at(&source.comments, start),
            scope: Scope::default(),
            nesting: Nesting::default(),
            warnings: Vec::new(),
            op_names: memo.op_names,
            precedents: memo.precedents,
            line: 0,
            defers: false,
        }
    }

    pub(crate) fn deferring(mut self, defers: bool) -> Self {
        self.defers = defers;
        self
    }

    pub(crate) fn recording(mut self) -> Self {
        self.cursor.record = Some(Box::new(Record::new()));
        self
    }

    /// An editor needs notes on every token, and tolerant reading judges each unknown name where it stands.
    #[inline]
    fn follows_precedents(&self) -> bool {
        self.cursor.record.is_none() && !self.cursor.source.is_tolerant
    }

    /// The part that reads types and attributes.
    #[inline]
    pub(crate) fn data(&mut self) -> DataReader<'_, 'c> {
        DataReader {
            context: self.context,
            cursor: &mut self.cursor,
            state: &mut self.data,
        }
    }

    fn take_memo(&mut self) -> Memo<'c> {
        Memo {
            tokens: mem::take(&mut self.cursor.tokens),
            data: mem::take(&mut self.data.cache),
            op_names: mem::take(&mut self.op_names),
            precedents: mem::take(&mut self.precedents),
        }
    }

    fn restore_memo(&mut self, memo: Memo<'c>) {
        self.cursor.tokens = memo.tokens;
        self.data.cache = memo.data;
        self.op_names = memo.op_names;
        self.precedents = memo.precedents;
    }
}
