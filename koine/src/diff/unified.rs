//! Writes the lines that differ as the hunks of a unified diff.

use super::align::{Match, gaps};
use super::listing::{Listing, Name};
use super::pairing::Pairing;
use super::tokens::Kind;
use koine_ir::syntax::without_suffix;
use similar::udiff::UnifiedHunkHeader;
use similar::{DiffOp, group_diff_ops};
use std::collections::{HashMap, HashSet};

/// How many unchanged lines are shown on each side of a change.
const CONTEXT: usize = 2;

/// `unchanged` are the lines that say the same in both.
pub(super) fn hunks(
    old: &Listing,
    new: &Listing,
    unchanged: &[Match],
    pairing: &Pairing,
) -> String {
    let old_spellings: Vec<String> = old.names.iter().map(|name| name.spelling.clone()).collect();
    let new_spellings = spellings_in_old_terms(old, new, pairing);
    let mut out = String::new();
    for hunk in group_diff_ops(steps(old, new, unchanged), CONTEXT) {
        out += &format!("{}\n", UnifiedHunkHeader::new(&hunk));
        for step in hunk {
            let is_change = !matches!(step, DiffOp::Equal { .. });
            for line in &old.lines[step.old_range()] {
                out.push(if is_change { '-' } else { ' ' });
                line.write(&old_spellings, &mut out);
            }
            if is_change {
                for line in &new.lines[step.new_range()] {
                    out.push('+');
                    line.write(&new_spellings, &mut out);
                }
            }
        }
    }
    out
}

fn steps(old: &Listing, new: &Listing, unchanged: &[Match]) -> Vec<DiffOp> {
    let mut steps = Vec::new();
    for gap in gaps(old, new, unchanged) {
        if !gap.old.is_empty() || !gap.new.is_empty() {
            steps.push(DiffOp::Replace {
                old_index: gap.old.start,
                old_len: gap.old.len(),
                new_index: gap.new.start,
                new_len: gap.new.len(),
            });
        }
        let Some(next) = gap.next else { break };
        match steps.last_mut() {
            Some(DiffOp::Equal { len, .. }) => *len += 1,
            _ => steps.push(DiffOp::Equal {
                old_index: next.old,
                new_index: next.new,
                len: 1,
            }),
        }
    }
    steps
}

/// Added lines stand among old ones, so they use the old names, and unused ones for what is new.
fn spellings_in_old_terms(old: &Listing, new: &Listing, pairing: &Pairing) -> Vec<String> {
    let mut unused = UnusedNames::beside(&old.names);
    let mut spellings = Vec::new();
    for (position, name) in new.names.iter().enumerate() {
        spellings.push(match pairing.old_name(position) {
            Some(paired) => old.names[paired].spelling.clone(),
            None => unused.like(name),
        });
    }
    spellings
}

/// Hands out names that a listing does not have.
#[derive(Default)]
struct UnusedNames {
    taken: HashMap<Kind, HashSet<String>>,
    last_suffixes: HashMap<String, usize>,
    next_number: usize,
}

impl UnusedNames {
    fn beside(names: &[Name]) -> Self {
        let mut unused = Self::default();
        for name in names {
            if let Some(number) = number_of(name) {
                unused.next_number = unused.next_number.max(number.saturating_add(1));
            }
            let taken = unused.taken.entry(name.kind).or_default();
            taken.insert(name.spelling.clone());
        }
        unused
    }

    fn like(&mut self, name: &Name) -> String {
        if number_of(name).is_some() {
            let number = self.next_number;
            self.next_number = number.saturating_add(1);
            return number.to_string();
        }
        let taken = self.taken.entry(name.kind).or_default();
        let stem = without_suffix(&name.spelling);
        let mut spelling = name.spelling.clone();
        while !taken.insert(spelling.clone()) {
            let suffix = self.last_suffixes.entry(stem.to_owned()).or_insert(1);
            *suffix += 1;
            spelling = format!("{stem}${suffix}");
        }
        spelling
    }
}

/// The number of a value that has no name, or of a `distinct` attribute.
fn number_of(name: &Name) -> Option<usize> {
    if !matches!(name.kind, Kind::Value | Kind::Distinct) {
        return None;
    }
    name.spelling.parse().ok()
}
