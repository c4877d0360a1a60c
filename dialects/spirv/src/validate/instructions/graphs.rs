//! The graphs of `SPV_ARM_graph`.

use crate::binary::{FunctionSpan, instructions};
use crate::grammar::op;
use crate::validate::facts::Facts;
use crate::validate::findings::{Result, require};
use crate::validate::shape::{I32, Shape};
use crate::validate::site::Site;
use rustc_hash::FxHashSet;

pub(super) fn check(site: &mut Site<'_>) -> Result {
    let is_input = match site.opcode() {
        op::GraphConstantARM => return site.expect_result(Shape::Declared(op::TypeTensorARM)),
        op::GraphInputARM => true,
        op::GraphSetOutputARM => false,
        _ => return Ok(()),
    };
    let first_index = usize::from(!is_input);
    for position in first_index..site.inst.operands.len() {
        site.expect(position, I32)?;
    }
    let Some(index) = site.integer(first_index) else {
        return Ok(());
    };
    let graph = site.facts.type_of(site.uses.function).inst();
    let types = graph.operands.get(1..).unwrap_or_default();
    let (inputs, outputs) = types.split_at(types.len().min(graph.word(0) as usize));
    let side = if is_input { inputs } else { outputs };
    let Some(&declared) = side.get(index as usize) else {
        return Err(site.violation(format_args!(
            "has the index {index}, but the graph has only {}",
            side.len()
        )));
    };
    let mut declared = site.facts.ty(declared);
    if site.has_operand(first_index + 1) {
        site.require(
            declared.is_array(),
            "can have an `element_index` only for an array",
        )?;
        declared = declared.part(0);
    }
    site.expect_same(
        "its value",
        if is_input {
            site.result()
        } else {
            site.operand(0)
        },
        declared,
    )
}

/// A graph reads its inputs, computes, and then sets each output once.
pub(super) fn check_body(facts: &Facts<'_>, span: FunctionSpan<'_>) -> Result {
    if span.head.opcode != op::GraphARM {
        return Ok(());
    }
    let mut outputs = FxHashSet::default();
    for inst in instructions(facts.index.words, span.head.end, span.end) {
        if inst.opcode == op::GraphSetOutputARM {
            let indices: Option<Vec<_>> = inst
                .operands
                .iter()
                .skip(1)
                .map(|&index| facts.integer(index))
                .collect();
            let is_new = outputs.insert(indices.clone()) || indices.is_none();
            require(inst, is_new, "this output of the graph is already set")?;
            continue;
        }
        let is_allowed = matches!(
            inst.opcode,
            op::GraphInputARM | op::ExtInst | op::CompositeExtract
        );
        require(
            inst,
            is_allowed,
            format_args!("`{}` cannot be inside a graph", inst.opcode),
        )?;
        require(
            inst,
            outputs.is_empty(),
            format_args!(
                "`{}` cannot come after an output of its graph is set",
                inst.opcode
            ),
        )?;
    }
    Ok(())
}
