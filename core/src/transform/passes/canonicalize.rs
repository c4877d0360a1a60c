//! Brings equal computations to one form, so that other passes have fewer to recognise.

use crate::definition::Traits;
use crate::transform::patterns::{Ending, REWRITES_PER_OP};
use crate::transform::simplify::{share_constants, simplify_blocks};
use crate::transform::{
    OptionKind, OptionValue, Pass, PassOptions, Patterns, Rewriter, for_each_body,
};
use crate::{Diagnostic, Location, Module, OpId, Value};

/// `--canonicalize`
pub static CANONICALIZE: Pass = Pass::new(
    "canonicalize",
    "Applies each op's folds and rewrites until none applies, and erases what is dead.",
    run,
)
.options(CanonicalizeOptions::OPTIONS)
.group(super::GROUP);

crate::pass_options! {
    /// The options of [`CANONICALIZE`], which have MLIR's names.
    pub CanonicalizeOptions {
        /// Rewrites and erases dead ops this many times at most: 10, or 1 with max-num-rewrites. -1 is no limit.
        max_iterations as "max-iterations": Option<i64>,
        /// Ends an iteration after this many rewrites in each function. -1 is no limit.
        max_num_rewrites as "max-num-rewrites": i64 = -1,
        /// Fails if those limits stop it before it has settled.
        test_convergence as "test-convergence": bool,
        /// Starts at the first op, as by default, rather than at the last.
        top_down as "top-down": bool = true,
        /// Leaves out the rewrites of these ops. They are still folded.
        disable_patterns as "disable-patterns": Vec<String>,
        /// Leaves out the rewrites of all but these ops.
        enable_patterns as "enable-patterns": Vec<String>,
        /// With `disabled`, blocks, their arguments and the results of ops all stay.
        region_simplify as "region-simplify": RegionSimplification,
    }
}

/// What [`CANONICALIZE`] does to the blocks of a region.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum RegionSimplification {
    /// Nothing.
    Disabled,
    /// It erases those that nothing reaches, joins those that always run in a row, and removes the
    /// arguments that are unused or always the same. MLIR's `aggressive` gives this too.
    #[default]
    Normal,
}

impl OptionValue for RegionSimplification {
    const KIND: OptionKind = OptionKind::Choice(&["disabled", "normal", "aggressive"]);

    fn parse(text: &str) -> Result<Self, String> {
        match text {
            "disabled" => Ok(Self::Disabled),
            "normal" | "aggressive" => Ok(Self::Normal),
            _ => Err("`disabled`, `normal` or `aggressive`".to_owned()),
        }
    }

    fn to_text(&self) -> Option<String> {
        match self {
            Self::Disabled => Some("disabled".to_owned()),
            Self::Normal => Some("normal".to_owned()),
        }
    }
}

const USUAL_ITERATIONS: usize = 10;

impl Rewriter<'_> {
    /// Does what [`CANONICALIZE`] does by default, to this body.
    pub fn canonicalize(&mut self) -> Result<(), Diagnostic> {
        iterate(
            &Patterns::canonical(),
            USUAL_ITERATIONS,
            RegionSimplification::Normal,
            self,
        )?;
        Ok(())
    }
}

fn run(module: &mut Module, options: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    let options = CanonicalizeOptions::from(options);
    for name in options
        .disable_patterns
        .iter()
        .chain(&options.enable_patterns)
    {
        if module.context().registry().op(name).is_none() {
            let message = format!(
                "`canonicalize` knows patterns by the name of their op, and no op is called `{name}`"
            );
            return Err(vec![Diagnostic::error(Location::Unknown, message)]);
        }
    }
    let patterns = patterns(&options);
    let iterations = match options.max_iterations {
        Some(count) => usize::try_from(count).unwrap_or(usize::MAX),
        None if options.max_num_rewrites >= 0 => 1,
        None => USUAL_ITERATIONS,
    };
    for_each_body(module, |rewriter| {
        let has_settled = iterate(&patterns, iterations, options.region_simplify, rewriter)?;
        match rewriter.owner() {
            Some(owner) if options.test_convergence && !has_settled => {
                Err(owner.error("has not settled within the limits given to `canonicalize`"))
            }
            _ => Ok(()),
        }
    })
}

fn patterns(options: &CanonicalizeOptions) -> Patterns<'_> {
    let mut patterns = Patterns::canonical();
    if let Ok(limit) = usize::try_from(options.max_num_rewrites) {
        patterns = patterns.limit(limit);
    }
    if !options.top_down {
        patterns = patterns.bottom_up();
    }
    let enabled = &options.enable_patterns;
    let disabled = &options.disable_patterns;
    if !enabled.is_empty() || !disabled.is_empty() {
        patterns = patterns.without_rewrites_of(|op| {
            let is_among = |names: &[String]| names.iter().any(|name| name == op.name());
            is_among(disabled) || !enabled.is_empty() && !is_among(enabled)
        });
    }
    patterns
}

/// Says whether nothing is left to do. Erasing dead ops can let more patterns apply.
fn iterate(
    patterns: &Patterns<'_>,
    iterations: usize,
    regions: RegionSimplification,
    rewriter: &mut Rewriter<'_>,
) -> Result<bool, Diagnostic> {
    // Patterns that undo each other would use up any number of limited iterations.
    let most = rewriter
        .body()
        .op_capacity()
        .saturating_add(1)
        .saturating_mul(REWRITES_PER_OP);
    let mut ops = rewriter.ops();
    for iteration in 0..iterations.min(most) {
        let ending = patterns.run(rewriter, ops)?;
        if ending == Ending::Idle && iteration > 0 {
            return Ok(true);
        }
        let outer = rewriter.touched.replace(Vec::new());
        let has_changed = simplify(rewriter, regions);
        let touched = std::mem::replace(&mut rewriter.touched, outer);
        if ending == Ending::AtLimit {
            ops = rewriter.ops();
        } else if has_changed {
            ops = affected_ops(rewriter, &touched.unwrap_or_default());
        } else {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The steps that look at the whole body. Says whether they changed anything.
fn simplify(rewriter: &mut Rewriter<'_>, regions: RegionSimplification) -> bool {
    let has_fixed_blocks = rewriter
        .owner()
        .is_some_and(|owner| owner.has(Traits::FIXED_BLOCKS));
    let ops = rewriter.ops();
    let mut has_changed = share_constants(rewriter, &ops);
    if regions == RegionSimplification::Disabled || has_fixed_blocks {
        has_changed |= rewriter.erase_dead_ops_except(|_| false);
    } else {
        has_changed |= simplify_blocks(rewriter, &ops);
        has_changed |= rewriter.simplify_passed_values();
    }
    has_changed
}

/// The ops to which a pattern may now apply: those that were `touched`, their users, and all that have regions or successors.
fn affected_ops(rewriter: &Rewriter<'_>, touched: &[OpId]) -> Vec<OpId> {
    let mut is_touched = vec![false; rewriter.body().op_capacity()];
    let mut is_user = is_touched.clone();
    for &id in touched {
        let op = rewriter.op(id);
        if !is_touched[id.index()] && !op.has(Traits::CONSTANT) {
            for user in op.results().flat_map(Value::users) {
                is_user[user.id().index()] = true;
            }
        }
        is_touched[id.index()] = true;
    }
    let mut ops = rewriter.ops();
    ops.retain(|&id| {
        let op = rewriter.op(id);
        is_touched[id.index()]
            || is_user[id.index()]
            || op.regions().len() + op.successors().len() > 0
    });
    ops
}
