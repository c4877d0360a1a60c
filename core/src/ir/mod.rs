//! Operations, blocks, regions and values.

mod arena;
mod blocks;
mod body;
mod builder;
mod comments;
mod list;
mod module;
mod new_op;
mod ops;
mod uses;
mod value_names;
mod values;
mod view;

pub use arena::{BlockId, OpId, RegionId, ValueId};
pub use body::{Body, ValueOrigin};
pub use builder::Builder;
pub use comments::{AliasComments, Comment, CommentAnchor, FileComments};
pub use module::{Alias, Module, Resource, ResourceOwner, ResourceValue};
pub use new_op::NewOp;
pub use ops::InsertPoint;
pub use uses::Use;
pub use values::Values;
pub use view::{Block, Op, Region, Value};
