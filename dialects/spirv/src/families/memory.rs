//! Variables, loads, stores and access chains.

use super::family::*;
use super::memory_names::{chain_stem, load_stem};
use super::memory_syntax::{self as syntax, ACCESS, POWER_OF_TWO, SOURCE_ACCESS};
use super::slots;
use crate::constraints::*;
use crate::grammar::{MemoryAccess, StorageClass};
use crate::structural::{self, Constant, ONLY_FOR_GLOBALS, ReferenceOf, has_only_debug_attrs};
use crate::types::{Pointer, Struct, constituent, is_regular};
use koine_ir::definition::TypeConstraint;
use koine_ir::interfaces::{Access, PointsInto};
use koine_ir::verify::Scope;
use koine_ir::{Attr, Diagnostic, Op, Type, Value, Values};

/// An untyped pointer is a regular type.
const ANY_POINTER: TypeConstraint = TypeConstraint::new("a pointer", |context, ty| {
    POINTER.allows(context, ty) || is_regular(context, ty)
});

instructions! {
    in op;

    /// A variable of a function.
    [Variable]
    Variable(optional initializer: VALUE) -> (result: POINTER) {
        properties(storage_class: StorageClass),
        effects(ALLOCATE),
        implements(slots::SLOT, slots::SPLIT_SLOT),
        syntax(syntax::parse_variable, syntax::print_variable),
        fits_syntax(syntax::variable_fits),
        verify(|op, _| verify_variable(op)),
    }.for_any_type()

    /// Reads through a pointer.
    [Load]
    Load(pointer: ANY_POINTER) -> (result: VALUE) {
        properties(memory_access: Option<MemoryAccess>, alignment: Option<u32> where POWER_OF_TWO),
        implements(slots::LOAD_EFFECTS, Access::load(0), slots::SPLIT_LOAD),
        syntax(syntax::parse_load, syntax::print_load),
        result_stem(load_stem),
        verify_types(|op| verify_transfer(*op, op.result().ty())),
    }.for_any_type()

    /// Writes through a pointer.
    [Store]
    Store(pointer: ANY_POINTER, value: VALUE) {
        properties(memory_access: Option<MemoryAccess>, alignment: Option<u32> where POWER_OF_TWO),
        effects(WRITE),
        implements(slots::STORE_EFFECTS, Access::store(0, 1), slots::SPLIT_STORE),
        syntax(syntax::parse_store, syntax::print_store),
        fits_mlir_syntax(has_only_debug_attrs),
        verify_types(|op| verify_transfer(*op, op.value().ty())),
    }.for_any_type()

    /// Copies from one pointer to another.
    [CopyMemory]
    CopyMemory(target: POINTER, source: POINTER) {
        properties(
            memory_access: Option<MemoryAccess>,
            alignment: Option<u32> where POWER_OF_TWO,
            source_memory_access: Option<MemoryAccess>,
            source_alignment: Option<u32> where POWER_OF_TWO,
        ),
        syntax(syntax::parse_copy, syntax::print_copy),
        fits_syntax(syntax::copy_fits),
        verify(|op, _| verify_copy(op)),
    }

    /// A pointer to the part of a composite that the indices lead to.
    [AccessChain, InBoundsAccessChain]
    AccessChain(base: POINTER, variadic indices: INT) -> (result: POINTER) {
        effects(PURE),
        implements(PointsInto { base: 0 }, slots::SPLIT_CHAIN),
        format("$base `[` $indices `]` attr-dict `:` type($base) `,` type($indices) `->` type($result)"),
        result_stem(chain_stem),
        verify(|op, scope| verify_chain(*op, scope, op.indices())),
    }

    /// Steps a pointer by whole elements, and then into the element.
    [PtrAccessChain, InBoundsPtrAccessChain]
    SteppingChain(base: POINTER, element: INT, variadic indices: INT) -> (result: POINTER) {
        effects(PURE),
        format("$base `[` $element ($indices^)? `]` attr-dict \
            `:` type($base) `,` type($element) (`,` type($indices)^)? `->` type($result)"),
        verify(|op, scope| verify_chain(*op, scope, op.indices())),
    }

    /// Reads a block of memory, shared out among a subgroup.
    [SubgroupBlockReadINTEL]
    BlockRead(pointer: POINTER) -> (result: NUMBERS) {
        format(ARROW),
    }

    /// Writes a block of memory, shared out among a subgroup.
    [SubgroupBlockWriteINTEL]
    BlockWrite(pointer: POINTER, value: NUMBERS) {
        syntax(syntax::parse_block_write, syntax::print_block_write),
        fits_syntax(syntax::block_write_fits),
        fits_mlir_syntax(has_only_debug_attrs),
    }
}

fn verify_variable(op: Variable<'_>) -> Result<(), Diagnostic> {
    let Some(pointer) = Pointer::of(op.context(), op.result().ty()) else {
        return Ok(());
    };
    if pointer.storage_class != StorageClass::Function {
        return Err(op
            .error("must have the storage class `Function`")
            .with_help("use `spirv.GlobalVariable` for any other"));
    }
    op.require(
        op.storage_class() == pointer.storage_class,
        "must have the storage class of its type",
    )?;
    for name in ONLY_FOR_GLOBALS {
        op.require(
            op.attr(name).is_none(),
            format_args!("cannot have `{name}`, which is for global variables"),
        )?;
    }
    let Some(initializer) = op.initializer() else {
        return Ok(());
    };
    let globals = [
        Constant::DEF,
        structural::ConstantNull::DEF,
        structural::ConstantReplicate::DEF,
        structural::Undef::DEF,
        structural::SpecConstantOperation::DEF,
        structural::AddressOf::DEF,
        ReferenceOf::DEF,
    ];
    let source = initializer.defining_op().and_then(Op::def);
    op.require(
        source.is_some_and(|def| globals.contains(&def)),
        "needs a constant or a global variable as its initializer",
    )
}

fn verify_transfer(op: Op<'_>, value: Type) -> Result<(), Diagnostic> {
    if let Some(pointer) = Pointer::of(op.context(), op.operand(0).ty()) {
        expect_type(op, "the value", value, pointer.pointee)?;
    }
    if op.attrs().is_empty() {
        Ok(())
    } else {
        ACCESS.verify(op)
    }
}

fn verify_copy(op: CopyMemory<'_>) -> Result<(), Diagnostic> {
    let source = Pointer::of(op.context(), op.source().ty());
    verify_transfer(*op, source.map_or(Type::NONE, |source| source.pointee))?;
    SOURCE_ACCESS.verify(*op)
}

fn verify_chain(op: Op<'_>, scope: &Scope<'_>, indices: Values<'_>) -> Result<(), Diagnostic> {
    let context = op.context();
    let Some(base) = Pointer::of(context, op.operand(0).ty()) else {
        return Ok(());
    };
    let Some(result) = Pointer::of(context, op.result(0).ty()) else {
        return Ok(());
    };
    let mut ty = base.pointee;
    for index in indices {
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
    match constant_value(scope, index).and_then(|value| value.as_bits(op.context())) {
        Some(bits) => Ok(bits.low_word()),
        None => Err(op
            .error("needs a `spirv.Constant` to index a struct")
            .with_label(index.location(), "the index is defined here")),
    }
}

/// The value of a `spirv.Constant`, which may stand outside the function.
fn constant_value(scope: &Scope<'_>, value: Value<'_>) -> Option<Attr> {
    if let Some(constant) = Constant::defining(value) {
        return Some(constant.value());
    }
    let symbol = ReferenceOf::defining(value)?.spec_const();
    Some(Constant::of(scope.lookup(symbol)?)?.value())
}
