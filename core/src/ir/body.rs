//! The arenas that store the inside of one isolated op.

use super::arena::{Arena, BlockId, ExtraId, OpId, Owner, RegionId, Span, UseId, ValueId};
use super::comments::Comments;
use super::list::{Linked, Links, List};
use super::value_names::ValueName;
use crate::limits::with_stack;
use crate::{Attr, Context, Location, OpName, Text, Type};
use smallvec::SmallVec;
use std::sync::OnceLock;

/// The regions of one op that is isolated from above, such as a function, with all that is in them
/// down to the next isolated op.
///
/// No value crosses a body's edge, so separate bodies can be built, checked, changed and printed
/// on separate threads. An id is valid only in the body that made it (and in clones of that body);
/// debug builds check this.
#[derive(Clone, Debug)]
pub struct Body {
    /// What its handles belong to. It is set by the first view, and only views read it.
    pub(super) context: OnceLock<Context>,
    pub(super) ops: Arena<OpId, OpData>,
    /// That of each op. Few walks want them, and a walk is as fast as the ops are small.
    pub(super) locations: Arena<OpId, Location>,
    pub(super) extras: Arena<ExtraId, Extra>,
    pub(super) blocks: Arena<BlockId, BlockData>,
    pub(super) regions: Arena<RegionId, RegionData>,
    pub(super) values: Arena<ValueId, ValueData>,
    pub(super) uses: Arena<UseId, UseData>,
    /// The [names](ValueName::Own) of values that are not interned, one after another.
    pub(super) own_names: String,
    pub(super) roots: SmallVec<[RegionId; 1]>,
    pub(super) comments: Option<Box<Comments>>,
    /// For the [stand-in](Self::lend_inner) of a body: set once something has tried to read it.
    pub(super) was_read: Option<OnceLock<()>>,
}

#[derive(Clone, Debug)]
pub(super) struct OpData {
    pub(super) name: OpName,
    /// One dictionary for a registered op's properties and any op's other attributes.
    pub(super) attributes: Attr,
    pub(super) block: Option<BlockId>,
    pub(super) links: Links<OpId>,
    pub(super) operands: Span,
    pub(super) results: Span,
    pub(super) extra: Option<ExtraId>,
}

/// What most ops lack, kept apart so that they stay small.
#[derive(Debug, Default)]
pub(super) struct Extra {
    pub(super) successors: SmallVec<[BlockId; 2]>,
    pub(super) regions: SmallVec<[RegionId; 2]>,
    pub(super) inner: Option<Box<Body>>,
    pub(super) opaque_properties: Option<Attr>,
}

