//! Prints affine maps and integer sets.

use super::{Printer, Style};
use crate::Values;
use crate::affine::AffineExpr::{self, Binary, Constant};
use crate::affine::{AffineMap, AffineOperator, IntegerSet};
use crate::limits::with_stack;

/// The values that stand for the variables of an expression.
struct Inputs<'a> {
    dimensions: Values<'a>,
    symbols: Values<'a>,
}

impl Printer<'_> {
    /// Prints `%i + symbol(%n)`: an expression with values in place of its dimensions and symbols.
    pub fn affine_expr<'a>(
        &mut self,
        expr: &AffineExpr,
        dimensions: Values<'a>,
        symbols: Values<'a>,
    ) -> &mut Self {
        self.whole_expr(
            expr,
            Some(&Inputs {
                dimensions,
                symbols,
            }),
        )
    }

    /// Prints `(d0)[s0] -> (results)`.
    pub fn affine_map(&mut self, map: &AffineMap) -> &mut Self {
        self.affine_variables(map.dimensions, map.symbols)
            .text(" -> (")
            .list(&map.results, |printer, result| {
                printer.whole_expr(result, None)
            })
            .text(")")
    }

    pub(super) fn integer_set(&mut self, set: &IntegerSet) -> &mut Self {
        self.affine_variables(set.dimensions, set.symbols)
            .text(" : (")
            .list(&set.constraints, |printer, constraint| {
                printer
                    .whole_expr(&constraint.expr, None)
                    .text(if constraint.is_equality {
                        " == 0"
                    } else {
                        " >= 0"
                    })
            });
        self.text(")")
    }

    fn affine_variables(&mut self, dimensions: u32, symbols: u32) -> &mut Self {
        self.text("(")
            .list(0..dimensions, |printer, index| {
                printer.text("d").integer(index)
            })
            .text(")");
        if symbols == 0 {
            self
        } else {
            self.text("[")
                .list(0..symbols, |printer, index| {
                    printer.text("s").integer(index)
                })
                .text("]")
        }
    }

    /// MLIR simplifies an expression as it reads it, so its style shows the simplified one.
    fn whole_expr(&mut self, expr: &AffineExpr, inputs: Option<&Inputs<'_>>) -> &mut Self {
        if self.style() == Style::Mlir {
            self.expr(&expr.simplified(), inputs)
        } else {
            self.expr(expr, inputs)
        }
    }

    fn expr(&mut self, expr: &AffineExpr, inputs: Option<&Inputs<'_>>) -> &mut Self {
        match expr {
            AffineExpr::Dimension(index) => match inputs {
                Some(inputs) => self.optional(inputs.dimensions.get(*index as usize), Self::value),
                None => self.text("d").integer(*index),
            },
            AffineExpr::Symbol(index) => match inputs {
                Some(inputs) => self
                    .text("symbol(")
                    .optional(inputs.symbols.get(*index as usize), Self::value)
                    .text(")"),
                None => self.text("s").integer(*index),
            },
            Constant(value) => self.integer(*value),
            Binary(operator, operands) => {
                with_stack(|| self.binary_expr(*operator, &operands[0], &operands[1], inputs))
            }
        }
    }

    fn binary_expr(
        &mut self,
        operator: AffineOperator,
        left: &AffineExpr,
        right: &AffineExpr,
        inputs: Option<&Inputs<'_>>,
    ) -> &mut Self {
        let operator = match operator {
            AffineOperator::Add => return self.expr(left, inputs).addend(right, inputs),
            AffineOperator::Mul if *right == Constant(-1) && left.negation_wraps() => {
                return self.text("-").factor(left, inputs);
            }
            AffineOperator::Mul => " * ",
            AffineOperator::Mod => " mod ",
            AffineOperator::FloorDiv => " floordiv ",
            AffineOperator::CeilDiv => " ceildiv ",
        };
        self.factor(left, inputs)
            .text(operator)
            .factor(right, inputs)
    }

    /// Prints ` + expr`, as a difference where that reads back the same.
    fn addend(&mut self, expr: &AffineExpr, inputs: Option<&Inputs<'_>>) -> &mut Self {
        const MOST_NEGATIVE: i64 = -i64::MAX;
        match expr {
            Constant(value @ MOST_NEGATIVE..0) => self.text(" - ").integer(-value),
            Binary(AffineOperator::Mul, operands) => match &**operands {
                [term, Constant(-1)] if term.negation_wraps() => {
                    self.text(" - ").enclosed(term, is_sum(term), inputs)
                }
                [term, Constant(factor @ MOST_NEGATIVE..-1)] => self
                    .text(" - ")
                    .factor(term, inputs)
                    .text(" * ")
                    .integer(-factor),
                _ => self.text(" + ").expr(expr, inputs),
            },
            _ => {
                let keeps_grouping = is_sum(expr) && self.style() == Style::Readable;
                self.text(" + ").enclosed(expr, keeps_grouping, inputs)
            }
        }
    }

    fn factor(&mut self, expr: &AffineExpr, inputs: Option<&Inputs<'_>>) -> &mut Self {
        self.enclosed(expr, matches!(expr, Binary(..)), inputs)
    }

    fn enclosed(
        &mut self,
        expr: &AffineExpr,
        has_parentheses: bool,
        inputs: Option<&Inputs<'_>>,
    ) -> &mut Self {
        if has_parentheses {
            self.text("(").expr(expr, inputs).text(")")
        } else {
            self.expr(expr, inputs)
        }
    }
}

fn is_sum(expr: &AffineExpr) -> bool {
    matches!(expr, Binary(AffineOperator::Add, _))
}
