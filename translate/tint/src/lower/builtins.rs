//! Operators and builtin functions. Most differ from core's only in how their names are spelled.

use super::body::BodyLowering;
use crate::tree::*;
use koine_core::Build;
use koine_core::builtins::*;
use koine_core::ops::Constant;
use koine_core::types::{Matrix, Scalar, Texture};
use koine_ir::{Builder, Type, ValueId};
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
    let own = Builtin::all().map(|builtin| (builtin.name().replace('_', ""), builtin));
    own.chain(others.map(|(name, builtin)| (name.to_owned(), builtin)))
        .collect()
});

impl<'d> BodyLowering<'_, 'd> {
    pub(super) fn builtin(
        &mut self,
        instruction: &'d Instruction<'d>,
        result: Option<Type>,
    ) -> Read<Option<ValueId>> {
        let context = self.unit.context;
        let name = instruction.name;
        let found = BY_NAME.get(&name.text.to_ascii_lowercase());
        let mut builtin = *found.ok_or_else(|| {
            name.error(format!(
                "`{}` is not an instruction that core has",
                name.text
            ))
        })?;
        let mut operands = self.operands(&instruction.operands, &[])?;
        let matrix_of = |value: &ValueId| Matrix::of(context, self.builder.type_of(*value));
        match (builtin, operands.iter().find_map(matrix_of), operands.len()) {
            (Builtin::Binary(Binary::Add | Binary::Sub), Some(matrix), 2) => {
                return Ok(Some(self.by_column(
                    matrix,
                    &operands,
                    |builder, columns| builder.builtin(builtin, columns),
                )));
            }
            (Builtin::Binary(Binary::Mul), Some(_), 2) => {
                builtin = Geometry::MatrixMultiply.into();
                if self
                    .builder
                    .shape_of(operands[0])
                    .is_some_and(|shape| shape.lanes == 1)
                {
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
            let shown: Vec<_> = types.iter().map(|ty| ty.display(context)).collect();
            return Err(name.error(format!(
                "`{}` has no overload for `({})`",
                name.text,
                shown.join(", ")
            )));
        }
        let op = self.builder.builtin_op(builtin, &operands);
        let results: Vec<_> = self.builder.op(op).results().ids().collect();
        Ok(result.and_then(|ty| match results[..] {
            [] => None,
            [only] => Some(only),
            // Tint returns several values as one struct.
            _ => Some(self.builder.construct(ty, &results)),
        }))
    }

    /// Spells out what Tint leaves implicit.
    fn adapt(&mut self, builtin: Builtin, operands: &mut Vec<ValueId>) {
        let builder = &mut self.builder;
        match builtin {
            Builtin::Binary(Binary::Shl | Binary::Shr) => {}
            Builtin::Binary(_) | Builtin::Math(Math::Mix) => {
                retype_mask(builder, operands);
                let lanes = operands
                    .iter()
                    .filter_map(|&operand| builder.shape_of(operand))
                    .map(|shape| shape.lanes)
                    .max();
                for operand in operands {
                    if builder
                        .shape_of(*operand)
                        .is_some_and(|shape| shape.lanes == 1)
                    {
                        *operand = builder.broadcast(*operand, lanes.unwrap_or(1));
                    }
                }
            }
            Builtin::Math(Math::Select) => operands.reverse(),
            Builtin::Subgroup(Subgroup::Ballot) if operands.is_empty() => {
                operands.push(builder.constant(true))
            }
            Builtin::Texture(TextureOp::SampleLevel) => {
                // WGSL gives the level of a depth texture as an integer.
                let texture = operands
                    .first()
                    .and_then(|&first| Texture::of(builder.context(), builder.type_of(first)));
                let position =
                    texture.map(|texture| 3 + usize::from(texture.dimension.is_arrayed()));
                if let Some(level) = position.and_then(|position| operands.get_mut(position)) {
                    *level = builder.convert(*level, Scalar::F32);
                }
            }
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
            let parts: Vec<_> = operands
                .iter()
                .map(|&operand| builder.element(operand, index))
                .collect();
            columns.push(apply(builder, &parts));
        }
        builder.construct(ty, &columns)
    }
}

/// Older dumps mask a signed shift amount with an unsigned constant.
fn retype_mask(builder: &mut Builder<'_>, operands: &mut [ValueId]) {
    if let [left, right] = operands
        && Constant::defining(builder.value(*right)).is_some()
        && let [Some(Scalar::I32), Some(Scalar::U32)] =
            [*left, *right].map(|value| builder.shape_of(value).map(|shape| shape.scalar))
    {
        *right = builder.convert(*right, Scalar::I32);
    }
}
