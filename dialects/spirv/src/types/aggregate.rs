//! `!spirv.array<4 x f32, stride=4>` and `!spirv.rtarray<f32, stride=4>`.

use super::element::check_element;
use crate::attributes::reference::{self, parse_reference, print_reference};
use crate::word::{attr_word, word_attr};
use koine_ir::definition::{DataDef, ParamDef, ParamKind};
use koine_ir::print::Printer;
use koine_ir::syntax::{Parsed, Parser, Token};
use koine_ir::{Attr, Context, Param, Type};

const STRIDE: &str = "array_stride";
const ELEMENT: ParamDef = ParamDef::new("element", ParamKind::Type);
pub(super) const DECORATIONS: ParamDef = ParamDef::new("decorations", ParamKind::Attr);

pub(super) static ARRAY: DataDef = DataDef::new("spirv.array", "an array")
    .params(&[
        ELEMENT,
        ParamDef::new("length", ParamKind::Attr),
        DECORATIONS,
    ])
    .syntax(parse_array, print_array)
    .verify(verify_array);

pub(super) static RUNTIME_ARRAY: DataDef = DataDef::new(
    "spirv.rtarray",
    "an array whose length is known at run time",
)
.params(&[ELEMENT, DECORATIONS])
.syntax(parse_runtime_array, print_runtime_array)
.verify(verify_element_and_decorations);

/// `!spirv.array`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Array {
    /// The type of each element.
    pub element: Type,
    /// A [reference](crate::attributes#references) to the length: usually an `i32`, or a spec constant's symbol.
    pub length: Attr,
    /// A dictionary.
    pub decorations: Attr,
}

impl Array {
    /// An array of a fixed length.
    pub fn new(context: &Context, element: Type, length: u32, stride: Option<u32>) -> Self {
        Self {
            element,
            length: word_attr(context, length),
            decorations: with_stride(context, stride),
        }
    }

    /// The parts of `ty`, if it is an array.
    pub fn of(context: &Context, ty: Type) -> Option<Self> {
        Self::from_params(ty.params_of(context, &ARRAY)?)
    }

    fn from_params(params: &[Param]) -> Option<Self> {
        let &[
            Param::Type(element),
            Param::Attr(length),
            Param::Attr(decorations),
        ] = params
        else {
            return None;
        };
        Some(Self {
            element,
            length,
            decorations,
        })
    }

    /// The type.
    pub fn to_type(self, context: &Context) -> Type {
        Type::dialect(
            context,
            &ARRAY,
            [
                Param::Type(self.element),
                Param::Attr(self.length),
                Param::Attr(self.decorations),
            ],
        )
    }

    /// The length, unless a symbol gives it.
    pub fn fixed_length(self, context: &Context) -> Option<u64> {
        reference::as_unsigned(context, self.length)
    }

    /// The `ArrayStride`.
    pub fn stride(self, context: &Context) -> Option<u32> {
        stride(context, self.decorations)
    }
}

/// `!spirv.rtarray`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RuntimeArray {
    /// The type of each element.
    pub element: Type,
    /// A dictionary.
    pub decorations: Attr,
}

impl RuntimeArray {
    /// An array of `element`.
    pub fn new(context: &Context, element: Type, stride: Option<u32>) -> Self {
        Self {
            element,
            decorations: with_stride(context, stride),
        }
    }

    /// The parts of `ty`, if it is a runtime array.
    pub fn of(context: &Context, ty: Type) -> Option<Self> {
        let &[Param::Type(element), Param::Attr(decorations)] =
            ty.params_of(context, &RUNTIME_ARRAY)?
        else {
            return None;
        };
        Some(Self {
            element,
            decorations,
        })
    }

    /// The type.
    pub fn to_type(self, context: &Context) -> Type {
        Type::dialect(
            context,
            &RUNTIME_ARRAY,
            [Param::Type(self.element), Param::Attr(self.decorations)],
        )
    }

    /// The `ArrayStride`.
    pub fn stride(self, context: &Context) -> Option<u32> {
        stride(context, self.decorations)
    }
}

fn stride(context: &Context, decorations: Attr) -> Option<u32> {
    attr_word(context, decorations.get(context, STRIDE)?)
}

