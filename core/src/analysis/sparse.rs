//! A solver for analyses that work out one fact for each value, forward along uses, edges and calls.
//!
//! It is optimistic: a value has no fact until control is found to reach it, and an edge that
//! constants rule out carries none. Each op is looked at again only when an operand's fact changes.

use super::{CallGraph, Forwarding};
use crate::interfaces::{Callable, Edge, Target};
use crate::{Attr, Block, Body, Context, Op, OpId, Value, ValueId, threads};
use std::collections::VecDeque;

/// What a forward analysis knows of values, and how ops change that.
pub trait SparseAnalysis {
    /// What is known of one value. Joining may change a fact only a bounded number of times.
    type Fact: Clone + PartialEq;

    /// What holds for `value` wherever it comes from.
    fn anything(&self, value: Value<'_>) -> Self::Fact;

    /// What holds for a value that has either fact.
    fn join(&self, first: &Self::Fact, second: &Self::Fact) -> Self::Fact;

    /// Pushes a fact for each result of `op`, given those of its operands. Results that it leaves out may be anything.
    fn transfer(&self, op: Op<'_>, operands: &[Self::Fact], results: &mut Vec<Self::Fact>);

    /// The constant that a value with this fact is, which lets the solver rule out edges.
    fn constant(&self, _fact: &Self::Fact) -> Option<Attr> {
        None
    }
}

/// The facts of one body.
#[derive(Clone, Debug)]
pub struct Facts<F> {
    values: Vec<Option<F>>,
}

impl<F> Facts<F> {
    /// The fact of `value`. It has none if control never gets to its definition.
    pub fn get(&self, value: ValueId) -> Option<&F> {
        self.values.get(value.index())?.as_ref()
    }
}

impl<F: Clone + PartialEq> Facts<F> {
    /// Solves `analysis` for `body`, which is that of `owner`. Its arguments and calls may give anything.
    pub fn of_body(analysis: &impl SparseAnalysis<Fact = F>, owner: Op<'_>, body: &Body) -> Self {
        let graph = CallGraph::default();
        let mut solver = Solver::new(analysis, owner.context(), &graph, vec![body]);
        solver.states[0].is_graph = owner.holds_graphs();
        solver.enter_openly(0);
        solver.solve().swap_remove(0)
    }

    /// Solves `analysis` for all the functions of `graph`, across their calls. `table` holds their ops.
    pub fn of_functions(
        analysis: &impl SparseAnalysis<Fact = F>,
        context: &Context,
        table: &Body,
        graph: &CallGraph,
    ) -> Vec<Self> {
        let empty = Body::new();
        let functions = graph.functions().iter();
        let bodies = functions.map(|function| table.inner(function.op).unwrap_or(&empty));
        let mut solver = Solver::new(analysis, context, graph, bodies.collect());
        for (index, function) in graph.functions().iter().enumerate() {
            let op = table.op(context, function.op);
            let state = &mut solver.states[index];
            state.is_graph = op.holds_graphs();
            state.is_callable = op.interface::<Callable>().is_some() && state.has_known_ends(op);
            if function.is_exposed || !state.is_callable {
                solver.enter_openly(index);
            }
        }
        solver.solve()
    }
}

/// What is known so far of one body.
struct State<'a, F> {
    body: &'a Body,
    forwarding: Forwarding,
    facts: Facts<F>,
    /// By block.
    is_reached: Vec<bool>,
    /// By op.
    is_queued: Vec<bool>,
    /// Whether its own regions are graphs.
    is_graph: bool,
    /// Whether its arguments and results can be followed through calls.
    is_callable: bool,
    returned: Option<Vec<F>>,
}

impl<F> State<'_, F> {
    fn has_known_ends(&self, function: Op<'_>) -> bool {
        let is_known = |block: Block<'_>| {
            let last = block.last_op();
            last.is_some_and(|last| self.forwarding.edges(last.id()).is_some())
        };
        let mut regions = function.regions();
        regions
            .next()
            .is_some_and(|region| region.entry().is_some() && region.blocks().all(is_known))
    }
}

