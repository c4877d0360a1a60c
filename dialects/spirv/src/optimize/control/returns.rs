//! Gives a function one return, outside every construct, so that it can be inlined.
//!
//! The body goes inside a switch with only a default, and each return becomes a break. From inside
//! a loop or another switch, it sets a flag, and a test after each of those breaks further.

use super::Structure;
use super::branches::{Jump, end_of, replace_by_jump, retarget, undefined_jump};
use crate::families::slots::{holds_address, is_plain_data};
use crate::grammar::{SelectionControl, StorageClass};
use crate::ops::{
    BranchConditional, Constant, Load, Merges, Return, ReturnValue, Store, Switch, Variable,
};
use crate::types::Pointer;
use koine_ir::analysis::Dominance;
use koine_ir::syntax::function::signature;
use koine_ir::transform::Rewriter;
use koine_ir::{Attr, Block, BlockId, InsertPoint, Op, OpId, Type, Use, ValueId};
use rustc_hash::FxHashMap;

/// Leaves the function as it is if a pointer or a resource would have to be kept in a variable.
pub(in crate::optimize) fn merge_returns(function: &mut Rewriter<'_>, structure: &Structure) {
    let original = function.body().clone();
    if try_merging(function, structure).is_none() {
        *function.body_mut() = original;
    }
}

struct EarlyReturn {
    op: OpId,
    /// The header of the innermost loop or switch around it.
    breakable: Option<BlockId>,
}

fn try_merging(function: &mut Rewriter<'_>, structure: &Structure) -> Option<()> {
    let context = function.context();
    let entry = function.entry()?;
    let region = *function.body().roots().first()?;
    let result_type = signature(function.owner()?)?.1.first().copied();
    if result_type.is_some_and(|ty| !can_keep(function, ty)) {
        return None;
    }
    let mut returns = Vec::new();
    for &block in structure.order() {
        let end = end_of(function, block);
        if Return::of(end).is_some() || ReturnValue::of(end).is_some() {
            returns.push(EarlyReturn {
                op: end.id(),
                breakable: structure[block].breakable,
            });
        }
    }

    let location = function.owner()?.location();
    function.set_location(location);
    let result = result_type.map(|ty| add_variable(function, entry, ty));
    let flag = add_variable(function, entry, Type::I1);
    let no = Constant::build(function, Type::I1, Attr::bool(false));
    Store::build(function, flag, no, None, None);
    let exit = function.add_block(region, &[]);
    function.at(InsertPoint::End(exit));
    match result.zip(result_type) {
        Some((result, ty)) => {
            let value = Load::build(function, result, ty, None, None);
            ReturnValue::build(function, value)
        }
        None => Return::build(function),
    };

    let mut exits = Exits {
        structure,
        flag,
        exit,
        tests: FxHashMap::default(),
    };
    let mut targets = Vec::new();
    for early in &returns {
        targets.push(exits.break_target(function, early.breakable)?);
    }
    for (EarlyReturn { op, .. }, target) in returns.into_iter().zip(targets) {
        function.before(op);
        if let Some((result, value)) = result.zip(function.operands(op).pop()) {
            Store::build(function, result, value, None, None);
        }
        let yes = Constant::build(function, Type::I1, Attr::bool(true));
        Store::build(function, flag, yes, None, None);
        let jump = undefined_jump(function, target);
        replace_by_jump(function, op, &jump);
    }

    // What the entry holds runs whatever the path, so only its branch need be inside.
    let body = function.split_block(end_of(function, entry).id());
    function.at(InsertPoint::End(entry));
    let zero = Constant::build(function, Type::I32, Attr::integer(context, Type::I32, 0));
    let mut switch = function.start(Switch::DEF);
    switch.operand(zero).operands([]).successor(body);
    Switch::add_cases(&mut switch, Type::I32, &[]);
    let control = SelectionControl::None;
    Merges::Selection {
        merge: exit,
        control,
    }
    .add_to(&mut switch);
    function.insert(&mut switch);

    if exits.tests.is_empty() {
        Some(())
    } else {
        keep_bypassed_values(function, entry)
    }
}

