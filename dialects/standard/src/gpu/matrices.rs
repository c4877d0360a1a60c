//! Small matrices that the lanes of a subgroup hold between them.

use super::cooperation::NUMBER;
use super::syntax::GAP;
use crate::common::constraints::{INDEX, MEMREF, shaped_as};
use crate::common::{Container, Layout, Shaped};
use koine_ir::declare::{Flag, Index};
use koine_ir::definition::Derivation;
use koine_ir::{Context, Diagnostic, Dimension, Op, Signedness, Text, Type, Value};

const ROLES: [&str; 3] = ["AOp", "BOp", "COp"];

koine_ir::types! {
    /// A matrix of a subgroup. Its role in `A * B + C` is `"AOp"`, `"BOp"` or `"COp"`.
    pub MmaMatrix = "gpu.mma_matrix"(shape: Vec<Dimension>, element: Type, role: Text) {
        format("`<` dimensions($shape) `` $element `,` $role `>`"),
        verify(verify_matrix),
    }
}

koine_ir::enums! {
    /// A function of the elements of matrices.
    pub MmaFunction = "gpu.mma_element_wise".unbracketed() {
        AddF as "addf", MulF as "mulf", SubF as "subf", MaxF as "maxf", MinF as "minf", DivF as "divf",
        AddI as "addi", MulI as "muli", SubI as "subi", DivS as "divs", DivU as "divu",
        NegateF as "negatef", NegateS as "negates", ExtF as "extf",
    }
}

const ENTRY: Derivation = Derivation::new("the element type of", |context, ty| {
    Some(MmaMatrix::of(context, ty)?.element)
});

koine_ir::ops! {
    /// Reads a matrix whose rows, or with `transpose` columns, are `leadDimension` elements apart.
    pub MmaLoad = "gpu.subgroup_mma_load_matrix"(memref: MEMREF, variadic indices: INDEX) -> (matrix: MmaMatrix::ANY) {
        properties(lead_dimension as "leadDimension": Index, transpose: Flag),
        effects(READ | CONVERGENT),
        format("$memref `[` $indices `]` attr-dict `:` type($memref) `->` type($matrix)"),
        verify_types(|op| verify_rows(*op, op.memref())),
    }

    /// Writes a matrix of sums, as `gpu.subgroup_mma_load_matrix` would read it.
    pub MmaStore = "gpu.subgroup_mma_store_matrix"(matrix: MmaMatrix::ANY, memref: MEMREF, variadic indices: INDEX) {
        properties(lead_dimension as "leadDimension": Index, transpose: Flag),
        effects(WRITE | CONVERGENT),
        format("$matrix `,` $memref `[` $indices `]` attr-dict `:` type($matrix) `,` type($memref)"),
        verify_types(|op| with_role(*op, op.matrix(), "COp").and_then(|_| verify_rows(*op, op.memref()))),
    }

    /// Gives `a * b + c`.
    pub MmaCompute = "gpu.subgroup_mma_compute"(a: MmaMatrix::ANY, b: MmaMatrix::ANY, c: MmaMatrix::ANY) -> (result = c) {
        properties(a_transpose: Flag, b_transpose: Flag),
        effects(CONVERGENT),
        format("$a `,` $b `,` $c attr-dict `:` type($a) `,` type($b) `->` type($result)"),
        verify_types(verify_compute),
    }

    /// Gives a matrix with one value in each element.
    pub MmaConstant = "gpu.subgroup_mma_constant_matrix"(value = matrix via ENTRY) -> (matrix: MmaMatrix::ANY) {
        effects(PURE),
        format("$value attr-dict `:` type($matrix)"),
    }

    /// Applies a function to the elements of matrices of one type.
    pub MmaElementwise = "gpu.subgroup_mma_elementwise"(variadic args: MmaMatrix::ANY) -> (result: MmaMatrix::ANY) {
        properties(function as "opType": MmaFunction),
        effects(PURE), directives(&[GAP]),
        format("`` custom<Gap>() $opType $args attr-dict `:` functional-type($args, $result)"),
        verify_types(|op| op.require(op.args().types().all(|ty| ty == op.operand(0).ty()), "takes matrices of one type")),
    }

    /// Gives one of the elements that this lane holds.
    pub MmaExtract = "gpu.subgroup_mma_extract_thread_local"(matrix: MmaMatrix::ANY, variadic indices: INDEX) -> (result: NUMBER = matrix via ENTRY) {
        effects(PURE),
        format("$matrix `[` $indices `]` attr-dict `:` type($matrix) `->` type($result)"),
    }

    /// Gives a matrix with one of the elements that this lane holds replaced.
    pub MmaInsert = "gpu.subgroup_mma_insert_thread_local"(value: NUMBER = matrix via ENTRY, matrix: MmaMatrix::ANY, variadic indices: INDEX) -> (result: MmaMatrix::ANY) {
        effects(PURE),
        format("$value `,` $matrix `[` $indices `]` attr-dict `:` type($value) `,` type($matrix) `->` type($result)"),
    }
}

