//! Metal's library may fuse the products inside its functions, whatever the pragma of the file says.
//!
//! So a function that has `no_contraction` is written out in operators.

use super::Metal;
use koine_core::Build;
use koine_core::builtins::{Builtin, Geometry, Math};
use koine_core::types::Matrix;
use koine_ir::{Builder, Diagnostic, ValueId};
use koine_msl::Function;

/// The value of `builtin`, if it adds up products.
pub(super) fn spell_out(
    builder: &mut Builder<'_>,
    builtin: Builtin,
    operands: &[ValueId],
) -> Result<Option<ValueId>, Diagnostic> {
    let value = match (builtin, operands) {
        (Builtin::Math(Math::Mix), &[from, to, amount]) => mix(builder, from, to, amount)?,
        (Builtin::Geometry(Geometry::Dot), &[left, right]) => dot(builder, left, right)?,
        (Builtin::Geometry(Geometry::Cross), &[left, right]) => cross(builder, left, right)?,
        (Builtin::Geometry(Geometry::MatrixMultiply), &[left, right]) => {
            product(builder, left, right)?
        }
        _ => return Ok(None),
    };
    Ok(Some(value))
}

fn mix(
    builder: &mut Builder<'_>,
    from: ValueId,
    to: ValueId,
    amount: ValueId,
) -> Result<ValueId, Diagnostic> {
    let one = builder.splat_int(builder.shape(amount), 1);
    let rest = builder.call(Function::Sub, &[one, amount])?;
    let first = builder.call(Function::Mul, &[from, rest])?;
    let second = builder.call(Function::Mul, &[to, amount])?;
    builder.call(Function::Add, &[first, second])
}

pub(super) fn dot(
    builder: &mut Builder<'_>,
    left: ValueId,
    right: ValueId,
) -> Result<ValueId, Diagnostic> {
    let products = builder.call(Function::Mul, &[left, right])?;
    let mut sum = builder.element(products, 0);
    for lane in 1..builder.shape(left).lanes {
        let product = builder.element(products, lane);
        sum = builder.call(Function::Add, &[sum, product])?;
    }
    Ok(sum)
}

fn cross(builder: &mut Builder<'_>, left: ValueId, right: ValueId) -> Result<ValueId, Diagnostic> {
    const NEXT: [u32; 3] = [1, 2, 0];
    const PREVIOUS: [u32; 3] = [2, 0, 1];
    let factors = [
        builder.swizzle(left, &NEXT),
        builder.swizzle(right, &PREVIOUS),
    ];
    let forward = builder.call(Function::Mul, &factors)?;
    let factors = [
        builder.swizzle(left, &PREVIOUS),
        builder.swizzle(right, &NEXT),
    ];
    let backward = builder.call(Function::Mul, &factors)?;
    builder.call(Function::Sub, &[forward, backward])
}

/// Each column on the right gives one column of the result, or one lane if a vector is on the left.
fn product(
    builder: &mut Builder<'_>,
    left: ValueId,
    right: ValueId,
) -> Result<ValueId, Diagnostic> {
    let context = builder.context();
    let Some(right_matrix) = Matrix::of(context, builder.type_of(right)) else {
        let is_scalar = builder.shape(right).lanes == 1;
        return if is_scalar {
            builder.call(Function::Mul, &[left, right])
        } else {
            transform(builder, left, right)
        };
    };
    let left_matrix = Matrix::of(context, builder.type_of(left));
    let mut parts = Vec::new();
    for index in 0..right_matrix.columns {
        let column = builder.element(right, index);
        parts.push(if left_matrix.is_some() {
            transform(builder, left, column)?
        } else {
            dot(builder, left, column)?
        });
    }
    let ty = match left_matrix {
        Some(matrix) => Matrix {
            columns: right_matrix.columns,
            ..matrix
        }
        .ty(context),
        None => right_matrix.scalar.lanes(right_matrix.columns).ty(context),
    };
    Ok(builder.construct(ty, &parts))
}

fn transform(
    builder: &mut Builder<'_>,
    matrix: ValueId,
    vector: ValueId,
) -> Result<ValueId, Diagnostic> {
    let mut sum = scaled_column(builder, matrix, vector, 0)?;
    for index in 1..builder.shape(vector).lanes {
        let term = scaled_column(builder, matrix, vector, index)?;
        sum = builder.call(Function::Add, &[sum, term])?;
    }
    Ok(sum)
}

fn scaled_column(
    builder: &mut Builder<'_>,
    matrix: ValueId,
    vector: ValueId,
    index: u32,
) -> Result<ValueId, Diagnostic> {
    let factors = [
        builder.element(matrix, index),
        builder.element(vector, index),
    ];
    builder.call(Function::Mul, &factors)
}
