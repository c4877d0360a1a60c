//! The names of values: what they stand for, and uses that come before their definitions.

use super::name_map::NameMap;
use crate::cursor::{Cursor, quote, suggest};
use crate::editing::Meaning;
use koine_ir::syntax::Span;
use koine_ir::{Body, Context, Diagnostic, Type, ValueId, ValueOrigin};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// `%name` or `%name:count`, before the `=`.
#[derive(Clone, Copy)]
pub(super) struct ResultGroup {
    pub(super) name: Span,
    pub(super) count: u32,
}

pub(super) type ResultGroups = SmallVec<[ResultGroup; 2]>;

/// The size of a group that a broken op may have defined.
pub(super) const GUESSED: u32 = u32::MAX;
/// The size of a group that an unknown op defines.
pub(super) const UNTYPED: u32 = u32::MAX - 1;

/// The values of one isolated scope, by their names with the `%`.
#[derive(Default)]
pub(super) struct Values<'c> {
    visible: NameMap<'c, Binding>,
    /// The names in `visible`, in the order they were defined.
    order: Vec<&'c str>,
    /// The uses of each name that is not defined yet.
    early: FxHashMap<&'c str, Vec<EarlyUse>>,
    /// Where the innermost region starts. A definition in it is not for the uses before that.
    region_start: u32,
    /// The names of regions that have ended, for error messages.
    ended: Vec<Mention<'c>>,
    /// The words that were defined as if they were names, without the `%`.
    bare: FxHashSet<&'c str>,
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

/// What to go back to when a region ends.
pub(super) struct Outside {
    name_count: usize,
    region_start: u32,
}

/// A name, and an offset where it stands.
struct Mention<'c> {
    name: &'c str,
    start: u32,
}

impl<'c> Values<'c> {
    pub(super) fn with_capacity(count: usize) -> Self {
        Self {
            visible: NameMap::with_capacity(count),
            order: Vec::with_capacity(count),
            ..Self::default()
        }
    }

    pub(super) fn note_bare(&mut self, name: &'c str) {
        self.bare.insert(name);
    }

    /// The value that `name` stands for here, if it is defined and sound.
    #[inline]
    pub(super) fn get(&self, name: &'c str) -> Option<ValueId> {
        self.visible.get(name)?.first
    }

    /// Where `name` is defined, if it surely is.
    pub(super) fn defined_at(&self, name: &'c str) -> Option<u32> {
        let binding = self.visible.get(name)?;
        if binding.count == GUESSED {
            return None;
        }
        Some(binding.start)
    }

    /// Takes the uses of names that are not defined, other than those in `arguments`, in order.
    pub(super) fn take_free_uses(
        &mut self,
        body: &Body,
        arguments: &FxHashSet<&'c str>,
    ) -> Vec<(Span, Type)> {
        let mut free = Vec::new();
        for (name, uses) in self.early.drain() {
            if arguments.contains(name) || self.bare.contains(&name[1..]) {
                continue;
            }
            for early in uses {
                free.push((early.span, body.value_type(early.placeholder)));
            }
        }
        free.sort_unstable_by_key(|(span, _)| span.start);
        free
    }

    pub(super) fn enter_region(&mut self, start: u32) -> Outside {
        Outside {
            name_count: self.order.len(),
            region_start: std::mem::replace(&mut self.region_start, start),
        }
    }

    pub(super) fn leave_region(&mut self, outside: Outside) {
        self.region_start = outside.region_start;
        for name in self.order.drain(outside.name_count..) {
            if let Some(binding) = self.visible.remove(name) {
                self.ended.push(Mention {
                    name,
                    start: binding.start,
                });
            }
        }
    }

    /// The value that `%name` or `%name#member` stands for. A mistake is reported, and reading goes on.
    /// An op has only its first mistake reported, which sets `has_wrong_type`.
    #[inline]
    pub(super) fn resolve(
        &mut self,
        cursor: &mut Cursor<'c>,
        body: &mut Body,
        span: Span,
        ty: Type,
        has_wrong_type: &mut bool,
    ) -> ValueId {
        if let Some(value) = self.get(cursor.text(span))
            && body.value_type(value) == ty
        {
            return value;
        }
        self.resolve_slowly(cursor, body, span, ty, has_wrong_type)
    }

    fn resolve_slowly(
        &mut self,
        cursor: &mut Cursor<'c>,
        body: &mut Body,
        span: Span,
        ty: Type,
        has_wrong_type: &mut bool,
    ) -> ValueId {
        let mut name = cursor.text(span);
        let mut member = 0;
        if let Some((group, digits)) = name.split_once('#') {
            name = group;
            member = digits.parse().unwrap_or(u32::MAX);
        }
        let Some(&binding) = self.visible.get(name) else {
            let placeholder = body.create_placeholder(ty);
            self.early.entry(name).or_default().push(EarlyUse {
                span,
                member,
                placeholder,
            });
            return placeholder;
        };
        if binding.first.is_some() && !*has_wrong_type {
            match binding.member(cursor, body, span, member, ty) {
                Some(value) => return value,
                None => *has_wrong_type = true,
            }
        }
        body.create_placeholder(ty)
    }

