//! Tests of text as people edit it: the formatter, the language server, and a real editor.

mod client;
mod extremes;
mod formatter;
mod mlir_style;
mod neovim;
mod projects;
mod server;
mod transport;
mod unknown;
mod validation;
