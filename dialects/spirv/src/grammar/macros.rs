//! What the generated rows expand to.

macro_rules! enumerations {
    (@shape Values $def:expr) => { $def };
    (@shape Flags $def:expr) => { $def.flags() };
    (@operators Values $name:ident) => {};
    (@operators Flags $name:ident) => {
        impl $name {
            /// Whether every flag of `flags` is set.
            pub const fn contains(self, flags: Self) -> bool {
                self.0 & flags.0 == flags.0
            }
        }

        impl std::ops::BitOr for $name {
            type Output = Self;

            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }
    };
    ($($name:ident: $shape:ident, $attribute:literal, $summary:literal {
        $($($case:ident)|+ = $value:literal, $parameters:tt, $needs:expr;)*
    })*) => {
        $(
            #[doc = concat!("The enumeration `#", $attribute, "`.")]
            #[derive(Clone, Copy, PartialEq, Eq, Hash)]
            pub struct $name(pub u32);

            impl $name {
                $($(pub const $case: Self = Self($value);)+)*

                /// The names and values.
                pub const DEF: &'static EnumDef = {
                    static DEF: EnumDef = enumerations!(
                        @shape $shape EnumDef::new($attribute, $summary, &[$($(EnumCase::new(stringify!($case), $value),)+)*])
                    );
                    &DEF
                };

                /// The parameters of each value.
                pub const ROWS: &'static Enumeration = {
                    static ROWS: Enumeration = Enumeration {
                        def: $name::DEF,
                        rows: &[$(EnumerantRow { value: $value, parameters: &$parameters, needs: $needs }),*],
                    };
                    &ROWS
                };

                /// The value as an attribute.
                pub fn to_attr(self, context: &koine_ir::Context) -> koine_ir::Attr {
                    koine_ir::Attr::enumerant(context, Self::DEF, self.0)
                }

                /// The value that `attr` holds, if it is of this enumeration.
                pub fn from_attr(context: &koine_ir::Context, attr: koine_ir::Attr) -> Option<Self> {
                    attr.as_enum(context, Self::DEF).map(Self)
                }
            }

            enumerations!(@operators $shape $name);

            impl fmt::Debug for $name {
                fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                    f.write_str(&enumerant_text(Self::DEF, self.0))
                }
            }

            impl koine_ir::declare::Property for $name {
                type Value = Self;
                const CONSTRAINT: koine_ir::definition::AttrConstraint<'static> =
                    koine_ir::definition::AttrConstraint::enumeration(Self::DEF);

                fn read(context: &koine_ir::Context, attr: Option<koine_ir::Attr>) -> Option<Self> {
                    Self::from_attr(context, attr?)
                }

                fn write(context: &koine_ir::Context, value: Self) -> Option<koine_ir::Attr> {
                    Some(value.to_attr(context))
                }
            }

            impl koine_ir::declare::Parameter for $name {
                const KIND: koine_ir::definition::ParamKind = koine_ir::definition::ParamKind::Enum(Self::DEF);

                fn read(_: &koine_ir::Context, param: &koine_ir::Param) -> Option<Self> {
                    param.as_enum().map(Self)
                }

                fn write(&self, _: &koine_ir::Context) -> koine_ir::Param {
                    koine_ir::Param::Enum(self.0)
                }
            }
        )*

        pub(crate) const ENUMS: &[&EnumDef] = &[$($name::DEF),*];
    };
}

macro_rules! instruction_sets {
    ($($set:literal $module:ident, $prefix:literal, $import:literal {
        $($name:ident = $number:literal, $class:ident, $produces:ident, $operands:tt, $needs:expr;)*
    })*) => {
        $(pub mod $module {
            $(pub const $name: super::Opcode = super::Opcode { set: $set, number: $number };)*
        })*

        pub(crate) static SETS: &[Set] = &[$(Set {
            prefix: $prefix,
            import: $import,
            rows: &[$(InstructionRow {
                name: stringify!($name),
                opcode: $module::$name,
                class: Class::$class,
                produces: Produces::$produces,
                operands: &$operands,
                needs: $needs,
            }),*],
        }),*];
    };
}
