//! The rules that look at one instruction, by topic.

#![expect(
    non_upper_case_globals,
    reason = "the opcodes have the specification's names"
)]

mod atomics;
mod composites;
mod constants;
mod conversions;
mod cooperative;
mod dot_products;
mod extended;
mod grammar;
mod graphs;
mod groups;
mod image_operands;
mod image_processing;
mod images;
mod memory;
mod memory_access;
mod opencl;
mod operands;
mod pipes;
mod pointers;
mod rays;
mod reflection;
mod scopes;
mod signatures;
mod stages;
mod tensors;
mod types;
mod variables;

pub(super) use grammar::Seen;
pub(super) use stages::INTERLOCKS;

use super::facts::Facts;
use super::findings::{Findings, Result};
use super::site::{Site, Uses};
use crate::binary::{FunctionSpan, HEADER_WORDS, Inst, instructions};
use crate::grammar::{Opcode, op};
use std::ops::Range;

/// Checks the instructions outside functions.
pub(super) fn check_declarations(facts: &Facts<'_>, findings: &mut Findings) {
    let words = facts.index.words;
    let mut seen = Seen::new();
    let mut checker = Checker::new(facts, 0, &mut seen);
    let mut start = HEADER_WORDS;
    for span in facts.index.functions() {
        checker.check_all(start..span.head.offset, findings);
        start = span.end;
    }
    checker.check_all(start..words.len(), findings);
}

/// `seen` may come from the functions before this one.
pub(super) fn check_function(
    facts: &Facts<'_>,
    span: FunctionSpan<'_>,
    seen: &mut Seen,
    findings: &mut Findings,
) -> Uses {
    let mut checker = Checker::new(facts, span.head.id, seen);
    checker.check_all(span.head.offset..span.end, findings);
    findings.add(graphs::check_body(facts, span));
    checker.uses
}

struct Checker<'f> {
    facts: &'f Facts<'f>,
    uses: Uses,
    seen: &'f mut Seen,
}

impl<'f> Checker<'f> {
    /// `function` is 0 outside functions.
    fn new(facts: &'f Facts<'f>, function: u32, seen: &'f mut Seen) -> Self {
        Self {
            facts,
            uses: Uses {
                function,
                ..Uses::default()
            },
            seen,
        }
    }

    fn check_all(&mut self, offsets: Range<usize>, findings: &mut Findings) {
        for inst in instructions(self.facts.index.words, offsets.start, offsets.end) {
            self.check(inst, findings);
        }
    }

    #[inline]
    fn check(&mut self, inst: Inst<'f>, findings: &mut Findings) {
        let resolved = match self.facts.index.resolve(inst) {
            Ok(resolved) => Inst {
                opcode: resolved.opcode,
                operands: resolved.operands,
                ..inst
            },
            Err(fault) => return findings.add(Err(fault.into())),
        };
        let mut site = Site {
            facts: self.facts,
            inst: resolved,
            findings,
            uses: &mut self.uses,
        };
        grammar::check(&mut site, self.seen);
        let outcome = check_rules(&mut site, inst);
        findings.add(outcome);
    }
}

/// `written` is the instruction as the binary has it.
#[inline]
fn check_rules(site: &mut Site<'_>, written: Inst<'_>) -> Result {
    // Most instructions of a function are arithmetic, whose operands can only be numbers.
    if let Some(signature) = signatures::of_arithmetic(site.opcode()) {
        signatures::check(site, signature)?;
        stages::check_float_controls(site);
        return signatures::check_arithmetic(site);
    }
    // Most of the others are these, whose topics need no search.
    match site.opcode() {
        op::Label | op::Branch | op::SelectionMerge | op::LoopMerge => return Ok(()),
        op::Load | op::Store => {
            operands::check(site, written)?;
            return memory::check(site);
        }
        _ => operands::check(site, written)?,
    }
    if site.opcode().import().is_some() {
        return extended::check(site);
    }
    for topic in TOPICS {
        topic(site)?;
    }
    Ok(())
}

/// Each passes over the instructions of the other topics.
const TOPICS: [fn(&mut Site<'_>) -> Result; 18] = [
    types::check,
    variables::check,
    memory::check,
    pointers::check,
    composites::check,
    conversions::check,
    dot_products::check,
    images::check,
    image_processing::check,
    atomics::check,
    groups::check,
    pipes::check,
    rays::check,
    stages::check,
    cooperative::check,
    tensors::check,
    graphs::check,
    // It is last, since it goes on into the instruction that a spec constant wraps.
    constants::check,
];

/// Whether the specification's name for `opcode` starts with `Op` and `prefix`.
fn is_named(opcode: Opcode, prefix: &str) -> bool {
    opcode.name().starts_with(prefix)
}
