//! Finds what an op's custom syntax shows, and in which order, by running it without printing.

use super::printer::Shared;
use super::{Options, Printer};
use crate::{Node, Op, RegionId};

/// Something that the text of an op holds.
#[derive(Clone, Copy)]
pub(super) enum Mention {
    Data(Node),
    Region(RegionId),
}

/// The types, attributes and regions in the text of `op`.
pub(super) fn mentions(op: Op<'_>, options: Options) -> Vec<Mention> {
    let shared = Shared::uncached(op.context(), options);
    let mut printer = Printer::new(&shared);
    printer.mentions = Some(Vec::new());
    printer.op_without_results(op);
    printer.mentions.unwrap_or_default()
}

impl Printer<'_> {
    /// Notes `mention` if this is a rehearsal, and says whether it is.
    pub(super) fn rehearse(&mut self, mention: Mention) -> bool {
        let Some(mentions) = &mut self.mentions else {
            return false;
        };
        mentions.push(mention);
        true
    }
}