impl Clone for Extra {
    fn clone(&self) -> Self {
        let inner = self
            .inner
            .as_ref()
            .map(|inner| with_stack(|| inner.clone()));
        Self {
            successors: self.successors.clone(),
            regions: self.regions.clone(),
            inner,
            ..*self
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct BlockData {
    pub(super) name: Option<Text>,
    pub(super) region: Option<RegionId>,
    pub(super) links: Links<BlockId>,
    pub(super) ops: List<OpId>,
    pub(super) arguments: Vec<ArgumentData>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct ArgumentData {
    pub(super) value: ValueId,
    pub(super) location: Location,
}

#[derive(Clone, Debug, Default)]
pub(super) struct RegionData {
    pub(super) op: Option<OpId>,
    pub(super) blocks: List<BlockId>,
}

/// What defines a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueOrigin {
    /// It is a result of this op.
    Result(OpId),
    /// It is the argument of this block at this position.
    Argument(BlockId, u32),
    /// Nothing: it is a [placeholder](Body::create_placeholder), or its argument was removed.
    Undefined,
}

/// A [`ValueOrigin`] in two words rather than three.
#[derive(Clone, Copy, Debug)]
pub(super) enum StoredOrigin {
    Op(Option<OpId>),
    Argument(BlockId, u32),
}

impl StoredOrigin {
    pub(super) const UNDEFINED: Self = Self::Op(None);

    #[inline]
    pub(super) fn get(self) -> ValueOrigin {
        match self {
            Self::Op(Some(op)) => ValueOrigin::Result(op),
            Self::Op(None) => ValueOrigin::Undefined,
            Self::Argument(block, position) => ValueOrigin::Argument(block, position),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct ValueData {
    pub(super) ty: Type,
    pub(super) name: Option<ValueName>,
    pub(super) origin: StoredOrigin,
    pub(super) uses: List<UseId>,
}

#[derive(Clone, Debug)]
pub(super) struct UseData {
    pub(super) value: ValueId,
    pub(super) op: OpId,
    pub(super) links: Links<UseId>,
}

macro_rules! linked {
    ($($data:ty: $id:ty),*) => {$(
        impl Linked<$id> for $data {
            #[inline]
            fn links(&mut self) -> &mut Links<$id> {
                &mut self.links
            }
        }
    )*};
}

linked!(OpData: OpId, BlockData: BlockId, UseData: UseId);

impl Default for Body {
    fn default() -> Self {
        Self::new()
    }
}

/// Bodies nest as deeply as regions do.
impl Drop for Body {
    fn drop(&mut self) {
        with_stack(|| self.extras.items.clear());
    }
}

impl Body {
    /// A body with no regions.
    pub fn new() -> Self {
        let owner = Owner::fresh();
        Self {
            context: OnceLock::new(),
            ops: Arena::new(owner),
            locations: Arena::new(owner),
            extras: Arena::new(owner),
            blocks: Arena::new(owner),
            regions: Arena::new(owner),
            values: Arena::new(owner),
            uses: Arena::new(owner),
            own_names: String::new(),
            roots: SmallVec::new(),
            comments: None,
            was_read: None,
        }
    }

    /// A body with `count` empty regions.
    pub fn with_roots(count: usize) -> Self {
        let mut body = Self::new();
        for _ in 0..count {
            body.add_root();
        }
        body
    }

    /// Makes room for about `count` more ops of the ordinary kind.
    pub fn reserve(&mut self, count: usize) {
        self.ops.items.reserve(count);
        self.locations.items.reserve(count);
        self.values.items.reserve(count);
        self.uses.items.reserve(count + count / 4);
    }

    /// Makes room for about `count` more blocks, each with a branch.
    pub fn reserve_blocks(&mut self, count: usize) {
        self.blocks.items.reserve(count);
        self.extras.items.reserve(count);
    }

    /// Gives back the room that is not used.
    pub fn trim(&mut self) {
        self.ops.trim();
        self.locations.trim();
        self.values.trim();
        self.uses.trim();
    }

    /// Has the ops come from memory all at once, where a walk that follows their links would wait for each.
    pub(crate) fn fetch_ops(&self) {
        self.ops.fetch(|op| op.attributes.index());
        self.extras.fetch(|extra| extra.regions.len());
        self.blocks.fetch(|block| block.arguments.len());
    }

    /// The like of [`fetch_ops`](Self::fetch_ops), for a walk that looks at every operand and result too.
    pub(crate) fn fetch_ops_and_values(&self) {
        self.fetch_ops();
        self.values.fetch(|value| value.ty.index());
        self.uses.fetch(|used| used.value.index());
    }

    /// Adds an empty region to the isolated op that owns this body.
    pub fn add_root(&mut self) -> RegionId {
        let region = self.create_region();
        self.roots.push(region);
        region
    }

    /// The regions of the isolated op that owns this body.
    pub fn roots(&self) -> &[RegionId] {
        &self.roots
    }

    /// One more than the greatest [`OpId::index`]. Erased ops count.
    pub fn op_capacity(&self) -> usize {
        self.ops.len()
    }

    /// One more than the greatest [`BlockId::index`].
    pub fn block_capacity(&self) -> usize {
        self.blocks.len()
    }

    /// One more than the greatest [`RegionId::index`].
    pub(crate) fn region_capacity(&self) -> usize {
        self.regions.len()
    }

    /// One more than the greatest [`ValueId::index`].
    pub fn value_capacity(&self) -> usize {
        self.values.len()
    }

    /// The body of `op`, if it is isolated from above.
    #[inline]
    pub fn inner(&self, op: OpId) -> Option<&Body> {
        self.extra(op)?.inner.as_deref()
    }

    /// The body of `op`, to change, if it is isolated from above.
    pub fn inner_mut(&mut self, op: OpId) -> Option<&mut Body> {
        self.extras[self.ops[op].extra?].inner.as_deref_mut()
    }

    /// Gives the isolated `op` another body, and returns the one it had.
    ///
    /// This lets a function's body be built or changed while the ops around it are being read.
    pub fn replace_inner(&mut self, op: OpId, inner: Body) -> Option<Body> {
        self.extra_mut(op)
            .inner
            .replace(Box::new(inner))
            .map(|old| *old)
    }

    /// Takes the body of the isolated `op`, and leaves an empty stand-in that notices being read.
    pub(crate) fn lend_inner(&mut self, op: OpId) -> Option<Body> {
        let inner = self.inner_mut(op)?;
        let mut stand_in = Body::with_roots(inner.roots.len());
        if !inner.blocks.items.is_empty() {
            stand_in.was_read = Some(OnceLock::new());
        }
        Some(std::mem::replace(inner, stand_in))
    }

    /// Whether this is a [stand-in](Self::lend_inner) that something took for the real body.
    pub(crate) fn has_misled(&self) -> bool {
        self.was_read
            .as_ref()
            .is_some_and(|was_read| was_read.get().is_some())
    }

    /// Notes that something has looked for a block in this body and found none.
    #[cold]
    pub(super) fn note_empty_read(&self) {
        if let Some(was_read) = &self.was_read {
            was_read.get_or_init(|| ());
        }
    }

    /// How many isolated ops this body holds: the number of jobs that it can give to threads.
    pub fn inner_count(&self) -> usize {
        self.extras
            .items
            .iter()
            .filter(|extra| extra.inner.is_some())
            .count()
    }

    #[inline]
    pub(super) fn extra(&self, op: OpId) -> Option<&Extra> {
        self.ops[op].extra.map(|extra| &self.extras[extra])
    }

    pub(super) fn extra_mut(&mut self, op: OpId) -> &mut Extra {
        let extra = *self.ops[op]
            .extra
            .get_or_insert_with(|| self.extras.push(Extra::default()));
        &mut self.extras[extra]
    }
}
