//! Spells out the builtins that a target lacks, or leaves undefined at their edges.

mod bits;
mod math;
mod packing;
mod resources;

use super::support::{has_defined_edges, is_on, rewrite_ops};
use crate::builtins::Builtin;
use koine_ir::transform::{OptionKind, Pass, PassOption, PassOptions, Rewriter};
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

macro_rules! switches {
    ($($name:literal => $polyfill:path, $summary:literal;)*) => {
        const OPTIONS: &[PassOption] = &[$(PassOption::new($name, OptionKind::Flag, $summary)),*];
        const POLYFILLS: &[Polyfill] = &[$($polyfill),*];
    };
}

// What a polyfill builds is offered to those below it.
switches! {
    "sample-clamp-to-edge" => resources::sample_clamp_to_edge, "`texture_sample_base_clamp_to_edge` clamps, then samples.";
    "workgroup-uniform-load" => resources::workgroup_uniform_load, "`workgroup_uniform_load` becomes barriers and a load.";
    "pack-normalized" => packing::normalized, "Packing `snorm` and `unorm` rounds a tie upward.";
    "dot-4x8-packed" => packing::dot, "Dot products of packed bytes unpack them first.";
    "pack-4x8" => packing::bytes, "Packing and unpacking integer bytes become shifts.";
    "pack-bits" => packing::bits, "Packing and unpacking that keep every bit become bitcasts.";
    "integer-dot" => math::integer_dot, "`dot` of integers becomes products and sums.";
    "smoothstep" => math::smoothstep, "`smoothstep` becomes its formula, which allows edges in any order.";
    "step" => math::step, "`step` becomes a comparison, which a NaN fails.";
    "saturate" => math::saturate, "`saturate` becomes `min` and `max`.";
    "clamp" => math::clamp, "`clamp` becomes `min` and `max`, which allow bounds in any order.";
    "reciprocal" => math::reciprocal, "`reciprocal` becomes a division.";
    "flags" => bits::flags, "The integer flags become comparisons.";
    "count-leading-zeros" => bits::count_leading_zeros, "`count_leading_zeros` uses `first_leading_bit`.";
    "count-trailing-zeros" => bits::count_trailing_zeros, "`count_trailing_zeros` uses `first_trailing_bit`.";
    "bit-fields" => bits::fields, "The field of `extract_bits` and `insert_bits` is cut off at the width first.";
    "bit-widths" => bits::widths, "Finding, counting, reversing and fields of bits are worked out in 32 bits.";
}

/// The switches for builtins that every target has, but defines less far than core.
const GUARDS: [&str; 5] = [
    "pack-normalized",
    "smoothstep",
    "step",
    "clamp",
    "bit-fields",
];

/// `--builtin-polyfill`
pub static BUILTIN_POLYFILL: Pass = Pass::new(
    "builtin-polyfill",
    "Spells out builtins in simpler ops. With no options, every switch is on.",
    run,
)
.options(OPTIONS);

fn run(module: &mut Module, options: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    let switches = OPTIONS.iter().zip(POLYFILLS);
    let is_wanted =
        |name| is_on(options, name) && (has_defined_edges(module) || !GUARDS.contains(&name));
    let chosen: Vec<_> = switches
        .filter(|(option, _)| is_wanted(option.name()))
        .map(|(_, &chosen)| chosen)
        .collect();
    rewrite_ops(module, |rewriter, op| expand(rewriter, op, &chosen))
}

fn expand(rewriter: &mut Rewriter<'_>, op: OpId, polyfills: &[Polyfill]) {
    let Some(builtin) = Builtin::of(rewriter.op(op)) else {
        return;
    };
    let operands: SmallVec<[_; 4]> = rewriter.op(op).operands().ids().collect();
    let previous = rewriter.op(op).previous().map(|previous| previous.id());
    rewriter.before(op);
    for (index, polyfill) in polyfills.iter().enumerate() {
        let Some(value) = polyfill(
            rewriter,
            &Site {
                op,
                builtin,
                operands: &operands,
            },
        ) else {
            continue;
        };
        let earlier =
            std::iter::successors(rewriter.op(op).previous(), |op| op.previous()).map(|op| op.id());
        let built: Vec<_> = earlier.take_while(|&op| Some(op) != previous).collect();
        rewriter.replace(op, [value]);
        for op in built {
            expand(rewriter, op, &polyfills[index + 1..]);
        }
        return;
    }
}
