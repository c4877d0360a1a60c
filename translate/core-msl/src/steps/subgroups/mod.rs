//! The subgroup functions that Metal lacks or defines otherwise, and that need to know their lane or their stage.
//!
//! This runs before the inputs of entry points are settled, since it may add two.

mod clusters;
mod vertices;

use crate::input::portable_module;
use crate::metal_ops::Metal;
use koine_core::attributes::{BuiltinValue, Capabilities, Io};
use koine_core::builtins::{Barrier, Builtin, Subgroup};
use koine_core::ops::{Constant, OverrideValue};
use koine_core::transforms::support::{Symbols, allow};
use koine_core::types::{AddressSpace, Pointer, Scalar};
use koine_core::{Build, NewGlobal};
use koine_ir::definition::OpDef;
use koine_ir::transform::{Pass, PassOptions, Rewriter, for_each_function};
use koine_ir::{Builder, Diagnostic, Location, Module, Op, OpId, Type, Value, ValueId};
use koine_msl::Function;
use koine_msl::ops::Cast;

pub(crate) static PASS: Pass = Pass::new("msl-subgroups", "Masks ballots, spells out clusters and shuffles whose distance varies, and makes each vertex a subgroup of its own.", run).hidden();

fn needs_subgroup(op: Op<'_>) -> bool {
    op.def().is_some_and(is_of_subgroups)
}

fn is_of_subgroups(def: &OpDef) -> bool {
    matches!(
        Builtin::defined_by(def),
        Some(Builtin::Subgroup(_) | Builtin::Barrier(Barrier::Subgroup))
    )
}

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    allow(module, Capabilities::IO_VARIABLES)?;
    let found = portable_module(module)?;
    if !found.may_have(is_of_subgroups) || found.find_ops(needs_subgroup).is_empty() {
        return Ok(());
    }
    let of_vertices = vertices::functions(found)?;
    let location = found.location();
    let mut symbols = Symbols::of(module)?;
    let inputs = Inputs {
        lane: add_input(&mut symbols, location, BuiltinValue::SubgroupInvocationId),
        size: add_input(&mut symbols, location, BuiltinValue::SubgroupSize),
    };
    for_each_function(module, |function| {
        let name = function.owner().and_then(Op::symbol_name);
        let is_of_vertex = name.is_some_and(|name| of_vertices.contains(&name));
        for op in function.ops() {
            if is_of_vertex {
                vertices::rewrite(function, op)?;
            } else {
                inputs.rewrite(function, op)?;
            }
        }
        Ok(())
    })
}

/// The globals that give an invocation's place in its subgroup.
struct Inputs {
    lane: NewGlobal,
    size: NewGlobal,
}

fn add_input(symbols: &mut Symbols<'_>, location: Location, builtin: BuiltinValue) -> NewGlobal {
    let name = BuiltinValue::DEF
        .name_of(builtin.value())
        .unwrap_or_default();
    let pointer = Pointer::new(AddressSpace::In, Type::UI32);
    let mut global = NewGlobal::new(symbols.fresh_name(name), pointer);
    global.io = Some(Io::builtin(builtin));
    global.insert(symbols.at_end().set_location(location));
    global
}

fn is_same_in_all_lanes(value: Value<'_>) -> bool {
    Constant::defining(value).is_some() || OverrideValue::defining(value).is_some()
}

impl Inputs {
    fn rewrite(&self, function: &mut Rewriter<'_>, op: OpId) -> Result<(), Diagnostic> {
        let Some(kind) = Subgroup::of(function.op(op)) else {
            return Ok(());
        };
        let operands = function.operands(op);
        let has_uniform_distance = operands
            .get(1)
            .is_some_and(|&second| is_same_in_all_lanes(function.value(second)));
        function.before(op);
        let value = match kind {
            Subgroup::Ballot => self.ballot(function, operands[0])?,
            Subgroup::ShuffleXor if !has_uniform_distance => {
                self.shuffle(function, Function::Xor, &operands)?
            }
            Subgroup::ShuffleUp if !has_uniform_distance => {
                self.shuffle(function, Function::Sub, &operands)?
            }
            Subgroup::ShuffleDown if !has_uniform_distance => {
                self.shuffle(function, Function::Add, &operands)?
            }
            _ => match kind.reduction() {
                Some(reduction) => {
                    clusters::reduce(function, self, reduction, operands[0], operands[1])
                }
                None => return Ok(()),
            },
        };
        function.replace(op, [value]);
        Ok(())
    }

    /// The bits of a vote above the size of the SIMD-group are undefined.
    fn ballot(&self, builder: &mut Builder<'_>, condition: ValueId) -> Result<ValueId, Diagnostic> {
        let context = builder.context();
        let vote = builder.call(Function::SimdBallot, &[condition])?;
        let all_bits = Cast::build(builder, vote, Scalar::U64.ty(context));

        let size = self.size.load(builder);
        let width = builder.constant(u64::BITS);
        let absent = builder.call(Function::Sub, &[width, size])?;
        let absent = builder.cast(absent, Scalar::U64);
        let ones = builder.splat_int(Scalar::U64.lanes(1), u64::MAX.into());
        let mask = builder.call(Function::Shr, &[ones, absent])?;
        let bits = builder.call(Function::And, &[all_bits, mask])?;

        let pair = Scalar::U32.lanes(2);
        let halves = [builder.bitcast(bits, pair), builder.splat_int(pair, 0)];
        Ok(builder.construct(Scalar::U32.lanes(4).ty(context), &halves))
    }

    /// Only `simd_shuffle` takes an operand that differs by lane. That must be a lane, so it wraps round.
    fn shuffle(
        &self,
        builder: &mut Builder<'_>,
        step: Function,
        operands: &[ValueId],
    ) -> Result<ValueId, Diagnostic> {
        let own = self.lane.load(builder);
        let other = builder.call(step, &[own, operands[1]])?;
        let size = self.size.load(builder);
        let last = builder.call_with(Function::Sub, size, 1)?;
        let source = builder.call(Function::And, &[other, last])?;
        Ok(builder.builtin(Subgroup::Shuffle, &[operands[0], source]))
    }
}
