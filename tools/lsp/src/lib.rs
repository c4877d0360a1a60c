//! The language server for MLIR text in any Koine dialect.
//!
//! It is the only crate that knows the protocol. What it says about a text comes from
//! [`koine_parser::editing`], and what it says about a dialect comes from the dialect's definitions.

mod completion;
mod diagnostics;
mod document;
mod hover;
mod navigation;
mod outline;
mod rename;
mod semantic_tokens;
mod server;

use koine_ir::definition::Registry;
use lsp_server::Connection;
use std::io;

/// Serves one editor over standard input and output, until it says to exit or closes the stream.
pub fn serve(registry: &Registry) -> io::Result<()> {
    let (connection, threads) = Connection::stdio();
    server::run(registry, connection)?;
    threads.join()
}
