//! The cases of a switch, and how one may fall through to another.

use super::constructs::{Constructs, Kind};
use super::graph::Graph;
use crate::grammar::op;
use crate::validate::findings::{Result, require};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) fn check(graph: &Graph<'_>, constructs: &Constructs<'_>) -> Result {
    let next_cases = fall_throughs(graph, constructs)?;
    for &node in &constructs.order {
        let block = &graph.blocks[node];
        if block.end.opcode != op::Switch {
            continue;
        }
        for &target in graph.targets(node) {
            let is_own = Some(target) == block.merge
                || constructs.home(target).kind == Kind::Case
                    && constructs.home(target).header == node;
            require(
                block.end,
                is_own,
                "this switch goes to a block that is neither its merge block nor a case of its own",
            )?;
        }
        let Some((&default, cases)) = graph.targets(node).split_first() else {
            continue;
        };
        let is_default_listed = cases.contains(&default);
        let runs: Vec<usize> = cases
            .chunk_by(|left, right| left == right)
            .map(|run| run[0])
            .collect();
        for (position, case) in runs.iter().enumerate() {
            let mut next = next_cases.get(case);
            // The default has no place in the list, so it is the case after that which must follow.
            if next == Some(&default) && !is_default_listed {
                next = next_cases.get(&default);
            }
            require(
                block.end,
                next.is_none() || next == runs.get(position + 1),
                "a case of this switch falls through to one that is not listed next",
            )?;
        }
    }
    Ok(())
}

/// By the first block of a case: that of the case which it falls through to.
fn fall_throughs(
    graph: &Graph<'_>,
    constructs: &Constructs<'_>,
) -> Result<FxHashMap<usize, usize>> {
    let mut next_cases = FxHashMap::default();
    let mut entered = FxHashSet::default();
    for &node in &constructs.order {
        let from = constructs.innermost(node);
        if from.kind != Kind::Case {
            continue;
        }
        let end = graph.blocks[node].end;
        for &target in graph.targets(node) {
            let to = constructs.home(target);
            if to.kind != Kind::Case || to.header != from.header || to.entry == from.entry {
                continue;
            }
            match next_cases.insert(from.entry, target) {
                Some(earlier) => require(
                    end,
                    earlier == target,
                    "this case already falls through to another",
                )?,
                None => require(
                    end,
                    entered.insert(target),
                    "another case already falls through to this one's target",
                )?,
            }
        }
    }
    Ok(next_cases)
}
