//! Builds the builtin attributes.

use super::DataReader;
use super::affine::{build_affine_map, build_affine_set};
use super::elements::{build_dense_array, elements_attribute};
use super::locations::build_location;
use super::numbers::{number_attribute, number_bits};
use super::types::{build_type, reread};
use crate::cursor::{Cursor, magnitude, quote};
use crate::grammar::{Rule, Tree};
use koine_ir::limits::with_stack;
use koine_ir::syntax::{Parsed, Parser};
use koine_ir::{Attr, AttrKind, NamedAttr, Type};
use rustc_hash::FxHashMap;

pub(super) fn build_attribute<'c>(
    reader: &mut DataReader<'_, 'c>,
    tree: &Tree<'c>,
) -> Parsed<Attr> {
    with_stack(|| build_given(reader, tree, None))
}

/// Builds an attribute. A literal gets the type that it is `given`.
pub(super) fn build_given<'c>(
    reader: &mut DataReader<'_, 'c>,
    tree: &Tree<'c>,
    given: Option<Type>,
) -> Parsed<Attr> {
    let context = reader.context;
    let given = given.filter(|&ty| ty != Type::NONE);
    let kind = match tree.rule() {
        Rule::typed_literal => {
            let ty = match tree.optional_child(1) {
                Some(ty) => Some(build_type(reader, &ty)?),
                None => None,
            };
            return build_given(reader, &tree.child(0), ty);
        }
        Rule::number => return number_attribute(reader.cursor, tree, given),
        Rule::boolean => return Ok(Attr::bool(tree.text() == "true")),
        Rule::dictionary => return build_dictionary(reader, tree),
        Rule::dialect_attribute => return reread(reader, tree, DataReader::attribute),
        Rule::dense | Rule::dense_resource | Rule::sparse => {
            return elements_attribute(reader.cursor, tree, given);
        }
        Rule::location => {
            let location = build_location(reader, &tree.child(0))?;
            return Ok(location.to_attr(context));
        }
        Rule::string => AttrKind::String {
            text: reader.cursor.name_at(tree.span()),
            ty: given,
        },
        Rule::type_attribute => AttrKind::Type(build_type(reader, &tree.child(0))?),
        Rule::array => {
            let mut items = Vec::with_capacity(tree.children().len());
            for item in tree.children() {
                items.push(build_attribute(reader, &item)?);
            }
            AttrKind::Array(items.into())
        }
        Rule::symbol_reference => {
            let nested = tree.children().skip(1);
            AttrKind::SymbolRef {
                root: reader.cursor.name_at(tree.child(0).span()),
                nested: nested
                    .map(|name| reader.cursor.name_at(name.span()))
                    .collect(),
            }
        }
        Rule::dense_array => AttrKind::DenseArray(build_dense_array(reader, tree)?),
        Rule::affine_map => AttrKind::AffineMap(Box::new(build_affine_map(reader.cursor, tree)?)),
        Rule::affine_set => AttrKind::IntegerSet(Box::new(build_affine_set(reader.cursor, tree)?)),
        Rule::strided => build_strided(reader.cursor, tree)?,
        Rule::distinct => AttrKind::Distinct {
            id: small_integer(reader.cursor, &tree.child(0))?,
            value: value_or_unit(reader, tree)?,
        },
        _ => AttrKind::Unit,
    };
    checked_attribute(reader.cursor, tree, kind)
}

pub(super) fn checked_attribute(
    cursor: &mut Cursor<'_>,
    tree: &Tree<'_>,
    kind: AttrKind,
) -> Parsed<Attr> {
    kind.check(cursor.context)
        .map_err(|mistake| cursor.fail(tree.span(), mistake))?;
    Ok(Attr::new(cursor.context, kind))
}

/// The value of an integer token, which must fit in a `T`.
pub(super) fn small_integer<T: TryFrom<u128>>(
    cursor: &mut Cursor<'_>,
    tree: &Tree<'_>,
) -> Parsed<T> {
    let value = magnitude(tree.text()).and_then(|value| value.try_into().ok());
    value.ok_or_else(|| cursor.fail(tree.span(), "this number is too large"))
}

fn build_strided(cursor: &mut Cursor<'_>, tree: &Tree<'_>) -> Parsed<AttrKind> {
    let mut strides = Vec::new();
    for stride in tree.child(0).children() {
        strides.push(build_stride(cursor, &stride)?);
    }
    let offset = match tree.optional_child(1) {
        Some(offset) => build_stride(cursor, &offset)?,
        None => Some(0),
    };
    Ok(AttrKind::Strided {
        strides: strides.into(),
        offset,
    })
}

/// The attribute that follows the first child of `tree`, where it may be left out.
fn value_or_unit<'c>(reader: &mut DataReader<'_, 'c>, tree: &Tree<'c>) -> Parsed<Attr> {
    match tree.optional_child(1) {
        Some(value) => build_attribute(reader, &value),
        None => Ok(Attr::UNIT),
    }
}

fn build_stride(cursor: &mut Cursor<'_>, tree: &Tree<'_>) -> Parsed<Option<i64>> {
    if tree.rule() == Rule::dynamic {
        Ok(None)
    } else {
        Ok(number_bits(cursor, tree, Type::INDEX)?.signed(64))
    }
}

fn build_dictionary<'c>(reader: &mut DataReader<'_, 'c>, tree: &Tree<'c>) -> Parsed<Attr> {
    let mut seen = FxHashMap::default();
    let mut entries = Vec::with_capacity(tree.children().len());
    for entry in tree.children() {
        let key = entry.child(0).span();
        let name = reader.cursor.name_at(key);
        if name.as_bytes(reader.context).is_empty() {
            return Err(reader
                .cursor
                .fail(key, "the name of an attribute cannot be empty"));
        }
        if let Some(first) = seen.insert(name, key) {
            let error = reader.cursor.error(
                key,
                format!("{} is given twice", quote(reader.cursor.text(key))),
            );
            return Err(reader.cursor.report(error.with_label(
                reader.cursor.source.location(first.start),
                "it is first given here",
            )));
        }
        let value = value_or_unit(reader, &entry)?;
        entries.push(NamedAttr { name, value });
    }
    Ok(Attr::dictionary(reader.context, entries))
}
