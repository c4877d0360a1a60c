//! Splits each op that works lane by lane on a vector that a GPU has no register for.

use super::{floats, integers};
use crate::types::{is_long, shape};
use koine_ir::definition::OpDef;
use koine_ir::transform::Rewriter;
use koine_ir::{Op, OpId, Type, ValueId};
use koine_standard::common::element_type;
use koine_standard::vector;

pub(super) fn split_long_ops(rewriter: &mut Rewriter<'_>) {
    for op in rewriter.ops() {
        if let Some(def) = scalar_def(rewriter.op(op)) {
            rewriter.before(op);
            let results = lane_by_lane(rewriter, op, def);
            rewriter.replace(op, results);
        }
    }
}

/// The op that computes one lane of `op`, if that is to be split.
fn scalar_def(op: Op<'_>) -> Option<&'static OpDef> {
    let result = shape(op.context(), op.results().types().next()?)?;
    if !is_long(result) {
        return None;
    }
    if op.is(vector::Fma::DEF) {
        return Some(koine_standard::math::Fma::DEF);
    }
    let mut rules = [integers::RULES, floats::RULES, floats::NARROW_RULES]
        .into_iter()
        .flatten();
    rules.find(|(def, _)| op.is(def)).map(|&(def, _)| def)
}

fn lane_by_lane(rewriter: &mut Rewriter<'_>, id: OpId, def: &OpDef) -> Vec<ValueId> {
    let context = rewriter.context();
    let op = rewriter.op(id);
    let attrs = op.attrs().to_vec();
    let types: Vec<Type> = op.results().types().collect();
    let count = shape(context, types[0]).map_or(0, |shape| shape.lanes as usize);
    let mut operands = Vec::new();
    for operand in rewriter.operands(id) {
        operands.push(lanes_of(rewriter, operand, count));
    }
    let mut results = vec![Vec::new(); types.len()];
    for lane in 0..count {
        let mut new = rewriter.start(def);
        new.operands(operands.iter().map(|lanes| lanes[lane]))
            .results(types.iter().map(|&ty| element_type(context, ty)))
            .attrs(attrs.iter().copied());
        let new = rewriter.insert(&mut new);
        for (lanes, result) in results.iter_mut().zip(rewriter.results(new)) {
            lanes.push(result);
        }
    }
    let mut vectors = Vec::new();
    for (lanes, ty) in results.iter().zip(types) {
        vectors.push(vector::FromElements::build(rewriter, lanes, ty));
    }
    vectors
}

/// A scalar stands for every lane.
fn lanes_of(rewriter: &mut Rewriter<'_>, value: ValueId, count: usize) -> Vec<ValueId> {
    let ty = rewriter.value(value).ty();
    let element = element_type(rewriter.context(), ty);
    if element == ty {
        return vec![value; count];
    }
    let mut op = rewriter.start(vector::ToElements::DEF);
    let op = rewriter.insert(op.operands([value]).results(vec![element; count]));
    rewriter.results(op)
}
