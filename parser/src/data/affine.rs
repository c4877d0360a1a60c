//! Builds affine maps and integer sets. Expressions are kept as they are written.

use crate::cursor::{Cursor, quote, suggest};
use crate::grammar::{Rule, Tree};
use koine_ir::TooLarge;
use koine_ir::affine::{AffineConstraint, AffineExpr, AffineMap, AffineOperator, IntegerSet};
use koine_ir::limits::{DATA_DEPTH, with_stack};
use koine_ir::syntax::Parsed;
use rustc_hash::FxHashMap;

#[derive(Default)]
struct Variables<'c> {
    by_name: FxHashMap<&'c str, AffineExpr>,
    dimensions: u32,
    symbols: u32,
}

/// An expression, with what it would take a walk to find out.
struct Term {
    expr: AffineExpr,
    depth: u32,
    has_dimension: bool,
}

impl Term {
    fn leaf(expr: AffineExpr) -> Self {
        Self {
            has_dimension: matches!(expr, AffineExpr::Dimension(_)),
            expr,
            depth: 1,
        }
    }

    fn negated(self) -> Self {
        let depth = self.depth + u32::from(self.expr.negation_wraps());
        Self {
            expr: self.expr.negated(),
            depth,
            ..self
        }
    }
}

impl<'c> Cursor<'c> {
    pub(super) fn affine_map(&mut self, tree: &Tree<'c>) -> Parsed<AffineMap> {
        let variables = self.variables(&tree.child(0))?;
        let results = tree
            .children()
            .skip(1)
            .map(|sum| self.term(&sum, &variables).map(|term| term.expr));
        Ok(AffineMap {
            dimensions: variables.dimensions,
            symbols: variables.symbols,
            results: results.collect::<Parsed<_>>()?,
        })
    }

    pub(super) fn affine_set(&mut self, tree: &Tree<'c>) -> Parsed<IntegerSet> {
        let variables = self.variables(&tree.child(0))?;
        let constraints = tree
            .children()
            .skip(1)
            .map(|constraint| self.constraint(&constraint, &variables));
        let mut constraints = constraints.collect::<Parsed<Vec<_>>>()?;
        if constraints.is_empty() {
            constraints.push(AffineConstraint {
                expr: AffineExpr::Constant(0),
                is_equality: true,
            });
        }
        Ok(IntegerSet {
            dimensions: variables.dimensions,
            symbols: variables.symbols,
            constraints: constraints.into(),
        })
    }

    fn variables(&mut self, tree: &Tree<'c>) -> Parsed<Variables<'c>> {
        let mut variables = Variables::default();
        for list in tree.children() {
            for name in list.children() {
                let (make, count): (fn(u32) -> AffineExpr, _) = match list.rule() {
                    Rule::dimensions => (AffineExpr::Dimension, &mut variables.dimensions),
                    _ => (AffineExpr::Symbol, &mut variables.symbols),
                };
                if variables
                    .by_name
                    .insert(name.text(), make(*count))
                    .is_some()
                {
                    return Err(self.fail(
                        name.span(),
                        format!("{} is declared twice", quote(name.text())),
                    ));
                }
                *count += 1;
            }
        }
        Ok(variables)
    }

    fn constraint(
        &mut self,
        tree: &Tree<'c>,
        variables: &Variables<'c>,
    ) -> Parsed<AffineConstraint> {
        let left = self.term(&tree.child(0), variables)?;
        let comparison = tree.child(1);
        let right = self.term(&tree.child(2), variables)?;
        let (larger, smaller) = if comparison.text() == "<=" {
            (right, left)
        } else {
            (left, right)
        };
        let difference = match (&larger.expr, &smaller.expr) {
            (_, AffineExpr::Constant(0)) => larger,
            (AffineExpr::Constant(0), _) => smaller.negated(),
            _ => self.combine(&comparison, AffineOperator::Add, larger, smaller.negated())?,
        };
        Ok(AffineConstraint {
            expr: difference.expr,
            is_equality: comparison.text() == "==",
        })
    }

    /// Builds a sum, a product, a factor, or what is inside a factor.
    fn term(&mut self, tree: &Tree<'c>, variables: &Variables<'c>) -> Parsed<Term> {
        match tree.rule() {
            Rule::integer => self
                .small_integer(tree)
                .map(|value| Term::leaf(AffineExpr::Constant(value))),
            Rule::identifier => variables
                .by_name
                .get(tree.text())
                .cloned()
                .map(Term::leaf)
                .ok_or_else(|| {
                    let error = self.source.error(
                        tree.span(),
                        format!("{} is not a dimension or a symbol here", quote(tree.text())),
                    );
                    self.report(suggest(
                        error,
                        "",
                        tree.text(),
                        variables.by_name.keys().copied(),
                    ))
                }),
            Rule::factor => {
                let signs = tree.children().len() - 1;
                let term = with_stack(|| self.term(&tree.child(signs), variables))?;
                Ok(if signs.is_multiple_of(2) {
                    term
                } else {
                    term.negated()
                })
            }
            _ => self.chain(tree, variables),
        }
    }

    fn chain(&mut self, tree: &Tree<'c>, variables: &Variables<'c>) -> Parsed<Term> {
        let mut left = self.term(&tree.child(0), variables)?;
        let mut rest = tree.children().skip(1);
        while let (Some(sign), Some(right)) = (rest.next(), rest.next()) {
            let right = self.term(&right, variables)?;
            let (operator, right) = match sign.text() {
                "+" => (AffineOperator::Add, right),
                "-" => (AffineOperator::Add, right.negated()),
                "*" => (AffineOperator::Mul, right),
                "mod" => (AffineOperator::Mod, right),
                "floordiv" => (AffineOperator::FloorDiv, right),
                _ => (AffineOperator::CeilDiv, right),
            };
            left = self.combine(&sign, operator, left, right)?;
        }
        Ok(left)
    }

    fn combine(
        &mut self,
        sign: &Tree<'c>,
        operator: AffineOperator,
        left: Term,
        right: Term,
    ) -> Parsed<Term> {
        let depth = left.depth.max(right.depth) + 1;
        let mistake = match operator {
            _ if depth > DATA_DEPTH => TooLarge::Depth.to_string(),
            AffineOperator::Mul if left.has_dimension && right.has_dimension => {
                "this is not affine: both sides depend on a dimension".into()
            }
            AffineOperator::Mod | AffineOperator::FloorDiv | AffineOperator::CeilDiv
                if right.has_dimension =>
            {
                "this is not affine: the right side depends on a dimension".into()
            }
            _ => {
                let has_dimension = left.has_dimension || right.has_dimension;
                return Ok(Term {
                    expr: AffineExpr::Binary(operator, Box::new([left.expr, right.expr])),
                    depth,
                    has_dimension,
                });
            }
        };
        Err(self.fail(sign.span(), mistake))
    }
}
