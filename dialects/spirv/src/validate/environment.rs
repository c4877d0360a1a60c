//! What a module is validated for.

use crate::attributes::Version;
use std::fmt;
use std::str::FromStr;

/// A client of SPIR-V, by the name that `spirv-val` has for it, such as `spv1.3` or `vulkan1.2`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Environment {
    name: &'static str,
    version: Version,
}

const ENVIRONMENTS: [(&str, Version); 26] = [
    ("spv1.0", Version::V1_0),
    ("spv1.1", Version::V1_1),
    ("spv1.2", Version::V1_2),
    ("spv1.3", Version::V1_3),
    ("spv1.4", Version::V1_4),
    ("spv1.5", Version::V1_5),
    ("spv1.6", Version::V1_6),
    ("vulkan1.0", Version::V1_0),
    ("vulkan1.1", Version::V1_3),
    ("vulkan1.1spv1.4", Version::V1_4),
    ("vulkan1.2", Version::V1_5),
    ("vulkan1.3", Version::V1_6),
    ("vulkan1.4", Version::V1_6),
    ("opencl1.2", Version::V1_0),
    ("opencl1.2embedded", Version::V1_0),
    ("opencl2.0", Version::V1_0),
    ("opencl2.0embedded", Version::V1_0),
    ("opencl2.1", Version::V1_0),
    ("opencl2.1embedded", Version::V1_0),
    ("opencl2.2", Version::V1_2),
    ("opencl2.2embedded", Version::V1_2),
    ("opengl4.0", Version::V1_0),
    ("opengl4.1", Version::V1_0),
    ("opengl4.2", Version::V1_0),
    ("opengl4.3", Version::V1_0),
    ("opengl4.5", Version::V1_0),
];

impl Environment {
    /// The latest version of SPIR-V that it takes.
    pub fn version(self) -> Version {
        self.version
    }

    pub(super) fn is_vulkan(self) -> bool {
        self.name.starts_with("vulkan")
    }
}

/// The specification alone, in its latest version.
impl Default for Environment {
    fn default() -> Self {
        Self {
            name: "spv1.6",
            version: Version::V1_6,
        }
    }
}

impl FromStr for Environment {
    type Err = String;

    fn from_str(given: &str) -> Result<Self, String> {
        for (name, version) in ENVIRONMENTS {
            if name == given {
                return Ok(Self { name, version });
            }
        }
        let names = ENVIRONMENTS.map(|(name, _)| name);
        Err(format!("`{given}` is not one of {}", names.join(", ")))
    }
}

impl fmt::Display for Environment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl fmt::Debug for Environment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// How to [`validate`](super::validate).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ValidateOptions {
    pub(super) environment: Environment,
    pub(super) has_scalar_layout: bool,
    pub(super) allows_fragment: bool,
}

impl ValidateOptions {
    /// The options that check by the SPIR-V specification alone.
    pub fn new() -> Self {
        Self::default()
    }

    /// Limits the version to what `environment` takes, and adds Vulkan's rules if it is Vulkan.
    pub fn environment(self, environment: Environment) -> Self {
        Self {
            environment,
            ..self
        }
    }

    /// Takes a module that has no entry point, and is no library, for a part of one that is yet to be made.
    pub fn allow_fragment(self, allows_fragment: bool) -> Self {
        Self {
            allows_fragment,
            ..self
        }
    }

    /// Lets a block's members be aligned only to their scalars, as Vulkan's feature `scalarBlockLayout` does.
    pub fn scalar_block_layout(self, has_scalar_layout: bool) -> Self {
        Self {
            has_scalar_layout,
            ..self
        }
    }
}