fn can_keep(function: &Rewriter<'_>, ty: Type) -> bool {
    is_plain_data(function.context(), ty) && !holds_address(function.context(), ty)
}

/// New ops then go after it.
fn add_variable(function: &mut Rewriter<'_>, entry: BlockId, content: Type) -> ValueId {
    let ty = Pointer::new(content, StorageClass::Function).to_type(function.context());
    Variable::build(
        function.at(InsertPoint::Start(entry)),
        None,
        ty,
        StorageClass::Function,
    )
}

struct Exits<'s> {
    structure: &'s Structure,
    flag: ValueId,
    exit: BlockId,
    /// By header: the block that tests the flag, and has become its merge block.
    tests: FxHashMap<BlockId, BlockId>,
}

impl Exits<'_> {
    /// Where a return goes from directly inside the loop or switch of `header`.
    fn break_target(
        &mut self,
        function: &mut Rewriter<'_>,
        header: Option<BlockId>,
    ) -> Option<BlockId> {
        let around = std::iter::successors(header, |&header| self.structure[header].breakable);
        let untested: Vec<BlockId> = around
            .take_while(|header| !self.tests.contains_key(header))
            .collect();
        for &header in untested.iter().rev() {
            let test = self.add_test(function, header)?;
            self.tests.insert(header, test);
        }
        Some(header.map_or(self.exit, |header| self.tests[&header]))
    }

    fn add_test(&self, function: &mut Rewriter<'_>, header: BlockId) -> Option<BlockId> {
        let branch = end_of(function, header).id();
        let merge = Merges::of(function.op(branch))?.merge_block();
        let types: Vec<Type> = function.block(merge).arguments().types().collect();
        if self.structure[merge].continue_of.is_some()
            || !types.iter().all(|&ty| can_keep(function, ty))
        {
            return None;
        }
        let region = function.block(merge).region()?.id();
        let test = function.before(branch).add_block(region, &types);
        retarget(function, branch, merge, test);
        for from in &self.structure[merge].predecessors {
            // The merge block may itself start a loop, and keeps the edge that leads back.
            if !self.structure.is_back_edge(*from, merge) {
                retarget(function, end_of(function, *from).id(), merge, test);
            }
        }

        function.at(InsertPoint::End(test));
        let has_returned = Load::build(function, self.flag, Type::I1, None, None);
        let outer = self.structure[header].breakable;
        let onward = undefined_jump(
            function,
            outer.map_or(self.exit, |outer| self.tests[&outer]),
        );
        let otherwise = Jump {
            target: merge,
            arguments: function.block(test).arguments().ids().collect(),
        };
        let mut conditional = function.start(BranchConditional::DEF);
        conditional.operand(has_returned);
        for jump in [onward, otherwise] {
            conditional.operands(jump.arguments).successor(jump.target);
        }
        function.insert(&mut conditional);
        Some(test)
    }
}

/// A break that was a return skips the rest of its loop, so what that defines may no longer
/// dominate its uses after it. Such values go through a variable.
fn keep_bypassed_values(function: &mut Rewriter<'_>, entry: BlockId) -> Option<()> {
    let dominance = Dominance::of(function.block(entry).region()?);
    let mut bypassed = Vec::new();
    for op in function.ops() {
        let user = function.op(op).block()?.id();
        for (index, operand) in function.op(op).operands().enumerate() {
            if !dominance.dominates(operand.block().map(Block::id)?, user) {
                bypassed.push(Use { op, index });
            }
        }
    }
    let mut variables = FxHashMap::default();
    for Use { op, index } in bypassed {
        let value = function.op(op).operand(index);
        let ty = value.ty();
        let point = match value.defining_op().map(Op::id) {
            Some(source) => InsertPoint::After(source),
            None => InsertPoint::Start(value.block()?.id()),
        };
        let value = value.id();
        if !can_keep(function, ty) {
            return None;
        }
        let variable = *variables.entry(value).or_insert_with(|| {
            let variable = add_variable(function, entry, ty);
            Store::build(function.at(point), variable, value, None, None);
            variable
        });
        let loaded = Load::build(function.before(op), variable, ty, None, None);
        function.set_operand(op, index, loaded);
    }
    Some(())
}
