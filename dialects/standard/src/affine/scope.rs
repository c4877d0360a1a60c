//! Which values may be the dimensions and symbols of a map.
//!
//! A *scope* is the region of a function or a `gpu.launch`. What is defined directly in it, or outside it, is fixed
//! for all its loops.

use super::{Apply, DelinearizeIndex, For, LinearizeIndex, Parallel};
use crate::common::{Shaped, constant_integer};
use crate::{gpu, memref, tensor};
use koine_ir::definition::{Effects, Traits};
use koine_ir::interfaces::Inlinable;
use koine_ir::verify::Scope;
use koine_ir::{Block, Diagnostic, Op, Type, Value, ValueId, Values};
use rustc_hash::FxHashSet;

/// The op can leave its function for the top of another scope, or for anywhere if it uses nothing of its own scope.
pub(super) const NEEDS_SCOPE: Inlinable = Inlinable {
    at: |op, call| {
        let is_movable = |value: Value<'_>| {
            value.ty() != Type::INDEX || value.constant().is_some() || is_counter(value)
        };
        call.block().is_some_and(is_scope) || op.operands().all(is_movable)
    },
};

/// An op that is not registered may be a function of some other dialect.
fn is_scope(block: Block<'_>) -> bool {
    match block.region().and_then(|region| region.op()) {
        Some(owner) => owner.def().is_none() || owner.is(gpu::Launch::DEF),
        None => true,
    }
}

/// The block of the nearest scope that `block` is in.
fn scope_around(mut block: Block<'_>) -> Block<'_> {
    while !is_scope(block)
        && let Some(outer) = block.region().and_then(|region| region.op()?.block())
    {
        block = outer;
    }
    block
}

/// Whether `value`, which `user` can see, is defined at the top of the scope of `user` or outside it.
fn is_top_level(value: Value<'_>, user: Op<'_>) -> bool {
    let (Some(defined), Some(used)) = (value.block(), user.block()) else {
        return true;
    };
    is_scope(defined) || scope_around(defined).region() != scope_around(used).region()
}

fn is_counter(value: Value<'_>) -> bool {
    let owner = value.block().and_then(|block| block.region()?.op());
    value.defining_op().is_none()
        && owner.is_some_and(|owner| {
            owner.is(Parallel::DEF) || owner.is(For::DEF) && value.position() == 0
        })
}

fn is_dim(op: Op<'_>) -> bool {
    op.is(memref::Dim::DEF) || op.is(tensor::Dim::DEF)
}

/// The values below the top of a scope that have been found to be symbols or dimensions.
/// With these, a chain of values is followed once, however many ops use it.
#[derive(Default)]
struct Proven {
    symbols: FxHashSet<ValueId>,
    dimensions: FxHashSet<ValueId>,
}

impl Proven {
    fn is_symbol(&mut self, value: Value<'_>, user: Op<'_>) -> bool {
        let is_symbol = self.follow_symbol(value, user);
        if !is_symbol {
            self.symbols.clear();
        }
        is_symbol
    }

    fn is_dimension(&mut self, value: Value<'_>, user: Op<'_>) -> bool {
        let is_dimension = is_counter(value) || self.follow_dimension(value, user);
        if !is_dimension {
            self.dimensions.clear();
        }
        is_dimension
    }

    /// It notes each value as it meets it, so after a failure the notes are wrong.
    fn follow_symbol(&mut self, value: Value<'_>, user: Op<'_>) -> bool {
        let mut pending = vec![value];
        while let Some(value) = pending.pop() {
            if value.ty() != Type::INDEX {
                return false;
            }
            if is_top_level(value, user) || !self.symbols.insert(value.id()) {
                continue;
            }
            let Some(op) = value.defining_op() else {
                return false;
            };
            if is_dim(op) {
                if !add_size_source(op, user, &mut pending) {
                    return false;
                }
            } else if op.effects() == Effects::PURE {
                pending.extend(op.operands());
            } else if !op.has(Traits::CONSTANT) {
                return false;
            }
        }
        true
    }

    fn follow_dimension(&mut self, value: Value<'_>, user: Op<'_>) -> bool {
        let mut pending = vec![value];
        while let Some(value) = pending.pop() {
            if is_counter(value) || is_top_level(value, user) || !self.dimensions.insert(value.id())
            {
                continue;
            }
            let affine = [Apply::DEF, DelinearizeIndex::DEF, LinearizeIndex::DEF];
            match value.defining_op() {
                Some(op) if affine.iter().any(|def| op.is(def)) => pending.extend(op.operands()),
                _ if self.is_symbol(value, user) => {}
                _ => return false,
            }
        }
        true
    }
}

/// Whether `value` is fixed for the whole scope of `user`.
pub(super) fn is_symbol(value: Value<'_>, user: Op<'_>) -> bool {
    Proven::default().is_symbol(value, user)
}

/// Adds the value that the size which `dim` asks for was made from, if it needs one. False if that is not known.
fn add_size_source<'a>(dim: Op<'a>, user: Op<'_>, sources: &mut Vec<Value<'a>>) -> bool {
    let (Some(mut shaped), Some(index)) = (dim.operands().get(0), dim.operands().get(1)) else {
        return false;
    };
    if is_top_level(shaped, user) {
        return true;
    }
    let Some(index) = constant_integer(index).and_then(|index| usize::try_from(index).ok()) else {
        return false;
    };
    if let Some(cast) = memref::Cast::defining(shaped) {
        shaped = cast.operand(0);
    }
    let sizes = match shaped.defining_op() {
        Some(op) if op.is(memref::Alloc::DEF) => op.operand_group(0),
        Some(op) if op.is(memref::View::DEF) || op.is(memref::SubView::DEF) => op.operand_group(2),
        _ => return false,
    };
    let dimensions = Shaped::of_value(shaped).sizes();
    let Some(size) = dimensions.get(index) else {
        return false;
    };
    if size.is_none() {
        let before = dimensions[..index].iter().filter(|size| size.is_none());
        sources.extend(sizes.get(before.count()));
    }
    true
}

