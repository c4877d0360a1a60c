//! Tint's `@workgroup_index` and `@global_invocation_index`, which core lacks, as arithmetic on other inputs.

use koine_core::attributes::{BuiltinValue, Io};
use koine_core::builtins::Binary;
use koine_core::ops::OverrideValue;
use koine_core::types::Scalar;
use koine_core::{Build, NewFunction};
use koine_ir::{Context, Text, Type, ValueId};
use rustc_hash::FxHashMap;

/// The position in the whole grid, as one number.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum GridIndex {
    Workgroup,
    Invocation,
}

/// The size of a workgroup in one dimension.
#[derive(Clone, Copy)]
pub(super) enum Extent {
    Fixed(u32),
    Override(Text, Type),
}

/// The parameters of an entry point that are builtin inputs.
pub(super) type BuiltinInputs = FxHashMap<BuiltinValue, ValueId>;

impl GridIndex {
    /// Computes `x + width * (y + height * z)`, from the `inputs` or from new ones.
    pub(super) fn compute(
        self,
        context: &Context,
        entry: &mut NewFunction<'_>,
        inputs: &mut BuiltinInputs,
        size: [Extent; 3],
    ) -> ValueId {
        let position = match self {
            Self::Workgroup => BuiltinValue::WorkgroupId,
            Self::Invocation => BuiltinValue::GlobalInvocationId,
        };
        let position = input(context, entry, inputs, position);
        let groups = input(context, entry, inputs, BuiltinValue::NumWorkgroups);
        let builder = &mut entry.builder();
        let mut index = builder.element(position, 2);
        for axis in [1, 0] {
            let mut extent = builder.element(groups, axis);
            if self == Self::Invocation {
                let invocations = match size[axis as usize] {
                    Extent::Fixed(count) => builder.constant(count),
                    Extent::Override(name, ty) => OverrideValue::build(builder, ty, name),
                };
                let invocations = builder.convert(invocations, Scalar::U32);
                extent = builder.apply(Binary::Mul, extent, invocations);
            }
            let before = builder.apply(Binary::Mul, index, extent);
            let own = builder.element(position, axis);
            index = builder.apply(Binary::Add, before, own);
        }
        index
    }
}

/// The parameter for `builtin`, which is added if there is none.
fn input(
    context: &Context,
    entry: &mut NewFunction<'_>,
    inputs: &mut BuiltinInputs,
    builtin: BuiltinValue,
) -> ValueId {
    if let Some(&known) = inputs.get(&builtin) {
        return known;
    }
    let ty = Scalar::U32.lanes(3).ty(context);
    let added = entry.parameter(None, ty, Some(Io::builtin(builtin)));
    inputs.insert(builtin, added);
    added
}
