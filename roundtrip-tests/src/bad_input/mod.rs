//! What must hold for any input at all. The fuzz targets and the mutation test share it.
//!
//! A reader refuses its input with a located error, or gives IR that [survives](check_module) every
//! form, pass and conversion. A panic is left to the caller.

mod extremes;
mod irdl;
mod mutate;
mod seeds;
mod stages;
mod survival;
mod text;

pub use extremes::Extreme;
pub use stages::Stage;
pub use survival::check_module;

use crate::sample;
use koine_cli::Driver;
use koine_ir::definition::Registry;
use koine_ir::verify::verify;
use koine_ir::{Context, Diagnostic, Location, Module, Node, Region};
use koine_serializer::{bytecode, json};
use std::collections::HashSet;
use std::sync::LazyLock;

static REGISTRY: LazyLock<Registry> = LazyLock::new(sample::registry);

/// Something that reads a user's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reader {
    /// MLIR text.
    Text,
    /// SPIR-V binary.
    Spirv,
    /// MLIR bytecode.
    Bytecode,
    /// JSON.
    Json,
    /// A dump of Tint's IR.
    Tint,
    /// LLVM IR.
    Llvm,
    /// MLIR text with ops of unknown dialects, as the formatter and the language server read it.
    Unknown,
    /// Definitions in IRDL, then a `// -----` line, and a program that they judge.
    Irdl,
}

/// What rightly became of an input.
#[derive(Debug)]
pub enum Verdict {
    /// It was read, and survived.
    Accepted,
    /// The reader or the verifier gave this as its first error.
    Refused(String),
}

impl Reader {
    /// Every reader.
    pub const ALL: [Self; 8] = [
        Self::Text,
        Self::Spirv,
        Self::Bytecode,
        Self::Json,
        Self::Tint,
        Self::Llvm,
        Self::Unknown,
        Self::Irdl,
    ];

    /// Its name for `--from`, which is also the extension of its files.
    pub fn format(self) -> &'static str {
        match self {
            Self::Text | Self::Unknown | Self::Irdl => "mlir",
            Self::Spirv => "spv",
            Self::Bytecode => "mlirbc",
            Self::Json => "json",
            Self::Tint => "tir",
            Self::Llvm => "ll",
        }
    }

    /// Reads `bytes`, and puts what is accepted through everything. The error says which promise was broken.
    pub fn check(self, bytes: &[u8]) -> Result<Verdict, String> {
        self.check_up_to(u32::MAX, bytes)
    }

    /// The like of [`check`](Self::check). IR with a type or attribute of over `most_parts` is only read and verified.
    pub fn check_up_to(self, most_parts: u32, bytes: &[u8]) -> Result<Verdict, String> {
        match (self, koine_parser::decode(bytes)) {
            (Self::Text, Ok(text)) => {
                text::check_editing(&text)?;
            }
            (Self::Unknown, Ok(text)) => return text::check_editing(&text),
            (Self::Irdl, Ok(text)) => return irdl::check(&text, most_parts),
            _ => {}
        }
        let module = match self.read(bytes) {
            Ok(module) => module,
            Err(errors) => {
                if let Some(error) = errors
                    .iter()
                    .find(|error| error.place().location == Location::Unknown)
                {
                    return Err(format!("an error has no place: {error}"));
                }
                return refusal(&errors);
            }
        };
        if let Err(errors) = verify(&module) {
            return refusal(&errors);
        }
        if largest_expansion(&module) > most_parts {
            return Ok(Verdict::Accepted);
        }
        check_module(&module)?;
        if self == Self::Spirv {
            survival::check_binary(bytes, &module)?;
        }
        Ok(Verdict::Accepted)
    }

    /// The command shows why `bytes`, which [`check`](Self::check) found refused, are so. Definitions cannot come by standard input.
    pub fn check_report(self, bytes: &[u8]) -> Result<(), String> {
        if self == Self::Irdl {
            return Ok(());
        }
        let translate = [
            "translate",
            "--allow-unregistered-dialect",
            "--from",
            self.format(),
        ];
        let command: &[&str] = if self == Self::Unknown {
            &["fmt"]
        } else {
            &translate
        };
        let run = Driver::standard()
            .dialect(&sample::DIALECT)
            .capture(command, bytes);
        if run.status == 1 && run.stderr.starts_with("error") {
            Ok(())
        } else {
            Err(format!(
                "the command ends a refusal with status {}: {}",
                run.status, run.stderr
            ))
        }
    }

    fn read(self, bytes: &[u8]) -> Result<Module, Vec<Diagnostic>> {
        let context = &Context::new(&REGISTRY);
        let name = "input";
        let parser = &(koine_parser::parse_type, koine_parser::parse_attribute);
        let start = Location::point(koine_ir::Text::new(context, name), 1, 1);
        let text = || {
            koine_parser::decode(bytes)
                .map_err(|why| vec![Diagnostic::error(start, why.to_string())])
        };
        match self {
            Self::Text | Self::Unknown | Self::Irdl => {
                return koine_parser::parse(context, name, &text()?, koine_parser::Options::new());
            }
            Self::Spirv => koine_spirv::read(context, name, bytes, koine_spirv::ReadOptions::new()),
            Self::Bytecode => bytecode::read(context, name, bytes, parser),
            Self::Json => json::read(context, name, text()?.as_bytes(), parser),
            Self::Tint => koine_tint::read(context, name, 1, &text()?),
            Self::Llvm => koine_llvm::read(context, name, &text()?, koine_llvm::Options::new()),
        }
        .map_err(|error| vec![error])
    }
}

fn refusal(errors: &[Diagnostic]) -> Result<Verdict, String> {
    errors
        .first()
        .map(|error| Verdict::Refused(error.to_string()))
        .ok_or_else(|| "a refusal has no error".into())
}

/// Inner types count too, since what holds an unfinished identified type is measured without its body.
fn largest_expansion(module: &Module) -> u32 {
    let context = module.context();
    let mut pending = Vec::new();
    let mut seen = HashSet::new();
    module.top().walk(&mut |op| {
        let arguments = op
            .regions()
            .flat_map(Region::blocks)
            .flat_map(|block| block.arguments().types());
        pending.extend(
            op.results()
                .types()
                .chain(arguments)
                .map(Node::from)
                .chain([op.attributes().into()]),
        );
    });
    while let Some(node) = pending.pop() {
        if seen.insert(node) {
            node.for_each_child(context, |child| pending.push(child));
        }
    }
    seen.into_iter()
        .map(|node| node.expanded_size(context))
        .max()
        .unwrap_or(0)
}
