//! The names of values: their definitions, their uses, and uses that come first.

use super::op::ResultGroup;
use crate::cursor::{Cursor, quote, suggest};
use crate::editing::Meaning;
use koine_ir::syntax::{Argument, Failed, Span, given_result_name, given_value_name};
use koine_ir::{BlockId, OpId, Text, Type, ValueId, ValueOrigin};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::hash_map::Entry;

/// The values of one isolated scope, by their names with the `%`.
#[derive(Default)]
pub(super) struct Values<'c> {
    visible: FxHashMap<&'c str, Binding>,
    /// The names in `visible`, in the order they were defined.
    order: Vec<&'c str>,
    /// The uses of each name that is not defined yet.
    early: FxHashMap<&'c str, Vec<EarlyUse>>,
    /// The names of regions that have ended, for error messages.
    ended: Vec<(&'c str, u32)>,
    /// The words that were defined as if they were names, without the `%`.
    pub(super) bare: FxHashSet<&'c str>,
    scratch: String,
}

#[derive(Clone, Copy)]
struct Binding {
    /// The first value of the group. `None` if its op has an error, so that any use will do.
    first: Option<ValueId>,
    count: u32,
    /// Where the name is defined.
    start: u32,
}

struct EarlyUse {
    span: Span,
    member: u32,
    placeholder: ValueId,
}

impl Values<'_> {
    pub(super) fn reserve(&mut self, count: usize) {
        self.visible.reserve(count);
        self.order.reserve(count);
    }

    /// Marks the start of a region, for [`forget_since`](Self::forget_since).
    pub(super) fn mark(&self) -> usize {
        self.order.len()
    }

    pub(super) fn forget_since(&mut self, mark: usize) {
        for name in self.order.drain(mark..) {
            self.ended.extend(
                self.visible
                    .remove(name)
                    .map(|binding| (name, binding.start)),
            );
        }
    }
}

impl<'c> Cursor<'c> {
    /// The value that `%name` or `%name#member` stands for. A mistake is reported, and reading goes on.
    #[inline]
    pub(crate) fn use_value(&mut self, span: Span, ty: Type) -> ValueId {
        match self.scope.values.visible.get(self.text(span)) {
            Some(&Binding {
                first: Some(value), ..
            }) if self.scope.body.value_type(value) == ty => value,
            _ => self.use_other_value(span, ty),
        }
    }

    fn use_other_value(&mut self, span: Span, ty: Type) -> ValueId {
        let token = self.text(span);
        let (name, member) = token.split_once('#').map_or((token, 0), |(name, member)| {
            (name, member.parse().unwrap_or(u32::MAX))
        });
        let binding = self.scope.values.visible.get(name).copied();
        let checked =
            binding.filter(|binding| binding.first.is_some() && !self.nesting.op.has_wrong_type);
        checked
            .and_then(|binding| self.member(binding, span, member, ty))
            .unwrap_or_else(|| {
                self.nesting.op.has_wrong_type |= checked.is_some();
                let placeholder = self.scope.body.create_placeholder(ty);
                if binding.is_none() {
                    self.scope
                        .values
                        .early
                        .entry(name)
                        .or_default()
                        .push(EarlyUse {
                            span,
                            member,
                            placeholder,
                        });
                }
                placeholder
            })
    }

    /// The member of a group that the use at `span` names, if it is there and has the type `ty`.
    fn member(&mut self, binding: Binding, span: Span, member: u32, ty: Type) -> Option<ValueId> {
        let context = self.context;
        let body = &self.scope.body;
        let token = self.text(span);
        let first = body.value(context, binding.first?);
        let value = match first.origin() {
            _ if member >= binding.count => None,
            ValueOrigin::Result(op) => Some(body.result(op, first.position() + member as usize)),
            _ => Some(first.id()),
        };
        let (message, label) = match value.map(|value| body.value_type(value)) {
            Some(found) if found == ty => return value,
            Some(found) => {
                let found = found.display(context);
                let wanted = ty.display(context);
                (
                    format!(
                        "{} has the type `{found}`, but is used as `{wanted}`",
                        quote(token)
                    ),
                    "it is defined here".into(),
                )
            }
            None => (
                format!("there is no {}", quote(token)),
                format!("this names {}", counted(binding.count, "value")),
            ),
        };
        self.report(
            self.source
                .error(span, message)
                .with_label(self.source.location(binding.start), label),
        );
        None
    }

