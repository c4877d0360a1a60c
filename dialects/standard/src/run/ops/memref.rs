//! The memref ops that allocate, read and write.

use super::{Table, control, dimension_size, elementwise, rank, table, tensor};
use crate::common::{Layout, Shaped, tensor_type};
use crate::memref;
use crate::run::array::row_major_strides;
use crate::run::memory::{Element, Origin};
use crate::run::{Action, Datum, Fault, Machine, MemRef, Point};
use crate::scalar::Function;
use koine_ir::{Attr, AttrKind, Op, Value};
use std::cell::Cell;
use std::rc::Rc;

pub(super) const OPS: Table = table![
    memref::Load => prepared load,
    memref::Store => prepared store,
    memref::Alloc => untyped allocate,
    memref::Alloca => untyped allocate,
    memref::Dealloc => dealloc,
    memref::Realloc => realloc,
    memref::AllocaScope => alloca_scope,
    memref::Copy => copy,
    memref::Prefetch => untyped do_nothing,
    memref::GetGlobal => get_global,
    memref::Dim => untyped dimension_size,
    memref::Rank => untyped rank,
    memref::ExtractStridedMetadata => metadata,
    memref::ExtractAlignedPointerAsIndex => address,
    memref::AtomicRmw => atomic,
    memref::GenericAtomicRmw => generic_atomic,
    memref::DmaStart => start_copy,
    memref::DmaWait => untyped do_nothing,
];

