//! MLIR bytecode and JSON.

use crate::Format;
use koine_serializer::{TextParser, bytecode, json};

const PARSER: &dyn TextParser = &(koine_parser::parse_type, koine_parser::parse_attribute);

/// MLIR bytecode, which holds any dialect.
pub static BYTECODE: Format = Format::new("mlirbc", "MLIR bytecode")
    .extensions(&["mlirbc"])
    .recognizer(bytecode::is_bytecode)
    .binary_reader(|context, bytes, job| {
        Ok(bytecode::read(context, job.file_name(), bytes, PARSER)?)
    })
    .binary_writer(|module, out, _| Ok(bytecode::write(module, out)?));

/// JSON, which holds any dialect.
pub static JSON: Format = Format::new("json", "JSON, for scripts")
    .extensions(&["json"])
    .single_module()
    .recognizer(json::is_json)
    .folder_filter(has_our_keys)
    .text_reader(|context, text, job| {
        Ok(json::read(
            context,
            job.file_name(),
            text.as_bytes(),
            PARSER,
        )?)
    })
    .text_writer(|module, out, _| Ok(json::write(module, out)?));

/// Most `.json` files in a folder are someone else's.
fn has_our_keys(bytes: &[u8]) -> bool {
    [&b"\"version\""[..], b"\"op\""]
        .iter()
        .all(|key| bytes.windows(key.len()).any(|window| window == *key))
}
