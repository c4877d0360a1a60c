//! Takes a type apart into the operands of its instruction.

use crate::attributes::TypedConstant;
use crate::grammar::{Opcode, op};
use crate::instruction::Operand::{self, Literal, Reference};
use crate::types::{
    self, Array, CooperativeMatrix, Image, Matrix, Pointer, RuntimeArray, SampledImage, Tensor,
};
use crate::word::word_attr;
use koine_ir::definition::Arity;
use koine_ir::{Attr, Context, Param, Signedness, Type};
pub(super) struct TypeInstruction {
    pub(super) opcode: Opcode,
    pub(super) operands: Vec<Operand>,
    /// A dictionary of the type's names and decorations.
    pub(super) notes: Attr,
}

/// The instruction that declares any type but a struct.
pub(super) fn instruction(context: &Context, ty: Type) -> Option<TypeInstruction> {
    let of = |ty: Type| Reference(Attr::of_type(context, ty));
    let mut operands = Vec::new();
    let mut notes = Attr::EMPTY_DICTIONARY;
    let opcode = if ty == Type::NONE {
        op::TypeVoid
    } else if ty == Type::I1 {
        op::TypeBool
    } else if let Some((width @ 1.., signedness)) = ty.as_integer(context) {
        operands = vec![
            Literal(width),
            Literal((signedness == Signedness::Signed).into()),
        ];
        op::TypeInt
    } else if let Some(kind) = ty.as_float(context) {
        let (_, encoding) = types::FLOATS.iter().find(|&&(known, _)| known == kind)?;
        operands.push(Literal(kind.width()));
        if let Some(encoding) = encoding {
            operands.push(Literal(encoding.0));
        }
        op::TypeFloat
    } else if let Some((inputs, results)) = ty.as_function(context)
        && results.len() <= 1
    {
        operands.push(of(results.first().copied().unwrap_or(Type::NONE)));
        operands.extend(inputs.iter().copied().map(of));
        op::TypeFunction
    } else if let Some((length, element)) = ty.as_vector(context)
        && types::is_spirv_type(context, ty)
    {
        operands = vec![of(element), Literal(length)];
        op::TypeVector
    } else if let Some(pointer) = Pointer::of(context, ty) {
        operands = vec![Literal(pointer.storage_class.0), of(pointer.pointee)];
        notes = pointer.decorations;
        op::TypePointer
    } else if let Some(array) = Array::of(context, ty) {
        operands = vec![of(array.element), Reference(array.length)];
        notes = array.decorations;
        op::TypeArray
    } else if let Some(array) = RuntimeArray::of(context, ty) {
        operands.push(of(array.element));
        notes = array.decorations;
        op::TypeRuntimeArray
    } else if let Some(matrix) = Matrix::of(context, ty) {
        operands = vec![of(matrix.column), Literal(matrix.columns)];
        op::TypeMatrix
    } else if let Some(sampled) = SampledImage::of(context, ty) {
        operands.push(of(sampled.image));
        op::TypeSampledImage
    } else if let Some(matrix) = CooperativeMatrix::of(context, ty) {
        operands.push(of(matrix.element));
        for word in [matrix.scope.0, matrix.rows, matrix.columns, matrix.usage.0] {
            operands.push(Operand::unsigned(context, word));
        }
        op::TypeCooperativeMatrixKHR
    } else if let Some(tensor) = Tensor::of(context, ty) {
        operands = tensor_operands(context, tensor);
        op::TypeTensorARM
    } else {
        return by_parameters(context, ty);
    };
    Some(TypeInstruction {
        opcode,
        operands,
        notes,
    })
}

fn tensor_operands(context: &Context, tensor: Tensor) -> Vec<Operand> {
    let rank = tensor.rank as u32;
    let mut operands = vec![Reference(Attr::of_type(context, tensor.element))];
    if rank != 0 {
        operands.push(Operand::unsigned(context, rank));
    }
    if let Some(shape) = tensor.shape {
        let extents = shape.into_iter().map(|extent| word_attr(context, extent));
        let shape = TypedConstant {
            value: Attr::array(context, extents),
            ty: Array::new(context, Type::I32, rank, None).to_type(context),
            names: None,
        };
        operands.push(Reference(shape.to_reference(context)));
    }
    operands
}

/// An image or a regular type: each parameter is an operand, and one more holds the decorations.
fn by_parameters(context: &Context, ty: Type) -> Option<TypeInstruction> {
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
    let notes = notes.first().and_then(Param::as_attr);
    Some(TypeInstruction {
        opcode,
        operands,
        notes: notes.unwrap_or(Attr::EMPTY_DICTIONARY),
    })
}