fn is_element(context: &Context, ty: Type) -> bool {
    let is_byte = matches!(
        ty.as_integer(context),
        Some((8, Signedness::Signed | Signedness::Unsigned))
    );
    is_byte || [Type::F16, Type::F32, Type::F64, Type::I32].contains(&ty)
}

fn verify_matrix(matrix: MmaMatrix, context: &Context) -> Result<(), String> {
    if !matches!(matrix.shape[..], [Dimension::Fixed(_), Dimension::Fixed(_)]) {
        return Err("a matrix has two sizes, which are numbers".into());
    }
    if !is_element(context, matrix.element) {
        return Err("a matrix holds `si8`, `ui8`, `i32`, `f16`, `f32` or `f64`".into());
    }
    if !ROLES.contains(&matrix.role.as_str(context)) {
        return Err("the role of a matrix is \"AOp\", \"BOp\" or \"COp\"".into());
    }
    Ok(())
}

fn with_role(op: Op<'_>, value: Value<'_>, role: &str) -> Result<MmaMatrix, Diagnostic> {
    let matrix = MmaMatrix::of(op.context(), value.ty())
        .filter(|matrix| matrix.role.as_str(op.context()) == role);
    matrix.ok_or_else(|| {
        op.error(format_args!(
            "needs a matrix with the role \"{role}\" in place of `{}`",
            value.ty().display(op.context())
        ))
    })
}

fn verify_rows(op: Op<'_>, memref: Value<'_>) -> Result<(), Diagnostic> {
    let memref = Shaped::of_value(memref);
    let number = match shaped_as(op.context(), memref.element, Container::Vector) {
        Some(row) if row.rank() == 1 => row.element,
        _ => memref.element,
    };
    op.require(
        [Type::I8, Type::I32, Type::F16, Type::F32, Type::F64].contains(&number),
        "needs a memref of `i8`, `i32`, `f16`, `f32` or `f64`, or of rows of them",
    )?;
    let layout = Layout::of(op.context(), &memref);
    let is_packed =
        layout.is_some_and(|layout| layout.strides.last().is_none_or(|&last| last == Some(1)));
    op.require(is_packed, "needs a memref whose innermost stride is 1")
}

fn verify_compute(op: MmaCompute<'_>) -> Result<(), Diagnostic> {
    let a = with_role(*op, op.a(), "AOp")?;
    let b = with_role(*op, op.b(), "BOp")?;
    let c = with_role(*op, op.c(), "COp")?;
    let has_elements = a.element != Type::I32
        && b.element != Type::I32
        && c.element.bit_width(op.context()) != Some(8);
    op.require(
        has_elements,
        "multiplies bytes or floats, into `i32` or floats",
    )?;
    op.require(
        a.shape[1] == b.shape[0] && c.shape == [a.shape[0], b.shape[1]],
        "needs shapes that fit a product of matrices",
    )
}
