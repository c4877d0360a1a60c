//! Lowers one function. It reads the core function and builds a new body, so any thread can do it.
//!
//! A view such as [`Op`] is of the source, and an id is mostly of the new body.

mod addresses;
mod atomics;
mod builtins;
mod calls;
mod composites;
mod control;
mod conversions;
mod emit;
mod float_modes;
mod memory;
mod subgroups;
mod textures;
mod variables;
mod walk;

pub(super) use float_modes::{FloatMode, FloatModes};

use crate::lower::overrides::Overrides;
use crate::lower::types::Types;
use emit::Emitter;
use koine_core::References;
use koine_core::ops::Func;
use koine_core::types::{AddressSpace, Pointer};
use koine_ir::{Attr, BlockId, Body, Builder, Context, Diagnostic, InsertPoint, NewOp, Op, Type};
use koine_spirv::grammar::{Decoration, FunctionControl};
use koine_spirv::instruction::Instructions;
use koine_spirv::ops as spirv;
use walk::Walk;

const PARAMETER_LIMIT: usize = 255;

/// What one thread keeps from one function to the next.
pub(super) struct Workbench<'a> {
    symbols: &'a References<'a>,
    overrides: &'a Overrides,
    types: Types<'a>,
    instructions: Instructions<'a>,
}

pub(super) struct LoweredFunction<'a> {
    pub(super) op: NewOp<'a>,
    /// What an entry point must have to call it.
    pub(super) float_modes: FloatModes,
}

pub(super) fn unsupported(op: Op<'_>) -> Diagnostic {
    op.error("cannot be lowered to SPIR-V")
}

impl<'a> Workbench<'a> {
    pub(super) fn new(
        context: &'a Context,
        symbols: &'a References<'a>,
        overrides: &'a Overrides,
    ) -> Self {
        Self {
            symbols,
            overrides,
            types: Types::new(context, overrides),
            instructions: Instructions::new(context),
        }
    }

    pub(super) fn lower(&mut self, source: Func<'a>) -> Result<LoweredFunction<'a>, Diagnostic> {
        let context = source.context();
        let mut body = Body::new();
        let region = body.add_root();
        let entry = body.add_block(region);
        let builder = Builder::new(context, &mut body, InsertPoint::End(entry));
        let mut out = Emitter::new(builder, &mut self.types, &mut self.instructions, source);
        let ty = declare_signature(&mut out, source, entry)?;
        let float_modes =
            Walk::new(out, source, self.symbols, self.overrides, entry).lower_body()?;

        let mut op = NewOp::new(context, spirv::Func::DEF, source.location());
        spirv::Func::SYM_NAME_KEY.set_on(&mut op, source.sym_name());
        spirv::Func::FUNCTION_TYPE_KEY.set_on(&mut op, ty);
        spirv::Func::FUNCTION_CONTROL_KEY.set_on(&mut op, FunctionControl::None);
        spirv::Func::ARG_ATTRS_KEY.set_on(&mut op, aliasing(source));
        op.inner(body);
        Ok(LoweredFunction { op, float_modes })
    }
}

/// Gives `entry` the parameters of `source`, and returns the type of the new function.
fn declare_signature(
    out: &mut Emitter,
    source: Func<'_>,
    entry: BlockId,
) -> Result<Type, Diagnostic> {
    let mut inputs = Vec::new();
    for parameter in source.block().arguments() {
        let ty = out.lower_type(parameter.ty())?;
        let argument = out
            .builder
            .body_mut()
            .add_argument(entry, ty, parameter.location());
        out.define(parameter, argument);
        inputs.push(ty);
    }
    if inputs.len() > PARAMETER_LIMIT {
        return Err(source.error(format_args!(
            "needs more than SPIR-V's {PARAMETER_LIMIT} parameters"
        )));
    }
    let mut results = Vec::new();
    if let Some(ty) = source.result_type() {
        results.push(out.lower_type(ty)?);
    }
    Ok(Type::function(out.context, &inputs, &results))
}

/// Core lets a pointer parameter share its memory with another, or with a global. SPIR-V must be told.
fn aliasing(function: Func<'_>) -> Option<Attr> {
    let context = function.context();
    let mut spaces = Vec::new();
    for &ty in function.parameter_types() {
        spaces.push(Pointer::of(context, ty).map(|pointer| pointer.space));
    }
    let locals = spaces
        .iter()
        .filter(|&&space| space == Some(AddressSpace::Function))
        .count();
    let mut attrs = vec![Attr::EMPTY_DICTIONARY; spaces.len()];
    let mut has_aliases = false;
    for (index, space) in spaces.into_iter().enumerate() {
        let may_alias = match space {
            Some(AddressSpace::Function) => locals > 1,
            Some(AddressSpace::Private | AddressSpace::Workgroup) => true,
            _ => false,
        };
        if may_alias {
            attrs[index] = Attr::EMPTY_DICTIONARY.with_entry(
                context,
                spirv::PARAMETER_DECORATION,
                Some(Decoration::Aliased.to_attr(context)),
            );
            has_aliases = true;
        }
    }
    if has_aliases {
        Some(Attr::array(context, attrs))
    } else {
        None
    }
}
