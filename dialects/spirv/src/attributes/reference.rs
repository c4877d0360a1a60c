//! Constants as attributes.

use super::keys::NAME;
use crate::word::{attr_word, word_attr};
use koine_ir::definition::{DataDef, ParamDef, ParamKind};
use koine_ir::print::Printer;
use koine_ir::syntax::{Parsed, Parser, Token};
use koine_ir::{Attr, AttrKind, Context, Param, Type};

pub(super) static NULL: DataDef = DataDef::new("spirv.null", "the value of an `OpConstantNull`");
pub(super) static UNDEF: DataDef = DataDef::new("spirv.undef", "the value of an `OpUndef`");

pub(super) static REPLICATED: DataDef = DataDef::new(
    "spirv.replicated",
    "a composite that has one value in every place",
)
.params(&[ParamDef::new("value", ParamKind::Attr)]);

pub(crate) static IMPORTED_SET: DataDef =
    DataDef::new("spirv.import", "the id of an `OpExtInstImport`")
        .params(&[ParamDef::new("name", ParamKind::Text)]);

pub(super) static CONSTANT: DataDef = DataDef::new(
    "spirv.constant",
    "a constant with its type, and its names if it has any",
)
.params(&[
    ParamDef::new("value", ParamKind::Attr),
    ParamDef::new("type", ParamKind::Type),
    ParamDef::new(NAME, ParamKind::Attr).optional(),
]);

/// What the value of a constant is, where its type is known from elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ConstantValue<'c> {
    /// A number, `true` or `false`.
    Scalar,
    /// `dense<...>`: every scalar of a composite, in order.
    Dense,
    /// `[a, b]`: the value of each constituent.
    Composite(&'c [Attr]),
    /// `#spirv.replicated<a>`
    Replicated(Attr),
    /// `#spirv.null`
    Null,
    /// `#spirv.undef`
    Undef,
    /// `#spirv.constant<...>`
    Typed(TypedConstant),
    /// `@name`
    Symbol,
}

impl<'c> ConstantValue<'c> {
    /// What `value` is, if it can be the value of a constant.
    pub fn of(context: &'c Context, value: Attr) -> Option<Self> {
        Some(match value.kind(context) {
            AttrKind::Integer { .. } | AttrKind::Float { .. } => Self::Scalar,
            AttrKind::Dense { .. } => Self::Dense,
            AttrKind::Array(items) => Self::Composite(items),
            AttrKind::SymbolRef { .. } => Self::Symbol,
            AttrKind::Dialect { def, .. } if **def == NULL => Self::Null,
            AttrKind::Dialect { def, .. } if **def == UNDEF => Self::Undef,
            AttrKind::Dialect { def, params } if **def == REPLICATED => {
                Self::Replicated(params.first()?.as_attr()?)
            }
            AttrKind::Dialect { def, .. } if **def == CONSTANT => {
                Self::Typed(TypedConstant::of(context, value)?)
            }
            _ => return None,
        })
    }

    /// `#spirv.null`
    pub fn null(context: &Context) -> Attr {
        Attr::dialect(context, &NULL, [])
    }

    /// `#spirv.undef`
    pub fn undef(context: &Context) -> Attr {
        Attr::dialect(context, &UNDEF, [])
    }

    /// `#spirv.replicated<value>`
    pub fn replicated(context: &Context, value: Attr) -> Attr {
        Attr::dialect(context, &REPLICATED, [Param::Attr(value)])
    }
}

/// A constant with all that tells it from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypedConstant {
    /// Its [value](ConstantValue).
    pub value: Attr,
    /// Its type.
    pub ty: Type,
    /// Its [names](super::NAME).
    pub names: Option<Attr>,
}

impl TypedConstant {
    /// The constant that a [reference](super#references) stands for, if it stands for one.
    pub fn of(context: &Context, reference: Attr) -> Option<Self> {
        match reference.params_of(context, &CONSTANT) {
            Some([value, ty, names]) => Some(Self {
                value: value.as_attr()?,
                ty: ty.as_type()?,
                names: names.as_attr(),
            }),
            _ if reference.as_text(context).is_some() => None,
            _ => Some(Self {
                value: reference,
                ty: reference.ty(context)?,
                names: None,
            }),
        }
    }

    /// The shortest [reference](super#references) to the constant.
    pub fn to_reference(self, context: &Context) -> Attr {
        if self.names.is_none() && self.value.ty(context) == Some(self.ty) {
            return self.value;
        }
        self.to_attr(context)
    }

    /// `#spirv.constant<value, type>`
    pub(crate) fn to_attr(self, context: &Context) -> Attr {
        Attr::dialect(
            context,
            &CONSTANT,
            [
                Param::Attr(self.value),
                Param::Type(self.ty),
                self.names.map_or(Param::Absent, Param::Attr),
            ],
        )
    }

    /// The constant as a constituent of another, which gives its type.
    pub(crate) fn to_constituent(self, context: &Context) -> Attr {
        if self.names.is_none() {
            self.value
        } else {
            self.to_reference(context)
        }
    }
}

/// The bits of the integer constant that `reference` stands for.
pub(crate) fn as_unsigned(context: &Context, reference: Attr) -> Option<u64> {
    let constant = TypedConstant::of(context, reference)?;
    if constant.ty == Type::I1 || constant.ty.as_integer(context).is_none() {
        return None;
    }
    match ConstantValue::of(context, constant.value)? {
        ConstantValue::Null => Some(0),
        _ => constant.value.as_bits(context).map(|bits| bits.low_word()),
    }
}

/// Reads a reference where a bare number is an `i32`, and any other number is in parentheses.
pub(crate) fn parse_reference(parser: &mut dyn Parser<'_>) -> Parsed<Attr> {
    if parser.peek() == Token::Number {
        return Ok(word_attr(parser.context(), parser.unsigned()?));
    }
    if !parser.eat("(") {
        return parser.attribute();
    }
    let reference = parser.attribute()?;
    parser.expect(")")?;
    Ok(reference)
}

pub(crate) fn print_reference<'p, 'a>(
    printer: &'p mut Printer<'a>,
    reference: Attr,
) -> &'p mut Printer<'a> {
    let context = printer.context();
    let is_number = reference.as_bits(context).is_some() && reference.as_bool().is_none();
    let is_function_type = reference
        .as_type(context)
        .is_some_and(|ty| ty.as_function(context).is_some());
    match attr_word(context, reference) {
        Some(word) => printer.integer(word),
        None if is_number
            || is_function_type
            || reference.params_of(context, &CONSTANT).is_some() =>
        {
            printer.text("(").attr(reference).text(")")
        }
        None => printer.attr(reference),
    }
}
