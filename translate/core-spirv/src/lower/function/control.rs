//! Structured control flow, as blocks whose terminators name their merge and continue blocks.
//!
//! What follows a construct that nothing leaves is lowered all the same, since a loop needs its way back.

use super::Lowerer;
use super::emit::Ids;
use crate::lower::decorations::word;
use crate::lower::{Lowered, constants};
use koine_core::attributes::Unroll;
use koine_core::ops::{BreakIf, Call, If, Loop, Return, Switch, exit_target};
use koine_core::types::{AddressSpace, Pointer};
use koine_ir::limits::with_stack;
use koine_ir::{Attr, Block, BlockId, InsertPoint, NewOp, Op, Values};
use koine_spirv::grammar::{LoopControl, SelectionControl, op};
use koine_spirv::instruction::Operand;
use koine_spirv::ops::{self as spirv, Merges};

/// How deeply SPIR-V lets constructs nest.
const DEPTH_LIMIT: usize = 1023;

/// Where the exits of a construct go. Only a loop has three different blocks.
#[derive(Clone, Copy)]
pub(super) struct Targets {
    pub(super) merge: BlockId,
    pub(super) continuing: BlockId,
    pub(super) header: BlockId,
}

impl<'a> Lowerer<'a, '_> {
    /// A block that is not yet in the function, with an argument like each of `sources`.
    fn new_block(&mut self, sources: Option<Values<'_>>) -> Lowered<BlockId> {
        let block = self.builder.body_mut().create_block();
        for source in sources.into_iter().flatten() {
            let ty = self.ty(source.ty())?;
            self.builder
                .body_mut()
                .add_argument(block, ty, source.location());
        }
        Ok(block)
    }

    /// Goes on in `block`, and returns its arguments. They are undefined if no branch goes there.
    fn enter(&mut self, block: BlockId) -> Ids {
        self.builder
            .body_mut()
            .insert_block(block, self.region, None);
        self.builder.at(InsertPoint::End(block));
        if self.reached.contains(&block) {
            return self.builder.block(block).arguments().ids().collect();
        }
        let undefined = self.undefined_arguments(block);
        self.builder.body_mut().retain_arguments(block, |_| false);
        undefined
    }

    fn enter_defining(&mut self, block: BlockId, sources: Values<'_>) {
        let arguments = self.enter(block);
        for (source, argument) in sources.zip(arguments) {
            self.define(source, argument);
        }
    }

    fn undefined_arguments(&mut self, block: BlockId) -> Ids {
        let types: Vec<_> = self.builder.block(block).arguments().types().collect();
        types
            .into_iter()
            .map(|ty| spirv::Undef::build(&mut self.builder, ty))
            .collect()
    }

    fn fill(&mut self, block: BlockId, source: Block<'a>) -> Lowered {
        self.enter_defining(block, source.arguments());
        with_stack(|| self.ops(source))
    }

    fn branch(&mut self, target: BlockId, arguments: &[koine_ir::ValueId]) {
        self.reached.insert(target);
        spirv::Branch::build(&mut self.builder, arguments, target, &[]);
    }

    fn open(
        &mut self,
        construct: Op<'_>,
        targets: impl FnOnce(BlockId) -> Targets,
    ) -> Lowered<BlockId> {
        let rule =
            format_args!("is nested more than {DEPTH_LIMIT} deep, which SPIR-V does not allow");
        construct.require(self.constructs.len() < DEPTH_LIMIT, rule)?;
        let merge = self.new_block(Some(construct.results()))?;
        self.constructs.insert(construct.id(), targets(merge));
        Ok(merge)
    }

    /// Opens a selection, and makes `branch`, which gets its targets from `add_targets`, its header.
    fn select<'c>(
        &mut self,
        construct: Op<'_>,
        add_targets: impl FnOnce(BlockId) -> NewOp<'c>,
    ) -> Lowered<BlockId> {
        let merge = self.open(construct, |merge| Targets {
            merge,
            continuing: merge,
            header: merge,
        })?;
        let mut branch = add_targets(merge);
        Merges::Selection {
            merge,
            control: SelectionControl::None,
        }
        .add_to(&mut branch);
        self.builder.insert(&mut branch);
        Ok(merge)
    }

    fn close(&mut self, construct: Op<'_>, merge: BlockId) -> Lowered {
        self.constructs.remove(&construct.id());
        self.enter_defining(merge, construct.results());
        Ok(())
    }

    pub(super) fn lower_if(&mut self, source: If<'a>) -> Lowered {
        let condition = self.value(source.condition())?;
        let mut branch = NewOp::new(
            self.context,
            spirv::BranchConditional::DEF,
            source.location(),
        );
        let blocks: Vec<_> = source
            .regions()
            .filter_map(|region| region.entry())
            .collect();
        let targets: Vec<_> = blocks
            .iter()
            .map(|_| self.builder.body_mut().create_block())
            .collect();
        let merge = self.select(*source, |merge| {
            branch.operand(condition).attr(
                "operandSegmentSizes",
                Attr::i32_array(source.context(), [1, 0, 0]),
            );
            branch.successors(targets.iter().copied().chain([merge]).take(2));
            branch
        })?;
        if blocks.len() == 1 {
            self.reached.insert(merge);
        }
        for (target, block) in targets.into_iter().zip(blocks) {
            self.fill(target, block)?;
        }
        self.close(*source, merge)
    }

    pub(super) fn lower_switch(&mut self, source: Switch<'a>) -> Lowered {
        let selector = self.value(source.selector())?;
        let mut branch = NewOp::new(self.context, spirv::Switch::DEF, source.location());
        let cases: Vec<_> = source
            .cases()
            .map(|case| (case, self.builder.body_mut().create_block()))
            .collect();
        let listed = cases.iter().flat_map(|(case, block)| {
            case.values
                .iter()
                .map(|&value| (constants::bits(value), *block, Vec::new()))
        });
        branch.operand(selector).attr(
            "operandSegmentSizes",
            Attr::i32_array(self.context, [1, 0, 0]),
        );
        branch.successor(cases[source.default_case() as usize].1);
        spirv::Switch::add_cases(&mut branch, self.type_of(selector), &Vec::from_iter(listed));
        let merge = self.select(*source, |_| branch)?;
        for (case, target) in cases {
            self.fill(target, case.block)?;
        }
        self.close(*source, merge)
    }

    pub(super) fn lower_loop(&mut self, source: Loop<'a>) -> Lowered {
        let first = source.body_block();
        let second = source.continuing().entry();
        let header = self.new_block(Some(first.arguments()))?;
        let body = self.new_block(None)?;
        let continuing = self.new_block(Some(second.unwrap_or(first).arguments()))?;
        let merge = self.open(*source, |merge| Targets {
            merge,
            continuing,
            header,
        })?;
        self.branch(header, &self.operands()?);
        self.enter_defining(header, first.arguments());
        let mut branch = self.builder.start(spirv::Branch::DEF);
        let control = match Unroll::of(*source) {
            None => LoopControl::None,
            Some(Unroll::Fully) => LoopControl::Unroll,
            Some(Unroll::Never) => LoopControl::DontUnroll,
            Some(Unroll::By(count)) => {
                branch.attr(
                    spirv::CONTROL_PARAMETERS,
                    Attr::array(self.context, [word(self.context, count)]),
                );
                LoopControl::PartialCount
            }
        };
        Merges::Loop {
            merge,
            continue_target: continuing,
            control,
        }
        .add_to(branch.successor(body));
        self.builder.insert(&mut branch);
        self.fill(body, first)?;
        if let Some(second) = second {
            self.continuing_depth += 1;
            self.fill(continuing, second)?;
            self.continuing_depth -= 1;
        } else {
            let arguments = self.enter(continuing);
            self.branch(header, &arguments);
        }
        self.close(*source, merge)
    }

    fn targets(&self) -> Targets {
        self.constructs[&exit_target(self.op)
            .expect("a verified exit has a target")
            .id()]
    }

    pub(super) fn exit(&mut self, target: fn(Targets) -> BlockId) -> Lowered {
        self.branch(target(self.targets()), &self.operands()?);
        Ok(())
    }

    pub(super) fn break_if(&mut self, source: BreakIf<'_>) -> Lowered {
        let Targets { merge, header, .. } = self.targets();
        let condition = self.value(source.condition())?;
        let results = self.all(source.exit_values())?;
        let next = self.all(source.next_values())?;
        self.reached.insert(merge);
        spirv::BranchConditional::build(
            &mut self.builder,
            condition,
            &results,
            &next,
            None,
            merge,
            header,
            &[],
        );
        Ok(())
    }

    pub(super) fn lower_return(&mut self) -> Lowered {
        match self.operands()?.first() {
            Some(&value) => self.act(op::ReturnValue, &[value.into()]),
            None => self.act(op::Return, &[]),
        }
        Ok(())
    }

    /// Every path through a continue construct must lead to its end, even one that cannot be taken.
    pub(super) fn unreachable(&mut self) -> Lowered {
        match self.op.parent().filter(|_| self.continuing_depth > 0) {
            Some(construct) => {
                let merge = self.constructs[&construct.id()].merge;
                let results = self.undefined_arguments(merge);
                self.branch(merge, &results);
            }
            None => self.act(op::Unreachable, &[]),
        }
        Ok(())
    }

    /// Whether the entry point returns right after `op`.
    pub(super) fn ends_invocation(&self, op: Op<'_>) -> bool {
        self.source.stage().is_some() && op.next().is_some_and(|next| next.is(Return::DEF))
    }

    pub(super) fn call(&mut self, source: Call<'_>) -> Lowered {
        let context = self.context;
        let mut spaces = source
            .arguments()
            .types()
            .filter_map(|ty| Pointer::of(context, ty))
            .map(|pointer| pointer.space);
        // No caller says which global the parameter is, so the callee could not be made to name it.
        let rule = "passes on a pointer to a buffer, an input or an output, which SPIR-V allows only if its function is called";
        source.require(
            !spaces.any(|space| {
                space.is_host_shared() || matches!(space, AddressSpace::In | AddressSpace::Out)
            }),
            rule,
        )?;
        let callee = Operand::Reference(Attr::symbol(context, source.callee()));
        let operands: Vec<_> = [callee]
            .into_iter()
            .chain(self.operands()?.into_iter().map(Operand::Value))
            .collect();
        let ty = source
            .results()
            .types()
            .next()
            .map_or(Ok(koine_ir::Type::NONE), |ty| self.ty(ty))?;
        let call = self.insert(op::FunctionCall, Some(ty), &operands);
        for result in source.results() {
            self.define(result, self.builder.body().result(call, 0));
        }
        Ok(())
    }
}
