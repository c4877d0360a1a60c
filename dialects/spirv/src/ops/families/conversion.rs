//! Conversions between numbers, and between pointers.

use super::*;
use crate::grammar::{AddressingModel, StorageClass, op::*};
use crate::ops::SpirvModule;
use crate::ops::constraints::*;
use crate::types::{Pointer, component, is_scalar};
use koine_ir::definition::*;
use koine_ir::verify::Scope;
use koine_ir::{Op, Type};

macro_rules! cast {
    ($summary:literal, $from:expr, $to:expr) => {
        pure($summary)
            .operands(&[ValueDef::new("operand", $from)])
            .results(&[ValueDef::new("result", $to)])
            .format("$operand attr-dict `:` type($operand) `to` type($result)")
            .verify_types(verify_same_extent)
    };
}

const BITS: TypeConstraint = TypeConstraint::new(
    "a number, a vector, a cooperative matrix or a pointer",
    |context, ty| is_scalar(context, component(context, ty)) || Pointer::of(context, ty).is_some(),
);

const POINTER_CAST: OpDef = cast!(
    "Converts a pointer to or from the `Generic` storage class.",
    POINTER,
    POINTER
);

pub(super) static FAMILIES: &[Family] = &[
    family(
        cast!(
            "Converts floats to integers, rounding towards zero.",
            ANY_FLOAT_CELLS,
            INT_CELLS
        ),
        &[ConvertFToS, ConvertFToU],
    ),
    family(
        cast!("Converts integers to floats.", INT_CELLS, ANY_FLOAT_CELLS),
        &[ConvertSToF, ConvertUToF],
    ),
    family(
        cast!("Changes the width of integers.", INT_CELLS, INT_CELLS).verify_types(verify_resizing),
        &[SConvert, UConvert],
    ),
    family(
        cast!(
            "Changes the format of floats.",
            ANY_FLOAT_CELLS,
            ANY_FLOAT_CELLS
        )
        .verify_types(verify_resizing),
        &[FConvert],
    ),
    family(
        cast!(
            "Converts integers, clamping them to the result's range.",
            INTS,
            INTS
        ),
        &[SatConvertSToU, SatConvertUToS],
    ),
    family(
        cast!("Widens the bits of `bf16` numbers.", SHORTS, SINGLES),
        &[ConvertBF16ToFINTEL],
    ),
    family(
        cast!("Rounds to the bits of `bf16` numbers.", SINGLES, SHORTS),
        &[ConvertFToBF16INTEL],
    ),
    family(
        cast!("Rounds to the precision of `tf32`.", SINGLES, SINGLES),
        &[RoundFToTF32INTEL],
    ),
    family(
        uniform!(
            "Rounds to the precision of `f16`.",
            SINGLES,
            ["operand"],
            same_as
        )
        .format(UNARY),
        &[QuantizeToF16],
    ),
    family(
        cast!("Reads the same bits as another type.", BITS, BITS).verify_types(verify_bitcast),
        &[Bitcast],
    ),
    family(
        cast!(
            "Copies a composite into a type with the same parts.",
            VALUE,
            VALUE
        )
        .verify_types(|_| Ok(())),
        &[CopyLogical],
    )
    .for_any_type(),
    family(
        cast!("The address that a physical pointer holds.", POINTER, INT)
            .verify(|op, scope| verify_physical(op, scope, op.operand(0).ty())),
        &[ConvertPtrToU],
    ),
    family(
        cast!("A physical pointer to an address.", INT, POINTER)
            .verify(|op, scope| verify_physical(op, scope, op.result(0).ty())),
        &[ConvertUToPtr],
    ),
    family(
        POINTER_CAST
            .verify_types(|op| verify_generic_cast(op, op.result(0).ty(), op.operand(0).ty())),
        &[PtrCastToGeneric],
    ),
    family(
        POINTER_CAST
            .verify_types(|op| verify_generic_cast(op, op.operand(0).ty(), op.result(0).ty())),
        &[GenericCastToPtr, GenericCastToPtrExplicit],
    ),
];

fn verify_resizing(op: Op<'_>) -> Checked {
    let context = op.context();
    let from = op.operand(0).ty();
    let to = op.result(0).ty();
    let is_same = if INTS.allows(context, from) {
        width(context, from) == width(context, to)
    } else {
        ANY_FLOATS.allows(context, from) && from == to
    };
    op.require(!is_same, "needs its operand and result to differ in width")?;
    verify_same_extent(op)
}

fn verify_bitcast(op: Op<'_>) -> Checked {
    let context = op.context();
    let bits = |ty: Type| {
        let (rows, columns) = extent(context, ty);
        width(context, ty)
            .map(|width| u128::from(width) * u128::from(rows.max(1)) * u128::from(columns.max(1)))
    };
    match (bits(op.operand(0).ty()), bits(op.result(0).ty())) {
        (Some(from), Some(to)) => op.require(
            from == to,
            format_args!("cannot turn {from} bits into {to}"),
        ),
        (Some(_), None) => op.require(
            INTS.allows(context, op.operand(0).ty()),
            "can make a pointer only from a pointer or integers",
        ),
        (None, Some(_)) => op.require(
            INTS.allows(context, op.result(0).ty()),
            "can turn a pointer only into a pointer or integers",
        ),
        (None, None) => Ok(()),
    }
}

fn verify_physical(op: Op<'_>, scope: &Scope<'_>, pointer: Type) -> Checked {
    let is_physical = match scope
        .symbol_table()
        .and_then(SpirvModule::of)
        .map(SpirvModule::addressing_model)
    {
        Some(AddressingModel::Logical) => false,
        Some(AddressingModel::PhysicalStorageBuffer64) => Pointer::of(op.context(), pointer)
            .is_some_and(|pointer| pointer.storage_class == StorageClass::PhysicalStorageBuffer),
        _ => true,
    };
    op.require(
        is_physical,
        "needs a pointer that the module's addressing model makes physical",
    )
}

fn verify_generic_cast(op: Op<'_>, generic: Type, specific: Type) -> Checked {
    let (Some(generic), Some(specific)) = (
        Pointer::of(op.context(), generic),
        Pointer::of(op.context(), specific),
    ) else {
        return Ok(());
    };
    let is_specific = matches!(
        specific.storage_class,
        StorageClass::Workgroup | StorageClass::CrossWorkgroup | StorageClass::Function
    );
    let is_pair = generic.storage_class == StorageClass::Generic && is_specific;
    op.require(
        is_pair,
        "casts between `Generic` and one of `Workgroup`, `CrossWorkgroup` and `Function`",
    )?;
    expect_type(op, "both pointees", specific.pointee, generic.pointee)
}
