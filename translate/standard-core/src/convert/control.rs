//! Loops and choices.

use super::Rule::Custom;
use super::Table;
use super::integers::on_numbers;
use crate::{VERIFIED, refusal};
use koine_core::builtins::{Binary, Compare, Math, Unary};
use koine_core::ops::{
    Continue, ExitIf, ExitLoop, ExitSwitch, If, Loop, Return, Switch, Unreachable,
};
use koine_core::types::Scalar;
use koine_core::{Build, Number};
use koine_ir::transform::Converter;
use koine_ir::{BlockId, Builder, Diagnostic, InsertPoint, OpId, ValueId};
use koine_standard::{gpu, memref, scf, ub};

pub(super) const RULES: Table = &[
    (scf::If::DEF, Custom(choice)),
    (scf::IndexSwitch::DEF, Custom(switch)),
    (scf::For::DEF, Custom(counted_loop)),
    (scf::While::DEF, Custom(while_loop)),
    (scf::ExecuteRegion::DEF, Custom(scope)),
    (memref::AllocaScope::DEF, Custom(scope)),
    (scf::Yield::DEF, Custom(exit)),
    (scf::Condition::DEF, Custom(condition)),
    (memref::AllocaScopeReturn::DEF, Custom(exit)),
    (
        gpu::Return::DEF,
        Custom(|converter, _| {
            Return::build(converter, None);
            Ok(Vec::new())
        }),
    ),
    (
        ub::Unreachable::DEF,
        Custom(|converter, _| {
            Unreachable::build(converter);
            Ok(Vec::new())
        }),
    ),
];

fn block_of(builder: &Builder<'_>, op: OpId, region: usize) -> BlockId {
    builder.op(op).region(region).entry().expect(VERIFIED).id()
}

fn arguments_of(builder: &Builder<'_>, block: BlockId) -> Vec<ValueId> {
    builder.block(block).arguments().ids().collect()
}

/// A yield, whose parent has been converted.
fn exit(converter: &mut Converter<'_, '_>, op: OpId) -> Result<Vec<ValueId>, Diagnostic> {
    let values = converter.new_operands(op);
    let parent = converter.op(op).parent().expect(VERIFIED);
    if parent.is(If::DEF) {
        ExitIf::build(converter, &values);
    } else if parent.is(Switch::DEF) {
        ExitSwitch::build(converter, &values);
    } else {
        Continue::build(converter, &values);
    }
    Ok(Vec::new())
}

fn choice(converter: &mut Converter<'_, '_>, op: OpId) -> Result<Vec<ValueId>, Diagnostic> {
    let condition = converter.new_operands(op)[0];
    let types = converter.new_result_types(op);
    let new = If::build(converter, condition, &types);
    converter.move_regions(op, new);
    Ok(converter.results(new))
}

fn switch(converter: &mut Converter<'_, '_>, op: OpId) -> Result<Vec<ValueId>, Diagnostic> {
    // The default comes first.
    let mut values = vec![Vec::new()];
    for case in scf::IndexSwitch::CASES_KEY.get(converter.op(op)) {
        let Ok(case) = i32::try_from(case) else {
            return Err(refusal(
                converter.op(op),
                "an `index` has 32 bits there, and so must each case",
            ));
        };
        values.push(vec![Number::from_int(Scalar::U32, case.into())]);
    }
    let selector = converter.new_operands(op)[0];
    let types = converter.new_result_types(op);
    let (new, _) = Switch::with_cases(converter, selector, &types, &values, 0);
    converter.move_regions(op, new);
    Ok(converter.results(new))
}

fn scope(converter: &mut Converter<'_, '_>, op: OpId) -> Result<Vec<ValueId>, Diagnostic> {
    let block = block_of(converter, op, 0);
    let end = converter.block(block).last_op().expect(VERIFIED);
    if end.is(ub::Unreachable::DEF) {
        return Err(refusal(end, "put it in an `scf.if`"));
    }
    Ok(converter.inline_yielding(block, &[]))
}

