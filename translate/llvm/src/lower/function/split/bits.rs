//! The bits of split vectors: as another shape, and in memory. LLVM packs lanes bit to bit, the first one lowest.

use crate::lower::Lowered;
use crate::lower::function::{Lowerer, Num, Val};
use crate::tree::Access;
use crate::types::{Shape, Ty};
use koine_ir::Type;

/// What memory holds for `shape`: itself, or bytes if its lanes are of an odd width.
fn in_memory(shape: Shape) -> Shape {
    if shape.is_native() {
        shape
    } else {
        Shape::BYTE.times(shape.bits().div_ceil(8))
    }
}

/// `access` for a piece that starts `offset` bytes in.
fn at_offset(access: Access, offset: u32) -> Access {
    Access {
        align: access
            .align
            .map(|align| 1 << (align | offset).trailing_zeros()),
        ..access
    }
}

impl Lowerer<'_, '_> {
    /// The pieces of a `to` with the bits of `pieces`. If those are fewer, zeros follow.
    pub(super) fn regroup_bits(&mut self, pieces: &[Num], to: Shape) -> Vec<Num> {
        let from = pieces[0]
            .shape
            .times(pieces.iter().map(|piece| piece.shape.lanes).sum());
        let mut results = Vec::new();
        let mut start = 0;
        for piece in to.pieces() {
            let lanes = start / from.width()..(start + piece.bits()) / from.width();
            let is_whole_lanes =
                start.is_multiple_of(from.width()) && piece.bits().is_multiple_of(from.width());
            let is_one_vector =
                Shape::LANES.contains(&(lanes.len() as u32)) && lanes.end <= from.lanes;
            let can_cast = from.lane() == to.lane() || from.is_native() && to.is_native();
            if is_whole_lanes && is_one_vector && can_cast {
                let source = self.gather(pieces, &Vec::from_iter(lanes));
                results.push(self.bitcast(source, piece));
            } else {
                let width = piece.width();
                let lanes: Vec<Num> = (0..piece.lanes)
                    .map(|lane| self.bits_at(pieces, from, start + lane * width, width))
                    .collect();
                let bits = self.vector(&lanes);
                results.push(self.bitcast(bits, piece));
            }
            start += piece.bits();
        }
        results
    }

    /// The integer of the `width` bits from bit `start` on of `pieces`, which are those of a `from`.
    fn bits_at(&mut self, pieces: &[Num], from: Shape, start: u32, width: u32) -> Num {
        let end = from.bits().min(start + width);
        let mut gathered = None;
        let mut at = start;
        while at < end {
            let lane = self.lane_of_pieces(pieces, (at / from.width()).into());
            let lane = self.bitcast(lane, Shape::int(from.width()));
            let offset = at % from.width();
            let count = (from.width() - offset).min(end - at);
            let part = self.bit_field(lane, offset, count);
            gathered = Some(self.append_bits(gathered, part, at - start, Shape::int(width)));
            at += count;
        }
        gathered.unwrap_or_else(|| self.splat(Shape::int(width), 0))
    }

    fn bytes_on(&mut self, address: Val, offset: u32) -> Lowered<Val> {
        if offset == 0 {
            return Ok(address);
        }
        let bytes = self.pointing_to(address, Type::I8)?;
        let offset = self.word(offset);
        Ok(self.advance(bytes, offset))
    }

    pub(super) fn load_pieces(
        &mut self,
        address: Val,
        shape: Shape,
        access: Access,
    ) -> Lowered<Val> {
        let mut pieces = Vec::new();
        let mut offset = 0;
        for piece in in_memory(shape).pieces_of_exact_size() {
            let own = self.bytes_on(address, offset)?;
            let loaded = self.load(own, Ty::Number(piece), at_offset(access, offset), None)?;
            pieces.push(self.as_number(loaded)?);
            offset += piece.bits() / 8;
        }
        let pieces = self.regroup_bits(&pieces, shape);
        self.join(shape, pieces)
    }

    pub(super) fn store_pieces(&mut self, address: Val, value: Val, access: Access) -> Lowered {
        let stored = in_memory(self.whole_shape(value.ty)?);
        let pieces = self.pieces(value)?;
        let pieces = self.regroup_bits(&pieces, stored);
        let mut offset = 0;
        for piece in stored.pieces_of_exact_size() {
            let first = offset / (piece.width() / 8);
            let part = self.gather(&pieces, &Vec::from_iter(first..first + piece.lanes));
            let own = self.bytes_on(address, offset)?;
            self.store(own, part.into(), at_offset(access, offset))?;
            offset += piece.bits() / 8;
        }
        Ok(())
    }
}
