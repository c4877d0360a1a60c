//! The formats of the standard toolchain, and their options.

#[cfg(any(feature = "llvm", feature = "standard"))]
mod llvm;
#[cfg(feature = "shaders")]
mod metal;
mod serializer;
#[cfg(feature = "spirv")]
mod spirv;
mod text;
#[cfg(feature = "tint")]
mod tint;
mod views;

#[cfg(any(feature = "llvm", feature = "standard"))]
pub use llvm::LLVM;
#[cfg(feature = "llvm")]
pub use llvm::{Addressing, LlvmOptions};
#[cfg(feature = "shaders")]
pub use metal::METAL;
pub use serializer::{BYTECODE, JSON};
#[cfg(feature = "spirv")]
pub use spirv::{SPIRV, SPIRV_ASSEMBLY, SpirvOptions};
pub use text::TEXT;
#[cfg(feature = "tint")]
pub use tint::TINT;
pub use views::{CFG, OP_GRAPH};

/// At most `length` bytes of the text that a recognizer gets.
#[cfg(any(feature = "llvm", feature = "tint"))]
fn start_of(text: &[u8], length: usize) -> &str {
    let start = &text[..text.len().min(length)];
    match str::from_utf8(start) {
        Ok(start) => start,
        // The cut went through a character.
        Err(cut) => start_of(start, cut.valid_up_to()),
    }
}
