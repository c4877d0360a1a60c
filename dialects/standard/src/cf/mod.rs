//! The cf dialect: branches between blocks.

mod switch;

pub use switch::{Case, Switch};

use crate::common::constraints::I1;
use koine_ir::declare::DenseArray;
use koine_ir::interfaces::BranchLike;
use koine_ir::transform::Rewriter;
use koine_ir::{Attr, BlockId, Diagnostic, OpId, Text, ValueId, dialect, ops};

dialect! {
    /// Branches between the blocks of a region.
    pub DIALECT = "cf" { ops(Br, CondBr, Switch, Assert), constants(crate::arith::build_constant), open() }
}

ops! {
    /// Goes to a block, and gives it its arguments.
    pub Br = "cf.br"(variadic arguments) {
        successors(target),
        traits(TERMINATOR),
        effects(PURE),
        format("$target (`(` $arguments^ `:` type($arguments) `)`)? attr-dict"),
        implements(BranchLike::JUMP),
    }

    /// Goes to its first block if the condition is true, and otherwise to its second. The weights say how likely each is.
    pub CondBr = "cf.cond_br"(condition: I1, variadic true_arguments, variadic false_arguments) {
        properties(branch_weights: Option<DenseArray<i32>>),
        successors(true_target, false_target),
        traits(TERMINATOR),
        effects(PURE),
        format("$condition (`weights` `(` $branch_weights^ `)`)? `,`
                $true_target (`(` $true_arguments^ `:` type($true_arguments) `)`)? `,`
                $false_target (`(` $false_arguments^ `:` type($false_arguments) `)`)? attr-dict"),
        verify_types(verify_weights),
        implements(BranchLike::CONDITIONAL),
        rewrite(take_known_branch),
    }

    /// Ends the program with a message, unless the condition is true.
    pub Assert = "cf.assert"(condition: I1) {
        properties(message as "msg": Text),
        effects(WRITE),
        format("$condition `,` $msg attr-dict"),
        rewrite(erase_true_assertion),
    }
}

fn verify_weights(op: CondBr<'_>) -> Result<(), Diagnostic> {
    let weights = op.branch_weights().unwrap_or_default();
    let is_usable = weights.len() == 2 && weights != [0, 0];
    op.require(
        weights.is_empty() || is_usable,
        "needs two weights, which are not both 0",
    )
}

/// Replaces a branch by one that always goes to `target`.
fn replace_by_jump(
    rewriter: &mut Rewriter<'_>,
    branch: OpId,
    target: BlockId,
    arguments: &[ValueId],
) {
    Br::build(rewriter, arguments, target);
    rewriter.erase(branch);
}

fn take_known_branch(rewriter: &mut Rewriter<'_>, id: OpId) -> Option<()> {
    let op = CondBr::of(rewriter.op(id))?;
    let are_alike =
        op.true_target() == op.false_target() && op.true_arguments().eq(op.false_arguments());
    if are_alike || op.condition().constant()?.as_bool()? {
        let arguments: Vec<ValueId> = op.true_arguments().ids().collect();
        let target = op.true_target().id();
        replace_by_jump(rewriter, id, target, &arguments);
    } else {
        let arguments: Vec<ValueId> = op.false_arguments().ids().collect();
        let target = op.false_target().id();
        replace_by_jump(rewriter, id, target, &arguments);
    }
    Some(())
}

fn erase_true_assertion(rewriter: &mut Rewriter<'_>, id: OpId) -> Option<()> {
    if Assert::of(rewriter.op(id))?.condition().constant()? != Attr::TRUE {
        return None;
    }
    rewriter.erase(id);
    Some(())
}
