//! Constants as attributes.

use crate::types::{self, CooperativeMatrix};
use koine_ir::definition::{DataDef, ParamDef, ParamKind};
use koine_ir::limits::with_stack;
use koine_ir::print::Printer;
use koine_ir::syntax::{Parsed, Parser, Token};
use koine_ir::{Attr, AttrKind, Context, Dimension, Param, Type};
use rustc_hash::FxHashSet;

pub(super) static NULL: DataDef = DataDef::new("spirv.null", "the value of an `OpConstantNull`");
pub(super) static UNDEF: DataDef = DataDef::new("spirv.undef", "the value of an `OpUndef`");

pub(super) static REPLICATED: DataDef = DataDef::new(
    "spirv.replicated",
    "a composite that has one value in every place",
)
.params(&[ParamDef::new("value", ParamKind::Attr)]);

pub(super) static CONSTANT: DataDef = DataDef::new(
    "spirv.constant",
    "a constant with its type, and its names if it has any",
)
.params(&[
    ParamDef::new("value", ParamKind::Attr),
    ParamDef::new("type", ParamKind::Type),
    ParamDef::new(super::NAME, ParamKind::Attr).optional(),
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
            _ => Self::Typed(TypedConstant::of(context, value)?),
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
            _ => reference
                .ty(context)
                .filter(|_| reference.as_text(context).is_none())
                .map(|ty| Self {
                    value: reference,
                    ty,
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

/// The type that `value`, the constituent of a constant of type `composite` at `index`, must have.
pub(crate) fn constituent_type(
    context: &Context,
    composite: Type,
    index: usize,
    value: Attr,
) -> Option<Type> {
    let usual = types::constituent(context, composite, index as u64);
    if !types::has_open_constituents(context, composite) {
        return usual;
    }
    match ConstantValue::of(context, value)? {
        ConstantValue::Typed(constant) => Some(constant.ty),
        // A symbol's type is known where it is declared.
        ConstantValue::Symbol => usual.or(Some(Type::NONE)),
        _ => usual,
    }
}

/// The bits of the integer constant that `reference` stands for.
pub(crate) fn as_unsigned(context: &Context, reference: Attr) -> Option<u64> {
    let constant = TypedConstant::of(context, reference)
        .filter(|constant| types::is_integer(context, constant.ty))?;
    match ConstantValue::of(context, constant.value)? {
        ConstantValue::Null => Some(0),
        _ => constant.value.as_bits(context).map(|bits| bits.low_word()),
    }
}

/// Checks that a constant of type `ty` can have `value`. The error says why not.
pub(crate) fn check_value(context: &Context, value: Attr, ty: Type) -> Result<(), String> {
    check_unless_seen(context, value, ty, &mut FxHashSet::default())
}

/// Aliases let a short text repeat a composite millions of times, so each is looked into once.
fn check_unless_seen(
    context: &Context,
    value: Attr,
    ty: Type,
    seen: &mut FxHashSet<(Attr, Type)>,
) -> Result<(), String> {
    let mismatch = || {
        Err(format!(
            "has `{}` where it needs a value of type `{}`",
            value.display(context),
            ty.display(context)
        ))
    };
    let mut check = |value: Attr, ty| {
        if value.as_array(context).is_some() && !seen.insert((value, ty)) {
            Ok(())
        } else {
            with_stack(|| check_unless_seen(context, value, ty, seen))
        }
    };
    let mut check_part = |value, index: usize| match constituent_type(context, ty, index, value) {
        Some(part) => check(value, part),
        None => mismatch(),
    };
    match ConstantValue::of(context, value) {
        Some(ConstantValue::Null | ConstantValue::Undef | ConstantValue::Symbol) => Ok(()),
        Some(ConstantValue::Scalar) if value.ty(context) == Some(ty) => Ok(()),
        Some(ConstantValue::Dense) if dense_fits(context, value, ty) => Ok(()),
        Some(ConstantValue::Typed(constant)) if constant.ty == ty => check(constant.value, ty),
        Some(ConstantValue::Replicated(value)) => check_part(value, 0),
        Some(ConstantValue::Composite(items)) => match types::constituent_count(context, ty) {
            Some(count) if count != items.len() as u64 => Err(format!(
                "has {} values where `{}` needs {count}",
                items.len(),
                ty.display(context)
            )),
            None if items.is_empty() && !types::may_be_empty(context, ty) => mismatch(),
            _ => items
                .iter()
                .enumerate()
                .try_for_each(|(index, &item)| check_part(item, index)),
        },
        _ => mismatch(),
    }
}

fn dense_fits(context: &Context, value: Attr, ty: Type) -> bool {
    let AttrKind::Dense {
        ty: dense_type,
        elements,
    } = value.kind(context)
    else {
        return false;
    };
    if *dense_type == ty {
        return CooperativeMatrix::of(context, ty).is_none() || elements.count(context) == 1;
    }
    let mut scalar = ty;
    let mut scalars = 1_u64;
    while let Some(array) = types::Array::of(context, scalar) {
        (scalar, scalars) = (
            array.element,
            scalars.saturating_mul(array.fixed_length(context).unwrap_or(0)),
        );
    }
    let extents = dense_type
        .as_shaped(context)
        .map(|(shape, _)| shape)
        .unwrap_or_default()
        .into_iter();
    let given = extents.fold(1_u64, |count, extent| {
        if let Dimension::Fixed(extent) = extent {
            count.saturating_mul(extent)
        } else {
            0
        }
    });
    scalar != ty && scalar == elements.element_type() && scalars == given && given != 0
}

/// Reads a reference where a bare number is an `i32`, and any other number is in parentheses.
pub(crate) fn parse_reference(parser: &mut dyn Parser<'_>) -> Parsed<Attr> {
    if parser.peek() == Token::Number {
        return Ok(crate::word_attr(parser.context(), parser.unsigned()?));
    }
    if !parser.eat("(") {
        return parser.attribute();
    }
    parser
        .attribute()
        .and_then(|reference| parser.expect(")").map(|()| reference))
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
    match crate::attr_word(context, reference) {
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
