//! Which pointers lead to memory that only the function itself can reach.

use crate::definition::Effects;
use crate::interfaces::Access;
use crate::{Body, Context, Op, OpId, Value, ValueId};
use rustc_hash::FxHashMap;

/// Memory that a write to other memory cannot change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Memory {
    /// What this op allocates. Only ops that declare an [`Access`] can touch it.
    Private(OpId),
    /// All the rest.
    Shared,
}

/// The allocations of one body whose addresses go nowhere but to an [`Access`], or to a pointer derived from them.
#[derive(Debug, Default)]
pub struct PrivateMemory {
    allocations: FxHashMap<ValueId, OpId>,
}

impl PrivateMemory {
    /// That of `body`, whose ops are `ops`.
    pub fn of(context: &Context, body: &Body, ops: &[OpId]) -> Self {
        let mut allocations = FxHashMap::default();
        for &id in ops {
            let op = body.op(context, id);
            if is_allocation(op)
                && let Some(pointers) = accessed_pointers(op.result(0))
            {
                allocations.extend(pointers.iter().map(|pointer| (pointer.id(), id)));
            }
        }
        Self { allocations }
    }

    /// The memory that `pointer` leads to.
    pub fn behind(&self, pointer: Value<'_>) -> Memory {
        match self.allocations.get(&pointer.id()) {
            Some(&allocation) => Memory::Private(allocation),
            None => Memory::Shared,
        }
    }
}

fn is_allocation(op: Op<'_>) -> bool {
    let may_allocate = op
        .def()
        .is_some_and(|def| def.all_effects() == Effects::ALLOCATE);
    may_allocate && op.results().len() == 1 && op.effects() == Effects::ALLOCATE
}

/// `root`, and then the pointers that are derived from it. `None` if any goes anywhere but to an [`Access`].
pub fn accessed_pointers(root: Value<'_>) -> Option<Vec<Value<'_>>> {
    let mut pointers = vec![root];
    let mut next = 0;
    while let Some(&pointer) = pointers.get(next) {
        next += 1;
        for user in pointer.users() {
            if Access::of(user).is_some_and(|access| access.only_accesses(user, pointer)) {
                continue;
            }
            let is_used_once = user.operands().filter(|&other| other == pointer).count() == 1;
            match user.results().next() {
                Some(derived) if is_used_once && derived.base_pointer() == Some(pointer) => {
                    pointers.push(derived);
                }
                _ => return None,
            }
        }
    }
    Some(pointers)
}
