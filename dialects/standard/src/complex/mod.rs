//! The complex dialect: arithmetic on complex numbers.

mod arithmetic;
mod parts;

pub use arithmetic::*;
pub use parts::*;

use koine_ir::definition::{Derivation, TypeConstraint};
use koine_ir::{Context, Type, TypeKind};

koine_ir::dialect! {
    /// Arithmetic on complex numbers.
    pub DIALECT = "complex" {
        ops(
            Constant, Create, Re, Im, Abs, Angle, Bitcast, Equal, NotEqual, Add, Sub, Mul, Div, Pow, PowI, Atan2,
            Conj, Cos, Exp, ExpM1, Log, Log1p, Neg, Rsqrt, Sign, Sin, Sqrt, Tan, Tanh,
        ),
        attrs(Number),
        constants(crate::arith::build_constant),
        open(),
    }
}

const COMPLEX: TypeConstraint = TypeConstraint::new("a complex number of floats", |context, ty| {
    part_type(context, ty).is_some_and(|part| part.as_float(context).is_some())
});
const PART: Derivation = Derivation::new("the type of the parts of", part_type);

fn part_type(context: &Context, ty: Type) -> Option<Type> {
    match *ty.kind(context) {
        TypeKind::Complex(part) => Some(part),
        _ => None,
    }
}
