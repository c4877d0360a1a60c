//! Visits every op once, running its checks and keeping track of which values are visible.

use super::definition::RowChecker;
use super::{Scope, placement};
use crate::analysis::Dominance;
use crate::definition::Traits;
use crate::limits::{PARALLEL_FROM, with_stack};
use crate::{Block, BlockId, Body, Diagnostic, Op, Region, Value, Values, threads};

pub(super) fn verify_top<'a>(op: Op<'a>, scope: &Scope<'a>) -> Vec<Diagnostic> {
    let mut rows = RowChecker::default();
    let mut walk = Walk::new(op.body(), &mut rows);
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

/// The state for one body.
struct Walk<'r> {
    rows: &'r mut RowChecker,
    errors: Vec<Diagnostic>,
    /// By value: its block, once the walk has passed its definition.
    passed_in: Vec<Option<BlockId>>,
    /// By block: whether the walk is inside it, or inside the region that it is the entry of.
    is_above: Vec<bool>,
    /// By region.
    open: Vec<Option<OpenRegion>>,
}

impl<'r> Walk<'r> {
    fn new(body: &Body, rows: &'r mut RowChecker) -> Self {
        let open = std::iter::repeat_with(|| None)
            .take(body.region_capacity())
            .collect();
        let passed_in = vec![None; body.value_capacity()];
        let is_above = vec![false; body.block_capacity()];
        Self {
            rows,
            errors: Vec::new(),
            passed_in,
            is_above,
            open,
        }
    }

