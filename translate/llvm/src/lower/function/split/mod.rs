//! Vectors of a length that SPIR-V lacks, which LLVM's optimizer makes out of ordinary code.
//!
//! Such a vector is computed in [pieces](Shape::pieces). As a value it is a struct of them, so that phis, calls and
//! aggregates need not know. A struct that only its pieces were wanted of is erased at the end.

mod bits;
mod lanes;

use super::{Lowerer, Num, Val};
use crate::lower::Lowered;
use crate::lower::types::shape_type;
use crate::tree::{Cast, Instruction, Kind, Operand};
use crate::types::{Shape, Ty};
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
    /// Each step in the building of those structs, in order.
    insertions: Vec<ValueId>,
}

/// Whether `instruction` looks inside a split vector, rather than only passing one on.
pub(super) fn is_needed(instruction: &Instruction) -> bool {
    let looks_inside = match instruction.kind {
        Kind::Load | Kind::Store => instruction.access.order.is_none(),
        Kind::IntBinary(_) | Kind::FloatBinary(_) | Kind::Negate | Kind::Cast(_) => true,
        Kind::IntCompare(_) | Kind::FloatCompare(_) | Kind::Select => true,
        Kind::ExtractElement | Kind::InsertElement | Kind::Shuffle => true,
        _ => false,
    };
    looks_inside
        && (instruction.ty.is_split()
            || instruction
                .operands
                .iter()
                .any(|operand| operand.ty.is_split()))
}

