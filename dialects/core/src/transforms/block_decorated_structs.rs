//! In SPIR-V each buffer is a struct that is marked as a block, and no block may stand inside another type.
//!
//! So a buffer's type is wrapped in a new struct. One that ends in a runtime-sized array cannot be wrapped,
//! and is marked itself.

use super::support::{Symbols, check_input, retype};
use crate::Build;
use crate::attributes::Capabilities;
use crate::ops::{Access, AddressOf, CoreModule, Global};
use crate::types::{Array, BindingArray, Length, NewStruct, Pointer, Struct, pointee};
use koine_ir::transform::{Pass, PassOptions, Rewriter, for_each_function};
use koine_ir::{Context, Diagnostic, Module, OpId, Text, Type, ValueId};
use rustc_hash::FxHashMap;

/// `--block-decorated-structs`
pub static BLOCK_DECORATED_STRUCTS: Pass = Pass::new(
    "block-decorated-structs",
    "Makes the type of each buffer a struct that is marked `block`.",
    run,
);

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    let plan = Plan::of(check_input(module, Capabilities::POINTERS_IN_STRUCTS)?);
    let mut symbols = Symbols::of(module)?;
    for global in symbols.ids() {
        if let Some(name) = symbols.op(global).symbol_name()
            && let Some(&ty) = plan.wrapped.get(&name)
        {
            symbols.set(global, Global::POINTER_TYPE_KEY, ty);
        }
    }
    for_each_function(module, |function| {
        for op in function.ops() {
            if let Some(address) = AddressOf::of(function.op(op))
                && let Some(&ty) = plan.wrapped.get(&address.global())
            {
                unwrap(function, op, ty)?;
            }
        }
        Ok(())
    })?;
    if plan.marked.is_empty() {
        return Ok(());
    }
    check_not_nested(CoreModule::find(module)?, &plan.marked)?;
    retype(module, |context, ty| {
        let pointer = Pointer::of(context, ty)?;
        let marked = *plan.marked.get(&content(context, pointer.pointee))?;
        Some(holding(context, pointer, marked))
    })
}

#[derive(Default)]
struct Plan {
    /// The new pointer type of each global whose content gets a wrapper.
    wrapped: FxHashMap<Text, Type>,
    /// The marked form of each struct that cannot be wrapped.
    marked: FxHashMap<Type, Type>,
}

impl Plan {
    fn of(module: CoreModule<'_>) -> Self {
        let context = module.context();
        let mut plan = Self::default();
        for global in module.globals() {
            let pointer = global.pointer();
            if !pointer.space.is_host_shared() {
                continue;
            }
            let content = content(context, pointer.pointee);
            match Struct::of(context, content) {
                Some(structure) if structure.is_block() => {}
                Some(structure) if ends_in_runtime_array(context, structure) => {
                    plan.marked.insert(content, mark(context, structure));
                }
                _ => {
                    let ty = holding(context, pointer, wrap(global, content));
                    plan.wrapped.insert(global.sym_name(), ty);
                }
            }
        }
        plan
    }
}

/// What each buffer of a global holds.
fn content(context: &Context, pointee: Type) -> Type {
    BindingArray::of(context, pointee).map_or(pointee, |array| array.element)
}

/// The type of `pointer`, with another content.
fn holding(context: &Context, pointer: Pointer, element: Type) -> Type {
    let pointee = match BindingArray::of(context, pointer.pointee) {
        Some(array) => BindingArray { element, ..array }.ty(context),
        None => element,
    };
    pointer.to(pointee).ty(context)
}

fn ends_in_runtime_array(context: &Context, structure: Struct<'_>) -> bool {
    let last = structure
        .last_member()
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
    let is_array = pointee(context, ty).is_some_and(|ty| BindingArray::of(context, ty).is_some());
    if !is_array {
        let inner = function.after(op).element(address, 0);
        for used in uses {
            function.set_operand(used.op, used.index, inner);
        }
        return Ok(());
    }
    for used in uses {
        let user = function.op(used.op);
        user.require(
            user.is(Access::DEF),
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
    module: CoreModule<'_>,
    marked: &FxHashMap<Type, Type>,
) -> Result<(), Diagnostic> {
    let context = module.context();
    for global in module.globals() {
        let mut ty = content(context, global.pointer().pointee);
        while let Some(last) = Struct::of(context, ty).and_then(Struct::last_member) {
            ty = last.ty;
            global.require(
                !marked.contains_key(&ty),
                "holds a struct with a runtime-sized array that is also a whole buffer",
            )?;
        }
    }
    Ok(())
}
