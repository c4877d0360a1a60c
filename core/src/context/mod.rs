//! The store of everything that is interned.

mod interner;
mod op_name;
mod text;

pub(crate) use interner::{Interner, Slot};
pub use op_name::OpName;
pub use text::Text;

use crate::data::{AttrKind, Measured, TypeKind};
use crate::definition::Registry;
use std::fmt;
use std::sync::Arc;

/// Interns the strings, types, attributes and op names of one module.
///
/// Interning needs only `&self`, so threads share a context, and a clone is another handle to the
/// same one. Handles such as [`Type`](crate::Type) mean nothing in any other. Read each input into
/// a fresh context: an identified type can be given its body only once.
#[derive(Clone)]
pub struct Context {
    pub(crate) tables: Arc<Tables>,
}

pub(crate) struct Tables {
    registry: Registry,
    texts: Interner<text::TextData>,
    op_names: Interner<op_name::OpNameData>,
    pub(crate) types: Interner<Measured<TypeKind>>,
    pub(crate) attrs: Interner<Measured<AttrKind>>,
}

impl Context {
    /// An empty context that knows the dialects in `registry`.
    pub fn new(registry: &Registry) -> Self {
        let tables = Arc::new(Tables {
            registry: registry.clone(),
            texts: Interner::default(),
            op_names: Interner::default(),
            types: Interner::default(),
            attrs: Interner::default(),
        });
        let context = Self { tables };
        crate::data::intern_constants(&context);
        context
    }

    /// The dialects that this context knows.
    pub fn registry(&self) -> &Registry {
        &self.tables.registry
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").finish_non_exhaustive()
    }
}
