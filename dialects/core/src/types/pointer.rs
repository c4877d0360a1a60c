//! `!core.ptr<storage, f32, read>` and `!core.atomic<ui32>`. An address space's usual access is not printed.

use super::Scalar;
use koine_ir::definition::{DataDef, ParamDef, ParamKind};
use koine_ir::print::Printer;
use koine_ir::syntax::{Parsed, Parser};
use koine_ir::{Context, Param, Type};

koine_ir::enums! {
    /// An address space.
    pub AddressSpace = "core.address_space" {
        /// One call of a function.
        Function as "function",
        /// One invocation.
        Private as "private",
        /// One workgroup of a compute shader.
        Workgroup as "workgroup",
        /// A uniform buffer.
        Uniform as "uniform",
        /// A storage buffer.
        Storage as "storage",
        /// The push constants, which WGSL calls immediate data.
        PushConstant as "push_constant",
        /// Textures and samplers.
        Handle as "handle",
        /// An input of the stage. It needs the capability `io_variables`.
        In as "in",
        /// An output of the stage. It needs the capability `io_variables`.
        Out as "out",
        /// One texel of a storage texture, for atomic ops. Only `core.texel_pointer` points there.
        Texel as "texel",
        /// Memory that a 64-bit address leads to. Only `core.pointer_at` points there.
        Device as "device",
    }

    /// An access mode.
    pub AccessMode = "core.access_mode" { Read as "read", Write as "write", ReadWrite as "read_write" }
}

impl AddressSpace {
    /// The most that a pointer into it may allow.
    pub(crate) const fn usual_access(self) -> AccessMode {
        match self {
            Self::Uniform | Self::PushConstant | Self::Handle | Self::In => AccessMode::Read,
            Self::Function | Self::Private | Self::Workgroup | Self::Out => AccessMode::ReadWrite,
            Self::Storage | Self::Texel | Self::Device => AccessMode::ReadWrite,
        }
    }

    /// Whether the host sees its bytes, so that a target must keep the layout.
    pub const fn is_host_shared(self) -> bool {
        matches!(
            self,
            Self::Uniform | Self::Storage | Self::PushConstant | Self::Device
        )
    }

    /// Whether it is plain memory that other invocations may write.
    pub const fn is_shared_for_writing(self) -> bool {
        matches!(self, Self::Storage | Self::Device | Self::Workgroup)
    }
}

impl AccessMode {
    /// Whether it allows loads.
    pub const fn can_read(self) -> bool {
        !matches!(self, Self::Write)
    }

    /// Whether it allows stores.
    pub const fn can_write(self) -> bool {
        !matches!(self, Self::Read)
    }
}

pub(super) static POINTER: DataDef = DataDef::new("core.ptr", "a pointer")
    .documented(
        "A pointer, as in `!core.ptr<storage, f32, read>`. An access that is left out is all that the space allows.",
    )
    .params(&[
        ParamDef::new("space", ParamKind::Enum(AddressSpace::DEF)),
        ParamDef::new("pointee", ParamKind::Type),
        ParamDef::new("access", ParamKind::Enum(AccessMode::DEF)),
    ])
    .syntax(parse, print)
    .verify(|_, params| match Pointer::from_params(params) {
        Some(Pointer { space, access, .. }) if access.can_write() && !space.usual_access().can_write() => {
            Err("this address space is read-only".into())
        }
        _ => Ok(()),
    });

pub(super) static ATOMIC: DataDef =
    DataDef::new("core.atomic", "a number that only atomic ops may access")
        .params(&[ParamDef::new("scalar", ParamKind::Type)])
        .verify(|context, params| {
            match params[0].as_type().and_then(|ty| Scalar::of(context, ty)) {
                Some(scalar) if scalar.width() >= 32 => Ok(()),
                _ => Err("an atomic holds a number of 32 or 64 bits".into()),
            }
        });

/// `!core.atomic<scalar>`
pub fn atomic(context: &Context, scalar: Scalar) -> Type {
    Type::dialect(context, &ATOMIC, [Param::Type(scalar.ty(context))])
}

/// What `ty` points to, if it is a pointer.
#[inline]
pub fn pointee(context: &Context, ty: Type) -> Option<Type> {
    Some(Pointer::of(context, ty)?.pointee)
}

/// A pointer type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pointer {
    /// Where it points.
    pub space: AddressSpace,
    /// What it points to.
    pub pointee: Type,
    /// What may be done through it.
    pub access: AccessMode,
}

impl Pointer {
    /// A pointer with the usual access of `space`.
    pub const fn new(space: AddressSpace, pointee: Type) -> Self {
        Self {
            space,
            pointee,
            access: space.usual_access(),
        }
    }

    /// The pointer that `ty` is, if it is one.
    #[inline]
    pub fn of(context: &Context, ty: Type) -> Option<Self> {
        Self::from_params(ty.params_of(context, &POINTER)?)
    }

    pub(super) fn from_params(params: &[Param]) -> Option<Self> {
        let [
            Param::Enum(space),
            Param::Type(pointee),
            Param::Enum(access),
        ] = *params
        else {
            return None;
        };
        Some(Self {
            space: AddressSpace::from_value(space)?,
            pointee,
            access: AccessMode::from_value(access)?,
        })
    }

    /// The type.
    pub fn ty(self, context: &Context) -> Type {
        let params = [
            Param::Enum(self.space.value()),
            Param::Type(self.pointee),
            Param::Enum(self.access.value()),
        ];
        Type::dialect(context, &POINTER, params)
    }

    /// A like pointer to something else.
    pub const fn to(self, pointee: Type) -> Self {
        Self { pointee, ..self }
    }
}

fn parse(parser: &mut dyn Parser<'_>) -> Parsed<Vec<Param>> {
    parser.expect("<")?;
    let space = parser.enumerant(AddressSpace::DEF)?;
    parser.expect(",")?;
    let pointee = parser.ty()?;
    let usual =
        AddressSpace::from_value(space).map_or(AccessMode::Read, AddressSpace::usual_access);
    let access = if parser.eat(",") {
        parser.enumerant(AccessMode::DEF)?
    } else {
        usual.value()
    };
    parser.expect(">")?;
    Ok(vec![
        Param::Enum(space),
        Param::Type(pointee),
        Param::Enum(access),
    ])
}

fn print(printer: &mut Printer<'_>, params: &[Param]) {
    let Some(Pointer {
        space,
        pointee,
        access,
    }) = Pointer::from_params(params)
    else {
        return;
    };
    printer
        .text("<")
        .enumerant(AddressSpace::DEF, space.value())
        .text(", ")
        .ty(pointee);
    if access != space.usual_access() {
        printer
            .text(", ")
            .enumerant(AccessMode::DEF, access.value());
    }
    printer.text(">");
}
