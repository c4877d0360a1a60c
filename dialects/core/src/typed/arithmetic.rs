//! Operators and builtin functions. One method serves every type that the op has an overload for.

use super::TypedBuilder;
use super::kinds::{Bitwise, Float, HasLane, Integer, Lanes, NarrowFloat, Numeric, Signed, Typed};
use super::values::{Bool, F16x2, F64, I32, U32, U32x2, U64};
use crate::Build;
use crate::attributes::FloatControls;
use crate::builtins::{Binary, Bits, Builtin, Compare, Flag, Geometry, Math, Pack, Unary};
use koine_ir::ValueId;

/// The condition flags of an addition or a subtraction. Those that go unused are dead code.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct IntegerFlags<B> {
    /// The result is 0.
    pub zero: B,
    /// The highest bit of the result is set.
    pub sign: B,
    /// It wrapped, as unsigned numbers.
    pub carry: B,
    /// It wrapped, as signed numbers.
    pub overflow: B,
}

macro_rules! methods {
    ($($name:ident $(<$generic:ident: $kind:path>)? ($($operand:ident: $ty:ty),*) -> $result:ty = $builtin:path;)*) => {$(
        #[doc = concat!("Inserts a [`", stringify!($builtin), "`].")]
        pub fn $name $(<$generic: $kind>)? (&mut self, $($operand: $ty),*) -> $result {
            self.apply($builtin, &[$($operand.id()),*])
        }
    )*};
}

impl TypedBuilder<'_, '_> {
    methods! {
        neg<T: Signed>(x: T) -> T = Unary::Neg;
        not<T: Lanes<Lane = Bool>>(x: T) -> T = Unary::Not;
        complement<T: Integer>(x: T) -> T = Unary::Complement;
        add<T: Numeric>(a: T, b: T) -> T = Binary::Add;
        sub<T: Numeric>(a: T, b: T) -> T = Binary::Sub;
        mul<T: Numeric>(a: T, b: T) -> T = Binary::Mul;
        div<T: Numeric>(a: T, b: T) -> T = Binary::Div;
        rem<T: Numeric>(a: T, b: T) -> T = Binary::Rem;
        and<T: Bitwise>(a: T, b: T) -> T = Binary::And;
        or<T: Bitwise>(a: T, b: T) -> T = Binary::Or;
        xor<T: Bitwise>(a: T, b: T) -> T = Binary::Xor;
        shl<T: Integer>(x: T, amount: T::With<U32>) -> T = Binary::Shl;
        shr<T: Integer>(x: T, amount: T::With<U32>) -> T = Binary::Shr;

        eq<T: Lanes>(a: T, b: T) -> T::With<Bool> = Compare::Eq;
        ne<T: Lanes>(a: T, b: T) -> T::With<Bool> = Compare::Ne;
        lt<T: Numeric>(a: T, b: T) -> T::With<Bool> = Compare::Lt;
        le<T: Numeric>(a: T, b: T) -> T::With<Bool> = Compare::Le;
        gt<T: Numeric>(a: T, b: T) -> T::With<Bool> = Compare::Gt;
        ge<T: Numeric>(a: T, b: T) -> T::With<Bool> = Compare::Ge;

        abs<T: Numeric>(x: T) -> T = Math::Abs;
        sign<T: Signed>(x: T) -> T = Math::Sign;
        min<T: Numeric>(a: T, b: T) -> T = Math::Min;
        max<T: Numeric>(a: T, b: T) -> T = Math::Max;
        clamp<T: Numeric>(x: T, low: T, high: T) -> T = Math::Clamp;
        saturate<T: Float>(x: T) -> T = Math::Saturate;
        floor<T: Float>(x: T) -> T = Math::Floor;
        ceil<T: Float>(x: T) -> T = Math::Ceil;
        trunc<T: Float>(x: T) -> T = Math::Trunc;
        round<T: Float>(x: T) -> T = Math::Round;
        fract<T: Float>(x: T) -> T = Math::Fract;
        fma<T: Float>(a: T, b: T, c: T) -> T = Math::Fma;
        reciprocal<T: Float>(x: T) -> T = Math::Reciprocal;
        sqrt<T: Float>(x: T) -> T = Math::Sqrt;
        inverse_sqrt<T: Float>(x: T) -> T = Math::InverseSqrt;
        mix<T: Float>(a: T, b: T, t: T) -> T = Math::Mix;
        is_nan<T: Float>(x: T) -> T::With<Bool> = Math::IsNan;
        exp2<T: NarrowFloat>(x: T) -> T = Math::Exp2;
        log2<T: NarrowFloat>(x: T) -> T = Math::Log2;
        pow<T: NarrowFloat>(x: T, power: T) -> T = Math::Pow;
        sin<T: NarrowFloat>(x: T) -> T = Math::Sin;
        cos<T: NarrowFloat>(x: T) -> T = Math::Cos;

        all<T: Lanes<Lane = Bool>>(x: T) -> Bool = Geometry::All;
        any<T: Lanes<Lane = Bool>>(x: T) -> Bool = Geometry::Any;
        length<T: Float>(x: T) -> T::Lane = Geometry::Length;

        count_leading_zeros<T: Integer>(x: T) -> T = Bits::CountLeadingZeros;
        count_trailing_zeros<T: Integer>(x: T) -> T = Bits::CountTrailingZeros;
        count_one_bits<T: Integer>(x: T) -> T = Bits::CountOneBits;
        reverse_bits<T: Integer>(x: T) -> T = Bits::ReverseBits;
        extract_bits<T: Integer>(x: T, offset: U32, count: U32) -> T = Bits::ExtractBits;
        insert_bits<T: Integer>(x: T, new: T, offset: U32, count: U32) -> T = Bits::InsertBits;
        zero_flag<T: Integer>(result: T) -> T::With<Bool> = Flag::Zero;
        sign_flag<T: Integer>(result: T) -> T::With<Bool> = Flag::Sign;

        pack2x16(halves: F16x2) -> U32 = Pack::Pack2x16;
        unpack2x16(word: U32) -> F16x2 = Pack::Unpack2x16;
        pack2x32(words: U32x2) -> U64 = Pack::Pack2x32;
        unpack2x32(x: U64) -> U32x2 = Pack::Unpack2x32;
        pack2x32_double(words: U32x2) -> F64 = Pack::Pack2x32Double;
        unpack2x32_double(x: F64) -> U32x2 = Pack::Unpack2x32Double;
        dot4_i8_packed(a: U32, b: U32) -> I32 = Pack::Dot4I8Packed;
        dot4_u8_packed(a: U32, b: U32) -> U32 = Pack::Dot4U8Packed;
    }

