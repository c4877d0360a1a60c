//! Runs a compute entry point. The invocations of a workgroup take turns from barrier to barrier.

use super::Datum;
use super::invocation::Invocation;
use super::world::World;
use crate::attributes::{BuiltinValue, Io};
use crate::ops::{Func, InterfaceValue, WorkgroupExtent};
use koine_ir::{Context, Diagnostic, Type};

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
    let count = size.into_iter().fold(1, u32::saturating_mul);
    entry.require(
        count <= INVOCATIONS,
        format_args!("has more than {INVOCATIONS} invocations in a workgroup"),
    )?;
    let inputs = entry.inputs();
    for workgroup in grid(workgroups) {
        let mut invocations = Vec::new();
        for local in grid(size) {
            let position = Position {
                workgroups,
                size,
                workgroup,
                local,
            };
            let arguments = arguments(entry, &inputs, position)?;
            invocations.push(Invocation::new(world, entry, arguments, position)?);
        }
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
    let Some((first, others)) = invocations.split_first_mut() else {
        return Ok(false);
    };
    let expected = first.run(world)?;
    for invocation in others {
        let stop = invocation.run(world)?;
        if stop != expected
            && let Some(barrier) = stop.or(expected)
        {
            return Err(barrier.error("is not reached by every invocation of the workgroup"));
        }
    }
    Ok(expected.is_some())
}

fn arguments(
    entry: Func<'_>,
    inputs: &[InterfaceValue],
    position: Position,
) -> Result<Vec<Datum>, Diagnostic> {
    let mut arguments = Vec::new();
    for parts in inputs.chunk_by(|a, b| a.position == b.position) {
        let mut values = Vec::new();
        for part in parts {
            let Some(value) = position.input(entry.context(), part.io, part.ty) else {
                return Err(entry.error(format_args!(
                    "has an input in parameter {} that cannot be interpreted",
                    part.position
                )));
            };
            values.push(value);
        }
        if parts[0].member.is_some() {
            arguments.push(values.into_iter().collect());
        } else {
            arguments.extend(values);
        }
    }
    Ok(arguments)
}

impl Position {
    /// That of the only invocation of a dispatch.
    pub(super) const ALONE: Self = Self {
        workgroups: [1; 3],
        size: [1; 3],
        workgroup: [0; 3],
        local: [0; 3],
    };

    /// The value of an input, if it is a builtin of the compute stage and has the right type.
    pub(super) fn input(self, context: &Context, io: Option<Io>, ty: Type) -> Option<Datum> {
        let value = self.builtin(io?.builtin?)?;
        if value.fits(context, ty) {
            Some(value)
        } else {
            None
        }
    }

    /// Each invocation is a subgroup of its own.
    fn builtin(self, builtin: BuiltinValue) -> Option<Datum> {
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
