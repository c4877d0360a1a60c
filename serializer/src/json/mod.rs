//! JSON, for scripts. `docs/forms.md` describes the schema.

mod layout;
mod numbers;
mod read;
mod schema;
mod wrappers;
mod write;

pub use read::read;
pub use write::write;

/// The version that is written, and the only one that is read.
const VERSION: u64 = 1;

/// Whether `bytes` start as a JSON object with a key does. No MLIR text starts so.
pub fn is_json(bytes: &[u8]) -> bool {
    bytes
        .trim_ascii_start()
        .strip_prefix(b"{")
        .is_some_and(|rest| rest.trim_ascii_start().starts_with(b"\""))
}
