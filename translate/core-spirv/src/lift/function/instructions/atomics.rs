//! Atomics. Core's are relaxed, so any stronger ordering becomes fences around them.

use super::barriers::fences;
use super::{Instruction, images};
use crate::lift::function::emit::blocks::{OpenBlock, exit_loop_if, insert_loop};
use crate::lift::function::emit::{Emitter, with_sign};
use crate::lift::function::values::Item;
use crate::lift::opcodes::{Equivalent, Reading};
use koine_core::Build;
use koine_core::builtins::{Atomic, Math, TextureOp};
use koine_core::ops::Continue;
use koine_core::types::Scalar;
use koine_ir::{Diagnostic, OpId, ValueId};
use koine_spirv::grammar::{MemorySemantics, op};

pub(super) fn store(out: &mut Emitter, inst: &mut Instruction) -> Result<(), Diagnostic> {
    let pointer = pointer(out, inst)?;
    let value = inst.value_as(out, 3, pointee(out, pointer)?)?;
    let semantics = MemorySemantics(inst.word(out, 2)?);
    fences_if(out, semantics, MemorySemantics::Release)?;
    out.builder.builtin_op(Atomic::Store, &[pointer, value]);
    fences_if(out, semantics, MemorySemantics::Acquire)
}

/// An atomic that gives the old value.
pub(super) fn lift(
    out: &mut Emitter,
    inst: &mut Instruction,
    equivalent: Equivalent<Atomic>,
) -> Result<ValueId, Diagnostic> {
    let Equivalent { function, reading } = equivalent;
    let pointer = pointer(out, inst)?;
    let scalar = pointee(out, pointer)?;
    let mut operands = vec![pointer];
    match function {
        _ if matches!(inst.opcode, op::AtomicIIncrement | op::AtomicIDecrement) => {
            operands.push(out.builder.splat_int(scalar.lanes(1), 1));
        }
        Atomic::Load => {}
        Atomic::CompareExchange => {
            operands.push(inst.value_as(out, 5, scalar)?);
            operands.push(inst.value_as(out, 4, scalar)?);
        }
        Atomic::Store => return Err(out.invalid("it gives no value")),
        _ => operands.push(inst.value_as(out, 3, scalar)?),
    }
    let has_other_sign =
        reading != Reading::Either && scalar.is_signed() != (reading == Reading::Signed);
    let semantics = MemorySemantics(inst.word(out, 2)?);
    fences_if(out, semantics, MemorySemantics::Release)?;
    let old = match *operands {
        [pointer, value] if has_other_sign => extreme_by_exchange(out, function, pointer, value)?,
        _ => out.apply(function, &operands),
    };
    fences_if(out, semantics, MemorySemantics::Acquire)?;
    inst.as_result(out, old)
}

/// Inserts fences if `semantics` include `ordering`, which is `Release` or `Acquire`.
fn fences_if(
    out: &mut Emitter,
    semantics: MemorySemantics,
    ordering: MemorySemantics,
) -> Result<(), Diagnostic> {
    if semantics.contains(ordering)
        || semantics.contains(MemorySemantics::AcquireRelease)
        || semantics.contains(MemorySemantics::SequentiallyConsistent)
    {
        fences(out, semantics)?;
    }
    Ok(())
}

/// The first operand, which points into memory or to a texel.
fn pointer(out: &mut Emitter, inst: &mut Instruction) -> Result<ValueId, Diagnostic> {
    match inst.item(out, 0)? {
        Item::Texel(definition) => texel_pointer(out, inst, definition),
        _ => inst.lvalue(out, 0)?.pointer(out),
    }
}

/// Lifts the `OpImageTexelPointer` at `definition` in the place of its use.
fn texel_pointer(
    out: &mut Emitter,
    inst: &mut Instruction,
    definition: OpId,
) -> Result<ValueId, Diagnostic> {
    let user = out.source;
    let definition = user.body().op(out.context, definition);
    let mut texel =
        Instruction::decode(inst.values, definition).expect("it has been decoded before");
    out.enter(definition);
    let texture = images::texture(out, &mut texel, 0)?;
    let operands = images::texel_operands(out, &mut texel, texture, None)?;
    out.enter(user);
    Ok(out.apply(TextureOp::TexelPointer, &operands))
}

fn pointee(out: &Emitter, pointer: ValueId) -> Result<Scalar, Diagnostic> {
    let scalar = out
        .pointer_type(pointer)
        .and_then(|to| Scalar::of(out.context, to.pointee));
    scalar.ok_or_else(|| {
        out.error("needs a number in memory, or an image with one channel of 32 bits")
    })
}

/// An atomic minimum or maximum that reads the numbers with the other signedness than their type has.
fn extreme_by_exchange(
    out: &mut Emitter,
    function: Atomic,
    pointer: ValueId,
    value: ValueId,
) -> Result<ValueId, Diagnostic> {
    let ty = out.type_of(value);
    let own = out.shape(value)?.scalar;
    let other = with_sign(own, !own.is_signed());
    let pick = if function == Atomic::Min {
        Math::Min
    } else {
        Math::Max
    };
    let first = out.apply(Atomic::Load, &[pointer]);

    let body = OpenBlock::open(out)?;
    let seen = body.add_argument(out, ty);
    let old = out.builder.convert(seen, other);
    let new = out.builder.convert(value, other);
    let extreme = out.apply(pick, &[old, new]);
    let extreme = out.builder.convert(extreme, own);
    let mistake = "its pointer is not to an integer that invocations share";
    let [found, is_done] = out.apply_for_pair(
        Atomic::CompareExchangeWeak,
        &[pointer, seen, extreme],
        mistake,
    )?;
    exit_loop_if(out, is_done, &[found]);
    Continue::build(&mut out.builder, &[found]);
    let body = body.close(out);

    let op = insert_loop(out, body, &[first], &[ty]);
    Ok(out.builder.body().result(op, 0))
}
