//! Constants, and the symbols that have a value.

use super::items::Item;
use super::{Current, Lifter};
use crate::lift::Lifted;
use crate::lift::constants::parts;
use crate::lift::overrides::override_type;
use crate::lift::refusal::lacks_named;
use crate::lift::types::shape_of;
use koine_ir::limits::with_stack;
use koine_ir::{Attr, Op, Text, Type};
use koine_spirv::attributes::{ConstantValue, TypedConstant};
use koine_spirv::grammar::{Kind, Opcode};
use koine_spirv::instruction::Operand;
use koine_spirv::ops::{
    Constant, SpecConstant, SpecConstantComposite, SpecConstantOp, SpecConstantReplicate,
};

impl<'a> Lifter<'a, '_> {
    /// What a [reference](koine_spirv::attributes#references) stands for, and its type in the source.
    pub(super) fn reference(&mut self, reference: Attr) -> Lifted<(Item, Type)> {
        if let Some(name) = reference.as_symbol(self.context) {
            return self.symbol(name);
        }
        let constant = self.expect(
            TypedConstant::of(self.context, reference),
            "an operand is no value",
        )?;
        Ok((self.constant(constant.value, constant.ty)?, constant.ty))
    }

    /// `ty` is the type of `value` in the source.
    pub(super) fn constant(&mut self, value: Attr, ty: Type) -> Lifted<Item> {
        let lifted = self.bench.constants.lift(&mut self.bench.types, value, ty);
        if let Some(plain) = self.placed(lifted)? {
            return Ok(Item::Constant(plain, self.lift_type(ty)?));
        }
        match (
            value.as_symbol(self.context),
            ConstantValue::of(self.context, value),
        ) {
            (Some(name), _) => return self.symbol(name).map(|(item, _)| item),
            (_, Some(ConstantValue::Typed(inner))) => {
                return with_stack(|| self.constant(inner.value, ty));
            }
            _ => {}
        }
        let parts = parts(&mut self.bench.types, value, ty);
        let mut values = Vec::new();
        for (part, ty) in self.placed(parts)? {
            let item = with_stack(|| self.constant(part, ty))?;
            values.push(self.materialize(item)?);
            self.check_budget()?;
        }
        self.compose(ty, &values).map(Item::Value)
    }

    pub(super) fn symbol(&mut self, name: Text) -> Lifted<(Item, Type)> {
        let symbol = self.expect(
            self.surroundings.symbols.get(name),
            "it refers to no symbol",
        )?;
        if let Some(ty) = override_type(symbol) {
            return Ok((Item::Override(name, self.lift_type(ty)?), ty));
        }
        let declared = symbol.attr("type").and_then(|ty| ty.as_type(self.context));
        let ty = declared
            .or(symbol.results().types().next())
            .unwrap_or(Type::NONE);
        if let Some(&known) = self.symbols.get(&name) {
            return Ok((known, ty));
        }
        // A symbol that depends on itself finds this.
        self.symbols.insert(name, Item::Missing);
        let item = self.in_prelude(|this| match with_stack(|| this.evaluate(symbol))? {
            // It may be large, so it is written once.
            item @ Item::Constant(..) if shape_of(this.context, ty).is_none() => {
                this.materialize(item).map(Item::Value)
            }
            item => Ok(item),
        })?;
        self.symbols.insert(name, item);
        Ok((item, ty))
    }

    /// Builds the value of `symbol`, or the default of a plain spec constant.
    pub(super) fn evaluate(&mut self, symbol: Op<'a>) -> Lifted<Item> {
        let context = self.context;
        if let Some(constant) = Constant::stood_for_by(symbol) {
            self.constant(constant.value, constant.ty)
        } else if let Some(plain) = SpecConstant::of(symbol) {
            self.reference(plain.default_value()).map(|(item, _)| item)
        } else if let Some(composite) = SpecConstantComposite::of(symbol) {
            self.constant(
                Attr::array(context, composite.constituents()),
                composite.r#type(),
            )
        } else if let Some(replicated) = SpecConstantReplicate::of(symbol) {
            self.constant(
                ConstantValue::replicated(context, replicated.constituent()),
                replicated.r#type(),
            )
        } else if let Some(expression) = SpecConstantOp::of(symbol) {
            self.expression(expression)
        } else {
            Err(symbol.error(lacks_named("instruction", symbol.name())))
        }
    }

    fn expression(&mut self, source: SpecConstantOp<'a>) -> Lifted<Item> {
        let context = self.context;
        let opcode = self.expect(
            Opcode::named(source.opcode().as_str(context)),
            "it has no opcode",
        )?;
        let rows = opcode.operands();
        let operand = |(index, attr): (usize, Attr)| match rows
            .get(index)
            .or(rows.last())
            .map(|row| row.kind)
        {
            Some(Kind::Integer) => Operand::Literal(attr.as_int(context).unwrap_or(0) as u32),
            _ => Operand::Reference(attr),
        };
        let operands = source
            .constituents()
            .into_iter()
            .enumerate()
            .map(operand)
            .collect();
        let outer = std::mem::replace(
            &mut self.current,
            Current {
                op: *source,
                opcode,
                ty: source.r#type(),
                operands,
            },
        );
        let value = self.computation()?;
        self.current = outer;
        Ok(Item::Value(value))
    }
}
