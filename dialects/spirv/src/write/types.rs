//! Declares types.

use super::annotations::Target;
use super::output::Section;
use super::{Writer, Written};
use crate::attributes::TypedConstant;
use crate::binary::MAX_INSTRUCTION_WORDS;
use crate::grammar::{Capability, Opcode, op};
use crate::instruction::Operand::{self, Literal, Reference};
use crate::names::given_symbol_name;
use crate::types::{
    self, Array, CooperativeMatrix, Image, Matrix, Pointer, RuntimeArray, SampledImage, Struct,
    Tensor,
};
use crate::word::word_attr;
use koine_ir::definition::Arity;
use koine_ir::limits::with_stack;
use koine_ir::{Attr, Context, Param, Signedness, Text, Type, TypeKind};

impl Writer<'_> {
    pub(super) fn type_id(&mut self, ty: Type) -> Written<u32> {
        if let Some(&id) = self.types.get(&ty) {
            return Ok(id);
        }
        let id = with_stack(|| self.declare_type(ty))?;
        Ok(*self.types.entry(ty).or_insert(id))
    }

    pub(super) fn graph_type_id(&mut self, inputs: &[Type], outputs: &[Type]) -> Written<u32> {
        let types = inputs.iter().chain(outputs).map(|&ty| self.type_id(ty));
        let words = [Ok(inputs.len() as u32)]
            .into_iter()
            .chain(types)
            .collect::<Written<_>>()?;
        self.declare_once(op::TypeGraphARM, None, words, Attr::EMPTY_DICTIONARY)
    }

    fn declare_type(&mut self, ty: Type) -> Written<u32> {
        let context = self.context;
        if let Some(structure) = Struct::of(context, ty) {
            return self.declare_struct(ty, structure);
        }
        if let Some(id) = self.declare_if_forward(ty)? {
            return Ok(id);
        }
        let (opcode, operands, notes) = instruction(context, ty)
            .ok_or_else(|| self.error(format!("`{}` is not a SPIR-V type", ty.display(context))))?;
        let words = self.operand_words(&operands, true)?;
        match self.types.get(&ty) {
            // A struct that it leads to has led back to it.
            Some(&id) => Ok(id),
            None => self.declare_once(opcode, None, words, notes),
        }
    }

    /// Declares a type or constant, unless one with the same words and notes has been.
    pub(super) fn declare_once(
        &mut self,
        opcode: Opcode,
        type_id: Option<u32>,
        words: Vec<u32>,
        notes: Attr,
    ) -> Written<u32> {
        let key = (
            [opcode.number().into()]
                .into_iter()
                .chain(type_id)
                .chain(words.iter().copied())
                .collect(),
            notes,
        );
        if let Some(&id) = self.declared.get(&key) {
            return Ok(id);
        }
        self.prepare_notes(notes)?;
        let id = self.output.new_id();
        self.declared.insert(key, id);
        self.emit_long(
            opcode,
            type_id.into_iter().chain([id]).chain(words).collect(),
        )?;
        self.annotate(Target(id, None), notes, None).map(|()| id)
    }

    /// Writes a declaration, in several instructions if it is too long and the module allows that.
    pub(super) fn emit_long(&mut self, opcode: Opcode, words: Vec<u32>) -> Written<()> {
        let continuation = match opcode {
            _ if !self
                .requirements
                .capabilities
                .contains(&Capability::LongCompositesINTEL) =>
            {
                None
            }
            op::TypeStruct => Some(op::TypeStructContinuedINTEL),
            op::ConstantComposite => Some(op::ConstantCompositeContinuedINTEL),
            op::SpecConstantComposite => Some(op::SpecConstantCompositeContinuedINTEL),
            _ => None,
        };
        let Some(continuation) = continuation else {
            return self.emit(Section::Globals, opcode, &words);
        };
        let opcodes = [opcode].into_iter().chain(std::iter::repeat(continuation));
        for (words, opcode) in words.chunks(MAX_INSTRUCTION_WORDS - 1).zip(opcodes) {
            self.emit(Section::Globals, opcode, words)?;
        }
        Ok(())
    }

    fn declare_struct(&mut self, ty: Type, structure: Struct<'_>) -> Written<u32> {
        let context = self.context;
        if structure.identity.is_some() && !self.open_structs.insert(ty) {
            return Err(self.error(format!(
                "`{}` holds itself, which it can do only through a pointer",
                ty.display(context)
            )));
        }
        let members = structure
            .members()
            .map(|member| self.type_id(member.ty))
            .collect::<Written<Vec<_>>>()?;
        if let Some(&id) = self.types.get(&ty) {
            return Ok(id);
        }
        for notes in structure
            .members()
            .map(|member| member.decorations)
            .chain([structure.decorations])
        {
            self.prepare_notes(notes)?;
        }
        let id = self.output.new_id();
        self.emit_long(op::TypeStruct, [id].into_iter().chain(members).collect())?;
        let name = structure
            .identity
            .and_then(|identity| given_symbol_name(identity.as_str(context)));
        self.annotate(
            Target(id, None),
            structure.decorations,
            name.map(|name| Text::new(context, name)),
        )?;
        for (index, member) in (0..).zip(structure.members()) {
            self.annotate(Target(id, Some(index)), member.decorations, None)?;
        }
        self.types.insert(ty, id);
        self.open_structs.remove(&ty);
        self.complete_waiting_pointers()?;
        Ok(id)
    }
}

