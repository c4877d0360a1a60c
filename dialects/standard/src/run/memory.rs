//! Buffers, and the memrefs that view them.
//!
//! A buffer is bytes, so that it can be viewed as any type. Beside each byte is whether it was ever written.

use super::array::{check_point, distance, row_major_strides, volume};
use super::contents::{Contents, Run};
use super::datum::unsupported;
use super::{Array, Datum, Fault, Point, for_each_point};
use crate::common::{Container, Shaped};
use crate::scalar::{Scalar, ScalarType, Undefined};
use koine_ir::{Context, Type};
use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;

/// No buffer has more bytes than this.
const MOST_BYTES: usize = 1 << 31;

/// Whether some memory may still be used. All the buffers of one stack frame share one.
pub(super) type Liveness = Rc<Cell<bool>>;

/// Where a buffer comes from, which decides what may be done with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    Heap,
    Stack,
    Global,
    Constant,
}

#[derive(Debug)]
struct Buffer {
    contents: RefCell<Contents>,
    origin: Cell<Origin>,
    is_live: Liveness,
}

/// The type of a memref's elements: a number, or a vector of them.
#[derive(Clone, Debug)]
pub(super) struct Element {
    lane: ScalarType,
    lane_bytes: usize,
    /// The shape, if it is a vector.
    vector: Option<Point>,
    lanes: usize,
}

impl Element {
    pub(super) fn of(context: &Context, ty: Type) -> Result<Self, Fault> {
        let mut vector = None;
        let mut lane = ty;
        if let Some(shaped) = Shaped::of(context, ty)
            && shaped.container == Container::Vector
        {
            vector = Some(Array::shape_of(&shaped));
            lane = shaped.element;
        }
        let lane = ScalarType::of(context, lane).ok_or_else(|| unsupported(context, ty))?;
        let lane_bytes = lane.width().div_ceil(8).next_power_of_two() as usize;
        let lanes = volume(vector.as_deref().unwrap_or_default())?.min(MOST_BYTES);
        Ok(Self {
            lane,
            lane_bytes,
            vector,
            lanes,
        })
    }

    pub(super) fn bytes(&self) -> usize {
        self.lane_bytes * self.lanes
    }
}

/// A view of a buffer. An element lies at the offset plus each index times its stride.
#[derive(Clone, Debug)]
pub struct MemRef {
    buffer: Rc<Buffer>,
    /// The byte that the offset counts from.
    pub(super) start: i64,
    pub(super) element: Element,
    pub(super) offset: i64,
    pub(super) sizes: Point,
    pub(super) strides: Point,
}

impl MemRef {
    /// A new buffer on the heap that holds the elements of `array`, which have the type `element`.
    pub fn holding(context: &Context, element: Type, array: &Array) -> Result<Self, Fault> {
        let memref = Self::contiguous(Element::of(context, element)?, array.shape())?;
        memref.fill_from(array)?;
        Ok(memref)
    }

    /// A new buffer on the heap, whose rows follow each other.
    pub(super) fn contiguous(element: Element, sizes: &[i64]) -> Result<Self, Fault> {
        Self::allocate(
            element,
            0,
            sizes.into(),
            row_major_strides(sizes),
            Origin::Heap,
            Rc::new(Cell::new(true)),
        )
    }

    /// A new buffer that is just large enough for this layout.
    pub(super) fn allocate(
        element: Element,
        offset: i64,
        sizes: Point,
        strides: Point,
        origin: Origin,
        is_live: Liveness,
    ) -> Result<Self, Fault> {
        let mut count = 0;
        if volume(&sizes)? != 0 {
            count = offset.max(0).saturating_add(1);
            for (size, &stride) in sizes.iter().zip(&strides) {
                count = count.saturating_add((size - 1).saturating_mul(stride.max(0)));
            }
        }
        let length = (count as usize).saturating_mul(element.bytes());
        if length > MOST_BYTES {
            return Err(format!("needs a buffer of more than {MOST_BYTES} bytes").into());
        }
        let contents = RefCell::new(Contents::new(length));
        let buffer = Rc::new(Buffer {
            contents,
            origin: Cell::new(origin),
            is_live,
        });
        Ok(Self {
            buffer,
            start: 0,
            element,
            offset,
            sizes,
            strides,
        })
    }

