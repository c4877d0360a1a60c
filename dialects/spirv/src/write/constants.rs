//! Declares constants, and finds the id of any reference.

use super::output::Section;
use super::{Progress, Writer, Written};
use crate::attributes::{ConstantValue, NAME, TypedConstant};
use crate::grammar::{Capability, Opcode, op};
use crate::instruction::Operand;
use crate::types;
use crate::types::{check_value, constituent_type};
use koine_ir::limits::with_stack;
use koine_ir::{Attr, AttrKind, Context, IntBits, Signedness, Text, Type};

/// The most constituents that a splat is spelled out to. Even continued instructions have no use for more.
const MAX_CONSTITUENTS: u64 = 1 << 22;

/// The words of a number. One that is narrower than they are is extended by its signedness.
pub(super) fn number_words(context: &Context, ty: Type, bits: &IntBits) -> Vec<u32> {
    let width = ty.bit_width(context).unwrap_or(32);
    let halves = bits
        .words()
        .iter()
        .flat_map(|&word| [word as u32, (word >> 32) as u32]);
    let mut words: Vec<u32> = halves
        .chain(std::iter::repeat(0))
        .take(width.div_ceil(32) as usize)
        .collect();
    if let (Some((_, Signedness::Signed)), Some(last)) = (ty.as_integer(context), words.last_mut())
    {
        let unused = width.wrapping_neg() % 32;
        *last = ((*last << unused) as i32 >> unused) as u32;
    }
    words
}

