//! The root block: variables, overrides, and the expressions that start them.

use super::attributes::Attributes;
use super::body::BodyLowering;
use super::{Symbol, Unit, exactly, undefined};
use crate::tree::{Instruction, Term};
use koine_core::NewGlobal;
use koine_core::attributes::Binding;
use koine_core::ops::{Global, Override, Yield};
use koine_core::types::Pointer;
use koine_ir::limits::with_stack;
use koine_ir::{Body, Builder, Diagnostic, InsertPoint, OpId};

impl<'d> Unit<'d> {
    pub(super) fn root_instruction(
        &mut self,
        module: &mut Builder<'_>,
        instruction: &'d Instruction<'d>,
    ) -> Result<(), Diagnostic> {
        let [result] = exactly(instruction.name, &instruction.results, "result")?;
        // Each name must be defined before it is used, which also keeps expressions from forming a cycle.
        for operand in &instruction.operands {
            if operand.is_value() && !self.symbols.contains_key(operand.head.text) {
                return Err(undefined(operand.head));
            }
        }
        if !instruction.blocks.is_empty() {
            return Err(instruction
                .name
                .error("control flow cannot stand at module scope"));
        }
        if !matches!(instruction.name.text, "var" | "override") {
            return self.define(result.name, Symbol::Expression(instruction));
        }
        self.name_lengths(module, &result.ty)?;
        let ty = self.ty(&result.ty)?;
        let mut attributes = Attributes::new(&instruction.attributes);
        module.set_location(instruction.name.location);
        let name = self.symbol_name(result.name, instruction.name.text);
        let (op, symbol) = if instruction.name.text == "var" {
            let pointer = Pointer::of(self.context, ty)
                .ok_or_else(|| result.ty.head.error("expected a pointer type"))?;
            let mut global = NewGlobal::new(name, pointer);
            global.binding = attributes
                .numbers("binding_point")?
                .map(|[group, number]| Binding { group, number });
            global.input_attachment = attributes.number("input_attachment_index")?;
            global.io = attributes.io()?;
            (global.insert(module), Symbol::Global(global))
        } else {
            let op = Override::build(module, name, ty, attributes.number("id")?, None);
            (op, Symbol::Override(name, ty))
        };
        attributes.finish()?;
        if let Some(value) = initial_value(instruction)? {
            self.initialize(module, op, value)?;
        }
        self.define(result.name, symbol)
    }

    /// Core sizes arrays and workgroups by overrides, so each expression in `term` becomes one.
    pub(super) fn name_lengths(
        &mut self,
        module: &mut Builder<'_>,
        term: &'d Term<'d>,
    ) -> Result<(), Diagnostic> {
        if let Some(&Symbol::Expression(Instruction { results, .. })) =
            self.symbols.get(term.head.text)
        {
            let name = self.symbol_name(term.head, "size");
            let ty = self.ty(&results[0].ty)?;
            module.set_location(term.head.location);
            let op = Override::build(module, name, ty, None, None);
            self.initialize(module, op, term)?;
            self.symbols
                .insert(term.head.text, Symbol::Override(name, ty));
        }
        for inner in term.template.iter().chain(&term.arguments) {
            with_stack(|| self.name_lengths(module, inner))?;
        }
        Ok(())
    }

    fn initialize(
        &mut self,
        module: &mut Builder<'_>,
        op: OpId,
        value: &'d Term<'d>,
    ) -> Result<(), Diagnostic> {
        let context = self.context;
        if !value.is_value() {
            let (constant, _) = self.constant(value)?;
            Global::VALUE_KEY.set_in(context, module.body_mut(), op, Some(constant));
            return Ok(());
        }
        let mut body = Body::new();
        let region = body.add_root();
        let block = body.add_block(region);
        let mut builder = Builder::new(context, &mut body, InsertPoint::End(block));
        builder.set_location(value.head.location);
        let mut lowering = BodyLowering::new(self, builder, None);
        let result = lowering.operand(value, None)?;
        Yield::build(&mut lowering.builder, result);
        module.body_mut().replace_inner(op, body);
        Ok(())
    }
}

/// The operand of a `var` or an `override`, which older dumps leave out where newer ones say `undef`.
pub(super) fn initial_value<'d>(
    instruction: &'d Instruction<'d>,
) -> Result<Option<&'d Term<'d>>, Diagnostic> {
    if instruction.operands.is_empty() {
        return Ok(None);
    }
    let [value] = exactly(instruction.name, &instruction.operands, "operand")?;
    if value.is_undefined() {
        return Ok(None);
    }
    Ok(Some(value))
}
