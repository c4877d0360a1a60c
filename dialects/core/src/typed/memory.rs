//! Typed pointers, and the ops on them.

use super::kinds::sealed::Wrap;
use super::{ByteAccess, HasWidth, Integer, Lane, Lanes, Typed, TypedBuilder, U32};
use crate::Build;
use crate::builtins::{Atomic, Barrier, Resource};
use crate::ops::{Load, LoadBytes, Store, StoreBytes};
use crate::types::{AccessMode, Array, Length, Pointer};
use koine_ir::{Context, Type, ValueId};
use std::marker::PhantomData;

/// What may be done through a pointer.
pub trait Permission: Copy {
    /// The access mode of such a pointer.
    const MODE: AccessMode;
}

/// Only loads.
#[derive(Clone, Copy, Debug)]
pub enum ReadOnly {}

/// Loads and stores.
#[derive(Clone, Copy, Debug)]
pub enum ReadWrite {}

impl Permission for ReadOnly {
    const MODE: AccessMode = AccessMode::Read;
}

impl Permission for ReadWrite {
    const MODE: AccessMode = AccessMode::ReadWrite;
}

macro_rules! pointers {
    ($($(#[$doc:meta])* $name:ident => $element:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name<T, P = ReadWrite>(ValueId, PhantomData<(T, P)>);

        impl<T, P> Wrap for $name<T, P> {
            fn wrap(id: ValueId) -> Self {
                Self(id, PhantomData)
            }
        }

        impl<T: Lanes, P: Permission> Typed for $name<T, P> {
            fn id(self) -> ValueId {
                self.0
            }

            fn fits(context: &Context, ty: Type) -> bool {
                let element: fn(&Context, Type) -> Option<Type> = $element;
                match Pointer::of(context, ty) {
                    Some(pointer) if pointer.access == P::MODE => {
                        element(context, pointer.pointee).is_some_and(|ty| T::fits(context, ty))
                    }
                    _ => false,
                }
            }
        }
    )*};
}

pointers! {
    /// A pointer to a `T`, in any address space.
    Ptr => |_, pointee| Some(pointee);
    /// A pointer to a fixed-size or runtime-sized array of `T`, in any address space.
    Slice => |context, pointee| match Array::of(context, pointee)? {
        Array { length: Length::Override(_), .. } => None,
        array => Some(array.element),
    };
}

impl TypedBuilder<'_, '_> {
    /// A variable that starts as `initial`.
    pub fn var<T: Lanes>(&mut self, initial: T) -> Ptr<T> {
        let ty = T::SHAPE.ty(self.inner.context());
        Wrap::wrap(self.inner.var(ty, Some(initial.id())))
    }

    /// What `pointer` points to.
    pub fn load<T: Lanes, P: Permission>(&mut self, pointer: Ptr<T, P>) -> T {
        T::wrap(Load::build(self.inner, pointer.id()))
    }

    /// Writes `value` where `pointer` points.
    pub fn store<T: Lanes>(&mut self, pointer: Ptr<T>, value: T) {
        Store::build(self.inner, pointer.id(), value.id());
    }

    /// A pointer to one element of an array.
    pub fn index<T: Lanes, P: Permission>(
        &mut self,
        array: Slice<T, P>,
        index: impl Lane + Integer,
    ) -> Ptr<T, P> {
        Wrap::wrap(self.inner.access(array.id(), &[index.id()]))
    }

    /// How many elements an array has.
    pub fn array_length<T: Lanes, P: Permission>(&mut self, array: Slice<T, P>) -> U32 {
        let context = self.inner.context();
        let found = Array::of(context, self.inner.pointee(array.id()));
        match found.map(|array| array.length) {
            Some(Length::Fixed(length)) => self.constant(length),
            _ => self.apply(Resource::ArrayLength, &[array.id()]),
        }
    }

    /// Reads a `T` at a byte offset of an array of words.
    pub fn load_bytes<T: HasWidth<Width: ByteAccess>>(
        &mut self,
        words: Slice<U32, impl Permission>,
        offset: U32,
    ) -> T {
        let ty = T::SHAPE.ty(self.inner.context());
        T::wrap(LoadBytes::build(self.inner, words.id(), offset.id(), ty))
    }

    /// Writes a `T` at a byte offset of an array of words.
    pub fn store_bytes<T: HasWidth<Width: ByteAccess>>(
        &mut self,
        words: Slice<U32>,
        offset: U32,
        value: T,
    ) {
        StoreBytes::build(self.inner, words.id(), offset.id(), value.id());
    }

    /// Adds to an integer in storage or workgroup memory, indivisibly, and gives its old value.
    pub fn atomic_add<T: Lane + Integer>(&mut self, pointer: Ptr<T>, value: T) -> T {
        self.apply(Atomic::Add, &[pointer.id(), value.id()])
    }

    /// Inserts a [`Barrier::Workgroup`].
    pub fn workgroup_barrier(&mut self) {
        self.inner.builtin_op(Barrier::Workgroup, &[]);
    }
}
