//! Sends a module through every form that can hold any dialect.

use koine_ir::definition::Registry;
use koine_ir::dialects::builtin;
use koine_ir::limits::with_stack;
use koine_ir::{
    Body, Context, Diagnostic, Location, Module, OpId, Region, ValueId, compare, print, verify,
};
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
        let options =
            koine_parser::Options::new().implicit_module(module.top().is(builtin::Module::DEF));
        let back = self.read_with(module.context().registry(), &self.write(module), options);
        let back = back.map_err(|error| {
            format!(
                "{self:?} cannot be read back: {error} ({:?})",
                error.place().location
            )
        })?;
        let options = compare::Options::new()
            .locations(true)
            .names(matches!(self, Self::Bytecode | Self::Json));
        let difference = if self == Self::Text {
            compare::first_difference(
                &without_unwritten_locations(module.clone()),
                &without_unwritten_locations(back),
                options,
            )
        } else {
            compare::first_difference(module, &back, options)
        };
        match difference {
            Some(difference) => Err(format!("through {self:?}: {difference}")),
            None => Ok(()),
        }
    }
}

/// MLIR's syntax for the loops and structured ops of the standard dialects has no place for the locations
/// of their regions' arguments, nor for those of the ops in a body that it leaves out.
fn without_unwritten_locations(mut module: Module) -> Module {
    let (context, body, top) = module.parts_mut();
    let mut ops = body.ops_inside(top);
    ops.push(top);
    forget_locations(context, body, ops);
    module
}

fn forget_locations(context: &Context, body: &mut Body, ops: Vec<OpId>) {
    for op in ops {
        if let Some(inner) = body.inner_mut(op) {
            with_stack(|| forget_locations(context, inner, inner.all_ops()));
            continue;
        }
        let dialect = body.op(context, op).op_name().dialect(context);
        let is_standard = koine_standard::DIALECTS
            .iter()
            .any(|standard| standard.name() == dialect);
        if !is_standard {
            continue;
        }
        let entries = body.op(context, op).regions().filter_map(Region::entry);
        let arguments: Vec<ValueId> = entries.flat_map(|entry| entry.arguments().ids()).collect();
        for argument in arguments {
            body.set_argument_location(argument, Location::Unknown);
        }
        if dialect == "linalg" {
            for inside in body.ops_inside(op) {
                body.set_location(inside, Location::Unknown);
            }
        }
    }
}

/// [Checks](Form::check) the verified `module` in every form, and gives the first loss.
pub fn check_every_form(module: &Module) -> Result<(), String> {
    for form in Form::ALL {
        form.check(module)?;
    }
    Ok(())
}
