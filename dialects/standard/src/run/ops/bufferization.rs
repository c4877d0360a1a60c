//! The bufferization dialect. A tensor and a memref never share their elements here.

use super::memref::{do_nothing, element_of};
use super::{Table, table};
use crate::bufferization;
use crate::run::{Array, Datum, Fault, Machine, MemRef};
use crate::scalar::Scalar;
use koine_ir::Op;
use std::rc::Rc;

pub(super) const OPS: Table = table![
    bufferization::ToTensor => to_tensor,
    bufferization::ToBuffer => untyped copy_to_new_buffer,
    bufferization::Clone => untyped copy_to_new_buffer,
    bufferization::AllocTensor => alloc_tensor,
    bufferization::DeallocTensor => untyped do_nothing,
    bufferization::MaterializeInDestination => materialize,
    bufferization::Dealloc => dealloc,
];

fn to_tensor(op: bufferization::ToTensor<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let buffer = machine.memref(op.buffer())?;
    machine.spend_on(buffer.sizes())?;
    machine.set(op.result(), buffer.to_array()?);
    Ok(())
}

fn copy_to_new_buffer(op: Op<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let source = machine.get(op.operand(0)).clone();
    machine.spend_on(source.shape())?;
    let copy = MemRef::contiguous(element_of(op.result(0))?, source.shape())?;
    copy.fill_from(&*source.contents()?)?;
    machine.set_checked(op.result(0), copy)
}

fn alloc_tensor(
    op: bufferization::AllocTensor<'_>,
    machine: &mut Machine<'_>,
) -> Result<(), Fault> {
    let result = match op.copy() {
        Some(copied) => machine.get(copied).clone(),
        None => Array::filled(
            machine.new_shape(op.result(), op.sizes())?,
            Scalar::Unwritten,
        )?
        .into(),
    };
    machine.set(op.result(), result);
    Ok(())
}

fn materialize(
    op: bufferization::MaterializeInDestination<'_>,
    machine: &mut Machine<'_>,
) -> Result<(), Fault> {
    let source = machine.array(op.source())?;
    match op.result() {
        Some(result) => machine.set_checked(result, Datum::Array(source)),
        None => machine.memref(op.dest())?.fill_from(&source),
    }
}

fn dealloc(op: bufferization::Dealloc<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let mut owned: Vec<Rc<MemRef>> = Vec::new();
    for (memref, condition) in op.memrefs().zip(op.conditions()) {
        let memref = machine.memref(memref)?;
        if machine.is_true(condition)?
            && !owned.iter().any(|other| other.shares_buffer_with(&memref))
        {
            owned.push(memref);
        }
    }
    let mut freed = owned.clone();
    for (retained, result) in op.retained().zip(op.owned()) {
        let retained = machine.memref(retained)?;
        machine.set(
            result,
            Scalar::from(
                owned
                    .iter()
                    .any(|memref| memref.shares_buffer_with(&retained)),
            ),
        );
        freed.retain(|memref| !memref.shares_buffer_with(&retained));
    }
    for memref in freed {
        memref.free()?;
    }
    Ok(())
}
