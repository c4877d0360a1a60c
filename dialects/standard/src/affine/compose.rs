//! Brings a map and its inputs to their plainest form.
//!
//! Constants and the maps of `affine.apply` move into the map, and each value that is left is one input.

use super::Apply;
use super::numbering::{input_position, used_inputs};
use super::scope::{is_only_dimension, is_symbol};
use crate::common::constant_integer;
use koine_ir::affine::{AffineExpr, AffineMap, AffineOperator};
use koine_ir::declare::Key;
use koine_ir::transform::Rewriter;
use koine_ir::verify::Scope;
use koine_ir::{Op, OpId, Value, ValueId, Values};

/// A result that would have more parts than this is left as it is. A chain of maps can double it at each step.
const MOST_PARTS: usize = 256;

/// The inputs of the new map, in the order of their first use.
struct Inputs<'a> {
    user: Op<'a>,
    dimensions: Vec<ValueId>,
    symbols: Vec<ValueId>,
}

impl Inputs<'_> {
    /// What stands for `value`, which was a symbol or a dimension.
    fn expr_of(&mut self, value: Value<'_>, was_symbol: bool) -> AffineExpr {
        if let Some(apply) = Apply::defining(value)
            && let map = apply.map()
            && let [result] = &*map.results
            && map.input_count() == apply.inputs().len()
            && (!was_symbol || is_symbol(value, self.user))
        {
            return result.substituted(&mut |variable| {
                let is_symbol = was_symbol || matches!(variable, AffineExpr::Symbol(_));
                self.variable_of(input_of(&map, &apply.inputs(), variable), is_symbol)
            });
        }
        self.variable_of(value, was_symbol)
    }

    fn variable_of(&mut self, value: Value<'_>, is_symbol: bool) -> AffineExpr {
        if let Some(number) = constant_integer(value) {
            return AffineExpr::Constant(number);
        }
        let is_symbol = is_symbol && !must_be_dimension(value, self.user);
        let list = if is_symbol {
            &mut self.symbols
        } else {
            &mut self.dimensions
        };
        let position = list
            .iter()
            .position(|&seen| seen == value.id())
            .unwrap_or(list.len());
        if position == list.len() {
            list.push(value.id());
        }
        if is_symbol {
            AffineExpr::Symbol(position as u32)
        } else {
            AffineExpr::Dimension(position as u32)
        }
    }
}

/// A fold can turn a symbol of an `affine.apply` into a counter, which that op takes only as a dimension.
pub(super) fn must_be_dimension(value: Value<'_>, user: Op<'_>) -> bool {
    user.is(Apply::DEF) && is_only_dimension(value, user, &Scope::default())
}

fn has_dimension(expr: &AffineExpr) -> bool {
    let mut is_found = false;
    expr.walk(&mut |part| is_found |= part.as_dimension().is_some());
    is_found
}

/// Whether text can hold `expr`. That has no product of dimensions, no division by one, and no least integer.
fn can_be_written(expr: &AffineExpr) -> bool {
    let mut fits = true;
    expr.walk(&mut |part| {
        fits &= match part {
            AffineExpr::Constant(number) => *number != i64::MIN,
            AffineExpr::Binary(AffineOperator::Add, _) => true,
            AffineExpr::Binary(AffineOperator::Mul, operands) => {
                !operands.iter().all(has_dimension)
            }
            AffineExpr::Binary(_, operands) => !has_dimension(&operands[1]),
            AffineExpr::Dimension(_) | AffineExpr::Symbol(_) => true,
        };
    });
    fits
}

fn input_of<'a>(map: &AffineMap, inputs: &Values<'a>, variable: &AffineExpr) -> Value<'a> {
    input_position(map, variable)
        .and_then(|position| inputs.get(position))
        .expect("there is a value for each input")
}

/// Whether an input is constant, repeated, unused or of the wrong kind, or comes from an `affine.apply`.
fn has_needless_input(map: &AffineMap, inputs: &Values<'_>, user: Op<'_>) -> bool {
    if used_inputs(map).len() < inputs.len() {
        return true;
    }
    let dimensions = map.dimensions as usize;
    for (position, value) in inputs.clone().enumerate() {
        let is_dimension = position < dimensions;
        let mut earlier = inputs.slice(if is_dimension { 0 } else { dimensions }..position);
        let is_applied =
            Apply::defining(value).is_some() && (is_dimension || is_symbol(value, user));
        if is_applied
            || !is_dimension && must_be_dimension(value, user)
            || constant_integer(value).is_some()
            || earlier.any(|other| other == value)
        {
            return true;
        }
    }
    false
}

/// Simplifies the map of `op` under `key`, whose inputs are the operands of `group`.
pub(super) fn compose(
    rewriter: &mut Rewriter<'_>,
    op: OpId,
    key: Key<AffineMap>,
    group: usize,
) -> Option<()> {
    let user = rewriter.op(op);
    let map = key.read(user)?;
    let values = user.operand_group(group);
    if map.input_count() != values.len() || !has_needless_input(&map, &values, user) {
        return None;
    }
    let mut inputs = Inputs {
        user,
        dimensions: Vec::new(),
        symbols: Vec::new(),
    };
    let mut results = Vec::new();
    for result in &map.results {
        let composed = result.substituted(&mut |variable| {
            inputs.expr_of(
                input_of(&map, &values, variable),
                matches!(variable, AffineExpr::Symbol(_)),
            )
        });
        let mut parts = 0;
        composed.walk(&mut |_| parts += 1);
        if parts > MOST_PARTS {
            return None;
        }
        let simplified = composed.simplified();
        if !can_be_written(&simplified) {
            return None;
        }
        results.push(simplified);
    }
    let map = AffineMap {
        dimensions: inputs.dimensions.len() as u32,
        symbols: inputs.symbols.len() as u32,
        results: results.into(),
    };
    let operands = [inputs.dimensions, inputs.symbols].concat();
    key.set(rewriter, op, map);
    rewriter.set_operand_group(op, group, &operands);
    Some(())
}
