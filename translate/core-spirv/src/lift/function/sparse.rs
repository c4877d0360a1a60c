//! Reads of sparse images. Core cannot say whether a texel is resident, but DXC uses these where nothing asks.

use super::Lifter;
use crate::lift::Lifted;
use crate::lift::refusal::lacks;
use koine_core::Build;
use koine_ir::{Op, ValueId};
use koine_spirv::grammar::{Opcode, StorageClass, op};
use koine_spirv::instruction::Operand;
use koine_spirv::types::{Pointer, constituent};

impl Lifter<'_, '_> {
    /// The struct of a residency code and of the texel that `plain` gives.
    ///
    /// The code is 0. Only `OpImageSparseTexelsResident` could give it a meaning, and that is refused.
    pub(super) fn sparse_read(&mut self, plain: Opcode) -> Lifted<ValueId> {
        let source = self.current.op;
        if let Some(user) = source
            .result(0)
            .users()
            .find(|&user| self.needs_residency(user))
        {
            let error = self.error(lacks("the residency of sparse images"));
            return Err(error.with_label(user.location(), "it is used here"));
        }
        let pair = self.current.ty;
        let code = self.expect(constituent(self.context, pair, 0), "its result is no pair")?;
        self.current.ty =
            self.expect(constituent(self.context, pair, 1), "its result is no pair")?;
        self.current.opcode = plain;
        let texel = self.action()?;
        let code = self.lift_type(code)?;
        let code = self.builder.zero(code);
        self.compose(pair, &[code, texel])
    }

    /// Whether `user`, which takes the struct, does more with the code than to put it in a variable of its own.
    fn needs_residency(&mut self, user: Op<'_>) -> bool {
        match self.bench.instructions.decode(user) {
            Some(extract) if extract.opcode == op::CompositeExtract => {
                let takes_code = extract.operands.get(1) == Some(&Operand::Literal(0));
                takes_code && !user.result(0).users().all(|next| self.only_keeps(next))
            }
            _ => !self.only_keeps(user),
        }
    }

    fn only_keeps(&mut self, user: Op<'_>) -> bool {
        if self.bench.instructions.opcode(user) != Some(op::Store) {
            return self.is_ignored(user);
        }
        let class =
            Pointer::of(self.context, user.operand(0).ty()).map(|pointer| pointer.storage_class);
        matches!(class, Some(StorageClass::Function | StorageClass::Private))
    }
}