/// A loop that starts with `initial`, and has the first region of `op` as its body.
fn start_loop(converter: &mut Converter<'_, '_>, op: OpId, initial: &[ValueId]) -> OpId {
    let types = converter.new_result_types(op);
    let new = Loop::build(converter, initial, &types);
    let [source, target] = [op, new].map(|owner| converter.op(owner).region(0).id());
    converter.inline_region(source, target, None);
    new
}

fn exit_if(builder: &mut Builder<'_>, condition: ValueId, results: &[ValueId]) {
    builder.if_then(condition, |builder| {
        ExitLoop::build(builder, results);
    });
}

/// The test comes before each round, so a loop without any gives its initial values.
fn counted_loop(converter: &mut Converter<'_, '_>, op: OpId) -> Result<Vec<ValueId>, Diagnostic> {
    let is_signed = !scf::For::IS_UNSIGNED_KEY.get(converter.op(op));
    let operands = converter.new_operands(op);
    let [upper, step] = [operands[1], operands[2]];
    if converter.shape(step).scalar.is_bool() {
        return Err(refusal(
            converter.op(op),
            "count with a type wider than `i1`",
        ));
    }
    let new = start_loop(converter, op, &[&operands[..1], &operands[3..]].concat());
    let block = block_of(converter, new, 0);
    let arguments = arguments_of(converter, block);
    let counter = arguments[0];
    converter.visiting(InsertPoint::Start(block), |builder| {
        let is_done = on_numbers(
            builder,
            is_signed,
            &[counter, upper],
            Scalar::Bool.lanes(1),
            |builder, both| builder.builtin(Compare::Ge, both),
        );
        exit_if(builder, is_done, &arguments[1..]);
    });
    let end = converter.block(block).last_op().expect(VERIFIED).id();
    let next = converter.visiting(InsertPoint::Before(end), |builder| {
        advance(builder, counter, upper, step)
    });
    let carried = [vec![next], converter.operands(end)].concat();
    converter.set_operands(end, &carried);
    Ok(converter.results(new))
}

/// The counter of the next round. It stops at `upper`, where it could wrap to below that again.
fn advance(
    builder: &mut Builder<'_>,
    counter: ValueId,
    upper: ValueId,
    mut step: ValueId,
) -> ValueId {
    if may_wrap(builder, upper, step) {
        let remaining = builder.apply(Binary::Sub, upper, counter);
        step = builder.apply(Math::Min, step, remaining);
    }
    builder.apply(Binary::Add, counter, step)
}

fn may_wrap(builder: &Builder<'_>, upper: ValueId, step: ValueId) -> bool {
    let known = |value: ValueId| Number::of(builder.context(), builder.value(value).constant()?);
    let Some(step) = known(step) else {
        return true;
    };
    let sign_bit = 1_i128 << (step.scalar().width() - 1);
    step.as_int() != 1
        && known(upper).is_none_or(|upper| upper.as_int() + step.as_int() >= sign_bit)
}

/// Both regions become the one body. The condition between them is then converted like any op.
fn while_loop(converter: &mut Converter<'_, '_>, op: OpId) -> Result<Vec<ValueId>, Diagnostic> {
    let initial = converter.new_operands(op);
    let after = block_of(converter, op, 1);
    let new = start_loop(converter, op, &initial);
    let block = block_of(converter, new, 0);
    let test = converter.block(block).last_op().expect(VERIFIED).id();
    let point = converter.point();
    converter.before(test);
    let passed = converter.new_operands(test).split_off(1);
    converter.at(InsertPoint::End(block));
    converter.inline_block(after, &passed);
    converter.at(point);
    Ok(converter.results(new))
}

fn condition(converter: &mut Converter<'_, '_>, op: OpId) -> Result<Vec<ValueId>, Diagnostic> {
    let operands = converter.new_operands(op);
    let is_done = converter.builtin(Unary::Not, &operands[..1]);
    exit_if(converter, is_done, &operands[1..]);
    Ok(Vec::new())
}
