//! Reads types.

use super::resolver::Resolver;
use super::type_operands::{own_type, regular_type};
use crate::attributes::{COPY, FORWARD_POINTER};
use crate::binary::{Fault, Inst};
use crate::grammar::op;
use crate::ops::Decorate;
use crate::types::{self, Array};
use crate::word::word_attr;
use koine_ir::{Attr, NewOp, Type};
use rustc_hash::FxHashSet;

impl<'a> Resolver<'a> {
    pub(crate) fn read_type(&mut self, inst: Inst<'a>) -> Result<Type, Fault> {
        if inst.opcode == op::TypeStruct {
            return self.read_struct(inst);
        }
        let context = self.context;
        let operands = self.operands(inst, inst.opcode, inst.operands)?;
        let is_repeatable = !inst.opcode.is_unique_type();
        let decorations = if is_repeatable {
            self.notes(inst.id)?.to_dictionary(context, false)
        } else {
            Attr::EMPTY_DICTIONARY
        };
        let ty = own_type(context, inst, &operands, decorations)
            .or_else(|| regular_type(context, inst, &operands, decorations));
        let ty = ty.ok_or_else(|| inst.fault("these operands make no type"))?;
        if let Some((def, params)) = ty.as_dialect(context) {
            def.check(context, params)
                .map_err(|mistake| inst.fault(mistake))?;
        }
        if !is_repeatable {
            self.decorate_unique_type(inst, ty)?;
        }
        // `OpCopyLogical` needs two different types, so arrays that look the same must not become one.
        if self.index.has_copy_logical
            && !self.is_resolved(inst.id)
            && let Some(mut array) = Array::of(context, ty)
        {
            let copy = self.count_copy(ty);
            if copy != 0 {
                array.decorations =
                    decorations.with_entry(context, COPY, Some(word_attr(context, copy)));
                return Ok(array.to_type(context));
            }
        }
        Ok(ty)
    }

    /// Notes each forward pointer that the writer would not declare by itself.
    pub(crate) fn keep_forward_pointers(
        &mut self,
        cyclic_types: &FxHashSet<u32>,
    ) -> Result<(), Fault> {
        let mut kept = FxHashSet::default();
        for &id in &self.index.forward_pointers {
            if let Some(inst) = self.index.definition(id)
                && !matches!(inst.opcode, op::TypePointer | op::TypeUntypedPointerKHR)
            {
                return Err(inst.fault("it is declared forward, which only a pointer can be"));
            }
            let Some(ty) = self.globals.type_if_used(id) else {
                continue;
            };
            if !cyclic_types.contains(&id)
                && !types::is_buffer_reference(self.context, ty)
                && kept.insert(ty)
            {
                let mut op = NewOp::new(self.context, Decorate::DEF, self.globals.location_of(id));
                Decorate::TARGET_KEY.set_on(&mut op, Some(Attr::of_type(self.context, ty)));
                op.attr(FORWARD_POINTER, Attr::UNIT);
                self.append(&mut op);
            }
        }
        Ok(())
    }

    /// Ids that give the same type become one, which is sound only if they are decorated alike.
    fn decorate_unique_type(&mut self, inst: Inst<'a>, ty: Type) -> Result<(), Fault> {
        let decorations = self.notes(inst.id)?.decorations;
        if *self.type_decorations.entry(ty).or_insert(decorations) != decorations {
            return Err(inst.fault("the same type is also declared with other decorations"));
        }
        self.decorate_apart(inst, Attr::of_type(self.context, ty))
    }

    /// How many ids have had `ty` before.
    pub(crate) fn count_copy(&mut self, ty: Type) -> u32 {
        *self
            .copies
            .entry(ty)
            .and_modify(|count| *count += 1)
            .or_insert(0)
    }
}
