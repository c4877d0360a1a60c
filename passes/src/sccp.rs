//! Sparse conditional constant propagation: finds the values that are constant on every path that
//! control can take, through branches, regions and calls.

use crate::tables::for_each_table;
use koine_ir::analysis::{Facts, SparseAnalysis};
use koine_ir::definition::{Effects, Folded, Traits};
use koine_ir::transform::{Pass, Rewriter};
use koine_ir::{Attr, InsertPoint, Op, OpName, Value, ValueId};
use smallvec::SmallVec;

/// `--sccp`
pub static SCCP: Pass = Pass::new(
    "sccp",
    "Replaces the values that are always the same constant, across branches and calls.",
    |module, _| {
        let on_other = |body: &mut Rewriter<'_>| {
            propagate_constants(body);
        };
        for_each_table(
            module,
            |table, outside| {
                let graph = outside.call_graph(table);
                let facts = Facts::of_functions(&Constants, table.context(), table.body(), &graph);
                let functions: Vec<_> = graph
                    .functions()
                    .iter()
                    .map(|function| function.op)
                    .collect();
                table.for_each_inner(&functions, |index, function| {
                    replace_constants(function, &facts[index])
                });
                Ok(())
            },
            on_other,
        )
    },
)
.group(crate::GROUP);

/// Does what [`SCCP`] does to one body, without following its calls. Says whether anything changed.
pub fn propagate_constants(rewriter: &mut Rewriter<'_>) -> bool {
    let Some(owner) = rewriter.owner() else {
        return false;
    };
    let facts = Facts::of_body(&Constants, owner, rewriter.body());
    replace_constants(rewriter, &facts)
}

#[derive(Clone, Copy, PartialEq)]
struct Known {
    value: Attr,
    /// An op that gave it, whose dialect can build it.
    source: OpName,
}

/// The fact of a value is `None` if it varies.
struct Constants;

impl SparseAnalysis for Constants {
    type Fact = Option<Known>;

    fn anything(&self, _: Value<'_>) -> Self::Fact {
        None
    }

    fn join(&self, first: &Self::Fact, second: &Self::Fact) -> Self::Fact {
        if self.constant(first) == self.constant(second) {
            *first
        } else {
            None
        }
    }

    fn transfer(&self, op: Op<'_>, operands: &[Self::Fact], results: &mut Vec<Self::Fact>) {
        let source = op.op_name();
        if let Some(value) = op.result(0).constant() {
            return results.push(Some(Known { value, source }));
        }
        let constants: SmallVec<[_; 4]> = operands.iter().map(|fact| self.constant(fact)).collect();
        for folded in op.fold_given(&constants).into_iter().flatten() {
            let result = op.result(results.len());
            results.push(match folded {
                Folded::Constant(value) => Some(Known { value, source }),
                // The op is not looked at again when the fact of any other value changes.
                Folded::Value(same) => {
                    let is_same =
                        |operand: Value<'_>| operand.id() == same && operand.ty() == result.ty();
                    op.operands()
                        .position(is_same)
                        .and_then(|index| operands[index])
                }
            });
        }
    }

    fn constant(&self, fact: &Self::Fact) -> Option<Attr> {
        Some((*fact)?.value)
    }
}

fn replace_constants(rewriter: &mut Rewriter<'_>, facts: &Facts<Option<Known>>) -> bool {
    let mut has_changed = false;
    for id in rewriter.ops() {
        let op = rewriter.op(id);
        let is_constant = op.has(Traits::CONSTANT);
        if op.previous().is_none()
            && let Some(block) = op.block().map(|block| block.id())
        {
            let arguments: SmallVec<[_; 4]> = rewriter.block(block).arguments().ids().collect();
            // A fixed block may have no room, as when it must hold only its terminator.
            let holder = rewriter.op(id).parent().filter(has_fixed_blocks_inline);
            match holder.map(Op::id) {
                Some(holder) => rewriter.before(holder),
                None => rewriter.at(InsertPoint::Start(block)),
            };
            has_changed |= replace_each(rewriter, &arguments, facts);
        }
        let results: SmallVec<[_; 4]> = rewriter.op(id).results().ids().collect();
        rewriter.before(id);
        if !is_constant && replace_each(rewriter, &results, facts) {
            has_changed = true;
            let op = rewriter.op(id);
            let is_plain =
                op.effects() == Effects::PURE && op.regions().len() == 0 && op.next().is_some();
            if is_plain && !op.results().any(Value::is_used) {
                rewriter.erase(id);
            }
        }
    }
    has_changed
}

fn has_fixed_blocks_inline(op: &Op<'_>) -> bool {
    op.has(Traits::FIXED_BLOCKS) && !op.has(Traits::ISOLATED)
}

fn replace_each(
    rewriter: &mut Rewriter<'_>,
    values: &[ValueId],
    facts: &Facts<Option<Known>>,
) -> bool {
    let context = rewriter.context();
    let mut has_replaced = false;
    for &id in values {
        let value = rewriter.value(id);
        if let Some(Some(known)) = facts.get(id)
            && value.is_used()
            && let Some(dialect) = context.registry().dialect(known.source.dialect(context))
        {
            let ty = value.ty();
            let location = value.location();
            if let Some(constant) =
                dialect.build_constant(rewriter.set_location(location), known.value, ty)
            {
                rewriter.replace_uses(id, constant);
                has_replaced = true;
            }
        }
    }
    has_replaced
}
