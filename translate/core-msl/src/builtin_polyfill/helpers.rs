//! Polyfills that are too long to repeat. Each is one function, however many calls there are.

use super::{Metal, cube_gradients};
use koine_core::ops::{Call, CoreModule, Return};
use koine_core::transforms::support::Symbols;
use koine_core::types::{Matrix, Scalar};
use koine_core::{Build, NewFunction};
use koine_ir::{Builder, Context, Diagnostic, InsertPoint, Module, Text, Type, ValueId};
use koine_msl::Function;
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Helper {
    /// The dot product of four packed bytes of this type.
    Dot4(Scalar),
    Inverse(Matrix),
    CubeGradient,
}

/// Every helper with its name, and whether anything calls it.
pub(super) struct Helpers(Vec<(Helper, Text, AtomicBool)>);

impl Helpers {
    pub(super) fn new(module: &mut Module) -> Result<Self, Vec<Diagnostic>> {
        let mut symbols = Symbols::of(module)?;
        let square = |scalar| {
            (2..=4).map(move |size| {
                Helper::Inverse(Matrix {
                    columns: size,
                    rows: size,
                    scalar,
                })
            })
        };
        let all = [Scalar::I8, Scalar::U8]
            .map(Helper::Dot4)
            .into_iter()
            .chain(square(Scalar::F32))
            .chain(square(Scalar::F16))
            .chain([Helper::CubeGradient]);
        Ok(Self(
            all.map(|helper| {
                (
                    helper,
                    symbols.fresh_name(&helper.name()),
                    AtomicBool::new(false),
                )
            })
            .collect(),
        ))
    }

    pub(super) fn call(
        &self,
        builder: &mut Builder<'_>,
        helper: Helper,
        operands: &[ValueId],
    ) -> Result<ValueId, Diagnostic> {
        let found = self.0.iter().find(|(known, ..)| *known == helper);
        let (_, name, is_called) =
            found.ok_or_else(|| Diagnostic::error(builder.location(), "Metal has no `f64`"))?;
        is_called.store(true, Ordering::Relaxed);
        let call = Call::build(
            builder,
            operands,
            Some(helper.result(builder.context())),
            *name,
        );
        Ok(builder.body().result(call, 0))
    }

    /// Adds those that are called to `module`.
    pub(super) fn define(self, module: &mut Module) -> Result<(), Vec<Diagnostic>> {
        let location = CoreModule::find(module)?.location();
        let symbols = Symbols::of(module)?;
        let context = symbols.context;
        let mut end = Builder::new(
            symbols.context,
            symbols.body,
            InsertPoint::End(symbols.block),
        );
        for (helper, name, _) in self
            .0
            .into_iter()
            .filter(|(.., is_called)| is_called.load(Ordering::Relaxed))
        {
            let mut function = NewFunction::new(context, name, location);
            let mut parameter =
                |name, ty| function.parameter(Some(Text::new(context, name)), ty, None);
            let result = match helper {
                Helper::Dot4(byte) => {
                    let words = [
                        parameter("left", Type::UI32),
                        parameter("right", Type::UI32),
                    ];
                    dot4(&mut function.builder(), byte, words)
                }
                Helper::Inverse(matrix) => {
                    let value = parameter("m", matrix.ty(context));
                    inverse(&mut function.builder(), matrix, value)
                }
                Helper::CubeGradient => {
                    let direction = parameter("direction", helper.result(context));
                    let gradient = parameter("gradient", helper.result(context));
                    cube_gradients::body(&mut function.builder(), direction, gradient)
                }
            };
            Return::build(
                &mut function.result(helper.result(context), None).builder(),
                Some(result?),
            );
            function.insert(&mut end);
        }
        Ok(())
    }
}

impl Helper {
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
    let factors = words.map(|packed| {
        let bytes = builder.bitcast(packed, byte.lanes(4));
        builder.cast(bytes, word(byte))
    });
    let products = builder.call(Function::Mul, &factors)?;
    (1..4).try_fold(builder.element(products, 0), |sum, lane| {
        let product = builder.element(products, lane);
        builder.call(Function::Add, &[sum, product])
    })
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
        let cofactors = (0..matrix.rows)
            .map(|row| cofactor(builder, matrix, value, row, column))
            .collect::<Result<Vec<_>, Diagnostic>>()?;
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
    let keep = |other| {
        let whole = builder.element(value, other);
        builder.swizzle(whole, &rows)
    };
    let kept: Vec<_> = (0..matrix.columns)
        .filter(|&other| other != column)
        .map(keep)
        .collect();
    let minor = match kept[..] {
        [only] => only,
        _ => {
            let size = matrix.rows - 1;
            let smaller = builder.construct(
                Matrix {
                    columns: size,
                    rows: size,
                    ..matrix
                }
                .ty(builder.context()),
                &kept,
            );
            builder.call(Function::Determinant, &[smaller])?
        }
    };
    if (column + row).is_multiple_of(2) {
        Ok(minor)
    } else {
        builder.call(Function::Neg, &[minor])
    }
}
