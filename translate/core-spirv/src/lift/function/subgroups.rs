//! Subgroup instructions. What they do with a ballot, core does with plain integers.

use super::Lifter;
use crate::lift::refusal::{lacks, lacks_named};
use crate::lift::survey::is_subgroup_instruction;
use crate::lift::{Lifted, opcodes};
use koine_core::builtins::{Binary, Bits, Compare, Geometry, Math, Subgroup, Unary};
use koine_core::types::Scalar;
use koine_core::{Build, ConstantValue, Number};
use koine_ir::ValueId;
use koine_spirv::grammar::{BuiltIn, GroupOperation, Scope, op};

impl Lifter<'_, '_> {
    pub(super) fn subgroup(&mut self) -> Lifted<Option<ValueId>> {
        let opcode = self.current.opcode;
        let has_scope = opcode
            .operands()
            .first()
            .is_some_and(|row| row.name == "execution");
        let operation = self.literal(1).filter(|_| has_scope).map(GroupOperation);
        if !is_subgroup_instruction(opcode) {
            return Ok(None);
        } else if has_scope && Scope(self.word(0)?) != Scope::Subgroup {
            return Err(self.error(lacks("a group other than the subgroup")));
        }
        // The position of the first value.
        let first = usize::from(has_scope) + usize::from(operation.is_some());
        let value = match opcode {
            op::GroupNonUniformAllEqual | op::SubgroupAllEqualKHR => self.all_equal(first)?,
            op::GroupNonUniformInverseBallot => {
                let own = self.invocation()?;
                let ballot = self.value_as(1, Scalar::U32)?;
                self.ballot_bit(ballot, own)?
            }
            op::GroupNonUniformBallotBitExtract => {
                let bit = self.value_as(2, Scalar::U32)?;
                let ballot = self.value_as(1, Scalar::U32)?;
                self.ballot_bit(ballot, bit)?
            }
            op::GroupNonUniformBallotBitCount => self.ballot_count(operation)?,
            op::GroupNonUniformBallotFindLSB => self.ballot_find(Bits::FirstTrailingBit)?,
            op::GroupNonUniformBallotFindMSB => self.ballot_find(Bits::FirstLeadingBit)?,
            op::GroupNonUniformRotateKHR => self.rotate()?,
            op::GroupNonUniformQuadSwap => {
                let swaps = [
                    Subgroup::QuadSwapX,
                    Subgroup::QuadSwapY,
                    Subgroup::QuadSwapDiagonal,
                ];
                let swap = self.word(2).and_then(|index| {
                    self.expect(swaps.get(index as usize), "it has no direction")
                })?;
                self.value(1)
                    .and_then(|value| self.exchange(*swap, value, None))?
            }
            _ => match (opcodes::subgroup(opcode, operation), operation) {
                (Some((Subgroup::Elect, _)), _) => self.apply(Subgroup::Elect, &[]),
                (Some((function, reading)), _) => {
                    let is_signed = self.is_read_as_signed(reading, first)?;
                    let value = self.value_read_as(first, is_signed)?;
                    let other = (self.operand_count() > first + 1)
                        .then(|| self.value_as(first + 1, Scalar::U32))
                        .transpose()?;
                    self.exchange(function, value, other)?
                }
                (
                    None,
                    Some(
                        operation @ (GroupOperation::InclusiveScan | GroupOperation::ExclusiveScan),
                    ),
                ) => self.scan(operation, first)?,
                (None, Some(operation)) => {
                    return Err(self.error(lacks_named("group operation", operation)));
                }
                (None, None) => return Ok(None),
            },
        };
        self.as_result(value).map(Some)
    }

    /// Core's invocations exchange only numbers, so a bool goes as one.
    fn exchange(
        &mut self,
        function: Subgroup,
        value: ValueId,
        other: Option<ValueId>,
    ) -> Lifted<ValueId> {
        let is_vote = matches!(function, Subgroup::Ballot | Subgroup::All | Subgroup::Any);
        let value = if self.shape(value)?.scalar.is_bool() && !is_vote {
            self.convert(value, Scalar::U32)
        } else {
            value
        };
        Ok(self.apply(function, &Vec::from_iter([value].into_iter().chain(other))))
    }

    fn all_equal(&mut self, index: usize) -> Lifted<ValueId> {
        let value = self.value(index)?;
        let first = self.exchange(Subgroup::BroadcastFirst, value, None)?;
        let first = self.adapt(first, self.type_of(value));
        let lanes = self.apply(Compare::Eq, &[value, first]);
        let is_equal = self.apply(Geometry::All, &[lanes]);
        Ok(self.apply(Subgroup::All, &[is_equal]))
    }

    fn rotate(&mut self) -> Lifted<ValueId> {
        let value = self.value(1)?;
        let delta = self.value_as(2, Scalar::U32)?;
        let own = self.invocation()?;
        let size = if self.operand_count() > 3 {
            self.value_as(3, Scalar::U32)?
        } else {
            self.subgroup_size()?
        };
        let moved = self.apply(Binary::Add, &[own, delta]);
        let inside = self.apply_with(Binary::Sub, size, 1)?;
        let outside = self.apply(Unary::Complement, &[inside]);
        let parts = [
            self.apply(Binary::And, &[moved, inside]),
            self.apply(Binary::And, &[own, outside]),
        ];
        let source = self.apply(Binary::Or, &parts);
        self.exchange(Subgroup::Shuffle, value, Some(source))
    }

