//! Reads and changes the size of a module's workgroups.
//!
//! It is given by an execution mode of each entry point, and by any constant that is the built-in `WorkgroupSize`.

use crate::attributes::{Decorations, TypedConstant};
use crate::evaluate::{compose, constituents};
use crate::grammar::{BuiltIn, ExecutionMode};
use crate::ops::{self, Constant, SpirvModule, symbol_type};
use crate::passes::for_each_module;
use crate::types::component;
use koine_ir::analysis::SymbolTable;
use koine_ir::{Attr, Diagnostic, Module, Op, Type};

/// The size of a workgroup along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// A number.
    Fixed(u32),
    /// The spec constant with this id.
    Settable(u32),
    /// Any other symbol, such as an expression.
    Computed,
}

/// The size that is in force for each entry point that has one.
pub fn workgroup_sizes(module: SpirvModule<'_>) -> Vec<[Extent; 3]> {
    let symbols = SymbolTable::of(*module);
    let has_built_in = module.children().any(is_built_in);
    let mut sizes = Vec::new();
    for op in module.children() {
        if let Some(references) = extents(op)
            && is_built_in(op) == has_built_in
        {
            sizes.push(references.map(|reference| extent(&symbols, op, reference)));
        }
    }
    sizes
}

/// Puts `size` in the place of every extent of every workgroup size.
pub fn set_workgroup_size(module: &mut Module, size: [u32; 3]) -> Result<(), Diagnostic> {
    let (context, body, top) = module.parts_mut();
    for_each_module(context, body, top, &mut |body, module| {
        let Some(inner) = body.inner_mut(module) else {
            return Ok(());
        };
        for id in inner.all_ops() {
            let op = inner.op(context, id);
            if extents(op).is_none() {
                continue;
            }
            let ty = symbol_type(op);
            let lane = ty.map_or(Type::I32, |ty| component(context, ty));
            let numbers = size
                .map(|extent| Attr::integer(context, lane, extent.into()))
                .to_vec();
            match ty {
                Some(ty) if op.is(Constant::DEF) => {
                    Constant::VALUE_KEY.set_in(context, inner, id, compose(context, ty, numbers));
                }
                Some(_) if op.is(ops::SpecConstantComposite::DEF) => {
                    ops::SpecConstantComposite::CONSTITUENTS_KEY
                        .set_in(context, inner, id, numbers);
                }
                Some(_) => {
                    return Err(
                        op.error("gives the workgroup's size in a form that cannot be changed")
                    );
                }
                // The two ops for modes have the same key.
                None => ops::ExecutionModeId::VALUES_KEY.set_in(context, inner, id, numbers),
            }
        }
        Ok(())
    })
}

fn is_built_in(op: Op<'_>) -> bool {
    Decorations::of(op).built_in() == Some(BuiltIn::WorkgroupSize)
        && !op.is(ops::GlobalVariable::DEF)
}

/// A reference to each extent, if `op` gives a workgroup size.
fn extents(op: Op<'_>) -> Option<[Attr; 3]> {
    let context = op.context();
    let references = if let Some(mode) = ops::ExecutionMode::of(op) {
        if mode.execution_mode() != ExecutionMode::LocalSize {
            return None;
        }
        mode.values().as_array(context)?.to_vec()
    } else if let Some(mode) = ops::ExecutionModeId::of(op) {
        if mode.execution_mode() != ExecutionMode::LocalSizeId {
            return None;
        }
        mode.values()
    } else if !is_built_in(op) {
        return None;
    } else if let Some(composite) = ops::SpecConstantComposite::of(op) {
        composite.constituents()
    } else if let Some(constant) = Constant::stood_for_by(op) {
        constituents(context, constant)?
    } else {
        vec![Attr::UNIT; 3]
    };
    references.try_into().ok()
}

fn extent(symbols: &SymbolTable<'_>, user: Op<'_>, reference: Attr) -> Extent {
    let context = user.context();
    let symbol = reference
        .as_symbol(context)
        .and_then(|name| symbols.get(name));
    if let Some(id) = symbol
        .and_then(ops::SpecConstant::of)
        .and_then(ops::SpecConstant::spec_id)
    {
        return Extent::Settable(id);
    }
    let constant = match symbol {
        Some(symbol) => Constant::stood_for_by(symbol),
        None => TypedConstant::of(context, reference),
    };
    match constant.and_then(|constant| constant.value.as_int(context)) {
        Some(number) => Extent::Fixed(number as u32),
        None => Extent::Computed,
    }
}
