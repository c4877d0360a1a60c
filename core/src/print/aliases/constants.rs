//! Finds the constants that would fill the text if each use spelled them out.

use crate::definition::{CONSTANT_VALUE, Traits};
use crate::limits::with_stack;
use crate::{Attr, AttrKind, Context, Module, Node};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// A constant of up to this many parts is always spelled out. A 4x4 matrix is one.
const SMALL: u32 = 24;
/// How many parts the repeats of one constant may add to the text.
const MOST_REPEATED_PARTS: u64 = 256;

type Uses = IndexMap<Attr, u64, FxBuildHasher>;

/// The large constants that are used often, in order of first use.
pub(super) fn repeated_constants(module: &Module) -> Vec<Attr> {
    let context = module.context();
    if !context.attrs().any(|attr| is_large_constant(context, attr)) {
        return Vec::new();
    }
    let mut uses = Uses::default();
    module.top().walk(&mut |op| {
        if op.has(Traits::CONSTANT)
            && let Some(value) = op.attr(CONSTANT_VALUE)
        {
            count(context, value, &mut uses);
        }
        for entry in op.other_attrs() {
            count(context, entry.value, &mut uses);
        }
    });
    let mut repeated = Vec::new();
    for (attr, count) in uses {
        let repeated_parts = (count - 1) * u64::from(Node::from(attr).expanded_size(context));
        if repeated_parts > MOST_REPEATED_PARTS {
            repeated.push(attr);
        }
    }
    repeated
}

fn is_large_constant(context: &Context, attr: Attr) -> bool {
    matches!(
        attr.kind(context),
        AttrKind::Array(_) | AttrKind::Dense { .. }
    ) && Node::from(attr).expanded_size(context) > SMALL
}

/// Counts one use of `attr`. What is inside it counts only the first time.
fn count(context: &Context, attr: Attr, uses: &mut Uses) {
    if !is_large_constant(context, attr) {
        return;
    }
    let total = uses.entry(attr).or_default();
    *total += 1;
    if *total == 1 {
        for &item in attr.as_array(context).unwrap_or(&[]) {
            with_stack(|| count(context, item, uses));
        }
    }
}
