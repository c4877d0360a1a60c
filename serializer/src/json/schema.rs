//! The shape of a document, for both directions.
//!
//! Types and attributes stand once, in two tables, and all else refers to them by index. That keeps
//! the size linear where they are shared, and lets a type hold itself.

use super::numbers::Number;
use super::wrappers::{Bytes, Deep, Hex, Placed, present};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A position in [`Document::types`].
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct TypeIndex(pub(super) usize);

/// A position in [`Document::attributes`].
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct AttrIndex(pub(super) usize);

/// Tells a value from the others.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Id(pub(super) u64);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Document {
    pub(super) version: u64,
    #[serde(default)]
    pub(super) types: Vec<Placed<Type>>,
    #[serde(default)]
    pub(super) attributes: Vec<Placed<Attr>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) aliases: Vec<Placed<Alias>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) resources: Vec<Placed<Resource>>,
    pub(super) op: Op,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Op {
    pub(super) name: Placed<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) results: Vec<Placed<Value>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) operands: Vec<Id>,
    /// Positions among the blocks of the op's region.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) successors: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) attributes: Option<Placed<Dictionary>>,
    /// The `<...>` of an op that is not registered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) properties: Option<AttrIndex>,
    /// Without one, the op's location is its place in the document.
    #[serde(default, deserialize_with = "present")]
    pub(super) location: Option<Placed<Location>>,
    #[serde(default, skip_serializing_if = "Deep::is_empty")]
    pub(super) regions: Deep<Region>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Region {
    #[serde(default)]
    pub(super) blocks: Vec<Block>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Block {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) name: Option<Placed<Bytes>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) arguments: Vec<Placed<Value>>,
    #[serde(default)]
    pub(super) ops: Vec<Op>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Value {
    pub(super) id: Id,
    #[serde(rename = "type")]
    pub(super) ty: TypeIndex,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) name: Option<Bytes>,
    /// Only a block's argument has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) location: Option<Location>,
}

#[derive(Serialize, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected a location: null, a file, line and column, or an attribute"
)]
pub(super) enum Location {
    Unknown,
    Point { file: Bytes, line: u32, column: u32 },
    Compound { attribute: AttrIndex },
}

/// An object, unless a key is not UTF-8.
#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "expected an object whose values are indices of attributes")]
pub(super) enum Dictionary {
    Object(BTreeMap<String, AttrIndex>),
    Pairs(Vec<(Bytes, AttrIndex)>),
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Type {
    Integer {
        width: u32,
        #[serde(with = "Signedness")]
        signedness: koine_ir::Signedness,
    },
    Index,
    Float {
        format: String,
    },
    None,
    Function {
        inputs: Vec<TypeIndex>,
        results: Vec<TypeIndex>,
    },
    Vector {
        shape: Vec<Dimension>,
        element: TypeIndex,
    },
    Tensor {
        shape: Option<Vec<Dimension>>,
        element: TypeIndex,
        encoding: Option<AttrIndex>,
    },
    Memref {
        shape: Option<Vec<Dimension>>,
        element: TypeIndex,
        layout: Option<AttrIndex>,
        space: Option<AttrIndex>,
    },
    Complex {
        element: TypeIndex,
    },
    Tuple {
        elements: Vec<TypeIndex>,
    },
    Dialect {
        name: String,
        params: Params,
    },
    Identified {
        name: String,
        identity: Bytes,
        params: Params,
    },
    Opaque {
        dialect: String,
        body: String,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "koine_ir::Signedness", rename_all = "snake_case")]
enum Signedness {
    Signless,
    Signed,
    Unsigned,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "expected a dimension: a number, null or {\"scalable\": number}")]
pub(super) enum Dimension {
    Dynamic,
    Fixed(u64),
    Scalable { scalable: u64 },
}

/// By the names in the definition. One that is absent is left out.
pub(super) type Params = BTreeMap<String, Param>;

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a parameter: an integer, a string, a list, a type or an attribute")]
pub(super) enum Param {
    Int(i64),
    List(Vec<Param>),
    /// A string, or the case of an enumeration.
    Text(Bytes),
    Reference(Reference),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Reference {
    Type(TypeIndex),
    Attribute(AttrIndex),
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Attr {
    Unit,
    Integer {
        r#type: TypeIndex,
        value: Number,
    },
    Float {
        r#type: TypeIndex,
        value: Number,
    },
    String {
        value: Bytes,
        #[serde(skip_serializing_if = "Option::is_none")]
        r#type: Option<TypeIndex>,
    },
    Type {
        r#type: TypeIndex,
    },
    Array {
        items: Vec<AttrIndex>,
    },
    Dictionary {
        entries: Dictionary,
    },
    Symbol {
        path: Vec<Bytes>,
    },
    DenseArray {
        element: TypeIndex,
        values: Vec<Number>,
    },
    Dense {
        r#type: TypeIndex,
        values: Vec<Number>,
    },
    DenseStrings {
        r#type: TypeIndex,
        values: Vec<Bytes>,
    },
    DenseResource {
        r#type: TypeIndex,
        key: Bytes,
    },
    Sparse {
        r#type: TypeIndex,
        indices: AttrIndex,
        values: AttrIndex,
    },
    AffineMap {
        dimensions: Vec<String>,
        symbols: Vec<String>,
        results: Vec<Postfix>,
    },
    AffineSet {
        dimensions: Vec<String>,
        symbols: Vec<String>,
        constraints: Vec<Constraint>,
    },
    Strided {
        strides: Vec<Option<i64>>,
        offset: Option<i64>,
    },
    Distinct {
        id: u64,
        value: AttrIndex,
    },
    Enum {
        name: String,
        value: String,
    },
    Dialect {
        name: String,
        params: Params,
    },
    Opaque {
        dialect: String,
        body: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        r#type: Option<TypeIndex>,
    },
    UnknownLocation,
    FileLocation {
        file: Bytes,
        line: u32,
        column: u32,
        end_line: u32,
        end_column: u32,
    },
    NamedLocation {
        name: Bytes,
        child: Location,
    },
    CallLocation {
        callee: Location,
        caller: Location,
    },
    FusedLocation {
        locations: Vec<Location>,
        metadata: Option<AttrIndex>,
    },
}

/// An affine expression, each operator after its operands. A long sum would nest too deeply for
/// most JSON libraries.
pub(super) type Postfix = Vec<Term>;

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "expected an integer, an operator, or the name of a dimension or symbol")]
pub(super) enum Term {
    Constant(i64),
    Operator(#[serde(with = "Operator")] koine_ir::affine::AffineOperator),
    Variable(String),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "koine_ir::affine::AffineOperator", rename_all = "lowercase")]
enum Operator {
    Add,
    Mul,
    Mod,
    FloorDiv,
    CeilDiv,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Constraint {
    IsZero(Postfix),
    AtLeastZero(Postfix),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Alias {
    pub(super) name: String,
    pub(super) target: Reference,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Resource {
    #[serde(with = "Owner")]
    pub(super) owner: koine_ir::ResourceOwner,
    pub(super) key: String,
    pub(super) value: Contents,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "koine_ir::ResourceOwner", rename_all = "snake_case")]
enum Owner {
    Dialect(String),
    External(String),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Contents {
    Blob { alignment: u32, hex: Hex },
    Bool(bool),
    String(Bytes),
}
