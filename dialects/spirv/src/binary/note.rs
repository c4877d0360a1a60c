//! The instructions that name or decorate an id.

use super::{Fault, Inst, for_each_piece};
use crate::grammar::{Decoration, op};
/// A name or decoration of an id or of one of its members.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Note<'w> {
    pub(crate) inst: Inst<'w>,
    pub(crate) target: u32,
    pub(crate) member: Option<u32>,
    /// The name, or the decoration and its parameters.
    pub(crate) words: &'w [u32],
}

impl Note<'_> {
    /// A name is checked here, since one whose target is dropped is never read.
    pub(super) fn checked(self) -> Result<Self, Fault> {
        if self.is_name() {
            for_each_piece(
                self.inst,
                &op::Name.operands()[1..],
                self.words,
                &mut |_| Ok(()),
            )?;
        }
        Ok(self)
    }

    /// Which decoration it is, if it is no name.
    pub(crate) fn decoration(&self) -> Decoration {
        Decoration(self.words.first().copied().unwrap_or(u32::MAX))
    }

    pub(crate) fn is_name(&self) -> bool {
        matches!(self.inst.opcode, op::Name | op::MemberName)
    }
}
