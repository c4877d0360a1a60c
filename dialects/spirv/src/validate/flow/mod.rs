//! The rules about the blocks of a function.

mod constructs;
mod graph;
mod switches;

use super::facts::Facts;
use super::findings::{Result, require};
use super::site::{Demand, Limit, Uses};
use crate::binary::{FunctionSpan, Inst};
use crate::grammar::{Capability, ExecutionMode, LoopControl, op};
use constructs::Constructs;
use graph::Graph;

pub(super) fn check(facts: &Facts<'_>, span: FunctionSpan<'_>, uses: &mut Uses) -> Result {
    if span.head.opcode != op::Function {
        return Ok(());
    }
    let graph = Graph::new(facts, span)?;
    if graph.blocks.len() < 2 {
        return Ok(());
    }
    for block in &graph.blocks {
        if let Some(merge) = block.merge_instruction
            && merge.opcode == op::LoopMerge
        {
            check_loop_merge(block.label, merge)?;
        }
    }
    // A kernel may branch as it likes.
    if !facts.has(Capability::Shader) {
        return Ok(());
    }
    let constructs = Constructs::new(&graph)?;
    constructs.check()?;
    check_selections_have_merges(&graph, &constructs)?;
    switches::check(&graph, &constructs)?;
    if facts.has_extension("SPV_KHR_maximal_reconvergence")
        && let Some(join) = unnamed_join(&graph)
    {
        let subject = "a block that several branch to, and that no construct names,".into();
        uses.limits.push(Limit {
            demand: Demand::Without(ExecutionMode::MaximallyReconvergesKHR),
            offset: join.offset,
            subject,
        });
    }
    Ok(())
}

fn check_loop_merge(header: Inst<'_>, merge: Inst<'_>) -> Result {
    require(
        merge,
        merge.word(0) != header.id,
        "a loop cannot merge at its own header",
    )?;
    require(
        merge,
        merge.word(0) != merge.word(1),
        "a loop needs different blocks as its merge block and its continue target",
    )?;
    let control = LoopControl(merge.word(2));
    if control.contains(LoopControl::DontUnroll) {
        for other in [
            LoopControl::Unroll,
            LoopControl::PeelCount,
            LoopControl::PartialCount,
        ] {
            require(
                merge,
                !control.contains(other),
                format_args!("a loop cannot have both `DontUnroll` and `{other:?}`"),
            )?;
        }
    }
    if control.contains(LoopControl::IterationMultiple) {
        let earlier = control.0 & (LoopControl::IterationMultiple.0 - 1);
        let multiple = merge.word(3 + LoopControl::ROWS.parameters(earlier).count());
        require(
            merge,
            multiple != 0,
            "a loop cannot have an `IterationMultiple` of 0",
        )?;
    }
    Ok(())
}

/// A branch without a merge instruction may go on in only one way: its other target leaves a construct.
fn check_selections_have_merges(graph: &Graph<'_>, constructs: &Constructs<'_>) -> Result {
    let mut is_seen = vec![false; graph.blocks.len()];
    for &node in &constructs.order {
        let block = &graph.blocks[node];
        for named in [block.merge, block.continue_target].into_iter().flatten() {
            is_seen[named] = true;
        }
        if block.end.opcode == op::Branch {
            continue;
        }
        let mut new_targets = 0;
        for &target in graph.targets(node) {
            new_targets += usize::from(!std::mem::replace(&mut is_seen[target], true));
        }
        let is_selection = block.merge.is_some() && block.continue_target.is_none();
        let needs_merge = block.end.opcode == op::Switch || new_targets > 1;
        if needs_merge && !is_selection {
            let error = require(
                block.end,
                false,
                format_args!(
                    "`{}` has no merge block, and a shader's control flow must be structured",
                    block.end.opcode
                ),
            );
            return error.map_err(|error| {
                error.with_help("put it in a `spirv.mlir.selection`, or end it in `merge(^block)`")
            });
        }
    }
    Ok(())
}

/// Where invocations reconverge maximally, they may meet only at a block that a construct names.
fn unnamed_join<'w>(graph: &Graph<'w>) -> Option<Inst<'w>> {
    let mut may_join = vec![false; graph.blocks.len()];
    for (node, block) in graph.blocks.iter().enumerate() {
        may_join[node] |= block.continue_target.is_some();
        for named in [block.merge, block.continue_target].into_iter().flatten() {
            may_join[named] = true;
        }
        if block.end.opcode == op::Switch {
            for &target in graph.targets(node) {
                may_join[target] = true;
            }
        }
    }
    let mut first_source = vec![None; graph.blocks.len()];
    for node in 0..graph.blocks.len() {
        for &target in graph.targets(node) {
            let is_only_source = *first_source[target].get_or_insert(node) == node;
            if !is_only_source && !may_join[target] {
                return Some(graph.blocks[target].label);
            }
        }
    }
    None
}