impl<'a> Lowerer<'_, 'a> {
    fn whole_shape(&self, ty: Ty) -> Lowered<Shape> {
        ty.whole_shape()
            .ok_or_else(|| self.mismatch(ty, "a number or a vector"))
    }

    /// The pieces of a scalar or of any vector.
    pub(super) fn pieces(&mut self, value: Val) -> Lowered<Vec<Num>> {
        let Ty::Split(shape) = value.ty else {
            return Ok(vec![self.as_number(value)?]);
        };
        if let Some(known) = self.split.pieces.get(&value.id) {
            return Ok(known.clone());
        }
        let mut pieces = Vec::new();
        for (index, shape) in (0..).zip(shape.pieces()) {
            let mut piece = self.emit_number(
                op::CompositeExtract,
                shape,
                &[value.id.into(), Literal(index)],
            );
            // The struct may be part of an undefined aggregate, with anything in the spare bits.
            if !shape.is_native() && !shape.is_bool() {
                piece = self.arithmetic_with(op::BitwiseAnd, piece, shape.mask());
            }
            pieces.push(piece);
        }
        Ok(pieces)
    }

    /// The value of `shape` that has these pieces.
    fn join(&mut self, shape: Shape, pieces: Vec<Num>) -> Lowered<Val> {
        if let [only] = pieces[..] {
            return Ok(only.into());
        }
        let ty = Ty::Split(shape);
        let lowered = self.shared.ty(ty)?;
        let mut id = self.constant(ConstantValue::undef(self.context), lowered);
        for (index, piece) in (0..).zip(&pieces) {
            id = self.emit(
                op::CompositeInsert,
                lowered,
                &[piece.id.into(), id.into(), Literal(index)],
            );
            self.split.insertions.push(id);
        }
        self.split.pieces.insert(id, pieces);
        Ok(Val { id, ty })
    }

    pub(super) fn split_constant(&mut self, operand: &Operand, shape: Shape) -> Lowered<Val> {
        let mut pieces = Vec::new();
        for (value, shape) in self
            .shared
            .constant_pieces(operand, shape)?
            .into_iter()
            .zip(shape.pieces())
        {
            pieces.push(Num {
                id: self.constant(value, shape_type(self.context, shape)),
                shape,
            });
        }
        let value = self.shared.constant(operand)?;
        let lowered = self.shared.ty(operand.ty)?;
        let id = self.constant(value, lowered);
        self.split.pieces.insert(id, pieces);
        Ok(Val { id, ty: operand.ty })
    }

    pub(super) fn erase_unused_structs(&mut self) {
        for value in std::mem::take(&mut self.split.insertions).into_iter().rev() {
            self.erase_if_unused(value);
        }
    }

    /// The vector of `shape` whose every piece `compute` gives, from that piece's shape and from the same piece
    /// of each of `arguments`. A scalar argument is passed to all.
    pub(super) fn piece_by_piece(
        &mut self,
        shape: Shape,
        arguments: &[Val],
        mut compute: impl FnMut(&mut Self, Shape, &[Val]) -> Lowered<Num>,
    ) -> Lowered<Val> {
        let mut split_arguments = Vec::new();
        for &argument in arguments {
            let lanes = self.whole_shape(argument.ty)?.lanes;
            if lanes != 1 && lanes != shape.lanes {
                return Err(
                    self.mismatch(argument.ty, &format!("a vector of {} lanes", shape.lanes))
                );
            }
            split_arguments.push(self.pieces(argument)?);
        }
        let mut results = Vec::new();
        for (index, piece) in shape.pieces().into_iter().enumerate() {
            let own: Vec<Val> = split_arguments
                .iter()
                .map(|pieces| pieces[index.min(pieces.len() - 1)].into())
                .collect();
            let result = compute(self, piece, &own)?;
            self.expect(Ty::Number(result.shape), Ty::Number(piece))?;
            results.push(result);
        }
        self.join(shape, results)
    }

    /// Emits an instruction that [needs](is_needed) it, and gives its result.
    pub(super) fn compute_in_pieces(
        &mut self,
        instruction: &'a Instruction,
    ) -> Lowered<Option<Val>> {
        let operands = &instruction.operands;
        let result = match instruction.kind {
            Kind::Store => {
                let value = self.operand(&operands[0])?;
                let address = self.address(&operands[1])?;
                self.store_pieces(address, value, instruction.access)?;
                return Ok(None);
            }
            Kind::Load => {
                let address = self.address(&operands[0])?;
                self.load_pieces(
                    address,
                    self.whole_shape(instruction.ty)?,
                    instruction.access,
                )?
            }
            Kind::Cast(cast) => self.cast_pieces(cast, instruction)?,
            Kind::Select => self.select_pieces(instruction)?,
            Kind::ExtractElement => self.extract_from_pieces(instruction)?.into(),
            Kind::InsertElement => self.insert_in_pieces(instruction)?,
            Kind::Shuffle => self.shuffle_pieces(instruction)?,
            _ => self.arithmetic_in_pieces(instruction)?,
        };
        Ok(Some(result))
    }

    fn arithmetic_in_pieces(&mut self, instruction: &'a Instruction) -> Lowered<Val> {
        let arguments = match instruction.kind {
            Kind::Negate => vec![self.operand(&instruction.operands[0])?],
            _ => self.pair(instruction)?.to_vec(),
        };
        let shape = self.whole_shape(arguments[0].ty)?;
        let is_comparison = matches!(
            instruction.kind,
            Kind::IntCompare(_) | Kind::FloatCompare(_)
        );
        self.piece_by_piece(
            if is_comparison { shape.bools() } else { shape },
            &arguments,
            |f, piece, own| {
                Ok(match instruction.kind {
                    Kind::IntBinary(opcode) => {
                        f.int_binary(opcode, f.as_ints(own[0])?, f.as_ints(own[1])?)
                    }
                    Kind::IntCompare(opcode) => {
                        f.compare(opcode, f.as_ints(own[0])?, f.as_ints(own[1])?)
                    }
                    Kind::FloatBinary(opcode) => {
                        f.binary(opcode, f.as_floats(own[0])?, f.as_floats(own[1])?)
                    }
                    Kind::FloatCompare(opcode) => {
                        f.compare_floats(opcode, f.as_floats(own[0])?, f.as_floats(own[1])?)
                    }
                    _ => f.apply(op::FNegate, piece, &[f.as_floats(own[0])?]),
                })
            },
        )
    }

    fn select_pieces(&mut self, instruction: &'a Instruction) -> Lowered<Val> {
        let condition = self.operand(&instruction.operands[0])?;
        let if_true = self.operand(&instruction.operands[1])?;
        let if_false = self.operand(&instruction.operands[2])?;
        self.expect(if_false.ty, if_true.ty)?;
        let shape = self.whole_shape(if_true.ty)?;
        if condition.ty != Ty::Number(Shape::BOOL) {
            self.expect(condition.ty, Ty::of_shape(shape.bools()))?;
        }
        self.piece_by_piece(shape, &[condition, if_true, if_false], |f, _, own| {
            Ok(f.select(
                f.as_number(own[0])?,
                f.as_number(own[1])?,
                f.as_number(own[2])?,
            ))
        })
    }

    fn cast_pieces(&mut self, cast: Cast, instruction: &'a Instruction) -> Lowered<Val> {
        let value = self.operand(&instruction.operands[0])?;
        let from = self.whole_shape(value.ty)?;
        let to = self.whole_shape(instruction.ty)?;
        let refusal = self.error(format!("this cast cannot turn `{from}` into `{to}`"));
        if cast == Cast::Bits && from.bits() == to.bits() {
            let pieces = self.pieces(value)?;
            let pieces = self.regroup_bits(&pieces, to);
            return self.join(to, pieces);
        }
        if from.lanes != to.lanes {
            return Err(refusal);
        }
        let inexact = self.decorated_inexact(instruction)?;
        self.piece_by_piece(to, &[value], |f, piece, own| {
            f.cast_number(cast, f.as_number(own[0])?, piece, inexact)
                .ok_or_else(|| refusal.clone())
        })
    }
}
