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

use crate::binary::{
    Binary, Fault, FunctionSpan, HEADER_WORDS, Index, Item, Origin,
    instructions as each_instruction, words_of,
};
use crate::grammar::op;
use crate::ops::SpirvModule;
use crate::write::{WriteOptions, write_module};
use facts::Facts;
use findings::{Findings, Violation};
use koine_ir::{Context, Diagnostic, Location, Severity, Text, threads};

/// How many faults are reported. Later ones mostly follow from earlier ones.
const MOST_FAULTS: usize = 20;

/// An error for each rule that a binary of either byte order breaks. Locations are offsets into `file_name`.
///
/// The binary must be one that [`read`](crate::read) and the verifier accept.
pub fn validate(
    context: &Context,
    file_name: &str,
    bytes: &[u8],
    options: ValidateOptions,
) -> Vec<Diagnostic> {
    let origin = Origin::File(Text::new(context, file_name));
    let found = match words_of(bytes) {
        Ok(words) => violations(&words, options),
        Err(fault) => vec![fault.into()],
    };
    report(found, &|offset| origin.location(offset))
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
        let errors = report(violations(self.words(), options), &|offset| {
            self.location_at(offset)
        });
        if options.allows_fragment && self.is_fragment() {
            as_warnings(errors)
        } else {
            errors
        }
    }

    /// A warning for each capability, extension or version that the module needs and does not
    /// declare, at the first op that needs it.
    pub fn unmet_requirements(&self) -> Vec<Diagnostic> {
        let mut found = violations(self.words(), ValidateOptions::new());
        found.retain(|violation| violation.remedy().is_some());
        as_warnings(report(found, &|offset| self.location_at(offset)))
    }

    /// Whether it has no entry point and is no library, so that it can only be part of a module.
    fn is_fragment(&self) -> bool {
        let words = self.words();
        let head = each_instruction(words, HEADER_WORDS, words.len());
        !head
            .take_while(|inst| inst.opcode != op::Function)
            .any(module::gives_purpose)
    }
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

/// Everything that is wrong with `words`, in the order of the binary. Each remedy comes once.
pub(crate) fn violations(words: &[u32], options: ValidateOptions) -> Vec<Violation> {
    match check(words, options) {
        Ok(findings) => findings.into_sorted(),
        Err(fault) => vec![fault.into()],
    }
}

fn check(words: &[u32], options: ValidateOptions) -> Result<Findings, Fault> {
    let index = Index::new(words)?;
    let facts = Facts::new(&index, options);
    let mut spans = Vec::new();
    for item in &index.items {
        if let Item::Function(span) = item {
            spans.push(*span);
        }
    }

    let mut findings = Findings::default();
    let mut start = HEADER_WORDS;
    for span in &spans {
        instructions::check_declarations(&facts, start..span.head.offset, &mut findings);
        start = span.end;
    }
    instructions::check_declarations(&facts, start..words.len(), &mut findings);

    let mut functions = Vec::new();
    for (uses, found) in threads::map(spans, |span| check_function(&facts, span)) {
        functions.push(uses);
        findings.append(found);
    }
    let reach = module::Reach::new(&functions);
    module::check(&facts, &reach, &mut findings);
    if options.environment.is_vulkan() {
        vulkan::check(&facts, &reach, &mut findings);
    }
    Ok(findings)
}

fn check_function(facts: &Facts<'_>, span: FunctionSpan<'_>) -> (site::Uses, Findings) {
    let mut findings = Findings::default();
    let mut uses = instructions::check_function(facts, span, &mut findings);
    findings.add(flow::check(facts, span, &mut uses));
    (uses, findings)
}
