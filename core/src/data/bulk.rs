//! About how many bytes a type or attribute holds itself, apart from the types and attributes inside it.

use super::affine::AffineExpr;
use super::{AttrKind, Location, LocationKind, Param, TypeKind};
use crate::{Context, Text};

/// What is counted for a number, or an entry of a list.
const ITEM: usize = 4;

pub(super) fn of_type(context: &Context, kind: &TypeKind) -> usize {
    match kind {
        TypeKind::Vector { shape, .. }
        | TypeKind::Tensor {
            shape: Some(shape), ..
        }
        | TypeKind::MemRef {
            shape: Some(shape), ..
        } => shape.len() * ITEM,
        TypeKind::Dialect { params, .. } => of_params(context, params),
        TypeKind::Opaque { dialect, body } => of_texts(context, [dialect, body]),
        _ => 0,
    }
}

pub(super) fn of_attr(context: &Context, kind: &AttrKind) -> usize {
    match kind {
        AttrKind::Integer { bits, .. } => size_of_val(bits.words()),
        AttrKind::String { text, .. } | AttrKind::DenseResource { key: text, .. } => {
            of_texts(context, [text])
        }
        AttrKind::Dictionary(entries) => of_texts(context, entries.iter().map(|entry| &entry.name)),
        AttrKind::SymbolRef { root, nested } => of_texts(context, [root].into_iter().chain(nested)),
        AttrKind::DenseArray(elements) | AttrKind::Dense { elements, .. } => elements.bytes().len(),
        AttrKind::DenseStrings { strings, .. } => of_texts(context, strings),
        AttrKind::AffineMap(map) => of_affine([map.dimensions, map.symbols], map.results.iter()),
        AttrKind::IntegerSet(set) => of_affine(
            [set.dimensions, set.symbols],
            set.constraints.iter().map(|constraint| &constraint.expr),
        ),
        AttrKind::Strided { strides, .. } => strides.len() * ITEM,
        AttrKind::Location(kind) => of_location(context, kind),
        AttrKind::Dialect { params, .. } => of_params(context, params),
        AttrKind::Opaque { dialect, body, .. } => of_texts(context, [dialect, body]),
        _ => 0,
    }
}

pub(super) fn of_params(context: &Context, params: &[Param]) -> usize {
    let of_param = |param: &Param| match param {
        Param::Text(text) => of_texts(context, [text]),
        Param::List(items) => of_params(context, items),
        Param::Int(_) | Param::Enum(_) => 1,
        Param::Absent | Param::Type(_) | Param::Attr(_) => 0,
    };
    params.iter().map(of_param).sum()
}

fn of_texts<'t>(context: &Context, texts: impl IntoIterator<Item = &'t Text>) -> usize {
    texts
        .into_iter()
        .map(|text| 1 + text.as_bytes(context).len())
        .sum()
}

fn of_location(context: &Context, kind: &LocationKind) -> usize {
    let of_plain = |location: &Location| match location {
        Location::Compound(_) => 0,
        plain => ITEM + of_location(context, &plain.kind(context)),
    };
    match kind {
        LocationKind::Unknown => 0,
        LocationKind::File { file, .. } => of_texts(context, [file]),
        LocationKind::Name { name, child } => of_texts(context, [name]) + of_plain(child),
        LocationKind::CallSite { callee, caller } => of_plain(callee) + of_plain(caller),
        LocationKind::Fused { locations, .. } => locations.iter().map(of_plain).sum(),
    }
}

fn of_affine<'e>(
    [dimensions, symbols]: [u32; 2],
    expressions: impl Iterator<Item = &'e AffineExpr>,
) -> usize {
    let mut count = dimensions as usize + symbols as usize;
    let mut pending = Vec::from_iter(expressions);
    while let Some(expression) = pending.pop() {
        count += 1;
        if let AffineExpr::Binary(_, operands) = expression {
            pending.extend(operands.iter());
        }
    }
    count * ITEM
}
