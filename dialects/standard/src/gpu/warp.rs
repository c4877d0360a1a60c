//! `gpu.warp_execute_on_lane_0`

use super::Yield;
use crate::common::Container;
use crate::common::checks::{entry_block, terminator};
use crate::common::constraints::{INDEX, shaped_as};
use crate::common::syntax::{parse_arrow_types, parse_i64, print_arrow_list};
use koine_ir::print::{Hidden, Printer};
use koine_ir::syntax::{OpParser, Parsed};
use koine_ir::{Context, Diagnostic, NewOp, Op, Type, Values};

koine_ir::ops! {
    /// Runs its region on the first lane alone. Each vector that goes in or comes out is whole inside, and outside is
    /// either the same or shared out between `warp_size` lanes.
    pub WarpExecuteOnLane0 = "gpu.warp_execute_on_lane_0"(lane: INDEX, variadic args) -> (variadic results) {
        properties(warp_size: i64),
        regions(body), implicit_terminator(Yield::DEF),
        effects(NESTED | CONVERGENT),
        syntax(parse_warp, print_warp),
        verify_regions(|op, _| {
            verify_shares(op, entry_block(*op, op.body())?.arguments(), op.args())?;
            verify_shares(op, terminator(*op, op.body())?.operands(), op.results())
        }),
    }
}

/// How many values of the type `share` make up one of the type `whole`.
fn share_count(context: &Context, whole: Type, share: Type) -> Option<i64> {
    let whole = shaped_as(context, whole, Container::Vector)?;
    let share = shaped_as(context, share, Container::Vector)?;
    if whole.rank() != share.rank() || whole.element != share.element {
        return None;
    }
    let mut count: i64 = 1;
    for (all, own) in whole.sizes().into_iter().zip(share.sizes()) {
        if all?.checked_rem(own?)? != 0 {
            return None;
        }
        count = count.checked_mul(all? / own?)?;
    }
    Some(count)
}

fn verify_shares(
    op: WarpExecuteOnLane0<'_>,
    inside: Values<'_>,
    outside: Values<'_>,
) -> Result<(), Diagnostic> {
    let context = op.context();
    op.require(
        inside.len() == outside.len(),
        "needs a value inside its region for each one outside",
    )?;
    for (whole, share) in inside.types().zip(outside.types()) {
        if whole != share && share_count(context, whole, share) != Some(op.warp_size()) {
            let whole = whole.display(context);
            let share = share.display(context);
            return Err(op.error(format_args!(
                "cannot share `{whole}` out between {} lanes as `{share}`",
                op.warp_size()
            )));
        }
    }
    Ok(())
}

fn parse_warp<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    parser.expect("(")?;
    let lane = parser.operand()?;
    op.operand(parser.resolve(lane, Type::INDEX)?);
    parser.expect(")")?;
    parser.expect("[")?;
    WarpExecuteOnLane0::WARP_SIZE_KEY.set_on(op, parse_i64(parser)?);
    parser.expect("]")?;
    if parser.eat("args") {
        parser.expect("(")?;
        let args = parser.operands()?;
        parser.expect(":")?;
        let types = parser.types()?;
        op.operands(parser.resolve_all(&args, &types)?);
        parser.expect(")")?;
    }
    op.results(parse_arrow_types(parser)?);
    parser.region(op, &[])?;
    parser.attr_dict(op)
}

fn print_warp(printer: &mut Printer<'_>, op: Op<'_>) {
    let Some(op) = WarpExecuteOnLane0::of(op) else {
        return;
    };
    printer
        .text("(")
        .value(op.lane())
        .text(")[")
        .integer(op.warp_size())
        .text("]");
    if !op.args().is_empty() {
        printer
            .text(" args(")
            .values(op.args())
            .text(" : ")
            .types(op.args().types())
            .text(")");
    }
    print_arrow_list(printer, op.results());
    printer
        .text(" ")
        .region_hiding(op.body(), Hidden::TERMINATOR);
    printer.attr_dict(*op, &[WarpExecuteOnLane0::WARP_SIZE_KEY.name()]);
}
