//! Products of matrices and vectors, and cooperative matrices.

use super::family::*;
use super::memory_syntax::{AccessKeys, POWER_OF_TWO};
use crate::constraints::*;
use crate::grammar::{CooperativeMatrixLayout, CooperativeMatrixOperands, MemoryAccess};
use crate::types::{CooperativeMatrix, Matrix, component};
use Orientation::{Column, Row};
use koine_ir::definition::{Derivation, TypeConstraint};
use koine_ir::{Context, Diagnostic, Op, Type};

const SCALAR: Derivation = Derivation::new("the component type of", |context, ty| {
    Some(component(
        context,
        Matrix::of(context, ty).map_or(ty, |matrix| matrix.column),
    ))
});
const ANY_MATRIX: TypeConstraint = TypeConstraint::new("a matrix", |context, ty| {
    MATRIX.allows(context, ty) || COOPERATIVE_MATRIX.allows(context, ty)
});

const I32: TypeConstraint = TypeConstraint::only("`i32`", |_| Type::I32);

const ACCESS: AccessKeys = AccessKeys {
    flags: <CooperativeLoad>::MEMORY_OPERAND_KEY,
    alignment: <CooperativeLoad>::ALIGNMENT_KEY,
};

instructions! {
    in op;

    /// Scales a vector.
    [VectorTimesScalar]
    ScaleVector(
        vector: FLOAT_VECTOR,
        scalar: FLOAT = vector via COMPONENT,
    ) -> (result: FLOAT_VECTOR = vector) {
        effects(PURE),
        format("operands attr-dict `:` `(` type(operands) `)` `->` type($result)"),
    }

    /// Scales a matrix.
    [MatrixTimesScalar]
    ScaleMatrix(
        matrix: ANY_MATRIX,
        scalar: VALUE = matrix via SCALAR,
    ) -> (result: ANY_MATRIX = matrix) {
        effects(PURE),
        format("operands attr-dict `:` type($matrix) `,` type($scalar)"),
    }

    /// Multiplies two matrices.
    [MatrixTimesMatrix]
    MatrixTimesMatrix(lhs: MATRIX, rhs: MATRIX) -> (result: MATRIX) {
        effects(PURE),
        format(ARROW),
        verify_types(|op| verify_product(*op, Column, Column, Column)),
    }

    /// Multiplies a matrix by a column vector.
    [MatrixTimesVector]
    MatrixTimesVector(lhs: MATRIX, rhs: ANY_FLOAT_VECTOR) -> (result: ANY_FLOAT_VECTOR) {
        effects(PURE),
        format(ARROW),
        verify_types(|op| verify_product(*op, Column, Column, Column)),
    }

    /// Multiplies a row vector by a matrix.
    [VectorTimesMatrix]
    VectorTimesMatrix(lhs: ANY_FLOAT_VECTOR, rhs: MATRIX) -> (result: ANY_FLOAT_VECTOR) {
        effects(PURE),
        format(ARROW),
        verify_types(|op| verify_product(*op, Row, Column, Row)),
    }

    /// Multiplies a column vector by a row vector.
    [OuterProduct]
    OuterProduct(lhs: ANY_FLOAT_VECTOR, rhs: ANY_FLOAT_VECTOR) -> (result: MATRIX) {
        effects(PURE),
        format(ARROW),
        verify_types(|op| verify_product(*op, Column, Row, Column)),
    }

    /// Swaps rows and columns.
    [Transpose]
    Transpose(matrix: MATRIX) -> (result: MATRIX) {
        effects(PURE),
        format(ARROW),
        verify(|op, _| verify_transpose(op)),
    }

    /// How many components of a cooperative matrix each invocation holds.
    [CooperativeMatrixLengthKHR]
    CooperativeLength() -> (result: I32 = _) {
        properties(cooperative_matrix_type: Type),
        effects(PURE),
        format("attr-dict `:` $cooperative_matrix_type"),
    }.with_property_ids(&[0])

    /// Moves a cooperative matrix from or to memory.
    [CooperativeMatrixLoadKHR]
    CooperativeLoad(pointer: POINTER, stride: INT) -> (result: COOPERATIVE_MATRIX) {
        properties(
            matrix_layout: CooperativeMatrixLayout,
            memory_operand: Option<MemoryAccess>,
            alignment: Option<u32> where POWER_OF_TWO,
        ),
        format("$pointer `,` $stride `,` $matrix_layout (`,` $memory_operand^)? (`,` $alignment^)? \
            attr-dict `:` type(operands) `->` type($result)"),
        verify(|op, _| ACCESS.verify(*op)),
    }.with_property_ids(&[1])

    /// Moves a cooperative matrix from or to memory.
    [CooperativeMatrixStoreKHR]
    CooperativeStore(pointer: POINTER, object: COOPERATIVE_MATRIX, stride: INT) {
        properties(
            matrix_layout: CooperativeMatrixLayout,
            memory_operand: Option<MemoryAccess>,
            alignment: Option<u32> where POWER_OF_TWO,
        ),
        format("$pointer `,` $object `,` $stride `,` $matrix_layout (`,` $memory_operand^)? \
            (`,` $alignment^)? attr-dict `:` type(operands)"),
        verify(|op, _| ACCESS.verify(*op)),
    }.with_property_ids(&[2])

    /// Computes `a * b + c` on cooperative matrices.
    [CooperativeMatrixMulAddKHR]
    MultiplyAdd(
        a: COOPERATIVE_MATRIX,
        b: COOPERATIVE_MATRIX,
        c: COOPERATIVE_MATRIX,
    ) -> (result: COOPERATIVE_MATRIX = c via USUALLY) {
        properties(matrix_operands: Option<CooperativeMatrixOperands>),
        effects(CONVERGENT),
        format("$a `,` $b `,` $c (`,` $matrix_operands^)? attr-dict \
            `:` signature-or(type($a) `,` type($b) `->` type($c))"),
        verify_types(verify_multiply_add),
    }
}

