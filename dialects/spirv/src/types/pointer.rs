//! `!spirv.ptr<f32, Function>`

use super::aggregate::{DECORATIONS, parse_decorations, print_decorations, verify_decorations};
use super::structure::Struct;
use crate::grammar::StorageClass;
use koine_ir::definition::{DataDef, ParamDef, ParamKind};
use koine_ir::print::Printer;
use koine_ir::syntax::{Parsed, Parser};
use koine_ir::{Attr, Context, Param, Type};

pub(super) static POINTER: DataDef = DataDef::new("spirv.ptr", "a pointer")
    .params(&[
        ParamDef::new("pointee", ParamKind::Type),
        ParamDef::new("storage_class", ParamKind::Enum(StorageClass::DEF)),
        DECORATIONS,
    ])
    .syntax(parse, print)
    .verify(verify);

/// `!spirv.ptr`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pointer {
    /// What it points to.
    pub pointee: Type,
    /// Where that is.
    pub storage_class: StorageClass,
    /// A dictionary.
    pub decorations: Attr,
}

impl Pointer {
    /// A pointer with no decorations.
    pub fn new(pointee: Type, storage_class: StorageClass) -> Self {
        Self {
            pointee,
            storage_class,
            decorations: Attr::EMPTY_DICTIONARY,
        }
    }

    /// The parts of `ty`, if it is a typed pointer.
    #[inline]
    pub fn of(context: &Context, ty: Type) -> Option<Self> {
        Self::from_params(ty.params_of(context, &POINTER)?)
    }

    #[inline]
    fn from_params(params: &[Param]) -> Option<Self> {
        let &[
            Param::Type(pointee),
            Param::Enum(storage_class),
            Param::Attr(decorations),
        ] = params
        else {
            return None;
        };
        Some(Self {
            pointee,
            storage_class: StorageClass(storage_class),
            decorations,
        })
    }

    /// The type.
    pub fn to_type(self, context: &Context) -> Type {
        Type::dialect(
            context,
            &POINTER,
            [
                Param::Type(self.pointee),
                Param::Enum(self.storage_class.0),
                Param::Attr(self.decorations),
            ],
        )
    }
}

/// Whether `ty` is a device address of a struct. Such a pointer is always declared forward, since only
/// then does `spirv-val` not count what it points to as part of whatever holds the pointer.
pub(crate) fn is_buffer_reference(context: &Context, ty: Type) -> bool {
    Pointer::of(context, ty).is_some_and(|pointer| {
        pointer.storage_class == StorageClass::PhysicalStorageBuffer
            && Struct::of(context, pointer.pointee).is_some()
    })
}

fn parse(parser: &mut dyn Parser<'_>) -> Parsed<Vec<Param>> {
    parser.expect("<")?;
    let pointee = parser.ty()?;
    parser.expect(",")?;
    Ok(vec![
        Param::Type(pointee),
        Param::Enum(parser.enumerant(StorageClass::DEF)?),
        parse_decorations(parser)?,
    ])
}

fn print(printer: &mut Printer<'_>, params: &[Param]) {
    let Some(Pointer {
        pointee,
        storage_class,
        decorations,
    }) = Pointer::from_params(params)
    else {
        return;
    };
    print_decorations(
        printer
            .text("<")
            .ty(pointee)
            .text(", ")
            .enumerant(StorageClass::DEF, storage_class.0),
        decorations,
    );
}

fn verify(context: &Context, params: &[Param]) -> Result<(), String> {
    if let Some(pointee) = params[0].as_type()
        && pointee.as_function(context).is_none()
    {
        super::element::check_element(context, pointee)?;
    }
    verify_decorations(context, params)
}
