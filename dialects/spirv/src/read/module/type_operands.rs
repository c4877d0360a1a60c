//! Makes a type of the operands of its instruction.

use crate::attributes::{ConstantValue, TypedConstant};
use crate::binary::Inst;
use crate::grammar::{CooperativeMatrixUse, FPEncoding, Scope, StorageClass, op};
use crate::instruction::Operand::{self, Literal, Reference};
use crate::types::{
    self, Array, CooperativeMatrix, Image, Matrix, Pointer, RuntimeArray, SampledImage, Tensor,
};
use crate::word::attr_word;
use koine_ir::definition::{DataDef, ParamKind};
use koine_ir::{Attr, Context, FloatKind, Param, Signedness, Type};
/// The widest integer that MLIR has.
const MAX_WIDTH: u32 = (1 << 24) - 1;

/// More dimensions than any tensor has. A greater rank stays a reference, which takes no space.
const MAX_RANK: u32 = 64;

/// The builtin type, or the type with a syntax of its own, that can hold these operands.
pub(crate) fn own_type(
    context: &Context,
    inst: Inst<'_>,
    operands: &[Operand],
    decorations: Attr,
) -> Option<Type> {
    let ty = |reference: Attr| reference.as_type(context);
    let word = |reference: Attr| attr_word(context, reference);
    let types = |operands: &[Operand]| {
        let mut types = Vec::with_capacity(operands.len());
        for &operand in operands {
            let Reference(reference) = operand else {
                return None;
            };
            types.push(ty(reference)?);
        }
        Some(types)
    };
    Some(match (inst.opcode, operands) {
        (op::TypeVoid, _) => Type::NONE,
        (op::TypeBool, _) => Type::I1,
        (op::TypeInt, &[Literal(1), Literal(0)]) => Type::integer(context, 1, Signedness::Unsigned),
        (op::TypeInt, &[Literal(width @ 1..=MAX_WIDTH), Literal(0)]) => {
            Type::integer(context, width, Signedness::Signless)
        }
        (op::TypeInt, &[Literal(width @ 1..=MAX_WIDTH), Literal(1)]) => {
            Type::integer(context, width, Signedness::Signed)
        }
        (op::TypeFloat, &[Literal(width)]) => Type::float(context, float_kind(width, None)?),
        (op::TypeFloat, &[Literal(width), Literal(encoding)]) => {
            Type::float(context, float_kind(width, Some(FPEncoding(encoding)))?)
        }
        (op::TypeVector, &[Reference(element), Literal(length @ 2..)]) => Type::vector(
            context,
            length,
            ty(element).filter(|&ty| types::is_scalar(context, ty))?,
        ),
        (op::TypeMatrix, &[Reference(column), Literal(columns)]) => Matrix {
            column: ty(column)?,
            columns,
        }
        .to_type(context),
        (op::TypeImage, &[Reference(sampled), ref rest @ ..]) => {
            let mut params = vec![Param::Type(ty(sampled)?)];
            for &operand in rest {
                params.push(match operand {
                    Literal(value) => Param::Enum(value),
                    _ => Param::Absent,
                });
            }
            params.resize(Image::DEF.param_defs().len(), Param::Absent);
            Type::dialect(context, Image::DEF, params)
        }
        (op::TypeSampledImage, &[Reference(image)]) => {
            SampledImage { image: ty(image)? }.to_type(context)
        }
        (op::TypeArray, &[Reference(element), Reference(length)]) => Array {
            element: ty(element)?,
            length,
            decorations,
        }
        .to_type(context),
        (op::TypeRuntimeArray, &[Reference(element)]) => RuntimeArray {
            element: ty(element)?,
            decorations,
        }
        .to_type(context),
        (op::TypePointer, &[Literal(class), Reference(pointee)]) => Pointer {
            pointee: ty(pointee)?,
            storage_class: StorageClass(class),
            decorations,
        }
        .to_type(context),
        (op::TypeFunction, _) => {
            let types = types(operands)?;
            Type::function(
                context,
                &types[1..],
                &types[..usize::from(types[0] != Type::NONE)],
            )
        }
        (op::TypeGraphARM, &[Literal(inputs), ref rest @ ..]) => {
            let types = types(rest)?;
            let (inputs, outputs) = types.split_at_checked(inputs as usize)?;
            Type::function(context, inputs, outputs)
        }
        (
            op::TypeCooperativeMatrixKHR,
            &[
                Reference(element),
                Reference(scope),
                Reference(rows),
                Reference(columns),
                Reference(usage),
            ],
        ) => {
            let scope = Scope(word(scope).filter(|&scope| Scope::DEF.holds(scope))?);
            let usage = CooperativeMatrixUse(
                word(usage).filter(|&usage| CooperativeMatrixUse::DEF.holds(usage))?,
            );
            CooperativeMatrix {
                element: ty(element)?,
                rows: word(rows)?,
                columns: word(columns)?,
                scope,
                usage,
            }
            .to_type(context)
        }
        (op::TypeTensorARM, &[Reference(element), ref rest @ ..]) => {
            tensor(context, ty(element)?, rest)?.to_type(context)
        }
        _ => return None,
    })
}

