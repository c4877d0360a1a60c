//! Interned op names, each with its definition made ready for use.

use super::{Context, Slot};
use crate::definition::{Compiled, OpDef};

/// The interned full name of an op, such as `func.call`. It need not be registered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OpName(Slot);

pub(super) struct OpNameData {
    name: Box<str>,
    compiled: Option<Compiled>,
}

impl Context {
    /// Every op name that has been interned, in no fixed order. No op of any other name exists.
    pub fn op_names(&self) -> impl Iterator<Item = OpName> {
        self.tables.op_names.slots().map(OpName)
    }
}

impl OpName {
    /// Interns a name, and looks up its definition the first time.
    pub fn new(context: &Context, name: &str) -> Self {
        let describe = |name: &str| OpNameData {
            name: name.into(),
            compiled: compile(context, name),
        };
        let names = &context.tables.op_names;
        Self(names.intern(name, |data, key| *data.name == **key, describe))
    }

    /// The full name.
    #[inline]
    pub fn as_str(self, context: &Context) -> &str {
        &context.tables.op_names.get(self.0).name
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
        self.0.index()
    }

    #[inline]
    pub(crate) fn compiled(self, context: &Context) -> Option<&Compiled> {
        context.tables.op_names.get(self.0).compiled.as_ref()
    }
}

fn compile(context: &Context, name: &str) -> Option<Compiled> {
    let def = context.registry().op(name)?;
    // A definition that does not compile is refused by `Registry::register` or `Dialect::check`.
    let compiled = Compiled::new(def).ok()?;
    Some(compiled.bind(context))
}
