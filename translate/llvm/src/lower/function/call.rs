//! What the lowering of a built-in function is given.

use super::emit::{Emitter, Num, Val, ints};
use crate::lower::refusal::Refusal;
use crate::shape::Shape;
use crate::tree::{Instruction, Sign};
use crate::types::Ty;

/// A call of an intrinsic or of a function of the library.
pub(super) struct Call<'a> {
    /// Without its mangling, or the types that end the name of an intrinsic.
    pub(super) name: &'a str,
    /// That of the first parameter, or of what that points to, as the mangling has it.
    pub(super) sign: Sign,
    /// The shape of the same.
    pub(super) element: Option<Shape>,
    pub(super) arguments: Vec<Val>,
    /// That of the instruction, or of the piece of it that this call computes.
    pub(super) result_type: Ty,
    pub(super) instruction: &'a Instruction,
}

impl Call<'_> {
    /// The shape of its result, which must be a number or a vector.
    pub(super) fn result_shape(&self) -> Result<Shape, Refusal> {
        self.result_type.shape().ok_or_else(|| self.misuse())
    }

    pub(super) fn gives_floats(&self) -> bool {
        self.result_type.shape().is_some_and(Shape::is_float)
    }

    /// Its arguments, which must be numbers or vectors.
    pub(super) fn numbers(&self, out: &Emitter) -> Result<Vec<Num>, Refusal> {
        self.arguments
            .iter()
            .map(|&argument| out.as_number(argument))
            .collect()
    }

    /// Its arguments, which must be `N`.
    pub(super) fn exactly<const N: usize>(&self) -> Result<[Val; N], Refusal> {
        self.arguments[..].try_into().map_err(|_| self.misuse())
    }

    /// Its first argument, which it must have, and the others.
    pub(super) fn split_first(&self) -> Result<(Val, &[Val]), Refusal> {
        let (&first, rest) = self.arguments.split_first().ok_or_else(|| self.misuse())?;
        Ok((first, rest))
    }

    /// The unsigned `value`, in the width of its result.
    pub(super) fn resized_to_result(&self, out: &mut Emitter, value: Num) -> Result<Val, Refusal> {
        Ok(ints::resize(out, value, self.result_shape()?.width(), Sign::Unsigned).into())
    }

    /// Refuses the call unless its types `fit`.
    pub(super) fn require(&self, fit: bool) -> Result<(), Refusal> {
        if fit { Ok(()) } else { Err(self.misuse()) }
    }

    pub(super) fn misuse(&self) -> Refusal {
        Refusal::new(format!(
            "these are not the arguments and the result of `{}`",
            self.name
        ))
    }

    pub(super) fn unsupported(&self) -> Refusal {
        Refusal::new(format!("`{}` is not supported", self.name))
    }
}
