//! Records what the op of an extended instruction does not say by its name.

use crate::attributes::{FORWARD_REFS, IMPORT};
use crate::binary::{Inst, Resolved};
use crate::grammar::op;
use koine_ir::{Attr, NewOp};
pub(super) fn mark_extended(op: &mut NewOp<'_>, inst: Inst<'_>, resolved: &Resolved<'_, '_>) {
    if let Some(import) = resolved.import
        && !import.is_usual_for(resolved.opcode)
    {
        op.attr(IMPORT, Attr::string(op.context(), &import.name));
    }
    if inst.opcode == op::ExtInstWithForwardRefsKHR {
        op.attr(FORWARD_REFS, Attr::UNIT);
    }
}
