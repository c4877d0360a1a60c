//! Replaces the ops that depend on where a thread is.

use super::Globals;
use super::view::{Extent, View};
use crate::types::expect_short;
use crate::{VERIFIED, refusal};
use koine_core::NewFunction;
use koine_core::attributes::{BuiltinValue, Io};
use koine_core::builtins::{Builtin, Subgroup};
use koine_core::types::{AddressSpace, Array, Length, Pointer};
use koine_ir::declare::Case;
use koine_ir::definition::OpDef;
use koine_ir::transform::Rewriter;
use koine_ir::{BlockId, Builder, Diagnostic, Op, OpId, Text, Type, ValueId};
use koine_standard::arith::{self, IntPredicate, index_constant, integer_constant};
use koine_standard::gpu::{self, ShuffleMode};
use koine_standard::{scf, vector};

/// The input that each op needs.
const INPUTS: &[(&OpDef, BuiltinValue)] = &[
    (gpu::ThreadId::DEF, BuiltinValue::LocalInvocationId),
    (gpu::BlockId::DEF, BuiltinValue::WorkgroupId),
    (gpu::GlobalId::DEF, BuiltinValue::GlobalInvocationId),
    (gpu::GridDim::DEF, BuiltinValue::NumWorkgroups),
    (gpu::LaneId::DEF, BuiltinValue::SubgroupInvocationId),
    (gpu::SubgroupId::DEF, BuiltinValue::SubgroupId),
    (gpu::SubgroupSize::DEF, BuiltinValue::SubgroupSize),
    (gpu::NumSubgroups::DEF, BuiltinValue::NumSubgroups),
    (gpu::Shuffle::DEF, BuiltinValue::SubgroupInvocationId),
    (gpu::Rotate::DEF, BuiltinValue::SubgroupInvocationId),
    (gpu::AllReduce::DEF, BuiltinValue::LocalInvocationIndex),
];

fn input_of(op: Op<'_>) -> Option<BuiltinValue> {
    INPUTS
        .iter()
        .find(|(def, _)| op.is(def))
        .map(|&(_, input)| input)
}

/// What a kernel knows of its threads.
pub(super) struct Threads {
    workgroup_size: [u32; 3],
    inputs: Vec<(BuiltinValue, ValueId)>,
}

impl Threads {
    /// Gives `function` a parameter for each input that the ops of its `block` need.
    pub(super) fn new(
        function: &mut NewFunction<'_>,
        block: BlockId,
        workgroup_size: [u32; 3],
    ) -> Self {
        let builder = function.builder();
        let context = builder.context();
        let mut needed = Vec::new();
        for op in builder.block(block).ops() {
            op.walk(&mut |op| {
                if let Some(input) =
                    input_of(op).filter(|input| !needed.iter().any(|(seen, _, _)| seen == input))
                {
                    let ty = if op.attr(gpu::ThreadId::DIMENSION_KEY.name()).is_some() {
                        Type::vector(context, 3, Type::INDEX)
                    } else {
                        Type::INDEX
                    };
                    needed.push((input, Text::new(context, input.name()), ty));
                }
            });
        }
        let inputs = needed
            .into_iter()
            .map(|(input, name, ty)| {
                (
                    input,
                    function.parameter(Some(name), ty, Some(Io::builtin(input))),
                )
            })
            .collect();
        Self {
            workgroup_size,
            inputs,
        }
    }

    /// Replaces `id`, if it is such an op.
    pub(super) fn lower(
        &self,
        rewriter: &mut Rewriter<'_>,
        id: OpId,
        globals: &mut Globals,
    ) -> Result<(), Diagnostic> {
        if rewriter.is_erased(id) {
            return Ok(());
        }
        let op = rewriter.op(id);
        if let Some(op) = gpu::BlockDim::of(op) {
            let size = self.workgroup_size[op.dimension().value() as usize];
            let size = index_constant(rewriter, size.into());
            rewriter.replace(id, [size]);
            return Ok(());
        }
        let needed = input_of(op);
        let Some(&(_, input)) = self.inputs.iter().find(|(input, _)| Some(*input) == needed) else {
            return Ok(());
        };
        let results = if op.is(gpu::Shuffle::DEF) {
            shuffle(rewriter, id, input)?
        } else if op.is(gpu::Rotate::DEF) {
            rotate(rewriter, id, input)?
        } else if op.is(gpu::AllReduce::DEF) {
            vec![self.all_reduce(rewriter, id, input, globals)?]
        } else if rewriter.value(input).ty() == Type::INDEX {
            vec![input]
        } else {
            let axis = gpu::ThreadId::DIMENSION_KEY
                .read(op)
                .expect(VERIFIED)
                .value();
            vec![vector::Extract::build(
                rewriter,
                input,
                &[],
                Type::INDEX,
                vec![axis.into()],
            )]
        };
        rewriter.replace(id, results);
        Ok(())
    }

