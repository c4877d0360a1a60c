//! In SPIR-V each buffer is a struct that is marked as a block, and no block may stand inside another type.
//!
//! So a buffer's type is wrapped in a new struct. One that ends in a runtime-sized array cannot be wrapped,
//! and is marked itself.

use super::support::{Symbols, check_input, retype};
use crate::Build;
use crate::attributes::Capabilities;
use crate::ops::{Access, AddressOf, Global};
use crate::types::{Array, BindingArray, CoreType, Length, NewStruct, Pointer, Struct};
use koine_ir::transform::{Pass, PassOptions, Rewriter, for_each_function};
use koine_ir::{Attr, Context, Diagnostic, Module, OpId, Text, Type, ValueId};
use rustc_hash::FxHashMap;

/// `--block-decorated-structs`
pub static BLOCK_DECORATED_STRUCTS: Pass = Pass::new(
    "block-decorated-structs",
    "Makes the type of each buffer a struct that is marked `block`.",
    run,
);

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    let found = check_input(module, Capabilities::POINTERS_IN_STRUCTS)?;
    let mut wrapped = FxHashMap::default();
    let mut marked = FxHashMap::default();
    let mut globals = Vec::new();
    for global in found
        .globals()
        .filter(|global| global.pointer().space.is_host_shared())
    {
        let context = global.context();
        let pointer = global.pointer();
        let content = content(context, pointer.pointee);
        match Struct::of(context, content) {
            Some(structure) if structure.is_block() => {}
            Some(structure) if ends_in_runtime_array(context, structure) => {
                marked.insert(content, mark(context, structure));
            }
            _ => {
                let ty = holding(context, pointer, wrap(global, content));
                wrapped.insert(global.sym_name(), ty);
                globals.push((global.id(), ty));
            }
        }
    }
    let mut symbols = Symbols::of(module)?;
    for (global, ty) in globals {
        symbols.set_attr(global, "pointer_type", Attr::of_type(symbols.context, ty));
    }
    for_each_function(module, |function| {
        for op in function.ops() {
            if let Some(&ty) =
                AddressOf::of(function.op(op)).and_then(|found| wrapped.get(&found.global()))
            {
                unwrap(function, op, ty)?;
            }
        }
        Ok(())
    })?;
    if marked.is_empty() {
        return Ok(());
    }
    check_not_nested(module, &marked)?;
    retype(module, |context, ty| {
        let pointer = Pointer::of(context, ty)?;
        Some(holding(
            context,
            pointer,
            *marked.get(&content(context, pointer.pointee))?,
        ))
    })
}

fn binding_array(context: &Context, ty: Type) -> Option<BindingArray> {
    match CoreType::of(context, ty)? {
        CoreType::BindingArray(array) => Some(array),
        _ => None,
    }
}

/// What each buffer of a global holds.
fn content(context: &Context, pointee: Type) -> Type {
    binding_array(context, pointee).map_or(pointee, |array| array.element)
}

/// The type of `pointer`, with another content.
fn holding(context: &Context, pointer: Pointer, element: Type) -> Type {
    let array = binding_array(context, pointer.pointee);
    pointer
        .to(array.map_or(element, |array| {
            BindingArray { element, ..array }.ty(context)
        }))
        .ty(context)
}

fn ends_in_runtime_array(context: &Context, structure: Struct<'_>) -> bool {
    let last = structure
        .members()
        .next_back()
        .and_then(|last| Array::of(context, last.ty));
    last.is_some_and(|array| array.length == Length::Runtime)
}

fn mark(context: &Context, structure: Struct<'_>) -> Type {
    let mut new = NewStruct::new(context, structure.name());
    for member in structure.members() {
        new.member_at(member.name, member.ty, member.offset, member.io);
    }
    new.size(structure.layout().size)
        .align(structure.layout().align)
        .block(true)
        .ty()
}

fn wrap(global: Global<'_>, content: Type) -> Type {
    let context = global.context();
    let name = Text::new(
        context,
        format!("{}_block", global.sym_name().as_str(context)),
    );
    NewStruct::new(context, name)
        .member(Text::new(context, "inner"), content, None)
        .block(true)
        .ty()
}

/// Gives the `core.address_of` `op` the type `ty`, and its users a pointer into the wrapper.
fn unwrap(function: &mut Rewriter<'_>, op: OpId, ty: Type) -> Result<(), Diagnostic> {
    let context = function.context();
    let address = function.body().result(op, 0);
    let uses: Vec<_> = function.body().uses(address).collect();
    function.body_mut().set_value_type(address, ty);
    if Pointer::of(context, ty)
        .is_some_and(|pointer| binding_array(context, pointer.pointee).is_none())
    {
        let inner = function.after(op).element(address, 0);
        for used in uses {
            function.set_operand(used.op, used.index, inner);
        }
        return Ok(());
    }
    for used in uses {
        function.op(used.op).require(
            function.op(used.op).is(Access::DEF),
            "must index an array of buffers directly",
        )?;
        let mut operands: Vec<ValueId> = function.operands(used.op);
        operands.insert(2, function.before(used.op).constant(0_u32));
        function.set_operands(used.op, &operands);
    }
    Ok(())
}

/// A pointer to a marked struct could not be told from one to the same struct inside another.
fn check_not_nested(
    module: &Module,
    marked: &FxHashMap<Type, Type>,
) -> Result<(), Vec<Diagnostic>> {
    let context = module.context();
    let last_member = |&ty: &Type| Some(Struct::of(context, ty)?.members().next_back()?.ty);
    for global in crate::ops::CoreModule::find(module)
        .into_iter()
        .flat_map(|found| found.globals())
    {
        let mut inside = std::iter::successors(
            last_member(&content(context, global.pointer().pointee)),
            last_member,
        );
        if inside.any(|ty| marked.contains_key(&ty)) {
            return Err(vec![global.error(
                "holds a struct with a runtime-sized array that is also a whole buffer",
            )]);
        }
    }
    Ok(())
}
