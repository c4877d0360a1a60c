//! What the inliner needs to know of a function's body.

use koine_ir::interfaces::{CallLike, Callable, Inlinable, Inlining, StackAllocation, Target};
use koine_ir::{Op, OpId};

/// A function that can be inlined, wherever its calls allow that.
#[derive(Clone)]
pub(super) struct Callee {
    pub(super) inlining: Inlining,
    pub(super) size: usize,
    /// How deeply its regions nest.
    pub(super) depth: usize,
    /// Whether it is one block that ends in a return.
    pub(super) is_straight: bool,
    /// The ops that have a say in where they go.
    pub(super) particular: Vec<OpId>,
    pub(super) has_calls: bool,
    pub(super) takes_stack: bool,
}

impl Callee {
    pub(super) fn of(function: Op<'_>, inlining: Inlining) -> Option<Self> {
        function.interface::<Callable>()?;
        if inlining == Inlining::Never || function.regions().len() != 1 {
            return None;
        }
        let entry = function.region(0).entry()?;
        let body = entry.body();
        let ops = body.all_ops();
        let mut callee = Self {
            inlining,
            size: ops.len(),
            depth: 0,
            is_straight: entry.next().is_none() && is_return(entry.last_op()?),
            particular: Vec::new(),
            has_calls: false,
            takes_stack: false,
        };
        let mut depths = vec![0; body.op_capacity()];
        for id in ops {
            let op = body.op(function.context(), id);
            if !can_leave_function(op) {
                return None;
            }
            if let Some(parent) = op.parent() {
                depths[id.index()] = depths[parent.id().index()] + 1;
                callee.depth = callee.depth.max(depths[id.index()]);
            }
            if op.interface::<Inlinable>().is_some() {
                callee.particular.push(id);
            }
            callee.has_calls |= op.interface::<CallLike>().is_some();
            callee.takes_stack |= op.interface::<StackAllocation>().is_some();
        }
        Some(callee)
    }
}

pub(super) fn is_return(op: Op<'_>) -> bool {
    matches!(op.edges().as_deref(), Some([only]) if only.target == Target::Caller)
}

fn can_leave_function(op: Op<'_>) -> bool {
    let Some(def) = op.def() else {
        return false;
    };
    let is_last = op.next().is_none();
    if op.parent().is_some() {
        // No branch can take the place of a return from inside a region.
        return !is_last || !is_return(op);
    }
    if is_last && is_return(op) {
        return true;
    }
    def.parent_names().is_empty() && (!is_last || op.edges().is_some())
}
