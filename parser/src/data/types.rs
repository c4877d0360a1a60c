//! Builds the builtin types.

use crate::cursor::{Cursor, quote};
use crate::grammar::{Rule, Tree};
use koine_ir::limits::with_stack;
use koine_ir::syntax::{Parsed, Parser};
use koine_ir::{Dimension, FloatKind, Signedness, Type, TypeKind};

impl<'c> Cursor<'c> {
    pub(super) fn build_type(&mut self, tree: &Tree<'c>) -> Parsed<Type> {
        let kind = match tree.rule() {
            Rule::dialect_type => return self.reread(tree, Self::ty),
            Rule::integer_type => integer_type(tree.text()),
            Rule::float_type => TypeKind::Float(
                FloatKind::named(tree.text()).expect("the grammar lists the formats"),
            ),
            Rule::index_type => TypeKind::Index,
            Rule::none_type => TypeKind::None,
            _ => with_stack(|| self.compound_type(tree))?,
        };
        kind.check(self.context)
            .map_err(|mistake| self.fail(tree.span(), mistake))?;
        Ok(Type::new(self.context, kind.normalized(self.context)))
    }

    /// Goes back to a part that the grammar only skipped, and reads all of it.
    pub(super) fn reread<T>(
        &mut self,
        tree: &Tree<'c>,
        read: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        self.seek(tree.span().start);
        let value = read(self)?;
        if self.next.span.start < tree.span().end {
            return Err(self.fail(
                self.next.span,
                format!("{} is not expected here", quote(self.text(self.next.span))),
            ));
        }
        Ok(value)
    }

    fn compound_type(&mut self, tree: &Tree<'c>) -> Parsed<TypeKind> {
        Ok(match tree.rule() {
            Rule::function_type => TypeKind::Function {
                inputs: self.type_list(&tree.child(0))?,
                results: self.type_list(&tree.child(1))?,
            },
            Rule::tuple_type => TypeKind::Tuple(
                tree.children()
                    .map(|ty| self.build_type(&ty))
                    .collect::<Parsed<_>>()?,
            ),
            Rule::complex_type => TypeKind::Complex(self.build_type(&tree.child(0))?),
            Rule::vector_type => TypeKind::Vector {
                shape: self.shape(tree)?.unwrap_or_default(),
                element: self.build_type(&tree.child(1))?,
            },
            Rule::tensor_type => TypeKind::Tensor {
                shape: self.shape(tree)?,
                element: self.build_type(&tree.child(1))?,
                encoding: tree
                    .children()
                    .nth(2)
                    .map(|attr| self.build_attribute(&attr))
                    .transpose()?,
            },
            _ => self.memref_type(tree)?,
        })
    }

    fn type_list(&mut self, tree: &Tree<'c>) -> Parsed<Box<[Type]>> {
        match tree.rule() {
            Rule::type_list => tree.children().map(|ty| self.build_type(&ty)).collect(),
            _ => Ok(Box::new([self.build_type(tree)?])),
        }
    }

    pub(crate) fn extent(&mut self, tree: &Tree<'c>) -> Parsed<u64> {
        let size = tree.text().parse::<i64>().map(i64::unsigned_abs);
        size.map_err(|_| self.fail(tree.span(), format!("a dimension is at most {}", i64::MAX)))
    }

    fn shape(&mut self, holder: &Tree<'c>) -> Parsed<Option<Box<[Dimension]>>> {
        let shape = holder.child(0);
        let dimensions = shape.children().map(|tree| match tree.rule() {
            Rule::extent => self.extent(&tree).map(Dimension::Fixed),
            Rule::scalable => self.extent(&tree.child(0)).map(Dimension::Scalable),
            _ => Ok(Dimension::Dynamic),
        });
        (shape.rule() == Rule::shape)
            .then(|| dimensions.collect())
            .transpose()
    }

    fn memref_type(&mut self, tree: &Tree<'c>) -> Parsed<TypeKind> {
        let shape = self.shape(tree)?;
        let element = self.build_type(&tree.child(1))?;
        let attrs = tree
            .children()
            .skip(2)
            .map(|attr| self.build_attribute(&attr))
            .collect::<Parsed<Vec<_>>>()?;
        let (layout, memory_space) = match attrs[..] {
            [] => (None, None),
            [layout] if layout.layout_rank(self.context).is_some() => (Some(layout), None),
            [space] => (None, Some(space)),
            [layout, space] => (Some(layout), Some(space)),
            _ => {
                return Err(self.fail(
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
