//! How a map numbers its inputs when values stand in place of its variables, as in `[%j, %i + %j]`.
//!
//! Reading such text makes each value one input, in the order of first use. An op whose map numbers them otherwise
//! is printed in the generic form, until `--canonicalize` renumbers them.

use koine_ir::affine::{AffineExpr, AffineMap};
use koine_ir::declare::Key;
use koine_ir::transform::Rewriter;
use koine_ir::{Op, OpId, ValueId, Values};
use rustc_hash::{FxHashMap, FxHashSet};

/// Where the value for `expr` is among the inputs of `map`, if it is a dimension or a symbol.
pub(super) fn input_position(map: &AffineMap, expr: &AffineExpr) -> Option<usize> {
    match *expr {
        AffineExpr::Symbol(position) => Some(map.dimensions as usize + position as usize),
        _ => expr.as_dimension(),
    }
}

/// The positions of the inputs that `map` uses, each once, in the order of first use.
pub(super) fn used_inputs(map: &AffineMap) -> Vec<usize> {
    let mut seen = FxHashSet::default();
    let mut used = Vec::new();
    for result in &map.results {
        result.walk(&mut |part| {
            if let Some(position) = input_position(map, part)
                && seen.insert(position)
            {
                used.push(position);
            }
        });
    }
    used
}

/// Whether `map` uses all its dimensions in their order, and likewise its symbols.
pub(super) fn uses_inputs_in_order(map: &AffineMap) -> bool {
    let mut used = used_inputs(map);
    used.sort_by_key(|&position| position >= map.dimensions as usize);
    used.into_iter().eq(0..map.input_count())
}

pub(super) fn are_distinct(values: impl IntoIterator<Item = ValueId>) -> bool {
    let mut seen = FxHashSet::default();
    values.into_iter().all(|value| seen.insert(value))
}

/// Whether reading the subscripts that `map` and `inputs` are printed as gives them again.
pub(super) fn is_numbered_as_read(map: &AffineMap, inputs: &Values<'_>) -> bool {
    uses_inputs_in_order(map) && are_distinct(inputs.clone().ids())
}

/// The same of the map of `op` under `key`, whose inputs are the operands from `first` on.
pub(super) fn has_subscripts_as_read(op: Op<'_>, key: Key<AffineMap>, first: usize) -> bool {
    let inputs = op.operands().slice(first..usize::MAX);
    key.read(op)
        .is_some_and(|map| is_numbered_as_read(&map, &inputs))
}

/// The inputs of a new map, in the order in which they are asked for.
#[derive(Default)]
struct Numbering {
    dimensions: Vec<ValueId>,
    symbols: Vec<ValueId>,
    variables: FxHashMap<ValueId, AffineExpr>,
}

impl Numbering {
    fn variable_of(&mut self, value: ValueId, is_symbol: bool) -> AffineExpr {
        if let Some(variable) = self.variables.get(&value) {
            return variable.clone();
        }
        let variable = if is_symbol {
            self.symbols.push(value);
            AffineExpr::Symbol(self.symbols.len() as u32 - 1)
        } else {
            self.dimensions.push(value);
            AffineExpr::Dimension(self.dimensions.len() as u32 - 1)
        };
        self.variables.insert(value, variable.clone());
        variable
    }
}

/// Numbers as reading would the map of `op` under `key`, whose inputs start at operand `first`.
pub(super) fn renumber(
    rewriter: &mut Rewriter<'_>,
    op: OpId,
    key: Key<AffineMap>,
    first: usize,
) -> Option<()> {
    let map = key.read(rewriter.op(op))?;
    let end = first + map.input_count();
    if is_numbered_as_read(&map, &rewriter.op(op).operands().slice(first..end)) {
        return None;
    }
    let operands = rewriter.operands(op);
    let inputs = operands.get(first..end)?;
    // A value that is both becomes a symbol, which may stand wherever a dimension may.
    let symbols: FxHashSet<ValueId> = inputs[map.dimensions as usize..].iter().copied().collect();
    let mut numbering = Numbering::default();
    let mut results = Vec::new();
    for result in &map.results {
        results.push(result.substituted(&mut |variable| {
            let position = input_position(&map, variable).expect("only variables are replaced");
            let value = inputs[position];
            numbering.variable_of(value, symbols.contains(&value))
        }));
    }
    let renumbered = AffineMap {
        dimensions: numbering.dimensions.len() as u32,
        symbols: numbering.symbols.len() as u32,
        results: results.into(),
    };
    let new_operands = [
        &operands[..first],
        &numbering.dimensions[..],
        &numbering.symbols[..],
        &operands[end..],
    ];
    key.set(rewriter, op, renumbered);
    rewriter.set_operands(op, &new_operands.concat());
    Some(())
}
