//! Cooperative matrices and vectors, and the tensor layouts that address them.

use super::memory_access::{self, Access, Direction};
use super::signatures::{self, signature};
use crate::grammar::{Capability, CooperativeMatrixUse, StorageClass, op};
use crate::validate::facts::Ty;
use crate::validate::findings::Result;
use crate::validate::shape::*;
use crate::validate::site::Site;

const KHR_MATRIX: Shape = Shape::Declared(op::TypeCooperativeMatrixKHR);
const NV_MATRIX: Shape = Shape::Declared(op::TypeCooperativeMatrixNV);
const VECTOR: Shape = Shape::Declared(op::TypeVectorIdEXT);
const OFFSET: Shape = INT.bits(&[32, 64]);

const BUFFERS: &[StorageClass] = &[
    StorageClass::Workgroup,
    StorageClass::StorageBuffer,
    StorageClass::PhysicalStorageBuffer,
];

/// The positions of a cooperative matrix type's operands.
const SCOPE: usize = 1;
const ROWS: usize = 2;
const COLUMNS: usize = 3;
const USE: usize = 4;

pub(super) fn check(site: &mut Site<'_>) -> Result {
    match site.opcode() {
        op::CooperativeMatrixLoadKHR => check_transfer(site, site.result(), KHR_MATRIX, 3),
        op::CooperativeMatrixStoreKHR => check_transfer(site, site.operand(1), KHR_MATRIX, 4),
        op::CooperativeMatrixLoadNV => check_transfer(site, site.result(), NV_MATRIX, 3),
        op::CooperativeMatrixStoreNV => check_transfer(site, site.operand(1), NV_MATRIX, 4),
        op::CooperativeVectorLoadNV => check_transfer(site, site.result(), VECTOR, 2),
        op::CooperativeVectorStoreNV => check_transfer(site, site.operand(2), VECTOR, 3),
        op::CooperativeMatrixLengthKHR | op::CooperativeMatrixLengthNV => {
            site.expect_result(U32)?;
            let shape = if site.opcode() == op::CooperativeMatrixLengthKHR {
                KHR_MATRIX
            } else {
                NV_MATRIX
            };
            site.expect_type("`type`", site.facts.ty(site.word(0)), shape)
        }
        op::CooperativeMatrixMulAddKHR | op::CooperativeMatrixMulAddNV => check_multiply_add(site),
        op::CooperativeMatrixTransposeNV => {
            let [from, to] = [site.operand(0), site.result()];
            let is_swapped = agree(from, ROWS, to, COLUMNS) && agree(from, COLUMNS, to, ROWS);
            site.require(
                is_swapped,
                "needs a result with its operand's rows as columns",
            )
        }
        op::CooperativeMatrixPerElementOpNV => check_per_element(site),
        op::CooperativeMatrixLoadTensorNV => check_tensor_load(site),
        op::CooperativeVectorMatrixMulNV => check_vector_product(site, 5),
        op::CooperativeVectorMatrixMulAddNV => {
            site.expect_constant(7, I32)?;
            check_vector_product(site, 8)
        }
        op::CooperativeVectorOuterProductAccumulateNV => {
            site.expect(1, OFFSET)?;
            site.expect(2, VECTOR)?;
            site.expect(3, VECTOR)?;
            site.expect_constant(4, I32)?;
            site.expect_constant(5, I32)?;
            site.expect_same(
                "each component of `b`",
                site.operand(3).component(),
                site.operand(2).component(),
            )
        }
        op::CooperativeVectorReduceSumAccumulateNV => {
            site.expect(1, OFFSET)?;
            site.expect(2, VECTOR)
        }
        op::TensorLayoutSetDimensionNV
        | op::TensorLayoutSetStrideNV
        | op::TensorLayoutSetBlockSizeNV
        | op::TensorViewSetDimensionNV
        | op::TensorViewSetStrideNV => check_per_dimension(site, 1),
        op::TensorViewSetClipNV => signatures::check(
            site,
            signature![
                Shape::Declared(op::TypeTensorViewNV),
                Shape::Result,
                I32,
                I32,
                I32,
                I32
            ],
        ),
        op::TensorLayoutSliceNV => check_per_dimension(site, 2),
        op::CompositeConstructCoopMatQCOM => {
            check_rows_as_arrays(site, site.result(), site.operand(0))
        }
        op::CompositeExtractCoopMatQCOM => {
            check_rows_as_arrays(site, site.operand(0), site.result())
        }
        op::BitCastArrayQCOM | op::ExtractSubArrayQCOM => check_array_piece(site),
        _ => Ok(()),
    }
}

