//! The shape of a document, for both directions.
//!
//! Types and attributes stand once, in two tables, and all else refers to them by index. That keeps
//! the size linear where they are shared, and lets a type hold itself.

mod entries;

pub(crate) use entries::{
    Attr, Constraint, Dimension, Param, Params, Postfix, Reference, Term, Type,
};

use super::wrappers::{Bytes, Deep, Hex, Placed, present};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A position in [`Document::types`].
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct TypeIndex(pub(crate) usize);

/// A position in [`Document::attributes`].
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct AttrIndex(pub(crate) usize);

/// Tells a value from the others.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Id(pub(crate) u64);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Document {
    pub(crate) version: u64,
    #[serde(default)]
    pub(crate) types: Vec<Placed<Type>>,
    #[serde(default)]
    pub(crate) attributes: Vec<Placed<Attr>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) aliases: Vec<Placed<Alias>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) resources: Vec<Placed<Resource>>,
    pub(crate) op: Op,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Op {
    pub(crate) name: Placed<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) results: Vec<Placed<Value>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) operands: Vec<Id>,
    /// Positions among the blocks of the op's region.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) successors: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) attributes: Option<Placed<Dictionary>>,
    /// The `<...>` of an op that is not registered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) properties: Option<AttrIndex>,
    /// Without one, the op's location is its place in the document.
    #[serde(default, deserialize_with = "present")]
    pub(crate) location: Option<Placed<Location>>,
    #[serde(default, skip_serializing_if = "Deep::is_empty")]
    pub(crate) regions: Deep<Region>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Region {
    #[serde(default)]
    pub(crate) blocks: Vec<Block>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Block {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) name: Option<Placed<Bytes>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) arguments: Vec<Placed<Value>>,
    #[serde(default)]
    pub(crate) ops: Vec<Op>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Value {
    pub(crate) id: Id,
    #[serde(rename = "type")]
    pub(crate) ty: TypeIndex,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) name: Option<Bytes>,
    /// Only a block's argument has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) location: Option<Location>,
}

#[derive(Serialize, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected a location: null, a file, line and column, or an attribute"
)]
pub(crate) enum Location {
    Unknown,
    Point { file: Bytes, line: u32, column: u32 },
    Compound { attribute: AttrIndex },
}

/// An object, unless a key is not UTF-8.
#[derive(Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "expected an object whose keys differ, and whose values are indices of attributes"
)]
pub(crate) enum Dictionary {
    #[serde(with = "serde_with::rust::maps_duplicate_key_is_error")]
    Object(BTreeMap<String, AttrIndex>),
    Pairs(Vec<(Bytes, AttrIndex)>),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Alias {
    pub(crate) name: String,
    pub(crate) target: Reference,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Resource {
    #[serde(with = "Owner")]
    pub(crate) owner: koine_ir::ResourceOwner,
    pub(crate) key: String,
    pub(crate) value: Contents,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "koine_ir::ResourceOwner", rename_all = "snake_case")]
enum Owner {
    Dialect(String),
    External(String),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Contents {
    Blob { alignment: u32, hex: Hex },
    Bool(bool),
    String(Bytes),
}
