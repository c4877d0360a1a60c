//! Scalars and vectors. Both are builtin types: `i1`, `si32`, `ui8`, `f16`, `vector<3xf32>`.

use koine_ir::{Context, FloatKind, Signedness, Type, TypeKind};

/// A scalar type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Scalar {
    Bool,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
}

impl Scalar {
    /// Every scalar type.
    pub const ALL: [Self; 12] = [
        Self::Bool,
        Self::I8,
        Self::U8,
        Self::I16,
        Self::U16,
        Self::I32,
        Self::U32,
        Self::I64,
        Self::U64,
        Self::F16,
        Self::F32,
        Self::F64,
    ];

    /// The scalar that `ty` is, if it is one.
    #[inline]
    pub fn of(context: &Context, ty: Type) -> Option<Self> {
        match *ty.kind(context) {
            TypeKind::Integer {
                width: 1,
                signedness: Signedness::Signless,
            } => Some(Self::Bool),
            TypeKind::Integer {
                width,
                signedness: Signedness::Signed,
            } => Self::integer(width, true),
            TypeKind::Integer {
                width,
                signedness: Signedness::Unsigned,
            } => Self::integer(width, false),
            TypeKind::Float(FloatKind::F16) => Some(Self::F16),
            TypeKind::Float(FloatKind::F32) => Some(Self::F32),
            TypeKind::Float(FloatKind::F64) => Some(Self::F64),
            _ => None,
        }
    }

    /// The integer type of this width, if there is one.
    pub const fn integer(width: u32, is_signed: bool) -> Option<Self> {
        let (signed, unsigned) = match width {
            8 => (Self::I8, Self::U8),
            16 => (Self::I16, Self::U16),
            32 => (Self::I32, Self::U32),
            64 => (Self::I64, Self::U64),
            _ => return None,
        };
        Some(if is_signed { signed } else { unsigned })
    }

    /// The type.
    pub fn ty(self, context: &Context) -> Type {
        match self {
            Self::Bool => Type::I1,
            Self::I32 => Type::SI32,
            Self::U32 => Type::UI32,
            Self::F16 => Type::F16,
            Self::F32 => Type::F32,
            Self::F64 => Type::F64,
            Self::I8 | Self::I16 | Self::I64 => {
                Type::integer(context, self.width(), Signedness::Signed)
            }
            Self::U8 | Self::U16 | Self::U64 => {
                Type::integer(context, self.width(), Signedness::Unsigned)
            }
        }
    }

    /// The number of bits in a value.
    pub const fn width(self) -> u32 {
        match self {
            Self::Bool => 1,
            Self::I8 | Self::U8 => 8,
            Self::I16 | Self::U16 | Self::F16 => 16,
            Self::I32 | Self::U32 | Self::F32 => 32,
            Self::I64 | Self::U64 | Self::F64 => 64,
        }
    }

    /// The number of bytes that it takes in memory. A bool takes 4, as in WGSL.
    pub const fn size(self) -> u32 {
        if self.is_bool() { 4 } else { self.width() / 8 }
    }

    /// Whether it is the bool type.
    pub const fn is_bool(self) -> bool {
        matches!(self, Self::Bool)
    }

    /// Whether it is a floating-point type.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }

    /// Whether it is an integer type. Bool is not.
    pub const fn is_integer(self) -> bool {
        !self.is_bool() && !self.is_float()
    }

    /// Whether it is a signed integer type.
    pub const fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }

    /// The least and greatest value of an integer type.
    pub const fn range(self) -> (i128, i128) {
        let count = 1 << self.width();
        if self.is_signed() {
            (-count / 2, count / 2 - 1)
        } else {
            (0, count - 1)
        }
    }

    /// The shape of `lanes` of these.
    pub const fn lanes(self, lanes: u32) -> Shape {
        Shape {
            scalar: self,
            lanes,
        }
    }
}

/// A scalar or a vector: the types that ops work on lane by lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    /// The type of each lane.
    pub scalar: Scalar,
    /// 1 for a scalar, and 2 to 4 for a vector.
    pub lanes: u32,
}

impl Shape {
    /// The shape of `ty`, if it is a scalar or a vector.
    #[inline]
    pub fn of(context: &Context, ty: Type) -> Option<Self> {
        match ty.as_vector(context) {
            Some((lanes @ 2..=4, element)) => Some(Scalar::of(context, element)?.lanes(lanes)),
            Some(_) => None,
            None => Some(Scalar::of(context, ty)?.lanes(1)),
        }
    }

    /// The type.
    pub fn ty(self, context: &Context) -> Type {
        let scalar = self.scalar.ty(context);
        if self.lanes == 1 {
            scalar
        } else {
            Type::vector(context, self.lanes, scalar)
        }
    }

    /// As many lanes of another scalar.
    pub const fn with_scalar(self, scalar: Scalar) -> Self {
        Self { scalar, ..self }
    }

    /// The unsigned integers of as many bits and lanes. Bools stay as they are.
    pub fn unsigned(self) -> Self {
        let scalar = Scalar::integer(self.scalar.width(), false);
        self.with_scalar(scalar.unwrap_or(self.scalar))
    }

    /// The number of bits in all lanes together.
    pub const fn width(self) -> u32 {
        self.scalar.width() * self.lanes
    }
}
