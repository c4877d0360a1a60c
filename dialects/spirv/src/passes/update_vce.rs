//! Adds what a module needs to its `requires`, so that an edit cannot leave it invalid unnoticed.
//!
//! The module is written and the words are checked, so that one rule covers ops, types, decorations
//! and modes alike. Nothing that the module declares is removed: some capabilities, such as
//! `VariablePointers`, change what code means without any instruction asking for them.

use super::for_each_module;
use crate::attributes::{Requirements, Version};
use crate::ops::SpirvModule;
use crate::write::{WriteOptions, write_module};
use koine_ir::transform::Pass;

/// `--update-vce`
pub static UPDATE_VCE: Pass = Pass::new(
    "update-vce",
    "Adds the version, capabilities and extensions that a `spirv.module` needs.",
    |module, _| {
        let (context, body, top) = module.parts_mut();
        let updated = for_each_module(context, body, top, &mut |body, op| {
            let Some(module) = SpirvModule::of(body.op(context, op)) else {
                return Ok(());
            };
            let mut requirements = module.requirements().unwrap_or(Requirements {
                version: Version::V1_0,
                capabilities: Vec::new(),
                extensions: Vec::new(),
            });
            while write_module(module, requirements.clone(), WriteOptions::new())?
                .add_requirements(context, &mut requirements)
            {}
            body.set_attr(
                context,
                op,
                "vce_triple",
                Some(requirements.to_attr(context)),
            );
            Ok(())
        });
        updated.map_err(|error| vec![error])
    },
);
