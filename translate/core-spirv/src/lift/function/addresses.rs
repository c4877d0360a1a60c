//! Buffer device addresses. As a value such a pointer is a `ui64`, and each access makes a core pointer of it.

use super::Lifter;
use super::items::Item;
use super::memory::{Place, Root};
use super::routes::{Form, Index, Route};
use crate::lift::Lifted;
use crate::lift::notes::Notes;
use crate::lift::refusal::{VARIABLE_POINTERS, lacks};
use crate::lift::types::as_address;
use koine_core::Build;
use koine_core::builtins::Binary;
use koine_core::ops::PointerAt;
use koine_core::types::{AddressSpace, Pointer, Scalar, element};
use koine_ir::{Type, ValueId};
use koine_spirv::grammar::Decoration;

/// How far a part of something is from its start.
#[derive(Default)]
struct Distance {
    bytes: u64,
    steps: Vec<Step>,
}

/// A computed index, which counts so many bytes.
struct Step {
    index: Item,
    stride: u64,
}

impl<'a> Lifter<'a, '_> {
    /// Where `route` leads in the source's type `ty`.
    fn distance(&mut self, ty: Type, route: &Route) -> Lifted<Distance> {
        let mut ty = self.lift_type(ty)?;
        let mut distance = Distance::default();
        for &index in &route.path {
            let position = if let Index::Fixed(position) = index {
                position
            } else {
                1
            };
            let part = self.expect(
                element(self.context, ty, position),
                "it has too many indices",
            )?;
            match index {
                Index::Fixed(_) => distance.bytes = distance.bytes.wrapping_add(part.offset),
                Index::Computed(index) => distance.steps.push(Step {
                    index,
                    stride: part.offset,
                }),
            }
            ty = part.ty;
        }
        Ok(distance)
    }

    /// A core pointer to the root of `place`, which is at `address`, for an access at the end of `route`.
    pub(super) fn pointer_at(
        &mut self,
        address: Item,
        place: &Place<'a>,
        route: &Route,
    ) -> Lifted<ValueId> {
        let pointee = self.lift_type(place.ty)?;
        // The access says how its own address is aligned. The root is too, as far as the distance between them is.
        let mut terms = u64::from(place.access.align.max(1));
        if matches!(route.form, Form::Plain | Form::Stored(_)) {
            let distance = self.distance(place.ty, route)?;
            terms |= distance.bytes;
            for step in distance.steps {
                terms |= step.stride;
            }
        } else {
            terms = 1;
        }
        let align = self
            .bench
            .types
            .scalar_align(pointee)
            .max(1 << terms.trailing_zeros());
        let is_coherent = place.access.is_coherent
            || route.is_volatile
            || self.surroundings.buffer_types.get(place.ty).is_coherent;
        let address = self.materialize(address)?;
        let ty = Pointer::new(AddressSpace::Device, pointee).ty(self.context);
        Ok(PointerAt::build(
            &mut self.builder,
            address,
            ty,
            align,
            is_coherent,
        ))
    }

    /// The value of a pointer, which only one that comes from an address has.
    pub(super) fn address(&mut self, place: &Place<'a>) -> Lifted<ValueId> {
        let Root::Address(root) = place.root else {
            return Err(self.error(lacks(VARIABLE_POINTERS)));
        };
        let route = self.route(place.ty, &place.indices)?;
        if !matches!(route.form, Form::Plain) {
            return Err(self.error(lacks(
                "the address of a row-major or strided matrix, or of an empty struct",
            )));
        }
        let distance = self.distance(place.ty, &route)?;
        let mut address = self.materialize(root)?;
        if distance.bytes != 0 {
            address = self.apply_with(Binary::Add, address, distance.bytes.into())?;
        }
        for step in distance.steps {
            address = self.advance(address, step)?;
        }
        Ok(address)
    }

    fn advance(&mut self, address: ValueId, Step { index, stride }: Step) -> Lifted<ValueId> {
        if self.number(index).is_some_and(|number| number.bits() == 0) {
            return Ok(address);
        }
        // An index is signed, whatever its type says.
        let index = self.materialize(index)?;
        let signed = super::emit::with_sign(self.shape(index)?.scalar, true);
        let index = self.convert(index, signed);
        let index = self.builder.convert(index, Scalar::U64);
        let bytes = self.apply_with(Binary::Mul, index, stride.into())?;
        Ok(self.apply(Binary::Add, &[address, bytes]))
    }

    /// `OpPtrAccessChain`: the first index steps over whole pointees.
    pub(super) fn pointer_access_chain(&mut self) -> Lifted<Item> {
        let (_, ty) = self.typed(0)?;
        let pointer =
            as_address(self.context, ty).ok_or_else(|| self.error(lacks(VARIABLE_POINTERS)))?;
        let stride = Notes::new(self.context, pointer.decorations).number(Decoration::ArrayStride);
        let stride = self.expect(stride, "the type of its pointer has no `ArrayStride`")?;
        let base = self.place(0)?;
        let is_volatile =
            base.access.is_volatile || self.route(base.ty, &base.indices)?.is_volatile;
        let start = self.address(&base)?;
        let step = Step {
            index: self.item(1)?,
            stride: stride.into(),
        };
        let address = self.advance(start, step)?;
        let mut place = Place::new(
            Root::Address(Item::Value(address)),
            pointer.pointee,
            is_volatile,
        );
        place.indices = self.indices(2)?;
        Ok(self.add_place(place))
    }
}
