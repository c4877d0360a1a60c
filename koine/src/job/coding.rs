//! Reads and writes modules, through the hooks of formats.

use crate::files::{self, Output, SideFiles};
use crate::format::Reader;
use crate::{Error, Format, Job, Source, hook};
use koine_ir::dialects::builtin;
use koine_ir::verify::verify;
use koine_ir::{Body, Context, Module};
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Reading and writing.
impl Job<'_> {
    /// Does all that the options ask: reads `source`, [transforms](Self::transform) it, and
    /// [writes](Self::write) it to `out`. It returns the module as it was written.
    pub fn translate(
        &mut self,
        source: &Source<'_>,
        format: &Format,
        out: &mut dyn Write,
    ) -> Result<Module, Error> {
        let mut module = self.read(source)?;
        self.transform(&mut module)?;
        self.write_verified(&mut module, format, out)?;
        Ok(module)
    }

    /// Reads `source` into a fresh context, and verifies it.
    pub fn read(&mut self, source: &Source<'_>) -> Result<Module, Error> {
        self.start_reading(source);
        self.run_reader(source.format(), source.bytes(), source.text())
    }

    /// [Reads](Self::read) the file at `path`.
    pub fn read_file(&mut self, path: impl AsRef<Path>) -> Result<Module, Error> {
        let path = path.as_ref();
        let name = path.to_string_lossy();
        let bytes = files::read(path)?;
        let source = match self.options.from {
            Some(format) => Source::new(&name, &bytes, format)?,
            None => self.toolchain.identify(&name, &bytes)?,
        };
        self.input = Some(path.to_owned());
        self.read(&source)
    }

    /// Verifies `module`, converts it to the dialect of `format`, and writes it to `out`.
    /// Debug information is dropped if the options say so.
    pub fn write(
        &mut self,
        module: &mut Module,
        format: &Format,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        self.finish_hook(module.context(), verify(module))?;
        self.write_verified(module, format, out)
    }

    /// [Writes](Self::write) the file at `path`, and any side files. After an error they are as they were.
    pub fn write_file(&mut self, module: &mut Module, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let format = match self.options.to {
            Some(format) => format,
            None => self.toolchain.output_format(path)?,
        };
        let mut output = Output::create(path)?;
        self.write(module, format, &mut output)?;
        let side_files =
            SideFiles::prepare(self.take_side_files(), self.input.as_deref(), Some(path))?;
        output.finish()?;
        Ok(side_files.finish(&mut io::stdout())?)
    }

    /// The bytes of `module` as it is. It must be verified, and in the dialect of `format`.
    pub fn encode(&mut self, module: &Module, format: &Format) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        self.run_writer(module, format, &mut bytes)?;
        Ok(bytes)
    }

    /// Reads what [`encode`](Self::encode) wrote. Messages name it after its format, since it is no file.
    pub fn decode(&mut self, bytes: &[u8], format: &Format) -> Result<Module, Error> {
        let mut text = None;
        if let Some(Reader::Text(_)) = format.reader {
            text = Some(str::from_utf8(bytes).map_err(io::Error::other)?);
        }
        let input_name = std::mem::replace(&mut self.file_name, format!("<{}>", format.name()));
        self.first_line = 1;
        let module = self.run_reader(format, bytes, text);
        self.file_name = input_name;
        module
    }

    fn write_verified(
        &mut self,
        module: &mut Module,
        format: &Format,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        if let Some(dialect) = format.target_dialect() {
            // A conversion turns debug names into symbols and members, which would be too late to drop.
            if self.options.strip_debug && !self.route(module, dialect).is_empty() {
                self.strip_debug(module, format)?;
            }
            self.convert(module, dialect)?;
        }
        if self.options.strip_debug {
            self.strip_debug(module, format)?;
        }
        self.run_writer(module, format, out)
    }

    /// `text` is what `bytes` say, for a format of text.
    fn run_reader(
        &mut self,
        format: &Format,
        bytes: &[u8],
        text: Option<&str>,
    ) -> Result<Module, Error> {
        let context = self.fresh_context()?;
        let outcome = match (format.reader, text) {
            (Some(Reader::Text(read)), Some(text)) => read(&context, text, self),
            (Some(Reader::Binary(read)), _) => read(&context, bytes, self),
            _ => return Err(Error::Usage(format!("`{}` cannot be read", format.name()))),
        };
        let module = self.finish_reader(&context, outcome, format)?;
        self.finish_hook(&context, verify(&module))?;
        Ok(module)
    }

    pub(super) fn start_reading(&mut self, source: &Source<'_>) {
        self.file_name = source.name().to_owned();
        self.first_line = source.first_line();
    }

    pub(super) fn fresh_context(&self) -> Result<Context, Error> {
        let mut registry = self.toolchain.registry()?;
        registry.allow_unregistered(self.options.allow_unregistered);
        Ok(Context::new(&registry))
    }

    pub(super) fn finish_reader(
        &mut self,
        context: &Context,
        outcome: Result<Module, hook::Error>,
        format: &Format,
    ) -> Result<Module, Error> {
        let mut module = self.finish_hook(context, outcome)?;
        if !self.options.implicit_module && format.dialect.is_some() {
            unwrap_only_op(&mut module);
        }
        Ok(module)
    }

    fn run_writer(
        &mut self,
        module: &Module,
        format: &Format,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        let Some(write) = format.writer else {
            return Err(Error::Usage(format!(
                "`{}` cannot be written",
                format.name()
            )));
        };
        let mut buffered = BufWriter::new(out);
        let outcome = write(module, &mut buffered, self);
        self.finish_hook(module.context(), outcome)?;
        Ok(buffered.flush()?)
    }
}

/// A format of one dialect has no `builtin.module`, so one around a single op came from its reader.
fn unwrap_only_op(module: &mut Module) {
    let top = module.top();
    let only = match top.children().next() {
        Some(first) if top.is(builtin::Module::DEF) && first.next().is_none() => first.id(),
        _ => return,
    };
    let (_, body, top) = module.parts_mut();
    if let Some(inner) = body.replace_inner(top, Body::new()) {
        *body = inner;
        body.detach(only);
        module.set_top(only);
    }
}
