//! Lifts one function or initializer. It reads the source and builds a new body, so any thread can do it.
//!
//! Each part uses only those before it:
//!
//! - [`emit`] inserts core ops, and knows what is in scope in the new body.
//! - [`values`] knows what each value of the source stands for.
//! - [`instructions`] lifts one instruction at a time.
//! - [`control`] walks the blocks, with a stack of the constructs that are open.
//!
//! A view such as [`Op`] is of the source, and an id is mostly of the new body.

mod control;
mod emit;
mod instructions;
mod signature;
mod values;

use crate::lift::entry_points::Entry;
use crate::lift::globals::{Global, pointer_of};
use crate::lift::instances::Instance;
use crate::lift::surroundings::Surroundings;
use crate::lift::types::Types;
use control::Walk;
use emit::Emitter;
use instructions::symbols;
use koine_core::NewFunction;
use koine_core::ops::{Constant, Yield};
use koine_ir::{Attr, Body, Builder, Diagnostic, InsertPoint, Op};
use koine_spirv::ops::GlobalVariable;
use values::{Values, interface};

/// What one thread keeps from one function to the next.
pub(super) struct Workbench<'a> {
    pub(super) types: Types<'a>,
    values: Values<'a>,
}

/// What an override or a global starts as.
pub(super) struct InitialValue {
    pub(super) constant: Option<Attr>,
    /// The region that computes it. It is empty if there is a constant.
    pub(super) body: Body,
}

impl InitialValue {
    pub(super) fn constant(constant: Option<Attr>) -> Self {
        Self {
            constant,
            body: Body::with_roots(1),
        }
    }
}

impl<'a> Workbench<'a> {
    pub(super) fn new(surroundings: &'a Surroundings<'a>) -> Self {
        Self {
            types: Types::new(surroundings),
            values: Values::new(surroundings.context),
        }
    }

    pub(super) fn function(
        &mut self,
        instance: &Instance<'a>,
    ) -> Result<NewFunction<'a>, Diagnostic> {
        let source = instance.source;
        let block = source
            .region(0)
            .entry()
            .expect("the plan holds only functions with a body");
        let mut function = NewFunction::new(source.context(), instance.name, source.location());
        let parameters = signature::declare(&mut function, &mut self.types, instance, block)
            .map_err(|why| source.error(why))?;
        if let Some(entry) = instance.entry {
            entry.mark(&mut function);
        }

        let values = &mut self.values;
        values.restart(block.body().value_capacity());
        let mut out = Emitter::for_function(function.builder(), &mut self.types, source);
        for (index, parameter) in block.arguments().enumerate() {
            let usage = instance.usage_of_parameter(index);
            let item = signature::parameter_item(values, parameter, parameters[index], usage);
            values.define(&mut out, parameter, item);
        }
        if let Some(entry) = instance.entry {
            start_outputs(&mut out, values, entry)?;
        }
        Walk::new(&mut out, values, instance).lift_body(block)?;
        out.finish();
        Ok(function)
    }

    /// What a spec constant or a global starts as.
    pub(super) fn initial_value(&mut self, symbol: Op<'a>) -> Result<InitialValue, Diagnostic> {
        let mut body = Body::with_roots(1);
        let block = body.add_block(body.roots()[0]);
        let mut builder = Builder::new(symbol.context(), &mut body, InsertPoint::End(block));
        builder.set_location(symbol.location());

        let values = &mut self.values;
        values.restart(0);
        let mut out = Emitter::for_initializer(builder, &mut self.types, symbol);
        let data = if let Some(global) = GlobalVariable::of(symbol)
            && let Some(start) = global.initial_reference()
        {
            symbols::constant(&mut out, values, start, pointer_of(global).pointee)?
        } else {
            symbols::evaluate(&mut out, values, symbol)?
        };
        let value = out.materialize(data)?;
        if let Some(constant) = Constant::defining(out.builder.value(value)) {
            return Ok(InitialValue::constant(Some(constant.value())));
        }
        Yield::build(&mut out.builder, value);
        out.finish();
        Ok(InitialValue {
            constant: None,
            body,
        })
    }
}

/// Gives the outputs of `entry` their initial values.
fn start_outputs(
    out: &mut Emitter,
    values: &mut Values,
    entry: &Entry<'_>,
) -> Result<(), Diagnostic> {
    let globals = out.globals()?;
    for &name in &entry.outputs {
        let Some(source) = out
            .surroundings
            .symbols
            .get(name)
            .and_then(GlobalVariable::of)
        else {
            continue;
        };
        let Some(Ok(Global::Interface(node))) = globals.lifted(name) else {
            continue;
        };
        let ty = pointer_of(source).pointee;
        let start = match source.initial_reference() {
            Some(start) => Some(symbols::constant(out, values, start, ty)?),
            None => None,
        };
        interface::start_output(out, node, ty, start, entry.stage)?;
    }
    Ok(())
}
