//! Which names a Metal program may declare.

use koine_ir::NameStyle;
use koine_ir::syntax::given_value_name;
use rustc_hash::FxHashSet;
use std::sync::LazyLock;

/// The keywords of C++ and Metal, and what `metal_stdlib` declares that no rule below covers.
static WORDS: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| include_str!("reserved.txt").split_whitespace().collect());

/// The starts of whole families of functions, types and macros.
const FAMILIES: &[&str] = &[
    "atomic_",
    "memory_order",
    "memory_coherence",
    "thread_scope",
    "simd_",
    "simdgroup_",
    "quad_",
    "pack_",
    "unpack_",
    "texture1d",
    "texture2d",
    "texture3d",
    "texturecube",
    "depth2d",
    "depthcube",
    "METAL_",
    "FLT_",
    "HALF_",
    "DBL_",
    "BFLT_",
    "FP_",
    "M_",
    "TARGET_OS_",
    "CL_",
    "cl_",
];

const SCALARS: &[&str] = &[
    "bool", "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float",
    "double", "bfloat", "llong", "ullong", "quad",
];

/// How a [`Namer`](koine_ir::Namer) makes new names for Metal: `x`, `x_1`, `x_2`.
///
/// It avoids those that the text form would take for names of its own making, as they would be lost there.
pub const STYLE: NameStyle = NameStyle {
    separator: '_',
    first_number: 1,
    is_allowed: |name| is_free(name) && given_value_name(name) == Some(name),
};

/// Whether a program can declare `name` and nothing of Metal's has it.
///
/// An identifier without leading or doubled underscores is free, with few exceptions, once it ends in `_` and a number.
pub fn is_free(name: &str) -> bool {
    let is_identifier = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !name.contains("__");
    is_identifier && !is_reserved(name)
}

fn is_reserved(name: &str) -> bool {
    let is_numbered = name
        .rsplit_once('_')
        .is_some_and(|(_, end)| end.parse::<u64>().is_ok());
    let scalar = name.strip_prefix("packed_").unwrap_or(name);

    WORDS.contains(name)
        || (!is_numbered && FAMILIES.iter().any(|start| name.starts_with(start)))
        || SCALARS
            .iter()
            .any(|start| scalar.strip_prefix(start).is_some_and(is_size))
}

/// Whether `text` follows the name of a scalar in the name of a type, as in `float`, `float4` or `float4x4`.
fn is_size(text: &str) -> bool {
    matches!(
        text.as_bytes(),
        [] | [b'2'..=b'4'] | b"8" | b"16" | [b'2'..=b'4', b'x', b'2'..=b'4']
    )
}