    pub(super) fn invocation(&mut self) -> Lifted<ValueId> {
        self.global(self.globals()?.1.subgroup_invocation)
            .and_then(|input| self.load(input))
    }

    pub(super) fn subgroup_size(&mut self) -> Lifted<ValueId> {
        self.global(self.globals()?.1.subgroup_size)
            .and_then(|input| self.load(input))
    }

    /// The number of the first bit in each word of a ballot.
    fn first_bits(&mut self) -> ValueId {
        let value = ConstantValue::lanes(self.context, &[0_i32, 32, 64, 96].map(Number::from));
        koine_core::ops::Constant::build(
            &mut self.builder,
            Scalar::I32.lanes(4).ty(self.context),
            value,
        )
    }

    /// The ballot of the first `count` invocations.
    fn below(&mut self, count: ValueId) -> Lifted<ValueId> {
        let count = self.convert(count, Scalar::I32);
        let counts = self.builder.broadcast(count, 4);
        let first_bits = self.first_bits();
        let left = self.apply(Binary::Sub, &[counts, first_bits]);
        let in_word = self
            .apply_with(Math::Max, left, 0)
            .and_then(|bits| self.apply_with(Math::Min, bits, 31))?;
        let full = self.builder.splat_int(Scalar::U32.lanes(4), -1);
        let above = self.apply(Binary::Shl, &[full, in_word]);
        let partial = self.apply(Unary::Complement, &[above]);
        let is_full = self.apply_with(Compare::Gt, left, 31)?;
        Ok(self.apply(Math::Select, &[is_full, full, partial]))
    }

    pub(super) fn subgroup_mask(&mut self, mask: BuiltIn) -> Lifted<ValueId> {
        let own = self.invocation()?;
        let (start, end) = match mask {
            BuiltIn::SubgroupLtMask => (None, own),
            BuiltIn::SubgroupLeMask => (None, self.apply_with(Binary::Add, own, 1)?),
            BuiltIn::SubgroupEqMask => (Some(own), self.apply_with(Binary::Add, own, 1)?),
            BuiltIn::SubgroupGeMask => (Some(own), self.subgroup_size()?),
            _ => (
                Some(self.apply_with(Binary::Add, own, 1)?),
                self.subgroup_size()?,
            ),
        };
        let up_to_end = self.below(end)?;
        let up_to_start = start.map(|start| self.below(start)).transpose()?;
        Ok(up_to_start.map_or(up_to_end, |skipped| {
            self.apply(Binary::Xor, &[up_to_end, skipped])
        }))
    }

    pub(super) fn ballot_bit(&mut self, ballot: ValueId, bit: ValueId) -> Lifted<ValueId> {
        let index = self.apply_with(Binary::Shr, bit, 5)?;
        let word = self.builder.access(ballot, &[index]);
        let place = self.apply_with(Binary::And, bit, 31)?;
        let shifted = self.apply(Binary::Shr, &[word, place]);
        self.apply_with(Binary::And, shifted, 1)
    }

    /// Operand `index`, without the bits that are not in `mask`. With none, those of the subgroup count.
    fn masked_ballot(&mut self, index: usize, mask: Option<BuiltIn>) -> Lifted<ValueId> {
        let mask = match mask {
            Some(mask) => self.subgroup_mask(mask)?,
            None => self.subgroup_size().and_then(|size| self.below(size))?,
        };
        let ballot = self.value_as(index, Scalar::U32)?;
        Ok(self.apply(Binary::And, &[ballot, mask]))
    }

    fn ballot_count(&mut self, operation: Option<GroupOperation>) -> Lifted<ValueId> {
        let mask = match operation {
            Some(GroupOperation::InclusiveScan) => Some(BuiltIn::SubgroupLeMask),
            Some(GroupOperation::ExclusiveScan) => Some(BuiltIn::SubgroupLtMask),
            _ => None,
        };
        let ballot = self.masked_ballot(2, mask)?;
        let counts = self.apply(Bits::CountOneBits, &[ballot]);
        self.fold_words(Binary::Add.into(), counts)
    }

    /// A word with no bit gives all ones, which as unsigned is above any position and as signed below.
    fn ballot_find(&mut self, function: Bits) -> Lifted<ValueId> {
        let (scalar, best) = if function == Bits::FirstTrailingBit {
            (Scalar::U32, Math::Min)
        } else {
            (Scalar::I32, Math::Max)
        };
        let ballot = self.masked_ballot(1, None)?;
        let parts = [self.apply(function, &[ballot]), self.first_bits()]
            .map(|part| self.convert(part, scalar));
        let positions = self.apply(Binary::Or, &parts);
        self.fold_words(best.into(), positions)
    }

    fn fold_words(
        &mut self,
        builtin: koine_core::builtins::Builtin,
        words: ValueId,
    ) -> Lifted<ValueId> {
        let first = self.lanes(words, 0, 1)?;
        (1..4).try_fold(first, |all, index| {
            self.lanes(words, index, 1)
                .map(|word| self.apply(builtin, &[all, word]))
        })
    }
}
