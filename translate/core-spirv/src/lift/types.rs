//! The core type of each type of data.
//!
//! One type in SPIR-V is one type in core, in a buffer or not. So a struct holds its matrices
//! [as they are stored](MatrixLayout::stored), and they are rebuilt only when they are taken out of it.
//! A pointer in `PhysicalStorageBuffer` is its address, a `ui64`, so no type holds itself.

use crate::lift::Unplaced;
use crate::lift::buffer_types::Room;
use crate::lift::layout::{MatrixLayout, element_and_stride};
use crate::lift::module::Surroundings;
use crate::lift::notes::Notes;
use crate::lift::refusal::{VARIABLE_POINTERS, invalid, lacks, lacks_named};
use koine_core::attributes::Capabilities;
use koine_core::types::{
    Array, Layout, Length, Matrix, NewStruct, Scalar, Shape, data_size, scalar_align,
};
use koine_ir::limits::{DATA_DEPTH, with_stack};
use koine_ir::{Context, Signedness, Text, Type};
use koine_spirv::grammar::{Decoration, StorageClass};
use koine_spirv::types as spirv;
use rustc_hash::FxHashMap;

/// A member of a struct of the source.
#[derive(Clone, Copy)]
pub(super) struct Field {
    /// Its type in the source.
    pub(super) ty: Type,
    /// Its index in the core struct, whose members are in the order of their offsets.
    /// A member of a buffer that has no bytes is left out, since every type of core has some.
    pub(super) position: Option<u32>,
    /// Only if it holds matrices that do not lie as core's do.
    pub(super) layout: Option<MatrixLayout>,
    pub(super) is_volatile: bool,
}

pub(super) struct Types<'a> {
    context: &'a Context,
    pub(super) surroundings: &'a Surroundings<'a>,
    known: FxHashMap<Type, Type>,
    fields: FxHashMap<Type, Vec<Field>>,
    scalar_aligns: FxHashMap<Type, u32>,
    depth: u32,
}

/// The pointer that `ty` is, if that is a buffer device address.
pub(super) fn as_address(context: &Context, ty: Type) -> Option<spirv::Pointer> {
    spirv::Pointer::of(context, ty)
        .filter(|pointer| pointer.storage_class == StorageClass::PhysicalStorageBuffer)
}

/// The shape of a scalar, a vector or an address of the source.
pub(crate) fn shape_of(context: &Context, ty: Type) -> Option<Shape> {
    if as_address(context, ty).is_some() {
        return Some(Scalar::U64.lanes(1));
    }
    let (lanes, element) = ty.as_vector(context).unwrap_or((1, ty));
    let scalar = match element.as_integer(context) {
        Some((width @ 2.., signedness)) => Scalar::integer(width, signedness == Signedness::Signed),
        _ => Scalar::of(context, element),
    };
    Some(scalar?.lanes(lanes)).filter(|shape| shape.lanes <= 4)
}

impl<'a> Types<'a> {
    pub(super) fn new(surroundings: &'a Surroundings<'a>) -> Self {
        Self {
            context: surroundings.context,
            surroundings,
            known: FxHashMap::default(),
            fields: FxHashMap::default(),
            scalar_aligns: FxHashMap::default(),
            depth: 0,
        }
    }

    pub(super) fn lift(&mut self, ty: Type) -> Unplaced<Type> {
        if let Some(&known) = self.known.get(&ty) {
            return Ok(known);
        }
        // Only a struct that holds itself is this deep.
        if self.depth > DATA_DEPTH {
            return Err(invalid("a struct holds itself"));
        }
        self.depth += 1;
        let lifted = with_stack(|| self.lift_new(ty));
        self.depth -= 1;
        lifted.inspect(|&lifted| {
            self.known.insert(ty, lifted);
        })
    }

    /// The size of the widest scalar in the core type `lifted`.
    pub(super) fn scalar_align(&mut self, lifted: Type) -> u32 {
        *self
            .scalar_aligns
            .entry(lifted)
            .or_insert_with(|| scalar_align(self.context, lifted))
    }

