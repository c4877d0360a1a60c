//! The language server for MLIR text in any Koine dialect.
//!
//! It is the only crate that knows the protocol. What it says about a text comes from
//! [`koine_parser::editing`], and what it says about a dialect comes from the dialect's definitions.

mod completion;
mod diagnostics;
mod document;
mod formatting;
mod hover;
mod mending;
mod navigation;
mod outline;
mod rename;
mod requests;
mod semantic_tokens;
mod server;
mod transfer;
mod validator;

pub use validator::Validator;

use document::Language;
use koine_ir::definition::Registry;
use lsp_server::Connection;
use server::Ending;
use std::io;

/// Serves one editor over standard input and output, until it says to exit or closes the stream.
///
/// As the protocol asks, an `exit` that follows no `shutdown` is an error.
pub fn serve(registry: &Registry) -> io::Result<()> {
    serve_with(registry, &validator::NoRules)
}

/// [Serves](serve) an editor, and also shows what `validator` finds in each module that has been verified.
pub fn serve_with(registry: &Registry, validator: &dyn Validator) -> io::Result<()> {
    let language = Language {
        registry,
        validator,
    };
    let (connection, threads) = Connection::stdio();
    let ending = server::run(language, connection)?;
    threads.join()?;
    match ending {
        Ending::Orderly => Ok(()),
        Ending::ExitWithoutShutdown => Err(io::Error::other(
            "the editor sent `exit` without `shutdown`",
        )),
    }
}
