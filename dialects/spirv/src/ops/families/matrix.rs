//! Products of matrices and vectors, and cooperative matrices.

use super::memory::{ALIGNMENT, verify_access};
use super::*;
use crate::grammar::{CooperativeMatrixLayout, CooperativeMatrixOperands, MemoryAccess, op::*};
use crate::ops::constraints::*;
use crate::types::{CooperativeMatrix, Matrix, component};
use koine_ir::definition::*;
use koine_ir::{Context, Op, Type};

macro_rules! product {
    ($summary:literal, $lhs:expr, $rhs:expr, $result:expr) => {
        pure($summary)
            .operands(&[ValueDef::new("lhs", $lhs), ValueDef::new("rhs", $rhs)])
            .results(&[ValueDef::new("result", $result)])
            .format(ARROW)
    };
}

const SCALAR: Derivation = Derivation::new("the component type of", |context, ty| {
    Some(component(
        context,
        Matrix::of(context, ty).map_or(ty, |matrix| matrix.column),
    ))
});
const ANY_MATRIX: TypeConstraint = TypeConstraint::new("a matrix", |context, ty| {
    MATRIX.allows(context, ty) || COOPERATIVE_MATRIX.allows(context, ty)
});

const ACCESS: OpDef = row("Moves a cooperative matrix from or to memory.")
    .properties(&[
        PropertyDef::typed::<CooperativeMatrixLayout>("matrix_layout"),
        PropertyDef::typed::<Option<MemoryAccess>>("memory_operand"),
        ALIGNMENT,
    ])
    .verify(|op, _| verify_access(op, "memory_operand", "alignment"));
const TO: ValueDef = ValueDef::new("pointer", POINTER);
const STRIDE: ValueDef = ValueDef::new("stride", INT);

pub(super) static FAMILIES: &[Family] = &[
    family(
        pure("Scales a vector.")
            .operands(&[ValueDef::new("vector", FLOAT_VECTOR), ValueDef::new("scalar", FLOAT).derived(COMPONENT, "vector")])
            .results(&[ValueDef::new("result", FLOAT_VECTOR).same_as("vector")])
            .format("operands attr-dict `:` `(` type(operands) `)` `->` type($result)"),
        &[VectorTimesScalar],
    ),
    family(
        pure("Scales a matrix.")
            .operands(&[ValueDef::new("matrix", ANY_MATRIX), ValueDef::new("scalar", VALUE).derived(SCALAR, "matrix")])
            .results(&[ValueDef::new("result", ANY_MATRIX).same_as("matrix")])
            .format("operands attr-dict `:` type($matrix) `,` type($scalar)"),
        &[MatrixTimesScalar],
    ),
    family(product!("Multiplies two matrices.", MATRIX, MATRIX, MATRIX).verify_types(|op| verify_product(op, [false; 3])), &[MatrixTimesMatrix]),
    family(
        product!("Multiplies a matrix by a column vector.", MATRIX, ANY_FLOAT_VECTOR, ANY_FLOAT_VECTOR).verify_types(|op| verify_product(op, [false; 3])),
        &[MatrixTimesVector],
    ),
    family(
        product!("Multiplies a row vector by a matrix.", ANY_FLOAT_VECTOR, MATRIX, ANY_FLOAT_VECTOR)
            .verify_types(|op| verify_product(op, [true, false, true])),
        &[VectorTimesMatrix],
    ),
    family(
        product!("Multiplies a column vector by a row vector.", ANY_FLOAT_VECTOR, ANY_FLOAT_VECTOR, MATRIX)
            .verify_types(|op| verify_product(op, [false, true, false])),
        &[OuterProduct],
    ),
    family(
        pure("Swaps rows and columns.").operands(&[ValueDef::new("matrix", MATRIX)]).results(&[ValueDef::new("result", MATRIX)]).format(ARROW).verify(|op, _| {
            let is_transposed = grid(op.context(), op.operand(0).ty(), true) == grid(op.context(), op.result(0).ty(), false);
            op.require(is_transposed, "needs a result with its operand's components, rows for columns")
        }),
        &[Transpose],
    ),
    family(
        pure("How many components of a cooperative matrix each invocation holds.")
            .results(&[ValueDef::new("result", TypeConstraint::only("`i32`", |_| Type::I32))])
            .properties(&[PropertyDef::new("cooperative_matrix_type", AttrConstraint::TYPE)])
            .format("attr-dict `:` $cooperative_matrix_type"),
        &[CooperativeMatrixLengthKHR],
    )
    .with_property_ids(&[0]),
    family(
        ACCESS.operands(&[TO, STRIDE]).results(&[ValueDef::new("result", COOPERATIVE_MATRIX)]).format(
            "$pointer `,` $stride `,` $matrix_layout (`,` $memory_operand^)? (`,` $alignment^)? attr-dict `:` type(operands) `->` type($result)",
        ),
        &[CooperativeMatrixLoadKHR],
    )
    .with_property_ids(&[1]),
    family(
        ACCESS.operands(&[TO, ValueDef::new("object", COOPERATIVE_MATRIX), STRIDE]).format(
            "$pointer `,` $object `,` $stride `,` $matrix_layout (`,` $memory_operand^)? (`,` $alignment^)? attr-dict `:` type(operands)",
        ),
        &[CooperativeMatrixStoreKHR],
    )
    .with_property_ids(&[2]),
    family(
        row("Computes `a * b + c` on cooperative matrices.")
            .effects(Effects::CONVERGENT)
            .operands(&[ValueDef::new("a", COOPERATIVE_MATRIX), ValueDef::new("b", COOPERATIVE_MATRIX), ValueDef::new("c", COOPERATIVE_MATRIX)])
            .results(&[ValueDef::new("result", COOPERATIVE_MATRIX).usually_as("c")])
            .properties(&[PropertyDef::typed::<Option<CooperativeMatrixOperands>>("matrix_operands")])
            .format("$a `,` $b `,` $c (`,` $matrix_operands^)? attr-dict `:` signature-or(type($a) `,` type($b) `->` type($c))")
            .verify_types(verify_multiply_add),
        &[CooperativeMatrixMulAddKHR],
    ),
];

