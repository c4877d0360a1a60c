//! Reading and writing memory.

use super::skip_casts;
use crate::common::constraints::{ALIGNMENT, ANY_MEMREF, ELEMENT, FALSE_IF_ABSENT, INDEX, MEMREF};
use crate::common::{Shaped, checks, constant_integer, sizes};
use koine_ir::definition::{AttrConstraint, Directive};
use koine_ir::interfaces::{Access, Parts, SplitUse};
use koine_ir::syntax::{Parsed, Parser};
use koine_ir::transform::Rewriter;
use koine_ir::{Attr, Op, OpId, ValueId, ops};

pub(crate) const LOCALITY: AttrConstraint = AttrConstraint::I32
    .such_that("an `i32` from 0 to 3", |context, attr| {
        matches!(attr.as_int(context), Some(0..=3))
    });

pub(crate) const ACCESS: Directive = Directive::new(
    "Access",
    |parser| parse_either(parser, "write", "read"),
    |printer, is_write| {
        printer.text(if is_write == Attr::TRUE {
            "write"
        } else {
            "read"
        });
    },
);
pub(crate) const CACHE: Directive = Directive::new(
    "Cache",
    |parser| parse_either(parser, "data", "instr"),
    |printer, is_data| {
        printer.text(if is_data == Attr::TRUE {
            "data"
        } else {
            "instr"
        });
    },
);

ops! {
    /// Reads one element.
    pub Load = "memref.load"(memref: MEMREF, variadic indices: INDEX) -> (result = memref via ELEMENT) {
        properties(nontemporal: Option<bool> where FALSE_IF_ABSENT, alignment: Option<i64> where ALIGNMENT),
        effects(READ),
        format("$memref `[` $indices `]` attr-dict `:` type($memref)"),
        verify_types(|op| checks::expect_indices(*op, op.memref(), op.indices())),
        implements(Access::load(0), SplitUse { parts: |op, operand| element_used(op, operand, 0), redirect: use_element }),
        rewrite(skip_casts),
    }

    /// Writes one element.
    pub Store = "memref.store"(value = memref via ELEMENT, memref: MEMREF, variadic indices: INDEX) {
        properties(nontemporal: Option<bool> where FALSE_IF_ABSENT, alignment: Option<i64> where ALIGNMENT),
        effects(WRITE),
        format("$value `,` $memref `[` $indices `]` attr-dict `:` type($memref)"),
        verify_types(|op| checks::expect_indices(*op, op.memref(), op.indices())),
        implements(Access::store(1, 0), SplitUse { parts: |op, operand| element_used(op, operand, 1), redirect: use_element }),
        rewrite(skip_casts),
    }

    /// Copies every element to a memref of the same shape, whose layout may differ.
    pub Copy = "memref.copy"(source: ANY_MEMREF, target: ANY_MEMREF) {
        effects(READ | WRITE),
        format("$source `,` $target attr-dict `:` type($source) `to` type($target)"),
        verify_types(|op| {
            checks::expect_same_elements(*op, op.source(), op.target())?;
            checks::expect_compatible_shapes(*op, op.source(), op.target())
        }),
        implements(Access::new(&[0], &[1])),
        rewrite(erase_idle_copy),
    }

    /// Asks for an element to be brought into a cache. A locality of 0 is used once, and 3 is worth keeping.
    pub Prefetch = "memref.prefetch"(memref: MEMREF, variadic indices: INDEX) {
        properties(
            is_write as "isWrite": bool,
            locality as "localityHint": i32 where LOCALITY,
            is_data as "isDataCache": bool,
        ),
        effects(WRITE),
        format("$memref `[` $indices `]` `,` custom<Access>($isWrite) `,` `locality` `<` $localityHint `>` `,`
                custom<Cache>($isDataCache) attr-dict `:` type($memref)"),
        directives(&[ACCESS, CACHE]),
        verify_types(|op| checks::expect_indices(*op, op.memref(), op.indices())),
    }
}

fn parse_either(
    parser: &mut dyn Parser<'_>,
    if_true: &str,
    if_false: &str,
) -> Parsed<Option<Attr>> {
    let truth = parser.eat(if_true);
    if !truth {
        parser.expect(if_false)?;
    }
    Ok(Some(Attr::bool(truth)))
}

/// The element that a load or store uses. Its indices follow its memref, which is at `memref`.
fn element_used(op: Op<'_>, operand: usize, memref: usize) -> Option<Parts> {
    if operand != memref {
        return None;
    }
    let indices = op.operand_group(memref + 1).map(constant_integer);
    Some(Parts::One(sizes::flat_position(
        &Shaped::of_value(op.operand(memref)),
        indices,
    )?))
}

fn use_element(rewriter: &mut Rewriter<'_>, op: OpId, element: &[ValueId]) {
    let memref = usize::from(rewriter.op(op).is(Store::DEF));
    let operands = [&rewriter.operands(op)[..memref], element].concat();
    rewriter.set_operands(op, &operands);
}

fn erase_idle_copy(rewriter: &mut Rewriter<'_>, id: OpId) -> Option<()> {
    let op = Copy::of(rewriter.op(id))?;
    if op.source() != op.target() && Shaped::of_value(op.source()).element_count() != Some(0) {
        return None;
    }
    rewriter.erase(id);
    Some(())
}
