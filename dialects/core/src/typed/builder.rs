//! The typed builder: constants, vectors, conversions and control flow.

use super::kinds::sealed::Wrap;
use super::{Bool, Bundle, Float, HasLane, HasWidth, Lane, Lanes, Literal, Typed, Vector};
use crate::Build;
use crate::builtins::{Builtin, Math, Unary};
use crate::ops::{Continue, Discard, ExitLoop, Insert, Loop};
use koine_ir::{Builder, Diagnostic, OpId, Text, ValueId};

/// Inserts ops whose operand types the Rust compiler has checked.
#[derive(Debug)]
pub struct TypedBuilder<'b, 'a> {
    pub(super) inner: &'b mut Builder<'a>,
}

impl<'b, 'a> TypedBuilder<'b, 'a> {
    /// Inserts where `builder` does.
    pub fn new(builder: &'b mut Builder<'a>) -> Self {
        Self { inner: builder }
    }

    /// The builder underneath, for ops that have no typed form.
    pub fn untyped(&mut self) -> &mut Builder<'a> {
        self.inner
    }

    /// `value` as a `T`, or an error if it has another type.
    pub fn checked<T: Typed>(&self, value: ValueId) -> Result<T, Diagnostic> {
        let context = self.inner.context();
        let view = self.inner.value(value);
        if T::fits(context, view.ty()) {
            return Ok(T::wrap(value));
        }
        let found = view.ty().display(context);
        let wanted = std::any::type_name::<T>();
        Err(Diagnostic::error(
            view.location(),
            format!("a value of the type `{found}` is not a `{wanted}`"),
        ))
    }

    /// Names `value`, and returns it.
    pub fn named<T: Typed>(&mut self, name: &str, value: T) -> T {
        let name = Text::new(self.inner.context(), name);
        self.inner.body_mut().set_value_name(value.id(), Some(name));
        value
    }

    /// A scalar constant, of the type that goes with the Rust number's.
    pub fn constant<L: Literal>(&mut self, value: L) -> L::Value {
        Wrap::wrap(self.inner.constant(value))
    }

    /// A constant with the float that is nearest to `value` in each lane. This is how to write an `F16`.
    pub fn float<T: Float>(&mut self, value: f64) -> T {
        T::wrap(self.inner.splat_float(T::SHAPE, value))
    }

    /// A vector of these lanes.
    pub fn construct<S: Lane, const N: usize>(&mut self, lanes: [S; N]) -> Vector<S, N>
    where
        Vector<S, N>: Lanes,
    {
        let ty = Vector::<S, N>::SHAPE.ty(self.inner.context());
        Wrap::wrap(self.inner.construct(ty, &lanes.map(Typed::id)))
    }

    /// A vector with `value` in each lane.
    pub fn splat<T: Lanes>(&mut self, value: T::Lane) -> T {
        T::wrap(self.inner.broadcast(value.id(), T::SHAPE.lanes))
    }

    /// One lane of a vector.
    pub fn extract<const INDEX: u32, T: HasLane<INDEX>>(&mut self, vector: T) -> T::Lane {
        Wrap::wrap(self.inner.element(vector.id(), INDEX))
    }

    /// A vector with one lane replaced.
    pub fn insert<const INDEX: u32, T: HasLane<INDEX>>(&mut self, vector: T, lane: T::Lane) -> T {
        T::wrap(Insert::build(
            self.inner,
            vector.id(),
            lane.id(),
            vec![INDEX],
        ))
    }

    /// Converts each lane to `S`.
    pub fn convert<S: Lane, T: Lanes>(&mut self, value: T) -> T::With<S> {
        Wrap::wrap(self.inner.convert(value.id(), S::SHAPE.scalar))
    }

    /// Reads the bits of `value` as another type of the same width.
    pub fn bitcast<To: HasWidth<Width = From::Width>, From: HasWidth>(
        &mut self,
        value: From,
    ) -> To {
        To::wrap(self.inner.bitcast(value.id(), To::SHAPE))
    }

    /// `yes` where `condition` is true, and `no` elsewhere.
    pub fn select<T: Lanes>(&mut self, condition: T::With<Bool>, yes: T, no: T) -> T {
        self.apply(Math::Select, &[condition.id(), yes.id(), no.id()])
    }

    /// Runs what `then` builds if `condition` is true.
    pub fn if_then(&mut self, condition: Bool, then: impl FnOnce(&mut TypedBuilder<'_, 'a>)) {
        self.inner
            .if_then(condition.id(), |inner| then(&mut TypedBuilder { inner }));
    }

    /// Runs one of two branches, and gives what that one returns.
    pub fn if_else<R: Bundle>(
        &mut self,
        condition: Bool,
        then: impl FnOnce(&mut TypedBuilder<'_, 'a>) -> R,
        otherwise: impl FnOnce(&mut TypedBuilder<'_, 'a>) -> R,
    ) -> R {
        let op = self.inner.if_else(
            condition.id(),
            &R::types(self.inner.context()),
            |inner| then(&mut TypedBuilder { inner }).ids(),
            |inner| otherwise(&mut TypedBuilder { inner }).ids(),
        );
        self.results(op)
    }

    /// While `condition` holds for the state, replaces it by what `body` returns. Gives the last state.
    pub fn while_loop<S: Bundle>(
        &mut self,
        initial: S,
        condition: impl FnOnce(&mut TypedBuilder<'_, 'a>, S) -> Bool,
        body: impl FnOnce(&mut TypedBuilder<'_, 'a>, S) -> S,
    ) -> S {
        let types = S::types(self.inner.context());
        let op = Loop::build(self.inner, &initial.ids(), &types);
        self.inner.fill_region(op, 0, &types, |inner, state| {
            let goes_on = condition(&mut TypedBuilder { inner }, S::wrap_all(state));
            let is_done = inner.builtin(Unary::Not, &[goes_on.id()]);
            inner.if_then(is_done, |inner| {
                ExitLoop::build(inner, state);
            });
            let next = body(&mut TypedBuilder { inner }, S::wrap_all(state));
            Continue::build(inner, &next.ids());
        });
        self.results(op)
    }

    /// Turns the fragment into a helper invocation.
    pub fn discard(&mut self) {
        Discard::build(self.inner);
    }

    pub(super) fn apply<R: Typed>(
        &mut self,
        builtin: impl Into<Builtin>,
        operands: &[ValueId],
    ) -> R {
        R::wrap(self.inner.builtin(builtin, operands))
    }

    pub(super) fn results<R: Bundle>(&self, op: OpId) -> R {
        R::wrap_all(&self.inner.op(op).results().ids().collect::<Vec<_>>())
    }
}
