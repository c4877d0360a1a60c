//! Runs passes: those that the user names, and those on the route to a dialect.

use crate::route::shortest_route;
use crate::{Conversion, Error, Job, dialects_in};
use koine_ir::Module;
use koine_ir::transform::PassManager;

/// Transforming. Each method takes a verified module, and leaves one.
impl Job<'_> {
    /// Does what the options ask between reading and writing: sets the constants, runs the passes,
    /// and sends the module [through](crate::Options::through) a format.
    pub fn transform(&mut self, module: &mut Module) -> Result<(), Error> {
        let options = self.options;
        #[cfg(feature = "shaders")]
        self.specialize(module)?;
        self.run_passes(module, &options.passes)?;
        if let Some(format) = options.through {
            if let Some(dialect) = format.dialect {
                self.convert(module, dialect)?;
            }
            let bytes = self.encode(module, format)?;
            *module = self.decode(&bytes, format)?;
        }
        Ok(())
    }

    /// Runs `passes`, and verifies after each.
    pub fn run_passes(&mut self, module: &mut Module, passes: &PassManager) -> Result<(), Error> {
        let mut passes = passes.clone();
        if self.options.verify_steps {
            passes.verify_steps(true);
        }
        #[cfg(feature = "shaders")]
        if self.options.freeze_sizes {
            passes.turn_on(koine_core::overrides::FREEZE_SIZES.name());
        }
        let outcome = match &mut self.observer {
            Some(observer) => passes.run_with(module, *observer),
            None => passes.run(module),
        };
        self.warn(module.take_warnings());
        self.finish_hook(
            module.context(),
            outcome.map_err(|failure| failure.diagnostics),
        )
    }

    /// Converts each dialect in `module` to `dialect` by its shortest route. One that has no route is left.
    pub fn convert(&mut self, module: &mut Module, dialect: &str) -> Result<(), Error> {
        let mut passes = PassManager::new();
        for conversion in self.route(module, dialect) {
            for pass in conversion.passes {
                passes.add(pass);
            }
        }
        self.run_passes(module, &passes)
    }

    /// Whether [`convert`](Self::convert) would take any step.
    pub fn has_route(&self, module: &Module, dialect: &str) -> bool {
        !self.route(module, dialect).is_empty()
    }

    /// The steps that [`convert`](Self::convert) takes.
    pub(super) fn route(&self, module: &Module, dialect: &str) -> Vec<&'static Conversion> {
        // The context knows which ops have ever been made, and asking it saves a walk.
        let context = module.context();
        let mut known = context.op_names().map(|name| name.dialect(context));
        if known.all(|known| known == dialect || known == "builtin") {
            return Vec::new();
        }
        let mut conversions = self.toolchain.conversions.clone();
        conversions.retain(|conversion| conversion.serves(context.registry()));
        shortest_route(&conversions, &dialects_in(module), dialect)
    }

    #[cfg(feature = "shaders")]
    fn specialize(&mut self, module: &mut Module) -> Result<(), Error> {
        let constants = &self.options.constants;
        if *constants == koine_core_spirv::Specialization::default() {
            return Ok(());
        }
        let outcome = constants.apply(module);
        self.warn(module.take_warnings());
        self.finish_hook(module.context(), outcome)?;
        self.finish_hook(module.context(), koine_ir::verify::verify(module))
    }
}
