//! The inside of one isolated op, and the definitions of its values.

use super::deferred::Job;
use super::values::{GUESSED, ResultGroup, UNTYPED, Values, counted};
use crate::cursor::Cursor;
use koine_ir::syntax::{Argument, Span, given_result_name, given_value_name};
use koine_ir::{BlockId, Body, OpId};

/// The inside of one isolated op, while it is being read.
#[derive(Default)]
pub(crate) struct Scope<'c> {
    pub(crate) body: Body,
    pub(super) values: Values<'c>,
    /// The functions in `body` whose own bodies are yet to be read.
    pub(super) jobs: Vec<Job>,
    scratch: String,
}

impl<'c> Scope<'c> {
    /// A scope that adds about `size` ops to `body`.
    pub(super) fn new(body: Body, size: usize) -> Self {
        Self {
            body,
            values: Values::with_capacity(size),
            jobs: Vec::new(),
            scratch: String::new(),
        }
    }

    /// Defines a name whose op has an error, so that its uses cause no more.
    pub(super) fn define_unknown(&mut self, cursor: &mut Cursor<'c>, name: Span) {
        self.values
            .bind(cursor, &mut self.body, name, None, GUESSED);
    }

    /// Defines a result of an unknown op, which may be used as any type.
    pub(super) fn define_untyped(&mut self, cursor: &mut Cursor<'c>, name: Span) {
        if defined_name(cursor, name).is_none() {
            return;
        }
        match self.values.defined_at(cursor.text(name)) {
            Some(first) => {
                cursor.report_redefinition(name, first);
            }
            None => self
                .values
                .bind(cursor, &mut self.body, name, None, UNTYPED),
        }
    }

    #[inline]
    pub(super) fn define_results(
        &mut self,
        cursor: &mut Cursor<'c>,
        op: OpId,
        groups: &[ResultGroup],
    ) {
        let context = cursor.context;
        let view = self.body.op(context, op);
        let named: u64 = groups.iter().map(|group| u64::from(group.count)).sum();
        let results = view.results().len() as u32;
        if let [first, ..] = groups
            && named != u64::from(results)
        {
            let message = format!(
                "`{}` has {}, but the names here are for {named}",
                view.name(),
                counted(results, "result")
            );
            cursor.fail(first.name, message);
            for group in groups {
                self.define_unknown(cursor, group.name);
            }
            return;
        }
        let mut position = 0;
        for group in groups {
            let value = self.body.result(op, position);
            let name = match defined_name(cursor, group.name) {
                Some(written) => given_result_name(
                    self.body.op(context, op),
                    position,
                    written,
                    &mut self.scratch,
                ),
                None => None,
            };
            if let Some(name) = name {
                self.body.spell_value(context, value, name);
            }
            self.values
                .bind(cursor, &mut self.body, group.name, Some(value), group.count);
            position += group.count as usize;
        }
    }

    /// Adds `argument` to `block`. `line` is as for [`Source::location_after`](crate::source::Source::location_after).
    pub(super) fn define_argument(
        &mut self,
        cursor: &mut Cursor<'c>,
        line: &mut u32,
        block: BlockId,
        argument: &Argument,
    ) {
        let location = match argument.location {
            Some(location) => location,
            None => cursor.source.location_after(line, argument.name.start),
        };
        let value = self.body.add_argument(block, argument.ty, location);
        if let Some(name) = defined_name(cursor, argument.name).and_then(given_value_name) {
            self.body.spell_value(cursor.context, value, name);
        }
        self.values
            .bind(cursor, &mut self.body, argument.name, Some(value), 1);
    }
}

/// The name at `span` without its `%`, unless it picks from a group, which a definition cannot.
#[inline]
fn defined_name<'c>(cursor: &mut Cursor<'c>, span: Span) -> Option<&'c str> {
    let name = &cursor.text(span)[1..];
    if name.bytes().any(|byte| byte == b'#') {
        cursor.fail(
            span,
            "`#` picks a result where a value is used; a group is defined as `%name:2`",
        );
        return None;
    }
    Some(name)
}
