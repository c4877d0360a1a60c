//! One entry of a function's signature.

use crate::attributes::Io;
use crate::ops::Func;
use koine_ir::syntax::function;
use koine_ir::{Attr, Context, Type};

/// The type and the attributes of a parameter or a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FunctionParameter {
    /// The type.
    pub ty: Type,
    /// A dictionary.
    pub attrs: Attr,
}

impl FunctionParameter {
    /// One with no attributes.
    pub const fn new(ty: Type) -> Self {
        Self {
            ty,
            attrs: Attr::EMPTY_DICTIONARY,
        }
    }

    /// The same with one more attribute.
    pub fn with(self, context: &Context, name: &str, value: Attr) -> Self {
        let attrs = self.attrs.with_entry(context, name, Some(value));
        Self { attrs, ..self }
    }

    pub(crate) fn with_io(context: &Context, ty: Type, io: Option<Io>) -> Self {
        match io {
            Some(io) => Self::new(ty).with(context, Io::KEY, io.build(context)),
            None => Self::new(ty),
        }
    }

    pub(crate) fn types(all: &[Self]) -> Vec<Type> {
        all.iter().map(|parameter| parameter.ty).collect()
    }

    /// The array of their dictionaries, which a function leaves out if all are empty.
    pub(crate) fn listed_attrs(context: &Context, all: &[Self]) -> Option<Attr> {
        let dictionaries = all.iter().map(|parameter| parameter.attrs);
        if dictionaries
            .clone()
            .all(|attrs| attrs == Attr::EMPTY_DICTIONARY)
        {
            return None;
        }
        Some(Attr::array(context, dictionaries))
    }
}

impl Func<'_> {
    /// The parameters, as the signature lists them.
    pub fn parameters(self) -> Vec<FunctionParameter> {
        let mut parameters = Vec::new();
        for (position, &ty) in self.parameter_types().iter().enumerate() {
            let attrs = function::attrs_at(*self, &function::ARGUMENT_ATTRS, position);
            parameters.push(FunctionParameter { ty, attrs });
        }
        parameters
    }
}
