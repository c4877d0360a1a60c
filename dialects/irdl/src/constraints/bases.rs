//! The names that `irdl.base` knows types and attributes by, whatever their parameters.

use koine_ir::{Attr, AttrKind, Context, FloatKind, LocationKind, Text, Type, TypeKind};
use std::fmt;

const BUILTIN_TYPES: [&str; 11] = [
    "integer",
    "index",
    "none",
    "function",
    "vector",
    "tensor",
    "unranked_tensor",
    "memref",
    "unranked_memref",
    "complex",
    "tuple",
];

const BUILTIN_ATTRIBUTES: [&str; 22] = [
    "unit",
    "integer",
    "float",
    "string",
    "type",
    "array",
    "dictionary",
    "symbol_ref",
    "dense_array",
    "dense_int_or_fp_elements",
    "dense_string_elements",
    "dense_resource_elements",
    "sparse_elements",
    "affine_map",
    "integer_set",
    "strided_layout",
    "distinct",
    "unknown_loc",
    "file_line_range",
    "name_loc",
    "call_site_loc",
    "fused_loc",
];

/// The names of the builtin dialect's types, or else of its attributes, without `builtin.`.
pub(crate) fn builtin_names(is_type: bool) -> Vec<&'static str> {
    if !is_type {
        return BUILTIN_ATTRIBUTES.into();
    }
    let floats = FloatKind::ALL.iter().map(|kind| kind.name());
    floats.chain(BUILTIN_TYPES).collect()
}

/// `!dialect.name` or `#dialect.name`
#[derive(Debug)]
pub(crate) struct BaseName {
    pub(crate) is_type: bool,
    pub(crate) dialect: String,
    pub(crate) name: String,
}

impl BaseName {
    pub(super) fn is_base_of(&self, context: &Context, attr: Attr) -> bool {
        let found = match attr.as_type(context) {
            Some(ty) if self.is_type => type_name(context, ty),
            _ if self.is_type => None,
            _ => attribute_name(context, attr),
        };
        found == Some((&self.dialect, &self.name))
    }
}

impl fmt::Display for BaseName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sigil = if self.is_type { '!' } else { '#' };
        write!(f, "{sigil}{}.{}", self.dialect, self.name)
    }
}

/// The dialect of `ty`, and its name there.
fn type_name(context: &Context, ty: Type) -> Option<(&str, &str)> {
    let name = match ty.kind(context) {
        TypeKind::Integer { .. } => "integer",
        TypeKind::Index => "index",
        TypeKind::Float(kind) => kind.name(),
        TypeKind::None => "none",
        TypeKind::Function { .. } => "function",
        TypeKind::Vector { .. } => "vector",
        TypeKind::Tensor { shape: Some(_), .. } => "tensor",
        TypeKind::Tensor { shape: None, .. } => "unranked_tensor",
        TypeKind::MemRef { shape: Some(_), .. } => "memref",
        TypeKind::MemRef { shape: None, .. } => "unranked_memref",
        TypeKind::Complex(_) => "complex",
        TypeKind::Tuple(_) => "tuple",
        TypeKind::Dialect { def, .. } => return def.name().split_once('.'),
        TypeKind::Identified(identified) => return identified.def().name().split_once('.'),
        TypeKind::Opaque { dialect, body } => return opaque_name(context, *dialect, *body),
        _ => return None,
    };
    Some(("builtin", name))
}

fn attribute_name(context: &Context, attr: Attr) -> Option<(&str, &str)> {
    let name = match attr.kind(context) {
        AttrKind::Unit => "unit",
        AttrKind::Integer { .. } => "integer",
        AttrKind::Float { .. } => "float",
        AttrKind::String { .. } => "string",
        AttrKind::Type(_) => "type",
        AttrKind::Array(_) => "array",
        AttrKind::Dictionary(_) => "dictionary",
        AttrKind::SymbolRef { .. } => "symbol_ref",
        AttrKind::DenseArray(_) => "dense_array",
        AttrKind::Dense { .. } => "dense_int_or_fp_elements",
        AttrKind::DenseStrings { .. } => "dense_string_elements",
        AttrKind::DenseResource { .. } => "dense_resource_elements",
        AttrKind::Sparse { .. } => "sparse_elements",
        AttrKind::AffineMap(_) => "affine_map",
        AttrKind::IntegerSet(_) => "integer_set",
        AttrKind::Strided { .. } => "strided_layout",
        AttrKind::Distinct { .. } => "distinct",
        AttrKind::Location(location) => location_name(location),
        AttrKind::Enum { def, .. } => return def.name().split_once('.'),
        AttrKind::Dialect { def, .. } => return def.name().split_once('.'),
        AttrKind::Opaque { dialect, body, .. } => return opaque_name(context, *dialect, *body),
        _ => return None,
    };
    Some(("builtin", name))
}

fn location_name(location: &LocationKind) -> &'static str {
    match location {
        LocationKind::Unknown => "unknown_loc",
        LocationKind::Name { .. } => "name_loc",
        LocationKind::CallSite { .. } => "call_site_loc",
        LocationKind::Fused { .. } => "fused_loc",
        _ => "file_line_range",
    }
}

/// What is kept as text is known by the word that the text starts with.
fn opaque_name(context: &Context, dialect: Text, body: Text) -> Option<(&str, &str)> {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || "_$.".contains(c);
    let word = body.as_str(context).split(|c| !is_in_word(c)).next()?;
    Some((dialect.as_str(context), word))
}