    /// The members of the struct `ty`.
    pub(super) fn fields(&mut self, ty: Type) -> Unplaced<&[Field]> {
        self.lift(ty)?;
        Ok(self.fields.get(&ty).map_or(&[], Vec::as_slice))
    }

    fn lift_new(&mut self, ty: Type) -> Unplaced<Type> {
        let context = self.context;
        if let Some(shape) = shape_of(context, ty) {
            if shape.scalar.width() == 8 {
                self.surroundings.allow(Capabilities::INT8);
            }
            return Ok(shape.ty(context));
        }
        if let Some(matrix) = spirv::Matrix::of(context, ty) {
            let Shape { scalar, lanes } =
                Shape::of(context, self.lift(matrix.column)?).ok_or_else(|| self.unknown(ty))?;
            return checked(
                context,
                Matrix {
                    columns: matrix.columns,
                    rows: lanes,
                    scalar,
                }
                .ty(context),
            );
        }
        if let Some(structure) = spirv::Struct::of(context, ty) {
            for member in structure.members() {
                self.lift(member.ty)?;
            }
            return match self.structure(ty, structure, true) {
                Err(_) if self.may_ignore_layout(ty) => self.structure(ty, structure, false),
                lifted => lifted,
            };
        }
        let (element, stride) = element_and_stride(context, ty).ok_or_else(|| self.unknown(ty))?;
        let lifted = self.lift(element)?;
        let length = self.length(ty)?;
        // The stride of an array of matrices may be meant for how they are stored.
        let fits = |&stride: &u32| {
            stride >= Layout::of(context, lifted).size || !holds_matrices(context, element)
        };
        match array(context, lifted, length, stride.filter(fits)) {
            Err(_) if self.may_ignore_layout(ty) => array(context, lifted, length, None),
            lifted => lifted,
        }
    }

    /// Slang gives C's offsets and strides to local variables too, where they mean nothing and need not fit core's types.
    fn may_ignore_layout(&self, ty: Type) -> bool {
        let buffer_types = self.surroundings.buffer_types;
        !buffer_types.contains(ty) || buffer_types.get(ty).is_empty
    }

    fn unknown(&self, ty: Type) -> String {
        let context = self.context;
        match (spirv::Pointer::of(context, ty), ty.as_dialect(context)) {
            (Some(_), _) => lacks(VARIABLE_POINTERS),
            _ if crate::lift::handles::is_handle(context, ty) => {
                lacks("images or samplers as data")
            }
            (_, Some((def, _))) => lacks_named("type", def.name()),
            _ => lacks(format_args!("the type `{}`", ty.display(context))),
        }
    }

    /// The length of either kind of array. A spec constant that gives it is fixed at its default.
    pub(super) fn length(&self, ty: Type) -> Unplaced<Length> {
        let Some(array) = spirv::Array::of(self.context, ty) else {
            return Ok(Length::Runtime);
        };
        self.surroundings
            .overrides
            .fixed_size(array.length)
            .map(Length::Fixed)
    }

    /// The type that has the bytes of `ty`, which is a matrix or arrays of them.
    pub(super) fn stored(&mut self, ty: Type, layout: MatrixLayout) -> Unplaced<Type> {
        let context = self.context;
        let Some((element, stride)) = element_and_stride(context, ty) else {
            let lifted = self.lift(ty)?;
            return checked(
                context,
                Matrix::of(context, lifted).map_or(lifted, |found| layout.stored(context, found)),
            );
        };
        array(
            context,
            with_stack(|| self.stored(element, layout))?,
            self.length(ty)?,
            stride,
        )
    }

