//! The functions of MLIR's runner libraries, which a program declares and does not define.

use super::machine::Data;
use super::{Datum, Fault, Machine, MemRef, text};
use crate::common::element_type;
use crate::scalar::{Float, Scalar};
use koine_ir::syntax::function::signature;
use koine_ir::{FloatKind, Op, Type};
use smallvec::smallvec;
use std::rc::Rc;
use std::time::{Duration, SystemTime};

/// Calls a function that has no body.
pub(super) fn call(
    machine: &mut Machine<'_>,
    function: Op<'_>,
    arguments: &[Datum],
) -> Result<Data, Fault> {
    let declared = function
        .symbol_name()
        .map_or("", |name| name.as_str(function.context()));
    let name = declared.strip_prefix("_mlir_ciface_").unwrap_or(declared);
    let (inputs, results) = signature(function).unwrap_or_default();
    match (name, arguments, results) {
        ("printNewline", [], []) => machine.print("\n")?,
        ("printComma", [], []) => machine.print(", ")?,
        ("printOpen", [], []) => machine.print("( ")?,
        ("printClose", [], []) => machine.print(" )")?,
        (
            "printI64" | "printF16" | "printBF16" | "printF32" | "printF64" | "printU64",
            [number],
            [],
        ) => {
            machine.print(text::number(number.scalar()?, name == "printU64")?)?;
        }
        ("printFlops", [Datum::Scalar(Scalar::Float(flops))], []) => {
            machine.print(format!("{:.6} GFLOPS\n", flops.value() / 1.0e9))?;
        }
        ("rtclock", [], [Type::F64]) => {
            return Ok(smallvec![
                Float::nearest(now().as_secs_f64(), FloatKind::F64).into()
            ]);
        }
        ("nanoTime", [], [Type::I64]) => {
            return Ok(smallvec![Scalar::index(now().as_nanos() as i64).into()]);
        }
        (_, [memref], []) if name.starts_with("printMemref") => {
            let memref = match memref {
                // Bufferization would hand the function a copy.
                Datum::Array(tensor) => {
                    let element = element_type(function.context(), inputs[0]);
                    Rc::new(MemRef::holding(function.context(), element, tensor)?)
                }
                _ => memref.memref()?.clone(),
            };
            print_memref(machine, &name["printMemref".len()..], &memref)?
        }
        (_, [actual, expected], [Type::I64]) if name.starts_with("verifyMemRef") => {
            return Ok(smallvec![
                Scalar::index(count_differences(actual, expected)?).into()
            ]);
        }
        _ => {
            return Err(format!(
                "needs `@{declared}`, which has no body and is not one of the runner's functions"
            )
            .into());
        }
    }
    Ok(Data::new())
}

fn now() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// `variant` is the rest of the function's name, such as `F32`, `ShapeI64` or `2dF32`.
fn print_memref(machine: &mut Machine<'_>, variant: &str, memref: &MemRef) -> Result<(), Fault> {
    let mut contents = Vec::new();
    if !variant.starts_with("Shape") {
        contents.extend(b" data = \n");
        contents.extend(text::rows(&memref.to_array()?, variant.ends_with("Ind"))?);
    }
    let is_ranked = variant.starts_with(|first: char| first.is_ascii_digit());
    let kind = if is_ranked {
        "Memref"
    } else {
        "Unranked Memref"
    };
    let address = memref.address(&mut machine.addressed);
    machine.print(format!(
        "{kind} base@ = {address:#x} {}",
        text::layout(memref)
    ))?;
    machine.print(contents)?;
    machine.print("\n")
}

/// How many elements differ, or -1 if the shapes do. Floats may differ by a millionth.
fn count_differences(actual: &Datum, expected: &Datum) -> Result<i64, Fault> {
    if actual.shape() != expected.shape() {
        return Ok(-1);
    }
    let mut count = 0;
    for (&actual, &expected) in actual
        .contents()?
        .elements()
        .iter()
        .zip(expected.contents()?.elements())
    {
        let is_same = match (super::datum::defined(actual)?, expected) {
            (Scalar::Float(actual), Scalar::Float(expected)) => {
                (actual.value() - expected.value()).abs()
                    <= 1.0e-6 * expected.value().abs().max(1.0)
            }
            _ => actual == expected,
        };
        count += i64::from(!is_same);
    }
    Ok(count)
}
