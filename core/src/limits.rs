//! Bounds on depth and size. Readers refuse what lies beyond them, so later code need not check.

use std::cell::OnceCell;

/// How deeply regions may nest. SPIR-V allows control flow 1,023 deep.
pub const REGION_DEPTH: usize = 2048;

/// How deeply types and attributes may nest, counted through aliases.
pub const DATA_DEPTH: u32 = 1024;

/// How many parts one type or attribute may have once its aliases are expanded. Each type and attribute inside is
/// a part, or one for every 32 bytes of a long string or constant, up to a 64th of this limit.
pub const DATA_WEIGHT: u32 = 1 << 22;

/// How many bits an integer type may have. It is MLIR's limit.
pub const INTEGER_WIDTH: u32 = (1 << 24) - 1;

/// Runs one level of a recursion, on a fresh stack segment if the current one is nearly used up.
///
/// Library code cannot choose its caller's stack, so every recursion over the IR goes through this.
#[inline]
pub fn with_stack<R>(level: impl FnOnce() -> R) -> R {
    with_stack_of(0, level)
}

/// The same as [`with_stack`], for code that recurses through up to `bytes` without asking again, as pest does.
#[inline]
pub fn with_stack_of<R>(bytes: usize, work: impl FnOnce() -> R) -> R {
    const RED_ZONE: usize = 256 << 10;
    const SEGMENT: usize = 4 << 20;
    // Finding the end of the main thread's stack means reading a file, which a small run is better off without.
    const ALWAYS_THERE: usize = 64 << 10;
    match stack_used().saturating_add(bytes) {
        ..ALWAYS_THERE => work(),
        _ => stacker::maybe_grow(RED_ZONE + bytes, SEGMENT + bytes, work),
    }
}

/// How far the stack is from where it was when this thread first asked.
#[inline]
fn stack_used() -> usize {
    thread_local! {
        static FIRST: OnceCell<usize> = const { OnceCell::new() };
    }
    let marker = 0_u8;
    let here = std::ptr::from_ref(&marker).addr();
    FIRST.with(|first| first.get_or_init(|| here).abs_diff(here))
}

/// Below this many functions, starting threads costs more than it saves.
pub const PARALLEL_FROM: usize = 16;
