//! Variables, loads and stores.

use super::{INTEGER, POINTER, slots};
use crate::attributes::Capabilities;
use crate::types::{AccessMode, AddressSpace, Array, Pointer, Scalar, Shape, scalar_align};
use koine_ir::declare::Flag;
use koine_ir::definition::{Derivation, TypeConstraint};
use koine_ir::interfaces::Access;
use koine_ir::verify::Scope;
use koine_ir::{Diagnostic, Op, Type};

const POINTEE: Derivation = Derivation::new("the pointee type of", |context, ty| {
    Some(Pointer::of(context, ty)?.pointee)
});
const LANE: Derivation = Derivation::new("the lane type of the vector behind", |context, ty| {
    Some(Pointer::of(context, ty)?.pointee.as_vector(context)?.1)
});
const OFFSET: TypeConstraint = TypeConstraint::only("`ui32`", |_| Type::UI32);
const WORDS: TypeConstraint =
    TypeConstraint::new("a pointer to a packed array of `ui32`", |context, ty| {
        let array =
            Pointer::of(context, ty).and_then(|pointer| Array::of(context, pointer.pointee));
        array.is_some_and(|array| (array.element, array.stride) == (Type::UI32, 4))
    });
const BYTES: TypeConstraint = TypeConstraint::new(
    "numbers of 8, 16, 32, 64 or 128 bits in all",
    |context, ty| {
        Shape::of(context, ty).is_some_and(|shape| matches!(shape.width(), 8 | 16 | 32 | 64 | 128))
    },
);
const ADDRESS: TypeConstraint = TypeConstraint::only("`ui64`", |context| Scalar::U64.ty(context));
const DEVICE: TypeConstraint = TypeConstraint::new("a pointer into `device`", |context, ty| {
    Pointer::of(context, ty).is_some_and(|pointer| pointer.space == AddressSpace::Device)
});
const SHARED_SCALAR: TypeConstraint = TypeConstraint::new(
    "a pointer to a scalar in `storage`, `device` or `workgroup`",
    |context, ty| {
        let Some(pointer) = Pointer::of(context, ty) else {
            return false;
        };
        pointer.space.is_shared_for_writing() && Scalar::of(context, pointer.pointee).is_some()
    },
);

