//! Variables, loads, stores and access chains.

use super::memory_syntax as syntax;
use super::*;
use crate::grammar::{MemoryAccess, StorageClass, op::*};
use crate::ops::constraints::*;
use crate::ops::{self, has_only_debug_attrs};
use crate::types::{Pointer, Struct, component, constituent, is_regular};
use koine_ir::definition::*;
use koine_ir::verify::Scope;
use koine_ir::{Diagnostic, Op, Type, Value};

const POWER_OF_TWO: AttrConstraint = AttrConstraint::I32
    .such_that("a power of two, as an `i32`", |context, attr| {
        crate::attr_word(context, attr).is_some_and(u32::is_power_of_two)
    });
pub(super) const ALIGNMENT: PropertyDef = PropertyDef::new("alignment", POWER_OF_TWO).optional();
const ACCESS: [PropertyDef; 2] = [
    PropertyDef::typed::<Option<MemoryAccess>>("memory_access"),
    ALIGNMENT,
];

/// An untyped pointer is a regular type.
const ANY_POINTER: TypeConstraint = TypeConstraint::new("a pointer", |context, ty| {
    POINTER.allows(context, ty) || is_regular(context, ty)
});
const TO: ValueDef = ValueDef::new("pointer", ANY_POINTER);
const BASE: ValueDef = ValueDef::new("base", POINTER);
const INDICES: ValueDef = ValueDef::new("indices", INT).variadic();
const INTO: &[ValueDef] = &[ValueDef::new("result", POINTER)];

pub(super) static FAMILIES: &[Family] = &[
    family(
        row("A variable of a function.")
            .effects(Effects::ALLOCATE)
            .operands(&[ValueDef::new("initializer", VALUE).optional()])
            .results(INTO)
            .properties(&[PropertyDef::typed::<StorageClass>("storage_class")])
            .syntax(syntax::parse_variable, syntax::print_variable)
            .fits_syntax(|op| op.operands().types().all(|ty| Pointer::of(op.context(), op.result(0).ty()).is_some_and(|to| to.pointee == ty)))
            .verify(verify_variable),
        &[Variable],
    )
    .for_any_type(),
    family(
        row("Reads through a pointer.")
            .operands(&[TO])
            .results(&[ValueDef::new("result", VALUE)])
            .properties(&ACCESS)
            .interfaces(&[&EffectsOf { effects: load_effects }])
            .syntax(syntax::parse_load, syntax::print_load)
            .verify_types(|op| verify_transfer(op, op.result(0).ty())),
        &[Load],
    )
    .for_any_type(),
    family(
        row("Writes through a pointer.")
            .effects(Effects::WRITE)
            .operands(&[TO, ValueDef::new("value", VALUE)])
            .properties(&ACCESS)
            .syntax(syntax::parse_store, syntax::print_store)
            .fits_syntax(has_only_debug_attrs)
            .verify_types(|op| verify_transfer(op, op.operand(1).ty())),
        &[Store],
    )
    .for_any_type(),
    family(
        row("Copies from one pointer to another.")
            .operands(&[ValueDef::new("target", POINTER), ValueDef::new("source", POINTER)])
            .properties(&[
                ACCESS[0],
                ACCESS[1],
                PropertyDef::typed::<Option<MemoryAccess>>("source_memory_access"),
                PropertyDef::new("source_alignment", POWER_OF_TWO).optional(),
            ])
            .syntax(syntax::parse_copy, syntax::print_copy)
            .fits_syntax(syntax::copy_fits)
            .verify(|op, _| {
                verify_transfer(op, Pointer::of(op.context(), op.operand(1).ty()).map_or(Type::NONE, |source| source.pointee))?;
                verify_access(op, "source_memory_access", "source_alignment")
            }),
        &[CopyMemory],
    ),
    family(
        pure("A pointer to the part of a composite that the indices lead to.")
            .operands(&[BASE, INDICES])
            .results(INTO)
            .format("$base `[` $indices `]` attr-dict `:` type($base) `,` type($indices) `->` type($result)")
            .verify(|op, scope| verify_chain(op, scope, 1)),
        &[AccessChain, InBoundsAccessChain],
    ),
    family(
        pure("Steps a pointer by whole elements, and then into the element.")
            .operands(&[BASE, ValueDef::new("element", INT), INDICES])
            .results(INTO)
            .format("$base `[` $element ($indices^)? `]` attr-dict `:` type($base) `,` type($element) (`,` type($indices)^)? `->` type($result)")
            .verify(|op, scope| verify_chain(op, scope, 2)),
        &[PtrAccessChain, InBoundsPtrAccessChain],
    ),
    family(
        row("Reads a block of memory, shared out among a subgroup.")
            .operands(&[ValueDef::new("pointer", POINTER)])
            .results(&[ValueDef::new("result", NUMBERS)])
            .format(ARROW),
        &[SubgroupBlockReadINTEL],
    ),
    family(
        row("Writes a block of memory, shared out among a subgroup.")
            .operands(&[ValueDef::new("pointer", POINTER), ValueDef::new("value", NUMBERS)])
            .syntax(syntax::parse_block_write, syntax::print_block_write)
            .fits_syntax(|op| {
                let pointee = component(op.context(), op.operand(1).ty());
                has_only_debug_attrs(op) && syntax::plain_storage_class(op.operand(0), pointee).is_some()
            }),
        &[SubgroupBlockWriteINTEL],
    ),
];

