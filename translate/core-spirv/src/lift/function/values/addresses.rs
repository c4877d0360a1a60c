//! Buffer device addresses. As a value such a pointer is a `ui64`, and each access makes a core pointer of it.

use super::lvalues::{Lvalue, Root};
use super::paths::Index;
use super::routes::{Form, Route};
use crate::lift::function::emit::{Data, Emitter, with_sign};
use crate::lift::refusal::{Feature, lacks};
use koine_core::Build;
use koine_core::builtins::Binary;
use koine_core::ops::PointerAt;
use koine_core::types::{AddressSpace, Pointer, Scalar, element};
use koine_ir::{Diagnostic, Type, ValueId};

/// How far a part of something is from its start.
#[derive(Default)]
struct Distance {
    bytes: u64,
    steps: Vec<Step>,
}

/// A computed index, which counts so many bytes.
struct Step {
    index: Data,
    stride: u64,
}

impl Distance {
    /// Where `route` leads in the source's type `ty`.
    fn along(out: &mut Emitter, ty: Type, route: &Route) -> Result<Self, Diagnostic> {
        let mut ty = out.lift_type(ty)?;
        let mut distance = Self::default();
        for &index in &route.path {
            // The offset of element 1 is the stride.
            let position = match index {
                Index::Fixed(position) => position,
                Index::Computed(_) => 1,
            };
            let part = out.expect(
                element(out.context, ty, position),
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
}

/// A core pointer to the root of `lvalue`, which is at `address`, for an access at the end of `route`.
pub(super) fn pointer_to_root(
    out: &mut Emitter,
    address: Data,
    lvalue: &Lvalue<'_>,
    route: &Route,
) -> Result<ValueId, Diagnostic> {
    let pointee = out.lift_type(lvalue.root_type)?;
    let align = root_alignment(out, lvalue, route)?.max(out.types.scalar_align(pointee));
    let is_coherent = lvalue.is_coherent
        || route.is_volatile
        || out
            .surroundings
            .buffer_types
            .get(lvalue.root_type)
            .is_coherent;
    let address = out.materialize(address)?;
    let ty = Pointer::new(AddressSpace::Device, pointee).ty(out.context);
    Ok(PointerAt::build(
        &mut out.builder,
        address,
        ty,
        align,
        is_coherent,
    ))
}

/// An access says how its own address is aligned. The root is too, as far as the distance between them is.
fn root_alignment(
    out: &mut Emitter,
    lvalue: &Lvalue<'_>,
    route: &Route,
) -> Result<u32, Diagnostic> {
    if !matches!(route.form, Form::Plain | Form::Stored(_)) {
        return Ok(1);
    }
    let distance = Distance::along(out, lvalue.root_type, route)?;
    let mut terms = u64::from(lvalue.align.max(1)) | distance.bytes;
    for step in distance.steps {
        terms |= step.stride;
    }
    Ok(1 << terms.trailing_zeros())
}

/// The value of a pointer, which only one that comes from an address has.
pub(crate) fn address_of(out: &mut Emitter, lvalue: &Lvalue<'_>) -> Result<ValueId, Diagnostic> {
    let Root::Address(root) = lvalue.root else {
        return Err(out.error(lacks(Feature::VariablePointers)));
    };
    let route = Route::follow(out, lvalue.root_type, &lvalue.indices)?;
    if !matches!(route.form, Form::Plain) {
        return Err(out.error(lacks(
            "the address of a row-major or strided matrix, or of an empty struct",
        )));
    }
    let distance = Distance::along(out, lvalue.root_type, &route)?;
    let mut address = out.materialize(root)?;
    if distance.bytes != 0 {
        address = out.apply_with(Binary::Add, address, distance.bytes.into())?;
    }
    for step in distance.steps {
        address = advance(out, address, step.index, step.stride)?;
    }
    Ok(address)
}

/// `address + index * stride`
pub(crate) fn advance(
    out: &mut Emitter,
    address: ValueId,
    index: Data,
    stride: u64,
) -> Result<ValueId, Diagnostic> {
    if index
        .number(out.context)
        .is_some_and(|number| number.bits() == 0)
    {
        return Ok(address);
    }
    // An index is signed, whatever its type says.
    let index = out.materialize(index)?;
    let signed = with_sign(out.shape(index)?.scalar, true);
    let index = out.convert(index, signed);
    let index = out.builder.convert(index, Scalar::U64);
    let bytes = out.apply_with(Binary::Mul, index, stride.into())?;
    Ok(out.apply(Binary::Add, &[address, bytes]))
}
