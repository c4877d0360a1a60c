//! Names the language of a text that was given as MLIR and is not.

use crate::source::Source;
use koine_ir::Diagnostic;
use koine_ir::syntax::Span;

/// How many lines are looked at, not counting comments and blank ones.
const LINES: usize = 8;

const ASSEMBLE: &str = "assemble it with `spirv-as`; `koine translate` reads the binary";
const COMPILE: &str =
    "compile it to SPIR-V, with `glslang -V` for one; `koine translate` reads the binary";

/// One error to give in place of all that the parser found, if the text is in a known other language.
pub(crate) fn recognise(source: &Source<'_>) -> Option<Diagnostic> {
    let mut next = 0;
    let mut seen = 0;
    for whole in source.text.split_inclusive('\n') {
        let start = (next + whole.len() - whole.trim_ascii_start().len()) as u32;
        next += whole.len();
        let line = whole.trim_ascii();
        if line.is_empty() || line.starts_with("//") {
            continue;
        }
        if let Some(Language { name, help }) = language(line) {
            let span = Span {
                start,
                end: start + line.len() as u32,
            };
            let error = source.error(span, format!("this is {name}, not MLIR text"));
            return Some(error.with_help(help));
        }
        seen += 1;
        if seen == LINES {
            break;
        }
    }
    None
}

struct Language {
    name: &'static str,
    /// What to do with a text in it.
    help: &'static str,
}

/// The language that `line` can only be in.
fn language(line: &str) -> Option<Language> {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| line.starts_with(prefix));
    let opcode = match line.split_once(" = ") {
        Some((_, rest)) if line.starts_with('%') => rest,
        _ => line,
    };
    let is_version = line
        .strip_prefix("#version ")
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let is_declaration = [
        "OpCapability ",
        "OpMemoryModel ",
        "OpExtInstImport ",
        "OpType",
    ]
    .iter()
    .any(|name| opcode.starts_with(name));
    let found = |name, help| Some(Language { name, help });
    if is_declaration || line == "; SPIR-V" {
        found("SPIR-V assembly", ASSEMBLE)
    } else if is_version || starts(&["void main(", "layout(", "layout ("]) {
        found("GLSL", COMPILE)
    } else if starts(&["[numthreads", "cbuffer ", "RWStructuredBuffer<"]) {
        found("HLSL", COMPILE)
    } else if starts(&["@vertex", "@fragment", "@compute", "@group("]) {
        found(
            "WGSL",
            "compile it to SPIR-V; `koine translate` reads the binary",
        )
    } else if starts(&["#include <metal"]) {
        found("Metal source", "Metal can be written, but not read")
    } else if starts(&["; ModuleID", "target triple", "target datalayout"]) {
        found("LLVM IR", "name the file `.ll`, or pass `--from ll`")
    } else {
        None
    }
}
