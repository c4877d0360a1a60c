//! Adds what a module needs to its `requires`, and to the lists of its entry points.
//!
//! The module is written and validated, so that one rule covers ops, types, decorations and modes
//! alike. Nothing that the module declares is removed: some capabilities, such as
//! `VariablePointers`, change what code means without any instruction asking for them.

use super::for_each_module;
use super::interfaces::complete_interfaces;
use crate::attributes::{Requirements, Version};
use crate::grammar::Capability;
use crate::ops::SpirvModule;
use crate::validate::{Remedy, remedies};
use crate::write::{WriteOptions, write_module};
use koine_ir::transform::Pass;
use koine_ir::{Body, Context, Diagnostic, OpId, Text};

/// `--update-vce`
pub static UPDATE_VCE: Pass = Pass::new(
    "update-vce",
    "Adds the version, capabilities and extensions that a `spirv.module` needs, and completes its entry points' interfaces.",
    |module, _| {
        let (context, body, top) = module.parts_mut();
        Ok(for_each_module(context, body, top, &mut |body, op| {
            update(context, body, op)
        })?)
    },
);

fn update(context: &Context, body: &mut Body, op: OpId) -> Result<(), Diagnostic> {
    let Some(module) = SpirvModule::of(body.op(context, op)) else {
        return Ok(());
    };
    let nothing = Requirements {
        version: Version::V1_0,
        capabilities: Vec::new(),
        extensions: Vec::new(),
    };
    let mut requirements = module.requirements().unwrap_or(nothing);
    // What is added may need more in its turn.
    let binary = loop {
        let binary = write_module(module, requirements.clone(), WriteOptions::new())?;
        let before = requirements.clone();
        apply(context, remedies(&binary), &mut requirements);
        if requirements == before {
            break binary;
        }
    };
    SpirvModule::VCE_TRIPLE_KEY.set_in(context, body, op, Some(requirements.to_attr(context)));
    complete_interfaces(context, body, op, &binary, requirements.version)
        .map_err(|fault| binary.error(&fault))
}

fn apply(context: &Context, mut remedies: Vec<Remedy>, requirements: &mut Requirements) {
    let before = requirements.clone();
    // What has no alternative goes first, since it may settle a choice.
    remedies
        .sort_by_key(|remedy| !matches!(remedy, Remedy::Capability([_]) | Remedy::Version(_, [])));
    for remedy in remedies {
        match remedy {
            Remedy::Capability(any) if any.len() > 1 && *requirements != before => {}
            Remedy::Capability(any) => {
                // `Kernel` would make a shader something else, so it is the last choice.
                let choice = any
                    .iter()
                    .min_by_key(|&&capability| capability == Capability::Kernel);
                if let Some(choice) = choice
                    && !requirements.capabilities.contains(choice)
                {
                    requirements.capabilities.push(*choice);
                }
            }
            Remedy::Version(Some(minor), _) if u32::from(minor) <= requirements.version.value() => {
            }
            Remedy::Version(minor, extensions) => match most_standard(extensions) {
                Some(name) if requirements.extensions.contains(&Text::new(context, name)) => {}
                Some(name) => requirements.extensions.push(Text::new(context, name)),
                None => {
                    if let Some(version) = minor.and_then(|minor| Version::from_value(minor.into()))
                    {
                        requirements.version = version;
                    }
                }
            },
            Remedy::OlderVersion(_) => {}
        }
    }
}

/// Khronos's extension if there is one, and else one that several vendors share.
fn most_standard(extensions: &[&'static str]) -> Option<&'static str> {
    extensions
        .iter()
        .copied()
        .min_by_key(|name| (!name.starts_with("SPV_KHR_"), !name.starts_with("SPV_EXT_")))
}