fn float_kind(width: u32, encoding: Option<FPEncoding>) -> Option<FloatKind> {
    types::FLOATS
        .iter()
        .find(|&&(kind, found)| kind.width() == width && found == encoding)
        .map(|&(kind, _)| kind)
}

fn tensor(context: &Context, element: Type, rank_and_shape: &[Operand]) -> Option<Tensor> {
    let positive = |reference: Attr| attr_word(context, reference).filter(|&word| word != 0);
    let [Reference(rank), ref shape @ ..] = *rank_and_shape else {
        return Some(Tensor {
            element,
            rank: 0,
            shape: None,
        });
    };
    let rank = positive(rank).filter(|&rank| rank <= MAX_RANK)?;
    let [Reference(shape)] = *shape else {
        return Some(Tensor {
            element,
            rank: rank as usize,
            shape: None,
        });
    };
    let plain_type = Array::new(context, Type::I32, rank, None).to_type(context);
    let shape = TypedConstant::of(context, shape)
        .filter(|shape| shape.ty == plain_type && shape.names.is_none())?;
    let ConstantValue::Composite(extents) = ConstantValue::of(context, shape.value)? else {
        return None;
    };
    let extents: Vec<u32> = extents
        .iter()
        .map(|&extent| positive(extent))
        .collect::<Option<_>>()?;
    if extents.len() != rank as usize {
        return None;
    }
    Some(Tensor {
        element,
        rank: rank as usize,
        shape: Some(extents),
    })
}

pub(crate) fn regular_type(
    context: &Context,
    inst: Inst<'_>,
    operands: &[Operand],
    decorations: Attr,
) -> Option<Type> {
    let def: &DataDef = types::regular_def(inst.opcode)?;
    let mut operands = operands.iter().map(|operand| match *operand {
        Reference(reference) => Param::Attr(reference),
        Literal(value) => Param::Enum(value),
        Operand::Text(text) => Param::Text(text),
        Operand::Value(_) => Param::Absent,
    });
    let params = def
        .param_defs()
        .iter()
        .enumerate()
        .map(|(position, param)| match param.kind() {
            ParamKind::List(_) => operands.by_ref().collect(),
            ParamKind::Int => operands
                .next()
                .and_then(|word| word.as_enum())
                .map_or(Param::Absent, |word| Param::Int(word.into())),
            _ if position < inst.opcode.operands().len() => {
                operands.next().unwrap_or(Param::Absent)
            }
            _ if decorations == Attr::EMPTY_DICTIONARY => Param::Absent,
            _ => Param::Attr(decorations),
        });
    Some(Type::dialect(context, def, params.collect::<Vec<_>>()))
}
