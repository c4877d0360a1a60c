//! Typed access to one property or attribute of an op.

use super::Property;
use crate::transform::Rewriter;
use crate::{Body, Context, NewOp, Op, OpId};
use std::marker::PhantomData;

/// The name of a property or an attribute together with its type, so that neither is repeated where it is used.
///
/// ```
/// use koine_ir::declare::{Flag, Key};
/// use koine_ir::transform::Rewriter;
///
/// const HOT: Key<Flag> = Key::new("demo.hot");
/// const WEIGHT: Key<Option<u32>> = Key::new("demo.weight");
///
/// fn mark_heavy_ops(rewriter: &mut Rewriter<'_>) {
///     for op in rewriter.ops() {
///         let is_heavy = WEIGHT.get(rewriter.op(op)) > Some(100);
///         HOT.set(rewriter, op, is_heavy);
///     }
/// }
/// ```
#[derive(Debug)]
pub struct Key<T> {
    name: &'static str,
    ty: PhantomData<fn() -> T>,
}

impl<T> Clone for Key<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Key<T> {}

impl<T> Key<T> {
    /// The key of what an op has under `name`.
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            ty: PhantomData,
        }
    }

    /// The name.
    pub const fn name(self) -> &'static str {
        self.name
    }
}

impl<T: Property> Key<T> {
    /// The value that `op` has, unless it lacks one or has one of another type.
    pub fn read(self, op: Op<'_>) -> Option<T::Value> {
        T::read(op.context(), op.attr(self.name))
    }

    /// The value of a [`Flag`](super::Flag) or an `Option`, which an op may lack.
    pub fn get(self, op: Op<'_>) -> T::Value
    where
        T::Value: Default,
    {
        self.read(op).unwrap_or_default()
    }

    /// Gives `op` the value.
    pub fn set(self, rewriter: &mut Rewriter<'_>, op: OpId, value: T::Value) {
        let attr = T::write(rewriter.context(), value);
        rewriter.set_attr(op, self.name, attr);
    }

    /// Gives the value to an op of `body`.
    pub fn set_in(self, context: &Context, body: &mut Body, op: OpId, value: T::Value) {
        body.set_attr(context, op, self.name, T::write(context, value));
    }

    /// Gives the value to an op under construction.
    pub fn set_on(self, op: &mut NewOp<'_>, value: T::Value) {
        let attr = T::write(op.context(), value);
        op.attr(self.name, attr);
    }
}
