//! Interned op names, each with its definition made ready for use.

use super::{Context, Slot};
use crate::definition::{Compiled, OpDef, Traits, name_hash};
use std::hash::{Hash, Hasher};

/// The interned full name of an op, such as `func.call`. It need not be registered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OpName {
    slot: Slot,
    digest: Digest,
}

/// What passes ask of every op, so that the answer needs no look at the definition: its traits, and above
/// them the high bits of its name's hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Digest(u32);

impl Digest {
    const TRAITS: u32 = Traits::all().bits();

    #[inline]
    fn of(def: &OpDef) -> Self {
        Self(def.name_hash() & !Self::TRAITS | def.all_traits().bits() & Self::TRAITS)
    }
}

/// A name with the hash that a definition has ready.
struct HashedName<'a> {
    name: &'a str,
    hash: u32,
}

impl Hash for HashedName<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.hash.hash(state);
    }
}

pub(super) struct OpNameData {
    name: Box<str>,
    digest: Digest,
    /// It is large, and the table makes room for many names at a time.
    compiled: Option<Box<Compiled>>,
}

impl Context {
    /// Every op name that has been interned, in no fixed order. No op of any other name exists.
    pub fn op_names(&self) -> impl Iterator<Item = OpName> {
        self.tables
            .op_names
            .slots()
            .map(|slot| OpName::at(self, slot))
    }
}

impl OpName {
    /// Interns a name, and looks up its definition the first time.
    pub fn new(context: &Context, name: &str) -> Self {
        let hash = name_hash(name);
        Self::intern(context, HashedName { name, hash })
    }

    /// The name of `def`.
    #[inline]
    pub(crate) fn of(context: &Context, def: &OpDef) -> Self {
        let name = def.name();
        let hash = def.name_hash();
        Self::intern(context, HashedName { name, hash })
    }

    fn intern(context: &Context, key: HashedName<'_>) -> Self {
        let describe = |key: HashedName<'_>| {
            let compiled = compile(context, key.name);
            OpNameData {
                name: key.name.into(),
                digest: compiled
                    .as_ref()
                    .map_or(Digest(0), |compiled| Digest::of(&compiled.def)),
                compiled,
            }
        };
        let names = &context.tables.op_names;
        Self::at(
            context,
            names.intern(key, |data, key| *data.name == *key.name, describe),
        )
    }

    #[inline]
    fn at(context: &Context, slot: Slot) -> Self {
        let digest = context.tables.op_names.get(slot).digest;
        Self { slot, digest }
    }

    /// The traits of its definition, or none if it has none.
    #[inline]
    pub(crate) fn traits(self) -> Traits {
        Traits::from_bits_truncate(self.digest.0)
    }

    /// It is false for nearly every definition other than its own.
    #[inline]
    pub(crate) fn may_be(self, def: &OpDef) -> bool {
        (self.digest.0 ^ def.name_hash()) & !Digest::TRAITS == 0
    }

    /// The full name.
    #[inline]
    pub fn as_str(self, context: &Context) -> &str {
        &context.tables.op_names.get(self.slot).name
    }

    /// The part before the first dot.
    pub fn dialect(self, context: &Context) -> &str {
        crate::definition::dialect_of(self.as_str(context))
    }

    /// The definition, if the op is registered.
    #[inline]
    pub fn def(self, context: &Context) -> Option<&OpDef> {
        self.compiled(context).map(|compiled| &compiled.def)
    }

    /// A small number that no other name in the context has, for use in tables.
    #[inline]
    pub fn index(self) -> usize {
        self.slot.index()
    }

    #[inline]
    pub(crate) fn compiled(self, context: &Context) -> Option<&Compiled> {
        context.tables.op_names.get(self.slot).compiled.as_deref()
    }
}

fn compile(context: &Context, name: &str) -> Option<Box<Compiled>> {
    let def = context.registry().op(name)?;
    // A definition with a mistake is refused by `Registry::register` or `Dialect::check`.
    let compiled = Compiled::new(def).ok()?;
    Some(Box::new(compiled.bind(context)))
}
