//! Memory is bytes, laid out as the types say, so the host's buffers are used as they are.

use super::{Datum, HostSlot};
use crate::Number;
use crate::types::{CoreType, Layout, Scalar, element, element_count};
use koine_ir::limits::with_stack;
use koine_ir::{Context, Diagnostic, Op, Type};
use std::collections::BTreeMap;

/// How many bytes the variables of one run may take together.
pub(super) const VARIABLE_BYTES: u64 = 256 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Object {
    Host(HostSlot),
    Variable(u32),
    /// A device address that is in no buffer.
    Stray(u64),
    /// A device address that is not a multiple of what its pointer promises.
    Misaligned {
        address: u64,
        align: u32,
    },
}

/// A place in the memory of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    object: Object,
    offset: u32,
}

impl Address {
    pub(super) fn host(slot: HostSlot) -> Self {
        Self {
            object: Object::Host(slot),
            offset: 0,
        }
    }

    pub(super) fn is_host(self) -> bool {
        !matches!(self.object, Object::Variable(_))
    }

    /// An offset that saturates lies beyond every object.
    pub(super) fn plus(self, bytes: u64) -> Self {
        let offset = u32::try_from(u64::from(self.offset) + bytes).unwrap_or(u32::MAX);
        Self { offset, ..self }
    }
}

pub(super) struct Memory<'h> {
    host: &'h mut BTreeMap<HostSlot, Vec<u8>>,
    variables: Vec<Vec<u8>>,
    free: Vec<u32>,
    used: u64,
}

impl<'h> Memory<'h> {
    pub(super) fn new(host: &'h mut BTreeMap<HostSlot, Vec<u8>>) -> Self {
        Self {
            host,
            variables: Vec::new(),
            free: Vec::new(),
            used: 0,
        }
    }

    /// Where a [device address](super::Interpreter::address) leads. A bad one is an error only once it is accessed.
    pub(super) fn at(&self, address: u64, align: u32) -> Address {
        let slot = ((address >> 32) as u32).checked_sub(1);
        let slot = slot.map(|binding| HostSlot::Buffer {
            group: binding >> 16,
            number: binding & 0xffff,
        });
        let object = match slot {
            _ if !address.is_multiple_of(align.into()) => Object::Misaligned { address, align },
            Some(slot) if self.host.contains_key(&slot) => Object::Host(slot),
            _ => Object::Stray(address),
        };
        Address {
            object,
            offset: address as u32,
        }
    }

    /// A variable of zeros, unless that would pass the limit.
    pub(super) fn allocate(&mut self, size: u64) -> Option<Address> {
        if self.used + size > VARIABLE_BYTES {
            return None;
        }
        self.used += size;
        let index = self.free.pop().unwrap_or(self.variables.len() as u32);
        let bytes = vec![0; size as usize];
        match self.variables.get_mut(index as usize) {
            Some(reused) => *reused = bytes,
            None => self.variables.push(bytes),
        }
        Some(Address {
            object: Object::Variable(index),
            offset: 0,
        })
    }

    pub(super) fn release(&mut self, address: Address) {
        if let Object::Variable(index) = address.object {
            self.used -= std::mem::take(&mut self.variables[index as usize]).len() as u64;
            self.free.push(index);
        }
    }

    /// The bytes from `address` to the end of its object.
    pub(super) fn tail(&mut self, address: Address) -> &mut [u8] {
        let object = match address.object {
            Object::Host(slot) => self.host.get_mut(&slot),
            Object::Variable(index) => self.variables.get_mut(index as usize),
            Object::Stray(_) | Object::Misaligned { .. } => None,
        };
        object
            .and_then(|bytes| bytes.get_mut(address.offset as usize..))
            .unwrap_or_default()
    }

    /// `None` if it is out of bounds, or `ty` holds what has no bytes.
    pub(super) fn read(&mut self, context: &Context, address: Address, ty: Type) -> Option<Datum> {
        if let Some(scalar) = stored_scalar(context, ty) {
            let bytes = self.tail(address).get(..scalar.size() as usize)?;
            return Some(Number::from_bytes(scalar, bytes).into());
        }
        let mut elements = Vec::new();
        for index in 0..element_count(context, ty)? {
            let part = element(context, ty, index)?;
            elements.push(with_stack(|| {
                self.read(context, address.plus(part.offset), part.ty)
            })?);
        }
        Some(Datum::Composite(elements.into()))
    }

    /// `None` where [`read`](Self::read) would give that.
    pub(super) fn write(
        &mut self,
        context: &Context,
        address: Address,
        ty: Type,
        value: &Datum,
    ) -> Option<()> {
        if let Some(scalar) = stored_scalar(context, ty) {
            let size = scalar.size() as usize;
            let bytes = value.as_number()?.bits().to_le_bytes();
            let target = self.tail(address).get_mut(..size)?;
            target.copy_from_slice(&bytes[..size]);
            return Some(());
        }
        for index in 0..element_count(context, ty)? {
            let part = element(context, ty, index)?;
            let value = value.lane(index as usize);
            with_stack(|| self.write(context, address.plus(part.offset), part.ty, value))?;
        }
        Some(())
    }

    /// Why `op` could not read or write a `ty` at `address`.
    pub(super) fn fault(&mut self, op: Op<'_>, address: Address, ty: Type) -> Diagnostic {
        let size = Layout::of(op.context(), ty).size as usize;
        match self.check_bound(op, address) {
            Err(unbound) if size > 0 => unbound,
            _ if size > self.tail(address).len() => op.error(format_args!(
                "accesses {size} bytes at offset {}, past the end of the buffer",
                address.offset
            )),
            _ => op.error(format_args!(
                "accesses a `{}`, which cannot be interpreted",
                ty.display(op.context())
            )),
        }
    }

    pub(super) fn check_bound(&self, op: Op<'_>, address: Address) -> Result<(), Diagnostic> {
        match address.object {
            Object::Host(slot) if self.host.contains_key(&slot) => Ok(()),
            Object::Host(HostSlot::Buffer { group, number }) => Err(op.error(format_args!(
                "needs a buffer at the binding {group}:{number}"
            ))),
            Object::Host(HostSlot::PushConstants) => Err(op.error("needs the push constants")),
            Object::Variable(_) => Ok(()),
            Object::Stray(address) => Err(op
                .error(format_args!(
                    "goes through the address {address:#x}, which is in no buffer"
                ))
                .with_help("the buffer at the binding G:N starts at (G * 2^16 + N + 1) * 2^32")),
            Object::Misaligned { address, align } => Err(op.error(format_args!(
                "goes through the address {address:#x}, which is not aligned to {align}"
            ))),
        }
    }
}

fn stored_scalar(context: &Context, ty: Type) -> Option<Scalar> {
    match CoreType::of(context, ty)? {
        CoreType::Scalar(scalar) | CoreType::Atomic(scalar) => Some(scalar),
        _ => None,
    }
}
