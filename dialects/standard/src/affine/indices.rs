//! The ops that go between one index and its digits in a mixed base.

use super::counters::mend_symbols_of_users;
use super::maps::{index, numbers};
use crate::common::constraints::INDEX;
use crate::common::mixed::{self, DYNAMIC, Mixed};
use koine_ir::declare::{DenseArray, Property};
use koine_ir::definition::{AttrConstraint, Directive, Folded, Folds};
use koine_ir::interfaces::Speculation;
use koine_ir::{Attr, Context, Diagnostic, Op, Values};

koine_ir::ops! {
    /// Splits an index into one for each dimension of `basis`, outermost first. The outermost size changes
    /// nothing, and may be left out.
    pub DelinearizeIndex = "affine.delinearize_index"(linear_index: INDEX, variadic dynamic_basis: INDEX) -> (variadic multi_index: INDEX) {
        properties(static_basis: DenseArray<i64>),
        effects(PURE), implements(Speculation { is_safe: has_positive_sizes }),
        format("$linear_index `into` custom<Basis>($dynamic_basis, $static_basis) attr-dict `:` type($multi_index)"),
        directives(&[BASIS]),
        verify_types(verify_delinearize),
        fold_with(fold_delinearize), rewrite(mend_symbols_of_users),
    }

    /// Joins indices, outermost first, into their position in an array with the sizes of `basis`. The outermost size
    /// may be left out. `disjoint` promises that each index is within its size.
    pub LinearizeIndex = "affine.linearize_index"(variadic multi_index: INDEX, variadic dynamic_basis: INDEX) -> (linear_index: INDEX = _) {
        properties(static_basis: DenseArray<i64>, disjoint: Disjoint = false),
        traits(SPECULATABLE), effects(PURE),
        format("`` custom<Disjoint>($disjoint) ` ` `[` $multi_index `]` `by` custom<Basis>($dynamic_basis, $static_basis) attr-dict `:` type($linear_index)"),
        directives(&[BASIS, DISJOINT]),
        verify_types(|op| verify_basis(*op, &op.static_basis(), &op.dynamic_basis(), op.multi_index().len())),
        fold_with(fold_linearize), rewrite(mend_symbols_of_users),
    }
}

/// The property `disjoint`, which MLIR holds as `unit` or `false`. Its value is a `bool`.
#[derive(Debug)]
pub enum Disjoint {}

impl Property for Disjoint {
    type Value = bool;
    const CONSTRAINT: AttrConstraint<'static> = AttrConstraint::NATIVE_FLAG;

    fn read(_: &Context, attr: Option<Attr>) -> Option<bool> {
        Some(attr.is_some_and(|attr| attr != Attr::FALSE))
    }

    fn write(_: &Context, is_set: bool) -> Option<Attr> {
        Some(if is_set { Attr::UNIT } else { Attr::FALSE })
    }
}

const DISJOINT: Directive = Directive::new(
    "Disjoint",
    |parser| Ok(Disjoint::write(parser.context(), parser.eat("disjoint"))),
    |printer, attr| {
        if attr != Attr::FALSE {
            printer.text(" disjoint");
        }
    },
);

const BASIS: Directive = Directive::over_parts(
    "Basis",
    |parser, _, parts| {
        let list = mixed::parse(parser, "(", ")")?;
        parts[0].operands = list.operands;
        parts[1].attr = DenseArray::<i64>::write(parser.context(), list.array);
        Ok(())
    },
    |printer, op, parts| {
        let array = DenseArray::<i64>::read(op.context(), parts[1].attr).unwrap_or_default();
        mixed::print(printer.text("("), &array, parts[0].values.clone()).text(")");
    },
);

impl<'a> DelinearizeIndex<'a> {
    /// The size of each dimension but the outermost.
    pub fn inner_sizes(self) -> Vec<Mixed<'a>> {
        inner(
            Mixed::list(&self.static_basis(), self.dynamic_basis()),
            self.multi_index().len(),
        )
    }
}

impl<'a> LinearizeIndex<'a> {
    /// The size of each dimension but the outermost.
    pub fn inner_sizes(self) -> Vec<Mixed<'a>> {
        inner(
            Mixed::list(&self.static_basis(), self.dynamic_basis()),
            self.multi_index().len(),
        )
    }
}

fn inner<T>(mut basis: Vec<T>, rank: usize) -> Vec<T> {
    if basis.len() == rank && rank > 0 {
        basis.remove(0);
    }
    basis
}

fn has_positive_sizes(op: Op<'_>) -> bool {
    let Some(op) = DelinearizeIndex::of(op) else {
        return false;
    };
    op.inner_sizes()
        .into_iter()
        .all(|size| matches!(size.constant(), Some(1..)))
}

fn verify_basis(
    op: Op<'_>,
    basis: &[i64],
    values: &Values<'_>,
    rank: usize,
) -> Result<(), Diagnostic> {
    let length = if basis.len() + 1 == rank {
        basis.len()
    } else {
        rank
    };
    mixed::check(op, "sizes", basis, values, length)
}

fn verify_delinearize(op: DelinearizeIndex<'_>) -> Result<(), Diagnostic> {
    let basis = op.static_basis();
    verify_basis(*op, &basis, &op.dynamic_basis(), op.multi_index().len())?;
    op.require(
        basis.iter().all(|&size| size > 0 || size == DYNAMIC),
        "needs sizes that are positive",
    )
}

/// The inner sizes, given the numbers that stand for the dynamic ones.
fn known_sizes(mut basis: Vec<i64>, dynamic: &[i64], rank: usize) -> Option<Vec<i64>> {
    let mut dynamic = dynamic.iter();
    for size in &mut basis {
        if *size == DYNAMIC {
            *size = *dynamic.next()?;
        }
    }
    Some(inner(basis, rank))
}

fn fold_delinearize(op: DelinearizeIndex<'_>, constants: &[Option<Attr>]) -> Option<Folds> {
    let context = op.context();
    let rank = op.multi_index().len();
    if rank == 1 {
        return Some(Folded::from(op.linear_index()).into());
    }
    let numbers = numbers(context, constants)?;
    let mut rest = numbers[0];
    let mut digits = Folds::new();
    for size in known_sizes(op.static_basis(), &numbers[1..], rank)?
        .into_iter()
        .rev()
    {
        if size <= 0 {
            return None;
        }
        digits.push(index(context, rest.rem_euclid(size)));
        rest = rest.div_euclid(size);
    }
    digits.push(index(context, rest));
    digits.reverse();
    Some(digits)
}

fn fold_linearize(op: LinearizeIndex<'_>, constants: &[Option<Attr>]) -> Option<Folds> {
    let rank = op.multi_index().len();
    if rank == 1 {
        return Some(Folded::from(op.operand(0)).into());
    }
    let numbers = numbers(op.context(), constants)?;
    let (digits, dynamic) = numbers.split_at(rank);
    let mut position = digits.first().copied().unwrap_or(0);
    for (digit, size) in digits
        .iter()
        .skip(1)
        .zip(known_sizes(op.static_basis(), dynamic, rank)?)
    {
        position = position.wrapping_mul(size).wrapping_add(*digit);
    }
    Some(index(op.context(), position).into())
}
