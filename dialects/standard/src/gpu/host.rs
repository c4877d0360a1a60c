//! What the host does with the device's memory, and how it waits.

use super::syntax::ASYNC;
use crate::common::checks::{
    expect_allocation_operands, expect_compatible_shapes, expect_same_elements,
};
use crate::common::constraints::{ANY_MEMREF, I32, INDEX, MEMREF};
use koine_ir::Diagnostic;
use koine_ir::declare::Flag;
use koine_ir::definition::TypeConstraint;

koine_ir::types! {
    /// A token: work on the device that may not have ended.
    pub AsyncToken = "gpu.async.token"() {}
}

pub(super) const TOKEN: TypeConstraint =
    TypeConstraint::only("a token", |context| AsyncToken {}.build(context));
const UNRANKED: TypeConstraint = TypeConstraint::new("an unranked memref", |context, ty| {
    ANY_MEMREF.allows(context, ty) && !MEMREF.allows(context, ty)
});

koine_ir::ops! {
    /// Makes a buffer on the device. The host can use one that is `host_shared` too.
    pub Alloc = "gpu.alloc"(variadic after: TOKEN, variadic sizes: INDEX, variadic symbols: INDEX) -> (memref: MEMREF, optional token: TOKEN) {
        properties(host_shared as "hostShared": Flag),
        effects(ALLOCATE), result_names(&["memref", "asyncToken"]), directives(&[ASYNC]),
        format("`` custom<Async>(type($token), $after) (` ` `host_shared` $hostShared^)? ` ` `(` $sizes `)` (`` `[` $symbols^ `]`)? attr-dict `:` type($memref)"),
        verify_types(verify_alloc),
    }

    /// Frees a buffer of `gpu.alloc`.
    pub Dealloc = "gpu.dealloc"(variadic after: TOKEN, memref: MEMREF) -> (optional token: TOKEN) {
        effects(WRITE), directives(&[ASYNC]),
        format("`` custom<Async>(type($token), $after) $memref attr-dict `:` type($memref)"),
    }

    /// Copies its second memref to its first, wherever each is.
    pub Memcpy = "gpu.memcpy"(variadic after: TOKEN, target: MEMREF, source: MEMREF) -> (optional token: TOKEN) {
        effects(READ | WRITE), directives(&[ASYNC]),
        format("`` custom<Async>(type($token), $after) $target `,` $source `:` type($target) `,` type($source) attr-dict"),
        verify_types(|op| expect_same_elements(*op, op.target(), op.source()).and(expect_compatible_shapes(*op, op.target(), op.source()))),
    }

    /// Sets each element of a memref to one value.
    pub Memset = "gpu.memset"(variadic after: TOKEN, target: MEMREF, value) -> (optional token: TOKEN) {
        effects(WRITE), directives(&[ASYNC]),
        format("`` custom<Async>(type($token), $after) $target `,` $value `:` type($target) `,` type($value) attr-dict"),
        verify_types(|op| expect_same_elements(*op, op.target(), op.value())),
    }

    /// Waits for some tokens. If it is `async`, it gives one that stands for them all.
    pub Wait = "gpu.wait"(variadic after: TOKEN) -> (optional token: TOKEN) {
        format("`` custom<Async>(type($token), $after) attr-dict"), directives(&[ASYNC]),
    }

    /// Lets the device use a buffer of the host.
    pub HostRegister = "gpu.host_register"(memref: UNRANKED) {
        format("$memref attr-dict `:` type($memref)"),
    }

    /// Undoes a `gpu.host_register`.
    pub HostUnregister = "gpu.host_unregister"(memref: UNRANKED) {
        format("$memref attr-dict `:` type($memref)"),
    }

    /// Chooses the device that later ops use.
    pub SetDefaultDevice = "gpu.set_default_device"(device: I32) {
        effects(WRITE),
        format("attr-dict $device"),
    }
}

fn verify_alloc(op: Alloc<'_>) -> Result<(), Diagnostic> {
    expect_allocation_operands(*op, op.memref(), op.sizes(), op.symbols())
}
