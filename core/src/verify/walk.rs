//! Visits every op once, running its checks and keeping track of which values are visible.

use super::definition::DefinitionChecker;
use super::{Scope, placement};
use crate::analysis::{Dominance, SymbolTable};
use crate::definition::{OpDef, Traits};
use crate::limits::{PARALLEL_FROM, with_stack};
use crate::{Block, BlockId, Body, Diagnostic, Op, Region, Value, Values, threads};

pub(super) fn verify_top<'a>(op: Op<'a>, scope: &Scope<'a>) -> Vec<Diagnostic> {
    let mut checker = DefinitionChecker::default();
    let mut walk = Walk::new(op.body(), &mut checker);
    walk.op(op, scope);
    walk.errors
}

/// A region that the walk is inside.
struct OpenRegion {
    block: BlockId,
    is_ordered: bool,
    /// Most regions never need it: their values are used in their own block or come from the entry.
    dominance: Option<Box<Dominance>>,
}

/// An isolated op whose inside is checked on another thread.
struct Job<'a> {
    op: Op<'a>,
    /// Whether the op itself passed.
    is_sound: bool,
    /// Where its errors belong among the others.
    errors_before: usize,
}

/// The state for one body.
struct Walk<'r> {
    checker: &'r mut DefinitionChecker,
    errors: Vec<Diagnostic>,
    /// By value: its block, once the walk has passed its definition.
    passed_in: Vec<Option<BlockId>>,
    /// By block: whether the walk is inside it, or inside the region that it is the entry of.
    is_above: Vec<bool>,
    /// By region.
    open: Vec<Option<OpenRegion>>,
}

impl<'r> Walk<'r> {
    fn new(body: &Body, checker: &'r mut DefinitionChecker) -> Self {
        let open = std::iter::repeat_with(|| None)
            .take(body.region_capacity())
            .collect();
        let passed_in = vec![None; body.value_capacity()];
        let is_above = vec![false; body.block_capacity()];
        Self {
            checker,
            errors: Vec::new(),
            passed_in,
            is_above,
            open,
        }
    }

