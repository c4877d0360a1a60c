//! What threads do together.

use super::syntax::GAP;
use crate::common::checks::expect_arguments;
use crate::common::constraints::{I1, I32, POWER_OF_TWO, VECTOR, is_float, is_signless};
use crate::common::syntax::print_stray_space;
use crate::common::{Shaped, element_type};
use crate::vector::CombiningKind;
use koine_ir::declare::Flag;
use koine_ir::definition::{Directive, TypeConstraint};
use koine_ir::verify::expect_types;
use koine_ir::{Attr, Context, Diagnostic, Op, Type};

koine_ir::enums! {
    /// A way to combine the values of threads. Each is the `arith` op of that name.
    pub ReduceKind = "gpu.all_reduce_op".unbracketed() {
        Add as "add", Mul as "mul", MinUI as "minui", MinSI as "minsi", MinNumF as "minnumf",
        MaxUI as "maxui", MaxSI as "maxsi", MaxNumF as "maxnumf", And as "and", Or as "or", Xor as "xor",
        MinimumF as "minimumf", MaximumF as "maximumf",
    }

    /// The lane that a shuffle reads from.
    pub ShuffleMode = "gpu.shuffle_mode".unbracketed() {
        /// This one, with the bits of the offset flipped.
        Xor as "xor",
        /// This one plus the offset.
        Down as "down",
        /// This one less the offset.
        Up as "up",
        /// The offset itself.
        Index as "idx",
    }

    /// The lane that a broadcast reads from.
    pub BroadcastType = "gpu.broadcast".unbracketed() { FirstActiveLane as "first_active_lane", SpecificLane as "specific_lane" }
}

impl ReduceKind {
    /// The same way to combine, as the vector dialect names it.
    pub fn combining(self) -> CombiningKind {
        CombiningKind::from_value(self.value()).expect("both list the same cases")
    }
}

fn is_number(context: &Context, ty: Type) -> bool {
    is_signless(context, ty) || is_float(context, ty)
}

pub(super) const NUMBER: TypeConstraint =
    TypeConstraint::new("a signless integer or a float", is_number);
const LANES: TypeConstraint = TypeConstraint::new(
    "a signless integer or a float, or a fixed row of them",
    |context, ty| {
        let is_row = |vector: Shaped<'_>| {
            VECTOR.allows(context, ty) && vector.rank() == 1 && !vector.is_scalable()
        };
        is_number(context, element_type(context, ty)) && Shaped::of(context, ty).is_none_or(is_row)
    },
);

/// `custom<Kind>($op)`, which may be left out.
const KIND: Directive = Directive::over_parts(
    "Kind",
    |parser, _, parts| {
        if parser.at_enumerant(ReduceKind::DEF) {
            parts[0].attr = Some(Attr::enumerant(
                parser.context(),
                ReduceKind::DEF,
                parser.enumerant(ReduceKind::DEF)?,
            ));
        }
        Ok(())
    },
    |printer, op, parts| {
        print_stray_space(printer);
        if let Some(kind) = parts[0]
            .attr
            .and_then(|kind| kind.as_enum(op.context(), ReduceKind::DEF))
        {
            printer.text(" ").enumerant(ReduceKind::DEF, kind);
        }
    },
);

