//! The bits of split vectors: as another shape, and in memory. LLVM packs lanes bit to bit, the first one lowest.

use super::moves::{gather, lane_of_pieces};
use super::{join, pieces, whole_shape};
use crate::lower::function::emit::{Emitter, Num, Val, access, casts, ints, lanes, pointers};
use crate::lower::refusal::Refusal;
use crate::shape::Shape;
use crate::tree::Access;
use crate::types::Ty;
use koine_ir::Type;

/// The pieces of a `to` with the bits of `pieces`. If those are fewer, zeros follow.
pub(crate) fn regroup_bits(out: &mut Emitter, pieces: &[Num], to: Shape) -> Vec<Num> {
    let lane_count = pieces.iter().map(|piece| piece.shape.lanes).sum();
    let from = pieces[0].shape.times(lane_count);
    let mut results = Vec::new();
    let mut start = 0_u32;
    for piece in to.pieces() {
        let positions: Vec<u32> =
            (start / from.width()..(start + piece.bits()) / from.width()).collect();
        let is_whole_lanes =
            start.is_multiple_of(from.width()) && piece.bits().is_multiple_of(from.width());
        let is_one_vector =
            Shape::LANES.contains(&(positions.len() as u32)) && start + piece.bits() <= from.bits();
        let can_cast = from.lane() == to.lane() || from.is_native() && to.is_native();
        let bits = if is_whole_lanes && is_one_vector && can_cast {
            gather(out, pieces, &positions)
        } else {
            let mut fields = Vec::new();
            for lane in 0..piece.lanes {
                fields.push(bits_at(
                    out,
                    pieces,
                    from,
                    start + lane * piece.width(),
                    piece.width(),
                ));
            }
            lanes::vector(out, &fields)
        };
        results.push(casts::bitcast(out, bits, piece));
        start += piece.bits();
    }
    results
}

/// The integer of the `width` bits from bit `start` on of `pieces`, which are those of a `from`.
fn bits_at(out: &mut Emitter, pieces: &[Num], from: Shape, start: u32, width: u32) -> Num {
    let end = from.bits().min(start + width);
    let mut gathered = None;
    let mut at = start;
    while at < end {
        let lane = lane_of_pieces(out, pieces, (at / from.width()).into());
        let lane = casts::to_bits(out, lane);
        let offset = at % from.width();
        let count = (from.width() - offset).min(end - at);
        let part = ints::bit_field(out, lane, offset, count);
        gathered = Some(ints::append_bits(
            out,
            gathered,
            part,
            at - start,
            Shape::int(width),
        ));
        at += count;
    }
    match gathered {
        Some(bits) => bits,
        None => out.splat(Shape::int(width), 0),
    }
}

pub(crate) fn load(
    out: &mut Emitter,
    address: Val,
    shape: Shape,
    access: Access,
) -> Result<Val, Refusal> {
    let mut pieces = Vec::new();
    let mut offset = 0;
    for piece in in_memory(shape).pieces_of_exact_size() {
        let own = bytes_on(out, address, offset)?;
        let loaded = access::load(out, own, Ty::Number(piece), at_offset(access, offset), None)?;
        pieces.push(out.as_number(loaded)?);
        offset += piece.bits() / 8;
    }
    let pieces = regroup_bits(out, &pieces, shape);
    join(out, shape, pieces)
}

pub(crate) fn store(
    out: &mut Emitter,
    address: Val,
    value: Val,
    access: Access,
) -> Result<(), Refusal> {
    let stored = in_memory(whole_shape(out, value.ty)?);
    let pieces = pieces(out, value)?;
    let pieces = regroup_bits(out, &pieces, stored);
    let mut offset = 0;
    for piece in stored.pieces_of_exact_size() {
        let first = offset / (piece.width() / 8);
        let part = gather(out, &pieces, &Vec::from_iter(first..first + piece.lanes));
        let own = bytes_on(out, address, offset)?;
        access::store(out, own, part.into(), at_offset(access, offset))?;
        offset += piece.bits() / 8;
    }
    Ok(())
}

/// What memory holds for `shape`: itself, or bytes if its lanes are of an odd width.
fn in_memory(shape: Shape) -> Shape {
    if shape.is_native() {
        shape
    } else {
        Shape::BYTE.times(shape.bits().div_ceil(8))
    }
}

/// `access` for a piece that starts `offset` bytes in.
fn at_offset(mut access: Access, offset: u32) -> Access {
    if let Some(align) = access.align {
        access.align = Some(1 << (align | offset).trailing_zeros());
    }
    access
}

fn bytes_on(out: &mut Emitter, address: Val, offset: u32) -> Result<Val, Refusal> {
    if offset == 0 {
        return Ok(address);
    }
    let bytes = pointers::pointing_to(out, address, Type::I8)?;
    let offset = out.word(offset);
    Ok(pointers::advance(out, bytes, offset))
}