fn load(op: memref::Load<'_>) -> Option<Action<'_>> {
    let memref = op.memref();
    let indices = op.indices();
    let result = op.result();
    Some(Box::new(move |machine| {
        let element = machine
            .get(memref)
            .memref()?
            .load(&machine.indices(indices.clone())?)?;
        machine.set(result, element);
        Ok(())
    }))
}

fn store(op: memref::Store<'_>) -> Option<Action<'_>> {
    let value = op.value();
    let memref = op.memref();
    let indices = op.indices();
    Some(Box::new(move |machine| {
        machine
            .get(memref)
            .memref()?
            .store(&machine.indices(indices.clone())?, machine.get(value))
    }))
}

pub(super) fn do_nothing(_: Op<'_>, _: &mut Machine<'_>) -> Result<(), Fault> {
    Ok(())
}

pub(super) fn element_of(memref: Value<'_>) -> Result<Element, Fault> {
    Element::of(memref.context(), Shaped::of_value(memref).element)
}

fn allocate(op: Op<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let result = op.result(0);
    let sizes = machine.new_shape(result, op.operand_group(0))?;
    let placement = place(result, &sizes, &machine.indices(op.operand_group(1))?)?;
    let is_on_stack = op.is(memref::Alloca::DEF);
    let origin = if is_on_stack {
        Origin::Stack
    } else {
        Origin::Heap
    };
    let is_live = if is_on_stack {
        machine.stack()
    } else {
        Rc::new(Cell::new(true))
    };
    let memref = MemRef::allocate(
        element_of(result)?,
        placement.offset,
        sizes,
        placement.strides,
        origin,
        is_live,
    )?;
    machine.set(result, memref);
    Ok(())
}

/// A layout whose numbers are all known.
struct Placement {
    offset: i64,
    strides: Point,
}

/// The layout of a new memref, given a value for each symbol of that.
fn place(memref: Value<'_>, sizes: &[i64], symbols: &[i64]) -> Result<Placement, Fault> {
    let context = memref.context();
    let ty = Shaped::of_value(memref);
    match ty.layout.map(|layout| layout.kind(context)) {
        Some(AttrKind::Strided { strides, offset }) => {
            let mut symbols = symbols.iter().copied();
            let mut known = |number: &Option<i64>| number.or_else(|| symbols.next()).unwrap_or(0);
            Ok(Placement {
                offset: known(offset),
                strides: strides.iter().map(known).collect(),
            })
        }
        Some(AttrKind::AffineMap(map)) if Layout::of(context, &ty).is_some() => {
            let position = |point: &[i64]| map.results[0].evaluate(point, symbols).unwrap_or(0);
            let mut point = vec![0; sizes.len()];
            let offset = position(&point);
            let mut strides = Point::new();
            for dimension in 0..sizes.len() {
                point[dimension] = 1;
                strides.push(position(&point).wrapping_sub(offset));
                point[dimension] = 0;
            }
            Ok(Placement { offset, strides })
        }
        // No op can tell where the elements of any other layout are.
        _ => Ok(Placement {
            offset: 0,
            strides: row_major_strides(sizes),
        }),
    }
}

fn dealloc(op: memref::Dealloc<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    machine.memref(op.memref())?.free()
}

fn realloc(op: memref::Realloc<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let old = machine.memref(op.source())?;
    let new = MemRef::contiguous(
        old.element.clone(),
        &machine.new_shape(op.result(), op.operand_group(1))?,
    )?;
    let kept = |memref: &MemRef| {
        MemRef::clone(memref).with_layout(0, &[old.sizes[0].min(new.sizes[0])], &[1])
    };
    kept(&new).fill_from(&kept(&old).to_array()?)?;
    old.free()?;
    machine.set(op.result(), new);
    Ok(())
}

fn alloca_scope<'m>(op: memref::AllocaScope<'m>, machine: &mut Machine<'m>) -> Result<(), Fault> {
    machine.with_own_stack(|machine| control::run_once(*op, 0, machine))
}

fn copy(op: memref::Copy<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let source = machine.memref(op.source())?;
    machine.spend_on(source.sizes())?;
    machine.memref(op.target())?.fill_from(&source.to_array()?)
}

fn get_global(op: memref::GetGlobal<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let name = op.global();
    if !machine.globals.contains_key(&name) {
        let global =
            memref::Global::of(machine.symbol(name)?).ok_or("refers to what is not a global")?;
        let initial = global
            .initial_value()
            .ok_or("refers to a global that is defined elsewhere")?;
        let ty = Shaped::of_value(op.result());
        let sizes = machine.new_shape(op.result(), op.operands())?;
        let placement = place(op.result(), &sizes, &[])?;
        let is_live = Rc::new(Cell::new(true));
        let memref = MemRef::allocate(
            element_of(op.result())?,
            placement.offset,
            sizes,
            placement.strides,
            Origin::Global,
            is_live,
        )?;
        if initial != Attr::UNIT {
            let contents = Datum::of_constant(
                op.context(),
                initial,
                tensor_type(op.context(), &ty.sizes(), ty.element),
            )?;
            memref.fill_from(contents.array()?)?;
        }
        if global.is_constant() {
            memref.set_origin(Origin::Constant);
        }
        machine.globals.insert(name, Rc::new(memref));
    }
    machine.set(op.result(), Datum::MemRef(machine.globals[&name].clone()));
    Ok(())
}

fn metadata(
    op: memref::ExtractStridedMetadata<'_>,
    machine: &mut Machine<'_>,
) -> Result<(), Fault> {
    let source = machine.memref(op.source())?;
    machine.set(op.base(), MemRef::clone(&source).with_layout(0, &[], &[]));
    machine.set_index(op.offset(), source.offset);
    for (result, &number) in op
        .sizes_and_strides()
        .zip(source.sizes.iter().chain(&source.strides))
    {
        machine.set_index(result, number);
    }
    Ok(())
}

fn address(
    op: memref::ExtractAlignedPointerAsIndex<'_>,
    machine: &mut Machine<'_>,
) -> Result<(), Fault> {
    let address = machine.memref(op.source())?.address(&mut machine.addressed);
    machine.set_index(op.address(), address);
    Ok(())
}

fn atomic(op: memref::AtomicRmw<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let memref = machine.memref(op.memref())?;
    let point = machine.indices(op.indices())?;
    let old = memref.load(&point)?;
    let function = Function::new(op.kind().combination(), tensor::lane_type(op.value())?);
    memref.store(
        &point,
        &elementwise::apply(&function, &[&old, machine.get(op.value())])?,
    )?;
    machine.set(op.result(), old);
    Ok(())
}

fn generic_atomic<'m>(
    op: memref::GenericAtomicRmw<'m>,
    machine: &mut Machine<'m>,
) -> Result<(), Fault> {
    let memref = machine.memref(op.memref())?;
    let point = machine.indices(op.indices())?;
    let old = memref.load(&point)?;
    memref.store(&point, &machine.run_region(op.body(), [old.clone()])?[0])?;
    machine.set(op.result(), old);
    Ok(())
}

/// The copy is done at once.
fn start_copy(op: memref::DmaStart<'_>, machine: &mut Machine<'_>) -> Result<(), Fault> {
    let transfer = memref::dma::Transfer::of(*op)?;
    if !transfer.stride.is_empty() {
        return Err("cannot be run with a stride".into());
    }
    let count = machine.indices(transfer.count)?[0];
    let source = machine.indices(transfer.source.indices)?;
    let target = machine.indices(transfer.target.indices)?;
    let elements = machine
        .memref(transfer.source.memref)?
        .run_from(&source, count)?
        .to_array()?;
    machine
        .memref(transfer.target.memref)?
        .run_from(&target, count)?
        .fill_from(&elements)
}
