//! Pointers, loads and stores.

use super::emit::{Emitter, Ids, known_number, origin, pointer_of};
use super::variables::Variables;
use super::{addresses, composites, conversions};
use crate::lower::{io, types};
use koine_core::References;
use koine_core::ops::{
    Access, AddressOf, Constant, Global, LoadElement, StoreElement, VolatileLoad, VolatileStore,
};
use koine_core::types::{
    AddressSpace, CoreType, Pointer, Scalar, Shape, Struct, element, element_count,
};
use koine_ir::{Diagnostic, Op, Type, Value, ValueId};
use koine_spirv::grammar::{Decoration, MemoryAccess, op};
use koine_spirv::instruction::Operand;
use koine_spirv::ops as spirv;

pub(super) fn address_of(
    out: &mut Emitter,
    symbols: &References<'_>,
    source: AddressOf<'_>,
) -> Result<ValueId, Diagnostic> {
    let ty = out.result_type()?;
    let name = source.global();
    if let Some(global) = symbols.symbol(name).and_then(Global::of)
        && let Some(words) = io::sample_mask_type(global)
    {
        let words = spirv::AddressOf::build(&mut out.builder, words, name);
        return Ok(out.emit(op::AccessChain, ty, &[words.into(), out.unsigned(0)]));
    }
    Ok(spirv::AddressOf::build(&mut out.builder, ty, name))
}

pub(super) fn load(out: &mut Emitter) -> Result<ValueId, Diagnostic> {
    let source = out.source;
    let pointer = accessed_pointer(out)?;
    let ty = out.result_type()?;
    let mut operands = vec![pointer.into()];
    add_memory_operands(&mut operands, source);
    let value = out.emit(op::Load, ty, &operands);
    if pointer_of(source.operand(0)).space == AddressSpace::Handle {
        out.inherit_non_uniform(value, &[pointer]);
    }
    Ok(value)
}

pub(super) fn store(out: &mut Emitter) -> Result<(), Diagnostic> {
    let source = out.source;
    let pointer = accessed_pointer(out)?;
    let value = out.value(source.operand(source.operands().len() - 1))?;
    let mut operands = vec![pointer.into(), value.into()];
    add_memory_operands(&mut operands, source);
    out.act(op::Store, &operands);
    Ok(())
}

fn accesses_lane(access: Op<'_>) -> bool {
    access.is(LoadElement::DEF) || access.is(StoreElement::DEF)
}

/// The pointer that a load or store goes through: its first operand, or a lane of that.
fn accessed_pointer(out: &mut Emitter) -> Result<ValueId, Diagnostic> {
    let source = out.source;
    let whole = out.value(source.operand(0))?;
    if !accesses_lane(source) {
        return Ok(whole);
    }
    let pointer = pointer_of(source.operand(0));
    let lane = element(out.context, pointer.pointee, 0).expect("it points to a vector");
    let ty = out.lower_type(pointer.to(lane.ty).ty(out.context))?;
    let index = index(out, source.operand(1))?;
    let lane = out.apply(op::AccessChain, ty, &[whole, index]);
    out.inherit_non_uniform(lane, &[whole]);
    Ok(lane)
}

/// Adds the memory operands that a load or store needs. One through an address must say how it is aligned.
fn add_memory_operands(operands: &mut Vec<Operand>, access: Op<'_>) {
    let is_volatile = access.is(VolatileLoad::DEF) || access.is(VolatileStore::DEF);
    let flags = if is_volatile {
        MemoryAccess::Volatile
    } else {
        MemoryAccess::None
    };
    let pointer = pointer_of(access.operand(0));
    if pointer.space == AddressSpace::Device {
        let align = match Shape::of(access.context(), pointer.pointee) {
            Some(vector) if accesses_lane(access) => vector.scalar.size(),
            _ => addresses::alignment(access.operand(0)),
        };
        operands.push(Operand::Literal((flags | MemoryAccess::Aligned).0));
        operands.push(Operand::Literal(align));
    } else if is_volatile {
        operands.push(Operand::Literal(flags.0));
    }
}

