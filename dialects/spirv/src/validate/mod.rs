//! Checks a binary against the SPIR-V specification, and against Vulkan's if asked.
//!
//! The rules look at words, so one rule covers an op, its generic form, and a binary from elsewhere.
//! They take for granted what the reader and the dialect's verifier check: that ids are defined
//! before they are used, and that blocks and calls are well formed.
//!
//! `facts` answers questions about the module. Each instruction is then checked alone, a function
//! at a time on several threads, which also finds what each function uses. Last come the rules
//! about the whole module, such as what each entry point may reach.

mod environment;
mod facts;
mod findings;
mod flow;
mod instructions;
mod module;
mod needs;
mod shape;
mod site;
mod vulkan;

pub use environment::{Environment, ValidateOptions};
pub(crate) use findings::Remedy;

use crate::binary::{Binary, Fault, FunctionSpan, Index, Origin, words_of};
use crate::ops::SpirvModule;
use crate::read::{ReadOptions, read_indexed};
use crate::write::{WriteOptions, write_module};
use facts::Facts;
use findings::{Findings, Violation};
use instructions::Seen;
use koine_ir::verify::verify;
use koine_ir::{Context, Diagnostic, Location, Module, Severity, Text, threads};

/// How many faults are reported. Later ones mostly follow from earlier ones.
const MOST_FAULTS: usize = 20;

/// [Reads](crate::read) and verifies a binary, and then validates its words, since reading mends some faults.
pub fn read_valid(
    context: &Context,
    file_name: &str,
    bytes: &[u8],
    reading: ReadOptions,
    options: ValidateOptions,
) -> Result<Module, Vec<Diagnostic>> {
    let origin = Origin::File(Text::new(context, file_name));
    let words = words_of(bytes).map_err(|fault| origin.error(&fault))?;
    read_valid_words(context, origin, &words, reading, options)
}

/// The same for what has been [assembled](crate::assemble). Locations are lines of the assembly.
pub fn read_valid_assembled(
    context: &Context,
    binary: &Binary,
    reading: ReadOptions,
    options: ValidateOptions,
) -> Result<Module, Vec<Diagnostic>> {
    let locations = binary.word_locations();
    let origin = Origin::Text(&locations);
    read_valid_words(context, origin, binary.words(), reading, options)
}

fn read_valid_words(
    context: &Context,
    origin: Origin<'_>,
    words: &[u32],
    reading: ReadOptions,
    options: ValidateOptions,
) -> Result<Module, Vec<Diagnostic>> {
    let index = Index::new(words).map_err(|fault| origin.error(&fault))?;
    let module =
        read_indexed(context, origin, &index, reading).map_err(|fault| origin.error(&fault))?;
    verify(&module)?;
    let violations = check(&index, options).violations;
    if violations.is_empty() {
        Ok(module)
    } else {
        Err(report(violations, &|offset| origin.location(offset)))
    }
}

/// What writing a verified module as a binary would find wrong with it. See [`Binary::validate`].
/// One that has no `requires` yet, or has ops that are still to be lowered, is passed over.
pub fn validate_module(module: SpirvModule<'_>, options: ValidateOptions) -> Vec<Diagnostic> {
    let mut is_lowered = true;
    module.walk(&mut |op| is_lowered &= op.op_name().dialect(op.context()) == "spirv");
    let (true, Some(requirements)) = (is_lowered, module.requirements()) else {
        return Vec::new();
    };
    match write_module(module, requirements, WriteOptions::new()) {
        Ok(binary) => binary.validate(options),
        Err(error) => vec![error],
    }
}

impl Binary {
    /// An error for each rule that the module breaks, at the op that breaks it.
    ///
    /// If the options [allow](ValidateOptions::allow_fragment) a module without an entry point and this is one, they are warnings.
    pub fn validate(&self, options: ValidateOptions) -> Vec<Diagnostic> {
        let verdict = self.verdict(options);
        let errors = report(verdict.violations, &|offset| self.location_at(offset));
        if options.allows_fragment && verdict.is_fragment {
            as_warnings(errors)
        } else {
            errors
        }
    }

    /// A warning for each capability, extension or version that the module needs and does not
    /// declare, at the first op that needs it.
    pub fn unmet_requirements(&self) -> Vec<Diagnostic> {
        let mut found = self.verdict(ValidateOptions::new()).violations;
        found.retain(|violation| violation.remedy().is_some());
        as_warnings(report(found, &|offset| self.location_at(offset)))
    }

    fn verdict(&self, options: ValidateOptions) -> Verdict {
        match Index::new(self.words()) {
            Ok(index) => check(&index, options),
            Err(fault) => Verdict::from(fault),
        }
    }
}

/// What the `requires` of `binary` must gain or lose, each once.
pub(crate) fn remedies(binary: &Binary) -> Vec<Remedy> {
    let violations = binary.verdict(ValidateOptions::new()).violations;
    violations.iter().filter_map(Violation::remedy).collect()
}

fn as_warnings(errors: Vec<Diagnostic>) -> Vec<Diagnostic> {
    errors
        .into_iter()
        .map(|error| error.with_severity(Severity::Warning))
        .collect()
}

fn report(mut found: Vec<Violation>, locate: &dyn Fn(usize) -> Location) -> Vec<Diagnostic> {
    found.truncate(MOST_FAULTS);
    found
        .into_iter()
        .map(|violation| violation.into_diagnostic(locate))
        .collect()
}

struct Verdict {
    /// Everything that is wrong, in the order of the binary. Each remedy comes once.
    violations: Vec<Violation>,
    is_fragment: bool,
}

impl From<Fault> for Verdict {
    fn from(fault: Fault) -> Self {
        Self {
            violations: vec![fault.into()],
            is_fragment: false,
        }
    }
}

fn check(index: &Index<'_>, options: ValidateOptions) -> Verdict {
    let facts = Facts::new(index, options);
    let mut findings = Findings::default();
    instructions::check_declarations(&facts, &mut findings);
    let checked = threads::map_with(index.functions(), Seen::new, |seen, span| {
        check_function(&facts, span, seen)
    });
    let mut functions = Vec::new();
    for (uses, found) in checked {
        functions.push(uses);
        findings.append(found);
    }
    let calls = module::Calls::new(&functions);
    module::check(&facts, &calls, &mut findings);
    if facts.is_vulkan() {
        vulkan::check(&facts, &calls, &mut findings);
    }
    for entry in &facts.entry_points {
        let reached = calls.from(entry.function);
        module::check_entry_point(&facts, entry, &reached, &mut findings);
        if facts.is_vulkan() {
            vulkan::check_entry_point(&facts, entry, &reached, &mut findings);
        }
    }
    Verdict {
        violations: findings.into_sorted(),
        is_fragment: facts.is_fragment,
    }
}

fn check_function(
    facts: &Facts<'_>,
    span: FunctionSpan<'_>,
    seen: &mut Seen,
) -> (site::Uses, Findings) {
    let mut findings = Findings::default();
    let mut uses = instructions::check_function(facts, span, seen, &mut findings);
    findings.add(flow::check(facts, span, &mut uses));
    (uses, findings)
}
