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
    let lines = source.text.split_inclusive('\n').map(|line| {
        let start = (next + line.len() - line.trim_ascii_start().len()) as u32;
        next += line.len();
        (start, line.trim_ascii())
    });
    let mut lines = lines
        .filter(|(_, line)| !line.is_empty() && !line.starts_with("//"))
        .take(LINES);
    let (start, line, (language, help)) =
        lines.find_map(|(start, line)| Some((start, line, language(line)?)))?;
    let span = Span {
        start,
        end: start + line.len() as u32,
    };
    Some(
        source
            .error(span, format!("this is {language}, not MLIR text"))
            .with_help(help),
    )
}

/// The language that `line` can only be in, and what to do with it.
fn language(line: &str) -> Option<(&'static str, &'static str)> {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| line.starts_with(prefix));
    let opcode = line
        .strip_prefix('%')
        .and_then(|rest| rest.split_once(" = "))
        .map_or(line, |(_, rest)| rest);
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
    Some(match () {
        () if is_declaration || line == "; SPIR-V" => ("SPIR-V assembly", ASSEMBLE),
        () if is_version || starts(&["void main(", "layout(", "layout ("]) => ("GLSL", COMPILE),
        () if starts(&["[numthreads", "cbuffer ", "RWStructuredBuffer<"]) => ("HLSL", COMPILE),
        () if starts(&["@vertex", "@fragment", "@compute", "@group("]) => (
            "WGSL",
            "compile it to SPIR-V; `koine translate` reads the binary",
        ),
        () if starts(&["#include <metal"]) => {
            ("Metal source", "Metal can be written, but not read")
        }
        () if starts(&["; ModuleID", "target triple", "target datalayout"]) => {
            ("LLVM IR", "name the file `.ll`, or pass `--from ll`")
        }
        () => return None,
    })
}