    /// Inserts a [`Geometry::Dot`].
    pub fn dot<T: Numeric + HasLane<1>>(&mut self, a: T, b: T) -> T::Lane {
        self.apply(Geometry::Dot, &[a.id(), b.id()])
    }

    /// An addition with float controls.
    pub fn add_with<T: Float>(&mut self, a: T, b: T, controls: FloatControls) -> T {
        self.controlled(Binary::Add.into(), &[a.id(), b.id()], controls)
    }

    /// A multiplication with float controls.
    pub fn mul_with<T: Float>(&mut self, a: T, b: T, controls: FloatControls) -> T {
        self.controlled(Binary::Mul.into(), &[a.id(), b.id()], controls)
    }

    /// A fused multiply-add with float controls.
    pub fn fma_with<T: Float>(&mut self, a: T, b: T, c: T, controls: FloatControls) -> T {
        self.controlled(Math::Fma.into(), &[a.id(), b.id(), c.id()], controls)
    }

    /// A sum, and its flags.
    pub fn add_with_flags<T: Integer>(&mut self, a: T, b: T) -> (T, IntegerFlags<T::With<Bool>>) {
        self.flagged(Binary::Add, [Flag::AddCarry, Flag::AddOverflow], a, b)
    }

    /// A difference, and its flags.
    pub fn sub_with_flags<T: Integer>(&mut self, a: T, b: T) -> (T, IntegerFlags<T::With<Bool>>) {
        self.flagged(Binary::Sub, [Flag::SubCarry, Flag::SubOverflow], a, b)
    }

    fn controlled<T: Float>(
        &mut self,
        builtin: Builtin,
        operands: &[ValueId],
        controls: FloatControls,
    ) -> T {
        let op = self.inner.builtin_op(builtin, operands);
        controls.apply(self.inner.context(), self.inner.body_mut(), op);
        self.results(op)
    }

    fn flagged<T: Integer>(
        &mut self,
        operator: Binary,
        wraps: [Flag; 2],
        a: T,
        b: T,
    ) -> (T, IntegerFlags<T::With<Bool>>) {
        let result: T = self.apply(operator, &[a.id(), b.id()]);
        let [carry, overflow] = wraps.map(|flag| self.apply(flag, &[a.id(), b.id()]));
        let flags = IntegerFlags {
            zero: self.zero_flag(result),
            sign: self.sign_flag(result),
            carry,
            overflow,
        };
        (result, flags)
    }
}
