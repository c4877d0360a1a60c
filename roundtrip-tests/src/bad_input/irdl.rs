//! What the IRDL loader does with definitions, and what the dialects that it makes do with a program.

use super::{REGISTRY, Verdict, largest_expansion, refusal};
use koine_ir::definition::Registry;
use koine_ir::print::{self, module_to_string};
use koine_ir::verify::verify;
use koine_ir::{Context, Diagnostic, Module, compare, doc};
use koine_parser::editing::sections;

const MARK: &str = "// -----\n";

/// The definitions of the file tests, with each of the programs that they judge.
pub(super) fn seeds() -> Vec<Vec<u8>> {
    let definitions = include_str!("../../files/irdl/inputs/geometry.irdl.mlir");
    let programs = [
        include_str!("../../files/irdl/accepted.mlir"),
        include_str!("../../files/irdl/refused.mlir"),
    ];
    let sections = programs.into_iter().flat_map(sections);
    sections
        .map(|program| [definitions, MARK, program.text].concat().into())
        .collect()
}

/// Definitions that verify also load and are documented. A program that they accept comes back the same from text.
pub(super) fn check(text: &str, most_parts: u32) -> Result<Verdict, String> {
    let (definitions, program) = text.split_once(MARK).unwrap_or((text, ""));
    let definitions = match read(&REGISTRY, definitions) {
        Ok(module) => module,
        Err(errors) => return refusal(&errors),
    };
    check_text(&definitions, most_parts)?;
    let loaded = koine_irdl::load(&definitions)
        .map_err(|error| format!("definitions verify and do not load: {error}"))?;
    let mut registry = REGISTRY.clone();
    for (dialect, _) in &loaded.dialects {
        if let Err(mistake) = registry.register(dialect) {
            return Ok(Verdict::Refused(mistake.to_string()));
        }
        doc::find(&registry, dialect.name()).ok_or("a dialect has no documentation")?;
    }
    match read(&registry, program) {
        Ok(module) => check_text(&module, most_parts)?,
        Err(errors) => return refusal(&errors),
    }
    Ok(Verdict::Accepted)
}

fn read(registry: &Registry, text: &str) -> Result<Module, Vec<Diagnostic>> {
    let module = koine_parser::parse(
        &Context::new(registry),
        "input",
        text,
        koine_parser::Options::new(),
    )?;
    verify(&module)?;
    Ok(module)
}

/// A format that a user has written may be ambiguous, so only the generic form must come back.
fn check_text(module: &Module, most_parts: u32) -> Result<(), String> {
    if largest_expansion(module) > most_parts {
        return Ok(());
    }
    module_to_string(module, print::Options::new());
    let text = module_to_string(module, print::Options::new().generic(true));
    let back = read(module.context().registry(), &text)
        .map_err(|errors| format!("text that was written cannot be read: {}", errors[0]))?;
    match compare::first_difference(module, &back, compare::Options::new()) {
        Some(difference) => Err(format!("through text: {difference}")),
        None => Ok(()),
    }
}
