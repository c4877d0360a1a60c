//! Builds `dense<...>`, `sparse<...>` and `array<...>`.

use crate::cursor::{Cursor, quote};
use crate::grammar::{Rule, Tree};
use koine_ir::limits::with_stack;
use koine_ir::syntax::Parsed;
use koine_ir::{Attr, AttrKind, Dimension, Elements, IntBits, Type, TypeKind};

/// The bytes of a string token such as `"0x01FF"`.
pub(crate) fn hex_bytes(token: &str) -> Option<Vec<u8>> {
    let (pairs, []) = token
        .strip_prefix("\"0x")?
        .strip_suffix('"')?
        .as_bytes()
        .as_chunks()
    else {
        return None;
    };
    let digit = |byte: u8| char::from(byte).to_digit(16);
    pairs
        .iter()
        .map(|&[high, low]| Some((digit(high)? << 4 | digit(low)?) as u8))
        .collect()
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
        "none".into()
    } else {
        shape
            .iter()
            .map(u64::to_string)
            .collect::<Vec<_>>()
            .join("x")
    }
}

impl<'c> Cursor<'c> {
    pub(super) fn dense_array(&mut self, tree: &Tree<'c>) -> Parsed<Elements> {
        let element = self.build_type(&tree.child(0))?;
        let numbers = tree
            .children()
            .skip(1)
            .map(|number| self.number_bits(&number, element));
        let numbers = numbers.collect::<Parsed<Vec<_>>>()?;
        let elements = Elements::new(self.context, element, numbers);
        elements.ok_or_else(|| self.fail(tree.child(0).span(), "an `array` holds numbers"))
    }

    pub(super) fn elements_attribute(&mut self, tree: &Tree<'c>, ty: Option<Type>) -> Parsed<Attr> {
        let context = self.context;
        let Some(ty) = ty else {
            self.seek(tree.span().end);
            return Err(self.report_expected("`:` and the type of the elements"));
        };
        match (tree.rule(), ty.as_fixed_shape(context)) {
            (Rule::dense_resource, _) => Ok(Attr::new(
                context,
                AttrKind::DenseResource {
                    ty,
                    key: self.name_at(tree.child(0).span()),
                },
            )),
            (Rule::sparse, Some((shape, element))) => self.sparse(tree, ty, &shape, element),
            (_, Some((shape, element))) => {
                let literal = self.literal(tree.children().next())?;
                self.dense(tree, literal, ty, &shape, element)
            }
            (_, None) => {
                let message = format!(
                    "elements need a type with a fixed shape, not {}",
                    quote(&ty.display(context))
                );
                Err(self.fail(tree.span(), message))
            }
        }
    }

    fn literal(&mut self, tree: Option<Tree<'c>>) -> Parsed<Literal<'c>> {
        let Some(tree) = tree else {
            return Ok(Literal::default());
        };
        let mut leaves = Vec::new();
        let mut shape = self.gather(tree, &mut leaves)?;
        shape.reverse();
        Ok(Literal {
            shape: Some(shape).filter(|shape| !shape.is_empty()),
            leaves,
        })
    }

    /// Adds the elements of `tree` to `leaves`, and gives its shape, innermost dimension first.
    fn gather(&mut self, tree: Tree<'c>, leaves: &mut Vec<Tree<'c>>) -> Parsed<Vec<u64>> {
        if tree.rule() != Rule::element_list {
            leaves.push(tree);
            return Ok(Vec::new());
        }
        let mut first = None;
        let items = tree.children();
        let length = items.len() as u64;
        for item in items {
            let span = item.span();
            let shape = with_stack(|| self.gather(item, leaves))?;
            if *first.get_or_insert_with(|| shape.clone()) != shape {
                return Err(self.fail(
                    span,
                    "this does not have the shape of the first item in its list",
                ));
            }
        }
        Ok(first.into_iter().flatten().chain([length]).collect())
    }

    fn dense(
        &mut self,
        tree: &Tree<'c>,
        literal: Literal<'c>,
        ty: Type,
        shape: &[u64],
        element: Type,
    ) -> Parsed<Attr> {
        let context = self.context;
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
            return Err(self.fail(
                tree.span(),
                format!("{mismatch}, but their type has the shape {}", show(shape)),
            ));
        }
        let (part, is_complex) = match *element.kind(context) {
            TypeKind::Complex(part) => (part, true),
            _ => (element, false),
        };
        if part.bit_width(context).is_none() {
            return self.dense_strings(&literal, ty, element);
        }
        let elements = match &literal.leaves[..] {
            [hex] if hex.rule() == Rule::string && literal.shape.is_none() => {
                self.hex_elements(hex, element, count(shape))?
            }
            leaves => {
                let mut numbers = Vec::with_capacity(leaves.len());
                for leaf in leaves {
                    match (leaf.rule() == Rule::complex, is_complex) {
                        (true, true) => numbers.extend([
                            self.number_bits(&leaf.child(0), part)?,
                            self.number_bits(&leaf.child(1), part)?,
                        ]),
                        _ => numbers.push(self.number_bits(leaf, element)?),
                    }
                }
                Elements::new(context, element, numbers)
                    .expect("the numbers are of the element's type")
            }
        };
        Ok(Attr::dense(context, ty, elements))
    }

    fn dense_strings(&mut self, literal: &Literal<'c>, ty: Type, element: Type) -> Parsed<Attr> {
        if let Some(leaf) = literal
            .leaves
            .iter()
            .find(|leaf| leaf.rule() != Rule::string)
        {
            let message = format!(
                "{} is not a value of `{}`",
                quote(leaf.text()),
                element.display(self.context)
            );
            return Err(self.fail(leaf.span(), message));
        }
        let mut strings: Vec<_> = literal
            .leaves
            .iter()
            .map(|leaf| self.name_at(leaf.span()))
            .collect();
        if strings.iter().all(|&string| string == strings[0]) {
            strings.truncate(1);
        }
        Ok(Attr::new(
            self.context,
            AttrKind::DenseStrings {
                ty,
                strings: strings.into(),
            },
        ))
    }

    fn hex_elements(&mut self, hex: &Tree<'c>, element: Type, count: u64) -> Parsed<Elements> {
        let context = self.context;
        let bytes = hex_bytes(hex.text()).ok_or_else(|| {
            self.fail(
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
        let elements =
            elements.filter(|elements| [1, count].contains(&(elements.count(context) as u64)));
        elements.ok_or_else(|| {
            self.fail(
                hex.span(),
                format!("these bytes are neither one element nor all {count}"),
            )
        })
    }

    fn sparse(&mut self, tree: &Tree<'c>, ty: Type, shape: &[u64], element: Type) -> Parsed<Attr> {
        let context = self.context;
        let rank = shape.len() as u64;
        let indices = self.literal(tree.children().next())?;
        let values = self.literal(tree.children().nth(1))?;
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
        let indices = self.dense(
            tree,
            indices,
            tensor(&index_shape, Type::I64),
            &index_shape,
            Type::I64,
        )?;
        let values = self.dense(tree, values, tensor(&[count], element), &[count], element)?;
        self.checked(
            tree,
            AttrKind::Sparse {
                ty,
                indices,
                values,
            },
        )
    }
}