    /// Each thread puts its value in workgroup memory, and then combines them all in one order.
    fn all_reduce(
        &self,
        rewriter: &mut Rewriter<'_>,
        id: OpId,
        thread: ValueId,
        globals: &mut Globals,
    ) -> Result<ValueId, Diagnostic> {
        let context = rewriter.context();
        let op = gpu::AllReduce::of(rewriter.op(id)).expect(VERIFIED);
        let ty = op.value().ty();
        let Some(combine) = op.kind().and_then(|kind| kind.combining().op(context, ty)) else {
            return Err(refusal(
                *op,
                "name the way to combine, such as `add`, in place of a region",
            ));
        };
        let count = self.workgroup_size.iter().product();
        let array = Array::new(
            context,
            expect_short(*op, ty)?.ty(context),
            Length::Fixed(count),
        );
        let value = op.value().id();
        let mut global = globals.start(
            context,
            "reduced",
            Pointer::new(AddressSpace::Workgroup, array.ty(context)),
        );
        global.uninitialized = true;
        let root = globals.add(global).address(rewriter);
        let values = View::contiguous(rewriter, root, ty, vec![Extent::Known(count.into())]);
        values.store(rewriter, &[Extent::Computed(thread)], value);
        gpu::Barrier::build(rewriter);
        let first = values.load(rewriter, &[Extent::Known(0)]);
        let bounds = [1, count.into(), 1].map(|number| index_constant(rewriter, number));
        let others = scf::For::build_with(rewriter, bounds, &[first], |builder, counter, total| {
            let next = values.load(builder, &[Extent::Computed(counter)]);
            vec![builder.emit(combine, &[total[0], next], ty)]
        });
        gpu::Barrier::build(rewriter);
        Ok(rewriter.results(others)[0])
    }
}

/// The value of the lane `source` where that `is_valid`, and whether it is. Elsewhere a lane keeps its own.
fn exchange(
    builder: &mut Builder<'_>,
    value: ValueId,
    own: ValueId,
    source: ValueId,
    is_valid: ValueId,
) -> Vec<ValueId> {
    let source = arith::Select::build(builder, is_valid, source, own);
    let ty = builder.value(value).ty();
    vec![
        builder.emit(Builtin::from(Subgroup::Shuffle).def(), &[value, source], ty),
        is_valid,
    ]
}

fn expect_number(op: Op<'_>) -> Result<(), Diagnostic> {
    if expect_short(op, op.operand(0).ty())?.scalar.is_bool() {
        return Err(refusal(op, "widen the `i1` to `i32` first"));
    }
    Ok(())
}

fn shuffle(
    rewriter: &mut Rewriter<'_>,
    id: OpId,
    lane: ValueId,
) -> Result<Vec<ValueId>, Diagnostic> {
    expect_number(rewriter.op(id))?;
    let mode = gpu::Shuffle::MODE_KEY
        .read(rewriter.op(id))
        .expect(VERIFIED);
    let [value, offset, width] = rewriter.operands(id)[..] else {
        unreachable!("{VERIFIED}")
    };
    let own = arith::IndexCast::build(rewriter, lane, Type::I32);
    let source = match mode {
        ShuffleMode::Xor => rewriter.emit(arith::XOrI::DEF, &[own, offset], Type::I32),
        ShuffleMode::Up => rewriter.emit(arith::SubI::DEF, &[own, offset], Type::I32),
        ShuffleMode::Down => rewriter.emit(arith::AddI::DEF, &[own, offset], Type::I32),
        ShuffleMode::Index => offset,
    };
    let is_valid = arith::CmpI::build(rewriter, source, width, IntPredicate::Ult);
    Ok(exchange(rewriter, value, own, source, is_valid))
}

fn rotate(
    rewriter: &mut Rewriter<'_>,
    id: OpId,
    lane: ValueId,
) -> Result<Vec<ValueId>, Diagnostic> {
    let op = gpu::Rotate::of(rewriter.op(id)).expect(VERIFIED);
    expect_number(*op)?;
    let value = op.value().id();
    let [offset, width] = [op.offset(), op.width()]
        .map(|number| integer_constant(rewriter, Type::I32, number.into()));
    let own = arith::IndexCast::build(rewriter, lane, Type::I32);
    let ahead = rewriter.emit(arith::AddI::DEF, &[own, offset], Type::I32);
    let source = arith::RemUI::build(rewriter, ahead, width);
    let is_valid = arith::CmpI::build(rewriter, own, width, IntPredicate::Ult);
    Ok(exchange(rewriter, value, own, source, is_valid))
}
