//! Removes the values that nothing observable depends on, the parameters and results of private functions among them.

use crate::tables::for_each_table;
use koine_ir::analysis::{CallGraph, Function};
use koine_ir::definition::Arity;
use koine_ir::interfaces::{Callable, Target};
use koine_ir::syntax::function::{ARGUMENT_ATTRS, RESULT_ATTRS, TYPE, signature};
use koine_ir::transform::{Pass, Rewriter};
use koine_ir::{Attr, Block, Op, OpId, Type, Value};

/// `--remove-dead-values`
pub static REMOVE_DEAD_VALUES: Pass = Pass::new(
    "remove-dead-values",
    "Removes the ops, block arguments, results and parameters that nothing needs.",
    |module, _| {
        let on_other = |body: &mut Rewriter<'_>| {
            body.erase_dead_values();
        };
        for_each_table(
            module,
            |table, outside| {
                let graph = outside.call_graph(table);
                remove_from_functions(table, &graph);
                Ok(())
            },
            on_other,
        )
    },
)
.group(crate::GROUP);

/// Callers decide which results are needed, and then callees decide which parameters are.
fn remove_from_functions(table: &mut Rewriter<'_>, graph: &CallGraph) {
    let functions = graph.functions();
    let order = graph.callees_first();
    let levels =
        order.chunk_by(|&first, &second| functions[first].height == functions[second].height);
    for level in levels.clone().rev() {
        for &index in level {
            remove_results(table, graph, &functions[index]);
        }
        erase_dead_values(table, graph, level);
    }
    for level in levels {
        if functions[level[0]].height > 0 {
            erase_dead_values(table, graph, level);
        }
        for &index in level {
            remove_parameters(table, graph, &functions[index]);
        }
    }
}

fn erase_dead_values(table: &mut Rewriter<'_>, graph: &CallGraph, level: &[usize]) {
    let ops: Vec<_> = level
        .iter()
        .map(|&index| graph.functions()[index].op)
        .collect();
    table.for_each_inner(&ops, |_, function| function.erase_dead_values());
}

/// The entry block of `function`, if its signature may change.
fn private_entry<'a>(table: &'a Rewriter<'_>, function: &Function) -> Option<Block<'a>> {
    let op = table.op(function.op);
    if function.is_exposed || op.interface::<Callable>().is_none() {
        return None;
    }
    op.region(0).entry()
}

/// The calls of `function` that are still there.
fn calls_of<'a>(table: &'a Rewriter<'_>, graph: &CallGraph, function: &Function) -> Vec<Op<'a>> {
    let mut calls = Vec::new();
    for site in &function.callers {
        if let Some(body) = table.body().inner(graph.functions()[site.caller].op) {
            calls.push(body.op(table.context(), site.op));
        }
    }
    calls.retain(|call| call.block().is_some());
    calls
}

fn remove_parameters(table: &mut Rewriter<'_>, graph: &CallGraph, function: &Function) {
    let Some(entry) = private_entry(table, function) else {
        return;
    };
    let is_kept: Vec<bool> = entry.arguments().map(Value::is_used).collect();
    let can_change =
        |call: &Op<'_>| call.operands().len() == is_kept.len() && can_lose_operands(*call);
    if !is_kept.contains(&false) || !calls_of(table, graph, function).iter().all(can_change) {
        return;
    }
    let entry = entry.id();
    edit_inside(table, function.op, |body| {
        body.retain_arguments(entry, |index| is_kept[index])
    });
    edit_calls(table, graph, function, |caller, call| {
        caller.set_operands(call, &retained(&caller.operands(call), &is_kept));
        retain_attrs(caller, call, ARGUMENT_ATTRS.name(), &is_kept);
    });
    retain_attrs(table, function.op, ARGUMENT_ATTRS.name(), &is_kept);
    let (inputs, results) = signature(table.op(function.op)).unwrap_or_default();
    let ty = Type::function(table.context(), &retained(inputs, &is_kept), results);
    set_type(table, function.op, ty);
}

