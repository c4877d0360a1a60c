//! Builds the builtin types.

use crate::cursor::{Cursor, quote};
use crate::grammar::{Rule, Tree};
use koine_ir::affine::{AffineExpr, AffineMap};
use koine_ir::limits::{INTEGER_WIDTH, with_stack};
use koine_ir::syntax::{Parsed, Parser};
use koine_ir::{Attr, AttrKind, Dimension, FloatKind, Signedness, Type, TypeKind};

impl<'c> Cursor<'c> {
    pub(super) fn build_type(&mut self, tree: &Tree<'c>) -> Parsed<Type> {
        let kind = match tree.rule() {
            Rule::dialect_type => return self.reread(tree, Self::ty),
            Rule::integer_type => self.integer_type(tree)?,
            Rule::float_type => TypeKind::Float(FloatKind::named(tree.text()).expect("the grammar lists the formats")),
            Rule::index_type => TypeKind::Index,
            Rule::none_type => TypeKind::None,
            _ => with_stack(|| self.compound_type(tree))?,
        };
        Ok(Type::new(self.context, kind))
    }

    /// Goes back to a part that the grammar only skipped, and reads all of it.
    pub(super) fn reread<T>(&mut self, tree: &Tree<'c>, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.seek(tree.span().start);
        let value = read(self)?;
        if self.next.span.start < tree.span().end {
            return Err(self.fail(self.next.span, format!("{} is not expected here", quote(self.text(self.next.span)))));
        }
        Ok(value)
    }

    fn integer_type(&mut self, tree: &Tree<'c>) -> Parsed<TypeKind> {
        let (signedness, digits) = match tree.text().split_once('i') {
            Some(("s", digits)) => (Signedness::Signed, digits),
            Some(("u", digits)) => (Signedness::Unsigned, digits),
            _ => (Signedness::Signless, &tree.text()[1..]),
        };
        match digits.parse() {
            Ok(width @ ..=INTEGER_WIDTH) => Ok(TypeKind::Integer { width, signedness }),
            _ => Err(self.fail(tree.span(), format!("an integer type has at most {INTEGER_WIDTH} bits"))),
        }
    }

    fn compound_type(&mut self, tree: &Tree<'c>) -> Parsed<TypeKind> {
        Ok(match tree.rule() {
            Rule::function_type => {
                TypeKind::Function { inputs: self.type_list(&tree.child(0))?, results: self.type_list(&tree.child(1))? }
            }
            Rule::tuple_type => TypeKind::Tuple(tree.children().map(|ty| self.build_type(&ty)).collect::<Parsed<_>>()?),
            Rule::complex_type => TypeKind::Complex(self.element_type(tree, 0, "complex")?),
            Rule::vector_type => TypeKind::Vector {
                shape: self.shape(tree)?.unwrap_or_default(),
                element: self.element_type(tree, 1, "vector")?,
            },
            Rule::tensor_type => {
                let (shape, element) = (self.shape(tree)?, self.element_type(tree, 1, "tensor")?);
                let encoding = tree.children().nth(2).map(|attr| self.build_attribute(&attr)).transpose()?;
                if shape.is_none() && encoding.is_some() {
                    return Err(self.fail(tree.child(2).span(), "a tensor with no rank cannot have an encoding"));
                }
                TypeKind::Tensor { shape, element, encoding }
            }
            _ => self.memref_type(tree)?,
        })
    }

    fn type_list(&mut self, tree: &Tree<'c>) -> Parsed<Box<[Type]>> {
        match tree.rule() {
            Rule::type_list => tree.children().map(|ty| self.build_type(&ty)).collect(),
            _ => Ok(Box::new([self.build_type(tree)?])),
        }
    }

    fn element_type(&mut self, tree: &Tree<'c>, index: usize, holder: &str) -> Parsed<Type> {
        let element = self.build_type(&tree.child(index))?;
        let fits = match element.kind(self.context) {
            TypeKind::Integer { .. } | TypeKind::Float(_) => true,
            TypeKind::Index | TypeKind::Opaque { .. } => tree.rule() != Rule::complex_type,
            TypeKind::MemRef { .. } => tree.rule() == Rule::memref_type,
            TypeKind::None | TypeKind::Function { .. } | TypeKind::Tensor { .. } | TypeKind::Tuple(_) => false,
            _ => matches!(tree.rule(), Rule::tensor_type | Rule::memref_type),
        };
        let place = tree.child(index);
        if fits {
            Ok(element)
        } else {
            Err(self.fail(place.span(), format!("a `{holder}` cannot hold {}", quote(place.text()))))
        }
    }

    pub(crate) fn extent(&mut self, tree: &Tree<'c>) -> Parsed<u64> {
        let size = tree.text().parse::<i64>().map(i64::unsigned_abs);
        size.map_err(|_| self.fail(tree.span(), format!("a dimension is at most {}", i64::MAX)))
    }

    fn shape(&mut self, holder: &Tree<'c>) -> Parsed<Option<Box<[Dimension]>>> {
        let (shape, is_vector) = (holder.child(0), holder.rule() == Rule::vector_type);
        if shape.rule() == Rule::unranked {
            return Ok(None);
        }
        let dimensions = shape.children().map(|tree| {
            let dimension = match tree.rule() {
                Rule::extent => Dimension::Fixed(self.extent(&tree)?),
                Rule::scalable => Dimension::Scalable(self.extent(&tree.child(0))?),
                _ => Dimension::Dynamic,
            };
            match dimension {
                Dimension::Dynamic | Dimension::Fixed(0) | Dimension::Scalable(0) if is_vector => {
                    Err(self.fail(tree.span(), "each dimension of a vector must be a number above 0"))
                }
                Dimension::Scalable(_) if !is_vector => Err(self.fail(tree.span(), "only a vector can be scalable")),
                _ => Ok(dimension),
            }
        });
        dimensions.collect::<Parsed<_>>().map(Some)
    }

    fn memref_type(&mut self, tree: &Tree<'c>) -> Parsed<TypeKind> {
        let (shape, element) = (self.shape(tree)?, self.element_type(tree, 1, "memref")?);
        let (mut layout, mut memory_space) = (None::<Attr>, None);
        for part in tree.children().skip(2) {
            let attr = self.build_attribute(&part)?;
            let rank = match attr.kind(self.context) {
                AttrKind::AffineMap(map) => Some(map.dimensions as usize),
                AttrKind::Strided { strides, .. } => Some(strides.len()),
                _ => None,
            };
            match (rank, layout, memory_space) {
                (Some(rank), None, None) if shape.as_ref().is_some_and(|shape| shape.len() == rank) => {
                    layout = Some(attr)
                }
                (Some(_), None, None) => {
                    return Err(self.fail(part.span(), "this layout does not have the rank of the memref"));
                }
                // An unregistered layout shows itself only by the memory space after it.
                (None, None, _) | (None, _, None) => (layout, memory_space) = (layout.or(memory_space), Some(attr)),
                _ => return Err(self.fail(part.span(), "a memref has at most a layout and then a memory space")),
            }
        }
        let context = self.context;
        let layout =
            layout.filter(|layout| !matches!(layout.kind(context), AttrKind::AffineMap(map) if is_identity(map)));
        let memory_space = memory_space.filter(|space| space.as_int(context) != Some(0));
        Ok(TypeKind::MemRef { shape, element, layout, memory_space })
    }
}

fn is_identity(map: &AffineMap) -> bool {
    map.symbols == 0 && map.results.iter().cloned().eq((0..map.dimensions).map(AffineExpr::Dimension))
}