koine_ir::ops! {
    /// Waits for all the threads of the block, which then see what each other has written.
    pub Barrier = "gpu.barrier"() {
        effects(READ | WRITE | CONVERGENT),
        format("attr-dict"),
        rewrite(|rewriter, op| {
            Barrier::of(rewriter.op(op).previous()?)?;
            rewriter.erase(op);
            Some(())
        }),
    }

    /// Gives the value of another lane, and whether that lane is among the first `width`. Just those must run it.
    pub Shuffle = "gpu.shuffle"(value: LANES, offset: I32, width: I32) -> (result = value, valid: I1 = _) {
        properties(mode: ShuffleMode),
        effects(CONVERGENT), result_names(&["shuffleResult", "valid"]),
        format("`` custom<Gap>() $mode $value `,` $offset `,` $width attr-dict `:` type($value)"), directives(&[GAP]),
    }

    /// Gives the value of the lane that is `offset` further round the first `width`, and whether this lane is among those.
    pub Rotate = "gpu.rotate"(value: LANES) -> (result = value, valid: I1 = _) {
        properties(offset: i32, width: i32 where POWER_OF_TWO),
        effects(CONVERGENT), result_names(&["rotateResult", "valid"]),
        format("$value `,` $offset `,` $width attr-dict `:` type($value)"),
        verify_types(|op| op.require((0..op.width()).contains(&op.offset()), "needs an offset from 0 up to its width")),
    }

    /// Gives every lane the value of one.
    pub SubgroupBroadcast = "gpu.subgroup_broadcast"(value, optional lane: I32) -> (result = value) {
        properties(broadcast_type: BroadcastType),
        effects(CONVERGENT),
        format("$value `,` `` custom<Gap>() $broadcast_type ($lane^)? attr-dict `:` type($result)"), directives(&[GAP]),
        verify_types(|op| {
            let is_specific = op.broadcast_type() == BroadcastType::SpecificLane;
            op.require(op.lane().is_some() == is_specific, "takes a lane exactly if it is `specific_lane`")
        }),
    }

    /// Combines the values of a subgroup, or of each cluster of lanes that are a stride apart. `uniform` promises that
    /// all its lanes run the op, or none.
    pub SubgroupReduce = "gpu.subgroup_reduce"(value: LANES) -> (result = value) {
        properties(kind as "op": ReduceKind, uniform: Flag, cluster_size: Option<i32> where POWER_OF_TWO, cluster_stride: i32 where POWER_OF_TWO = 1),
        effects(CONVERGENT), directives(&[KIND]),
        format(
            "`` custom<Kind>($op) $value (`uniform` $uniform^)? (`cluster` `(` `size` `=` $cluster_size^ (`,` `stride` `=` $cluster_stride^)? `)`)? \
             attr-dict `:` functional-type(operands, results)"
        ),
        verify_types(|op| {
            op.require(op.cluster_stride() == 1 || op.cluster_size().is_some(), "has a stride, so it needs the size of a cluster")?;
            op.kind().combining().expect_for(*op, element_type(op.context(), op.value().ty()))
        }),
    }

    /// Combines the values of a block, in a way that it names or that its region computes. `uniform` promises that all
    /// its threads run the op, or none.
    pub AllReduce = "gpu.all_reduce"(value: NUMBER) -> (result = value) {
        properties(kind as "op": Option<ReduceKind>, uniform: Flag),
        regions(body), traits(ISOLATED), directives(&[KIND]),
        format("`` custom<Kind>($op) $value (`uniform` $uniform^)? $body attr-dict `:` functional-type(operands, results)"),
        verify_regions(|op, _| verify_all_reduce(op)),
    }

    /// Ends the region of a `gpu.all_reduce` or a `gpu.warp_execute_on_lane_0`, and gives it values.
    pub Yield = "gpu.yield"(variadic values) {
        traits(TERMINATOR | SPECULATABLE), effects(PURE),
        format("attr-dict ($values^ `:` type($values))?"),
    }
}

fn verify_all_reduce(op: AllReduce<'_>) -> Result<(), Diagnostic> {
    let ty = op.value().ty();
    op.require(
        op.kind().is_some() == op.body().entry().is_none(),
        "needs either a way to combine or a region",
    )?;
    if let Some(kind) = op.kind() {
        return kind.combining().expect_for(*op, ty);
    }
    expect_arguments(*op, op.body(), [ty; 2].into_iter())?;
    let yields: Vec<Op<'_>> = op.children().filter(|inner| inner.is(Yield::DEF)).collect();
    op.require(!yields.is_empty(), "needs a `gpu.yield` in its region")?;
    for end in yields {
        expect_types(
            end,
            "its operands",
            end.operands().types(),
            [ty].into_iter(),
        )?;
    }
    Ok(())
}
