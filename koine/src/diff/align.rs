//! Lines up the lines of two listings that have the same shape.

use super::listing::Listing;
use similar::{Algorithm, DiffOp, capture_diff_deadline};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::time::{Duration, Instant};

/// The shortest diff can take quadratic time. Past this limit the diff is longer, and still right.
const PATIENCE: Duration = Duration::from_secs(2);

/// How many steps back through the definitions of its names each round looks, to tell a line from its like.
/// Many lines have one shape, so the surest matches are made first, and each round fills the gaps of the last.
const DEPTHS: [usize; 3] = [4, 1, 0];

/// The positions of two lines that are across from each other.
#[derive(Clone, Copy)]
pub(super) struct Match {
    pub(super) old: usize,
    pub(super) new: usize,
}

/// The lines before a match that are in none.
pub(super) struct Gap {
    pub(super) old: Range<usize>,
    pub(super) new: Range<usize>,
    /// There is none after the last gap.
    pub(super) next: Option<Match>,
}

/// The gap before each of `matches`, and the one after the last. Most are empty.
pub(super) fn gaps(old: &Listing, new: &Listing, matches: &[Match]) -> Vec<Gap> {
    let mut gaps = Vec::new();
    let mut start = Match { old: 0, new: 0 };
    for &found in matches {
        gaps.push(Gap {
            old: start.old..found.old,
            new: start.new..found.new,
            next: Some(found),
        });
        start = Match {
            old: found.old + 1,
            new: found.new + 1,
        };
    }
    gaps.push(Gap {
        old: start.old..old.lines.len(),
        new: start.new..new.lines.len(),
        next: None,
    });
    gaps
}

/// Matches in the order of the lines. Listings of the same structure are matched in full, whatever the time.
pub(super) fn align(old: &Listing, new: &Listing) -> Vec<Match> {
    let mut matches = Vec::new();
    for depth in DEPTHS {
        let old_keys = keys(old, depth);
        let new_keys = keys(new, depth);
        let deadline = Instant::now() + PATIENCE;
        for gap in gaps(old, new, &std::mem::take(&mut matches)) {
            if !gap.old.is_empty() && !gap.new.is_empty() {
                fill(&gap, &old_keys, &new_keys, deadline, &mut matches);
            }
            if let Some(next) = gap.next {
                matches.push(next);
            }
        }
    }
    matches
}

fn fill(gap: &Gap, old_keys: &[u64], new_keys: &[u64], deadline: Instant, out: &mut Vec<Match>) {
    let steps = capture_diff_deadline(
        Algorithm::Myers,
        old_keys,
        gap.old.clone(),
        new_keys,
        gap.new.clone(),
        Some(deadline),
    );
    for step in steps {
        if let DiffOp::Equal { .. } = step {
            for (old, new) in step.old_range().zip(step.new_range()) {
                out.push(Match { old, new });
            }
        }
    }
}

/// For each line, a hash of its shape and of the definitions that it leads to in `depth` steps.
fn keys(listing: &Listing, depth: usize) -> Vec<u64> {
    let mut keys = Vec::new();
    for line in &listing.lines {
        let mut hasher = DefaultHasher::new();
        line.shape.hash(&mut hasher);
        keys.push(hasher.finish());
    }
    for _ in 0..depth {
        let mut deeper = Vec::new();
        for (line, key) in listing.lines.iter().zip(&keys) {
            let mut hasher = DefaultHasher::new();
            key.hash(&mut hasher);
            line.indent.hash(&mut hasher);
            for &name in &line.names {
                keys[listing.names[name].definition].hash(&mut hasher);
            }
            deeper.push(hasher.finish());
        }
        keys = deeper;
    }
    keys
}