#[derive(Clone, Copy)]
struct Pending {
    state: usize,
    op: OpId,
}

struct Solver<'a, A: SparseAnalysis> {
    analysis: &'a A,
    context: &'a Context,
    graph: &'a CallGraph,
    states: Vec<State<'a, A::Fact>>,
    queue: VecDeque<Pending>,
}

impl<'a, A: SparseAnalysis> Solver<'a, A> {
    fn new(
        analysis: &'a A,
        context: &'a Context,
        graph: &'a CallGraph,
        bodies: Vec<&'a Body>,
    ) -> Self {
        let forwardings = threads::map(&bodies, |body| {
            Forwarding::of(context, body, &body.all_ops())
        });
        let mut states = Vec::new();
        for (body, forwarding) in bodies.into_iter().zip(forwardings) {
            states.push(State {
                body,
                forwarding,
                facts: Facts {
                    values: vec![None; body.value_capacity()],
                },
                is_reached: vec![false; body.block_capacity()],
                is_queued: vec![false; body.op_capacity()],
                is_graph: false,
                is_callable: false,
                returned: None,
            });
        }
        Self {
            analysis,
            context,
            graph,
            states,
            queue: VecDeque::new(),
        }
    }

    fn solve(mut self) -> Vec<Facts<A::Fact>> {
        let mut operands = Vec::new();
        let mut results = Vec::new();
        while let Some(Pending { state, op }) = self.queue.pop_front() {
            self.states[state].is_queued[op.index()] = false;
            let op = self.states[state].body.op(self.context, op);
            if self.gather(state, op, &mut operands) {
                results.clear();
                self.visit(state, op, &operands, &mut results);
            }
        }
        self.states.into_iter().map(|state| state.facts).collect()
    }

    /// Says whether every operand has a fact yet.
    fn gather(&self, state: usize, op: Op<'a>, operands: &mut Vec<A::Fact>) -> bool {
        operands.clear();
        for operand in op.operands() {
            match self.states[state].facts.get(operand.id()) {
                Some(fact) => operands.push(fact.clone()),
                None if self.may_come_later(state, operand) => {
                    operands.push(self.analysis.anything(operand))
                }
                None => return false,
            }
        }
        true
    }

    /// Whether `value` is in a graph region, where waiting for it might never end.
    fn may_come_later(&self, state: usize, value: Value<'a>) -> bool {
        let Some(region) = value.block().and_then(Block::region) else {
            return true;
        };
        let is_graph = match region.op() {
            Some(holder) => holder.holds_graphs(),
            None => self.states[state].is_graph,
        };
        is_graph && !region.has_many_blocks()
    }

    fn visit(
        &mut self,
        state: usize,
        op: Op<'a>,
        operands: &[A::Fact],
        results: &mut Vec<A::Fact>,
    ) {
        if op.regions().len() > 0 || op.next().is_none() {
            self.follow_edges(state, op, operands);
        }
        if op.regions().len() > 0 {
            return self.enter_unknown_regions(state, op);
        }
        let callee = op.callee_name().and_then(|name| self.graph.find(name));
        match callee {
            Some(callee) if self.states[callee].is_callable => {
                self.call(callee, operands);
                let Some(returned) = &self.states[callee].returned else {
                    return;
                };
                results.extend_from_slice(returned);
            }
            _ if op.results().is_empty() => return,
            _ => self.analysis.transfer(op, operands, results),
        }
        for (index, result) in op.results().enumerate() {
            let fact = results.get(index).cloned();
            self.learn(
                state,
                result,
                fact.unwrap_or_else(|| self.analysis.anything(result)),
            );
        }
    }

    fn follow_edges(&mut self, state: usize, op: Op<'a>, operands: &[A::Fact]) {
        let Some(edges) = self.states[state].forwarding.edges(op.id()) else {
            for successor in op.successors() {
                self.reach_openly(state, successor);
            }
            return;
        };
        let constants: Vec<_> = operands
            .iter()
            .map(|fact| self.analysis.constant(fact))
            .collect();
        let taken: Vec<Edge> = match op.chosen_edge(&constants) {
            Some(chosen) if chosen < edges.len() => vec![edges[chosen].clone()],
            _ => edges.to_vec(),
        };
        for edge in taken {
            self.arrive(state, edge.target, &operands[edge.operands]);
        }
    }

