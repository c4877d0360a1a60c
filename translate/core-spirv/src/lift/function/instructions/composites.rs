//! The instructions that build and take apart vectors, matrices, arrays and structs.

use super::{Instruction, memory};
use crate::lift::constants;
use crate::lift::function::emit::{Emitter, lanes};
use crate::lift::function::values::Item;
use crate::lift::function::values::composites::{compose, copy_logical};
use crate::lift::function::values::paths::{self, End, Index, Path};
use crate::lift::function::values::routes::Route;
use crate::lift::handles::is_handle;
use koine_core::Build;
use koine_core::builtins::Math;
use koine_core::ops::{ExitIf, If, StoreElement};
use koine_core::types::Shape;
use koine_ir::{Attr, Diagnostic, ValueId};
use koine_spirv::attributes::ConstantValue;
use koine_spirv::grammar::op;
use smallvec::SmallVec;

/// Gives nothing if `inst` is of another kind.
pub(super) fn lift(
    out: &mut Emitter,
    inst: &mut Instruction,
) -> Result<Option<ValueId>, Diagnostic> {
    let value = match inst.opcode {
        op::CompositeConstruct => construct(out, inst)?,
        op::CompositeConstructReplicateEXT => replicate(out, inst)?,
        op::CompositeExtract => {
            let part = extract(out, inst)?;
            inst.values.materialize(out, part)?
        }
        op::CompositeInsert => insert(out, inst)?,
        op::VectorShuffle => {
            let vectors = inst.first_values::<2>(out)?;
            let indices: SmallVec<[u32; 4]> = inst.literals(2).collect();
            lanes::shuffle(out, &vectors, &indices)?
        }
        op::VectorExtractDynamic => {
            let vector = inst.value(out, 0)?;
            let lane = Index::of(out.context, inst.data(out, 1)?);
            paths::read(out, vector, &[lane], End::Lane)?
        }
        op::VectorInsertDynamic => {
            let [vector, value, lane] = inst.first_values(out)?;
            let copy = out.temporary(out.type_of(vector), Some(vector));
            StoreElement::build(&mut out.builder, copy, lane, value);
            out.load(copy)?
        }
        op::Select => select(out, inst)?,
        op::CopyLogical => {
            let from = inst.typed(out, 0)?.ty;
            let value = inst.value(out, 0)?;
            copy_logical(out, value, from, inst.ty)?
        }
        _ => return Ok(None),
    };
    Ok(Some(value))
}

fn construct(out: &mut Emitter, inst: &mut Instruction) -> Result<ValueId, Diagnostic> {
    let mut parts = Vec::new();
    for index in 0..inst.operand_count() {
        parts.push(inst.value(out, index)?);
    }
    compose(out, inst.ty, &parts)
}

fn replicate(out: &mut Emitter, inst: &mut Instruction) -> Result<ValueId, Diagnostic> {
    let value = inst.value(out, 0)?;
    // It has as many parts as a replicated constant would, and the same limit.
    let constant = ConstantValue::replicated(out.context, Attr::UNIT);
    let parts = constants::parts(out.types, constant, inst.ty).map_err(|why| out.error(why))?;
    compose(out, inst.ty, &vec![value; parts.len()])
}

/// A part of a composite, or one handle of an array of them.
pub(super) fn extract(out: &mut Emitter, inst: &mut Instruction) -> Result<Item, Diagnostic> {
    let indices: Path = inst.literals(1).map(Index::Fixed).collect();
    let whole = inst.typed(out, 0)?;
    if is_handle(out.context, whole.ty) {
        return memory::index_first_operand(out, inst, &indices);
    }
    let composite = inst.values.materialize(out, whole.item)?;
    let part = Route::follow(out, whole.ty, &indices)?.read(out, composite)?;
    Ok(part.into())
}

fn insert(out: &mut Emitter, inst: &mut Instruction) -> Result<ValueId, Diagnostic> {
    let indices: Path = inst.literals(2).map(Index::Fixed).collect();
    let [value, composite] = inst.first_values(out)?;
    Route::follow(out, inst.ty, &indices)?.write(out, composite, value)
}

/// Core selects only between scalars and vectors. Anything else is the result of an `if`.
fn select(out: &mut Emitter, inst: &mut Instruction) -> Result<ValueId, Diagnostic> {
    let ty = inst.result_type(out)?;
    let [condition, yes, no] = inst.first_values(out)?;
    if Shape::of(out.context, ty).is_some() {
        return Ok(out.apply(Math::Select, &[condition, yes, no]));
    }
    let op = If::build(&mut out.builder, condition, &[ty]);
    for (region, value) in [yes, no].into_iter().enumerate() {
        out.builder.fill_region(op, region, &[], |builder, _| {
            ExitIf::build(builder, &[value]);
        });
    }
    Ok(out.builder.body().result(op, 0))
}