/// Which way a vector, or each column of a matrix, is taken to lie.
#[derive(Clone, Copy)]
enum Orientation {
    Column,
    Row,
}

/// A matrix, or a vector taken as one.
#[derive(PartialEq)]
struct Grid {
    rows: u32,
    columns: u32,
    scalar: Type,
}

impl Grid {
    fn of(context: &Context, ty: Type, orientation: Orientation) -> Self {
        let Matrix { column, columns } = Matrix::of(context, ty).unwrap_or(Matrix {
            column: ty,
            columns: 1,
        });
        let (rows, scalar) = column.as_vector(context).unwrap_or((1, column));
        match orientation {
            Column => Self {
                rows,
                columns,
                scalar,
            },
            Row => Self {
                rows: columns,
                columns: rows,
                scalar,
            },
        }
    }
}

fn verify_product(
    op: Op<'_>,
    lhs: Orientation,
    rhs: Orientation,
    result: Orientation,
) -> Result<(), Diagnostic> {
    let context = op.context();
    let lhs = Grid::of(context, op.operand(0).ty(), lhs);
    let rhs = Grid::of(context, op.operand(1).ty(), rhs);
    let result = Grid::of(context, op.result(0).ty(), result);
    op.require(
        lhs.scalar == rhs.scalar && rhs.scalar == result.scalar,
        "needs its operands and result to have the same component type",
    )?;
    op.require(
        lhs.columns == rhs.rows,
        format_args!(
            "has {} columns on the left, but {} rows on the right",
            lhs.columns, rhs.rows
        ),
    )?;
    op.require(
        result.rows == lhs.rows && result.columns == rhs.columns,
        format_args!(
            "needs a result of {} rows and {} columns",
            lhs.rows, rhs.columns
        ),
    )
}

fn verify_transpose(op: Transpose<'_>) -> Result<(), Diagnostic> {
    let context = op.context();
    let is_transposed =
        Grid::of(context, op.matrix().ty(), Row) == Grid::of(context, op.result().ty(), Column);
    op.require(
        is_transposed,
        "needs a result with its operand's components, rows for columns",
    )
}

fn verify_multiply_add(op: MultiplyAdd<'_>) -> Result<(), Diagnostic> {
    let matrices =
        [op.a(), op.b(), op.c()].map(|value| CooperativeMatrix::of(op.context(), value.ty()));
    let [Some(a), Some(b), Some(c)] = matrices else {
        return Ok(());
    };
    op.require(
        a.scope == b.scope && b.scope == c.scope,
        "needs its matrices to have the same scope",
    )?;
    op.require(
        a.rows == c.rows && a.columns == b.rows && b.columns == c.columns,
        "needs matrices of sizes MxK, KxN and MxN",
    )
}
