//! Moves lanes into, out of and between the pieces of split vectors.

use super::{join, pieces, whole_shape};
use crate::lower::function::emit::{Emitter, Num, Val, ints, lanes};
use crate::lower::refusal::Refusal;
use crate::tree::Sign;
use koine_spirv::grammar::op;

/// Where a lane of the whole is.
#[derive(Clone, Copy)]
struct Found {
    piece: usize,
    lane: u32,
}

fn find(pieces: &[Num], mut position: u64) -> Option<Found> {
    for (index, piece) in pieces.iter().enumerate() {
        if position < piece.shape.lanes.into() {
            return Some(Found {
                piece: index,
                lane: position as u32,
            });
        }
        position -= u64::from(piece.shape.lanes);
    }
    None
}

/// The lane at `position` of `pieces`, put end to end.
pub(super) fn lane_of_pieces(out: &mut Emitter, pieces: &[Num], position: u64) -> Num {
    match find(pieces, position) {
        Some(found) => lanes::lane(out, pieces[found.piece], found.lane),
        None => out.undefined(pieces[0].shape.lane()),
    }
}

/// One vector of the lanes at `positions` of `pieces`. A position past them all may be any lane.
pub(super) fn gather(out: &mut Emitter, pieces: &[Num], positions: &[u32]) -> Num {
    let mut only_piece = None;
    let mut own_positions = Vec::new();
    for &position in positions {
        let Some(found) = find(pieces, position.into()) else {
            own_positions.push(0);
            continue;
        };
        if only_piece.is_some_and(|piece| piece != found.piece) {
            return gather_lane_by_lane(out, pieces, positions);
        }
        only_piece = Some(found.piece);
        own_positions.push(found.lane);
    }
    let source = pieces[only_piece.unwrap_or(0)];
    if own_positions.iter().copied().eq(0..source.shape.lanes) {
        return source;
    }
    lanes::shuffle(out, source, source, &own_positions)
}

fn gather_lane_by_lane(out: &mut Emitter, pieces: &[Num], positions: &[u32]) -> Num {
    let mut picked = Vec::new();
    for &position in positions {
        picked.push(lane_of_pieces(out, pieces, position.into()));
    }
    lanes::vector(out, &picked)
}

pub(crate) fn shuffle(
    out: &mut Emitter,
    first: Val,
    second: Val,
    mut positions: &[u32],
) -> Result<Val, Refusal> {
    let mut sources = pieces(out, first)?;
    sources.extend(pieces(out, second)?);
    let shape = sources[0].shape.times(positions.len() as u32);
    let mut results = Vec::new();
    for piece in shape.pieces() {
        let (own, later) = positions.split_at(piece.lanes as usize);
        results.push(gather(out, &sources, own));
        positions = later;
    }
    join(out, shape, results)
}

/// An index that is wide enough to be compared with the position of any lane.
fn widen(out: &mut Emitter, index: Num) -> Num {
    ints::resize(
        out,
        index,
        index.shape.native_width().max(32),
        Sign::Unsigned,
    )
}

pub(crate) fn extract(out: &mut Emitter, vector: Val, index: Num) -> Result<Num, Refusal> {
    let pieces = pieces(out, vector)?;
    if let Some(position) = out.known(index.id) {
        return Ok(lane_of_pieces(out, &pieces, position));
    }
    let index = widen(out, index);
    let mut result = lanes::extract(out, pieces[0], index);
    let mut start = pieces[0].shape.lanes;
    for &piece in &pieces[1..] {
        let own_index = ints::arithmetic_with(out, op::ISub, index, start.into());
        let lane = lanes::extract(out, piece, own_index);
        let is_here = ints::compare_with(out, op::ULessThan, own_index, piece.shape.lanes.into());
        result = lanes::select(out, is_here, lane, result);
        start += piece.shape.lanes;
    }
    Ok(result)
}

pub(crate) fn insert(
    out: &mut Emitter,
    vector: Val,
    lane: Num,
    index: Num,
) -> Result<Val, Refusal> {
    let shape = whole_shape(out, vector.ty)?;
    let mut pieces = pieces(out, vector)?;
    if let Some(position) = out.known(index.id) {
        if let Some(found) = find(&pieces, position) {
            let own_index = out.word(found.lane);
            pieces[found.piece] = lanes::insert(out, pieces[found.piece], lane, own_index);
        }
        return join(out, shape, pieces);
    }
    let index = widen(out, index);
    let mut start = 0;
    for piece in &mut pieces {
        let own_index = ints::arithmetic_with(out, op::ISub, index, start);
        let changed = lanes::insert(out, *piece, lane, own_index);
        let is_here = ints::compare_with(out, op::ULessThan, own_index, piece.shape.lanes.into());
        start += u64::from(piece.shape.lanes);
        *piece = lanes::select(out, is_here, changed, *piece);
    }
    join(out, shape, pieces)
}
