//! The names of symbols.

use koine_ir::Op;
use koine_ir::syntax::without_suffix;

pub(super) use koine_spirv::given_name;

/// What the source calls `symbol`, or else the name that the reader made up.
pub(super) fn name_of(symbol: Op<'_>) -> &str {
    match symbol.symbol_name() {
        Some(name) => without_suffix(name.as_str(symbol.context())),
        None => "",
    }
}
