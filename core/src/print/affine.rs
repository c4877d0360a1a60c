//! Prints affine maps and integer sets.

use super::Printer;
use crate::affine::{AffineExpr, AffineMap, AffineOperator, IntegerSet};
use crate::limits::with_stack;

impl Printer<'_> {
    pub(super) fn affine_map(&mut self, map: &AffineMap) -> &mut Self {
        self.affine_variables(map.dimensions, map.symbols).text(" -> (").list(&map.results, Self::affine_expr).text(")")
    }

    pub(super) fn integer_set(&mut self, set: &IntegerSet) -> &mut Self {
        self.affine_variables(set.dimensions, set.symbols).text(" : (").list(
            &set.constraints,
            |printer, constraint| {
                printer.affine_expr(&constraint.expr).text(if constraint.is_equality { " == 0" } else { " >= 0" })
            },
        );
        self.text(")")
    }

    fn affine_variables(&mut self, dimensions: u32, symbols: u32) -> &mut Self {
        self.text("(").list(0..dimensions, |printer, index| printer.text("d").integer(index)).text(")");
        if symbols == 0 {
            self
        } else {
            self.text("[").list(0..symbols, |printer, index| printer.text("s").integer(index)).text("]")
        }
    }

    fn affine_expr(&mut self, expr: &AffineExpr) -> &mut Self {
        match expr {
            AffineExpr::Dimension(index) => self.text("d").integer(*index),
            AffineExpr::Symbol(index) => self.text("s").integer(*index),
            AffineExpr::Constant(value) => self.integer(*value),
            AffineExpr::Binary(operator, operands) => {
                let operator = match operator {
                    AffineOperator::Add => " + ",
                    AffineOperator::Mul => " * ",
                    AffineOperator::Mod => " mod ",
                    AffineOperator::FloorDiv => " floordiv ",
                    AffineOperator::CeilDiv => " ceildiv ",
                };
                with_stack(|| {
                    self.text("(").affine_expr(&operands[0]).text(operator).affine_expr(&operands[1]).text(")")
                })
            }
        }
    }
}
