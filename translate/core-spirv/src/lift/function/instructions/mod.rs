//! Sends each instruction to the function that lifts it.

mod arithmetic;
mod atomics;
mod barriers;
pub(super) mod calls;
mod composites;
mod images;
mod integers;
mod math;
mod memory;
mod operands;
mod sampling;
mod scans;
mod sparse;
mod subgroups;
pub(super) mod symbols;

pub(super) use operands::Instruction;

use super::emit::{Data, Emitter};
use super::values::{Item, Values, interface};
use crate::lift::opcodes;
use crate::lift::refusal::lacks_instruction;

use koine_ir::{Diagnostic, Op, ValueId};
use koine_spirv::grammar::{glsl, op};
use koine_spirv::instruction::is_non_semantic;
use koine_spirv::ops::{AddressOf, Constant, ReferenceOf, SpecConstantOperation};
use sampling::Projection;

/// Lifts an instruction that is no call, and does not end its block.
pub(super) fn lift(out: &mut Emitter, inst: &mut Instruction) -> Result<(), Diagnostic> {
    let item = match inst.opcode {
        op::Variable => memory::variable(out, inst)?,
        op::Load => memory::load(out, inst)?,
        op::Store => return memory::store(out, inst),
        op::CopyMemory => return memory::copy(out, inst),
        op::AccessChain | op::InBoundsAccessChain => memory::access_chain(out, inst)?,
        op::PtrAccessChain | op::InBoundsPtrAccessChain => memory::pointer_access_chain(out, inst)?,
        op::CompositeExtract => composites::extract(out, inst)?,
        op::CopyObject | op::ExpectKHR => inst.item(out, 0)?,
        op::SampledImage => Item::Sampled {
            image: images::image(out, inst, 0)?,
            sampler: inst.lvalue_id(out, 1)?,
        },
        op::Image => Item::Lvalue(images::image(out, inst, 0)?),
        op::ImageTexelPointer => Item::Texel(inst.op.id()),
        op::ImageWrite => return images::write(out, inst),
        op::AtomicStore => return atomics::store(out, inst),
        op::ControlBarrier => return barriers::control_barrier(out, inst),
        op::MemoryBarrier => return barriers::memory_barrier(out, inst),
        // The whole of an interlocked entry point is the critical section.
        op::BeginInvocationInterlockEXT | op::EndInvocationInterlockEXT => return Ok(()),
        op::Nop | op::AssumeTrueKHR | op::LifetimeStart | op::LifetimeStop => return Ok(()),
        opcode if is_non_semantic(opcode, inst.op) => return Ok(()),
        _ => action(out, inst)?.into(),
    };
    inst.define(out, item);
    out.check_budget()
}

/// Lifts an op that is neither an instruction nor control flow.
pub(super) fn lift_structural<'a>(
    out: &mut Emitter<'a, '_>,
    values: &mut Values<'a>,
    source: Op<'a>,
) -> Result<(), Diagnostic> {
    let item = if let Some(constant) = Constant::stood_for_by(source) {
        match symbols::constant(out, values, constant.value, constant.ty) {
            Ok(data) => Item::Data(data),
            Err(_) if values.is_idle(source.result(0)) => Item::Data(Data::Missing),
            Err(error) => return Err(error),
        }
    } else if let Some(address) = AddressOf::of(source) {
        memory::address_of(out, values, address)?
    } else if let Some(reference) = ReferenceOf::of(source) {
        if values.is_idle(reference.reference()) {
            Item::Data(Data::Missing)
        } else {
            Item::Data(symbols::symbol(out, values, reference.spec_const())?.data)
        }
    } else if source.is(SpecConstantOperation::DEF)
        && let Some(wrapped) = source.children().next()
        && let Some(mut inst) = Instruction::decode(values, wrapped)
    {
        out.enter(wrapped);
        computation(out, &mut inst)?.into()
    } else if values.is_ignored(source) {
        return Ok(());
    } else {
        return Err(source.error("is not SPIR-V that can be lifted"));
    };
    for result in source.results() {
        values.define(out, result, item);
    }
    Ok(())
}

/// An instruction that gives a value, and may depend on more than its operands.
fn action(out: &mut Emitter, inst: &mut Instruction) -> Result<ValueId, Diagnostic> {
    if let Some(plain) = opcodes::without_residency(inst.opcode) {
        return sparse::read(out, inst, plain);
    }
    match inst.opcode {
        op::ArrayLength => memory::array_length(out, inst),
        op::IsHelperInvocationEXT => interface::is_helper(out),
        glsl::InterpolateAtCentroid | glsl::InterpolateAtSample | glsl::InterpolateAtOffset => {
            memory::interpolate(out, inst)
        }
        glsl::Modf | glsl::Frexp => math::split_to_pointer(out, inst),
        op::ImageFetch | op::ImageRead => images::read(out, inst),
        op::ImageQuerySize | op::ImageQuerySizeLod => images::size(out, inst),
        op::ImageQueryLevels | op::ImageQuerySamples => images::count(out, inst),
        op::ImageQueryLod => sampling::query_lod(out, inst),
        op::ImageGather | op::ImageDrefGather => sampling::gather(out, inst),
        op::ImageSampleImplicitLod
        | op::ImageSampleExplicitLod
        | op::ImageSampleDrefImplicitLod
        | op::ImageSampleDrefExplicitLod => sampling::sample(out, inst, Projection::None),
        op::ImageSampleProjImplicitLod
        | op::ImageSampleProjExplicitLod
        | op::ImageSampleProjDrefImplicitLod
        | op::ImageSampleProjDrefExplicitLod => {
            sampling::sample(out, inst, Projection::ByLastCoordinate)
        }
        _ => computation(out, inst),
    }
}

/// An instruction that takes and gives only values. The commonest kinds are tried first.
fn computation(out: &mut Emitter, inst: &mut Instruction) -> Result<ValueId, Diagnostic> {
    if let Some(value) = composites::lift(out, inst)? {
        return Ok(value);
    }
    if let Some(value) = arithmetic::lift(out, inst)? {
        return Ok(value);
    }
    if let Some(value) = integers::lift(out, inst)? {
        return Ok(value);
    }
    // It comes before the table, which has `NClamp` as the clamp that leaves a NaN undefined.
    if let Some(value) = math::lift(out, inst)? {
        return Ok(value);
    }
    if let Some(builtin) = opcodes::builtin(inst.opcode) {
        return math::builtin(out, inst, builtin);
    }
    if let Some(atomic) = opcodes::atomic(inst.opcode) {
        return atomics::lift(out, inst, atomic);
    }
    if let Some(value) = subgroups::lift(out, inst)? {
        return Ok(value);
    }
    Err(out.error(lacks_instruction(inst.opcode)))
}
