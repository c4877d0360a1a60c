//! The core type of each type of data.
//!
//! One type in SPIR-V is one type in core, in a buffer or not. So a struct holds its matrices
//! [as they are stored](MatrixLayout::stored), and they are rebuilt only when they are taken out of it.
//! A pointer in `PhysicalStorageBuffer` is its address, a `ui64`, so no type holds itself.

use crate::lift::handles::is_handle;
use crate::lift::layout::{Elements, MatrixLayout, holds_matrices};
use crate::lift::refusal::{Feature, Refusal, invalid, lacks, lacks_type};
use crate::lift::structs::{self, Field, Offsets};
use crate::lift::surroundings::Surroundings;
use koine_core::attributes::Capabilities;
use koine_core::types::{
    Array, Layout, Length, Matrix, Scalar, Shape, element_count, scalar_align,
};
use koine_ir::limits::{DATA_DEPTH, with_stack};
use koine_ir::{Context, Signedness, Type};
use koine_spirv::grammar::StorageClass;
use koine_spirv::types as spirv;
use rustc_hash::FxHashMap;

/// Lifts types, and remembers them.
pub(crate) struct Types<'a> {
    context: &'a Context,
    pub(super) surroundings: &'a Surroundings<'a>,
    known: FxHashMap<Type, Type>,
    fields: FxHashMap<Type, Vec<Field>>,
    scalar_aligns: FxHashMap<Type, u32>,
    depth: u32,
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

    pub(super) fn lift(&mut self, ty: Type) -> Result<Type, Refusal> {
        if let Some(&known) = self.known.get(&ty) {
            return Ok(known);
        }
        // Only a struct that holds itself is this deep.
        if self.depth > DATA_DEPTH {
            return Err(invalid("a struct holds itself"));
        }
        self.depth += 1;
        let outcome = with_stack(|| self.lift_new(ty));
        self.depth -= 1;
        let lifted = outcome?;
        self.known.insert(ty, lifted);
        Ok(lifted)
    }

    /// The size of the widest scalar in the core type `lifted`.
    pub(super) fn scalar_align(&mut self, lifted: Type) -> u32 {
        *self
            .scalar_aligns
            .entry(lifted)
            .or_insert_with(|| scalar_align(self.context, lifted))
    }

    /// The members of the struct `ty`.
    pub(super) fn fields(&mut self, ty: Type) -> Result<&[Field], Refusal> {
        self.lift(ty)?;
        Ok(self.fields.get(&ty).map_or(&[], Vec::as_slice))
    }

    /// The length of either kind of array. A spec constant that gives it is fixed at its default.
    pub(super) fn length(&self, ty: Type) -> Result<Length, Refusal> {
        match spirv::Array::of(self.context, ty) {
            Some(array) => Ok(Length::Fixed(
                self.surroundings.overrides.fixed_size(array.length)?,
            )),
            None => Ok(Length::Runtime),
        }
    }

    /// The type that has the bytes of `ty`, which is a matrix or arrays of them.
    pub(super) fn stored(&mut self, ty: Type, layout: MatrixLayout) -> Result<Type, Refusal> {
        let context = self.context;
        if let Some(elements) = Elements::of(context, ty) {
            let element = with_stack(|| self.stored(elements.ty, layout))?;
            return array(context, element, self.length(ty)?, elements.stride);
        }
        let lifted = self.lift(ty)?;
        match Matrix::of(context, lifted) {
            Some(matrix) => checked(context, layout.stored(context, matrix)),
            None => Ok(lifted),
        }
    }

    fn lift_new(&mut self, ty: Type) -> Result<Type, Refusal> {
        let context = self.context;
        if let Some(shape) = shape_of(context, ty) {
            if shape.scalar.width() == 8 {
                self.surroundings.allow(Capabilities::INT8);
            }
            Ok(shape.ty(context))
        } else if let Some(matrix) = spirv::Matrix::of(context, ty) {
            let column = Shape::of(context, self.lift(matrix.column)?)
                .ok_or_else(|| lacks_type(context, ty))?;
            let matrix = Matrix {
                columns: matrix.columns,
                rows: column.lanes,
                scalar: column.scalar,
            };
            checked(context, matrix.ty(context))
        } else if let Some(source) = spirv::Struct::of(context, ty) {
            self.lift_struct(ty, source)
        } else if let Some(elements) = Elements::of(context, ty) {
            self.lift_array(ty, elements)
        } else if spirv::Pointer::of(context, ty).is_some() {
            Err(lacks(Feature::VariablePointers))
        } else if is_handle(context, ty) {
            Err(lacks("images or samplers as data"))
        } else {
            Err(lacks_type(context, ty))
        }
    }

    fn lift_struct(&mut self, ty: Type, source: spirv::Struct<'_>) -> Result<Type, Refusal> {
        for member in source.members() {
            self.lift(member.ty)?;
        }
        let lifted = match structs::lift(self, ty, source, Offsets::Declared) {
            Err(_) if self.may_ignore_layout(ty) => {
                structs::lift(self, ty, source, Offsets::Natural)?
            }
            outcome => outcome?,
        };
        self.fields.insert(ty, lifted.fields);
        Ok(lifted.ty)
    }

    fn lift_array(&mut self, ty: Type, elements: Elements) -> Result<Type, Refusal> {
        let context = self.context;
        let element = self.lift(elements.ty)?;
        let length = self.length(ty)?;
        // The stride of an array of matrices may be meant for how they are stored.
        let stride = match elements.stride {
            Some(stride)
                if stride < Layout::of(context, element).size
                    && holds_matrices(context, elements.ty) =>
            {
                None
            }
            stride => stride,
        };
        match array(context, element, length, stride) {
            Err(_) if self.may_ignore_layout(ty) => array(context, element, length, None),
            outcome => outcome,
        }
    }

    /// Slang gives C's offsets and strides to local variables too, where they mean nothing and need not fit core's types.
    fn may_ignore_layout(&self, ty: Type) -> bool {
        let buffer_types = self.surroundings.buffer_types;
        !buffer_types.contains(ty) || buffer_types.get(ty).is_empty
    }
}