koine_ir::ops! {
    /// Makes a variable, afresh each time it runs. It starts as `initial`, or else as zero.
    /// Nothing may rely on what an `uninitialized` one starts as.
    pub Var = "core.var"(optional initial = pointer via POINTEE) -> (pointer: POINTER) {
        properties(uninitialized: Flag),
        traits(IN_FUNCTION),
        effects(ALLOCATE),
        implements(slots::SLOT, slots::SPLIT_SLOT),
        format("($initial^)? attr-dict `:` type($pointer)"),
        verify(verify_var),
    }

    /// A pointer to what lies at a buffer device address. It may share its memory with any buffer or other address.
    ///
    /// If anything is accessed through it, the address must be a multiple of `align`, which is at least the size of
    /// the pointee's widest scalar. Writes through a `coherent` one reach other workgroups after a fence.
    pub PointerAt = "core.pointer_at"(address: ADDRESS) -> (pointer: DEVICE) {
        properties(align: u32, coherent: Flag),
        traits(IN_FUNCTION),
        effects(PURE),
        format("$address `align` $align attr-dict `:` type($pointer)"),
        verify_types(verify_align),
    }

    /// Reads what a pointer points to.
    pub Load = "core.load"(pointer: POINTER) -> (value = pointer via POINTEE) {
        effects(READ),
        implements(Access::load(0), slots::SPLIT_LOAD),
        format("$pointer attr-dict `:` type($pointer)"),
        verify_types(|op| verify_access(*op, AccessMode::Read)),
    }

    /// Writes what a pointer points to. Padding keeps its bytes.
    pub Store = "core.store"(pointer: POINTER, value = pointer via POINTEE) {
        effects(WRITE),
        implements(Access::store(0, 1), slots::SPLIT_STORE),
        format("$pointer `,` $value attr-dict `:` type($pointer)"),
        verify_types(|op| verify_access(*op, AccessMode::Write)),
    }

    /// Reads a scalar that may change at any time. Each one that runs reads memory: none is merged, moved or left out.
    pub VolatileLoad = "core.volatile_load"(pointer: SHARED_SCALAR) -> (value = pointer via POINTEE) {
        format("$pointer attr-dict `:` type($pointer)"),
        verify_types(|op| verify_access(*op, AccessMode::Read)),
    }

    /// Writes a scalar that may be read at any time. Each one that runs writes memory.
    pub VolatileStore = "core.volatile_store"(pointer: SHARED_SCALAR, value = pointer via POINTEE) {
        format("$pointer `,` $value attr-dict `:` type($pointer)"),
        verify_types(|op| verify_access(*op, AccessMode::Write)),
    }

    /// Reads one lane of a vector in memory. The index must be in bounds.
    pub LoadElement = "core.load_element"(pointer: POINTER, index: INTEGER) -> (value = pointer via LANE) {
        effects(READ),
        implements(Access::new(&[0], &[])),
        format("$pointer `[` $index `]` attr-dict `:` type($pointer) `,` type($index)"),
        verify_types(|op| verify_access(*op, AccessMode::Read)),
    }

    /// Writes one lane of a vector in memory. The index must be in bounds.
    pub StoreElement = "core.store_element"(pointer: POINTER, index: INTEGER, value = pointer via LANE) {
        effects(WRITE),
        implements(Access::new(&[], &[0])),
        format("$pointer `[` $index `]` `,` $value attr-dict `:` type($pointer) `,` type($index)"),
        verify_types(|op| verify_access(*op, AccessMode::Write)),
    }

    /// Reads 8 to 128 bits at a byte offset of an array of words, lowest byte first. The offset is rounded
    /// down to a multiple of the value's size or of 4, whichever is less, and must be in bounds.
    pub LoadBytes = "core.load_bytes"(buffer: WORDS, offset: OFFSET) -> (value: BYTES) {
        effects(READ),
        format("$buffer `[` $offset `]` attr-dict `:` type($buffer) `->` type($value)"),
        verify_types(|op| verify_access(*op, AccessMode::Read)),
    }

    /// Writes 8 to 128 bits at a byte offset, in the way of `core.load_bytes`. No other byte changes.
    pub StoreBytes = "core.store_bytes"(buffer: WORDS, offset: OFFSET, value: BYTES) {
        effects(WRITE),
        format("$buffer `[` $offset `]` `,` $value attr-dict `:` type($buffer) `,` type($value)"),
        verify_types(|op| verify_access(*op, AccessMode::Write)),
    }
}

fn verify_var(op: Var<'_>, scope: &Scope<'_>) -> Result<(), Diagnostic> {
    op.require(
        op.initial().is_none() || !op.uninitialized(),
        "is `uninitialized`, but has an initial value",
    )?;
    match Pointer::of(op.context(), op.pointer().ty()).map(|pointer| pointer.space) {
        Some(AddressSpace::Function) => Ok(()),
        Some(AddressSpace::Private | AddressSpace::Workgroup) => super::module::require(
            *op,
            scope,
            Capabilities::LOCAL_GLOBALS,
            "is not in the address space `function`",
        ),
        _ => Err(op.error("must be in the address space `function`")),
    }
}

fn verify_align(op: PointerAt<'_>) -> Result<(), Diagnostic> {
    let Some(pointer) = Pointer::of(op.context(), op.pointer().ty()) else {
        return Ok(());
    };
    let least = scalar_align(op.context(), pointer.pointee);
    op.require(
        op.align().is_power_of_two() && op.align() >= least,
        format_args!("needs an `align` that is a power of two and at least {least}"),
    )
}

/// Checks that the pointer in the first operand allows `wanted`.
fn verify_access(op: Op<'_>, wanted: AccessMode) -> Result<(), Diagnostic> {
    match Pointer::of(op.context(), op.operand(0).ty()).map(|pointer| pointer.access) {
        Some(AccessMode::Read) => op.require(
            wanted == AccessMode::Read,
            "writes through a read-only pointer",
        ),
        Some(AccessMode::Write) => op.require(
            wanted == AccessMode::Write,
            "reads through a write-only pointer",
        ),
        _ => Ok(()),
    }
}
