//! Types.

use super::{Attr, FloatKind, IdentifiedType, Measured, Param, Signedness};
use crate::context::Slot;
use crate::definition::DataDef;
use crate::{Context, Text};

/// An interned type. Two types of one context are equal exactly when their handles are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type(pub(super) Slot);

/// One extent of a shaped type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    /// `4`
    Fixed(u64),
    /// `[4]`: a multiple that the hardware fixes. Only vectors have these.
    Scalable(u64),
    /// `?`
    Dynamic,
}

/// What a [`Type`] is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's syntax shows its fields")]
pub enum TypeKind {
    /// `i32`, `si8`, `ui64`
    Integer { width: u32, signedness: Signedness },
    /// `index`
    Index,
    /// `f32`, `bf16`
    Float(FloatKind),
    /// `none`
    None,
    /// `(inputs) -> results`
    Function {
        inputs: Box<[Type]>,
        results: Box<[Type]>,
    },
    /// `vector<shape x element>`
    Vector {
        shape: Box<[Dimension]>,
        element: Type,
    },
    /// `tensor<shape x element, encoding>`, or `tensor<* x element>` without a shape.
    Tensor {
        shape: Option<Box<[Dimension]>>,
        element: Type,
        encoding: Option<Attr>,
    },
    /// `memref<shape x element, layout, memory_space>`. The identity layout and space 0 are `None`.
    MemRef {
        shape: Option<Box<[Dimension]>>,
        element: Type,
        layout: Option<Attr>,
        memory_space: Option<Attr>,
    },
    /// `complex<element>`
    Complex(Type),
    /// `tuple<elements>`
    Tuple(Box<[Type]>),
    /// A type of a registered dialect.
    Dialect {
        def: Box<DataDef>,
        params: Box<[Param]>,
    },
    /// A type of a registered dialect that is told apart by name, and so can hold itself.
    Identified(IdentifiedType),
    /// `!dialect<body>` or `!dialect.body`, of a dialect that is not registered.
    Opaque { dialect: Text, body: Text },
}

