//! Copies of ops and regions, within one body or from another.

use crate::limits::with_stack;
use crate::{
    Block, BlockId, Body, Builder, Context, InsertPoint, Op, OpId, Region, RegionId, ValueId,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// What stands for each value and block of an original in its copy. Copying adds to it.
#[derive(Clone, Debug, Default)]
pub struct Mapping {
    values: FxHashMap<ValueId, ValueId>,
    blocks: FxHashMap<BlockId, BlockId>,
}

impl Mapping {
    /// A mapping with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Has copies use `new` where the original uses `old`.
    pub fn map(&mut self, old: ValueId, new: ValueId) -> &mut Self {
        self.values.insert(old, new);
        self
    }

    /// Has copies branch to `new` where the original branches to `old`.
    pub fn map_block(&mut self, old: BlockId, new: BlockId) -> &mut Self {
        self.blocks.insert(old, new);
        self
    }

    /// What stands for `old`.
    pub fn value(&self, old: ValueId) -> Option<ValueId> {
        self.values.get(&old).copied()
    }

    /// What stands for the block `old`.
    pub fn block(&self, old: BlockId) -> Option<BlockId> {
        self.blocks.get(&old).copied()
    }
}

/// Copies keep names and locations. What is used from outside the original goes through the mapping.
/// If it is not there, a clone uses the same value or block, and an import panics.
impl Builder<'_> {
    /// Inserts a copy of `op`, with all that is inside it.
    pub fn clone_op(&mut self, op: OpId, mapping: &mut Mapping) -> OpId {
        self.copy_op(None, op, mapping)
    }

    /// Inserts a copy of `op`, which is in another body of the same context.
    pub fn import_op(&mut self, op: Op<'_>, mapping: &mut Mapping) -> OpId {
        self.copy_op(Some(op.body()), op.id(), mapping)
    }

    /// A copy of `region` that no op has yet.
    pub fn clone_region(&mut self, region: RegionId, mapping: &mut Mapping) -> RegionId {
        self.copy(None, mapping, |copier| copier.region(region))
    }

    /// A copy of `region`, which is in another body of the same context.
    pub fn import_region(&mut self, region: Region<'_>, mapping: &mut Mapping) -> RegionId {
        if region.op().is_none() {
            mapping.values.reserve(region.body().value_capacity());
        }
        self.copy(Some(region.body()), mapping, |copier| {
            copier.region(region.id())
        })
    }

    fn copy_op(&mut self, foreign: Option<&Body>, op: OpId, mapping: &mut Mapping) -> OpId {
        let copy = self.copy(foreign, mapping, |copier| copier.op(op));
        self.move_here(copy);
        copy
    }

    fn copy<R>(
        &mut self,
        foreign: Option<&Body>,
        mapping: &mut Mapping,
        run: impl FnOnce(&mut Copier<'_>) -> R,
    ) -> R {
        let mut copier = Copier {
            context: self.context(),
            foreign,
            target: self.body_mut(),
            mapping,
            ops: Vec::new(),
        };
        let copy = run(&mut copier);
        copier.connect();
        copy
    }
}

struct Copier<'a> {
    context: &'a Context,
    /// Where the original is, unless that is the target.
    foreign: Option<&'a Body>,
    target: &'a mut Body,
    mapping: &'a mut Mapping,
    /// Their operands and successors are set last, since those may point forward.
    ops: Vec<CopiedOp>,
}

struct CopiedOp {
    original: OpId,
    copy: OpId,
}

impl Copier<'_> {
    fn source(&self) -> &Body {
        self.foreign.unwrap_or(self.target)
    }

    fn op(&mut self, id: OpId) -> OpId {
        let original = self.source().op(self.context, id);
        let results: SmallVec<[_; 2]> = original.results().ids().collect();
        let types: SmallVec<[_; 2]> = original.results().types().collect();
        let name = original.op_name();
        let location = original.location();
        let attributes = original.attributes();
        let opaque_properties = original.opaque_properties();
        let inner = self.source().inner(id).cloned();
        let mut regions = SmallVec::<[RegionId; 2]>::new();
        if inner.is_none() {
            regions.extend(original.regions().map(Region::id));
        }
        for region in &mut regions {
            *region = with_stack(|| self.region(*region));
        }
        let copy = self
            .target
            .create_op(name, location, &[], &types, attributes);
        if let Some(properties) = opaque_properties {
            self.target.set_opaque_properties(copy, properties);
        }
        if let Some(inner) = inner {
            self.target.replace_inner(copy, inner);
        }
        for region in regions {
            self.target.give_region(copy, region);
        }
        for (index, old) in results.into_iter().enumerate() {
            self.stand_in(old, self.target.result(copy, index));
        }
        self.ops.push(CopiedOp { original: id, copy });
        copy
    }

    fn region(&mut self, id: RegionId) -> RegionId {
        let copy = self.target.create_region();
        for block in self.source().block_ids(id).collect::<Vec<_>>() {
            let new = self.target.add_block(copy);
            self.mapping.map_block(block, new);
            let original = self.source().block(self.context, block);
            let name = original.name();
            let arguments: Vec<_> = original.arguments().ids().collect();
            let ops: Vec<_> = original.ops().map(Op::id).collect();
            self.target.set_block_name(new, name);
            for old in arguments {
                let value = self.source().value(self.context, old);
                let ty = value.ty();
                let location = value.location();
                let argument = self.target.add_argument(new, ty, location);
                self.stand_in(old, argument);
            }
            for op in ops {
                let op = self.op(op);
                self.target.insert(op, InsertPoint::End(new));
            }
        }
        copy
    }

    fn stand_in(&mut self, old: ValueId, new: ValueId) {
        match self.foreign {
            Some(source) => self
                .target
                .import_value_name(new, source.value(self.context, old)),
            None => self.target.copy_value_name(new, old),
        }
        self.mapping.map(old, new);
    }

    fn connect(mut self) {
        for CopiedOp { original, copy } in std::mem::take(&mut self.ops) {
            let original = self.source().op(self.context, original);
            let mut operands = SmallVec::<[ValueId; 4]>::new();
            for old in original.operands().ids() {
                operands.push(
                    self.mapping
                        .value(old)
                        .unwrap_or_else(|| self.unmapped(old)),
                );
            }
            let mut successors = Vec::new();
            for old in original.successors().map(Block::id) {
                successors.push(
                    self.mapping
                        .block(old)
                        .unwrap_or_else(|| self.unmapped(old)),
                );
            }
            self.target.set_operands(copy, &operands);
            if !successors.is_empty() {
                self.target.set_successors(copy, &successors);
            }
        }
    }

    /// A value or block that nothing stands for is shared with the original, if they are in one body.
    fn unmapped<Id>(&self, old: Id) -> Id {
        assert!(
            self.foreign.is_none(),
            "what an imported op uses from outside must be in the mapping"
        );
        old
    }
}
