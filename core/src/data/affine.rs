//! Affine maps and integer sets.

/// An operator of an [`AffineExpr`]. A difference is a sum with a product by -1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AffineOperator {
    /// `+`
    Add,
    /// `*`
    Mul,
    /// `mod`
    Mod,
    /// `floordiv`
    FloorDiv,
    /// `ceildiv`
    CeilDiv,
}

/// An expression over the dimensions and symbols of a map or set.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AffineExpr {
    /// `d0`
    Dimension(u32),
    /// `s0`
    Symbol(u32),
    /// `4`
    Constant(i64),
    /// Two expressions and the operator between them.
    Binary(AffineOperator, Box<[AffineExpr; 2]>),
}

impl AffineExpr {
    /// `-self`: a constant or a constant factor changes its sign, and anything else is multiplied by -1.
    pub fn negated(self) -> Self {
        match self {
            _ if self.negation_wraps() => {
                Self::Binary(AffineOperator::Mul, Box::new([self, Self::Constant(-1)]))
            }
            Self::Binary(operator, operands) => {
                let [left, factor] = *operands;
                Self::Binary(operator, Box::new([left, factor.negated()]))
            }
            Self::Constant(value) => Self::Constant(value.wrapping_neg()),
            Self::Dimension(_) | Self::Symbol(_) => self,
        }
    }

    /// Whether [`negated`](Self::negated) adds a product around the expression.
    pub fn negation_wraps(&self) -> bool {
        match self {
            Self::Binary(AffineOperator::Mul, operands) => {
                !matches!(operands[1], Self::Constant(_))
            }
            other => !matches!(other, Self::Constant(_)),
        }
    }
}

/// `(d0, d1)[s0] -> (results)`
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AffineMap {
    /// The number of dimensions.
    pub dimensions: u32,
    /// The number of symbols.
    pub symbols: u32,
    /// One expression for each result.
    pub results: Box<[AffineExpr]>,
}

/// `expr == 0` or `expr >= 0`
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AffineConstraint {
    /// The left side.
    pub expr: AffineExpr,
    /// Whether it must equal zero rather than be at least zero.
    pub is_equality: bool,
}

/// `(d0, d1)[s0] : (constraints)`
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct IntegerSet {
    /// The number of dimensions.
    pub dimensions: u32,
    /// The number of symbols.
    pub symbols: u32,
    /// What every point of the set satisfies.
    pub constraints: Box<[AffineConstraint]>,
}
