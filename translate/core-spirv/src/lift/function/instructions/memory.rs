//! The instructions that make and follow pointers.

use super::Instruction;
use crate::lift::function::emit::{Data, Emitter};
use crate::lift::function::values::interface::{self, Interpolation};
use crate::lift::function::values::lvalues::{Lvalue, Root};
use crate::lift::function::values::paths::{Index, Path};
use crate::lift::function::values::{self, Item, Values};
use crate::lift::globals::Global;
use crate::lift::handles::is_handle;
use crate::lift::refusal::{Feature, lacks};
use crate::lift::types::as_address;
use koine_core::builtins::{Interpolate, Resource};
use koine_core::types::Scalar;
use koine_ir::limits::DATA_DEPTH;
use koine_ir::{Diagnostic, Op, Type, ValueId};
use koine_spirv::attributes::Decorations;
use koine_spirv::grammar::{Decoration, MemoryAccess, glsl};
use koine_spirv::ops::{AddressOf, Loop};
use koine_spirv::types::Pointer;

/// What the source's type `pointer` points to.
pub(super) fn pointee(out: &Emitter, pointer: Type) -> Result<Type, Diagnostic> {
    Ok(out
        .expect(
            Pointer::of(out.context, pointer),
            "an operand is no pointer",
        )?
        .pointee)
}

pub(super) fn address_of<'a>(
    out: &mut Emitter<'a, '_>,
    values: &mut Values<'a>,
    source: AddressOf<'_>,
) -> Result<Item, Diagnostic> {
    let name = source.variable();
    let declaration = || out.surroundings.symbols.get(name).unwrap_or(*source);
    let mut is_volatile = false;
    let root = match out.globals()?.lifted(name) {
        Some(&Ok(Global::Whole(variable, usage))) => {
            // Where only some members are volatile, the route to each tells.
            is_volatile =
                usage.is_volatile && Decorations::of(declaration()).has(Decoration::Volatile);
            Root::Global(variable)
        }
        Some(Ok(Global::Interface(node))) => Root::Interface(node),
        Some(Err(_)) | None if values.is_idle(source.pointer()) => {
            return Ok(Item::Data(Data::Missing));
        }
        Some(Err(why)) => {
            return Err(declaration()
                .error(why)
                .with_label(source.location(), "it is used here"));
        }
        None => return Err(out.invalid("it names no variable")),
    };
    let ty = pointee(out, source.pointer().ty())?;
    Ok(values.add_lvalue(Lvalue::new(root, ty, is_volatile)))
}

pub(super) fn variable(out: &mut Emitter, inst: &mut Instruction) -> Result<Item, Diagnostic> {
    let ty = pointee(out, inst.ty)?;
    let lifted = out.lift_type(ty)?;
    let name = inst.op.results().next().and_then(|result| result.name());
    let local = out.scopes.add_local(lifted, name, inst.op.location());
    if inst.operand_count() > 1 {
        // Only text can have this. A binary would set the variable once, and `assign` on each trip.
        if is_in_loop(inst.op) {
            let error = inst.op.error("has an initializer, but stands in a loop");
            return Err(error.with_help("move it to the start of its function"));
        }
        let initial = inst.value(out, 1)?;
        out.scopes.assign(&mut out.builder, local, initial);
    }
    Ok(inst
        .values
        .add_lvalue(Lvalue::new(Root::Local(local), ty, false)))
}

fn is_in_loop(mut op: Op<'_>) -> bool {
    while let Some(parent) = op.parent() {
        if parent.is(Loop::DEF) {
            return true;
        }
        op = parent;
    }
    false
}

pub(super) fn access_chain(out: &mut Emitter, inst: &mut Instruction) -> Result<Item, Diagnostic> {
    let indices = indices(out, inst, 1)?;
    index_first_operand(out, inst, &indices)
}

pub(super) fn index_first_operand(
    out: &mut Emitter,
    inst: &mut Instruction,
    indices: &[Index],
) -> Result<Item, Diagnostic> {
    let mut lvalue = inst.lvalue(out, 0)?;
    lvalue.indices.extend_from_slice(indices);
    if lvalue.indices.len() > DATA_DEPTH as usize {
        return Err(out.invalid("it has too many indices"));
    }
    Ok(inst.values.add_lvalue(lvalue))
}

