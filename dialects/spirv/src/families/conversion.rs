//! Conversions between numbers, and between pointers.

use super::family::*;
use crate::constraints::*;
use crate::grammar::{AddressingModel, StorageClass};
use crate::structural::SpirvModule;
use crate::types::{Pointer, component, is_scalar};
use koine_ir::definition::TypeConstraint;
use koine_ir::verify::Scope;
use koine_ir::{Diagnostic, Op, Type};

const CAST: &str = "$operand attr-dict `:` type($operand) `to` type($result)";

const BITS: TypeConstraint = TypeConstraint::new(
    "a number, a vector, a cooperative matrix or a pointer",
    |context, ty| is_scalar(context, component(context, ty)) || Pointer::of(context, ty).is_some(),
);

instructions! {
    in op;

    /// Converts floats to integers, rounding towards zero.
    [ConvertFToS, ConvertFToU]
    FloatToInt(operand: ANY_FLOAT_CELLS) -> (result: INT_CELLS) {
        effects(PURE),
        format(CAST),
        verify_types(|op| verify_same_extent(*op)),
    }

    /// Converts integers to floats.
    [ConvertSToF, ConvertUToF]
    IntToFloat(operand: INT_CELLS) -> (result: ANY_FLOAT_CELLS) {
        effects(PURE),
        format(CAST),
        verify_types(|op| verify_same_extent(*op)),
    }

    /// Changes the width of integers.
    [SConvert, UConvert]
    IntResize(operand: INT_CELLS) -> (result: INT_CELLS) {
        effects(PURE),
        format(CAST),
        verify_types(|op| verify_resizing(*op)),
    }

    /// Changes the format of floats.
    [FConvert]
    FloatResize(operand: ANY_FLOAT_CELLS) -> (result: ANY_FLOAT_CELLS) {
        effects(PURE),
        format(CAST),
        verify_types(|op| verify_resizing(*op)),
    }

    /// Converts integers, clamping them to the result's range.
    [SatConvertSToU, SatConvertUToS]
    Saturating(operand: INTS) -> (result: INTS) {
        effects(PURE),
        format(CAST),
        verify_types(|op| verify_same_extent(*op)),
    }

    /// Widens the bits of `bf16` numbers.
    [ConvertBF16ToFINTEL]
    FromBf16(operand: SHORTS) -> (result: SINGLES) {
        effects(PURE),
        format(CAST),
        verify_types(|op| verify_same_extent(*op)),
    }

    /// Rounds to the bits of `bf16` numbers.
    [ConvertFToBF16INTEL]
    ToBf16(operand: SINGLES) -> (result: SHORTS) {
        effects(PURE),
        format(CAST),
        verify_types(|op| verify_same_extent(*op)),
    }

    /// Rounds to the precision of `tf32`.
    [RoundFToTF32INTEL]
    ToTf32(operand: SINGLES) -> (result: SINGLES) {
        effects(PURE),
        format(CAST),
        verify_types(|op| verify_same_extent(*op)),
    }

    /// Rounds to the precision of `f16`.
    [QuantizeToF16]
    Quantize(operand: SINGLES) -> (result: SINGLES = operand) {
        effects(PURE),
        format(UNARY),
    }

    /// Reads the same bits as another type.
    [Bitcast]
    Bitcast(operand: BITS) -> (result: BITS) {
        effects(PURE),
        format(CAST),
        verify_types(|op| verify_bitcast(*op)),
    }

    /// Copies a composite into a type with the same parts.
    [CopyLogical]
    CopyLogical(operand: VALUE) -> (result: VALUE) {
        effects(PURE),
        format(CAST),
    }.for_any_type()

    /// The address that a physical pointer holds.
    [ConvertPtrToU]
    PointerToInt(operand: POINTER) -> (result: INT) {
        effects(PURE),
        format(CAST),
        verify(|op, scope| verify_physical(*op, scope, op.operand().ty())),
    }

    /// A physical pointer to an address.
    [ConvertUToPtr]
    IntToPointer(operand: INT) -> (result: POINTER) {
        effects(PURE),
        format(CAST),
        verify(|op, scope| verify_physical(*op, scope, op.result().ty())),
    }

    /// Converts a pointer to or from the `Generic` storage class.
    [PtrCastToGeneric]
    ToGeneric(operand: POINTER) -> (result: POINTER) {
        effects(PURE),
        format(CAST),
        verify_types(|op| verify_generic_cast(*op, op.result().ty(), op.operand().ty())),
    }

    /// Converts a pointer to or from the `Generic` storage class.
    [GenericCastToPtr, GenericCastToPtrExplicit]
    FromGeneric(operand: POINTER) -> (result: POINTER) {
        effects(PURE),
        format(CAST),
        verify_types(|op| verify_generic_cast(*op, op.operand().ty(), op.result().ty())),
    }
}

fn verify_resizing(op: Op<'_>) -> Result<(), Diagnostic> {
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

fn verify_bitcast(op: Op<'_>) -> Result<(), Diagnostic> {
    let context = op.context();
    let bits = |ty: Type| {
        let Extent { rows, columns } = extent(context, ty);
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

fn verify_physical(op: Op<'_>, scope: &Scope<'_>, pointer: Type) -> Result<(), Diagnostic> {
    let module = scope.symbol_table().and_then(SpirvModule::of);
    let is_physical = match module.map(SpirvModule::addressing_model) {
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

fn verify_generic_cast(op: Op<'_>, generic: Type, specific: Type) -> Result<(), Diagnostic> {
    let Some(generic) = Pointer::of(op.context(), generic) else {
        return Ok(());
    };
    let Some(specific) = Pointer::of(op.context(), specific) else {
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
