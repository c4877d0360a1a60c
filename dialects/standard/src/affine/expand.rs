//! Computes affine expressions with the ops of arith.

use crate::arith::{self, IntPredicate, index_constant};
use koine_ir::affine::{AffineExpr, AffineMap, AffineOperator};
use koine_ir::definition::OpDef;
use koine_ir::limits::with_stack;
use koine_ir::{Builder, Type, ValueId};

/// Builds the ops that give each result of `map`, where `inputs` are its dimensions and then its symbols.
///
/// # Panics
/// If there is not a value for each of those.
pub fn expand_map(builder: &mut Builder<'_>, map: &AffineMap, inputs: &[ValueId]) -> Vec<ValueId> {
    let (dimensions, symbols) = inputs.split_at(map.dimensions as usize);
    let mut results = Vec::new();
    for result in &map.results {
        results.push(expand(builder, &result.simplified(), dimensions, symbols));
    }
    results
}

fn expand(
    builder: &mut Builder<'_>,
    expr: &AffineExpr,
    dimensions: &[ValueId],
    symbols: &[ValueId],
) -> ValueId {
    let (operator, operands) = match expr {
        AffineExpr::Dimension(position) => return dimensions[*position as usize],
        AffineExpr::Symbol(position) => return symbols[*position as usize],
        AffineExpr::Constant(number) => return index_constant(builder, *number),
        AffineExpr::Binary(operator, operands) => (operator, operands),
    };
    let left = with_stack(|| expand(builder, &operands[0], dimensions, symbols));
    let right = with_stack(|| expand(builder, &operands[1], dimensions, symbols));
    match operator {
        AffineOperator::Add => binary(builder, arith::AddI::DEF, left, right),
        AffineOperator::Mul => binary(builder, arith::MulI::DEF, left, right),
        AffineOperator::FloorDiv => binary(builder, arith::FloorDivSI::DEF, left, right),
        AffineOperator::CeilDiv => binary(builder, arith::CeilDivSI::DEF, left, right),
        AffineOperator::Mod => modulo(builder, left, right),
    }
}

pub(super) fn binary(
    builder: &mut Builder<'_>,
    def: &OpDef,
    left: ValueId,
    right: ValueId,
) -> ValueId {
    builder.emit(def, &[left, right], Type::INDEX)
}

/// The remainder that is never negative.
pub(super) fn modulo(builder: &mut Builder<'_>, value: ValueId, modulus: ValueId) -> ValueId {
    let remainder = binary(builder, arith::RemSI::DEF, value, modulus);
    let zero = index_constant(builder, 0);
    let is_negative = arith::CmpI::build(builder, remainder, zero, IntPredicate::Slt);
    let raised = binary(builder, arith::AddI::DEF, remainder, modulus);
    arith::Select::build(builder, is_negative, raised, remainder)
}