    /// Another view of the same buffer.
    pub(super) fn with_layout(self, offset: i64, sizes: &[i64], strides: &[i64]) -> Self {
        Self {
            offset,
            sizes: sizes.into(),
            strides: strides.into(),
            ..self
        }
    }

    /// The view of `count` elements that follow each other in the buffer, from the one at `point`.
    pub(super) fn run_from(&self, point: &[i64], count: i64) -> Result<Self, Fault> {
        let offset = self.first_lane(point)? / self.element.lanes as i64;
        Ok(self.clone().with_layout(offset, &[count], &[1]))
    }

    /// The size of each dimension.
    pub fn sizes(&self) -> &[i64] {
        &self.sizes
    }

    /// A copy of the elements. The dimensions of elements that are vectors come after the memref's own.
    pub fn to_array(&self) -> Result<Array, Fault> {
        let shape = [
            &self.sizes[..],
            self.element.vector.as_deref().unwrap_or_default(),
        ]
        .concat();
        let mut lanes = (0..self.element.lanes as i64).cycle();
        Array::generate(shape, |point| {
            self.read_lane(self.lane_at(point) + lanes.next().unwrap_or(0))
        })
    }

    /// Writes every element, from an array in the shape that [`to_array`](Self::to_array) gives.
    pub fn fill_from(&self, array: &Array) -> Result<(), Fault> {
        if !array.shape().starts_with(&self.sizes)
            || array.elements().len() != volume(&self.sizes)? * self.element.lanes
        {
            return Err(format!(
                "cannot copy the shape {:?} to {:?}",
                array.shape(),
                self.sizes
            )
            .into());
        }
        let mut elements = array.elements().chunks(self.element.lanes);
        for_each_point(&self.sizes, |point| {
            self.write_lanes(self.first_lane(point)?, elements.next().unwrap_or_default())
        })
    }

    /// The element at a point. It is an error if that is a number that was never written.
    #[inline]
    pub fn load(&self, point: &[i64]) -> Result<Datum, Fault> {
        let first = self.first_lane(point)?;
        if let Some(shape) = &self.element.vector {
            let mut lanes = first..;
            return Ok(
                Array::generate(shape, |_| self.read_lane(lanes.next().unwrap_or(first)))?.into(),
            );
        }
        match self.read_lane(first)? {
            Scalar::Unwritten => {
                Err(format!("reads the element at {point:?}, which was never written").into())
            }
            number => Ok(number.into()),
        }
    }

    /// Replaces the element at a point.
    #[inline]
    pub fn store(&self, point: &[i64], element: &Datum) -> Result<(), Fault> {
        let first = self.first_lane(point)?;
        match element {
            Datum::Scalar(number) => self.write_lane(first, *number),
            _ => self.write_lanes(first, element.array()?.elements()),
        }
    }

    /// How many numbers lie before the element at a point, which must be in range.
    #[inline]
    pub(super) fn first_lane(&self, point: &[i64]) -> Result<i64, Fault> {
        check_point(point, &self.sizes)?;
        Ok(self.lane_at(point))
    }

    /// The same for any point.
    #[inline]
    pub(super) fn lane_at(&self, point: &[i64]) -> i64 {
        let position = self.offset.wrapping_add(distance(point, &self.strides));
        position.wrapping_mul(self.element.lanes as i64)
    }

    /// Whether the buffer reaches as far as a number.
    pub(super) fn has_lane(&self, lane: i64) -> bool {
        self.bytes_of(lane, &self.buffer.contents.borrow()).is_ok()
    }

