//! Attributes.

use super::affine::{AffineMap, IntegerSet};
use super::{Elements, IntBits, LocationKind, Measured, NamedAttr, Param, Signedness, Type};
use crate::context::Slot;
use crate::definition::{DataDef, EnumDef};
use crate::{Context, Text};

/// An interned attribute. Two attributes of one context are equal exactly when their handles are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Attr(pub(super) Slot);

/// What an [`Attr`] is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's syntax shows its fields")]
pub enum AttrKind {
    /// `unit`
    Unit,
    /// `bits : ty`, of an integer or index type. `true` and `false` have the type `i1`.
    Integer { ty: Type, bits: IntBits },
    /// `1.5 : ty`, stored as its bits, so that every NaN survives.
    Float { ty: Type, bits: IntBits },
    /// `"text"`, or `"text" : ty`. The type `none` is `None`.
    String { text: Text, ty: Option<Type> },
    /// A type used as an attribute.
    Type(Type),
    /// `[a, b]`
    Array(Box<[Attr]>),
    /// `{a = 1, b}`, sorted by name. Build one with [`Attr::dictionary`].
    Dictionary(Box<[NamedAttr]>),
    /// `@root::@nested`
    SymbolRef { root: Text, nested: Box<[Text]> },
    /// `array<i32: 1, 2>`
    DenseArray(Elements),
    /// `dense<[1, 2]> : ty`, with a single element where all are equal. Build one with [`Attr::dense`].
    Dense { ty: Type, elements: Elements },
    /// `dense<["a", "b"]> : ty`, with a single string where all are equal.
    DenseStrings { ty: Type, strings: Box<[Text]> },
    /// `dense_resource<key> : ty`. The bytes are among the module's [resources](crate::Resource).
    DenseResource { ty: Type, key: Text },
    /// `sparse<indices, values> : ty`. Both parts are dense attributes.
    Sparse {
        ty: Type,
        indices: Attr,
        values: Attr,
    },
    /// `affine_map<(d0) -> (d0 + 1)>`
    AffineMap(Box<AffineMap>),
    /// `affine_set<(d0) : (d0 >= 0)>`
    IntegerSet(Box<IntegerSet>),
    /// `strided<[strides], offset: offset>`. `None` is `?`.
    Strided {
        strides: Box<[Option<i64>]>,
        offset: Option<i64>,
    },
    /// `distinct[id]<value>`. The id only tells one from another.
    Distinct { id: u64, value: Attr },
    /// `loc(...)`
    Location(LocationKind),
    /// `#dialect.name<Case>`: a value of a registered enumeration.
    Enum { def: &'static EnumDef, value: u32 },
    /// An attribute of a registered dialect.
    Dialect {
        def: Box<DataDef>,
        params: Box<[Param]>,
    },
    /// `#dialect<body> : ty` or `#dialect.body`, of a dialect that is not registered.
    Opaque {
        dialect: Text,
        body: Text,
        ty: Option<Type>,
    },
}

pub(super) fn intern_constants(context: &Context) {
    assert_eq!(Attr::new(context, AttrKind::Unit), Attr::UNIT);
    assert_eq!(Attr::integer(context, Type::I1, 0), Attr::FALSE);
    assert_eq!(Attr::integer(context, Type::I1, 1), Attr::TRUE);
    assert_eq!(
        Attr::new(context, AttrKind::Dictionary(Box::new([]))),
        Attr::EMPTY_DICTIONARY
    );
}

/// Constructors.
impl Attr {
    /// `unit`, in every context.
    pub const UNIT: Self = Self(Slot::new(0));
    /// `false`, in every context.
    pub const FALSE: Self = Self(Slot::new(1));
    /// `true`, in every context.
    pub const TRUE: Self = Self(Slot::new(2));
    /// `{}`, in every context.
    pub const EMPTY_DICTIONARY: Self = Self(Slot::new(3));

    /// Interns an attribute.
    pub fn new(context: &Context, kind: AttrKind) -> Self {
        if let AttrKind::Dictionary(entries) = &kind {
            return Self::sorted_dictionary(context, entries);
        }
        let measure = |kind| Measured::of_attr(context, kind);
        let attrs = &context.tables.attrs;
        Self(attrs.intern(kind, |seen, kind| seen.kind == *kind, measure))
    }

    /// `true` or `false`.
    pub const fn bool(value: bool) -> Self {
        if value { Self::TRUE } else { Self::FALSE }
    }

    /// An integer of an integer or index type. It wraps if it does not fit.
    pub fn integer(context: &Context, ty: Type, value: i128) -> Self {
        let bits = IntBits::wrapping(value, ty.bit_width(context).unwrap_or(64));
        Self::new(context, AttrKind::Integer { ty, bits })
    }

    /// The integer or float of type `ty` that has these bits.
    pub fn number(context: &Context, ty: Type, bits: IntBits) -> Self {
        match ty.as_float(context) {
            Some(_) => Self::new(context, AttrKind::Float { ty, bits }),
            None => Self::new(context, AttrKind::Integer { ty, bits }),
        }
    }

    /// An `f32`.
    pub fn f32(context: &Context, value: f32) -> Self {
        Self::number(
            context,
            Type::F32,
            IntBits::from_words([value.to_bits().into()], 32),
        )
    }

    /// An `f64`.
    pub fn f64(context: &Context, value: f64) -> Self {
        Self::number(
            context,
            Type::F64,
            IntBits::from_words([value.to_bits()], 64),
        )
    }

