//! Polyfills that are too long to repeat. Each is one function, however many calls there are.

use super::{Metal, cube_gradients, unfused};
use koine_core::ops::{Call, CoreModule, Return};
use koine_core::transforms::support::Symbols;
use koine_core::types::{Matrix, Scalar};
use koine_core::{Build, NewFunction};
use koine_ir::{Builder, Context, Diagnostic, Module, Text, Type, ValueId};
use koine_msl::Function;
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Helper {
    /// The dot product of four packed bytes of this type.
    Dot4(Scalar),
    Inverse(Matrix),
    CubeGradient,
}

/// A helper whose name is reserved. Functions are rewritten on several threads, and any of them may call it.
struct Reserved {
    helper: Helper,
    name: Text,
    is_called: AtomicBool,
}

pub(super) struct Helpers(Vec<Reserved>);

impl Helpers {
    pub(super) fn new(module: &mut Module) -> Result<Self, Diagnostic> {
        let mut symbols = Symbols::of(module)?;
        let mut reserved = Vec::new();
        for helper in Helper::all() {
            let name = symbols.fresh_name(&helper.name());
            reserved.push(Reserved {
                helper,
                name,
                is_called: AtomicBool::new(false),
            });
        }
        Ok(Self(reserved))
    }

    pub(super) fn call(
        &self,
        builder: &mut Builder<'_>,
        helper: Helper,
        operands: &[ValueId],
    ) -> Result<ValueId, Diagnostic> {
        let Some(reserved) = self.0.iter().find(|reserved| reserved.helper == helper) else {
            return Err(Diagnostic::error(builder.location(), "Metal has no `f64`"));
        };
        reserved.is_called.store(true, Ordering::Relaxed);
        let ty = helper.result(builder.context());
        Ok(Call::build_value(builder, reserved.name, operands, ty))
    }

    /// Adds those that are called to `module`.
    pub(super) fn define(self, module: &mut Module) -> Result<(), Diagnostic> {
        let location = CoreModule::find(module)?.location();
        let mut symbols = Symbols::of(module)?;
        for reserved in self.0 {
            if reserved.is_called.into_inner() {
                let mut function = NewFunction::new(symbols.context, reserved.name, location);
                reserved.helper.fill(symbols.context, &mut function)?;
                function.insert(&mut symbols.at_end());
            }
        }
        Ok(())
    }
}

impl Helper {
    fn all() -> Vec<Self> {
        let mut all = vec![Self::Dot4(Scalar::I8), Self::Dot4(Scalar::U8)];
        for scalar in [Scalar::F32, Scalar::F16] {
            for size in 2..=4 {
                all.push(Self::Inverse(Matrix {
                    columns: size,
                    rows: size,
                    scalar,
                }));
            }
        }
        all.push(Self::CubeGradient);
        all
    }

    /// Gives `function` the signature and the body of this helper.
    fn fill(self, context: &Context, function: &mut NewFunction<'_>) -> Result<(), Diagnostic> {
        let ty = self.result(context);
        let mut parameter = |name, ty| function.parameter(Some(Text::new(context, name)), ty, None);
        let result = match self {
            Self::Dot4(byte) => {
                let words = [
                    parameter("left", Type::UI32),
                    parameter("right", Type::UI32),
                ];
                dot4(&mut function.builder(), byte, words)?
            }
            Self::Inverse(matrix) => {
                let value = parameter("m", ty);
                inverse(&mut function.builder(), matrix, value)?
            }
            Self::CubeGradient => {
                let direction = parameter("direction", ty);
                let gradient = parameter("gradient", ty);
                cube_gradients::body(&mut function.builder(), direction, gradient)?
            }
        };
        function.result(ty, None);
        Return::build(&mut function.builder(), Some(result));
        Ok(())
    }
    fn name(self) -> String {
        match self {
            Self::Dot4(Scalar::I8) => "dot4_i8_packed".into(),
            Self::Dot4(_) => "dot4_u8_packed".into(),
            Self::Inverse(Matrix {
                columns, scalar, ..
            }) => format!("inverse{columns}x{columns}_f{}", scalar.width()),
            Self::CubeGradient => "cube_gradient".into(),
        }
    }

    fn result(self, context: &Context) -> Type {
        match self {
            Self::Dot4(byte) => word(byte).ty(context),
            Self::Inverse(matrix) => matrix.ty(context),
            Self::CubeGradient => Scalar::F32.lanes(3).ty(context),
        }
    }
}

fn word(byte: Scalar) -> Scalar {
    if byte.is_signed() {
        Scalar::I32
    } else {
        Scalar::U32
    }
}

/// The bytes are widened before they are multiplied, so that nothing can overflow.
fn dot4(
    builder: &mut Builder<'_>,
    byte: Scalar,
    words: [ValueId; 2],
) -> Result<ValueId, Diagnostic> {
    let [left, right] = words.map(|packed| {
        let bytes = builder.bitcast(packed, byte.lanes(4));
        builder.cast(bytes, word(byte))
    });
    unfused::dot(builder, left, right)
}

/// The adjugate over the determinant.
fn inverse(
    builder: &mut Builder<'_>,
    matrix: Matrix,
    value: ValueId,
) -> Result<ValueId, Diagnostic> {
    let determinant = builder.call(Function::Determinant, &[value])?;
    let divisor = builder.broadcast(determinant, matrix.rows);
    let mut columns = Vec::new();
    for column in 0..matrix.columns {
        let mut cofactors = Vec::new();
        for row in 0..matrix.rows {
            cofactors.push(cofactor(builder, matrix, value, row, column)?);
        }
        let adjugate = builder.construct(matrix.column().ty(builder.context()), &cofactors);
        columns.push(builder.call(Function::Div, &[adjugate, divisor])?);
    }
    Ok(builder.construct(matrix.ty(builder.context()), &columns))
}

fn cofactor(
    builder: &mut Builder<'_>,
    matrix: Matrix,
    value: ValueId,
    column: u32,
    row: u32,
) -> Result<ValueId, Diagnostic> {
    let rows: Vec<_> = (0..matrix.rows).filter(|&other| other != row).collect();
    let mut kept = Vec::new();
    for other in 0..matrix.columns {
        if other != column {
            let whole = builder.element(value, other);
            kept.push(builder.swizzle(whole, &rows));
        }
    }
    let minor = match kept[..] {
        [only] => only,
        _ => {
            let size = matrix.rows - 1;
            let smaller = Matrix {
                columns: size,
                rows: size,
                ..matrix
            };
            let smaller = builder.construct(smaller.ty(builder.context()), &kept);
            builder.call(Function::Determinant, &[smaller])?
        }
    };
    if (column + row).is_multiple_of(2) {
        Ok(minor)
    } else {
        builder.call(Function::Neg, &[minor])
    }
}
