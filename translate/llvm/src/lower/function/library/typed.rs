//! Emits an instruction that has a [signature](signatures), fitting the arguments and the result to it.

use super::signatures::{self, Signature, Slot};
use crate::lower::Lowered;
use crate::lower::function::{Lowerer, Num, Val};
use crate::lower::types::shape_type;
use crate::tree::Sign;
use crate::types::{Shape, Ty};
use koine_spirv::attributes::Version;
use koine_spirv::grammar::{Capability, GroupOperation, MemorySemantics, Opcode, Scope, op};
use koine_spirv::instruction::Operand;

/// The shape of `slot` in a call whose own is `call`, if that settles it.
fn shape_of(slot: Slot, call: Shape) -> Option<Shape> {
    Some(match slot {
        Slot::Same | Slot::ToSame => call,
        Slot::Lane => call.lane(),
        Slot::Bools => call.bools(),
        Slot::Words | Slot::ToWords => call.ints(32),
        Slot::Bits => call.ints(call.width()),
        Slot::Halves => call.ints(call.width() / 2),
        Slot::Bool => Shape::BOOL,
        Slot::Ballot => Shape::WORD.times(4),
        Slot::Nothing | Slot::Index | Slot::Position | Slot::Operation | Slot::Cluster => {
            return None;
        }
        Slot::Word
        | Slot::Group
        | Slot::Scope
        | Slot::Semantics
        | Slot::ReadSemantics
        | Slot::WriteSemantics => Shape::WORD,
    })
}

/// Whether a kernel can have the constant `value` in `slot`.
fn is_allowed(slot: Slot, value: u32) -> bool {
    use MemorySemantics as M;
    let memory = M::SubgroupMemory | M::WorkgroupMemory | M::CrossWorkgroupMemory | M::ImageMemory;
    let has_order = |orders: &[M]| {
        value & !memory.0 == 0
            || [M::SequentiallyConsistent]
                .iter()
                .chain(orders)
                .any(|order| order.0 == value & !memory.0)
    };
    match slot {
        Slot::Group => matches!(Scope(value), Scope::Workgroup | Scope::Subgroup),
        Slot::Scope => value <= Scope::Invocation.0,
        Slot::ReadSemantics => has_order(&[M::Acquire]),
        Slot::WriteSemantics => has_order(&[M::Release]),
        _ => has_order(&[M::Acquire, M::Release, M::AcquireRelease]),
    }
}

impl Lowerer<'_, '_> {
    /// Emits `opcode`, and gives its result as a `result`.
    pub(in crate::lower::function) fn typed_instruction(
        &mut self,
        opcode: Opcode,
        result: Ty,
        arguments: &[Val],
    ) -> Lowered<Option<Val>> {
        let signature = signatures::of(opcode)
            .ok_or_else(|| self.error(format!("`{opcode}` is not supported")))?;
        let Signature {
            allows,
            operands: slots,
            ..
        } = signature;
        if arguments.len() != slots.len()
            && (slots.last() != Some(&Slot::Cluster) || arguments.len() + 1 != slots.len())
        {
            return Err(self.error(format!(
                "`{opcode}` takes {} operands, not {}",
                slots.len(),
                arguments.len()
            )));
        }
        let shape = self.call_shape(signature, result, arguments)?;
        let shape = [shape, shape.bools()]
            .into_iter()
            .take(if opcode.name().contains("Logical") {
                2
            } else {
                1
            })
            .find(|&shape| allows(shape))
            .ok_or_else(|| self.error(format!("`{opcode}` does not work on `{shape}`")))?;
        let is_clustered = slots.get(arguments.len() - 1) == Some(&Slot::Cluster);
        let operands = slots
            .iter()
            .zip(arguments)
            .map(|(&slot, &argument)| self.fit(slot, argument, shape, is_clustered));
        let operands = operands.collect::<Lowered<Vec<_>>>()?;
        self.add_needs(opcode, shape, arguments);
        let Some(natural) = shape_of(signature.result, shape) else {
            self.act(opcode, &operands);
            return Ok(None);
        };
        let value = self.emit_number(opcode, natural, &operands);
        Ok(Some(match result.shape() {
            // OpenCL's truth is 1 in a scalar, and every bit in a vector.
            Some(wanted) if natural.is_bool() && !wanted.is_float() => self
                .resize(
                    value,
                    wanted.width(),
                    if natural.lanes == 1 {
                        Sign::Unsigned
                    } else {
                        Sign::Signed
                    },
                )
                .into(),
            _ => value.into(),
        }))
    }

