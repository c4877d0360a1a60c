//! Builds the builtin attributes.

use crate::cursor::{Cursor, magnitude, quote};
use crate::grammar::{Rule, Tree};
use koine_ir::limits::with_stack;
use koine_ir::syntax::{Parsed, Parser};
use koine_ir::{Attr, AttrKind, NamedAttr, Type};
use rustc_hash::FxHashMap;

impl<'c> Cursor<'c> {
    pub(super) fn build_attribute(&mut self, tree: &Tree<'c>) -> Parsed<Attr> {
        with_stack(|| self.build_given(tree, None))
    }

    /// Builds an attribute. A literal gets the type that it is `given`.
    pub(super) fn build_given(&mut self, tree: &Tree<'c>, given: Option<Type>) -> Parsed<Attr> {
        let context = self.context;
        let given = given.filter(|&ty| ty != Type::NONE);
        let kind = match tree.rule() {
            Rule::typed_literal => {
                let ty = tree
                    .children()
                    .nth(1)
                    .map(|ty| self.build_type(&ty))
                    .transpose()?;
                return self.build_given(&tree.child(0), ty);
            }
            Rule::number => return self.number_attribute(tree, given),
            Rule::boolean => return Ok(Attr::bool(tree.text() == "true")),
            Rule::dictionary => return self.dictionary(tree),
            Rule::dialect_attribute => return self.reread(tree, Self::attribute),
            Rule::dense | Rule::dense_resource | Rule::sparse => {
                return self.elements_attribute(tree, given);
            }
            Rule::location => {
                return self
                    .build_location(&tree.child(0))
                    .map(|location| location.to_attr(context));
            }
            Rule::string => AttrKind::String {
                text: self.name_at(tree.span()),
                ty: given,
            },
            Rule::type_attribute => AttrKind::Type(self.build_type(&tree.child(0))?),
            Rule::array => AttrKind::Array(
                tree.children()
                    .map(|item| self.build_attribute(&item))
                    .collect::<Parsed<_>>()?,
            ),
            Rule::symbol_reference => AttrKind::SymbolRef {
                root: self.name_at(tree.child(0).span()),
                nested: tree
                    .children()
                    .skip(1)
                    .map(|name| self.name_at(name.span()))
                    .collect(),
            },
            Rule::dense_array => AttrKind::DenseArray(self.dense_array(tree)?),
            Rule::affine_map => AttrKind::AffineMap(Box::new(self.affine_map(tree)?)),
            Rule::affine_set => AttrKind::IntegerSet(Box::new(self.affine_set(tree)?)),
            Rule::strided => AttrKind::Strided {
                strides: tree
                    .child(0)
                    .children()
                    .map(|stride| self.stride(&stride))
                    .collect::<Parsed<_>>()?,
                offset: tree
                    .children()
                    .nth(1)
                    .map_or(Ok(Some(0)), |offset| self.stride(&offset))?,
            },
            Rule::distinct => AttrKind::Distinct {
                id: self.small_integer(&tree.child(0))?,
                value: tree
                    .children()
                    .nth(1)
                    .map_or(Ok(Attr::UNIT), |value| self.build_attribute(&value))?,
            },
            _ => AttrKind::Unit,
        };
        self.checked(tree, kind)
    }

    pub(super) fn checked(&mut self, tree: &Tree<'c>, kind: AttrKind) -> Parsed<Attr> {
        kind.check(self.context)
            .map_err(|mistake| self.fail(tree.span(), mistake))?;
        Ok(Attr::new(self.context, kind))
    }

    /// The value of an integer token, which must fit in a `T`.
    pub(super) fn small_integer<T: TryFrom<u128>>(&mut self, tree: &Tree<'c>) -> Parsed<T> {
        let value = magnitude(tree.text()).and_then(|value| value.try_into().ok());
        value.ok_or_else(|| self.fail(tree.span(), "this number is too large"))
    }

    fn stride(&mut self, tree: &Tree<'c>) -> Parsed<Option<i64>> {
        if tree.rule() == Rule::dynamic {
            Ok(None)
        } else {
            Ok(self.number_bits(tree, Type::INDEX)?.signed(64))
        }
    }

    fn dictionary(&mut self, tree: &Tree<'c>) -> Parsed<Attr> {
        let mut seen = FxHashMap::default();
        let entries = tree.children().map(|entry| {
            let key = entry.child(0).span();
            let name = self.name_at(key);
            if name.as_bytes(self.context).is_empty() {
                return Err(self.fail(key, "the name of an attribute cannot be empty"));
            }
            if let Some(first) = seen.insert(name, key) {
                let error = self
                    .source
                    .error(key, format!("{} is given twice", quote(self.text(key))));
                return Err(self.report(
                    error.with_label(self.source.location(first.start), "it is first given here"),
                ));
            }
            let value = entry
                .children()
                .nth(1)
                .map_or(Ok(Attr::UNIT), |value| self.build_attribute(&value))?;
            Ok(NamedAttr { name, value })
        });
        let entries = entries.collect::<Parsed<Vec<_>>>()?;
        Ok(Attr::dictionary(self.context, entries))
    }
}
