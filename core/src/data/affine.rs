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
