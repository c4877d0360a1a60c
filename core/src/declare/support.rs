//! What the macros expand to. It is public only so that they work in other crates.

use super::Parameter;
use crate::definition::{OpDef, ParamDef, Traits};
use crate::{Body, Builder, Context, NewOp, Op, OpId, Param, Type};

/// One field of a type or an attribute. Only [`field`] needs a [`Parameter`], so a type that is none gives one error.
#[derive(Debug)]
pub struct Field<T> {
    /// Its definition.
    pub def: ParamDef<'static>,
    /// [`Parameter::read`]
    pub read: fn(&Context, &Param) -> Option<T>,
    /// [`Parameter::write`]
    pub write: fn(&T, &Context) -> Param,
}

/// The field of this name.
pub const fn field<T: Parameter>(name: &'static str) -> Field<T> {
    Field {
        def: ParamDef::typed::<T>(name),
        read: T::read,
        write: T::write,
    }
}

/// A declaration's doc comment, as one string.
#[doc(hidden)]
#[macro_export]
macro_rules! __documentation {
    () => { compile_error!("this declaration needs a doc comment (`/// ...`), which becomes its documentation") };
    ($($doc:literal)+) => { concat!($($doc, "\n"),+).trim_ascii() };
}

/// The start of a doc comment as words for a message: "A colour. It has..." gives "a colour".
#[doc(hidden)]
#[macro_export]
macro_rules! __phrase {
    () => { $crate::__documentation!() };
    ($($doc:literal)+) => {{
        const TEXT: &str = concat!($($doc),+).trim_ascii();
        $crate::declare::support::first_phrase(const { &$crate::declare::support::uncapitalized::<{ TEXT.len() }>(TEXT) })
    }};
}

/// The name of a part, so that `r#type` is called `type`.
#[doc(hidden)]
#[macro_export]
macro_rules! __name {
    ($name:tt $text:literal) => {
        $text
    };
    ($name:tt) => {
        const { $crate::declare::support::without_raw_prefix(stringify!($name)) }
    };
}

pub const fn without_raw_prefix(name: &'static str) -> &'static str {
    match name.as_bytes() {
        [b'r', b'#', ..] => name.split_at(2).1,
        _ => name,
    }
}

pub const fn uncapitalized<const LENGTH: usize>(text: &str) -> [u8; LENGTH] {
    let mut bytes = [0; LENGTH];
    bytes.copy_from_slice(text.as_bytes());
    let starts_with_acronym = LENGTH > 1 && bytes[1].is_ascii_uppercase();
    if LENGTH > 0 && !starts_with_acronym {
        bytes[0].make_ascii_lowercase();
    }
    bytes
}

pub const fn first_phrase(bytes: &'static [u8]) -> &'static str {
    let mut end = 0;
    while !matches!(
        bytes.split_at(end).1,
        [] | [b'.'] | [b'.' | b':' | b',', b' ', ..]
    ) {
        end += 1;
    }
    match std::str::from_utf8(bytes.split_at(end).0) {
        Ok(phrase) => phrase,
        Err(_) => panic!("the text was cut at an ASCII character"),
    }
}

pub use pastey::paste;

/// Whether `op` has the parts that its accessors will read.
pub fn has_parts(op: Op<'_>) -> bool {
    crate::verify::has_parts(op)
}

/// Whether `op` is of `def` and has the parts that its accessors will read.
#[inline(always)]
pub fn has_shape(op: Op<'_>, def: &OpDef) -> bool {
    op.op_name().may_be(def) && crate::verify::is_whole(op, def)
}

/// Gives `op` its empty regions and inserts it. `results` has a list for each result of the
/// definition, or `None` where the definition says what the type is.
pub fn finish(
    builder: &mut Builder<'_>,
    def: &OpDef,
    op: &mut NewOp<'_>,
    results: &[Option<&[Type]>],
) -> OpId {
    match def.infer_results {
        Some(infer) => match infer(&op.inputs(builder.body())) {
            Ok(types) => {
                op.results(types);
            }
            Err(mistake) => panic!("`{}` {mistake}", def.name()),
        },
        None => add_results(builder.body(), def, op, results),
    }
    let count = def
        .region_defs()
        .iter()
        .filter(|region| region.arity == crate::definition::Arity::One)
        .count();
    if def.has(Traits::ISOLATED) {
        op.inner(Body::with_roots(count));
    } else {
        for _ in 0..count {
            op.region(builder.body_mut().create_region());
        }
    }
    builder.insert(op)
}

fn add_results(body: &Body, def: &OpDef, op: &mut NewOp<'_>, results: &[Option<&[Type]>]) {
    for (index, types) in results.iter().enumerate() {
        match types {
            Some(types) => op.results(types.iter().copied()),
            None => match op.implied_result_type(body, def, index, results) {
                Some(ty) => op.result(ty),
                None => panic!(
                    "the type of `{}` of `{}` cannot be worked out",
                    def.result_defs()[index].name,
                    def.name()
                ),
            },
        };
    }
}
