//! Structured control flow, as blocks whose terminators name their merge and continue blocks.
//!
//! What follows a construct that nothing leaves is lowered all the same, since a loop needs its way back.

use super::emit::{Emitter, Ids};
use super::walk::Walk;
use crate::lower::constants;
use crate::lower::constants::word;
use koine_core::attributes::Unroll;
use koine_core::ops::{BreakIf, If, Loop, Switch, exit_target};
use koine_ir::limits::with_stack;
use koine_ir::{Attr, Block, BlockId, Diagnostic, InsertPoint, Op, OpId, ValueId, Values};
use koine_spirv::grammar::{LoopControl, SelectionControl, op};
use koine_spirv::ops::{self as spirv, Merges};
use rustc_hash::{FxHashMap, FxHashSet};

/// How deeply SPIR-V lets constructs nest.
const DEPTH_LIMIT: usize = 1023;

/// Where the exits of a construct go. Only a loop has three different blocks.
#[derive(Clone, Copy)]
pub(super) struct Targets {
    pub(super) merge: BlockId,
    pub(super) continuing: BlockId,
    pub(super) header: BlockId,
}

/// The constructs of the source that are open, and the branches that have been inserted.
#[derive(Default)]
pub(super) struct Constructs {
    open: FxHashMap<OpId, Targets>,
    /// The blocks that a branch goes to.
    reached: FxHashSet<BlockId>,
    /// How many `continuing` regions are open.
    continuing_depth: usize,
}

impl Constructs {
    /// Returns its merge block.
    fn open_selection(
        &mut self,
        out: &mut Emitter,
        construct: Op<'_>,
    ) -> Result<BlockId, Diagnostic> {
        let merge = new_block(out, construct.results())?;
        self.open(
            construct,
            Targets {
                merge,
                continuing: merge,
                header: merge,
            },
        )?;
        Ok(merge)
    }

    fn open(&mut self, construct: Op<'_>, targets: Targets) -> Result<(), Diagnostic> {
        if self.open.len() >= DEPTH_LIMIT {
            return Err(construct.error(format_args!(
                "is nested more than {DEPTH_LIMIT} deep, which SPIR-V does not allow"
            )));
        }
        self.open.insert(construct.id(), targets);
        Ok(())
    }

    /// Goes on in the merge block of `construct`.
    fn close(&mut self, out: &mut Emitter, construct: Op<'_>) {
        let targets = self.open.remove(&construct.id()).expect("it is open");
        self.enter_defining(out, targets.merge, construct.results());
    }

    /// Goes on in `block`, and returns its arguments. They are undefined if no branch goes there.
    fn enter(&self, out: &mut Emitter, block: BlockId) -> Ids {
        let region = out.builder.body().roots()[0];
        out.builder.body_mut().insert_block(block, region, None);
        out.builder.at(InsertPoint::End(block));
        if self.reached.contains(&block) {
            return out.builder.block(block).arguments().ids().collect();
        }
        let undefined = undefined_arguments(out, block);
        out.builder.body_mut().retain_arguments(block, |_| false);
        undefined
    }

    /// Goes on in `block`, whose arguments are what `sources` become.
    fn enter_defining(&self, out: &mut Emitter, block: BlockId, sources: Values<'_>) {
        let arguments = self.enter(out, block);
        for (source, argument) in sources.zip(arguments) {
            out.define(source, argument);
        }
    }

    fn branch(&mut self, out: &mut Emitter, target: BlockId, arguments: &[ValueId]) {
        self.reached.insert(target);
        spirv::Branch::build(&mut out.builder, arguments, target, &[]);
    }

    fn targets_of(&self, exit: Op<'_>) -> Targets {
        let construct = exit_target(exit).expect("a verified exit has a target");
        self.open[&construct.id()]
    }

    /// Lowers an exit, which goes to the block that `choose` gives.
    pub(super) fn exit(
        &mut self,
        out: &mut Emitter,
        choose: fn(Targets) -> BlockId,
    ) -> Result<(), Diagnostic> {
        let target = choose(self.targets_of(out.source));
        self.branch(out, target, &out.operands()?);
        Ok(())
    }

