//! Variables, inside functions and outside.

use crate::grammar::{Capability, Decoration, Dim, LinkageType, StorageClass, op};
use crate::validate::facts::{Contents, Ty, storage_class};
use crate::validate::findings::Result;
use crate::validate::shape::Shape;
use crate::validate::site::Site;

pub(super) fn check(site: &mut Site<'_>) -> Result {
    if !site.opcode().is_variable() {
        return Ok(());
    }
    let class = storage_class(site.inst);
    let data = site.facts.data_type(site.inst);
    let is_untyped = site.opcode() == op::UntypedVariableKHR;
    site.expect_result(Shape::Declared(if is_untyped {
        op::TypeUntypedPointerKHR
    } else {
        op::TypePointer
    }))?;
    site.require(
        site.result().storage_class() == Some(class),
        "needs the storage class of its type",
    )?;
    site.require(
        !matches!(
            class,
            StorageClass::Generic | StorageClass::PhysicalStorageBuffer
        ),
        format_args!("cannot have the storage class `{class:?}`"),
    )?;
    site.require(
        (class == StorageClass::Function) == (site.uses.function != 0),
        "needs the storage class `Function` inside a function, and only there",
    )?;
    if is_untyped {
        check_untyped(site, class, data)?;
    }
    let initializer = if is_untyped { 2 } else { 1 };
    if site.has_operand(initializer) {
        check_initialized(site, class)?;
        site.expect_same("its initializer", site.operand(initializer), data)?;
        site.require(
            site.facts.definition(site.word(initializer)).opcode != op::Undef,
            "needs a constant or a global variable as its initializer, not an `OpUndef`",
        )?;
    }
    let is_private = matches!(class, StorageClass::Function | StorageClass::Private);
    site.require(
        is_private || !data.contents().contains(Contents::COOPERATIVE_MATRIX),
        "can hold a cooperative matrix only in `Function` or `Private`",
    )?;
    if site.facts.is_logical()
        && let Some(held) = data.held_class()
    {
        check_held_pointer(site, held, is_private)?;
    }
    if data.contents().contains(Contents::BOOL) {
        check_held_bool(site, class, data)?;
    }
    if class == StorageClass::TileAttachmentQCOM {
        check_tile_attachment(site, data)?;
    }
    Ok(())
}

fn check_untyped(site: &Site<'_>, class: StorageClass, data: Ty<'_>) -> Result {
    if site.has_operand(1) {
        site.require(data.exists(), "needs a type as its `data_type`")?;
    } else {
        let needs_type = matches!(
            class,
            StorageClass::Function | StorageClass::Private | StorageClass::Workgroup
        );
        site.require(
            !needs_type,
            format_args!("needs a `data_type` in `{class:?}`"),
        )?;
    }
    Ok(())
}

fn check_initialized(site: &Site<'_>, class: StorageClass) -> Result {
    let linkage = site
        .facts
        .decoration(site.inst.id, None, Decoration::LinkageAttributes);
    let is_imported = linkage.and_then(<[u32]>::last) == Some(&LinkageType::Import.0);
    site.require(
        !is_imported,
        "is imported, so it cannot have an initializer",
    )?;
    let is_set_outside = matches!(
        class,
        StorageClass::TaskPayloadWorkgroupEXT | StorageClass::Input | StorageClass::PushConstant
    );
    site.require(
        !is_set_outside,
        format_args!("cannot have an initializer in `{class:?}`"),
    )
}

/// A boolean has no bits that anything outside the shader could read.
fn check_held_bool(site: &Site<'_>, class: StorageClass, data: Ty<'_>) -> Result {
    match class {
        StorageClass::Input | StorageClass::Output => {
            let is_built_in = |id| {
                let mut decorations = site.facts.decorations(id);
                decorations.any(|note| note.decoration() == Decoration::BuiltIn)
            };
            site.require(
                is_built_in(site.inst.id) || is_built_in(data.without_arrays().id),
                format_args!("can hold a boolean in `{class:?}` only as a built-in"),
            )
        }
        StorageClass::Uniform
        | StorageClass::StorageBuffer
        | StorageClass::PushConstant
        | StorageClass::ShaderRecordBufferKHR
        | StorageClass::AtomicCounter
        | StorageClass::Image => Err(site
            .violation(format_args!("cannot hold a boolean in `{class:?}`"))
            .with_help("hold an integer, and compare it with 0")),
        _ => Ok(()),
    }
}

fn check_held_pointer(site: &mut Site<'_>, held: StorageClass, is_private: bool) -> Result {
    let subject = "a variable that holds a pointer";
    match held {
        StorageClass::Workgroup => site.needs_capability(&[Capability::VariablePointers], subject),
        StorageClass::StorageBuffer => {
            site.needs_capability(&[Capability::VariablePointersStorageBuffer], subject)
        }
        _ => {
            return Err(site.violation(format_args!(
                "cannot hold a pointer into `{held:?}`, with logical addressing"
            )));
        }
    }
    site.require(
        is_private,
        "can hold a pointer only in `Function` or `Private`, with logical addressing",
    )
}

fn check_tile_attachment(site: &Site<'_>, data: Ty<'_>) -> Result {
    if data.opcode() == op::TypeImage {
        site.require(
            Dim(data.inst().word(1)) == Dim::Dim2D,
            "needs a 2D image in `TileAttachmentQCOM`",
        )?;
    }
    let is_bound = [Decoration::DescriptorSet, Decoration::Binding]
        .iter()
        .all(|&decoration| site.facts.is_decorated(site.inst.id, decoration));
    site.require(
        is_bound,
        "needs a `DescriptorSet` and a `Binding` in `TileAttachmentQCOM`",
    )
}
