//! The ops that give the value of a map.

use super::compose::compose;
use super::counters::{mend_symbols, mend_symbols_of_users};
use super::scope::{NEEDS_SCOPE, expect_input_count, is_only_dimension};
use super::syntax::APPLIED;
use crate::common::constraints::INDEX;
use koine_ir::affine::{AffineExpr, AffineMap, AffineOperator};
use koine_ir::definition::{Folded, Folds};
use koine_ir::interfaces::Speculation;
use koine_ir::verify::Scope;
use koine_ir::{Attr, Context, Diagnostic, Op, Type};

/// The maps and sets of an op cannot fail if they divide only by positive numbers.
pub(super) const POSITIVE_DIVISORS: Speculation = Speculation {
    is_safe: |op| {
        op.attrs()
            .iter()
            .all(|entry| has_positive_divisors(op.context(), entry.value))
    },
};

koine_ir::ops! {
    /// Gives the one result of a map.
    pub Apply = "affine.apply"(variadic inputs: INDEX) -> (result: INDEX = _) {
        properties(map: AffineMap),
        effects(PURE),
        format("custom<Applied>($inputs, $map) attr-dict"), directives(&[APPLIED]),
        implements(NEEDS_SCOPE, POSITIVE_DIVISORS),
        verify(|op, scope| verify_apply(op, scope)),
        fold_with(|op, constants| fold(*op, &op.map(), constants, i64::min)),
        rewrite(|rewriter, op| compose(rewriter, op, Apply::MAP_KEY, 0), mend_symbols, mend_symbols_of_users),
    }

    /// Gives the least result of a map.
    pub Min = "affine.min"(variadic inputs: INDEX) -> (result: INDEX = _) {
        properties(map: AffineMap),
        effects(PURE), implements(POSITIVE_DIVISORS),
        format("custom<Applied>($inputs, $map) attr-dict"), directives(&[APPLIED]),
        verify_types(|op| verify_extreme(*op, &op.map())),
        fold_with(|op, constants| fold(*op, &op.map(), constants, i64::min)),
        rewrite(|rewriter, op| compose(rewriter, op, Min::MAP_KEY, 0)),
    }

    /// Gives the greatest result of a map.
    pub Max = "affine.max"(variadic inputs: INDEX) -> (result: INDEX = _) {
        properties(map: AffineMap),
        effects(PURE), implements(POSITIVE_DIVISORS),
        format("custom<Applied>($inputs, $map) attr-dict"), directives(&[APPLIED]),
        verify_types(|op| verify_extreme(*op, &op.map())),
        fold_with(|op, constants| fold(*op, &op.map(), constants, i64::max)),
        rewrite(|rewriter, op| compose(rewriter, op, Max::MAP_KEY, 0)),
    }
}

fn has_positive_divisors(context: &Context, attr: Attr) -> bool {
    if let Some(map) = attr.as_affine_map(context) {
        return map.results.iter().all(divides_safely);
    }
    let Some(set) = attr.as_integer_set(context) else {
        return true;
    };
    set.constraints
        .iter()
        .all(|constraint| divides_safely(&constraint.expr))
}

fn divides_safely(expr: &AffineExpr) -> bool {
    let mut is_safe = true;
    expr.walk(&mut |part| {
        if let AffineExpr::Binary(operator, operands) = part
            && !matches!(operator, AffineOperator::Add | AffineOperator::Mul)
        {
            is_safe &= matches!(operands[1], AffineExpr::Constant(1..));
        }
    });
    is_safe
}

fn verify_apply(op: Apply<'_>, scope: &Scope<'_>) -> Result<(), Diagnostic> {
    let map = op.map();
    expect_input_count(*op, &op.inputs(), map.dimensions, map.symbols)?;
    op.require(map.results.len() == 1, "needs a map with one result")?;
    for value in op.inputs().skip(map.dimensions as usize) {
        if is_only_dimension(value, *op, scope) {
            let error = op.error("takes a dimension where its map has a symbol");
            return Err(error.with_label(value.location(), "it is defined here"));
        }
    }
    Ok(())
}

fn verify_extreme(op: Op<'_>, map: &AffineMap) -> Result<(), Diagnostic> {
    expect_input_count(op, &op.operands(), map.dimensions, map.symbols)?;
    op.require(!map.results.is_empty(), "needs a map with a result")
}

/// The numbers that `constants` are, if all are known.
pub(super) fn numbers(context: &Context, constants: &[Option<Attr>]) -> Option<Vec<i64>> {
    let mut numbers = Vec::new();
    for &constant in constants {
        numbers.push(constant?.as_int(context)?.try_into().ok()?);
    }
    Some(numbers)
}

pub(super) fn index(context: &Context, number: i64) -> Folded {
    Attr::integer(context, Type::INDEX, number.into()).into()
}

fn fold(
    op: Op<'_>,
    map: &AffineMap,
    constants: &[Option<Attr>],
    pick: fn(i64, i64) -> i64,
) -> Option<Folds> {
    let context = op.context();
    if let Some(inputs) = numbers(context, constants) {
        let picked = map.evaluate(&inputs)?.into_iter().reduce(pick)?;
        return Some(index(context, picked).into());
    }
    let position = match *map.simplified().results {
        [AffineExpr::Dimension(position)] => position,
        [AffineExpr::Symbol(position)] => map.dimensions + position,
        _ => return None,
    };
    Some(Folded::from(op.operands().get(position as usize)?).into())
}
