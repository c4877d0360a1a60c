//! Calls the readers and writers of formats.

use crate::extension::Reader;
use crate::files::{Content, Section};
use crate::{Error, Format, Job};
use koine_ir::dialects::builtin;
use koine_ir::verify::verify;
use koine_ir::{Body, Context, Module};
use std::io::{self, BufWriter, Write};

impl Job<'_> {
    /// Reads `section` into a fresh context, and verifies it.
    pub(crate) fn read(&mut self, format: &Format, section: Section<'_>) -> Result<Module, Error> {
        let context = Context::new(self.registry);
        self.first_line = section.first_line;
        let outcome = match (format.reader, section.content) {
            (Some(Reader::Text(read)), Content::Text(text)) => read(&context, text, self),
            (Some(Reader::Text(read)), Content::Bytes(bytes)) => read(
                &context,
                std::str::from_utf8(bytes).map_err(io::Error::other)?,
                self,
            ),
            (Some(Reader::Binary(read)), Content::Text(text)) => {
                read(&context, text.as_bytes(), self)
            }
            (Some(Reader::Binary(read)), Content::Bytes(bytes)) => read(&context, bytes, self),
            (None, _) => Err(Error::Usage(format!("`{}` cannot be read", format.name))),
        };
        let mut module = self.settle(&context, outcome)?;
        if !self.has_implicit_module && format.dialect.is_some() {
            unwrap_only_op(&mut module);
        }
        self.settle(&context, verify(&module))?;
        Ok(module)
    }

    /// Writes `module`, which is verified and in the format's dialect.
    pub(crate) fn write(
        &mut self,
        module: &Module,
        format: &Format,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        let write = format
            .writer
            .ok_or_else(|| Error::Usage(format!("`{}` cannot be written", format.name)))?;
        let mut buffered = BufWriter::new(out);
        let outcome = write(module, &mut buffered, self);
        self.settle(module.context(), outcome)?;
        Ok(buffered.flush()?)
    }

    /// Writes `module` to memory.
    pub(crate) fn encode(&mut self, module: &Module, format: &Format) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        self.write(module, format, &mut bytes)?;
        Ok(bytes)
    }

    /// Reads what [`encode`](Self::encode) wrote. Places in it are not places in the input.
    pub(crate) fn decode(&mut self, bytes: &[u8], format: &Format) -> Result<Module, Error> {
        let input_name =
            std::mem::replace(&mut self.file_name, format!("<{}>", format.name).into());
        let module = self.read(
            format,
            Section {
                content: Content::Bytes(bytes),
                first_line: 1,
            },
        );
        self.file_name = input_name;
        module
    }
}

/// A format of one dialect has no `builtin.module`, so one around a single op came from its reader.
fn unwrap_only_op(module: &mut Module) {
    let top = module.top();
    let only = top
        .children()
        .next()
        .filter(|only| top.is(&builtin::MODULE) && only.next().is_none());
    let Some(only) = only.map(|only| only.id()) else {
        return;
    };
    let (_, body, top) = module.parts_mut();
    if let Some(inner) = body.replace_inner(top, Body::new()) {
        *body = inner;
        body.detach(only);
        module.set_top(only);
    }
}
