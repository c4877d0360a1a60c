//! Spells out the builtins that a target lacks, or leaves undefined at their edges.

mod bits;
mod math;
mod packing;
mod resources;

use super::support::{has_defined_edges, rewrite_ops};
use crate::builtins::Builtin;
use Purpose::{Edges, Missing};
use koine_ir::transform::{Pass, PassOptions, Rewriter};
use koine_ir::{Builder, Diagnostic, Module, OpId, ValueId};
use smallvec::SmallVec;

/// One use of a builtin.
struct Site<'a> {
    op: OpId,
    builtin: Builtin,
    operands: &'a [ValueId],
}

/// Builds what replaces the builtin, or builds nothing if it does not apply.
type Polyfill = fn(&mut Builder<'_>, &Site<'_>) -> Option<ValueId>;

/// Why a target needs a polyfill.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// It lacks the builtin.
    Missing,
    /// It has the builtin, but defines less of it than core does.
    Edges,
}

koine_ir::pass_options! {
    /// Which builtins [`BUILTIN_POLYFILL`] spells out.
    pub BuiltinPolyfills {
        /// `texture_sample_base_clamp_to_edge` clamps, then samples.
        sample_clamp_to_edge as "sample-clamp-to-edge": bool,
        /// `workgroup_uniform_load` becomes barriers and a load.
        workgroup_uniform_load as "workgroup-uniform-load": bool,
        /// Packing `snorm` and `unorm` rounds a tie upward.
        pack_normalized as "pack-normalized": bool,
        /// Dot products of packed bytes unpack them first.
        dot_4x8_packed as "dot-4x8-packed": bool,
        /// Packing and unpacking integer bytes become shifts.
        pack_4x8 as "pack-4x8": bool,
        /// Packing and unpacking that keep every bit become bitcasts.
        pack_bits as "pack-bits": bool,
        /// `dot` of integers becomes products and sums.
        integer_dot as "integer-dot": bool,
        /// `smoothstep` becomes its formula, which allows edges in any order.
        smoothstep as "smoothstep": bool,
        /// `step` becomes a comparison, which a NaN fails.
        step as "step": bool,
        /// `saturate` becomes `min` and `max`.
        saturate as "saturate": bool,
        /// `clamp` becomes `min` and `max`, which allow bounds in any order.
        clamp as "clamp": bool,
        /// `reciprocal` becomes a division.
        reciprocal as "reciprocal": bool,
        /// The integer flags become comparisons.
        flags as "flags": bool,
        /// `count_leading_zeros` uses `first_leading_bit`.
        count_leading_zeros as "count-leading-zeros": bool,
        /// `count_trailing_zeros` uses `first_trailing_bit`.
        count_trailing_zeros as "count-trailing-zeros": bool,
        /// The field of `extract_bits` and `insert_bits` is cut off at the width first.
        bit_fields as "bit-fields": bool,
        /// Finding, counting, reversing and fields of bits are worked out in 32 bits.
        bit_widths as "bit-widths": bool,
    }
}

/// `--builtin-polyfill`
pub static BUILTIN_POLYFILL: Pass = Pass::new(
    "builtin-polyfill",
    "Spells out builtins in simpler ops. With no options, every switch is on.",
    run,
)
.options(BuiltinPolyfills::OPTIONS);

fn run(module: &mut Module, options: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    let polyfills = choose(options, has_defined_edges(module));
    rewrite_ops(module, |rewriter, op| expand(rewriter, op, &polyfills))
}

/// The polyfills that are asked for, in order: what one builds is offered to those after it.
fn choose(options: &PassOptions, has_defined_edges: bool) -> Vec<Polyfill> {
    let wants_all = *options == PassOptions::default();
    let wanted = BuiltinPolyfills::from(options);
    let mut chosen = Vec::new();
    let mut add = |is_wanted: bool, polyfill: Polyfill, purpose: Purpose| {
        let is_needed = has_defined_edges || purpose == Missing;
        if is_needed && (wants_all || is_wanted) {
            chosen.push(polyfill);
        }
    };
    add(
        wanted.sample_clamp_to_edge,
        resources::sample_clamp_to_edge,
        Missing,
    );
    add(
        wanted.workgroup_uniform_load,
        resources::workgroup_uniform_load,
        Missing,
    );
    add(wanted.pack_normalized, packing::normalized, Edges);
    add(wanted.dot_4x8_packed, packing::dot, Missing);
    add(wanted.pack_4x8, packing::bytes, Missing);
    add(wanted.pack_bits, packing::bits, Missing);
    add(wanted.integer_dot, math::integer_dot, Missing);
    add(wanted.smoothstep, math::smoothstep, Edges);
    add(wanted.step, math::step, Edges);
    add(wanted.saturate, math::saturate, Missing);
    add(wanted.clamp, math::clamp, Edges);
    add(wanted.reciprocal, math::reciprocal, Missing);
    add(wanted.flags, bits::flags, Missing);
    add(
        wanted.count_leading_zeros,
        bits::count_leading_zeros,
        Missing,
    );
    add(
        wanted.count_trailing_zeros,
        bits::count_trailing_zeros,
        Missing,
    );
    add(wanted.bit_fields, bits::fields, Edges);
    add(wanted.bit_widths, bits::widths, Missing);
    chosen
}

fn expand(rewriter: &mut Rewriter<'_>, op: OpId, polyfills: &[Polyfill]) {
    let Some(builtin) = Builtin::of(rewriter.op(op)) else {
        return;
    };
    let operands: SmallVec<[_; 4]> = rewriter.op(op).operands().ids().collect();
    let previous = rewriter.op(op).previous().map(|previous| previous.id());
    let site = Site {
        op,
        builtin,
        operands: &operands,
    };
    rewriter.before(op);
    for (index, polyfill) in polyfills.iter().enumerate() {
        let Some(value) = polyfill(rewriter, &site) else {
            continue;
        };
        let mut built = Vec::new();
        let mut earlier = rewriter.op(op).previous();
        while let Some(new) = earlier
            && Some(new.id()) != previous
        {
            built.push(new.id());
            earlier = new.previous();
        }
        rewriter.replace(op, [value]);
        for new in built {
            expand(rewriter, new, &polyfills[index + 1..]);
        }
        return;
    }
}