    /// A string.
    pub fn string(context: &Context, text: impl AsRef<[u8]>) -> Self {
        Self::text(context, Text::new(context, text))
    }

    /// A string that is already interned.
    pub fn text(context: &Context, text: Text) -> Self {
        Self::new(context, AttrKind::String { text, ty: None })
    }

    /// A type as an attribute.
    pub fn of_type(context: &Context, ty: Type) -> Self {
        Self::new(context, AttrKind::Type(ty))
    }

    /// An array.
    pub fn array(context: &Context, items: impl IntoIterator<Item = Attr>) -> Self {
        Self::new(context, AttrKind::Array(items.into_iter().collect()))
    }

    /// `@name`
    pub fn symbol(context: &Context, name: Text) -> Self {
        Self::new(
            context,
            AttrKind::SymbolRef {
                root: name,
                nested: Box::new([]),
            },
        )
    }

    /// A value of an enumeration, which must [hold](EnumDef::holds) it.
    pub fn enumerant(context: &Context, def: &'static EnumDef, value: u32) -> Self {
        match def.integer {
            Some(ty) => Self::integer(context, ty, value.into()),
            None => Self::new(context, AttrKind::Enum { def, value }),
        }
    }

    /// An attribute of a dialect. The parameters are not checked: see [`DataDef::check`].
    pub fn dialect(context: &Context, def: &DataDef, params: impl Into<Box<[Param]>>) -> Self {
        Self::new(
            context,
            AttrKind::Dialect {
                def: Box::new(def.clone()),
                params: params.into(),
            },
        )
    }
}

/// Accessors. Each gives `None` for an attribute of another kind.
impl Attr {
    /// What the attribute is.
    #[inline]
    pub fn kind(self, context: &Context) -> &AttrKind {
        &context.tables.attrs.get(self.0).kind
    }

    /// A small number that no other attribute in the context has, for use in tables.
    /// It depends on thread timing, so output must not be ordered by it.
    #[inline]
    pub fn index(self) -> usize {
        self.0.index()
    }

    /// The type of the value that the attribute stands for.
    pub fn ty(self, context: &Context) -> Option<Type> {
        match *self.kind(context) {
            AttrKind::Integer { ty, .. }
            | AttrKind::Float { ty, .. }
            | AttrKind::Dense { ty, .. }
            | AttrKind::DenseStrings { ty, .. }
            | AttrKind::DenseResource { ty, .. }
            | AttrKind::Sparse { ty, .. } => Some(ty),
            AttrKind::String { ty, .. } | AttrKind::Opaque { ty, .. } => ty,
            _ => None,
        }
    }

    /// The truth value of `true` or `false`.
    pub fn as_bool(self) -> Option<bool> {
        match self {
            Self::TRUE => Some(true),
            Self::FALSE => Some(false),
            _ => None,
        }
    }

    /// The value of an integer of at most 64 bits, as it prints: signless ones are signed.
    pub fn as_int(self, context: &Context) -> Option<i128> {
        let AttrKind::Integer { ty, bits } = self.kind(context) else {
            return None;
        };
        match ty.as_integer(context).unwrap_or((64, Signedness::Signed)) {
            (..=64, Signedness::Unsigned) | (1, Signedness::Signless) => {
                Some(bits.low_word().into())
            }
            (width, _) => bits.signed(width).map(i128::from),
        }
    }

    /// The bits of an integer or a float.
    pub fn as_bits(self, context: &Context) -> Option<&IntBits> {
        match self.kind(context) {
            AttrKind::Integer { bits, .. } | AttrKind::Float { bits, .. } => Some(bits),
            _ => None,
        }
    }

    /// The contents of a string.
    pub fn as_text(self, context: &Context) -> Option<Text> {
        match *self.kind(context) {
            AttrKind::String { text, .. } => Some(text),
            _ => None,
        }
    }

    /// The contents of a string, as [`Text::as_str`] gives them.
    pub fn as_str(self, context: &Context) -> Option<&str> {
        self.as_text(context).map(|text| text.as_str(context))
    }

    /// The type that a type attribute holds.
    pub fn as_type(self, context: &Context) -> Option<Type> {
        match *self.kind(context) {
            AttrKind::Type(ty) => Some(ty),
            _ => None,
        }
    }

    /// The items of an array.
    pub fn as_array(self, context: &Context) -> Option<&[Attr]> {
        match self.kind(context) {
            AttrKind::Array(items) => Some(items),
            _ => None,
        }
    }

    /// The name in a symbol reference that is not nested.
    pub fn as_symbol(self, context: &Context) -> Option<Text> {
        match self.kind(context) {
            AttrKind::SymbolRef { root, nested } if nested.is_empty() => Some(*root),
            _ => None,
        }
    }

    /// The value of an enumerant of `def`.
    pub fn as_enum(self, context: &Context, def: &EnumDef) -> Option<u32> {
        match *self.kind(context) {
            AttrKind::Enum { def: found, value } if found == def => Some(value),
            AttrKind::Integer { ty, ref bits } if def.integer == Some(ty) => {
                bits.low_word().try_into().ok()
            }
            _ => None,
        }
    }

    /// The parameters of an attribute that `def` defines.
    pub fn params_of<'c>(self, context: &'c Context, def: &DataDef) -> Option<&'c [Param]> {
        match self.kind(context) {
            AttrKind::Dialect { def: found, params } if **found == *def => Some(params),
            _ => None,
        }
    }
}
