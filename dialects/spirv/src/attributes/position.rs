//! Where a debug instruction stands in a binary, when an op cannot stand there.
//!
//! A block of the IR has nothing before its arguments or after its terminator. The op stands in the
//! nearest block instead, and an attribute tells the writer where it goes.

use crate::word::{attr_word, word_attr};
use koine_ir::{Attr, NewOp, Op};

const BEFORE_PHIS: &str = "before_phis";
const BEFORE_PARAMETERS: &str = "before_parameters";
const AFTER_TERMINATOR: &str = "after_terminator";

/// Where the instruction of an op goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Position {
    /// Where the op is.
    InPlace,
    /// Before this many of its block's phis.
    BeforePhis(u32),
    /// Before the function's first label, and before this many of its parameters.
    BeforeParameters(u32),
    /// After the terminator of its block.
    AfterTerminator,
}

impl Position {
    pub(crate) const ATTRS: [&'static str; 3] = [BEFORE_PHIS, BEFORE_PARAMETERS, AFTER_TERMINATOR];

    pub(crate) fn of(op: Op<'_>) -> Self {
        let count = |key| attr_word(op.context(), op.attr(key)?);
        if let Some(phis) = count(BEFORE_PHIS) {
            Self::BeforePhis(phis)
        } else if let Some(parameters) = count(BEFORE_PARAMETERS) {
            Self::BeforeParameters(parameters)
        } else if op.attr(AFTER_TERMINATOR).is_some() {
            Self::AfterTerminator
        } else {
            Self::InPlace
        }
    }

    pub(crate) fn add_to(self, op: &mut NewOp<'_>) {
        let context = op.context();
        match self {
            Self::InPlace => op,
            Self::BeforePhis(phis) => op.attr(BEFORE_PHIS, word_attr(context, phis)),
            Self::BeforeParameters(parameters) => {
                op.attr(BEFORE_PARAMETERS, word_attr(context, parameters))
            }
            Self::AfterTerminator => op.attr(AFTER_TERMINATOR, Attr::UNIT),
        };
    }
}
