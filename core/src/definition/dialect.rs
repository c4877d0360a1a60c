//! A dialect: the definitions under one prefix.

use super::{Compiled, DataDef, EnumDef, OpDef, dialect_of};
use crate::{Attr, Builder, Type, ValueId};
use rustc_hash::FxHashSet;
use std::fmt;

type BuildConstant = fn(&mut Builder<'_>, Attr, Type) -> Option<ValueId>;

/// Ops whose rows are built when first asked for.
///
/// A dialect with a thousand ops uses this, so that a program pays only for those in its input.
/// Registration does not check these rows; the dialect's tests should call [`Dialect::check`].
pub trait OpCatalog: Sync {
    /// The op with this full name.
    fn find(&self, name: &str) -> Option<&'static OpDef>;

    /// Every op, in a fixed order.
    fn all(&self) -> Vec<&'static OpDef>;
}

/// The ops, types, attributes and enumerations whose names share a prefix.
#[derive(Clone, Copy)]
pub struct Dialect {
    name: &'static str,
    summary: &'static str,
    ops: &'static [&'static OpDef],
    catalog: Option<&'static dyn OpCatalog>,
    types: &'static [&'static DataDef],
    attrs: &'static [&'static DataDef],
    enums: &'static [&'static EnumDef],
    constants: Option<BuildConstant>,
}

super::identified_by_name!(Dialect);

impl Dialect {
    /// An empty dialect. The summary is its documentation, in Markdown.
    pub const fn new(name: &'static str, summary: &'static str) -> Self {
        Self {
            name,
            summary,
            ops: &[],
            catalog: None,
            types: &[],
            attrs: &[],
            enums: &[],
            constants: None,
        }
    }

    /// Sets the ops.
    pub const fn ops(self, ops: &'static [&'static OpDef]) -> Self {
        Self { ops, ..self }
    }

    /// Adds ops that are built on demand.
    pub const fn catalog(self, catalog: &'static dyn OpCatalog) -> Self {
        Self {
            catalog: Some(catalog),
            ..self
        }
    }

    /// Sets the types.
    pub const fn types(self, types: &'static [&'static DataDef]) -> Self {
        Self { types, ..self }
    }

    /// Sets the attributes.
    pub const fn attrs(self, attrs: &'static [&'static DataDef]) -> Self {
        Self { attrs, ..self }
    }

    /// Sets the enumerations that can be attributes.
    pub const fn enums(self, enums: &'static [&'static EnumDef]) -> Self {
        Self { enums, ..self }
    }

    /// Builds the constants that its ops [fold](OpDef::fold) to. Where this gives `None`, the op stays.
    pub const fn constants(self, build: BuildConstant) -> Self {
        Self {
            constants: Some(build),
            ..self
        }
    }

    /// The prefix.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// The documentation.
    pub const fn summary(&self) -> &'static str {
        self.summary
    }

    /// Every op. This builds the whole catalog, if there is one.
    pub fn op_defs(&self) -> Vec<&'static OpDef> {
        self.ops
            .iter()
            .copied()
            .chain(self.catalog.into_iter().flat_map(OpCatalog::all))
            .collect()
    }

    /// The types.
    pub const fn type_defs(&self) -> &'static [&'static DataDef] {
        self.types
    }

    /// The attributes.
    pub const fn attr_defs(&self) -> &'static [&'static DataDef] {
        self.attrs
    }

    /// The enumerations that can be attributes.
    pub const fn enum_defs(&self) -> &'static [&'static EnumDef] {
        self.enums
    }

    /// Builds a constant of type `ty`, if the dialect has [a way](Self::constants).
    pub fn build_constant(
        &self,
        builder: &mut Builder<'_>,
        value: Attr,
        ty: Type,
    ) -> Option<ValueId> {
        self.constants?(builder, value, ty)
    }

    pub(super) fn op(&self, name: &str) -> Option<&'static OpDef> {
        self.ops
            .iter()
            .copied()
            .find(|op| op.name == name)
            .or_else(|| self.catalog?.find(name))
    }

    /// Finds the first mistake in any definition, the catalog's included.
    pub fn check(&self) -> Result<(), DefinitionError> {
        self.check_with(&self.op_defs())
    }

    pub(super) fn check_without_catalog(&self) -> Result<(), DefinitionError> {
        self.check_with(self.ops)
    }

    fn check_with(&self, ops: &[&'static OpDef]) -> Result<(), DefinitionError> {
        self.check_names(ops.iter().map(|op| op.name))?;
        self.check_names(self.types.iter().map(|def| def.name()))?;
        self.check_names(
            self.attrs
                .iter()
                .map(|def| def.name())
                .chain(self.enums.iter().map(|def| def.name())),
        )?;
        for def in self.types.iter().chain(self.attrs) {
            def.check_definition()
                .map_err(|mistake| DefinitionError::new(def.name(), mistake))?;
        }
        for op in ops.iter() {
            Compiled::new(op)
                .map(drop)
                .map_err(|mistake| DefinitionError::new(op.name, mistake))?;
        }
        Ok(())
    }

    fn check_names(
        &self,
        names: impl Iterator<Item = &'static str>,
    ) -> Result<(), DefinitionError> {
        let mut seen = FxHashSet::default();
        for name in names {
            if dialect_of(name) != self.name || name == self.name {
                return Err(DefinitionError::new(
                    name,
                    format!("its name does not start with `{}.`", self.name),
                ));
            }
            if !seen.insert(name) {
                return Err(DefinitionError::new(name, "it is defined twice"));
            }
        }
        Ok(())
    }
}

/// A mistake in a definition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DefinitionError {
    name: &'static str,
    mistake: String,
}

impl DefinitionError {
    pub(super) fn new(name: &'static str, mistake: impl Into<String>) -> Self {
        Self {
            name,
            mistake: mistake.into(),
        }
    }
}

impl fmt::Display for DefinitionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "in the definition of `{}`: {}", self.name, self.mistake)
    }
}

impl std::error::Error for DefinitionError {}
