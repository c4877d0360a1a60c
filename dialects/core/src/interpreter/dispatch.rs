//! Runs a compute entry point. The invocations of a workgroup take turns from barrier to barrier.

use super::Datum;
use super::invocation::Invocation;
use super::world::World;
use crate::attributes::BuiltinValue;
use crate::ops::{Func, InterfaceValue, WorkgroupExtent};
use koine_ir::{Diagnostic, Op};

/// Where an invocation stands.
#[derive(Clone, Copy)]
pub(super) struct Position {
    workgroups: [u32; 3],
    size: [u32; 3],
    workgroup: [u32; 3],
    local: [u32; 3],
}

pub(super) fn run<'a>(
    world: &mut World<'_, 'a>,
    entry: Func<'a>,
    workgroups: [u32; 3],
) -> Result<(), Diagnostic> {
    let extents = entry
        .workgroup_size()
        .ok_or_else(|| entry.error("is not a compute entry point"))?;
    let mut size = [1; 3];
    for (size, extent) in size.iter_mut().zip(extents) {
        *size = match extent {
            WorkgroupExtent::Fixed(size) => size,
            WorkgroupExtent::Override(name) => world.extent(*entry, name)?,
        };
    }
    let count = size
        .iter()
        .try_fold(1_u32, |count, &extent| count.checked_mul(extent))
        .filter(|&count| count <= INVOCATIONS);
    entry.require(
        count.is_some(),
        format_args!("has more than {INVOCATIONS} invocations in a workgroup"),
    )?;
    let inputs = entry.inputs();
    for workgroup in grid(workgroups) {
        let start = |local| {
            let position = Position {
                workgroups,
                size,
                workgroup,
                local,
            };
            Invocation::new(world, entry, arguments(entry, &inputs, position)?, position)
        };
        let mut invocations: Vec<_> = grid(size).map(start).collect::<Result<_, Diagnostic>>()?;
        while run_to_barrier(world, &mut invocations)? {}
        for address in std::mem::take(&mut world.workgroup).into_values() {
            world.memory.release(address);
        }
    }
    Ok(())
}

/// The most invocations that one workgroup may have. Devices allow about 1,024.
const INVOCATIONS: u32 = 1 << 16;

/// Every point, with x changing fastest.
fn grid([width, height, depth]: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    let depth = if width == 0 || height == 0 { 0 } else { depth };
    (0..depth).flat_map(move |z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z])))
}

/// Whether the invocations stopped at a barrier, rather than at their end.
fn run_to_barrier<'a>(
    world: &mut World<'_, 'a>,
    invocations: &mut [Invocation<'a>],
) -> Result<bool, Diagnostic> {
    let mut first: Option<Option<Op<'a>>> = None;
    for invocation in invocations {
        let stop = invocation.run(world)?;
        let expected = *first.get_or_insert(stop);
        if let Some(barrier) = stop.or(expected).filter(|_| stop != expected) {
            return Err(barrier.error("is not reached by every invocation of the workgroup"));
        }
    }
    Ok(first.flatten().is_some())
}

fn arguments(
    entry: Func<'_>,
    inputs: &[InterfaceValue],
    position: Position,
) -> Result<Vec<Datum>, Diagnostic> {
    let value = |input: &InterfaceValue| {
        let value = input
            .io
            .and_then(|io| position.builtin(io.builtin?))
            .filter(|value| value.fits(entry.context(), input.ty));
        value.ok_or_else(|| {
            entry.error(format_args!(
                "has an input in parameter {} that cannot be interpreted",
                input.position
            ))
        })
    };
    let parameter = |parts: &[InterfaceValue]| {
        if parts[0].member.is_some() {
            parts.iter().map(value).collect()
        } else {
            value(&parts[0])
        }
    };
    inputs
        .chunk_by(|a, b| a.position == b.position)
        .map(parameter)
        .collect()
}

impl Position {
    /// That of the only invocation of a dispatch.
    pub(super) const ALONE: Self = Self {
        workgroups: [1; 3],
        size: [1; 3],
        workgroup: [0; 3],
        local: [0; 3],
    };

    /// Each invocation is a subgroup of its own.
    pub(super) fn builtin(self, builtin: BuiltinValue) -> Option<Datum> {
        let Self {
            workgroups,
            size,
            workgroup,
            local,
        } = self;
        Some(match builtin {
            BuiltinValue::LocalInvocationId => local.into_iter().collect(),
            BuiltinValue::LocalInvocationIndex | BuiltinValue::SubgroupId => {
                (local[0] + size[0] * (local[1] + size[1] * local[2])).into()
            }
            BuiltinValue::GlobalInvocationId => (0..3)
                .map(|axis| {
                    workgroup[axis]
                        .wrapping_mul(size[axis])
                        .wrapping_add(local[axis])
                })
                .collect(),
            BuiltinValue::WorkgroupId => workgroup.into_iter().collect(),
            BuiltinValue::NumWorkgroups => workgroups.into_iter().collect(),
            BuiltinValue::NumSubgroups => size.into_iter().product::<u32>().into(),
            BuiltinValue::SubgroupSize => 1_u32.into(),
            BuiltinValue::SubgroupInvocationId => 0_u32.into(),
            _ => return None,
        })
    }
}
