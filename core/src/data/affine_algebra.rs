//! Builds, evaluates and composes affine expressions and maps.

use super::affine::AffineExpr::{self, Binary, Constant, Dimension, Symbol};
use super::affine::{AffineMap, AffineOperator, IntegerSet};
use super::simplify::fold;
use crate::limits::with_stack;
use crate::{Attr, AttrKind, Context};

impl AffineExpr {
    /// `self operator right`, as it is written.
    pub fn combined(self, operator: AffineOperator, right: Self) -> Self {
        Binary(operator, Box::new([self, right]))
    }

    /// The number, if that is all the expression is.
    pub fn as_constant(&self) -> Option<i64> {
        match *self {
            Constant(value) => Some(value),
            _ => None,
        }
    }

    /// The position of the dimension, if that is all the expression is.
    pub fn as_dimension(&self) -> Option<usize> {
        match *self {
            Dimension(position) => Some(position as usize),
            _ => None,
        }
    }

    /// The value at a point. Sums and products wrap. It has none where a variable is missing, a divisor is zero,
    /// a quotient overflows, or a modulus is not positive.
    pub fn evaluate(&self, dimensions: &[i64], symbols: &[i64]) -> Option<i64> {
        match self {
            Dimension(position) => dimensions.get(*position as usize).copied(),
            Symbol(position) => symbols.get(*position as usize).copied(),
            Constant(value) => Some(*value),
            Binary(operator, operands) => with_stack(|| {
                let left = operands[0].evaluate(dimensions, symbols)?;
                let right = operands[1].evaluate(dimensions, symbols)?;
                match operator {
                    AffineOperator::Add => Some(left.wrapping_add(right)),
                    AffineOperator::Mul => Some(left.wrapping_mul(right)),
                    _ => fold(*operator, left, right),
                }
            }),
        }
    }

    /// The expression with each dimension and symbol replaced by what `replace` gives for it.
    pub fn substituted(&self, replace: &mut impl FnMut(&Self) -> Self) -> Self {
        match self {
            Dimension(_) | Symbol(_) => replace(self),
            Constant(_) => self.clone(),
            Binary(operator, operands) => with_stack(|| {
                let left = operands[0].substituted(replace);
                left.combined(*operator, operands[1].substituted(replace))
            }),
        }
    }

    /// Visits the expression and each one inside it, outermost first and from the left.
    pub fn walk<'e>(&'e self, visit: &mut impl FnMut(&'e Self)) {
        visit(self);
        if let Binary(_, operands) = self {
            with_stack(|| {
                operands[0].walk(visit);
                operands[1].walk(visit);
            });
        }
    }

    /// Whether the dimension at `position` appears in it.
    pub fn uses_dimension(&self, position: usize) -> bool {
        let mut is_used = false;
        self.walk(&mut |part| is_used |= part.as_dimension() == Some(position));
        is_used
    }
}

impl AffineMap {
    /// A map without symbols.
    pub fn new(dimensions: usize, results: impl IntoIterator<Item = AffineExpr>) -> Self {
        Self {
            dimensions: dimensions as u32,
            symbols: 0,
            results: results.into_iter().collect(),
        }
    }

    /// `(d0, d1) -> (d0, d1)`
    pub fn identity(dimensions: usize) -> Self {
        Self::projection(dimensions, 0..dimensions)
    }

    /// The map whose results are the dimensions at `positions`.
    pub fn projection(dimensions: usize, positions: impl IntoIterator<Item = usize>) -> Self {
        let results = positions.into_iter();
        Self::new(dimensions, results.map(|at| Dimension(at as u32)))
    }

    /// How many dimensions and symbols it takes.
    pub fn input_count(&self) -> usize {
        self.dimensions as usize + self.symbols as usize
    }

    /// The map with each result [simplified](AffineExpr::simplified).
    pub fn simplified(&self) -> Self {
        Self {
            results: self.results.iter().map(AffineExpr::simplified).collect(),
            ..*self
        }
    }

    /// The results for `inputs`, which are the dimensions and then the symbols, if each [has a value](AffineExpr::evaluate).
    pub fn evaluate(&self, inputs: &[i64]) -> Option<Vec<i64>> {
        let (dimensions, symbols) = inputs.split_at_checked(self.dimensions as usize)?;
        let results = self.results.iter();
        results
            .map(|result| result.evaluate(dimensions, symbols))
            .collect()
    }

    /// The dimension that each result is, if each is a different one and there are no symbols.
    pub fn as_projection(&self) -> Option<Vec<usize>> {
        if self.symbols != 0 {
            return None;
        }
        let mut is_taken = vec![false; self.dimensions as usize];
        let mut positions = Vec::new();
        for result in &self.results {
            let position = result.simplified().as_dimension()?;
            if std::mem::replace(is_taken.get_mut(position)?, true) {
                return None;
            }
            positions.push(position);
        }
        Some(positions)
    }
}

impl IntegerSet {
    /// How many dimensions and symbols it takes.
    pub fn input_count(&self) -> usize {
        self.dimensions as usize + self.symbols as usize
    }

    /// Whether the point, which is the dimensions and then the symbols, is in the set, if each constraint
    /// [has a value](AffineExpr::evaluate) there.
    pub fn contains(&self, inputs: &[i64]) -> Option<bool> {
        let (dimensions, symbols) = inputs.split_at_checked(self.dimensions as usize)?;
        let mut is_inside = true;
        for constraint in &self.constraints {
            let value = constraint.expr.evaluate(dimensions, symbols)?;
            is_inside &= if constraint.is_equality {
                value == 0
            } else {
                value >= 0
            };
        }
        Some(is_inside)
    }
}

impl Attr {
    /// `affine_map<...>`
    pub fn affine_map(context: &Context, map: AffineMap) -> Self {
        Self::new(context, AttrKind::AffineMap(Box::new(map)))
    }

    /// `affine_set<...>`
    pub fn integer_set(context: &Context, set: IntegerSet) -> Self {
        Self::new(context, AttrKind::IntegerSet(Box::new(set)))
    }

    /// The map, if this is one.
    pub fn as_affine_map(self, context: &Context) -> Option<&AffineMap> {
        match self.kind(context) {
            AttrKind::AffineMap(map) => Some(map),
            _ => None,
        }
    }

    /// The set, if this is one.
    pub fn as_integer_set(self, context: &Context) -> Option<&IntegerSet> {
        match self.kind(context) {
            AttrKind::IntegerSet(set) => Some(set),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use AffineOperator::{Add, CeilDiv, FloorDiv, Mod};

    #[test]
    fn divisions_round_as_their_names_say() {
        let of = |operator, left, right| {
            let expr = Dimension(0).combined(operator, Symbol(0));
            expr.evaluate(&[left], &[right])
        };
        assert_eq!(of(FloorDiv, -7, 2), Some(-4));
        assert_eq!(of(CeilDiv, -7, 2), Some(-3));
        assert_eq!(of(Mod, -7, 2), Some(1));
        assert_eq!(of(FloorDiv, 1, 0), None);
        assert_eq!(of(CeilDiv, i64::MIN, -1), None);
        assert_eq!(of(Mod, 1, -2), None);
    }

    #[test]
    fn a_projection_is_seen_through_its_spelling() {
        let padded = Constant(0).combined(Add, Dimension(1));
        let map = AffineMap::new(3, [padded, Dimension(0)]);
        assert_eq!(map.as_projection(), Some(vec![1, 0]));
        assert_eq!(AffineMap::projection(2, [1, 1]).as_projection(), None);
    }
}
