//! The core of Koine: operations, regions and attributes that any dialect can live in.
//!
//! A [`Module`] is one top-level [`Op`] and the [`Context`] that interns its types and
//! attributes. Ops are read through views ([`Op`], [`Block`], [`Region`], [`Value`]) and changed
//! through the [`Body`] that stores them. What an op means is its [`definition`],
//! which [`verify`], [`print`](mod@print) and the parser all interpret.

pub mod analysis;
pub mod compare;
mod context;
mod data;
mod data_format;
pub mod declare;
pub mod definition;
mod diagnostic;
pub mod dialects;
pub mod doc;
mod format;
pub mod graphviz;
pub mod input;
pub mod interfaces;
mod ir;
pub mod limits;
mod misspelling;
mod namer;
pub mod print;
pub mod syntax;
pub mod threads;
pub mod transform;
pub mod verify;

pub use context::{Context, OpName, Text};
pub use data::*;
pub use diagnostic::{Diagnostic, Fix, Label, Severity};
pub use ir::*;
pub use misspelling::closest_name;
pub use namer::{NameStyle, Namer};
