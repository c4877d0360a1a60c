//! Reads built-in variables.
//!
//! LLVM IR declares one as a global, in any address space and with any width, and may cast and offset its address.
//! SPIR-V allows none of that, so such an address is only followed, up to the load that uses it.

use super::{Binding, Lowerer, Num};
use crate::lower::steps::fixed_offset;
use crate::lower::{Lowered, built_ins};
use crate::tree::{Cast, Instruction, Kind, Operand, Sign, Value};
use crate::types::{Shape, Ty};
use koine_ir::Attr;
use koine_ir::limits::with_stack;
use koine_spirv::grammar::{BuiltIn, op};

/// An address in a built-in variable.
#[derive(Clone, Copy, Debug)]
pub(super) struct BuiltInPlace<'a> {
    name: &'a str,
    declared: Shape,
    offset: u64,
}

impl<'a> Lowerer<'_, 'a> {
    pub(super) fn built_in_at(&self, operand: &Operand) -> Option<BuiltInPlace<'a>> {
        match &operand.value {
            &Value::Global(id) => {
                self.shared
                    .as_built_in(id)
                    .map(|(name, declared)| BuiltInPlace {
                        name,
                        declared,
                        offset: 0,
                    })
            }
            Value::Local(local) => match self.bindings[local.0]? {
                Binding::BuiltIn(place) => Some(place),
                _ => None,
            },
            Value::Expression(expression) => with_stack(|| self.built_in_derived_by(expression)),
            _ => None,
        }
    }

    /// The result of `instruction`, if that is an address in a built-in variable.
    pub(super) fn built_in_derived_by(
        &self,
        instruction: &Instruction,
    ) -> Option<BuiltInPlace<'a>> {
        match instruction.kind {
            Kind::Cast(Cast::Bits | Cast::AddressSpace) => {
                self.built_in_at(&instruction.operands[0])
            }
            Kind::ElementPointer => {
                let base = self.built_in_at(&instruction.operands[0])?;
                let offset = base
                    .offset
                    .wrapping_add(fixed_offset(self.types, instruction)?)
                    & self.types.size.mask();
                Some(BuiltInPlace { offset, ..base })
            }
            _ => None,
        }
    }

    pub(super) fn load_built_in(
        &mut self,
        BuiltInPlace {
            name,
            declared,
            offset,
        }: BuiltInPlace<'_>,
        ty: Ty,
    ) -> Lowered<Num> {
        let value = self.read_built_in(self.shared.built_in_named(name)?)?;
        let stride = u64::from(declared.native_width() / 8);
        let is_at_lane =
            offset.is_multiple_of(stride) && offset / stride < value.shape.lanes.into();
        let loaded = ty
            .shape()
            .filter(|loaded| is_at_lane && loaded.scalar == declared.scalar && !loaded.is_float());
        let loaded = loaded.ok_or_else(|| {
            self.error("a load from a built-in variable must read whole integer lanes of it")
        })?;
        let first = (offset / stride) as u32;
        let is_whole = first == 0 && loaded.lanes == value.shape.lanes;
        let lanes = if is_whole {
            value
        } else {
            self.shuffle(value, value, &Vec::from_iter(first..first + loaded.lanes))
        };
        Ok(self.resize(lanes, loaded.width(), Sign::Unsigned))
    }

    /// The whole of `built_in`, in the shape that OpenCL has for it.
    pub(super) fn read_built_in(&mut self, built_in: BuiltIn) -> Lowered<Num> {
        let (shape, ty) = self.shared.built_in(built_in, self.id)?;
        let address = self.address_of(
            Attr::symbol(self.context, built_ins::symbol(self.context, built_in)),
            ty,
        );
        Ok(self.emit_number(op::Load, shape, &[address.into()]))
    }
}
