//! The list of dialects, passes, formats and conversions that a program knows.

use crate::source::Input;
use crate::{Conversion, Error, Format, Job, Message, Options, Source, formats};
use koine_ir::definition::{DefinitionError, Dialect, Interface, OpDef, Registry};
use koine_ir::transform::{Pass, PassManager};
use std::path::Path;

/// How the files of other shader languages end. Whoever names one does not want MLIR text in it.
const FOREIGN_EXTENSIONS: &[&str] = &[
    "air", "cg", "cginc", "cl", "comp", "compute", "cso", "cu", "cubin", "dxbc", "dxil", "essl",
    "frag", "fs", "fsh", "fx", "fxh", "gdshader", "geom", "glsl", "gs", "gsh", "hip", "hlsl",
    "hlsli", "mesh", "metallib", "osl", "pssl", "ptx", "rahit", "rcall", "rchit", "rgen", "rint",
    "rmiss", "shader", "sksl", "slang", "spvtxt", "task", "tesc", "tese", "usf", "ush", "vert",
    "vs", "vsh", "wesl", "wgsl",
];

/// The dialects, passes, formats and conversions that a program knows.
///
/// It is cheap to make, since it only refers to them, and jobs on several threads can share one.
#[derive(Clone, Debug)]
#[must_use]
pub struct Toolchain {
    registry: Registry,
    /// The first mistake in the definitions of a dialect.
    mistake: Option<DefinitionError>,
    passes: Vec<&'static Pass>,
    formats: Vec<&'static Format>,
    pub(crate) conversions: Vec<&'static Conversion>,
    pub(crate) strippers: Vec<&'static Pass>,
}

/// Building.
impl Toolchain {
    /// The builtin and func dialects, and MLIR text.
    pub fn empty() -> Self {
        Self {
            registry: Registry::new(),
            mistake: None,
            passes: Vec::new(),
            formats: vec![&formats::TEXT],
            conversions: Vec::new(),
            strippers: Vec::new(),
        }
    }

    /// Adds a dialect, which may have been made at run time. A mistake in its definitions is reported when the toolchain is used.
    pub fn dialect(mut self, dialect: &Dialect) -> Self {
        if let Err(mistake) = self.registry.register(dialect) {
            self.mistake.get_or_insert(mistake);
        }
        self
    }

    /// Adds a dialect whose tests call [`Dialect::check`], which saves checking it at every start.
    pub fn tested_dialect(mut self, dialect: &Dialect) -> Self {
        if let Err(mistake) = self.registry.register_tested(dialect) {
            self.mistake.get_or_insert(mistake);
        }
        self
    }

    /// Has the ops of `def` implement an interface that their own crate does not know.
    pub fn attach(mut self, def: &'static OpDef, interface: &'static dyn Interface) -> Self {
        self.registry.attach(def, interface);
        self
    }

    /// Adds a pass, for a [pipeline](Self::pipeline) to name. It takes the place of one that has its name.
    pub fn pass(self, pass: &'static Pass) -> Self {
        self.passes(&[pass])
    }

    /// Adds each of `passes`.
    pub fn passes(mut self, passes: &[&'static Pass]) -> Self {
        for &pass in passes {
            self.passes.retain(|known| known.name() != pass.name());
            self.passes.push(pass);
        }
        self
    }

    /// Adds a pass that removes a dialect's own debug information, for [`Options::strip_debug`].
    pub fn debug_stripper(mut self, pass: &'static Pass) -> Self {
        self.strippers.push(pass);
        self
    }

    /// Adds a format. Where two claim one name, extension or content, the later one is used.
    pub fn format(mut self, format: &'static Format) -> Self {
        self.formats.retain(|known| known.name() != format.name());
        self.formats.push(format);
        self
    }

    /// Adds a step that routes between dialects may take.
    pub fn conversion(mut self, conversion: &'static Conversion) -> Self {
        self.conversions.push(conversion);
        self
    }
}

/// Using.
impl Toolchain {
    /// Converts the file `input` to the file `output`, and returns the warnings.
    /// After an error, `output` is as it was.
    pub fn translate(
        &self,
        input: impl AsRef<Path>,
        output: impl AsRef<Path>,
        options: &Options,
    ) -> Result<Vec<Message>, Error> {
        let mut job = Job::new(self, options);
        let mut module = job.read_file(input)?;
        job.transform(&mut module)?;
        job.write_file(&mut module, output)?;
        Ok(job.take_warnings())
    }

    /// A registry of the dialects, or the first mistake in their definitions.
    pub fn registry(&self) -> Result<Registry, DefinitionError> {
        match &self.mistake {
            Some(mistake) => Err(mistake.clone()),
            None => Ok(self.registry.clone()),
        }
    }

    /// The passes, in the order they were added.
    pub fn all_passes(&self) -> &[&'static Pass] {
        &self.passes
    }

    /// The formats, in the order they were added.
    pub fn all_formats(&self) -> &[&'static Format] {
        &self.formats
    }

    /// Reads a pipeline of its passes, such as `builtin.module(func.func(cse),symbol-dce)`.
    pub fn pipeline(&self, text: &str) -> Result<PassManager, Error> {
        PassManager::parse(text, &self.passes).map_err(Error::Pipeline)
    }

    /// The format called `name`.
    pub fn format_named(&self, name: &str) -> Option<&'static Format> {
        self.latest_formats().find(|format| format.name() == name)
    }

    /// The format that can read files with the extension of `path`.
    pub fn reader_for(&self, path: &Path) -> Option<&'static Format> {
        self.latest_formats()
            .find(|format| format.can_read() && format.has_extension_of(path))
    }

    /// The contents of the file `name` as a source. Its format is known by the content, then by the
    /// extension, and is otherwise MLIR text.
    pub fn identify<'a>(&self, name: &'a str, bytes: &'a [u8]) -> Result<Source<'a>, Error> {
        let input = Input::new(bytes);
        let format = self
            .latest_formats()
            .find(|format| input.is_surely(format))
            .or_else(|| self.reader_for(Path::new(name)))
            .unwrap_or(&formats::TEXT);
        input.into_source(name, format)
    }

    /// The format that the extension of `path` stands for, or else MLIR text.
    /// The extension of a shader language that cannot be written is an error.
    pub fn output_format(&self, path: &Path) -> Result<&'static Format, Error> {
        if let Some(format) = self
            .latest_formats()
            .find(|format| format.has_extension_of(path))
        {
            return Ok(format);
        }
        let extension = path.extension().unwrap_or_default();
        let extension = extension.to_string_lossy().to_ascii_lowercase();
        if !FOREIGN_EXTENSIONS.contains(&extension.as_str()) {
            return Ok(&formats::TEXT);
        }
        let mut choices = Vec::new();
        for format in self.formats.iter().filter(|format| format.can_write()) {
            choices.push(match format.extensions.first() {
                Some(extension) => format!("{} (.{extension})", format.name()),
                None => format.name().to_owned(),
            });
        }
        Err(Error::Usage(format!(
            "`.{extension}` files cannot be written; the formats are {}",
            choices.join(", ")
        )))
    }

    fn latest_formats(&self) -> impl Iterator<Item = &'static Format> {
        self.formats.iter().rev().copied()
    }
}
