//! A dialect: the definitions under one prefix.

use super::store::SET_PARTS_FIRST;
use super::{Compiled, DataDef, DefinitionError, EnumDef, OpDef, Store, dialect_of, name_hash};
use crate::{Attr, Builder, Type, ValueId};
use rustc_hash::FxHashSet;
use std::sync::Arc;

type BuildConstant = fn(&mut Builder<'_>, Attr, Type) -> Option<ValueId>;

/// Ops whose definitions are built when first asked for.
///
/// A dialect with a thousand ops uses this, so that a program pays only for those in its input.
/// Registration does not check these definitions; the dialect's tests should call [`Dialect::check`].
pub trait OpCatalog: Sync {
    /// The op with this full name.
    fn find(&self, name: &str) -> Option<&OpDef>;

    /// Every op, in a fixed order.
    fn all(&self) -> Vec<&OpDef>;
}

/// The ops, types, attributes and enumerations whose names share a prefix.
#[derive(Clone)]
pub struct Dialect {
    name: &'static str,
    name_hash: u32,
    summary: &'static str,
    ops: &'static [&'static OpDef],
    catalog: Option<&'static dyn OpCatalog>,
    types: &'static [&'static DataDef],
    attrs: &'static [&'static DataDef],
    enums: &'static [&'static EnumDef],
    constants: Option<BuildConstant>,
    pub(super) is_open: bool,
    /// If it is there, its parts take the place of those above.
    made: Option<Arc<MadeDialect>>,
}

super::identified_by_name!(Dialect);

/// What a dialect can be given [at run time](super#at-run-time).
#[derive(Debug)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the builders document them")]
pub struct DialectParts<'d> {
    pub name: &'d str,
    pub summary: &'d str,
    pub ops: Vec<&'d OpDef>,
    pub types: Vec<&'d DataDef>,
    pub attrs: Vec<&'d DataDef>,
    /// The full names of types and attributes that have no definition. Readers keep them as text.
    pub opaque: Vec<&'d str>,
}

self_cell::self_cell!(
    struct MadeDialect {
        owner: Store,
        #[covariant]
        dependent: DialectParts,
    }
);

impl Dialect {
    /// Changes the parts [at run time](super#at-run-time). `change` gets those that the builders have set.
    ///
    /// # Panics
    /// If it is called twice, or a builder of one of those parts is called afterwards.
    pub fn with_parts(
        mut self,
        change: impl for<'d> FnOnce(&'d Store, &mut DialectParts<'d>),
    ) -> Self {
        assert!(self.made.is_none(), "{SET_PARTS_FIRST}");
        let made = MadeDialect::new(Store::default(), |store| {
            let mut parts = DialectParts {
                name: self.name,
                summary: self.summary,
                ops: self.ops.to_vec(),
                types: self.types.to_vec(),
                attrs: self.attrs.to_vec(),
                opaque: Vec::new(),
            };
            change(store, &mut parts);
            parts
        });
        self.name_hash = name_hash(made.borrow_dependent().name);
        self.made = Some(Arc::new(made));
        self
    }

    /// The ops outside its catalog.
    fn listed_ops(&self) -> &[&OpDef] {
        match &self.made {
            Some(made) => &made.borrow_dependent().ops,
            None => self.ops,
        }
    }

    /// Whether the two are clones of one definition, rather than two of one name.
    pub(super) fn is_clone_of(&self, other: &Self) -> bool {
        std::ptr::eq(self.summary(), other.summary())
            && std::ptr::eq(self.listed_ops(), other.listed_ops())
            && std::ptr::eq(self.type_defs(), other.type_defs())
            && std::ptr::eq(self.attr_defs(), other.attr_defs())
    }
}

impl Dialect {
    /// An empty dialect. The summary is its documentation, in Markdown.
    pub const fn new(name: &'static str, summary: &'static str) -> Self {
        Self {
            name,
            name_hash: name_hash(name),
            summary,
            ops: &[],
            catalog: None,
            types: &[],
            attrs: &[],
            enums: &[],
            constants: None,
            is_open: false,
            made: None,
        }
    }

