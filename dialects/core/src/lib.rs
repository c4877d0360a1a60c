//! The core dialect: a typed, portable shader IR, in which every op has one defined meaning.
//!
//! [`types`], [`attributes`], [`ops`] and [`builtins`] define it and give typed views of it.
//! Passes add ops through [`Build`], and symbols through [`NewFunction`] and [`NewGlobal`].

pub mod attributes;
mod build;
pub mod builtins;
mod constant;
pub mod interpreter;
mod new_symbol;
mod number;
pub mod ops;
pub mod overloads;
pub mod overrides;
mod parameter;
mod references;
mod survey;
pub mod transforms;
pub mod typed;
pub mod types;
mod verify;

pub use build::Build;
pub use constant::ConstantValue;
pub use new_symbol::{NewFunction, NewGlobal};
pub use number::Number;
pub use parameter::FunctionParameter;
pub use references::References;

use attributes::{
    Binding, BuiltinValue, Capabilities, DepthMode, DerivativeGroup, Interpolation, Io, Rounding,
    Sampling, Stage,
};
use koine_ir::definition::Dialect;
use types::{AccessMode, AddressSpace, TexelFormat, TextureDimension, TextureKind};

/// The core dialect.
pub static DIALECT: Dialect = Dialect::new("core", include_str!("dialect.md"))
    .ops(ops::DEFINITIONS)
    .catalog(&builtins::Catalog)
    .types(&types::DEFINITIONS)
    .attrs(&[Io::DEF, Binding::DEF, &constant::ZERO])
    .enums(&[
        Capabilities::DEF,
        Stage::DEF,
        DepthMode::DEF,
        DerivativeGroup::DEF,
        Rounding::DEF,
        BuiltinValue::DEF,
        Interpolation::DEF,
        Sampling::DEF,
        AddressSpace::DEF,
        AccessMode::DEF,
        TextureKind::DEF,
        TextureDimension::DEF,
        TexelFormat::DEF,
    ])
    .constants(|builder, value, ty| {
        if !ConstantValue::fits(builder.context(), value, ty) {
            return None;
        }
        Some(ops::Constant::build(builder, ty, value))
    });