    fn arrive(&mut self, state: usize, target: Target, passed: &[A::Fact]) {
        let body = self.states[state].body;
        let Some(values) = target.values(self.context, body) else {
            return self.give_back(state, passed);
        };
        let is_open = self.states[state].forwarding.is_open(target);
        let mut passed = passed.iter();
        for value in values.rev() {
            let fact = match passed.next_back() {
                Some(fact) if !is_open => fact.clone(),
                _ => self.analysis.anything(value),
            };
            self.learn(state, value, fact);
        }
        if let Target::Block(block) = target {
            self.reach(state, body.block(self.context, block));
        }
    }

    fn enter_unknown_regions(&mut self, state: usize, op: Op<'a>) {
        if !self.states[state]
            .forwarding
            .is_open(Target::After(op.id()))
        {
            return;
        }
        self.arrive(state, Target::After(op.id()), &[]);
        if op.body().inner(op.id()).is_none() {
            for entry in op.regions().filter_map(|region| region.entry()) {
                self.reach_openly(state, entry);
            }
        }
    }

    fn call(&mut self, callee: usize, arguments: &[A::Fact]) {
        for entry in self.entries(callee) {
            for (index, parameter) in entry.arguments().enumerate() {
                let fact = arguments.get(index).cloned();
                self.learn(
                    callee,
                    parameter,
                    fact.unwrap_or_else(|| self.analysis.anything(parameter)),
                );
            }
            self.reach(callee, entry);
        }
    }

    fn give_back(&mut self, state: usize, results: &[A::Fact]) {
        let returned = &mut self.states[state].returned;
        let mut joined = results.to_vec();
        for (new, old) in joined.iter_mut().zip(returned.iter().flatten()) {
            *new = self.analysis.join(old, new);
        }
        if returned.as_ref() == Some(&joined) {
            return;
        }
        *returned = Some(joined);
        if let Some(function) = self.graph.functions().get(state) {
            for call in &function.callers {
                self.revisit(
                    call.caller,
                    self.states[call.caller].body.op(self.context, call.op),
                );
            }
        }
    }

    fn entries(&self, state: usize) -> impl Iterator<Item = Block<'a>> + use<'a, A> {
        let body = self.states[state].body;
        let context = self.context;
        let roots = body.roots().iter();
        roots.filter_map(move |&root| body.region(context, root).entry())
    }

    fn enter_openly(&mut self, state: usize) {
        for entry in self.entries(state) {
            self.reach_openly(state, entry);
        }
    }

    fn reach_openly(&mut self, state: usize, block: Block<'a>) {
        self.arrive(state, Target::Block(block.id()), &[]);
    }

    fn reach(&mut self, state: usize, block: Block<'a>) {
        if !std::mem::replace(&mut self.states[state].is_reached[block.id().index()], true) {
            for op in block.ops() {
                self.revisit(state, op);
            }
        }
    }

    fn learn(&mut self, state: usize, value: Value<'a>, fact: A::Fact) {
        let known = &mut self.states[state].facts.values[value.id().index()];
        let joined = match known {
            Some(old) => self.analysis.join(old, &fact),
            None => fact,
        };
        if known.as_ref() != Some(&joined) {
            *known = Some(joined);
            for user in value.users() {
                self.revisit(state, user);
            }
        }
    }

    fn revisit(&mut self, state: usize, op: Op<'a>) {
        let known = &mut self.states[state];
        let is_reached = op
            .block()
            .is_some_and(|block| known.is_reached[block.id().index()]);
        if is_reached && !std::mem::replace(&mut known.is_queued[op.id().index()], true) {
            self.queue.push_back(Pending { state, op: op.id() });
        }
    }
}
