//! Prints attributes.

use super::Printer;
use super::rehearsal::Mention;
use crate::limits::with_stack;
use crate::syntax::print_params;
use crate::{Attr, AttrKind, NamedAttr, Type};

/// In bytes.
const LONGEST_CACHED_ELEMENTS: usize = 128;

/// When the `: type` after a value is left out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Elide {
    Never,
    /// Where a bare number would get that type anyway.
    Default,
    Always,
}

impl Printer<'_> {
    /// Prints an attribute.
    pub fn attr(&mut self, attr: Attr) -> &mut Self {
        if self.outer_alias(attr) {
            self
        } else {
            self.attr_with(attr, Elide::Never)
        }
    }

    /// Prints an attribute where any form of it can be read, as by `Parser::attribute`. Unlike
    /// [`attr`](Self::attr), it uses the alias of an array, a dictionary or `dense<...>` too.
    pub fn attr_or_alias(&mut self, attr: Attr) -> &mut Self {
        if self.alias(attr.into()) {
            self
        } else {
            self.attr_with(attr, Elide::Never)
        }
    }

    /// Prints an attribute without its `: type`.
    pub fn attr_without_type(&mut self, attr: Attr) -> &mut Self {
        self.attr_with(attr, Elide::Always)
    }

    pub(super) fn attr_without_default_type(&mut self, attr: Attr) -> &mut Self {
        if self.alias(attr.into()) {
            self
        } else {
            self.attr_with(attr, Elide::Default)
        }
    }

    /// Prints a dialect's attribute without its `#dialect.name`, unless nothing would be left, and an `array<...>` as `[...]`.
    pub fn attr_without_name(&mut self, attr: Attr) -> &mut Self {
        let start = self.out.len();
        match attr.kind(self.context()) {
            AttrKind::Enum { def, value } => {
                self.text("<").enumerant(def, *value).text(">");
            }
            AttrKind::Dialect { def, params } => print_params(self, def, params),
            AttrKind::DenseArray(elements) => {
                let element = elements.element_type();
                self.text("[").list(elements.numbers(), |printer, bits| {
                    printer.number(element, &bits)
                });
                self.text("]");
            }
            _ => {}
        }
        if self.out.len() == start {
            self.attr(attr)
        } else {
            self
        }
    }

    pub(super) fn dictionary<'e>(
        &mut self,
        entries: impl IntoIterator<Item = &'e NamedAttr>,
    ) -> &mut Self {
        self.text("{").list(entries, |printer, entry| {
            printer.keyword_or_string(entry.name);
            if entry.value == Attr::UNIT {
                printer
            } else {
                printer.text(" = ").attr_or_alias(entry.value)
            }
        });
        self.text("}")
    }

    fn attr_with(&mut self, attr: Attr, elide: Elide) -> &mut Self {
        if self.rehearse(Mention::Data(attr.into())) {
            return self.text("...");
        }
        let start = self.out.len();
        if has_cached_text(attr.kind(self.context()))
            && let Some(cached) = self.shared.number_texts.get(attr.index())
        {
            if let Some(text) = cached.get() {
                self.text(text);
            } else {
                with_stack(|| self.attr_value(attr));
                cached.get_or_init(|| self.out[start..].into());
            }
        } else {
            with_stack(|| self.attr_value(attr));
        }
        let Some(ty) = attr.ty(self.context()) else {
            return self;
        };
        let is_elided = match elide {
            Elide::Never => false,
            Elide::Default => {
                let is_default =
                    ty == Type::I64 || ty == Type::F64 && !self.out[start..].starts_with("0x");
                is_default && attr.as_bits(self.context()).is_some()
            }
            Elide::Always => true,
        };
        if is_elided || attr.as_bool().is_some() {
            return self;
        }
        self.text(" : ").ty(ty)
    }

    fn attr_value(&mut self, attr: Attr) {
        match attr.kind(self.context()) {
            AttrKind::Unit => self.text("unit"),
            AttrKind::Integer { ty, bits } | AttrKind::Float { ty, bits } => self.number(*ty, bits),
            AttrKind::String { text, .. } => self.string(*text),
            AttrKind::Type(ty) => self.ty(*ty),
            AttrKind::Array(items) => self
                .text("[")
                .list(items.iter().copied(), Self::attr_without_default_type)
                .text("]"),
            AttrKind::Dictionary(entries) => self.dictionary(entries),
            AttrKind::SymbolRef { root, nested } => {
                self.symbol(*root);
                for &name in nested {
                    self.text("::").symbol(name);
                }
                self
            }
            AttrKind::DenseArray(elements) => {
                let element = elements.element_type();
                self.text("array<").ty(element);
                if !elements.bytes().is_empty() {
                    self.text(": ");
                }
                self.list(elements.numbers(), |printer, bits| {
                    printer.number(element, &bits)
                })
                .text(">")
            }
            AttrKind::Dense { .. } | AttrKind::DenseStrings { .. } => {
                self.text("dense<").dense_contents(attr).text(">")
            }
            AttrKind::DenseResource { key, .. } => self
                .text("dense_resource<")
                .keyword_or_string(*key)
                .text(">"),
            AttrKind::Sparse {
                indices, values, ..
            } => self
                .text("sparse<")
                .sparse_contents(*indices, *values)
                .text(">"),
            AttrKind::AffineMap(map) => self.text("affine_map<").affine_map(map).text(">"),
            AttrKind::IntegerSet(set) => self.text("affine_set<").integer_set(set).text(">"),
            AttrKind::Strided { strides, offset } => {
                self.text("strided<[")
                    .list(strides.iter().copied(), Self::stride)
                    .text("]");
                if *offset == Some(0) {
                    self.text(">")
                } else {
                    self.text(", offset: ").stride(*offset).text(">")
                }
            }
            AttrKind::Distinct { id, value } => {
                let id = self.shared.aliases.distinct_ids.get(id).unwrap_or(id);
                self.text("distinct[").integer(*id).text("]<");
                if *value != Attr::UNIT {
                    self.attr_or_alias(*value);
                }
                self.text(">")
            }
            AttrKind::Location(kind) => self.text("loc(").location_of_kind(kind).text(")"),
            AttrKind::Enum { def, value } if def.is_unbracketed => {
                let (dialect, name) = def.name().split_once('.').unwrap_or_default();
                self.text("#").text(dialect).text("<").text(name).text(" ");
                self.enumerant(def, *value).text(">")
            }
            AttrKind::Enum { def, .. } => self.text("#").text(def.name()).attr_without_name(attr),
            AttrKind::Dialect { def, params } if def.is_unbracketed => {
                let (dialect, name) = def.name().split_once('.').unwrap_or_default();
                print_params(
                    self.text("#").text(dialect).text("<").text(name),
                    def,
                    params,
                );
                self.text(">")
            }
            AttrKind::Dialect { def, params } => {
                print_params(self.text("#").text(def.name()), def, params);
                self
            }
            AttrKind::Opaque { dialect, body, .. } => self.text("#").opaque(*dialect, *body),
        };
    }

    fn stride(&mut self, stride: Option<i64>) -> &mut Self {
        match stride {
            Some(stride) => self.integer(stride),
            None => self.text("?"),
        }
    }
}

/// Floats and short `dense<...>` are printed often, and their digits are slow to find.
fn has_cached_text(kind: &AttrKind) -> bool {
    match kind {
        AttrKind::Dense { elements, .. } => elements.bytes().len() <= LONGEST_CACHED_ELEMENTS,
        AttrKind::Float { .. } => true,
        _ => false,
    }
}
