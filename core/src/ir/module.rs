//! A whole unit of IR: what one file holds.

use super::{BlockId, Body, Builder, FileComments, InsertPoint, NewOp, Op, OpId};
use crate::dialects::builtin;
use crate::transform::Surroundings;
use crate::{Context, Diagnostic, Location, Node, Text};
use std::sync::Arc;

/// A top-level op, usually a `builtin.module`, with its context and what stands beside it in a file.
#[derive(Clone, Debug)]
pub struct Module {
    context: Context,
    body: Body,
    top: OpId,
    aliases: Vec<Alias>,
    resources: Vec<Resource>,
    comments: FileComments,
    warnings: Vec<Diagnostic>,
    /// The module that this one was taken out of, while a nested pipeline runs on it.
    pub(crate) surroundings: Option<Arc<Surroundings>>,
}

/// A name that the input gave a type or attribute. It guides the printer and has no meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alias {
    /// The name, without its `!` or `#`.
    pub name: Text,
    /// What it stands for.
    pub target: Node,
}

/// One entry of the `{-# ... #-}` section of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resource {
    /// The group that it is in.
    pub owner: ResourceOwner,
    /// Its name in that group.
    pub key: String,
    /// Its contents.
    pub value: ResourceValue,
}

/// The group of a [`Resource`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ResourceOwner {
    /// Under this dialect's name in `dialect_resources`.
    Dialect(String),
    /// Under this name in `external_resources`.
    External(String),
}

/// The contents of a [`Resource`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ResourceValue {
    /// Raw bytes.
    Blob {
        /// The alignment that the bytes need, a power of two.
        alignment: u32,
        /// The bytes.
        bytes: Vec<u8>,
    },
    /// A flag.
    Bool(bool),
    /// A string.
    String(Vec<u8>),
}

impl Module {
    /// A module whose top-level op is `top`, an op of `body`.
    pub fn new(context: &Context, body: Body, top: OpId) -> Self {
        Self {
            context: context.clone(),
            body,
            top,
            aliases: Vec::new(),
            resources: Vec::new(),
            comments: FileComments::default(),
            warnings: Vec::new(),
            surroundings: None,
        }
    }

    /// A `builtin.module` whose one block is filled by `fill`.
    pub fn build(
        context: &Context,
        location: Location,
        fill: impl FnOnce(&mut Body, BlockId),
    ) -> Self {
        let mut inner = Body::new();
        let region = inner.add_root();
        let block = inner.add_block(region);
        fill(&mut inner, block);
        let mut body = Body::new();
        let top = NewOp::new(context, builtin::Module::DEF, location)
            .inner(inner)
            .create(&mut body);
        Self::new(context, body, top)
    }

    /// The same with a builder, for what may fail.
    pub fn try_build<E>(
        context: &Context,
        location: Location,
        fill: impl FnOnce(&mut Builder<'_>) -> Result<(), E>,
    ) -> Result<Self, E> {
        let mut outcome = Ok(());
        let module = Self::build(context, location, |body, block| {
            let mut builder = Builder::new(context, body, InsertPoint::End(block));
            outcome = fill(builder.set_location(location));
        });
        outcome.map(|()| module)
    }

    /// The context of its types and attributes.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// The top-level op.
    pub fn top(&self) -> Op<'_> {
        self.body.op(&self.context, self.top)
    }

    /// The context, the body that stores the top-level op, and that op, for changing the IR.
    pub fn parts_mut(&mut self) -> (&Context, &mut Body, OpId) {
        (&self.context, &mut self.body, self.top)
    }

    /// Makes another op of the outermost body the top-level one.
    pub fn set_top(&mut self, top: OpId) {
        self.top = top;
    }

    /// The aliases that the input defined, in order.
    pub fn aliases(&self) -> &[Alias] {
        &self.aliases
    }

    /// The aliases, to change.
    pub fn aliases_mut(&mut self) -> &mut Vec<Alias> {
        &mut self.aliases
    }

    /// The resources, in order.
    pub fn resources(&self) -> &[Resource] {
        &self.resources
    }

    /// The resources, to change.
    pub fn resources_mut(&mut self) -> &mut Vec<Resource> {
        &mut self.resources
    }

    /// The comments that stand by no op. The others are in each [`Body`].
    pub fn comments(&self) -> &FileComments {
        &self.comments
    }

    /// Those comments, to change.
    pub fn comments_mut(&mut self) -> &mut FileComments {
        &mut self.comments
    }

    /// Leaves warnings for whoever runs the pass that is changing the module.
    pub fn warn(&mut self, warnings: impl IntoIterator<Item = Diagnostic>) {
        self.warnings.extend(warnings);
    }

    /// Takes the warnings that passes have left.
    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.warnings)
    }
}
