//! Replaces a selection whose arms only compute a little by running both, and selecting their values.

use super::Structure;
use super::branches::{Jump, end_of, jumps, plain_target, replace_by_jump};
use crate::families::slots::is_plain_data;
use crate::form::Form;
use crate::grammar::{SelectionControl, StorageClass, op};
use crate::ops::{
    AddressOf, BranchConditional, CompositeConstruct, LogicalAnd, LogicalOr, Merges, Select,
};
use crate::optimize::properties::Properties;
use crate::types::{Array, Pointer, is_encoded_float, is_scalar};
use koine_ir::definition::{Effects, Traits};
use koine_ir::transform::Rewriter;
use koine_ir::{BlockId, Op, OpId, Type, Value, ValueId};

/// The arms may have this many ops between them.
const MOST_OPS: usize = 6;

/// One way from a header to its merge block.
struct Arm {
    ops: Vec<OpId>,
    arguments: Vec<ValueId>,
}

pub(super) fn replace_selections(
    function: &mut Rewriter<'_>,
    structure: &Structure,
    properties: &Properties,
) -> bool {
    let mut has_changed = false;
    for &block in structure
        .order()
        .iter()
        .filter(|&&block| structure[block].is_reachable)
    {
        has_changed |= replace_selection(function, structure, block, properties).is_some();
    }
    has_changed
}

fn replace_selection(
    function: &mut Rewriter<'_>,
    structure: &Structure,
    header: BlockId,
    properties: &Properties,
) -> Option<()> {
    let branch = end_of(function, header);
    let Merges::Selection { merge, control } = Merges::of(branch)? else {
        return None;
    };
    let mut arms = Vec::new();
    for jump in jumps(branch) {
        arms.push(arm(function, structure, jump, merge)?);
    }
    let count: usize = arms.iter().map(|arm| arm.ops.len()).sum();
    let id = branch.id();
    if count == 0 && arms.iter().all(|arm| arm.arguments == arms[0].arguments) {
        let arguments = arms.pop()?.arguments;
        replace_by_jump(
            function,
            id,
            &Jump {
                target: merge,
                arguments,
            },
        );
        return Some(());
    }

    let condition = BranchConditional::of(branch)?.condition().id();
    let can_select = function.block(merge).arguments().all(is_selectable);
    if count > MOST_OPS || !can_select || control.0 & SelectionControl::DontFlatten.0 != 0 {
        return None;
    }
    function.before(id);
    for &op in arms.iter().flat_map(|arm| &arm.ops) {
        function.move_here(op);
    }
    let mut arguments = Vec::new();
    for (&if_true, &if_false) in arms[0].arguments.iter().zip(&arms[1].arguments) {
        arguments.push(select(function, condition, if_true, if_false, properties));
    }
    replace_by_jump(
        function,
        id,
        &Jump {
            target: merge,
            arguments,
        },
    );
    Some(())
}

fn arm(function: &Rewriter<'_>, structure: &Structure, jump: Jump, merge: BlockId) -> Option<Arm> {
    if jump.target == merge {
        return Some(Arm {
            ops: Vec::new(),
            arguments: jump.arguments,
        });
    }
    let block = function.block(jump.target);
    let standing = &structure[jump.target];
    let is_own = standing
        .predecessors
        .iter()
        .all(|&from| Some(from) == standing.header)
        && !standing.is_named();
    if plain_target(block)? != merge || !is_own || !block.arguments().is_empty() {
        return None;
    }
    let end = block.last_op()?;
    let mut ops = Vec::new();
    for op in block.ops().take_while(|&op| op != end) {
        if ops.len() == MOST_OPS || !can_run_early(op) {
            return None;
        }
        ops.push(op.id());
    }
    Some(Arm {
        ops,
        arguments: end.operands().ids().collect(),
    })
}

/// Whether `op` is harmless with any operands. A division can be undefined, and an index out of range.
fn can_run_early(op: Op<'_>) -> bool {
    let Some(form) = Form::of(op) else {
        return false;
    };
    if op.effects() != Effects::PURE || op.has(Traits::BLOCK_LOCAL) || op.results().len() != 1 {
        return false;
    }
    let is_value = |value: Value<'_>| is_plain_data(op.context(), value.ty());
    match form.opcode {
        op::SDiv | op::UDiv | op::SRem | op::SMod | op::UMod => false,
        op::VectorExtractDynamic | op::VectorInsertDynamic | op::ConvertFToS | op::ConvertFToU => {
            false
        }
        op::Load => is_value(op.result(0)) && is_fixed_address(op.operand(0)),
        op::AccessChain => is_fixed_address(op.result(0)),
        _ => op
            .operands()
            .all(|operand| is_value(operand) && Pointer::of(op.context(), operand.ty()).is_none()),
    }
}

/// Whether `pointer` is an input or a push constant, or constants lead there from one.
fn is_fixed_address(pointer: Value<'_>) -> bool {
    let mut root = pointer;
    if let Some(base) = pointer.base_pointer() {
        let chain = pointer.defining_op().map(Op::operands);
        if !chain
            .into_iter()
            .flatten()
            .skip(1)
            .all(|index| index.constant().is_some())
        {
            return false;
        }
        root = base;
    }
    let Some(variable) = Pointer::of(root.context(), root.ty()) else {
        return false;
    };
    let is_array = Array::of(root.context(), variable.pointee).is_some();
    // A buffer that is read only under a condition need not be bound otherwise.
    let is_always_there = matches!(
        variable.storage_class,
        StorageClass::Input | StorageClass::PushConstant
    );
    AddressOf::defining(root).is_some() && is_always_there && !is_array
}

fn is_selectable(value: Value<'_>) -> bool {
    let context = value.context();
    let lane = value
        .ty()
        .as_vector(context)
        .map_or(value.ty(), |(_, lane)| lane);
    is_scalar(context, lane) && !is_encoded_float(context, lane)
}

fn select(
    function: &mut Rewriter<'_>,
    mut condition: ValueId,
    if_true: ValueId,
    if_false: ValueId,
    properties: &Properties,
) -> ValueId {
    let context = function.context();
    let ty = function.value(if_true).ty();
    let truth = |value| {
        function
            .value(value)
            .constant()
            .and_then(|constant| constant.as_bool())
    };
    if if_true == if_false {
        return if_true;
    }
    if if_false == condition || truth(if_false) == Some(false) {
        return LogicalAnd::build(function, condition, if_true);
    }
    if if_true == condition || truth(if_true) == Some(true) {
        return LogicalOr::build(function, condition, if_false);
    }
    if let Some((length, _)) = ty.as_vector(context)
        && !properties.can_select_vectors
    {
        let lanes = vec![condition; length as usize];
        condition =
            CompositeConstruct::build(function, &lanes, Type::vector(context, length, Type::I1));
    }
    Select::build(function, condition, if_true, if_false)
}
