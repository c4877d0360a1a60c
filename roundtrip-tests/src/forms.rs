//! Sends a module through every form that can hold any dialect.

use koine_ir::definition::Registry;
use koine_ir::dialects::builtin;
use koine_ir::{Context, Diagnostic, Module, compare, print, verify};
use koine_serializer::{bytecode, json};

/// A form that can hold any dialect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Text in custom syntax, with locations.
    Text,
    /// Text in the generic form, with locations.
    GenericText,
    /// MLIR bytecode.
    Bytecode,
    /// JSON.
    Json,
}

impl Form {
    /// Every form.
    pub const ALL: [Self; 4] = [Self::Text, Self::GenericText, Self::Bytecode, Self::Json];

    /// The verified `module` in this form.
    ///
    /// # Panics
    /// If the form cannot hold it.
    pub fn write(self, module: &Module) -> Vec<u8> {
        let mut bytes = Vec::new();
        let options = print::Options::new().locations(true);
        match self {
            Self::Text => print::write_module(module, options, &mut bytes),
            Self::GenericText => print::write_module(module, options.generic(true), &mut bytes),
            Self::Bytecode => bytecode::write(module, &mut bytes),
            Self::Json => json::write(module, &mut bytes),
        }
        .expect("the form holds the module");
        bytes
    }

    /// Reads and verifies a file called `input`, in a fresh context. Gives the first error.
    pub fn read(self, registry: &Registry, bytes: impl AsRef<[u8]>) -> Result<Module, Diagnostic> {
        self.read_with(registry, bytes.as_ref(), koine_parser::Options::new())
    }

    fn read_with(
        self,
        registry: &Registry,
        bytes: &[u8],
        options: koine_parser::Options,
    ) -> Result<Module, Diagnostic> {
        let context = &Context::new(registry);
        let parser = &(koine_parser::parse_type, koine_parser::parse_attribute);
        let first = |mut errors: Vec<Diagnostic>| errors.swap_remove(0);
        let module = match self {
            Self::Text | Self::GenericText => {
                koine_parser::parse(context, "input", &crate::text(bytes), options).map_err(first)
            }
            Self::Bytecode => bytecode::read(context, "input", bytes, parser),
            Self::Json => json::read(context, "input", bytes, parser),
        }?;
        verify::verify(&module).map_err(first).map(|()| module)
    }

    /// Writes the verified `module` and reads it back. The error says what was lost.
    ///
    /// Locations count. Names do too, except in text, which may have to respell one.
    pub fn check(self, module: &Module) -> Result<(), String> {
        let options = compare::Options::new()
            .locations(true)
            .names(matches!(self, Self::Bytecode | Self::Json));
        self.check_by(module, options)
    }

    /// The same, where `compared` says what counts.
    pub fn check_by(self, module: &Module, compared: compare::Options) -> Result<(), String> {
        let options =
            koine_parser::Options::new().implicit_module(module.top().is(builtin::Module::DEF));
        let back = self.read_with(module.context().registry(), &self.write(module), options);
        let back = back.map_err(|error| {
            format!(
                "{self:?} cannot be read back: {error} ({:?})",
                error.place().location
            )
        })?;
        compare::first_difference(module, &back, compared).map_or(Ok(()), |difference| {
            Err(format!("through {self:?}: {difference}"))
        })
    }
}

/// [Checks](Form::check) the verified `module` in every form, and gives the first loss.
pub fn check_every_form(module: &Module) -> Result<(), String> {
    for form in Form::ALL {
        form.check(module)?;
    }
    Ok(())
}
