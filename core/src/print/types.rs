//! Prints types.

use super::rehearsal::Mention;
use super::{Printer, Style};
use crate::limits::with_stack;
use crate::syntax::print_params;
use crate::{Dimension, Node, Text, Type, TypeKind};
use std::sync::OnceLock;

impl Printer<'_> {
    /// Prints a type.
    #[inline]
    pub fn ty(&mut self, ty: Type) -> &mut Self {
        let shared = self.shared;
        // Inside another type or an alias definition, the text depends on what is already printed.
        let is_outermost = self.type_depth == 0 && self.defined_aliases.is_none();
        let cached = if is_outermost {
            shared.type_texts.get(ty.index())
        } else {
            None
        };
        if let Some(text) = cached.and_then(|cached| cached.get()) {
            return self.text(text);
        }
        self.uncached_type(ty, cached)
    }

    fn uncached_type(&mut self, ty: Type, cached: Option<&OnceLock<Box<str>>>) -> &mut Self {
        let start = self.out.len();
        if self.is_eliding || self.rehearse(Mention::Data(ty.into())) {
            return self.text("...");
        }
        if !self.alias(ty.into()) {
            self.spelled_type(ty);
        }
        if let Some(cached) = cached {
            cached.get_or_init(|| self.out[start..].into());
        }
        self
    }

    /// Prints types, with commas between them.
    #[inline]
    pub fn types(&mut self, types: impl IntoIterator<Item = Type>) -> &mut Self {
        self.list(types, Self::ty)
    }

    /// Prints `(inputs) -> results`.
    pub fn function_type(
        &mut self,
        inputs: impl IntoIterator<Item = Type>,
        results: impl ExactSizeIterator<Item = Type> + Clone,
    ) -> &mut Self {
        self.text("(").types(inputs).text(") -> ");
        let is_bare = results.len() == 1
            && results
                .clone()
                .all(|ty| ty.as_function(self.context()).is_none());
        if is_bare {
            self.types(results)
        } else {
            self.text("(").types(results).text(")")
        }
    }

    /// Whether the identified `ty` must print as its name alone, because this text is inside its
    /// body or has already shown it.
    pub fn is_open(&self, ty: Type) -> bool {
        self.open_types.contains(&ty)
    }

    /// Prints the body of the identified `ty`, during which it [is open](Self::is_open).
    pub fn inside(
        &mut self,
        ty: Type,
        print_body: impl FnOnce(&mut Self) -> &mut Self,
    ) -> &mut Self {
        // MLIR needs a body repeated wherever it does not enclose itself. That can take exponential
        // space, so the readable style shows a long one only once, and every style does in a vast type.
        const LONG: usize = 4096;
        const VAST: usize = 1 << 20;
        let start = self.out.len();
        self.open_types.insert(ty);
        print_body(self);
        let is_short = self.style() == Style::Mlir || self.out.len() - start < LONG;
        if is_short && self.out.len() - self.type_start < VAST {
            self.open_types.remove(&ty);
        }
        self
    }

    pub(super) fn spelled_type(&mut self, ty: Type) {
        if self.type_depth == 0 {
            self.type_start = self.out.len();
        }
        self.type_depth += 1;
        // Text with no aliases at all, as in a message, shows only the outside of a vast type.
        self.is_eliding =
            self.shared.type_texts.is_empty() && !Node::Type(ty).fits_inline(self.context());
        with_stack(|| self.type_of_kind(ty));
        self.is_eliding = false;
        self.type_depth -= 1;
        // Aliases are read in order, so a body that one has shown is known to the rest.
        if self.type_depth == 0 && self.defined_aliases.is_none() {
            self.open_types.clear();
        }
    }

    fn type_of_kind(&mut self, ty: Type) {
        let context = self.context();
        match ty.kind(context) {
            TypeKind::Integer { width, signedness } => {
                self.text(signedness.prefix()).integer(*width)
            }
            TypeKind::Index => self.text("index"),
            TypeKind::Float(kind) => self.text(kind.name()),
            TypeKind::None => self.text("none"),
            TypeKind::Function { inputs, results } => {
                self.function_type(inputs.iter().copied(), results.iter().copied())
            }
            TypeKind::Vector { shape, element } => {
                self.text("vector<").shape(Some(shape), *element).text(">")
            }
            TypeKind::Tensor {
                shape,
                element,
                encoding,
            } => {
                self.text("tensor<").shape(shape.as_deref(), *element);
                self.optional(*encoding, |printer, encoding| {
                    printer.text(", ").attr_or_alias(encoding)
                })
                .text(">")
            }
            TypeKind::MemRef {
                shape,
                element,
                layout,
                memory_space,
            } => {
                self.text("memref<").shape(shape.as_deref(), *element);
                for &attr in layout.iter().chain(memory_space) {
                    self.text(", ").attr_without_default_type(attr);
                }
                self.text(">")
            }
            TypeKind::Complex(element) => self.text("complex<").ty(*element).text(">"),
            TypeKind::Tuple(elements) => self
                .text("tuple<")
                .types(elements.iter().copied())
                .text(">"),
            TypeKind::Opaque { dialect, body } => self.text("!").opaque(*dialect, *body),
            TypeKind::Dialect { .. } | TypeKind::Identified(_) => {
                let Some((def, params)) = ty.as_dialect(context) else {
                    return;
                };
                self.text("!").text(def.name());
                match def.identified_syntax {
                    Some(syntax) => (syntax.print)(self, ty),
                    None => print_params(self, def, params),
                }
                self
            }
        };
    }

    fn shape(&mut self, shape: Option<&[Dimension]>, element: Type) -> &mut Self {
        for dimension in shape.unwrap_or(&[]) {
            match *dimension {
                Dimension::Fixed(size) => self.integer(size).text("x"),
                Dimension::Scalable(size) => self.text("[").integer(size).text("]x"),
                Dimension::Dynamic => self.text("?x"),
            };
        }
        if shape.is_none() {
            self.text("*x");
        }
        self.ty(element)
    }

    /// Prints `dialect.body` where that reads back the same, and else `dialect<body>`.
    pub(super) fn opaque(&mut self, dialect: Text, body: Text) -> &mut Self {
        let dialect = dialect.as_str(self.context());
        let body = body.as_str(self.context());
        let rest =
            body.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '.' || c == '_');
        let is_name = body.starts_with(|c: char| c.is_ascii_alphabetic())
            && (rest.is_empty() || is_one_group(rest));
        // In angle brackets, a body that ends in `-` would end in an arrow.
        if is_name || body.ends_with('-') {
            self.text(dialect).text(".").text(body)
        } else {
            self.text(dialect).text("<").text(body).text(">")
        }
    }
}

/// Whether `text` starts with `<`, and its last character is the `>` that closes that.
fn is_one_group(text: &str) -> bool {
    if !text.starts_with('<') {
        return false;
    }
    let mut depth = 0_usize;
    let mut is_quoted = false;
    let mut previous = 0;
    for (position, byte) in text.bytes().enumerate() {
        let before = std::mem::replace(&mut previous, byte);
        match byte {
            _ if is_quoted && before == b'\\' => previous = 0,
            b'"' => is_quoted = !is_quoted,
            b'<' if !is_quoted => depth += 1,
            b'>' if !is_quoted && before != b'-' => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            return position == text.len() - 1;
        }
    }
    false
}
