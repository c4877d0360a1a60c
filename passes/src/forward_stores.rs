//! Within a block, gives a load the value that was just stored there, and erases a store that is
//! overwritten before anything can read it. It serves the memory that `--mem2reg` cannot promote.

use koine_ir::analysis::{Memory, PrivateMemory};
use koine_ir::definition::{Effects, Traits};
use koine_ir::interfaces::Access;
use koine_ir::transform::{Pass, Rewriter, for_each_body};
use koine_ir::{Block, NamedAttr, Op, OpId, Type, Value, ValueId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// `--forward-stores`
pub static FORWARD_STORES: Pass = Pass::new(
    "forward-stores",
    "Gives a load the value that was just stored, and erases stores that are overwritten.",
    |module, _| {
        for_each_body(module, |rewriter| {
            forward_stores(rewriter);
            Ok(())
        })
    },
)
.group(crate::GROUP);

/// Does what [`FORWARD_STORES`] does to one body. Says whether anything changed.
pub fn forward_stores(rewriter: &mut Rewriter<'_>) -> bool {
    let ops = rewriter.ops();
    let mut walk = Walk {
        memory: PrivateMemory::of(rewriter.context(), rewriter.body(), &ops),
        stores: FxHashMap::default(),
        accesses: FxHashMap::default(),
        run_start: 0,
        owner_holds_graphs: rewriter.owner().is_some_and(Op::holds_graphs),
    };
    let mut has_changed = false;
    for (id, time) in ops.into_iter().zip(1..) {
        match walk.visit(rewriter.op(id), time) {
            Some(Edit::Forward(value)) => rewriter.replace(id, [value]),
            Some(Edit::Erase(store)) => rewriter.erase(store),
            None => continue,
        }
        has_changed = true;
    }
    has_changed
}

enum Edit {
    /// The op is a load of this value.
    Forward(ValueId),
    /// The op overwrites this store.
    Erase(OpId),
}

/// What picks the place of a load or a store.
#[derive(PartialEq, Eq, Hash)]
struct Address {
    operands: SmallVec<[ValueId; 3]>,
    properties: SmallVec<[NamedAttr; 1]>,
    ty: Type,
}

struct Store {
    op: OpId,
    time: usize,
}

/// When a memory was last read and written.
#[derive(Clone, Copy, Default)]
struct Accesses {
    read: usize,
    written: usize,
}

struct Walk {
    memory: PrivateMemory,
    stores: FxHashMap<Address, Store>,
    accesses: FxHashMap<Memory, Accesses>,
    /// The time from which the ops have run in a row.
    run_start: usize,
    owner_holds_graphs: bool,
}

impl Walk {
    fn visit(&mut self, op: Op<'_>, time: usize) -> Option<Edit> {
        if op
            .previous()
            .is_none_or(|previous| previous.regions().len() > 0)
        {
            self.run_start = time;
        }
        let effects = op.effects();
        if !effects.intersects(Effects::READ | Effects::WRITE | Effects::CONVERGENT) {
            return None;
        }
        let Some(access) = Access::of(op) else {
            let shared = self.accesses.entry(Memory::Shared).or_default();
            shared.read = time;
            if effects.contains(Effects::WRITE) || op.results().is_empty() {
                shared.written = time;
            }
            return None;
        };
        if self.is_in_graph(op) {
            self.run_start = time;
        }
        let mut edit = None;
        if let Some(value) = access.stored(op) {
            edit = self.store(op, access, value, time);
        } else if access.is_load()
            && let Some(value) = self.known_content(op, access)
        {
            return Some(Edit::Forward(value));
        }
        for pointer in access.read(op) {
            self.accesses
                .entry(self.memory.behind(pointer))
                .or_default()
                .read = time;
        }
        for pointer in access.written(op) {
            self.accesses
                .entry(self.memory.behind(pointer))
                .or_default()
                .written = time;
        }
        edit
    }

    /// Whether the ops beside `op` run in no particular order.
    fn is_in_graph(&self, op: Op<'_>) -> bool {
        let Some(region) = op.block().and_then(Block::region) else {
            return false;
        };
        let holds_graphs = region
            .op()
            .map_or(self.owner_holds_graphs, Op::holds_graphs);
        holds_graphs && !region.has_many_blocks()
    }

    fn store(
        &mut self,
        op: Op<'_>,
        access: &Access,
        value: Value<'_>,
        time: usize,
    ) -> Option<Edit> {
        let pointer = access.written(op).next()?;
        let mut address = Address::of(op, value.ty());
        address.operands.remove(access.stored_position(op)?);
        let earlier = self.stores.insert(address, Store { op: op.id(), time })?;
        if earlier.time < self.run_start || self.accesses_of(pointer).read > earlier.time {
            return None;
        }
        Some(Edit::Erase(earlier.op))
    }

    fn known_content(&self, load: Op<'_>, access: &Access) -> Option<ValueId> {
        let pointer = access.read(load).next()?;
        let store = self.stores.get(&Address::of(load, load.result(0).ty()))?;
        if store.time < self.run_start || self.accesses_of(pointer).written > store.time {
            return None;
        }
        let store = load.body().op(load.context(), store.op);
        let value = Access::of(store)?.stored(store)?;
        if value
            .defining_op()
            .is_some_and(|source| source.has(Traits::BLOCK_LOCAL))
        {
            return None;
        }
        Some(value.id())
    }

    fn accesses_of(&self, pointer: Value<'_>) -> Accesses {
        let accesses = self.accesses.get(&self.memory.behind(pointer));
        accesses.copied().unwrap_or_default()
    }
}

impl Address {
    fn of(op: Op<'_>, ty: Type) -> Self {
        let context = op.context();
        let mut properties = SmallVec::new();
        for &entry in op.attrs() {
            if op
                .def()
                .is_some_and(|def| def.is_property(entry.name.as_str(context)))
            {
                properties.push(entry);
            }
        }
        Self {
            operands: op.operands().ids().collect(),
            properties,
            ty,
        }
    }
}