/// The instruction that declares any type but a struct, and the type's names and decorations.
pub(super) fn instruction(context: &Context, ty: Type) -> Option<(Opcode, Vec<Operand>, Attr)> {
    let of = |ty: Type| Reference(Attr::of_type(context, ty));
    let unsigned = |word: u32| Operand::unsigned(context, word);
    let plain = |opcode, operands| Some((opcode, operands, Attr::EMPTY_DICTIONARY));
    match ty.kind(context) {
        TypeKind::None => return plain(op::TypeVoid, vec![]),
        _ if ty == Type::I1 => return plain(op::TypeBool, vec![]),
        &TypeKind::Integer {
            width: width @ 1..,
            signedness,
        } => {
            return plain(
                op::TypeInt,
                vec![
                    Literal(width),
                    Literal((signedness == Signedness::Signed).into()),
                ],
            );
        }
        &TypeKind::Float(kind) => {
            let (_, encoding) = types::FLOATS.iter().find(|&&(known, _)| known == kind)?;
            return plain(
                op::TypeFloat,
                [kind.width()]
                    .into_iter()
                    .chain(encoding.map(|encoding| encoding.0))
                    .map(Literal)
                    .collect(),
            );
        }
        TypeKind::Function { inputs, results } if results.len() <= 1 => {
            return plain(
                op::TypeFunction,
                [results.first().unwrap_or(&Type::NONE)]
                    .into_iter()
                    .chain(inputs)
                    .copied()
                    .map(of)
                    .collect(),
            );
        }
        _ => {}
    }
    (ty.as_vector(context)
        .filter(|_| types::is_spirv_type(context, ty))
        .and_then(|(length, element)| plain(op::TypeVector, vec![of(element), Literal(length)])))
    .or_else(|| {
        Pointer::of(context, ty).map(|ty| {
            (
                op::TypePointer,
                vec![Literal(ty.storage_class.0), of(ty.pointee)],
                ty.decorations,
            )
        })
    })
    .or_else(|| {
        Array::of(context, ty).map(|ty| {
            (
                op::TypeArray,
                vec![of(ty.element), Reference(ty.length)],
                ty.decorations,
            )
        })
    })
    .or_else(|| {
        RuntimeArray::of(context, ty)
            .map(|ty| (op::TypeRuntimeArray, vec![of(ty.element)], ty.decorations))
    })
    .or_else(|| {
        Matrix::of(context, ty)
            .and_then(|ty| plain(op::TypeMatrix, vec![of(ty.column), Literal(ty.columns)]))
    })
    .or_else(|| {
        SampledImage::of(context, ty).and_then(|ty| plain(op::TypeSampledImage, vec![of(ty.image)]))
    })
    .or_else(|| {
        let ty = CooperativeMatrix::of(context, ty)?;
        plain(
            op::TypeCooperativeMatrixKHR,
            [of(ty.element)]
                .into_iter()
                .chain([ty.scope.0, ty.rows, ty.columns, ty.usage.0].map(unsigned))
                .collect(),
        )
    })
    .or_else(|| {
        let Tensor {
            element,
            rank,
            shape,
        } = Tensor::of(context, ty)?;
        let shape = shape.map(|shape| {
            let value = Attr::array(
                context,
                shape.into_iter().map(|extent| word_attr(context, extent)),
            );
            let ty = Array::new(context, Type::I32, rank as u32, None).to_type(context);
            Reference(
                TypedConstant {
                    value,
                    ty,
                    names: None,
                }
                .to_reference(context),
            )
        });
        plain(
            op::TypeTensorARM,
            [of(element)]
                .into_iter()
                .chain((rank != 0).then(|| unsigned(rank as u32)))
                .chain(shape)
                .collect(),
        )
    })
    .or_else(|| by_parameters(context, ty))
}

/// An image or a regular type: each parameter is an operand, and one more holds the decorations.
fn by_parameters(context: &Context, ty: Type) -> Option<(Opcode, Vec<Operand>, Attr)> {
    let (def, params) = ty.as_dialect(context)?;
    let opcode = if def == Image::DEF {
        op::TypeImage
    } else {
        types::regular_opcode(def)?
    };
    let (params, notes) = params.split_at_checked(opcode.operands().len())?;
    let items = params.iter().flat_map(|param| {
        if let Param::List(items) = param {
            items
        } else {
            std::slice::from_ref(param)
        }
    });
    let operands = items.filter_map(|param| match *param {
        Param::Type(ty) => Some(Reference(Attr::of_type(context, ty))),
        Param::Attr(reference) => Some(Reference(reference)),
        Param::Enum(value) => Some(Literal(value)),
        Param::Int(number) => u32::try_from(number).ok().map(Literal),
        _ => param.as_text().map(Operand::Text),
    });
    let operands: Vec<_> = operands.collect();
    let required = opcode
        .operands()
        .iter()
        .filter(|row| row.arity == Arity::One)
        .count();
    if operands.len() < required {
        return None;
    }
    Some((
        opcode,
        operands,
        notes
            .first()
            .and_then(Param::as_attr)
            .unwrap_or(Attr::EMPTY_DICTIONARY),
    ))
}