/// Whether two sizes of types are the same, as far as they are known.
fn agree(left: Ty<'_>, left_position: usize, right: Ty<'_>, right_position: usize) -> bool {
    match (left.size(left_position), right.size(right_position)) {
        (Some(left), Some(right)) => left == right,
        _ => true,
    }
}

/// For a conversion from one cooperative matrix to another.
pub(super) fn check_same_size(site: &Site<'_>, from: Ty<'_>, to: Ty<'_>) -> Result {
    let is_alike = [SCOPE, ROWS, COLUMNS]
        .iter()
        .all(|&position| agree(from, position, to, position));
    site.require(is_alike, "needs matrices of the same scope and size")?;
    let is_accumulator = from.size(USE) == Some(CooperativeMatrixUse::MatrixAcc.0.into());
    let may_change_use =
        is_accumulator && site.facts.has(Capability::CooperativeMatrixConversionsNV);
    site.require(
        may_change_use || agree(from, USE, to, USE),
        "needs matrices of the same use",
    )
}

/// `flags` is the position of the flags of the access.
fn check_transfer(site: &mut Site<'_>, data: Ty<'_>, shape: Shape, flags: usize) -> Result {
    site.expect_type("its value", data, shape)?;
    site.expect(0, Shape::Pointer)?;
    if site.facts.is_vulkan() {
        site.expect_pointer(0, BUFFERS)?;
    }
    if matches!(
        site.opcode(),
        op::CooperativeMatrixLoadKHR | op::CooperativeMatrixStoreKHR
    ) {
        site.expect_constant(flags - 2, I32)?;
    }
    let direction = if site.opcode().has_result() {
        Direction::Read
    } else {
        Direction::Write
    };
    memory_access::check(
        site,
        Access {
            direction,
            pointer: site.operand(0),
            data: None,
        },
        site.words_from(flags),
    )?;
    Ok(())
}

fn check_multiply_add(site: &Site<'_>) -> Result {
    let [a, b, c] = [0, 1, 2].map(|position| site.operand(position));
    let result = site.result();
    site.require(
        [a, b, c]
            .iter()
            .all(|&matrix| agree(matrix, SCOPE, result, SCOPE)),
        "needs matrices of one scope",
    )?;
    let fits =
        agree(a, ROWS, c, ROWS) && agree(a, COLUMNS, b, ROWS) && agree(b, COLUMNS, c, COLUMNS);
    let gives_c = agree(c, ROWS, result, ROWS) && agree(c, COLUMNS, result, COLUMNS);
    site.require(fits && gives_c, "needs matrices of sizes MxK, KxN and MxN")
}

fn check_per_element(site: &Site<'_>) -> Result {
    site.expect(0, KHR_MATRIX)?;
    site.expect_result(Shape::Like(0))?;
    let function = site.facts.ty(site.facts.definition(site.word(1)).word(1));
    site.expect_type(
        "what `func` returns",
        function.part(0),
        Shape::ResultComponent,
    )?;
    site.expect_type("the row that `func` takes", function.part(1), I32)?;
    site.expect_type("the column that `func` takes", function.part(2), I32)?;
    site.expect_type(
        "the element that `func` takes",
        function.part(3),
        Shape::ResultComponent,
    )
}

fn check_tensor_load(site: &mut Site<'_>) -> Result {
    site.expect_result(KHR_MATRIX)?;
    site.expect(1, Shape::Result)?;
    site.expect(2, Shape::Declared(op::TypeTensorLayoutNV))?;
    let access = Access {
        direction: Direction::Read,
        pointer: site.operand(0),
        data: None,
    };
    let addressing = memory_access::check(site, access, site.words_from(3))?;
    for &id in addressing.iter().skip(1) {
        let decoder = site.facts.definition(id);
        if decoder.opcode == op::Function {
            let function = site.facts.ty(decoder.word(1));
            site.expect_type(
                "what `DecodeFunc` returns",
                function.part(0),
                Shape::ResultComponent,
            )?;
            let is_physical =
                function.part(1).storage_class() == Some(StorageClass::PhysicalStorageBuffer);
            site.require(
                is_physical,
                "needs `DecodeFunc` to take a pointer into `PhysicalStorageBuffer` first",
            )?;
        }
    }
    Ok(())
}

