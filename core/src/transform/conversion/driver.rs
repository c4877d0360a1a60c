//! Takes each op of one body through a conversion.

use super::{Conversion, Converter, casts};
use crate::dialects::builtin::UnrealizedConversionCast as Cast;
use crate::transform::Rewriter;
use crate::{Diagnostic, InsertPoint, Module, OpId, Region};

/// How many rules may lead from an op of the input to a legal one.
const LONGEST_CHAIN: usize = 32;

/// An op that is yet to be converted.
struct Pending {
    op: OpId,
    /// How many rules have led to it from an op of the input.
    chain: usize,
}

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
    let mut pending = Vec::new();
    for op in ops.into_iter().rev() {
        pending.push(Pending { op, chain: 0 });
    }
    while let Some(Pending { op, chain }) = pending.pop() {
        let is_own_cast = op.index() >= first_new && converter.op(op).is(Cast::DEF);
        if converter.is_erased(op) || is_own_cast || conversion.is_kept(converter.op(op)) {
            continue;
        }
        converter.before(op);
        if conversion.is_illegal(converter.op(op)) {
            let first_built = converter.body().op_capacity();
            apply_rule(&mut converter, op, chain)?;
            for op in converter.body().ops_since(first_built).rev() {
                pending.push(Pending {
                    op,
                    chain: chain + 1,
                });
            }
        } else if !conversion.types.is_empty() {
            converter.retype_op(op);
        }
    }
    casts::reconcile(&mut converter, first_new)
}

/// The top-level op is in no block. It gets one while it is converted, so that a rule can replace it.
pub(super) fn convert_top(
    conversion: &Conversion<'_>,
    module: &mut Module,
) -> Result<(), Diagnostic> {
    let name = module.top().name().to_owned();
    let location = module.top().location();
    let (context, body, top) = module.parts_mut();
    let region = match body.roots().first() {
        Some(&region) => region,
        None => body.add_root(),
    };
    let block = body.add_block(region);
    body.insert(top, InsertPoint::End(block));
    let converted = convert_body(conversion, &mut Rewriter::new(context, body));
    let ops: Vec<OpId> = body.op_ids(block).collect();
    for &op in &ops {
        body.detach(op);
    }
    body.detach_block(block);
    converted?;
    let [new_top] = ops[..] else {
        let message = format!(
            "`{name}` is the top-level op, so it must become one op, not {}",
            ops.len()
        );
        return Err(Diagnostic::error(location, message).with_help("put it inside a module"));
    };
    module.set_top(new_top);
    Ok(())
}

fn retype_blocks(converter: &mut Converter<'_, '_>, ops: &[OpId]) {
    let conversion = converter.conversion;
    let body = converter.body();
    let mut regions = Vec::new();
    if converter
        .owner()
        .is_none_or(|owner| !conversion.is_kept(owner))
    {
        regions.extend(body.roots());
    }
    for &id in ops {
        let op = converter.op(id);
        if body.inner(id).is_none() && !conversion.is_kept(op) {
            regions.extend(op.regions().map(Region::id));
        }
    }
    let blocks: Vec<_> = regions
        .into_iter()
        .flat_map(|region| body.block_ids(region))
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
