//! `!spirv.matrix`, `!spirv.coopmatrix` and `!spirv.arm.tensor`: the types that `dense<...>` can fill.

use super::scalar::{is_float, is_scalar};
use crate::grammar::{CooperativeMatrixUse, Scope};
use koine_ir::definition::{DataDef, ParamDef, ParamKind};
use koine_ir::print::Printer;
use koine_ir::syntax::{Parsed, Parser};
use koine_ir::{Context, Dimension, Param, Type};

const ELEMENT: ParamDef = ParamDef::new("element", ParamKind::Type);
const COLUMNS: ParamDef = ParamDef::new("columns", ParamKind::Int);
/// The extent of a tensor's dimension that is not fixed.
const DYNAMIC: i64 = -1;

pub(super) static MATRIX: DataDef = DataDef::new("spirv.matrix", "a matrix")
    .params(&[ParamDef::new("column", ParamKind::Type), COLUMNS])
    .syntax(parse_matrix, print_matrix)
    .verify(|context, params| {
        let matrix = Matrix::from_params(params).filter(|matrix| (2..=4).contains(&matrix.columns));
        match matrix.and_then(|matrix| matrix.column.as_vector(context)) {
            Some((2.., element)) if is_float(context, element) => Ok(()),
            _ => Err("a matrix must have 2 to 4 columns, each a vector of floats".into()),
        }
    })
    .shaped(|context, params| {
        let matrix = Matrix::from_params(params)?;
        let (rows, element) = matrix.column.as_vector(context)?;
        Some((fixed([matrix.columns, rows]), element))
    });

pub(super) static COOPERATIVE_MATRIX: DataDef =
    DataDef::new("spirv.coopmatrix", "a cooperative matrix of a fixed size")
        .params(&[
            ELEMENT,
            ParamDef::new("rows", ParamKind::Int),
            COLUMNS,
            ParamDef::new("scope", ParamKind::Enum(Scope::DEF)),
            ParamDef::new("use", ParamKind::Enum(CooperativeMatrixUse::DEF)),
        ])
        .syntax(parse_cooperative_matrix, print_cooperative_matrix)
        .verify(
            |context, params| match CooperativeMatrix::from_params(params) {
                Some(matrix) if is_scalar(context, matrix.element) => Ok(()),
                _ => Err("a cooperative matrix must have a fixed size and scalar elements".into()),
            },
        )
        .shaped(|_, params| {
            CooperativeMatrix::from_params(params)
                .map(|matrix| (fixed([matrix.rows, matrix.columns]), matrix.element))
        });

pub(super) static TENSOR: DataDef = DataDef::new("spirv.arm.tensor", "a tensor")
    .params(&[
        ELEMENT,
        ParamDef::new("shape", ParamKind::List(&ParamKind::Int)),
    ])
    .syntax(parse_tensor, print_tensor)
    .verify(|context, params| match Tensor::from_params(params) {
        Some(tensor) if is_scalar(context, tensor.element) => Ok(()),
        _ => Err(
            "a tensor must have scalar elements, and extents that are all `?` or all positive"
                .into(),
        ),
    })
    .shaped(|_, params| {
        Tensor::from_params(params).and_then(|tensor| Some((fixed(tensor.shape?), tensor.element)))
    });

fn fixed(extents: impl IntoIterator<Item = u32>) -> Vec<Dimension> {
    extents
        .into_iter()
        .map(|extent| Dimension::Fixed(extent.into()))
        .collect()
}

fn extent(param: &Param) -> Option<u32> {
    param.as_int()?.try_into().ok()
}

/// `!spirv.matrix`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Matrix {
    /// The vector type of each column.
    pub column: Type,
    /// The number of columns.
    pub columns: u32,
}

impl Matrix {
    /// The parts of `ty`, if it is a matrix.
    pub fn of(context: &Context, ty: Type) -> Option<Self> {
        Self::from_params(ty.params_of(context, &MATRIX)?)
    }

    fn from_params(params: &[Param]) -> Option<Self> {
        let [column, columns] = params else {
            return None;
        };
        Some(Self {
            column: column.as_type()?,
            columns: extent(columns)?,
        })
    }

    /// The type.
    pub fn to_type(self, context: &Context) -> Type {
        Type::dialect(
            context,
            &MATRIX,
            [Param::Type(self.column), Param::Int(self.columns.into())],
        )
    }
}

/// `!spirv.coopmatrix`. One whose size or scope is a spec constant is a [regular](super::regular) type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(
    missing_docs,
    reason = "these are the operands of `OpTypeCooperativeMatrixKHR`"
)]
pub struct CooperativeMatrix {
    pub element: Type,
    pub rows: u32,
    pub columns: u32,
    pub scope: Scope,
    pub usage: CooperativeMatrixUse,
}

impl CooperativeMatrix {
    /// The parts of `ty`, if it is a cooperative matrix of a fixed size.
    pub fn of(context: &Context, ty: Type) -> Option<Self> {
        Self::from_params(ty.params_of(context, &COOPERATIVE_MATRIX)?)
    }

    fn from_params(params: &[Param]) -> Option<Self> {
        let [element, rows, columns, scope, usage] = params else {
            return None;
        };
        let scope = Scope(scope.as_enum()?);
        let usage = CooperativeMatrixUse(usage.as_enum()?);
        Some(Self {
            element: element.as_type()?,
            rows: extent(rows)?,
            columns: extent(columns)?,
            scope,
            usage,
        })
    }