    pub(super) fn break_if(
        &mut self,
        out: &mut Emitter,
        source: BreakIf<'_>,
    ) -> Result<(), Diagnostic> {
        let Targets { merge, header, .. } = self.targets_of(*source);
        let condition = out.value(source.condition())?;
        let results = out.values(source.exit_values())?;
        let next = out.values(source.next_values())?;
        self.reached.insert(merge);
        spirv::BranchConditional::build(
            &mut out.builder,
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

    /// Every path through a continue construct must lead to its end, even one that cannot be taken.
    pub(super) fn unreachable(&mut self, out: &mut Emitter) {
        if self.continuing_depth > 0
            && let Some(construct) = out.source.parent()
        {
            let merge = self.open[&construct.id()].merge;
            let results = undefined_arguments(out, merge);
            self.branch(out, merge, &results);
        } else {
            out.act(op::Unreachable, &[]);
        }
    }
}

pub(super) fn lower_if<'a>(walk: &mut Walk<'a, '_>, source: If<'a>) -> Result<(), Diagnostic> {
    let out = &mut walk.out;
    let condition = out.value(source.condition())?;
    let mut arms = Vec::new();
    for block in source.regions().filter_map(|region| region.entry()) {
        arms.push((out.builder.body_mut().create_block(), block));
    }
    let merge = walk.constructs.open_selection(out, *source)?;
    let then = arms[0].0;
    let otherwise = match arms.get(1) {
        Some(&(otherwise, _)) => otherwise,
        None => {
            walk.constructs.reached.insert(merge);
            merge
        }
    };
    let mut branch = out.builder.start(spirv::BranchConditional::DEF);
    // Neither target has arguments.
    branch.operand(condition).operands([]).operands([]);
    branch.successors([then, otherwise]);
    Merges::Selection {
        merge,
        control: SelectionControl::None,
    }
    .add_to(&mut branch);
    out.builder.insert(&mut branch);

    for (target, block) in arms {
        fill(walk, target, block)?;
    }
    walk.constructs.close(&mut walk.out, *source);
    Ok(())
}

pub(super) fn lower_switch<'a>(
    walk: &mut Walk<'a, '_>,
    source: Switch<'a>,
) -> Result<(), Diagnostic> {
    let out = &mut walk.out;
    let selector = out.value(source.selector())?;
    let mut targets = Vec::new();
    let mut cases = Vec::new();
    for case in source.cases() {
        let target = out.builder.body_mut().create_block();
        targets.push(target);
        for &value in &case.values {
            cases.push((constants::bits(value), target, Vec::new()));
        }
    }
    let merge = walk.constructs.open_selection(out, *source)?;
    let mut branch = out.builder.start(spirv::Switch::DEF);
    // The default has no arguments.
    branch.operand(selector).operands([]);
    branch.successor(targets[source.default_case() as usize]);
    spirv::Switch::add_cases(&mut branch, out.type_of(selector), &cases);
    Merges::Selection {
        merge,
        control: SelectionControl::None,
    }
    .add_to(&mut branch);
    out.builder.insert(&mut branch);

    for (case, target) in source.cases().zip(targets) {
        fill(walk, target, case.block)?;
    }
    walk.constructs.close(&mut walk.out, *source);
    Ok(())
}

pub(super) fn lower_loop<'a>(walk: &mut Walk<'a, '_>, source: Loop<'a>) -> Result<(), Diagnostic> {
    let out = &mut walk.out;
    let source_body = source.body_block();
    let source_continuing = source.continuing().entry();
    let header = new_block(out, source_body.arguments())?;
    let body = out.builder.body_mut().create_block();
    let continuing = new_block(out, source_continuing.unwrap_or(source_body).arguments())?;
    let merge = new_block(out, source.results())?;
    let targets = Targets {
        merge,
        continuing,
        header,
    };
    walk.constructs.open(*source, targets)?;

    walk.constructs.branch(out, header, &out.operands()?);
    walk.constructs
        .enter_defining(out, header, source_body.arguments());
    end_loop_header(out, body, targets, Unroll::of(*source));
    fill(walk, body, source_body)?;
    if let Some(source_continuing) = source_continuing {
        walk.constructs.continuing_depth += 1;
        fill(walk, continuing, source_continuing)?;
        walk.constructs.continuing_depth -= 1;
    } else {
        let arguments = walk.constructs.enter(&mut walk.out, continuing);
        walk.constructs.branch(&mut walk.out, header, &arguments);
    }
    walk.constructs.close(&mut walk.out, *source);
    Ok(())
}

/// Inserts the branch to `body` that carries the `OpLoopMerge`.
fn end_loop_header(out: &mut Emitter, body: BlockId, targets: Targets, unroll: Option<Unroll>) {
    let mut branch = out.builder.start(spirv::Branch::DEF);
    branch.successor(body);
    let control = match unroll {
        None => LoopControl::None,
        Some(Unroll::Fully) => LoopControl::Unroll,
        Some(Unroll::Never) => LoopControl::DontUnroll,
        Some(Unroll::By(count)) => {
            branch.attr(
                spirv::CONTROL_PARAMETERS,
                Attr::array(out.context, [word(out.context, count)]),
            );
            LoopControl::PartialCount
        }
    };
    Merges::Loop {
        merge: targets.merge,
        continue_target: targets.continuing,
        control,
    }
    .add_to(&mut branch);
    out.builder.insert(&mut branch);
}

/// Lowers `source` into `block`.
fn fill<'a>(walk: &mut Walk<'a, '_>, block: BlockId, source: Block<'a>) -> Result<(), Diagnostic> {
    walk.constructs
        .enter_defining(&mut walk.out, block, source.arguments());
    with_stack(|| walk.lower_block(source))
}

/// A block that is not yet in the function, with an argument like each of `sources`.
fn new_block(out: &mut Emitter, sources: Values<'_>) -> Result<BlockId, Diagnostic> {
    let block = out.builder.body_mut().create_block();
    for source in sources {
        let ty = out.lower_type(source.ty())?;
        out.builder
            .body_mut()
            .add_argument(block, ty, source.location());
    }
    Ok(block)
}

fn undefined_arguments(out: &mut Emitter, block: BlockId) -> Ids {
    let types: Vec<_> = out.builder.block(block).arguments().types().collect();
    let mut undefined = Ids::new();
    for ty in types {
        undefined.push(spirv::Undef::build(&mut out.builder, ty));
    }
    undefined
}
