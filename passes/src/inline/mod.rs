//! Replaces calls by the bodies of their functions.
//!
//! A private function with one call moves into its caller, whatever its size. That goes from the
//! top down, so no op is copied twice. Small functions are then copied into their callers from the
//! bottom up, each simplified first. Recursive functions are left alone.

mod callee;
mod pass;
mod splice;

pub use pass::{AfterInlining, INLINE, InlineOptions};

use crate::keep_block_locals;
use crate::tables::Outside;
use callee::Callee;
use koine_ir::analysis::{CallGraph, CallSite, Function};
use koine_ir::interfaces::{Callable, Inlining};
use koine_ir::transform::Rewriter;
use koine_ir::{Diagnostic, Op, OpId};
use splice::inline_call;

/// Copies may add this many ops for each that a table had, and [`FREE_GROWTH`] more.
const GROWTH_PER_OP: usize = 16;
const FREE_GROWTH: usize = 100_000;

/// The inliner with a policy of the caller's own.
pub struct Inliner<'a> {
    /// A function that has several calls is copied only if it has this many ops at most, or asks for it.
    pub max_callee_size: usize,
    /// Whether a function may be inlined, in place of what its [`Callable`] says.
    pub inlining: &'a (dyn Fn(Op<'_>) -> Inlining + Sync),
    /// Runs on each function that is left, before it is copied and after its own calls are inlined.
    pub simplify: &'a (dyn Fn(&mut Rewriter<'_>) -> Result<(), Diagnostic> + Sync),
}

impl Inliner<'_> {
    /// Inlines the calls between the functions of the symbol table that `table` rewrites. No other
    /// table may refer to its private ones.
    pub fn run(&self, table: &mut Rewriter<'_>) -> Result<(), Diagnostic> {
        self.run_within(table, &Outside::default())
    }

    fn run_within(&self, table: &mut Rewriter<'_>, outside: &Outside) -> Result<(), Diagnostic> {
        let mut graph = outside.call_graph(table);
        if erase_unreached(table, &graph) {
            graph = outside.call_graph(table);
        }
        if self.absorb_single_calls(table, &graph) {
            graph = outside.call_graph(table);
        }
        if self.copy_small_functions(table, &graph)? {
            let graph = outside.call_graph(table);
            erase_unreached(table, &graph);
        }
        Ok(())
    }

    fn callee(&self, op: Op<'_>, function: &Function) -> Option<Callee> {
        if function.is_recursive || function.callers.is_empty() {
            return None;
        }
        Callee::of(op, (self.inlining)(op))
    }

    /// Says whether it has inlined any.
    fn absorb_single_calls(&self, table: &mut Rewriter<'_>, graph: &CallGraph) -> bool {
        let functions = graph.functions();
        let mut is_absorbed = vec![false; functions.len()];
        for index in graph.callees_first().into_iter().rev() {
            let calls = &functions[index].calls;
            if is_absorbed[index]
                || !calls
                    .iter()
                    .any(|call| has_one_call(&functions[call.callee]))
            {
                continue;
            }
            let calls: Vec<_> = calls.iter().map(|call| call.op).collect();
            let absorbed = table.for_each_inner(&[functions[index].op], |_, caller| {
                self.absorb(caller, graph, calls.clone())
            });
            for callee in absorbed.into_iter().flatten() {
                is_absorbed[callee] = true;
                table.erase(functions[callee].op);
            }
        }
        is_absorbed.contains(&true)
    }

    /// Inlines those of `calls`, and of the calls that they bring, whose functions have no other. Returns these functions.
    fn absorb(
        &self,
        caller: &mut Rewriter<'_>,
        graph: &CallGraph,
        mut calls: Vec<OpId>,
    ) -> Vec<usize> {
        let mut absorbed = Vec::new();
        while let Some(call) = calls.pop() {
            let name = caller.op(call).callee_name();
            let Some(index) = name.and_then(|name| graph.find(name)) else {
                continue;
            };
            let function = &graph.functions()[index];
            if has_one_call(function)
                && let Some(op) = sibling(caller, function)
                && let Some(callee) = self.callee(op, function)
                && let Some(copied) = inline_call(caller, call, op, &callee)
            {
                absorbed.push(index);
                calls.extend(copied);
            }
        }
        keep_block_locals(caller);
        absorbed
    }

    /// Says whether it has inlined any.
    fn copy_small_functions(
        &self,
        table: &mut Rewriter<'_>,
        graph: &CallGraph,
    ) -> Result<bool, Diagnostic> {
        let functions = graph.functions();
        let sizes = functions
            .iter()
            .filter_map(|function| table.body().inner(function.op));
        let mut allowance =
            sizes.map(|body| body.op_capacity()).sum::<usize>() * GROWTH_PER_OP + FREE_GROWTH;
        let full_allowance = allowance;
        let mut callees: Vec<Option<Callee>> = vec![None; functions.len()];
        let order = graph.callees_first();
        for level in
            order.chunk_by(|&first, &second| functions[first].height == functions[second].height)
        {
            let mut chosen = Vec::new();
            for &index in level {
                chosen.push(self.choose_calls(&functions[index], &callees, &mut allowance));
            }
            let ops: Vec<_> = level.iter().map(|&index| functions[index].op).collect();
            let outcomes = table.for_each_inner(&ops, |position, caller| {
                // From the last call, so that splitting a block moves each op once.
                for call in chosen[position].iter().rev() {
                    if let Some(op) = sibling(caller, &functions[call.callee])
                        && let Some(callee) = &callees[call.callee]
                    {
                        inline_call(caller, call.op, op, callee);
                    }
                }
                if !chosen[position].is_empty() {
                    keep_block_locals(caller);
                }
                if caller.entry().is_none() {
                    return Ok(());
                }
                (self.simplify)(caller)
            });
            outcomes.into_iter().collect::<Result<(), _>>()?;
            for &index in level {
                callees[index] = self.callee(table.op(functions[index].op), &functions[index]);
            }
        }
        Ok(allowance < full_allowance)
    }

    fn choose_calls(
        &self,
        caller: &Function,
        callees: &[Option<Callee>],
        allowance: &mut usize,
    ) -> Vec<CallSite> {
        let mut chosen = Vec::new();
        for &call in &caller.calls {
            if let Some(callee) = &callees[call.callee]
                && (callee.size <= self.max_callee_size || callee.inlining == Inlining::Wanted)
                && let Some(rest) = allowance.checked_sub(callee.size)
            {
                *allowance = rest;
                chosen.push(call);
            }
        }
        chosen
    }
}

fn has_one_call(function: &Function) -> bool {
    function.callers.len() == 1 && !function.is_exposed
}

/// The op of `function`, which is in the same table as `caller`.
fn sibling<'a>(caller: &Rewriter<'a>, function: &Function) -> Option<Op<'a>> {
    Some(caller.owner()?.body().op(caller.context(), function.op))
}

/// Erases the private functions with bodies that no call can get to. Says whether there were any.
fn erase_unreached(table: &mut Rewriter<'_>, graph: &CallGraph) -> bool {
    let functions = graph.functions();
    let is_kept = |&index: &usize| {
        let op = table.op(functions[index].op);
        functions[index].is_exposed
            || op.interface::<Callable>().is_none()
            || op.region(0).entry().is_none()
    };
    let is_reached = graph.reached_from((0..functions.len()).filter(is_kept));
    for (function, &is_reached) in functions.iter().zip(&is_reached) {
        if !is_reached {
            table.erase(function.op);
        }
    }
    is_reached.contains(&false)
}
