//! Where the elements of a memref lie in its buffer.

use super::{Container, Shaped, Size};
use koine_ir::affine::{AffineExpr, AffineOperator};
use koine_ir::limits::with_stack;
use koine_ir::{Attr, AttrKind, Context};

/// An element lies at `offset` plus each of its indices times that dimension's stride.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// Where the first element lies.
    pub offset: Size,
    /// How far apart neighbours lie, in each dimension.
    pub strides: Vec<Size>,
}

impl Layout {
    /// The layout of a ranked memref, unless its map is not of this form.
    pub fn of(context: &Context, memref: &Shaped<'_>) -> Option<Self> {
        if memref.container != Container::MemRef || !memref.is_ranked {
            return None;
        }
        let Some(layout) = memref.layout else {
            return Some(Self::contiguous(&memref.sizes()));
        };
        match layout.kind(context) {
            AttrKind::Strided { strides, offset } => Some(Self {
                offset: *offset,
                strides: strides.to_vec(),
            }),
            AttrKind::AffineMap(map) => {
                let [position] = &*map.results else {
                    return None;
                };
                let mut layout = Self {
                    offset: Some(0),
                    strides: vec![Some(0); memref.rank()],
                };
                layout.add_term(&position.simplified(), Some(1))?;
                Some(layout)
            }
            _ => None,
        }
    }

    /// Whether a memref has no layout, or `strided<[1]>`, the only one that maps each index to itself.
    pub(crate) fn is_identity(context: &Context, memref: &Shaped<'_>) -> bool {
        let Some(layout) = memref.layout else {
            return true;
        };
        match layout.kind(context) {
            AttrKind::Strided { strides, offset } => strides[..] == [Some(1)] && *offset == Some(0),
            _ => false,
        }
    }

    /// Rows one after another, with no gaps.
    pub fn contiguous(sizes: &[Size]) -> Self {
        let mut strides = vec![None; sizes.len()];
        let mut running = Some(1);
        for (stride, &size) in strides.iter_mut().zip(sizes).rev() {
            *stride = running;
            // MLIR says nothing about the strides outside an empty dimension.
            running = if size == Some(0) {
                None
            } else {
                Self::product(running, size)
            };
        }
        Self {
            offset: Some(0),
            strides,
        }
    }

    /// `strided<[strides], offset: offset>`
    pub fn to_attr(&self, context: &Context) -> Attr {
        Attr::new(
            context,
            AttrKind::Strided {
                strides: self.strides[..].into(),
                offset: self.offset,
            },
        )
    }

    /// `left * right`, which is 0 if either is, even where the other is not known.
    pub(crate) fn product(left: Size, right: Size) -> Size {
        if left == Some(0) || right == Some(0) {
            return Some(0);
        }
        left?.checked_mul(right?)
    }

    /// `left + right`
    pub(crate) fn sum(left: Size, right: Size) -> Size {
        left?.checked_add(right?)
    }

    /// Adds `term * factor` to the position of an element. `None` if that is not linear.
    fn add_term(&mut self, term: &AffineExpr, factor: Size) -> Option<()> {
        match term {
            AffineExpr::Dimension(index) => {
                let stride = self.strides.get_mut(*index as usize)?;
                *stride = Self::sum(*stride, factor);
            }
            AffineExpr::Symbol(_) => self.offset = None,
            AffineExpr::Constant(value) => {
                self.offset = Self::sum(self.offset, Self::product(Some(*value), factor))
            }
            AffineExpr::Binary(AffineOperator::Add, operands) => {
                with_stack(|| self.add_term(&operands[0], factor))?;
                with_stack(|| self.add_term(&operands[1], factor))?;
            }
            AffineExpr::Binary(AffineOperator::Mul, operands) => {
                let [left, right] = &**operands;
                let is_right_linear = (0..self.strides.len()).any(|at| right.uses_dimension(at));
                let linear = if is_right_linear { right } else { left };
                let scale = if is_right_linear { left } else { right };
                with_stack(|| self.add_term(linear, Self::product(scale.as_constant(), factor)))?;
            }
            AffineExpr::Binary(..) => return None,
        }
        Some(())
    }
}