    /// Gives the name at `span` to `count` values, from `first` on.
    #[inline]
    pub(super) fn bind(
        &mut self,
        cursor: &mut Cursor<'c>,
        body: &mut Body,
        span: Span,
        first: Option<ValueId>,
        count: u32,
    ) {
        let name = cursor.text(span);
        let binding = Binding {
            first,
            count,
            start: span.start,
        };
        if let Some(earlier) = self.visible.insert_new(name, binding) {
            if first.is_some() && (earlier.first.is_some() || earlier.count == UNTYPED) {
                // Either definition may be the one that a later use means.
                earlier.first = None;
                cursor.report_redefinition(span, earlier.start);
            }
            return;
        }
        self.order.push(name);
        let context = cursor.context;
        cursor.note_definition(Meaning::Value, span, || binding.types(context, body));
        if self.early.is_empty() {
            return;
        }
        for early in self.take_early_uses(name) {
            let ty = body.value_type(early.placeholder);
            if let Some(value) = binding.member(cursor, body, early.span, early.member, ty) {
                body.replace_uses(early.placeholder, value);
            }
        }
    }

    /// Takes the uses of `name` that the innermost region has made.
    fn take_early_uses(&mut self, name: &'c str) -> Vec<EarlyUse> {
        let Some(uses) = self.early.get_mut(name) else {
            return Vec::new();
        };
        let outside = uses.partition_point(|early| early.span.start < self.region_start);
        let inside = uses.split_off(outside);
        if uses.is_empty() {
            self.early.remove(name);
        }
        inside
    }

    /// Reports the first use of each name that the scope never defined.
    pub(super) fn report_undefined(&mut self, cursor: &mut Cursor<'c>) {
        let mut undefined = Vec::new();
        for (name, uses) in self.early.drain() {
            if !self.bare.contains(&name[1..]) {
                undefined.push(Mention {
                    name,
                    start: uses[0].span.start,
                });
            }
        }
        undefined.sort_unstable_by_key(|mention| mention.start);
        for mention in undefined {
            if cursor.errors.has_stopped {
                return;
            }
            cursor.report(self.undefined_error(cursor, mention));
        }
    }

    fn undefined_error(&self, cursor: &Cursor<'c>, mention: Mention<'c>) -> Diagnostic {
        let Mention { name, start } = mention;
        let span = Span {
            start,
            end: start + name.len() as u32,
        };
        let error = cursor.error(span, format!("{} is not defined", quote(name)));
        if let Some(ended) = self.ended.iter().rfind(|ended| ended.name == name) {
            let inside = cursor.source.location(ended.start);
            return error.with_label(inside, "this one can be used only inside its region");
        }
        // One number is no likelier to be meant than another.
        if name[1..].starts_with(|c: char| c.is_ascii_digit()) {
            return error;
        }
        let ended = self.ended.iter().map(|ended| &ended.name);
        let known = self.order.iter().chain(ended);
        suggest(error, "%", &name[1..], known.map(|known| &known[1..]))
    }
}

impl Binding {
    /// The member of the group that the use at `span` names, if it is there and has the type `ty`.
    fn member(
        self,
        cursor: &mut Cursor<'_>,
        body: &Body,
        span: Span,
        member: u32,
        ty: Type,
    ) -> Option<ValueId> {
        let context = cursor.context;
        let first = body.value(context, self.first?);
        if member >= self.count {
            let message = format!("there is no {}", quote(cursor.text(span)));
            let label = format!("this names {}", counted(self.count, "value"));
            self.report_misuse(cursor, span, message, &label);
            return None;
        }
        let value = match first.origin() {
            ValueOrigin::Result(op) => body.result(op, first.position() + member as usize),
            _ => first.id(),
        };
        let found = body.value_type(value);
        if found != ty {
            let message = format!(
                "{} has the type `{}`, but is used as `{}`",
                quote(cursor.text(span)),
                found.display(context),
                ty.display(context)
            );
            self.report_misuse(cursor, span, message, "it is defined here");
            return None;
        }
        Some(value)
    }

    #[cold]
    fn report_misuse(self, cursor: &mut Cursor<'_>, span: Span, message: String, label: &str) {
        let error = cursor.error(span, message);
        cursor.report(error.with_label(cursor.source.location(self.start), label));
    }

    fn types(self, context: &Context, body: &Body) -> Vec<Type> {
        let Some(first) = self.first else {
            return Vec::new();
        };
        let first = body.value(context, first);
        let Some(op) = first.defining_op() else {
            return vec![first.ty()];
        };
        let from_first = op.results().types().skip(first.position());
        from_first.take(self.count as usize).collect()
    }
}

pub(super) fn counted(count: u32, noun: &str) -> String {
    match count {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    }
}
