//! Moves lanes into, out of and between the pieces of split vectors.

use crate::lower::Lowered;
use crate::lower::function::{Lowerer, Num, Val};
use crate::tree::{Instruction, Sign};
use crate::types::Ty;
use koine_spirv::grammar::op;

/// Where a lane of the whole is.
#[derive(Clone, Copy)]
struct Found {
    piece: usize,
    lane: u32,
}

fn find(pieces: &[Num], mut position: u64) -> Option<Found> {
    for (piece, Num { shape, .. }) in pieces.iter().enumerate() {
        if position < shape.lanes.into() {
            return Some(Found {
                piece,
                lane: position as u32,
            });
        }
        position -= u64::from(shape.lanes);
    }
    None
}

impl<'a> Lowerer<'_, 'a> {
    /// The lane at `position` of `pieces`, put end to end.
    pub(super) fn lane_of_pieces(&mut self, pieces: &[Num], position: u64) -> Num {
        match find(pieces, position) {
            Some(found) => self.lane(pieces[found.piece], found.lane),
            None => self.undefined(pieces[0].shape.lane()),
        }
    }

    /// One vector of the lanes at `positions` of `pieces`. A position past them all may be any lane.
    pub(super) fn gather(&mut self, pieces: &[Num], positions: &[u32]) -> Num {
        let found: Vec<Option<Found>> = positions
            .iter()
            .map(|&position| find(pieces, position.into()))
            .collect();
        let source = found.iter().flatten().next().map_or(0, |first| first.piece);
        if found.iter().flatten().any(|other| other.piece != source) {
            let lanes: Vec<Num> = positions
                .iter()
                .map(|&position| self.lane_of_pieces(pieces, position.into()))
                .collect();
            return self.vector(&lanes);
        }
        let source = pieces[source];
        let lanes: Vec<u32> = found
            .iter()
            .map(|found| found.map_or(0, |found| found.lane))
            .collect();
        if lanes.iter().copied().eq(0..source.shape.lanes) {
            source
        } else {
            self.shuffle(source, source, &lanes)
        }
    }

    pub(super) fn shuffle_pieces(&mut self, instruction: &'a Instruction) -> Lowered<Val> {
        let [first, second] = self.pair(instruction)?;
        let positions = self.shuffle_mask(&instruction.operands[2])?;
        let mut sources = self.pieces(first)?;
        sources.extend(self.pieces(second)?);
        let shape = sources[0].shape.times(positions.len() as u32);
        let mut rest = &positions[..];
        let mut results = Vec::new();
        for piece in shape.pieces() {
            let (own, later) = rest.split_at(piece.lanes as usize);
            results.push(self.gather(&sources, own));
            rest = later;
        }
        self.join(shape, results)
    }

    /// An index that is wide enough to be compared with the position of any lane.
    fn wide_index(&mut self, index: Num) -> Num {
        self.resize(index, index.shape.native_width().max(32), Sign::Unsigned)
    }

    pub(super) fn extract_from_pieces(&mut self, instruction: &'a Instruction) -> Lowered<Num> {
        let vector = self.operand(&instruction.operands[0])?;
        let index = self.int(&instruction.operands[1])?;
        let pieces = self.pieces(vector)?;
        if let Some(position) = self.known(index.id) {
            return Ok(self.lane_of_pieces(&pieces, position));
        }
        let index = self.wide_index(index);
        let mut result = self.extract_lane(pieces[0], index);
        let mut start = pieces[0].shape.lanes;
        for &piece in &pieces[1..] {
            let own_index = self.arithmetic_with(op::ISub, index, start.into());
            let lane = self.extract_lane(piece, own_index);
            let is_here = self.compare_with(op::ULessThan, own_index, piece.shape.lanes.into());
            result = self.select(is_here, lane, result);
            start += piece.shape.lanes;
        }
        Ok(result)
    }

    pub(super) fn insert_in_pieces(&mut self, instruction: &'a Instruction) -> Lowered<Val> {
        let vector = self.operand(&instruction.operands[0])?;
        let lane = self.number(&instruction.operands[1])?;
        let index = self.int(&instruction.operands[2])?;
        let shape = self.whole_shape(vector.ty)?;
        self.expect(Ty::Number(lane.shape), Ty::Number(shape.lane()))?;
        let mut pieces = self.pieces(vector)?;
        if let Some(position) = self.known(index.id) {
            if let Some(found) = find(&pieces, position) {
                let own_index = self.word(found.lane);
                pieces[found.piece] = self.insert_lane(pieces[found.piece], lane, own_index);
            }
            return self.join(shape, pieces);
        }
        let index = self.wide_index(index);
        let mut start = 0;
        for piece in &mut pieces {
            let own_index = self.arithmetic_with(op::ISub, index, start);
            let changed = self.insert_lane(*piece, lane, own_index);
            let is_here = self.compare_with(op::ULessThan, own_index, piece.shape.lanes.into());
            start += u64::from(piece.shape.lanes);
            *piece = self.select(is_here, changed, *piece);
        }
        self.join(shape, pieces)
    }
}