impl Writer<'_> {
    /// The words of operands that have no values among them. With `must_precede`, each symbol is declared first.
    pub(super) fn operand_words(
        &mut self,
        operands: &[Operand],
        must_precede: bool,
    ) -> Written<Vec<u32>> {
        let mut words = Vec::with_capacity(operands.len());
        for &operand in operands {
            match operand {
                Operand::Literal(word) => words.push(word),
                Operand::Text(text) => words.extend(self.string_words(text)?),
                Operand::Reference(reference) => {
                    words.push(self.reference_id(reference, must_precede)?)
                }
                Operand::Value(_) => {
                    return Err(
                        self.error("an op outside a function can refer only to symbols, constants, types and strings")
                    );
                }
            }
        }
        Ok(words)
    }

    pub(super) fn reference_id(&mut self, reference: Attr, must_precede: bool) -> Written<u32> {
        let context = self.context;
        if let Some(name) = reference.as_symbol(context) {
            return self.symbol_id(name, must_precede);
        }
        match (
            reference.as_type(context),
            reference.as_text(context),
            TypedConstant::of(context, reference),
        ) {
            (Some(ty), ..) => self.type_id(ty),
            (_, Some(text), _) => self.string_id(text),
            (.., Some(constant)) => self.constant_id(constant, Attr::EMPTY_DICTIONARY),
            _ => Err(self.error(format!(
                "`{}` is not a constant, a symbol, a type or a string",
                reference.display(context)
            ))),
        }
    }

    fn symbol_id(&mut self, name: Text, must_precede: bool) -> Written<u32> {
        let text = name.as_str(self.context);
        let symbol = self
            .symbols
            .get(&name)
            .ok_or_else(|| self.error(format!("`@{text}` is not defined")))?;
        let op = symbol.op;
        let id = symbol.id;
        let is_function = symbol.op.regions().len() != 0;
        match symbol.progress {
            Progress::Begun if must_precede => {
                Err(self.error(format!("`@{text}` is defined in terms of itself")))
            }
            Progress::Waiting if must_precede && !is_function => {
                with_stack(|| self.declare(op)).map(|()| id)
            }
            _ => Ok(id),
        }
    }

    fn string_id(&mut self, text: Text) -> Written<u32> {
        if !self.strings.contains_key(&text) {
            let id = self.named_id(Section::Sources, op::String, text)?;
            self.strings.insert(text, id);
        }
        Ok(self.strings[&text])
    }

    pub(super) fn import_id(&mut self, name: Text) -> Written<u32> {
        if !self.imports.contains_key(&name) {
            let id = self.named_id(Section::Imports, op::ExtInstImport, name)?;
            self.imports.insert(name, id);
        }
        Ok(self.imports[&name])
    }

    fn named_id(&mut self, section: Section, opcode: Opcode, text: Text) -> Written<u32> {
        let id = self.output.new_id();
        let words: Vec<u32> = [id].into_iter().chain(self.string_words(text)?).collect();
        self.emit(section, opcode, &words).map(|()| id)
    }

    /// `decorations` is a dictionary.
    pub(super) fn constant_id(
        &mut self,
        constant: TypedConstant,
        decorations: Attr,
    ) -> Written<u32> {
        if let Some(&id) = self.constants.get(&(constant, decorations)) {
            return Ok(id);
        }
        let context = self.context;
        let id = match ConstantValue::of(context, constant.value) {
            Some(ConstantValue::Symbol) => self.reference_id(constant.value, true)?,
            Some(ConstantValue::Typed(inner)) => with_stack(|| {
                self.constant_id(
                    TypedConstant {
                        names: inner.names.or(constant.names),
                        ..inner
                    },
                    decorations,
                )
            })?,
            _ => {
                let notes = constant.names.map_or(decorations, |names| {
                    decorations.with_entry(context, NAME, Some(names))
                });
                let (opcode, words) = with_stack(|| self.constant_words(constant))?;
                let type_id = self.type_id(constant.ty)?;
                self.declare_once(opcode, Some(type_id), words, notes)?
            }
        };
        self.constants.insert((constant, decorations), id);
        Ok(id)
    }

    /// The opcode and operands of a constant, whose constituents have then been declared.
    pub(super) fn constant_words(
        &mut self,
        TypedConstant { value, ty, .. }: TypedConstant,
    ) -> Written<(Opcode, Vec<u32>)> {
        let context = self.context;
        let mistake = |writer: &Self| {
            writer.error(format!(
                "this constant {}",
                check_value(context, value, ty)
                    .err()
                    .unwrap_or("cannot be written".into())
            ))
        };
        let part_id = |writer: &mut Self, index: usize, value| {
            let ty = constituent_type(context, ty, index, value).ok_or_else(|| mistake(writer))?;
            writer.constant_id(
                TypedConstant {
                    value,
                    ty,
                    names: None,
                },
                Attr::EMPTY_DICTIONARY,
            )
        };
        Ok(
            match (ConstantValue::of(context, value), value.kind(context)) {
                (Some(ConstantValue::Null), _) => (op::ConstantNull, vec![]),
                (Some(ConstantValue::Undef), _) => (op::Undef, vec![]),
                (Some(ConstantValue::Replicated(value)), _) => (
                    op::ConstantCompositeReplicateEXT,
                    vec![part_id(self, 0, value)?],
                ),
                (Some(ConstantValue::Composite(items)), _) => (
                    op::ConstantComposite,
                    items
                        .iter()
                        .enumerate()
                        .map(|(index, &item)| part_id(self, index, item))
                        .collect::<Written<_>>()?,
                ),
                (_, AttrKind::Integer { .. }) if ty == Type::I1 => (
                    if value == Attr::TRUE {
                        op::ConstantTrue
                    } else {
                        op::ConstantFalse
                    },
                    vec![],
                ),
                (_, AttrKind::Integer { bits, .. } | AttrKind::Float { bits, .. })
                    if value.ty(context) == Some(ty) =>
                {
                    (op::Constant, number_words(context, ty, bits))
                }
                (_, AttrKind::Dense { elements, .. })
                    if check_value(context, value, ty).is_ok() =>
                {
                    (
                        op::ConstantComposite,
                        self.dense_constituents(ty, &elements.numbers().collect::<Vec<_>>())?,
                    )
                }
                _ => return Err(mistake(self)),
            },
        )
    }

    /// The ids of the constituents of a composite that has these scalars, or this one in every place.
    fn dense_constituents(&mut self, ty: Type, scalars: &[IntBits]) -> Written<Vec<u32>> {
        let context = self.context;
        let count = types::constituent_count(self.context, ty).unwrap_or(1);
        let limit = if self
            .requirements
            .capabilities
            .contains(&Capability::LongCompositesINTEL)
        {
            MAX_CONSTITUENTS
        } else {
            u16::MAX.into()
        };
        let part =
            types::constituent(context, ty, 0).filter(|_| count <= limit && !scalars.is_empty());
        let part = part.ok_or_else(|| {
            self.error(format!(
                "a constant of type `{}` does not fit in an instruction",
                ty.display(context)
            ))
        })?;
        let ids = scalars
            .chunks(scalars.len().div_ceil(count as usize))
            .map(|scalars| {
                if types::is_scalar(context, part) {
                    self.constant_id(
                        TypedConstant {
                            value: Attr::number(context, part, scalars[0].clone()),
                            ty: part,
                            names: None,
                        },
                        Attr::EMPTY_DICTIONARY,
                    )
                } else {
                    let words = with_stack(|| self.dense_constituents(part, scalars))?;
                    let type_id = self.type_id(part)?;
                    self.declare_once(
                        op::ConstantComposite,
                        Some(type_id),
                        words,
                        Attr::EMPTY_DICTIONARY,
                    )
                }
            });
        Ok(ids
            .collect::<Written<Vec<_>>>()?
            .into_iter()
            .cycle()
            .take(count as usize)
            .collect())
    }
}
