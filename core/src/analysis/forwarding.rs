//! Which operands become which block arguments and results, as control passes along edges.

use crate::definition::Arity;
use crate::interfaces::{Edge, Edges, Target};
use crate::{Block, Body, Context, Op, OpId, Region, Use, Value, ValueOrigin};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// The [edges](Op::edges) of one body, and those that lead to each target.
#[derive(Debug, Default)]
pub struct Forwarding {
    edges: FxHashMap<OpId, Edges>,
    targets: FxHashMap<Target, Arrivals>,
}

/// One edge that leads to a target.
#[derive(Clone, Copy, Debug)]
pub struct Arrival {
    /// The op that has the edge.
    pub op: OpId,
    /// Its position among the edges of that op.
    pub edge: usize,
}

#[derive(Debug, Default)]
struct Arrivals {
    list: SmallVec<[Arrival; 2]>,
    /// How many values every one of them passes.
    passed: usize,
    /// Whether control can also come from an op that does not say so.
    is_open: bool,
    /// Whether one of them cannot pass fewer values.
    is_rigid: bool,
}

impl Forwarding {
    /// That of `body`, whose ops are `ops`.
    pub fn of(context: &Context, body: &Body, ops: &[OpId]) -> Self {
        let mut forwarding = Self::default();
        forwarding.edges.reserve(body.block_capacity());
        forwarding.targets.reserve(body.block_capacity());
        for &root in body.roots() {
            forwarding.open_region(body.region(context, root));
        }
        for &id in ops {
            let op = body.op(context, id);
            if op.regions().len() > 0 {
                forwarding.add_holder(op);
            }
            if op.next().is_none() {
                forwarding.add_last(op);
            }
        }
        forwarding
    }

    fn add_holder(&mut self, op: Op<'_>) {
        if op.body().inner(op.id()).is_some() {
            return self.open(Target::After(op.id()));
        }
        let mut blocks = op.regions().flat_map(Region::blocks);
        match op.edges() {
            Some(edges) if blocks.all(|block| block.last_op().is_some()) => self.add(op, edges),
            _ => self.open_holder(op),
        }
    }

    fn add_last(&mut self, op: Op<'_>) {
        let has_regions = op.regions().len() > 0;
        if !has_regions && let Some(edges) = op.edges() {
            return self.add(op, edges);
        }
        for successor in op.successors() {
            self.open(Target::Block(successor.id()));
        }
        if let Some(parent) = op.parent() {
            self.open_holder(parent);
        }
    }

    fn add(&mut self, op: Op<'_>, edges: Edges) {
        let groups = op.def().map_or(&[][..], |def| def.operand_defs());
        for (index, edge) in edges.iter().enumerate() {
            let arrivals = self.targets.entry(edge.target).or_default();
            if arrivals.list.is_empty() {
                arrivals.passed = edge.operands.len();
            }
            arrivals.is_open |= arrivals.passed != edge.operands.len();
            arrivals.is_rigid |= edge
                .group
                .is_some_and(|group| groups[group].arity != Arity::Variadic);
            arrivals.list.push(Arrival {
                op: op.id(),
                edge: index,
            });
        }
        self.edges.insert(op.id(), edges);
    }

    fn open_holder(&mut self, op: Op<'_>) {
        if self.is_open(Target::After(op.id())) {
            return;
        }
        self.open(Target::After(op.id()));
        for region in op.regions() {
            self.open_region(region);
        }
    }

    fn open_region(&mut self, region: Region<'_>) {
        if let Some(entry) = region.entry().map(Block::id) {
            self.open(Target::Block(entry));
        }
    }

    fn open(&mut self, target: Target) {
        self.targets.entry(target).or_default().is_open = true;
    }

    /// The edges of `op`, if it says what they are.
    pub fn edges(&self, op: OpId) -> Option<&[Edge]> {
        Some(self.edges.get(&op)?)
    }

    /// Whether control can get to `target` other than by its [arrivals](Self::arrivals), so that nothing is known of its values.
    pub fn is_open(&self, target: Target) -> bool {
        self.targets.get(&target).is_some_and(|known| known.is_open)
    }

    /// The edges that lead to `target`, in the order of their ops.
    pub fn arrivals(&self, target: Target) -> &[Arrival] {
        self.targets.get(&target).map_or(&[], |known| &known.list)
    }

    /// Every operand that can become `value`. `None` if it can come about in another way.
    pub fn sources(&self, value: Value<'_>) -> Option<impl Iterator<Item = Use>> {
        let (arrivals, offset) = self.find(value)?;
        Some(arrivals.list.iter().map(move |arrival| Use {
            op: arrival.op,
            index: self.edges[&arrival.op][arrival.edge].operands.start + offset,
        }))
    }

    /// Whether `value` could be removed together with its [sources](Self::sources).
    pub fn is_removable(&self, value: Value<'_>) -> bool {
        self.find(value)
            .is_some_and(|(arrivals, _)| !arrivals.is_rigid)
    }

    /// What leads to `value`, and its position among the values that those pass.
    fn find(&self, value: Value<'_>) -> Option<(&Arrivals, usize)> {
        let target = match value.origin() {
            ValueOrigin::Result(op) if value.defining_op()?.regions().len() > 0 => {
                Target::After(op)
            }
            ValueOrigin::Argument(block, _) => Target::Block(block),
            _ => return None,
        };
        let arrivals = self.targets.get(&target)?;
        if arrivals.is_open {
            return None;
        }
        let count = target.values(value.context(), value.body())?.len();
        let offset = (value.position() + arrivals.passed).checked_sub(count)?;
        Some((arrivals, offset))
    }

    /// Calls `visit` on each argument or result that operand `index` of `op` becomes. It gets `None`
    /// for a result of the function.
    pub fn for_each_receiver<'a>(
        &self,
        op: Op<'a>,
        index: usize,
        mut visit: impl FnMut(Option<Value<'a>>),
    ) {
        let mut edges = self.edges(op.id()).unwrap_or_default();
        // The lists of a branch are in order, and a switch may have thousands.
        if op.successors().len() > 2 {
            let first = edges.partition_point(|edge| edge.operands.end <= index);
            edges = &edges[first..edges.len().min(first + 1)];
        }
        for edge in edges {
            if edge.operands.contains(&index) {
                let values = edge.target.values(op.context(), op.body());
                let from_end = edge.operands.end - index;
                visit(values.and_then(|values| values.get(values.len().checked_sub(from_end)?)));
            }
        }
    }
}
