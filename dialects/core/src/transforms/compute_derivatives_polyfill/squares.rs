//! Numbers the invocations of a workgroup anew, within each pair of rows, so that four in a row are a square.

use crate::attributes::{BuiltinValue, DerivativeGroup};
use crate::builtins::Binary;
use crate::ops::{
    AddressOf, CoreModule, Func, Global, Load, LoadElement, Override, OverrideValue,
    WorkgroupExtent,
};
use crate::transforms::support::Symbols;
use crate::types::Scalar;
use crate::{Build, References};
use koine_ir::{Builder, Diagnostic, Op, OpId, Text, Type, ValueId};
use rustc_hash::FxHashMap;

/// The number of invocations in a row of the workgroup.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Width {
    Fixed(u32),
    Override(Text, Type),
}

/// A load of an invocation's id or index that must give its new one.
pub(super) struct Read {
    function: OpId,
    load: OpId,
    width: Width,
}

/// The loads that the entry points that want squares reach.
pub(super) fn reads(
    module: CoreModule<'_>,
    references: &References<'_>,
) -> Result<Vec<Read>, Diagnostic> {
    let mut reads = Vec::new();
    let mut widths = FxHashMap::default();
    for entry in module.entry_points() {
        let width = width_for_squares(entry, references);
        let reached = references.reachable_from(entry.sym_name());
        for function in reached.into_iter().filter_map(Func::of) {
            let earlier = widths.insert(function.id(), width);
            // A function that no entry point has reached yet numbers its invocations as the target does.
            if earlier.flatten() == width {
                continue;
            }
            for user in position_users(function, references) {
                user.require(
                    earlier.is_none(),
                    "is shared by entry points that form their quads in different ways",
                )?;
                user.require(
                    user.is(Load::DEF) || user.is(LoadElement::DEF),
                    "must load the invocation's position",
                )?;
                if let Some(width) = width {
                    reads.push(Read {
                        function: function.id(),
                        load: user.id(),
                        width,
                    });
                }
            }
        }
    }
    Ok(reads)
}

fn width_for_squares(entry: Func<'_>, references: &References<'_>) -> Option<Width> {
    if DerivativeGroup::of(entry) != Some(DerivativeGroup::Quads) {
        return None;
    }
    Some(match entry.workgroup_size()?[0] {
        WorkgroupExtent::Fixed(width) => Width::Fixed(width),
        WorkgroupExtent::Override(name) => {
            Width::Override(name, Override::of(references.symbol(name)?)?.value_type())
        }
    })
}

/// The ops that use a pointer to the invocation's id or index.
fn position_users<'a>(function: Func<'a>, references: &References<'_>) -> Vec<Op<'a>> {
    use BuiltinValue::{GlobalInvocationId, LocalInvocationId, LocalInvocationIndex};
    let mut users = Vec::new();
    function.walk(&mut |op| {
        if let Some(address) = AddressOf::of(op)
            && let Some(global) = references.symbol(address.global()).and_then(Global::of)
            && let Some(io) = global.io()
            && let Some(GlobalInvocationId | LocalInvocationId | LocalInvocationIndex) = io.builtin
        {
            users.extend(op.result(0).users());
        }
    });
    users
}

impl Read {
    pub(super) fn renumber(self, symbols: &mut Symbols<'_>) {
        let mut function = symbols.edit(self.function);
        let operands = function.operands(self.load);
        function.before(self.load);
        let width = match self.width {
            Width::Fixed(width) => function.constant(width),
            Width::Override(name, ty) => {
                let width = OverrideValue::build(&mut function, ty, name);
                function.convert(width, Scalar::U32)
            }
        };
        let old = function.load(operands[0]);
        let is_index = function.shape(old).lanes == 1;
        let new = if is_index {
            new_index(&mut function, old, width)
        } else {
            new_id(&mut function, old, width)
        };
        let value = function.access(new, &operands[1..]);
        function.replace(self.load, [value]);
    }
}

/// The new column, and the new row of the two, for the invocation that is `place` into its pair of rows.
fn in_squares(builder: &mut Builder<'_>, place: ValueId) -> [ValueId; 2] {
    let square = builder.apply_int(Binary::Shr, place, 2);
    let left = builder.apply_int(Binary::Shl, square, 1);
    let is_right = builder.apply_int(Binary::And, place, 1);
    let half = builder.apply_int(Binary::Shr, place, 1);
    [
        builder.apply(Binary::Or, left, is_right),
        builder.apply_int(Binary::And, half, 1),
    ]
}

/// `row * width + column`
fn place_in_pair(
    builder: &mut Builder<'_>,
    [column, row]: [ValueId; 2],
    width: ValueId,
) -> ValueId {
    let before = builder.apply(Binary::Mul, row, width);
    builder.apply(Binary::Add, before, column)
}

/// `whole - old + new`
fn exchange(builder: &mut Builder<'_>, whole: ValueId, old: ValueId, new: ValueId) -> ValueId {
    let start = builder.apply(Binary::Sub, whole, old);
    builder.apply(Binary::Add, start, new)
}

fn new_index(builder: &mut Builder<'_>, index: ValueId, width: ValueId) -> ValueId {
    let pair = builder.apply_int(Binary::Shl, width, 1);
    let old = builder.apply(Binary::Rem, index, pair);
    let position = in_squares(builder, old);
    let new = place_in_pair(builder, position, width);
    exchange(builder, index, old, new)
}

/// A workgroup starts at a multiple of its even size, so this serves the global id as well as the local one.
fn new_id(builder: &mut Builder<'_>, id: ValueId, width: ValueId) -> ValueId {
    let [x, y, z] = [0, 1, 2].map(|axis| builder.element(id, axis));
    let column = builder.apply(Binary::Rem, x, width);
    let row = builder.apply_int(Binary::And, y, 1);
    let place = place_in_pair(builder, [column, row], width);
    let [new_column, new_row] = in_squares(builder, place);
    let x = exchange(builder, x, column, new_column);
    let y = exchange(builder, y, row, new_row);
    builder.construct(builder.type_of(id), &[x, y, z])
}
