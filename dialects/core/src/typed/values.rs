//! One Rust type for each scalar and vector type.

use super::kinds::sealed::Wrap;
use super::kinds::{
    Bitwise, Float, HasLane, HasWidth, Integer, Lane, Lanes, Literal, NarrowFloat, Numeric, Signed,
    Typed, Width,
};
use crate::types::{Scalar, Shape};
use koine_ir::{Context, Type, ValueId};
use std::marker::PhantomData;

/// A vector of `N` lanes of `S`. Each has a short name, such as [`F16x2`].
#[derive(Clone, Copy, Debug)]
pub struct Vector<S, const N: usize>(ValueId, PhantomData<S>);

impl<S, const N: usize> Wrap for Vector<S, N> {
    fn wrap(id: ValueId) -> Self {
        Self(id, PhantomData)
    }
}

macro_rules! typed {
    () => {
        fn id(self) -> ValueId {
            self.0
        }

        fn fits(context: &Context, ty: Type) -> bool {
            Shape::of(context, ty) == Some(Self::SHAPE)
        }
    };
}

macro_rules! vectors {
    ($($lanes:literal: $($index:literal)*;)*) => {$(
        impl<S: Lane> Typed for Vector<S, $lanes> {
            typed!();
        }

        impl<S: Lane> Lanes for Vector<S, $lanes> {
            const SHAPE: Shape = S::SHAPE.scalar.lanes($lanes);
            type Lane = S;
            type With<Other: Lane> = Vector<Other, $lanes>;
        }

        $(impl<S: Lane> HasLane<$index> for Vector<S, $lanes> {})*
        vectors!(@like $lanes: Numeric Signed Float NarrowFloat Bitwise Integer);
    )*};
    (@like $lanes:literal: $($kind:ident)*) => { $(impl<S: Lane + $kind> $kind for Vector<S, $lanes> {})* };
}

vectors! {
    2: 0 1;
    3: 0 1 2;
    4: 0 1 2 3;
}

macro_rules! scalars {
    ($($name:ident $(from $primitive:ty)?, $two:ident $three:ident $four:ident: $($kind:ident)*;)*) => {$(
        #[doc = concat!("A value of the type [`Scalar::", stringify!($name), "`].")]
        #[derive(Clone, Copy, Debug)]
        pub struct $name(ValueId);

        #[doc = concat!("Two lanes of [`", stringify!($name), "`].")]
        pub type $two = Vector<$name, 2>;
        #[doc = concat!("Three lanes of [`", stringify!($name), "`].")]
        pub type $three = Vector<$name, 3>;
        #[doc = concat!("Four lanes of [`", stringify!($name), "`].")]
        pub type $four = Vector<$name, 4>;

        impl Wrap for $name {
            fn wrap(id: ValueId) -> Self {
                Self(id)
            }
        }

        impl Typed for $name {
            typed!();
        }

        impl Lanes for $name {
            const SHAPE: Shape = Scalar::$name.lanes(1);
            type Lane = Self;
            type With<Other: Lane> = Other;
        }

        impl Lane for $name {}
        $(impl $kind for $name {})*
        $(impl Literal for $primitive {
            type Value = $name;
        })?
    )*};
}

scalars! {
    Bool from bool, Boolx2 Boolx3 Boolx4: Bitwise;
    I8 from i8, I8x2 I8x3 I8x4: Numeric Bitwise Integer Signed;
    U8 from u8, U8x2 U8x3 U8x4: Numeric Bitwise Integer;
    I16 from i16, I16x2 I16x3 I16x4: Numeric Bitwise Integer Signed;
    U16 from u16, U16x2 U16x3 U16x4: Numeric Bitwise Integer;
    I32 from i32, I32x2 I32x3 I32x4: Numeric Bitwise Integer Signed;
    U32 from u32, U32x2 U32x3 U32x4: Numeric Bitwise Integer;
    I64 from i64, I64x2 I64x3 I64x4: Numeric Bitwise Integer Signed;
    U64 from u64, U64x2 U64x3 U64x4: Numeric Bitwise Integer;
    F16, F16x2 F16x3 F16x4: Numeric Signed Float NarrowFloat;
    F32 from f32, F32x2 F32x3 F32x4: Numeric Signed Float NarrowFloat;
    F64 from f64, F64x2 F64x3 F64x4: Numeric Signed Float;
}

macro_rules! widths {
    ($($name:ident)*) => { $(widths!(@each $name, Vector<$name, 2>, Vector<$name, 3>, Vector<$name, 4>);)* };
    (@each $($ty:ty),*) => {$(
        impl HasWidth for $ty {
            type Width = Width<{ <$ty>::SHAPE.width() }>;
        }
    )*};
}

widths!(I8 U8 I16 U16 I32 U32 I64 U64 F16 F32 F64);
