//! The variables of a function. SPIR-V wants them all at its start.

use super::emit::{Emitter, pointer_of};
use crate::lower::types;
use koine_core::ops::{Constant, Var};
use koine_core::types::AddressSpace;
use koine_ir::{Attr, BlockId, Diagnostic, InsertPoint, Type, ValueId};
use koine_spirv::attributes::ConstantValue;
use koine_spirv::grammar::{StorageClass, op};
use koine_spirv::instruction::Operand;
use rustc_hash::FxHashMap;

pub(super) struct Variables {
    /// Where the next one goes.
    next: InsertPoint,
    /// Those that hold a constant, so that it can be indexed dynamically.
    tables: FxHashMap<(Attr, Type), ValueId>,
}

impl Variables {
    pub(super) fn new(entry: BlockId) -> Self {
        Self {
            next: InsertPoint::Start(entry),
            tables: FxHashMap::default(),
        }
    }

    fn declare(
        &mut self,
        out: &mut Emitter,
        ty: Type,
        initial: Option<Constant<'_>>,
    ) -> Result<ValueId, Diagnostic> {
        let here = out.builder.point();
        out.builder.at(self.next);
        let mut operands = vec![Operand::Literal(StorageClass::Function.0)];
        if let Some(constant) = initial {
            operands.push(out.constant(constant)?.into());
        }
        let pointer = types::pointer(out.context, ty, AddressSpace::Function);
        let variable = out.insert(op::Variable, Some(pointer), &operands);
        self.next = InsertPoint::After(variable);
        out.builder.at(here);
        Ok(out.builder.body().result(variable, 0))
    }

    /// The variable is declared once, but starts afresh each time that the op runs.
    pub(super) fn lower_var(
        &mut self,
        out: &mut Emitter,
        source: Var<'_>,
    ) -> Result<ValueId, Diagnostic> {
        let ty = out.lower_type(pointer_of(source.pointer()).pointee)?;
        let variable = self.declare(out, ty, None)?;
        let initial = match source.initial() {
            Some(initial) => out.value(initial)?,
            None if source.uninitialized() => return Ok(variable),
            None => out.materialize(ConstantValue::null(out.context), ty),
        };
        out.act(op::Store, &[variable.into(), initial.into()]);
        Ok(variable)
    }

    /// A new variable that holds `value` from here on.
    pub(super) fn copy_of(
        &mut self,
        out: &mut Emitter,
        value: ValueId,
    ) -> Result<ValueId, Diagnostic> {
        let variable = self.declare(out, out.type_of(value), None)?;
        out.act(op::Store, &[variable.into(), value.into()]);
        Ok(variable)
    }

    /// The one variable that holds `constant`, whose lowered type is `ty`.
    pub(super) fn table(
        &mut self,
        out: &mut Emitter,
        constant: Constant<'_>,
        ty: Type,
    ) -> Result<ValueId, Diagnostic> {
        if let Some(&variable) = self.tables.get(&(constant.value(), ty)) {
            return Ok(variable);
        }
        let variable = self.declare(out, ty, Some(constant))?;
        self.tables.insert((constant.value(), ty), variable);
        Ok(variable)
    }
}
