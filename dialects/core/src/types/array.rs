//! `!core.array<4 x f32, stride = 16>` and `!core.binding_array<4 x !core.sampler>`.
//!
//! The length is a number, `?`, or the name of an override. A natural stride is not printed.

use super::layout::least_align;
use super::{Layout, count};
use koine_ir::definition::{DataDef, ParamDef, ParamKind};
use koine_ir::print::Printer;
use koine_ir::syntax::{Parsed, Parser, Token};
use koine_ir::{Attr, Context, Param, Text, Type};

/// How many arrays may stand directly inside one another. The layout of each is found through all the others.
const DIMENSIONS: usize = 255;

const ELEMENT: ParamDef = ParamDef::new("element", ParamKind::Type);
const LENGTH: ParamDef = ParamDef::new("length", ParamKind::Int).optional();
const OVERRIDE: ParamDef = ParamDef::new("override", ParamKind::Attr).optional();

pub(super) static ARRAY: DataDef = DataDef::new("core.array", "an array")
    .documented(
        "An array, as in `!core.array<4 x f32, stride = 16>`. The length may also be `?`, for the rest of a buffer, \
         or the name of an override. A stride that is left out is the natural one.",
    )
    .params(&[ELEMENT, LENGTH, OVERRIDE, ParamDef::new("stride", ParamKind::Int)])
    .syntax(parse_array, print)
    .verify(verify_array);

pub(super) static BINDING_ARRAY: DataDef = DataDef::new(
    "core.binding_array",
    "an array of textures, samplers or buffers that share one binding",
)
.params(&[ELEMENT, LENGTH, OVERRIDE])
.syntax(parse_binding_array, print)
.verify(|context, params| {
    verify_length(context, params)?;
    Ok(())
});

/// How many elements an array has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    /// This many, at least one.
    Fixed(u32),
    /// As many as fit in the buffer that is bound.
    Runtime,
    /// The value of the `core.override` of this name.
    Override(Text),
}

impl Length {
    /// The number, if it is fixed.
    pub const fn fixed(self) -> Option<u32> {
        match self {
            Self::Fixed(length) => Some(length),
            _ => None,
        }
    }

    fn from_params(context: &Context, params: &[Param]) -> Option<Self> {
        match params.get(1..3)? {
            [Param::Absent, Param::Absent] => Some(Self::Runtime),
            [length, Param::Absent] => count(length).map(Self::Fixed),
            [Param::Absent, name] => name.as_attr()?.as_symbol(context).map(Self::Override),
            _ => None,
        }
    }

    fn params(self, context: &Context) -> [Param; 2] {
        match self {
            Self::Fixed(length) => [Param::Int(length.into()), Param::Absent],
            Self::Runtime => [Param::Absent, Param::Absent],
            Self::Override(name) => [Param::Absent, Param::Attr(Attr::symbol(context, name))],
        }
    }
}

/// An array type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    /// The type of each element.
    pub element: Type,
    /// How many there are.
    pub length: Length,
    /// The distance between them, in bytes.
    pub stride: u32,
}

impl Array {
    /// An array with the natural stride.
    pub fn new(context: &Context, element: Type, length: Length) -> Self {
        Self {
            element,
            length,
            stride: Layout::of(context, element).stride(),
        }
    }

    /// The array that `ty` is, if it is one.
    pub fn of(context: &Context, ty: Type) -> Option<Self> {
        Self::from_params(context, ty.params_of(context, &ARRAY)?)
    }

    pub(super) fn from_params(context: &Context, params: &[Param]) -> Option<Self> {
        let BindingArray { element, length } = BindingArray::from_params(context, params)?;
        Some(Self {
            element,
            length,
            stride: count(params.get(3)?)?,
        })
    }

    /// The type.
    pub fn ty(self, context: &Context) -> Type {
        let [length, name] = self.length.params(context);
        Type::dialect(
            context,
            &ARRAY,
            [
                Param::Type(self.element),
                length,
                name,
                Param::Int(self.stride.into()),
            ],
        )
    }
}

/// An array of resources. It is only ever the whole type of a global.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BindingArray {
    /// What each resource holds.
    pub element: Type,
    /// How many there are.
    pub length: Length,
}

