//! The dialects that a program knows.

use super::{DataDef, DefinitionError, Dialect, EnumDef, Interface, OpDef, dialect_of};
use crate::dialects::{builtin, func};

/// The dialects that a [`Context`](crate::Context) knows. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Registry {
    dialects: Vec<Dialect>,
    attached: Vec<Attached>,
    allows_unregistered: bool,
}

/// An interface that an op was given from outside its definition.
#[derive(Clone, Copy, Debug)]
struct Attached {
    def: &'static OpDef,
    interface: &'static dyn Interface,
}

impl Default for Registry {
    fn default() -> Self {
        Self::new()
    }
}

impl Registry {
    /// A registry of the builtin and func dialects.
    pub fn new() -> Self {
        Self {
            dialects: vec![builtin::DIALECT.clone(), func::DIALECT.clone()],
            attached: Vec::new(),
            allows_unregistered: false,
        }
    }

    /// Adds a dialect, after checking its definitions. Adding the same one again does nothing.
    /// It takes the place of an [open](Dialect::open) one that has its name.
    pub fn register(&mut self, dialect: &Dialect) -> Result<&mut Self, DefinitionError> {
        if !self.dialects.iter().any(|known| known.is_clone_of(dialect)) {
            dialect.check_without_catalog()?;
        }
        self.register_tested(dialect)
    }

    /// Adds a dialect whose tests call [`Dialect::check`], which saves checking it at every start.
    pub fn register_tested(&mut self, dialect: &Dialect) -> Result<&mut Self, DefinitionError> {
        let mut all = self.dialects.iter_mut();
        match all.find(|known| known.name() == dialect.name()) {
            Some(known) if known.is_clone_of(dialect) => {}
            Some(known) if known.is_open => *known = dialect.clone(),
            Some(_) => {
                return Err(DefinitionError::new(
                    dialect.name(),
                    "another dialect has this name",
                ));
            }
            None => self.dialects.push(dialect.clone()),
        }
        Ok(self)
    }

    /// Has the ops of `def` implement an interface that their own crate does not know.
    pub fn attach(&mut self, def: &'static OpDef, interface: &'static dyn Interface) -> &mut Self {
        self.attached.push(Attached { def, interface });
        self
    }

    pub(super) fn attached_to(&self, def: &OpDef) -> impl Iterator<Item = &'static dyn Interface> {
        self.attached
            .iter()
            .filter(move |attached| attached.def == def)
            .map(|attached| attached.interface)
    }

    /// Lets readers keep ops, types and attributes of dialects that are not registered.
    pub fn allow_unregistered(&mut self, allow: bool) -> &mut Self {
        self.allows_unregistered = allow;
        self
    }

    /// Whether readers keep what belongs to dialects that are not registered.
    pub fn allows_unregistered(&self) -> bool {
        self.allows_unregistered
    }

    /// Whether readers keep an op, type or attribute of this full name, which has no definition.
    pub fn keeps_unknown(&self, name: &str) -> bool {
        match self.dialect(dialect_of(name)) {
            Some(dialect) => {
                dialect.has_opaque(name) || self.allows_unregistered && dialect.is_open
            }
            None => self.allows_unregistered,
        }
    }

    /// The dialects, in the order of registration.
    pub fn dialects(&self) -> &[Dialect] {
        &self.dialects
    }

    /// Whether `dialect` is registered, and no other has taken its place.
    pub fn has(&self, dialect: &Dialect) -> bool {
        self.dialect(dialect.name())
            .is_some_and(|known| known.is_clone_of(dialect))
    }

    /// The dialect with this prefix.
    pub fn dialect(&self, name: &str) -> Option<&Dialect> {
        self.dialects.iter().find(|dialect| dialect.name() == name)
    }

    /// The op with this full name. [`OpName`](crate::OpName) remembers the answer.
    pub fn op(&self, name: &str) -> Option<&OpDef> {
        self.dialect(dialect_of(name))?.op(name)
    }

    /// The type with this full name.
    pub fn type_def(&self, name: &str) -> Option<&DataDef> {
        let defs = self.dialect(dialect_of(name))?.type_defs();
        defs.iter().copied().find(|def| def.name() == name)
    }

    /// The attribute with this full name.
    pub fn attr_def(&self, name: &str) -> Option<&DataDef> {
        let defs = self.dialect(dialect_of(name))?.attr_defs();
        defs.iter().copied().find(|def| def.name() == name)
    }

    /// The enumeration whose attribute has this full name.
    pub fn enum_def(&self, name: &str) -> Option<&'static EnumDef> {
        let defs = self.dialect(dialect_of(name))?.enum_defs();
        defs.iter().copied().find(|def| def.name() == name)
    }
}
