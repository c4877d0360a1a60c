//! Read-only views. Each pairs an id with its body, so that reading needs no more arguments and steps
//! into an isolated op's body by itself. Going up stops at the edge of a body.
//!
//! Two fields travel in registers, and three would be copied through memory at every call. So the
//! context is kept in the body, which gets it with its first view.

mod block;
mod op;
mod value;

use super::{BlockId, Body, OpId, RegionId, ValueId};
use crate::Context;

macro_rules! views {
    ($($(#[$doc:meta])* $view:ident($id:ty) from $method:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $view<'a> {
            body: &'a Body,
            id: $id,
        }

        impl Body {
            #[doc = concat!("A view of the ", stringify!($method), " `id`.")]
            #[inline]
            pub fn $method<'a>(&'a self, context: &'a Context, id: $id) -> $view<'a> {
                self.note_context(context);
                $view { body: self, id }
            }
        }

        impl<'a> $view<'a> {
            /// A view in a body that another view leads to.
            #[inline]
            pub(super) fn new(body: &'a Body, id: $id) -> Self {
                Self { body, id }
            }

            /// The context of its types and attributes.
            #[inline]
            pub fn context(self) -> &'a Context {
                self.body.context.get().expect("a body that has a view has a context")
            }

            /// The body that stores it.
            #[inline]
            pub fn body(self) -> &'a Body {
                self.body
            }

            /// Its id in that body.
            #[inline]
            pub fn id(self) -> $id {
                self.id
            }
        }

        impl PartialEq for $view<'_> {
            fn eq(&self, other: &Self) -> bool {
                self.id == other.id && std::ptr::eq(self.body, other.body)
            }
        }

        impl Eq for $view<'_> {}

        impl std::fmt::Debug for $view<'_> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.id.fmt(f)
            }
        }
    )*};
}

impl Body {
    #[inline]
    fn note_context(&self, context: &Context) {
        self.context.get_or_init(|| context.clone());
    }
}

views! {
    /// An operation: a name, operands, results, attributes, successors and regions.
    Op(OpId) from op;
    /// A list of ops that run in order, with arguments.
    Block(BlockId) from block;
    /// The blocks inside an op. Control enters at the first.
    Region(RegionId) from region;
    /// An op's result or a block's argument.
    Value(ValueId) from value;
}
