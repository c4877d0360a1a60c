//! Builds `dense<...>`, `sparse<...>` and `array<...>`.

use super::DataReader;
use super::attributes::checked_attribute;
use super::numbers::number_bits;
use super::types::build_type;
use crate::cursor::{Cursor, quote};
use crate::grammar::{Rule, Tree};
use koine_ir::limits::with_stack;
use koine_ir::syntax::Parsed;
use koine_ir::{Attr, AttrKind, Dimension, Elements, IntBits, Type, TypeKind};

/// The bytes of a string token such as `"0x01FF"`.
pub(crate) fn hex_bytes(token: &str) -> Option<Vec<u8>> {
    let digits = token.strip_prefix("\"0x")?.strip_suffix('"')?;
    let (pairs, []) = digits.as_bytes().as_chunks() else {
        return None;
    };
    let mut bytes = Vec::with_capacity(pairs.len());
    for &[high, low] in pairs {
        let high = char::from(high).to_digit(16)?;
        let low = char::from(low).to_digit(16)?;
        bytes.push((high << 4 | low) as u8);
    }
    Some(bytes)
}

/// The elements of a literal, in order.
#[derive(Default)]
struct Literal<'c> {
    /// `None` for a single element that stands for all.
    shape: Option<Vec<u64>>,
    leaves: Vec<Tree<'c>>,
}

fn count(shape: &[u64]) -> u64 {
    shape
        .iter()
        .fold(1, |count, &size| count.saturating_mul(size))
}

fn show(shape: &[u64]) -> String {
    if shape.is_empty() {
        return "none".into();
    }
    let sizes: Vec<String> = shape.iter().map(u64::to_string).collect();
    sizes.join("x")
}

pub(super) fn build_dense_array<'c>(
    reader: &mut DataReader<'_, 'c>,
    tree: &Tree<'c>,
) -> Parsed<Elements> {
    let element = build_type(reader, &tree.child(0))?;
    let mut numbers = Vec::new();
    for number in tree.children().skip(1) {
        numbers.push(number_bits(reader.cursor, &number, element)?);
    }
    let elements = Elements::new(reader.context, element, numbers);
    elements.ok_or_else(|| {
        reader
            .cursor
            .fail(tree.child(0).span(), "an `array` holds numbers")
    })
}

pub(super) fn elements_attribute(
    cursor: &mut Cursor<'_>,
    tree: &Tree<'_>,
    ty: Option<Type>,
) -> Parsed<Attr> {
    let context = cursor.context;
    let Some(ty) = ty else {
        cursor.seek(tree.span().end);
        return Err(cursor.report_expected("`:` and the type of the elements"));
    };
    match (tree.rule(), ty.as_fixed_shape(context)) {
        (Rule::dense_resource, _) => Ok(Attr::new(
            context,
            AttrKind::DenseResource {
                ty,
                key: cursor.name_at(tree.child(0).span()),
            },
        )),
        (Rule::sparse, Some((shape, element))) => build_sparse(cursor, tree, ty, &shape, element),
        (_, Some((shape, element))) => {
            let literal = build_literal(cursor, tree.children().next())?;
            build_dense(cursor, tree, literal, ty, &shape, element)
        }
        (_, None) => {
            let message = format!(
                "elements need a type with a fixed shape, not {}",
                quote(&ty.display(context))
            );
            Err(cursor.fail(tree.span(), message))
        }
    }
}

fn build_literal<'t>(cursor: &mut Cursor<'_>, tree: Option<Tree<'t>>) -> Parsed<Literal<'t>> {
    let Some(tree) = tree else {
        return Ok(Literal::default());
    };
    let mut leaves = Vec::new();
    let mut shape = gather(cursor, tree, &mut leaves)?;
    shape.reverse();
    Ok(Literal {
        shape: if shape.is_empty() { None } else { Some(shape) },
        leaves,
    })
}

/// Adds the elements of `tree` to `leaves`, and gives its shape, innermost dimension first.
fn gather<'t>(
    cursor: &mut Cursor<'_>,
    tree: Tree<'t>,
    leaves: &mut Vec<Tree<'t>>,
) -> Parsed<Vec<u64>> {
    if tree.rule() != Rule::element_list {
        leaves.push(tree);
        return Ok(Vec::new());
    }
    let mut first = None;
    let items = tree.children();
    let length = items.len() as u64;
    for item in items {
        let span = item.span();
        let shape = with_stack(|| gather(cursor, item, leaves))?;
        if *first.get_or_insert_with(|| shape.clone()) != shape {
            return Err(cursor.fail(
                span,
                "this does not have the shape of the first item in its list",
            ));
        }
    }
    let mut shape = first.unwrap_or_default();
    shape.push(length);
    Ok(shape)
}