    #[inline]
    fn bytes_of(&self, lane: i64, contents: &Contents) -> Result<Range<usize>, Fault> {
        self.check_live()?;
        let size = self.element.lane_bytes;
        let start = lane.saturating_mul(size as i64).saturating_add(self.start);
        match usize::try_from(start) {
            Ok(start) if start + size <= contents.len() => Ok(start..start + size),
            _ => Err("reaches outside its buffer".into()),
        }
    }

    #[inline]
    pub(super) fn check_live(&self) -> Result<(), Fault> {
        if self.buffer.is_live.get() {
            Ok(())
        } else {
            Err("uses a buffer that has been freed".into())
        }
    }

    #[inline]
    pub(super) fn read_lane(&self, lane: i64) -> Result<Scalar, Fault> {
        let contents = self.buffer.contents.borrow();
        let start = self.bytes_of(lane, &contents)?.start;
        Ok(contents.read(start, self.element.lane, self.element.lane_bytes))
    }

    #[inline]
    pub(super) fn write_lane(&self, lane: i64, number: Scalar) -> Result<(), Fault> {
        self.write_run(Run::single(lane), &[number])
    }

    /// The numbers of a run, all of which must be in the buffer.
    pub(super) fn read_run(&self, run: Run) -> Result<Vec<Scalar>, Fault> {
        let contents = self.buffer.contents.borrow();
        let starts = self.starts_of(run, &contents)?;
        Ok(starts
            .map(|start| contents.read(start, self.element.lane, self.element.lane_bytes))
            .collect())
    }

    #[inline]
    pub(super) fn write_run(&self, run: Run, numbers: &[Scalar]) -> Result<(), Fault> {
        if self.buffer.origin.get() == Origin::Constant {
            return Err("writes to a constant global".into());
        }
        let mut contents = self.buffer.contents.borrow_mut();
        for (start, &number) in self.starts_of(run, &contents)?.zip(numbers) {
            contents.write(start, self.element.lane_bytes, number);
        }
        Ok(())
    }

    /// The first byte of each number of a run.
    #[inline]
    fn starts_of(
        &self,
        run: Run,
        contents: &Contents,
    ) -> Result<impl Iterator<Item = usize> + use<>, Fault> {
        let first = self.bytes_of(run.first, contents)?.start;
        self.bytes_of(run.last(), contents)?;
        let step = run.step.wrapping_mul(self.element.lane_bytes as i64) as usize;
        Ok((0..run.count).map(move |position| first.wrapping_add(position.wrapping_mul(step))))
    }

    fn write_lanes(&self, first: i64, numbers: &[Scalar]) -> Result<(), Fault> {
        if numbers.len() != self.element.lanes {
            return Err(Undefined::WrongOperands.into());
        }
        for (lane, &number) in (first..).zip(numbers) {
            self.write_lane(lane, number)?;
        }
        Ok(())
    }

    pub(super) fn has_vector_elements(&self) -> bool {
        self.element.vector.is_some()
    }

    pub(super) fn set_origin(&self, origin: Origin) {
        self.buffer.origin.set(origin);
    }

    pub(super) fn shares_buffer_with(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.buffer, &other.buffer)
    }

    /// A number that no other live buffer has, and that is a multiple of any usual alignment.
    pub(super) fn address(&self, buffers: &mut Vec<Self>) -> i64 {
        let known = buffers
            .iter()
            .position(|other| other.shares_buffer_with(self));
        let position = known.unwrap_or_else(|| {
            buffers.push(self.clone());
            buffers.len() - 1
        });
        (position as i64 + 1) * MOST_BYTES as i64 + self.start
    }

    pub(super) fn free(&self) -> Result<(), Fault> {
        if self.buffer.origin.get() != Origin::Heap {
            return Err("frees a buffer that is not on the heap".into());
        }
        if !self.buffer.is_live.replace(false) {
            return Err("frees a buffer that has been freed".into());
        }
        self.buffer.contents.take();
        Ok(())
    }
}