    fn structure(
        &mut self,
        ty: Type,
        source: spirv::Struct<'_>,
        keeps_layout: bool,
    ) -> Unplaced<Type> {
        let context = self.context;
        let buffer_types = self.surroundings.buffer_types;
        let name = source
            .identity
            .and_then(|name| koine_spirv::given_symbol_name(name.as_str(context)));
        let mut new = NewStruct::new(context, Text::new(context, name.unwrap_or("Struct")));
        let notes = |member: spirv::Member| Notes::new(context, member.decorations);
        // A struct in which only some members have an offset is in no buffer.
        let has_offsets = keeps_layout
            && source
                .members()
                .all(|member| notes(member).has(Decoration::Offset));
        let offset = |member| {
            notes(member)
                .number(Decoration::Offset)
                .filter(|_| has_offsets)
        };
        let mut fields = Vec::new();
        let mut kept = Vec::new();
        for (index, member) in source.members().enumerate() {
            let is_volatile = notes(member).has(Decoration::Volatile);
            fields.push(Field {
                ty: member.ty,
                position: None,
                layout: None,
                is_volatile,
            });
            if !(buffer_types.contains(ty) && buffer_types.get(member.ty).is_empty) {
                kept.push((index, member));
            }
        }
        kept.sort_by_cached_key(|&(_, member)| offset(member));
        let room = buffer_types.get(ty).room;
        for (position, &(index, member)) in kept.iter().enumerate() {
            let lifted = self.lift(member.ty)?;
            let mut layout = MatrixLayout::of(notes(member)).filter(|_| keeps_layout);
            let end = match kept.get(position + 1) {
                Some(&(_, next)) => offset(next),
                None => room.map(|room| room.least_bytes),
            };
            if let (Some(layout), Some(start), Some(end)) = (&mut layout, offset(member), end) {
                layout.is_tight = u64::from(start)
                    + data_size(context, self.stored(member.ty, *layout)?)
                    > end.into();
            }
            let stored = layout.map_or(Ok(lifted), |layout| self.stored(member.ty, layout))?;
            let is_transposed =
                |layout: &MatrixLayout| layout.is_row_major && holds_matrices(context, member.ty);
            fields[index].layout =
                layout.filter(|layout| stored != lifted || is_transposed(layout));
            fields[index].position = Some(position as u32);
            let name = Text::new(
                context,
                notes(member)
                    .name()
                    .map_or_else(|| format!("m{index}"), String::from),
            );
            match offset(member) {
                Some(offset) => new.member_at(name, stored, offset, None),
                None => new.member(name, stored, None),
            };
        }
        if kept.is_empty() {
            new.member(Text::new(context, "unused"), Type::UI32, None);
        }
        if let Some(room) = room {
            fit(context, &mut new, room);
        }
        self.fields.insert(ty, fields);
        checked(context, new.ty())
    }
}

/// Sizes a struct for its room. What follows it there may still stand in the padding of its last member.
fn fit(context: &Context, new: &mut NewStruct<'_>, room: Room) {
    let natural = Layout::of(context, new.ty());
    let least = Layout::of(context, new.align(1).ty()).size;
    let wanted = if room.is_element {
        room.bytes
    } else {
        room.bytes.min(natural.size)
    };
    let size = wanted.max(least);
    new.size(size)
        .align(natural.align.min(1 << size.trailing_zeros().min(31)));
}

fn holds_matrices(context: &Context, ty: Type) -> bool {
    let innermost =
        std::iter::successors(Some(ty), |&ty| Some(element_and_stride(context, ty)?.0)).last();
    innermost.is_some_and(|ty| spirv::Matrix::of(context, ty).is_some())
}

pub(super) fn array(
    context: &Context,
    element: Type,
    length: Length,
    stride: Option<u32>,
) -> Unplaced<Type> {
    let natural = Array::new(context, element, length);
    checked(
        context,
        Array {
            stride: stride.unwrap_or(natural.stride),
            ..natural
        }
        .ty(context),
    )
}

/// `ty`, if core allows it.
pub(super) fn checked(context: &Context, ty: Type) -> Unplaced<Type> {
    let verdict = ty
        .as_dialect(context)
        .map_or(Ok(()), |(def, params)| def.check(context, params));
    verdict
        .map(|()| ty)
        .map_err(|rule| format!("has a type that the core dialect cannot hold: {rule}"))
}
