//! Loads from built-in variables.
//!
//! LLVM IR declares one as a global, in any address space and with any width, and may cast and offset its address.
//! SPIR-V allows none of that, so such an address is only followed, up to the load that uses it.

use super::locals::{Binding, Locals};
use crate::lower::built_ins;
use crate::lower::function::emit::{Emitter, Num, ints, lanes};
use crate::lower::function::library::work_items;
use crate::lower::refusal::Refusal;
use crate::lower::steps::fixed_offset;
use crate::tree::{Cast, GlobalId, Instruction, Kind, Operand, Sign, Value};
use crate::types::Ty;
use koine_ir::limits::with_stack;

/// An address in a built-in variable.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BuiltInAddress {
    variable: GlobalId,
    offset: u64,
}

/// The address that `operand` is, if that is in a built-in variable.
pub(super) fn address(out: &Emitter, locals: &Locals, operand: &Operand) -> Option<BuiltInAddress> {
    match &operand.value {
        &Value::Global(variable) => {
            built_ins::declared_by(out.module, variable)?;
            Some(BuiltInAddress {
                variable,
                offset: 0,
            })
        }
        &Value::Local(local) => match locals.get(local)? {
            Binding::BuiltIn(address) => Some(address),
            _ => None,
        },
        Value::Expression(expression) => with_stack(|| derived_by(out, locals, expression)),
        _ => None,
    }
}

/// The same for the result of `instruction`.
pub(super) fn derived_by(
    out: &Emitter,
    locals: &Locals,
    instruction: &Instruction,
) -> Option<BuiltInAddress> {
    match instruction.kind {
        Kind::Cast(Cast::Bits | Cast::AddressSpace) => {
            address(out, locals, &instruction.operands[0])
        }
        Kind::ElementPointer => {
            let base = address(out, locals, &instruction.operands[0])?;
            let offset = base
                .offset
                .wrapping_add(fixed_offset(out.types, instruction)?);
            Some(BuiltInAddress {
                variable: base.variable,
                offset: offset & out.types.size.mask(),
            })
        }
        _ => None,
    }
}

pub(super) fn load(out: &mut Emitter, address: BuiltInAddress, ty: Ty) -> Result<Num, Refusal> {
    let declared = built_ins::declared_by(out.module, address.variable)
        .expect("the address is in a built-in variable");
    let mut value = work_items::load(out, built_ins::named(declared.name)?)?;
    let stride = u64::from(declared.shape.native_width() / 8);
    let first = address.offset / stride;
    let is_at_lane = address.offset.is_multiple_of(stride) && first < value.shape.lanes.into();
    let loaded = match ty {
        Ty::Number(shape)
            if is_at_lane && shape.scalar == declared.shape.scalar && !shape.is_float() =>
        {
            shape
        }
        _ => {
            return Err(Refusal::new(
                "a load from a built-in variable must read whole integer lanes of it",
            ));
        }
    };
    if first != 0 || loaded.lanes != value.shape.lanes {
        let first = first as u32;
        value = lanes::shuffle(
            out,
            value,
            value,
            &Vec::from_iter(first..first + loaded.lanes),
        );
    }
    Ok(ints::resize(out, value, loaded.width(), Sign::Unsigned))
}
