//! Vectors, aggregates and `select`. A vector of one lane is a scalar.
//!
//! Composites are built by insertion, because older OpenCL consumers take only constants in `OpCompositeConstruct`.

use super::{Lowerer, Num, Val};
use crate::lower::Lowered;
use crate::lower::types::shape_type;
use crate::tree::{Instruction, Operand, Sign, Value};
use crate::types::{Definition, Shape, Ty};
use koine_spirv::attributes::{ConstantValue, Version};
use koine_spirv::grammar::{op, opencl as cl};
use koine_spirv::instruction::Operand::Literal;

/// In a shuffle: a lane that may be anything.
const ANY_LANE: u32 = u32::MAX;

impl<'a> Lowerer<'_, 'a> {
    pub(super) fn undefined(&mut self, shape: Shape) -> Num {
        Num {
            id: self.constant(
                self.shared.undefined(Ty::Number(shape)),
                shape_type(self.context, shape),
            ),
            shape,
        }
    }

    pub(super) fn lane(&mut self, vector: Num, position: u32) -> Num {
        match vector.shape.lanes {
            lanes if position >= lanes => self.undefined(vector.shape.lane()),
            1 => vector,
            _ => self.emit_number(
                op::CompositeExtract,
                vector.shape.lane(),
                &[vector.id.into(), Literal(position)],
            ),
        }
    }

    pub(super) fn with_lane(&mut self, vector: Num, position: u32, lane: Num) -> Num {
        self.emit_number(
            op::CompositeInsert,
            vector.shape,
            &[lane.id.into(), vector.id.into(), Literal(position)],
        )
    }

    pub(super) fn vector(&mut self, lanes: &[Num]) -> Num {
        let [first, _, ..] = *lanes else {
            return lanes[0];
        };
        let blank = self.undefined(first.shape.times(lanes.len() as u32));
        (0..).zip(lanes).fold(blank, |vector, (position, &lane)| {
            self.with_lane(vector, position, lane)
        })
    }

    /// `value` in each of `lanes`, if it is a scalar.
    pub(super) fn broadcast(&mut self, value: Num, lanes: u32) -> Num {
        match self.known(value.id) {
            _ if value.shape.lanes != 1 || lanes == 1 => value,
            Some(bits) => self.splat(value.shape.times(lanes), bits),
            None => {
                let blank = self.undefined(value.shape.times(lanes));
                let first = self.with_lane(blank, 0, value);
                self.shuffle(first, blank, &vec![0; lanes as usize])
            }
        }
    }

    /// The lanes at `positions` of two vectors of one shape, put end to end.
    pub(super) fn shuffle(&mut self, first: Num, second: Num, positions: &[u32]) -> Num {
        let count = first.shape.lanes;
        if count == 1 || positions.len() == 1 {
            let pick = |&position: &u32| {
                if position < count {
                    self.lane(first, position)
                } else {
                    self.lane(second, position - count)
                }
            };
            let lanes: Vec<_> = positions.iter().map(pick).collect();
            return self.vector(&lanes);
        }
        let any_lane = if self.shared.has_freeze || !first.shape.is_native() {
            0
        } else {
            ANY_LANE
        };
        let positions = positions.iter().map(|&position| {
            Literal(if position < 2 * count {
                position
            } else {
                any_lane
            })
        });
        let shape = first.shape.times(positions.len() as u32);
        self.emit_number(
            op::VectorShuffle,
            shape,
            &Vec::from_iter(
                [first.id.into(), second.id.into()]
                    .into_iter()
                    .chain(positions),
            ),
        )
    }

    pub(super) fn lane_at(&mut self, vector: Num, index: Num) -> Num {
        match self.known(index.id) {
            _ if vector.shape.lanes == 1 => vector,
            Some(position) => self.lane(vector, position.try_into().unwrap_or(ANY_LANE)),
            None => {
                let index = self.native(index, Sign::Unsigned);
                self.apply(
                    op::VectorExtractDynamic,
                    vector.shape.lane(),
                    &[vector, index],
                )
            }
        }
    }

    /// `index` if it is below `lanes`, and else some number that is. Past the last lane LLVM gives only poison,
    /// where SPIR-V's behaviour is undefined.
    fn within(&mut self, index: Num, lanes: u32) -> Num {
        if lanes == 1 || self.known(index.id).is_some() {
            return index;
        }
        let index = self.native(index, Sign::Unsigned);
        let last = self.splat(index.shape, u64::from(lanes - 1));
        self.binary(
            if lanes.is_power_of_two() {
                op::BitwiseAnd
            } else {
                cl::u_min
            },
            index,
            last,
        )
    }

    /// The lane at an `index` that may be out of range.
    pub(super) fn extract_lane(&mut self, vector: Num, index: Num) -> Num {
        let index = self.within(index, vector.shape.lanes);
        self.lane_at(vector, index)
    }

    /// `vector` with `lane` at an `index` that may be out of range.
    pub(super) fn insert_lane(&mut self, vector: Num, lane: Num, index: Num) -> Num {
        let shape = vector.shape;
        match self.known(index.id) {
            _ if shape.lanes == 1 => lane,
            Some(position) if position >= shape.lanes.into() => self.undefined(shape),
            Some(position) => self.with_lane(vector, position as u32, lane),
            None => {
                let index = self.within(index, shape.lanes);
                self.apply(op::VectorInsertDynamic, shape, &[vector, lane, index])
            }
        }
    }

    pub(super) fn extract_element(&mut self, instruction: &'a Instruction) -> Lowered<Num> {
        let vector = self.number(&instruction.operands[0])?;
        let index = self.int(&instruction.operands[1])?;
        Ok(self.extract_lane(vector, index))
    }

    pub(super) fn insert_element(&mut self, instruction: &'a Instruction) -> Lowered<Num> {
        let operands = &instruction.operands;
        let vector = self.number(&operands[0])?;
        let lane = self.number(&operands[1])?;
        let index = self.int(&operands[2])?;
        self.expect(operands[1].ty, Ty::Number(vector.shape.lane()))?;
        Ok(self.insert_lane(vector, lane, index))
    }

    pub(super) fn shuffle_vector(&mut self, instruction: &'a Instruction) -> Lowered<Num> {
        let [first, second] = self.pair(instruction)?;
        let positions = self.shuffle_mask(&instruction.operands[2])?;
        let first = self.as_number(first)?;
        let second = self.as_number(second)?;
        Ok(self.shuffle(first, second, &positions))
    }

    pub(super) fn shuffle_mask(&mut self, mask: &Operand) -> Lowered<Vec<u32>> {
        self.shared.ty(mask.ty)?;
        let position = |lane: &Operand| match lane.value {
            Value::Splat(position) => u32::try_from(position).ok(),
            Value::Undefined => Some(ANY_LANE),
            _ => None,
        };
        let positions = mask
            .ty
            .whole_shape()
            .filter(|shape| shape.lane() == Shape::WORD)
            .and_then(|shape| match &mask.value {
                Value::Parts(lanes) => lanes.iter().map(position).collect(),
                _ => Some(vec![position(mask)?; shape.lanes as usize]),
            });
        positions
            .ok_or_else(|| self.error("the mask of a shuffle must be a constant vector of `i32`"))
    }

    /// The type that the indices of `instruction` lead to in its first operand.
    fn indexed_type(&self, instruction: &Instruction) -> Lowered<Ty> {
        self.shared
            .limit(instruction.indices.len(), 255, "indices")?;
        instruction
            .indices
            .iter()
            .try_fold(instruction.operands[0].ty, |ty, &index| {
                let lacking =
                    || self.error(format!("{} has no part {index}", self.types.describe(ty)));
                self.types
                    .part(ty, index.into())
                    .filter(|_| !ty.is_split())
                    .ok_or_else(lacking)
            })
    }

    pub(super) fn extract_value(&mut self, instruction: &'a Instruction) -> Lowered<Val> {
        let whole = self.operand(&instruction.operands[0])?;
        let ty = self.indexed_type(instruction)?;
        let operands = [whole.id.into()]
            .into_iter()
            .chain(instruction.indices.iter().copied().map(Literal));
        let lowered = self.shared.ty(ty)?;
        let id = self.emit(op::CompositeExtract, lowered, &Vec::from_iter(operands));
        Ok(
            match ty
                .shape()
                .filter(|shape| !shape.is_native() && !shape.is_bool())
            {
                // The aggregate may come from memory, with anything in the spare bits.
                Some(shape) => self
                    .arithmetic_with(op::BitwiseAnd, Num { id, shape }, shape.mask())
                    .into(),
                None => Val { id, ty },
            },
        )
    }

    pub(super) fn insert_value(&mut self, instruction: &'a Instruction) -> Lowered<Val> {
        let whole = self.operand(&instruction.operands[0])?;
        let part = self.operand(&instruction.operands[1])?;
        self.expect(part.ty, self.indexed_type(instruction)?)?;
        let lowered = self.shared.ty(part.ty)?;
        let operands = [self.coerce(part, lowered).into(), whole.id.into()];
        let operands = Vec::from_iter(
            operands
                .into_iter()
                .chain(instruction.indices.iter().copied().map(Literal)),
        );
        Ok(Val {
            id: self.emit(op::CompositeInsert, self.type_of(whole.id), &operands),
            ..whole
        })
    }

    /// A struct, an array or a vector of these `parts`.
    pub(super) fn construct(&mut self, ty: Ty, parts: &[Val]) -> Lowered<Val> {
        let is_whole = !parts.is_empty() && self.types.part(ty, parts.len() as u64).is_none();
        self.shared.require(
            is_whole,
            "the result's type has other parts than this gives",
        )?;
        let lowered = self.shared.ty(ty)?;
        let mut id = self.constant(ConstantValue::undef(self.context), lowered);
        for (index, &part) in (0_u32..).zip(parts) {
            self.expect(
                self.well_placed(part)?.ty,
                self.types.part(ty, index.into()).unwrap_or(Ty::Void),
            )?;
            let part = self
                .shared
                .ty(part.ty)
                .map(|expected| self.coerce(part, expected))?;
            id = self.emit(
                op::CompositeInsert,
                lowered,
                &[part.into(), id.into(), Literal(index)],
            );
        }
        Ok(Val { id, ty })
    }

    /// Refuses what SPIR-V cannot choose between, with a `select` or a phi.
    pub(super) fn check_choosable(&self, ty: Ty) -> Lowered {
        let is_handle = matches!(self.types.definition(ty), Some(Definition::Handle { .. }));
        self.shared.require(
            !is_handle || self.types.layout(ty).has_null,
            "SPIR-V cannot choose between images, samplers or pipes",
        )
    }

    pub(super) fn selection(&mut self, instruction: &'a Instruction) -> Lowered<Val> {
        let operands = &instruction.operands;
        let condition = self.number(&operands[0])?;
        let if_true = self.operand(&operands[1])?;
        let if_false = self.operand(&operands[2])?;
        let ty = if_true.ty;
        self.expect(if_false.ty, ty)?;
        self.check_choosable(ty)?;
        if condition.shape != Shape::BOOL {
            self.expect(
                operands[0].ty,
                Ty::Number(ty.shape().map_or(Shape::BOOL, Shape::bools)),
            )?;
        }
        match (ty, self.types.definition(ty)) {
            (Ty::Number(shape), _) => {
                return Ok(self
                    .select(
                        condition,
                        Num {
                            id: if_true.id,
                            shape,
                        },
                        Num {
                            id: if_false.id,
                            shape,
                        },
                    )
                    .into());
            }
            (_, Some(Definition::Handle { .. })) => {
                return Ok(self.select_by_branching(condition, if_true, if_false));
            }
            (_, Some(_)) => self.shared.need_version(Version::V1_4),
            _ => {}
        }
        let lowered = self.shared.deduced(ty, self.node(instruction))?;
        let operands = [
            condition.id,
            self.coerce(if_true, lowered),
            self.coerce(if_false, lowered),
        ];
        Ok(Val {
            id: self.emit(op::Select, lowered, &operands.map(Into::into)),
            ty,
        })
    }
}
