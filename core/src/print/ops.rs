//! Prints ops.

use super::Printer;
use super::Style;
use super::names::{Names, ValueName};
use super::regions::EntryLabel;
use super::spelling::Spelled;
use crate::definition::OpDef;
use crate::definition::Traits;
use crate::{Attr, Block, CommentAnchor, NamedAttr, Op, Value, Values};
use std::sync::Arc;

impl Printer<'_> {
    /// Prints `%name`.
    #[inline]
    pub fn value(&mut self, value: Value<'_>) -> &mut Self {
        let member = self.value_name(value);
        self.optional(member, |printer, member| printer.text("#").integer(member))
    }

    #[inline]
    fn value_name(&mut self, value: Value<'_>) -> Option<u32> {
        let name = match &self.names {
            Some(names) => names.value(value),
            None => ValueName::NOTHING,
        };
        name.spelled.write('%', &mut self.out);
        name.member
    }

    /// Prints values, with commas between them.
    #[inline]
    pub fn values(&mut self, values: Values<'_>) -> &mut Self {
        self.list(values, Self::value)
    }

    /// Prints `^name`.
    pub fn successor(&mut self, block: Block<'_>) -> &mut Self {
        let name = match &self.names {
            Some(names) => names.block(block),
            None => Spelled::NOTHING,
        };
        name.write('^', &mut self.out);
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
    #[inline(always)]
    pub(crate) fn remaining_attrs(
        &mut self,
        op: Op<'_>,
        shown: &[impl AsRef<str>],
        before: &str,
    ) -> &mut Self {
        if op.attributes() == Attr::EMPTY_DICTIONARY {
            return self;
        }
        self.some_attrs(op, shown, before)
    }

    fn some_attrs(&mut self, op: Op<'_>, shown: &[impl AsRef<str>], before: &str) -> &mut Self {
        let style = self.style();
        let remains = |entry: &&NamedAttr| {
            let name = entry.name.as_str(op.context());
            !shown.iter().any(|shown| shown.as_ref() == name) && !is_implied(op, entry, style)
        };
        self.dictionary_if_any(before, op.attrs().iter().filter(remains), "")
    }

    /// Prints a space and `<{...}>` with those of the properties `names` that are not at their defaults.
    pub(crate) fn some_properties(&mut self, op: Op<'_>, names: &[Box<str>]) -> &mut Self {
        let style = self.style();
        let is_wanted = |entry: &&NamedAttr| {
            let name = entry.name.as_str(op.context());
            names.iter().any(|wanted| **wanted == *name) && !is_implied(op, entry, style)
        };
        self.dictionary_if_any(" <", op.attrs().iter().filter(is_wanted), ">")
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

    /// Prints an op that no other encloses in the text.
    pub(super) fn top(&mut self, op: Op<'_>) -> &mut Self {
        self.names = Some(Arc::new(Names::around(op, self.shared.options)));
        self.hold_comment(op.body(), CommentAnchor::AboveOp(op.id()));
        self.release_comments_at_top();
        self.op(op)
            .comment_after(op.body(), CommentAnchor::AfterOp(op.id()));
        self
    }

    pub(super) fn op(&mut self, op: Op<'_>) -> &mut Self {
        self.result_names(op);
        if op.is_plain() {
            self.custom_or_generic(op);
        } else {
            self.with_regions(op);
        }
        self.trailing_location(op.location())
    }

    #[inline(never)]
    fn with_regions(&mut self, op: Op<'_>) {
        let inner = op.body().inner(op.id());
        let was_beyond_mlir = self.is_beyond_mlir;
        if let Some(inner) = inner {
            if self.style() == Style::Readable
                && let Some(is_beyond) = op.def().and_then(|def| def.is_beyond_mlir)
            {
                self.is_beyond_mlir |= is_beyond(op);
            }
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
            self.is_beyond_mlir = was_beyond_mlir;
            self.names = self.names.take().and_then(|names| names.outer.clone());
        }
    }

    #[inline(always)]
    fn result_names(&mut self, op: Op<'_>) {
        match op.results().len() {
            0 => {}
            1 => {
                self.value_name(op.result(0));
                self.text(" = ");
            }
            _ => self.result_groups(op),
        }
    }

    #[inline(never)]
    fn result_groups(&mut self, op: Op<'_>) {
        let mut results = op.results();
        while let Some(leader) = results.next() {
            if self.value_name(leader).is_some() {
                let is_member = |result: &Value<'_>| {
                    self.names
                        .as_ref()
                        .is_some_and(|names| names.value(*result).member > Some(0))
                };
                let members = results.clone().take_while(is_member).count();
                results = results.slice(members..usize::MAX);
                self.text(":").integer(members as u64 + 1);
            }
            self.text(if results.is_empty() { " = " } else { ", " });
        }
    }

    /// Prints an op on the current line, without its result names and location.
    pub fn op_without_results(&mut self, op: Op<'_>) -> &mut Self {
        self.custom_or_generic(op);
        self
    }

    fn custom_or_generic(&mut self, op: Op<'_>) {
        let is_beyond_mlir = self.is_beyond_mlir;
        let is_as_mlir = self.style() == Style::Mlir;
        let fits = |def: &OpDef| {
            def.fits_syntax.is_none_or(|fits| fits(op))
                && (is_as_mlir || def.fits_syntax_exactly.is_none_or(|fits| fits(op)))
                && (is_beyond_mlir || def.fits_mlir_syntax.is_none_or(|fits| fits(op)))
        };
        let compiled = op.op_name().compiled(op.context());
        let outer_dialect = std::mem::replace(
            &mut self.default_dialect,
            compiled.map_or("", |compiled| compiled.def.default_dialect),
        );
        if let Some(compiled) = compiled
            && !self.shared.options.is_generic
            && (compiled.format().is_some() || compiled.def.syntax.is_some())
            && fits(&compiled.def)
            && compiled
                .format()
                .is_none_or(|format| format.fits(compiled, op))
        {
            self.text(short_name(compiled.def.name(), outer_dialect));
            if let Some(format) = compiled.format() {
                format.print(compiled, self, op);
            } else if let Some(syntax) = compiled.def.syntax {
                (syntax.print)(self, op);
            }
        } else {
            self.generic_op(op);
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
        let is_plain = op.has(Traits::PLAIN_ATTRIBUTES);
        if !is_plain {
            self.dictionary_if_any(" <", op.attrs().iter().filter(is_property), ">");
        }
        if op.regions().len() != 0 {
            self.text(" (")
                .list(op.regions(), |printer, region| {
                    printer.region_with(region, EntryLabel::EvenIfEmpty, None)
                })
                .text(")");
        }
        if is_plain {
            self.dictionary_if_any(" ", op.attrs().iter(), "");
        } else {
            self.dictionary_if_any(" ", op.other_attrs(), "");
        }
        self.text(" : ")
            .function_type(op.operands().types(), op.results().types())
    }
}

/// Whether an attribute of `op` is a property at the value that goes without saying.
fn is_implied(op: Op<'_>, entry: &NamedAttr, style: Style) -> bool {
    let context = op.context();
    let name = entry.name.as_str(context);
    let properties = op.def().map_or(&[][..], |def| def.property_defs());
    let Some(property) = properties.iter().find(|property| property.name == name) else {
        return false;
    };
    let implied = match style {
        Style::Mlir => property.default.or(property.constraint.assumed),
        Style::Readable => property.default,
    };
    implied.is_some_and(|implied| implied(context) == entry.value)
}

/// The name of an op in a region whose ops are of `default_dialect`, if that is not empty.
#[inline]
fn short_name<'a>(name: &'a str, default_dialect: &str) -> &'a str {
    if !default_dialect.is_empty()
        && let Some(rest) = name.strip_prefix(default_dialect)
        && let Some(short) = rest.strip_prefix('.')
        && !short.contains('.')
    {
        return short;
    }
    name
}
