//! Steps between dialects, and the routes that they make.

use koine_ir::Module;
use koine_ir::definition::{Dialect, Registry};
use koine_ir::transform::Pass;
use std::collections::HashSet;

/// The passes that turn one dialect into another.
#[derive(Clone, Copy, Debug)]
pub struct Conversion {
    from: &'static str,
    to: &'static str,
    pub(crate) passes: &'static [&'static Pass],
    /// The one definition of `from` that the passes know, where another may take its place.
    only_for: Option<&'static Dialect>,
}

impl Conversion {
    /// `passes` run in order, with their default options, on a module that has ops of `from`.
    pub const fn new(
        from: &'static str,
        to: &'static str,
        passes: &'static [&'static Pass],
    ) -> Self {
        Self {
            from,
            to,
            passes,
            only_for: None,
        }
    }

    #[cfg(feature = "standard")]
    pub(crate) const fn only_for(mut self, dialect: &'static Dialect) -> Self {
        self.only_for = Some(dialect);
        self
    }

    /// Whether a route between the dialects of `registry` may take it.
    pub(crate) fn serves(&self, registry: &Registry) -> bool {
        self.only_for.is_none_or(|dialect| registry.has(dialect))
    }
}

/// The dialects of the ops in `module`, other than builtin, in order of first use.
pub fn dialects_in(module: &Module) -> Vec<&str> {
    // By op name, so that most ops cost one look.
    let mut is_seen = Vec::new();
    let mut distinct = HashSet::from(["builtin"]);
    let mut dialects = Vec::new();
    module.top().walk(&mut |op| {
        let name = op.op_name();
        if name.index() >= is_seen.len() {
            is_seen.resize(name.index() + 1, false);
        }
        if is_seen[name.index()] {
            return;
        }
        is_seen[name.index()] = true;
        let dialect = name.dialect(module.context());
        if distinct.insert(dialect) {
            dialects.push(dialect);
        }
    });
    dialects
}

/// The steps that bring each of `present` to `target` by its shortest way, each step once.
///
/// A dialect with no way there is left for the writer to name.
pub(crate) fn shortest_route<'c>(
    conversions: &[&'c Conversion],
    present: &[&str],
    target: &str,
) -> Vec<&'c Conversion> {
    // A search back from the target finds each dialect's first step, nearest dialect first.
    let mut steps: Vec<&Conversion> = Vec::new();
    let mut reached = vec![target];
    let mut next = 0;
    while let Some(&dialect) = reached.get(next) {
        for &step in conversions.iter().filter(|step| step.to == dialect) {
            if !reached.contains(&step.from) {
                reached.push(step.from);
                steps.push(step);
            }
        }
        next += 1;
    }
    let mut present = present.to_vec();
    let mut route = Vec::new();
    for step in steps.into_iter().rev() {
        if present.contains(&step.from) {
            present.push(step.to);
            route.push(step);
        }
    }
    route
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steps(present: &[&str], target: &str) -> Vec<(&'static str, &'static str)> {
        let all = [
            ("core", "spirv"),
            ("spirv", "core"),
            ("core", "msl"),
            ("color", "spirv"),
        ]
        .map(|(from, to)| Conversion::new(from, to, &[]));
        shortest_route(&all.each_ref(), present, target)
            .iter()
            .map(|step| (step.from, step.to))
            .collect()
    }

    #[test]
    fn the_farthest_dialect_goes_first_and_no_step_repeats() {
        assert_eq!(
            steps(&["spirv", "color"], "msl"),
            [("color", "spirv"), ("spirv", "core"), ("core", "msl")]
        );
    }

    #[test]
    fn the_target_and_dialects_without_a_way_need_no_step() {
        assert_eq!(steps(&["spirv", "func"], "spirv"), []);
    }
}