/// SPIR-V reads an index as signed, wants 32 bits for a member's, and refuses a negative constant.
fn index(out: &mut Emitter, source: Value<'_>) -> Result<ValueId, Diagnostic> {
    let has_32_bits = matches!(
        Scalar::of(out.context, source.ty()),
        Some(Scalar::U32 | Scalar::I32)
    );
    match known_number(source) {
        Some(number) if !has_32_bits || number.as_int() < 0 => {
            Ok(out.splat(Scalar::U32.lanes(1), number.as_int()))
        }
        _ if has_32_bits => out.value(source),
        _ => conversions::convert(out, source, Scalar::U32),
    }
}

pub(super) fn access(
    out: &mut Emitter,
    variables: &mut Variables,
    source: Access<'_>,
) -> Result<ValueId, Diagnostic> {
    let Some(pointer) = Pointer::of(out.context, source.base().ty()) else {
        return access_value(out, variables, source);
    };
    let ty = out.result_type()?;
    let base = out.value(source.base())?;
    let chain = access_chain(out, base, source, ty)?;
    let picks_resource = matches!(
        CoreType::of(out.context, pointer.pointee),
        Some(CoreType::BindingArray(_))
    );
    if picks_resource && Constant::number(source.operand(1)).is_none() {
        out.decorate(chain, Decoration::NonUniform);
    }
    out.inherit_non_uniform(chain, &[base]);
    Ok(chain)
}

/// A pointer of type `ty` to where the indices of `source` lead from `base`.
fn access_chain(
    out: &mut Emitter,
    base: ValueId,
    source: Access<'_>,
    ty: Type,
) -> Result<ValueId, Diagnostic> {
    let mut operands = Ids::from_slice(&[base]);
    for source in source.indices() {
        operands.push(index(out, source)?);
    }
    Ok(out.apply(op::AccessChain, ty, &operands))
}

/// Only a vector can be indexed dynamically as a value. Anything else goes through a variable.
fn access_value(
    out: &mut Emitter,
    variables: &mut Variables,
    source: Access<'_>,
) -> Result<ValueId, Diagnostic> {
    if let Some(path) = fixed_path(source) {
        return composites::extract(out, source.base(), &path);
    }
    let ty = out.result_type()?;
    let base = out.value(source.base())?;
    if source.base().ty().as_vector(out.context).is_some() {
        let index = index(out, source.operand(1))?;
        return Ok(out.apply(op::VectorExtractDynamic, ty, &[base, index]));
    }
    let variable = match Constant::defining(origin(source.base())) {
        Some(constant) => variables.table(out, constant, out.type_of(base))?,
        None => variables.copy_of(out, base)?,
    };
    let pointer = types::pointer(out.context, ty, AddressSpace::Function);
    let element = access_chain(out, variable, source, pointer)?;
    Ok(out.apply(op::Load, ty, &[element]))
}

/// The indices, if all are constants and in bounds.
fn fixed_path(access: Access<'_>) -> Option<Vec<u32>> {
    let context = access.context();
    let mut ty = access.base().ty();
    let mut path = Vec::new();
    for index in access.indices() {
        let index = u32::try_from(known_number(index)?.as_int()).ok()?;
        if index >= element_count(context, ty)? {
            return None;
        }
        ty = element(context, ty, index)?.ty;
        path.push(index);
    }
    Some(path)
}

/// `OpArrayLength` takes the struct that ends in the array.
pub(super) fn array_length(out: &mut Emitter) -> Result<ValueId, Diagnostic> {
    let context = out.context;
    let source = out.source;
    let rule =
        "can be lowered to SPIR-V only where its buffer is known, and nothing calls this function";
    let Some(access) = Access::defining(origin(source.operand(0))) else {
        return Err(source.error(rule));
    };
    let indices_to_owner = access.indices().len() - 1;
    let owner = Access::result_type(
        context,
        access.base().ty(),
        access.indices().take(indices_to_owner),
    )
    .expect("the access verifies");
    let Some(block) =
        Pointer::of(context, owner).and_then(|owner| Struct::of(context, owner.pointee))
    else {
        return Err(source.error(rule));
    };
    let mut buffer = out.value(access.base())?;
    if indices_to_owner > 0 {
        // It is one of an array of buffers.
        let ty = out.lower_type(owner)?;
        let index = index(out, access.operand(1))?;
        buffer = out.apply(op::AccessChain, ty, &[buffer, index]);
        out.inherit_non_uniform(buffer, &[out.value(access.result())?]);
    }
    Ok(out.apply_with_literals(
        op::ArrayLength,
        Type::I32,
        &[buffer],
        &[block.member_count() - 1],
    ))
}