/// The rows, columns and component of a matrix, or of a vector taken as one column.
fn grid(context: &Context, ty: Type, is_transposed: bool) -> (u32, u32, Type) {
    let Matrix { column, columns } = Matrix::of(context, ty).unwrap_or(Matrix {
        column: ty,
        columns: 1,
    });
    let (rows, scalar) = column.as_vector(context).unwrap_or((1, column));
    if is_transposed {
        (columns, rows, scalar)
    } else {
        (rows, columns, scalar)
    }
}

/// `is_row` says which of the operands and the result are row vectors.
fn verify_product(op: Op<'_>, is_row: [bool; 3]) -> Checked {
    let values = [op.operand(0), op.operand(1), op.result(0)];
    let [lhs, rhs, result] =
        [0, 1, 2].map(|index| grid(op.context(), values[index].ty(), is_row[index]));
    op.require(
        lhs.2 == rhs.2 && rhs.2 == result.2,
        "needs its operands and result to have the same component type",
    )?;
    op.require(
        lhs.1 == rhs.0,
        format_args!(
            "has {} columns on the left, but {} rows on the right",
            lhs.1, rhs.0
        ),
    )?;
    op.require(
        (result.0, result.1) == (lhs.0, rhs.1),
        format_args!("needs a result of {} rows and {} columns", lhs.0, rhs.1),
    )
}

fn verify_multiply_add(op: Op<'_>) -> Checked {
    let [Some(a), Some(b), Some(c)] =
        [0, 1, 2].map(|index| CooperativeMatrix::of(op.context(), op.operand(index).ty()))
    else {
        return Ok(());
    };
    op.require(
        a.scope == b.scope && b.scope == c.scope,
        "needs its matrices to have the same scope",
    )?;
    op.require(
        (a.rows, a.columns, b.columns) == (c.rows, b.rows, c.columns),
        "needs matrices of sizes MxK, KxN and MxN",
    )
}
