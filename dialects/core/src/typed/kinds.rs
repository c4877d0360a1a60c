//! The traits that say which values an op takes. Only this crate's types have them.

use crate::Number;
use crate::types::Shape;
use koine_ir::{Context, Type, ValueId};

pub(super) mod sealed {
    /// What only the builder may do: give an id a type without checking it.
    pub trait Wrap: Sized {
        fn wrap(id: koine_ir::ValueId) -> Self;
    }

    pub trait WrapAll: Sized {
        fn wrap_all(ids: &[koine_ir::ValueId]) -> Self;
    }
}

/// A value whose Rust type says what its IR type is.
pub trait Typed: Copy + sealed::Wrap {
    /// The untyped value.
    fn id(self) -> ValueId;

    /// Whether a value of the type `ty` is one of these.
    fn fits(context: &Context, ty: Type) -> bool;
}

/// A scalar or a vector.
pub trait Lanes: Typed {
    /// Its shape.
    const SHAPE: Shape;
    /// One of its lanes.
    type Lane: Lane;
    /// As many lanes of `S`.
    type With<S: Lane>: Lanes;
}

/// A scalar.
pub trait Lane: Lanes<Lane = Self> {}

/// A Rust number that can be a constant.
pub trait Literal: Into<Number> + Copy {
    /// The type of the constant.
    type Value: Lane;
}

/// Lanes of integers or floats.
#[diagnostic::on_unimplemented(message = "`{Self}` holds no numbers")]
pub trait Numeric: Lanes {}

/// Lanes of signed integers or floats.
#[diagnostic::on_unimplemented(message = "`{Self}` has no sign")]
pub trait Signed: Numeric {}

/// Lanes of floats.
#[diagnostic::on_unimplemented(message = "`{Self}` holds no floats")]
pub trait Float: Signed {}

/// Lanes of `f16` or `f32`, for which targets have the transcendental functions.
#[diagnostic::on_unimplemented(message = "`{Self}` holds neither `f16` nor `f32`")]
pub trait NarrowFloat: Float {}

/// Lanes of integers or bools.
#[diagnostic::on_unimplemented(message = "`{Self}` holds neither integers nor bools")]
pub trait Bitwise: Lanes {}

/// Lanes of integers.
#[diagnostic::on_unimplemented(message = "`{Self}` holds no integers")]
pub trait Integer: Numeric + Bitwise {}

/// A vector that has a lane at `INDEX`.
#[diagnostic::on_unimplemented(message = "`{Self}` has no lane {INDEX}")]
pub trait HasLane<const INDEX: u32>: Lanes {}

/// A number of bits, as a type.
#[derive(Debug)]
pub enum Width<const BITS: u32> {}

/// Numbers that a bitcast can read.
pub trait HasWidth: Numeric {
    /// The [`Width`] of all lanes together.
    type Width;
}

/// A [`Width`] that can be loaded and stored at a byte offset.
#[diagnostic::on_unimplemented(
    message = "only 8, 16, 32, 64 or 128 bits can be accessed at a byte offset"
)]
pub trait ByteAccess {}

impl ByteAccess for Width<8> {}
impl ByteAccess for Width<16> {}
impl ByteAccess for Width<32> {}
impl ByteAccess for Width<64> {}
impl ByteAccess for Width<128> {}

/// Scalars and vectors that go together, as arguments or results: none, one, or a tuple.
pub trait Bundle: Copy + sealed::WrapAll {
    /// Their types.
    fn types(context: &Context) -> Vec<Type>;

    /// Their untyped values.
    fn ids(self) -> Vec<ValueId>;
}

/// What a function can return: nothing, or one value.
pub trait Returned: Bundle {}

impl Returned for () {}
impl<T: Lanes> Returned for T {}

impl<T: Lanes> sealed::WrapAll for T {
    fn wrap_all(ids: &[ValueId]) -> Self {
        Self::wrap(ids[0])
    }
}

impl<T: Lanes> Bundle for T {
    fn types(context: &Context) -> Vec<Type> {
        vec![T::SHAPE.ty(context)]
    }

    fn ids(self) -> Vec<ValueId> {
        vec![self.id()]
    }
}

macro_rules! tuples {
    ($(($($part:ident $index:tt),*))*) => {$(
        #[allow(unused_variables, clippy::unused_unit, reason = "the empty tuple has no parts")]
        impl<$($part: Lanes),*> sealed::WrapAll for ($($part,)*) {
            fn wrap_all(ids: &[ValueId]) -> Self {
                ($($part::wrap(ids[$index]),)*)
            }
        }

        #[allow(unused_variables, reason = "the empty tuple has no parts")]
        impl<$($part: Lanes),*> Bundle for ($($part,)*) {
            fn types(context: &Context) -> Vec<Type> {
                vec![$($part::SHAPE.ty(context)),*]
            }

            fn ids(self) -> Vec<ValueId> {
                vec![$(self.$index.id()),*]
            }
        }
    )*};
}

tuples! { () (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4) (A 0, B 1, C 2, D 3, E 4, F 5) }