    #[inline]
    fn bind(&mut self, span: Span, first: Option<ValueId>, count: u32) {
        let name = self.text(span);
        let binding = Binding {
            first,
            count,
            start: span.start,
        };
        let values = &mut self.scope.values;
        match values.visible.entry(name) {
            Entry::Vacant(entry) => {
                entry.insert(binding);
            }
            Entry::Occupied(_) if first.is_none() => return,
            Entry::Occupied(mut entry) => {
                // Either definition may be the one that a later use means.
                let earlier = entry.get_mut().first.take().map(|_| entry.get().start);
                earlier.map(|start| self.report_redefinition(span, Span { start, end: start }));
                return;
            }
        }
        values.order.push(name);
        self.note_definition(Meaning::Value, span, |cursor| cursor.group_types(binding));
        let values = &mut self.scope.values;
        if values.early.is_empty() {
            return;
        }
        for early in values.early.remove(name).unwrap_or_default() {
            if let Some(value) = self.member(
                binding,
                early.span,
                early.member,
                self.scope.body.value_type(early.placeholder),
            ) {
                self.scope.body.replace_uses(early.placeholder, value);
            }
        }
    }

    fn group_types(&self, binding: Binding) -> Vec<Type> {
        let Some(first) = binding
            .first
            .map(|first| self.scope.body.value(self.context, first))
        else {
            return Vec::new();
        };
        match first.defining_op() {
            Some(op) => op
                .results()
                .types()
                .skip(first.position())
                .take(binding.count as usize)
                .collect(),
            None => vec![first.ty()],
        }
    }

    #[cold]
    pub(crate) fn report_redefinition(&mut self, name: Span, first: Span) -> Failed {
        let error = self
            .source
            .error(name, format!("{} is defined twice", quote(self.text(name))));
        self.report(error.with_label(
            self.source.location(first.start),
            "it is first defined here",
        ))
    }

    /// Defines a name whose op has an error, so that its uses cause no more.
    pub(super) fn define_unknown(&mut self, name: Span) {
        self.bind(name, None, u32::MAX);
    }

    /// The name at `span` without its `%`, unless it picks from a group, which a definition cannot.
    #[inline]
    fn defined_name(&mut self, span: Span) -> Option<&'c str> {
        let name = &self.text(span)[1..];
        if name.bytes().any(|byte| byte == b'#') {
            self.fail(
                span,
                "`#` picks a result where a value is used; a group is defined as `%name:2`",
            );
            return None;
        }
        Some(name)
    }

    #[inline]
    pub(super) fn define_results(&mut self, op: OpId, groups: &[ResultGroup]) {
        let context = self.context;
        let view = self.scope.body.op(self.context, op);
        let named = groups
            .iter()
            .map(|group| u64::from(group.count))
            .sum::<u64>();
        let results = view.results().len() as u32;
        if let [first, ..] = groups
            && named != u64::from(results)
        {
            let message = format!(
                "`{}` has {}, but the names here are for {named}",
                view.name(),
                counted(results, "result")
            );
            self.fail(first.name, message);
            return groups
                .iter()
                .for_each(|group| self.define_unknown(group.name));
        }
        let mut position = 0;
        for group in groups {
            let value = self.scope.body.result(op, position);
            let name = self
                .defined_name(group.name)
                .and_then(|written| match position {
                    0 => given_result_name(
                        self.scope.body.op(context, op),
                        written,
                        &mut self.scope.values.scratch,
                    ),
                    _ => given_value_name(written),
                });
            self.scope
                .body
                .set_value_name(value, name.map(|name| Text::new(context, name)));
            self.bind(group.name, Some(value), group.count);
            position += group.count as usize;
        }
    }

    pub(super) fn define_argument(&mut self, block: BlockId, argument: &Argument) {
        let location = argument.location.unwrap_or_else(|| {
            self.source
                .location_after(&mut self.line, argument.name.start)
        });
        let value = self.scope.body.add_argument(block, argument.ty, location);
        let name = self.defined_name(argument.name).and_then(given_value_name);
        self.scope
            .body
            .set_value_name(value, name.map(|name| Text::new(self.context, name)));
        self.bind(argument.name, Some(value), 1);
    }

    /// Reports the first use of each name that the scope never defined.
    pub(super) fn report_undefined_values(&mut self) {
        let mut undefined: Vec<_> = self
            .scope
            .values
            .early
            .drain()
            .map(|(name, uses)| (uses[0].span.start, name))
            .collect();
        undefined.retain(|(_, name)| !self.scope.values.bare.contains(&name[1..]));
        undefined.sort_unstable();
        for (start, name) in undefined {
            if self.has_stopped {
                return;
            }
            let values = &self.scope.values;
            let span = Span {
                start,
                end: start + name.len() as u32,
            };
            let error = self
                .source
                .error(span, format!("{} is not defined", quote(name)));
            let error = match values.ended.iter().rfind(|&&(ended, _)| ended == name) {
                Some(&(_, inside)) => error.with_label(
                    self.source.location(inside),
                    "this one can be used only inside its region",
                ),
                // One number is no likelier to be meant than another.
                None if name[1..].starts_with(|c: char| c.is_ascii_digit()) => error,
                None => suggest(
                    error,
                    "%",
                    &name[1..],
                    values
                        .visible
                        .keys()
                        .chain(values.ended.iter().map(|(ended, _)| ended))
                        .map(|known| &known[1..]),
                ),
            };
            self.report(error);
        }
    }
}

fn counted(count: u32, noun: &str) -> String {
    match count {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    }
}
