//! Sets of attributes, which say what a property may be.

use super::{DataDef, EnumDef};
use crate::{Attr, AttrKind, Context, Type};

/// What a format may leave out when it prints a property, because the constraint implies it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Bare {
    Nothing,
    /// A unit attribute: being there is all that it says.
    Everything,
    /// Nothing, but only a string literal can start it.
    String,
    /// `5` for `5 : i32`
    Type(Type),
    /// `[1, 2]` for `array<i64: 1, 2>`
    DenseArray(Type),
    /// `<Case>` for `#dialect.name<Case>`
    EnumName(&'static EnumDef),
    /// `<...>` for `#dialect.name<...>`
    AttrName(&'static DataDef),
}

type AttrTest = dyn Fn(&Context, Attr) -> bool + Sync;

#[derive(Clone, Copy)]
enum Test<'d> {
    Function(fn(&Context, Attr) -> bool),
    Closure(&'d AttrTest),
}

impl std::fmt::Debug for Test<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("..")
    }
}

/// A set of attributes, with words for it.
#[derive(Clone, Copy, Debug)]
pub struct AttrConstraint<'d> {
    description: &'d str,
    test: Test<'d>,
    pub(crate) bare: Bare,
    pub(crate) assumed: Option<fn(&Context) -> Attr>,
    is_native: bool,
}

impl<'d> AttrConstraint<'d> {
    /// Every attribute.
    pub const ANY: Self = Self::new("any attribute", |_, _| true);
    /// `unit`: a flag that is set by being there.
    pub const UNIT: Self = Self {
        bare: Bare::Everything,
        ..Self::new("`unit`", |_, _| true)
    };
    /// `unit` or `false`: a flag that MLIR holds as a native property, and so as one byte in its bytecode.
    pub const NATIVE_FLAG: Self = Self {
        is_native: true,
        ..Self::new("`unit` or `false`", |_, attr| {
            attr == Attr::UNIT || attr == Attr::FALSE
        })
    };
    /// `true` or `false`
    pub const BOOL: Self = Self::new("`true` or `false`", |_, attr| attr.as_bool().is_some());
    /// An `i32`.
    pub const I32: Self = Self::number("an `i32`", Type::I32);
    /// An `i64`.
    pub const I64: Self = Self::number("an `i64`", Type::I64);
    /// An `f32`.
    pub const F32: Self = Self::number("an `f32`", Type::F32);
    /// An `f64`.
    pub const F64: Self = Self::number("an `f64`", Type::F64);
    /// An `index`.
    pub const INDEX: Self = Self::number("an `index`", Type::INDEX);
    /// A string.
    pub const STRING: Self = Self {
        bare: Bare::String,
        ..Self::new("a string", |_, _| true)
    };
    /// A type.
    pub const TYPE: Self = Self::new("a type", |context, attr| attr.as_type(context).is_some());
    /// A function type.
    pub const FUNCTION_TYPE: Self = Self::new("a function type", |context, attr| {
        attr.as_type(context)
            .is_some_and(|ty| ty.as_function(context).is_some())
    });
    /// `@name`
    pub const SYMBOL: Self = Self::new("a symbol reference", |context, attr| {
        attr.as_symbol(context).is_some()
    });
    /// `[@a, @b]`
    pub const SYMBOLS: Self = Self::new("an array of symbol references", |context, attr| {
        Self::SYMBOL.allows_each(context, attr)
    });
    /// `[1 : i32, 2 : i32]`
    pub const I32_LIST: Self = Self::new("an array of `i32`", |context, attr| {
        Self::I32.allows_each(context, attr)
    });
    /// `array<i32: 1, 2>`
    pub const I32_ARRAY: Self = Self::new("an `array<i32>`", |context, attr| {
        attr.as_i32_array(context).is_some()
    });
    /// `affine_map<...>`
    pub const AFFINE_MAP: Self = Self::new("an affine map", |context, attr| {
        matches!(attr.kind(context), AttrKind::AffineMap(_))
    });
    /// `affine_set<...>`
    pub const INTEGER_SET: Self = Self::new("an integer set", |context, attr| {
        matches!(attr.kind(context), AttrKind::IntegerSet(_))
    });
    /// A dictionary.
    pub const DICTIONARY: Self = Self::new("a dictionary", |context, attr| {
        attr.as_dictionary(context).is_some()
    });
    /// `[{...}, {...}]`
    pub const DICTIONARIES: Self = Self::new("an array of dictionaries", |context, attr| {
        Self::DICTIONARY.allows_each(context, attr)
    });

