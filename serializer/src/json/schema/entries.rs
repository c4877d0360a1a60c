//! The entries of the two tables.

use super::{AttrIndex, Dictionary, Location, TypeIndex};
use crate::json::numbers::Number;
use crate::json::wrappers::Bytes;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Type {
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
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected a dimension: a number, null or {\"scalable\": number}"
)]
pub(crate) enum Dimension {
    Dynamic,
    Fixed(u64),
    Scalable { scalable: u64 },
}

/// By the names in the definition. One that is absent is left out.
pub(crate) type Params = BTreeMap<String, Param>;

#[derive(Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a parameter: an integer, a string, a list, a type or an attribute"
)]
pub(crate) enum Param {
    Int(i64),
    List(Vec<Param>),
    /// A string, or the case of an enumeration.
    Text(Bytes),
    Reference(Reference),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Reference {
    Type(TypeIndex),
    Attribute(AttrIndex),
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Attr {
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
pub(crate) type Postfix = Vec<Term>;

#[derive(Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "expected an integer, an operator, or the name of a dimension or symbol"
)]
pub(crate) enum Term {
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
pub(crate) enum Constraint {
    IsZero(Postfix),
    AtLeastZero(Postfix),
}
