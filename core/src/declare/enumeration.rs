//! The macros that declare enumerations.

/// What [`enums!`](crate::enums) declares.
pub trait Case: Copy {
    /// How text spells it.
    fn name(self) -> &'static str;
}

/// Declares enumerations. Each becomes a Rust enum with its definition as `DEF`, and can be the type of a
/// property or a parameter.
///
/// ```
/// koine_ir::enums! {
///     /// A way to round.
///     pub Rounding = "demo.rounding" { Down as "down", Up as "up", Nearest = 7 }
/// }
///
/// assert_eq!(Rounding::DEF.summary(), "a way to round");
/// assert_eq!(Rounding::DEF.value_of("up"), Some(1));
/// assert_eq!(Rounding::from_value(7), Some(Rounding::Nearest));
/// ```
///
/// A case is written by its Rust name unless `as` gives another. Calls to builders of
/// [`EnumDef`](crate::definition::EnumDef) may follow the name, as in `"demo.rounding".stored_as(Type::I32)`.
#[macro_export]
macro_rules! enums {
    ($(
        $(#[doc = $doc:literal])*
        $visibility:vis $enum:ident = $name:literal $(.$builder:ident $arguments:tt)* {
            $($(#[doc = $case_doc:literal])* $case:ident $(as $text:literal)? $(= $value:expr)?),+ $(,)?
        }
    )*) => {$(
        $(#[doc = $doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u32)]
        $visibility enum $enum {$(
            #[doc = concat!("`", $crate::__enumeration!(@text $case $($text)?), "`\n")]
            $(#[doc = $case_doc])*
            $case $(= $value)?,
        )+}

        #[allow(dead_code, unreachable_pub, reason = "it follows from the declaration")]
        impl $enum {
            /// The number that stands for this case.
            pub const fn value(self) -> u32 {
                self as u32
            }

            /// The case that `value` stands for.
            pub fn from_value(value: u32) -> Option<Self> {
                [$(Self::$case),+].into_iter().find(|case| case.value() == value)
            }
        }

        impl $crate::declare::Case for $enum {
            fn name(self) -> &'static str {
                match self {
                    $(Self::$case => $crate::__enumeration!(@text $case $($text)?),)+
                }
            }
        }

        $crate::__enumeration! { [$($doc)*] $enum $name [$($case $($text)?),+] $(.$builder $arguments)* }
    )*};
}

/// Declares sets of flags, in the way of [`enums!`](crate::enums). Each becomes a struct with a constant
/// for each case, and `|` joins them. A case is one bit, or 0 for the empty set.
///
/// ```
/// koine_ir::flags! {
///     /// A kind of access.
///     pub Access = "demo.access" { NONE as "none" = 0, READ as "read" = 1, WRITE as "write" = 2 }
/// }
///
/// assert!((Access::READ | Access::WRITE).contains(Access::WRITE));
/// assert_eq!(Access::DEF.value_of("read|write"), Some(3));
/// ```
#[macro_export]
macro_rules! flags {
    ($(
        $(#[doc = $doc:literal])*
        $visibility:vis $flags:ident = $name:literal $(.$builder:ident $arguments:tt)* {
            $($(#[doc = $case_doc:literal])* $case:ident $(as $text:literal)? = $value:expr),+ $(,)?
        }
    )*) => {$(
        $(#[doc = $doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $visibility struct $flags(u32);

        #[allow(dead_code, unreachable_pub, reason = "it follows from the declaration")]
        impl $flags {
            $(
                #[doc = concat!("`", $crate::__enumeration!(@text $case $($text)?), "`\n")]
                $(#[doc = $case_doc])*
                pub const $case: Self = Self($value);
            )+

            /// The bits.
            pub const fn value(self) -> u32 {
                self.0
            }

            /// The flags with these bits, if each bit is a case.
            pub fn from_value(value: u32) -> Option<Self> {
                if Self::DEF.holds(value) { Some(Self(value)) } else { None }
            }

            /// Whether all of `other` are set.
            pub const fn contains(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }
        }

        impl ::std::ops::BitOr for $flags {
            type Output = Self;

            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        $crate::__enumeration! { [$($doc)*] $flags $name [$($case $($text)?),+] .flags() $(.$builder $arguments)* }
    )*};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __enumeration {
    (@text $case:ident) => { stringify!($case) };
    (@text $case:ident $text:literal) => { $text };
    ([$($doc:literal)*] $enum:ident $name:literal [$($case:ident $($text:literal)?),+] $($builders:tt)*) => {
        #[allow(unreachable_pub, reason = "it follows from the declaration")]
        impl $enum {
            #[doc = concat!("The definition of `", $name, "`.")]
            pub const DEF: &'static $crate::definition::EnumDef = {
                const CASES: &[$crate::definition::EnumCase] = &[$(
                    $crate::definition::EnumCase::new($crate::__enumeration!(@text $case $($text)?), $enum::$case.value())
                ),+];
                static THIS_DEFINITION: $crate::definition::EnumDef =
                    $crate::definition::EnumDef::new($name, $crate::__phrase!($($doc)*), CASES) $($builders)*;
                &THIS_DEFINITION
            };
        }

        impl $crate::declare::Property for $enum {
            type Value = Self;
            const CONSTRAINT: $crate::definition::AttrConstraint<'static> =
                $crate::definition::AttrConstraint::enumeration(Self::DEF);

            fn read(context: &$crate::Context, attr: Option<$crate::Attr>) -> Option<Self> {
                Self::from_value(attr?.as_enum(context, Self::DEF)?)
            }

            fn write(context: &$crate::Context, value: Self) -> Option<$crate::Attr> {
                Some($crate::Attr::enumerant(context, Self::DEF, value.value()))
            }
        }

        impl $crate::declare::Parameter for $enum {
            const KIND: $crate::definition::ParamKind = $crate::definition::ParamKind::Enum(Self::DEF);

            fn read(_: &$crate::Context, param: &$crate::Param) -> Option<Self> {
                Self::from_value(param.as_enum()?)
            }

            fn write(&self, _: &$crate::Context) -> $crate::Param {
                $crate::Param::Enum(self.value())
            }
        }
    };
}
