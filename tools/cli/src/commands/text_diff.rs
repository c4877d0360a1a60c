//! Differences between texts.

use similar::TextDiff;
use std::time::Duration;

/// A unified diff, which is empty for equal texts.
pub(super) fn unified_diff(
    before: &str,
    after: &str,
    before_name: &str,
    after_name: &str,
) -> String {
    // The shortest diff can take quadratic time. Past the limit the diff is longer, and still right.
    let diff = TextDiff::configure()
        .timeout(Duration::from_secs(1))
        .diff_lines(before, after);
    diff.unified_diff()
        .context_radius(2)
        .header(before_name, after_name)
        .to_string()
}
