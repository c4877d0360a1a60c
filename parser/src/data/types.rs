//! Builds the builtin types.

use super::DataReader;
use super::attributes::build_attribute;
use crate::cursor::{Cursor, quote};
use crate::grammar::{Rule, Tree};
use koine_ir::limits::with_stack;
use koine_ir::syntax::{Parsed, Parser};
use koine_ir::{Dimension, FloatKind, Signedness, Type, TypeKind};

pub(super) fn build_type<'c>(reader: &mut DataReader<'_, 'c>, tree: &Tree<'c>) -> Parsed<Type> {
    let kind = match tree.rule() {
        Rule::dialect_type => return reread(reader, tree, DataReader::ty),
        Rule::integer_type => integer_type(tree.text()),
        Rule::float_type => {
            TypeKind::Float(FloatKind::named(tree.text()).expect("the grammar lists the formats"))
        }
        Rule::index_type => TypeKind::Index,
        Rule::none_type => TypeKind::None,
        _ => with_stack(|| compound_type(reader, tree))?,
    };
    kind.check(reader.context)
        .map_err(|mistake| reader.cursor.fail(tree.span(), mistake))?;
    Ok(Type::new(reader.context, kind.normalized(reader.context)))
}

/// Goes back to a part that the grammar only skipped, and reads all of it.
pub(super) fn reread<'r, 'c, T>(
    reader: &mut DataReader<'r, 'c>,
    tree: &Tree<'c>,
    read: impl FnOnce(&mut DataReader<'r, 'c>) -> Parsed<T>,
) -> Parsed<T> {
    reader.cursor.seek(tree.span().start);
    let value = read(reader)?;
    if reader.cursor.offset() < tree.span().end {
        return Err(reader.cursor.fail(
            reader.cursor.next.span,
            format!("{} is not expected here", quote(reader.cursor.next_text())),
        ));
    }
    Ok(value)
}

fn compound_type<'c>(reader: &mut DataReader<'_, 'c>, tree: &Tree<'c>) -> Parsed<TypeKind> {
    Ok(match tree.rule() {
        Rule::function_type => TypeKind::Function {
            inputs: type_list(reader, &tree.child(0))?,
            results: type_list(reader, &tree.child(1))?,
        },
        Rule::tuple_type => TypeKind::Tuple(child_types(reader, tree)?),
        Rule::complex_type => TypeKind::Complex(build_type(reader, &tree.child(0))?),
        Rule::vector_type => TypeKind::Vector {
            shape: build_shape(reader.cursor, tree)?.unwrap_or_default(),
            element: build_type(reader, &tree.child(1))?,
        },
        Rule::tensor_type => TypeKind::Tensor {
            shape: build_shape(reader.cursor, tree)?,
            element: build_type(reader, &tree.child(1))?,
            encoding: match tree.optional_child(2) {
                Some(encoding) => Some(build_attribute(reader, &encoding)?),
                None => None,
            },
        },
        _ => memref_type(reader, tree)?,
    })
}

fn child_types<'c>(reader: &mut DataReader<'_, 'c>, tree: &Tree<'c>) -> Parsed<Box<[Type]>> {
    tree.children().map(|ty| build_type(reader, &ty)).collect()
}

fn type_list<'c>(reader: &mut DataReader<'_, 'c>, tree: &Tree<'c>) -> Parsed<Box<[Type]>> {
    match tree.rule() {
        Rule::type_list => child_types(reader, tree),
        _ => Ok(Box::new([build_type(reader, tree)?])),
    }
}

pub(crate) fn build_extent(cursor: &mut Cursor<'_>, tree: &Tree<'_>) -> Parsed<u64> {
    let size = tree.text().parse::<i64>().map(i64::unsigned_abs);
    size.map_err(|_| cursor.fail(tree.span(), format!("a dimension is at most {}", i64::MAX)))
}

fn build_shape(cursor: &mut Cursor<'_>, holder: &Tree<'_>) -> Parsed<Option<Box<[Dimension]>>> {
    let shape = holder.child(0);
    if shape.rule() != Rule::shape {
        return Ok(None);
    }
    let mut dimensions = Vec::new();
    for tree in shape.children() {
        dimensions.push(match tree.rule() {
            Rule::extent => Dimension::Fixed(build_extent(cursor, &tree)?),
            Rule::scalable => Dimension::Scalable(build_extent(cursor, &tree.child(0))?),
            _ => Dimension::Dynamic,
        });
    }
    Ok(Some(dimensions.into()))
}

fn memref_type<'c>(reader: &mut DataReader<'_, 'c>, tree: &Tree<'c>) -> Parsed<TypeKind> {
    let shape = build_shape(reader.cursor, tree)?;
    let element = build_type(reader, &tree.child(1))?;
    let mut attrs = Vec::new();
    for attr in tree.children().skip(2) {
        attrs.push(build_attribute(reader, &attr)?);
    }
    let (layout, memory_space) = match attrs[..] {
        [] => (None, None),
        [layout] if layout.layout_rank(reader.context).is_some() => (Some(layout), None),
        [space] => (None, Some(space)),
        [layout, space] => (Some(layout), Some(space)),
        _ => {
            return Err(reader.cursor.fail(
                tree.child(4).span(),
                "a memref has at most a layout and then a memory space",
            ));
        }
    };
    Ok(TypeKind::MemRef {
        shape,
        element,
        layout,
        memory_space,
    })
}

fn integer_type(token: &str) -> TypeKind {
    let (signedness, digits) = match token.split_once('i') {
        Some(("s", digits)) => (Signedness::Signed, digits),
        Some(("u", digits)) => (Signedness::Unsigned, digits),
        _ => (Signedness::Signless, &token[1..]),
    };
    TypeKind::Integer {
        width: digits.parse().unwrap_or(u32::MAX),
        signedness,
    }
}