    #[inline(always)]
    fn op<'a>(&mut self, op: Op<'a>, scope: &Scope<'a>) {
        let is_sound = self.op_alone(op, scope);
        if !op.is_plain() && op.regions().len() != 0 {
            self.inside(op, scope, is_sound);
        }
        self.pass(op.results(), op.block());
    }

    /// Checks the op without what is inside it.
    #[inline(always)]
    fn op_alone<'a>(&mut self, op: Op<'a>, scope: &Scope<'a>) -> bool {
        let mut checked = check_rules(op, scope, self.checker);
        if checked.is_ok() {
            checked = self.check_operands(op);
        }
        let Err(error) = checked else { return true };
        self.errors.push(error);
        false
    }

    #[inline(never)]
    fn inside<'a>(&mut self, op: Op<'a>, scope: &Scope<'a>, is_sound: bool) {
        match op.body().inner(op.id()) {
            Some(_) => self
                .errors
                .extend(verify_isolated(op, scope, is_sound, self.checker)),
            None => self.regions(op, scope, is_sound),
        }
    }

    fn regions<'a>(&mut self, op: Op<'a>, scope: &Scope<'a>, is_sound: bool) {
        let errors_before = self.errors.len();
        let own_scope;
        let mut inner_scope = scope;
        if op.has(Traits::ISOLATED) || op.has(Traits::SYMBOL_TABLE) {
            own_scope = scope.inside(op);
            inner_scope = &own_scope;
            if let Some(symbols) = &own_scope.symbols {
                self.report_clashes(symbols);
            }
        }
        with_stack(|| {
            for region in op.regions() {
                self.region(op, region, inner_scope);
            }
        });
        if is_sound
            && self.errors.len() == errors_before
            && let Some(def) = op.def()
            && let Some(verify) = def.verify_regions
            && let Err(error) = verify(op, scope)
        {
            self.errors.push(error);
        }
    }

    fn report_clashes(&mut self, symbols: &SymbolTable<'_>) {
        for clash in &symbols.clashes {
            let name = clash.name.as_str(clash.second.context());
            let error = Diagnostic::error(
                clash.second.location(),
                format!("`@{name}` is defined twice"),
            );
            self.errors
                .push(error.with_label(clash.first.location(), "first defined here"));
        }
    }

    fn region<'a>(&mut self, owner: Op<'a>, region: Region<'a>, scope: &Scope<'a>) {
        let is_ordered = region.has_many_blocks() || !owner.holds_graphs();
        let is_parallel = region.op().is_none() && region.body().inner_count() >= PARALLEL_FROM;
        for block in region.blocks() {
            let open = self.open[region.id().index()].get_or_insert(OpenRegion {
                block: block.id(),
                is_ordered,
                dominance: None,
            });
            open.block = block.id();
            self.is_above[block.id().index()] = true;
            self.pass(block.arguments(), Some(block));
            let errors_before = self.errors.len();
            if is_parallel {
                self.ops_in_parallel(block, scope)
            } else {
                self.ops(block, scope)
            }
            // A misplaced terminator also leaves its block without one, which is the same mistake.
            if self.errors.len() == errors_before
                && let Err(error) = placement::check_terminator(owner, region, block)
            {
                self.errors.push(error);
            }
            self.is_above[block.id().index()] = block.is_entry();
        }
        if let Some(entry) = region.entry() {
            self.is_above[entry.id().index()] = false;
        }
        self.open[region.id().index()] = None;
    }

    #[inline(always)]
    fn pass(&mut self, values: Values<'_>, block: Option<Block<'_>>) {
        let block = block.map(Block::id);
        for value in values {
            self.passed_in[value.id().index()] = block;
        }
    }

    fn ops<'a>(&mut self, block: Block<'a>, scope: &Scope<'a>) {
        for op in block.ops() {
            self.op(op, scope);
        }
    }

    fn ops_in_parallel<'a>(&mut self, block: Block<'a>, scope: &Scope<'a>) {
        let mut jobs = Vec::new();
        for op in block.ops() {
            if op.body().inner(op.id()).is_none() {
                self.op(op, scope);
                continue;
            }
            let is_sound = self.op_alone(op, scope);
            jobs.push(Job {
                op,
                is_sound,
                errors_before: self.errors.len(),
            });
            self.pass(op.results(), op.block());
        }
        let found = threads::map_with(&jobs, DefinitionChecker::default, |checker, job| {
            verify_isolated(job.op, scope, job.is_sound, checker)
        });
        let mut others = std::mem::take(&mut self.errors).into_iter();
        let mut merged = 0;
        for (job, errors) in jobs.iter().zip(found) {
            self.errors
                .extend(others.by_ref().take(job.errors_before - merged));
            merged = job.errors_before;
            self.errors.extend(errors);
        }
        self.errors.extend(others);
    }

    /// Nearly every value is used after its definition in the same block, or comes from an entry block.
    #[inline(always)]
    fn check_operands(&mut self, op: Op<'_>) -> Result<(), Diagnostic> {
        let is_plainly_visible = |value: Value<'_>| {
            self.passed_in[value.id().index()].is_some_and(|block| self.is_above[block.index()])
        };
        // A fold is quicker than a loop here: it asks only once where the operands are stored.
        let operands = op.operands();
        if operands.fold(true, |all, operand| all & is_plainly_visible(operand)) {
            return Ok(());
        }
        for operand in op.operands() {
            self.check_visible(op, operand)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn check_visible(&mut self, op: Op<'_>, value: Value<'_>) -> Result<(), Diagnostic> {
        const UNDEFINED: &str = "uses a value that nothing defines";
        let Some(block) = value.block() else {
            return Err(op.error(UNDEFINED));
        };
        let Some(region) = block.region() else {
            return Err(op.error(UNDEFINED));
        };
        let error = |mistake: &str| {
            op.error(mistake)
                .with_label(value.location(), "the value is defined here")
        };
        let Some(open) = &mut self.open[region.id().index()] else {
            return Err(error("uses a value outside the region that defines it"));
        };
        let is_passed = self.passed_in[value.id().index()].is_some();
        let is_same_block = open.block == block.id();
        if !open.is_ordered || is_passed && (is_same_block || block.is_entry()) {
            return Ok(());
        }
        let dominance = open
            .dominance
            .get_or_insert_with(|| Box::new(Dominance::of(region)));
        if is_same_block && dominance.is_reachable(open.block) {
            return Err(error("uses a value before it is defined"));
        }
        if !is_same_block && !dominance.dominates(block.id(), open.block) {
            return Err(error(
                "uses a value that is not defined on every path to it",
            ));
        }
        Ok(())
    }
}

fn verify_isolated<'a>(
    op: Op<'a>,
    scope: &Scope<'a>,
    is_sound: bool,
    checker: &mut DefinitionChecker,
) -> Vec<Diagnostic> {
    let Some(inner) = op.body().inner(op.id()) else {
        return Vec::new();
    };
    inner.fetch_ops_and_values();
    let mut walk = Walk::new(inner, checker);
    walk.regions(op, scope, is_sound);
    walk.errors
}

#[inline(always)]
fn check_rules<'a>(
    op: Op<'a>,
    scope: &Scope<'a>,
    checker: &mut DefinitionChecker,
) -> Result<(), Diagnostic> {
    let Some(compiled) = op.op_name().compiled(op.context()) else {
        return placement::check_successors(op);
    };
    let def = &compiled.def;
    checker.check(op, compiled)?;
    if def.has(Traits::IN_FUNCTION) && scope.function().is_none() {
        return Err(op.error("must be inside a function"));
    }
    if compiled.has_outward_rules {
        check_outward_rules(op, def, scope)?;
    }
    Ok(())
}

#[inline(never)]
fn check_outward_rules<'a>(op: Op<'a>, def: &OpDef, scope: &Scope<'a>) -> Result<(), Diagnostic> {
    placement::check_position(op, def, scope)?;
    if !def.region_defs().is_empty() {
        placement::check_regions(op)?;
    }
    if let Some(verify) = def.verify {
        verify(op, scope)?;
    }
    if !def.successor_defs().is_empty() {
        placement::check_successors(op)?;
        placement::check_successor_operands(op)?;
    }
    Ok(())
}
