//! Builds the code for one number of a row. No row is ever stored, so all the ops of an expression are fused.

use crate::dialect::{Add, Constant, Mul, Stretch, Sum, length};
use koine::dialects::standard::arith::{self, IntPredicate, index_constant};
use koine::dialects::standard::scf::For;
use koine::ir::limits::with_stack;
use koine::ir::{Attr, Builder, OpId, Type, Value, ValueId};
use std::collections::HashMap;

/// The numbers at one place of several rows.
struct Place {
    index: ValueId,
    built: HashMap<ValueId, ValueId>,
}

pub(crate) fn element(builder: &mut Builder<'_>, row: Value<'_>, index: ValueId) -> ValueId {
    let built = HashMap::new();
    Place { index, built }.of(builder, row)
}

/// A loop over the places of `row`, which carries `initial`.
pub(crate) fn for_each(
    builder: &mut Builder<'_>,
    row: Value<'_>,
    initial: &[ValueId],
    visit: impl FnOnce(&mut Builder<'_>, ValueId, &[ValueId]) -> Vec<ValueId>,
) -> OpId {
    let bounds = [0, length(row).into(), 1].map(|bound| index_constant(builder, bound));
    For::build_with(builder, bounds, initial, |builder, index, carried| {
        let number = element(builder, row, index);
        visit(builder, number, carried)
    })
}

fn float(builder: &mut Builder<'_>, number: f32) -> ValueId {
    arith::Constant::build(builder, Attr::f32(builder.context(), number))
}

impl Place {
    fn of(&mut self, builder: &mut Builder<'_>, row: Value<'_>) -> ValueId {
        if !self.built.contains_key(&row.id()) {
            let number = with_stack(|| self.build(builder, row));
            self.built.insert(row.id(), number);
        }
        self.built[&row.id()]
    }

    fn build(&mut self, builder: &mut Builder<'_>, row: Value<'_>) -> ValueId {
        if let Some(op) = Add::defining(row) {
            let operands = [op.lhs(), op.rhs()].map(|row| self.of(builder, row));
            builder.emit(arith::AddF::DEF, &operands, Type::F32)
        } else if let Some(op) = Mul::defining(row) {
            let operands = [op.lhs(), op.rhs()].map(|row| self.of(builder, row));
            builder.emit(arith::MulF::DEF, &operands, Type::F32)
        } else if let Some(op) = Stretch::defining(row) {
            let first = index_constant(builder, 0);
            element(builder, op.number(), first)
        } else if let Some(op) = Sum::defining(row) {
            let zero = float(builder, 0.0);
            let sum = for_each(builder, op.row(), &[zero], |builder, number, sum| {
                vec![builder.emit(arith::AddF::DEF, &[sum[0], number], Type::F32)]
            });
            builder.body().result(sum, 0)
        } else if let Some(op) = Constant::defining(row) {
            let values = op.value().values;
            let mut chosen = float(builder, values[0]);
            for (place, &value) in values.iter().enumerate().skip(1) {
                let place = index_constant(builder, place as i64);
                let is_here = arith::CmpI::build(builder, self.index, place, IntPredicate::Eq);
                let value = float(builder, value);
                chosen = arith::Select::build(builder, is_here, value, chosen);
            }
            chosen
        } else {
            // All that `lower` lets through besides is `rows.count`.
            let whole = arith::IndexCast::build(builder, self.index, Type::I32);
            arith::SIToFP::build(builder, whole, Type::F32)
        }
    }
}
