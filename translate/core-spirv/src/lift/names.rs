//! The names of symbols.

use koine_ir::Op;
use koine_ir::syntax::without_suffix;

/// What the source calls `symbol`, if it gave it a name.
pub(super) fn given_name(symbol: Op<'_>) -> Option<&str> {
    koine_spirv::given_symbol_name(symbol.symbol_name()?.as_str(symbol.context()))
}

/// The same, or else the name that the reader made up.
pub(super) fn name_of(symbol: Op<'_>) -> &str {
    match symbol.symbol_name() {
        Some(name) => without_suffix(name.as_str(symbol.context())),
        None => "",
    }
}
