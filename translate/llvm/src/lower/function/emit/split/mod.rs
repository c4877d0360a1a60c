//! Vectors of a length that SPIR-V lacks, which LLVM's optimizer makes out of ordinary code.
//!
//! Such a vector is computed in [pieces](Shape::pieces). As a value it is a struct of them, so that phis, calls and
//! aggregates need not know. A struct that only its pieces were wanted of is erased at the end.

mod bits;
mod moves;

pub(crate) use bits::{load, regroup_bits, store};
pub(crate) use moves::{extract, insert, shuffle};

use super::{Emitter, Num, Val, ints};
use crate::lower::constants;
use crate::lower::refusal::Refusal;
use crate::lower::types::shape_type;
use crate::shape::Shape;
use crate::tree::Operand;
use crate::types::Ty;
use koine_ir::ValueId;
use koine_spirv::attributes::ConstantValue;
use koine_spirv::grammar::op;
use koine_spirv::instruction::Operand::Literal;
use rustc_hash::FxHashMap;

/// The split vectors of one function.
#[derive(Default)]
pub(super) struct SplitVectors {
    /// By the struct that they were put in.
    pieces: FxHashMap<ValueId, Vec<Num>>,
    insertions: Vec<ValueId>,
}

impl SplitVectors {
    /// Each step in the building of the structs, in order.
    pub(super) fn insertions(&self) -> std::slice::Iter<'_, ValueId> {
        self.insertions.iter()
    }
}

/// The shape of `ty`, which must be a scalar or a vector of any length.
pub(crate) fn whole_shape(out: &Emitter, ty: Ty) -> Result<Shape, Refusal> {
    ty.whole_shape()
        .ok_or_else(|| out.mismatch(ty, "a number or a vector"))
}

/// The pieces of a scalar or of any vector.
pub(crate) fn pieces(out: &mut Emitter, value: Val) -> Result<Vec<Num>, Refusal> {
    let Ty::Split(shape) = value.ty else {
        return Ok(vec![out.as_number(value)?]);
    };
    if let Some(known) = out.split.pieces.get(&value.id) {
        return Ok(known.clone());
    }
    let mut pieces = Vec::new();
    for (index, shape) in shape.pieces().into_iter().enumerate() {
        let piece = out.emit_number(
            op::CompositeExtract,
            shape,
            &[value.id.into(), Literal(index as u32)],
        );
        // The struct may be part of an undefined aggregate.
        pieces.push(ints::clear_spare_bits(out, piece));
    }
    Ok(pieces)
}

/// The value of `shape` that has these pieces.
pub(crate) fn join(out: &mut Emitter, shape: Shape, pieces: Vec<Num>) -> Result<Val, Refusal> {
    if let [only] = pieces[..] {
        return Ok(only.into());
    }
    let ty = Ty::Split(shape);
    let lowered = out.module.ty(ty)?;
    let mut id = out.constant(ConstantValue::undef(out.context), lowered);
    for (index, piece) in pieces.iter().enumerate() {
        id = out.emit(
            op::CompositeInsert,
            lowered,
            &[piece.id.into(), id.into(), Literal(index as u32)],
        );
        out.split.insertions.push(id);
    }
    out.split.pieces.insert(id, pieces);
    Ok(Val { id, ty })
}

pub(crate) fn constant(out: &mut Emitter, operand: &Operand, shape: Shape) -> Result<Val, Refusal> {
    let values = constants::pieces(out.module, operand, shape)?;
    let mut pieces = Vec::new();
    for (value, shape) in values.into_iter().zip(shape.pieces()) {
        let id = out.constant(value, shape_type(out.context, shape));
        pieces.push(Num { id, shape });
    }
    let value = constants::lower(out.module, operand)?;
    let lowered = out.module.ty(operand.ty)?;
    let id = out.constant(value, lowered);
    out.split.pieces.insert(id, pieces);
    Ok(Val { id, ty: operand.ty })
}

/// The vector of `shape` whose every piece `compute` gives, from that piece's shape and from the same piece
/// of each of `arguments`. A scalar argument is passed to all.
pub(crate) fn piece_by_piece(
    out: &mut Emitter,
    shape: Shape,
    arguments: &[Val],
    compute: impl Fn(&mut Emitter, Shape, &[Val]) -> Result<Num, Refusal>,
) -> Result<Val, Refusal> {
    let mut split_arguments = Vec::new();
    for &argument in arguments {
        let lanes = whole_shape(out, argument.ty)?.lanes;
        if lanes != 1 && lanes != shape.lanes {
            return Err(out.mismatch(argument.ty, &format!("a vector of {} lanes", shape.lanes)));
        }
        split_arguments.push(pieces(out, argument)?);
    }
    let mut results = Vec::new();
    for (index, piece) in shape.pieces().into_iter().enumerate() {
        let mut own = Vec::new();
        for pieces in &split_arguments {
            own.push(Val::from(pieces[index.min(pieces.len() - 1)]));
        }
        let result = compute(out, piece, &own)?;
        out.expect(Ty::Number(result.shape), Ty::Number(piece))?;
        results.push(result);
    }
    join(out, shape, results)
}
