//! The parts that an op's definition is given at run time.

use super::OpDef;
use crate::definition::store::SET_PARTS_FIRST;
use crate::definition::{Interface, PartDef, PropertyDef, Store, ValueDef, name_hash};
use std::sync::Arc;

/// What an op's definition can be given [at run time](crate::definition#at-run-time). Each is as the builder of its name says.
#[derive(Debug)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the builders document them")]
pub struct OpParts<'d> {
    pub name: &'d str,
    pub summary: &'d str,
    pub operands: Vec<ValueDef<'d>>,
    pub results: Vec<ValueDef<'d>>,
    pub properties: Vec<PropertyDef<'d>>,
    pub regions: Vec<PartDef<'d>>,
    pub successors: Vec<PartDef<'d>>,
    pub parents: Vec<&'d str>,
    pub format: Option<&'d str>,
    pub interfaces: Vec<&'d dyn Interface>,
}

self_cell::self_cell!(
    pub(super) struct MadeOp {
        owner: Store,
        #[covariant]
        dependent: OpParts,
    }
);

impl OpDef {
    /// Changes the parts [at run time](crate::definition#at-run-time). `change` gets those that the builders have set.
    ///
    /// # Panics
    /// If it is called twice, or a builder of one of those parts is called afterwards.
    pub fn with_parts(mut self, change: impl for<'d> FnOnce(&'d Store, &mut OpParts<'d>)) -> Self {
        assert!(self.made.is_none(), "{SET_PARTS_FIRST}");
        let made = MadeOp::new(Store::default(), |store| {
            let mut parts = OpParts {
                name: self.name,
                summary: self.summary,
                operands: self.operands.to_vec(),
                results: self.results.to_vec(),
                properties: self.properties.to_vec(),
                regions: self.regions.to_vec(),
                successors: self.successors.to_vec(),
                parents: self.parents.to_vec(),
                format: self.format,
                interfaces: self.interfaces.to_vec(),
            };
            change(store, &mut parts);
            parts
        });
        self.name_hash = name_hash(made.borrow_dependent().name);
        self.made = Some(Arc::new(made));
        self
    }
}
