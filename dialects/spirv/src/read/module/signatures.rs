//! Makes the op of a function or graph, without its body.

use super::resolver::Resolver;
use crate::attributes::decoration_named;
use crate::binary::Fault;
use crate::grammar::{FunctionControl, op};
use crate::operand::Operand;
use crate::ops::{self, OMITTED_PARAMETERS, PARAMETER_DECORATION, PARAMETER_DECORATIONS};
use crate::read::layout::Plan;
use crate::read::notes::is_plain_value_name;
use crate::word::word_attr;
use koine_ir::{Attr, Body, NamedAttr, OpId, Type};
impl<'a> Resolver<'a> {
    pub(crate) fn declare_function(
        &mut self,
        plan: &Plan<'a>,
        is_graph_entry: bool,
    ) -> Result<OpId, Fault> {
        let context = self.context;
        let inst = plan.span.head;
        let def = if inst.opcode == op::Function {
            ops::Func::DEF
        } else {
            ops::Graph::DEF
        };
        let mut op = self.start(def, inst);
        let ty = match *self.operands(inst, inst.opcode, inst.operands)? {
            [Operand::Literal(control), _] => {
                ops::Func::FUNCTION_CONTROL_KEY.set_on(&mut op, FunctionControl(control));
                self.ty(inst, inst.operands[1])?
            }
            _ => {
                ops::Graph::ENTRY_POINT_KEY.set_on(&mut op, Some(is_graph_entry));
                self.graph_type(inst)?
            }
        };
        let Some((inputs, results)) = ty.as_function(context) else {
            return Err(inst.fault("its type is not a function type"));
        };
        let parameters = &plan.blocks.parameters;
        if inst.opcode == op::Function {
            self.check_signature(plan, inputs, results)?;
            let omitted = inputs.len() - parameters.len();
            if omitted != 0 {
                op.attr(OMITTED_PARAMETERS, word_attr(context, omitted as u32));
            }
        }
        let has_body = !plan.blocks.all.is_empty();
        let mut attrs = Vec::with_capacity(inputs.len());
        for parameter in parameters {
            attrs.push(self.parameter_attrs(parameter.id, has_body)?);
        }
        attrs.resize(inputs.len(), Attr::EMPTY_DICTIONARY);
        if attrs.iter().any(|&attrs| attrs != Attr::EMPTY_DICTIONARY) {
            ops::Func::ARG_ATTRS_KEY.set_on(&mut op, Some(Attr::array(context, attrs)));
        }
        ops::Func::FUNCTION_TYPE_KEY.set_on(&mut op, ty);
        op.inner(Body::new());
        let symbol = self.reference(inst, inst.id)?;
        self.finish_symbol(&mut op, inst, symbol, plan.span.line)?;
        Ok(self.append(&mut op))
    }

    fn check_signature(
        &mut self,
        plan: &Plan<'a>,
        inputs: &[Type],
        results: &[Type],
    ) -> Result<(), Fault> {
        let inst = plan.span.head;
        let mut found = Vec::with_capacity(inputs.len());
        for &parameter in &plan.blocks.parameters {
            found.push(self.ty(parameter, parameter.type_id)?);
        }
        let result = results.first().copied().unwrap_or(Type::NONE);
        if !inputs.starts_with(&found) || self.ty(inst, inst.type_id)? != result {
            return Err(inst.fault("its result and parameters are not those of its function type"));
        }
        Ok(())
    }

    fn parameter_attrs(&mut self, id: u32, has_body: bool) -> Result<Attr, Fault> {
        let context = self.context;
        let notes = self.notes(id)?;
        let mut rest = notes.to_dictionary(
            context,
            has_body && notes.plain_name(context, is_plain_value_name).is_some(),
        );
        let mut entries = Vec::new();
        if let Some([only]) = notes.decorations.as_dictionary(context)
            && only.value == Attr::UNIT
        {
            let key = only.name.as_str(context);
            if let Some(decoration) = decoration_named(key) {
                entries.push(NamedAttr::new(
                    context,
                    PARAMETER_DECORATION,
                    decoration.to_attr(context),
                ));
            }
            rest = rest.with_entry(context, key, None);
        }
        if rest != Attr::EMPTY_DICTIONARY {
            entries.push(NamedAttr::new(context, PARAMETER_DECORATIONS, rest));
        }
        Ok(Attr::dictionary(context, entries))
    }
}
