//! Finds what an op's custom syntax shows, and in which order, by running it without printing.

use super::printer::Shared;
use super::{Options, Printer};
use crate::syntax::print_params;
use crate::{Attr, AttrKind, Context, Node, Op, RegionId};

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

/// The types and attributes in the text of the parameters of `attr`, if a dialect defines it.
pub(super) fn mentions_inside(context: &Context, attr: Attr) -> Option<Vec<Node>> {
    let AttrKind::Dialect { def, params } = attr.kind(context) else {
        return None;
    };
    let shared = Shared::uncached(context, Options::default());
    let mut printer = Printer::new(&shared);
    printer.mentions = Some(Vec::new());
    print_params(&mut printer, def, params);
    let mut nodes = Vec::new();
    for mention in printer.mentions.unwrap_or_default() {
        if let Mention::Data(node) = mention {
            nodes.push(node);
        }
    }
    Some(nodes)
}

impl Printer<'_> {
    /// Prints the attributes of a named argument. MLIR makes no alias for a map that stands only here.
    pub(crate) fn argument_attrs(&mut self, attrs: Attr) -> &mut Self {
        let context = self.context();
        if self.mentions.is_none() {
            return self.attr(attrs);
        }
        for entry in attrs.as_dictionary(context).unwrap_or_default() {
            if entry.value.as_affine_map(context).is_none() {
                self.attr(entry.value);
            }
        }
        self
    }

    /// Notes `mention` if this is a rehearsal, and says whether it is.
    pub(super) fn rehearse(&mut self, mention: Mention) -> bool {
        let Some(mentions) = &mut self.mentions else {
            return false;
        };
        mentions.push(mention);
        true
    }
}