/// The pointer that `ty` is, if that is a buffer device address.
pub(super) fn as_address(context: &Context, ty: Type) -> Option<spirv::Pointer> {
    spirv::Pointer::of(context, ty)
        .filter(|pointer| pointer.storage_class == StorageClass::PhysicalStorageBuffer)
}

/// The pointer that `ty` is, unless that is an address, which is passed as any number is.
pub(super) fn logical_pointer(context: &Context, ty: Type) -> Option<spirv::Pointer> {
    spirv::Pointer::of(context, ty)
        .filter(|pointer| pointer.storage_class != StorageClass::PhysicalStorageBuffer)
}

/// The shape of a scalar, a vector or an address of the source.
pub(crate) fn shape_of(context: &Context, ty: Type) -> Option<Shape> {
    if as_address(context, ty).is_some() {
        return Some(Scalar::U64.lanes(1));
    }
    let (lanes, element) = ty.as_vector(context).unwrap_or((1, ty));
    if lanes > 4 {
        return None;
    }
    let scalar = match element.as_integer(context) {
        Some((width @ 2.., signedness)) => {
            Scalar::integer(width, signedness == Signedness::Signed)?
        }
        _ => Scalar::of(context, element)?,
    };
    Some(scalar.lanes(lanes))
}

/// How many constituents `ty` has in the source. In core it is `lifted`, which may lack some members.
pub(super) fn constituent_count(context: &Context, ty: Type, lifted: Type) -> Option<u32> {
    match spirv::Struct::of(context, ty) {
        Some(found) => Some(found.members().len() as u32),
        None => element_count(context, lifted),
    }
}

pub(super) fn array(
    context: &Context,
    element: Type,
    length: Length,
    stride: Option<u32>,
) -> Result<Type, Refusal> {
    let mut array = Array::new(context, element, length);
    if let Some(stride) = stride {
        array.stride = stride;
    }
    checked(context, array.ty(context))
}

/// `ty`, if core allows it.
pub(super) fn checked(context: &Context, ty: Type) -> Result<Type, Refusal> {
    if let Some((def, params)) = ty.as_dialect(context)
        && let Err(rule) = def.check(context, params)
    {
        return Err(Refusal::new(format_args!(
            "has a type that the core dialect cannot hold: {rule}"
        )));
    }
    Ok(ty)
}
