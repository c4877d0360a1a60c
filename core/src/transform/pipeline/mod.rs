//! Running passes in order: on a whole module, or on the ops of one name inside it.

mod manager;
mod nested;
mod observer;
mod text;

pub use manager::{PassFailure, PassManager};
pub(crate) use nested::Surroundings;
pub use observer::{PassObserver, PassReport, PassRun};
pub use text::PipelineError;
