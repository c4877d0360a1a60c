//! Operators and builtin functions. Most differ from core's only in how their names are spelled.

use super::body::BodyLowering;
use crate::tree::Instruction;
use koine_core::Build;
use koine_core::builtins::{
    Atomic, Binary, Builtin, Compare, Geometry, Math, Subgroup, TextureOp, Unary,
};
use koine_core::ops::Constant;
use koine_core::overloads::list_types;
use koine_core::types::{Matrix, Scalar, Texture};
use koine_ir::{Builder, Diagnostic, Type, ValueId};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// Each builtin by its name in lower case, without underscores.
static BY_NAME: LazyLock<FxHashMap<String, Builtin>> = LazyLock::new(|| {
    let others = [
        ("negation", Unary::Neg.into()),
        ("mod", Binary::Rem.into()),
        ("shiftl", Binary::Shl.into()),
        ("shiftr", Binary::Shr.into()),
        ("neq", Compare::Ne.into()),
        ("lte", Compare::Le.into()),
        ("gte", Compare::Ge.into()),
        ("atomicstoremin", Atomic::Min.into()),
        ("atomicstoremax", Atomic::Max.into()),
    ];
    let mut by_name = FxHashMap::default();
    for builtin in Builtin::all() {
        by_name.insert(builtin.name().replace('_', ""), builtin);
    }
    for (name, builtin) in others {
        by_name.insert(name.to_owned(), builtin);
    }
    by_name
});

impl<'d> BodyLowering<'_, 'd> {
    pub(super) fn builtin(
        &mut self,
        instruction: &'d Instruction<'d>,
        result: Option<Type>,
    ) -> Result<Option<ValueId>, Diagnostic> {
        let context = self.unit.context;
        let name = instruction.name;
        let Some(&(mut builtin)) = BY_NAME.get(&name.text.to_ascii_lowercase()) else {
            let message = format!("`{}` is not an instruction that core has", name.text);
            return Err(name.error(message));
        };
        let mut operands = self.operands(&instruction.operands, &[])?;
        let matrix_of = |value| Matrix::of(context, self.builder.type_of(value));
        let matrix = match operands[..] {
            [left, right] => matrix_of(left).or(matrix_of(right)),
            _ => None,
        };
        match (builtin, matrix) {
            (Builtin::Binary(Binary::Add | Binary::Sub), Some(matrix)) => {
                let combine = |builder: &mut Builder<'_>, columns: &[ValueId]| {
                    builder.builtin(builtin, columns)
                };
                return Ok(Some(self.by_column(matrix, &operands, combine)));
            }
            (Builtin::Binary(Binary::Mul), Some(_)) => {
                builtin = Geometry::MatrixMultiply.into();
                if is_scalar(&self.builder, operands[0]) {
                    operands.reverse();
                }
            }
            _ => self.adapt(builtin, &mut operands),
        }
        let types: Vec<_> = operands
            .iter()
            .map(|&operand| self.builder.type_of(operand))
            .collect();
        if builtin
            .result_types(context, types.iter().copied())
            .is_none()
        {
            let shown = list_types(context, &types);
            return Err(name.error(format!("`{}` has no overload for `({shown})`", name.text)));
        }
        let op = self.builder.builtin_op(builtin, &operands);
        let results: Vec<_> = self.builder.op(op).results().ids().collect();
        Ok(match (result, &results[..]) {
            (None, _) | (_, []) => None,
            (Some(_), &[only]) => Some(only),
            // Tint returns several values as one struct.
            (Some(ty), _) => Some(self.builder.construct(ty, &results)),
        })
    }

    /// Spells out what Tint leaves implicit.
    fn adapt(&mut self, builtin: Builtin, operands: &mut Vec<ValueId>) {
        let builder = &mut self.builder;
        match builtin {
            Builtin::Binary(Binary::Shl | Binary::Shr) => {}
            Builtin::Binary(_) | Builtin::Math(Math::Mix) => {
                retype_mask(builder, operands);
                splat_scalars(builder, operands);
            }
            Builtin::Math(Math::Select) => operands.reverse(),
            Builtin::Subgroup(Subgroup::Ballot) if operands.is_empty() => {
                operands.push(builder.constant(true))
            }
            Builtin::Texture(TextureOp::SampleLevel) => convert_level(builder, operands),
            _ => {}
        }
    }

    /// The matrix whose each column is `apply` of that column of each of `operands`.
    pub(super) fn by_column(
        &mut self,
        matrix: Matrix,
        operands: &[ValueId],
        apply: impl Fn(&mut Builder<'_>, &[ValueId]) -> ValueId,
    ) -> ValueId {
        let context = self.unit.context;
        let builder = &mut self.builder;
        let fits = |&operand: &ValueId| {
            Matrix::of(context, builder.type_of(operand))
                .is_some_and(|found| found.columns == matrix.columns)
        };
        let ty = if operands.iter().all(fits) {
            matrix.ty(context)
        } else {
            Type::NONE
        };
        let mut columns = Vec::new();
        for index in 0..matrix.columns {
            let mut parts = Vec::new();
            for &operand in operands {
                parts.push(builder.element(operand, index));
            }
            columns.push(apply(builder, &parts));
        }
        builder.construct(ty, &columns)
    }
}

fn is_scalar(builder: &Builder<'_>, value: ValueId) -> bool {
    Scalar::of(builder.context(), builder.type_of(value)).is_some()
}

/// Gives each scalar as many lanes as the widest operand has.
fn splat_scalars(builder: &mut Builder<'_>, operands: &mut [ValueId]) {
    let mut lanes = 1;
    for &operand in operands.iter() {
        if let Some(shape) = builder.shape_of(operand) {
            lanes = lanes.max(shape.lanes);
        }
    }
    for operand in operands {
        if is_scalar(builder, *operand) {
            *operand = builder.broadcast(*operand, lanes);
        }
    }
}

/// WGSL gives the level at which a depth texture is sampled as an integer.
fn convert_level(builder: &mut Builder<'_>, operands: &mut [ValueId]) {
    if let Some(&first) = operands.first()
        && let Some(texture) = Texture::of(builder.context(), builder.type_of(first))
    {
        let position = if texture.dimension.is_arrayed() { 4 } else { 3 };
        if let Some(level) = operands.get_mut(position) {
            *level = builder.convert(*level, Scalar::F32);
        }
    }
}

/// Older dumps mask a signed shift amount with an unsigned constant.
fn retype_mask(builder: &mut Builder<'_>, operands: &mut [ValueId]) {
    let [left, right] = operands else {
        return;
    };
    let scalar_of = |value| Some(builder.shape_of(value)?.scalar);
    let is_mixed = scalar_of(*left) == Some(Scalar::I32) && scalar_of(*right) == Some(Scalar::U32);
    if is_mixed && Constant::defining(builder.value(*right)).is_some() {
        *right = builder.convert(*right, Scalar::I32);
    }
}