/// `OpPtrAccessChain`: the first index steps over whole pointees.
pub(super) fn pointer_access_chain(
    out: &mut Emitter,
    inst: &mut Instruction,
) -> Result<Item, Diagnostic> {
    let Some(pointer) = as_address(out.context, inst.typed(out, 0)?.ty) else {
        return Err(out.error(lacks(Feature::VariablePointers)));
    };
    let stride = Decorations::new(out.context, pointer.decorations).number(Decoration::ArrayStride);
    let stride = out.expect(stride, "the type of its pointer has no `ArrayStride`")?;
    let base = inst.lvalue(out, 0)?;
    let is_volatile = base.is_reached_through_volatile(out)?;
    let start = values::address_of(out, &base)?;
    let steps = inst.data(out, 1)?;
    let address = values::advance(out, start, steps, stride.into())?;
    let mut lvalue = Lvalue::new(
        Root::Address(Data::Value(address)),
        pointer.pointee,
        is_volatile,
    );
    lvalue.indices = indices(out, inst, 2)?;
    Ok(inst.values.add_lvalue(lvalue))
}

/// The operands from `first` on.
fn indices(out: &mut Emitter, inst: &mut Instruction, first: usize) -> Result<Path, Diagnostic> {
    let mut indices = Path::new();
    for position in first..inst.operand_count() {
        indices.push(Index::of(out.context, inst.data(out, position)?));
    }
    Ok(indices)
}

/// The pointer in operand `index`, with the memory operands that start at `options`.
fn accessed<'a>(
    out: &mut Emitter,
    inst: &mut Instruction<'a, '_>,
    index: usize,
    options: usize,
) -> Result<Lvalue<'a>, Diagnostic> {
    let mut lvalue = inst.lvalue(out, index)?;
    let flags = MemoryAccess(inst.literal(options).unwrap_or(0));
    lvalue.is_volatile |= flags.contains(MemoryAccess::Volatile);
    lvalue.is_coherent = flags.contains(MemoryAccess::NonPrivatePointer);
    if flags.contains(MemoryAccess::Aligned) {
        lvalue.align = inst.literal(options + 1).unwrap_or(0);
    }
    Ok(lvalue)
}

/// A handle is loaded only where it is used.
pub(super) fn load(out: &mut Emitter, inst: &mut Instruction) -> Result<Item, Diagnostic> {
    if is_handle(out.context, inst.ty) {
        return Ok(Item::Lvalue(inst.lvalue_id(out, 0)?));
    }
    let value = accessed(out, inst, 0, 1)?.load(out)?;
    Ok(value.into())
}

pub(super) fn store(out: &mut Emitter, inst: &mut Instruction) -> Result<(), Diagnostic> {
    let target = accessed(out, inst, 0, 2)?;
    let value = inst.value(out, 1)?;
    target.store(out, value)
}

pub(super) fn copy(out: &mut Emitter, inst: &mut Instruction) -> Result<(), Diagnostic> {
    // The source has memory operands of its own only if a second set follows those of the target.
    let first_set = 2;
    let flags = inst.literal(first_set).unwrap_or(0);
    let second_set = first_set + 1 + MemoryAccess::ROWS.parameters(flags).count();
    let source_set = if second_set < inst.operand_count() {
        second_set
    } else {
        first_set
    };
    let target = accessed(out, inst, 0, first_set)?;
    let value = accessed(out, inst, 1, source_set)?.load(out)?;
    target.store(out, value)
}

pub(super) fn array_length(
    out: &mut Emitter,
    inst: &mut Instruction,
) -> Result<ValueId, Diagnostic> {
    let buffer = inst.lvalue(out, 0)?;
    if matches!(buffer.root, Root::Address(_)) {
        return Err(out.error(lacks("the length of an array at an address")));
    }
    let array = buffer.pointer_to_array(out, inst.literal(1))?;
    let length = out.apply(Resource::ArrayLength, &[array]);
    inst.as_result(out, length)
}

pub(super) fn interpolate(
    out: &mut Emitter,
    inst: &mut Instruction,
) -> Result<ValueId, Diagnostic> {
    let input = inst.lvalue(out, 0)?;
    let Root::Interface(node) = input.root else {
        return Err(out.error(lacks("interpolating what is no input")));
    };
    let interpolation = match inst.opcode {
        glsl::InterpolateAtCentroid => Interpolation {
            function: Interpolate::AtCentroid,
            position: None,
        },
        glsl::InterpolateAtSample => Interpolation {
            function: Interpolate::AtSample,
            position: Some(inst.value(out, 1)?),
        },
        _ => Interpolation {
            function: Interpolate::AtOffset,
            position: Some(inst.value_as(out, 1, Scalar::F32)?),
        },
    };
    interface::read(
        out,
        node,
        input.root_type,
        &input.indices,
        Some(interpolation),
    )
}
