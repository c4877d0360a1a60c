//! The contents of a vector or a tensor.

use super::Fault;
use crate::common::Shaped;
use crate::scalar::Scalar;
use smallvec::{SmallVec, smallvec};

/// An index, a size or a stride for each dimension.
pub type Point = SmallVec<[i64; 4]>;

/// No array has more elements than this.
const MOST_ELEMENTS: usize = 1 << 26;

/// Numbers in a shape, row by row.
#[derive(Clone, Debug, PartialEq)]
pub struct Array {
    shape: Point,
    elements: Vec<Scalar>,
}

impl Array {
    /// One with these elements, which must be as many as the shape holds.
    pub fn new(shape: impl AsRef<[i64]>, elements: Vec<Scalar>) -> Result<Self, Fault> {
        let shape = shape.as_ref();
        if element_count(shape)? != elements.len() {
            return Err(format!(
                "cannot put {} elements in the shape {shape:?}",
                elements.len()
            )
            .into());
        }
        Ok(Self {
            shape: shape.into(),
            elements,
        })
    }

    /// One with the same element everywhere.
    pub fn filled(shape: impl AsRef<[i64]>, element: Scalar) -> Result<Self, Fault> {
        let count = element_count(shape.as_ref())?;
        Self::new(shape, vec![element; count])
    }

    /// One whose element at each point is what `element` gives.
    pub fn generate(
        shape: impl AsRef<[i64]>,
        mut element: impl FnMut(&[i64]) -> Result<Scalar, Fault>,
    ) -> Result<Self, Fault> {
        let mut elements = Vec::with_capacity(element_count(shape.as_ref())?);
        for_each_point(shape.as_ref(), |point| {
            elements.push(element(point)?);
            Ok(())
        })?;
        Self::new(shape, elements)
    }

    /// The shape of a static type. A scalable dimension has its least size.
    pub(super) fn shape_of(ty: &Shaped<'_>) -> Point {
        (0..ty.rank())
            .map(|dimension| ty.size(dimension).unwrap_or(0))
            .collect()
    }

    /// The size of each dimension.
    pub fn shape(&self) -> &[i64] {
        &self.shape
    }

    /// The elements, row by row.
    pub fn elements(&self) -> &[Scalar] {
        &self.elements
    }

    /// The same, to be changed.
    pub fn elements_mut(&mut self) -> &mut [Scalar] {
        &mut self.elements
    }

    /// The element at a point.
    #[inline]
    pub fn get(&self, point: &[i64]) -> Result<Scalar, Fault> {
        Ok(self.elements[self.position(point)?])
    }

    /// Replaces the element at a point.
    #[inline]
    pub fn set(&mut self, point: &[i64], element: Scalar) -> Result<(), Fault> {
        let position = self.position(point)?;
        self.elements[position] = element;
        Ok(())
    }

    /// The same elements in another shape.
    pub fn reshaped(self, shape: impl AsRef<[i64]>) -> Result<Self, Fault> {
        Self::new(shape, self.elements)
    }

    #[inline]
    fn position(&self, point: &[i64]) -> Result<usize, Fault> {
        check_point(point, &self.shape)?;
        let mut position = 0;
        for (index, size) in point.iter().zip(&self.shape) {
            position = position * size + index;
        }
        Ok(position as usize)
    }
}

fn element_count(shape: &[i64]) -> Result<usize, Fault> {
    match volume(shape)? {
        count @ ..=MOST_ELEMENTS => Ok(count),
        _ => Err(format!("needs an array of more than {MOST_ELEMENTS} elements").into()),
    }
}

/// How many points a shape has, or `usize::MAX` if that is more.
pub(super) fn volume(shape: &[i64]) -> Result<usize, Fault> {
    let mut count: usize = 1;
    for &size in shape {
        let size = usize::try_from(size).map_err(|_| format!("has the negative size {size}"))?;
        count = count.saturating_mul(size);
    }
    Ok(count)
}

/// How many elements these steps along the last dimensions pass over.
#[inline]
pub(super) fn distance(steps: &[i64], strides: &[i64]) -> i64 {
    let mut distance: i64 = 0;
    for (step, stride) in steps.iter().rev().zip(strides.iter().rev()) {
        distance = distance.wrapping_add(step.wrapping_mul(*stride));
    }
    distance
}

/// An error unless the point is in the shape.
#[inline]
pub(super) fn check_point(point: &[i64], shape: &[i64]) -> Result<(), Fault> {
    let is_inside = point.len() == shape.len()
        && point
            .iter()
            .zip(shape)
            .all(|(index, &size)| (0..size).contains(index));
    if is_inside {
        Ok(())
    } else {
        Err(out_of_range(point, shape))
    }
}

#[cold]
pub(super) fn out_of_range(point: &[i64], shape: &[i64]) -> Fault {
    format!("uses the indices {point:?}, which are out of range for the shape {shape:?}").into()
}

/// Visits every point of a shape, row by row. A shape of no dimensions has one.
pub fn for_each_point(
    shape: &[i64],
    mut visit: impl FnMut(&[i64]) -> Result<(), Fault>,
) -> Result<(), Fault> {
    if shape.iter().any(|&size| size <= 0) {
        return Ok(());
    }
    let mut point: Point = smallvec![0; shape.len()];
    loop {
        visit(&point)?;
        if !advance(&mut point, shape) {
            return Ok(());
        }
    }
}

/// Moves to the next point, unless that was the last.
#[inline]
fn advance(point: &mut [i64], shape: &[i64]) -> bool {
    for (index, &size) in point.iter_mut().zip(shape).rev() {
        *index += 1;
        if *index < size {
            return true;
        }
        *index = 0;
    }
    false
}

/// The strides of a shape whose rows follow each other with no gaps.
pub(super) fn row_major_strides(shape: &[i64]) -> Point {
    let mut strides: Point = smallvec![1; shape.len()];
    for dimension in (1..shape.len()).rev() {
        strides[dimension - 1] = strides[dimension].saturating_mul(shape[dimension]);
    }
    strides
}