    /// Sets the ops.
    pub const fn ops(mut self, ops: &'static [&'static OpDef]) -> Self {
        assert!(self.made.is_none(), "{}", SET_PARTS_FIRST);
        self.ops = ops;
        self
    }

    /// Adds ops that are built on demand.
    pub const fn catalog(mut self, catalog: &'static dyn OpCatalog) -> Self {
        self.catalog = Some(catalog);
        self
    }

    /// Sets the types.
    pub const fn types(mut self, types: &'static [&'static DataDef]) -> Self {
        assert!(self.made.is_none(), "{}", SET_PARTS_FIRST);
        self.types = types;
        self
    }

    /// Sets the attributes.
    pub const fn attrs(mut self, attrs: &'static [&'static DataDef]) -> Self {
        assert!(self.made.is_none(), "{}", SET_PARTS_FIRST);
        self.attrs = attrs;
        self
    }

    /// Sets the enumerations that can be attributes.
    pub const fn enums(mut self, enums: &'static [&'static EnumDef]) -> Self {
        self.enums = enums;
        self
    }

    /// Builds the constants that its ops [fold](OpDef::fold) to. Where this gives `None`, the op stays.
    pub const fn constants(mut self, build: BuildConstant) -> Self {
        self.constants = Some(build);
        self
    }

    /// Says that others may use names with this prefix, as another version of the dialect would.
    /// They are kept wherever those of unregistered dialects are, and such a version can be registered in its place.
    pub const fn open(mut self) -> Self {
        self.is_open = true;
        self
    }

    /// Whether it is [open](Self::open).
    pub const fn is_open(&self) -> bool {
        self.is_open
    }

    /// The prefix.
    #[inline]
    pub fn name(&self) -> &str {
        match &self.made {
            Some(made) => made.borrow_dependent().name,
            None => self.name,
        }
    }

    /// The documentation.
    #[inline]
    pub fn summary(&self) -> &str {
        match &self.made {
            Some(made) => made.borrow_dependent().summary,
            None => self.summary,
        }
    }

    /// Every op. This builds the whole catalog, if there is one.
    pub fn op_defs(&self) -> Vec<&OpDef> {
        let mut ops = self.listed_ops().to_vec();
        if let Some(catalog) = self.catalog {
            ops.extend(catalog.all());
        }
        ops
    }

    /// The types.
    #[inline]
    pub fn type_defs(&self) -> &[&DataDef] {
        match &self.made {
            Some(made) => &made.borrow_dependent().types,
            None => self.types,
        }
    }

    /// The attributes.
    #[inline]
    pub fn attr_defs(&self) -> &[&DataDef] {
        match &self.made {
            Some(made) => &made.borrow_dependent().attrs,
            None => self.attrs,
        }
    }

    /// The types and attributes that are [kept as text](DialectParts::opaque).
    pub fn opaque_names(&self) -> &[&str] {
        match &self.made {
            Some(made) => &made.borrow_dependent().opaque,
            None => &[],
        }
    }

    /// Whether `name` is one of those. The dialect's own name stands for `#dialect<...>`, which may be any.
    pub(super) fn has_opaque(&self, name: &str) -> bool {
        let names = self.opaque_names();
        names.contains(&name) || name == self.name() && !names.is_empty()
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

    pub(super) fn op(&self, name: &str) -> Option<&OpDef> {
        match self.listed_ops().iter().find(|op| op.name() == name) {
            Some(op) => Some(op),
            None => self.catalog?.find(name),
        }
    }

    /// Finds the first mistake in any definition, the catalog's included.
    pub fn check(&self) -> Result<(), DefinitionError> {
        self.check_with(&self.op_defs())
    }

    pub(super) fn check_without_catalog(&self) -> Result<(), DefinitionError> {
        self.check_with(self.listed_ops())
    }

    fn check_with(&self, ops: &[&OpDef]) -> Result<(), DefinitionError> {
        let attr_names = self.attr_defs().iter().map(|def| def.name());
        self.check_names(ops.iter().map(|op| op.name()))?;
        self.check_names(self.type_defs().iter().map(|def| def.name()))?;
        self.check_names(attr_names.chain(self.enums.iter().map(|def| def.name())))?;
        for def in self.type_defs().iter().chain(self.attr_defs()) {
            if let Err(mistake) = def.check_definition() {
                return Err(DefinitionError::new(def.name(), mistake));
            }
        }
        for op in ops {
            if let Err(mistake) = Compiled::check(op) {
                return Err(DefinitionError::new(op.name(), mistake));
            }
        }
        Ok(())
    }

    fn check_names<'a>(&self, names: impl Iterator<Item = &'a str>) -> Result<(), DefinitionError> {
        let prefix = self.name();
        let mut seen = FxHashSet::default();
        for name in names {
            if dialect_of(name) != prefix || name == prefix {
                return Err(DefinitionError::new(
                    name,
                    format!("its name does not start with `{prefix}.`"),
                ));
            }
            if !seen.insert(name) {
                return Err(DefinitionError::new(name, "it is defined twice"));
            }
        }
        Ok(())
    }
}
