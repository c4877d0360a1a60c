//! Takes each op of one body through a conversion.

use super::{Conversion, Converter, casts};
use crate::dialects::builtin::UnrealizedConversionCast as Cast;
use crate::transform::Rewriter;
use crate::{Diagnostic, Module, Op, OpId};

/// How many rules may lead from an op of the input to a legal one.
const LONGEST_CHAIN: usize = 32;

pub(super) fn convert_body(
    conversion: &Conversion<'_>,
    rewriter: &mut Rewriter<'_>,
) -> Result<(), Diagnostic> {
    let ops = rewriter.ops();
    let first_new = rewriter.body().op_capacity();
    let mut converter = Converter {
        conversion,
        rewriter,
    };
    retype_blocks(&mut converter, &ops);
    let mut pending: Vec<_> = ops.into_iter().rev().map(|op| (op, 0)).collect();
    while let Some((op, chain)) = pending.pop() {
        let is_own_cast = op.index() >= first_new && converter.op(op).is(Cast::DEF);
        if converter.is_erased(op) || is_own_cast || conversion.is_kept(converter.op(op)) {
            continue;
        }
        converter.before(op);
        if conversion.is_illegal(converter.op(op)) {
            let first_built = converter.body().op_capacity();
            apply_rule(&mut converter, op, chain)?;
            pending.extend(
                converter
                    .body()
                    .ops_since(first_built)
                    .rev()
                    .map(|built| (built, chain + 1)),
            );
        } else if !conversion.types.is_empty() {
            converter.retype_op(op);
        }
    }
    casts::reconcile(&mut converter, first_new)
}

/// The top-level op is in no block, so only its attributes can change: the type of a function, say.
pub(super) fn convert_top(
    conversion: &Conversion<'_>,
    module: &mut Module,
) -> Result<(), Diagnostic> {
    let (context, body, top) = module.parts_mut();
    for op in [top]
        .into_iter()
        .chain(body.ops_inside(top))
        .map(|op| body.op(context, op))
    {
        op.require(
            !conversion.is_illegal(op),
            "must be inside a module to be converted",
        )?;
    }
    if !conversion.is_kept(body.op(context, top)) {
        Converter {
            conversion,
            rewriter: &mut Rewriter::new(context, body),
        }
        .retype_attrs(top);
    }
    Ok(())
}

fn retype_blocks(converter: &mut Converter<'_, '_>, ops: &[OpId]) {
    let is_converted = |owner: Op<'_>| !converter.conversion.is_kept(owner);
    let roots = converter
        .body()
        .roots()
        .iter()
        .copied()
        .filter(|_| converter.owner().is_none_or(is_converted));
    let owners = ops
        .iter()
        .filter(|&&op| converter.body().inner(op).is_none())
        .map(|&op| converter.op(op));
    let nested = owners
        .filter(|&op| is_converted(op))
        .flat_map(Op::regions)
        .map(|region| region.id());
    let blocks: Vec<_> = roots
        .chain(nested)
        .flat_map(|region| converter.body().block_ids(region))
        .collect();
    for block in blocks {
        converter.retype_arguments(block);
    }
}

fn apply_rule(converter: &mut Converter<'_, '_>, op: OpId, chain: usize) -> Result<(), Diagnostic> {
    let conversion = converter.conversion;
    let view = converter.op(op);
    let rule = conversion
        .rules
        .get(view.name())
        .ok_or_else(|| view.error("is not legal here, and no rule converts it"))?;
    view.require(
        chain < LONGEST_CHAIN,
        "is converted without end, because the rules lead back to it",
    )?;
    rule(converter, op)?;
    let is_left = !converter.is_erased(op) && conversion.is_illegal(converter.op(op));
    converter.op(op).require(
        !is_left,
        "is still there after the rule that should convert it",
    )
}
