//! A step that flags ask for between reading and the passes.

use crate::{Error, Flag, Job};
use koine_ir::Module;

/// Changes the module that `translate`, `opt` or `run` has read, if one of its flags is given.
#[derive(Clone, Copy)]
pub(crate) struct Preparation {
    pub(crate) flags: &'static [&'static Flag],
    pub(crate) run: fn(&mut Module, &mut Job<'_>) -> Result<(), Error>,
}
