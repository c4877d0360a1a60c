//! `!core.matrix<4x3xf32>`: four columns of three rows.

use super::{Scalar, Shape, count};
use koine_ir::definition::{DataDef, ParamDef, ParamKind};
use koine_ir::print::Printer;
use koine_ir::syntax::{Parsed, Parser};
use koine_ir::{Context, Param, Type};

pub(super) static MATRIX: DataDef = DataDef::new("core.matrix", "a column-major matrix of floats")
    .documented(
        "A column-major matrix of floats. `!core.matrix<4x3xf32>` has four columns of three rows.",
    )
    .params(&[
        ParamDef::new("columns", ParamKind::Int),
        ParamDef::new("rows", ParamKind::Int),
        ParamDef::new("scalar", ParamKind::Type),
    ])
    .syntax(parse, print)
    .verify(verify);

/// A matrix type. Its elements are its columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Matrix {
    /// The number of columns, 2 to 4.
    pub columns: u32,
    /// The number of rows, 2 to 4.
    pub rows: u32,
    /// A floating-point type.
    pub scalar: Scalar,
}

impl Matrix {
    /// The matrix that `ty` is, if it is one.
    pub fn of(context: &Context, ty: Type) -> Option<Self> {
        Self::from_params(context, ty.params_of(context, &MATRIX)?)
    }

    pub(super) fn from_params(context: &Context, params: &[Param]) -> Option<Self> {
        let [columns, rows, scalar] = params else {
            return None;
        };
        Some(Self {
            columns: count(columns)?,
            rows: count(rows)?,
            scalar: Scalar::of(context, scalar.as_type()?)?,
        })
    }

    /// The type.
    pub fn ty(self, context: &Context) -> Type {
        let scalar = Param::Type(self.scalar.ty(context));
        Type::dialect(
            context,
            &MATRIX,
            [
                Param::Int(self.columns.into()),
                Param::Int(self.rows.into()),
                scalar,
            ],
        )
    }

    /// The shape of a column.
    pub const fn column(self) -> Shape {
        self.scalar.lanes(self.rows)
    }

    /// The distance between columns in memory.
    pub const fn column_stride(self) -> u32 {
        self.column().layout().align
    }
}

fn verify(context: &Context, params: &[Param]) -> Result<(), String> {
    match Matrix::from_params(context, params) {
        Some(Matrix {
            columns: 2..=4,
            rows: 2..=4,
            scalar,
        }) if scalar.is_float() => Ok(()),
        _ => Err("a matrix has 2 to 4 columns and rows of `f16`, `f32` or `f64`".into()),
    }
}

fn parse(parser: &mut dyn Parser<'_>) -> Parsed<Vec<Param>> {
    parser.expect("<")?;
    let mut params = Vec::new();
    for what in [
        "a number of columns, as in `4x3xf32`",
        "a number of rows, as in `4x3xf32`",
    ] {
        let count = parser
            .dimension()?
            .flatten()
            .ok_or_else(|| parser.expected(what))?;
        params.push(Param::Int(count.try_into().unwrap_or(i64::MAX)));
    }
    params.push(Param::Type(parser.ty()?));
    parser.expect(">")?;
    Ok(params)
}

fn print(printer: &mut Printer<'_>, params: &[Param]) {
    if let [Param::Int(columns), Param::Int(rows), Param::Type(scalar)] = *params {
        printer
            .text("<")
            .integer(columns)
            .text("x")
            .integer(rows)
            .text("x")
            .ty(scalar)
            .text(">");
    }
}