    /// The type.
    pub fn to_type(self, context: &Context) -> Type {
        let [rows, columns] = [self.rows, self.columns].map(|extent| Param::Int(extent.into()));
        let params = [
            Param::Type(self.element),
            rows,
            columns,
            Param::Enum(self.scope.0),
            Param::Enum(self.usage.0),
        ];
        Type::dialect(context, &COOPERATIVE_MATRIX, params)
    }
}

/// `!spirv.arm.tensor`
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tensor {
    /// The type of each element.
    pub element: Type,
    /// The number of dimensions, or 0 if it is not fixed.
    pub rank: usize,
    /// One extent for each dimension, if they are fixed.
    pub shape: Option<Vec<u32>>,
}

impl Tensor {
    /// The parts of `ty`, if it is a tensor whose rank and shape are plain constants or absent.
    pub fn of(context: &Context, ty: Type) -> Option<Self> {
        Self::from_params(ty.params_of(context, &TENSOR)?)
    }

    fn from_params(params: &[Param]) -> Option<Self> {
        let element = params.first()?.as_type()?;
        let extents = params.get(1)?.items();
        let shape = if extents.iter().all(|extent| *extent == Param::Int(DYNAMIC)) {
            None
        } else {
            Some(
                extents
                    .iter()
                    .map(|param| extent(param).filter(|&extent| extent != 0))
                    .collect::<Option<_>>()?,
            )
        };
        Some(Self {
            element,
            rank: extents.len(),
            shape,
        })
    }

    /// The type.
    pub fn to_type(&self, context: &Context) -> Type {
        let extent = |dimension: usize| {
            self.shape
                .as_ref()
                .map_or(DYNAMIC, |shape| shape[dimension].into())
        };
        Type::dialect(
            context,
            &TENSOR,
            [
                Param::Type(self.element),
                (0..self.rank).map(extent).map(Param::Int).collect(),
            ],
        )
    }
}

fn parse_extent(parser: &mut dyn Parser<'_>) -> Parsed<Option<Param>> {
    let extent = parser.dimension()?;
    Ok(extent.map(|extent| {
        Param::Int(extent.map_or(DYNAMIC, |extent| extent.try_into().unwrap_or(i64::MAX)))
    }))
}

fn parse_required_extent(parser: &mut dyn Parser<'_>) -> Parsed<Param> {
    parse_extent(parser)?.ok_or_else(|| parser.expected("a size, such as `4 x`"))
}

fn parse_matrix(parser: &mut dyn Parser<'_>) -> Parsed<Vec<Param>> {
    parser.expect("<")?;
    let columns = parse_required_extent(parser)?;
    let column = parser.ty()?;
    parser.expect(">")?;
    Ok(vec![Param::Type(column), columns])
}

fn print_matrix(printer: &mut Printer<'_>, params: &[Param]) {
    printer.optional(Matrix::from_params(params), |printer, matrix| {
        printer
            .text("<")
            .integer(matrix.columns)
            .text(" x ")
            .ty(matrix.column)
            .text(">")
    });
}

fn parse_cooperative_matrix(parser: &mut dyn Parser<'_>) -> Parsed<Vec<Param>> {
    parser.expect("<")?;
    let rows = parse_required_extent(parser)?;
    let columns = parse_required_extent(parser)?;
    let mut params = vec![Param::Type(parser.ty()?), rows, columns];
    for def in [Scope::DEF, CooperativeMatrixUse::DEF] {
        parser.expect(",")?;
        params.push(Param::Enum(parser.enumerant(def)?));
    }
    parser.expect(">")?;
    Ok(params)
}

fn print_cooperative_matrix(printer: &mut Printer<'_>, params: &[Param]) {
    let Some(matrix) = CooperativeMatrix::from_params(params) else {
        return;
    };
    printer
        .text("<")
        .integer(matrix.rows)
        .text("x")
        .integer(matrix.columns)
        .text("x")
        .ty(matrix.element);
    printer
        .text(", ")
        .enumerant(Scope::DEF, matrix.scope.0)
        .text(", ")
        .enumerant(CooperativeMatrixUse::DEF, matrix.usage.0)
        .text(">");
}

fn parse_tensor(parser: &mut dyn Parser<'_>) -> Parsed<Vec<Param>> {
    parser.expect("<")?;
    let mut extents = Vec::new();
    if !parser.unranked_dimension()? {
        extents.push(parse_required_extent(parser)?);
        while let Some(extent) = parse_extent(parser)? {
            extents.push(extent);
        }
    }
    let element = parser.ty()?;
    parser.expect(">")?;
    Ok(vec![Param::Type(element), Param::List(extents.into())])
}

fn print_tensor(printer: &mut Printer<'_>, params: &[Param]) {
    let Some(tensor) = Tensor::from_params(params) else {
        return;
    };
    printer.text(if tensor.rank == 0 { "<*x" } else { "<" });
    for dimension in 0..tensor.rank {
        match &tensor.shape {
            Some(shape) => printer.integer(shape[dimension]).text("x"),
            None => printer.text("?x"),
        };
    }
    printer.ty(tensor.element).text(">");
}