fn remove_results(table: &mut Rewriter<'_>, graph: &CallGraph, function: &Function) {
    let Some(entry) = private_entry(table, function) else {
        return;
    };
    let (inputs, results) = signature(table.op(function.op)).unwrap_or_default();
    let mut is_kept = vec![false; results.len()];
    for call in calls_of(table, graph, function) {
        for (is_kept, result) in is_kept.iter_mut().zip(call.results()) {
            *is_kept |= result.is_used();
        }
    }
    if !is_kept.contains(&false) {
        return;
    }
    let Some(returns) = changeable_returns(entry) else {
        return;
    };
    let ty = Type::function(table.context(), inputs, &retained(results, &is_kept));
    set_type(table, function.op, ty);
    retain_attrs(table, function.op, RESULT_ATTRS.name(), &is_kept);
    edit_inside(table, function.op, |body| {
        for op in returns {
            body.edit_passed(op, |_, _, passed| *passed = retained(passed, &is_kept));
        }
    });
    edit_calls(table, graph, function, |caller, call| {
        caller.retain_results(call, |index| is_kept[index]);
        retain_attrs(caller, call, RESULT_ATTRS.name(), &is_kept);
    });
}

/// The returns of the function that starts at `entry`, if all are known and can give fewer values.
fn changeable_returns(entry: Block<'_>) -> Option<Vec<OpId>> {
    let mut returns = Vec::new();
    for id in entry.body().all_ops() {
        let op = entry.body().op(entry.context(), id);
        if op.next().is_some() {
            continue;
        }
        match op.edges() {
            Some(edges) if edges.iter().any(|edge| edge.target == Target::Caller) => {
                if edges.len() > 1 || !can_lose_operands(op) {
                    return None;
                }
                returns.push(id);
            }
            None if op.parent().is_none() => return None,
            _ => {}
        }
    }
    Some(returns)
}

fn can_lose_operands(op: Op<'_>) -> bool {
    let groups = op.def().map_or(&[][..], |def| def.operand_defs());
    matches!(groups, [only] if only.arity() != Arity::One)
}

fn edit_inside(table: &mut Rewriter<'_>, function: OpId, edit: impl FnOnce(&mut Rewriter<'_>)) {
    let context = table.context();
    if let Some(body) = table.body_mut().inner_mut(function) {
        edit(&mut Rewriter::new(context, body));
    }
}

fn edit_calls(
    table: &mut Rewriter<'_>,
    graph: &CallGraph,
    function: &Function,
    edit: impl Fn(&mut Rewriter<'_>, OpId),
) {
    for site in &function.callers {
        edit_inside(table, graph.functions()[site.caller].op, |caller| {
            if !caller.is_erased(site.op) {
                edit(caller, site.op);
            }
        });
    }
}

fn set_type(table: &mut Rewriter<'_>, function: OpId, ty: Type) {
    table.set_attr(function, TYPE.name(), Attr::of_type(table.context(), ty));
}

/// Shortens the property `name`, which has a dictionary for each parameter or result.
fn retain_attrs(rewriter: &mut Rewriter<'_>, op: OpId, name: &str, is_kept: &[bool]) {
    let context = rewriter.context();
    let Some(all) = rewriter
        .op(op)
        .attr(name)
        .and_then(|all| all.as_array(context))
    else {
        return;
    };
    let kept = retained(all, is_kept);
    if kept.iter().all(|&attrs| attrs == Attr::EMPTY_DICTIONARY) {
        rewriter.set_attr(op, name, None);
    } else {
        rewriter.set_attr(op, name, Attr::array(context, kept));
    }
}

fn retained<T: Copy>(items: &[T], is_kept: &[bool]) -> Vec<T> {
    let mut kept = Vec::new();
    for (&item, &is_kept) in items.iter().zip(is_kept) {
        if is_kept {
            kept.push(item);
        }
    }
    kept
}