macro_rules! constants {
    ($($index:literal $name:ident $text:literal = $kind:expr;)*) => {
        impl Type {
            $(#[doc = concat!("`", $text, "`, in every context.")] pub const $name: Self = Self(Slot::new($index));)*
        }

        pub(super) fn intern_constants(context: &Context) {
            $(assert_eq!(Type::new(context, $kind), Type::$name);)*
        }
    };
}

const fn integer(width: u32, signedness: Signedness) -> TypeKind {
    TypeKind::Integer { width, signedness }
}

constants! {
    0 I1 "i1" = integer(1, Signedness::Signless);
    1 I8 "i8" = integer(8, Signedness::Signless);
    2 I16 "i16" = integer(16, Signedness::Signless);
    3 I32 "i32" = integer(32, Signedness::Signless);
    4 I64 "i64" = integer(64, Signedness::Signless);
    5 SI32 "si32" = integer(32, Signedness::Signed);
    6 UI32 "ui32" = integer(32, Signedness::Unsigned);
    7 INDEX "index" = TypeKind::Index;
    8 F16 "f16" = TypeKind::Float(FloatKind::F16);
    9 F32 "f32" = TypeKind::Float(FloatKind::F32);
    10 F64 "f64" = TypeKind::Float(FloatKind::F64);
    11 NONE "none" = TypeKind::None;
    12 UI64 "ui64" = integer(64, Signedness::Unsigned);
}

impl Type {
    /// Interns a type.
    pub fn new(context: &Context, kind: TypeKind) -> Self {
        if let TypeKind::Dialect { def, params } = kind {
            return Self::dialect(context, &def, params);
        }
        let measure = |kind| Measured::of_type(context, kind);
        let types = &context.tables.types;
        Self(types.intern(kind, |seen, kind| seen.kind == *kind, measure))
    }

    /// An integer type.
    pub fn integer(context: &Context, width: u32, signedness: Signedness) -> Self {
        Self::new(context, integer(width, signedness))
    }

    /// A floating-point type.
    pub fn float(context: &Context, kind: FloatKind) -> Self {
        Self::new(context, TypeKind::Float(kind))
    }

    /// A vector with one fixed dimension.
    pub fn vector(context: &Context, length: u32, element: Type) -> Self {
        Self::new(
            context,
            TypeKind::Vector {
                shape: Box::new([Dimension::Fixed(length.into())]),
                element,
            },
        )
    }

    /// A function type.
    pub fn function(context: &Context, inputs: &[Type], results: &[Type]) -> Self {
        Self::new(
            context,
            TypeKind::Function {
                inputs: inputs.into(),
                results: results.into(),
            },
        )
    }

    /// A type of a dialect. The parameters are not checked: see [`DataDef::check`].
    pub fn dialect(context: &Context, def: &DataDef, params: impl Into<Box<[Param]>>) -> Self {
        // A definition is large, so it is copied only for a type that is new.
        type Key<'a> = (&'a DataDef, Box<[Param]>);
        let matches = |seen: &Measured<TypeKind>, key: &Key<'_>| match &seen.kind {
            TypeKind::Dialect { def, params } => **def == *key.0 && *params == key.1,
            _ => false,
        };
        let measure = |(def, params): Key<'_>| {
            let def = Box::new(def.clone());
            Measured::of_type(context, TypeKind::Dialect { def, params })
        };
        let types = &context.tables.types;
        Self(types.intern((def, params.into()), matches, measure))
    }

    /// What the type is.
    #[inline]
    pub fn kind(self, context: &Context) -> &TypeKind {
        &context.tables.types.get(self.0).kind
    }

    /// A small number that no other type in the context has, for use in tables.
    /// It depends on thread timing, so output must not be ordered by it.
    #[inline]
    pub fn index(self) -> usize {
        self.0.index()
    }

    /// The width and signedness, if this is an integer type.
    #[inline]
    pub fn as_integer(self, context: &Context) -> Option<(u32, Signedness)> {
        match *self.kind(context) {
            TypeKind::Integer { width, signedness } => Some((width, signedness)),
            _ => None,
        }
    }

    /// The format, if this is a floating-point type.
    #[inline]
    pub fn as_float(self, context: &Context) -> Option<FloatKind> {
        match *self.kind(context) {
            TypeKind::Float(kind) => Some(kind),
            _ => None,
        }
    }

    /// The length and element type, if this is a vector with one fixed dimension.
    #[inline]
    pub fn as_vector(self, context: &Context) -> Option<(u32, Type)> {
        match self.kind(context) {
            TypeKind::Vector { shape, element } => match **shape {
                [Dimension::Fixed(length)] => Some((length.try_into().ok()?, *element)),
                _ => None,
            },
            _ => None,
        }
    }

    /// The inputs and results, if this is a function type.
    pub fn as_function(self, context: &Context) -> Option<(&[Type], &[Type])> {
        match self.kind(context) {
            TypeKind::Function { inputs, results } => Some((inputs, results)),
            _ => None,
        }
    }

    /// The definition and parameters, if a registered dialect defines this type.
    /// An identified type has no parameters until it is completed.
    #[inline]
    pub fn as_dialect(self, context: &Context) -> Option<(&DataDef, &[Param])> {
        match self.kind(context) {
            TypeKind::Dialect { def, params } => Some((def, params)),
            TypeKind::Identified(identified) => {
                Some((identified.def(), identified.params().unwrap_or(&[])))
            }
            _ => None,
        }
    }

    /// The parameters, if `def` defines this type.
    #[inline]
    pub fn params_of<'c>(self, context: &'c Context, def: &DataDef) -> Option<&'c [Param]> {
        match self.as_dialect(context) {
            Some((found, params)) if found == def => Some(params),
            _ => None,
        }
    }

    /// The dimensions and element type of a ranked vector, tensor or memref, or of a dialect's
    /// type that [says it is shaped](DataDef::shaped).
    pub fn as_shaped(self, context: &Context) -> Option<(Vec<Dimension>, Type)> {
        match self.kind(context) {
            TypeKind::Vector { shape, element }
            | TypeKind::Tensor {
                shape: Some(shape),
                element,
                ..
            }
            | TypeKind::MemRef {
                shape: Some(shape),
                element,
                ..
            } => Some((shape.to_vec(), *element)),
            TypeKind::Dialect { def, params } => def.shape?(context, params),
            _ => None,
        }
    }

    /// The number of bits in a value of an integer, index or floating-point type.
    #[inline]
    pub fn bit_width(self, context: &Context) -> Option<u32> {
        match *self.kind(context) {
            TypeKind::Integer { width, .. } => Some(width),
            TypeKind::Index => Some(64),
            TypeKind::Float(kind) => Some(kind.width()),
            _ => None,
        }
    }
}
