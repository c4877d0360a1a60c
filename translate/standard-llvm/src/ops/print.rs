//! `vector.print`, which prints as MLIR's runner does but needs only the C library.

use super::Rule::Custom;
use super::{Table, VERIFIED};
use crate::code::{Code, Operand};
use crate::function::Function;
use crate::types::{I64, LlvmType};
use koine_ir::{Diagnostic, Op, Signedness, Type};
use koine_standard::common::element_type;
use koine_standard::vector::{self, Punctuation};

pub(super) const RULES: Table = &[(vector::Print::DEF, Custom(print))];

fn print(function: &mut Function<'_, '_>, op: Op<'_>) -> Result<Vec<Operand>, Diagnostic> {
    let op = vector::Print::of(op).expect(VERIFIED);
    if let Some(text) = op.string() {
        let text = function.code.string(text.as_bytes(op.context()));
        function.code.printf("%s", &[text]);
        return Ok(Vec::new());
    }
    if let Some(source) = op.source() {
        let value = function.get(source);
        print_value(&mut function.code, *op, &value, source.ty())?;
    }
    let after = match op.punctuation() {
        Punctuation::None => return Ok(Vec::new()),
        Punctuation::NewLine => "\n",
        Punctuation::Comma => ", ",
        Punctuation::Open => "( ",
        Punctuation::Close => " )",
    };
    function.code.printf(after, &[]);
    Ok(Vec::new())
}

/// Prints a number or a vector that `op` has, of the type `ty`.
pub(crate) fn print_value(
    code: &mut Code<'_>,
    op: Op<'_>,
    value: &Operand,
    ty: Type,
) -> Result<(), Diagnostic> {
    let context = op.context();
    let element = element_type(context, ty);
    let (format, extend, wide) = match element.as_integer(context) {
        _ if matches!(value.ty, LlvmType::Struct(_) | LlvmType::Pointer)
            || value.ty.width() > 64 =>
        {
            return Err(op.error(format_args!(
                "cannot print `{}` from LLVM IR",
                ty.display(context)
            )));
        }
        Some((1, _) | (_, Signedness::Unsigned)) => ("%llu", "zext", I64),
        Some(_) => ("%lld", "sext", I64),
        None if element == Type::INDEX => ("%llu", "zext", I64),
        None => ("%g", "fpext", LlvmType::Double),
    };
    let widened = code.cast(extend, value, value.ty.with_scalar(wide));
    let Some(count) = value.ty.lane_count() else {
        code.printf(format, &[widened]);
        return Ok(());
    };
    for position in 0..count as i64 {
        let lane = code.lane(&widened, &Operand::index(position));
        code.printf(
            &format!("{}{format}", if position == 0 { "( " } else { ", " }),
            &[lane],
        );
    }
    code.printf(" )", &[]);
    Ok(())
}
