//! The ub dialect: poison, and places that are never reached.

use koine_ir::interfaces::Exit;
use koine_ir::{Attr, Context, attrs, dialect, ops};

dialect! {
    /// Poison, and places that are never reached.
    pub DIALECT = "ub" { ops(Poison, Unreachable), attrs(PoisonAttr), constants(crate::arith::build_constant), open() }
}

attrs! {
    /// The value of poison.
    pub PoisonAttr = "ub.poison"() {}
}

ops! {
    /// Gives a value that must not decide anything. Whatever is computed from it is poison too.
    pub Poison = "ub.poison"() -> (result) {
        properties(value: PoisonAttr = PoisonAttr {}),
        traits(CONSTANT),
        effects(PURE),
        format("attr-dict (`<` $value^ `>`)? `:` type($result)"),
    }

    /// Ends a block that control never reaches.
    pub Unreachable = "ub.unreachable"() {
        traits(TERMINATOR),
        format("attr-dict"),
        implements(Exit::NOWHERE),
    }
}

/// `#ub.poison`
pub fn poison_attr(context: &Context) -> Attr {
    PoisonAttr {}.build(context)
}

/// Whether a constant is poison.
pub fn is_poison(context: &Context, constant: Attr) -> bool {
    PoisonAttr::of(context, constant).is_some()
}
