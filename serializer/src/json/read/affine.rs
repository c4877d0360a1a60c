//! Builds affine maps and integer sets from postfix expressions.

use crate::checked::Mistake;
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
    pub(super) fn new(dimensions: &'a [String], symbols: &'a [String]) -> Result<Self, Mistake> {
        let mut by_name = FxHashMap::default();
        for (name, index) in dimensions.iter().zip(0..) {
            by_name.insert(name.as_str(), AffineExpr::Dimension(index));
        }
        for (name, index) in symbols.iter().zip(0..) {
            by_name.insert(name.as_str(), AffineExpr::Symbol(index));
        }
        if by_name.len() != dimensions.len() + symbols.len() {
            return Err("two dimensions or symbols have the same name".into());
        }
        Ok(Self {
            by_name,
            dimensions: dimensions.len() as u32,
            symbols: symbols.len() as u32,
        })
    }

    pub(super) fn map(&self, results: &[Postfix]) -> Result<AffineMap, Mistake> {
        let results = results
            .iter()
            .map(|terms| self.expr(terms))
            .collect::<Result<_, _>>()?;
        Ok(AffineMap {
            dimensions: self.dimensions,
            symbols: self.symbols,
            results,
        })
    }

    pub(super) fn set(&self, constraints: &[Constraint]) -> Result<IntegerSet, Mistake> {
        if constraints.is_empty() {
            return Err("a set needs a constraint".into());
        }
        let mut built = Vec::new();
        for constraint in constraints {
            let (Constraint::IsZero(terms) | Constraint::AtLeastZero(terms)) = constraint;
            built.push(AffineConstraint {
                expr: self.expr(terms)?,
                is_equality: matches!(constraint, Constraint::IsZero(_)),
            });
        }
        Ok(IntegerSet {
            dimensions: self.dimensions,
            symbols: self.symbols,
            constraints: built.into(),
        })
    }

    fn expr(&self, terms: &[Term]) -> Result<AffineExpr, Mistake> {
        let leaf = |expr| Operand {
            is_symbolic: !matches!(expr, AffineExpr::Dimension(_)),
            expr,
            depth: 1,
        };
        let mut stack = Vec::new();
        for term in terms {
            let operand = match term {
                Term::Constant(value) => leaf(AffineExpr::Constant(*value)),
                Term::Variable(name) => match self.by_name.get(name.as_str()) {
                    Some(variable) => leaf(variable.clone()),
                    None => return Err(format!("`{name}` is not declared").into()),
                },
                Term::Operator(operator) => {
                    let too_few = "an operator needs two operands before it";
                    let right = stack.pop().ok_or(too_few)?;
                    let left = stack.pop().ok_or(too_few)?;
                    apply(*operator, left, right)?
                }
            };
            stack.push(operand);
        }
        match stack.pop() {
            Some(only) if stack.is_empty() => Ok(only.expr),
            _ => Err("an affine expression must leave exactly one value".into()),
        }
    }
}

fn apply(operator: AffineOperator, left: Operand, right: Operand) -> Result<Operand, Mistake> {
    let depth = left.depth.max(right.depth) + 1;
    if depth > DATA_DEPTH {
        return Err(TooLarge::Depth.into());
    }
    let is_affine = match operator {
        AffineOperator::Add => true,
        AffineOperator::Mul => left.is_symbolic || right.is_symbolic,
        _ => right.is_symbolic,
    };
    if !is_affine {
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