    #[inline(always)]
    fn op<'a>(&mut self, op: Op<'a>, scope: &Scope<'a>) {
        let is_sound = self.op_alone(op, scope);
        if op.regions().len() != 0 {
            self.inside(op, scope, is_sound);
        }
        self.pass(op.results(), op.block());
    }

    /// Checks the op without what is inside it.
    #[inline(always)]
    fn op_alone<'a>(&mut self, op: Op<'a>, scope: &Scope<'a>) -> bool {
        let checked = check_rules(op, scope, self.rows).and_then(|()| self.check_operands(op));
        checked.map_err(|error| self.errors.push(error)).is_ok()
    }

    #[inline(never)]
    fn inside<'a>(&mut self, op: Op<'a>, scope: &Scope<'a>, is_sound: bool) {
        match op.body().inner(op.id()) {
            Some(_) => self
                .errors
                .extend(verify_isolated(op, scope, is_sound, self.rows)),
            None => self.regions(op, scope, is_sound),
        }
    }

    fn regions<'a>(&mut self, op: Op<'a>, scope: &Scope<'a>, is_sound: bool) {
        let errors_before = self.errors.len();
        let own_scope =
            (op.has(Traits::ISOLATED) || op.has(Traits::SYMBOL_TABLE)).then(|| scope.inside(op));
        let inner_scope = own_scope.as_ref().unwrap_or(scope);
        for &(second, first) in own_scope
            .iter()
            .flat_map(|scope| &scope.symbols)
            .flat_map(|symbols| &symbols.clashes)
        {
            let name = second
                .symbol_name()
                .map_or("", |name| name.as_str(op.context()));
            let error = Diagnostic::error(second.location(), format!("`@{name}` is defined twice"));
            self.errors
                .push(error.with_label(first.location(), "first defined here"));
        }
        with_stack(|| {
            for region in op.regions() {
                self.region(op, region, inner_scope);
            }
        });
        if is_sound && self.errors.len() == errors_before {
            self.errors.extend(
                op.def()
                    .and_then(|def| def.verify_regions)
                    .and_then(|verify| verify(op, scope).err()),
            );
        }
    }

    fn region<'a>(&mut self, owner: Op<'a>, region: Region<'a>, scope: &Scope<'a>) {
        let is_ordered = region.has_many_blocks()
            || owner
                .def()
                .is_some_and(|def| !def.has(Traits::GRAPH_REGIONS));
        let is_parallel = region.op().is_none() && region.body().inner_count() >= PARALLEL_FROM;
        for block in region.blocks() {
            self.open[region.id().index()]
                .get_or_insert(OpenRegion {
                    block: block.id(),
                    is_ordered,
                    dominance: None,
                })
                .block = block.id();
            self.is_above[block.id().index()] = true;
            self.pass(block.arguments(), Some(block));
            let errors_before = self.errors.len();
            if is_parallel {
                self.ops_in_parallel(block, scope)
            } else {
                self.ops(block, scope)
            }
            // A misplaced terminator also leaves its block without one, which is the same mistake.
            if self.errors.len() == errors_before {
                self.errors
                    .extend(placement::check_terminator(owner, region, block).err());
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
        for value in values {
            self.passed_in[value.id().index()] = block.map(Block::id);
        }
    }

    fn ops<'a>(&mut self, block: Block<'a>, scope: &Scope<'a>) {
        for op in block.ops() {
            self.op(op, scope);
        }
    }

    fn ops_in_parallel<'a>(&mut self, block: Block<'a>, scope: &Scope<'a>) {
        // Each isolated op, whether it passed, and where its errors belong among the others.
        let mut jobs = Vec::new();
        for op in block.ops() {
            if op.body().inner(op.id()).is_none() {
                self.op(op, scope);
                continue;
            }
            jobs.push((op, self.op_alone(op, scope), self.errors.len()));
            self.pass(op.results(), op.block());
        }
        let found = threads::map_with(&jobs, RowChecker::default, |rows, &(op, is_sound, _)| {
            verify_isolated(op, scope, is_sound, rows)
        });
        let mut others = std::mem::take(&mut self.errors)
            .into_iter()
            .enumerate()
            .peekable();
        for ((.., position), errors) in jobs.into_iter().zip(found) {
            self.errors.extend(
                std::iter::from_fn(|| others.next_if(|(index, _)| *index < position))
                    .map(|(_, error)| error),
            );
            self.errors.extend(errors);
        }
        self.errors.extend(others.map(|(_, error)| error));
    }

    /// Nearly every value is used after its definition in the same block, or comes from an entry block.
    #[inline(always)]
    fn check_operands(&mut self, op: Op<'_>) -> Result<(), Diagnostic> {
        let is_plainly_visible = |value: Value<'_>| {
            self.passed_in[value.id().index()].is_some_and(|block| self.is_above[block.index()])
        };
        if op
            .operands()
            .fold(true, |all, operand| all & is_plainly_visible(operand))
        {
            Ok(())
        } else {
            op.operands()
                .try_for_each(|operand| self.check_visible(op, operand))
        }
    }

    #[inline(never)]
    fn check_visible(&mut self, op: Op<'_>, value: Value<'_>) -> Result<(), Diagnostic> {
        let is_passed = self.passed_in[value.id().index()].is_some();
        let Some((block, region)) = value
            .block()
            .and_then(|block| Some((block, block.region()?)))
        else {
            return Err(op.error("uses a value that nothing defines"));
        };
        let mistake = match &mut self.open[region.id().index()] {
            None => "uses a value outside the region that defines it",
            Some(open)
                if !open.is_ordered
                    || is_passed && (open.block == block.id() || block.is_entry()) =>
            {
                return Ok(());
            }
            Some(open) => {
                let dominance = open
                    .dominance
                    .get_or_insert_with(|| Box::new(Dominance::of(region)));
                match open.block == block.id() {
                    true if dominance.is_reachable(open.block) => {
                        "uses a value before it is defined"
                    }
                    false if !dominance.dominates(block.id(), open.block) => {
                        "uses a value that is not defined on every path to it"
                    }
                    _ => return Ok(()),
                }
            }
        };
        Err(op
            .error(mistake)
            .with_label(value.location(), "the value is defined here"))
    }
}

fn verify_isolated<'a>(
    op: Op<'a>,
    scope: &Scope<'a>,
    is_sound: bool,
    rows: &mut RowChecker,
) -> Vec<Diagnostic> {
    let Some(inner) = op.body().inner(op.id()) else {
        return Vec::new();
    };
    let mut walk = Walk::new(inner, rows);
    walk.regions(op, scope, is_sound);
    walk.errors
}

#[inline(always)]
fn check_rules<'a>(op: Op<'a>, scope: &Scope<'a>, rows: &mut RowChecker) -> Result<(), Diagnostic> {
    let Some(compiled) = op.op_name().compiled(op.context()) else {
        return placement::check_successors(op);
    };
    let def = &compiled.def;
    rows.check(op, compiled)?;
    placement::check_position(op, def, scope)?;
    if !def.region_defs().is_empty() {
        placement::check_regions(op)?;
    }
    def.verify.map_or(Ok(()), |verify| verify(op, scope))?;
    if !def.successor_defs().is_empty() {
        placement::check_successors(op)?;
        placement::check_successor_operands(op)?;
    }
    Ok(())
}
