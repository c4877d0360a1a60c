//! MLIR text.

use crate::Format;
use koine_ir::print;

/// MLIR text, which holds any dialect.
pub static TEXT: Format = Format::new("mlir", "MLIR text")
    .extensions(&["mlir"])
    .recognizer(starts_with_op)
    .text_reader(|context, text, job| {
        let options = koine_parser::Options::new()
            .implicit_module(job.has_implicit_module())
            .first_line(job.first_line());
        Ok(koine_parser::parse(
            context,
            job.file_name(),
            text,
            options,
        )?)
    })
    .text_writer(|module, out, job| Ok(print::write_module(module, job.print_options(), out)?));

/// Whether the first line that is no comment starts with `module`, or with a name such as `spirv.module`.
fn starts_with_op(bytes: &[u8]) -> bool {
    let mut lines = bytes
        .split(|&byte| byte == b'\n')
        .map(<[u8]>::trim_ascii_start);
    let Some(line) = lines.find(|line| !line.is_empty() && !line.starts_with(b"//")) else {
        return false;
    };
    let line = line.strip_prefix(b"\"").unwrap_or(line);
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.".contains(byte);
    let name = line.split(|byte| !is_in_name(byte)).next().unwrap_or(line);
    name == b"module" || name.first().is_some_and(u8::is_ascii_lowercase) && name.contains(&b'.')
}
