//! Instructions on memory and composites, and the dispatch to all others.

use super::attributes::{Attributes, count};
use super::body::{BodyLowering, SwizzleView};
use super::root::initial_value;
use super::{Symbol, exactly};
use crate::tree::*;
use koine_core::Build;
use koine_core::attributes::Capabilities;
use koine_core::ops::*;
use koine_core::types::{Matrix, Pointer, Shape, element_types};
use koine_ir::{Type, ValueId};

impl<'d> BodyLowering<'_, 'd> {
    pub(super) fn instruction(&mut self, instruction: &'d Instruction<'d>) -> Read<()> {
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
    ) -> Read<Option<ValueId>> {
        let name = instruction.name;
        let terms = &instruction.operands[..];
        if let Some(view) = terms
            .first()
            .and_then(|first| self.views.get(first.head.text))
            .cloned()
        {
            return self.through_view(instruction, view, result);
        }
        let ty = || result.ok_or_else(|| name.error(format!("`{}` needs a result", name.text)));
        let def = match name.text {
            "var" => {
                let initial = initial_value(instruction)?
                    .map(|term| self.operand(term, None))
                    .transpose()?;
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
        let op = self
            .builder
            .insert(self.builder.start(def).operands(operands).results(result));
        Ok(self.builder.op(op).results().ids().next())
    }

    fn call(
        &mut self,
        instruction: &'d Instruction<'d>,
        result: Option<Type>,
    ) -> Read<Option<ValueId>> {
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

    fn access(&mut self, instruction: &'d Instruction<'d>) -> Read<ValueId> {
        let context = self.unit.context;
        let [base, terms @ ..] = &instruction.operands[..] else {
            return Err(instruction.name.error("`access` needs operands"));
        };
        let base = self.operand(base, None)?;
        let path: Option<Vec<u32>> = terms.iter().map(|term| count(term).ok()).collect();
        if let Some(path) = path.filter(|path| !path.is_empty())
            && let Some(ty) = Extract::result_type(context, self.builder.type_of(base), &path)
        {
            return Ok(Extract::build(&mut self.builder, base, ty, path));
        }
        let indices = self.operands(terms, &[])?;
        let before_last = indices
            .iter()
            .take(indices.len().saturating_sub(1))
            .map(|&index| self.builder.value(index));
        let outer = Access::result_type(context, self.builder.type_of(base), before_last)
            .and_then(|ty| Pointer::of(context, ty));
        if outer.is_some_and(|outer| outer.pointee.as_vector(context).is_some()) {
            self.unit.allow(Capabilities::VECTOR_ELEMENT_POINTERS);
        }
        Ok(self.builder.access(base, &indices))
    }

    fn construct(&mut self, terms: &'d [Term<'d>], ty: Type) -> Read<ValueId> {
        let context = self.unit.context;
        let mut elements = self.operands(
            terms,
            &element_types(context, ty)
                .take(terms.len())
                .collect::<Vec<_>>(),
        )?;
        match (&elements[..], Matrix::of(context, ty)) {
            ([], _) => return Ok(self.builder.zero(ty)),
            (&[only], _) if self.builder.type_of(only) == ty => {
                return Ok(Let::build(&mut self.builder, only));
            }
            (scalars, Some(matrix)) if scalars.len() == (matrix.columns * matrix.rows) as usize => {
                let column = matrix.column().ty(context);
                elements = scalars
                    .chunks(matrix.rows as usize)
                    .map(|lanes| self.builder.construct(column, lanes))
                    .collect();
            }
            _ => {}
        }
        Ok(self.builder.construct(ty, &elements))
    }

    fn convert(&mut self, instruction: &'d Instruction<'d>, ty: Type) -> Read<ValueId> {
        let [term] = exactly(instruction.name, &instruction.operands, "operand")?;
        let value = self.operand(term, None)?;
        Ok(match Matrix::of(self.unit.context, ty) {
            Some(matrix) => self.by_column(matrix, &[value], |builder, columns| {
                builder.convert(columns[0], matrix.scalar)
            }),
            None => self.builder.emit(Convert::DEF, &[value], ty),
        })
    }

    fn swizzle_view(&mut self, instruction: &'d Instruction<'d>) -> Read<SwizzleView> {
        let [source, letters] = exactly(instruction.name, &instruction.operands, "operand")?;
        let Some(outer) = self.views.get(source.head.text) else {
            return Ok(SwizzleView {
                pointer: self.operand(source, None)?,
                lanes: lanes(letters)?,
            });
        };
        let picked: Option<Vec<u32>> = lanes(letters)?
            .iter()
            .map(|&lane| outer.lanes.get(lane as usize).copied())
            .collect();
        Ok(SwizzleView {
            pointer: outer.pointer,
            lanes: picked.ok_or_else(|| letters.head.error("there is no such lane"))?,
        })
    }

    fn through_view(
        &mut self,
        instruction: &'d Instruction<'d>,
        view: SwizzleView,
        result: Option<Type>,
    ) -> Read<Option<ValueId>> {
        let context = self.unit.context;
        let name = instruction.name;
        let pointer = Pointer::of(context, self.builder.type_of(view.pointer));
        if pointer
            .and_then(|pointer| Shape::of(context, pointer.pointee))
            .is_none()
        {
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

fn lanes(letters: &Term<'_>) -> Read<Vec<u32>> {
    let lanes: Option<Vec<u32>> = letters
        .head
        .text
        .chars()
        .map(|letter| "xyzw".find(letter).map(|lane| lane as u32))
        .collect();
    lanes.filter(|lanes| lanes.len() <= 4).ok_or_else(|| {
        letters
            .head
            .error("expected one to four of the letters `xyzw`")
    })
}
