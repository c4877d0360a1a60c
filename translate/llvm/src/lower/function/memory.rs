//! Loads and stores that are not atomic.

use super::{Lowerer, Num, Val};
use crate::lower::Lowered;
use crate::lower::pointees::Node;
use crate::tree::{Access, Instruction, Sign};
use crate::types::{Shape, Ty};
use koine_ir::Type;
use koine_spirv::grammar::{MemoryAccess, op};
use koine_spirv::instruction::Operand::{self, Literal};
use koine_spirv::types::Pointer;

/// `operands`, and then the memory operands for `access`.
pub(super) fn with_access(operands: &[Operand], access: Access) -> Vec<Operand> {
    let flag = |is_set: bool, flag| if is_set { flag } else { MemoryAccess(0) };
    let flags = flag(access.is_volatile, MemoryAccess::Volatile)
        | flag(access.align.is_some(), MemoryAccess::Aligned);
    let literals = Some(flags.0)
        .filter(|&flags| flags != 0)
        .into_iter()
        .chain(access.align);
    operands
        .iter()
        .copied()
        .chain(literals.map(Literal))
        .collect()
}

impl<'a> Lowerer<'_, 'a> {
    pub(super) fn load_instruction(&mut self, instruction: &'a Instruction) -> Lowered<Val> {
        let operand = &instruction.operands[0];
        if let Some(place) = self.built_in_at(operand) {
            return self.load_built_in(place, instruction.ty).map(Val::from);
        }
        let address = self.address(operand)?;
        self.load(
            address,
            instruction.ty,
            instruction.access,
            self.node(instruction),
        )
    }

    pub(super) fn store_instruction(&mut self, instruction: &'a Instruction) -> Lowered {
        let value = self.operand(&instruction.operands[0])?;
        let address = self.address(&instruction.operands[1])?;
        self.store(address, value, instruction.access)
    }

    /// The shape of `ty`, if SPIR-V would not keep it at `address` in the bytes that LLVM does.
    /// A boolean has no size there, so it is one only where it was declared as one.
    fn odd_shape(&self, address: Val, ty: Ty) -> Option<Shape> {
        let holds_boolean = self
            .pointer_type(address)
            .is_ok_and(|pointer| pointer.pointee == Type::I1);
        ty.shape()
            .filter(|&shape| !(shape.is_native() || shape == Shape::BOOL && holds_boolean))
    }

    /// What `address` points to, if that is some pointer of the type `ty`. No cast of the address is needed then.
    fn held_pointer(&self, address: Val, ty: Ty) -> Lowered<Option<Type>> {
        let pointee = self.pointer_type(address)?.pointee;
        Ok(Pointer::of(self.context, pointee)
            .filter(|held| Ty::Pointer(held.storage_class) == ty)
            .map(|_| pointee))
    }

    /// `node` is that of the result.
    pub(super) fn load(
        &mut self,
        address: Val,
        ty: Ty,
        access: Access,
        node: Option<Node>,
    ) -> Lowered<Val> {
        if let Some(shape) = self.odd_shape(address, ty) {
            return self.load_bytes(address, shape, access).map(Val::from);
        }
        self.shared.check_layout(ty)?;
        let lowered = self
            .held_pointer(address, ty)?
            .map_or_else(|| self.shared.deduced(ty, node), Ok)?;
        let address = self.pointing_to(address, lowered)?;
        Ok(Val {
            id: self.emit(
                op::Load,
                lowered,
                &with_access(&[address.id.into()], access),
            ),
            ty,
        })
    }

    pub(super) fn store(&mut self, address: Val, value: Val, access: Access) -> Lowered {
        if let Some(shape) = self.odd_shape(address, value.ty) {
            return self.store_bytes(
                address,
                Num {
                    id: value.id,
                    shape,
                },
                access,
            );
        }
        self.shared.check_layout(value.ty)?;
        let lowered = self
            .held_pointer(address, value.ty)?
            .unwrap_or(self.type_of(value.id));
        let operands = [
            self.writable(address, lowered)?.id,
            self.coerce(value, lowered),
        ];
        self.act(op::Store, &with_access(&operands.map(Into::into), access));
        Ok(())
    }

    /// The integer that holds the packed bits of `shape`, and the address of each of its bytes.
    fn bytes_of(&mut self, address: Val, shape: Shape) -> Lowered<(Shape, Vec<Val>)> {
        self.shared.require(
            shape.bits() <= 64,
            "SPIR-V cannot keep a vector of so many packed bits in memory",
        )?;
        let first = self.pointing_to(address, Type::I8)?;
        let later = (1..shape.bits().div_ceil(8)).map(|offset| {
            let offset = self.word(offset);
            self.advance(first, offset)
        });
        Ok((
            Shape::int(shape.bits()),
            [first].into_iter().chain(later).collect(),
        ))
    }

    fn load_bytes(&mut self, address: Val, shape: Shape, access: Access) -> Lowered<Num> {
        let (packed, addresses) = self.bytes_of(address, shape)?;
        let mut whole = None;
        for (offset, address) in (0..).step_by(8).zip(addresses) {
            let byte = self.load(
                address,
                Ty::Number(Shape::BYTE),
                Access {
                    align: None,
                    ..access
                },
                None,
            )?;
            whole = Some(self.append_bits(
                whole,
                Num {
                    id: byte.id,
                    shape: Shape::BYTE,
                },
                offset,
                packed,
            ));
        }
        Ok(whole
            .and_then(|whole| self.reinterpret(whole, shape))
            .expect("the bytes hold as many bits as the shape"))
    }

    fn store_bytes(&mut self, address: Val, value: Num, access: Access) -> Lowered {
        let (packed, addresses) = self.bytes_of(address, value.shape)?;
        let whole = self
            .reinterpret(value, packed)
            .expect("the integer has as many bits as the shape");
        let whole = self.native(whole, Sign::Unsigned);
        for (offset, address) in (0..).step_by(8).zip(addresses) {
            let byte = self.bit_field(whole, offset, 8);
            self.store(
                address,
                byte.into(),
                Access {
                    align: None,
                    ..access
                },
            )?;
        }
        Ok(())
    }
}
