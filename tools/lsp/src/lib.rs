//! The language server for MLIR text in any Koine dialect.
//!
//! It is the only crate that knows the protocol. What it says about a text comes from
//! [`koine_parser::editing`], and what it says about a dialect comes from the dialect's definitions.

mod completion;
mod diagnostics;
mod document;
mod formatting;
mod hover;
mod inlay_hints;
mod language;
mod mending;
mod navigation;
mod outline;
mod paths;
mod rename;
mod requests;
mod semantic_tokens;
mod server;
mod transfer;
mod transport;
mod workspace;

pub use language::{Language, Languages, Validator};

use koine_ir::definition::Registry;
use server::Ending;
use std::rc::Rc;
use std::sync::mpsc;
use std::{io, panic, thread};

/// Serves one editor over standard input and output, until it says to exit or closes the stream.
///
/// As the protocol asks, an `exit` that follows no `shutdown` is an error.
pub fn serve(registry: &Registry) -> io::Result<()> {
    let language = Rc::new(Language::new(registry.clone()));
    serve_with(&mut |_| Rc::clone(&language))
}

/// [Serves](serve) an editor, where each file may have dialects and rules of its own.
pub fn serve_with(languages: &mut Languages<'_>) -> io::Result<()> {
    let (sender, incoming) = mpsc::channel();
    let reader = thread::Builder::new().spawn(move || transport::receive_all(sender))?;
    let ending = server::run(languages, incoming)?;
    match reader.join() {
        Ok(outcome) => outcome?,
        Err(cause) => panic::resume_unwind(cause),
    }
    match ending {
        Ending::Orderly => Ok(()),
        Ending::ExitWithoutShutdown => Err(io::Error::other(
            "the editor sent `exit` without `shutdown`",
        )),
    }
}