/// Whether `value` is an affine function of symbols and of the counters of affine loops, and no symbol itself.
pub(super) fn is_only_dimension(value: Value<'_>, user: Op<'_>, scope: &Scope<'_>) -> bool {
    scope.with_notes(|proven: &mut Proven| {
        !proven.is_symbol(value, user) && proven.is_dimension(value, user)
    })
}

/// Checks that `values` are so many `dimensions`, and then so many `symbols`.
pub(super) fn verify_inputs(
    op: Op<'_>,
    scope: &Scope<'_>,
    values: Values<'_>,
    dimensions: u32,
    symbols: u32,
) -> Result<(), Diagnostic> {
    expect_input_count(op, &values, dimensions, symbols)?;
    for (position, value) in values.enumerate() {
        let is_wanted_as_dimension = position < dimensions as usize;
        let mistake = if value.ty() != Type::INDEX {
            "takes only `index` values as the inputs of a map"
        } else if is_wanted_as_dimension
            && !scope.with_notes(|proven: &mut Proven| proven.is_dimension(value, op))
        {
            "has a dimension that does not follow from the counters of affine loops and from symbols"
        } else if !is_wanted_as_dimension
            && !scope.with_notes(|proven: &mut Proven| proven.is_symbol(value, op))
        {
            "has a symbol that is not fixed for the whole nest of loops"
        } else {
            continue;
        };
        return Err(op
            .error(mistake)
            .with_label(value.location(), "it is defined here"));
    }
    Ok(())
}

/// Checks that there is a value for each input of a map.
pub(super) fn expect_input_count(
    op: Op<'_>,
    values: &Values<'_>,
    dimensions: u32,
    symbols: u32,
) -> Result<(), Diagnostic> {
    let wanted = dimensions as usize + symbols as usize;
    let found = values.len();
    op.require(
        found == wanted,
        format_args!("needs a value for each of {wanted} dimensions and symbols, but has {found}"),
    )
}
