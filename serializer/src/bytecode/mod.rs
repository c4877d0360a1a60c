//! MLIR bytecode. `docs/forms.md` says what Koine adds to it, and how that stays readable to MLIR.

mod format;
mod layout;
mod read;
mod write;

pub use read::read;
pub use write::write;

/// Whether `bytes` start as bytecode does.
pub fn is_bytecode(bytes: &[u8]) -> bool {
    bytes.starts_with(format::MAGIC)
}