fn build_dense(
    cursor: &mut Cursor<'_>,
    tree: &Tree<'_>,
    literal: Literal<'_>,
    ty: Type,
    shape: &[u64],
    element: Type,
) -> Parsed<Attr> {
    let context = cursor.context;
    let mismatch = match &literal.shape {
        Some(found) if found != shape => {
            Some(format!("these elements have the shape {}", show(found)))
        }
        None if literal.leaves.is_empty() && count(shape) != 0 => {
            Some("there are no elements here".into())
        }
        _ => None,
    };
    if let Some(mismatch) = mismatch {
        return Err(cursor.fail(
            tree.span(),
            format!("{mismatch}, but their type has the shape {}", show(shape)),
        ));
    }
    let part = match *element.kind(context) {
        TypeKind::Complex(part) => part,
        _ => element,
    };
    let is_complex = part != element;
    if part.bit_width(context).is_none() {
        return dense_strings(cursor, &literal, ty, element);
    }
    let elements = match &literal.leaves[..] {
        [hex] if hex.rule() == Rule::string && literal.shape.is_none() => {
            hex_elements(cursor, hex, element, count(shape))?
        }
        leaves => {
            let mut numbers = Vec::with_capacity(leaves.len());
            for leaf in leaves {
                if is_complex && leaf.rule() == Rule::complex {
                    numbers.push(number_bits(cursor, &leaf.child(0), part)?);
                    numbers.push(number_bits(cursor, &leaf.child(1), part)?);
                } else {
                    numbers.push(number_bits(cursor, leaf, element)?);
                }
            }
            Elements::new(context, element, numbers).expect("the numbers are of the element's type")
        }
    };
    Ok(Attr::dense(context, ty, elements))
}

fn dense_strings(
    cursor: &mut Cursor<'_>,
    literal: &Literal<'_>,
    ty: Type,
    element: Type,
) -> Parsed<Attr> {
    if let Some(leaf) = literal
        .leaves
        .iter()
        .find(|leaf| leaf.rule() != Rule::string)
    {
        let message = format!(
            "{} is not a value of `{}`",
            quote(leaf.text()),
            element.display(cursor.context)
        );
        return Err(cursor.fail(leaf.span(), message));
    }
    let mut strings: Vec<_> = literal
        .leaves
        .iter()
        .map(|leaf| cursor.name_at(leaf.span()))
        .collect();
    if strings.iter().all(|&string| string == strings[0]) {
        strings.truncate(1);
    }
    Ok(Attr::new(
        cursor.context,
        AttrKind::DenseStrings {
            ty,
            strings: strings.into(),
        },
    ))
}

fn hex_elements(
    cursor: &mut Cursor<'_>,
    hex: &Tree<'_>,
    element: Type,
    count: u64,
) -> Parsed<Elements> {
    let context = cursor.context;
    let bytes = hex_bytes(hex.text()).ok_or_else(|| {
        cursor.fail(
            hex.span(),
            "numbers in a string are written as `0x` and pairs of hexadecimal digits",
        )
    })?;
    let elements = match (element.bit_width(context), &bytes[..]) {
        (Some(1), [0 | 0xff]) => Elements::from_bytes(context, element, bytes),
        (Some(1), packed) if packed.len() as u64 == count.div_ceil(8) => {
            let bits = (0..count as usize)
                .map(|index| IntBits::wrapping((packed[index / 8] >> (index % 8)).into(), 1));
            Elements::new(context, element, bits)
        }
        _ => Elements::from_bytes(context, element, bytes),
    };
    match elements {
        Some(elements) if [1, count].contains(&(elements.count(context) as u64)) => Ok(elements),
        _ => {
            let message = format!("these bytes are neither one element nor all {count}");
            Err(cursor.fail(hex.span(), message))
        }
    }
}

fn build_sparse(
    cursor: &mut Cursor<'_>,
    tree: &Tree<'_>,
    ty: Type,
    shape: &[u64],
    element: Type,
) -> Parsed<Attr> {
    let context = cursor.context;
    let rank = shape.len() as u64;
    let indices = build_literal(cursor, tree.children().next())?;
    let values = build_literal(cursor, tree.optional_child(1))?;
    let index_shape = indices
        .shape
        .clone()
        .unwrap_or_else(|| vec![indices.leaves.len() as u64, rank]);
    let count = index_shape[0];
    let tensor = |shape: &[u64], element| {
        let shape = Some(shape.iter().copied().map(Dimension::Fixed).collect());
        Type::new(
            context,
            TypeKind::Tensor {
                shape,
                element,
                encoding: None,
            },
        )
    };
    let indices = build_dense(
        cursor,
        tree,
        indices,
        tensor(&index_shape, Type::I64),
        &index_shape,
        Type::I64,
    )?;
    let values = build_dense(
        cursor,
        tree,
        values,
        tensor(&[count], element),
        &[count],
        element,
    )?;
    checked_attribute(
        cursor,
        tree,
        AttrKind::Sparse {
            ty,
            indices,
            values,
        },
    )
}