    /// The attributes that pass `test`. The description completes "must be ...".
    pub const fn new(description: &'d str, test: fn(&Context, Attr) -> bool) -> Self {
        Self {
            description,
            test: Test::Function(test),
            bare: Bare::Nothing,
            assumed: None,
            is_native: false,
        }
    }

    /// The like of [`new`](Self::new) for a test that carries data.
    pub const fn matching(description: &'d str, test: &'d AttrTest) -> Self {
        Self {
            description,
            test: Test::Closure(test),
            bare: Bare::Nothing,
            assumed: None,
            is_native: false,
        }
    }

    /// The numbers of one of the types that [`Type`] has a constant for.
    pub const fn number(description: &'d str, ty: Type) -> Self {
        Self {
            bare: Bare::Type(ty),
            ..Self::new(description, |_, _| true)
        }
    }

    /// Each `array<element: ...>`, which a format writes as `[...]`.
    pub const fn dense_array(description: &'d str, element: Type) -> Self {
        Self {
            bare: Bare::DenseArray(element),
            ..Self::new(description, |_, _| true)
        }
    }

    /// Says what an optional property means where it is absent. Unlike a default it is never added,
    /// and only MLIR's style leaves it out.
    pub const fn assuming(self, value: fn(&Context) -> Attr) -> Self {
        Self {
            assumed: Some(value),
            ..self
        }
    }

    /// The values of an enumeration.
    pub const fn enumeration(def: &'static EnumDef) -> Self {
        Self {
            bare: Bare::EnumName(def),
            ..Self::new(def.summary(), |_, _| true)
        }
    }

    /// The attributes that `def` defines.
    pub const fn of(def: &'static DataDef) -> Self {
        Self {
            bare: Bare::AttrName(def),
            ..Self::new(def.fixed_summary(), |_, _| true)
        }
    }

    /// Narrows a [`STRING`](Self::STRING), a [`number`](Self::number), an [`enumeration`](Self::enumeration) or an [`of`](Self::of).
    pub const fn such_that(self, description: &'d str, test: fn(&Context, Attr) -> bool) -> Self {
        Self {
            description,
            test: Test::Function(test),
            ..self
        }
    }

    /// The words for the set.
    pub const fn description(&self) -> &'d str {
        self.description
    }

    /// The enumeration, if the set is one.
    pub const fn enum_def(&self) -> Option<&'static EnumDef> {
        match self.bare {
            Bare::EnumName(def) => Some(def),
            _ => None,
        }
    }

    /// Whether `attr` is in the set.
    pub fn allows(&self, context: &Context, attr: Attr) -> bool {
        let has_form = match self.bare {
            Bare::Nothing => true,
            Bare::String => attr.as_text(context).is_some(),
            Bare::Everything => attr == Attr::UNIT,
            Bare::Type(wanted) => match *attr.kind(context) {
                AttrKind::Integer { ty, .. } | AttrKind::Float { ty, .. } => ty == wanted,
                _ => false,
            },
            Bare::DenseArray(wanted) => match attr.kind(context) {
                AttrKind::DenseArray(elements) => elements.element_type() == wanted,
                _ => false,
            },
            Bare::EnumName(def) => attr
                .as_enum(context, def)
                .is_some_and(|value| def.holds(value)),
            Bare::AttrName(def) => attr.params_of(context, def).is_some(),
        };
        has_form
            && match self.test {
                Test::Function(test) => test(context, attr),
                Test::Closure(test) => test(context, attr),
            }
    }

    /// Whether this is [`NATIVE_FLAG`](Self::NATIVE_FLAG).
    pub const fn is_native_flag(&self) -> bool {
        self.is_native
    }

    /// Whether `attr` is an array of attributes in the set.
    pub fn allows_each(&self, context: &Context, attr: Attr) -> bool {
        attr.as_array(context)
            .is_some_and(|items| items.iter().all(|&item| self.allows(context, item)))
    }
}
