//! The numbers that the reader and the writer must agree on.

use koine_ir::affine::{AffineExpr, AffineMap};
use koine_ir::{FloatKind, Signedness};

pub(super) const MAGIC: &[u8] = b"ML\xefR";

/// The version that is written, and the newest that is read.
pub(super) const VERSION: u64 = 6;

/// The version in which each feature came.
pub(super) mod since {
    pub(crate) const DIALECT_VERSIONS: u64 = 1;
    pub(crate) const NESTED_SECTIONS: u64 = 2;
    pub(crate) const USE_ORDERS: u64 = 3;
    pub(crate) const OP_NAME_COUNT: u64 = 4;
    pub(crate) const OPTIONAL_ARGUMENT_LOCATIONS: u64 = 4;
    pub(crate) const PROPERTIES: u64 = 5;
    pub(crate) const INLINE_SEGMENTS: u64 = 6;
}

/// The bits of the byte that says which parts an op has.
pub(super) mod has {
    pub(crate) const ATTRIBUTES: u8 = 1 << 0;
    pub(crate) const RESULTS: u8 = 1 << 1;
    pub(crate) const OPERANDS: u8 = 1 << 2;
    pub(crate) const SUCCESSORS: u8 = 1 << 3;
    pub(crate) const REGIONS: u8 = 1 << 4;
    pub(crate) const USE_ORDERS: u8 = 1 << 5;
    pub(crate) const PROPERTIES: u8 = 1 << 6;
    pub(crate) const UNKNOWN: u8 = 1 << 7;
}

pub(super) const BUILTIN: &str = "builtin";

/// A dialect that no op belongs to, so MLIR never loads it. Its version data holds what the format
/// has no place for. No real dialect has a dot in its name.
pub(super) const EXTRAS: &str = "koine.extras";
pub(super) const EXTRAS_VERSION: u64 = 1;

/// The bit of a section's id that says that an alignment and padding follow its length.
pub(super) const IS_ALIGNED: u8 = 1 << 7;
pub(super) const PADDING: u8 = 0xcb;

/// The extent that stands for `?`.
pub(super) const DYNAMIC: i64 = i64::MIN;

/// By the low two bits of an integer type.
pub(super) const SIGNEDNESSES: [Signedness; 3] = [
    Signedness::Signless,
    Signedness::Signed,
    Signedness::Unsigned,
];

/// The floats that have a code. The others are stored as text.
pub(super) const FLOATS: [(TypeCode, FloatKind); 6] = [
    (TypeCode::BF16, FloatKind::BF16),
    (TypeCode::F16, FloatKind::F16),
    (TypeCode::F32, FloatKind::F32),
    (TypeCode::F64, FloatKind::F64),
    (TypeCode::F80, FloatKind::F80),
    (TypeCode::F128, FloatKind::F128),
];

/// The layout that a memref has if it names none.
pub(super) fn identity_map(rank: usize) -> AffineMap {
    let dimensions = rank as u32;
    AffineMap {
        dimensions,
        symbols: 0,
        results: (0..dimensions).map(AffineExpr::Dimension).collect(),
    }
}

/// An enumeration whose cases are stored as their positions.
pub(super) trait Code: Copy + 'static {
    /// What it is, for messages.
    const NOUN: &str;
    const ALL: &[Self];

    fn number(self) -> u8;
}

macro_rules! codes {
    ($($(#[$doc:meta])* $name:ident $noun:literal { $($case:ident),* $(,)? })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum $name { $($case),* }

        impl Code for $name {
            const NOUN: &str = $noun;
            const ALL: &[Self] = &[$(Self::$case),*];

            fn number(self) -> u8 {
                self as u8
            }
        }
    )*};
}

codes! {
    Section "section" {
        Strings, Dialects, Entries, EntrySizes, Ops, Resources, ResourceSizes, DialectVersion, Properties,
    }

    ResourceCode "kind of resource" { Blob, Bool, String }

    AttrCode "kind of builtin attribute" {
        Array, Dictionary, String, TypedString, Symbol, NestedSymbol, Type, Unit, Integer, Float, CallSite, FilePoint,
        Fused, FusedWithMetadata, NamedLocation, UnknownLocation, DenseResource, DenseArray, Dense, DenseStrings,
        Sparse, Distinct, FileRange,
    }

    TypeCode "kind of builtin type" {
        Integer, Index, Function, BF16, F16, F32, F64, F80, F128, Complex, MemRef, MemRefInSpace, None, Tensor,
        EncodedTensor, Tuple, UnrankedMemRef, UnrankedMemRefInSpace, UnrankedTensor, Vector, ScalableVector,
    }

    /// An entry of the [`EXTRAS`] dialect: a type or attribute whose text would be too long.
    SharedCode "kind of shared entry" { Dialect, Identified, Typed }

    ParamCode "kind of parameter" { Absent, Int, Enum, Text, Type, Attr, List }
}
