//! Core scans only sums and products. Any other scan is a loop that asks each invocation for its value.

use super::Lifter;
use crate::lift::refusal::lacks_named;
use crate::lift::{Lifted, opcodes};
use koine_core::Build;
use koine_core::builtins::{Binary, Builtin, Compare, Math, Subgroup};
use koine_core::ops::{Continue, ExitLoop, Loop};
use koine_core::types::{Scalar, Shape};
use koine_ir::{Type, ValueId};
use koine_spirv::grammar::GroupOperation;

impl Lifter<'_, '_> {
    /// The scan of operand `index`.
    pub(super) fn scan(&mut self, operation: GroupOperation, index: usize) -> Lifted<ValueId> {
        let found = opcodes::subgroup(self.current.opcode, Some(GroupOperation::Reduce));
        let (reduction, reading) =
            found.ok_or_else(|| self.error(lacks_named("group operation", operation)))?;
        let is_signed = self.is_read_as_signed(reading, index)?;
        let mut value = self.value_read_as(index, is_signed)?;
        if self.shape(value)?.scalar.is_bool() {
            value = self.convert(value, Scalar::U32);
        }
        let (combine, identity) = self.step_of(reduction, self.shape(value)?)?;
        let comes_first = if operation == GroupOperation::InclusiveScan {
            Compare::Le
        } else {
            Compare::Lt
        };
        let yes = self.builder.constant(true);
        let active = self.apply(Subgroup::Ballot, &[yes]);
        let own = self.invocation()?;
        let size = self.subgroup_size()?;
        let ty = self.type_of(value);
        // Every invocation goes all the way round, since one that had left could not be asked.
        let (block, ()) = self.nested(|this, block| {
            let location = this.current.op.location();
            let lane = this
                .builder
                .body_mut()
                .add_argument(block, Type::UI32, location);
            let so_far = this.builder.body_mut().add_argument(block, ty, location);
            let is_done = this.apply(Compare::Ge, &[lane, size]);
            this.builder.if_then(is_done, |builder| {
                ExitLoop::build(builder, &[so_far]);
            });
            let other = this.apply(Subgroup::Shuffle, &[value, lane]);
            let bit = this.ballot_bit(active, lane)?;
            let is_active = this.apply_with(Compare::Ne, bit, 0)?;
            let is_before = this.apply(comes_first, &[lane, own]);
            let counts = this.apply(Binary::And, &[is_active, is_before]);
            let combined = this.apply(combine, &[so_far, other]);
            let so_far = this.apply(Math::Select, &[counts, combined, so_far]);
            let next = this.apply_with(Binary::Add, lane, 1)?;
            Continue::build(&mut this.builder, &[next, so_far]);
            Ok(())
        })?;
        let first = self.builder.constant(0_u32);
        let op = Loop::build(&mut self.builder, &[first, identity], &[ty]);
        self.attach(op, 0, block);
        Ok(self.builder.body().result(op, 0))
    }

    /// The op that `reduction` combines two values with, and the value that it starts from.
    fn step_of(&mut self, reduction: Subgroup, shape: Shape) -> Lifted<(Builtin, ValueId)> {
        let is_float = shape.scalar.is_float();
        let (least, greatest) = shape.scalar.range();
        Ok(match reduction {
            Subgroup::Min if is_float => (
                Math::Min.into(),
                self.builder.splat_float(shape, f64::INFINITY),
            ),
            Subgroup::Max if is_float => (
                Math::Max.into(),
                self.builder.splat_float(shape, f64::NEG_INFINITY),
            ),
            Subgroup::Min => (Math::Min.into(), self.builder.splat_int(shape, greatest)),
            Subgroup::Max => (Math::Max.into(), self.builder.splat_int(shape, least)),
            Subgroup::And => (Binary::And.into(), self.builder.splat_int(shape, -1)),
            Subgroup::Or => (Binary::Or.into(), self.builder.splat_int(shape, 0)),
            Subgroup::Xor => (Binary::Xor.into(), self.builder.splat_int(shape, 0)),
            _ => return self.expect(None, "it is no scan"),
        })
    }
}
