//! Instructions on memory and composites, and the dispatch to all others.

use super::attributes::{Attributes, count};
use super::body::{BodyLowering, SwizzleView};
use super::root::initial_value;
use super::{Symbol, exactly};
use crate::tree::{Instruction, Term};
use koine_core::Build;
use koine_core::attributes::Capabilities;
use koine_core::ops::{
    Access, Bitcast, Call, Convert, Discard, Extract, Let, Load, LoadElement, Store, StoreElement,
    Var,
};
use koine_core::types::{Matrix, Shape, element_types, pointee};
use koine_ir::{Diagnostic, Type, ValueId};

impl<'d> BodyLowering<'_, 'd> {
    pub(super) fn instruction(
        &mut self,
        instruction: &'d Instruction<'d>,
    ) -> Result<(), Diagnostic> {
        let context = self.unit.context;
        let name = instruction.name;
        self.builder.set_location(name.location);
        Attributes::new(&instruction.attributes).finish()?;
        if let [result] = &instruction.results[..]
            && result.ty.head.text == "swizzle"
        {
            let view = self.swizzle_view(instruction)?;
            self.views.insert(result.name.text, view);
            return Ok(());
        }
        let mut declared = Vec::new();
        let mut types = Vec::new();
        for result in &instruction.results {
            if let Some(ty) = self.unit.result_type(&result.ty)? {
                declared.push(result);
                types.push(ty);
            }
        }
        let values = match self.control(instruction, &types)? {
            Some(values) => values,
            None => Vec::from_iter(self.plain(instruction, types.first().copied())?),
        };
        if values.len() != declared.len() {
            return Err(name.error(format!(
                "`{}` has {} results here, not {}",
                name.text,
                values.len(),
                declared.len()
            )));
        }
        for ((result, ty), value) in declared.into_iter().zip(types).zip(values) {
            match self.builder.type_of(value) {
                found if found == ty => self.bind(result.name, value)?,
                Type::NONE => {
                    return Err(name.error(format!("`{}` cannot take these operands", name.text)));
                }
                found => {
                    return Err(result.ty.head.error(format!(
                        "`{}` gives `{}` here",
                        name.text,
                        found.display(context)
                    )));
                }
            }
        }
        Ok(())
    }

    fn plain(
        &mut self,
        instruction: &'d Instruction<'d>,
        result: Option<Type>,
    ) -> Result<Option<ValueId>, Diagnostic> {
        let name = instruction.name;
        let terms = &instruction.operands[..];
        if let Some(first) = terms.first()
            && let Some(view) = self.views.get(first.head.text)
        {
            return self.through_view(instruction, view.clone(), result);
        }
        let ty = || result.ok_or_else(|| name.error(format!("`{}` needs a result", name.text)));
        let def = match name.text {
            "var" => {
                let initial = match initial_value(instruction)? {
                    Some(term) => Some(self.operand(term, None)?),
                    None => None,
                };
                return Ok(Some(Var::build(&mut self.builder, initial, ty()?, false)));
            }
            "call" => return self.call(instruction, result),
            "access" => return self.access(instruction).map(Some),
            "construct" => return self.construct(terms, ty()?).map(Some),
            "convert" => return self.convert(instruction, ty()?).map(Some),
            "swizzle" => {
                let [vector, letters] = exactly(name, terms, "operand")?;
                let vector = self.operand(vector, None)?;
                return Ok(Some(self.builder.swizzle(vector, &lanes(letters)?)));
            }
            "let" => Let::DEF,
            "bitcast" => Bitcast::DEF,
            "load" => Load::DEF,
            "store" => Store::DEF,
            "load_vector_element" => LoadElement::DEF,
            "store_vector_element" => StoreElement::DEF,
            "discard" => Discard::DEF,
            _ => return self.builtin(instruction, result),
        };
        let operands = self.operands(terms, &[])?;
        let mut op = self.builder.start(def);
        let op = self.builder.insert(op.operands(operands).results(result));
        Ok(self.builder.op(op).results().ids().next())
    }

    fn call(
        &mut self,
        instruction: &'d Instruction<'d>,
        result: Option<Type>,
    ) -> Result<Option<ValueId>, Diagnostic> {
        let callee = instruction
            .operands
            .first()
            .map_or(instruction.name, |callee| callee.head);
        let Some(&Symbol::Function(symbol)) = self.unit.symbols.get(callee.text) else {
            return Err(callee.error("expected the name of a function"));
        };
        let arguments = self.operands(&instruction.operands[1..], &[])?;
        let op = Call::build(&mut self.builder, &arguments, result, symbol);
        Ok(self.builder.op(op).results().ids().next())
    }

    fn access(&mut self, instruction: &'d Instruction<'d>) -> Result<ValueId, Diagnostic> {
        let context = self.unit.context;
        let [base, terms @ ..] = &instruction.operands[..] else {
            return Err(instruction.name.error("`access` needs operands"));
        };
        let base = self.operand(base, None)?;
        let path: Option<Vec<u32>> = terms.iter().map(|term| count(term).ok()).collect();
        if let Some(path) = path
            && !path.is_empty()
            && let Some(ty) = Extract::result_type(context, self.builder.type_of(base), &path)
        {
            return Ok(Extract::build(&mut self.builder, base, ty, path));
        }
        let indices = self.operands(terms, &[])?;
        if self.points_to_lane(base, &indices) {
            self.unit.allow(Capabilities::VECTOR_ELEMENT_POINTERS);
        }
        Ok(self.builder.access(base, &indices))
    }

    fn points_to_lane(&self, base: ValueId, indices: &[ValueId]) -> bool {
        let context = self.unit.context;
        let before_last = &indices[..indices.len().saturating_sub(1)];
        let views = before_last.iter().map(|&index| self.builder.value(index));
        let Some(outer) = Access::result_type(context, self.builder.type_of(base), views) else {
            return false;
        };
        pointee(context, outer).is_some_and(|outer| outer.as_vector(context).is_some())
    }

    fn construct(&mut self, terms: &'d [Term<'d>], ty: Type) -> Result<ValueId, Diagnostic> {
        let context = self.unit.context;
        let wanted: Vec<_> = element_types(context, ty).take(terms.len()).collect();
        let mut elements = self.operands(terms, &wanted)?;
        match (&elements[..], Matrix::of(context, ty)) {
            ([], _) => return Ok(self.builder.zero(ty)),
            (&[only], _) if self.builder.type_of(only) == ty => {
                return Ok(Let::build(&mut self.builder, only));
            }
            (scalars, Some(matrix)) if scalars.len() == (matrix.columns * matrix.rows) as usize => {
                let column = matrix.column().ty(context);
                let mut columns = Vec::new();
                for lanes in scalars.chunks(matrix.rows as usize) {
                    columns.push(self.builder.construct(column, lanes));
                }
                elements = columns;
            }
            _ => {}
        }
        Ok(self.builder.construct(ty, &elements))
    }

    fn convert(
        &mut self,
        instruction: &'d Instruction<'d>,
        ty: Type,
    ) -> Result<ValueId, Diagnostic> {
        let [term] = exactly(instruction.name, &instruction.operands, "operand")?;
        let value = self.operand(term, None)?;
        Ok(match Matrix::of(self.unit.context, ty) {
            Some(matrix) => self.by_column(matrix, &[value], |builder, columns| {
                builder.convert(columns[0], matrix.scalar)
            }),
            None => self.builder.emit(Convert::DEF, &[value], ty),
        })
    }

    fn swizzle_view(
        &mut self,
        instruction: &'d Instruction<'d>,
    ) -> Result<SwizzleView, Diagnostic> {
        let [source, letters] = exactly(instruction.name, &instruction.operands, "operand")?;
        let Some(outer) = self.views.get(source.head.text) else {
            return Ok(SwizzleView {
                pointer: self.operand(source, None)?,
                lanes: lanes(letters)?,
            });
        };
        let mut picked = Vec::new();
        for lane in lanes(letters)? {
            let Some(&lane) = outer.lanes.get(lane as usize) else {
                return Err(letters.head.error("there is no such lane"));
            };
            picked.push(lane);
        }
        Ok(SwizzleView {
            pointer: outer.pointer,
            lanes: picked,
        })
    }

    fn through_view(
        &mut self,
        instruction: &'d Instruction<'d>,
        view: SwizzleView,
        result: Option<Type>,
    ) -> Result<Option<ValueId>, Diagnostic> {
        let context = self.unit.context;
        let name = instruction.name;
        let vector = pointee(context, self.builder.type_of(view.pointer));
        if vector.and_then(|ty| Shape::of(context, ty)).is_none() {
            return Err(name.error("this swizzle is not of a vector in memory"));
        }
        match (name.text, &instruction.operands[1..], result) {
            ("load", [], Some(_)) => {
                let whole = Load::build(&mut self.builder, view.pointer);
                Ok(Some(self.builder.swizzle(whole, &view.lanes)))
            }
            ("store", [value], None) => {
                let value = self.operand(value, None)?;
                for (&lane, position) in view.lanes.iter().zip(0..) {
                    let part = if view.lanes.len() == 1 {
                        value
                    } else {
                        self.builder.element(value, position)
                    };
                    let index = self.builder.constant(lane);
                    StoreElement::build(&mut self.builder, view.pointer, index, part);
                }
                Ok(None)
            }
            _ => Err(name.error("a swizzle of memory can only be loaded, stored or swizzled")),
        }
    }
}

fn lanes(letters: &Term<'_>) -> Result<Vec<u32>, Diagnostic> {
    let token = letters.head;
    let mut lanes = Vec::new();
    for letter in token.text.chars() {
        match "xyzw".find(letter) {
            Some(lane) if lanes.len() < 4 => lanes.push(lane as u32),
            _ => return Err(token.error("expected one to four of the letters `xyzw`")),
        }
    }
    Ok(lanes)
}
