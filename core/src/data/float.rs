//! The floating-point formats of the builtin dialect.

macro_rules! float_kinds {
    ($($variant:ident = $name:literal, $width:literal;)*) => {
        /// A floating-point format. Values of any of them are stored as their bits.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        // Beside a number's bits, a single byte would leave padding, whose copies stall an interpreter's loops.
        #[repr(u64)]
        pub enum FloatKind {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl FloatKind {
            /// Every format.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The keyword of the type.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// The number of bits in a value.
            pub const fn width(self) -> u32 {
                match self { $(Self::$variant => $width,)* }
            }
        }
    };
}

float_kinds! {
    F16 = "f16", 16;
    F32 = "f32", 32;
    F64 = "f64", 64;
    BF16 = "bf16", 16;
    TF32 = "tf32", 19;
    F80 = "f80", 80;
    F128 = "f128", 128;
    F4E2M1FN = "f4E2M1FN", 4;
    F6E2M3FN = "f6E2M3FN", 6;
    F6E3M2FN = "f6E3M2FN", 6;
    F8E3M4 = "f8E3M4", 8;
    F8E4M3 = "f8E4M3", 8;
    F8E4M3FN = "f8E4M3FN", 8;
    F8E4M3FNUZ = "f8E4M3FNUZ", 8;
    F8E4M3B11FNUZ = "f8E4M3B11FNUZ", 8;
    F8E5M2 = "f8E5M2", 8;
    F8E5M2FNUZ = "f8E5M2FNUZ", 8;
    F8E8M0FNU = "f8E8M0FNU", 8;
}

impl FloatKind {
    /// The format whose keyword is `name`.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.name() == name)
    }
}
