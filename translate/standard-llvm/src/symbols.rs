//! What the symbols of a module are called in LLVM IR, where some names are taken.

use crate::code::{OWN_PREFIX, symbol};
use koine_ir::dialects::func;
use koine_ir::syntax::function::signature;
use koine_ir::{Context, Op, Text, Type};
use koine_standard::memref;
use rustc_hash::FxHashSet;

/// The functions of the C library that ops become calls of, here or in LLVM. A module may have its own meaning for them.
const RESERVED: &[&str] = &[
    "malloc", "calloc", "free", "memcpy", "memmove", "memset", "printf", "puts", "putchar",
    "fflush", "abort",
];

/// The same among the functions on floats, each of which also comes with an `f` after its name.
#[rustfmt::skip]
const RESERVED_MATH: &[&str] = &[
    "acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt", "ceil", "cos", "cosh",
    "erf", "erfc", "exp", "exp10", "exp2", "expm1", "floor", "fma", "fmax", "fmin", "fmod", "ldexp",
    "log", "log10", "log1p", "log2", "pow", "round", "roundeven", "sin", "sincos", "sinh", "sqrt",
    "tan", "tanh", "trunc",
];

fn is_reserved(name: &str) -> bool {
    RESERVED.contains(&name)
        || RESERVED_MATH.contains(&name)
        || name
            .strip_suffix('f')
            .is_some_and(|stem| RESERVED_MATH.contains(&stem))
}

/// What each symbol is called in LLVM IR.
pub(crate) struct Symbols<'c> {
    context: &'c Context,
    /// Those whose own names are needed for something else.
    renamed: FxHashSet<Text>,
}

impl Symbols<'_> {
    pub(crate) fn name(&self, name: Text) -> String {
        let bytes = name.as_bytes(self.context);
        if self.renamed.contains(&name) {
            symbol(&[OWN_PREFIX.as_bytes(), b"own.", bytes].concat())
        } else {
            symbol(bytes)
        }
    }
}

pub(crate) fn is_private(op: Op<'_>) -> bool {
    func::Func::SYM_VISIBILITY_KEY
        .get(op)
        .is_some_and(|visibility| visibility.as_str(op.context()) != "public")
}

/// Whether `op` is a `@main` that C could not start a program with.
pub(crate) fn needs_starter(op: Op<'_>) -> bool {
    let is_main = op
        .symbol_name()
        .is_some_and(|name| name.as_str(op.context()) == "main");
    let is_defined = op.regions().any(|region| region.entry().is_some());
    is_main
        && is_defined
        && signature(op)
            .is_some_and(|(inputs, results)| inputs.is_empty() && results != [Type::I32])
}

pub(crate) fn symbols<'c>(context: &'c Context, ops: &[Op<'_>]) -> Symbols<'c> {
    let mut renamed = FxHashSet::default();
    for &op in ops {
        let Some(name) = op.symbol_name() else {
            continue;
        };
        let text = name.as_str(context);
        let is_declaration = op.is(func::Func::DEF) && op.region(0).entry().is_none();
        // A function called `exp` must not take the place of the one that `math.exp` becomes.
        let may_clash = is_private(op)
            || is_reserved(text)
            || text.starts_with(OWN_PREFIX)
            || text.starts_with("llvm.");
        if needs_starter(op)
            || may_clash && !is_declaration && text != "main" && !is_external_global(op)
        {
            renamed.insert(name);
        }
    }
    Symbols { context, renamed }
}

fn is_external_global(op: Op<'_>) -> bool {
    memref::Global::of(op).is_some_and(|global| global.initial_value().is_none())
}
