//! Describes a shader or a kernel for its host.

use crate::{Error, Job};
use koine_ir::Module;

/// Reflecting.
impl Job<'_> {
    /// [Converts](Self::convert) the verified `module` to the spirv dialect, and gives the JSON of `koine reflect`.
    pub fn reflect(&mut self, module: &mut Module) -> Result<String, Error> {
        self.convert(module, koine_spirv::DIALECT.name())?;
        self.finish_hook(module.context(), koine_spirv::reflect(module))
    }
}