fn with_stride(context: &Context, stride: Option<u32>) -> Attr {
    let Some(stride) = stride else {
        return Attr::EMPTY_DICTIONARY;
    };
    Attr::EMPTY_DICTIONARY.with_entry(context, STRIDE, Some(word_attr(context, stride)))
}

fn parse_array(parser: &mut dyn Parser<'_>) -> Parsed<Vec<Param>> {
    parser.expect("<")?;
    let start = parser.next_span();
    let length = if parser.at("(") || parser.peek() == Token::Symbol {
        let length = parse_reference(parser)?;
        parser.expect("x")?;
        length
    } else {
        let length = parser
            .dimension()?
            .ok_or_else(|| parser.expected("a length, as in `4 x f32`"))?;
        let length = length.and_then(|length| u32::try_from(length).ok());
        let length = length
            .ok_or_else(|| parser.error(start, "this length is not a 32-bit number".into()))?;
        word_attr(parser.context(), length)
    };
    Ok(vec![
        Param::Type(parser.ty()?),
        Param::Attr(length),
        parse_decorations(parser)?,
    ])
}

fn print_array(printer: &mut Printer<'_>, params: &[Param]) {
    let Some(Array {
        element,
        length,
        decorations,
    }) = Array::from_params(params)
    else {
        return;
    };
    match attr_word(printer.context(), length) {
        Some(length) => printer.text("<").integer(length),
        None => print_reference(printer.text("<"), length),
    };
    print_decorations(printer.text(" x ").ty(element), decorations);
}

fn verify_array(context: &Context, params: &[Param]) -> Result<(), String> {
    let Some(array) = Array::from_params(params) else {
        return Ok(());
    };
    let is_valid = match array.fixed_length(context) {
        Some(length) => length != 0,
        None => array.length.as_symbol(context).is_some(),
    };
    if !is_valid {
        return Err("the length of an array must be a positive integer or a symbol".into());
    }
    verify_element_and_decorations(context, params)
}

fn parse_runtime_array(parser: &mut dyn Parser<'_>) -> Parsed<Vec<Param>> {
    parser.expect("<")?;
    Ok(vec![Param::Type(parser.ty()?), parse_decorations(parser)?])
}

fn print_runtime_array(printer: &mut Printer<'_>, params: &[Param]) {
    if let &[Param::Type(element), Param::Attr(decorations)] = params {
        print_decorations(printer.text("<").ty(element), decorations);
    }
}

fn verify_element_and_decorations(context: &Context, params: &[Param]) -> Result<(), String> {
    if let Some(element) = params[0].as_type() {
        check_element(context, element)?;
    }
    verify_decorations(context, params)
}

/// The rule for a type whose last parameter is its decorations.
pub(super) fn verify_decorations(context: &Context, params: &[Param]) -> Result<(), String> {
    match params.last().and_then(Param::as_attr) {
        Some(decorations) if decorations.as_dictionary(context).is_none() => {
            Err("decorations must be a dictionary".into())
        }
        _ => Ok(()),
    }
}

/// Reads `, stride=4` and `, {...}` if they are there, and the closing bracket.
pub(super) fn parse_decorations(parser: &mut dyn Parser<'_>) -> Parsed<Param> {
    let context = parser.context();
    let mut decorations = Attr::EMPTY_DICTIONARY;
    let mut stride = None;
    while decorations == Attr::EMPTY_DICTIONARY && parser.eat(",") {
        if stride.is_none() && parser.eat("stride") {
            parser.expect("=")?;
            stride = Some(word_attr(context, parser.unsigned()?));
        } else if parser.at("{") {
            decorations = parser.attribute()?;
        } else {
            return Err(parser.expected("`stride` or `{`"));
        }
    }
    parser.expect(">")?;
    if stride.is_some() {
        decorations = decorations.with_entry(context, STRIDE, stride);
    }
    Ok(Param::Attr(decorations))
}

pub(super) fn print_decorations(printer: &mut Printer<'_>, decorations: Attr) {
    let context = printer.context();
    let mut others = decorations;
    if let Some(stride) = stride(context, decorations) {
        printer.text(", stride=").integer(stride);
        others = decorations.with_entry(context, STRIDE, None);
    }
    if others != Attr::EMPTY_DICTIONARY {
        printer.text(", ").attr(others);
    }
    printer.text(">");
}