/// Only a plain load from the invocation's own memory is known to be a mere read: any other
/// variable may be decorated as volatile or coherent.
fn load_effects(op: Op<'_>) -> Effects {
    let is_own = |pointer: Pointer| {
        matches!(
            pointer.storage_class,
            StorageClass::Function | StorageClass::Private
        )
    };
    if op.attr("memory_access").is_none()
        && Pointer::of(op.context(), op.operand(0).ty()).is_some_and(is_own)
    {
        Effects::READ
    } else {
        Effects::UNKNOWN
    }
}

fn verify_variable(op: Op<'_>, _: &Scope<'_>) -> Checked {
    let context = op.context();
    let Some(pointer) = Pointer::of(context, op.result(0).ty()) else {
        return Ok(());
    };
    let is_local = pointer.storage_class == StorageClass::Function;
    op.require(is_local, "must have the storage class `Function`")
        .map_err(|error| error.with_help("use `spirv.GlobalVariable` for any other"))?;
    op.require(
        op.attr("storage_class") == Some(pointer.storage_class.to_attr(context)),
        "must have the storage class of its type",
    )?;
    if let Some(name) = ops::ONLY_FOR_GLOBALS
        .into_iter()
        .find(|name| op.attr(name).is_some())
    {
        return Err(op.error(format_args!(
            "cannot have `{name}`, which is for global variables"
        )));
    }
    let Some(initializer) = op.operands().next() else {
        return Ok(());
    };
    let constants = [
        ops::Constant::DEF,
        ops::ConstantNull::DEF,
        ops::ConstantReplicate::DEF,
        ops::Undef::DEF,
        ops::SpecConstantOperation::DEF,
    ];
    let is_global = |def| {
        constants.contains(&def) || [ops::AddressOf::DEF, ops::ReferenceOf::DEF].contains(&def)
    };
    op.require(
        initializer
            .defining_op()
            .and_then(Op::def)
            .is_some_and(is_global),
        "needs a constant or a global variable as its initializer",
    )
}

fn verify_transfer(op: Op<'_>, value: Type) -> Checked {
    if let Some(pointer) = Pointer::of(op.context(), op.operand(0).ty()) {
        expect_type(op, "the value", value, pointer.pointee)?;
    }
    if op.attrs().is_empty() {
        Ok(())
    } else {
        verify_access(op, "memory_access", "alignment")
    }
}

pub(super) fn verify_access(op: Op<'_>, flags: &str, alignment: &str) -> Checked {
    let is_aligned = op
        .attr(flags)
        .and_then(|flags| MemoryAccess::from_attr(op.context(), flags))
        .is_some_and(|flags| flags.contains(MemoryAccess::Aligned));
    op.require(
        is_aligned == op.attr(alignment).is_some(),
        format_args!("needs `{alignment}` if `{flags}` has `Aligned`, and not otherwise"),
    )
}

fn verify_chain(op: Op<'_>, scope: &Scope<'_>, first_index: usize) -> Checked {
    let context = op.context();
    let (Some(base), Some(result)) = (
        Pointer::of(context, op.operand(0).ty()),
        Pointer::of(context, op.result(0).ty()),
    ) else {
        return Ok(());
    };
    let mut ty = base.pointee;
    for index in op.operands().skip(first_index) {
        let position = if Struct::of(context, ty).is_some() {
            member_index(op, scope, index)?
        } else {
            0
        };
        ty = match constituent(context, ty, position) {
            Some(part) => part,
            None if is_regular(context, ty) => return Ok(()),
            None => {
                return Err(op.error(format_args!(
                    "indexes `{}`, which has no such part",
                    ty.display(context)
                )));
            }
        };
    }
    op.require(
        base.storage_class == result.storage_class,
        "needs a result in the storage class of its base",
    )?;
    expect_type(op, "its result's pointee", result.pointee, ty)
}

fn member_index(op: Op<'_>, scope: &Scope<'_>, index: Value<'_>) -> Result<u64, Diagnostic> {
    let named = || {
        ops::ReferenceOf::defining(index)
            .and_then(|reference| ops::Constant::of(scope.lookup(reference.spec_const())?))
            .map(|constant| constant.value())
    };
    let value = ops::Constant::defining(index)
        .map(|constant| constant.value())
        .or_else(named);
    let bits = value
        .and_then(|value| value.as_bits(op.context()))
        .map(|bits| bits.low_word());
    bits.ok_or_else(|| {
        op.error("needs a `spirv.Constant` to index a struct")
            .with_label(index.location(), "the index is defined here")
    })
}
