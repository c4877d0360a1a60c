//! Lowers the scf dialect to branches.
//!
//! An op is lowered before those inside it and after those that follow it. Then each op and block moves once.

use super::{Condition, ExecuteRegion, For, If, IndexSwitch, While, Yield, sequential};
use crate::arith::{self, IntPredicate, Overflow};
use crate::cf;
use crate::common::{constant_integer, refuse_replaced};
use crate::memref::{AllocaScope, AllocaScopeReturn};
use koine_ir::definition::Traits;
use koine_ir::interfaces::StackAllocation;
use koine_ir::transform::{Pass, Rewriter, for_each_body};
use koine_ir::{Block, BlockId, Diagnostic, InsertPoint, Op, OpId, RegionId, Type, ValueId};
use rustc_hash::FxHashSet;

/// `--convert-scf-to-cf`
pub static CONVERT_SCF_TO_CF: Pass = Pass::new(
    "convert-scf-to-cf",
    "Turns the loops and choices of the scf dialect into branches.",
    |module, _| {
        refuse_replaced(module, &[&super::DIALECT])?;
        for_each_body(module, lower_body)
    },
)
.group(crate::LOWERINGS);

type Lowering = fn(&mut Rewriter<'_>, OpId, after: BlockId);

fn lower_body(rewriter: &mut Rewriter<'_>) -> Result<(), Diagnostic> {
    sequential::sequentialize(rewriter)?;
    let mut pending = Vec::new();
    for &region in rewriter.body().roots() {
        pending.extend(
            rewriter
                .region(region)
                .blocks()
                .flat_map(|block| block.ops())
                .map(Op::id),
        );
    }
    while let Some(id) = pending.pop() {
        let op = rewriter.op(id);
        if op.body().inner(id).is_none() {
            pending.extend(
                op.children()
                    .filter(|child| child.regions().len() != 0)
                    .map(Op::id),
            );
        }
        if let Some(lower) = lowering(op) {
            check_place(rewriter, op)?;
            let after = start_block_after(rewriter, id);
            rewriter.before(id);
            lower(rewriter, id, after);
            rewriter.erase(id);
        }
    }
    Ok(())
}

fn lowering(op: Op<'_>) -> Option<Lowering> {
    if op.is(AllocaScope::DEF) && gives_way_to_branches(op) {
        return Some(lower_alloca_scope);
    }
    scf_lowering(op)
}

/// Whether a `memref.alloca_scope` holds an op that needs several blocks, and its buffers can be made once for all its runs.
fn gives_way_to_branches(scope: Op<'_>) -> bool {
    let mut needs_blocks = false;
    let mut is_fixed = true;
    scope.walk(&mut |op| {
        needs_blocks |= scf_lowering(op).is_some();
        if op.interface::<StackAllocation>().is_some() {
            let is_made_once = op
                .parent()
                .is_some_and(|parent| parent.is(AllocaScope::DEF));
            is_fixed &= is_made_once && op.operands().is_empty();
        }
    });
    needs_blocks && is_fixed
}

fn scf_lowering(op: Op<'_>) -> Option<Lowering> {
    let lowerings: [(_, Lowering); 5] = [
        (For::DEF, lower_for),
        (While::DEF, lower_while),
        (If::DEF, lower_if),
        (IndexSwitch::DEF, lower_switch),
        (ExecuteRegion::DEF, lower_scope),
    ];
    let (_, lower) = lowerings.into_iter().find(|(def, _)| op.is(def))?;
    Some(lower)
}

fn check_place(rewriter: &Rewriter<'_>, op: Op<'_>) -> Result<(), Diagnostic> {
    match op.parent().or(rewriter.owner()) {
        Some(parent) if parent.has(Traits::SINGLE_BLOCK) || op.next().is_none() => Err(op
            .error(format_args!(
                "cannot become branches inside `{}`, which holds only one block",
                parent.name()
            ))
            .with_help("lower the op around it first")),
        Some(parent) if parent.def().is_none() && op.block().is_some_and(is_graph) => Err(op
            .error(format_args!(
                "cannot become branches inside `{}`, where a value is used before it is defined",
                parent.name()
            ))),
        _ => Ok(()),
    }
}

/// Whether `block` uses one of its values before defining it, which only a region of one block can.
fn is_graph(block: Block<'_>) -> bool {
    if block
        .region()
        .is_some_and(|region| region.blocks().nth(1).is_some())
    {
        return false;
    }
    let mut used = FxHashSet::default();
    for op in block.ops() {
        used.extend(op.operands().ids());
        for inner in op.body().ops_inside(op.id()) {
            used.extend(op.body().op(op.context(), inner).operands().ids());
        }
        if op.results().ids().any(|result| used.contains(&result)) {
            return true;
        }
    }
    false
}

/// Moves what follows `op` to a new block, whose arguments take the place of its results.
fn start_block_after(rewriter: &mut Rewriter<'_>, op: OpId) -> BlockId {
    let next = rewriter
        .op(op)
        .next()
        .expect("a terminator follows it")
        .id();
    let location = rewriter.op(op).location();
    let after = rewriter.split_block(next);
    for result in rewriter.results(op) {
        let ty = rewriter.value(result).ty();
        let argument = rewriter.body_mut().add_argument(after, ty, location);
        rewriter.replace_uses(result, argument);
    }
    after
}

fn region_of(rewriter: &Rewriter<'_>, block: BlockId) -> RegionId {
    rewriter
        .block(block)
        .region()
        .expect("the block is in a region")
        .id()
}

/// Moves the blocks of a region of `op` to before `after`, and gives the first.
fn move_region(
    rewriter: &mut Rewriter<'_>,
    op: OpId,
    index: usize,
    after: BlockId,
) -> Option<BlockId> {
    let region = rewriter.op(op).region(index);
    let entry = region.entry()?.id();
    let region = region.id();
    rewriter.inline_region(region, region_of(rewriter, after), Some(after));
    Some(entry)
}

/// Moves a region in that way, and turns its yields into jumps to `target`. An empty one starts at `target`.
fn move_yielding(
    rewriter: &mut Rewriter<'_>,
    op: OpId,
    index: usize,
    after: BlockId,
    target: BlockId,
) -> BlockId {
    let mut yields = Vec::new();
    for block in rewriter.op(op).region(index).blocks() {
        if let Some(exit) = block.last_op()
            && (exit.is(Yield::DEF) || exit.is(AllocaScopeReturn::DEF))
        {
            yields.push(exit.id());
        }
    }
    for exit in yields {
        let values = rewriter.operands(exit);
        rewriter.visiting(InsertPoint::Before(exit), |builder| {
            cf::Br::build(builder, &values, target)
        });
        rewriter.erase(exit);
    }
    move_region(rewriter, op, index, after).unwrap_or(target)
}

fn lower_scope(rewriter: &mut Rewriter<'_>, op: OpId, after: BlockId) {
    let entry = move_yielding(rewriter, op, 0, after, after);
    cf::Br::build(rewriter, &[], entry);
}

/// Its buffers move to where no branch leads, so that a loop around it does not grow the stack.
fn lower_alloca_scope(rewriter: &mut Rewriter<'_>, op: OpId, after: BlockId) {
    let region = rewriter.region(region_of(rewriter, after));
    let entry = region.entry().expect("it holds `after`").id();
    let mut buffers = Vec::new();
    for child in rewriter.op(op).children() {
        if child.interface::<StackAllocation>().is_some() {
            buffers.push(child.id());
        }
    }
    for buffer in buffers.into_iter().rev() {
        rewriter
            .body_mut()
            .insert(buffer, InsertPoint::Start(entry));
    }
    lower_scope(rewriter, op, after);
}

fn lower_if(rewriter: &mut Rewriter<'_>, op: OpId, after: BlockId) {
    let condition = rewriter.op(op).operand(0).id();
    let if_true = move_yielding(rewriter, op, 0, after, after);
    let if_false = move_yielding(rewriter, op, 1, after, after);
    cf::CondBr::build(rewriter, condition, &[], &[], None, if_true, if_false);
}

fn lower_switch(rewriter: &mut Rewriter<'_>, op: OpId, after: BlockId) {
    let index = rewriter.op(op).operand(0).id();
    let cases = IndexSwitch::CASES_KEY.get(rewriter.op(op));
    let mut targets = Vec::new();
    for case in 1..=cases.len() {
        targets.push(move_yielding(rewriter, op, case, after, after));
    }
    let default = move_yielding(rewriter, op, 0, after, after);
    let flag = arith::IndexCast::build(rewriter, index, Type::I64);
    cf::Switch::build_plain(rewriter, flag, default, &cases, &targets);
}

fn lower_while(rewriter: &mut Rewriter<'_>, op: OpId, after: BlockId) {
    let test = move_region(rewriter, op, 0, after).expect("the op is verified");
    let body = move_yielding(rewriter, op, 1, after, test);
    let initial = rewriter.operands(op);
    cf::Br::build(rewriter, &initial, test);
    let exit = rewriter
        .block(test)
        .last_op()
        .and_then(Condition::of)
        .expect("the op is verified");
    let condition = exit.condition().id();
    let values: Vec<ValueId> = exit.values().ids().collect();
    let exit = exit.id();
    cf::CondBr::build(
        rewriter.before(exit),
        condition,
        &values,
        &values,
        None,
        body,
        after,
    );
    rewriter.erase(exit);
}

fn lower_for(rewriter: &mut Rewriter<'_>, op: OpId, after: BlockId) {
    let operands = rewriter.operands(op);
    let is_unsigned = For::IS_UNSIGNED_KEY.get(rewriter.op(op));
    let test = move_region(rewriter, op, 0, after).expect("the op is verified");
    let first = rewriter
        .block(test)
        .first_op()
        .expect("the op is verified")
        .id();
    let body = rewriter.split_block(first);
    let arguments: Vec<ValueId> = rewriter.block(test).arguments().ids().collect();
    let counter = arguments[0];

    cf::Br::build(rewriter, &[&operands[..1], &operands[3..]].concat(), test);

    let predicate = if is_unsigned {
        IntPredicate::Ult
    } else {
        IntPredicate::Slt
    };
    let goes_on = arith::CmpI::build(
        rewriter.at(InsertPoint::End(test)),
        counter,
        operands[1],
        predicate,
    );
    cf::CondBr::build(rewriter, goes_on, &[], &arguments[1..], None, body, after);

    let exit = rewriter
        .block(body)
        .last_op()
        .expect("the op is verified")
        .id();
    rewriter.before(exit);
    let mut next = vec![advance(rewriter, counter, operands[1], operands[2])];
    next.extend(rewriter.operands(exit));
    cf::Br::build(rewriter, &next, test);
    rewriter.erase(exit);
}

/// The counter of the next trip. It stops at `upper`, since a narrow one could wrap to below that again.
fn advance(
    rewriter: &mut Rewriter<'_>,
    counter: ValueId,
    upper: ValueId,
    mut step: ValueId,
) -> ValueId {
    let is_index = rewriter.value(counter).ty() == Type::INDEX;
    if !is_index && constant_integer(rewriter.value(step)) != Some(1) {
        let remaining = arith::SubI::build(rewriter, upper, counter, Overflow::NONE);
        step = arith::MinUI::build(rewriter, step, remaining);
    }
    arith::AddI::build(rewriter, counter, step, Overflow::NONE)
}
