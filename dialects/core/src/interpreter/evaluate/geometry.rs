//! Functions of whole vectors and matrices. Floats are worked out in `f64` and rounded at the end.

use super::{Datum, Weakness, integer};
use crate::Number;
use crate::builtins::{Binary, Geometry};
use koine_ir::Op;

type Vector = Vec<f64>;
/// By columns.
type Matrix = Vec<Vector>;

pub(super) fn apply(
    op: Op<'_>,
    function: Geometry,
    operands: &[Datum],
    weakness: Weakness,
) -> Datum {
    let first = operands[0].numbers();
    let scalar = first[0].scalar();
    let number = |x: f64| Datum::from(Number::from_float(scalar, x));
    let lanes = |vector: Vector| vector.into_iter().map(number).collect::<Datum>();
    let columns = |matrix: Matrix| matrix.into_iter().map(lanes).collect::<Datum>();
    let [a, b, c] = [0, 1, 2].map(|index| operands.get(index).map(vector).unwrap_or_default());
    match function {
        Geometry::All => first.iter().all(|lane| lane.as_bool()).into(),
        Geometry::Any => first.iter().any(|lane| lane.as_bool()).into(),
        Geometry::Dot if scalar.is_integer() => {
            match integer_dot(&first, &operands[1].numbers(), weakness) {
                Some(sum) => Datum::Number(sum),
                None => Datum::Undefined(op.location()),
            }
        }
        Geometry::Dot => number(dot(&a, &b)),
        Geometry::Cross => lanes(vec![
            a[1] * b[2] - a[2] * b[1],
            a[2] * b[0] - a[0] * b[2],
            a[0] * b[1] - a[1] * b[0],
        ]),
        Geometry::Length => number(length(&a)),
        Geometry::Distance => number(length(&combine(1.0, &a, -1.0, &b))),
        Geometry::Normalize => lanes(a.iter().map(|x| x / length(&a)).collect()),
        Geometry::FaceForward => lanes(scaled(&a, if dot(&b, &c) < 0.0 { 1.0 } else { -1.0 })),
        Geometry::Reflect => lanes(combine(1.0, &a, -2.0 * dot(&b, &a), &b)),
        Geometry::Refract => lanes(refract(&a, &b, c[0])),
        Geometry::MatrixMultiply => match (matrix(&operands[0]), matrix(&operands[1])) {
            (Some(left), Some(right)) => {
                let rows = transpose(&left);
                columns(right.iter().map(|column| times(&rows, column)).collect())
            }
            (Some(left), None) if b.len() == 1 => {
                columns(left.iter().map(|column| scaled(column, b[0])).collect())
            }
            (Some(left), None) => lanes(times(&transpose(&left), &b)),
            (None, right) => lanes(times(&right.unwrap_or_default(), &a)),
        },
        Geometry::Transpose => columns(transpose(&matrix(&operands[0]).unwrap_or_default())),
        Geometry::Determinant => number(determinant(&matrix(&operands[0]).unwrap_or_default())),
        Geometry::Inverse => columns(inverse(&matrix(&operands[0]).unwrap_or_default())),
    }
}

fn integer_dot(left: &[Number], right: &[Number], weakness: Weakness) -> Option<Number> {
    let mut sum = Number::from_int(left[0].scalar(), 0);
    for (&a, &b) in left.iter().zip(right) {
        let product = integer::binary(Binary::Mul, a, b, weakness)?;
        sum = integer::binary(Binary::Add, sum, product, weakness)?;
    }
    Some(sum)
}

fn refract(incident: &[f64], normal: &[f64], eta: f64) -> Vector {
    let cosine = dot(normal, incident);
    let k = 1.0 - eta * eta * (1.0 - cosine * cosine);
    if k < 0.0 {
        return vec![0.0; incident.len()];
    }
    combine(eta, incident, -(eta * cosine + k.sqrt()), normal)
}

/// The adjugate over the determinant.
fn inverse(square: &[Vector]) -> Matrix {
    let size = square.len();
    let whole = determinant(square);
    let mut columns = Matrix::new();
    for column in 0..size {
        let cofactors = (0..size).map(|row| cofactor(square, row, column));
        columns.push(cofactors.map(|cofactor| cofactor / whole).collect());
    }
    columns
}

fn vector(value: &Datum) -> Vector {
    value.numbers().into_iter().map(Number::as_float).collect()
}

/// `value` by columns, unless it is a vector or a scalar.
fn matrix(value: &Datum) -> Option<Matrix> {
    if value.lane(0).elements().is_empty() {
        return None;
    }
    Some(value.elements().iter().map(vector).collect())
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn length(a: &[f64]) -> f64 {
    if let [only] = a {
        only.abs()
    } else {
        dot(a, a).sqrt()
    }
}

fn scaled(a: &[f64], factor: f64) -> Vector {
    a.iter().map(|x| x * factor).collect()
}

/// `s * a + t * b`
fn combine(s: f64, a: &[f64], t: f64, b: &[f64]) -> Vector {
    a.iter().zip(b).map(|(a, b)| s * a + t * b).collect()
}

/// The dot product of each of `vectors` with `other`.
fn times(vectors: &[Vector], other: &[f64]) -> Vector {
    vectors.iter().map(|vector| dot(vector, other)).collect()
}

fn transpose(matrix: &[Vector]) -> Matrix {
    (0..matrix.first().map_or(0, Vec::len))
        .map(|row| matrix.iter().map(|column| column[row]).collect())
        .collect()
}

fn determinant(matrix: &[Vector]) -> f64 {
    let Some(first) = matrix.first() else {
        return 1.0;
    };
    let terms = first.iter().enumerate();
    terms.map(|(row, x)| x * cofactor(matrix, 0, row)).sum()
}

fn cofactor(matrix: &[Vector], column: usize, row: usize) -> f64 {
    let mut minor = matrix.to_vec();
    minor.remove(column);
    for rest in minor.iter_mut() {
        rest.remove(row);
    }
    if (column + row).is_multiple_of(2) {
        determinant(&minor)
    } else {
        -determinant(&minor)
    }
}
