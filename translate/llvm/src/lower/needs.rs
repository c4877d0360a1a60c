//! The capabilities and the version that the grammar's rows do not tell. The rest is deduced from those.

use indexmap::IndexSet;
use koine_spirv::attributes::{Requirements, Version};
use koine_spirv::grammar::Capability;

pub(crate) struct Needs {
    capabilities: IndexSet<Capability>,
    version: Version,
}

impl Needs {
    pub(super) fn new() -> Self {
        Self {
            capabilities: IndexSet::from([Capability::Addresses, Capability::Kernel]),
            version: Version::V1_0,
        }
    }

    pub(super) fn add(&mut self, capability: Capability) {
        self.capabilities.insert(capability);
    }

    pub(super) fn raise_version(&mut self, version: Version) {
        if version.value() > self.version.value() {
            self.version = version;
        }
    }

    pub(super) fn into_requirements(mut self) -> Requirements {
        if self.capabilities.contains(&Capability::Float16) {
            self.capabilities.shift_remove(&Capability::Float16Buffer);
        }
        Requirements {
            version: self.version,
            capabilities: self.capabilities.into_iter().collect(),
            extensions: Vec::new(),
        }
    }
}
