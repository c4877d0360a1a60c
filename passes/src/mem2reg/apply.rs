//! Builds the joins, and replaces the loads and stores.

use super::Variable;
use super::graph::Graph;
use super::joins::{Content, Join, Joins};
use koine_ir::interfaces::{Access, Target};
use koine_ir::transform::Rewriter;
use koine_ir::{Op, OpId, Type, ValueId};
use rustc_hash::FxHashMap;

/// Says whether it has promoted any variable.
pub(super) fn apply(
    rewriter: &mut Rewriter<'_>,
    variables: &[Variable],
    graph: &Graph,
    joins: &Joins,
) -> bool {
    let is_built = |join: &Join| join.is_needed && !joins.must_stay[join.variable];
    let mut values = Values {
        variables,
        initial: vec![None; variables.len()],
        joins: vec![None; joins.joins.len()],
    };
    // First, because new results give the other results of their op new ids.
    for (node, at_node) in graph.nodes.iter().zip(&joins.at_node) {
        let mut built = at_node.clone();
        built.retain(|&join| is_built(&joins.joins[join]));
        let owners: Vec<_> = built
            .iter()
            .map(|&join| &variables[joins.joins[join].variable])
            .collect();
        for (join, value) in built
            .into_iter()
            .zip(add_values(rewriter, node.start, &owners))
        {
            values.joins[join] = Some(value);
        }
    }
    for load in joins
        .loads
        .iter()
        .filter(|load| !joins.must_stay[load.variable])
    {
        if rewriter.op(load.op).result(0).is_used() {
            let value = values.get(rewriter, load.variable, load.content);
            rewriter.replace(load.op, [value]);
        }
    }

    // By op and edge.
    let mut additions: FxHashMap<OpId, Vec<Vec<ValueId>>> = FxHashMap::default();
    for join in joins.joins.iter().filter(|join| is_built(join)) {
        for input in &join.inputs {
            let edges = additions.entry(input.op).or_default();
            edges.resize(edges.len().max(input.edge + 1), Vec::new());
            edges[input.edge].push(values.get(rewriter, join.variable, input.content));
        }
    }
    for op in graph.nodes.iter().filter_map(|node| node.end) {
        if let Some(added) = additions.get(&op) {
            pass_more(rewriter, op, added);
        }
    }

    for (variable, &must_stay) in variables.iter().zip(&joins.must_stay) {
        if !must_stay {
            let users: Vec<_> = rewriter
                .op(variable.op)
                .result(0)
                .users()
                .map(Op::id)
                .collect();
            for op in users.into_iter().chain([variable.op]) {
                rewriter.erase(op);
            }
        }
    }
    joins.must_stay.contains(&false)
}

/// Gives `target` a value for each of `owners`, with its name.
fn add_values(rewriter: &mut Rewriter<'_>, target: Target, owners: &[&Variable]) -> Vec<ValueId> {
    let mut added = Vec::new();
    match target {
        Target::Block(block) => {
            for owner in owners {
                rewriter.before(owner.op);
                added.push(rewriter.add_argument(block, owner.content));
            }
        }
        Target::After(op) if !owners.is_empty() => {
            let types: Vec<Type> = owners.iter().map(|owner| owner.content).collect();
            added = rewriter.add_results(op, &types);
        }
        Target::After(_) | Target::Caller => {}
    }
    // The results of one op share a name in the text, so they get none.
    if matches!(target, Target::Block(_)) {
        for (owner, &value) in owners.iter().zip(&added) {
            let name = rewriter.op(owner.op).result(0).name();
            rewriter.body_mut().set_value_name(value, name);
        }
    }
    added
}

/// Makes each edge of `op` also pass the values at its position in `added`.
fn pass_more(rewriter: &mut Rewriter<'_>, op: OpId, added: &[Vec<ValueId>]) {
    let edges = rewriter.op(op).edges().unwrap_or_default();
    for (index, (edge, values)) in edges.iter().zip(added).enumerate() {
        if edge.group.is_none()
            && !values.is_empty()
            && let Some(terminator) = rewriter.fill_region(op, index)
        {
            rewriter.edit_passed(terminator, |_, _, passed| passed.extend(values));
        }
    }
    rewriter.edit_passed(op, |index, _, passed| {
        passed.extend(added.get(index).into_iter().flatten())
    });
}

struct Values<'a> {
    variables: &'a [Variable],
    /// By variable, once it is needed.
    initial: Vec<Option<ValueId>>,
    joins: Vec<Option<ValueId>>,
}

impl Values<'_> {
    fn get(&mut self, rewriter: &mut Rewriter<'_>, variable: usize, content: Content) -> ValueId {
        match content {
            Content::Initial => *self.initial[variable].get_or_insert_with(|| {
                let Variable {
                    op, hooks, content, ..
                } = self.variables[variable];
                (hooks.initial)(rewriter.before(op), op, content)
            }),
            // It is read only now, since it may have been a load that has been replaced.
            Content::Stored(store) => {
                let store = rewriter.op(store);
                let value = Access::of(store).and_then(|access| access.stored(store));
                value.expect("the op was found to be a store").id()
            }
            Content::Join(join) => self.joins[join].expect("a join that is needed has been built"),
        }
    }
}
