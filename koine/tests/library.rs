//! The library's promises about files, formats and errors.

use koine::ir::definition::{Dialect, OpDef};
use koine::{Error, Flag, Format, Job, Options, Source, Toolchain, formats};
use std::fs;
use std::path::PathBuf;
use tempfile::TempDir;

const SHADER: &str =
    "core.module { core.func compute @blur() workgroup_size(8, 8, 1) { core.return } }";

/// A folder with `shader.mlir`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        fs::write(folder.path("shader.mlir"), SHADER).unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn translate(&self, input: &str, output: &str, options: &Options) -> Result<(), Error> {
        koine::translate(self.path(input), self.path(output), options)?;
        Ok(())
    }
}

#[test]
fn spirv_becomes_metal_with_its_reflection() {
    let folder = Folder::new();
    let mut options = Options::default();
    folder
        .translate("shader.mlir", "shader.spv", &options)
        .unwrap();
    options.metal.names.push("blur=soften".parse().unwrap());
    options.metal_reflection = Some(folder.path("shader.json"));
    folder
        .translate("shader.spv", "shader.metal", &options)
        .unwrap();
    assert!(folder.read("shader.metal").contains("kernel void soften("));
    assert!(folder.read("shader.json").contains("\"soften\""));
}

#[test]
fn each_failure_has_its_own_error_and_leaves_the_output() {
    let folder = Folder::new();
    fs::write(folder.path("old.metal"), "old").unwrap();
    let fail = |input: &[u8], options: &Options| {
        fs::write(folder.path("input"), input).unwrap();
        let error = folder.translate("input", "old.metal", options).unwrap_err();
        assert_eq!(folder.read("old.metal"), "old");
        error
    };
    let mut options = Options::default();
    assert!(matches!(fail(b" \n", &options), Error::Empty(_)));
    assert!(matches!(
        fail(b"module \xff", &options),
        Error::Encoding { .. }
    ));
    assert!(matches!(fail(b"module {", &options), Error::Invalid(_)));
    options.metal_reflection = Some(folder.path("input"));
    assert!(matches!(fail(SHADER.as_bytes(), &options), Error::Usage(_)));
    assert!(matches!(
        folder.translate("absent", "old.metal", &options),
        Err(Error::Io(_))
    ));
    assert!(matches!(
        folder.translate("shader.mlir", "a.wgsl", &options),
        Err(Error::Usage(_))
    ));
}

#[test]
fn a_module_that_was_edited_is_verified_before_it_is_written() {
    let toolchain = Toolchain::standard();
    let options = Options::default();
    let mut job = Job::new(&toolchain, &options);
    let source = toolchain
        .identify("f.mlir", b"func.func private @f()")
        .unwrap();
    let mut module = job.read(&source).unwrap();
    let function = module.top().children().next().unwrap().id();
    let (context, body, top) = module.parts_mut();
    body.inner_mut(top)
        .unwrap()
        .set_attr(context, function, "sym_name", None);
    let mut out = Vec::new();
    let error = job
        .write(&mut module, &formats::TEXT, &mut out)
        .unwrap_err();
    assert!(
        error.to_string().starts_with("f.mlir:1:1: error: "),
        "{error}"
    );
    assert!(out.is_empty());
}

#[test]
fn text_is_known_by_its_content_however_it_was_saved() {
    let json = "\u{feff}{\"version\": 1}";
    let utf16: Vec<u8> = json.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [json.as_bytes(), &utf16] {
        let source = Toolchain::standard().identify("input", bytes).unwrap();
        assert_eq!(source.format().name(), "json");
    }
}

#[test]
fn a_program_sets_the_flags_of_its_own_format() {
    static TITLE: Flag = Flag::new("title", "What to put first").value("TEXT");
    static COUNT: Format = Format::new("count", "The number of ops")
        .flags(&[&TITLE])
        .text_writer(|module, out, job| {
            let title = job.value(&TITLE).unwrap_or_default();
            Ok(write!(out, "{title}{}", module.top().children().count())?)
        });
    let mut options = Options::default();
    options.flags.push(&TITLE, "ops: ");
    let source = Source::new("f.mlir", b"func.func private @f()", &formats::TEXT).unwrap();
    let mut out = Vec::new();
    Job::new(&Toolchain::empty(), &options)
        .translate(&source, &COUNT, &mut out)
        .unwrap();
    assert_eq!(out, b"ops: 1");
}

#[test]
fn a_dialect_need_not_outlive_its_toolchain() {
    static MARK: OpDef = OpDef::new("tally.mark", "Counts one.").format("attr-dict");
    static OPS: &[&OpDef] = &[&MARK];
    let toolchain = {
        let dialect = Dialect::new("tally", "Counting.").ops(OPS);
        Toolchain::empty().dialect(&dialect)
    };
    let source = toolchain.identify("a.mlir", b"tally.mark").unwrap();
    let module = Job::new(&toolchain, &Options::default())
        .read(&source)
        .unwrap();
    assert!(module.top().children().next().unwrap().is(&MARK));
}
