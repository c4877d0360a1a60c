//! What every reader of text needs: the text of a file, and its lines.

mod decode;
mod lines;

pub use decode::{DecodeError, decode, without_lone_returns};
pub use lines::Lines;
