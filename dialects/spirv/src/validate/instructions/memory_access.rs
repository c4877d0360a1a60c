//! The flags of an access to memory, and their parameters.

use super::scopes::check_memory_scope;
use crate::grammar::{MemoryAccess, StorageClass};
use crate::validate::facts::Ty;
use crate::validate::findings::Result;
use crate::validate::site::Site;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Read,
    Write,
    Both,
}

/// Where other invocations can see an access.
const SHARED_CLASSES: [StorageClass; 8] = [
    StorageClass::Uniform,
    StorageClass::Workgroup,
    StorageClass::CrossWorkgroup,
    StorageClass::Generic,
    StorageClass::Image,
    StorageClass::StorageBuffer,
    StorageClass::PhysicalStorageBuffer,
    StorageClass::TaskPayloadWorkgroupEXT,
];

/// One access through a pointer.
#[derive(Clone, Copy)]
pub(super) struct Access<'s> {
    pub(super) direction: Direction,
    pub(super) pointer: Ty<'s>,
    /// The type of what is moved, where the instruction's alignment must suit that.
    pub(super) data: Option<Ty<'s>>,
}

/// Checks the flags that `words` start with, if there are any, and returns the words after their parameters.
#[inline]
pub(super) fn check<'w>(
    site: &mut Site<'_>,
    access: Access<'_>,
    words: &'w [u32],
) -> Result<&'w [u32]> {
    let class = access.pointer.storage_class();
    let is_physical = class == Some(StorageClass::PhysicalStorageBuffer);
    let flags = MemoryAccess(words.first().copied().unwrap_or(0));
    if is_physical && access.data.is_some() && !flags.contains(MemoryAccess::Aligned) {
        return Err(site
            .violation("needs `Aligned` to access `PhysicalStorageBuffer`")
            .with_help("add it, as in `[\"Aligned\", 4]`"));
    }
    let Some((_, rest)) = words.split_first() else {
        return Ok(words);
    };
    let mut parameters = rest.iter();
    if flags.contains(MemoryAccess::Aligned) {
        let alignment = parameters.next().copied().unwrap_or(0);
        site.require(
            alignment.is_power_of_two(),
            "needs its alignment to be a power of two",
        )?;
        if let (true, Some(data)) = (is_physical, access.data) {
            let least = data.largest_scalar();
            site.require(
                alignment >= least,
                format_args!(
                    "needs an alignment of at least {least}, the size of its largest scalar"
                ),
            )?;
        }
    }
    for (flag, wrong_way) in [
        (MemoryAccess::MakePointerAvailable, Direction::Read),
        (MemoryAccess::MakePointerVisible, Direction::Write),
    ] {
        if flags.contains(flag) {
            let verb = if wrong_way == Direction::Read {
                "reads"
            } else {
                "writes"
            };
            site.require(
                access.direction != wrong_way,
                format_args!("cannot have `{flag:?}` where it {verb}"),
            )?;
            site.require(
                flags.contains(MemoryAccess::NonPrivatePointer),
                format_args!("needs `NonPrivatePointer` with `{flag:?}`"),
            )?;
            check_memory_scope(site, parameters.next().copied().unwrap_or(0))?;
        }
    }
    if flags.contains(MemoryAccess::NonPrivatePointer) {
        let is_shared = class.is_some_and(|class| SHARED_CLASSES.contains(&class));
        site.require(
            is_shared,
            format_args!("cannot have `NonPrivatePointer` on {}", access.pointer),
        )?;
    }
    Ok(rest
        .get(MemoryAccess::ROWS.parameters(flags.0).count()..)
        .unwrap_or_default())
}
