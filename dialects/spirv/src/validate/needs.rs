//! Whether a module declares the version, capabilities and extensions that something needs.

use super::facts::Facts;
use super::findings::{Findings, Remedy, Violation};
use crate::binary::Inst;
use crate::grammar::Needs;
use std::fmt::Display;

/// Adds a violation at `inst` for each part of `needs` that is not declared.
#[inline]
pub(super) fn check(
    facts: &Facts<'_>,
    inst: Inst<'_>,
    needs: Needs,
    subject: impl Display,
    findings: &mut Findings,
) {
    if !needs.capabilities.is_empty() && !facts.has_any(needs.capabilities) {
        findings.add(Err(unmet(
            inst,
            &subject,
            Remedy::Capability(needs.capabilities),
        )));
    }
    let is_too_old = match needs.since {
        Some(since) => since > facts.minor_version,
        None => !needs.extensions.is_empty(),
    };
    if is_too_old
        && !needs
            .extensions
            .iter()
            .any(|extension| facts.has_extension(extension))
    {
        findings.add(Err(unmet(
            inst,
            &subject,
            Remedy::Version(needs.since, needs.extensions),
        )));
    }
    if let Some(until) = needs.until
        && until < facts.minor_version
    {
        findings.add(Err(unmet(inst, &subject, Remedy::OlderVersion(until))));
    }
}

#[cold]
fn unmet(inst: Inst<'_>, subject: &dyn Display, remedy: Remedy) -> Violation {
    let mut choices = Vec::new();
    let mut help = "add that to the module's `requires`, or use `--update-vce`";
    match remedy {
        Remedy::Capability(any) => {
            let names: Vec<_> = any
                .iter()
                .map(|capability| format!("`{capability:?}`"))
                .collect();
            choices.push(format!("the capability {}", names.join(" or ")));
        }
        Remedy::Version(minor, extensions) => {
            if let Some(minor) = minor {
                choices.push(format!("v1.{minor}"));
            }
            for name in extensions {
                choices.push(format!("the extension `{name}`"));
            }
        }
        Remedy::OlderVersion(minor) => {
            choices.push(format!("a version no later than v1.{minor}"));
            help = "lower the version in the module's `requires`";
        }
    }
    Violation::at(
        inst.offset,
        format_args!("{subject} needs {}", choices.join(" or ")),
    )
    .with_help(help)
    .with_remedy(remedy)
}
