//! The msl dialect: what the Metal Shading Language adds to the core dialect, and the printer of its source.
//!
//! A module of Metal is a `core.module`. Core's ops stay where Metal means the same by them, and
//! [`verify`] says whether only those are left. [`print`] then has nothing to decide.

pub mod attributes;
mod library;
pub mod names;
pub mod ops;
mod print;
mod reflect;
pub mod types;
mod verify;

pub use library::Function;
pub use print::print;
pub use reflect::reflect;
pub use verify::verify;

use attributes::{Attribute, Member, Modes, Resource, ResourceKind, Role};
use koine_ir::definition::Dialect;
use ops::{
    Aggregate, Cast, Enumerant, MayOverlap, MemberOf, Name, PointerCast, Subscript, Table,
    TableValue,
};
use types::{Interface, Interpolant, Packed, ResourceArray, Tag, TagKind};

/// The msl dialect. It needs the core dialect beside it.
pub static DIALECT: Dialect = Dialect::new("msl", include_str!("dialect.md"))
    .ops(&[
        Cast::DEF,
        PointerCast::DEF,
        MayOverlap::DEF,
        Aggregate::DEF,
        MemberOf::DEF,
        Subscript::DEF,
        Table::DEF,
        TableValue::DEF,
        Enumerant::DEF,
    ])
    .catalog(&library::Catalog)
    .types(&[
        Packed::DEF,
        ResourceArray::DEF,
        Interpolant::DEF,
        Interface::DEF,
        Tag::DEF,
    ])
    .attrs(&[Attribute::DEF, Member::DEF, Resource::DEF])
    .enums(&[
        Role::DEF,
        ResourceKind::DEF,
        Modes::DEF,
        TagKind::DEF,
        Name::DEF,
    ]);