/// `rows` is the position of `m`, which `k`, the layout and `transpose` follow.
fn check_vector_product(site: &Site<'_>, rows: usize) -> Result {
    site.expect_result(VECTOR)?;
    site.expect(0, VECTOR)?;
    for position in [1, 4, rows, rows + 1, rows + 2] {
        site.expect_constant(position, I32)?;
    }
    site.expect_constant(rows + 3, BOOL)?;
    if let (Some(lanes), Some(m)) = (site.result().lanes(), site.integer(rows)) {
        site.require(u64::from(lanes) == m, "needs a result of `m` components")?;
    }
    // The interpretations past the plain ones pack several numbers in a component.
    let is_plain = site
        .integer(1)
        .is_some_and(|interpretation| interpretation <= 10);
    if let (true, Some(lanes), Some(k)) =
        (is_plain, site.operand(0).lanes(), site.integer(rows + 1))
    {
        site.require(u64::from(lanes) == k, "needs an `input` of `k` components")?;
    }
    Ok(())
}

/// For an instruction that takes `each` numbers for each dimension of a layout or a view.
fn check_per_dimension(site: &Site<'_>, each: u64) -> Result {
    site.expect(0, Shape::Result)?;
    for position in 1..site.inst.operands.len() {
        site.expect(position, I32)?;
    }
    let Some(dimensions) = site.result().size(0) else {
        return Ok(());
    };
    let wanted = dimensions.saturating_mul(each);
    site.require(
        site.words_from(1).len() as u64 == wanted,
        format_args!("needs {wanted} numbers for {dimensions} dimensions"),
    )
}

/// Each invocation holds one row or column of `matrix` as `array`, either as it is or packed in words.
fn check_rows_as_arrays(site: &Site<'_>, matrix: Ty<'_>, array: Ty<'_>) -> Result {
    site.expect_type("the matrix", matrix, KHR_MATRIX)?;
    site.expect_type("the array", array, Shape::Declared(op::TypeArray))?;
    let (Some(component), Some(role)) = (matrix.numeric(), matrix.size(USE)) else {
        return Ok(());
    };
    let role = CooperativeMatrixUse(role as u32);
    let is_accumulator = role == CooperativeMatrixUse::MatrixAcc;
    let integers = INT.bits(if is_accumulator { &[32] } else { &[8] });
    let is_known =
        integers.has(matrix.component()) || FLOAT.bits(&[16, 32]).has(matrix.component());
    site.require(
        is_known,
        format_args!("cannot take a `{role:?}` of {}", matrix.component()),
    )?;
    let is_packed = array.part(0) != matrix.component();
    site.require(
        !is_packed || U32.has(array.part(0)),
        "needs an array of the matrix's components, or of 32-bit unsigned integers",
    )?;
    let Some(count) = matrix.size(if role == CooperativeMatrixUse::MatrixB {
        ROWS
    } else {
        COLUMNS
    }) else {
        return Ok(());
    };
    let bits = count.saturating_mul(component.width.into());
    site.require(
        is_accumulator || bits == 256,
        "needs each invocation's part of the matrix to have 256 bits",
    )?;
    let wanted = if is_packed { bits / 32 } else { count };
    site.require(
        array.size(1).is_none_or(|length| length == wanted),
        format_args!("needs an array of {wanted} elements"),
    )
}

fn check_array_piece(site: &Site<'_>) -> Result {
    let mut sizes = Vec::new();
    for array in [site.result(), site.operand(0)] {
        let is_known = array.opcode() == op::TypeArray
            && (I32.has(array.part(0)) || FLOAT.bits(&[16, 32]).has(array.part(0)));
        site.require(
            is_known,
            "needs arrays of 32-bit integers, or of floats of 16 or 32 bits",
        )?;
        sizes.push(
            array
                .size(1)
                .map(|length| length.saturating_mul(array.largest_scalar().into())),
        );
    }
    match *sizes {
        _ if site.opcode() == op::ExtractSubArrayQCOM => site.expect(1, I32),
        [Some(result), Some(source)] => {
            site.require(result == source, "needs arrays of the same size in bytes")
        }
        _ => Ok(()),
    }
}
