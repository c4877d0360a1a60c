//! The bytes of a buffer, and whether each holds part of a number.

use crate::scalar::{Scalar, ScalarType};

/// What is known of a byte. A new buffer is all zeros here, which costs nothing until it is used.
const UNWRITTEN: u8 = 0;
const WRITTEN: u8 = 1;
const POISON: u8 = 2;

#[derive(Debug, Default)]
pub(super) struct Contents {
    bytes: Vec<u8>,
    states: Vec<u8>,
}

/// Numbers at an even distance, each known by how many lie before it. There is at least one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub(super) first: i64,
    pub(super) step: i64,
    pub(super) count: usize,
}

impl Run {
    pub(super) fn single(first: i64) -> Self {
        Self {
            first,
            step: 0,
            count: 1,
        }
    }

    pub(super) fn last(self) -> i64 {
        self.first
            .saturating_add(self.step.saturating_mul(self.count as i64 - 1))
    }

    pub(super) fn lanes(self) -> impl Iterator<Item = usize> {
        (0..self.count as i64).map(move |position| (self.first + position * self.step) as usize)
    }
}

impl Contents {
    /// So many bytes, none of which is written.
    pub(super) fn new(length: usize) -> Self {
        Self {
            bytes: vec![0; length],
            states: vec![UNWRITTEN; length],
        }
    }

    pub(super) fn len(&self) -> usize {
        self.bytes.len()
    }

    /// The number of `size` bytes at `start`.
    #[inline(always)]
    pub(super) fn read(&self, start: usize, ty: ScalarType, size: usize) -> Scalar {
        // The common sizes are constants, so that each is one load.
        match size {
            4 => self.read_sized(start, ty, 4),
            8 => self.read_sized(start, ty, 8),
            _ => self.read_sized(start, ty, size),
        }
    }

    #[inline(always)]
    fn read_sized(&self, start: usize, ty: ScalarType, size: usize) -> Scalar {
        let states = &self.states[start..start + size];
        if *states != [WRITTEN; 16][..size] {
            return if states.contains(&UNWRITTEN) {
                Scalar::Unwritten
            } else {
                Scalar::Poison
            };
        }
        let mut bytes = [0; 16];
        bytes[..size].copy_from_slice(&self.bytes[start..start + size]);
        ty.with_bits(u128::from_le_bytes(bytes))
    }

    #[inline(always)]
    pub(super) fn write(&mut self, start: usize, size: usize, number: Scalar) {
        match size {
            4 => self.write_sized(start, 4, number),
            8 => self.write_sized(start, 8, number),
            _ => self.write_sized(start, size, number),
        }
    }

    #[inline(always)]
    fn write_sized(&mut self, start: usize, size: usize, number: Scalar) {
        let state = match number.all_bits() {
            Some(bits) => {
                self.bytes[start..start + size].copy_from_slice(&bits.to_le_bytes()[..size]);
                WRITTEN
            }
            None if number == Scalar::Poison => POISON,
            None => UNWRITTEN,
        };
        self.states[start..start + size].fill(state);
    }
}