impl BindingArray {
    /// The binding array that `ty` is, if it is one.
    pub fn of(context: &Context, ty: Type) -> Option<Self> {
        Self::from_params(context, ty.params_of(context, &BINDING_ARRAY)?)
    }
    pub(super) fn from_params(context: &Context, params: &[Param]) -> Option<Self> {
        Some(Self {
            element: params.first()?.as_type()?,
            length: Length::from_params(context, params)?,
        })
    }

    /// The type.
    pub fn ty(self, context: &Context) -> Type {
        let [length, name] = self.length.params(context);
        Type::dialect(
            context,
            &BINDING_ARRAY,
            [Param::Type(self.element), length, name],
        )
    }
}

fn verify_length(context: &Context, params: &[Param]) -> Result<Length, String> {
    match Length::from_params(context, params) {
        None | Some(Length::Fixed(0)) => Err(format!(
            "the length of an array is `?`, an override, or a number from 1 to {}",
            u32::MAX
        )),
        Some(length) => Ok(length),
    }
}

fn verify_array(context: &Context, params: &[Param]) -> Result<(), String> {
    let length = verify_length(context, params)?;
    let Array {
        element, stride, ..
    } = Array::from_params(context, params).ok_or("the stride is out of range")?;
    let mut inner = element;
    let mut dimensions = 1;
    while let Some(array) = Array::of(context, inner) {
        inner = array.element;
        dimensions += 1;
        if dimensions > DIMENSIONS {
            return Err(format!("arrays nest more than {DIMENSIONS} deep here"));
        }
    }
    let size = Layout::of(context, element).size;
    let align = least_align(context, element);
    if stride < size || !stride.is_multiple_of(align) {
        return Err(format!(
            "the stride must be at least {size} and a multiple of {align}, not {stride}"
        ));
    }
    if stride.checked_mul(length.fixed().unwrap_or(1)).is_none() {
        return Err("an array must take less than 4 GiB".into());
    }
    Ok(())
}

/// Reads `<length x element`.
fn parse_start(parser: &mut dyn Parser<'_>) -> Parsed<Vec<Param>> {
    parser.expect("<")?;
    let [length, name] = if parser.peek() == Token::Symbol {
        let name = parser.symbol()?;
        parser.expect("x")?;
        Length::Override(name).params(parser.context())
    } else {
        let length = parser
            .dimension()?
            .ok_or_else(|| parser.expected("a length, as in `4 x`, `? x` or `@name x`"))?;
        match length {
            Some(length) => [
                Param::Int(length.try_into().unwrap_or(i64::MAX)),
                Param::Absent,
            ],
            None => Length::Runtime.params(parser.context()),
        }
    };
    Ok(vec![Param::Type(parser.ty()?), length, name])
}

fn parse_array(parser: &mut dyn Parser<'_>) -> Parsed<Vec<Param>> {
    let mut params = parse_start(parser)?;
    let stride = if parser.eat(",") {
        parser.expect("stride")?;
        parser.expect("=")?;
        parser.unsigned()?
    } else {
        params[0]
            .as_type()
            .map_or(0, |element| Layout::of(parser.context(), element).stride())
    };
    params.push(Param::Int(stride.into()));
    parser.expect(">")?;
    Ok(params)
}

fn parse_binding_array(parser: &mut dyn Parser<'_>) -> Parsed<Vec<Param>> {
    let params = parse_start(parser)?;
    parser.expect(">")?;
    Ok(params)
}

fn print(printer: &mut Printer<'_>, params: &[Param]) {
    let context = printer.context();
    let Some(BindingArray { element, length }) = BindingArray::from_params(context, params) else {
        return;
    };
    printer.text("<");
    match length {
        Length::Fixed(length) => printer.integer(length),
        Length::Runtime => printer.text("?"),
        Length::Override(name) => printer.symbol(name),
    };
    printer.text(" x ").ty(element);
    if let Some(stride) = params.get(3).and_then(count)
        && stride != Layout::of(context, element).stride()
    {
        printer.text(", stride = ").integer(stride);
    }
    printer.text(">");
}
