//! The offset, sizes and strides of a view, for a back end that computes with indices of its own kind.

use super::{CollapseShape, ExpandShape, ReinterpretCast, SubView, Transpose};
use crate::common::Slice;
use crate::common::mixed::Mixed;
use koine_ir::Op;

/// An index in a back end's output. Computing with it may add to `Code`.
pub trait IndexIn<Code>: Clone {
    /// The index that is always `number`.
    fn constant(number: i64) -> Self;

    /// `self + other`
    fn sum(&self, code: &mut Code, other: &Self) -> Self;

    /// `self * other`
    fn product(&self, code: &mut Code, other: &Self) -> Self;

    /// `then` where this is 1, and else `otherwise`.
    fn if_one(&self, code: &mut Code, then: &Self, otherwise: &Self) -> Self;
}

/// Where the elements of a ranked memref lie in its buffer.
#[derive(Clone, Debug)]
pub struct Strided<Index> {
    /// Where the first element lies.
    pub offset: Index,
    /// The size of each dimension.
    pub sizes: Vec<Index>,
    /// How far apart neighbours lie, in each dimension.
    pub strides: Vec<Index>,
}

impl<Index> Strided<Index> {
    /// Rows one after another, from the start of the buffer.
    pub fn contiguous<Code>(code: &mut Code, sizes: Vec<Index>) -> Self
    where
        Index: IndexIn<Code>,
    {
        let mut strides = vec![Index::constant(1); sizes.len()];
        for dimension in (1..sizes.len()).rev() {
            strides[dimension - 1] = strides[dimension].product(code, &sizes[dimension]);
        }
        Self {
            offset: Index::constant(0),
            sizes,
            strides,
        }
    }

    /// Where the element with these subscripts lies.
    pub fn position<Code>(&self, code: &mut Code, subscripts: &[Index]) -> Index
    where
        Index: IndexIn<Code>,
    {
        let mut position = self.offset.clone();
        for (subscript, stride) in subscripts.iter().zip(&self.strides) {
            let distance = subscript.product(code, stride);
            position = position.sum(code, &distance);
        }
        position
    }
}

/// How an op sees the memref that is its first operand.
#[derive(Debug)]
pub struct ViewChange<Index>(Change<Index>);

#[derive(Debug)]
enum Change<Index> {
    Slice {
        offsets: Vec<Index>,
        sizes: Vec<Index>,
        steps: Vec<Index>,
        kept: Vec<usize>,
    },
    Reinterpret(Strided<Index>),
    Transpose(Vec<usize>),
    Expand {
        groups: Vec<Vec<i64>>,
        sizes: Vec<Index>,
    },
    Collapse(Vec<Vec<i64>>),
}

impl<Index: Clone> ViewChange<Index> {
    /// That of a verified `subview`, `reinterpret_cast`, `transpose`, `expand_shape` or `collapse_shape`.
    pub fn of(op: Op<'_>, index: impl Fn(Mixed<'_>) -> Index) -> Option<Self> {
        let list = |entries: Vec<Mixed<'_>>| entries.into_iter().map(&index).collect();
        let change = if let Some(view) = SubView::of(op) {
            let slice = Slice::of(op);
            Change::Slice {
                offsets: list(slice.offsets.entries()),
                sizes: list(slice.sizes.entries()),
                steps: list(slice.strides.entries()),
                kept: view.kept_dimensions()?,
            }
        } else if op.is(ReinterpretCast::DEF) {
            let slice = Slice::of(op);
            Change::Reinterpret(Strided {
                offset: index(*slice.offsets.entries().first()?),
                sizes: list(slice.sizes.entries()),
                strides: list(slice.strides.entries()),
            })
        } else if let Some(op) = Transpose::of(op) {
            Change::Transpose(op.permutation().as_projection()?)
        } else if let Some(op) = ExpandShape::of(op) {
            Change::Expand {
                groups: op.reassociation(),
                sizes: list(Mixed::list(&op.static_output_shape(), op.output_shape())),
            }
        } else {
            Change::Collapse(CollapseShape::of(op)?.reassociation())
        };
        Some(Self(change))
    }

    /// The op's result, if its operand is `source`.
    pub fn apply<Code>(self, code: &mut Code, source: &Strided<Index>) -> Strided<Index>
    where
        Index: IndexIn<Code>,
    {
        let mut view = Strided {
            offset: source.offset.clone(),
            sizes: Vec::new(),
            strides: Vec::new(),
        };
        match self.0 {
            Change::Reinterpret(given) => return given,
            Change::Slice {
                offsets,
                sizes,
                steps,
                kept,
            } => {
                view.offset = source.position(code, &offsets);
                for from in kept {
                    view.sizes.push(sizes[from].clone());
                    view.strides
                        .push(steps[from].product(code, &source.strides[from]));
                }
            }
            Change::Transpose(order) => {
                for from in order {
                    view.sizes.push(source.sizes[from].clone());
                    view.strides.push(source.strides[from].clone());
                }
            }
            Change::Expand { groups, sizes } => {
                view.strides = vec![Index::constant(1); sizes.len()];
                for (group, mut stride) in groups.into_iter().zip(source.strides.clone()) {
                    for dimension in group.into_iter().rev() {
                        view.strides[dimension as usize] = stride.clone();
                        stride = stride.product(code, &sizes[dimension as usize]);
                    }
                }
                view.sizes = sizes;
            }
            Change::Collapse(groups) => {
                for group in groups {
                    let mut size = source.sizes[group[0] as usize].clone();
                    let mut stride = source.strides[group[0] as usize].clone();
                    for &inner in &group[1..] {
                        let inner_size = &source.sizes[inner as usize];
                        // The stride of a dimension of size 1 can be anything.
                        stride = inner_size.if_one(code, &stride, &source.strides[inner as usize]);
                        size = size.product(code, inner_size);
                    }
                    view.sizes.push(size);
                    view.strides.push(stride);
                }
            }
        }
        view
    }
}
