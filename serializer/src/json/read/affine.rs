//! Builds affine maps and integer sets from postfix expressions.

use crate::checked::Checked;
use crate::json::schema::{Constraint, Postfix, Term};
use koine_ir::TooLarge;
use koine_ir::affine::{AffineConstraint, AffineExpr, AffineMap, AffineOperator, IntegerSet};
use koine_ir::limits::DATA_DEPTH;
use rustc_hash::FxHashMap;

pub(super) struct Variables<'a> {
    by_name: FxHashMap<&'a str, AffineExpr>,
    dimensions: u32,
    symbols: u32,
}

/// An expression on the stack.
struct Operand {
    expr: AffineExpr,
    depth: u32,
    is_symbolic: bool,
}

impl<'a> Variables<'a> {
    pub(super) fn new(dimensions: &'a [String], symbols: &'a [String]) -> Checked<Self> {
        let named = |names: &'a [String], make: fn(u32) -> AffineExpr| {
            names.iter().map(String::as_str).zip((0..).map(make))
        };
        let by_name: FxHashMap<_, _> = named(dimensions, AffineExpr::Dimension)
            .chain(named(symbols, AffineExpr::Symbol))
            .collect();
        if by_name.len() != dimensions.len() + symbols.len() {
            return Err("two dimensions or symbols have the same name".into());
        }
        Ok(Self {
            by_name,
            dimensions: dimensions.len() as u32,
            symbols: symbols.len() as u32,
        })
    }

    pub(super) fn map(&self, results: &[Postfix]) -> Checked<AffineMap> {
        let results = results
            .iter()
            .map(|terms| self.expr(terms))
            .collect::<Checked<_>>()?;
        Ok(AffineMap {
            dimensions: self.dimensions,
            symbols: self.symbols,
            results,
        })
    }

    pub(super) fn set(&self, constraints: &[Constraint]) -> Checked<IntegerSet> {
        if constraints.is_empty() {
            return Err("a set needs a constraint".into());
        }
        let constraints = constraints.iter().map(|constraint| {
            let (Constraint::IsZero(terms) | Constraint::AtLeastZero(terms)) = constraint;
            Ok(AffineConstraint {
                expr: self.expr(terms)?,
                is_equality: matches!(constraint, Constraint::IsZero(_)),
            })
        });
        Ok(IntegerSet {
            dimensions: self.dimensions,
            symbols: self.symbols,
            constraints: constraints.collect::<Checked<_>>()?,
        })
    }

    fn expr(&self, terms: &[Term]) -> Checked<AffineExpr> {
        let leaf = |expr| Operand {
            is_symbolic: !matches!(expr, AffineExpr::Dimension(_)),
            expr,
            depth: 1,
        };
        let mut stack = Vec::new();
        for term in terms {
            let operand = match term {
                Term::Constant(value) => leaf(AffineExpr::Constant(*value)),
                Term::Variable(name) => leaf(
                    self.by_name
                        .get(name.as_str())
                        .ok_or_else(|| format!("`{name}` is not declared"))?
                        .clone(),
                ),
                Term::Operator(operator) => {
                    let (right, left) = stack
                        .pop()
                        .zip(stack.pop())
                        .ok_or("an operator needs two operands before it")?;
                    apply(*operator, left, right)?
                }
            };
            stack.push(operand);
        }
        let only = stack.pop().filter(|_| stack.is_empty());
        Ok(only
            .ok_or("an affine expression must leave exactly one value")?
            .expr)
    }
}

fn apply(operator: AffineOperator, left: Operand, right: Operand) -> Checked<Operand> {
    let depth = left.depth.max(right.depth) + 1;
    if depth > DATA_DEPTH {
        return Err(TooLarge::Depth.into());
    }
    if !(operator == AffineOperator::Add
        || right.is_symbolic
        || operator == AffineOperator::Mul && left.is_symbolic)
    {
        return Err(
            "this is not affine: it multiplies or divides by what depends on a dimension".into(),
        );
    }
    let is_symbolic = left.is_symbolic && right.is_symbolic;
    Ok(Operand {
        expr: AffineExpr::Binary(operator, Box::new([left.expr, right.expr])),
        depth,
        is_symbolic,
    })
}
