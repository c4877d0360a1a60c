//! A row of the table of named ops.

use super::computation::Computation;
use koine_ir::affine::{AffineExpr, AffineMap, AffineOperator};
use koine_ir::definition::Interface;

/// The loops of a named op, where they lead in its operands, and what it computes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Formula {
    /// A letter for each loop, a colon, and the subscripts of the operands, as in `m k: m k, k, m`. A scalar has `_`.
    /// A subscript `h+y` is a window: `h` times a stride, plus `y` times a dilation.
    ///
    /// It is empty if the op has a loop for each dimension of its init, which are the subscripts of every array.
    pub(super) subscripts: &'static str,
    pub(super) computation: Computation,
}

impl Interface for Formula {
    fn name(&self) -> &'static str {
        "Formula"
    }
}

impl Formula {
    /// How many windows the op has, and so how many strides and dilations.
    pub(super) fn window_count(&self) -> usize {
        self.subscripts.matches('+').count()
    }

    /// The map of each operand. `None` if the op has no subscripts of its own, or too few strides or dilations.
    pub(super) fn maps(&self, strides: &[i64], dilations: &[i64]) -> Option<Vec<AffineMap>> {
        let (loops, operands) = self.subscripts.split_once(':')?;
        let loops: Vec<&str> = loops.split_whitespace().collect();
        let counter = |name| {
            Some(AffineExpr::Dimension(
                loops.iter().position(|&other| other == name)? as u32,
            ))
        };
        let scaled = |name, factor: &i64| {
            Some(counter(name)?.combined(AffineOperator::Mul, AffineExpr::Constant(*factor)))
        };
        let mut windows = strides.iter().zip(dilations);
        let mut maps = Vec::new();
        for operand in operands.split(',') {
            let mut results = Vec::new();
            for subscript in operand.split_whitespace().filter(|&word| word != "_") {
                let Some((outer, inner)) = subscript.split_once('+') else {
                    results.push(counter(subscript)?);
                    continue;
                };
                let (stride, dilation) = windows.next()?;
                results.push(
                    scaled(outer, stride)?
                        .combined(AffineOperator::Add, scaled(inner, dilation)?)
                        .simplified(),
                );
            }
            maps.push(AffineMap::new(loops.len(), results));
        }
        Some(maps)
    }
}
