//! The memory that a kernel declares: `workgroup(%tile : type) private(%row : type)`.
//!
//! Each is an argument of the entry block, after the op's other ones.

use super::AddressSpace;
use crate::common::Shaped;
use crate::common::constraints::MEMREF;
use koine_ir::declare::{Case, Key, Property};
use koine_ir::print::Printer;
use koine_ir::syntax::{Argument, OpParser, Parsed};
use koine_ir::{Attr, Diagnostic, NewOp, Op, Type, Values};

/// How many of them are shared by a workgroup. The rest are private.
pub(super) const WORKGROUP_COUNT: Key<u64> = Key::new("workgroup_attributions");

/// The memory that an op declares.
#[derive(Clone, Debug)]
pub struct Attributions<'a> {
    /// What the threads of a block share.
    pub workgroup: Values<'a>,
    /// What each thread has to itself.
    pub private: Values<'a>,
}

impl<'a> Attributions<'a> {
    /// Those of `op`, whose entry block has `skipped` arguments before them.
    pub(super) fn of(op: Op<'a>, skipped: usize) -> Option<Self> {
        let all = op.region(0).entry()?.arguments();
        let end = skipped
            .checked_add(WORKGROUP_COUNT.get(op).try_into().ok()?)
            .filter(|&end| end <= all.len())?;
        Some(Self {
            workgroup: all.slice(skipped..end),
            private: all.slice(end..all.len()),
        })
    }

    pub(super) fn verify(op: Op<'_>, skipped: usize) -> Result<(), Diagnostic> {
        let Some(declared) = Attributions::of(op, skipped) else {
            return Err(op.error(format_args!(
                "needs a block with {skipped} arguments, and one for each memref that it declares"
            )));
        };
        for (values, space) in [
            (declared.workgroup, AddressSpace::Workgroup),
            (declared.private, AddressSpace::Private),
        ] {
            for value in values {
                let found = AddressSpace::read(op.context(), Shaped::of_value(value).memory_space);
                let fits = MEMREF.allows(op.context(), value.ty())
                    && found.is_none_or(|found| found == space);
                op.require(
                    fits,
                    format_args!(
                        "can declare as `{0}` only a memref in `{0}` memory",
                        space.name()
                    ),
                )?;
            }
        }
        Ok(())
    }

    /// Whether reading what [`print`](Self::print) writes gives `op` the same count and lists.
    pub(super) fn fit_syntax(self, op: Op<'_>, lists: [&str; 2]) -> bool {
        let context = op.context();
        for (values, list) in [self.workgroup, self.private].into_iter().zip(lists) {
            if let Some(list) = op.attr(list) {
                let attrs = list.as_array(context).unwrap_or_default();
                if attrs.len() != values.len() || !has_any_entry(attrs) {
                    return false;
                }
            }
        }
        let count = op.attr(WORKGROUP_COUNT.name());
        WORKGROUP_COUNT.read(op).is_some()
            && count.and_then(|count| count.ty(context)) == Some(Type::I64)
    }

    /// `lists` are the properties that hold the attributes of each kind, if the op has those.
    pub(super) fn print(self, printer: &mut Printer<'_>, op: Op<'_>, lists: [&str; 2]) {
        for ((keyword, values), list) in
            [(" workgroup(", self.workgroup), (" private(", self.private)]
                .into_iter()
                .zip(lists)
        {
            if values.is_empty() {
                continue;
            }
            let attrs = op
                .attr(list)
                .and_then(|list| list.as_array(op.context()))
                .unwrap_or_default();
            printer
                .text(keyword)
                .list(values.enumerate(), |printer, (position, value)| {
                    let own = attrs
                        .get(position)
                        .filter(|&&own| own != Attr::EMPTY_DICTIONARY);
                    printer
                        .value(value)
                        .text(" : ")
                        .ty(value.ty())
                        .optional(own, |printer, &own| printer.text(" ").attr(own));
                    if printer.keeps_locations() {
                        printer.argument_location(value.location());
                    }
                    printer
                });
            printer.text(")");
        }
    }
}

/// Reads them onto the end of `arguments`, and their attributes into the properties `lists`.
pub(super) fn parse_attributions<'c>(
    parser: &mut dyn OpParser<'c>,
    op: &mut NewOp<'c>,
    arguments: &mut Vec<Argument>,
    lists: [&str; 2],
) -> Parsed<()> {
    let before = arguments.len();
    parse_group(parser, op, "workgroup", arguments, lists[0])?;
    WORKGROUP_COUNT.set_on(op, (arguments.len() - before) as u64);
    parse_group(parser, op, "private", arguments, lists[1])
}

fn parse_group<'c>(
    parser: &mut dyn OpParser<'c>,
    op: &mut NewOp<'c>,
    keyword: &str,
    arguments: &mut Vec<Argument>,
    list: &str,
) -> Parsed<()> {
    if !parser.eat(keyword) {
        return Ok(());
    }
    let mut attrs = Vec::new();
    parser.expect("(")?;
    let mut has_more = !parser.at(")");
    while has_more {
        let name = parser.operand()?;
        parser.expect(":")?;
        let ty = parser.ty()?;
        attrs.push(if !list.is_empty() && parser.at("{") {
            parser.attribute()?
        } else {
            Attr::EMPTY_DICTIONARY
        });
        arguments.push(Argument {
            name,
            ty,
            location: parser.optional_location()?,
        });
        has_more = parser.eat(",");
    }
    if has_any_entry(&attrs) {
        op.attr(list, Attr::array(parser.context(), attrs));
    }
    parser.expect(")")
}

fn has_any_entry(dictionaries: &[Attr]) -> bool {
    dictionaries
        .iter()
        .any(|&own| own != Attr::EMPTY_DICTIONARY)
}