    fn call_shape(&self, signature: Signature, result: Ty, arguments: &[Val]) -> Lowered<Shape> {
        let mut telling = signature
            .operands
            .iter()
            .zip(arguments)
            .filter(|(slot, _)| matches!(slot, Slot::Same | Slot::Bools));
        let ty = match telling.next() {
            _ if signature.result == Slot::Same => result,
            Some((_, argument)) => argument.ty,
            None => Ty::Number(Shape::WORD),
        };
        ty.shape()
            .ok_or_else(|| self.mismatch(ty, "a number or a vector"))
    }

    fn fit(
        &mut self,
        slot: Slot,
        argument: Val,
        call: Shape,
        is_clustered: bool,
    ) -> Lowered<Operand> {
        let known = self
            .known(argument.id)
            .and_then(|bits| u32::try_from(bits).ok());
        let id = match (slot, shape_of(slot, call)) {
            (Slot::ToSame | Slot::ToWords, Some(pointee)) => {
                self.writable(argument, shape_type(self.context, pointee))?
                    .id
            }
            (
                Slot::Group
                | Slot::Scope
                | Slot::Semantics
                | Slot::ReadSemantics
                | Slot::WriteSemantics,
                _,
            ) => {
                self.expect(argument.ty, Ty::Number(Shape::WORD))?;
                let Some(value) = known else {
                    return Ok(argument.id.into());
                };
                let what = if matches!(slot, Slot::Group | Slot::Scope) {
                    "scope"
                } else {
                    "memory order"
                };
                self.shared.require(
                    is_allowed(slot, value),
                    &format!("this operation cannot have this {what}"),
                )?;
                return Ok(Operand::unsigned(self.context, value));
            }
            (Slot::Operation, _) => {
                let clustered = GroupOperation::ClusteredReduce.0;
                let operation = known.filter(|&value| {
                    if is_clustered {
                        value == clustered
                    } else {
                        value < clustered
                    }
                });
                return operation.map(Operand::Literal).ok_or_else(|| {
                    self.error("this is not a constant group operation that fits the operands")
                });
            }
            (Slot::Cluster, _) => {
                self.shared.require(
                    known.is_some_and(u32::is_power_of_two),
                    "a cluster's size must be a constant power of two",
                )?;
                self.as_int(argument)
                    .map(|size| self.native(size, Sign::Unsigned))?
                    .id
            }
            (_, Some(shape)) => self.fit_number(slot, argument, shape)?.id,
            (Slot::Position, _) => {
                let position = self.as_ints(argument)?;
                self.shared.require(
                    position.shape.lanes <= 3,
                    "a position in a group has at most three dimensions",
                )?;
                self.native(position, Sign::Unsigned).id
            }
            _ => {
                self.as_int(argument)
                    .map(|index| self.native(index, Sign::Unsigned))?
                    .id
            }
        };
        Ok(id.into())
    }

    fn fit_number(&mut self, slot: Slot, argument: Val, shape: Shape) -> Lowered<Num> {
        let mut value = self.as_number(argument)?;
        if shape.is_bool() && !value.shape.is_bool() && !value.shape.is_float() {
            value = self.compare_with(op::INotEqual, value, 0);
        } else if slot == Slot::Words && !value.shape.is_float() && value.shape.width() < 32 {
            value = self.resize(value, 32, Sign::Signed);
        }
        let value = self.broadcast(value, shape.lanes);
        self.expect(Ty::Number(value.shape), Ty::Number(shape))
            .map(|()| value)
    }

    /// What the specification asks for in prose.
    fn add_needs(&mut self, opcode: Opcode, shape: Shape, arguments: &[Val]) {
        use Capability as C;
        let is_wide = shape.width() == 64;
        match opcode {
            op::AtomicFAddEXT => self.shared.need(if is_wide {
                C::AtomicFloat64AddEXT
            } else {
                C::AtomicFloat32AddEXT
            }),
            op::AtomicFMinEXT | op::AtomicFMaxEXT => self.shared.need(if is_wide {
                C::AtomicFloat64MinMaxEXT
            } else {
                C::AtomicFloat32MinMaxEXT
            }),
            op::GroupNonUniformBroadcast if self.known(arguments[2].id).is_none() => {
                self.shared.need_version(Version::V1_5)
            }
            _ if is_wide && opcode.name().starts_with("Atomic") => {
                self.shared.need(C::Int64Atomics)
            }
            _ => {}
        }
    }
}
