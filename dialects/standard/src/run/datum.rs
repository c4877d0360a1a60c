//! What a value holds while a program runs.

use super::{Array, Fault, MemRef};
use crate::common::{Container, Shaped};
use crate::scalar::{Int, Scalar, Undefined, constant_lanes};
use koine_ir::{Attr, Context, Text, Type};
use std::any::Any;
use std::rc::Rc;

/// What a value holds. A clone shares it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Datum {
    /// A number.
    Scalar(Scalar),
    /// A vector or a tensor.
    Array(Rc<Array>),
    /// A view of a buffer.
    MemRef(Rc<MemRef>),
    /// A function, by its name.
    Function(Text),
    /// Whatever a dialect keeps for a type of its own.
    Other(Rc<dyn Any>),
}

impl Datum {
    pub(super) const UNSET: Self = Self::Scalar(Scalar::Unwritten);

    /// The number, or the vector or tensor, that a constant of type `ty` stands for.
    pub fn of_constant(context: &Context, constant: Attr, ty: Type) -> Result<Self, Fault> {
        if let Some(function) = constant.as_symbol(context) {
            return Ok(Self::Function(function));
        }
        let lanes = constant_lanes(context, constant).ok_or_else(|| unsupported(context, ty))?;
        match Shaped::of(context, ty) {
            Some(shaped) if shaped.is_static() && shaped.container != Container::MemRef => {
                let shape = Array::shape_of(&shaped);
                if let [only] = *lanes {
                    return Ok(Array::filled(shape, only)?.into());
                }
                Ok(Array::new(shape, lanes.into_vec())?.into())
            }
            _ => Ok(Self::Scalar(
                lanes.first().copied().unwrap_or(Scalar::Poison),
            )),
        }
    }

    /// The number that it is.
    #[inline]
    pub fn scalar(&self) -> Result<Scalar, Fault> {
        match self {
            Self::Scalar(scalar) => Ok(*scalar),
            _ => Err(self.mismatch()),
        }
    }

    /// The integer that it is, which must be defined.
    #[inline]
    pub fn int(&self) -> Result<Int, Fault> {
        defined_int(self.scalar()?)
    }

    /// The vector or tensor that it is.
    #[inline]
    pub fn array(&self) -> Result<&Rc<Array>, Fault> {
        match self {
            Self::Array(array) => Ok(array),
            _ => Err(self.mismatch()),
        }
    }

    /// The same, to be changed. It is copied only if something else holds it too.
    pub fn into_array(self) -> Result<Array, Fault> {
        match self {
            Self::Array(array) => Ok(Rc::unwrap_or_clone(array)),
            _ => Err(self.mismatch()),
        }
    }

    /// The memref that it is.
    #[inline]
    pub fn memref(&self) -> Result<&Rc<MemRef>, Fault> {
        match self {
            Self::MemRef(memref) => Ok(memref),
            _ => Err(self.mismatch()),
        }
    }

    /// What a dialect keeps in [`Other`](Self::Other), if that is a `T`.
    pub fn other<T: Any>(&self) -> Result<&T, Fault> {
        let kept = match self {
            Self::Other(kept) => kept.downcast_ref(),
            _ => None,
        };
        kept.ok_or_else(|| "has an operand that its dialect did not make".into())
    }

    /// The size of each dimension, of which a number has none.
    pub fn shape(&self) -> &[i64] {
        match self {
            Self::Array(array) => array.shape(),
            Self::MemRef(memref) => memref.sizes(),
            _ => &[],
        }
    }

    /// The elements of a vector, tensor or memref, or a number as an array of no dimensions.
    pub fn contents(&self) -> Result<Rc<Array>, Fault> {
        match self {
            Self::Scalar(scalar) => Ok(Rc::new(Array::filled([], *scalar)?)),
            Self::MemRef(memref) => Ok(Rc::new(memref.to_array()?)),
            _ => self.array().cloned(),
        }
    }

    #[cold]
    fn mismatch(&self) -> Fault {
        match self {
            Self::Scalar(Scalar::Poison) => "depends on poison".into(),
            _ => Undefined::WrongOperands.into(),
        }
    }
}

/// The integer that a number is, for an op that cannot go on without knowing it.
#[inline]
pub(super) fn defined_int(scalar: Scalar) -> Result<Int, Fault> {
    match defined(scalar)? {
        Scalar::Int(int) => Ok(int),
        _ => Err(Undefined::WrongOperands.into()),
    }
}

#[inline]
pub(super) fn defined(scalar: Scalar) -> Result<Scalar, Fault> {
    match scalar {
        Scalar::Poison => Err("depends on poison".into()),
        Scalar::Unwritten => Err(Undefined::Unwritten.into()),
        _ => Ok(scalar),
    }
}

#[cold]
pub(super) fn unsupported(context: &Context, ty: Type) -> Fault {
    format!("cannot be run on `{}`", ty.display(context)).into()
}

impl From<Scalar> for Datum {
    fn from(scalar: Scalar) -> Self {
        Self::Scalar(scalar)
    }
}

impl From<Array> for Datum {
    fn from(array: Array) -> Self {
        Self::Array(Rc::new(array))
    }
}

impl From<MemRef> for Datum {
    fn from(memref: MemRef) -> Self {
        Self::MemRef(Rc::new(memref))
    }
}

/// Whether a condition, or a lane of a mask, is set.
#[inline]
pub(super) fn defined_truth(scalar: Scalar) -> Result<bool, Fault> {
    Ok(defined_int(scalar)?.unsigned() != 0)
}
